//! What findings need from the GPU besides its counts: the agents' troubles, what they wait for, and a reduction of them
//! to the statistical moments of their traits.

use std::ops::Range;

use wgpu::BufferUsages;

use super::{
    readback::Readback,
    traits::{suspects, trait_columns},
    troubles::Troubles,
    waits::may_have_waited,
};
use crate::{
    columns::{Column, Kind, Role},
    error::Result,
    gpu::dispatch,
    interop::records,
    layout::{Buffer, constants::*, records::Ties},
    scenario::{MAX_ACTIONS, Scenario},
    schedule::{self, Each},
    sim::Simulation,
};

/// The sample's size, taken evenly from all agents. A larger one would only find effects too small to matter.
const MOST_AGENTS: u32 = 50_000;
/// With this cap, the partial sums of the largest scenario fit one binding of the default size.
const MOST_STRIPS: u32 = 64;

records! {
    Census {
        counted: [u32; MAX_ACTIONS / 32],
        first: u32,
        stride: u32,
        agents: u32,
        strips: u32,
        groups: u32,
        outcomes: u32,
        spare: [u32; 2],
    }
    Sought { kind: u32, at: u32, pole: f32 }
    Moments { means: [f32; 12], squares: [f32; 12], products: [f32; 12], count: f32, spare: [f32; 3] }
}

impl Moments {
    /// For each of the Big Five, the indices of its two terms: the trait, and its square.
    pub const OF_TRAIT: [[usize; 2]; 5] = [[0, 4], [1, 5], [2, 6], [3, 7], [8, 9]];
    pub const OUTCOME: usize = 10;

    pub fn mean(&self, term: usize) -> f64 {
        self.means[term].into()
    }

    pub fn deviation(&self, term: usize) -> f64 {
        f64::from(self.squares[term] / self.count.max(1.0)).sqrt()
    }

    /// The covariance of a term with the outcome.
    pub fn covariance(&self, term: usize) -> f64 {
        (self.products[term] / self.count.max(1.0)).into()
    }
}

/// The census's results. A list is empty if the scenario cannot have the finding that needs it.
#[derive(Default)]
pub(in crate::sim) struct Totals {
    /// One for each trait column, with that trait as the outcome.
    pub(super) traits: Vec<Moments>,
    /// One for each outcome (see `effects`) and group.
    pub(super) effects: Vec<Moments>,
    pub(super) troubles: Troubles,
    /// Each agent's ties.
    pub(super) ties: Vec<Ties>,
    /// For each copy, each variable of the world. Its first word is its value.
    pub(super) world: Vec<[f32; WORLD_VARIABLE_WORDS as usize]>,
}

/// `Totals` that are on their way from the GPU.
#[derive(Default)]
pub(super) struct PendingTotals {
    ticks: u32,
    agents: Range<u32>,
    symptom_bytes: usize,
    symptoms: Readback,
    /// How many of the outcomes in `moments` are traits. Those come first.
    traits: usize,
    moments: Readback,
    ties: Readback,
    world: Readback,
}

impl PendingTotals {
    pub fn wait(self, scenario: &Scenario) -> Result<Totals> {
        if self.agents.is_empty() {
            return Ok(Totals::default());
        }
        let (mut moments, groups): (Vec<Moments>, _) = (self.moments.wait()?, scenario.groups.len());
        let effects = moments.split_off(self.traits * groups);
        Ok(Totals {
            traits: moments.into_iter().step_by(groups).collect(),
            effects,
            troubles: Troubles::of(scenario, self.ticks, self.agents, &self.symptoms.wait()?, self.symptom_bytes),
            ties: self.ties.wait()?,
            world: self.world.wait()?,
        })
    }
}

fn of_column(kind: u32, column: &Column) -> Sought {
    Sought { kind, at: column.word as u32, pole: if let Kind::Pole { scale, .. } = column.kind { scale } else { 0.0 } }
}

/// The outcomes that a trait might affect. Every agent has a value for the first, the distance walked.
fn effects(scenario: &Scenario) -> impl Iterator<Item = Sought> {
    let plain = |kind, at| Sought { kind, at, pole: 0.0 };
    let roles = [Role::Mood, Role::Emotion, Role::Intensity, Role::Variables];
    let felt = scenario
        .columns
        .iter()
        .filter(move |column| roles.contains(&column.role) && !column.holds_agent && column.spot_of.is_none());
    let did = (0..scenario.actions.len() as u32).flat_map(move |n| [plain(OUTCOME_CHOSEN, n), plain(OUTCOME_SHARE, n)]);
    let fared = [plain(OUTCOME_WALKED, 0), plain(OUTCOME_LEFT_AT, 0)];
    fared.into_iter().chain(did).chain(felt.map(|column| of_column(OUTCOME_FELT, column)))
}

