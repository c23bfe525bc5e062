//! The tick, as named phases of passes. Replay depends on their order, so it is one explicit list.

use crate::{
    layout::{
        BufferPlan, RunMapGrid,
        constants::{BODY_SHARE, DELAYS_EVERY, DIAGNOSED_EVERY, OBSERVED_EVERY, SCAN_BLOCK, WORKGROUP},
    },
    scenario::{
        Decider, On, Scenario, Statistic,
        layers::{circles, planning::SEARCH_LANES, things::SEEN_EVERY},
    },
};

/// The passes of a tick, phase by phase. The flag before each pass says whether the scenario needs it.
#[rustfmt::skip]
fn tick(scenario: &Scenario, plan: &BufferPlan) -> Vec<Step> {
    use Each::*;
    let (features, layers) = (&plan.features, &scenario.layers);
    let heeds_crowds = layers.routes.heeds_crowds;
    let (plans, shouts) = (!layers.planning.goals.is_empty(), Workgroups(Thinker.workgroups(plan).div_ceil(4)));
    let herds = 2 * (scenario.actions.len() * scenario.seeds.len().max(1)) as u64;
    // Crowded cells are rare, and an idle workgroup costs a software adapter far more than it does a GPU.
    let sorters = if plan.tuning.fine_threads { (plan.agents / 256).clamp(16, 2048) as u32 } else { 16 };
    [
        phase("sort", &[
            (features.arrivals, pass("movement/arrive", Lane)),
            (features.arrivals, entry("admit", "execution/clock", Workgroups(1))),
            (true, entry("count_cells", "spatial/sort", LightShare)),
            (true, entry("reduce_blocks", "spatial/scan", KeyBlock)),
            (true, entry("scan_blocks", "spatial/scan", KeyBlock)),
            (true, entry("list_ids", "spatial/sort", LightShare)),
            (true, entry("sort_crowded", "spatial/sort", Workgroups(sorters))),
            (true, entry("place_bodies", "spatial/sort", LightShare)),
        ]),
        phase("move", &[
            (layers.routes.has_large_bodies() && scenario.collisions, pass("movement/claim_way", Body)),
            (true, pass("movement/move_bodies", Body)),
            (true, pass("perception/compact_due", Thinker)),
            (features.exits, entry("leave", "execution/commit", LightShare)),
        ]),
        phase("sense", &[
            (features.crowds, pass("perception/count_crowds", LightShare)),
            (features.crowds, entry("sum_crowds", "perception/count_crowds", Place)),
            (heeds_crowds, entry("fade_delays", "layers/routes/measure_delays", Square)),
            (heeds_crowds, pass("layers/routes/measure_delays", Seldom { seconds: DELAYS_EVERY, is_midway: false })),
            (features.doors > 0 || features.obscure, pass("perception/look", Thinker)),
            (circles::are_measured(scenario), pass("layers/circles/measure_circles", Thinker)),
            (features.senses, pass("perception/sense", Thinker)),
            (!layers.things.kinds.is_empty(), pass("layers/things/see_things", Seldom { seconds: SEEN_EVERY, is_midway: true })),
            (layers.spot_memory.beliefs().next().is_some(), pass("layers/spot_memory/see_spots", Thinker)),
            (features.filters, query_neighbours(scenario, plan)),
            (layers.attention.glances(), pass("layers/attention/glance", Thinker)),
            (scenario.waypoints.is_some() || layers.attention.is_on, pass("layers/attention/attend", Thinker)),
            (true, pass("stats/observe", Seldom { seconds: OBSERVED_EVERY, is_midway: true })),
            (true, pass("stats/accumulate", Mapped)),
        ]),
        phase("appraise", &[
            (features.agent_events, pass("execution/apply_events", Thinker)),
            (layers.emotion.is_on, pass("layers/emotion/update_emotions", Thinker)),
        ]),
        phase("commit", &[
            (true, pass("execution/propose", Thinker)),
            (true, pass("execution/commit", Thinker)),
            (features.shouts > 0, entry("claim_listeners", "execution/spread_signals", shouts)),
            (features.shouts > 0, entry("tell_listeners", "execution/spread_signals", shouts)),
        ]),
        phase("plan", &[
            (layers.routes.profiles.len() > 1, pass("layers/routes/choose_profile", Thinker)),
            (!layers.reactions.all.is_empty(), pass("layers/reactions/react", Thinker)),
            (scenario.decides_by(Decider::Temperament), pass("layers/temperament/decide_temperament", Thinker)),
            (plans, pass("layers/planning/plan_goals", Thinker)),
            (plans, entry("take_turns", "layers/planning/plan_goals", Thinker)),
            (plans, pass("layers/planning/plan_search", ThinkerIn { lanes: SEARCH_LANES })),
        ]),
        phase("decide", &[
            (layers.parties.is_on(), pass("layers/parties/consult_party", Thinker)),
            (true, pass("decision/compact_choosers", Thinker)),
            (true, pass("decision/decide", Thinker)),
            (features.findings, pass("stats/diagnose", Seldom { seconds: DIAGNOSED_EVERY, is_midway: false })),
        ]),
        phase("act", &[
            (heeds_crowds, pass("layers/routes/avoid_crowds", Thinker)),
            (true, pass("execution/act", Thinker)),
            (layers.pace.is_on(), pass("layers/pace/set_paces", Thinker)),
            (scenario.spreads(), pass("movement/spread_out", Thinker)),
            (features.queues && scenario.has_rides(), pass("movement/carry_riders", Thinker)),
            (features.parties, pass("movement/keep_formation", Thinker)),
            (features.doors > 0, pass("movement/navigate", Thinker)),
            (features.terrain && features.far, pass("layers/routes/close_in", Thinker)),
            (features.rides, pass("movement/take_rides", Thinker)),
            (!plan.atomics.lifts.is_empty(), pass("movement/run_lifts", Lift)),
            (plan.atomics.kept_spots > 0, pass("execution/update_spots", Spot)),
            (!layers.things.kinds.is_empty(), update_things(scenario)),
            (features.world, entry("update_world", "execution/update_spots", World)),
        ]),
        phase("publish", &[
            (true, pass("execution/express", Thinker)),
            (scenario.can_herd(), pass("stats/watch_herds", Herd { count: herds })),
            (true, entry("end_tick", "execution/clock", Workgroups(1))),
        ]),
    ]
    .concat()
}

