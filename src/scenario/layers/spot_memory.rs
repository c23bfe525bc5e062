//! What an agent keeps in mind about spots: variables that hold one, its own opinions of a few, and what it last saw or
//! was told of their state. The opinions or the beliefs about one place's spots are a ledger in the agent's mind, which
//! `shaders/layers/spot_memory/ledgers.wgsl` describes.

use super::{File, Kept, Layer};
use crate::{
    columns::Block,
    error::Result,
    formula::Type,
    interop::{constant_records, constants, record},
    scenario::{
        Scenario, Target, Where,
        ground::places::{self, Place},
        language::{
            inputs::{Fact, Input},
            names,
            vocabulary::{Owner, Vocabulary},
        },
        source::{
            document::{Entry, Table},
            keys::{ANY_NUMBER, Kind, MAX_SECONDS, any_number, named, number, table, tables_of, whole},
        },
    },
};

/// For each of `[opinions]` and `[beliefs]`.
const MAX_PLACES: usize = 16;
const MAX_VALUES: usize = 8;
const MAX_ENTRIES: u64 = 16;
const USUAL_ENTRIES: u64 = 4;
/// In seconds: how often an agent looks at the spots other than its own.
const SEEN_EVERY: f64 = 2.0;
const LEDGERS: &str = "ledgers";
/// The words of an entry before its values.
const HEAD: usize = 2;
/// Set in the first word of a belief if the spot had no room.
const WAS_FULL: u32 = 1 << 31;
/// The codes of the facts that are not variables.
const FACT_QUEUE: u8 = 0xfe;
const FACT_USERS: u8 = 0xff;

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    /// The beliefs come first.
    pub ledgers: Vec<Ledger>,
}

#[derive(Clone, Debug)]
pub(crate) struct Ledger {
    pub place: usize,
    /// Each value's name, and what it is for a spot that has no entry.
    pub values: Vec<(String, f32)>,
    /// For beliefs: what each value is a belief about. Empty for opinions.
    facts: Vec<Fact>,
    entries: usize,
    /// In seconds.
    lasts: Option<f64>,
}

/// What an agent has in mind about one spot.
pub(crate) struct Note<'a> {
    pub ledger: &'a Ledger,
    /// Among the spots of all places.
    pub spot: u32,
    /// When the spot was seen, or the opinion last changed.
    pub tick: u32,
    pub values: Vec<f32>,
}

record! {
    LedgerRule {
        usual: [f32; MAX_VALUES],
        facts: [u8; MAX_VALUES],
        place: u32,
        first: u32,
        entries: u32,
        values: u32,
        lasts: u32,
        flags: u32,
    }
}

/// Whether the beliefs are about how full a spot is; and whether the map says which of the place's spots is nearest.
const LEDGER_KNOWS_ROOM: u32 = 1;
const LEDGER_HAS_NEAREST: u32 = 2;

pub(super) const LAYER: Layer = Layer {
    is_used: |scenario| !scenario.layers.spot_memory.ledgers.is_empty(),
    summary: |scenario| {
        Some(Vec::from_iter(scenario.layers.spot_memory.ledgers.iter().map(|it| it.title(scenario))).join(", "))
    },
    keys,
    read_tables,
    blocks: |scenario| {
        let words = scenario.layers.spot_memory.ledgers.iter().map(Ledger::words).sum();
        vec![Block { name: LEDGERS, words, numbers: &["place", "ledger"] }]
    },
    names,
    name_shaders: &["layers/spot_memory/ledgers"],
    constants: |scenario| {
        let rules = scenario.layers.spot_memory.with_firsts().map(|(ledger, first)| ledger.rule(scenario, first));
        constants![
            BELIEF_LEDGERS = scenario.layers.spot_memory.beliefs().count(),
            HOLDS_SPOTS = scenario.columns.iter().any(|column| column.spot_of.is_some()),
            SPOTS_SEEN_ROUNDS = scenario.rounds_in(SEEN_EVERY),
            LEDGER_HEAD = HEAD,
            LEDGER_WAS_FULL = WAS_FULL,
            LEDGER_KNOWS_ROOM = LEDGER_KNOWS_ROOM,
            LEDGER_HAS_NEAREST = LEDGER_HAS_NEAREST,
            FACT_QUEUE = u32::from(FACT_QUEUE),
            FACT_USERS = u32::from(FACT_USERS),
        ] + &constant_records("LEDGER_RULES", rules)
    },
    keeps,
    ..Layer::NOTHING
};

