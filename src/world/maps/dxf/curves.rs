//! Turns a DXF's entities into straight lines, as they are seen from above.

use std::f64::consts::TAU;

use dxf::{
    Point, Vector,
    entities::{EntityType, Insert, Spline},
};
use glam::{DAffine3, DMat3, DVec2, DVec3};

use crate::world::maps::vector::Path;

/// In metres: how far a curve's chords may stray from it.
const TOLERANCE: f64 = 0.002;

/// A closed one ends where it starts.
pub(super) struct Stroke {
    pub path: Path,
    /// In metres.
    pub width: f64,
    /// Whether it is the outline of a filled shape.
    pub is_filled: bool,
}

pub(super) fn point(point: &Point) -> DVec3 {
    DVec3::new(point.x, point.y, point.z)
}

fn vector(vector: &Vector) -> DVec3 {
    DVec3::new(vector.x, vector.y, vector.z)
}

/// The plane that a flat entity is drawn in, by DXF's arbitrary axis algorithm. A mirrored entity has its normal down.
fn plane(normal: &Vector) -> DAffine3 {
    let z = vector(normal).normalize_or(DVec3::Z);
    let is_upright = z.x.abs().max(z.y.abs()) < 1.0 / 64.0;
    let x = if is_upright { DVec3::Y } else { DVec3::Z }.cross(z).normalize();
    DAffine3::from_mat3(DMat3::from_cols(x, z.cross(x), z))
}

/// Where each copy of a block goes, in the space that holds the insert. `base` is the block's own origin.
pub(super) fn placings(insert: &Insert, base: DVec3) -> impl Iterator<Item = DAffine3> {
    let turned = plane(&insert.extrusion_direction)
        * DAffine3::from_translation(point(&insert.location))
        * DAffine3::from_rotation_z(insert.rotation.to_radians());
    let scale = DVec3::new(insert.x_scale_factor, insert.y_scale_factor, insert.z_scale_factor);
    let scaled = DAffine3::from_scale(scale) * DAffine3::from_translation(-base);
    let spacing = DVec2::new(insert.column_spacing, insert.row_spacing);
    let cells =
        (0..insert.row_count.max(1)).flat_map(|row| (0..insert.column_count.max(1)).map(move |column| [column, row]));
    cells.map(move |cell| {
        turned * DAffine3::from_translation((DVec2::from(cell.map(f64::from)) * spacing).extend(0.0)) * scaled
    })
}

/// Maps an entity's coordinates to metres.
#[derive(Clone, Copy)]
struct Pen(DAffine3);

impl Pen {
    fn on(self, normal: &Vector) -> Self {
        Self(self.0 * plane(normal))
    }

    fn at(self, point: DVec3) -> DVec2 {
        self.0.transform_point3(point).truncate()
    }

    fn scale(self) -> f64 {
        self.0.matrix3.x_axis.length().max(self.0.matrix3.y_axis.length())
    }

    /// Part of the ellipse that has these two half axes. The angles are in radians.
    fn arc(self, centre: DVec3, [first, second]: [DVec3; 2], start: f64, sweep: f64) -> Path {
        let radius = first.length().max(second.length()) * self.scale();
        let step = (8.0 * TOLERANCE / radius).sqrt().clamp(TAU / 1024.0, TAU / 16.0);
        let steps = (sweep.abs() / step).ceil().max(1.0);
        let angles = (0..=steps as u32).map(|n| start + sweep * f64::from(n) / steps);
        angles.map(|angle| self.at(centre + first * angle.cos() + second * angle.sin())).collect()
    }

    fn circular(self, centre: DVec3, radius: f64, start: f64, sweep: f64) -> Path {
        self.arc(centre, [DVec3::X * radius, DVec3::Y * radius], start, sweep)
    }

    /// Each corner has the bulge of the side that starts at it, which is the tangent of a quarter of its arc.
    fn polyline(self, corners: &[(DVec3, f64)], is_closed: bool, room: usize) -> Path {
        let mut path = Vec::from_iter(corners.first().map(|first| self.at(first.0)));
        let ends = corners.iter().skip(1).chain(corners.first().filter(|_| is_closed));
        for (&(from, bulge), &(to, _)) in corners.iter().zip(ends) {
            if bulge.abs() > 1e-6 && from != to && path.len() <= room {
                let centre = from.midpoint(to) + DVec3::Z.cross(to - from) * (1.0 / bulge - bulge) / 4.0;
                let spoke = (from - centre).truncate();
                path.pop();
                path.extend(self.circular(centre, spoke.length(), spoke.to_angle(), 4.0 * bulge.atan()));
                path.pop();
            }
            path.push(self.at(to));
        }
        path
    }

