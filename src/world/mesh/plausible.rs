//! Tells a mesh that is in the wrong units or on its side, before any time is spent on it. Also tells a navmesh.

use glam::Vec3;

use super::{Mesh, normal_of};
use crate::error::{Error, Result};

/// In metres.
const WIDEST: f32 = 1100.0;
const TALLEST: f32 = 1000.0;

pub(super) fn check(mesh: &mut Mesh) -> Result<()> {
    let heights = || mesh.triangles.iter().flatten().map(|corner| corner.z);
    let extent = mesh.size.extend(heights().fold(f32::MIN, f32::max) - heights().fold(f32::MAX, f32::min));
    check_units(mesh, extent)?;
    // Changing hands, as an export from Unity does, can leave a navmesh face down.
    if facing(mesh, Vec3::NEG_Z, 45.0) > 0.95 * facing(mesh, Vec3::Z, 180.0) {
        mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    check_axis(mesh, extent)?;
    if mesh.settings.is_navmesh == Some(true) {
        mesh.settings.slope = mesh.settings.slope.max(80f32.to_radians());
    }
    let has_no_walls = facing(mesh, Vec3::Z, 70.0) > 0.999 * facing(mesh, Vec3::Z, 180.0);
    mesh.settings.is_navmesh.get_or_insert(has_no_walls);
    Ok(())
}

/// The area of the triangles that face within so many degrees of a direction.
fn facing(mesh: &Mesh, direction: Vec3, degrees: f32) -> f64 {
    let least = degrees.to_radians().cos() - 1e-6;
    let normals =
        mesh.triangles.iter().map(normal_of).filter(|normal| normal.dot(direction) >= least * normal.length());
    normals.map(|normal| f64::from(normal.length()) / 2.0).sum()
}

fn check_units(mesh: &Mesh, extent: Vec3) -> Result<()> {
    /// In metres. A smaller level is taken as it is. A larger one is suspect if it is this tall, or if most of its
    /// triangles are this long.
    const SUSPECT: [f32; 3] = [250.0, 200.0, 40.0];
    let size = format!("it is {:.0} x {:.0} m and {:.0} m high", extent.x, extent.y, extent.z);
    if mesh.size.max_element() > WIDEST || extent.z > TALLEST {
        let help = "if its units are centimetres, set `scale = 0.01`; for millimetres, 0.001. Otherwise crop it";
        return Err(Error::input(format!("{size}, and the limit is {WIDEST} m across and {TALLEST} m high")).help(help));
    }
    let is_long = |[a, b, c]: &&[Vec3; 3]| a.distance(*b).max(b.distance(*c)).max(c.distance(*a)) > SUSPECT[2];
    let is_coarse =
        mesh.triangles.len() > 8 && 2 * mesh.triangles.iter().filter(is_long).count() > mesh.triangles.len();
    if mesh.settings.scale.is_none() && extent.max_element() > SUSPECT[0] && (extent.z > SUSPECT[1] || is_coarse) {
        let help = "set `scale = 0.01`; or `scale = 1` if it really is in metres";
        return Err(Error::input(format!("{size}, so its units seem to be centimetres")).help(help));
    }
    Ok(())
}

/// A level is on its side if far more of it faces along the file's other axis than up, and it is thinner that way. A
/// tower passes, since as much of it faces along x.
fn check_axis(mesh: &Mesh, extent: Vec3) -> Result<()> {
    let [along_x, other, up] = Vec3::AXES.map(|axis| facing(mesh, axis, 40.0));
    let is_all_wall = up == 0.0 && other <= 2.0 * facing(mesh, Vec3::NEG_Y, 40.0);
    if other > 1.5 * up && other > 1.3 * along_x && extent.z > 1.2 * extent.y && !is_all_wall {
        let (taken, likely) = if mesh.settings.is_z_up { ("z", "y") } else { ("y", "z") };
        let message = format!("it seems to have {likely} up, and not {taken}: {other:.0} m2 of it face that way");
        return Err(Error::input(message).help(format!("set `up = \"{likely}\"`")));
    }
    Ok(())
}