impl Settings {
    pub fn beliefs(&self) -> impl Iterator<Item = &Ledger> {
        self.ledgers.iter().filter(|ledger| ledger.is_of_beliefs())
    }

    /// Each ledger, with its first word in the block.
    fn with_firsts(&self) -> impl Iterator<Item = (&Ledger, usize)> {
        self.ledgers.iter().scan(0, |next, ledger| Some((ledger, std::mem::replace(next, *next + ledger.words()))))
    }
}

impl Ledger {
    pub fn is_of_beliefs(&self) -> bool {
        !self.facts.is_empty()
    }

    fn words(&self) -> usize {
        self.entries * (HEAD + self.values.len())
    }

    fn title(&self, scenario: &Scenario) -> String {
        let kind = if self.is_of_beliefs() { "beliefs about" } else { "opinions of" };
        format!("{kind} `{}`", scenario.places[self.place].name)
    }

    fn read(entry: &Entry, key: &str, scenario: &Scenario) -> Result<Self> {
        let (place, table) =
            (places::with_spots(&entry.key_as_text(), &scenario.places, "place")?, entry.node.table()?);
        let listed = table.named(key, MAX_VALUES)?;
        if listed.is_empty() {
            let example = if key == "assumes" { "stock = 10, queue = 0" } else { "liking = 0" };
            return Err(entry.site.error("this remembers nothing").help(format!("add `{key} = {{ {example} }}`")));
        }
        let value =
            |it: &Entry| names::check_word(it).and_then(|()| Ok((it.key.clone(), it.node.number(ANY_NUMBER)? as f32)));
        let facts = listed.iter().filter(|_| key == "assumes").map(|it| fact(it, &scenario.places[place], scenario));
        Ok(Self {
            place,
            values: listed.iter().map(value).collect::<Result<_>>()?,
            facts: facts.collect::<Result<_>>()?,
            entries: table.whole("most")?.min(scenario.places[place].spots().into()) as usize,
            lasts: table.read("lasts", |node| node.number(0.0..=MAX_SECONDS))?,
        })
    }

    fn rule(&self, scenario: &Scenario, first: usize) -> LedgerRule {
        let code = |fact: &Fact| match *fact {
            Fact::Variable(n) => n as u8,
            Fact::Queue => FACT_QUEUE,
            Fact::Users => FACT_USERS,
        };
        let chosen = [Target::Go(Where::Place(self.place)), Target::Patrol(self.place)];
        let has_nearest = scenario.actions.iter().any(|action| chosen.contains(&action.target));
        let knows_room = self.facts.iter().any(|fact| !matches!(fact, Fact::Variable(_)));
        LedgerRule {
            usual: std::array::from_fn(|n| self.values.get(n).map_or(0.0, |value| value.1)),
            facts: std::array::from_fn(|n| self.facts.get(n).map_or(0, code)),
            place: self.place as u32,
            first: first as u32,
            entries: self.entries as u32,
            values: self.values.len() as u32,
            lasts: self.lasts.map_or(u32::MAX, |seconds| scenario.ticks_in(seconds)),
            flags: u32::from(knows_room) * LEDGER_KNOWS_ROOM + u32::from(has_nearest) * LEDGER_HAS_NEAREST,
        }
    }
}

fn fact(entry: &Entry, place: &Place, scenario: &Scenario) -> Result<Fact> {
    let variables = place.variables.iter().map(|it| (scenario.spot_variables[it.0].as_str(), Fact::Variable(it.0)));
    let of_limit = [("queue", Fact::Queue), ("users", Fact::Users)].into_iter().filter(|_| place.serves > 0);
    let facts = Vec::from_iter(variables.chain(of_limit));
    facts.iter().find(|fact| fact.0 == entry.key).map(|fact| fact.1).ok_or_else(|| {
        let error = entry.site.error(format!("the spots of `{}` have no `{}`", place.name, entry.key));
        error.help("name one of the place's `variables`, or `queue` or `users` if it has a `capacity` or `servers`")
    })
}

fn read_tables(scenario: &mut Scenario, File { root, groups }: File) -> Result<()> {
    let of = |root: Table, table, key| -> Result<Vec<Ledger>> {
        root.named(table, MAX_PLACES)?.iter().map(|entry| Ledger::read(entry, key, scenario)).collect()
    };
    scenario.layers.spot_memory.ledgers =
        [of(root, "beliefs", "assumes")?, of(root, "opinions", "variables")?].concat();
    scenario.read_spot_variables(groups)
}

