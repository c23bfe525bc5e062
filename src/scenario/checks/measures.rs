//! The `[measures]` table.

use crate::{
    error::Result,
    scenario::{
        Scenario,
        behaviour::scene::{On, Scene},
        ground::lines,
        language::{
            inputs::{Formula, Input},
            names,
            scope::Scope,
            vocabulary::GroupSet,
        },
        source::document::{Entry, Table},
    },
};

pub(crate) const MAX_MEASURES: usize = 64;
/// The columns of `timeline.csv` that come before the actions' and the measures'.
pub(crate) const TIMELINE: [&str; 9] =
    ["time", "present", "left", "walking", "stuck", "pleasantness", "energy", "dominance", "speed"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Statistic {
    Count,
    Sum,
    Mean,
    /// From 0 to 100.
    Percentile(f64),
}

#[derive(Clone, Debug)]
pub(crate) struct Measure {
    pub name: String,
    pub statistic: Statistic,
    /// Selects what in the scene is measured.
    pub when: Formula,
    /// The value of each thing that is selected.
    pub value: Formula,
    /// A constant that the host adds to each value.
    pub offset: f64,
    pub scene: Scene,
}

const KINDS: [&str; 4] = ["count", "sum", "mean", "percentile"];
pub(crate) const DIVISIONS: [&str; 2] = ["group", "place"];

impl Measure {
    /// A measure with `by` becomes one measure for each group or place.
    pub(crate) fn read_all(entries: &[Entry], scenario: &Scenario, scope: Scope) -> Result<Vec<Self>> {
        let mut measures: Vec<Self> = of_lines(scenario).collect();
        for entry in entries {
            names::check_word(entry)?;
            let is_line = scenario.lines.iter().any(|line| line.name == entry.key);
            if is_line || TIMELINE.contains(&entry.key.as_str()) || entry.key.starts_with("doing_") {
                return Err(names::already_taken(entry));
            }
            let table = entry.node.table()?;
            let named = |part: &str, measure: Self| Self { name: format!("{}.{part}", entry.key), ..measure };
            match table.read("by", |node| node.choice("division", DIVISIONS))? {
                None => measures.push(Self::read(entry, table, None, scenario, scope)?),
                Some(0) => {
                    let whole = Self::read(entry, table, None, scenario, scope)?;
                    if whole.scene.on != On::Agents {
                        table.forbid("by", "can be \"group\" only for agents")?;
                    }
                    for (n, group) in
                        scenario.groups.iter().enumerate().filter(|group| whole.scene.groups.0 >> group.0 & 1 == 1)
                    {
                        measures.push(named(
                            &group.name,
                            Self { scene: Scene { groups: GroupSet(1 << n), ..whole.scene }, ..whole.clone() },
                        ));
                    }
                }
                Some(_) => {
                    for (n, place) in
                        table.require("place", "place = [\"market\", \"park\"]")?.one_or_more()?.iter().enumerate()
                    {
                        measures.push(named(place.text()?, Self::read(entry, table, Some(n), scenario, scope)?));
                    }
                }
            }
            if measures.len() > MAX_MEASURES {
                let message = format!(
                    "a scenario has at most {MAX_MEASURES} measures, counting each group and place of a `by`, and two for a line"
                );
                return Err(entry.site.error(message).help("remove some"));
            }
        }
        Ok(measures)
    }

    fn read(entry: &Entry, table: Table, nth_place: Option<usize>, scenario: &Scenario, scope: Scope) -> Result<Self> {
        let Some(Entry { key, node, .. }) = table.one_of(&KINDS)? else {
            let help = "add `count`, `sum` or `mean` with a formula, or `percentile = 95` and `of` with one";
            return Err(entry.site.error(format!("`{}` measures nothing", entry.key)).help(help));
        };
        let (scene, scope) = Scene::read(table, nth_place, On::Agents, scenario, scope)?;
        if key != "percentile" {
            table.forbid("of", "is only for `percentile`")?;
        }
        let number = |node| scope.relative_number(node);
        let (statistic, (value, offset)) = match key.as_str() {
            "count" => table
                .forbid("when", "is not needed, since `count` is a condition")
                .map(|()| (Statistic::Count, (Formula::number(0.0), 0.0)))?,
            "sum" => (Statistic::Sum, number(node)?),
            "mean" => (Statistic::Mean, number(node)?),
            _ => (Statistic::Percentile(node.number(0.0..=100.0)?), number(table.require("of", "of = \"energy\"")?)?),
        };
        let when = scope.condition(table, if statistic == Statistic::Count { "count" } else { "when" })?;
        if when.inputs().chain(value.inputs()).any(|&input| input == Input::Nearby) {
            let help = "keep it in a variable, with `{ count = true }` or an event";
            return Err(entry.site.error("a measure cannot read `nearby`, which is known only at a think").help(help));
        }
        Ok(Self { name: entry.key.clone(), statistic, when, value, offset, scene })
    }
}

/// Two measures for each counting line: its crossings forward and backward.
fn of_lines(scenario: &Scenario) -> impl Iterator<Item = Measure> {
    lines::counts(scenario).map(|(name, count)| Measure {
        name,
        statistic: Statistic::Sum,
        when: Formula::truth(true),
        value: Formula::input(count),
        offset: 0.0,
        scene: Scene { on: On::World, groups: GroupSet(u32::MAX), place: None, radius: 0.0 },
    })
}
