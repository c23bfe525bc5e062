//! Reactions (Romano et al., BASIC, 5.3): scripted sequences of actions that answer a signal or a feeling.

use super::{Capacity, Formulas, Kept, Layer, Order, Returns, Store};
use crate::{
    columns::{Columns, EMOTIONS, EXTREME, Feeling, Field, Role, sign_of},
    error::Result,
    formula::LARGEST,
    interop::{Mat2x3, Section, constants, or_none, record},
    scenario::{
        Scenario,
        behaviour::signals::{self, PRIORITIES, read_priority},
        language::{
            inputs::{Attribute, Formula, Input, Who},
            scope::{Scope, Subject},
            vocabulary::GroupSet,
        },
        source::{
            document::Node,
            keys::{Kind, condition, list, name, number, one_or_more, one_or_up_to, table, tuple, words},
        },
    },
};

const MAX_REACTIONS: usize = 64;
const MAX_STEPS: usize = 16;
/// The name of the column that holds the agent whom a reaction responds to.
pub(crate) const INSTIGATOR: &str = "instigator";

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    has_table: bool,
    pub all: Vec<Reaction>,
}

#[derive(Clone, Debug)]
pub(crate) struct Reaction {
    /// The signal that starts the reaction. None if `feeling` and `when` alone start it.
    pub signal: Option<usize>,
    pub groups: GroupSet,
    /// The lower and the upper bound on each pair of emotions.
    pub feeling: [Feeling; 2],
    pub when: Formula,
    pub priority: u32,
    /// The actions to take, in order.
    pub steps: Vec<usize>,
}

record! {
    ReactionRule { least: Mat2x3, most: Mat2x3, actions: [u8; MAX_STEPS], steps: u32, signal: u32, groups: u32, priority: u32 }
}

pub(super) const LAYER: Layer = Layer {
    is_used: |scenario| scenario.layers.reactions.has_table,
    summary: |_| Some("reactions".to_owned()),
    keys,
    read_names: |scenario, file| {
        scenario.layers.reactions.has_table = file.root.get("reactions").is_some();
        Ok(())
    },
    read_formulas: |scenario, file, scope| {
        let all = file.root.read("reactions", |node| Reaction::read_all(node, scenario, scope))?;
        scenario.layers.reactions.all = all.unwrap_or_default();
        Ok(())
    },
    order: Order::Reactions,
    columns,
    stores: &[Store { name: "reaction", fields: &["reaction", "steps", "chain", "alarmed", INSTIGATOR] }],
    formulas: |scenario| {
        let all = scenario.layers.reactions.all.iter().enumerate();
        let cases = all.map(|(n, reaction)| (format!("reactions.{n}"), std::slice::from_ref(&reaction.when)));
        vec![Formulas { function: "reaction_holds", returns: Returns::Truth, cases: cases.collect() }]
    },
    constants: |scenario| constants![REACTIONS = scenario.layers.reactions.all.len()],
    rules,
    capacities: &[Capacity {
        name: "reaction_chain",
        counter: "OVERFLOW_CHAIN",
        trouble: Some(["a chain of reactions was cut off", "Give one of the reactions a `when` that ends the chain."]),
    }],
    calls: |scenario| scenario.layers.reactions.all.iter().flat_map(|reaction| reaction.steps.clone()).collect(),
    keeps: |scenario, _| {
        let steps = |(n, reaction): (usize, &Reaction)| {
            (format!("the steps or the order of the reaction `reactions.{n}`"), format!("{:?}", reaction.steps))
        };
        vec![Kept::each("reaction", scenario.layers.reactions.all.iter().enumerate().map(steps))]
    },
    ..Layer::NOTHING
};

fn columns(_: &Scenario, columns: &mut Columns) {
    columns.declare_fields(&[
        // The reaction under way plus one, how many of its steps have begun, and how many reactions led up to it.
        Field::number_of("reaction", 7, &["reaction"]),
        Field::quantity("steps", 5),
        Field::quantity("chain", 4),
        // 1 if a critical signal calls the agent away from a partner that holds it.
        Field::quantity("alarmed", 1),
    ]);
    let instigator = columns.declare_field(Field::real(INSTIGATOR, Role::Reaction, -LARGEST, LARGEST));
    columns.mark_agent(instigator);
}

fn rules(scenario: &Scenario) -> Vec<Section> {
    let reactions = scenario.layers.reactions.all.iter().map(|reaction| ReactionRule {
        least: reaction.feeling[0].into(),
        most: reaction.feeling[1].into(),
        actions: std::array::from_fn(|n| reaction.steps.get(n).map_or(0, |&action| action as u8)),
        steps: reaction.steps.len() as u32,
        signal: or_none(reaction.signal),
        groups: reaction.groups.0,
        priority: reaction.priority,
    });
    vec![Section::array("reactions", MAX_REACTIONS, reactions)]
}

