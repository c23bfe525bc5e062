//! The shape of a place, from its table or from the map's objects.

use glam::{DVec2, Vec2};

use super::{
    places::{self, MAX_SPOTS, Place},
    waypoints::{self, Waypoints},
    world::World,
};
use crate::{
    error::{Error, Result, Site, shorten},
    scenario::source::document::{Entry, Node, Table, Value},
    world::{
        Area, MAX_COORDINATE, Rect,
        maps::{Figure, Object},
        polygons::{self, Ring},
        stack::{Pick, Storey},
    },
};

const KEYS: [&str; 6] = ["rect", "circle", "polygon", "spots", "scatter", "waypoint"];
/// The most edges of one polygon. Every walker near the place tests them all.
const MOST_EDGES: usize = 1024;

#[derive(Clone, Debug)]
pub(crate) enum Shape {
    /// The area's bounds are clipped to the world's.
    Area(Area),
    Listed(Vec<(Vec2, Site)>),
    /// `near` is the place in whose neighbourhood the spots fall.
    Scattered {
        /// How many spots there are, with the listed ones.
        count: u32,
        /// The first spots, whose positions the file gives.
        listed: Vec<(Vec2, Site)>,
        near: Option<usize>,
        /// The ground that they fall on, if not anywhere.
        storey: Option<Storey>,
    },
}

impl Shape {
    /// Also returns where in the file the shape is written.
    pub(crate) fn read(
        entry: &Entry,
        table: Table,
        earlier: &[Place],
        (world, waypoints): (&World, Option<&Waypoints>),
        growth: f64,
    ) -> Result<(Self, Site)> {
        let (has_spare, pick) = (table.whole("spare")? > 0, world.pick(table)?);
        // `spots` can go with `scatter`, whose first spots they then are.
        let first = table.get("spots").filter(|_| table.get("scatter").is_some());
        let keys = Vec::from_iter(KEYS.into_iter().filter(|&key| key != "spots" || first.is_none()));
        let Some(Entry { key, node, .. }) = table.one_of(&keys)? else {
            if has_spare && !object_names(world).contains(&entry.key.as_str()) {
                return Ok((Self::Listed(Vec::new()), entry.site.clone()));
            }
            let shape = Self::of_objects(entry, world, pick)
                .map_err(|error| error.because(format!("the map's `{}`", entry.key), &entry.site));
            return Ok((shape?, entry.site.clone()));
        };
        let within = |area: Result<Area>| {
            area.and_then(|area| Self::within(area, world, pick))
                .map_err(|error| error.because(format!("this {key}"), &node.site))
        };
        let listed = || node.list("[[x, y], [x, y]]").and_then(|_| node.one_or_more());
        let shape = match key.as_str() {
            "rect" => within(read_rect(node, world))?,
            "circle" => within(read_circle(node, world))?,
            "polygon" => {
                let points = listed()?.iter().map(|item| world.point(item)).collect::<Result<_>>()?;
                within(polygon(&[Ring { points, is_hole: false }], world))?
            }
            "spots" if has_spare && node.list("[[x, y], [x, y]]")?.is_empty() => Self::Listed(Vec::new()),
            "spots" => Self::Listed(read_spots(node, world, pick)?),
            "waypoint" => {
                let waypoints =
                    waypoints.ok_or_else(|| node.site.error("there are no waypoints").help("add `[waypoints]`"))?;
                let spot = |item: &Node| Ok((waypoints.graph.points[waypoints.named(item)?], item.site.clone()));
                Self::Listed(node.one_or_more()?.iter().map(spot).collect::<Result<_>>()?)
            }
            _ => Self::Scattered {
                storey: match pick == Pick::default() {
                    true => None,
                    false => {
                        let whole = Area::rect(Rect { min: Vec2::ZERO, max: world.plan_size() });
                        world.storey(&whole, pick).map_err(|error| error.because("this place", &entry.site))?
                    }
                },
                count: (node.whole(1..=MAX_SPOTS.into())? as f64 * growth).round().max(1.0) as u32,
                listed: first.map_or(Ok(Vec::new()), |first| read_spots(first, world, pick))?,
                near: table.read("near", |node| {
                    let near = places::with_spots(node, earlier, "earlier place")?;
                    places::check_given(node, &earlier[near]).map(|()| near)
                })?,
            },
        };
        let shape = match shape {
            Self::Scattered { listed, .. } if (node.whole(1..=MAX_SPOTS.into())? as usize) < listed.len() => {
                let message = format!("`scatter` is the number of all the spots, and `spots` lists {}", listed.len());
                return Err(node.site.error(message).help(format!("make it at least {}", listed.len())));
            }
            Self::Scattered { count, listed, .. } if count as usize <= listed.len() => Self::Listed(listed),
            shape => shape,
        };
        Ok((shape, node.site.clone()))
    }

    /// The spots whose positions are known before any are scattered. They are the place's first.
    pub(crate) fn listed(&self) -> &[(Vec2, Site)] {
        match self {
            Self::Area(_) => &[],
            Self::Listed(listed) | Self::Scattered { listed, .. } => listed,
        }
    }