/// A workgroup for each kind of thing in each copy. It also follows an injected event, which may have dropped some.
pub(crate) fn update_things(scenario: &Scenario) -> Step {
    pass("layers/things/update_things", Each::Workgroups(scenario.copies * scenario.layers.things.kinds.len() as u32))
}

/// Where few agents have filters, each gets a workgroup. With one thread each, most of a GPU would be idle.
fn query_neighbours(scenario: &Scenario, plan: &BufferPlan) -> Step {
    const FEW: u64 = 32_768;
    let has_filters = |group: usize| scenario.filters.iter().any(|filter| filter.group == group);
    let groups = scenario.groups.iter().enumerate().filter(|group| has_filters(group.0));
    let in_copy: u32 = groups.map(|(_, group)| group.count.div_ceil(scenario.think_ticks)).sum();
    let step = pass("perception/query_neighbours", Each::Thinker);
    match u64::from(in_copy) * plan.copies {
        few @ 1..=FEW if plan.tuning.fine_threads => entry("query_together", step.shader, Each::Workgroups(few as u32)),
        _ => step,
    }
}

/// The passes that take a sample. They run once a simulated second, and whenever a summary is asked for.
fn sample(scenario: &Scenario) -> Vec<Step> {
    let any = |of_agents: bool, percentiles_only: bool| {
        scenario.measures.iter().any(|measure| {
            (measure.scene.on == On::Agents) == of_agents
                && (!percentiles_only || matches!(measure.statistic, Statistic::Percentile(_)))
        })
    };
    let percentiles = any(true, true) || any(false, true);
    let each_measure = Each::Workgroups(scenario.measures.len() as u32);
    let of_agents = entry("agent_metrics", "stats/metrics", Each::BodyShare);
    let of_records = entry("record_metrics", "stats/metrics", Each::Record);
    let passes = [
        (true, pass("stats/measure", Each::BodyShare)),
        (any(true, false), of_agents),
        (any(false, false), of_records),
        (percentiles, entry("narrow_percentiles", "stats/percentiles", each_measure)),
        (any(true, true), of_agents),
        (any(false, true), of_records),
        (percentiles, entry("conclude_percentiles", "stats/percentiles", each_measure)),
        (true, END_SAMPLE),
    ];
    phase("sample", &passes)
}

const END_SAMPLE: Step = entry("end_sample", "execution/clock", Each::Workgroups(1));

/// What is run before the first tick, in each tick, and for each sample.
#[derive(Clone)]
pub(crate) struct Schedule {
    pub start: Vec<Step>,
    pub tick: Vec<Step>,
    pub sample: Vec<Step>,
}

impl Schedule {
    pub fn of(scenario: &Scenario, plan: &BufferPlan) -> Self {
        let start = vec![entry("express_all", "execution/express", Each::Body)];
        Self { start, tick: tick(scenario, plan), sample: sample(scenario) }
    }

    /// The benchmark's `circles`: the crowd's spatial hash, and then a neighbour gather of its own.
    /// Only the clock is sampled.
    pub fn of_circles(scenario: &Scenario, plan: &BufferPlan) -> Self {
        let sort = tick(scenario, plan).into_iter().filter(|step| step.phase == "sort");
        let rest = [
            entry("move_circles", "bench/circles", Each::Body),
            entry("end_tick", "execution/clock", Each::Workgroups(1)),
        ];
        Self {
            start: vec![entry("scatter_circles", "bench/circles", Each::Body)],
            tick: sort.chain(rest).collect(),
            sample: vec![END_SAMPLE],
        }
    }
}

