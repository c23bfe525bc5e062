//! The columns of `agents.csv`, which Python's `agents()` has too.

use crate::{
    columns::{ARRIVES, Column, Role},
    scenario::{
        DISTANCES, Scenario,
        layers::{episodes::EPISODES, exploration},
    },
    sim::Agent,
};

type Of<'a, T> = Box<dyn Fn(&Agent) -> T + 'a>;

/// How a column's value is read from an agent.
pub(crate) enum Cell<'a> {
    Whole(Of<'a, u32>),
    /// In metres or seconds, or an id that some agents lack.
    Measured(Of<'a, Option<f64>>),
    /// One of the mind's own columns.
    Held(usize),
    /// One of these names, by its number.
    Named(Vec<&'a str>, Of<'a, Option<usize>>),
}

fn whole<'a>(of: impl Fn(&Agent) -> u32 + 'a) -> Cell<'a> {
    Cell::Whole(Box::new(of))
}

fn measured<'a>(of: impl Fn(&Agent) -> Option<f64> + 'a) -> Cell<'a> {
    Cell::Measured(Box::new(of))
}

/// A column of names: the masked bits, less `first`, index `names`. A number out of range gives no name.
fn named<'a>(names: impl IntoIterator<Item = &'a str>, column: &'a Column, mask: u32, first: u32) -> Cell<'a> {
    let names = Vec::from_iter(names);
    let count = names.len();
    let of = move |agent: &Agent| {
        Some((column.bits(agent.record()) & mask).checked_sub(first)? as usize).filter(|&n| n < count)
    };
    Cell::Named(names, Box::new(of))
}

pub(crate) fn agent_columns(scenario: &Scenario) -> Vec<(String, Cell<'_>)> {
    use Role::*;
    let (columns, has_heights) = (&scenario.columns, scenario.world.stack().is_some());
    let in_roles = |roles: &'static [Role]| columns.iter().enumerate().filter(|column| roles.contains(&column.1.role));
    let held = |roles| in_roles(roles).map(|(n, column)| (column.name.clone(), Cell::Held(n)));
    let axis = |axis: usize| measured(move |agent| agent.arrived_at().map(|_| agent.position()[axis]));
    let first = [
        ("id", whole(|agent| agent.id())),
        ("copy", whole(|agent| agent.copy())),
        ("group", named(scenario.groups().map(|group| group.0), columns.named("group"), u32::MAX, 0)),
        ("x", axis(0)),
        ("y", axis(1)),
        ("walked", measured(|agent| Some(agent.walked()))),
        ("left_at", measured(|agent| agent.left_at())),
        ("action", named(scenario.actions(), columns.named("action"), u32::MAX, 0)),
    ];
    let mut all = Vec::from_iter(first.map(|(name, cell)| (name.to_owned(), cell)));
    all.extend(held(&[Personality, Mood]));
    for (n, name) in scenario.actions().enumerate() {
        all.push((format!("chosen_{name}"), whole(move |agent| agent.chosen()[n].into())));
    }
    all.extend(held(&[
        Expression,
        Factors,
        Emotion,
        Facets,
        Temperament,
        Tags,
        ActiveQuirks,
        Intensity,
        Variables,
        Signals,
    ]));
    for (n, column) in in_roles(&[Spots]) {
        let of_axis =
            |(axis, name)| (format!("{}.{name}", column.name), measured(move |agent| Some(agent.own_spot(n)?[axis])));
        all.extend([(0, "x"), (1, "y"), (2, "z")].map(of_axis).into_iter().take(2 + usize::from(has_heights)));
    }
    all.extend(columns.find(ARRIVES.name).map(|_| ("arrived_at".to_owned(), measured(|agent| agent.arrived_at()))));
    if scenario.waypoints.is_some() {
        all.push((
            "waypoints.visited".to_owned(),
            whole(|agent| exploration::visited(columns, agent.record()).count() as u32),
        ));
    }
    for decision in &scenario.layers.temperament.decisions {
        let options = decision.options.iter().map(|option| option.name.as_str());
        all.push((format!("chose.{}", decision.name), named(options, &columns[decision.column], u32::MAX, 1)));
    }
    all.extend(
        scenario.layers.episodes.is_on.then(|| ("episode".to_owned(), named(EPISODES, columns.named("episode"), 7, 1))),
    );
    let goals = scenario.layers.planning.goals.iter().map(|goal| goal.name.as_str());
    all.extend(
        scenario
            .layers
            .planning
            .goals
            .first()
            .map(|_| ("goal".to_owned(), named(goals, columns.named("goals"), 31, 1))),
    );
    all.extend((0..).zip(DISTANCES).map(|(n, name)| (name.to_owned(), measured(move |agent| agent.distances()[n]))));
    for (label, tie) in scenario.ties.iter().enumerate() {
        all.push((format!("party.{}", tie.name), measured(move |agent| agent.party(label).map(f64::from))));
    }
    if has_heights && all.iter().all(|column| column.0 != "z") {
        all.push(("z".to_owned(), measured(|agent| agent.arrived_at().map(|_| agent.z()))));
    }
    all
}