    /// All the map's objects of one name make one place: points and paths are its spots, and other figures its area.
    /// A floor in `pick` leaves out those of other floors.
    fn of_objects(entry: &Entry, world: &World, pick: Pick) -> Result<Self> {
        let is_meant =
            |object: &&Object| object.name == entry.key && pick.floor.is_none_or(|it| object.floor == Some(it));
        let named = Vec::from_iter(world.objects.iter().filter(is_meant));
        let pick_for = |object: &Object| Pick { floor: object.floor, elevation: pick.elevation.or(object.elevation) };
        let figures: Vec<Figure> = named.iter().map(|object| object.figure.clone()).collect::<Result<_>>()?;
        let rings = Vec::from_iter(figures.iter().filter_map(|figure| match figure {
            Figure::Ring(ring) => Some(ring.clone()),
            Figure::Points(_) => None,
        }));
        if figures.is_empty() {
            let error = entry.site.error(format!("the place `{}` has no shape", entry.key));
            let help = "add `rect = [x0, y0, x1, y1]`, `circle`, `polygon`, `spots = [[x, y]]` or `scatter = 100`";
            return Err(error.help(help).suggest(&entry.key, object_names(world)));
        }
        match rings.len() {
            0 => {
                let points =
                    figures.iter().zip(&named).flat_map(|it| it.0.points().iter().map(|point| (point, pick_for(it.1))));
                let spot = |(point, pick): (&DVec2, Pick)| Ok((settle(*point, world, pick)?, entry.site.clone()));
                Ok(Self::Listed(points.map(spot).collect::<Result<_>>()?))
            }
            all if all == figures.len() => {
                /// In metres.
                const STOREY: f32 = 2.0;
                let first = pick_for(named[0]);
                let rise = |other: Pick| other.elevation.zip(first.elevation).map_or(0.0, |it| (it.0 - it.1).abs());
                if named.iter().map(|it| pick_for(it)).any(|other| other.floor != first.floor || rise(other) > STOREY) {
                    let help = "an area is on one floor; give them different names, or give the place a `floor` or an `elevation`";
                    return Err(Error::input("its objects are on several floors").help(help));
                }
                Self::within(polygon(&rings, world)?, world, first)
            }
            _ => Err(Error::input("some of its objects are points or paths, and others are areas")
                .help("give them two names")),
        }
    }

    fn within(area: Area, world: &World, pick: Pick) -> Result<Self> {
        let whole = Rect { min: Vec2::ZERO, max: world.plan_size() };
        if !area.bounds.overlaps(&whole) {
            return Err(Error::input("it is outside the world").help(format!("the world is {:?}", world.bounds())));
        }
        let area = Area {
            bounds: Rect::around([area.bounds.min, area.bounds.max].map(|corner| whole.nearest(corner))),
            ..area
        };
        Ok(Self::Area(Area { storey: world.storey(&area, pick)?, ..area }))
    }
}

fn read_spots(node: &Node, world: &World, pick: Pick) -> Result<Vec<(Vec2, Site)>> {
    let items = node.list("[[x, y], [x, y]]").and_then(|_| node.one_or_more())?;
    items.iter().map(|item| Ok((read_spot(item, world, pick)?, item.site.clone()))).collect()
}

/// Reads `[x, y]`, or `[x, y, z]`.
fn read_spot(node: &Node, world: &World, pick: Pick) -> Result<Vec2> {
    let has_height = matches!(&node.value, Value::List(numbers) if numbers.len() == 3) && world.stack().is_some();
    let (point, elevation) = if has_height {
        let numbers: [f64; 3] = node.numbers(-MAX_COORDINATE..=MAX_COORDINATE, "[x, y, z]")?;
        (world.local(&numbers), Some(numbers[2] as f32))
    } else {
        (world.point(node)?, pick.elevation)
    };
    settle(point, world, Pick { elevation, ..pick }).map_err(|error| error.at(&node.site))
}

pub(super) fn settle(point: DVec2, world: &World, pick: Pick) -> Result<Vec2> {
    world.settle(point.as_vec2(), pick, false).ok_or_else(|| {
        let at = world.origin + point;
        Error::input(format!("the spot at {:.1}, {:.1} is in a wall or outside the world", at.x, at.y))
            .help("move it onto open ground, and check its floor")
    })
}

fn read_rect(node: &Node, world: &World) -> Result<Area> {
    const FORM: &str = "[x0, y0, x1, y1]";
    let corners = world.points::<4>(node, FORM)?;
    let (min, max) = (corners[0].as_vec2(), corners[1].as_vec2());
    if min.cmpge(max).any() {
        let help = format!("write it as `{FORM}`, with x0 < x1 and y0 < y1");
        return Err(node.site.error("this rectangle has no area").help(help));
    }
    Ok(Area::rect(Rect { min, max }))
}

