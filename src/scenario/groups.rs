//! The `[groups.NAME]` tables.

use std::ops::RangeInclusive;

use super::{
    MAX_AGENTS, MAX_SECONDS,
    document::{Entry, Node, Table, Value},
    names,
    places::{self, Place},
    spread::Spread,
    variables::{Parameter, Variable},
};
use crate::{
    columns::{Columns, Layer, MOOD, NOBODY, TRAITS},
    error::{Error, Result, Site},
};

/// A set of groups is one word.
pub(crate) const MAX_GROUPS: usize = 32;
/// Of variables, and of kinds of own spot, over all groups.
const MAX_COLUMNS: usize = 64;
/// In metres a second.
pub(crate) const MAX_SPEED: f64 = 16.0;

const KEYS: [&str; 11] =
    ["like", "count", "spawn", "speed", "traits", "mood", "variables", "own", "decider", "reconsider", "margin"];
const USUAL_SPEEDS: RangeInclusive<f64> = 0.5..=2.2;
const SPEED: Spread = Spread::Normal { mean: 1.34, sd: 0.26, min: *USUAL_SPEEDS.start(), max: *USUAL_SPEEDS.end() };
const TRAIT: Spread = Spread::Normal { mean: 0.5, sd: 0.18, min: 0.0, max: 1.0 };
/// Paige's agents weigh their options again this often, in seconds.
const MOOD_RECONSIDER: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decider {
    Score,
    Weighted,
    Mood,
}

/// Somewhere on the map, by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Where {
    Place(usize),
    /// The agent's own spot, which is in this column.
    Own(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub name: String,
    pub count: u32,
    /// None for anywhere in the largest connected area.
    pub spawn: Option<Where>,
    pub spawn_site: Site,
    /// Each column's value at the start. These are all the columns that the group has a value for.
    pub start: Vec<(usize, Spread)>,
    /// The change a second of some variables' columns.
    pub rates: Vec<(usize, f32)>,
    /// For each own spot, its column and the place that it is drawn from.
    pub own: Vec<(usize, usize)>,
    pub decider: Decider,
    /// In seconds; 0 is at every think.
    pub reconsider: f64,
    /// What is added to the worth of the action under way.
    pub margin: f32,
}

/// The groups, each with what it lacks of the keys of the earlier group that it is `like`.
pub(super) fn with_likenesses(entries: &[Entry]) -> Result<Vec<Entry>> {
    let mut groups: Vec<Entry> = Vec::new();
    for entry in entries {
        let mut group = entry.clone();
        let model = entry
            .node
            .table(&KEYS)?
            .read("like", |node| node.choice("earlier group", groups.iter().map(|group| group.key.as_str())))?;
        if let Some(model) = model {
            inherit(&mut group.node, &groups[model].node, &["traits", "mood", "variables", "own"]);
        }
        groups.push(group);
    }
    Ok(groups)
}

/// The tables under `merged` take over key by key, and other values whole.
fn inherit(node: &mut Node, model: &Node, merged: &[&str]) {
    let (Value::Table(entries), Value::Table(inherited)) = (&mut node.value, &model.value) else { return };
    for entry in inherited {
        match entries.iter_mut().find(|own| own.key == entry.key) {
            None => entries.push(entry.clone()),
            Some(own) if merged.contains(&entry.key.as_str()) => inherit(&mut own.node, &entry.node, &[]),
            Some(_) => {}
        }
    }
}

