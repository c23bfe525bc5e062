//! Things that agents drop, see and pick up, such as litter. Each copy of the world has a pool of pieces for each kind,
//! with a spatial hash of its own. `shaders/layers/things/pool.wgsl` describes both.

use glam::{UVec2, Vec2};

use super::{Capacity, File, Kept, Layer};
use crate::{
    columns::Role,
    error::Result,
    formula::Type,
    interop::{constant_records, constants, record},
    scenario::{
        Action, Scenario,
        language::{
            drops::ThingKind,
            effects::{Effect, Slot},
            inputs::Input,
            names,
            spread::Spread,
            vocabulary::{Owner, Vocabulary},
        },
        source::{
            document::Entry,
            keys::{ANY_NUMBER, Kind, any_number, named, number, table, tables_of, truth, whole},
        },
    },
};

/// In seconds: how often an agent counts the pieces in sight.
pub(crate) const SEEN_EVERY: f64 = 2.0;
const MAX_KINDS: usize = 8;
const MAX_VARIABLES: usize = 8;
/// A search sorts pieces by keys that have their number in the low bits.
const PIECE_BITS: u32 = 20;
const MAX_PIECES: u32 = 1 << PIECE_BITS;
const USUAL_LEAST: u32 = 1000;
/// In metres: the least side of a square of the spatial hash.
const SQUARE: f32 = 6.0;
/// The threads that update one pool.
const LANES: u32 = 64;
/// Set in an action's `aim_index` if pieces that others have set out for are not offered to it.
const RESERVES: usize = 0x100;
/// The words of a piece that the host reads. Its variables come last.
const PIECE_POINT: u32 = 0;
const PIECE_DROPPED: u32 = 4;
const PIECE_VARIABLES: u32 = 5;

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub kinds: Vec<Thing>,
}

#[derive(Clone, Debug)]
pub(crate) struct Thing {
    pub name: String,
    /// Each variable's name, and its value in a new piece.
    variables: Vec<(String, f32)>,
    /// None for as many as there are agents.
    most: Option<u32>,
    /// In metres.
    range: f32,
    is_contested: bool,
    /// The column of `NAME.near`.
    near: usize,
}

/// Where the parts of one kind's pool lie, in words from the start of all pools.
#[derive(Clone, Copy)]
pub(crate) struct Pool {
    pub first: u64,
    free_at: u64,
    pieces_at: u64,
    /// From here on, every word is 0 between ticks.
    pub gone_at: u64,
    drops_at: u64,
    payloads_at: u64,
    end: u64,
    most: u32,
    variables: u32,
    /// One for each agent and each `drop` of this kind in the scenario.
    drops: u64,
}

record! {
    ThingRule {
        first: u32,
        free_at: u32,
        pieces_at: u32,
        gone_at: u32,
        drops_at: u32,
        payloads_at: u32,
        most: u32,
        drops: u32,
        variables: u32,
        totals: u32,
        near_word: u32,
        range: f32,
    }
}

pub(super) const LAYER: Layer = Layer {
    is_used: |scenario| !scenario.layers.things.kinds.is_empty(),
    summary: |scenario| {
        let kinds = scenario.layers.things.kinds.iter().zip(pools(scenario));
        let kinds = Vec::from_iter(kinds.map(|(kind, pool)| format!("{} (at most {})", kind.name, pool.most)));
        Some(format!("things: {}", kinds.join(", ")))
    },
    keys,
    read_tables,
    world_counts: |scenario| scenario.layers.things.kinds.iter().flat_map(Thing::totals).collect(),
    names,
    name_shaders: &["layers/things/pool"],
    constants: |scenario| {
        let (quanta, square) = (quanta(scenario), (SQUARE * quanta(scenario)).ceil().as_ivec2());
        constants![
            THING_KINDS = scenario.layers.things.kinds.len(),
            THING_WORDS = words(scenario) as u32,
            THING_SQUARE = SQUARE,
            THING_QUANTA_X = quanta.x,
            THING_QUANTA_Y = quanta.y,
            THING_SQUARE_X = square.x,
            THING_SQUARE_Y = square.y,
            THING_LANES = LANES,
            THING_RESERVES = RESERVES,
            PIECE_BITS = PIECE_BITS,
            PIECE_POINT = PIECE_POINT,
            PIECE_DROPPED = PIECE_DROPPED,
            PIECE_VARIABLES = PIECE_VARIABLES,
        ] + &rules(scenario)
    },
    capacities: &[Capacity {
        name: "things",
        counter: "OVERFLOW_THINGS",
        trouble: Some([
            "a thing was dropped where its kind already had its `most`, and so did not appear",
            "Raise `most` in `[things.NAME]`, or have more of them picked up.",
        ]),
    }],
    keeps: |scenario, _| {
        let kinds = scenario.layers.things.kinds.iter().zip(pools(scenario)).map(|(kind, pool)| {
            let variables = Vec::from_iter(kind.variables.iter().map(|variable| &variable.0));
            (
                format!("the `most` or the variables of the thing `{}`", kind.name),
                format!("{} {variables:?}", pool.most),
            )
        });
        vec![Kept::each("thing", kinds)]
    },
    ..Layer::NOTHING
};

