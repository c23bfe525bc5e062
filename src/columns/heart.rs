//! The columns of the layers of emotion and of reactions.

use super::{ANY, Column, Columns, Kind, Role, WORD};

/// Five pairs of opposites. Each pair is one number, which is positive for the first of the two.
pub(crate) const EMOTIONS: [&str; 10] =
    ["joy", "distress", "hope", "fear", "relief", "disappointment", "pride", "anger", "love", "hate"];
pub(crate) const PAIRS: usize = EMOTIONS.len() / 2;
/// An emotion is full at 1, and can rise to this.
pub(crate) const EXTREME: f32 = 2.0;
pub(crate) const FACTORS: [&str; 6] =
    ["social_knowledge", "personal_goals", "reflection", "affective_experience", "expectation", "self_regulation"];
pub(crate) const INSTIGATOR: &str = "instigator";

/// A number for each pair.
pub(crate) type Feeling = [f32; PAIRS];

/// Of the nth emotion, in its pair.
pub(crate) fn sign_of(emotion: usize) -> f32 {
    [1.0, -1.0][emotion % 2]
}

const PAIR: Kind = Kind::Real { min: -EXTREME, max: EXTREME };

const fn bits(bits: u32) -> Kind {
    Kind::Whole { bits }
}

/// What follows the factors and the pairs. What changes at every think comes first, and fills three whole fours.
const RECORDS: [(&str, Kind); 9] = [
    // What the slow mood has added to pleasantness, energy and dominance.
    ("projected", WORD),
    // The point that its fear comes from, or 0.
    ("threat", WORD),
    // How far pleasant moods, and strong ones, have moved its traits.
    ("sweetened", ANY),
    ("strained", ANY),
    // The room that it is in, plus one.
    ("room", bits(6)),
    // 1 at a think at which a room tells of its coming or going.
    ("announced", bits(1)),
    // How it walks: its speed over twice its usual one, and its personal space. See `with_bearing`.
    ("haste", Kind::Weight),
    ("berth", bits(4)),
    // The way that it faces, as two snorm8; 0 until it has faced any.
    ("facing", bits(16)),
];

const REACTING: [(&str, Kind); 4] = [
    // The reaction under way plus one, how many of its steps it has begun, and how many reactions led up to it.
    ("reaction", bits(7)),
    ("steps", bits(5)),
    ("chain", bits(4)),
    // 1 if a critical event calls it away from a partner that holds it.
    ("alarmed", bits(1)),
];

/// When it chose an action that a partner has to begin with it.
pub(crate) const WAITS_SINCE: &str = "waits_since";

impl Columns {
    pub fn declare_emotions(&mut self) {
        for name in FACTORS {
            self.push(name, name.to_owned(), Kind::Weight, Role::Factors);
        }
        for (field, prefix) in [("emotion", ""), ("mood", "mood.")] {
            for (pair, names) in EMOTIONS.chunks(2).enumerate() {
                let of = self.push("", format!("{field}_{pair}"), PAIR, Role::Activity);
                for (pole, name) in names.iter().enumerate() {
                    let (name, kind) = (format!("{prefix}{name}"), Kind::Pole { of, sign: sign_of(pole) });
                    self.columns.push(Column { name, kind, role: Role::Emotion, ..self.columns[of].clone() });
                }
            }
        }
        self.declare_records(&RECORDS);
    }

    pub fn declare_reactions(&mut self) {
        self.declare_records(&REACTING);
        let instigator = self.push(INSTIGATOR, INSTIGATOR.to_owned(), ANY, Role::Reaction);
        self.columns[instigator].holds_agent = true;
    }
}
