//! What a group starts with in the layers that not every scenario has, and its actors.

use super::{
    Decider, Group, Scenario,
    document::{Entry, Node, Table, Value},
    groups::KEYS,
    names,
    spread::Spread,
};
use crate::{
    columns::{
        character::{FACETS, RATES, TEMPERAMENT},
        purpose::QUEUED_GOALS,
    },
    error::Result,
};

const USUAL_RATES: [f64; 2] = [0.1, 0.01];
const USUAL_TEMPERAMENT: Spread = Spread::Normal { mean: 0.5, sd: 0.18, min: 0.0, max: 1.0 };

/// Whether a group needs the columns of temperament.
pub(super) fn has_temperament(group: &Entry) -> bool {
    let says_so = |entry: &Entry| entry.key == "decider" && entry.node.text().is_ok_and(|text| text == "temperament");
    group.node.has_key(&["temperament"]) || group.node.entries().is_ok_and(|entries| entries.iter().any(says_so))
}

impl Scenario {
    /// Each group, with the id of its first agent.
    pub(crate) fn first_ids(&self) -> impl Iterator<Item = (u32, &Group)> {
        let first_ids = self.groups.iter().scan(0, |next, group| Some(std::mem::replace(next, *next + group.count)));
        first_ids.zip(&self.groups)
    }

    pub(crate) fn actors(&self) -> impl Iterator<Item = (u32, &Group)> {
        self.first_ids().filter(|actor| actor.1.is_actor)
    }

    pub(super) fn actor_named(&self, node: &Node) -> Result<u32> {
        let actors = Vec::from_iter(self.actors());
        Ok(actors[node.choice("actor", actors.iter().map(|actor| actor.1.name.as_str()))?].0)
    }

    /// Once all groups are there.
    pub(super) fn read_endowments(&mut self, entries: &[Entry]) -> Result<()> {
        for (n, entry) in entries.iter().enumerate() {
            let table = entry.node.table(&KEYS)?;
            if self.groups[n].is_actor {
                names::check_new(entry, self.own_names().chain(self.columns.optional_names()))?;
            }
            let mut start = Vec::new();
            if self.responses.is_some() {
                let columns = (0..RATES.len()).map(|n| self.columns.facet(FACETS.len() + n));
                start.extend(columns.zip(spreads(table, "elasticity", &RATES, |n| Spread::fixed(USUAL_RATES[n]))?));
            }
            if self.columns.find(TEMPERAMENT[0]).is_some() {
                let columns = TEMPERAMENT.iter().map(|name| self.columns.index_of(name));
                start.extend(columns.zip(spreads(table, "temperament", &TEMPERAMENT, |_| USUAL_TEMPERAMENT)?));
            }
            let tags = Vec::from_iter(self.tags.iter().map(|tag| tag.name.clone()));
            let kinds = [("tag", &tags), ("fact", &self.facts), ("quirk", &self.quirk_names)];
            let tags = kinds
                .into_iter()
                .map(|(kind, names)| self.read_shares(table, kind, names))
                .collect::<Result<Vec<_>>>()?
                .concat();
            let leader = table.read("leader", |node| self.read_leader(node, n, entries))?;
            let goals = table.read("goals", Node::one_or_more)?.unwrap_or_default();
            if let Some(misfit) = goals.get(if self.groups[n].decider == Decider::Plan { QUEUED_GOALS } else { 0 }) {
                let message = format!("a group can start with {QUEUED_GOALS} goals, and only if it plans");
                return Err(misfit.site.error(message).help("it needs `decider = \"plan\"`"));
            }
            let goals = goals.iter().map(|node| self.goal_named(node)).collect::<Result<_>>()?;
            let group = &mut self.groups[n];
            group.start.extend(start);
            (group.tags, group.leader, group.goals) = (tags, leader, goals);
        }
        Ok(())
    }

    /// The column of each that the group names, with the share that has it.
    fn read_shares(&self, group: Table, kind: &str, names: &[String]) -> Result<Vec<(usize, f64)>> {
        let field = format!("{kind}s");
        let read = |entry: &Entry| {
            let bit = entry.key_as_text().choice(kind, names.iter().map(String::as_str))?;
            let share =
                if let Value::Truth(has) = entry.node.value { f64::from(has) } else { entry.node.number(0.0..=1.0)? };
            Ok((self.columns.index_of(&field) + 1 + bit, share))
        };
        group.named(&field, usize::MAX)?.iter().map(read).collect()
    }

    fn read_leader(&self, node: &Node, group: usize, entries: &[Entry]) -> Result<u32> {
        if self.groups[group].decider != Decider::Temperament {
            return Err(node
                .site
                .error("only a group with a temperament has a leader")
                .help("add `decider = \"temperament\"`"));
        }
        let (leader, name) = (self.actor_named(node)?, node.text()?);
        if entries.iter().any(|entry| entry.key == name && entry.node.has_key(&["leader"])) {
            return Err(node.site.error(format!("`{name}` has a leader too")).help("name an actor who has none"));
        }
        Ok(leader)
    }
}

/// Numbers from 0 to 1, one for each name.
fn spreads(group: Table, key: &str, names: &[&str], usual: impl Fn(usize) -> Spread) -> Result<Vec<Spread>> {
    let table = group.read(key, |node| node.table(names))?;
    let spread = |(n, name)| {
        table.and_then(|table| table.get(name)).map_or(Ok(usual(n)), |node| Spread::read(node, 0.0..=1.0, 0.0..=1.0))
    };
    names.iter().copied().enumerate().map(spread).collect()
}
