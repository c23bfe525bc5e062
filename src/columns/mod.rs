//! The table of columns: the only description of what an agent's mind holds.
//!
//! The packing of the `minds` buffer, its WGSL accessors, the names that formulas read and write,
//! and the layers' columns in `agents.csv` all follow from it.

use std::ops::Range;

use crate::formula::LARGEST;

pub(crate) mod character;
pub(crate) mod heart;
pub(crate) mod purpose;

use heart::EXTREME;

pub(crate) const TRAITS: [&str; 5] = ["openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism"];
pub(crate) const MOOD: [&str; 3] = ["pleasantness", "energy", "dominance"];

/// Paige's mood changes shrink to nothing at +-1, so a mood that reached it would stay for good.
pub(crate) const MOOD_EDGE: f32 = 0.99;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    /// An `f32` that is kept within a range.
    Real { min: f32, max: f32 },
    /// A number from 0 to 1 in eight bits.
    Weight,
    /// The same in sixteen.
    Share,
    /// An unsigned integer.
    Whole { bits: u32 },
    /// One side of the real number in another column: how far that is above 0, or below it.
    Pole { of: usize, sign: f32 },
    /// A truth, in one bit of another column.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Personality,
    Mood,
    /// The poles of the five pairs, as felt now and in the slow mood.
    Emotion,
    /// The social-cognitive factors.
    Factors,
    Facets,
    Temperament,
    /// Tags, facts and quirks; quirks that are to be set off; and those that are active.
    Tags,
    Triggers,
    Roused,
    /// Of the emotions that come in episodes.
    Intensity,
    Expression,
    /// The scenario's own variables.
    Variables,
    /// The spots that an agent owns.
    Spots,
    /// What it has heard: the subject and the time of each kind of signal.
    Signals,
    /// Whom its reaction is to.
    Reaction,
    /// The variables of its ties, a column for each slot.
    Ties,
    /// The executor's own records, which formulas do not see.
    Activity,
}

impl Role {
    /// Whether formulas read its columns by their names.
    pub fn readable(self) -> bool {
        !matches!(self, Self::Spots | Self::Ties | Self::Activity)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub name: String,
    /// The name in WGSL. For a scenario's own columns it is made from a number, never from text.
    pub field: String,
    pub kind: Kind,
    pub role: Role,
    /// Whether its value is an id, or -1 for nobody.
    pub holds_agent: bool,
    /// Whether a filter fills it.
    pub is_sensed: bool,
    /// The word of the record that holds it, and its lowest bit there.
    pub word: usize,
    pub shift: u32,
}

impl Column {
    fn new(name: &str, field: String, kind: Kind, role: Role) -> Self {
        Self { name: name.to_owned(), field, kind, role, holds_agent: false, is_sensed: false, word: 0, shift: 0 }
    }