/// One dispatch of a kernel.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub entry: &'static str,
    /// The shader's path within `shaders/`, without `.wgsl`.
    pub shader: &'static str,
    pub each: Each,
    /// The name of the step's phase, or empty if it is in none.
    pub phase: &'static str,
}

/// A step whose entry point has the same name as its shader's file.
fn pass(shader: &'static str, each: Each) -> Step {
    entry(shader.rsplit('/').next().unwrap_or(shader), shader, each)
}

/// A step with any entry point of a shader.
pub(crate) const fn entry(entry: &'static str, shader: &'static str, each: Each) -> Step {
    Step { entry, shader, each, phase: "" }
}

fn phase(phase: &'static str, passes: &[(bool, Step)]) -> Vec<Step> {
    passes.iter().filter(|pass| pass.0).map(|pass| Step { phase, ..pass.1 }).collect()
}

/// What one thread of a kernel is for.
#[derive(Clone, Copy)]
pub(crate) enum Each {
    Body,
    Thinker,
    /// Like `Thinker`, but with this many threads in a workgroup.
    ThinkerIn {
        lanes: u32,
    },
    /// Like `Thinker`, but the kernel runs in only one round of thinks in about every `seconds`: the first round of
    /// that period, or with `is_midway` the middle one.
    Seldom {
        seconds: f64,
        is_midway: bool,
    },
    /// A workgroup for each block of sort keys.
    KeyBlock,
    /// `BODY_SHARE` bodies, for a kernel that sums over them.
    BodyShare,
    /// `Tuning::light_share` bodies, for a kernel that does little for each.
    LightShare,
    /// Like `LightShare`, but the kernel runs only in the ticks in which the maps of the whole run take a sample.
    Mapped,
    /// A copy's world.
    World,
    /// A spot that has a record, in one copy.
    Spot,
    /// Either a `World` or a `Spot`.
    Record,
    /// A place in one copy.
    Place,
    /// A lift in one copy. The kernel runs only in the last tick of each round of thinks.
    Lift,
    /// A lane by which agents arrive, in one copy.
    Lane,
    /// A square in which delays are measured, in one copy. The kernel runs only in the tick in which a round of that
    /// measuring begins.
    Square,
    /// One of the herds that are watched for. The kernel runs only in the last tick of each half of their window.
    Herd {
        count: u64,
    },
    Workgroups(u32),
    Threads(u64),
}

impl Each {
    /// Whether the kernel runs in this tick. Ticks count from 1.
    pub fn is_due(self, tick: u32, scenario: &Scenario) -> bool {
        match self {
            Self::Seldom { seconds, is_midway } => {
                let rounds = scenario.rounds_in(seconds);
                (tick - 1) / scenario.think_ticks % rounds == if is_midway { rounds / 2 } else { 0 }
            }
            Self::Square => (tick - 1).is_multiple_of(scenario.rounds_in(DELAYS_EVERY) * scenario.think_ticks),
            Self::Mapped => RunMapGrid::samples_in(tick, scenario) > RunMapGrid::samples_in(tick - 1, scenario),
            Self::Lift => tick.is_multiple_of(scenario.think_ticks),
            Self::Herd { .. } => tick.is_multiple_of(scenario.herd_step()),
            _ => true,
        }
    }

    pub fn workgroups(self, plan: &BufferPlan) -> u32 {
        let (work, per_group) = match self {
            Self::Body => (plan.agents, WORKGROUP),
            Self::Thinker | Self::Seldom { .. } => (plan.thinkers, WORKGROUP),
            Self::ThinkerIn { lanes } => (plan.thinkers, lanes),
            Self::KeyBlock => (plan.keys, SCAN_BLOCK),
            Self::BodyShare => (plan.agents, WORKGROUP * BODY_SHARE),
            Self::LightShare | Self::Mapped => (plan.agents, WORKGROUP * plan.tuning.light_share()),
            Self::World => (plan.copies, WORKGROUP),
            Self::Spot => (plan.copies * plan.atomics.kept_spots, WORKGROUP),
            Self::Record => (plan.copies * (plan.atomics.kept_spots + 1), WORKGROUP),
            Self::Place => (plan.copies * plan.places, WORKGROUP),
            Self::Lift => (plan.copies * plan.atomics.lifts.len() as u64, WORKGROUP),
            Self::Lane => (plan.copies * plan.atomics.lanes, WORKGROUP),
            Self::Square => (plan.copies * plan.atomics.squares.count(), WORKGROUP),
            Self::Threads(count) | Self::Herd { count } => (count, WORKGROUP),
            Self::Workgroups(count) => return count,
        };
        work.div_ceil(per_group.into()) as u32
    }
}
