//! Episodes (Garavaglia et al., Moody5, III-A.3): a spell of one of five emotions, which begins when that emotion's
//! intensity passes a threshold, and changes chances, durations and plans while it lasts. Where a scenario has
//! emotions, the intensities are those emotions, and an episode latches one.

use super::{File, Formulas, Kept, Layer, Returns, Store};
use crate::{
    columns::{Columns, EXTREME, Field, Role, sign_of},
    error::Result,
    formula::Type,
    interop::{Section, constants, record},
    scenario::{
        Scenario,
        language::{
            inputs::{Attribute, Formula, Input},
            scope::Scope,
            vocabulary::Vocabulary,
        },
        source::keys::{Kind, MAX_SECONDS, formula, number, table},
    },
};

pub(crate) const EPISODES: [&str; 5] = ["joy", "sadness", "fear", "anger", "disgust"];
/// The index in `EMOTIONS` of the emotion that each episode latches: joy, distress, fear, anger and hate.
pub(crate) const LATCHED: [usize; EPISODES.len()] = [0, 1, 3, 7, 9];
pub(crate) const MOST_INTENSE: f32 = 10.0;
/// The intensity of an emotion of 1.
pub(crate) const FULL_INTENSITY: f32 = MOST_INTENSE / EXTREME;

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub is_on: bool,
    /// The table that has turned episodes on, if the scenario has no `[episodes]`.
    implied_by: Option<&'static str>,
    /// In the order of `EPISODES`.
    thresholds: Vec<Formula>,
    pub seconds: f64,
}

record! {
    EpisodeRule { lasts: u32, more_spare: u32, spare: [u32; 2] }
}

const fn intensity(field: &'static str, name: &'static str) -> Field {
    Field::real(field, Role::Intensity, 0.0, MOST_INTENSE).shown_as(name)
}

const INTENSITIES: [Field; EPISODES.len()] = [
    intensity("intensity_0", "intensity.joy"),
    intensity("intensity_1", "intensity.sadness"),
    intensity("intensity_2", "intensity.fear"),
    intensity("intensity_3", "intensity.anger"),
    intensity("intensity_4", "intensity.disgust"),
];

const FIELDS: [Field; 3] = [
    // The episode plus one, or 0; and the tick at which it ends.
    Field::number_of("episode", 3, &["episode"]),
    Field::quantity("episode_ends", 32),
    // How many ticks the action under way takes in all.
    Field::quantity("duration", 32),
];

/// The fields that `store_episode` writes. Those of quirks are among them, since one pass updates both.
#[rustfmt::skip]
const STORED: [&str; 19] = [
    "intensity_0", "intensity_1", "intensity_2", "intensity_3", "intensity_4", "episode", "episode_ends",
    "emotion_0", "emotion_1", "emotion_2", "emotion_3", "emotion_4", "threat",
    "triggers", "active_quirks", "assigned", "upset", "unsettled", "in_combat",
];

pub(super) const LAYER: Layer = Layer {
    is_used: |scenario| scenario.layers.episodes.is_on,
    summary: |scenario| {
        let cause =
            scenario.layers.episodes.implied_by.map(|key| format!(", turned on by `{key}`")).unwrap_or_default();
        Some(format!(
            "episodes{cause}{}",
            if latches_emotions(scenario) { ". Their intensities are five of the emotions" } else { "" }
        ))
    },
    keys,
    read_names,
    read_formulas,
    columns,
    stores: &[Store { name: "episode", fields: &STORED }],
    names,
    name_shaders: &["layers/episodes/thresholds"],
    formulas: |scenario| {
        // A formula may put a threshold out of reach.
        let returns = Returns::Weights { name: "Thresholds", most: 2.0 * MOST_INTENSE };
        let cases = vec![("episodes".to_owned(), &scenario.layers.episodes.thresholds[..])];
        vec![Formulas { function: "episode_thresholds", returns, cases }]
    },
    constants: |scenario| {
        constants![
            HAS_EPISODES = scenario.layers.episodes.is_on,
            MOST_INTENSE = MOST_INTENSE,
            FULL_INTENSITY = FULL_INTENSITY,
        ]
    },
    rules: |scenario| {
        let lasts = scenario.ticks_in(scenario.layers.episodes.seconds);
        vec![Section::one("episodes", EpisodeRule { lasts, ..Default::default() })]
    },
    keeps: |_, _| vec![Kept::value("episode", "the kinds of episode", EPISODES)],
    ..Layer::NOTHING
};