impl Reaction {
    pub(super) fn read_all(node: &Node, scenario: &Scenario, scope: Scope) -> Result<Vec<Self>> {
        let all = node.list("[[reactions]]")?;
        if let Some(extra) = all.get(MAX_REACTIONS) {
            return Err(extra
                .site
                .error(format!("a scenario has at most {MAX_REACTIONS} reactions"))
                .help("merge or remove some"));
        }
        all.iter().map(|node| Self::read(node, scenario, scope)).collect()
    }

    fn read(node: &Node, scenario: &Scenario, scope: Scope) -> Result<Self> {
        let table = node.table()?;
        let signal = table.read("to", |node| signals::named(node, scenario))?;
        if signal.is_some() {
            table.forbid("priority", "is the signal's own, in a reaction to one")?;
        }
        let groups = GroupSet::read(table, &scenario.groups)?;
        let subject = if signal.is_some() { Subject::Agent } else { Subject::Nothing };
        let when = Scope { members: groups, subject, ..scope }.condition(table, "when")?;
        // The other agent may be starting a reaction in the same pass.
        if when.inputs().any(|&input| matches!(input, Input::Of(Who::Other, Attribute::Column(n)) if scenario.columns[n].role == Role::Reaction)) {
            return Err(node.site.error("`other.instigator` cannot decide a reaction").help("use it in an action's `when`"));
        }
        let steps = table.require("do", "do = [\"wave\"]")?.one_or_more()?;
        if let Some(extra) = steps.get(MAX_STEPS) {
            return Err(extra
                .site
                .error(format!("a reaction has at most {MAX_STEPS} steps"))
                .help("merge or remove some"));
        }
        Ok(Self {
            signal,
            groups,
            feeling: table.read("feeling", read_ranges)?.unwrap_or(ANY_FEELING),
            when,
            priority: match signal {
                Some(signal) => scenario.signals[signal].priority,
                None => table.read("priority", read_priority)?.unwrap_or(0),
            },
            steps: steps.iter().map(|node| scenario.action_named(node)).collect::<Result<_>>()?,
        })
    }
}

const ANY_FEELING: [Feeling; 2] = [[-EXTREME; _], [EXTREME; _]];

fn read_ranges(node: &Node) -> Result<[Feeling; 2]> {
    let (table, [mut least, mut most]) = (node.table()?, ANY_FEELING);
    for (emotion, node) in EMOTIONS.iter().enumerate().filter_map(|(n, name)| Some((n, table.get(name)?))) {
        let [low, high] = node.numbers(0.0..=EXTREME.into(), "[least, most]")?.map(|end| end as f32);
        if low > high {
            return Err(node.site.error("this range is empty").help(format!("write the least first: [{high}, {low}]")));
        }
        // A range from 0 also admits the opposite emotion, since an agent that feels that has none of this one.
        let ends = [if low > 0.0 { low } else { -EXTREME }, high].map(|end| end * sign_of(emotion));
        let pair = emotion / 2;
        (least[pair], most[pair]) = (least[pair].max(ends[0].min(ends[1])), most[pair].min(ends[0].max(ends[1])));
        if least[pair] > most[pair] {
            let message =
                format!("this range is empty: nobody feels both {} and {}", EMOTIONS[2 * pair], EMOTIONS[emotion]);
            return Err(node
                .site
                .error(message)
                .help("they are the two ends of one scale; start one of the ranges at 0"));
        }
    }
    Ok([least, most])
}

fn keys() -> Kind {
    table! {
        /// A reaction is a scripted sequence of actions that answers a signal or a feeling. It works beside any
        /// decider. The first reaction in the file that fits is taken.
        "reactions" => list(table! {
            /// The signal that starts the reaction. Without it, the reaction starts whenever `feeling` and `when` hold.
            "to" => name(),
            /// The groups that react. By default it is all groups.
            "groups" => one_or_more(name()),
            /// What the agent must feel once it has appraised the signal, as in `{ fear = [0.8, 2] }`.
            "feeling" => table! {
                /// The range that this emotion must be in, within 0 to 2.
                EMOTIONS => tuple("[least, most]", 2, number(0, EXTREME)),
            },
            /// What must also hold. With `to`, `other` is the signal's subject.
            "when" => condition().default(true),
            /// The actions to take, in order. Each begins when the last has ended, however it went, and one that is not
            /// available is skipped. `with = "instigator"` aims an action at the signal's subject.
            "do" => one_or_up_to(MAX_STEPS, name()),
            /// How urgent the reaction is, as for a signal. A reaction with `to` has the signal's priority instead.
            "priority" => words(PRIORITIES).default("low"),
        }.require(&["do"])).with("maxItems", MAX_REACTIONS),
    }
}