fn rules(scenario: &Scenario) -> String {
    let rules = scenario.layers.things.kinds.iter().zip(pools(scenario)).map(|(kind, pool)| ThingRule {
        first: pool.first as u32,
        free_at: pool.free_at as u32,
        pieces_at: pool.pieces_at as u32,
        gone_at: pool.gone_at as u32,
        drops_at: pool.drops_at as u32,
        payloads_at: pool.payloads_at as u32,
        most: pool.most,
        drops: pool.drops as u32,
        variables: pool.variables,
        totals: kind.first_total(scenario) as u32,
        near_word: scenario.columns[kind.near].word as u32,
        range: kind.range,
    });
    constant_records("THING_RULES", rules)
}

fn read_tables(scenario: &mut Scenario, file: File) -> Result<()> {
    for entry in file.root.named("things", MAX_KINDS)? {
        names::check_prefix(entry)?;
        if scenario.own_names().chain(scenario.actors().map(|actor| actor.1.name.as_str())).any(|it| it == entry.key) {
            return Err(names::already_taken(entry));
        }
        let table = entry.node.table()?;
        let variable = |entry: &Entry| {
            names::check_word(entry)?;
            if entry.key == "age" {
                return Err(names::already_taken(entry));
            }
            Ok((entry.key.clone(), entry.node.number(ANY_NUMBER)? as f32))
        };
        let near = scenario.columns.declare(&format!("{}.near", entry.key), Role::Variables);
        scenario.columns.mark_sensed(near);
        scenario.groups.iter_mut().for_each(|group| group.start.push((near, Spread::fixed(0.0))));
        scenario.layers.things.kinds.push(Thing {
            name: entry.key.clone(),
            variables: table.named("variables", MAX_VARIABLES)?.iter().map(variable).collect::<Result<_>>()?,
            most: table.read("most", |node| node.whole(1..=MAX_PIECES.into()))?.map(|most| most as u32),
            range: table.number("range")? as f32,
            is_contested: table.truth("contested")?,
            near,
        });
    }
    Ok(())
}

impl Thing {
    /// The names of the world's variables that hold the number of pieces, and the sum of each of their variables.
    fn totals(&self) -> impl Iterator<Item = String> {
        let sums = self.variables.iter().map(|variable| format!("{}.total.{}", self.name, variable.0));
        [format!("{}.count", self.name)].into_iter().chain(sums)
    }

    fn first_total(&self, scenario: &Scenario) -> usize {
        let count = self.totals().next();
        scenario.world_variable_names().into_iter().rposition(|name| Some(name) == count).expect("the layer has it")
    }
}

fn names(scenario: &Scenario, vocabulary: &mut Vocabulary) {
    for (kind, thing) in scenario.layers.things.kinds.iter().enumerate() {
        for (name, variable) in thing.totals().zip(thing.first_total(scenario)..) {
            vocabulary.add(name, Input::World(variable), Type::Number);
        }
        let mut add = |name: &str, input| {
            vocabulary.add_of_target(format!("thing.{name}"), Owner::Thing(kind), input, Type::Number);
        };
        add("age", Input::ThingAge(kind));
        for (variable, (name, _)) in thing.variables.iter().enumerate() {
            add(name, Input::Thing { kind, variable });
        }
        vocabulary.things.push(ThingKind { name: thing.name.clone(), variables: thing.variables.clone() });
    }
}

