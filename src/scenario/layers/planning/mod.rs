//! Goal-oriented action planning, or GOAP (Garavaglia et al., Moody5, III-A.1). An agent with the `plan` decider keeps
//! a queue of goals, and searches for the cheapest sequence of actions that reaches the first.

mod reachability;

use glam::UVec2;

use super::{Capacity, Counters, File, Kept, Layer, Store, episodes::MOST_INTENSE};
use crate::{
    columns::{Block, Field},
    error::{Result, Site},
    formula::Type,
    interop::{Section, constants, record},
    scenario::{
        Scenario,
        behaviour::{
            actions::{Action, MAX_ACTIONS},
            preconditions::Pattern,
        },
        language::{
            inputs::{Attribute, Formula},
            names,
            vocabulary::Vocabulary,
        },
        people::groups::Decider,
        source::{
            document::{Entry, Node},
            keys::{Kind, MAX_SECONDS, name, named, number, one_or_up_to, table, tables_of, truth, whole},
        },
    },
};

const MAX_GOALS: usize = 31;
/// The most actions that one group plans with.
pub(crate) const MAX_MOVES: usize = 32;
/// The length of an agent's queue of goals: as many as fit in a word, at five bits each.
pub(crate) const QUEUED_GOALS: usize = 6;
/// Threads in a workgroup of `plan_search`: as many as its tables have columns for.
pub(crate) const SEARCH_LANES: u32 = 32;
/// The block that holds the cost of each step of the plan.
pub(crate) const STEP_COSTS: &str = "step_costs";

// The values of the column `planning`. In order, the agent has no plan, is searching, has a step to begin, or has
// ordered itself to take a step.
const PLAN_NONE: u32 = 0;
pub(crate) const PLAN_SEARCHING: u32 = 1;
pub(crate) const PLAN_READY: u32 = 2;
const PLAN_UNDER_WAY: u32 = 3;

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub goals: Vec<Goal>,
    /// The most nodes that a search visits in one think.
    turn: u32,
    /// The most nodes that a search visits for one plan.
    nodes: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Goal {
    pub name: String,
    site: Site,
    pub want: Pattern,
    /// How the facts change once the goal is reached.
    pub then: Pattern,
    /// In seconds: how long the goal may be first in the queue before it counts as missed.
    pub within: f64,
    pub repeats: bool,
    /// The intensity of the joy of reaching the goal, and of the sadness of missing it.
    pub intensity: f32,
}

record! {
    GoalRule { want: UVec2, then: UVec2, within: u32, repeats: u32, intensity: f32, spare: u32 }
    PlanningRule { turn: u32, nodes: u32, spare: [u32; 2] }
}

/// In these fields, a move is an action's index among the actions that the group plans with.
const FIELDS: [Field; 19] = [
    // The queue of goals, as each goal's number plus one in five bits; a bit for each goal that has just been given;
    // and the tick at which the first goal came to the front.
    Field::number_of("goals", 32, &["goal"]),
    Field::number_of("assigned", 32, &["goal"]),
    Field::quantity("goal_since", 32),
    // The best plan so far, and the path that the search is on. Each has a byte for each step, the last step first.
    Field::number_of("plan_low", 32, &["move"]),
    Field::number_of("plan_high", 32, &["move"]),
    Field::number_of("path_low", 32, &["move"]),
    Field::number_of("path_high", 32, &["move"]),
    // During a search, the facts that it began from. While the agent has no plan, the tick at which to try again.
    Field::number_of("search_from", 32, &["fact"]),
    // A bit for each move that the agent has ever completed, and for each that it has lately found it cannot take.
    Field::number_of("practised", 32, &["move"]),
    Field::number_of("shunned", 32, &["move"]),
    Field::quantity("nodes", 20),
    // The group whose moves these fields refer to, plus one.
    Field::number_of("plans_as", 6, &["group"]),
    // One of the PLAN_ constants.
    Field::quantity("planning", 2),
    Field::quantity("plan_length", 4),
    Field::quantity("steps_left", 4),
    Field::quantity("depth", 4),
    // 1 if the agent's last action failed by chance; and 1 if an episode or a quirk has interrupted its plan.
    Field::quantity("fumbled", 1),
    Field::quantity("upset", 1),
    // 1 if someone has moved the agent so much that the prices of its plan may no longer hold.
    Field::quantity("unsettled", 1),
];

#[rustfmt::skip]
const INTENT: [&str; 12] = [
    "goals", "assigned", "goal_since", "practised", "shunned", "plans_as", "planning", "steps_left", "fumbled", "upset",
    "unsettled", "order",
];

