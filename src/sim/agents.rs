//! Every agent's state, read back from the GPU.

use glam::{DVec2, DVec3, Vec2};
use xxhash_rust::xxh3::Xxh3;

use super::Simulation;
use crate::{
    columns::{ARRIVES, Column, NOBODY, Role},
    error::Result,
    layout::{
        Buffer,
        constants::{GONE, SAMPLE_PRESENT, STAGE_LEFT, STAGE_TO_COME},
        records::{Body, Habits, Published, Ties},
    },
    scenario::Scenario,
};

/// All agents at one moment, copy after copy and in id order.
#[derive(Debug)]
pub struct Agents<'a> {
    pub(crate) scenario: &'a Scenario,
    spots: &'a [Vec2],
    /// Zeroed for agents that are not in the world.
    bodies: Vec<Body>,
    minds: Vec<u32>,
    chosen: Vec<u16>,
    habits: Vec<Habits>,
    /// Empty if no tie has a label.
    ties: Vec<Ties>,
    /// The columns that every row needs, found once.
    fixed: Fixed<'a>,
}

#[derive(Debug)]
struct Fixed<'a> {
    group: &'a Column,
    action: &'a Column,
    stage: &'a Column,
    arrives: Option<&'a Column>,
    /// The columns that record an agent's exit: its tick, x, y, and the distance walked (the last three as `f32` bits).
    leaving: [&'a Column; 4],
}

/// One of [`Agents`].
#[derive(Clone, Copy)]
pub struct Agent<'a> {
    all: &'a Agents<'a>,
    index: usize,
}

/// One body's last move, in metres from the map's corner.
pub(crate) struct Stride {
    /// The agent's index across all copies.
    pub index: u32,
    pub end: Vec2,
    pub step: Vec2,
}

impl Simulation {
    /// Reads every agent back from the GPU, and waits for it.
    pub fn agents(&self) -> Result<Agents<'_>> {
        let (scenario, count) = (&self.scenario, self.plan.agents as usize);
        let agents = Agents::new(scenario, &self.state.spots, self.live_bodies()?, self.minds()?);
        Ok(Agents {
            chosen: self.gpu.read(&self.state[Buffer::Chosen], count * scenario.actions.len().next_multiple_of(2))?,
            habits: self.gpu.read(&self.state[Buffer::Habits], count)?,
            ties: if scenario.ties.is_empty() { Vec::new() } else { self.ties()? },
            ..agents.ok_or_else(|| self.gpu.failure("its memory is corrupt"))?
        })
    }

    /// A record of columns for each agent.
    pub(super) fn minds(&self) -> Result<Vec<u32>> {
        let storage = self.plan.storage;
        let minds_upper =
            if storage.far > 0 { self.state.read_all(&self.gpu, Buffer::MindsUpper)? } else { Vec::new() };
        Ok(storage.join(self.plan.rows, &self.state.read_all(&self.gpu, Buffer::Minds)?, &minds_upper))
    }

    /// Each agent's ties. Empty if the scenario has none.
    pub(crate) fn ties(&self) -> Result<Vec<Ties>> {
        self.gpu
            .read(&self.state[Buffer::Ties], if self.plan.features.partners { self.plan.agents as usize } else { 0 })
    }

    /// How many agents of a copy have not left.
    pub(crate) fn present_in(&mut self, copy: u32) -> Result<u64> {
        if self.scenario.copies == 1 {
            return Ok(self.sample_now()?.count(SAMPLE_PRESENT));
        }
        Ok(self.live_bodies()?.iter().filter(|body| body.copy == copy && body.goal & GONE == 0).count() as u64)
    }

    /// The last move of every agent that was in the world during the last tick, by index. Reads only the bodies.
    pub(crate) fn strides(&self) -> Result<Vec<Stride>> {
        let (per_copy, tick) = (self.scenario.agents_per_copy(), self.scenario.tick as f32);
        let stride = |body: &Body| Stride {
            index: body.copy * per_copy + body.id,
            end: body.position,
            step: body.velocity() * tick,
        };
        let mut strides: Vec<Stride> = self.live_bodies()?.iter().map(stride).collect();
        strides.sort_unstable_by_key(|stride| stride.index);
        Ok(strides)
    }

    /// The bodies in use, in slot order.
    pub(crate) fn live_bodies(&self) -> Result<Vec<Body>> {
        self.gpu.read(&self.state[Buffer::Moved], self.clock()?.live as usize)
    }

    /// The words of the world and spot records of all copies.
    pub(super) fn records(&self) -> Result<Vec<u32>> {
        let atomics = &self.plan.atomics;
        self.gpu.read_at(
            &self.state[Buffer::Atomics],
            4 * atomics.records_at,
            (atomics.words - atomics.records_at) as usize,
        )
    }

    pub(crate) fn hash(&self) -> Result<String> {
        self.state_hash(&self.agents()?)
    }

    /// A hash of everything that the next tick depends on.
    pub(super) fn state_hash(&self, agents: &Agents) -> Result<String> {
        let mut hash = Xxh3::new();
        hash.update(&self.ticks.to_le_bytes());
        hash.update(bytemuck::cast_slice(&agents.bodies));
        hash.update(bytemuck::cast_slice(&agents.minds));
        hash.update(bytemuck::cast_slice(&agents.chosen));
        hash.update(&self.state.read_all::<u8>(&self.gpu, Buffer::Ties)?);
        let published = if self.plan.features.partners { self.plan.agents as usize } else { 0 };
        hash.update(bytemuck::cast_slice(&self.gpu.read::<Published>(&self.state[Buffer::MindsUpper], published)?));
        hash.update(bytemuck::cast_slice(&self.records()?));
        if let Some(site) = &self.state.site {
            hash.update(format!("{:?}", site.first.changes_to(&site.setup.fixtures)).as_bytes());
        }
        Ok(format!("{:016x}", hash.digest()))
    }
}

