//! Emotion (Romano et al., BASIC): ten OCC emotions and a slow mood, which events move by appraisal. Agents remember
//! who caused a feeling, catch feelings from those in sight, and feel the aura of a room.

use super::{Capacity, File, Formulas, Kept, Layer, Order, Returns, Store};
use crate::{
    columns::{Columns, EMOTIONS, EXTREME, Feeling, Field, Role},
    error::Result,
    formula::Type,
    interop::{Mat2x3, Section, constants, or_none, record},
    scenario::{
        Scenario,
        behaviour::{
            actions::{GESTURES, GESTURES_OF_EXTREMES},
            signals::{self, Reach},
        },
        ground::places,
        language::{
            feelings::{self, read_feeling},
            inputs::{Attribute, Formula, Input, Term},
            scope::{Scope, check_plain_number},
            spread::Spread,
            vocabulary::{Lack, Vocabulary},
        },
        people::initial_values::read_fractions,
        source::{
            document::{Entry, Table},
            keys::{Kind, feeling, formula, fraction, name, number, plain, spread, table, tables_of},
        },
    },
};

pub(crate) const FACTORS: [&str; 6] =
    ["social_knowledge", "personal_goals", "reflection", "affective_experience", "expectation", "self_regulation"];
/// The fraction of a feeling that goes into the memory of whoever caused it.
pub(crate) const IMPRESSION: f32 = 0.5;
const MAX_ROOMS: usize = 32;
const MAX_WEIGHT: f32 = 100.0;

/// The name and the default of each weight, in the order of `Weights` in the shaders. The first ten are those of
/// BASIC's section 4.3.3. The values are model-labelled: the paper gives none.
const WEIGHTS: [(&str, f32); 14] = [
    ("memory", 0.5),
    ("ffm", 1.0),
    ("mood", 0.25),
    ("mood_update", 0.2),
    ("ffm_update", 1.0),
    ("mood_reg", 0.004),
    ("emotion_reg", 0.05),
    ("memory_reg", 0.0005),
    ("event_receive", 1.0),
    ("expectation", 0.5),
    ("contagion", 0.3),
    ("calming", 0.1),
    ("drift", 0.001),
    ("walk", 1.0),
];

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub is_on: bool,
    /// The table that has turned emotions on, if the scenario has no `[emotions]`.
    implied_by: Option<&'static str>,
    /// In the order of `WEIGHTS`.
    weights: Vec<Formula>,
    pub rooms: Vec<Room>,
}

/// An area that affects those inside, and tells them who comes and goes.
#[derive(Clone, Debug)]
pub(crate) struct Room {
    pub place: usize,
    /// The emotion that agents inside gain per second.
    pub aura: Feeling,
    /// The signals that are made about an agent who enters, and about one who leaves.
    pub enter: Option<usize>,
    pub leave: Option<usize>,
}

record! {
    RoomRule { aura: Mat2x3, place: u32, enter: u32, leave: u32, spare: u32 }
}

