//! Inspects single agents between ticks, and "pokes" the crowd with a mood change or an event. Only pokes change a run.

use std::collections::HashMap;

use glam::{Vec2, Vec3};
use wgpu::BufferUsages;

use super::Simulation;
use crate::{
    codegen::compose,
    columns::Feeling,
    error::Result,
    gpu::{Kernel, Program, dispatch},
    interop::{Mat2x3, records},
    layout::{
        Buffer, Features,
        constants::{GONE, MOOD_SQUARES, MOST_SOUGHT, MOST_SPEAKERS, NONE},
        records::{Body, Memories, Ties},
    },
    schedule::Each,
};

records! {
    Query { sought: [u32; MOST_SOUGHT as usize], centre: Vec2, radius: f32, copy: u32 }
    Expression {
        face: [f32; 12],
        pose: [f32; 8],
        bright: Mat2x3,
        dark: Mat2x3,
        moods: [f32; 4],
        gesture_size: f32,
        gesture_speed: f32,
        spare: Vec2,
    }
    Found { body: Body, expression: Expression, desired_energy: f32, thresholds: [f32; 7] }
    Poke {
        centre: Vec2,
        radius: f32,
        copy: u32,
        pleasantness: f32,
        energy: f32,
        dominance: f32,
        event: u32,
        only: u32,
        number: u32,
    }
}

/// One agent's state, as the GPU holds it.
#[derive(Clone, Debug)]
pub(crate) struct Dossier {
    /// None once it has left.
    pub body: Option<Body>,
    /// 0 once it has left.
    pub desired_energy: f32,
    /// The threshold of each episode, in order.
    pub thresholds: [f32; 7],
    pub expression: Expression,
    /// The feeling that it remembers for each slot of its ties.
    pub memories: [Feeling; 8],
    /// A record of the scenario's columns.
    pub mind: Vec<u32>,
    /// For each tie: its slot, the other agent's id, and this agent's perception of the other.
    pub ties: Vec<(usize, u32, f32)>,
}

/// What a poke does to the agents that it reaches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Nudge {
    /// Added to pleasantness, energy and dominance.
    Mood(Vec3),
    /// One of the scenario's events.
    Event(usize),
}

/// The kernels and buffers that inspect agents. A probe works only with the simulation that it was made for.
pub(crate) struct Probe {
    query: wgpu::Buffer,
    found: wgpu::Buffer,
    answers: wgpu::Buffer,
    find_bodies: Kernel,
    pick_nearest: Kernel,
    count_moods: Kernel,
    find_speakers: Kernel,
}

impl Probe {
    pub fn new(simulation: &Simulation) -> Result<Self> {
        let Simulation { gpu, scenario, plan, state, .. } = simulation;
        let [query, found, answers] = [
            ("query", size_of::<Query>(), BufferUsages::UNIFORM),
            ("found", MOST_SOUGHT as usize * size_of::<Found>(), BufferUsages::empty()),
            ("answers", MOOD_SQUARES.pow(2) as usize * size_of::<u32>(), BufferUsages::empty()),
        ]
        .map(|(name, size, usage)| gpu.buffer(name, size as u64, usage));
        let own = HashMap::from([("query", &query), ("found", &found), ("answers", &answers)]);
        let kernel = |entry| {
            let resources =
                |name: &str| own.get(name).map(|own| own.as_entire_binding()).or_else(|| state.resource(name));
            let program = Program::of(gpu, entry, &compose("probes/query", "", scenario, plan))?;
            program.kernel(gpu, entry, Each::BodyShare.workgroups(plan), &resources)
        };
        Ok(Self {
            find_bodies: kernel("find_bodies")?,
            pick_nearest: kernel("pick_nearest")?,
            count_moods: kernel("count_moods")?,
            find_speakers: kernel("find_speakers")?,
            query,
            found,
            answers,
        })
    }

    fn ask(&self, simulation: &Simulation, kernel: &Kernel, query: Query, answers: u32) -> Result<Vec<u32>> {
        let gpu = &simulation.gpu;
        gpu.queue.write_buffer(&self.query, 0, bytemuck::bytes_of(&query));
        gpu.submit(|encoder| {
            encoder.clear_buffer(&self.answers, 0, None);
            dispatch(encoder, [kernel]);
        });
        gpu.read(&self.answers, answers as usize)
    }

    /// The id of the agent that is nearest to a point, if one is within the radius.
    pub fn pick(&self, simulation: &Simulation, copy: u32, centre: Vec2, radius: f32) -> Result<Option<u32>> {
        let answer =
            self.ask(simulation, &self.pick_nearest, Query { centre, radius, copy, ..Query::default() }, 1)?[0];
        Ok((answer != 0).then_some(answer & 0x00ff_ffff))
    }

    /// The ids of a few agents near a point that have just spoken, the nearest first.
    pub fn speakers(&self, simulation: &Simulation, copy: u32, centre: Vec2, radius: f32) -> Result<Vec<u32>> {
        let mut answers = self.ask(
            simulation,
            &self.find_speakers,
            Query { centre, radius, copy, ..Query::default() },
            MOST_SPEAKERS,
        )?;
        answers.sort_unstable();
        Ok(answers.into_iter().rev().filter(|&answer| answer != 0).map(|answer| answer & 0x00ff_ffff).collect())
    }

    /// How many agents are in each square of the mood plane, in rows from the lowest energy.
    pub fn count_moods(&self, simulation: &Simulation, copy: u32) -> Result<Vec<u32>> {
        self.ask(simulation, &self.count_moods, Query { copy, ..Query::default() }, MOOD_SQUARES.pow(2))
    }

