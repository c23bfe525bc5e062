//! Gathers what a reader finds in a mesh file: its triangles in metres with z up, and its named nodes.

use std::collections::BTreeSet;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{MAX_TRIANGLES, Mesh, Settings};
use crate::{
    error::{Error, Result, shorten},
    text::thousands,
    world::{
        MAX_COORDINATE,
        maps::{Figure, Object},
        polygons::{Ring, convex_hull},
    },
};

pub(super) struct Scene<'a> {
    settings: &'a Settings,
    triangles: Vec<[DVec3; 3]>,
    /// With those that are left out.
    counted: usize,
    objects: Vec<(String, Extent)>,
    /// Of all nodes and materials.
    names: BTreeSet<String>,
}

/// The room that a node takes up.
#[derive(Clone)]
pub(super) struct Extent {
    outline: Vec<DVec2>,
    heights: [f64; 2],
}

impl Default for Extent {
    fn default() -> Self {
        Self { outline: Vec::new(), heights: [f64::INFINITY, f64::NEG_INFINITY] }
    }
}

impl Extent {
    pub fn is_empty(&self) -> bool {
        self.outline.is_empty()
    }

    pub fn include(&mut self, other: Self) {
        self.outline.extend(other.outline);
        self.heights = [self.heights[0].min(other.heights[0]), self.heights[1].max(other.heights[1])];
    }

    fn add(&mut self, point: DVec3) {
        self.outline.push(point.xy());
        self.heights = [self.heights[0].min(point.z), self.heights[1].max(point.z)];
    }

    /// The ground that a node stands for is on top of a slab, and at the foot of anything taller.
    fn elevation(&self) -> f64 {
        const THICKEST_SLAB: f64 = 0.6;
        let [low, high] = self.heights;
        if high - low <= THICKEST_SLAB { high } else { low }
    }
}

/// Blender numbers the copies of a node, as in `bench.001`. They are one place.
fn without_number(name: &str) -> &str {
    let is_number = |end: &str| end.len() == 3 && end.bytes().all(|digit| digit.is_ascii_digit());
    name.rsplit_once('.').filter(|(stem, end)| !stem.is_empty() && is_number(end)).map_or(name, |parts| parts.0)
}

fn is_named(name: &str, pattern: &str) -> bool {
    pattern
        .strip_suffix('*')
        .map_or(name == pattern || without_number(name) == pattern, |start| name.starts_with(start))
}

impl<'a> Scene<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self { settings, triangles: Vec::new(), counted: 0, objects: Vec::new(), names: BTreeSet::new() }
    }

    /// Refuses a file that has too many triangles. Call this before reading them.
    pub fn check_count(triangles: usize) -> Result<()> {
        if triangles <= MAX_TRIANGLES {
            return Ok(());
        }
        let message = format!("it has more than the limit of {} triangles", thousands(MAX_TRIANGLES as u64));
        Err(Error::input(message).help("export the level's collision mesh or its navmesh, without the decoration"))
    }

    /// Whether the node or material of this name is to be left out.
    pub fn leaves_out(&mut self, name: Option<&str>) -> bool {
        self.names.extend(name.map(str::to_owned));
        name.is_some_and(|name| self.settings.leave_out.iter().any(|pattern| is_named(name, pattern)))
    }

    fn in_metres(&self, point: DVec3) -> Result<DVec3> {
        let point = if self.settings.is_z_up { point } else { point.xzy() } * self.settings.scale.unwrap_or(1.0);
        if point.abs().cmple(DVec3::splat(MAX_COORDINATE)).all() {
            return Ok(point);
        }
        let message = format!("a coordinate is not a number, or is past {MAX_COORDINATE:e}");
        Err(Error::input(message).help("the file seems damaged; export it again"))
    }

    /// `corners` are in the file's axes, anticlockwise from the front.
    pub fn add_triangle(&mut self, corners: [DVec3; 3], is_left_out: bool, extent: &mut Extent) -> Result<()> {
        self.counted += 1;
        Self::check_count(self.counted)?;
        let [a, b, c] = [self.in_metres(corners[0])?, self.in_metres(corners[1])?, self.in_metres(corners[2])?];
        [a, b, c].into_iter().for_each(|corner| extent.add(corner));
        // Swapping two axes turns a triangle over.
        self.triangles.extend((!is_left_out).then_some(if self.settings.is_z_up { [a, b, c] } else { [a, c, b] }));
        Ok(())
    }

    pub fn add_point(&self, point: DVec3, extent: &mut Extent) -> Result<()> {
        self.in_metres(point).map(|point| extent.add(point))
    }

    /// Also cuts the extent's points down to their convex hull.
    pub fn add_object(&mut self, name: Option<&str>, extent: &mut Extent) {
        extent.outline = convex_hull(std::mem::take(&mut extent.outline));
        if let Some(name) = name.filter(|name| !name.is_empty() && !extent.is_empty()) {
            self.objects.push((without_number(name).to_owned(), extent.clone()));
        }
    }

    pub fn finish(self) -> Result<Mesh> {
        let Self { settings, triangles, objects, names, counted } = self;
        if let Some(unknown) = settings.leave_out.iter().find(|it| !names.iter().any(|name| is_named(name, it))) {
            let error = Error::input(format!("it has no node or material `{}` to leave out", shorten(unknown)));
            return Err(error.help("nothing in it has a name").suggest(unknown, names.iter().map(String::as_str)));
        }
        if triangles.is_empty() {
            let help = if counted > 0 { "`leave_out` takes them all" } else { "export the level with its faces" };
            return Err(Error::input("it has no triangles, and so no walkable surface").help(help));
        }
        let corners = || triangles.iter().flatten().map(|corner| corner.xy());
        let origin = corners().fold(DVec2::INFINITY, DVec2::min);
        let object = |(name, extent): (String, Extent)| {
            let points = Vec::from_iter(extent.outline.iter().map(|point| point - origin));
            let figure =
                if points.len() < 3 { Figure::Points(points) } else { Figure::Ring(Ring { points, is_hole: false }) };
            Object { elevation: Some(extent.elevation() as f32), ..Object::new(name, Ok(figure)) }
        };
        Ok(Mesh {
            size: (corners().fold(DVec2::NEG_INFINITY, DVec2::max) - origin).as_vec2(),
            triangles: triangles.iter().map(|all| all.map(|corner| (corner - origin.extend(0.0)).as_vec3())).collect(),
            objects: objects.into_iter().map(object).collect(),
            origin,
            settings: settings.clone(),
        })
    }
}
