//! The passes of a tick, in order. Each is a file in `shaders/`.
//! This says what it builds on and how many threads it takes.

mod behaviour;
pub(crate) mod cells;
mod compiler;
mod mind;
mod responses;
pub(crate) mod source;
mod stores;

pub(crate) use behaviour::typed_formula;
use source::{Part, shader};

use crate::{
    layout::{
        BufferPlan,
        constants::{BODY_SHARE, DIAGNOSED_EVERY, OBSERVED_EVERY, SCAN_BLOCK, SEARCH_LANES, WORKGROUP},
    },
    scenario::{On, Scenario, Statistic},
};

/// What one thread of a kernel is for.
#[derive(Clone, Copy)]
pub(crate) enum Each {
    Body,
    Thinker,
    /// The same, in the smaller workgroups of `plan_search`.
    Searcher,
    /// Each thinker, but only in one round of thinks in about so many seconds: the first of them, or the middle one.
    Seldom {
        seconds: f64,
        is_midway: bool,
    },
    /// A workgroup for each block of sort keys.
    KeyBlock,
    /// A share of the bodies to sum up, or a share of them to do a little for.
    BodyShare,
    LightShare,
    /// Each copy's world, each of its spots that has a record, or both.
    World,
    Spot,
    Record,
    /// Each place of each copy, and each lane by which agents arrive in it.
    Place,
    Lane,
    Workgroups(u32),
    Threads(u64),
}

impl Each {
    /// Whether its kernel runs in this tick, counting from 1.
    pub fn is_due(self, tick: u32, scenario: &Scenario) -> bool {
        let Self::Seldom { seconds, is_midway } = self else { return true };
        let rounds = scenario.rounds_in(seconds);
        (tick - 1) / scenario.think_ticks % rounds == if is_midway { rounds / 2 } else { 0 }
    }

    pub fn workgroups(self, plan: &BufferPlan) -> u32 {
        let (work, per_group) = match self {
            Self::Body => (plan.agents, WORKGROUP),
            Self::Thinker | Self::Seldom { .. } => (plan.thinkers, WORKGROUP),
            Self::Searcher => (plan.thinkers, SEARCH_LANES),
            Self::KeyBlock => (plan.keys, SCAN_BLOCK),
            Self::BodyShare => (plan.agents, WORKGROUP * BODY_SHARE),
            Self::LightShare => (plan.agents, WORKGROUP * plan.tuning.light_share()),
            Self::World => (plan.copies, WORKGROUP),
            Self::Spot => (plan.copies * plan.atomics.kept_spots, WORKGROUP),
            Self::Record => (plan.copies * (plan.atomics.kept_spots + 1), WORKGROUP),
            Self::Place => (plan.copies * plan.places, WORKGROUP),
            Self::Lane => (plan.copies * plan.atomics.lanes, WORKGROUP),
            Self::Threads(count) => (count, WORKGROUP),
            Self::Workgroups(count) => return count,
        };
        work.div_ceil(per_group.into()) as u32
    }
}

/// A shader's own file comes last.
pub(crate) type Module = &'static [Part];

const PREFIX: Part = shader!("spatial/prefix.wgsl");
const HOPS: Part = shader!("spatial/hops.wgsl");
const WAYS: Part = shader!("spatial/door_routes.wgsl");
const CROWDS: Part = shader!("perception/count_crowds.wgsl");

