//! Reads GeoJSON, in metres or in degrees. Each `level` of its features is a floor.

use std::{collections::BTreeMap, rc::Rc, sync::Arc};

use geojson::{GeoJson, GeometryValue, JsonObject, JsonValue, Position};
use glam::DVec2;

use super::{
    Level, MapFloor, Options, json,
    vector::{
        Bounds, LeftOut, Path,
        degrees::{self, Projection},
        features::{Feature, Geometry, Tags},
        indoors, listed, streets,
    },
};
use crate::{
    error::{Error, Result, Source, shorten},
    text::thousands,
    world::MAX_COORDINATE,
};

/// The usual property for a level, and then those that other programs write.
const LEVEL_KEYS: [&str; 7] = ["level", "floor", "storey", "story", "ordinal", "level_id", "floor_id"];
const MAX_LEVELS: usize = 64;
/// Over all levels, so a feature counts once for each level that it is on.
const MAX_POSITIONS: usize = 1_000_000;
/// In square metres, of the boxes around several levels. A world with floors holds no more.
const MAX_AREA: f32 = 1.5e6;
/// In metres. Degrees are usually rounded to a centimetre, which leaves cracks between rooms that touch.
const SEAM: f64 = 0.05;
const EXPORT_AGAIN: &str = "export it again";

/// A level's number in thousandths, so that it can be a key.
type LevelKey = i64;

pub(super) fn read(source: &Arc<Source>, options: &Options) -> Result<Vec<MapFloor>> {
    let (mut left_out, mut notes) = (LeftOut::default(), Vec::new());
    let (mut features, crs) = parse(source, &mut left_out)?;
    check_positions(features.iter().map(|it| it.points().count()).sum())?;
    let seam = to_metres(&mut features, crs.as_deref(), options, &mut notes)?;
    let has_choices = !options.walkable.is_empty() || !options.walls.layers.is_empty() || options.level.is_some();
    // The rooms of a plan may name the building that they are in.
    let mut buildings = features.iter().filter(|it| it.is_polygon() && it.has("building"));
    let are_rooms = buildings.all(|it| LEVEL_KEYS.iter().any(|key| it.has(key)));
    if !has_choices && !are_rooms && streets::is_neighbourhood(&features) {
        notes.push(
            "the map's buildings are walls, with open ground around them; `walkable` names other floor".to_owned(),
        );
        return Ok(vec![streets::level(&features, None, left_out, notes)?.into()]);
    }
    indoors::check_names(&features, options)?;
    notes.extend(indoors::note_on_kinds(&features, options));

    let mut levels = by_level(&features, &mut notes)?;
    if let Some(wanted) = options.level {
        let known = listed(levels.keys().map(|&key| number_of(key).to_string()), MAX_LEVELS);
        levels.retain(|&key, _| key == key_of(wanted));
        if levels.is_empty() {
            return Err(Error::input(format!("it has no level {wanted}")).help(format!("its levels are {known}")));
        }
    }
    let mut floors: Vec<(LevelKey, Level)> = Vec::new();
    for (&key, features) in &levels {
        let on_level =
            |error: Error| if levels.len() > 1 { error.prefixed(format!("level {}", number_of(key))) } else { error };
        match indoors::level(features, options, seam, &mut left_out).map_err(on_level)? {
            Some(level) => floors.push((key, level)),
            None => left_out.add("levels that have no polygon of floor"),
        }
        if floors.len() > 1 && floors.iter().map(|floor| floor.1.grid.size.element_product()).sum::<f32>() > MAX_AREA {
            let message = format!("its levels cover more than the limit of {} km2", MAX_AREA / 1e6);
            return Err(Error::input(message).help("pick one, as with `level = 0`"));
        }
    }
    // The first floor is that of places which name none.
    floors.sort_by_key(|floor| (floor.0.abs(), floor.0 < 0));
    let mut floors = Vec::from_iter(floors.into_iter().map(|(key, level)| MapFloor {
        name: format!("level_{}", number_of(key)),
        elevation: (number_of(key) * options.level_height) as f32,
        level,
    }));
    if floors.len() > 1 {
        let (names, apart) = (listed(floors.iter().map(|floor| &floor.name), 8), options.level_height);
        notes.push(format!("the map's levels are the floors {names}, {apart} m apart; only `[links]` join them"));
    }
    let Some(first) = floors.first_mut() else {
        return Err(Error::input("it has no polygon that is floor").help("draw the walkable area as a Polygon"));
    };
    first.level.notes = notes.into_iter().chain(left_out.note()).collect();
    Ok(floors)
}

