//! Reads Wavefront OBJ. Its objects and groups are the nodes. No library of materials is opened.

use std::{collections::BTreeSet, io::Read};

use glam::{DVec3, Vec3};

use super::scene::{Extent, Scene};
use crate::error::{Error, Result};

/// What `tobj` calls the faces that come before any name.
const UNNAMED: &str = "unnamed_object";

pub(super) fn read(bytes: &[u8], scene: &mut Scene) -> Result<()> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let statements = |keyword: &'static str| {
        text.lines().filter_map(move |line| line.trim().strip_prefix(keyword)?.strip_prefix([' ', '\t']).map(str::trim))
    };
    Scene::check_count(statements("f").map(|corners| corners.split_whitespace().count().saturating_sub(2)).sum())?;

    // Only the materials' names matter, and the faces have those. `tobj` asks for them when it meets a library.
    let names = Vec::from_iter(BTreeSet::from_iter(statements("usemtl")));
    let is_first = std::cell::Cell::new(true);
    let library = |_: &std::path::Path| {
        let names = names.iter().filter(|_| is_first.get());
        let text = String::from_iter(names.map(|name| format!("newmtl {name}\n")));
        is_first.set(false);
        tobj::load_mtl_buf(&mut text.as_bytes())
    };
    let options = tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    // `ignore_lines` would keep a line of three or more points, as a face.
    let kept = String::from_iter(text.split_inclusive('\n').filter(|line| line.split_whitespace().next() != Some("l")));
    let (models, materials) = tobj::load_obj_buf(&mut b"mtllib names\n".chain(kept.as_bytes()), &options, library)
        .map_err(|why| Error::input(format!("it is not valid OBJ: {why}")).help("export it again"))?;
    let materials = materials.unwrap_or_default();

    for parts in models.chunk_by(|a, b| a.name == b.name) {
        let (name, mut extent) = (Some(parts[0].name.as_str()).filter(|&name| name != UNNAMED), Extent::default());
        for tobj::Mesh { positions, indices, face_arities, material_id, .. } in parts.iter().map(|part| &part.mesh) {
            let material = material_id.and_then(|id| materials.get(id)).map(|material| material.name.as_str());
            let is_left_out = scene.leaves_out(name) | scene.leaves_out(material);
            let corner = |&index: &u32| Vec3::from_slice(&positions[3 * index as usize..]).as_dvec3();
            // There are no arities if every face is a triangle.
            let (mut rest, mut arities) = (&indices[..], face_arities.iter());
            while let Some(face) = rest.split_off(..arities.next().map_or(3, |&arity| arity as usize)) {
                for triangle in triangles_of(&Vec::from_iter(face.iter().map(corner))) {
                    scene.add_triangle(triangle, is_left_out, &mut extent)?;
                }
            }
        }
        scene.add_object(name, &mut extent);
    }
    Ok(())
}

/// A face may be concave, as the floor of an L-shaped room is, so a fan would not do.
fn triangles_of(face: &[DVec3]) -> Vec<[DVec3; 3]> {
    if face.len() <= 3 || !face.iter().all(|corner| corner.is_finite()) {
        return face.windows(3).map(|corners| [corners[0], corners[1], corners[2]]).collect();
    }
    let normal: DVec3 = face.windows(2).map(|side| (side[0] - face[0]).cross(side[1] - face[0])).sum();
    let (across, along) = normal.normalize_or(DVec3::Z).any_orthonormal_pair();
    let flat = face.iter().map(|corner| [across, along].map(|axis| axis.dot(corner - face[0])));
    let mut indices: Vec<u32> = Vec::new();
    earcut::Earcut::new().earcut(flat, &[], &mut indices);
    let triangle = |indices: &[u32; 3]| {
        let [a, b, c] = indices.map(|index| face[index as usize]);
        if (b - a).cross(c - a).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] }
    };
    indices.as_chunks().0.iter().map(triangle).collect()
}
