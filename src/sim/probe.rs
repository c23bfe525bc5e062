//! Looks at single agents between ticks, and pokes the crowd. Only the pokes change a run.

use std::collections::HashMap;

use glam::{Vec2, Vec3};
use wgpu::BufferUsages;

use super::Simulation;
use crate::{
    error::Result,
    gpu::{Kernel, Program, dispatch},
    layout::{
        Buffer,
        constants::{GONE, MOOD_SQUARES, MOST_SOUGHT, NONE},
        records::{Body, Ties, records},
    },
    passes::{Each, Module, POKE, QUERY, source::compose},
};

records! {
    Query { sought: [u32; MOST_SOUGHT as usize], centre: Vec2, radius: f32, copy: u32 }
    Found { body: Body, desired_energy: f32, spare: u32 }
    Poke {
        centre: Vec2,
        radius: f32,
        copy: u32,
        pleasantness: f32,
        energy: f32,
        dominance: f32,
        event: u32,
        only: u32,
        spare: u32,
    }
}

/// One agent's state, as the GPU holds it.
#[derive(Clone, Debug)]
pub(crate) struct Dossier {
    /// None once it has left.
    pub body: Option<Body>,
    /// 0 once it has left.
    pub desired_energy: f32,
    /// A record of the scenario's columns.
    pub mind: Vec<u32>,
    /// Each tie's slot, the other's id, and its perception of it.
    pub ties: Vec<(usize, u32, f32)>,
}

/// What a poke does to those it reaches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Nudge {
    /// Added to pleasantness, energy and dominance.
    Mood(Vec3),
    /// One of the scenario's events.
    Event(usize),
}

/// The kernels and buffers for this, which belong to one simulation.
pub(crate) struct Probe {
    query: wgpu::Buffer,
    poke: wgpu::Buffer,
    found: wgpu::Buffer,
    answers: wgpu::Buffer,
    find_bodies: Kernel,
    pick_nearest: Kernel,
    count_moods: Kernel,
    poke_crowd: Kernel,
}

