//! One column of a mind: how it is packed, and who may read and change it.

use super::EXTREME;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    /// An `f32` that is kept within a range.
    Real { min: f32, max: f32 },
    /// A number from 0 to 1 in eight bits.
    Weight,
    /// A number from 0 to 1 in sixteen bits.
    Share,
    /// An unsigned integer.
    Whole { bits: u32 },
    /// The number in column `of` times `scale`, or 0 if that is negative. So a negative scale gives the negative part.
    Pole { of: usize, scale: f32 },
    /// A boolean, in one bit of column `of`.
    Bit { of: usize },
}

impl Kind {
    pub fn bits(self) -> u32 {
        match self {
            Self::Real { .. } | Self::Pole { .. } => 32,
            Self::Weight => 8,
            Self::Share => 16,
            Self::Bit { .. } => 1,
            Self::Whole { bits } => bits,
        }
    }
}

/// What a column is for. That decides whether formulas read it, effects change it and `agents.csv` has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Personality,
    Mood,
    /// The ten emotions, both as felt now and in the slow mood.
    Emotion,
    /// The social-cognitive factors.
    Factors,
    Facets,
    Temperament,
    /// Tags, facts and quirks.
    Tags,
    /// Quirks that are about to be set off.
    Triggers,
    /// Quirks that are active.
    ActiveQuirks,
    /// The strength of any other feeling, such as one that comes in episodes.
    Intensity,
    Expression,
    /// The scenario's own variables.
    Variables,
    /// The spots that an agent owns.
    Spots,
    /// What the agent has heard: the subject and the time of each kind of signal.
    Signals,
    /// The instigator of the agent's reaction.
    Reaction,
    /// The variables of the agent's ties, with a column for each slot.
    Ties,
    /// What only shaders use.
    Internal,
}

impl Role {
    /// Whether formulas read its columns by their names.
    pub fn readable(self) -> bool {
        !matches!(self, Self::Spots | Self::Ties | Self::Internal)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub name: String,
    /// The name in WGSL. For a scenario's own columns it is made from a number, never from text.
    pub field: String,
    /// The name in snapshots, after `mind/`. It is part of their format.
    pub stored: String,
    /// The kinds of thing that the column holds an index of. See `Field::number_of`.
    pub numbers: &'static [&'static str],
    pub kind: Kind,
    pub role: Role,
    /// Whether the value is an agent's id, or -1 for nobody.
    pub holds_agent: bool,
    /// Set if the value is the number of one of this place's spots, or -1 for nowhere.
    pub spot_of: Option<usize>,
    /// Whether a filter writes the column.
    pub is_sensed: bool,
    /// The word of the mind that holds the column.
    pub word: usize,
    /// The column's lowest bit in that word.
    pub shift: u32,
}

impl Column {
    pub(super) fn new(name: &str, field: &str, stored: &str, kind: Kind, role: Role) -> Self {
        let [name, field, stored] = [name, field, stored].map(str::to_owned);
        Self {
            name,
            field,
            stored,
            numbers: &[],
            kind,
            role,
            holds_agent: false,
            spot_of: None,
            is_sensed: false,
            word: 0,
            shift: 0,
        }
    }

    /// Whether effects may change the column.
    /// A signal's subject is writable, since setting it to nobody forgets the signal.
    pub fn is_writable(&self) -> bool {
        match self.role {
            Role::Mood
            | Role::Emotion
            | Role::Temperament
            | Role::Tags
            | Role::Triggers
            | Role::Intensity
            | Role::Variables => !self.is_sensed,
            Role::Signals => self.holds_agent,
            _ => false,
        }
    }

    /// Whether -1 means that the column holds nothing.
    pub fn may_be_empty(&self) -> bool {
        self.holds_agent || self.spot_of.is_some() || self.role == Role::Signals
    }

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
            Kind::Weight | Kind::Share => f64::from(bits) / f64::from(self.mask()),
            Kind::Whole { .. } | Kind::Bit { .. } => bits.into(),
            Kind::Pole { scale, .. } => f64::from(scale * f32::from_bits(bits)).max(0.0) + 0.0,
        }
    }

    /// Stores the nearest value that the column can hold.
    pub fn set(&self, record: &mut [u32], value: f64) {
        let bits = match self.kind {
            Kind::Real { min, max } => (value as f32).clamp(min, max).to_bits(),
            Kind::Weight | Kind::Share => (value * f64::from(self.mask())).round() as u32,
            Kind::Whole { .. } | Kind::Bit { .. } => value as u32,
            // Setting an emotion to 0 must not clear its opposite, which shares the number.
            Kind::Pole { .. } if value <= 0.0 && self.get(record) == 0.0 => return,
            Kind::Pole { scale, .. } => (value.max(0.0) as f32 / scale).clamp(-EXTREME, EXTREME).to_bits(),
        };
        self.set_bits(record, bits);
    }

    pub fn set_bits(&self, record: &mut [u32], bits: u32) {
        let word = &mut record[self.word];
        *word = *word & !(self.mask() << self.shift) | bits.min(self.mask()) << self.shift;
    }
}