pub(super) const LAYER: Layer = Layer {
    is_used: |scenario| scenario.layers.emotion.is_on,
    summary: |scenario| {
        let walk = "Traits and emotions change everyone's speed and personal space, unless `emotions.walk = 0`";
        Some(match scenario.layers.emotion.implied_by {
            Some(key) => format!("emotions, turned on by `{key}`. {walk}"),
            None => "emotions".to_owned(),
        })
    },
    keys,
    start_keys,
    read_names: |scenario, file| {
        let key = ["emotions", "rooms", "reactions"].into_iter().find(|key| file.root.get(key).is_some());
        scenario.layers.emotion.is_on = key.is_some();
        scenario.layers.emotion.implied_by = key.filter(|&key| key != "emotions");
        Ok(())
    },
    read_tables,
    read_formulas,
    order: Order::Emotion,
    columns,
    stores: &[
        Store { name: "emotion", fields: &EMOTION_PAIRS },
        Store { name: "emotions_and_mood", fields: &AT_EVERY_THINK },
        Store { name: "traits", fields: &DRIFTING },
        Store {
            name: "felt",
            fields: &["emotion_0", "emotion_1", "emotion_2", "emotion_3", "emotion_4", "threat", "unsettled"],
        },
        Store { name: "blame", fields: &["threat", "unsettled"] },
    ],
    names,
    name_shaders: &["layers/emotion/state", "layers/emotion/memories"],
    formulas: |scenario| {
        let (returns, weights) =
            (Returns::Weights { name: "Weights", most: MAX_WEIGHT }, &scenario.layers.emotion.weights);
        vec![Formulas { function: "weigh", returns, cases: vec![("emotions".to_owned(), weights)] }]
    },
    constants: |scenario| {
        let Settings { is_on, rooms, .. } = &scenario.layers.emotion;
        let gestures = GESTURES_OF_EXTREMES.iter().filter_map(|name| GESTURES.iter().position(|known| known == name));
        format!("const GESTURES_OF_EXTREMES = array({});\n", String::from_iter(gestures.map(|n| format!("{n}u,"))))
            + &constants![
                HAS_EMOTIONS = *is_on,
                EXTREME = EXTREME,
                IMPRESSION = IMPRESSION,
                BLAMES_EFFECTS = scenario.blames_effects(),
                ROOMS = rooms.len(),
                ANNOUNCES = rooms.iter().any(|room| room.enter.or(room.leave).is_some()),
            ]
    },
    rules,
    capacities: &[
        Capacity {
            name: "event_queue",
            counter: "OVERFLOW_QUEUE",
            trouble: Some([
                "a signal took the place of one that was yet to be dealt with",
                "Send it less often, or shorten the reactions to it.",
            ]),
        },
        // In a mob every signal is felt, and by design only one of those who made them is remembered.
        Capacity { name: "signal_subjects", counter: "OVERFLOW_SUBJECTS", trouble: None },
    ],
    keeps: |scenario, _| {
        let Settings { is_on, rooms, .. } = &scenario.layers.emotion;
        let rooms = rooms.iter().map(|room| &scenario.places[room.place].name);
        vec![Kept::value("emotions", "whether there are emotions", is_on), Kept::order("room", rooms)]
    },
    ..Layer::NOTHING
};

impl Scenario {
    /// Whether an agent holds it against another that an effect has changed its emotions. In BASIC alone, only what is
    /// appraised has a source.
    pub(crate) fn blames_effects(&self) -> bool {
        self.layers.emotion.is_on && (self.layers.facets.is_on() || self.layers.episodes.is_on)
    }
}

const EMOTION_PAIRS: [&str; 5] = ["emotion_0", "emotion_1", "emotion_2", "emotion_3", "emotion_4"];
const MOOD_PAIRS: [&str; 5] = ["mood_0", "mood_1", "mood_2", "mood_3", "mood_4"];
#[rustfmt::skip]
const AT_EVERY_THINK: [&str; 18] = [
    "emotion_0", "emotion_1", "emotion_2", "emotion_3", "emotion_4", "mood_0", "mood_1", "mood_2", "mood_3", "mood_4",
    "projected", "threat", "haste", "personal_space", "pleasantness", "energy", "dominance", "unsettled",
];
const DRIFTING: [&str; 7] =
    ["openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism", "sweetened", "strained"];

/// The columns that change at every think are declared together, so that they fill three whole `vec4`s.
fn columns(_: &Scenario, columns: &mut Columns) {
    columns.declare_fields(&FACTORS.map(|name| Field::weight(name, Role::Factors)));
    for (pairs, prefix) in [(EMOTION_PAIRS, ""), (MOOD_PAIRS, "mood.")] {
        for (pair, opposites) in pairs.into_iter().zip(EMOTIONS.as_chunks::<2>().0) {
            let names = opposites.map(|name| format!("{prefix}{name}"));
            columns.declare_poles(Field::real(pair, Role::Internal, -EXTREME, EXTREME), Role::Emotion, names);
        }
    }
    columns.declare_fields(&[
        // What the slow mood has added to pleasantness, energy and dominance.
        Field::quantity("projected", 32),
        // The point that the agent's fear comes from, or 0.
        Field::quantity("threat", 32),
        // How far pleasant moods (`sweetened`) and strong moods (`strained`) have moved the agent's traits.
        Field::any_real("sweetened"),
        Field::any_real("strained"),
        // The room that the agent is in, plus one.
        Field::number_of("room", 6, &["room"]),
        // 1 during a think in which a room announces that the agent has entered or left.
        Field::quantity("announced", 1),
        // The agent's speed divided by twice its usual speed, and its personal space. See `with_bearing`.
        Field::weight("haste", Role::Internal),
        Field::quantity("personal_space", 4).stored_as("berth"),
        // The direction that the agent faces, as two snorm8; 0 until it has one.
        Field::quantity("facing", 16),
    ]);
}

