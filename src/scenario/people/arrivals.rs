//! A group's `arrivals`: when its agents enter the world, and with whom.

use std::ops::RangeInclusive;

use super::groups::Group;
use crate::{
    error::Result,
    scenario::{
        Scenario,
        source::document::{Entry, Node, Table, Value},
    },
};

/// In agents per second.
pub(crate) const RATES: RangeInclusive<f64> = 1e-6..=1e6;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Arrivals {
    /// In agents per second. None if it is a formula, which the layer `arrivals` holds.
    pub rate: Option<f64>,
    /// The factor by which `--agents` has scaled the population. A plain `rate` includes it.
    pub growth: f64,
    /// The second at which the first agent may enter.
    pub start: f64,
    /// The label of the ties whose circles enter as parties.
    pub together: Option<usize>,
    /// How many agents, with consecutive ids, enter at once.
    pub party: u32,
}

impl Arrivals {
    pub(super) fn read(node: &Node, group: Table, growth: f64) -> Result<Self> {
        group.require("spawn", "spawn = \"entrance\"")?;
        let table = node.table()?;
        let rate = table.require("rate", "rate = 2")?;
        let rate = if matches!(rate.value, Value::Text(_)) { None } else { Some(rate.number(RATES)? * growth) };
        Ok(Self { rate, growth, start: table.number("start")?, together: None, party: 1 })
    }

    /// The second before which the group's nth agent does not enter.
    pub fn earliest(&self, n: u32) -> f64 {
        self.start + self.rate.map_or(0.0, |rate| f64::from(n - n % self.party) / rate)
    }
}

impl Group {
    /// The label of the ties by which the group's agents enter as parties.
    pub fn arrives_with(&self) -> Option<usize> {
        self.arrivals?.together
    }
}

/// Reads each group's `arrivals.together`, once the ties are known.
pub(crate) fn read_parties(entries: &[Entry], scenario: &mut Scenario) -> Result<()> {
    for (number, entry) in entries.iter().enumerate() {
        let Some(node) = entry.node.table()?.inner("arrivals")?.get("together") else { continue };
        let label = node.choice("tie", scenario.ties.iter().map(|tie| tie.name.as_str()))?;
        let (tie, group) = (&scenario.ties[label], &mut scenario.groups[number]);
        if tie.members.0 >> number & 1 == 0 && group.count > 0 {
            let error = node.site.error(format!("the group `{}` has no `{}` ties", group.name, tie.name));
            return Err(error.help(format!("add \"{}\" to `ties.{}.groups`", group.name, tie.name)));
        }
        if let Some(arrivals) = &mut group.arrivals {
            (arrivals.together, arrivals.party) = (Some(label), tie.slots.len() as u32 + 1);
        }
    }
    let notes = Vec::from_iter(notes_on_parted_circles(scenario));
    scenario.notes.extend(notes);
    Ok(())
}

fn notes_on_parted_circles(scenario: &Scenario) -> impl Iterator<Item = String> {
    let is_one_by_one = |group: &&Group| group.regulars() > 1 && group.arrivals.is_some_and(|it| it.together.is_none());
    scenario.ties.iter().filter_map(move |tie| {
        let names = tie.members.of(&scenario.groups).filter(is_one_by_one).map(|group| format!("`{}`", group.name));
        let names = Vec::from_iter(names).join(", ");
        (!names.is_empty()).then(|| {
            format!(
                "{names} arrive one by one, so the members of a `{0}` come in at different times; \
                 add `together = \"{0}\"` to `arrivals` to let them in side by side",
                tie.name
            )
        })
    })
}
