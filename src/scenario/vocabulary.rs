//! Gathers the names of a scenario's formulas from its parts and its layers.

use std::cell::Cell;

use glam::DVec2;

use super::{
    Scenario,
    ground::lines,
    language::{
        inputs::{Attribute, Formula, Input, Term},
        names,
        scope::Scope,
        vocabulary::{GroupSet, Lack, Vocabulary},
    },
    layers,
    people::group_sets,
    source::document::{Node, Value},
};
use crate::{
    columns::{self, Role},
    error::{Result, Source},
    formula::{FAR, Type},
};

impl Scenario {
    /// The part of the world's origin that is too large for the GPU's floats. Formulas add it themselves.
    pub(crate) fn far_origin(&self) -> DVec2 {
        self.world.origin.map(|corner| if corner.abs() < FAR { 0.0 } else { corner })
    }

    pub(super) fn vocabulary(&self) -> Vocabulary {
        let (columns, actions) = (self.columns.clone(), self.action_names.clone());
        let mut all = Vocabulary::new(columns, self.group_columns(), actions, self.first_world_count());
        all.far_origin = self.far_origin();
        names::FIXED.into_iter().for_each(|(name, input, kind)| all.add_fixed(name, input, kind, None));
        // A variable or a parameter of the same name hides it.
        self.world.stack().iter().for_each(|_| all.add("z".to_owned(), Input::Z, Type::Number));
        self.add_columns(&mut all);
        self.add_world(&mut all);
        layers::all().for_each(|layer| (layer.names)(self, &mut all));
        self.add_subjects(&mut all);
        all
    }

    /// Adds the last column first, so that a variable hides a built-in column of the same name.
    fn add_columns(&self, all: &mut Vocabulary) {
        for (n, column) in self.columns.iter().enumerate().rev().filter(|(_, column)| column.role.readable()) {
            let kind = match column.kind {
                columns::Kind::Bit { .. } => Type::Truth,
                _ if column.holds_agent => Type::Agent,
                _ if column.spot_of.is_some() => Type::Spot(column.spot_of),
                _ => Type::Number,
            };
            all.add_attribute(column.name.clone(), Attribute::Column(n), kind);
        }
        let [group_column, action_column] = ["group", "action"].map(|field| self.columns.index_of(field));
        for (n, group) in (0..).zip(&self.groups) {
            all.add_attribute(format!("group.{}", group.name), Attribute::is(group_column, n), Type::Truth);
        }
        for (name, set) in group_sets::all(&self.groups) {
            let attribute = Attribute::Among { column: group_column, numbers: set.0 };
            all.add_attribute(format!("group.{name}"), attribute, Type::Truth);
        }
        for (n, name) in (0..).zip(&self.action_names) {
            all.add_attribute(format!("doing.{name}"), Attribute::is(action_column, n), Type::Truth);
        }
    }

    fn add_world(&self, all: &mut Vocabulary) {
        for (n, signal) in self.signals.iter().enumerate() {
            all.add(format!("{}.distance", signal.name), Input::SignalDistance(n), Type::Number);
        }
        for (n, parameter) in self.parameters.iter().enumerate() {
            all.add(parameter.name.clone(), Input::Parameter(n), Type::Number);
        }
        for (n, (name, _)) in self.world_variables.iter().enumerate() {
            all.add(format!("world.{name}"), Input::World(n), Type::Number);
        }
        for (place, door) in self.doors() {
            all.add(
                format!("{}.open", place.name),
                Input::Switch(self.first_door_variable() + door.number),
                Type::Truth,
            );
        }
        for (_, place, variable) in self.buildable() {
            all.add(format!("{}.built", place.name), Input::Switch(variable), Type::Truth);
        }
        for (_, place, variable) in self.rides() {
            all.add(format!("{}.open", place.name), Input::Switch(variable), Type::Truth);
        }
        const RIDING: [Term; 1] =
            [Term::of_agent("riding", Type::Truth, "(is_riding(me.mind) && is_in_queue(me.mind))")];
        let lack = Lack { what: "a ride", help: "give a place a `ride`" };
        all.add_terms(&RIDING, (!self.has_rides()).then_some(lack));
        lines::counts(self).for_each(|(name, input)| all.add(name, input, Type::Number));
    }

    fn add_subjects(&self, all: &mut Vocabulary) {
        self.actors().for_each(|(id, group)| all.add(group.name.clone(), Input::Actor(id), Type::Agent));
        for (n, name) in self.spot_variables.iter().enumerate() {
            all.add(format!("spot.{name}"), Input::Spot(n), Type::Number);
        }
        for (n, tie) in self.ties.iter().enumerate() {
            all.add(format!("tie.{}", tie.name), Input::Tie(n), Type::Truth);
        }
        for (n, variable) in self.tie_variables.iter().enumerate() {
            all.add(format!("tie.{}", variable.name), Input::TieVariable(n), Type::Number);
        }
        for (n, signal) in self.signals.iter().enumerate() {
            all.add_attribute(format!("{}.known", signal.name), Attribute::Knows(n), Type::Truth);
            all.add_attribute(format!("{}.age", signal.name), Attribute::Age(n), Type::Number);
        }
    }

    /// Reads a formula about an agent from outside the file. `name` is what errors call its text. Also returns a bit
    /// for each group that has all of the formula's variables.
    pub(crate) fn formula(&self, name: &str, text: &str) -> Result<(Formula, u32)> {
        self.typed(name, text, Type::Number)
    }

    /// The same for a formula that is true or false.
    pub(crate) fn condition(&self, name: &str, text: &str) -> Result<(Formula, u32)> {
        self.typed(name, text, Type::Truth)
    }

    fn typed(&self, name: &str, text: &str, wanted: Type) -> Result<(Formula, u32)> {
        /// It can be read only between ticks, so a scenario's own formulas do not have it.
        const STUCK: [Term; 1] = [Term::of_agent("stuck", Type::Truth, "is_stuck(moved[me.slot].goal, me.mind)")];
        let source = Source::new(name, text, "");
        let node = Node::new(Value::Text(source.text.clone()), source.site(0..source.text.len()));
        let (mut vocabulary, steps) = (self.vocabulary(), Cell::new(0));
        vocabulary.add_terms(&STUCK, None);
        let formula = Scope { members: GroupSet(0), ..Scope::new(&vocabulary, &steps) }.formula(&node, wanted)?;
        let variables = formula.inputs().filter_map(|input| match *input {
            Input::Of(_, Attribute::Column(column)) if self.columns[column].role == Role::Variables => Some(column),
            _ => None,
        });
        let groups = self.groups_with(&variables.collect::<Vec<_>>());
        Ok((formula, groups))
    }
}
