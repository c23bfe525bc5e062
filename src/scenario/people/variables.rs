//! Parameters, and the variables of agents.

use crate::{
    columns::NOBODY,
    error::Result,
    formula::Type,
    scenario::{
        Scenario,
        ground::places,
        language::{
            inputs::{Attribute, Formula, Input, Who},
            names,
            scope::{Scope, Subject},
            spread::{Course, Spread},
            vocabulary::GroupSet,
        },
        source::{
            document::{Entry, Node, Value},
            keys::ANY_NUMBER,
        },
    },
};

pub(crate) const MAX_PARAMETERS: usize = 64;
pub(crate) const MAX_FILTERS: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub name: String,
    /// Copies take these in turn.
    pub values: Vec<f32>,
}

impl Parameter {
    pub(crate) fn read(entry: &Entry) -> Result<Self> {
        names::check_new(entry, std::iter::empty())?;
        let values = entry.node.one_or_more()?.iter().map(|node| Ok(node.number(ANY_NUMBER)? as f32));
        Ok(Self { name: entry.key.clone(), values: values.collect::<Result<_>>()? })
    }
}

/// What one of a group's variables is.
pub(crate) enum Variable<'a> {
    Number(Course),
    Agent,
    /// It holds a spot of the place with this name.
    Spot(&'a Node),
    /// A filter, with its condition. That can be parsed only when every name is known.
    Count(&'a Node),
    Nearest(&'a Node),
}

impl<'a> Variable<'a> {
    pub fn read(node: &'a Node) -> Result<Self> {
        const SENSES: [&str; 2] = ["count", "nearest"];
        match &node.value {
            Value::Text(text) if text == "nobody" => Ok(Self::Agent),
            Value::Text(_) => Err(node.mismatch(
                "a number or \"nobody\"",
                "a number without quotes, or \"nobody\" for a variable that holds an agent",
            )),
            _ if node.has_key(&["spot_of"]) => Ok(Self::Spot(node.table()?.require("spot_of", "")?)),
            _ if node.has_key(&SENSES) => {
                let entry = node.table()?.one_of(&SENSES)?.expect("it has one of the keys");
                Ok(if entry.key == "count" { Self::Count(&entry.node) } else { Self::Nearest(&entry.node) })
            }
            _ => Course::read(node).map(Self::Number),
        }
    }
}

/// The entries of a group's `variables`.
fn variables_of(group: &Entry) -> Result<&[Entry]> {
    let variables = group.node.entries()?.iter().find(|entry| entry.key == "variables");
    variables.map_or(Ok(&[][..]), |variables| variables.node.entries())
}

impl Scenario {
    /// Makes the variables with `spot_of` hold a spot's number in its place. They start as `nowhere`, which is -1.
    pub(crate) fn read_spot_variables(&mut self, groups: &[Entry]) -> Result<()> {
        let mut declared = Vec::new();
        for (group, entry) in self.groups.iter_mut().zip(groups) {
            for variable in variables_of(entry)? {
                let column = self.columns.variable(&variable.key).expect("the group has declared it");
                let place = match Variable::read(&variable.node)? {
                    Variable::Spot(name) => Some(places::with_spots(name, &self.places, "place")?),
                    _ => None,
                };
                if declared.contains(&column) && self.columns[column].spot_of != place {
                    let message = format!("in an earlier group `{}` is another kind of variable", variable.key);
                    return Err(variable.site.error(message).help("rename one of them"));
                }
                declared.push(column);
                if let Some(place) = place {
                    self.columns.mark_spot(column, place);
                    group.start.iter_mut().filter(|it| it.0 == column).for_each(|it| it.1 = Spread::fixed(NOBODY));
                }
            }
        }
        Ok(())
    }
}

/// A variable of one group that counts those in sight who pass a test, or holds the nearest of them.
#[derive(Clone, Debug)]
pub(crate) struct Filter {
    pub name: String,
    pub group: usize,
    pub column: usize,
    pub test: Formula,
}

impl Filter {
    pub(crate) fn read_all(groups: &[Entry], scope: Scope) -> Result<Vec<Self>> {
        let (columns, mut filters) = (&scope.vocabulary.columns, Vec::new());
        for (group, entry) in groups.iter().enumerate() {
            for variable in variables_of(entry)? {
                let (Variable::Count(node) | Variable::Nearest(node)) = Variable::read(&variable.node)? else {
                    continue;
                };
                let test = Scope { members: GroupSet(1 << group), subject: Subject::Agent, ..scope }
                    .formula(node, Type::Truth)?;
                if test
                    .inputs()
                    .any(|input| matches!(*input, Input::Of(Who::Other, Attribute::Column(n)) if columns[n].is_sensed))
                {
                    let error = node
                        .site
                        .error("a filter cannot read what the other counts or finds, which is being worked out too");
                    return Err(error.help("copy that into a plain variable with an event"));
                }
                if filters.len() == MAX_FILTERS {
                    return Err(variable
                        .site
                        .error(format!("the groups together can have at most {MAX_FILTERS} filters"))
                        .help("remove some"));
                }
                let column = columns.variable(&variable.key).expect("the group has declared it");
                filters.push(Self { name: variable.key.clone(), group, column, test });
            }
        }
        Ok(filters)
    }
}