const ARRIVE: Module = &[Part::Mind, source::CELLS, shader!("movement/arrive.wgsl")];
const LOOK: Module = &[Part::Mind, source::FIELDS, source::DOORS, WAYS, shader!("perception/look.wgsl")];
const COUNT: Module = &[Part::Mind, CROWDS];
const NAVIGATE: Module = &[Part::Mind, source::FIELDS, HOPS, WAYS, shader!("movement/navigate.wgsl")];
const SORT: Module = &[source::CELLS, shader!("spatial/sort.wgsl")];
const SCAN: Module = &[PREFIX, shader!("spatial/scan.wgsl")];
const MOVE: Module = &[
    source::CELLS,
    source::MAP,
    source::AREAS,
    source::FIELDS,
    source::COMMONS,
    source::TALLIES,
    source::DOORS,
    HOPS,
    shader!("movement/terrain.wgsl"),
    shader!("movement/avoid.wgsl"),
    shader!("movement/route.wgsl"),
    shader!("movement/move_bodies.wgsl"),
];
const ENLIST: Module = &[Part::Mind, shader!("perception/compact_due.wgsl")];
const SENSE: Module = &[Part::Mind, source::CELLS, source::SIGHT, shader!("perception/sense.wgsl")];
const SURVEY: Module = &[
    Part::Mind,
    source::CELLS,
    source::SIGHT,
    Part::Generated(behaviour::filters),
    shader!("perception/query_neighbours.wgsl"),
];
const ATTEND: Module = &[Part::Mind, Part::Generated(behaviour::attention), shader!("layers/attention/attend.wgsl")];
const OBSERVE: Module = &[Part::Mind, source::CELLS, source::SIGHT, shader!("stats/observe.wgsl")];
const VIGILS: Part = shader!("stats/symptoms.wgsl");
const VET: Module = &[Part::Mind, source::CELLS, source::SIGHT, VIGILS, shader!("stats/diagnose.wgsl")];
const DEALS: Part = shader!("execution/transactions.wgsl");
const SIGNALS: Part = shader!("execution/signals.wgsl");
const APPRAISAL: Part = shader!("layers/emotion/appraise.wgsl");
const WEIGHTS: Part = Part::Generated(behaviour::weights);
const EMOTE: Module = &[
    Part::Mind,
    SIGNALS,
    APPRAISAL,
    WEIGHTS,
    shader!("layers/emotion/contagion.wgsl"),
    shader!("layers/emotion/rooms.wgsl"),
    shader!("layers/emotion/decay.wgsl"),
    shader!("layers/emotion/update_emotions.wgsl"),
];
const REACT: Module =
    &[Part::Mind, SIGNALS, Part::Generated(behaviour::reactions), shader!("layers/reactions/react.wgsl")];
const ADVISE: Module =
    &[Part::Mind, Part::Generated(behaviour::enemies), shader!("layers/temperament/decide_temperament.wgsl")];
const STIMULI: Part = shader!("layers/attitudes/stimuli.wgsl");
const PLANS: Part = shader!("layers/planning/plans.wgsl");
const INTEND: Module = &[Part::Mind, PLANS, shader!("layers/planning/plan_goals.wgsl")];
const SEARCH: Module =
    &[Part::Mind, PLANS, Part::Generated(behaviour::costs), shader!("layers/planning/plan_search.wgsl")];
const STIR: Part = shader!("layers/quirks/quirks.wgsl");
const FINISH: Module = &[Part::Mind, DEALS, Part::Generated(behaviour::conditions), shader!("execution/propose.wgsl")];
const SETTLE: Module = &[
    Part::Mind,
    DEALS,
    SIGNALS,
    Part::Generated(behaviour::conditions),
    Part::Generated(behaviour::completions),
    APPRAISAL,
    WEIGHTS,
    STIMULI,
    PLANS,
    shader!("execution/commit.wgsl"),
];
const SPREAD: Module =
    &[Part::Mind, source::CELLS, source::SIGHT, DEALS, SIGNALS, shader!("execution/spread_signals.wgsl")];
const ESCORT: Module = &[Part::Mind, shader!("movement/keep_formation.wgsl")];
const TEND: Module = &[Part::Mind, Part::Generated(behaviour::tendings), shader!("execution/update_spots.wgsl")];
const GAUGES: Part = shader!("stats/metric_slots.wgsl");
const GAUGE: Module = &[Part::Mind, GAUGES, Part::Generated(behaviour::measures), shader!("stats/metrics.wgsl")];
const PERCENTILES: Module = &[source::MAP, source::COMMONS, GAUGES, PREFIX, shader!("stats/percentiles.wgsl")];
const FEEL: Module =
    &[Part::Mind, SIGNALS, STIMULI, STIR, Part::Generated(behaviour::feelings), shader!("execution/apply_events.wgsl")];