impl Simulation {
    pub(in crate::sim) fn census(&self, copies: Range<u32>) -> Result<Totals> {
        self.begin_census(copies, true)?.wait(&self.scenario)
    }

    /// Only the moments of the traits need kernels to be run, so they can be left out.
    pub(super) fn begin_census(&self, copies: Range<u32>, with_traits: bool) -> Result<PendingTotals> {
        let Self { gpu, scenario, plan, state, .. } = self;
        let agents = self.index_of(copies.start, 0)..self.index_of(copies.end, 0);
        if !scenario.thresholds.is_on || self.ticks == 0 || agents.is_empty() {
            return Ok(PendingTotals::default());
        }
        let of_agents = |buffer: Buffer, each: usize| {
            let [start, end] = [agents.start, agents.end].map(|index| u64::from(index) * each as u64);
            Readback::of(gpu, &state[buffer], start..end)
        };
        let mut pending = PendingTotals {
            ticks: self.ticks,
            agents: agents.clone(),
            symptom_bytes: plan.symptom_bytes(),
            symptoms: of_agents(Buffer::Symptoms, plan.symptom_bytes())?,
            ..PendingTotals::default()
        };
        if with_traits {
            (pending.traits, pending.moments) = self.moments(copies.clone())?;
        }
        if !may_have_waited(scenario, self.ticks) {
            return Ok(pending);
        }
        if plan.features.partners && scenario.actions.iter().any(|action| action.together.is_some()) {
            pending.ties = of_agents(Buffer::Ties, size_of::<Ties>())?;
        }
        if scenario.actions.iter().any(|action| action.queues) {
            let variables = scenario.world_variable_names().len();
            let of_copy = |copy| plan.atomics.world_variable(copy, 0)..plan.atomics.world_variable(copy, variables);
            pending.world = Readback::of_parts(gpu, &state[Buffer::Atomics], &Vec::from_iter(copies.map(of_copy)))?;
        }
        Ok(pending)
    }

    /// The moments of each outcome and group, and how many of those outcomes are traits.
    pub(super) fn moments(&self, copies: Range<u32>) -> Result<(usize, Readback)> {
        let (Self { gpu, scenario, .. }, per_copy) = (self, self.scenario.agents_per_copy());
        let mut sought = Vec::new();
        if scenario.layers.emotion.is_on
            || scenario.layers.facets.is_on()
            || trait_columns(scenario).any(Column::is_writable)
        {
            sought.extend(trait_columns(scenario).map(|column| of_column(OUTCOME_TRAIT, column)));
        }
        let traits = sought.len();
        if suspects(scenario).next().is_some() {
            sought.extend(effects(scenario));
        }
        let all = copies.len() as u32 * per_copy;
        if sought.is_empty() || all == 0 {
            return Ok((0, Readback::default()));
        }

        let (stride, groups) = (all.div_ceil(MOST_AGENTS), scenario.groups.len());
        let mut census = Census {
            first: copies.start * per_copy,
            stride,
            agents: all.div_ceil(stride),
            strips: all.div_ceil(WORKGROUP).min(MOST_STRIPS),
            groups: groups as u32,
            outcomes: sought.len() as u32,
            ..Census::default()
        };
        for (n, action) in scenario.actions.iter().enumerate() {
            census.counted[n / 32] |= u32::from(action.counted) << (n % 32);
        }
        let (strips, each) = (u64::from(census.strips), sought.len() * groups);
        let moments = gpu.buffer("moments", strips * (each * size_of::<Moments>()) as u64, BufferUsages::empty());
        let own = [
            ("census", &gpu.filled("census", bytemuck::bytes_of(&census), BufferUsages::UNIFORM)),
            ("sought", &gpu.filled("sought", bytemuck::cast_slice(&sought), BufferUsages::empty())),
            ("moments", &moments),
        ];
        let kernels = [
            self.locate()?,
            self.tool(
                schedule::entry("sum_strips", "probes/census", Each::Threads(strips * sought.len() as u64)),
                "",
                &own,
            )?,
            self.tool(schedule::entry("merge_strips", "probes/census", Each::Threads(each as u64)), "", &own)?,
        ];
        gpu.submit(|encoder| dispatch(encoder, &kernels));
        Ok((traits, Readback::of(gpu, &moments, 0..(each * size_of::<Moments>()) as u64)?))
    }
}
