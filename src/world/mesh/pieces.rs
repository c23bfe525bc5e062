//! Finds the connected pieces of a mesh's ground, and tells the level itself from its roofs and ledges.

use std::cmp::Reverse;

use glam::{IVec2, Vec3};

use super::voxels::{RISE, Surfaces};
use crate::world::{Grid, NONE};

/// The spans of each piece that a body fits on. The main piece is first. It is the nearest to `main_ground`, if given.
pub(super) fn pieces(surfaces: &Surfaces, main_ground: Option<Vec3>) -> Vec<Vec<u32>> {
    let (pieces, piece_of) = connect(surfaces);
    let mut measured = Vec::from_iter(pieces.into_iter().map(|spans| Piece::of(spans, surfaces, &piece_of)));
    measured.sort_by_key(|piece| Reverse(piece.ground));
    let main = match main_ground {
        Some(point) => (0..measured.len()).min_by_key(|&n| measured[n].distance_to(point, surfaces).to_bits()),
        None => measured.iter().position(|piece| piece.is_inside_of(&measured[0])),
    };
    if let Some(main) = main {
        measured[..=main].rotate_right(1);
    }
    measured.into_iter().map(|piece| piece.spans).collect()
}

/// The pieces that have room for a body, and for each span the first of its piece.
fn connect(surfaces: &Surfaces) -> (Vec<Vec<u32>>, Vec<u32>) {
    let (mut piece_of, mut pieces) = (vec![NONE; surfaces.spans.len()], Vec::new());
    let (sides, reach) = (Grid::sides(IVec2::ZERO), (0.3 / surfaces.side).round() as usize);
    for start in 0..surfaces.spans.len() as u32 {
        let mut is_new = |span: u32| {
            piece_of[span as usize] == NONE && {
                piece_of[span as usize] = start;
                true
            }
        };
        let (mut piece, mut done) = (Vec::from_iter(is_new(start).then_some(start)), 0);
        while let Some(&span) = piece.get(done) {
            piece.extend(sides.into_iter().filter_map(|side| surfaces.step(span, side)).filter(|&to| is_new(to)));
            done += 1;
        }
        let has_room = |&span: &u32| sides.iter().all(|&side| surfaces.walk(span, side, reach).1 == reach);
        pieces.extend(piece.iter().any(has_room).then_some(piece));
    }
    (pieces, piece_of)
}

struct Piece {
    spans: Vec<u32>,
    /// How many spans are not roof, which has open sky above it and another piece below.
    ground: usize,
    /// How many spans have something above them.
    covered: usize,
    /// In metres.
    mean_height: f32,
}

impl Piece {
    fn of(spans: Vec<u32>, surfaces: &Surfaces, piece_of: &[u32]) -> Self {
        let is_roof = |span: u32| {
            let (own, column) = (piece_of[span as usize], surfaces.in_column(surfaces.spans[span as usize].column));
            span + 1 == column.end && span > column.start && piece_of[span as usize - 1] != own
        };
        let all = || spans.iter().map(|&span| surfaces.spans[span as usize]);
        Self {
            ground: spans.iter().filter(|&&span| !is_roof(span)).count(),
            covered: all().filter(|span| span.ceiling < u16::MAX).count(),
            mean_height: RISE * (all().map(|span| u64::from(span.floor)).sum::<u64>() / spans.len() as u64) as f32,
            spans,
        }
    }

    /// Whether this is an indoor level, and `outside` the top of the rock that it is cut out of.
    fn is_inside_of(&self, outside: &Self) -> bool {
        const STOREY: f32 = 3.0;
        2 * self.ground >= outside.ground
            && 2 * self.covered >= self.spans.len()
            && 4 * outside.covered < outside.spans.len()
            && self.mean_height + STOREY <= outside.mean_height
    }

    fn distance_to(&self, point: Vec3, surfaces: &Surfaces) -> f32 {
        let spans = self.spans.iter().map(|&span| surfaces.spans[span as usize]);
        let points = spans.map(|span| {
            let column = surfaces.column_of(span).as_vec2() + 0.5;
            (column * surfaces.side).extend(surfaces.base + RISE * f32::from(span.floor))
        });
        points.map(|on| on.distance(point)).fold(f32::INFINITY, f32::min)
    }
}
