//! The `[places.NAME]` tables.

use std::ops::RangeInclusive;

use glam::{DVec2, Vec2};

use super::{
    looks::Looks,
    service::Service,
    shapes::{self, Shape},
    spot_values,
    waypoints::Waypoints,
    world::World,
};
use crate::{
    error::{Result, Site},
    scenario::{
        language::{
            names,
            scope::Subject,
            spread::{Course, MAX_SHARED},
        },
        source::document::{Entry, Node, Table},
    },
    text::thousands,
    world::{Area, Form, MAX_COORDINATE, terrain::DEAREST},
};

pub(crate) const MAX_PLACES: usize = 256;
/// An agent's beliefs about which doors are shut are one bit each, in one `u32`.
const MAX_DOORS: usize = 32;
pub(crate) const LONGEST_QUEUE: u32 = 255;
pub(super) const USUAL_QUEUE: u64 = 30;
pub(super) const MOST_SERVED: u64 = 1000;
pub(crate) const MAX_SPOTS: u32 = 1 << 22;

const FOR_AREAS: [&str; 6] = ["speed", "cost", "one_way", "door", "obstacle", "wall_look"];
const FOR_SPOTS: [&str; 7] = ["radius", "variables", "capacity", "servers", "queue", "spare", "built"];
pub(crate) const DOOR_STATES: [&str; 2] = ["open", "shut"];
pub(crate) const OBSTACLE_STATES: [&str; 2] = ["present", "absent"];
pub(crate) const COSTS: RangeInclusive<f64> = 0.1..=DEAREST as f64;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Door {
    /// The door's index among the doors.
    pub number: usize,
    pub starts_open: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub name: String,
    pub site: Site,
    pub shape: Shape,
    /// The points of the map that scattered spots are dealt out among, if it has any.
    pub among: Vec<Vec2>,
    /// In metres: an agent this near to a spot has reached it.
    pub radius: f32,
    pub exit: bool,
    /// A multiplier on the speed of agents inside the area.
    pub speed: f32,
    /// The metres of plain floor that a metre of the area counts as, if the file says.
    pub cost: Option<f32>,
    /// The unit direction in which alone the area can be crossed.
    pub one_way: Option<Vec2>,
    pub door: Option<Door>,
    /// For an obstacle, or spots that events build and clear: whether it is there at the start.
    pub starts_built: Option<bool>,
    /// How many more spots a program can add. They come after the given ones.
    pub spare: u32,
    /// Each variable of the spots, with its index in `Scenario::spot_variables`.
    pub variables: Vec<(usize, Course)>,
    /// For each of those, its start value for each spot, or nothing if its course gives that.
    pub lists: Vec<Vec<f64>>,
    /// How many agents can use a spot at once, or 0 for any number.
    pub serves: u32,
    /// How many more can wait at a spot.
    pub queue: u32,
    pub service: Service,
    pub looks: Looks,
    /// If an action patrols the place, the column that holds each agent's next spot.
    pub patrol_column: Option<usize>,
}

impl Place {
    /// `variables` are the names of the variables of all spots so far.
    pub(crate) fn read(
        entry: &Entry,
        earlier: &[Self],
        (world, waypoints): (&World, Option<&Waypoints>),
        growth: f64,
        variables: &mut Vec<String>,
    ) -> Result<Self> {
        let table = entry.node.table()?;
        let (shape, site) = Shape::read(entry, table, earlier, (world, waypoints), growth)?;
        let (keys, why) = match shape {
            Shape::Area(_) => (&FOR_SPOTS[..], "is only for spots"),
            _ => (&FOR_AREAS[..], "is only for a rectangle, a circle or a polygon"),
        };
        for key in keys {
            table.forbid(key, why).map_err(|error| match *key {
                "built" => error.help("for an area, write `obstacle = \"absent\"` or `\"present\"`"),
                "obstacle" => error.help("for spots, write `built = false` or `true`"),
                _ => error,
            })?;
        }
        if table.get("scatter").is_none() {
            ["near", "among"].iter().try_for_each(|key| table.forbid(key, "is only for `scatter`"))?;
        }
        table.one_of(&["door", "obstacle"])?;
        let obstacle = table.read("obstacle", |node| node.choice("state", OBSTACLE_STATES))?;
        let radius = table.number("radius")? as f32;
        let (serves, queue) = read_limit(table)?;
        let place = Self {
            serves,
            queue,
            among: table
                .read("among", |node| Ok(shapes::points_named(node.text()?, world, world.pick(table)?)))?
                .unwrap_or_default(),
            variables: read_variables(table, variables)?,
            lists: spot_values::lists(table, &shape)?,
            exit: table.truth("exit")?,
            speed: table.number("speed")? as f32,
            cost: table.read("cost", |node| node.number(COSTS))?.map(|cost| cost as f32),
            one_way: table.read("one_way", read_direction)?,
            starts_built: obstacle.map(|state| state == 0).or(table.read("built", Node::truth)?),
            spare: table.whole("spare")? as u32,
            door: table.read("door", |node| read_door(node, earlier))?,
            looks: Looks::read(table)?,
            ..Self::plain(&entry.key, site, shape, radius)
        };
        if earlier.iter().chain([&place]).map(|place| u64::from(place.spots())).sum::<u64>() > MAX_SPOTS.into() {
            return Err(place.site.error(format!("a scenario has at most {MAX_SPOTS} spots")).help("scatter fewer"));
        }
        if earlier.len() == MAX_PLACES {
            let message = format!("a scenario has at most {MAX_PLACES} places, with those from its map");
            return Err(entry.site.error(message).help("objects of one name are one place"));
        }
        place.with_service(table, world)
    }

