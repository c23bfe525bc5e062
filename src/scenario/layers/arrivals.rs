//! Arrivals whose rate is a formula. Each copy of the world sums the rate over time, and the group's nth agent is due
//! once that sum is over n.

use super::{File, Formulas, Kept, Layer, Returns};
use crate::{
    error::Result,
    formula::Type,
    interop::constants,
    scenario::{
        Formula, Group, Scenario,
        language::{scope::Scope, vocabulary::GroupSet},
        people::arrivals::{RATES, read_parties},
    },
};

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    /// In the order of [`by_formula`].
    rates: Vec<Formula>,
}

pub(super) const LAYER: Layer = Layer {
    read_tables: |scenario, file| read_parties(file.groups, scenario),
    read_formulas,
    world_counts: |scenario| by_formula(scenario).map(|(_, group)| name_of_sum(group)).collect(),
    formulas,
    constants,
    keeps,
    ..Layer::NOTHING
};

/// The groups whose rate is a formula, each with its number.
pub(crate) fn by_formula(scenario: &Scenario) -> impl Iterator<Item = (usize, &Group)> {
    scenario.groups.iter().enumerate().filter(|group| group.1.arrivals.is_some_and(|it| it.rate.is_none()))
}

fn name_of_sum(group: &Group) -> String {
    format!("arrivals.{}.due", group.name)
}

fn read_formulas(scenario: &mut Scenario, file: File, scope: Scope) -> Result<()> {
    let (of_world, of_agent) = (Scope { has_agent: false, ..scope }, Scope { members: GroupSet(0), ..scope });
    let read = |(number, _): (usize, &Group)| {
        let rate = file.groups[number].node.table()?.inner("arrivals")?.require("rate", "rate = 2")?;
        of_world.formula(rate, Type::Number).map_err(|error| match of_agent.formula(rate, Type::Number) {
            Ok(_) => error.help("a rate can read only the clock, parameters, `world.`, doors and lines"),
            Err(_) => error,
        })
    };
    scenario.layers.arrivals.rates = by_formula(scenario).map(read).collect::<Result<_>>()?;
    Ok(())
}

fn formulas(scenario: &Scenario) -> Vec<Formulas<'_>> {
    let names = by_formula(scenario).map(|(_, group)| format!("groups.{}.arrivals.rate", group.name));
    let cases = names.zip(scenario.layers.arrivals.rates.iter().map(std::slice::from_ref)).collect();
    vec![Formulas { function: "arrival_rate", returns: Returns::Number, cases }]
}

fn constants(scenario: &Scenario) -> String {
    let first = by_formula(scenario).next().map(|(_, group)| group);
    let sum = first.map(name_of_sum);
    constants![
        ARRIVES_BY_FORMULA = first.is_some(),
        FIRST_ARRIVALS_DUE =
            scenario.world_variable_names().iter().rposition(|name| Some(name) == sum.as_ref()).unwrap_or(0),
        ARRIVALS_GROWTH = first.and_then(|group| group.arrivals).map_or(1.0, |it| it.growth as f32),
        MOST_ARRIVALS = *RATES.end() as f32,
    ]
}

fn keeps(scenario: &Scenario, _: u32) -> Vec<Kept> {
    let kinds = scenario.groups.iter().flat_map(|group| {
        let is_formula = group.arrivals.is_some_and(|it| it.rate.is_none());
        [
            (format!("whether the rate at which `{}` arrive is a formula", group.name), is_formula.to_string()),
            (format!("whether `{}` arrive `together`", group.name), format!("{:?}", group.arrives_with())),
        ]
    });
    vec![Kept::each("arrivals", kinds)]
}