/// How many steps of a packed point make a metre. It is 1 without things, so that shaders do not differ by the map's size.
fn quanta(scenario: &Scenario) -> Vec2 {
    if scenario.layers.things.kinds.is_empty() { Vec2::ONE } else { f32::from(u16::MAX) / scenario.world.size() }
}

/// The effects that drop this kind. Each has a place of its own for every agent's piece, until that joins the pool.
pub(crate) fn drops_of(scenario: &Scenario, kind: usize) -> impl Iterator<Item = &Effect> {
    scenario.effects().filter(move |effect| effect.slot == Slot::Drop(kind))
}

pub(crate) fn pools(scenario: &Scenario) -> impl Iterator<Item = Pool> {
    let set_of = |bits: u64| u64::from(LANES) + bits.div_ceil(32);
    let agents = scenario.agents_per_copy();
    scenario.layers.things.kinds.iter().enumerate().scan(0, move |next, (kind, thing)| {
        let (most, variables) =
            (thing.most.unwrap_or(agents.clamp(USUAL_LEAST, MAX_PIECES)), thing.variables.len() as u32);
        let drops = drops_of(scenario, kind).count() as u64 * u64::from(agents);
        let free_at = *next + 1 + u64::from(most.max(LANES).next_power_of_two());
        let pieces_at = free_at + u64::from(most);
        let gone_at = pieces_at + u64::from(most * (PIECE_VARIABLES + variables));
        let drops_at = gone_at + set_of(most.into());
        let payloads_at = drops_at + set_of(drops);
        let end = payloads_at + drops * u64::from(1 + variables);
        let first = std::mem::replace(next, end);
        Some(Pool { first, free_at, pieces_at, gone_at, drops_at, payloads_at, end, most, variables, drops })
    })
}

/// The length of all pools, which are the last words of a copy's records.
pub(crate) fn words(scenario: &Scenario) -> u64 {
    pools(scenario).last().map_or(0, |pool| pool.end)
}

/// The `aim_index` of an action that goes to this kind. Other actions that go to a point have 0.
pub(crate) fn aim_index(scenario: &Scenario, action: &Action, kind: usize) -> usize {
    let picks_up = action.effects.iter().any(|effect| matches!(effect.slot, Slot::PickUp(_)));
    (1 + kind) | if picks_up && !scenario.layers.things.kinds[kind].is_contested { RESERVES } else { 0 }
}

impl Pool {
    /// The words that hold the pieces.
    pub fn pieces(&self) -> std::ops::Range<u64> {
        self.pieces_at..self.gone_at
    }

    /// Where each piece lies on a map of this size, given those words.
    pub fn points_in(&self, words: &[u32], size: Vec2) -> Vec<Vec2> {
        let pieces = words.chunks((PIECE_VARIABLES + self.variables) as usize);
        let points = pieces.filter(|piece| piece[PIECE_DROPPED as usize] != 0).map(|piece| piece[PIECE_POINT as usize]);
        points.map(|point| UVec2::new(point & 0xffff, point >> 16).as_vec2() / f32::from(u16::MAX) * size).collect()
    }
}

fn keys() -> Kind {
    table! {
        /// A kind of thing that agents leave on the ground with `drop`, walk to with `go`, and remove with `pick_up`.
        /// Formulas read `NAME.near`, the pieces in sight, counted every 2 s, up to 32; `NAME.count`, the pieces in its copy of
        /// the world; and `NAME.total.VARIABLE`, a sum over those.
        "things" => tables_of(MAX_KINDS, table! {
            /// How many pieces can lie in one copy of the world at once. Any more that are dropped do not appear, and
            /// are counted as the overflow `things`. By default it is the number of agents, and at least 1,000.
            "most" => whole(1, MAX_PIECES),
            /// An action that goes to this kind is offered the nearest eight pieces within this many metres that the
            /// agent has a route to, whether it sees them or not.
            "range" => number(1, 200).default(30),
            /// Whether several agents can set out to pick up the same piece. All but the first to finish then fail.
            "contested" => truth().default(false),
            /// Variables of which each piece has its own.
            "variables" => named! { MAX_VARIABLES,
                /// The value in a piece whose `drop` sets no other. An action that goes to the piece reads and changes it
                /// as `thing.NAME`. It cannot be called `age`, since `thing.age` is the seconds since the drop.
                NAME => any_number()
            },
        }),
    }
}
