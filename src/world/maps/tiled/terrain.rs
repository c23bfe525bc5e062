//! Which part of a tile each terrain covers.

use glam::DVec2;

use super::{document::Tileset, tiles::Gid};

/// A part of a tile: a bit for each of 4 x 4 squares, row by row from the lowest bit.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Mask(pub u16);

/// Top left, top right, bottom left and bottom right.
const QUARTERS: [u16; 4] = [0x0033, 0x00cc, 0x3300, 0xcc00];
/// In a set with edges, clockwise from the top edge. An edge's terrain reaches over the middle of the tile.
const EDGES_AND_CORNERS: [u16; 8] = [0x0666, 0x0008, 0x0ee0, 0x8000, 0x6660, 0x1000, 0x0770, 0x0001];

impl Mask {
    pub const WHOLE: Self = Self(u16::MAX);

    /// How many parts a tile's side must be cut into to show it: 1, 2 or 4.
    pub fn parts(self) -> i64 {
        let is_made_of = |pieces: &[u16]| pieces.iter().all(|&piece| [0, piece].contains(&(self.0 & piece)));
        match (is_made_of(&[u16::MAX]), is_made_of(&QUARTERS)) {
            (true, _) => 1,
            (_, true) => 2,
            _ => 4,
        }
    }

    /// Whether it holds a point of a tile that is flipped as `gid` says. The point is from 0 to 1 on each axis.
    pub fn holds(self, point: DVec2, gid: Gid) -> bool {
        let square = ((gid.flips().transpose() * (point - 0.5) + 0.5) * 4.0).as_uvec2();
        self.0 >> (4 * square.y + square.x) & 1 == 1
    }
}

/// A tile's id, the name of a terrain, and a part of the tile that it covers. A terrain with no name has its set's.
pub(super) fn patches(tileset: &Tileset) -> impl Iterator<Item = (u32, &str, Mask)> {
    let of_old_terrains = tileset.tiles.iter().flat_map(|tile| {
        tile.terrain.iter().zip(QUARTERS).filter_map(|(&terrain, quarter)| {
            Some((tile.id, tileset.terrains.get(usize::try_from(terrain).ok()?)?.name.as_str(), Mask(quarter)))
        })
    });
    let of_wang_sets = tileset.wangsets.iter().flat_map(|set| {
        let has_edges = set.wangtiles.iter().any(|tile| tile.wangid.iter().step_by(2).any(|&colour| colour != 0));
        let [top_left, top_right, bottom_left, bottom_right] = QUARTERS;
        let parts =
            if has_edges { EDGES_AND_CORNERS } else { [0, top_right, 0, bottom_right, 0, bottom_left, 0, top_left] };
        let unflipped = set.wangtiles.iter().filter(|tile| !(tile.hflip || tile.vflip || tile.dflip));
        unflipped.flat_map(move |tile| {
            tile.wangid.iter().zip(parts).enumerate().filter_map(|(n, (colour, part))| {
                let colours =
                    if set.colors.is_empty() { [&set.edgecolors, &set.cornercolors][n % 2] } else { &set.colors };
                let name = &colours.get(colour.checked_sub(1)?)?.name;
                Some((tile.tileid, if name.is_empty() { &set.name } else { name }.as_str(), Mask(part)))
            })
        })
    });
    of_old_terrains.chain(of_wang_sets)
}