fn read_circle(node: &Node, world: &World) -> Result<Area> {
    const FORM: &str = "[x, y, radius]";
    let numbers: [f64; 3] = node.numbers(-MAX_COORDINATE..=MAX_COORDINATE, FORM)?;
    let radius = node.list(FORM)?[2].number(0.01..=1e5)? * world.stretch;
    Ok(Area::circle(world.local(&numbers).as_vec2(), radius as f32))
}

pub(crate) fn polygon(rings: &[Ring], world: &World) -> Result<Area> {
    match polygons::merge(rings, world.origin)? {
        edges if edges.is_empty() => {
            Err(Error::input("it has no area").help("give it three corners that are not in a line"))
        }
        edges if edges.len() > MOST_EDGES => {
            Err(Error::input(format!("it has {} corners, and the limit is {MOST_EDGES}", edges.len()))
                .help("simplify it"))
        }
        edges => Ok(Area::polygon(edges)),
    }
}

/// The points of the map's objects of one name, without those that are areas or have no ground.
pub(super) fn points_named(name: &str, world: &World, pick: Pick) -> Vec<Vec2> {
    let is_meant = |object: &&Object| object.name == name && pick.floor.is_none_or(|it| object.floor == Some(it));
    let of_object = |object: &Object| {
        let Ok(Figure::Points(points)) = &object.figure else { return Vec::new() };
        let pick = Pick { floor: object.floor, elevation: object.elevation };
        points.iter().filter_map(|point| world.settle(point.as_vec2(), pick, false)).collect()
    };
    world.objects.iter().filter(is_meant).flat_map(of_object).collect()
}

/// The names of the map's objects, in the map's order and without repeats.
pub(crate) fn object_names(world: &World) -> Vec<&str> {
    let mut seen = std::collections::HashSet::new();
    world.objects.iter().map(|object| object.name.as_str()).filter(|name| seen.insert(*name)).collect()
}

/// An empty table for each of the map's objects that the scenario uses as a place without declaring it. The rest
/// are left alone: a level may have thousands, and they need not make sense as places.
pub(crate) fn implied_places(root: Table, world: &World) -> Result<Vec<Entry>> {
    let objects = object_names(world);
    if objects.is_empty() {
        return Ok(Vec::new());
    }
    let keys = |node: Option<&'_ Node>| {
        Vec::from_iter(node.into_iter().flat_map(children).filter_map(|child| child.0.cloned()))
    };
    let mut declared = [keys(root.get("places")), keys(root.get("signals"))].concat();
    let mut mentions = Vec::from_iter(keys(root.get("rooms")).into_iter().map(|entry| (entry.key, entry.site)));
    let profiles = root.inner("routes")?.get("profiles");
    let sections =
        ["places", "groups", "actions", "events", "measures", "decisions"].into_iter().filter_map(|key| root.get(key));
    for (key, node) in sections.chain(profiles).flat_map(children).flat_map(|item| children(item.1)) {
        let names = match key.map_or("", |entry| entry.key.as_str()) {
            "go" | "patrol" | "spawn" | "place" | "near" => node.one_or_more()?.iter().collect(),
            "ride" => {
                let named = children(node).into_iter().filter(|it| it.0.is_some_and(|it| it.key == "lets_off_at"));
                named.map(|child| child.1).collect()
            }
            "own" => {
                declared.extend(keys(Some(node)));
                children(node).into_iter().map(|child| child.1).collect()
            }
            "knows" | "costs" => {
                mentions.extend(keys(Some(node)).into_iter().map(|entry| (entry.key, entry.site)));
                Vec::new()
            }
            _ => Vec::new(),
        };
        mentions.extend(
            names.into_iter().filter_map(|name: &Node| Some((name.text().ok()?.to_owned(), name.site.clone()))),
        );
    }
    let mut implied: Vec<Entry> = Vec::new();
    for (name, site) in mentions {
        let is_built_in = (name == waypoints::PLACE && root.get("waypoints").is_some())
            || (name == "pointer" && !objects.contains(&"pointer"));
        if is_built_in || declared.iter().chain(&implied).any(|entry| entry.key == name) {
            continue;
        }
        if !objects.contains(&name.as_str()) {
            let known = declared.iter().map(|entry| entry.key.as_str()).chain(objects);
            return Err(site.error(format!("unknown place `{}`", shorten(&name))).suggest(&name, known));
        }
        let mut node = Node::new(Value::Table(Vec::new()), site.clone());
        node.follow(&root.schema_of("places")["additionalProperties"]);
        implied.push(Entry { key: name, site, node });
    }
    Ok(implied)
}

/// The values in a table or a list. Those of a table come with their entries.
fn children(node: &Node) -> Vec<(Option<&Entry>, &Node)> {
    match &node.value {
        Value::Table(entries) => entries.iter().map(|entry| (Some(entry), &entry.node)).collect(),
        Value::List(items) => items.iter().map(|item| (None, item)).collect(),
        _ => Vec::new(),
    }
}
