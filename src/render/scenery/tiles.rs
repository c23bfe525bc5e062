//! The tiles of Tiled maps, with their pictures packed into one atlas.

use glam::{IVec2, UVec2};

use super::pieces::Piece;
use crate::{
    files::Shelf,
    gpu::Gpu,
    scenario::Scenario,
    world::{
        Grid, Rect,
        maps::{Art, Image},
    },
};

const MIP_LEVELS: u32 = 5;
/// Pictures start at multiples of this, so that no mip level mixes two.
const ALIGNED: u32 = 1 << (MIP_LEVELS - 1);
const LONGEST_SIDE: u32 = 8192;

pub(super) struct Tiles {
    pub pieces: Vec<Piece>,
    /// Whether some tile has no picture, so that the tiles may not show every wall.
    pub has_gaps: bool,
    pub atlas: wgpu::TextureView,
}

impl Tiles {
    /// The maps are those that the scenario was read from. Their images come from the disk.
    pub fn read(gpu: &Gpu, scenario: &Scenario) -> Self {
        let (world, shelf) = (&scenario.world, Shelf { held: scenario.origin.files.clone(), is_sealed: false });
        let read = || Vec::from_iter(world.maps.iter().filter_map(|map| Some((map, Art::read(&map.path, map.cell)?))));
        let (maps, _) = shelf.lend(read);
        let pictures = Vec::from_iter(maps.iter().flat_map(|map| &map.1.pictures));
        let (corners, size) = pack(&pictures);
        let (mut pieces, mut first) = (Vec::new(), 0);
        for (map, art) in &maps {
            let shift = world.stack().and_then(|stack| Some(stack.shift_of(stack.floors.get(map.floor)?.sheets.start)));
            let origin = map.origin - world.origin + shift.unwrap_or_default().as_dvec2();
            pieces.extend(art.sprites.iter().filter_map(|sprite| {
                let min = corners[first + sprite.picture]?.as_vec2();
                let picture = Rect { min, max: min + art.pictures[sprite.picture].size.as_vec2() };
                Some(Piece::sprite(sprite.frame(origin), picture, sprite.tint))
            }));
            first += art.pictures.len();
        }
        let has_gaps = corners.contains(&None) || maps.iter().any(|map| map.1.has_gaps);
        Self { pieces, has_gaps, atlas: atlas(gpu, &pictures, &corners, size) }
    }
}

fn padded(size: UVec2) -> UVec2 {
    size.map(|side| side.next_multiple_of(ALIGNED))
}

/// Lays the pictures in rows, the tallest first. Gives the corner of each that fits, and the size of the whole.
fn pack(pictures: &[&Image]) -> (Vec<Option<UVec2>>, UVec2) {
    let sizes = Vec::from_iter(pictures.iter().map(|picture| padded(picture.size)));
    let area: u64 = sizes.iter().map(|size| size.as_u64vec2().element_product()).sum();
    let width = sizes.iter().map(|size| size.x).fold(area.isqrt() as u32, u32::max).min(LONGEST_SIDE);
    let mut order = Vec::from_iter(0..sizes.len());
    order.sort_by_key(|&n| std::cmp::Reverse(sizes[n].y));
    let (mut corners, mut at, mut used) = (vec![None; sizes.len()], UVec2::ZERO, UVec2::splat(ALIGNED));
    for n in order {
        if at.x + sizes[n].x > width {
            at = UVec2::new(0, used.y);
        }
        if (at + sizes[n]).max_element() <= LONGEST_SIDE {
            (corners[n], used) = (Some(at), used.max(at + sizes[n]));
            at.x += sizes[n].x;
        }
    }
    (corners, used)
}

fn atlas(gpu: &Gpu, pictures: &[&Image], corners: &[Option<UVec2>], mut size: UVec2) -> wgpu::TextureView {
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    let view = gpu.texture("tiles", size, MIP_LEVELS, wgpu::TextureFormat::Rgba8Unorm, usage);
    let span = |size: UVec2| Grid::span(IVec2::ZERO, size.as_ivec2() - 1).map(|at| at.as_uvec2());
    let index = |at: UVec2, size: UVec2| (at.y * size.x + at.x) as usize;
    let mut texels = vec![[0u8; 4]; size.element_product() as usize];
    for (picture, corner) in pictures.iter().zip(corners).filter_map(|(picture, corner)| Some((picture, (*corner)?))) {
        for at in span(padded(picture.size)) {
            texels[index(corner + at, size)] = picture.pixels[index(at.min(picture.size - 1), picture.size)];
        }
    }
    for level in 0..MIP_LEVELS {
        gpu.write_texture(&view, level, texels.as_flattened());
        let mean = |at: UVec2| {
            let four = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| texels[index(2 * at + step, size)]);
            std::array::from_fn(|part| (four.iter().map(|texel| u16::from(texel[part])).sum::<u16>() / 4) as u8)
        };
        (texels, size) = (span(size / 2).map(mean).collect(), size / 2);
    }
    view
}
