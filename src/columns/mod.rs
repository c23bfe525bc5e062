//! The table of columns: the only description of what an agent's mind holds.
//!
//! The packing of the `minds` buffer, its WGSL accessors, the names that formulas read and write, the columns of
//! `agents.csv` and the parts of a snapshot all follow from it.

mod built_in;
mod column;
mod dimensions;
mod field;

use std::ops::Range;

pub(crate) use built_in::{
    ARRIVES, KNOWS, LIFT_TICKET, ORDER, PLANNED, POINTER, PROFILE, SEEN_SHUT, SEEN_SHUT_AT, STAND, TO_COME, WAITS_SINCE,
};
pub(crate) use column::{Column, Kind, Role};
pub(crate) use dimensions::{EMOTIONS, EXTREME, FACETS, Feeling, MOOD, MOOD_EDGE, TRAITS, sign_of};
pub(crate) use field::{Block, Field};

use crate::formula::LARGEST;

const ANY: Kind = Kind::Real { min: -LARGEST, max: LARGEST };
const WORD: Kind = Kind::Whole { bits: 32 };
/// The value for no agent, in a column that holds an agent.
pub(crate) const NOBODY: f64 = -1.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Columns {
    columns: Vec<Column>,
    /// How many bits of each word are taken.
    taken: Vec<u32>,
    /// Each block with its range of words, which is empty if the scenario lacks the block.
    blocks: Vec<(Block, Range<usize>)>,
    /// Fields that the scenario lacks. Shaders can still name them: they read as 0, and are never stored.
    absent: Vec<Column>,
}

impl Columns {
    /// Runs `declare` if the scenario needs those columns, and otherwise only notes them as absent.
    pub fn declare_if(&mut self, is_needed: bool, declare: impl FnOnce(&mut Self)) {
        if is_needed {
            return declare(self);
        }
        let mut unused = Self::default();
        declare(&mut unused);
        self.absent.extend(unused.holders().chain(&unused.absent).cloned());
        self.blocks.extend(unused.blocks.into_iter().map(|(block, _)| (Block { words: 0, ..block }, 0..0)));
    }

    pub fn declare_field(&mut self, field: Field) -> usize {
        let column = Column::new(field.formula_name, field.name, field.stored, field.kind, field.role);
        self.push(Column { numbers: field.numbers, ..column })
    }

    /// Gives the bits of a column that the scenario has no use for to another, which is then only as wide.
    pub fn declare_in_place_of(&mut self, unused: &str, field: Field) {
        let column = self.columns.iter_mut().find(|column| column.field == unused).expect("it is a built-in column");
        let new = Column::new(field.formula_name, field.name, field.stored, column.kind, field.role);
        let new = Column { word: column.word, shift: column.shift, ..new };
        self.absent.push(std::mem::replace(column, new));
    }

    /// Declares a field of a layer that the scenario does not use. If it uses the layer, this does nothing.
    pub fn declare_absent(&mut self, field: &str) {
        if let Some(n) = self.absent.iter().position(|column| column.field == field) {
            let column = self.absent.remove(n);
            self.push(column);
        }
    }

    pub fn declare_fields(&mut self, fields: &[Field]) {
        fields.iter().for_each(|&field| _ = self.declare_field(field));
    }

    /// Declares a word of flags, which formulas call `PREFIX.NAME`. The flags' columns follow the word's.
    pub fn declare_bits(&mut self, word: Field, prefix: &str, role: Role, names: &[String]) {
        let of = self.declare_field(word);
        for (shift, name) in (0..).zip(names) {
            let (name, kind) = (format!("{prefix}.{name}"), Kind::Bit { of });
            self.columns.push(Column { name, kind, shift, role, ..self.columns[of].clone() });
        }
    }

    /// One number, which formulas know by two names: the first for how far it is above 0, and the second for below.
    pub fn declare_poles(&mut self, pair: Field, role: Role, names: [String; 2]) {
        let of = self.declare_field(pair);
        names.into_iter().zip([1.0, -1.0]).for_each(|(name, scale)| self.declare_pole(name, role, of, scale));
    }

    /// A name for one side of the number in column `of`. See [`Kind::Pole`].
    pub fn declare_pole(&mut self, name: String, role: Role, of: usize, scale: f32) {
        self.columns.push(Column { name, kind: Kind::Pole { of, scale }, role, ..self.columns[of].clone() });
    }

    /// A block starts at a multiple of four words, and is padded to one.
    pub fn declare_block(&mut self, block: Block) {
        let start = self.words();
        if block.words > 0 {
            self.taken.resize(start, 0);
            self.taken.resize(start + block.words.next_multiple_of(4), u32::BITS);
        }
        self.blocks.push((block, start..self.words()));
    }

    /// A block of numbers from 0 to 1, two to a word, which formulas know by these names.
    pub fn declare_shares(&mut self, block: &'static str, role: Role, names: &[String]) {
        self.declare_block(Block { name: block, words: names.len().div_ceil(2), numbers: &[] });
        for (n, name) in names.iter().enumerate() {
            let (word, shift) = (self.block(block).start + n / 2, n as u32 % 2 * 16);
            self.columns.push(Column {
                word,
                shift,
                ..Column::new(name, &format!("{block}_{n}"), "", Kind::Share, role)
            });
        }
    }

