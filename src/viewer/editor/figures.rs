//! What a scenario's text draws on the map: areas, spots, queue lines and the rings of a `wkt` floor.
//!
//! All points are in the scenario's coordinates.

use std::ops::Range;

use glam::DVec2;
use toml_edit::{Array, Item, Table, TableLike, Value};

use super::{
    entries::PLACES,
    keys::{get, names_in, number, put, remove, table_at, text_at},
    numbers::{list, list_of_points, merge, numbers_in, points_in, rounded, write},
};
use crate::scenario::World;

/// The keys that give points for each spot.
const AROUND_SPOTS: [&str; 2] = ["queue_line", "seats"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    /// Its points are two opposite corners.
    Rect,
    /// Its points are the centre and one on the rim.
    Circle,
    Polygon,
    /// These two have the number of a spot.
    Spot(usize),
    Line(usize),
    /// The number of a ring in a `wkt`.
    Ring(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Wall,
    Door,
    Exit,
    Place,
    /// The outer ring of a floor.
    Outline,
}

#[derive(Clone)]
pub(super) struct Figure {
    /// The keys that lead to its table, such as `places` and a name.
    pub owner: Vec<String>,
    pub part: Part,
    pub kind: Kind,
    pub points: Vec<DVec2>,
    /// Of the surface that it is on, in metres.
    pub height: f32,
}

fn value_at<'a>(table: &'a dyn TableLike, key: &str) -> Option<&'a Value> {
    table.get(key).and_then(Item::as_value)
}

pub(super) fn spots_of(place: &dyn TableLike) -> Vec<DVec2> {
    value_at(place, "spots").map(points_in).unwrap_or_default()
}

/// Each spot's points under one of [`AROUND_SPOTS`], whether the file lists them all or only the first spot's.
fn around_spots(place: &dyn TableLike, key: &str) -> Vec<Vec<DVec2>> {
    let (Some(given), spots) = (value_at(place, key), spots_of(place)) else { return Vec::new() };
    match points_in(given) {
        first if first.is_empty() => given.as_array().into_iter().flatten().map(points_in).collect(),
        first => spots.iter().map(|&spot| moved(&first, spot - spots[0])).collect(),
    }
}

/// Writes only the first spot's points if the others repeat them, unless the file lists them all.
fn set_around_spots(place: &mut dyn TableLike, key: &str, all: &[Vec<DVec2>]) {
    let (Some(first), spots) = (all.first(), spots_of(place)) else { return remove(place, &[key]) };
    let text = |points: &[DVec2]| list_of_points(points).to_string();
    let repeats = all.iter().zip(&spots).all(|(own, &spot)| text(own) == text(&moved(first, spot - spots[0])));
    if repeats && value_at(place, key).is_none_or(|old| !points_in(old).is_empty()) {
        write(place, key, list_of_points(first));
    } else {
        write(place, key, Array::from_iter(all.iter().map(|points| list_of_points(points))).into());
    }
}

pub(super) fn moved(points: &[DVec2], by: DVec2) -> Vec<DVec2> {
    points.iter().map(|&point| point + by).collect()
}

/// Changes a place's spots. `follow` makes the same change to their queue lines and their seats.
fn change_spots(place: &mut dyn TableLike, change: impl FnOnce(&mut Array), follow: impl Fn(&mut Vec<Vec<DVec2>>)) {
    let around = AROUND_SPOTS.map(|key| (key, around_spots(place, key)));
    place.get_mut("spots").and_then(Item::as_array_mut).map(change);
    for (key, mut all) in around.into_iter().filter(|it| !it.1.is_empty()) {
        follow(&mut all);
        set_around_spots(place, key, &all);
    }
}

/// `numbers` are an x and a y, and perhaps a z.
pub(super) fn add_spot(place: &mut dyn TableLike, numbers: Vec<f64>) {
    let by = spots_of(place).first().map(|&first| DVec2::from_slice(&numbers) - first).unwrap_or_default();
    change_spots(place, |spots| spots.push(list(numbers)), |all| all.push(moved(&all[0], by)));
}

/// Gives a spot a queue line, and its place the `servers` that a queue needs. Spots that have no line get the same one.
pub(super) fn set_line(place: &mut dyn TableLike, spot: usize, line: &[DVec2]) {
    let (spots, mut all) = (spots_of(place), around_spots(place, "queue_line"));
    if all.len() != spots.len() {
        all = spots.iter().map(|&other| moved(line, other - spots[spot])).collect();
    }
    all[spot] = line.to_vec();
    if !place.contains_key("servers") && !place.contains_key("ride") {
        let servers = place.remove("capacity").and_then(|item| item.as_integer());
        put(place, &["servers"], servers.unwrap_or(1));
    }
    set_around_spots(place, "queue_line", &all);
}