fn names(scenario: &Scenario, vocabulary: &mut Vocabulary) {
    const TERMS: [Term; 3] = [
        Term::of_agent("bored", Type::Truth, "is_bored(me.mind)"),
        Term::of_agent("threat.known", Type::Truth, "me.mind.threat != 0u"),
        Term::of_agent("threat.distance", Type::Number, "distance_to_threat(me)"),
    ];
    let Settings { is_on, rooms, .. } = &scenario.layers.emotion;
    let lack = (!is_on).then_some(Lack { what: "a layer of emotions", help: "add `[emotions]`" });
    vocabulary.add_terms(&TERMS, lack);
    for (n, name) in EMOTIONS.iter().enumerate() {
        vocabulary.add_fixed(&format!("memory.{name}"), Input::Memory(n), Type::Number, lack);
    }
    for (number, room) in (1..).zip(rooms) {
        let is_inside = Attribute::is(scenario.columns.index_of("room"), number);
        vocabulary.add_attribute(format!("room.{}", scenario.places[room.place].name), is_inside, Type::Truth);
    }
}

fn rules(scenario: &Scenario) -> Vec<Section> {
    let rooms = scenario.layers.emotion.rooms.iter().map(|room| RoomRule {
        aura: room.aura.into(),
        place: room.place as u32,
        enter: or_none(room.enter),
        leave: or_none(room.leave),
        spare: 0,
    });
    vec![Section::array("rooms", MAX_ROOMS, rooms)]
}

fn read_tables(scenario: &mut Scenario, file: File) -> Result<()> {
    for (group, entry) in scenario.groups.iter_mut().zip(file.groups) {
        let start = read_start(entry.node.table()?, &scenario.columns)?;
        // These values are drawn before the group's variables, so that adding a variable does not change them.
        let at = group.start.iter().take_while(|start| scenario.columns[start.0].role != Role::Variables).count();
        group.start.splice(at..at, start);
    }
    let rooms = file.root.named("rooms", MAX_ROOMS)?.iter().map(|entry| Room::read(entry, scenario));
    scenario.layers.emotion.rooms = rooms.collect::<Result<_>>()?;
    Ok(())
}

/// A group's values at the start for its emotions, its slow mood and its social-cognitive factors.
fn read_start(group: Table, columns: &Columns) -> Result<Vec<(usize, Spread)>> {
    let (emotion, mood) = (group.inner("emotion"), group.inner("mood")?);
    feelings::require_emotions(columns, group, &["emotion", "factors"])?;
    feelings::require_emotions(columns, mood, &EMOTIONS)?;
    let mut start = Vec::new();
    for (prefix, table) in [("", emotion?), ("mood.", mood)] {
        for (n, node) in feelings::named_in(table)? {
            let spread = Spread::read(node, 0.0..=EXTREME.into(), 0.0..=EXTREME.into())?;
            start.extend(columns.readable(&format!("{prefix}{}", EMOTIONS[n])).map(|column| (column, spread)));
        }
    }
    if columns.has_role(Role::Factors) {
        let spreads = read_fractions(group, "factors", &FACTORS, |_| Spread::fixed(0.5))?;
        start.extend(FACTORS.iter().map(|name| columns.index_of(name)).zip(spreads));
    }
    Ok(start)
}

fn read_formulas(scenario: &mut Scenario, file: File, scope: Scope) -> Result<()> {
    if scenario.layers.emotion.is_on {
        let table = file.root.inner("emotions")?;
        let weight = |(key, usual)| {
            check_plain_number(table, key, MAX_WEIGHT.into()).and_then(|()| scope.number(table, key, usual))
        };
        scenario.layers.emotion.weights = WEIGHTS.into_iter().map(weight).collect::<Result<_>>()?;
    }
    Ok(())
}

