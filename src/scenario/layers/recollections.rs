//! Episodic memory: an agent remembers a few particular signals, with whom each was about, when it came, and which
//! option of a decision led to it. Extreme AI proposes such a memory as further work.

use super::{Capacity, File, Kept, Layer};
use crate::{
    columns::{Block, Field},
    error::Result,
    formula::Type,
    interop::{Section, constants, record},
    scenario::{
        Scenario,
        behaviour::signals::{self, MAX_SIGNALS},
        language::{
            inputs::{Input, Toward},
            vocabulary::Vocabulary,
        },
        source::{
            document::{Entry, Node},
            keys::{Kind, MAX_SECONDS, number, table, tables_of, text},
        },
    },
};

/// How many events an agent remembers.
const SLOTS: usize = 4;
/// `shaders/layers/recollections/recollections.wgsl` gives the layout of this block.
const RECOLLECTIONS: &str = "recollections";
const KIND_SHIFT: u32 = 27;
const NO_ONE: u32 = 0x00ff_ffff;

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub is_on: bool,
    pub kinds: Vec<Memorable>,
}

/// A kind of event that agents remember.
#[derive(Clone, Debug)]
pub(crate) struct Memorable {
    pub name: String,
    signal: usize,
    /// What happened, in an agent's words.
    pub words: String,
    worth: f32,
    /// In seconds.
    lasts: f64,
    within: f64,
}

/// One event that an agent remembers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Recollection {
    pub kind: usize,
    pub who: Option<u32>,
    pub tick: u32,
    /// The code of the option that led to it, or 0.
    pub option: u32,
}

record! {
    RecollectionRule { signal: u32, worth: f32, lasts: u32, within: u32 }
}

pub(super) const LAYER: Layer = Layer {
    is_used: |scenario| scenario.layers.recollections.is_on,
    summary: |_| Some("recollections".to_owned()),
    keys,
    read_names: |scenario, file| {
        scenario.layers.recollections.is_on = !file.root.named("recollections", MAX_SIGNALS)?.is_empty();
        Ok(())
    },
    read_tables,
    // The code of the option that was last taken, by the agent or by its leader; and the tick of that.
    columns: |_, columns| {
        columns
            .declare_fields(&[Field::number_of("taken", 8, &["decision", "option"]), Field::quantity("taken_at", 32)]);
    },
    blocks: |_| vec![Block { name: RECOLLECTIONS, words: 2 * SLOTS, numbers: &["recollection", "decision", "option"] }],
    names,
    name_shaders: &["layers/recollections/recollections"],
    constants: |scenario| {
        constants![MEMORABLE_KINDS = scenario.layers.recollections.kinds.len(), RECOLLECTION_KIND_SHIFT = KIND_SHIFT]
    },
    rules: |scenario| {
        let rules = scenario.layers.recollections.kinds.iter().map(|memory| RecollectionRule {
            signal: memory.signal as u32,
            worth: memory.worth,
            lasts: scenario.ticks_in(memory.lasts),
            within: scenario.ticks_in(memory.within),
        });
        vec![Section::array("recollections", MAX_SIGNALS, rules)]
    },
    // An agent remembers only a few events by design.
    capacities: &[Capacity { name: "recollections", counter: "OVERFLOW_RECOLLECTIONS", trouble: None }],
    keeps: |scenario, _| {
        vec![Kept::order("recollection", scenario.layers.recollections.kinds.iter().map(|memory| &memory.name))]
    },
    ..Layer::NOTHING
};

fn read_tables(scenario: &mut Scenario, file: File) -> Result<()> {
    let kinds = file.root.named("recollections", MAX_SIGNALS)?.iter().map(|entry| Memorable::read(entry, scenario));
    scenario.layers.recollections.kinds = kinds.collect::<Result<_>>()?;
    Ok(())
}

