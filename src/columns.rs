//! The table of columns: the only description of what an agent's mind holds.
//!
//! The packing of the `minds` buffer, its WGSL accessors, the names that formulas read and write,
//! and the layers' columns in `agents.csv` all follow from it.

use crate::formula::LARGEST;

pub(crate) const TRAITS: [&str; 5] = ["openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism"];
pub(crate) const MOOD: [&str; 3] = ["pleasantness", "energy", "dominance"];

/// Paige's mood changes shrink to nothing at +-1, so a mood that reached it would stay for good.
const MOOD_EDGE: f32 = 0.99;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    /// An `f32` that is kept within a range.
    Real { min: f32, max: f32 },
    /// A number from 0 to 1 in eight bits.
    Weight,
    /// An unsigned integer of 8, 16 or 32 bits.
    Whole { bits: u32 },
}

impl Kind {
    pub fn bits(self) -> u32 {
        match self {
            Self::Real { .. } => 32,
            Self::Weight => 8,
            Self::Whole { bits } => bits,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layer {
    Personality,
    Mood,
    Expression,
    /// The scenario's own variables.
    Variables,
    /// The spots that an agent owns.
    Spots,
    /// The executor's own records, which formulas do not see.
    Activity,
}

impl Layer {
    pub fn readable(self) -> bool {
        matches!(self, Self::Personality | Self::Expression) || self.writable()
    }

    pub fn writable(self) -> bool {
        matches!(self, Self::Mood | Self::Variables)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub name: String,
    /// The name in WGSL. For a scenario's own columns it is made from a number, never from text.
    pub field: String,
    pub kind: Kind,
    pub layer: Layer,
    /// The word of the record that holds it, and its lowest bit there.
    pub word: usize,
    pub shift: u32,
}

impl Column {
    pub fn mask(&self) -> u32 {
        u32::MAX >> (32 - self.kind.bits())
    }

    pub fn bits(&self, record: &[u32]) -> u32 {
        record[self.word] >> self.shift & self.mask()
    }

    pub fn get(&self, record: &[u32]) -> f64 {
        let bits = self.bits(record);
        match self.kind {
            Kind::Real { .. } => f32::from_bits(bits).into(),
            Kind::Weight => f64::from(bits) / 255.0,
            Kind::Whole { .. } => bits.into(),
        }
    }

    /// Stores the nearest value that the column can hold.
    pub fn set(&self, record: &mut [u32], value: f64) {
        let bits = match self.kind {
            Kind::Real { min, max } => (value as f32).clamp(min, max).to_bits(),
            Kind::Weight => (value * 255.0).round() as u32,
            Kind::Whole { .. } => value as u32,
        };
        let word = &mut record[self.word];
        *word = *word & !(self.mask() << self.shift) | bits.min(self.mask()) << self.shift;
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Columns {
    columns: Vec<Column>,
    bits: usize,
}

const ANY: Kind = Kind::Real { min: -LARGEST, max: LARGEST };
const WORD: Kind = Kind::Whole { bits: 32 };

/// Times are in ticks. A whole number with every bit set means "none".
const ACTIVITY: [(&str, Kind); 15] = [
    ("group", Kind::Whole { bits: 8 }),
    // 1 once the agent has wanted a destination that it cannot reach.
    ("cut_off", Kind::Whole { bits: 8 }),
    ("action", Kind::Whole { bits: 16 }),
    // The action's spot, area or partner.
    ("subject", WORD),
    // How long the action takes once there, and when that is over; none while still walking.
    ("duration", WORD),
    ("ends", WORD),
    // When the agent last had no action, and when it last weighed its options.
    ("free_at", WORD),
    ("weighed_at", WORD),
    // What the decider made of the action.
    ("worth", ANY),
    ("free_speed", ANY),
    // Where and when it last gained on its route; for one that has left, where it did.
    ("mark_x", ANY),
    ("mark_y", ANY),
    ("mark_at", WORD),
    ("left_at", WORD),
    ("walked_in_all", ANY),
];

impl Columns {
    /// The columns that every agent has.
    pub fn built_in() -> Self {
        let mut table = Self { columns: Vec::new(), bits: 0 };
        let layers: [(&[&str], Kind, Layer); 3] = [
            (&TRAITS, Kind::Real { min: 0.0, max: 1.0 }, Layer::Personality),
            (&MOOD, Kind::Real { min: -MOOD_EDGE, max: MOOD_EDGE }, Layer::Mood),
            (&["happy", "calm", "sad", "surprised"], Kind::Weight, Layer::Expression),
        ];
        for (names, kind, layer) in layers {
            for name in names {
                table.push(name, name.to_string(), kind, layer);
            }
        }
        for (name, kind) in ACTIVITY {
            table.push(name, name.to_owned(), kind, Layer::Activity);
        }
        table
    }

    /// The column for a scenario's variable or own spot, added if no other group has named it yet.
    pub fn declare(&mut self, name: &str, layer: Layer) -> usize {
        self.columns.iter().position(|column| column.layer == layer && column.name == name).unwrap_or_else(|| {
            let kind = if layer == Layer::Spots { WORD } else { ANY };
            self.push(name, format!("column_{}", self.columns.len()), kind, layer)
        })
    }

    fn push(&mut self, name: &str, field: String, kind: Kind, layer: Layer) -> usize {
        let start = self.bits.next_multiple_of(kind.bits() as usize);
        self.bits = start + kind.bits() as usize;
        let (word, shift) = (start / 32, (start % 32) as u32);
        self.columns.push(Column { name: name.to_owned(), field, kind, layer, word, shift });
        self.columns.len() - 1
    }

    /// The length of one agent's record, which shaders load four words at a time.
    pub fn words(&self) -> usize {
        self.bits.div_ceil(32).next_multiple_of(4)
    }

    /// The index of a built-in column.
    pub fn index_of(&self, field: &str) -> usize {
        self.columns.iter().position(|column| column.field == field).expect("a built-in column")
    }

    /// A built-in column.
    pub fn named(&self, field: &str) -> &Column {
        &self.columns[self.index_of(field)]
    }
}

impl std::ops::Deref for Columns {
    type Target = [Column];

    fn deref(&self) -> &[Column] {
        &self.columns
    }
}