impl<'a> Agents<'a> {
    /// The agents' bodies and minds alone, without their choices, habits and ties. None if a body belongs to no agent.
    pub(super) fn new(scenario: &'a Scenario, spots: &'a [Vec2], live: Vec<Body>, minds: Vec<u32>) -> Option<Self> {
        let (mut bodies, per_copy) = (vec![Body::default(); scenario.agents() as usize], scenario.agents_per_copy());
        for body in live.into_iter().filter(|body| body.goal & GONE == 0) {
            *bodies.get_mut(body.copy as usize * per_copy as usize + body.id as usize)? = body;
        }
        let column = |name| scenario.columns.named(name);
        let fixed = Fixed {
            group: column("group"),
            action: column("action"),
            stage: column("stage"),
            arrives: scenario.columns.find(ARRIVES.name),
            leaving: ["ends", "mark_x", "mark_y", "subject"].map(column),
        };
        Some(Self { scenario, spots, bodies, minds, chosen: Vec::new(), habits: Vec::new(), ties: Vec::new(), fixed })
    }

    /// The agents, including those that have left or have yet to arrive.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Agent<'_>> {
        (0..self.bodies.len()).map(|index| Agent { all: self, index })
    }
}

impl<'a> Agent<'a> {
    /// Counts from 0 in each copy, through the groups in the file's order.
    pub fn id(&self) -> u32 {
        self.index as u32 % self.all.scenario.agents_per_copy()
    }

    /// Which copy of the world it is in, from 0.
    pub fn copy(&self) -> u32 {
        self.index as u32 / self.all.scenario.agents_per_copy()
    }