    pub(crate) fn plain(name: &str, site: Site, shape: Shape, radius: f32) -> Self {
        let (name, variables) = (name.to_owned(), Vec::new());
        Self {
            name,
            site,
            shape,
            among: Vec::new(),
            radius,
            exit: false,
            speed: 1.0,
            cost: None,
            one_way: None,
            door: None,
            starts_built: None,
            spare: 0,
            variables,
            lists: Vec::new(),
            serves: 0,
            queue: 0,
            service: Service::default(),
            looks: Looks::default(),
            patrol_column: None,
        }
    }

    /// Whether a point is in the place. Always false for scattered spots, whose positions are not known yet.
    pub fn holds(&self, world: &World, point: Vec2) -> bool {
        match &self.shape {
            Shape::Area(area) => world.is_in(area, point),
            Shape::Listed(spots) => spots.iter().any(|spot| spot.0.distance(point) <= self.radius),
            Shape::Scattered { .. } => false,
        }
    }

    /// The place's name and a short description, such as `hall (rectangle, exit)`.
    pub fn describe(&self) -> String {
        let kind = match (self.door, self.area().map(|area| &area.form)) {
            (Some(door), _) => if door.starts_open { "open door" } else { "shut door" }.to_owned(),
            (_, Some(Form::Rect)) => "rectangle".to_owned(),
            (_, Some(Form::Circle { .. })) => "circle".to_owned(),
            (_, Some(Form::Polygon(_))) => "polygon".to_owned(),
            _ if self.given_spots() == 1 => "1 spot".to_owned(),
            _ => format!("{} spots", thousands(self.given_spots().into())),
        };
        let built = match (self.starts_built, self.area()) {
            (Some(true), Some(_)) => Some("obstacle"),
            (Some(false), Some(_)) => Some("absent obstacle"),
            (Some(false), None) => Some("not built"),
            _ => None,
        };
        let words = [
            Some(kind),
            built.map(str::to_owned),
            (!self.among.is_empty()).then(|| format!("among {} of the map", thousands(self.among.len() as u64))),
            (self.spare > 0).then(|| format!("{} spare", thousands(self.spare.into()))),
            (self.speed != 1.0).then(|| format!("speed x{}", self.speed)),
            self.cost.map(|cost| format!("cost x{cost}")),
            self.one_way.map(|_| "one-way".to_owned()),
            self.service.ride.as_ref().map(|ride| format!("takes {} every {} s", ride.batch, ride.cycle)),
            self.exit.then(|| "exit".to_owned()),
        ];
        format!("{} ({})", self.name, Vec::from_iter(words.into_iter().flatten()).join(", "))
    }

    /// Whether the place's spots have state on the GPU: users, a queue or variables.
    pub fn has_records(&self) -> bool {
        self.serves > 0 || !self.variables.is_empty()
    }

    pub fn area(&self) -> Option<&Area> {
        if let Shape::Area(area) = &self.shape { Some(area) } else { None }
    }

    pub fn is_obstacle(&self) -> bool {
        self.starts_built.is_some() && self.area().is_some()
    }

    /// How many spots the place can have at once.
    pub fn spots(&self) -> u32 {
        self.given_spots() + self.spare
    }