impl Room {
    pub(super) fn read(entry: &Entry, scenario: &Scenario) -> Result<Self> {
        let table = entry.node.table()?;
        let signal = |key| {
            table.read(key, |node| match signals::named(node, scenario)? {
                signal if scenario.signals[signal].reach == Reach::Partner => Err(node
                    .site
                    .error("this signal is for a partner, and a room has none")
                    .help("give it `reach = \"room\"`")),
                signal => Ok(signal),
            })
        };
        Ok(Self {
            place: places::with_area(&entry.key_as_text(), &scenario.places, "a room")?,
            aura: table.read("aura", read_feeling)?.unwrap_or_default(),
            enter: signal("enter")?,
            leave: signal("leave")?,
        })
    }
}

fn keys() -> Kind {
    table! {
        /// Gives agents ten OCC emotions, with a slow mood, memories and contagion, after the BASIC model. An empty
        /// table is enough, and `[rooms]` or `[[reactions]]` has the same effect. The emotions are five pairs of
        /// opposites: `joy` and `distress`, `hope` and `fear`, `relief` and `disappointment`, `pride` and `anger`, and
        /// `love` and `hate`. Each key is a weight of the model, and can be a formula about the agent.
        "emotions" => emotion_weights(),
        /// A room is an area that affects those inside, and announces who comes and goes. NAME is a place that is an
        /// area. Where rooms overlap, the first counts. Formulas read `room.NAME`.
        "rooms" => tables_of(MAX_ROOMS, table! {
            /// The emotions that agents inside are made to feel, each second.
            "aura" => feeling(),
            /// A signal that is made about each agent who enters. Give the signal `reach = "room"` to tell everyone
            /// inside.
            "enter" => name(),
            /// A signal that is made about each agent who leaves.
            "leave" => name(),
        }),
    }
}

fn emotion_weights() -> Kind {
    let weight = || number(0, MAX_WEIGHT).or(formula());
    let mut table = table! {
        /// How much memories colour an event.
        "memory" => weight(),
        /// How much present feelings colour an event.
        "mood" => weight(),
        /// How much the OCEAN traits (the five-factor model) colour an event.
        "ffm" => weight(),
        /// How much of an appraised event is felt.
        "event_receive" => weight(),
        /// How much an agent feels of a signal that it makes itself.
        "expectation" => weight(),
        /// The share of the slow mood that an emotion settles at as it fades.
        "mood_update" => weight(),
        /// How much the OCEAN traits speed up changes of the slow mood.
        "ffm_update" => weight(),
        /// The rate at which emotions fade, per second.
        "emotion_reg" => weight(),
        /// The rate at which the slow mood fades, per second.
        "mood_reg" => weight(),
        /// The rate at which memories fade, per second.
        "memory_reg" => weight(),
        /// The rate at which the OCEAN traits follow the slow mood, per second.
        "drift" => weight(),
        /// The rate at which an agent catches the emotions of those in sight, per second.
        "contagion" => weight(),
        /// How strongly those who feel less calm an agent, compared with how strongly those who feel more excite it.
        "calming" => weight(),
        /// How much emotions and traits change an agent's walking speed and personal space.
        "walk" => weight(),
    };
    for (key, usual) in WEIGHTS {
        table.0["properties"][key]["default"] = plain(usual);
    }
    table
}

fn start_keys() -> Kind {
    table! {
        /// The OCC emotions that the agents feel at the start. It needs `[emotions]`.
        "emotion" => table! {
            /// The amount of this emotion, which is full at 1 and extreme at 2. Only one of two opposites can be given.
            /// By default it is 0.
            EMOTIONS => number(0, EXTREME).or(spread()),
        },
        /// The social-cognitive factors of the BASIC model, which shape how an agent appraises events. Formulas read
        /// them by their names, and no effect changes them. They need `[emotions]`.
        "factors" => table! {
            /// How much the agent's present feelings and its memory of the source colour an event.
            "social_knowledge" => fraction().default(0.5),
            /// How much the agent's OCEAN traits strengthen or weaken what it feels.
            "personal_goals" => fraction().default(0.5),
            /// How fast the slow mood takes up the agent's emotions.
            "reflection" => fraction().default(0.5),
            /// How much the agent's memories of everyone colour an event and its slow mood.
            "affective_experience" => fraction().default(0.5),
            /// How much the agent feels of a signal that it makes itself.
            "expectation" => fraction().default(0.5),
            /// How fast emotions, the slow mood and memories fade. Their rates are multiplied by 0.5 plus this.
            "self_regulation" => fraction().default(0.5),
        },
    }
}