/// The bytes within each innermost pair of parentheses, and whether that ring is a hole.
fn rings_in(wkt: &str) -> impl Iterator<Item = (Range<usize>, bool)> {
    wkt.match_indices('(').filter_map(|(at, _)| {
        let end = at + 1 + wkt[at + 1..].find(['(', ')'])?;
        wkt[end..].starts_with(')').then(|| (at + 1..end, wkt[..at].trim_end().ends_with(',')))
    })
}

fn origin_of(ground: &dyn TableLike) -> DVec2 {
    let numbers = value_at(ground, "origin").map(numbers_in).filter(|numbers| numbers.len() == 2);
    numbers.map(|numbers| DVec2::from_slice(&numbers)).unwrap_or_default()
}

impl Figure {
    /// Those that are drawn on top come last.
    pub fn all(root: &Table, world: &World) -> Vec<Self> {
        let floors = world.stack().map_or(&[][..], |stack| &stack.floors);
        let height_of = |floor: &str| match floors.iter().find(|it| it.name == floor).or(floors.first()) {
            Some(floor) if !floor.is_mesh => floor.elevation,
            _ => world.levels().first().copied().unwrap_or_default(),
        };
        let mut all = Vec::new();
        let floors = names_in(root, &["floors"]);
        for path in floors.iter().map(|name| vec!["floors", name]).chain([vec!["world"]]) {
            let Some(ground) = get(root, &path).and_then(Item::as_table_like) else { continue };
            let (wkt, origin) = (text_at(ground, &["wkt"]), origin_of(ground));
            for (n, (bytes, is_hole)) in rings_in(&wkt).enumerate() {
                let point = |pair: &str| {
                    let numbers: Option<Vec<f64>> = pair.split_whitespace().map(|word| word.parse().ok()).collect();
                    Some(origin + DVec2::from_array(numbers?.try_into().ok()?))
                };
                let Some(mut points) = wkt[bytes].split(',').map(point).collect::<Option<Vec<_>>>() else { continue };
                points.dedup();
                points.truncate(points.len() - usize::from(points.len() > 1 && points.first() == points.last()));
                let (owner, kind) = (path.iter().map(|&key| key.to_owned()), [Kind::Outline, Kind::Wall]);
                let (part, height) = (Part::Ring(n), height_of(path[path.len() - 1]));
                all.push(Self { owner: owner.collect(), part, kind: kind[usize::from(is_hole)], points, height });
            }
        }
        for (name, place) in root.get("places").and_then(Item::as_table_like).into_iter().flat_map(TableLike::iter) {
            let Some(place) = place.as_table_like() else { continue };
            let elevation = value_at(place, "elevation").and_then(number).map(|height| height as f32);
            Self::of_place(name, place, elevation.unwrap_or_else(|| height_of(&text_at(place, &["floor"]))), &mut all);
        }
        all.retain(|figure| !figure.points.is_empty());
        all
    }

    fn of_place(name: &str, place: &dyn TableLike, height: f32, all: &mut Vec<Self>) {
        let kinds = [("obstacle", Kind::Wall), ("door", Kind::Door), ("exit", Kind::Exit)];
        let is_set = |key| value_at(place, key).is_some_and(|value| value.as_bool() != Some(false));
        let kind = kinds.into_iter().find(|it| is_set(it.0)).map_or(Kind::Place, |it| it.1);
        let mut add = |part, points, height| {
            all.push(Self { owner: vec!["places".to_owned(), name.to_owned()], part, kind, points, height });
        };
        let numbers = |key| value_at(place, key).map(numbers_in).unwrap_or_default();
        if let [x0, y0, x1, y1] = numbers("rect")[..] {
            add(Part::Rect, vec![DVec2::new(x0, y0), DVec2::new(x1, y1)], height);
        }
        if let [x, y, radius] = numbers("circle")[..] {
            add(Part::Circle, vec![DVec2::new(x, y), DVec2::new(x + radius, y)], height);
        }
        add(Part::Polygon, value_at(place, "polygon").map(points_in).unwrap_or_default(), height);
        let mut lines = around_spots(place, "queue_line").into_iter();
        let spots = place.get("spots").and_then(Item::as_array).into_iter().flatten().map(numbers_in);
        for (n, spot) in spots.filter(|numbers| numbers.len() >= 2).enumerate() {
            let height = spot.get(2).map_or(height, |&z| z as f32);
            add(Part::Line(n), lines.next().unwrap_or_default(), height);
            add(Part::Spot(n), vec![DVec2::from_slice(&spot)], height);
        }
    }

