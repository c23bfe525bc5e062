//! The outlines of Tiled's shapes, whether they are a map's objects or a tile's collision shapes.

use std::f64::consts::TAU;

use glam::{DAffine2, DVec2};

use super::{
    document::{Object, Point, damaged},
    tilesets::Picture,
};
use crate::{
    error::Result,
    world::{MAX_COORDINATE, maps::Figure, polygons::Ring},
};

const ELLIPSE_CORNERS: u32 = 32;

/// On the screen. `to_screen` takes the object's coordinates there; the object is turned only after that.
pub(super) fn outline(object: &Object, to_screen: DAffine2) -> Figure {
    let size = object.size();
    let listed = |points: &[Point]| points.iter().copied().map(DVec2::from).collect();
    let round = || (0..ELLIPSE_CORNERS).map(|n| DVec2::from_angle(TAU * f64::from(n) / f64::from(ELLIPSE_CORNERS)));
    let ring = |points| Figure::Ring(Ring { points, is_hole: false });
    let figure = match (&object.polygon, &object.polyline) {
        (Some(points), _) => ring(listed(points)),
        (_, Some(points)) => Figure::Points(listed(points)),
        _ if size == DVec2::ZERO => Figure::Points(vec![DVec2::ZERO]),
        _ if object.ellipse => ring(round().map(|way| (way + 1.0) * size / 2.0).collect()),
        _ if object.capsule => {
            let (radius, half_step) =
                (size.min_element() / 2.0, DVec2::from_angle(TAU / f64::from(2 * ELLIPSE_CORNERS)));
            let corner = |way: DVec2| size / 2.0 + way.signum() * (size / 2.0 - radius) + way * radius;
            ring(round().map(|way| corner(half_step.rotate(way))).collect())
        }
        _ => Figure::Ring(Ring::rect(DVec2::ZERO, size, false)),
    };
    transformed(figure, frame(object, to_screen) * DAffine2::from_mat2(to_screen.matrix2))
}

/// Moves the origin to an object's position on the screen, and turns about it as the object is turned.
pub(super) fn frame(object: &Object, to_screen: DAffine2) -> DAffine2 {
    let position = to_screen.transform_point2(DVec2::new(object.x, object.y));
    DAffine2::from_angle_translation(object.rotation.unwrap_or(0.0).to_radians(), position)
}

pub(super) fn transformed(mut figure: Figure, by: DAffine2) -> Figure {
    let (Figure::Points(points) | Figure::Ring(Ring { points, .. })) = &mut figure;
    points.iter_mut().for_each(|point| *point = by.transform_point2(*point));
    figure
}

/// Refuses a figure, in metres, that is nowhere.
pub(super) fn checked(figure: Figure) -> Result<Figure> {
    let points = figure.points();
    if points.is_empty() || !points.iter().all(|point| point.abs().cmple(DVec2::splat(MAX_COORDINATE)).all()) {
        return Err(damaged("an object has no proper coordinates"));
    }
    Ok(figure)
}

/// What a tile's collision shapes cut out of the floor. `to_metres` starts from the pixels of its picture.
pub(super) fn collision_shapes(picture: Picture, to_metres: DAffine2) -> Result<Vec<Ring>> {
    let mut rings = Vec::new();
    for shape in picture.shapes.iter().filter(|shape| shape.text.is_none()) {
        rings.extend(as_walls(checked(transformed(outline(shape, picture.grid()), to_metres))?));
    }
    Ok(rings)
}

/// What a figure cuts out of the floor. A path is a thin wall, and a point is nothing.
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