impl Memorable {
    fn read(entry: &Entry, scenario: &Scenario) -> Result<Self> {
        let (signal, table) = (signals::named(&entry.key_as_text(), scenario)?, entry.node.table()?);
        let felt: f32 = scenario.signals[signal].feels.iter().sum();
        let usual_words = || format!("there was the {}", entry.key.replace('_', " "));
        Ok(Self {
            name: entry.key.clone(),
            signal,
            words: table.read("say", Node::text)?.map_or_else(usual_words, str::to_owned),
            worth: table.number_or("worth", -1.0..=1.0, f64::from(0.5 * felt).clamp(-1.0, 1.0))? as f32,
            lasts: table.number_or("lasts", 0.0..=MAX_SECONDS, MAX_SECONDS)?,
            within: table.number("within")?,
        })
    }
}

impl Recollection {
    /// What the agent with this mind remembers after `ticks`, the latest first.
    pub fn all_of(scenario: &Scenario, mind: &[u32], ticks: u32) -> Vec<Self> {
        let words = &mind[scenario.columns.block(RECOLLECTIONS)];
        let recollection = |(head, stamp): (&u32, &u32)| {
            let kind = (stamp >> KIND_SHIFT).checked_sub(1)? as usize;
            // An event that is injected between ticks has the number of the next.
            let age = (ticks + 1).wrapping_sub(*stamp) % (1 << KIND_SHIFT);
            let who = Some(head & NO_ONE).filter(|&who| who != NO_ONE);
            (age <= scenario.ticks_in(scenario.layers.recollections.kinds.get(kind)?.lasts)).then(|| Self {
                kind,
                who,
                tick: (ticks + 1).saturating_sub(age),
                option: head >> 24,
            })
        };
        let mut all = Vec::from_iter(words.iter().zip(words.iter().skip(SLOTS)).filter_map(recollection));
        all.sort_by_key(|it| std::cmp::Reverse(it.tick));
        all
    }
}

fn names(scenario: &Scenario, vocabulary: &mut Vocabulary) {
    for (kind, Memorable { name, .. }) in scenario.layers.recollections.kinds.iter().enumerate() {
        let actors = scenario.actors().map(|(id, group)| (format!(".{}", group.name), Toward::Actor(id)));
        let whom = [(String::new(), Toward::Everyone), (".other".to_owned(), Toward::Partner)];
        for (suffix, about) in whom.into_iter().chain(actors) {
            let mut add = |end, part, of| {
                vocabulary.add(format!("remembers.{name}{suffix}{end}"), Input::Recollection { kind, about, part }, of);
            };
            add("", "is_known", Type::Truth);
            add(".age", "age", Type::Number);
            if about == Toward::Everyone {
                add(".who", "who", Type::Agent);
            }
        }
    }
}

fn keys() -> Kind {
    table! {
        /// Makes agents remember each time that a signal comes to them: whom it was about, and when. NAME is the
        /// signal. An agent remembers four events in all, and forgets first the one that matters least. Formulas read
        /// `remembers.NAME`, `remembers.NAME.age`, `remembers.NAME.who`, `remembers.NAME.other` and
        /// `remembers.NAME.ACTOR`.
        "recollections" => tables_of(MAX_SIGNALS, table! {
            /// What happened, in the words of an agent that gives it as its reason, such as `"wolves came"`. It is
            /// spoken as written, with no macros. By default it is a phrase with the signal's name in it.
            "say" => text(),
            /// How good or bad the event is. It is added to the worth of the option that led to it, and the further it
            /// is from 0, the longer the event is remembered. By default it is half of the signal's pleasant emotions
            /// less half of its unpleasant ones.
            "worth" => number(-1, 1),
            /// The event is put down to the option that was last taken, if that was less than this many seconds before.
            "within" => number(0, MAX_SECONDS).default(60),
            /// The seconds after which the event is forgotten. By default it is forgotten only to make room.
            "lasts" => number(0, MAX_SECONDS),
        }),
    }
}
