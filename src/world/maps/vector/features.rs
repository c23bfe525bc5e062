//! A feature of a map: a point, a line or a polygon, with tags as OpenStreetMap has them.

use std::{collections::BTreeMap, rc::Rc};

use glam::DVec2;

use super::Path;

pub type Tags = BTreeMap<String, String>;

pub enum Geometry {
    Point(DVec2),
    Line(Path),
    /// Each ring is marked if it is a hole.
    Polygon(Vec<(Path, bool)>),
}

pub struct Feature {
    pub tags: Rc<Tags>,
    pub geometry: Geometry,
}

impl Feature {
    /// The value of a tag, unless that is empty or a denial.
    pub fn tag(&self, key: &str) -> Option<&str> {
        self.tags.get(key).map(String::as_str).filter(|value| !["", "no", "false"].contains(value))
    }

    pub fn has(&self, key: &str) -> bool {
        self.tag(key).is_some()
    }

    pub fn is(&self, key: &str, values: &[&str]) -> bool {
        self.tags.get(key).is_some_and(|value| values.contains(&value.as_str()))
    }

    /// A tag's number, which may have a decimal comma. One that ends in a unit of length is given in metres.
    pub fn number(&self, key: &str) -> Option<f64> {
        const UNITS: [(&str, f64); 6] =
            [("mm", 0.001), ("cm", 0.01), ("m", 1.0), ("ft", 0.3048), ("'", 0.3048), ("", 1.0)];
        let text = self.tag(key)?;
        let (number, unit) = UNITS.iter().find_map(|&(name, unit)| Some((text.strip_suffix(name)?, unit)))?;
        number.trim().replace(',', ".").parse::<f64>().ok().map(|it| it * unit).filter(|it| it.is_finite())
    }

    /// Its rings if it is a polygon, and none otherwise.
    pub fn rings(&self) -> impl Iterator<Item = (&Path, bool)> + Clone {
        let rings = if let Geometry::Polygon(rings) = &self.geometry { &rings[..] } else { &[] };
        rings.iter().map(|(ring, is_hole)| (ring, *is_hole))
    }

    pub fn line(&self) -> Option<&Path> {
        if let Geometry::Line(line) = &self.geometry { Some(line) } else { None }
    }

    pub fn point(&self) -> Option<DVec2> {
        if let Geometry::Point(point) = self.geometry { Some(point) } else { None }
    }

    pub fn is_polygon(&self) -> bool {
        matches!(self.geometry, Geometry::Polygon(_))
    }

    /// Its line, or its rings.
    pub fn paths(&self) -> impl Iterator<Item = &Path> + Clone {
        self.rings().map(|ring| ring.0).chain(self.line())
    }

    pub fn points(&self) -> impl Iterator<Item = &DVec2> {
        let own = if let Geometry::Point(point) = &self.geometry { Some(point) } else { None };
        self.paths().flatten().chain(own)
    }

    pub fn transform(&mut self, to: impl Fn(DVec2) -> DVec2) {
        let apply = |point: &mut DVec2| *point = to(*point);
        match &mut self.geometry {
            Geometry::Point(point) => apply(point),
            Geometry::Line(line) => line.iter_mut().for_each(apply),
            Geometry::Polygon(rings) => rings.iter_mut().flat_map(|ring| &mut ring.0).for_each(apply),
        }
    }

    /// The names of the sets of spots that it belongs to.
    pub fn uses(&self) -> Vec<&'static str> {
        const HOMES: [&str; 10] = [
            "apartments",
            "bungalow",
            "cabin",
            "detached",
            "dormitory",
            "farm",
            "house",
            "residential",
            "semidetached_house",
            "terrace",
        ];
        const WORKPLACES: [&str; 9] =
            ["civic", "commercial", "hospital", "industrial", "office", "retail", "school", "university", "warehouse"];
        const EATERIES: [&str; 8] =
            ["bar", "biergarten", "cafe", "fast_food", "food_court", "ice_cream", "pub", "restaurant"];
        const SERVICES: [&str; 12] = [
            "bank",
            "childcare",
            "clinic",
            "dentist",
            "doctors",
            "hospital",
            "kindergarten",
            "library",
            "police",
            "post_office",
            "school",
            "townhall",
        ];
        let is_shop = (self.has("shop") && !self.is("shop", &["vacant"])) || self.is("amenity", &["pharmacy"]);
        let is_eatery = self.is("amenity", &EATERIES);
        let is_workplace = is_shop
            || is_eatery
            || self.has("office")
            || self.has("craft")
            || self.is("amenity", &SERVICES)
            || self.is("building", &WORKPLACES);
        let is_plain =
            self.is("building", &["yes", "true"]) && !is_workplace && !self.has("amenity") && !self.has("indoor");
        // Most buildings say only that they are one. Those that are larger than a shed are mostly lived in.
        const SHED: f64 = 40.0;
        let is_home =
            self.is("building", &HOMES) || (is_plain && self.paths().any(|ring| super::signed_area(ring).abs() > SHED));
        let is_entrance = self.point().is_some() && self.has("entrance");
        let uses = [
            ("homes", is_home),
            ("shops", is_shop),
            ("eateries", is_eatery),
            ("workplaces", is_workplace),
            ("entrances", is_entrance),
        ];
        uses.into_iter().filter_map(|(name, holds)| holds.then_some(name)).collect()
    }
}