    /// How many spots the file gives the place.
    pub fn given_spots(&self) -> u32 {
        match &self.shape {
            Shape::Area(_) => 0,
            Shape::Listed(spots) => spots.len() as u32,
            Shape::Scattered { count, .. } => *count,
        }
    }
}

fn read_door(node: &Node, earlier: &[Place]) -> Result<Door> {
    let number = earlier.iter().filter(|place| place.door.is_some()).count();
    if number == MAX_DOORS {
        return Err(node
            .site
            .error(format!("a scenario has at most {MAX_DOORS} doors"))
            .help("one that never shuts need not be a door"));
    }
    Ok(Door { number, starts_open: node.choice("state", DOOR_STATES)? == 0 })
}

fn read_direction(node: &Node) -> Result<Vec2> {
    let direction = DVec2::from(node.numbers(-MAX_COORDINATE..=MAX_COORDINATE, "[x, y]")?).try_normalize();
    let error = || node.site.error("this direction has no length").help("`[1, 0]` is towards greater x");
    direction.map(|direction| direction.as_vec2()).ok_or_else(error)
}

fn read_limit(table: Table) -> Result<(u32, u32)> {
    if table.get("servers").or(table.get("ride")).is_none() {
        table.forbid("queue", "is only for `servers` or a `ride`")?;
    }
    let Some(Entry { key, node, .. }) = table.one_of(&["capacity", "servers"])? else { return Ok((0, 0)) };
    if table.truth("exit")? {
        table.forbid(key, "is not for an exit, which agents take at once")?;
    }
    let usual = if key == "servers" { USUAL_QUEUE } else { 0 };
    let queue = table.read("queue", |node| node.whole(0..=LONGEST_QUEUE.into()))?.unwrap_or(usual);
    Ok((node.whole(1..=MOST_SERVED)? as u32, queue as u32))
}

fn read_variables(table: Table, all: &mut Vec<String>) -> Result<Vec<(usize, Course)>> {
    let read = |entry: &Entry| {
        names::check_word(entry)?;
        if ["queue", "users"].contains(&entry.key.as_str()) {
            return Err(names::already_taken(entry));
        }
        let number = all.iter().position(|name| *name == entry.key).unwrap_or(all.len());
        if number == MAX_SHARED {
            return Err(entry
                .site
                .error(format!("the places together can have at most {MAX_SHARED} variables"))
                .help("use the same names in several"));
        }
        all.extend((number == all.len()).then(|| entry.key.clone()));
        Ok((number, spot_values::course(&entry.node)?))
    };
    table.named("variables", MAX_SHARED)?.iter().map(read).collect()
}

/// The subject of a formula about a spot of any of these places. It has only what all of them have.
pub(crate) fn subject(places: &[&Place]) -> Subject {
    let variables_of = |place: &&Place| place.variables.iter().map(|variable| 1 << variable.0).sum::<u32>();
    let variables = places.iter().map(variables_of).fold(u32::MAX, |all, more| all & more);
    Subject::Spot { variables, limited: places.iter().all(|place| place.serves > 0), place: None }
}

pub(crate) fn names(places: &[Place]) -> impl Iterator<Item = &str> {
    places.iter().map(|place| place.name.as_str())
}

/// The place that `node` names, which must be a set of spots.
pub(crate) fn with_spots(node: &Node, places: &[Place], what: &str) -> Result<usize> {
    let index = node.choice(what, names(places))?;
    if places[index].spots() == 0 {
        let message = format!("`{}` is an area, and has no spots", places[index].name);
        return Err(node.site.error(message).help("name a place with `spots` or `scatter`"));
    }
    Ok(index)
}

/// Refuses a place that has only spare spots, for a use that needs some from the start.
pub(crate) fn check_given(node: &Node, place: &Place) -> Result<()> {
    if place.area().is_none() && place.given_spots() == 0 {
        let error = node.site.error(format!("`{}` has no spots at the start", place.name));
        return Err(error.help("give it some with `spots` or `scatter`"));
    }
    Ok(())
}

/// The place that `node` names, which must be an area. `what` names the use that needs an area, for the error.
pub(crate) fn with_area(node: &Node, places: &[Place], what: &str) -> Result<usize> {
    let index = node.choice("place", names(places))?;
    if places[index].area().is_none() {
        let message = format!("`{}` is a place of spots, and {what} is only for areas", places[index].name);
        return Err(node.site.error(message).help("name a place with a `rect`, a `circle` or a `polygon`"));
    }
    Ok(index)
}
