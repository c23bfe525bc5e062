//! Turns the objects of a Tiled map into figures.

use std::{collections::HashMap, f64::consts::TAU, path::Path};

use glam::DVec2;

use super::document::{self, Document, Point, Template};
use crate::{
    error::{Error, Result},
    world::{
        MAX_COORDINATE,
        maps::{Figure, Object},
        polygons::Ring,
    },
};

const ELLIPSE_CORNERS: u32 = 32;
const MOST_TEMPLATES: usize = 1024;

pub(super) struct Objects<'a> {
    pub folder: &'a Path,
    /// Metres per pixel, and the map's coordinates of its top left corner.
    pub scale: DVec2,
    pub origin: DVec2,
    pub isometric: bool,
    pub templates: HashMap<String, Result<document::Object>>,
}

impl Objects<'_> {
    /// An unnamed object gets an empty name. `offset` is its layer's offset, in pixels.
    pub fn read(&mut self, object: &document::Object, offset: DVec2) -> Object {
        let whole = self.with_template(object);
        let name = whole.as_ref().unwrap_or(object).name.clone().unwrap_or_default();
        Object::new(name, whole.and_then(|object| self.figure(&object, offset)))
    }

    fn with_template(&mut self, object: &document::Object) -> Result<document::Object> {
        let own = object.clone();
        let Some(path) = &object.template else { return Ok(own) };
        if self.templates.len() == MOST_TEMPLATES && !self.templates.contains_key(path) {
            return Err(Error::input(format!("the map has over {MOST_TEMPLATES} templates"))
                .help("export it with them detached"));
        }
        let open = || Template::open(&self.folder.join(path)).map(|template| template.object);
        let model = self.templates.entry(path.clone()).or_insert_with(open).clone()?;
        Ok(document::Object {
            name: own.name.or(model.name),
            width: own.width.or(model.width),
            height: own.height.or(model.height),
            rotation: own.rotation.or(model.rotation),
            gid: own.gid.or(model.gid),
            ellipse: own.ellipse || model.ellipse,
            polygon: own.polygon.or(model.polygon),
            polyline: own.polyline.or(model.polyline),
            ..own
        })
    }

    fn figure(&self, object: &document::Object, offset: DVec2) -> Result<Figure> {
        let size = DVec2::new(object.width.unwrap_or(0.0), object.height.unwrap_or(0.0));
        let listed = |points: &[Point]| points.iter().map(|point| DVec2::new(point.x, point.y)).collect();
        let (points, closed): (Vec<DVec2>, bool) = match (&object.polygon, &object.polyline) {
            (Some(points), _) => (listed(points), true),
            (_, Some(points)) => (listed(points), false),
            // On an isometric map a tile stands upright on its point.
            _ if size == DVec2::ZERO || (object.gid.is_some() && self.isometric) => (vec![DVec2::ZERO], false),
            _ if object.ellipse => {
                let corner =
                    |n| (DVec2::from_angle(TAU * f64::from(n) / f64::from(ELLIPSE_CORNERS)) + 1.0) * size / 2.0;
                ((0..ELLIPSE_CORNERS).map(corner).collect(), true)
            }
            // A tile is placed by its bottom left corner, and a rectangle by its top left.
            _ => (
                Ring::rect(DVec2::ZERO, size.with_y(if object.gid.is_some() { -size.y } else { size.y }), false).points,
                true,
            ),
        };
        let rotation = object.rotation.unwrap_or(0.0);
        if self.isometric && (rotation != 0.0 || offset != DVec2::ZERO) {
            let error = Error::input("on an isometric map, an object that is turned or in a shifted layer is not read");
            return Err(error.help("draw it as a polygon, in a layer with no offset"));
        }
        let (turn, at) = (DVec2::from_angle(rotation.to_radians()), DVec2::new(object.x, object.y) + offset);
        let points: Vec<DVec2> =
            points.into_iter().map(|point| (at + turn.rotate(point)) * self.scale - self.origin).collect();
        if points.is_empty() || !points.iter().all(|point| point.abs().cmple(DVec2::splat(MAX_COORDINATE)).all()) {
            return Err(document::damaged("an object has no proper coordinates"));
        }
        Ok(if closed { Figure::Ring(Ring { points, is_hole: false }) } else { Figure::Points(points) })
    }
}

/// What an object cuts out of the floor. A path is a thin wall, and a point is nothing.
pub(super) fn as_walls(figure: Figure) -> Vec<Ring> {
    /// In metres.
    const THICKNESS: f64 = 0.1;
    let plank = |ends: &[DVec2]| {
        let along = (ends[1] - ends[0]).normalize_or_zero() * THICKNESS / 2.0;
        let (from, to, across) = (ends[0] - along, ends[1] + along, along.perp());
        Ring { points: vec![from - across, to - across, to + across, from + across], is_hole: true }
    };
    match figure {
        Figure::Ring(ring) => vec![Ring { is_hole: true, ..ring }],
        Figure::Points(points) => points.windows(2).map(plank).collect(),
    }
}
