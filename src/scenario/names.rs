//! What names mean in formulas, and the reading of formulas and effects.

use std::cell::Cell;

use super::{
    ANY_NUMBER,
    document::{Entry, Node, Table, Value},
    groups::{Group, GroupSet},
};
use crate::{
    columns::{Columns, Layer},
    error::{Error, Result, Site, shorten},
    formula::{self, Type},
};

pub(super) const MAX_PARAMETERS: usize = 64;
/// Over all formulas. Shader compilers slow down steeply past this.
const MAX_STEPS_IN_ALL: usize = 20_000;

pub(crate) type Formula = formula::Formula<Input>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    /// A column of the agent itself.
    Own(usize),
    /// A column of the other agent.
    Other(usize),
    Parameter(usize),
    Time,
    X,
    Y,
    Speed,
    DesiredEnergy,
    Nearby,
    Distance,
    Perception,
    Known,
    OtherBusy,
    OtherSeeksMe,
}

/// What a formula is about, besides the agent itself. Each offers the names of those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject {
    Nothing,
    Place,
    Agent,
}

const FACTS: [(&str, Input, Type, Subject); 11] = [
    ("time", Input::Time, Type::Number, Subject::Nothing),
    ("x", Input::X, Type::Number, Subject::Nothing),
    ("y", Input::Y, Type::Number, Subject::Nothing),
    ("speed", Input::Speed, Type::Number, Subject::Nothing),
    ("desired_energy", Input::DesiredEnergy, Type::Number, Subject::Nothing),
    ("nearby", Input::Nearby, Type::Number, Subject::Nothing),
    ("distance", Input::Distance, Type::Number, Subject::Place),
    ("perception", Input::Perception, Type::Number, Subject::Agent),
    ("known", Input::Known, Type::Truth, Subject::Agent),
    ("other.busy", Input::OtherBusy, Type::Truth, Subject::Agent),
    ("other.seeks_me", Input::OtherSeeksMe, Type::Truth, Subject::Agent),
];

/// The fixed columns of `agents.csv`, where variables get columns too.
const OUTPUT_NAMES: [&str; 6] = ["id", "copy", "group", "walked", "left_at", "action"];

#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub name: String,
    /// Copies take these in turn.
    pub values: Vec<f32>,
}

impl Parameter {
    pub(super) fn read(entry: &Entry) -> Result<Self> {
        check_new(entry, &[])?;
        let values = entry.node.one_or_more()?.iter().map(|node| Ok(node.number(ANY_NUMBER)? as f32));
        Ok(Self { name: entry.key.clone(), values: values.collect::<Result<_>>()? })
    }
}

/// Checks that a formula could use this name for a new variable or parameter.
pub(super) fn check_new(entry: &Entry, parameters: &[Parameter]) -> Result<()> {
    let name = entry.key.as_str();
    if name.starts_with(char::is_numeric) || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        let error = entry.site.error(format!("`{}` cannot be a name in a formula", shorten(name)));
        return Err(error.help("use letters, digits and `_`, starting with a letter"));
    }
    let taken = formula::reserved_words().chain(OUTPUT_NAMES).any(|word| word == name)
        || name.starts_with("chosen_")
        || FACTS.iter().any(|fact| fact.0.trim_start_matches("other.") == name)
        || Columns::built_in().iter().any(|column| column.layer.readable() && column.name == name)
        || parameters.iter().any(|parameter| parameter.name == name);
    if taken {
        return Err(entry
            .site
            .error(format!("`{name}` already means something"))
            .help(format!("call it `my_{name}`, say")));
    }
    Ok(())
}

/// A change to one column.
#[derive(Clone, Debug)]
pub(crate) struct Effect {
    pub column: usize,
    pub formula: Formula,
    /// Whether the value is added, rather than put in place of the old one.
    pub adds: bool,
}

/// Where a formula stands: who it is for and what it is about.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub columns: &'a Columns,
    pub parameters: &'a [Parameter],
    pub groups: &'a [Group],
    pub members: GroupSet,
    pub subject: Subject,
    /// The size of the scenario's formulas so far.
    pub steps: &'a Cell<usize>,
}