fn check_positions(count: usize) -> Result<()> {
    if count <= MAX_POSITIONS {
        return Ok(());
    }
    let message = format!("it has more than the limit of {} positions", thousands(MAX_POSITIONS as u64));
    Err(Error::input(message).help("simplify it, or export a smaller part"))
}

/// The features, with one for each part of those that have several, and the name of the file's coordinate system.
fn parse(source: &Arc<Source>, left_out: &mut LeftOut) -> Result<(Vec<Feature>, Option<String>)> {
    let document = json::parse(source, |why| {
        let help = match why.starts_with("trailing characters") {
            true => "if it has a feature on each line, convert it to one FeatureCollection, as `ogr2ogr` does",
            false => EXPORT_AGAIN,
        };
        Error::input(format!("this is not valid GeoJSON: {why}")).help(help)
    })?;
    let (members, all) = match document {
        GeoJson::FeatureCollection(all) => (all.foreign_members, all.features),
        GeoJson::Feature(one) => (one.foreign_members.clone(), vec![one]),
        GeoJson::Geometry(one) => (one.foreign_members.clone(), vec![one.into()]),
    };
    let crs = members.and_then(|members| {
        let properties = members.get("crs")?.get("properties")?;
        properties.get("name").or(properties.get("code")).and_then(text_of)
    });
    let mut features = Vec::new();
    for (number, feature) in all.into_iter().enumerate() {
        let (tags, mut parts) = (Rc::new(tags_of(&feature.properties.unwrap_or_default())), Vec::new());
        match feature.geometry {
            Some(it) => {
                split(&it.value, &mut parts).map_err(|error| error.prefixed(format!("feature {}", number + 1)))?
            }
            None => left_out.add("features with no geometry"),
        }
        features.extend(parts.into_iter().map(|geometry| Feature { tags: Rc::clone(&tags), geometry }));
    }
    Ok((features, crs))
}

fn text_of(value: &JsonValue) -> Option<String> {
    match value {
        JsonValue::String(text) => Some(text.trim().to_owned()),
        JsonValue::Number(_) | JsonValue::Bool(_) => Some(value.to_string()),
        JsonValue::Array(items) => Some(Vec::from_iter(items.iter().filter_map(text_of)).join(";")),
        _ => None,
    }
}

/// Keys are in lower case, since those that come from a shapefile are not. Some exporters of OpenStreetMap nest the tags.
fn tags_of(properties: &JsonObject) -> Tags {
    let nested = properties.get("tags").and_then(JsonValue::as_object).into_iter().flatten();
    // What is longer is prose, and neither a name nor a kind.
    const LONGEST: usize = 1024;
    let tag = |(key, value): (&String, _)| Some((key.to_lowercase(), text_of(value).filter(|it| it.len() <= LONGEST)?));
    properties.iter().chain(nested).filter_map(tag).collect()
}

