//! Quirks (Garavaglia et al., Moody5, III-A.4): habits such as phobias, which start an episode, give a goal or keep an
//! agent away from a door when they are set off.

use super::{Formulas, Kept, Layer, Order, Returns, episodes::EPISODES};
use crate::{
    columns::{Block, Columns, Field, Role},
    error::Result,
    formula::Type,
    interop::{Section, constants, plus_one, record},
    scenario::{
        Scenario,
        language::{
            inputs::{Attribute, Formula, Input, Who},
            names,
            scope::Scope,
            vocabulary::GroupSet,
        },
        source::{
            document::{Entry, Node},
            keys::{Kind, MAX_SECONDS, condition, name, named, number, one_or_more, table, tables_of, truth, words},
        },
    },
};

const MAX_QUIRKS: usize = 16;

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub names: Vec<String>,
    pub all: Vec<Quirk>,
}

impl Settings {
    /// A bit for each quirk that starts an episode of fear, and whose test reads this column.
    pub fn phobias_of(&self, column: usize) -> u32 {
        let fears_it = |quirk: &Quirk| {
            quirk.episode.is_some_and(|episode| EPISODES[episode] == "fear")
                && quirk.test.inputs().any(|&input| input == Input::Of(Who::Me, Attribute::Column(column)))
        };
        (0..).zip(&self.all).map(|(bit, quirk)| u32::from(fears_it(quirk)) << bit).sum()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Quirk {
    pub test: Formula,
    pub episode: Option<usize>,
    pub goal: Option<usize>,
    /// A bit for each door that the agent will not pass through while the quirk is active.
    pub avoids: u32,
    /// How long the quirk stays active after its test last held.
    pub seconds: f64,
}

record! {
    QuirkRule { episode: u32, goals: u32, avoids: u32, lasts: u32 }
}

pub(super) const LAYER: Layer = Layer {
    is_used: |scenario| !scenario.layers.quirks.names.is_empty(),
    summary: |_| Some("quirks".to_owned()),
    keys,
    start_keys,
    read_names: |scenario, file| {
        let entries = file.root.named("quirks", MAX_QUIRKS)?;
        scenario.layers.quirks.names = entries.iter().map(|entry| entry.key.clone()).collect();
        entries.iter().try_for_each(names::check_word)
    },
    read_tables: |scenario, file| scenario.read_shares(file.groups, "quirk", &scenario.layers.quirks.names.clone()),
    read_formulas: |scenario, file, scope| {
        let all = file.root.named("quirks", MAX_QUIRKS)?.iter().map(|entry| Quirk::read(entry, scenario, scope));
        scenario.layers.quirks.all = all.collect::<Result<_>>()?;
        Ok(())
    },
    order: Order::Quirks,
    columns,
    // The tick at which each quirk stops being active. With emotions, also where the thing is that each has a phobia of.
    blocks: |scenario| {
        let words = scenario.layers.quirks.names.len();
        vec![
            Block { name: "quirk_ends", words, numbers: &["quirk"] },
            Block { name: "feared", words: if scenario.layers.emotion.is_on { words } else { 0 }, numbers: &["quirk"] },
        ]
    },
    formulas: |scenario| {
        let Settings { names, all } = &scenario.layers.quirks;
        let cases = names.iter().cloned().zip(all.iter().map(|quirk| std::slice::from_ref(&quirk.test)));
        vec![Formulas { function: "quirk_holds", returns: Returns::Truth, cases: cases.collect() }]
    },
    constants: |scenario| constants![QUIRKS = scenario.layers.quirks.all.len()],
    rules,
    keeps: |scenario, _| vec![Kept::order("quirk", &scenario.layers.quirks.names)],
    later_parts: &["mind/feared/"],
    ..Layer::NOTHING
};

/// The quirks that an agent has, those that are to be set off, and those that are active.
fn columns(scenario: &Scenario, columns: &mut Columns) {
    let (names, word) = (&scenario.layers.quirks.names, |name| Field::number_of(name, 32, &["quirk"]));
    columns.declare_bits(word("quirks"), "quirk", Role::Tags, names);
    columns.declare_bits(word("triggers"), "trigger", Role::Triggers, names);
    columns.declare_bits(word("active_quirks").stored_as("roused"), "active", Role::ActiveQuirks, names);
}

fn rules(scenario: &Scenario) -> Vec<Section> {
    let quirks = scenario.layers.quirks.all.iter().map(|quirk| QuirkRule {
        episode: plus_one(quirk.episode),
        goals: quirk.goal.map_or(0, |goal| 1 << goal),
        avoids: quirk.avoids,
        lasts: scenario.ticks_in(quirk.seconds),
    });
    vec![Section::array("quirks", MAX_QUIRKS, quirks)]
}

impl Quirk {
    pub(super) fn read(entry: &Entry, scenario: &Scenario, scope: Scope) -> Result<Self> {
        let table = entry.node.table()?;
        let door = |doors, node: &Node| {
            Ok(doors | 1 << node.choice("door", scenario.doors().map(|door| door.0.name.as_str()))?)
        };
        // An effect can give the quirk to any group, so the test may read any variable. One that the agent lacks is 0.
        let scope = Scope { members: GroupSet(0), ..scope };
        Ok(Self {
            test: table.read("test", |node| scope.formula(node, Type::Truth))?.unwrap_or(Formula::truth(false)),
            episode: table.read("episode", |node| node.choice("episode", EPISODES))?,
            goal: table.read("goal", |node| node.choice("goal", scope.vocabulary.goals.iter().map(String::as_str)))?,
            avoids: table.read("avoids", Node::one_or_more)?.unwrap_or_default().iter().try_fold(0, door)?,
            seconds: table.number("seconds")?,
        })
    }
}

fn keys() -> Kind {
    table! {
        /// A quirk is a special trait that some agents have, such as a phobia. When it becomes active, the
        /// agent plans anew.
        /// Formulas read `quirk.NAME` for whether the agent has it, and `active.NAME` for whether it is active.
        "quirks" => tables_of(MAX_QUIRKS, table! {
            /// The condition that activates the quirk, such as a variable that counts spiders in sight being above 0.
            "test" => condition().default(false),
            /// An episode that the quirk starts, even during another.
            "episode" => words(EPISODES),
            /// A goal that the quirk gives to the agent.
            "goal" => name(),
            /// Doors that the agent treats as shut while the quirk is active, and so walks round.
            "avoids" => one_or_more(name()),
            /// How long the quirk stays active after `test` last held.
            "seconds" => number(0, MAX_SECONDS).default(30),
        }),
    }
}

fn start_keys() -> Kind {
    table! {
        /// The `[quirks]` that agents have, as in `{ phobia = 0.2 }`.
        "quirks" => named! {
            /// The share of the group that has this quirk.
            NAME => number(0, 1).or(truth())
        },
    }
}
