//! Reads glTF 2.0, as `.gltf` or `.glb`: the triangles of its scene, where its nodes put them.

use std::{
    borrow::Cow,
    collections::HashMap,
    path::{Component, Path},
};

use base64::Engine;
use glam::{DMat4, DVec3, Mat4, Vec3};
use gltf::{
    Accessor, Document, Node, Primitive, Semantic,
    accessor::{DataType, Dimensions},
    buffer::Source,
    json::Root,
    mesh::Mode,
};

use super::{
    MAX_BYTES,
    scene::{Extent, Scene},
};
use crate::{
    error::{Error, Result, shorten},
    files::read_bytes,
};

/// How deep nodes can be nested.
const DEEPEST: usize = 200;
/// The starts of the names of extensions that change only how a scene looks.
const COSMETIC: [&str; 5] = ["KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_", "MSFT_texture_"];

fn damaged(why: impl std::fmt::Display) -> Error {
    Error::input(format!("it is not valid glTF: {why}")).help("export it again")
}

pub(super) fn read(bytes: &[u8], folder: &Path, scene: &mut Scene) -> Result<()> {
    let (json, blob) = split(bytes)?;
    let document = geometry_of(Root::from_str(&encoding_rs::UTF_8.decode(&json).0).map_err(damaged)?)?;
    let primitives = document.nodes().filter_map(|node| node.mesh()).flat_map(|mesh| mesh.primitives());
    let mut triangles = 0usize;
    for primitive in primitives {
        triangles = triangles.saturating_add(triangles_in(&primitive).max(1));
        Scene::check_count(triangles)?;
    }
    let mut bytes_left = MAX_BYTES;
    let buffer = |buffer: gltf::Buffer| match buffer.source() {
        Source::Bin => blob.as_deref().map(Cow::Borrowed).ok_or_else(|| missing("its binary chunk", "it has none")),
        Source::Uri(uri) => {
            buffer_at(uri, folder, bytes_left).inspect(|it| bytes_left -= it.len() as u64).map(Cow::Owned)
        }
    };
    let buffers = document.buffers().map(buffer).collect::<Result<_>>()?;
    let mut walk =
        Walk { buffers, scene, is_seen: vec![false; document.nodes().len()], positions: HashMap::new(), vertices: 0 };
    let shown = document.default_scene().or_else(|| document.scenes().next());
    let roots = shown.ok_or_else(|| Error::input("it has no scene").help("export the level as a scene"))?.nodes();
    roots.into_iter().try_for_each(|root| walk.visit(&root, DMat4::IDENTITY, false, 0).map(drop))
}

type Chunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

/// The JSON, and a `.glb` file's binary chunk.
fn split(bytes: &[u8]) -> Result<Chunks<'_>> {
    const HEADER: usize = 12;
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes.into(), None));
    }
    let length = bytes.get(8..HEADER).map(|word| bytemuck::pod_read_unaligned::<u32>(word) as usize);
    if length.is_none_or(|length| !(HEADER..=bytes.len()).contains(&length)) {
        return Err(Error::input("it is shorter than its header says").help("the file seems cut off; export it again"));
    }
    gltf::Glb::from_slice(bytes).map(|glb| (glb.json, glb.bin)).map_err(damaged)
}

/// Checks what has to do with shapes, and drops the rest.
fn geometry_of(mut root: Root) -> Result<Document> {
    let is_needed = |name: &&String| !COSMETIC.iter().any(|start| name.starts_with(start));
    let instancing = root.extensions_used.iter().filter(|&name| name == "EXT_mesh_gpu_instancing");
    if let Some(name) = root.extensions_required.iter().filter(is_needed).chain(instancing).next() {
        let is_compression = name.contains("compression") || name.contains("quantization");
        let kind = if is_compression { "compression" } else { "extension" };
        let message = format!("it needs the {kind} `{}`, which is not supported", shorten(name));
        return Err(Error::input(message).help(format!("export it without that {kind}")));
    }
    (root.extensions_required, root.textures, root.images) = Default::default();
    (root.animations, root.skins, root.cameras) = Default::default();
    root.nodes.iter_mut().for_each(|node| (node.skin, node.camera) = (None, None));
    for material in &mut root.materials {
        *material = gltf::json::Material { name: material.name.take(), ..Default::default() };
    }
    // The crate's own checks take these for granted.
    let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    if primitives.flat_map(|it| it.attributes.values()).any(|index| index.value() >= root.accessors.len()) {
        return Err(damaged("a mesh names an accessor that is not there"));
    }
    Document::from_json(root).map_err(|error| damaged(shorten(&error.to_string())))
}

fn missing(buffer: &str, why: &str) -> Error {
    Error::input(format!("cannot read {buffer}: {why}"))
        .help("keep a `.gltf` file's buffers with it, or export a `.glb`")
}

/// A buffer that is written in the file, or lies in its folder or below.
fn buffer_at(uri: &str, folder: &Path, limit: u64) -> Result<Vec<u8>> {
    if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
        let bytes = base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT.decode(data).map_err(damaged)?;
        return Some(bytes).filter(|it| it.len() as u64 <= limit).ok_or_else(|| damaged("its buffers are too large"));
    }
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    let (buffer, path) = (format!("its buffer `{}`", shorten(&name)), folder.join(&name));
    let is_plain = Path::new(&name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    // A symbolic link can lead out too.
    let leads_out = || {
        let real = path.canonicalize().ok().zip(folder.join(".").canonicalize().ok());
        real.is_some_and(|(path, folder)| !path.starts_with(folder))
    };
    if !is_plain || name.contains(':') || leads_out() {
        return Err(missing(&buffer, "it is outside the file's own folder"));
    }
    read_bytes(&path, limit).map_err(|why| missing(&buffer, &why))
}

