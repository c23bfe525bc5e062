//! Makes a neighbourhood from features with OpenStreetMap's tags. Buildings, water and barriers are walls, ways are
//! cheaper than open ground, and homes and shops have spots at their doors.

use std::collections::HashSet;

use glam::DVec2;

use super::{
    Bounds, LeftOut, Path,
    features::Feature,
    region::{self, Region},
    round_trip, sides,
    standing::{CLEARANCE, Standing},
};
use crate::{
    error::{Error, Result},
    world::maps::{Figure, Level, Object, WAYS},
};

/// In metres: the open ground around the buildings of a map that has no bounds of its own.
const MARGIN: f64 = 15.0;
/// In metres: how wide the gap is that a gate or a way makes in a barrier.
const GATE: f64 = 1.5;
/// In metres: how far a shop may be from ground that can be reached.
const DEEPEST_SHOP: f64 = 30.0;

fn is_underground(feature: &Feature) -> bool {
    let is_below = |key| feature.number(key).is_some_and(|number| number < 0.0);
    feature.is("location", &["underground"])
        || (feature.has("tunnel") && !is_passage(feature))
        || (feature.has("building") && is_below("layer") && !feature.has("building:levels"))
        || (feature.has("highway") && is_below("level"))
}

fn is_passage(feature: &Feature) -> bool {
    feature.has("highway") && (feature.is("tunnel", &["building_passage", "passage"]) || feature.has("covered"))
}

/// A roof on posts, or a storey over a street, is not one.
fn is_building(feature: &Feature) -> bool {
    let is_raised = |key, least| feature.number(key).is_some_and(|number| number >= least);
    feature.is_polygon()
        && feature.has("building")
        && !feature.is("building", &["roof", "carport", "bridge"])
        && !is_raised("min_height", 2.0)
        && !is_raised("building:min_level", 1.0)
}

fn is_water(feature: &Feature) -> bool {
    feature.is("natural", &["water"])
        || feature.is("waterway", &["riverbank", "dock"])
        || feature.is("landuse", &["reservoir", "basin"])
        || feature.is("leisure", &["swimming_pool"])
}

/// In metres, for a line that nobody can cross.
fn barrier_width(feature: &Feature) -> Option<f64> {
    match (feature.tag("barrier"), feature.tag("waterway")) {
        (Some("fence" | "guard_rail" | "handrail" | "yes"), _) => Some(0.1),
        (Some("wall" | "retaining_wall" | "jersey_barrier"), _) => Some(0.3),
        (Some("hedge" | "city_wall"), _) => Some(0.6),
        _ if feature.is("natural", &["cliff", "coastline"]) => Some(0.3),
        (_, Some("river" | "canal")) => Some(feature.number("width").unwrap_or(5.0)),
        _ => None,
    }
}

/// In metres, for a road or a path, whether or not it is for walking.
fn road_width(feature: &Feature) -> Option<f64> {
    let usual = match feature.tag("highway")? {
        "proposed" | "construction" | "abandoned" | "razed" | "elevator" => return None,
        "footway" | "path" | "steps" | "cycleway" | "bridleway" | "corridor" | "platform" => 2.5,
        "service" | "track" => 3.5,
        "primary" | "secondary" | "tertiary" | "trunk" | "motorway" => 12.0,
        _ => 8.0,
    };
    Some(feature.number("width").unwrap_or(usual).clamp(GATE, 40.0))
}

fn is_for_walking(road: &Feature) -> bool {
    let is_for_others = road.is("highway", &["motorway", "motorway_link", "trunk", "trunk_link", "busway", "raceway"]);
    let has_own_pavements = road.is("sidewalk", &["separate"]) || road.is("sidewalk:both", &["separate"]);
    road.is("foot", &["yes", "designated"])
        || !(is_for_others || has_own_pavements || road.is("foot", &["no", "use_sidepath"]))
}

/// Whether these features are a map of streets, and not the plan of a floor.
pub fn is_neighbourhood(features: &[Feature]) -> bool {
    features.iter().filter(|it| is_building(it)).count() > 1 && !features.iter().any(|feature| feature.has("indoor"))
}

/// The box around the buildings, or else around the roads. Roads and railways reach far beyond the area that was asked
/// for, since a way that touches the area comes whole.
pub fn extent(features: &[Feature]) -> Result<Bounds> {
    let around = |is_meant: fn(&Feature) -> bool| {
        Bounds::around(features.iter().filter(|it| is_meant(it)).flat_map(Feature::paths).flatten())
    };
    around(is_building).or_else(|| around(|it| road_width(it).is_some())).ok_or_else(|| {
        Error::input("it has no buildings and no roads")
            .help("export the ways with their nodes; in Overpass, end the query with `(._;>;); out;`")
    })
}