    /// Reads the state of each of these agents. The ids must be distinct.
    pub fn dossiers(&self, simulation: &Simulation, copy: u32, ids: &[u32]) -> Result<Vec<Dossier>> {
        let mut dossiers = Vec::new();
        for ids in ids.chunks(MOST_SOUGHT as usize) {
            let indices: Vec<u32> = ids.iter().map(|&id| simulation.index_of(copy, id)).collect();
            let mut query = Query { sought: [NONE; _], ..Query::default() };
            query.sought[..ids.len()].copy_from_slice(&indices);
            let unfound =
                [Found { body: Body { goal: GONE, ..Body::default() }, ..Found::default() }; MOST_SOUGHT as usize];
            simulation.gpu.queue.write_buffer(&self.found, 0, bytemuck::cast_slice(&unfound));
            self.ask(simulation, &self.find_bodies, query, 0)?;
            dossiers.extend(self.fetch(simulation, &indices)?);
        }
        Ok(dossiers)
    }

    /// Reads each agent's found body, ties, memories and mind, all in one go.
    fn fetch(&self, simulation: &Simulation, indices: &[u32]) -> Result<Vec<Dossier>> {
        let Simulation { gpu, plan, state, .. } = simulation;
        let Features { partners, emotions, .. } = plan.features;
        let [found, ties, mind] =
            [size_of::<Found>(), size_of::<Ties>(), 4 * (plan.storage.near + plan.storage.far)].map(|size| size as u64);
        let each = found + 2 * ties + mind;
        let bytes: Vec<u8> = gpu.fetch(each * indices.len() as u64, |encoder, staging| {
            for (n, &index) in (0..).zip(indices) {
                let fours = plan.storage.fours(plan.rows, index as usize);
                let parts = [
                    (true, (&self.found, n * found), found),
                    (partners, (&state[Buffer::Ties], u64::from(index) * ties), ties),
                    (emotions, (&state[Buffer::Ties], simulation.memories_at(index)), ties),
                ];
                let parts =
                    parts.into_iter().chain(fours.map(|(buffer, at)| (true, (&state[buffer], 4 * at as u64), 16)));
                parts.fold(n * each, |to, (exists, (buffer, from), size)| {
                    if exists {
                        encoder.copy_buffer_to_buffer(buffer, from, staging, to, size);
                    }
                    to + size
                });
            }
        })?;
        let dossier = |bytes: &[u8]| {
            let (found, rest) = bytes.split_at(found as usize);
            let (social, mind) = rest.split_at(2 * ties as usize);
            let (ties, memories) = social.split_at(ties as usize);
            let Found { body, expression, desired_energy, thresholds } = bytemuck::pod_read_unaligned(found);
            Dossier {
                body: Some(body).filter(|body| body.goal & GONE == 0),
                desired_energy,
                thresholds,
                expression,
                ties: bytemuck::pod_read_unaligned::<Ties>(ties).perceptions(),
                memories: bytemuck::pod_read_unaligned::<Memories>(memories).feelings(),
                mind: bytemuck::pod_collect_to_vec(mind),
            }
        };
        Ok(bytes.chunks(each as usize).map(dossier).collect())
    }
}

impl Simulation {
    /// Applies a nudge to every agent in a circle, ignoring walls.
    pub(crate) fn nudge(&mut self, copy: u32, centre: Vec2, radius: f32, nudge: Nudge) -> Result<()> {
        let (mood, event) = match nudge {
            Nudge::Mood(mood) => (mood, NONE),
            Nudge::Event(event) => (Vec3::ZERO, event as u32),
        };
        let [pleasantness, energy, dominance] = mood.to_array();
        self.poke(Poke { centre, radius, copy, pleasantness, energy, dominance, event, only: NONE, number: 0 })
    }

    /// Sets one column of one agent. If that gives it an answer or a quirk, the effect is applied at once.
    pub(crate) fn set_one(&mut self, copy: u32, id: u32, column: usize, value: f64) -> Result<()> {
        self.write_column(&self.scenario.columns[column], [(self.index_of(copy, id), value)])?;
        self.poke(Poke { copy, event: NONE, only: id, ..Poke::default() })
    }

    /// An agent's index in the buffers that are in id order.
    pub(crate) fn index_of(&self, copy: u32, id: u32) -> u32 {
        copy * self.scenario.agents_per_copy() + id
    }

    /// The byte offset of an agent's memories in the ties buffer.
    pub(super) fn memories_at(&self, index: u32) -> u64 {
        (self.plan.agents + u64::from(index)) * size_of::<Memories>() as u64
    }

    /// Replaces what an agent remembers of each slot of its ties. The scenario must have emotions.
    pub(crate) fn set_memories(&mut self, copy: u32, id: u32, memories: [Feeling; 8]) {
        let at = self.memories_at(self.index_of(copy, id));
        self.gpu.queue.write_buffer(&self.state[Buffer::Ties], at, bytemuck::bytes_of(&Memories::new(memories)));
    }

    /// Replaces one of `Scenario::parameter_values`.
    pub(crate) fn write_parameter(&mut self, index: usize, value: f32) {
        self.parameters[index] = value;
        let word = self.state.parameters_at as usize + index;
        self.gpu.queue.write_buffer(&self.state[Buffer::Map], 4 * word as u64, &value.to_le_bytes());
    }
}