fn triangles_in(primitive: &Primitive) -> usize {
    let corners = primitive.indices().or_else(|| primitive.get(&Semantic::Positions)).map_or(0, |it| it.count());
    match primitive.mode() {
        Mode::Triangles => corners / 3,
        Mode::TriangleStrip | Mode::TriangleFan => corners.saturating_sub(2),
        _ => 0,
    }
}

struct Walk<'a, 'b> {
    buffers: Vec<Cow<'a, [u8]>>,
    scene: &'a mut Scene<'b>,
    is_seen: Vec<bool>,
    /// By accessor, since many primitives can share one.
    positions: HashMap<usize, Vec<Vec3>>,
    vertices: usize,
}

impl Walk<'_, '_> {
    /// Gives the extent of the triangles of the node and its children.
    fn visit(&mut self, node: &Node, parent: DMat4, is_left_out: bool, depth: usize) -> Result<Extent> {
        if std::mem::replace(&mut self.is_seen[node.index()], true) || depth > DEEPEST {
            return Err(damaged(format!("its nodes are not a tree of at most {DEEPEST} levels")));
        }
        let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix()).as_dmat4();
        let (is_left_out, mut extent) = (self.scene.leaves_out(node.name()) || is_left_out, Extent::default());
        for primitive in node.mesh().iter().flat_map(|mesh| mesh.primitives()).filter(|it| triangles_in(it) > 0) {
            let is_left_out = self.scene.leaves_out(primitive.material().name()) || is_left_out;
            for triangle in self.triangles_of(&primitive)? {
                let [a, b, c] = triangle.map(|corner| transform.transform_point3(corner.as_dvec3()));
                let corners = if transform.determinant() < 0.0 { [a, c, b] } else { [a, b, c] };
                self.scene.add_triangle(corners, is_left_out, &mut extent)?;
            }
        }
        for child in node.children() {
            extent.include(self.visit(&child, transform, is_left_out, depth + 1)?);
        }
        if extent.is_empty() {
            let mut marker = Extent::default();
            self.scene.add_point(transform.transform_point3(DVec3::ZERO), &mut marker)?;
            self.scene.add_object(node.name().filter(|_| node.children().len() == 0), &mut marker);
        }
        self.scene.add_object(node.name(), &mut extent);
        Ok(extent)
    }

    fn triangles_of(&mut self, primitive: &Primitive) -> Result<Vec<[Vec3; 3]>> {
        let positions = primitive.get(&Semantic::Positions).ok_or_else(|| damaged("a mesh has no positions"))?;
        self.check(&positions, Dimensions::Vec3, &[DataType::F32])?;
        let wholes = [DataType::U8, DataType::U16, DataType::U32];
        primitive.indices().iter().try_for_each(|indices| self.check(indices, Dimensions::Scalar, &wholes))?;

        let reader = primitive.reader(|buffer| self.buffers.get(buffer.index()).map(|bytes| &**bytes));
        if !self.positions.contains_key(&positions.index()) {
            self.vertices += positions.count();
            Scene::check_count(self.vertices / 3)?;
        }
        let read = || reader.read_positions().into_iter().flatten().map(Vec3::from).collect();
        let positions = self.positions.entry(positions.index()).or_insert_with(read);
        let corner = |index: u32| positions.get(index as usize).copied();
        let corners = match reader.read_indices() {
            Some(indices) => indices.into_u32().map(corner).collect::<Option<_>>(),
            None => Some(positions.clone()),
        };
        let corners: Vec<Vec3> = corners.ok_or_else(|| damaged("a triangle names a corner that is not there"))?;
        let threes = corners.windows(3);
        Ok(match primitive.mode() {
            Mode::TriangleFan => threes.map(|three| [corners[0], three[1], three[2]]).collect(),
            Mode::TriangleStrip => {
                threes.enumerate().map(|(n, three)| [three[0], three[1 + n % 2], three[2 - n % 2]]).collect()
            }
            _ => corners.as_chunks().0.to_vec(),
        })
    }

    /// Makes sure that an accessor is of the right type and lies within its buffer, which the reader does not.
    fn check(&self, accessor: &Accessor, dimensions: Dimensions, types: &[DataType]) -> Result<()> {
        let fits = |view: gltf::buffer::View, offset: usize, count: usize, size: usize| {
            let stride = view.stride().unwrap_or(size);
            let needed = count.saturating_sub(1).saturating_mul(stride).saturating_add(offset).saturating_add(size);
            let held = self.buffers[view.buffer().index()].len();
            count > 0
                && stride >= size
                && needed <= view.length()
                && view.offset().saturating_add(view.length()) <= held
        };
        if accessor.dimensions() != dimensions || !types.contains(&accessor.data_type()) {
            return Err(damaged("a mesh has numbers of the wrong type"));
        }
        let is_base_held =
            accessor.view().is_some_and(|it| fits(it, accessor.offset(), accessor.count(), accessor.size()));
        let are_changes_held = accessor.sparse().is_none_or(|sparse| {
            let (indices, values) = (sparse.indices(), sparse.values());
            fits(indices.view(), indices.offset(), sparse.count(), indices.index_type().size())
                && fits(values.view(), values.offset(), sparse.count(), accessor.size())
        });
        if is_base_held && are_changes_held {
            return Ok(());
        }
        Err(Error::input("a mesh needs more data than its buffer has").help("a file seems cut off; export it again"))
    }
}