/// Without `bounds`, the map is its `extent` with a margin.
pub fn level(
    features: &[Feature],
    bounds: Option<Bounds>,
    mut left_out: LeftOut,
    mut notes: Vec<String>,
) -> Result<Level> {
    let around_all = extent(features)?.grown(MARGIN);
    if bounds.is_none() {
        notes.push(format!("the map gives no bounds, so it ends {MARGIN} m beyond its buildings"));
    }
    let bounds = bounds.unwrap_or(around_all);
    region::check_size(
        bounds,
        "export a smaller part, or in OpenStreetMap XML choose one with `crop = [west, south, east, north]`",
    )?;
    let is_in_sight =
        |it: &&Feature| it.paths().any(|path| bounds.meets(path)) || it.point().is_some_and(|at| bounds.holds(at));
    let (below, features): (Vec<&Feature>, Vec<_>) =
        features.iter().filter(is_in_sight).partition(|it| is_underground(it));
    below.iter().filter(|it| it.point().is_none()).for_each(|_| left_out.add("underground ways and buildings"));
    if features.iter().any(|it| it.is("natural", &["coastline"])) {
        notes.push(
            "the coastline is a wall, and the sea is sealed floor; `crop` the map if it has more sea than land"
                .to_owned(),
        );
    }
    let is_drawn = |it: &&&Feature| is_building(it) || is_water(it) || barrier_width(it).or(road_width(it)).is_some();
    region::check_effort(features.iter().filter(is_drawn).flat_map(|it| it.paths()))?;

    let areas = |is_meant: &dyn Fn(&Feature) -> bool| {
        Region::of_rings(features.iter().filter(|it| is_meant(it)).flat_map(|it| it.rings()))
    };
    let lines = |width: &dyn Fn(&Feature) -> Option<f64>| {
        Region::of_lines(features.iter().filter_map(|it| it.line().zip(width(it))))
    };
    let is_gate = |it: &&&Feature| it.has("entrance") || (it.has("barrier") && barrier_width(it).is_none());
    let gates = features.iter().filter(is_gate).filter_map(|it| it.point());
    let gates = Vec::from_iter(gates.map(|at| Bounds { min: at, max: at }.grown(GATE / 2.0).corners()));
    let fenced = features.iter().filter_map(|it| barrier_width(it).map(|width| (it, width)));
    let fences = Vec::from_iter(fenced.flat_map(|(it, width)| it.rings().map(move |ring| (round_trip(ring.0), width))));
    let barriers = lines(&barrier_width)
        .with(&Region::of_lines(fences.iter().map(|(line, width)| (line, *width))))
        .without(&Region::of_rings(gates.iter().map(|gate| (gate, false))))
        .with(&areas(&is_water))
        .without(&lines(&|it| road_width(it).map(|width| if it.has("bridge") { width } else { GATE })));
    let buildings = areas(&is_building).without(&lines(&|it| road_width(it).filter(|_| is_passage(it))));
    let whole = Region::of_ring(&bounds.corners());
    let floor = whole.clone().without(&buildings.with(&barriers)).without_cavities();
    let width_of_way = |it: &Feature| road_width(it).filter(|_| is_for_walking(it));
    let ways = lines(&width_of_way).with(&areas(&|it| width_of_way(it).is_some())).within(&whole);

    let doors = Doors {
        ground: Standing::new(&floor.grown(-CLEARANCE).largest_piece()),
        ways: Standing::new(&ways),
        entrances: features.iter().filter(|it| it.has("entrance")).filter_map(|it| it.point().map(key_of)).collect(),
    };
    let mut objects = Vec::new();
    for feature in &features {
        let uses = feature.uses();
        if uses.is_empty() {
            continue;
        }
        let spots = doors.of(feature);
        if spots.is_empty() {
            left_out.add("doors that cannot be reached");
            continue;
        }
        let names = uses.into_iter().chain(feature.tag("name"));
        objects.extend(names.map(|name| Object::new(name.to_owned(), Ok(Figure::Points(spots.clone())))));
    }
    // The sets come before the many names of single shops.
    objects.sort_by_key(|object| !object.name.bytes().all(|letter| letter.is_ascii_lowercase()));
    objects.extend(ways.rings().map(|ring| Object::new(WAYS.to_owned(), Ok(Figure::Ring(ring)))));
    notes.extend(left_out.note());
    floor.into_level(objects, notes)
}

fn key_of(point: DVec2) -> [u64; 2] {
    point.to_array().map(f64::to_bits)
}

struct Doors {
    /// The largest connected ground, less the room that a body needs.
    ground: Standing,
    ways: Standing,
    entrances: HashSet<[u64; 2]>,
}

impl Doors {
    /// The spots of a feature: before each of its entrances that can be reached, or else before its side that is nearest
    /// to a way. A point within a building has the nearest ground.
    fn of(&self, feature: &Feature) -> Path {
        /// In metres, from a door to its spot.
        const STEP: f64 = 1.5;
        let within = |reach: f64| move |at: DVec2| self.ground.nearest(at).filter(|spot| spot.distance(at) <= reach);
        if let Some(point) = feature.point() {
            return Vec::from_iter(within(if feature.has("entrance") { STEP } else { DEEPEST_SHOP })(point));
        }
        let entrances = feature.points().copied().filter(|&corner| self.entrances.contains(&key_of(corner)));
        let at_entrances = Vec::from_iter(entrances.filter_map(within(STEP)));
        if !at_entrances.is_empty() {
            return at_entrances;
        }
        let middles = feature.paths().flat_map(|ring| sides(ring)).map(|[from, to]| from.midpoint(to));
        let fronts = middles.filter_map(within(STEP)).map(|spot| (self.ways.distance(spot), spot));
        Vec::from_iter(fronts.min_by(|a, b| a.0.total_cmp(&b.0)).map(|front| front.1))
    }
}