fn split(geometry: &GeometryValue, parts: &mut Vec<Geometry>) -> Result<()> {
    let point = |position: &Position| match *position.as_slice() {
        [x, y, ..] if x.abs().max(y.abs()) <= MAX_COORDINATE => Ok(DVec2::new(x, y)),
        _ => Err(Error::input(format!("a position is not two numbers within {MAX_COORDINATE:e}")).help(EXPORT_AGAIN)),
    };
    let path = |positions: &Vec<Position>| positions.iter().map(point).collect::<Result<Path>>();
    let ring = |(number, positions): (usize, &Vec<Position>)| {
        let mut ring = path(positions)?;
        ring.truncate(ring.len() - usize::from(ring.len() > 1 && ring.first() == ring.last()));
        if ring.len() < 3 {
            return Err(Error::input("a ring has fewer than three corners").help("remove it, or draw it again"));
        }
        Ok((ring, number > 0))
    };
    let polygon =
        |rings: &Vec<Vec<Position>>| rings.iter().enumerate().map(ring).collect::<Result<_>>().map(Geometry::Polygon);
    let found: Result<Vec<Geometry>> = match geometry {
        GeometryValue::Point { coordinates } => point(coordinates).map(|it| vec![Geometry::Point(it)]),
        GeometryValue::MultiPoint { coordinates } => {
            coordinates.iter().map(|it| point(it).map(Geometry::Point)).collect()
        }
        GeometryValue::LineString { coordinates } => path(coordinates).map(|it| vec![Geometry::Line(it)]),
        GeometryValue::MultiLineString { coordinates } => {
            coordinates.iter().map(|it| path(it).map(Geometry::Line)).collect()
        }
        GeometryValue::Polygon { coordinates } => polygon(coordinates).map(|it| vec![it]),
        GeometryValue::MultiPolygon { coordinates } => coordinates.iter().map(polygon).collect(),
        GeometryValue::GeometryCollection { geometries } => {
            return geometries.iter().try_for_each(|part| split(&part.value, parts));
        }
    };
    found.map(|found| parts.extend(found))
}

/// Returns how wide the cracks may be that the file's rounding leaves, which is 0 unless it is in degrees.
fn to_metres(features: &mut [Feature], crs: Option<&str>, options: &Options, notes: &mut Vec<String>) -> Result<f64> {
    const WEB_MERCATOR: [u32; 4] = [3857, 3785, 102_100, 900_913];
    let code = crs.and_then(|name| name.rsplit(|letter: char| !letter.is_ascii_digit()).next()?.parse::<u32>().ok());
    let is_told = options.is_in_degrees.is_some() || options.scale.is_some();
    let is_mercator = !is_told && code.is_some_and(|code| WEB_MERCATOR.contains(&code));
    if is_mercator {
        features.iter_mut().for_each(|feature| feature.transform(degrees::of_web_mercator));
    }
    let polygons = Bounds::around(features.iter().flat_map(Feature::rings).flat_map(|ring| ring.0));
    let Some(bounds) = polygons else { return Ok(0.0) };
    let fits = degrees::is_on_earth(bounds.min) && degrees::is_on_earth(bounds.max);
    // GIS programs label a plan that has no coordinate system as WGS 84, so the label does not settle it. The size does:
    // a degree is far more than a map can span, and a metre is less than any plan.
    let is_in_degrees =
        options.is_in_degrees.unwrap_or(is_mercator || (!is_told && fits && bounds.size().max_element() < 1.0));
    if !is_in_degrees {
        let scale = options.scale.unwrap_or(1.0);
        features.iter_mut().for_each(|feature| feature.transform(|point| point * scale));
        let system = crs.map_or(String::new(), |name| format!(", in `{}`,", shorten(name)));
        notes.extend((!is_told).then(|| {
            format!("the map's coordinates{system} were taken as metres; `coordinates` or `scale` says otherwise")
        }));
        return Ok(0.0);
    }
    if !fits || options.scale.is_some() {
        let message =
            if fits { "degrees cannot have a `scale`" } else { "its coordinates are too large to be degrees" };
        return Err(Error::input(message).help("write `coordinates = \"metres\"`"));
    }
    let projection = Projection::new(bounds.min.with_y(bounds.max.y));
    features.iter_mut().for_each(|feature| feature.transform(|point| projection.metres(point)));
    notes.push(projection.note());
    Ok(SEAM)
}

