//! A level that is a mesh of triangles, and the ground on it that agents can walk on.
//!
//! `gltf` and `obj` read the triangles, `voxels` finds the surfaces that have headroom, and `peel` parts those into
//! sheets, none of which lies over itself.

mod contour;
mod gltf;
mod obj;
mod peel;
mod pieces;
mod plausible;
mod scene;
mod voxels;

use std::path::Path;

use glam::{DVec2, DVec3, Vec2, Vec3};

use super::{
    maps::Object,
    stack::{Draft, Triangle},
};
use crate::{
    error::{Error, Result},
    files::read_bytes,
};
use scene::Scene;

pub(crate) const MAX_TRIANGLES: usize = 4_000_000;
const MAX_BYTES: u64 = 256 << 20;

/// How a mesh is read, and who is to walk on it. Lengths are in metres.
#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub is_z_up: bool,
    /// The metres in one unit of the file, if the scenario says.
    pub scale: Option<f64>,
    /// The names of nodes and materials that are neither ground nor wall.
    pub leave_out: Vec<String>,
    pub height: f32,
    pub step: f32,
    /// In radians.
    pub slope: f32,
    /// Whether the mesh is where a body's centre can be, if the scenario says.
    pub is_navmesh: Option<bool>,
    /// A point on the main piece of ground, if the scenario says.
    pub main_ground: Option<DVec3>,
}

pub(crate) struct Mesh {
    /// From `origin`, which is the least x and y. Heights are the file's own.
    pub triangles: Vec<Triangle>,
    pub origin: DVec2,
    pub size: Vec2,
    pub objects: Vec<Object>,
    /// With `is_navmesh` decided.
    settings: Settings,
}

fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

impl Mesh {
    pub fn is_at(path: &Path) -> bool {
        ["glb", "gltf", "obj"].contains(&extension_of(path).as_str())
    }

    pub fn read(path: &Path, settings: &Settings) -> Result<Self> {
        let bytes = read_bytes(path, MAX_BYTES).map_err(|reason| {
            Error::input(reason).help("check the path, which in a scenario is relative to the scenario's file")
        })?;
        let mut scene = Scene::new(settings);
        match extension_of(path).as_str() {
            "obj" => obj::read(&bytes, &mut scene)?,
            _ => gltf::read(&bytes, path.parent().unwrap_or(Path::new("")), &mut scene)?,
        }
        let mut mesh = scene.finish()?;
        plausible::check(&mut mesh).map(|()| mesh)
    }

    /// Moves the mesh by `offset`, and gives its sheets and triangles. The sheets are numbered from `first`.
    pub fn into_sheets(
        mut self,
        offset: Vec3,
        cell: f32,
        floor: usize,
        first: usize,
    ) -> Result<(Vec<Draft>, Vec<Triangle>)> {
        self.triangles.iter_mut().flatten().for_each(|corner| *corner += offset);
        let surfaces = voxels::Surfaces::of(&self.triangles, &self.settings, cell)?;
        let main_ground = self.settings.main_ground.map(|point| (point - self.origin.extend(0.0)).as_vec3() + offset);
        let sheets = peel::sheets(&surfaces, main_ground, floor, first)?;
        if sheets.is_empty() {
            let Settings { height, slope, .. } = self.settings;
            let help = format!(
                "ground faces up, slopes by at most {:.0} degrees, has {height} m of headroom and is over 0.5 m wide; \
                 check `up`, `scale` and `leave_out`",
                slope.to_degrees()
            );
            return Err(Error::input("it has no walkable surface").help(help));
        }
        Ok((sheets, self.triangles))
    }
}

/// Twice the triangle's area, along its normal.
pub(crate) fn normal_of([a, b, c]: &Triangle) -> Vec3 {
    (b - a).cross(c - a)
}