    /// The column for something that the scenario names, such as a variable. It is added unless it is there already.
    pub fn declare(&mut self, name: &str, role: Role) -> usize {
        self.columns.iter().position(|column| column.role == role && column.name == name).unwrap_or_else(|| {
            let (folder, kind, numbers): (_, _, &[&str]) = match role {
                Role::Spots => ("own", WORD, &["place"]),
                Role::Ties => ("tie", ANY, &["label of ties"]),
                Role::Signals => ("signal", ANY, &[]),
                _ => ("variable", ANY, &[]),
            };
            self.push(Column { numbers, ..self.numbered(name, &format!("{folder}/{name}"), kind, role) })
        })
    }

    pub fn declare_agent(&mut self, name: &str, role: Role) -> usize {
        let column = self.declare(name, role);
        self.mark_agent(column);
        column
    }

    /// A whole number that only shaders use, for something that the scenario names. `stored` is its name in snapshots,
    /// and `numbers` is as for [`Field::number_of`].
    pub fn declare_hidden(&mut self, stored: &str, bits: u32, numbers: &'static [&'static str]) -> usize {
        self.push(Column { numbers, ..self.numbered(stored, stored, Kind::Whole { bits }, Role::Internal) })
    }

    pub fn mark_agent(&mut self, column: usize) {
        self.columns[column].holds_agent = true;
    }

    pub fn mark_spot(&mut self, column: usize, place: usize) {
        self.columns[column].spot_of = Some(place);
    }

    pub fn mark_sensed(&mut self, column: usize) {
        self.columns[column].is_sensed = true;
    }

    /// Puts the columns that `declare` declares side by side, in a `vec4` that nothing else shares. A GPU may write a
    /// whole vector to change one word of it, so two threads must never write to one vector.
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

    /// A scenario's text never reaches a shader, so the WGSL name of its columns is made from a number.
    fn numbered(&self, name: &str, stored: &str, kind: Kind, role: Role) -> Column {
        Column::new(name, &format!("column_{}", self.columns.len()), stored, kind, role)
    }

    /// Packs a column into the first word that has enough bits free.
    fn push(&mut self, column: Column) -> usize {
        let bits = column.kind.bits();
        let word = self.taken.iter().position(|taken| taken + bits <= u32::BITS).unwrap_or(self.taken.len());
        self.taken.resize(self.taken.len().max(word + 1), 0);
        self.columns.push(Column { word, shift: self.taken[word], ..column });
        self.taken[word] += bits;
        self.columns.len() - 1
    }

    /// The names that layers have given to formulas, and that a scenario therefore cannot give to anything else.
    pub fn optional_names(&self) -> impl Iterator<Item = &str> {
        let roles = [Role::Emotion, Role::Factors, Role::Reaction, Role::Temperament, Role::Intensity];
        self.iter().filter(move |column| roles.contains(&column.role)).map(|column| column.name.as_str())
    }

    pub fn absent(&self) -> &[Column] {
        &self.absent
    }

    pub fn blocks(&self) -> &[(Block, Range<usize>)] {
        &self.blocks
    }

    /// The words of the block of this name; an empty range if the scenario lacks it.
    pub fn block(&self, name: &str) -> Range<usize> {
        self.blocks.iter().find(|block| block.0.name == name).expect("a declared block").1.clone()
    }

    /// The columns that have bits of their own: not poles, not single bits of a word, and not parts of a block.
    fn holders(&self) -> impl Iterator<Item = &Column> {
        let is_in_block = |column: &Column| self.blocks.iter().any(|block| block.1.contains(&column.word));
        self.iter().enumerate().filter(move |&(n, column)| self.holder(n) == n && !is_in_block(column)).map(|it| it.1)
    }

    /// Every bit of a mind that is in use, as columns and as single words of blocks, for a snapshot to store.
    pub fn stored(&self) -> Vec<Column> {
        let words = self.blocks.iter().flat_map(|(block, words)| {
            let column = |(n, word)| Column {
                word,
                numbers: block.numbers,
                ..Column::new("", "", &format!("{}/{n}", block.name), WORD, Role::Internal)
            };
            words.clone().enumerate().map(column)
        });
        self.holders().cloned().chain(words).collect()
    }

    /// The column that holds this one's value: itself, unless it is a pole or a bit.
    pub fn holder(&self, column: usize) -> usize {
        if let Kind::Pole { of, .. } | Kind::Bit { of } = self.columns[column].kind { of } else { column }
    }

    /// The column that formulas know by this name.
    pub fn readable(&self, name: &str) -> Option<usize> {
        self.columns.iter().rposition(|column| column.role.readable() && column.name == name)
    }

    pub fn has_role(&self, role: Role) -> bool {
        self.iter().any(|column| column.role == role)
    }

    /// The length of one agent's record, which shaders load four words at a time.
    pub fn words(&self) -> usize {
        self.taken.len().next_multiple_of(4)
    }

    /// The index of one of the groups' variables.
    pub fn variable(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.role == Role::Variables && column.name == name)
    }

    /// The index of a field that the scenario is known to have.
    pub fn index_of(&self, field: &str) -> usize {
        self.columns.iter().position(|column| column.field == field).expect("a declared field")
    }

    /// A field, if the scenario has it.
    pub fn find(&self, field: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.field == field)
    }

    /// A field that the scenario is known to have.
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