fn key_of(level: f64) -> LevelKey {
    (level * 1000.0).round() as LevelKey
}

fn number_of(key: LevelKey) -> f64 {
    key as f64 / 1000.0
}

/// Reads `1`, `0.5`, `0;1` or the range `-1-2`.
fn levels_in(text: &str) -> Option<Vec<LevelKey>> {
    const HIGHEST: f64 = 300.0;
    let number = |text: &str| text.trim().replace(',', ".").parse().ok().filter(|it: &f64| it.abs() <= HIGHEST);
    let mut levels = Vec::new();
    for part in text.split(';').map(str::trim).filter(|part| !part.is_empty()).take(MAX_LEVELS + 1) {
        match part.match_indices('-').find(|dash| dash.0 > 0) {
            Some((dash, _)) => {
                let [from, to] = [number(&part[..dash])?, number(&part[dash + 1..])?];
                levels.extend((from.min(to).ceil() as i32..=from.max(to).floor() as i32).map(|it| key_of(it.into())));
            }
            None => levels.push(key_of(number(part)?)),
        }
    }
    Some(levels)
}

/// The property that holds the features' levels.
fn level_key(features: &[Feature], notes: &mut Vec<String>) -> &'static str {
    let values = |key: &'static str| features.iter().filter_map(move |feature| feature.tag(key));
    let varies = |key: &&'static str| values(key).zip(values(key).skip(1)).any(|(a, b)| a != b);
    if values(LEVEL_KEYS[0]).next().is_some() {
        return LEVEL_KEYS[0];
    }
    let mut others = LEVEL_KEYS.into_iter().filter(varies);
    if let Some(key) = others.clone().find(|key| values(key).all(|text| levels_in(text).is_some())) {
        notes.push(format!("the features have no `level`, so their `{key}` was taken for it"));
        return key;
    }
    notes.extend(others.next().map(|key| {
        format!("the features differ in `{key}`, but were all put on one floor; give each a number as its `level`")
    }));
    LEVEL_KEYS[0]
}

/// Features that give no level are on the one nearest to the ground.
fn by_level<'a>(features: &'a [Feature], notes: &mut Vec<String>) -> Result<BTreeMap<LevelKey, Vec<&'a Feature>>> {
    let key = level_key(features, notes);
    let (mut levels, mut unplaced, mut positions) = (BTreeMap::<_, Vec<_>>::new(), Vec::new(), 0);
    for feature in features {
        let text = Vec::from_iter([key, "repeat_on"].iter().filter_map(|key| feature.tag(key))).join(";");
        let mut keys = levels_in(&text).ok_or_else(|| {
            Error::input(format!("a feature's level is `{}`, which is not a number", shorten(&text)))
                .help("write levels as `0`, `-1`, `0;1` or `0-3`, with 0 for the ground")
        })?;
        keys.sort_unstable();
        keys.dedup();
        positions += keys.len().max(1) * feature.points().count().max(1);
        check_positions(positions)?;
        unplaced.extend(keys.is_empty().then_some(feature));
        keys.into_iter().for_each(|key| levels.entry(key).or_default().push(feature));
        if levels.len() > MAX_LEVELS {
            return Err(Error::input(format!("it has more than the limit of {MAX_LEVELS} levels")).help("export fewer"));
        }
    }
    let ground = levels.keys().copied().min_by_key(|key| (key.abs(), *key < 0)).unwrap_or(0);
    if !unplaced.is_empty() && levels.len() > 1 {
        let count = thousands(unplaced.len() as u64);
        notes.push(format!("features with no `{key}` ({count}) were put on level {}", number_of(ground)));
    }
    levels.entry(ground).or_default().extend(unplaced);
    Ok(levels)
}
