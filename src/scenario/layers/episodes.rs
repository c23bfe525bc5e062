//! Episodes (Garavaglia et al., Moody5, III-A.3): a spell of one of five emotions, which begins when that emotion's
//! intensity passes a threshold, and changes chances, durations and plans while it lasts.

use super::{File, Kept, Layer, Store};
use crate::{
    columns::{Field, Role},
    error::Result,
    formula::Type,
    interop::{Section, constants, record},
    scenario::{
        Scenario,
        language::{
            inputs::{Attribute, Input},
            vocabulary::Vocabulary,
        },
        source::keys::{Kind, MAX_SECONDS, number, table},
    },
};

pub(crate) const EPISODES: [&str; 5] = ["joy", "sadness", "fear", "anger", "disgust"];
pub(crate) const MOST_INTENSE: f32 = 10.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub is_on: bool,
    pub threshold: f32,
    pub seconds: f64,
}

record! {
    EpisodeRule { threshold: f32, lasts: u32, spare: [u32; 2] }
}

const fn intensity(field: &'static str, name: &'static str) -> Field {
    Field::real(field, Role::Intensity, 0.0, MOST_INTENSE).shown_as(name)
}

const FIELDS: [Field; 8] = [
    intensity("intensity_0", "intensity.joy"),
    intensity("intensity_1", "intensity.sadness"),
    intensity("intensity_2", "intensity.fear"),
    intensity("intensity_3", "intensity.anger"),
    intensity("intensity_4", "intensity.disgust"),
    // The episode plus one, or 0; and the tick at which it ends.
    Field::number_of("episode", 3, &["episode"]),
    Field::quantity("episode_ends", 32),
    // How many ticks the action under way takes in all.
    Field::quantity("duration", 32),
];

/// The fields that `store_episode` writes. Those of quirks are among them, since one pass updates both.
#[rustfmt::skip]
const STORED: [&str; 11] = [
    "intensity_0", "intensity_1", "intensity_2", "intensity_3", "intensity_4", "episode", "episode_ends",
    "triggers", "active_quirks", "assigned", "upset",
];

pub(super) const LAYER: Layer = Layer {
    is_used: |scenario| scenario.layers.episodes.is_on,
    keys,
    read_names,
    columns: |_, columns| columns.declare_fields(&FIELDS),
    stores: &[Store { name: "episode", fields: &STORED }],
    names,
    name_shaders: &["layers/episodes/episodes"],
    constants: |scenario| constants![HAS_EPISODES = scenario.layers.episodes.is_on],
    rules: |scenario| {
        let Settings { threshold, seconds, .. } = scenario.layers.episodes;
        vec![Section::one("episodes", EpisodeRule { threshold, lasts: scenario.ticks_in(seconds), spare: [0; 2] })]
    },
    keeps: |_, _| vec![Kept::value("episode", "the kinds of episode", EPISODES)],
    ..Layer::NOTHING
};

fn read_names(scenario: &mut Scenario, File { root, .. }: File) -> Result<()> {
    if ["episodes", "goals", "quirks", "dialogues"].iter().any(|key| root.get(key).is_some()) {
        let table = root.inner("episodes")?;
        let (threshold, seconds) = (table.number("threshold")? as f32, table.number("seconds")?);
        scenario.layers.episodes = Settings { is_on: true, threshold, seconds };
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
        "episodes" => table! {
            /// The intensity above which an episode begins. Each trait that bears on it moves it by a fifth:
            /// neuroticism lowers all five thresholds, extraversion lowers that of joy, and agreeableness raises those
            /// of anger and disgust.
            "threshold" => number(0, MOST_INTENSE).default(5),
            /// How long an episode lasts. No other can begin meanwhile, and afterwards all intensities go back to 0.
            "seconds" => number(0, MAX_SECONDS).default(20),
        },
    }
}