/// Whether the intensities are only other names for emotions.
pub(crate) fn latches_emotions(scenario: &Scenario) -> bool {
    scenario.layers.episodes.is_on && scenario.layers.emotion.is_on
}

fn columns(scenario: &Scenario, columns: &mut Columns) {
    columns.declare_if(!latches_emotions(scenario), |columns| columns.declare_fields(&INTENSITIES));
    for (name, emotion) in EPISODES.into_iter().zip(LATCHED).filter(|_| latches_emotions(scenario)) {
        let pair = columns.index_of(&format!("emotion_{}", emotion / 2));
        columns.declare_pole(format!("intensity.{name}"), Role::Intensity, pair, sign_of(emotion) * FULL_INTENSITY);
    }
    columns.declare_fields(&FIELDS);
}

fn read_names(scenario: &mut Scenario, File { root, .. }: File) -> Result<()> {
    if let Some(key) = ["episodes", "goals", "quirks", "dialogues"].into_iter().find(|key| root.get(key).is_some()) {
        let seconds = root.inner("episodes")?.number("seconds")?;
        scenario.layers.episodes =
            Settings { is_on: true, implied_by: (key != "episodes").then_some(key), thresholds: Vec::new(), seconds };
    }
    Ok(())
}

fn read_formulas(scenario: &mut Scenario, file: File, scope: Scope) -> Result<()> {
    if scenario.layers.episodes.is_on {
        let table = file.root.inner("episodes")?;
        let read = |table, key| scope.basic_weight(table, key, MOST_INTENSE.into(), FULL_INTENSITY);
        let (usual, own) = (read(table, "threshold")?, table.inner("thresholds")?);
        let threshold = |name| if own.get(name).is_some() { read(own, name) } else { Ok(usual.clone()) };
        scenario.layers.episodes.thresholds = EPISODES.into_iter().map(threshold).collect::<Result<_>>()?;
    }
    Ok(())
}

fn names(scenario: &Scenario, vocabulary: &mut Vocabulary) {
    if !scenario.layers.episodes.is_on {
        return;
    }
    for (number, name) in (0..).zip(["neutral"].iter().chain(&EPISODES)) {
        let is_in_it = Attribute::is(scenario.columns.index_of("episode"), number);
        vocabulary.add_attribute(format!("episode.{name}"), is_in_it, Type::Truth);
    }
    for (n, name) in EPISODES.iter().enumerate() {
        vocabulary.add(format!("threshold.{name}"), Input::Threshold(n), Type::Number);
    }
}

fn keys() -> Kind {
    table! {
        /// An episode is a spell of joy, sadness, fear, anger or disgust. Each has an intensity from 0 to 10, and the
        /// episode begins when that passes a threshold. A scenario also has episodes if it has `[goals]`, `[quirks]` or
        /// `[dialogues]`. Formulas read `episode.NAME`, `episode.neutral`, `intensity.NAME` and `threshold.NAME`.
        /// With `[emotions]`, the intensities are five times `joy`, `distress`, `fear`, `anger` and `hate`.
        "episodes" => table! {
            /// The intensity above which an episode begins. Each trait that bears on it moves it by a fifth:
            /// neuroticism lowers all five thresholds, extraversion lowers that of joy, and agreeableness raises those
            /// of anger and disgust.
            "threshold" => number(0, MOST_INTENSE).or(formula()).default(5),
            /// Other thresholds for some of the episodes.
            "thresholds" => table! {
                /// What takes the place of `threshold` for this episode.
                EPISODES => number(0, MOST_INTENSE).or(formula()),
            },
            /// How long an episode lasts. No other can begin meanwhile, and afterwards all intensities go back to 0.
            /// With `[emotions]`, only the episode's own does.
            "seconds" => number(0, MAX_SECONDS).default(20),
        },
    }
}
