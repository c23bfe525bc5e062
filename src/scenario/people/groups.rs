//! The `[groups.NAME]` tables.

use std::ops::RangeInclusive;

use super::{
    arrivals::Arrivals,
    headcount::Headcount,
    traits::{Facets, Traits},
    variables::{Parameter, Variable},
};
use crate::{
    columns::{Columns, MOOD, NOBODY, Role, TRAITS},
    error::{Result, Site},
    scenario::{
        Scenario,
        ground::places::{self, Place},
        language::{names, spread::Spread, vocabulary::GroupColumns},
        source::{
            document::{Entry, Node, Table},
            keys::MAX_SECONDS,
        },
    },
};

/// A set of groups is a bit mask in one `u32`.
pub(crate) const MAX_GROUPS: usize = 32;
/// The most variables, and the most kinds of own spot, over all groups.
pub(crate) const MAX_COLUMNS: usize = 64;
/// In metres a second.
pub(crate) const MAX_SPEED: f64 = 16.0;

const USUAL_SPEEDS: RangeInclusive<f64> = 0.5..=2.2;
const SPEED: Spread = Spread::Normal { mean: 1.34, sd: 0.26, min: *USUAL_SPEEDS.start(), max: *USUAL_SPEEDS.end() };
/// Paige's agents weigh their options again this often, in seconds.
const MOOD_RECONSIDER: f64 = 2.0;
pub(crate) const DECIDERS: [&str; 5] = ["score", "mood", "weighted", "temperament", "plan"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decider {
    Score,
    Mood,
    Weighted,
    Temperament,
    Plan,
}

impl Decider {
    /// In the order of `DECIDERS`.
    const ALL: [Self; 5] = [Self::Score, Self::Mood, Self::Weighted, Self::Temperament, Self::Plan];

    pub fn name(self) -> &'static str {
        DECIDERS[self as usize]
    }

    /// Whether it is a way to compare the scores of actions. The others give orders, and leave the rest to one of these.
    fn scores(self) -> bool {
        matches!(self, Self::Score | Self::Mood | Self::Weighted)
    }

    fn read_all(table: Table) -> Result<Vec<Self>> {
        let mut all: Vec<Self> = Vec::new();
        for node in table.read("decider", Node::one_or_more)?.unwrap_or_default() {
            let decider = Self::ALL[node.choice("decider", DECIDERS)?];
            if let Some(rival) = all.iter().find(|&&it| it == decider || (it.scores() && decider.scores())) {
                let error = node.site.error(format!("the list already has `{}`", rival.name()));
                return Err(error.help("list `temperament`, `plan`, and at most one of `score`, `weighted` and `mood`"));
            }
            all.push(decider);
        }
        Ok(if all.is_empty() { vec![Self::Score] } else { all })
    }
}

/// Somewhere on the map, by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Where {
    Place(usize),
    /// The agent's own spot, which is in this column.
    Own(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub name: String,
    /// The names of the `[group_sets]` that it is in.
    pub sets: Vec<String>,
    pub count: u32,
    /// How many of `count` are held in reserve until a program adds them. They have the last ids.
    pub spare: u32,
    /// None for anywhere in the largest connected area.
    pub spawn: Option<Where>,
    pub spawn_site: Site,
    pub arrivals: Option<Arrivals>,
    pub traits: Traits,
    pub facets: Facets,
    /// Whether the group is a single agent, whom formulas know by the group's name.
    pub is_actor: bool,
    /// The id of the actor whom the group's agents advise.
    pub leader: Option<u32>,
    /// The goals that an agent gets if it has none when it starts in this group or joins it.
    pub goals: Vec<usize>,
    /// The columns of flags such as tags, each with the share of the group that has the flag at the start.
    pub shares: Vec<(usize, f64)>,
    /// The places that only part of the group knows of at the start, each with the share that does.
    pub knows: Vec<(usize, f64)>,
    /// Each column's value at the start. These are all the columns that the group has a value for.
    pub start: Vec<(usize, Spread)>,
    /// The column of each variable that has a rate, with its change per second.
    pub rates: Vec<(usize, f32)>,
    /// For each own spot, its column and the place that it is drawn from.
    pub own: Vec<(usize, usize)>,
    pub deciders: Vec<Decider>,
    /// The seconds between the times at which a busy agent scores its options again; 0 is at every think.
    pub reconsider: f64,
    /// A bonus that is added to the score of the current action, against dithering.
    pub margin: f32,
}

