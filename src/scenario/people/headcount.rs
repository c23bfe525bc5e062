//! What has to be known of the groups before anything else is read, since maps and places grow with them.

use super::traits::{self, Facets, Traits};
use crate::{
    error::{Error, Result},
    scenario::{
        MAX_AGENTS,
        source::document::{Entry, Node, Value},
    },
};

pub(crate) const MAX_ACTORS: usize = 8;

pub(crate) struct Headcount {
    /// Each group's size. It includes the spares, which are not scaled.
    pub counts: Vec<u64>,
    pub spares: Vec<u64>,
    pub is_actor: Vec<bool>,
    pub traits: Vec<(Traits, Facets)>,
    /// The population divided by the population that the file gives, both without the actors.
    pub growth: f64,
}

impl Headcount {
    pub fn take(entries: &[Entry], wanted: Option<u64>, notes: &mut Vec<String>) -> Result<Self> {
        let (mut written, mut spares, mut is_actor, mut all_traits) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for entry in entries {
            let table = entry.node.table()?;
            let (traits, facets) =
                (Traits::read(table.get("traits"), notes)?, Facets::read(table.get("facets"), notes)?);
            is_actor.push(table.truth("actor")?);
            written.push(match facets.rows().or(traits.rows()) {
                _ if is_actor.ends_with(&[true]) => {
                    ["count", "spare"]
                        .into_iter()
                        .try_for_each(|key| table.forbid(key, "is not for an actor, who is one"))?;
                    0
                }
                Some(rows) if table.get("count").is_none() => rows,
                _ => table.require("count", "count = 100")?.whole(0..=MAX_AGENTS)?,
            });
            spares.push(table.read("spare", |node| node.whole(0..=MAX_AGENTS))?.unwrap_or(0));
            all_traits.push((traits, facets));
            if is_actor.iter().filter(|&&is_actor| is_actor).count() > MAX_ACTORS {
                return Err(entry
                    .site
                    .error(format!("a scenario has at most {MAX_ACTORS} actors"))
                    .help("make this a group with `count = 1`"));
            }
        }
        let actors = is_actor.iter().map(|&is_actor| u64::from(is_actor)).sum();
        let too_few = || Error::input(format!("the scenario's actors alone are {actors}")).help("use more agents");
        let (counts, growth) =
            scaled(written, wanted.map(|wanted| wanted.checked_sub(actors).ok_or_else(too_few)).transpose()?)?;
        let counts = (0..counts.len()).map(|n| counts[n] + spares[n] + u64::from(is_actor[n])).collect();
        Ok(Self { counts, spares, is_actor, traits: all_traits, growth })
    }
}

/// Scales the counts to add up to `wanted`, by the largest remainder method. Also returns the factor of growth.
fn scaled(written: Vec<u64>, wanted: Option<u64>) -> Result<(Vec<u64>, f64)> {
    let total: u64 = written.iter().sum();
    let Some(wanted) = wanted.filter(|&wanted| wanted != total) else { return Ok((written, 1.0)) };
    if total == 0 {
        return Err(Error::input("every group is empty, so none can be scaled").help("give a group a `count` above 0"));
    }
    let share = |group: usize| u128::from(written[group]) * u128::from(wanted);
    let mut scaled: Vec<u64> = (0..written.len()).map(|group| (share(group) / u128::from(total)) as u64).collect();
    let mut order: Vec<usize> = (0..written.len()).collect();
    order.sort_by_key(|&group| std::cmp::Reverse(share(group) % u128::from(total)));
    for &group in &order[..(wanted - scaled.iter().sum::<u64>()) as usize] {
        scaled[group] += 1;
    }
    Ok((scaled, wanted as f64 / total as f64))
}

/// The groups, each with the keys that it inherits from the earlier group that its `like` names.
pub(crate) fn with_likenesses(entries: &[Entry]) -> Result<Vec<Entry>> {
    let mut groups: Vec<Entry> = Vec::new();
    for entry in entries {
        let mut group = entry.clone();
        let model = entry
            .node
            .table()?
            .read("like", |node| node.choice("earlier group", groups.iter().map(|group| group.key.as_str())))?;
        if let Some(model) = model {
            inherit(&mut group.node, &groups[model].node);
        }
        groups.push(group);
    }
    Ok(groups)
}

/// A table other than `arrivals` is inherited key by key. Any other value is inherited whole.
fn inherit(group: &mut Node, model: &Node) {
    let (Value::Table(entries), Value::Table(inherited)) = (&mut group.value, &model.value) else { return };
    // `actor` is never inherited, and an actor inherits neither `count` nor `spare`.
    let is_actor = entries.iter().any(|own| own.key == "actor" && matches!(own.node.value, Value::Truth(true)));
    let is_inherited = |key: &str| !(key == "actor" || (is_actor && ["count", "spare"].contains(&key)));
    for entry in inherited.iter().filter(|entry| is_inherited(&entry.key)) {
        match entries.iter_mut().find(|own| own.key == entry.key) {
            None => entries.push(entry.clone()),
            // Traits or facets with a `file` or a `preset` of their own inherit nothing.
            Some(own) if ["traits", "facets"].contains(&entry.key.as_str()) && own.node.has_key(&traits::SOURCES) => {}
            Some(own) if model.has_table_at(&entry.key) && entry.key != "arrivals" => {
                add_missing(&mut own.node, &entry.node)
            }
            Some(_) => {}
        }
    }
}

fn add_missing(table: &mut Node, model: &Node) {
    let (Value::Table(entries), Value::Table(inherited)) = (&mut table.value, &model.value) else { return };
    for entry in inherited {
        if entries.iter().all(|own| own.key != entry.key) {
            entries.push(entry.clone());
        }
    }
}
