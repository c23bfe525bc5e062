//! Every name that a scenario's formulas and effects can use. It is made once, when all of them are known.

use std::sync::OnceLock;

use glam::DVec2;

use super::{
    drops::ThingKind,
    inputs::{Attribute, Input, Term, Who},
};
use crate::{
    columns::{Columns, Role},
    error::{Error, Result},
    formula::Type,
};

/// What a name needs that the scenario or the formula's context lacks, and what the user can do about that.
#[derive(Clone, Copy)]
pub(crate) struct Lack {
    pub what: &'static str,
    pub help: &'static str,
}

/// The target that a name is only for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    /// A spot of this place.
    Place(usize),
    /// A piece of this kind of thing.
    Thing(usize),
}

#[derive(Clone)]
pub(crate) struct Name {
    pub text: String,
    pub input: Input,
    pub kind: Type,
    /// Set if the name belongs to a layer that the scenario does not use.
    pub lack: Option<Lack>,
    /// Set if the name is only for one target. With that target it hides any other that is spelt alike.
    pub owner: Option<Owner>,
}

/// A group's name, and the columns of its variables and own spots.
pub(crate) struct GroupColumns {
    pub name: String,
    pub columns: Vec<usize>,
}

/// Where two names are spelt alike, the scenario's own comes first. So no name that is added to the language can hide
/// one that a scenario already has.
#[derive(Default)]
pub(crate) struct Vocabulary {
    own: Vec<Name>,
    of_me: Vec<Name>,
    of_other: Vec<Name>,
    fixed: Vec<Name>,
    of_targets: Vec<Name>,
    pub columns: Columns,
    pub groups: Vec<GroupColumns>,
    /// The names that effects and conditions refer to. In each list, a name's position is its number.
    pub actions: Vec<String>,
    pub goals: Vec<String>,
    pub facts: Vec<String>,
    pub responses: Vec<String>,
    pub things: Vec<ThingKind>,
    /// The world's variables from this index on are counts that layers keep, which effects cannot change.
    pub first_world_count: usize,
    pub has_attention: bool,
    pub has_dialogue: bool,
    /// What `x` and `y` lack on the GPU: see `Scenario::far_origin`.
    pub far_origin: DVec2,
    /// Where the first formula is that has to round such a coordinate.
    pub first_rounded: OnceLock<String>,
}

impl Vocabulary {
    pub fn new(columns: Columns, groups: Vec<GroupColumns>, actions: Vec<String>, first_world_count: usize) -> Self {
        Self { columns, groups, actions, first_world_count, ..Self::default() }
    }

    /// Adds a name that comes from the scenario's text.
    pub fn add(&mut self, text: String, input: Input, kind: Type) {
        self.own.push(Name { text, input, kind, lack: None, owner: None });
    }

    /// Adds a name that can also be read of the partner, after `other.`.
    pub fn add_attribute(&mut self, text: String, attribute: Attribute, kind: Type) {
        let name = |text, who| Name { text, input: Input::Of(who, attribute), kind, lack: None, owner: None };
        self.of_other.push(name(format!("other.{text}"), Who::Other));
        self.of_me.push(name(text, Who::Me));
    }

    /// Adds a word of the language.
    pub fn add_fixed(&mut self, text: &str, input: Input, kind: Type, lack: Option<Lack>) {
        self.fixed.push(Name { text: text.to_owned(), input, kind, lack, owner: None });
    }

    pub fn add_of_target(&mut self, text: String, owner: Owner, input: Input, kind: Type) {
        self.of_targets.push(Name { text, input, kind, lack: None, owner: Some(owner) });
    }

    pub fn add_terms(&mut self, terms: &'static [Term], lack: Option<Lack>) {
        terms.iter().for_each(|term| self.add_fixed(term.name, Input::Term(term), term.kind, lack));
    }

    pub fn names(&self) -> impl Iterator<Item = &Name> {
        [&self.own, &self.of_me, &self.of_other, &self.fixed, &self.of_targets].into_iter().flatten()
    }
}

/// Some of a scenario's groups, a bit for each.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GroupSet(pub u32);

impl GroupSet {
    pub fn of<T>(self, groups: &[T]) -> impl Iterator<Item = &T> {
        groups.iter().enumerate().filter(move |(index, _)| self.0 >> index & 1 == 1).map(|(_, group)| group)
    }

    /// Checks that each group in the set has this variable or own spot.
    pub fn check_all_have(self, groups: &[GroupColumns], columns: &Columns, column: usize) -> Result<()> {
        let has = |group: &&GroupColumns| group.columns.contains(&column);
        let is_declared = matches!(columns[column].role, Role::Variables | Role::Spots);
        let Some(lacking) = self.of(groups).find(|group| is_declared && !has(group)) else { return Ok(()) };
        let having = Vec::from_iter(groups.iter().filter(has).map(|group| &group.name));
        Err(Error::input(format!("the group `{}` has no `{}`", lacking.name, columns[column].name))
            .help(format!("give it one, or limit this with `groups = {having:?}`")))
    }
}