impl Group {
    pub(crate) fn read(
        (number, entry): (usize, &Entry),
        headcount: &Headcount,
        places: &[Place],
        parameters: &[Parameter],
        columns: &mut Columns,
    ) -> Result<Self> {
        let table = entry.node.table()?;
        let deciders = Decider::read_all(table)?;
        let reconsider = if deciders.contains(&Decider::Mood) { MOOD_RECONSIDER } else { 0.0 };
        let speed = table.read("speed", |node| Spread::read(node, 0.1..=MAX_SPEED, USUAL_SPEEDS))?;
        let mut group = Self {
            name: entry.key.clone(),
            sets: Vec::new(),
            count: headcount.counts[number] as u32,
            spare: headcount.spares[number] as u32,
            arrivals: table.read("arrivals", |node| Arrivals::read(node, table, headcount.growth))?,
            traits: headcount.traits[number].0.clone(),
            facets: headcount.traits[number].1.clone(),
            is_actor: headcount.is_actor[number],
            leader: None,
            goals: Vec::new(),
            shares: Vec::new(),
            knows: table
                .named("knows", places::MAX_PLACES)?
                .iter()
                .map(|entry| read_known(entry, places))
                .collect::<Result<_>>()?,
            spawn: None,
            spawn_site: table.get("spawn").map_or(&entry.site, |node| &node.site).clone(),
            start: vec![(columns.index_of("free_speed"), speed.unwrap_or(SPEED))],
            rates: Vec::new(),
            own: Vec::new(),
            deciders,
            margin: table.number("margin")? as f32,
            reconsider: table.number_or("reconsider", 0.0..=MAX_SECONDS, reconsider)?,
        };
        group.start.extend(TRAITS.map(|name| columns.index_of(name)).into_iter().zip(group.traits.spreads));
        let mood = table.read("mood", |node| node.table())?;
        for axis in MOOD {
            let spread = mood.and_then(|mood| mood.get(axis)).map(|node| Spread::read(node, -1.0..=1.0, -1.0..=1.0));
            group.start.push((columns.index_of(axis), spread.transpose()?.unwrap_or(Spread::fixed(0.0))));
        }
        for variable in table.named("variables", MAX_COLUMNS)? {
            names::check_new(
                variable,
                parameters.iter().map(|parameter| parameter.name.as_str()).chain(columns.optional_names()),
            )?;
            group.read_variable(variable, columns)?;
        }
        for own in table.named("own", MAX_COLUMNS)? {
            if places::names(places).any(|name| name == own.key) {
                return Err(own
                    .site
                    .error(format!("`{}` is already the name of a place", own.key))
                    .help("rename one of them"));
            }
            let (column, place) =
                (declare(columns, own, Role::Spots)?, places::with_spots(&own.node, places, "place")?);
            places::check_given(&own.node, &places[place])?;
            group.own.push((column, place));
        }
        let own = group.own.iter().map(|&(column, _)| column);
        group.spawn = table.read("spawn", |node| read_where(node, places, own, columns))?;
        Ok(group)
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
        let column = declare(columns, entry, Role::Variables)?;
        if holds_agent {
            columns.declare_agent(&entry.key, Role::Variables);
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

    pub fn decides_by(&self, decider: Decider) -> bool {
        self.deciders.contains(&decider)
    }

    /// The number of agents that are not spare.
    pub fn regulars(&self) -> u32 {
        self.count - self.spare
    }

    /// Whether the group has this variable or own spot.
    pub fn has(&self, column: usize) -> bool {
        self.start.iter().any(|start| start.0 == column) || self.own.iter().any(|own| own.0 == column)
    }
}

fn read_known(entry: &Entry, places: &[Place]) -> Result<(usize, f64)> {
    Ok((places::with_area(&entry.key_as_text(), places, "`knows`")?, entry.node.number(0.0..=1.0)?))
}

fn declare(columns: &mut Columns, entry: &Entry, role: Role) -> Result<usize> {
    let column = columns.declare(&entry.key, role);
    if columns.iter().filter(|column| column.role == role).count() > MAX_COLUMNS {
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
    places.get(index).map_or(Ok(()), |place| places::check_given(node, place))?;
    Ok(index.checked_sub(places.len()).map_or(Where::Place(index), |index| Where::Own(own[index])))
}

impl Scenario {
    /// Whether any group has this decider.
    pub(crate) fn decides_by(&self, decider: Decider) -> bool {
        self.groups.iter().any(|group| group.decides_by(decider))
    }

    pub(crate) fn group_columns(&self) -> Vec<GroupColumns> {
        let of = |group: &Group| GroupColumns {
            name: group.name.clone(),
            columns: (0..self.columns.len()).filter(|&n| group.has(n)).collect(),
        };
        self.groups.iter().map(of).collect()
    }
}
