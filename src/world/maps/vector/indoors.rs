//! Makes the plan of one floor from features. Polygons are floor unless their tags say that they are wall.

use std::collections::BTreeSet;

use glam::DVec2;
use rstar::{AABB, PointDistance, RTree, primitives::Line};

use super::{
    Bounds, LINE_WALL, LeftOut,
    features::{Feature, Geometry},
    listed,
    region::{self, Region},
    round_trip, sides,
    standing::{CLEARANCE, Standing},
};
use crate::{
    error::{Error, Result, shorten},
    world::{
        maps::{Figure, Level, Object, Options, walls::has_word},
        polygons::Ring,
    },
};

/// The tags whose values say what a feature is.
const KINDS: [&str; 7] = ["indoor", "layer", "type", "kind", "class", "category", "role"];
const WALLS: [&str; 6] = ["wall", "obstacle", "column", "pillar", "barrier", "partition"];
/// In metres.
const DOOR: f64 = 1.0;
const WIDEST_DOOR: f64 = 10.0;

/// `name` is a feature's kind or name, or a tag as `key=value`.
fn is_called(feature: &Feature, name: &str) -> bool {
    let has = |key: &str, wanted: &str| feature.tags.get(key).is_some_and(|value| value.eq_ignore_ascii_case(wanted));
    match name.split_once('=') {
        Some((key, value)) => has(&key.to_lowercase(), value),
        None => KINDS.iter().chain(&["name"]).any(|key| has(key, name)),
    }
}

fn is_wall(feature: &Feature, options: &Options) -> bool {
    let any = |names: &[String]| names.iter().any(|name| is_called(feature, name));
    if !options.walls.layers.is_empty() || any(&options.walkable) {
        return any(&options.walls.layers);
    }
    KINDS.iter().filter_map(|key| feature.tag(key)).any(|kind| has_word(kind, &WALLS))
        || WALLS.iter().any(|name| is_called(feature, name))
        || ["wall", "obstacle"].iter().any(|key| feature.is(key, &["yes", "true", "1"]))
        || (feature.has("barrier") && !feature.is("barrier", &["gate", "kerb", "turnstile", "entrance"]))
}

/// Refuses a name in `walls` or `walkable` that no feature has.
pub fn check_names(features: &[Feature], options: &Options) -> Result<()> {
    let mut names = options.walls.layers.iter().chain(&options.walkable);
    let Some(name) = names.find(|name| !features.iter().any(|it| is_called(it, name))) else { return Ok(()) };
    let kinds = features.iter().flat_map(|it| KINDS.iter().chain(&["name"]).filter_map(|key| it.tag(key)));
    let kinds = BTreeSet::from_iter(kinds);
    let known = if kinds.is_empty() { String::new() } else { format!(", or one of {}", listed(kinds, 30)) };
    Err(Error::input(format!("no feature is `{}`", shorten(name)))
        .help(format!("give a property as `key=value`{known}")))
}

/// Tells which kinds of polygon are floor for want of a choice, if there are several.
pub fn note_on_kinds(features: &[Feature], options: &Options) -> Option<String> {
    let floors = features.iter().filter(|it| it.is_polygon() && !it.has("indoor") && !is_wall(it, options));
    let kinds = BTreeSet::from_iter(floors.map(|it| KINDS.iter().find_map(|key| it.tag(key))));
    (options.walkable.is_empty() && kinds.len() > 1).then(|| {
        let kinds = listed(kinds.into_iter().flatten(), 8);
        format!("all polygons that are not walls are floor, among them {kinds}; `walkable` and `walls` choose")
    })
}