impl Scope<'_> {
    pub fn number(&self, table: Table, key: &str, default: f32) -> Result<Formula> {
        table.get(key).map_or(Ok(Formula::number(default)), |node| self.formula(node, Type::Number))
    }

    /// True when absent.
    pub fn condition(&self, table: Table, key: &str) -> Result<Formula> {
        table.get(key).map_or(Ok(Formula::truth(true)), |node| self.formula(node, Type::Truth))
    }

    pub fn formula(&self, node: &Node, wanted: Type) -> Result<Formula> {
        let formula = match (&node.value, wanted) {
            (Value::Text(text), _) => formula::parse(text, wanted, &|name| self.resolve(name))
                .map_err(|mistake| mistake.error.at(&within(&node.site, text, mistake.span)))?,
            (Value::Truth(truth), Type::Truth) => Formula::truth(*truth),
            (Value::Whole(_) | Value::Real(_), Type::Number) => Formula::number(node.number(ANY_NUMBER)? as f32),
            (_, Type::Truth) => return Err(node.mismatch("a condition", "a formula in quotes, such as \"energy > 0\"")),
            _ => {
                return Err(
                    node.mismatch("a number or a formula", "`0.5`, or a formula in quotes such as \"1 - energy\"")
                );
            }
        };
        self.steps.set(self.steps.get() + formula.steps());
        if self.steps.get() > MAX_STEPS_IN_ALL {
            let message = format!("the scenario's formulas have more than {MAX_STEPS_IN_ALL} parts in all");
            return Err(node.site.error(message).help("keep what several share in a variable"));
        }
        Ok(formula)
    }

    /// The table's `add` and `set`.
    pub fn effects(&self, table: Table) -> Result<Vec<Effect>> {
        let mut effects: Vec<Effect> = Vec::new();
        for key in ["add", "set"] {
            for entry in table.read(key, Node::entries)?.unwrap_or_default() {
                let column = self.writable(entry)?;
                if effects.iter().any(|effect| effect.column == column) {
                    return Err(entry
                        .site
                        .error(format!("`{}` is in both `add` and `set`", entry.key))
                        .help("keep one"));
                }
                effects.push(Effect { column, formula: self.formula(&entry.node, Type::Number)?, adds: key == "add" });
            }
        }
        Ok(effects)
    }

    fn writable(&self, entry: &Entry) -> Result<usize> {
        let writable = || self.columns.iter().enumerate().filter(|(_, column)| column.layer.writable());
        if let Some((column, _)) = writable().find(|(_, column)| column.name == entry.key) {
            self.all_have(column).map_err(|error| error.at(&entry.site))?;
            return Ok(column);
        }
        let name = shorten(&entry.key);
        Err(if self.resolve(&entry.key).is_ok() {
            entry
                .site
                .error(format!("`{name}` cannot be changed"))
                .help("effects change the mood and the group's variables")
        } else {
            entry
                .site
                .error(format!("unknown name `{name}`"))
                .suggest(&name, writable().map(|(_, column)| &column.name))
        })
    }

    /// Checks that every group here has a variable or own spot.
    pub fn all_have(&self, column: usize) -> Result<()> {
        let name = &self.columns[column].name;
        let declared = matches!(self.columns[column].layer, Layer::Variables | Layer::Spots);
        let Some(lacking) = self.members.of(self.groups).find(|group| declared && !group.has(column)) else {
            return Ok(());
        };
        let having: Vec<&str> =
            self.groups.iter().filter(|group| group.has(column)).map(|group| &*group.name).collect();
        Err(Error::input(format!("the group `{}` has no `{name}`", lacking.name))
            .help(format!("give it one, or limit this with `groups = {having:?}`")))
    }

    /// The scenario's own names come first, so that no name added to the language can hide one.
    fn names(&self) -> impl Iterator<Item = (String, Input, Type, Subject)> {
        let parameters = self.parameters.iter().enumerate();
        let columns = || self.columns.iter().enumerate().rev().filter(|(_, column)| column.layer.readable());
        (parameters.map(|(n, parameter)| (parameter.name.clone(), Input::Parameter(n), Type::Number, Subject::Nothing)))
            .chain(columns().map(|(n, column)| (column.name.clone(), Input::Own(n), Type::Number, Subject::Nothing)))
            .chain(
                columns().map(|(n, column)| {
                    (format!("other.{}", column.name), Input::Other(n), Type::Number, Subject::Agent)
                }),
            )
            .chain(FACTS.map(|(name, input, kind, subject)| (name.to_owned(), input, kind, subject)))
    }

    fn resolve(&self, name: &str) -> Result<(Input, Type)> {
        let Some((_, input, kind, needs)) = self.names().find(|known| known.0 == name) else {
            let usable = self.names().filter(|known| known.3 <= self.subject).map(|known| known.0);
            return Err(Error::input(format!("unknown name `{}`", shorten(name))).suggest(name, usable));
        };
        if needs > self.subject {
            let (what, help) = match needs {
                Subject::Agent => ("another agent", "use it in an action that has `with = \"neighbour\"`"),
                _ => ("a target", "use it in an action that has `go` or `with`, or an event that has `place`"),
            };
            return Err(Error::input(format!("`{name}` needs {what}, and there is none here")).help(help));
        }
        if let Input::Own(column) = input {
            self.all_have(column)?;
        }
        Ok((input, kind))
    }
}

/// Narrows a string's site to part of its text. Where escapes make the two differ, it stays whole.
fn within(site: &Site, text: &str, part: std::ops::Range<usize>) -> Site {
    match site.source.text[site.span.clone()].find(text) {
        Some(quote) => site.source.site(site.span.start + quote + part.start..site.span.start + quote + part.end),
        None => site.clone(),
    }
}