fn names(scenario: &Scenario, vocabulary: &mut Vocabulary) {
    for place in scenario.columns.iter().filter_map(|column| column.spot_of) {
        vocabulary.add_of_target("spot".into(), Owner::Place(place), Input::SpotNumber(place), Type::Spot(Some(place)));
    }
    vocabulary.add_fixed("nowhere", Input::Nobody, Type::Spot(None), None);
    for (ledger, it) in scenario.layers.spot_memory.ledgers.iter().enumerate() {
        let mut add = |name, input| vocabulary.add_of_target(name, Owner::Place(it.place), input, Type::Number);
        for (value, (name, _)) in it.values.iter().enumerate() {
            match it.facts.get(value) {
                Some(&fact) => add(format!("spot.{name}"), Input::Belief { ledger, value, fact }),
                None => add(format!("opinion.{name}"), Input::Opinion { ledger, value }),
            }
        }
        if it.is_of_beliefs() {
            add("belief.age".to_owned(), Input::BeliefAge(ledger));
        }
    }
}

fn keeps(scenario: &Scenario, _: u32) -> Vec<Kept> {
    let ledgers = scenario.layers.spot_memory.with_firsts().map(|(ledger, first)| {
        let names = Vec::from_iter(ledger.values.iter().map(|value| &value.0));
        let words = format!("the order, the `most` or the names of the {}", ledger.title(scenario));
        (words, format!("{first} {} {names:?}", ledger.entries))
    });
    let variables = scenario.columns.iter().filter(|column| column.role == crate::columns::Role::Variables);
    let held = variables.map(|it| (format!("whose spots `{}` holds, if any", it.name), format!("{:?}", it.spot_of)));
    vec![Kept::each("ledger", ledgers), Kept::each("variable", held)]
}

/// What the agent with this mind still has in mind after `ticks`.
pub(crate) fn notes<'a>(scenario: &'a Scenario, mind: &[u32], ticks: u32) -> Vec<Note<'a>> {
    let (block, mut notes) = (&mind[scenario.columns.block(LEDGERS)], Vec::new());
    for (ledger, first) in scenario.layers.spot_memory.with_firsts() {
        let is_fresh = |tick| ledger.lasts.is_none_or(|lasts| ticks.saturating_sub(tick) <= scenario.ticks_in(lasts));
        let entries = block[first..][..ledger.words()].chunks(HEAD + ledger.values.len());
        notes.extend(entries.filter(|entry| entry[0] != 0 && is_fresh(entry[1])).map(|entry| Note {
            ledger,
            spot: (entry[0] & !WAS_FULL) - 1,
            tick: entry[1],
            values: entry[HEAD..].iter().copied().map(f32::from_bits).collect(),
        }));
    }
    notes
}

fn keys() -> Kind {
    let both = || {
        table! {
            /// How many of the place's spots an agent keeps in mind. To make room, it forgets the oldest entry.
            "most" => whole(1, MAX_ENTRIES).default(USUAL_ENTRIES),
            /// The seconds after which an entry is forgotten, unless it is renewed. By default it never is.
            "lasts" => number(0, MAX_SECONDS),
        }
    };
    table! {
        /// Gives each agent its own values for a few of a place's spots, such as how it liked each ride. NAME is the
        /// place.
        "opinions" => tables_of(MAX_PLACES, table! {
            /// What an agent remembers of a spot.
            "variables" => named! { MAX_VALUES,
                /// The value for a spot that the agent has no opinion of. An action that goes to the spot reads and
                /// changes it as `opinion.NAME`.
                NAME => any_number()
            },
        }.and(both())),
        /// Makes agents know of a place's spots only what they last saw, or were told in an action with `shares`. NAME
        /// is the place. An action that goes there reads the belief until the agent has arrived, and then the truth.
        /// `belief.age` is the seconds since the spot was seen, or 1e15.
        "beliefs" => tables_of(MAX_PLACES, table! {
            /// What is only believed: any of the place's variables, `queue` and `users`.
            "assumes" => named! { MAX_VALUES,
                /// What `spot.NAME` is taken to be at a spot that the agent knows nothing of.
                NAME => any_number()
            },
        }.and(both())),
    }
}