    /// Whether effects may change it. To set a signal's subject to nobody is to forget it.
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
            Kind::Pole { sign, .. } => f64::from(sign * f32::from_bits(bits)).max(0.0) + 0.0,
        }
    }

    /// Stores the nearest value that the column can hold.
    pub fn set(&self, record: &mut [u32], value: f64) {
        let bits = match self.kind {
            Kind::Real { min, max } => (value as f32).clamp(min, max).to_bits(),
            Kind::Weight | Kind::Share => (value * f64::from(self.mask())).round() as u32,
            Kind::Whole { .. } | Kind::Bit { .. } => value as u32,
            // To have none of an emotion says nothing of its opposite.
            Kind::Pole { .. } if value <= 0.0 && self.get(record) == 0.0 => return,
            Kind::Pole { sign, .. } => (sign * (value as f32).clamp(0.0, EXTREME)).to_bits(),
        };
        self.set_bits(record, bits);
    }

    pub fn set_bits(&self, record: &mut [u32], bits: u32) {
        let word = &mut record[self.word];
        *word = *word & !(self.mask() << self.shift) | bits.min(self.mask()) << self.shift;
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Columns {
    columns: Vec<Column>,
    /// How many bits of each word are taken.
    taken: Vec<u32>,
    /// Runs of words that shaders work on as a whole, by name.
    blocks: Vec<(&'static str, Range<usize>)>,
}

const ANY: Kind = Kind::Real { min: -LARGEST, max: LARGEST };
const WORD: Kind = Kind::Whole { bits: 32 };

/// In a column that holds an agent.
pub(crate) const NOBODY: f64 = -1.0;

/// Times are in ticks. A whole number with every bit set means "none".
const ACTIVITY: [(&str, Kind); 14] = [
    ("group", Kind::Whole { bits: 5 }),
    ("action", Kind::Whole { bits: 9 }),
    // One of the STAGE_ constants.
    ("stage", Kind::Whole { bits: 3 }),
    // 1 once the agent has wanted a destination that it cannot reach.
    ("cut_off", Kind::Whole { bits: 1 }),
    // How often it has proposed its deal, and how many are ahead of it in a queue.
    ("tries", Kind::Whole { bits: 4 }),
    ("rank", Kind::Whole { bits: 8 }),
    // The action's spot, area, point or partner. For one that has left, the bits of how far it walked.
    ("subject", WORD),
    // When the action is over. While it walks or queues, how long it will take; once it has left, when it did.
    ("ends", WORD),
    // When the agent last had no action, and when it last weighed its options.
    ("free_at", WORD),
    ("weighed_at", WORD),
    ("free_speed", ANY),
    // Where and when it last gained on its route. For one that has left, where it did; for one in a queue,
    // when it joined; and for one being served, how long it waited.
    ("mark_x", ANY),
    ("mark_y", ANY),
    ("mark_at", WORD),
];

/// The `stage` of an agent that has yet to arrive.
pub(crate) const TO_COME: u32 = 7;

// Words that only some scenarios have.
/// When it is to come into the world, and then when it did.
pub(crate) const ARRIVES: &str = "arrives";
/// A bit for each obscure place that it knows of, and for each door that was shut when it last saw it.
pub(crate) const KNOWS: &str = "knows";
pub(crate) const SEEN_SHUT: &str = "seen_shut";
/// The goal for which it last worked out which doors to take.
pub(crate) const PLANNED: &str = "planned";
/// When it last came to a waypoint that it had not visited, and the hops of the one that it is going to.
pub(crate) const FOUND_AT: &str = "found_at";
pub(crate) const AIMED_HOPS: &str = "aimed_hops";

// Blocks. `waypoints.wgsl` and `attention.wgsl` say what is in them.
pub(crate) const VISITED: &str = "visited";
pub(crate) const RECALL: &str = "recall";
pub(crate) const IMPRESSIONS: &str = "impressions";

impl Columns {
    /// The columns that every agent has.
    pub fn built_in() -> Self {
        let mut table = Self::default();
        let roles: [(&[&str], Kind, Role); 3] = [
            (&TRAITS, Kind::Real { min: 0.0, max: 1.0 }, Role::Personality),
            (&MOOD, Kind::Real { min: -MOOD_EDGE, max: MOOD_EDGE }, Role::Mood),
            (&["happy", "calm", "sad", "surprised"], Kind::Weight, Role::Expression),
        ];
        for (names, kind, role) in roles {
            for name in names {
                table.push(name, name.to_string(), kind, role);
            }
        }
        table.declare_records(&ACTIVITY);
        table
    }

    /// The column for a scenario's variable or own spot, added if no other group has named it yet.
    pub fn declare(&mut self, name: &str, role: Role) -> usize {
        self.columns.iter().position(|column| column.role == role && column.name == name).unwrap_or_else(|| {
            let kind = if role == Role::Spots { WORD } else { ANY };
            self.push(name, format!("column_{}", self.columns.len()), kind, role)
        })
    }

    pub fn declare_agent(&mut self, name: &str, role: Role) -> usize {
        let column = self.declare(name, role);
        self.columns[column].holds_agent = true;
        column
    }

    pub fn mark_sensed(&mut self, column: usize) {
        self.columns[column].is_sensed = true;
    }

    /// A whole number that only the executor reads. Snapshots keep it by its name.
    pub fn declare_hidden(&mut self, name: &str, bits: u32) -> usize {
        self.push(name, format!("column_{}", self.columns.len()), Kind::Whole { bits }, Role::Activity)
    }

    /// The same, under a name that shaders know. It has a bit even if it needs none.
    pub fn declare_own(&mut self, field: &str, bits: u32) -> usize {
        self.push(field, field.to_owned(), Kind::Whole { bits: bits.max(1) }, Role::Activity)
    }

    /// It takes whole fours of words.
    pub fn declare_block(&mut self, name: &'static str, words: usize) {
        let start = self.words();
        self.taken.resize(start, 0);
        self.taken.resize(start + words.next_multiple_of(4), u32::BITS);
        self.blocks.push((name, start..self.taken.len()));
    }

    /// What `declare` declares lies in a row, in a four of words that nothing else shares. A GPU may write a whole
    /// vector to change one word of it, so two threads must never write to one vector.
    pub fn in_own_four<T>(&mut self, declare: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.words();
        let mut taken = std::mem::replace(&mut self.taken, vec![u32::BITS; start]);
        let declared = declare(self);
        assert!(self.taken.len() <= start + 4, "more than four words were declared");
        taken.resize(start, 0);
        taken.extend([u32::BITS; 4]);
        self.taken = taken;
        declared
    }

    /// The names that formulas know of the layers that not every scenario has.
    pub fn optional_names(&self) -> impl Iterator<Item = &str> {
        let roles = [Role::Emotion, Role::Factors, Role::Reaction, Role::Temperament];
        self.iter().filter(move |column| roles.contains(&column.role)).map(|column| column.name.as_str())
    }

    /// The fields of such layers that the scenario lacks. Shaders name them all, and find these 0.
    pub fn absent(&self) -> Vec<Column> {
        let mut all = Self::default();
        all.declare_emotions();
        all.declare_reactions();
        all.declare_own(heart::WAITS_SINCE, u32::BITS);
        all.declare_temperament();
        ["tags", "facts"].into_iter().for_each(|field| all.declare_bits(field, "", Role::Tags, &[]));
        all.declare_planning();
        all.declare_episodes();
        all.declare_quirks(&[]);
        all.declare_dialogue();
        all.declare_orders();
        all.columns.retain(|column| column.role != Role::Emotion && self.find(&column.field).is_none());
        all.columns
    }

    fn declare_records(&mut self, records: &[(&str, Kind)]) {
        for &(name, kind) in records {
            self.push(name, name.to_owned(), kind, Role::Activity);
        }
    }

    /// Its words; none if the scenario lacks it.
    pub fn block(&self, name: &str) -> Range<usize> {
        self.blocks.iter().find(|block| block.0 == name).map_or(0..0, |block| block.1.clone())
    }

    /// Every bit of a record that is in use, as columns and single words of blocks, under names that do not depend on
    /// where they lie.
    pub fn stored(&self) -> Vec<(String, Column)> {
        let in_block = |column: &Column| self.blocks.iter().any(|block| block.1.contains(&column.word));
        let holders = self.iter().enumerate().filter(|&(n, column)| self.holder(n) == n && !in_block(column));
        let columns = holders.map(|(_, column)| {
            let name = match column.role {
                _ if !column.field.starts_with("column_") => column.field.clone(),
                Role::Variables => format!("variable/{}", column.name),
                Role::Spots => format!("own/{}", column.name),
                Role::Ties => format!("tie/{}", column.name),
                Role::Signals => format!("signal/{}", column.name),
                _ => column.name.clone(),
            };
            (name, column.clone())
        });
        let word = |word| Column { word, ..Column::new("", String::new(), WORD, Role::Activity) };
        let blocks = self
            .blocks
            .iter()
            .flat_map(|(name, words)| words.clone().enumerate().map(move |(n, at)| (format!("{name}/{n}"), word(at))));
        columns.chain(blocks).collect()
    }

    /// The waypoints that the agent with this record has visited or been told of.
    pub fn visited(&self, record: &[u32]) -> impl Iterator<Item = usize> {
        let words = &record[self.block(VISITED)];
        (0..32 * words.len()).filter(move |n| words[n / 32] >> (n % 32) & 1 == 1)
    }

    /// It goes into the first word that has room.
    fn push(&mut self, name: &str, field: String, kind: Kind, role: Role) -> usize {
        let word = self.taken.iter().position(|taken| taken + kind.bits() <= u32::BITS).unwrap_or(self.taken.len());
        self.taken.resize(self.taken.len().max(word + 1), 0);
        let shift = self.taken[word];
        self.taken[word] += kind.bits();
        self.columns.push(Column { word, shift, ..Column::new(name, field, kind, role) });
        self.columns.len() - 1
    }

    /// The column that holds this one's value: itself, unless it is a pole or a bit.
    pub fn holder(&self, column: usize) -> usize {
        if let Kind::Pole { of, .. } | Kind::Bit { of } = self.columns[column].kind { of } else { column }
    }

    /// The column that formulas know by this name.
    pub fn readable(&self, name: &str) -> Option<usize> {
        self.columns.iter().rposition(|column| column.role.readable() && column.name == name)
    }

    /// The length of one agent's record, which shaders load four words at a time.
    pub fn words(&self) -> usize {
        self.taken.len().next_multiple_of(4)
    }

    /// The index of one of the groups' variables.
    pub fn variable(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.role == Role::Variables && column.name == name)
    }

    /// The index of a built-in column.
    pub fn index_of(&self, field: &str) -> usize {
        self.columns.iter().position(|column| column.field == field).expect("a built-in column")
    }

    /// One of the executor's columns, if the scenario has it.
    pub fn find(&self, field: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.field == field)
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