const MUSTER: Module = &[Part::Mind, shader!("decision/compact_choosers.wgsl")];
const DECIDE: Module = &[
    Part::Mind,
    source::FIELDS,
    WAYS,
    CROWDS,
    Part::Generated(behaviour::offers),
    shader!("stats/trace.wgsl"),
    shader!("decision/targets.wgsl"),
    shader!("decision/decide.wgsl"),
];
const ACT: Module = &[Part::Mind, VIGILS, shader!("execution/act.wgsl")];
const EXPRESS: Module = &[Part::Mind, shader!("execution/express.wgsl")];
const MEASURE: Module = &[Part::Mind, shader!("stats/measure.wgsl")];
const ADVANCE: Module = &[shader!("execution/clock.wgsl")];

/// For use between ticks.
pub(crate) const QUERY: Module = &[Part::Mind, source::EXPRESSION, shader!("probes/query.wgsl")];
const SLOTS: Part = shader!("probes/locate.wgsl");
pub(crate) const LOCATE: Step = ("locate", &[Part::Mind, SLOTS], Each::BodyShare);
pub(crate) const CENSUS: Module = &[Part::Mind, SLOTS, shader!("probes/census.wgsl")];
pub(crate) const TABLE: Module = &[Part::Mind, source::EXPRESSION, SLOTS, shader!("probes/table.wgsl")];
pub(crate) const EDIT: Module = &[Part::Mind, SLOTS, shader!("execution/express.wgsl"), shader!("probes/edit.wgsl")];
pub(crate) const INJECT: Module = &[
    Part::Mind,
    Part::Generated(behaviour::tendings),
    shader!("execution/update_spots.wgsl"),
    shader!("probes/inject.wgsl"),
];
pub(crate) const POKE: Module = &[
    Part::Mind,
    source::CELLS,
    source::SIGHT,
    SIGNALS,
    STIMULI,
    STIR,
    Part::Generated(behaviour::feelings),
    shader!("execution/apply_events.wgsl"),
    shader!("execution/express.wgsl"),
    shader!("probes/poke.wgsl"),
];