impl Probe {
    pub fn new(simulation: &Simulation) -> Result<Self> {
        let Simulation { gpu, scenario, plan, state, .. } = simulation;
        let [query, poke, found, answers] = [
            ("query", size_of::<Query>(), BufferUsages::UNIFORM),
            ("poke", size_of::<Poke>(), BufferUsages::UNIFORM),
            ("found", MOST_SOUGHT as usize * size_of::<Found>(), BufferUsages::empty()),
            ("answers", MOOD_SQUARES.pow(2) as usize * size_of::<u32>(), BufferUsages::empty()),
        ]
        .map(|(name, size, usage)| gpu.buffer(name, size as u64, usage));
        let own = HashMap::from([("query", &query), ("poke", &poke), ("found", &found), ("answers", &answers)]);
        let kernel = |entry, module: Module| {
            let resources =
                |name: &str| own.get(name).map(|own| own.as_entire_binding()).or_else(|| state.resource(name));
            let program = Program::new(gpu, entry, &compose(module, scenario, plan))?;
            program.kernel(gpu, entry, Each::BodyShare.workgroups(plan), &resources)
        };
        Ok(Self {
            find_bodies: kernel("find_bodies", QUERY)?,
            pick_nearest: kernel("pick_nearest", QUERY)?,
            count_moods: kernel("count_moods", QUERY)?,
            poke_crowd: kernel("poke_crowd", POKE)?,
            query,
            poke,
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

    /// How many agents are in each square of the mood plane, in rows from the lowest energy.
    pub fn count_moods(&self, simulation: &Simulation, copy: u32) -> Result<Vec<u32>> {
        self.ask(simulation, &self.count_moods, Query { copy, ..Query::default() }, MOOD_SQUARES.pow(2))
    }

    /// The ids must differ from each other.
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

    /// Reads each agent's found body, ties and mind, all in one go.
    fn fetch(&self, simulation: &Simulation, indices: &[u32]) -> Result<Vec<Dossier>> {
        let Simulation { gpu, scenario, plan, state, .. } = simulation;
        let [body, ties, mind] =
            [size_of::<Found>(), size_of::<Ties>(), 4 * scenario.columns.words()].map(|size| size as u64);
        let each = body + ties + mind;
        let bytes: Vec<u8> = gpu.fetch(each * indices.len() as u64, |encoder, staging| {
            for (n, index) in (0..).zip(indices.iter().copied().map(u64::from)) {
                encoder.copy_buffer_to_buffer(&self.found, n * body, staging, n * each, body);
                if plan.layers.partners {
                    encoder.copy_buffer_to_buffer(&state[Buffer::Ties], index * ties, staging, n * each + body, ties);
                }
                encoder.copy_buffer_to_buffer(
                    &state[Buffer::Minds],
                    index * mind,
                    staging,
                    n * each + body + ties,
                    mind,
                );
            }
        })?;
        let dossier = |bytes: &[u8]| {
            let (body, rest) = bytes.split_at(body as usize);
            let (ties, mind) = rest.split_at(ties as usize);
            let Found { body, desired_energy, .. } = bytemuck::pod_read_unaligned(body);
            Dossier {
                body: Some(body).filter(|body| body.goal & GONE == 0),
                desired_energy,
                ties: bytemuck::pod_read_unaligned::<Ties>(ties).perceptions(),
                mind: bytemuck::pod_collect_to_vec(mind),
            }
        };
        Ok(bytes.chunks(each as usize).map(dossier).collect())
    }

    fn run_poke(&self, simulation: &Simulation, poke: Poke) -> Result<()> {
        let gpu = &simulation.gpu;
        gpu.queue.write_buffer(&self.poke, 0, bytemuck::bytes_of(&poke));
        gpu.wait(gpu.submit(|encoder| dispatch(encoder, [&self.poke_crowd])))
    }

    /// Reaches everyone in a circle, through walls.
    pub fn poke(&self, simulation: &mut Simulation, copy: u32, centre: Vec2, radius: f32, nudge: Nudge) -> Result<()> {
        let (mood, event) = match nudge {
            Nudge::Mood(mood) => (mood, NONE),
            Nudge::Event(event) => (Vec3::ZERO, event as u32),
        };
        let [pleasantness, energy, dominance] = mood.to_array();
        self.run_poke(
            simulation,
            Poke { centre, radius, copy, pleasantness, energy, dominance, event, only: NONE, spare: 0 },
        )
    }

    /// Changes a trait, an axis of the mood or a variable, each of which is a word of its own.
    pub fn set(&self, simulation: &mut Simulation, copy: u32, id: u32, column: usize, value: f32) -> Result<()> {
        let columns = &simulation.scenario.columns;
        let (column, mut record) = (&columns[column], vec![0; columns.words()]);
        column.set(&mut record, value.into());
        let word = u64::from(simulation.index_of(copy, id)) * record.len() as u64 + column.word as u64;
        simulation.gpu.queue.write_buffer(
            &simulation.state[Buffer::Minds],
            4 * word,
            &record[column.word].to_le_bytes(),
        );
        // A poke that adds nothing still brings the face up to date.
        self.run_poke(simulation, Poke { copy, event: NONE, only: id, ..Poke::default() })
    }
}

impl Simulation {
    /// An agent's place in the buffers that are in id order.
    pub(super) fn index_of(&self, copy: u32, id: u32) -> u32 {
        copy * self.scenario.agents_per_copy() + id
    }

    /// Replaces one of `Scenario::parameter_values`.
    pub(crate) fn set_parameter(&mut self, index: usize, value: f32) {
        let word = self.state.parameters_at as usize + index;
        self.gpu.queue.write_buffer(&self.state[Buffer::Map], 4 * word as u64, &value.to_le_bytes());
    }
}