/// Each group's count, scaled by the largest remainders so that they add up to `wanted`; and
/// how much that grew the total.
pub(super) fn counts(entries: &[Entry], wanted: Option<u64>) -> Result<(Vec<u64>, f64)> {
    let count = |entry: &Entry| entry.node.table(&KEYS)?.require("count", "count = 100")?.whole(0..=MAX_AGENTS);
    let written: Vec<u64> = entries.iter().map(count).collect::<Result<_>>()?;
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

impl Group {
    pub(super) fn read(
        entry: &Entry,
        count: u32,
        places: &[Place],
        parameters: &[Parameter],
        columns: &mut Columns,
    ) -> Result<Self> {
        let table = entry.node.table(&KEYS)?;
        let (decider, reconsider) =
            match table.read("decider", |node| node.choice("decider", ["score", "mood", "weighted"]))? {
                Some(1) => (Decider::Mood, MOOD_RECONSIDER),
                Some(2) => (Decider::Weighted, 0.0),
                _ => (Decider::Score, 0.0),
            };
        let speed = table.read("speed", |node| Spread::read(node, 0.1..=MAX_SPEED, USUAL_SPEEDS))?;
        let mut group = Self {
            name: entry.key.clone(),
            count,
            spawn: None,
            spawn_site: table.get("spawn").map_or(&entry.site, |node| &node.site).clone(),
            start: vec![(columns.index_of("free_speed"), speed.unwrap_or(SPEED))],
            rates: Vec::new(),
            own: Vec::new(),
            decider,
            margin: table.number_or("margin", 0.0..=1e15, 0.0)? as f32,
            reconsider: table.number_or("reconsider", 0.0..=MAX_SECONDS, reconsider)?,
        };
        group.read_layer(table.get("traits"), &TRAITS, 0.0..=1.0, TRAIT, columns)?;
        group.read_layer(table.get("mood"), &MOOD, -1.0..=1.0, Spread::fixed(0.0), columns)?;
        for variable in table.named("variables", MAX_COLUMNS)? {
            names::check_new(variable, parameters.iter().map(|parameter| parameter.name.as_str()))?;
            group.read_variable(variable, columns)?;
        }
        for own in table.named("own", MAX_COLUMNS)? {
            if places::names(places).any(|name| name == own.key) {
                return Err(own
                    .site
                    .error(format!("`{}` is already the name of a place", own.key))
                    .help("rename one of them"));
            }
            group.own.push((declare(columns, own, Layer::Spots)?, places::with_spots(&own.node, places, "place")?));
        }
        let own = group.own.iter().map(|&(column, _)| column);
        group.spawn = table.read("spawn", |node| read_where(node, places, own, columns))?;
        Ok(group)
    }

    fn read_layer(
        &mut self,
        node: Option<&Node>,
        names: &[&str],
        range: RangeInclusive<f64>,
        default: Spread,
        columns: &Columns,
    ) -> Result<()> {
        let table = node.map(|node| node.table(names)).transpose()?;
        for name in names {
            let given = table.and_then(|table| table.get(name));
            let spread = given.map_or(Ok(default), |node| Spread::read(node, range.clone(), range.clone()))?;
            self.start.push((columns.index_of(name), spread));
        }
        Ok(())
    }

    fn read_variable(&mut self, entry: &Entry, columns: &mut Columns) -> Result<()> {
        let variable = Variable::read(&entry.node)?;
        let holds_agent = matches!(variable, Variable::Agent | Variable::Nearest(_));
        let is_sensed = matches!(variable, Variable::Count(_) | Variable::Nearest(_));
        if columns
            .variable(&entry.key)
            .is_some_and(|n| (columns[n].holds_agent, columns[n].is_sensed) != (holds_agent, is_sensed))
        {
            return Err(entry
                .site
                .error(format!("in an earlier group `{}` is another kind of variable", entry.key))
                .help("rename one of them"));
        }
        let column = declare(columns, entry, Layer::Variables)?;
        if holds_agent {
            columns.declare_agent(&entry.key, Layer::Variables);
        }
        if is_sensed {
            columns.mark_sensed(column);
        }
        let mut start = Spread::fixed(if holds_agent { NOBODY } else { 0.0 });
        if let Variable::Number(course) = variable {
            self.rates.extend((course.rate != 0.0).then_some((column, course.rate)));
            start = course.start;
        }
        self.start.push((column, start));
        Ok(())
    }

    /// Whether the group has this variable or own spot.
    pub fn has(&self, column: usize) -> bool {
        self.start.iter().any(|start| start.0 == column) || self.own.iter().any(|own| own.0 == column)
    }
}

fn declare(columns: &mut Columns, entry: &Entry, layer: Layer) -> Result<usize> {
    let column = columns.declare(&entry.key, layer);
    if columns.iter().filter(|column| column.layer == layer).count() > MAX_COLUMNS {
        let message = format!("the groups together can have at most {MAX_COLUMNS} of these");
        return Err(entry.site.error(message).help("use the same names in several groups"));
    }
    Ok(column)
}

/// Reads the name of a place, or of one of the `own` columns.
fn read_where(node: &Node, places: &[Place], own: impl Iterator<Item = usize>, columns: &Columns) -> Result<Where> {
    let own: Vec<usize> = own.collect();
    let index =
        node.choice("place", places::names(places).chain(own.iter().map(|&column| columns[column].name.as_str())))?;
    Ok(index.checked_sub(places.len()).map_or(Where::Place(index), |index| Where::Own(own[index])))
}

/// Some of a scenario's groups.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GroupSet(pub u32);

impl GroupSet {
    /// Those in a table's `groups`, or all.
    pub(super) fn read(table: Table, groups: &[Group]) -> Result<Self> {
        let Some(node) = table.get("groups") else { return Ok(Self(u32::MAX)) };
        let bit = |item: &Node| Ok(1 << item.choice("group", groups.iter().map(|group| group.name.as_str()))?);
        node.one_or_more()?.iter().try_fold(Self(0), |set, item| bit(item).map(|bit: u32| Self(set.0 | bit)))
    }

    pub fn of(self, groups: &[Group]) -> impl Iterator<Item = &Group> {
        groups.iter().enumerate().filter(move |(index, _)| self.0 >> index & 1 == 1).map(|(_, group)| group)
    }
}