/// For each goal: how often it was reached, how often it was missed, and how often no plan was found.
pub(crate) const GOAL_COUNTERS: Counters = Counters {
    first: "GOAL_COUNTERS",
    most: 3 * MAX_GOALS,
    stored: |scenario| {
        let names = |goal: &Goal| ["reached", "missed", "no_plan"].map(|how| format!("goal/{}/{how}", goal.name));
        scenario.layers.planning.goals.iter().flat_map(names).collect()
    },
};

pub(super) const LAYER: Layer = Layer {
    is_used: |scenario| !scenario.layers.planning.goals.is_empty(),
    summary: |_| Some("planning".to_owned()),
    keys,
    group_keys,
    read_names,
    read_tables,
    read_formulas: |scenario, file, _| reachability::check(scenario, file.root.named("actions", MAX_ACTIONS)?),
    columns: |_, columns| columns.declare_fields(&FIELDS),
    blocks: |_| vec![Block { name: STEP_COSTS, words: 8, numbers: &[] }],
    stores: &[
        Store { name: "intent", fields: &INTENT },
        Store {
            name: "search",
            fields: &["plan_low", "plan_high", "path_low", "path_high", "search_from", "nodes", "plan_length", "depth"],
        },
        Store { name: "rewarded", fields: &["intensity_0", "intensity_1", "emotion_0", "facts"] },
    ],
    names,
    constants: |scenario| {
        constants![
            PLANS = !scenario.layers.planning.goals.is_empty(),
            PRICES_MOOD = scenario.prices_mood(),
            PRICES_PARTNERS = scenario.prices_partners(),
            PRICES_TARGETS = scenario.actions.iter().any(|action| scenario.prices_target(action)),
            MAX_MOVES = MAX_MOVES,
            QUEUED_GOALS = QUEUED_GOALS,
            SEARCH_LANES = SEARCH_LANES,
            PLAN_NONE = PLAN_NONE,
            PLAN_SEARCHING = PLAN_SEARCHING,
            PLAN_READY = PLAN_READY,
            PLAN_UNDER_WAY = PLAN_UNDER_WAY,
        ]
    },
    rules,
    capacities: &[
        Capacity {
            name: "plan_nodes",
            counter: "OVERFLOW_NODES",
            trouble: Some([
                "a search for a plan ran out of nodes",
                "Raise `planning.nodes`, or give the group fewer actions to plan with.",
            ]),
        },
        Capacity {
            name: "goals",
            counter: "OVERFLOW_GOALS",
            trouble: Some(["a goal was dropped from a full queue", "Give goals less often, or a `within`."]),
        },
    ],
    counters: &[GOAL_COUNTERS],
    orders: |scenario| (0..scenario.groups.len()).flat_map(|group| scenario.moves_of(group)).map(|it| it.0).collect(),
    keeps,
    later_parts: &["mind/unsettled"],
    ..Layer::NOTHING
};

impl Scenario {
    /// The actions that a group plans with.
    pub(crate) fn moves_of(&self, group: usize) -> impl Iterator<Item = (usize, &Action)> {
        let plans = self.groups[group].decides_by(Decider::Plan);
        let is_move = move |action: &Action| plans && action.groups.0 >> group & 1 == 1 && action.plan.gives.care != 0;
        self.actions.iter().enumerate().filter(move |(_, action)| is_move(action))
    }

    /// Whether any group prices the steps of its plans by their `mood`.
    pub(crate) fn prices_mood(&self) -> bool {
        self.groups.iter().any(|group| group.decides_by(Decider::Plan) && group.decides_by(Decider::Mood))
    }

    /// Whether agents have relationships that price the steps with a partner. Moody5 alone has none.
    fn prices_partners(&self) -> bool {
        self.layers.emotion.is_on || self.layers.facets.is_on()
    }

    /// Whether the planner's price for an action can differ between its targets.
    pub(crate) fn prices_target(&self, action: &Action) -> bool {
        let mut of_mood = action.factors.iter().flatten().flat_map(Formula::inputs);
        action.plan.gives.care != 0
            && !self.layers.planning.goals.is_empty()
            && (action.plan.reads_target()
                || (self.prices_partners() && action.target.is_agent())
                || (self.prices_mood() && of_mood.any(|input| input.depends_on_target())))
    }
}

fn read_names(scenario: &mut Scenario, File { root, .. }: File) -> Result<()> {
    let budget = root.inner("planning")?;
    let goals = root.named("goals", MAX_GOALS)?.iter().map(|entry| Goal::read(entry, &scenario.layers.facts.names));
    let (turn, nodes) = (budget.whole("turn")? as u32, budget.whole("nodes")? as u32);
    scenario.layers.planning = Settings { goals: goals.collect::<Result<_>>()?, turn, nodes };
    Ok(())
}