    /// The name of its place, which is empty for a ring.
    pub fn place(&self) -> &str {
        if matches!(self.part, Part::Ring(_)) { "" } else { &self.owner[1] }
    }

    pub fn is_closed(&self) -> bool {
        !matches!(self.part, Part::Spot(_) | Part::Line(_))
    }

    /// Its corners in order.
    pub fn outline(&self) -> Vec<DVec2> {
        /// The corners that a circle is drawn with.
        const ROUND: u32 = 48;
        match (self.part, &self.points[..]) {
            (Part::Rect, &[a, b]) => vec![a, DVec2::new(b.x, a.y), b, DVec2::new(a.x, b.y)],
            (Part::Circle, &[centre, rim]) => {
                let turns =
                    (0..ROUND).map(|n| DVec2::from_angle(std::f64::consts::TAU * f64::from(n) / f64::from(ROUND)));
                turns.map(|turn| centre + turn * centre.distance(rim)).collect()
            }
            _ => self.points.clone(),
        }
    }

    /// The key and the value that give a place this shape. None if it has no area.
    pub fn shape(&self) -> Option<(&'static str, Value)> {
        match (self.part, &self.points[..]) {
            (Part::Rect, &[a, b]) if rounded((a - b).abs().min_element()) > 0.0 => {
                Some(("rect", list([a.min(b).to_array(), a.max(b).to_array()].concat())))
            }
            (Part::Circle, &[centre, rim]) if rounded(centre.distance(rim)) > 0.0 => {
                Some(("circle", list([centre.x, centre.y, centre.distance(rim)])))
            }
            (Part::Polygon, points) if points.len() > 2 => Some(("polygon", list_of_points(points))),
            _ => None,
        }
    }

    pub fn table<'a>(&self, root: &'a mut Table) -> &'a mut dyn TableLike {
        table_at(root, &Vec::from_iter(self.owner.iter().map(String::as_str)))
    }

    /// Writes its points into the document.
    pub fn write(&self, root: &mut Table) {
        let table = self.table(root);
        match self.part {
            Part::Spot(n) => {
                let Some(by) = spots_of(table).get(n).map(|&old| self.points[0] - old) else { return };
                let change = |spots: &mut Array| {
                    let numbers = spots.get_mut(n).and_then(Value::as_array_mut).into_iter().flat_map(Array::iter_mut);
                    numbers
                        .zip(self.points[0].to_array())
                        .for_each(|(old, new)| merge(old, super::numbers::value(new)));
                };
                change_spots(table, change, |all| all.get_mut(n).into_iter().for_each(|own| *own = moved(own, by)));
            }
            Part::Line(n) => set_line(table, n, &self.points),
            Part::Ring(n) => {
                let (mut wkt, origin) = (text_at(table, &["wkt"]), origin_of(table));
                let Some((bytes, _)) = rings_in(&wkt).nth(n) else { return };
                let corners = self.points.iter().chain(&self.points[..1]).map(|&point| point - origin);
                let pairs = Vec::from_iter(corners.map(|point| format!("{} {}", rounded(point.x), rounded(point.y))));
                wkt.replace_range(bytes, &pairs.join(", "));
                put(table, &["wkt"], wkt);
            }
            _ => self.shape().into_iter().for_each(|(key, value)| write(table, key, value)),
        }
    }

    /// A place goes with its area or its last spot. A queue line goes from all the spots of its place.
    pub fn delete(&self, root: &mut Table) {
        let table = self.table(root);
        match self.part {
            Part::Spot(n) if spots_of(table).len() > 1 => {
                let change = |spots: &mut Array| {
                    let decor = spots.remove(n).decor().clone();
                    spots.get_mut(n).into_iter().for_each(|next| *next.decor_mut() = decor.clone());
                };
                change_spots(table, change, |all| drop((n < all.len()).then(|| all.remove(n))));
            }
            Part::Spot(_) if table.contains_key("scatter") || table.contains_key("spare") => {
                ["spots", "queue_line", "seats"].into_iter().for_each(|key| remove(table, &[key]));
            }
            Part::Line(_) => remove(table, &["queue_line"]),
            Part::Ring(n) => {
                let mut wkt = text_at(table, &["wkt"]);
                let Some((bytes, true)) = rings_in(&wkt).nth(n) else { return };
                wkt.replace_range(wkt[..bytes.start].rfind(',').unwrap_or(bytes.start)..=bytes.end, "");
                put(table, &["wkt"], wkt);
            }
            _ => PLACES.remove(root, self.place()),
        }
    }
}