/// One dispatch: an entry point of a module.
pub(crate) type Step = (&'static str, Module, Each);

/// What is run before the first tick, in each tick, and for each sample.
#[derive(Clone)]
pub(crate) struct Schedule {
    pub start: Vec<Step>,
    pub tick: Vec<Step>,
    pub sample: Vec<Step>,
}

impl Schedule {
    pub fn of(scenario: &Scenario, plan: &BufferPlan) -> Self {
        Self { start: vec![("express_all", EXPRESS, Each::Body)], tick: tick(scenario, plan), sample: sample(scenario) }
    }

    /// The benchmark's `circles`: a crowd's sort, and then a gather of its own. Nothing is sampled but the clock.
    pub fn of_circles(scenario: &Scenario, plan: &BufferPlan) -> Self {
        const CIRCLES: Module = &[source::CELLS, shader!("bench/circles.wgsl")];
        let sort = tick(scenario, plan).into_iter().take_while(|step| step.0 != "move_bodies");
        Self {
            start: vec![("scatter_circles", CIRCLES, Each::Body)],
            tick: sort
                .chain([("move_circles", CIRCLES, Each::Body), ("end_tick", ADVANCE, Each::Workgroups(1))])
                .collect(),
            sample: vec![("end_sample", ADVANCE, Each::Workgroups(1))],
        }
    }
}

fn tick(scenario: &Scenario, plan: &BufferPlan) -> Vec<Step> {
    let features = &plan.features;
    let shouts = Each::Workgroups(Each::Thinker.workgroups(plan).div_ceil(4));
    used([
        (features.arrivals, ("arrive", ARRIVE, Each::Lane)),
        (features.arrivals, ("admit", ADVANCE, Each::Workgroups(1))),
        (true, ("count_cells", SORT, Each::LightShare)),
        (true, ("reduce_blocks", SCAN, Each::KeyBlock)),
        (true, ("scan_blocks", SCAN, Each::KeyBlock)),
        (true, ("list_ids", SORT, Each::LightShare)),
        (true, ("sort_crowded", SORT, Each::Workgroups(16))),
        (true, ("place_bodies", SORT, Each::LightShare)),
        (true, ("move_bodies", MOVE, Each::Body)),
        (true, ("compact_due", ENLIST, Each::Thinker)),
        (features.exits, ("leave", SETTLE, Each::LightShare)),
        (features.crowds, ("count_crowds", COUNT, Each::LightShare)),
        (features.crowds, ("sum_crowds", COUNT, Each::Place)),
        (features.doors > 0 || features.obscure, ("look", LOOK, Each::Thinker)),
        (features.senses, ("sense", SENSE, Each::Thinker)),
        (features.filters, survey(scenario, plan)),
        (features.waypoints || features.attention, ("attend", ATTEND, Each::Thinker)),
        (true, ("observe", OBSERVE, Each::Seldom { seconds: OBSERVED_EVERY, is_midway: true })),
        (features.feelings, ("apply_events", FEEL, Each::Thinker)),
        (features.emotions, ("update_emotions", EMOTE, Each::Thinker)),
        (true, ("propose", FINISH, Each::Thinker)),
        (true, ("commit", SETTLE, Each::Thinker)),
        (features.shouts > 0, ("claim_listeners", SPREAD, shouts)),
        (features.shouts > 0, ("tell_listeners", SPREAD, shouts)),
        (features.reactions, ("react", REACT, Each::Thinker)),
        (features.advice, ("decide_temperament", ADVISE, Each::Thinker)),
        (features.plans, ("plan_goals", INTEND, Each::Thinker)),
        (features.plans, ("take_turns", INTEND, Each::Thinker)),
        (features.plans, ("plan_search", SEARCH, Each::Searcher)),
        (true, ("compact_choosers", MUSTER, Each::Thinker)),
        (true, ("decide", DECIDE, Each::Thinker)),
        (features.findings, ("diagnose", VET, Each::Seldom { seconds: DIAGNOSED_EVERY, is_midway: false })),
        (true, ("act", ACT, Each::Thinker)),
        (features.parties, ("keep_formation", ESCORT, Each::Thinker)),
        (features.doors > 0, ("navigate", NAVIGATE, Each::Thinker)),
        (plan.atomics.kept_spots > 0, ("update_spots", TEND, Each::Spot)),
        (features.world, ("update_world", TEND, Each::World)),
        (true, ("express", EXPRESS, Each::Thinker)),
        (true, ("end_tick", ADVANCE, Each::Workgroups(1))),
    ])
}

/// A few surveyors would leave most of a GPU idle if each had only one thread.
fn survey(scenario: &Scenario, plan: &BufferPlan) -> Step {
    const FEW: u64 = 32_768;
    let surveys = |group: usize| scenario.filters.iter().any(|filter| filter.group == group);
    let groups = scenario.groups.iter().enumerate().filter(|group| surveys(group.0));
    let in_copy: u32 = groups.map(|(_, group)| group.count.div_ceil(scenario.think_ticks)).sum();
    match u64::from(in_copy) * plan.copies {
        few @ 1..=FEW if plan.tuning.fine_threads => ("query_together", SURVEY, Each::Workgroups(few as u32)),
        _ => ("query_neighbours", SURVEY, Each::Thinker),
    }
}

/// Once a simulated second, and whenever a summary is asked for.
fn sample(scenario: &Scenario) -> Vec<Step> {
    let any = |of_agents: bool, percentiles_only: bool| {
        scenario.measures.iter().any(|measure| {
            (measure.scene.on == On::Agents) == of_agents
                && (!percentiles_only || matches!(measure.statistic, Statistic::Percentile(_)))
        })
    };
    let percentiles = any(true, true) || any(false, true);
    let each_measure = Each::Workgroups(scenario.measures.len() as u32);
    used([
        (true, ("measure", MEASURE, Each::BodyShare)),
        (any(true, false), ("agent_metrics", GAUGE, Each::BodyShare)),
        (any(false, false), ("record_metrics", GAUGE, Each::Record)),
        (percentiles, ("narrow_percentiles", PERCENTILES, each_measure)),
        (any(true, true), ("agent_metrics", GAUGE, Each::BodyShare)),
        (any(false, true), ("record_metrics", GAUGE, Each::Record)),
        (percentiles, ("conclude_percentiles", PERCENTILES, each_measure)),
        (true, ("end_sample", ADVANCE, Each::Workgroups(1))),
    ])
}

fn used(steps: impl IntoIterator<Item = (bool, Step)>) -> Vec<Step> {
    steps.into_iter().filter_map(|(used, step)| used.then_some(step)).collect()
}