    /// Its group's name.
    pub fn group(&self) -> &'a str {
        &self.group_record().name
    }

    /// Where it is, or where it left, in the scenario's coordinates. Before it arrives, it means nothing.
    pub fn position(&self) -> [f64; 2] {
        self.all.scenario.world.locate(self.local_position()).truncate().to_array()
    }

    /// The height of the ground at its [`position`](Self::position), in metres. It is 0 in a flat world.
    pub fn z(&self) -> f64 {
        self.all.scenario.world.locate(self.local_position()).z
    }

    /// How far it has walked, in metres.
    pub fn walked(&self) -> f64 {
        self.whereabouts().1
    }

    /// The second at which it came into the world, if it has: 0 unless its group has `arrivals`, or it was added.
    pub fn arrived_at(&self) -> Option<f64> {
        let Fixed { stage, arrives, .. } = self.all.fixed;
        let ticks = arrives.map_or(0, |column| column.bits(self.record()));
        (stage.bits(self.record()) != STAGE_TO_COME).then(|| self.all.scenario.seconds_in(ticks))
    }

    /// The second at which it took an exit or was removed, if it has.
    pub fn left_at(&self) -> Option<f64> {
        let Fixed { stage, leaving, .. } = self.all.fixed;
        (stage.bits(self.record()) == STAGE_LEFT).then(|| self.all.scenario.seconds_in(leaving[0].bits(self.record())))
    }

    /// The name of its current action.
    pub fn action(&self) -> Option<&'a str> {
        self.all
            .scenario
            .actions
            .get(self.all.fixed.action.bits(self.record()) as usize)
            .map(|action| action.name.as_str())
    }

    /// A trait, an axis of the mood, an emotion, an expression weight or one of its group's variables, by its name in
    /// formulas. A variable that refers to an agent gives that agent's id.
    pub fn value(&self, name: &str) -> Option<f64> {
        self.column(self.all.scenario.columns.readable(name)?)
    }

    /// A column's value. None if the agent's group lacks that variable or own spot, if the column refers to no agent,
    /// or if it is the time of a signal that has not been heard.
    pub(crate) fn column(&self, index: usize) -> Option<f64> {
        let column = &self.all.scenario.columns[index];
        let declared = matches!(column.role, Role::Variables | Role::Spots);
        (!declared || self.group_record().has(index))
            .then(|| column.get(self.record()))
            .filter(|&value| value != NOBODY || !column.may_be_empty())
    }

    /// Where the spot in one of its `own` columns is, in the scenario's coordinates.
    pub(crate) fn own_spot(&self, column: usize) -> Option<DVec3> {
        self.column(column).map(|spot| self.all.scenario.world.locate(self.all.spots[spot as usize]))
    }

    /// The lowest id in its circle of this label of ties, if it is in one.
    pub(crate) fn party(&self, label: usize) -> Option<u32> {
        let (scenario, ties) = (self.all.scenario, self.all.ties[self.index].perceptions());
        let others = ties.into_iter().filter(|tie| scenario.ties[label].slots.contains(&tie.0)).map(|tie| tie.1);
        others.min().map(|first| first.min(self.id()))
    }

    /// How often it has chosen each action.
    pub(crate) fn chosen(&self) -> &'a [u16] {
        let actions = self.all.scenario.actions.len();
        &self.all.chosen[self.index * actions.next_multiple_of(2)..][..actions]
    }

    /// Its mean distances to its desired mood and to the nearest agent. Each is None until it has been sampled.
    pub(crate) fn distances(&self) -> [Option<f64>; 2] {
        let Habits { mood_distance, moods, nearest_distance, nearests } = self.all.habits[self.index];
        [(mood_distance, moods), (nearest_distance, nearests)]
            .map(|(mean, samples)| (samples > 0).then_some(mean.into()))
    }

    pub(crate) fn local_position(&self) -> Vec2 {
        self.whereabouts().0.as_vec2()
    }

    pub(crate) fn record(&self) -> &'a [u32] {
        let words = self.all.scenario.columns.words();
        &self.all.minds[self.index * words..][..words]
    }

    pub(crate) fn group_number(&self) -> usize {
        self.all.fixed.group.bits(self.record()) as usize
    }

    fn group_record(&self) -> &'a crate::scenario::Group {
        &self.all.scenario.groups[self.group_number()]
    }

    fn whereabouts(&self) -> (DVec2, f64) {
        if self.left_at().is_some() || self.arrived_at().is_none() {
            let [_, x, y, walked] =
                self.all.fixed.leaving.map(|column| f64::from(f32::from_bits(column.bits(self.record()))));
            return (DVec2::new(x, y), walked);
        }
        let body = &self.all.bodies[self.index];
        (body.position.as_dvec2(), body.walked.into())
    }
}

impl std::fmt::Debug for Agent<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (f.debug_struct("Agent").field("copy", &self.copy()).field("id", &self.id()))
            .field("position", &self.position())
            .field("action", &self.action())
            .finish_non_exhaustive()
    }
}