    /// None if it is not a sound B-spline. One that has only fit points is a Catmull-Rom spline through them.
    fn spline(self, spline: &Spline, room: usize) -> Option<Path> {
        const STEPS: usize = 16;
        const HIGHEST_DEGREE: usize = 11;
        let shares = || (0..STEPS).map(|step| step as f64 / STEPS as f64);
        if spline.control_points.is_empty() {
            let fits = Vec::from_iter(spline.fit_points.iter().map(|fit| self.at(point(fit))));
            let count = Some(fits.len() as isize).filter(|&count| count > 1)?;
            let fit =
                |n: isize| fits[if spline.is_closed() { n.rem_euclid(count) } else { n.clamp(0, count - 1) } as usize];
            let spans = count - isize::from(!spline.is_closed());
            let between = |n: isize, t: f64| {
                let [a, b, c, d] = [n - 1, n, n + 1, n + 2].map(fit);
                b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
            };
            return Some(
                (0..spans).flat_map(|n| shares().map(move |t| between(n, t))).take(room).chain([fit(spans)]).collect(),
            );
        }
        let (degree, knots, count) =
            (spline.degree_of_curve as usize, &spline.knot_values, spline.control_points.len());
        if !(1..=HIGHEST_DEGREE).contains(&degree) || knots.len() != count + degree + 1 || !knots.is_sorted() {
            return None;
        }
        let weighted = |n: usize| {
            self.at(point(&spline.control_points[n])).extend(1.0) * spline.weight_values.get(n).unwrap_or(&1.0)
        };
        // De Boor's algorithm.
        let within = |span: usize, share: f64| {
            let at = knots[span] + share * (knots[span + 1] - knots[span]);
            let mut points = Vec::from_iter((span - degree..=span).map(weighted));
            for (round, n) in (1..=degree).flat_map(|round| (round..=degree).rev().map(move |n| (round, n))) {
                let (low, high) = (knots[span - degree + n], knots[span + 1 + n - round]);
                points[n] = points[n - 1].lerp(points[n], (at - low) / (high - low));
            }
            points[degree].truncate() / points[degree].z
        };
        let spans = (degree..count).filter(|&span| knots[span] < knots[span + 1]);
        let last = within(spans.clone().next_back()?, 1.0);
        Some(spans.flat_map(|span| shares().map(move |share| within(span, share))).take(room).chain([last]).collect())
    }
}

/// How far it is from one angle round to another, which is a whole turn if they are the same.
fn sweep(from: f64, to: f64) -> f64 {
    Some((to - from).rem_euclid(TAU)).filter(|&sweep| sweep > 1e-6).unwrap_or(TAU)
}

/// None for a shape that cannot be drawn. Past `room` corners it may stop following curves.
pub(super) fn stroke(shape: &EntityType, to_metres: DAffine3, room: usize) -> Option<Stroke> {
    /// The flag of a vertex that steers a smoothed polyline, and is not on it.
    const IS_CONTROL: i32 = 16;
    let pen = Pen(to_metres);
    let filled = |normal, corners: [&Point; 5]| Stroke {
        path: corners.map(|corner| pen.on(normal).at(point(corner))).into(),
        width: 0.0,
        is_filled: true,
    };
    let (path, width) = match shape {
        EntityType::ModelPoint(it) => (vec![pen.at(point(&it.location))], 0.0),
        EntityType::Line(it) => (vec![pen.at(point(&it.p1)), pen.at(point(&it.p2))], 0.0),
        EntityType::Circle(it) => (pen.on(&it.normal).circular(point(&it.center), it.radius, 0.0, TAU), 0.0),
        EntityType::Arc(it) => {
            let [from, to] = [it.start_angle, it.end_angle].map(f64::to_radians);
            (pen.on(&it.normal).circular(point(&it.center), it.radius, from, sweep(from, to)), 0.0)
        }
        EntityType::Ellipse(it) => {
            let major = vector(&it.major_axis);
            let minor = vector(&it.normal).normalize_or(DVec3::Z).cross(major) * it.minor_axis_ratio;
            (
                pen.arc(
                    point(&it.center),
                    [major, minor],
                    it.start_parameter,
                    sweep(it.start_parameter, it.end_parameter),
                ),
                0.0,
            )
        }
        EntityType::Spline(it) => (pen.spline(it, room)?, 0.0),
        EntityType::LwPolyline(it) => {
            let corners = Vec::from_iter(it.vertices.iter().map(|it| (DVec3::new(it.x, it.y, 0.0), it.bulge)));
            let width = it.vertices.iter().map(|it| it.starting_width).fold(it.constant_width, f64::max);
            (pen.on(&it.extrusion_direction).polyline(&corners, it.is_closed(), room), width)
        }
        EntityType::Polyline(it) => {
            let on_it = it.vertices().filter(|vertex| vertex.flags & IS_CONTROL == 0);
            let corners = Vec::from_iter(on_it.map(|vertex| (point(&vertex.location), vertex.bulge)));
            let width = it.vertices().map(|it| it.starting_width).fold(it.default_starting_width, f64::max);
            let pen = if it.is_3d_polyline() { pen } else { pen.on(&it.normal) };
            (pen.polyline(&corners, it.is_closed(), room), width)
        }
        // Their corners are listed in a zigzag.
        EntityType::Solid(it) => {
            let corners = [&it.first_corner, &it.second_corner, &it.fourth_corner, &it.third_corner, &it.first_corner];
            return Some(filled(&it.extrusion_direction, corners));
        }
        EntityType::Trace(it) => {
            let corners = [&it.first_corner, &it.second_corner, &it.fourth_corner, &it.third_corner, &it.first_corner];
            return Some(filled(&it.extrusion_direction, corners));
        }
        _ => return None,
    };
    (!path.is_empty()).then(|| Stroke { path, width: width * pen.scale(), is_filled: false })
}