impl Goal {
    fn read(entry: &Entry, facts: &[String]) -> Result<Self> {
        names::check_word(entry)?;
        let table = entry.node.table()?;
        let want = Pattern::read(table, "want", facts)?;
        if want.care == 0 {
            return Err(entry
                .site
                .error(format!("`{}` wants nothing", entry.key))
                .help("add `want = { FACT = true }`"));
        }
        Ok(Self {
            name: entry.key.clone(),
            site: entry.site.clone(),
            want,
            then: Pattern::read(table, "then", facts)?,
            within: table.number("within")?,
            repeats: table.truth("repeats")?,
            intensity: table.number("intensity")? as f32,
        })
    }
}

/// The goals that each group starts with.
fn read_tables(scenario: &mut Scenario, file: File) -> Result<()> {
    for (group, entry) in scenario.groups.iter_mut().zip(file.groups) {
        let goals = entry.node.table()?.read("goals", Node::one_or_more)?.unwrap_or_default();
        if let Some(misfit) = goals.get(if group.decides_by(Decider::Plan) { QUEUED_GOALS } else { 0 }) {
            let message = format!("a group can start with {QUEUED_GOALS} goals, and only if it plans");
            return Err(misfit.site.error(message).help("it needs `decider = \"plan\"`"));
        }
        let names = || scenario.layers.planning.goals.iter().map(|goal| goal.name.as_str());
        group.goals = goals.iter().map(|node| node.choice("goal", names())).collect::<Result<_>>()?;
    }
    Ok(())
}

fn names(scenario: &Scenario, vocabulary: &mut Vocabulary) {
    for (number, goal) in (1..).zip(&scenario.layers.planning.goals) {
        let is_first = Attribute::Is { column: scenario.columns.index_of("goals"), mask: 31, number };
        vocabulary.add_attribute(format!("goal.{}", goal.name), is_first, Type::Truth);
        vocabulary.goals.push(goal.name.clone());
    }
}

fn rules(scenario: &Scenario) -> Vec<Section> {
    let Settings { ref goals, turn, nodes } = scenario.layers.planning;
    let goals = goals.iter().map(|goal| GoalRule {
        want: goal.want.into(),
        then: goal.then.into(),
        within: scenario.ticks_in(goal.within),
        repeats: goal.repeats.into(),
        intensity: goal.intensity,
        spare: 0,
    });
    vec![
        Section::array("goals", MAX_GOALS, goals),
        Section::one("planning", PlanningRule { turn, nodes, spare: [0; 2] }),
    ]
}

fn keeps(scenario: &Scenario, _: u32) -> Vec<Kept> {
    let goals = &scenario.layers.planning.goals;
    let moves = scenario.groups.iter().enumerate().filter(|_| !goals.is_empty()).map(|(n, group)| {
        let moves = Vec::from_iter(scenario.moves_of(n).map(|(action, _)| action));
        (format!("which actions the group `{}` plans with", group.name), format!("{moves:?}"))
    });
    vec![Kept::order("goal", goals.iter().map(|goal| &goal.name)), Kept::each("move", moves)]
}

fn keys() -> Kind {
    table! {
        /// A goal is a state of the `facts` that agents with `decider = "plan"` try to reach, by GOAP. An agent takes
        /// the cheapest plan of at most eight actions to the first goal in its queue. The formula `goal.NAME` says
        /// whether this is that goal.
        "goals" => tables_of(MAX_GOALS, table! {
            /// The state to reach, as in `{ food = true }`.
            "want" => named! {
                /// What this fact must be.
                NAME => truth()
            },
            /// How the facts change once the goal is reached.
            "then" => named! {
                /// What this fact becomes.
                NAME => truth()
            },
            /// How many seconds the goal may be first in the queue before it counts as missed.
            "within" => number(0, MAX_SECONDS).default(300),
            /// Whether the goal goes to the back of the queue afterwards, instead of being dropped.
            "repeats" => truth().default(false),
            /// The intensity of the joy of reaching the goal, and of the sadness of missing it. See `[episodes]`.
            "intensity" => number(0, MOST_INTENSE).default(MOST_INTENSE),
        }.require(&["want"])),
        /// The budget of the GOAP search, which is spread over several thinks.
        "planning" => table! {
            /// How many nodes an agent searches in one think.
            "turn" => whole(1, 512).default(256),
            /// How many nodes an agent searches for one plan, at most.
            "nodes" => whole(1, 1_000_000).default(20_000),
        },
    }
}

fn group_keys() -> Kind {
    table! {
        /// The queue of `[goals]` that each agent starts with. It needs `decider = "plan"`.
        "goals" => one_or_up_to(QUEUED_GOALS, name()),
    }
}