/// Gaps that are narrower than `seam` metres are closed. None if the features have no floor.
pub fn level(features: &[&Feature], options: &Options, seam: f64, left_out: &mut LeftOut) -> Result<Option<Level>> {
    let (walls, others): (Vec<&Feature>, Vec<_>) = features.iter().partition(|it| is_wall(it, options));
    let has_rooms = features.iter().any(|it| it.is("indoor", &["room", "area", "corridor"]));
    let is_walkable = |it: &Feature| match options.walkable.is_empty() {
        // The outline of a whole level takes in its shafts and voids.
        true => !(has_rooms && it.is("indoor", &["level"])),
        false => options.walkable.iter().any(|name| is_called(it, name)),
    };
    let floors = Vec::from_iter(others.iter().copied().filter(|it| it.is_polygon() && is_walkable(it)));
    let Some(bounds) = Bounds::around(floors.iter().flat_map(|it| it.points())) else { return Ok(None) };
    region::check_size(
        bounds,
        "say what its numbers are, with `coordinates = \"degrees\"` or `\"metres\"`, or with `scale`",
    )?;
    let walls = Vec::from_iter(walls.into_iter().filter(|it| it.paths().any(|path| bounds.meets(path))));
    region::check_effort(floors.iter().chain(&walls).flat_map(|it| it.paths()))?;

    let mut floor = Region::of_rings(floors.iter().flat_map(|it| it.rings()));
    if seam > 0.0 {
        floor = floor.grown(seam / 2.0).grown(-seam / 2.0);
    }
    let doors = others.iter().filter(|it| it.has("door") || it.has("entrance") || it.is("indoor", &["door"]));
    let gap = |door: &&Feature| {
        let width = door.number("width").unwrap_or(DOOR).clamp(0.0, WIDEST_DOOR);
        door.point().map(|at| Bounds { min: at, max: at }.grown(width / 2.0).corners())
    };
    let gaps = Vec::from_iter(doors.clone().filter_map(gap));
    let doors = RTree::bulk_load(doors.filter_map(|it| it.point()).map(|at| at.to_array()).collect());
    let mut rooms = Vec::new();
    for room in floors.iter().filter(|it| it.is("indoor", &["room"])) {
        match room.paths().flat_map(|ring| sides(ring)).any(|side| has_door(side, &doors)) {
            true => rooms.extend(room.paths().map(|ring| round_trip(ring))),
            false => left_out.add("the walls of rooms that have no door"),
        }
    }

    let lines = walls.iter().filter_map(|it| Some((it.line()?, it.number("width").unwrap_or(LINE_WALL))));
    let all_walls = Region::of_lines(lines.chain(rooms.iter().map(|room| (room, LINE_WALL))))
        .without(&Region::of_rings(gaps.iter().map(|gap| (gap, false))))
        .with(&Region::of_rings(walls.iter().flat_map(|it| it.rings())));
    let floor = floor.without(&all_walls);
    let objects = objects_of(&others, &floor, left_out);
    floor.into_level(objects, Vec::new()).map(Some)
}

fn has_door([from, to]: [DVec2; 2], doors: &RTree<[f64; 2]>) -> bool {
    const NEAR: f64 = 0.1;
    let around = AABB::from_corners((from.min(to) - NEAR).to_array(), (from.max(to) + NEAR).to_array());
    let side = Line::new(from.to_array(), to.to_array());
    doors.locate_in_envelope(around).any(|door| side.distance_2(door) <= NEAR * NEAR)
}

/// The sets of spots, such as `shops`, and then each feature that has a name.
fn objects_of(features: &[&Feature], floor: &Region, left_out: &mut LeftOut) -> Vec<Object> {
    /// In metres: how far a point is moved to be on the floor.
    const REACH: f64 = 5.0;
    let ground = std::cell::LazyCell::new(|| Standing::new(&floor.grown(-CLEARANCE)));
    let settled = |at: DVec2, reach: f64| ground.nearest(at).filter(|spot| spot.distance(at) <= reach);
    let (mut sets, mut named) = (Vec::new(), Vec::new());
    for feature in features {
        let (uses, name) = (feature.uses(), feature.tag("name"));
        if let Some(bounds) = Bounds::around(feature.points()).filter(|_| !uses.is_empty()) {
            match settled(bounds.min.midpoint(bounds.max), REACH + bounds.size().length()) {
                Some(spot) => {
                    sets.extend(uses.iter().map(|&set| Object::new(set.to_owned(), Ok(Figure::Points(vec![spot])))))
                }
                None => left_out.add("shops and entrances that are off the floor"),
            }
        }
        let figures = match &feature.geometry {
            Geometry::Line(_) if name.is_none() => {
                left_out.add("lines that are not walls and have no name");
                continue;
            }
            _ if name.is_none() => continue,
            Geometry::Point(at) => vec![Figure::Points(vec![settled(*at, 2.0 * CLEARANCE).unwrap_or(*at)])],
            Geometry::Line(line) => vec![Figure::Points(line.clone())],
            Geometry::Polygon(rings) => rings
                .iter()
                .map(|(ring, is_hole)| Figure::Ring(Ring { points: ring.clone(), is_hole: *is_hole }))
                .collect(),
        };
        named.extend(figures.into_iter().map(|figure| Object::new(name.unwrap_or_default().to_owned(), Ok(figure))));
    }
    sets.into_iter().chain(named).collect()
}
