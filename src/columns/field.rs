//! How the columns and the blocks that shaders know by name are declared.

use super::{ANY, Kind, Role};

/// The declaration of a column with a fixed name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    /// The field's name in the WGSL struct `Mind`.
    pub name: &'static str,
    pub(super) formula_name: &'static str,
    pub(super) stored: &'static str,
    pub(super) kind: Kind,
    pub(super) role: Role,
    pub(super) numbers: &'static [&'static str],
}

impl Field {
    /// Formulas and snapshots know it by the same name as shaders do.
    const fn new(name: &'static str, kind: Kind, role: Role) -> Self {
        Self { name, formula_name: name, stored: name, kind, role, numbers: &[] }
    }

    /// A number within a range. Its role says whether formulas read it and effects change it.
    pub const fn real(name: &'static str, role: Role, min: f32, max: f32) -> Self {
        Self::new(name, Kind::Real { min, max }, role)
    }

    /// A number from 0 to 1, in eight bits.
    pub const fn weight(name: &'static str, role: Role) -> Self {
        Self::new(name, Kind::Weight, role)
    }

    /// Any number, which only shaders use.
    pub const fn any_real(name: &'static str) -> Self {
        Self::new(name, ANY, Role::Internal)
    }

    /// A whole number that only shaders use, and that means the same in any scenario: a count, a tick or a flag.
    pub const fn quantity(name: &'static str, bits: u32) -> Self {
        Self::new(name, Kind::Whole { bits }, Role::Internal)
    }

    /// A whole number that is an index of one of the scenario's things, such as a `"goal"`. A fork could number them
    /// differently, so each of `things` must be the `what` of a `Kept`. A test checks that.
    pub const fn number_of(name: &'static str, bits: u32, things: &'static [&'static str]) -> Self {
        Self::quantity(name, bits).numbering(things)
    }

    /// As [`number_of`](Self::number_of), for a field of any kind.
    pub const fn numbering(self, things: &'static [&'static str]) -> Self {
        Self { numbers: things, ..self }
    }

    /// Gives the field another name in formulas and in `agents.csv`.
    pub const fn shown_as(self, formula_name: &'static str) -> Self {
        Self { formula_name, ..self }
    }

    /// Gives the field another name in snapshots. A field that is renamed keeps its first name there for ever.
    pub const fn stored_as(self, stored: &'static str) -> Self {
        Self { stored, ..self }
    }
}

/// An array of words in a mind, which shaders index at run time with `NAME_word`, `NAME_four` and their `set_`
/// functions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Block {
    /// The block's name in shaders and in snapshots.
    pub name: &'static str,
    /// The block's length. If it is 0, shaders read 0 from the block and their writes do nothing.
    pub words: usize,
    /// As for [`Field::number_of`].
    pub numbers: &'static [&'static str],
}
