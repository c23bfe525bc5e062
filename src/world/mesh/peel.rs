//! Parts a mesh's surfaces into sheets.
//!
//! A sheet spreads from a seed, level ground first, for as long as it does not come over itself. It then takes an apron
//! of the ground around. It owns only what lies well inside its rim, so every span's owner also shows its surroundings.

use std::collections::VecDeque;

use glam::{IVec2, Vec2, Vec3};
use rayon::prelude::*;

use super::{
    contour::contour,
    pieces::pieces,
    voxels::{RISE, Surfaces},
};
use crate::{
    error::Result,
    world::{
        Grid, NONE, Patch,
        stack::{Draft, Role, Tread, check_sheets},
    },
};

const UNOWNED: u16 = u16::MAX;
/// In metres along the axes: how far a sheet shows the ground around its own.
const APRON: f32 = 6.0;
/// How far a sheet may spread, and how far inside its rim it owns the ground, in metres along the axes. The later
/// pairs are for tight spirals and the like, where the first would own too little.
const ATTEMPTS: [[f32; 2]; 5] = [[f32::INFINITY, 2.4], [4.0, 2.4], [2.0, 1.2], [0.6, 0.6], [0.3, 0.0]];

fn sides() -> [IVec2; 4] {
    Grid::sides(IVec2::ZERO)
}

/// The sheets of a floor, numbered from `first`. Those of the main piece of ground come first.
pub(super) fn sheets(surfaces: &Surfaces, main_ground: Option<Vec3>, floor: usize, first: usize) -> Result<Vec<Draft>> {
    let columns = surfaces.columns.size().element_product() as usize;
    let mut peeler = Peeler { surfaces, owners: vec![UNOWNED; surfaces.spans.len()], shown: vec![NONE; columns] };
    let mut covers = Vec::new();
    for (n, mut piece) in pieces(surfaces, main_ground).into_iter().enumerate() {
        piece.par_sort_by_key(|&span| surfaces.spans[span as usize].floor);
        for seed in piece {
            while peeler.owners[seed as usize] == UNOWNED {
                check_sheets(first + covers.len() + 1)?;
                let cover = peeler.peel(seed, (first + covers.len()) as u16);
                covers.push((cover, Role::Floor { floor, is_apart: n > 0 }));
            }
        }
    }
    let draft = |(n, (cover, role)): (usize, (Vec<u32>, Role))| peeler.draft(&cover, role, (first + n) as u16);
    Ok(covers.into_par_iter().enumerate().map(draft).collect())
}

struct Peeler<'a> {
    surfaces: &'a Surfaces,
    /// For each span, its sheet.
    owners: Vec<u16>,
    /// For each column, the span that the sheet in hand shows there.
    shown: Vec<u32>,
}

impl Peeler<'_> {
    /// Makes a sheet that owns some ground, and gives all the spans that it shows.
    fn peel(&mut self, seed: u32, sheet: u16) -> Vec<u32> {
        let steps = |metres: f32| (metres / self.surfaces.side) as usize;
        let apron = steps(APRON);
        for [spread, margin] in ATTEMPTS.map(|lengths| lengths.map(steps)) {
            let mut cover = self.flood(seed, spread);
            let flooded = cover.len();
            self.grow(&mut cover, apron);
            let owned = self.inside(&cover, margin);
            if margin == 0 || 2 * owned.len() >= flooded {
                owned.into_iter().for_each(|span| self.owners[span as usize] = sheet);
                return cover;
            }
        }
        unreachable!("the last attempt has no margin")
    }

    fn shown_over(&mut self, span: u32) -> &mut u32 {
        &mut self.shown[self.surfaces.spans[span as usize].column as usize]
    }

    /// Shows a span, unless its column is taken or it would seem to touch ground that it does not.
    fn show(&mut self, span: u32) -> bool {
        let (surfaces, column) = (self.surfaces, self.surfaces.spans[span as usize].column);
        let agrees = |side: IVec2| {
            let there = self.shown[surfaces.beside(column, side) as usize];
            there == NONE || surfaces.step(span, side) == Some(there)
        };
        let fits = self.shown[column as usize] == NONE && sides().into_iter().all(agrees);
        if fits {
            self.shown[column as usize] = span;
        }
        fits
    }

    /// Shows the unowned ground within `spread` columns of the seed, in the order of its height above the seed.
    fn flood(&mut self, seed: u32, spread: usize) -> Vec<u32> {
        /// In `RISE`s.
        const TERRACE: u16 = 15;
        let surfaces = self.surfaces;
        let (start, mut cover) = (surfaces.spans[seed as usize], Vec::new());
        let mut terraces = vec![VecDeque::from([seed])];
        let mut terrace = 0;
        while terrace < terraces.len() {
            let Some(span) = terraces[terrace].pop_front() else {
                terrace += 1;
                continue;
            };
            if !self.show(span) {
                continue;
            }
            cover.push(span);
            for next in sides().into_iter().filter_map(|side| surfaces.step(span, side)) {
                let there = surfaces.spans[next as usize];
                let is_near =
                    || surfaces.column_of(there).manhattan_distance(surfaces.column_of(start)) as usize <= spread;
                if self.owners[next as usize] == UNOWNED && self.shown[there.column as usize] == NONE && is_near() {
                    let turn = terrace.max((there.floor.abs_diff(start.floor) / TERRACE).into());
                    terraces.resize(terraces.len().max(turn + 1), VecDeque::new());
                    terraces[turn].push_back(next);
                }
            }
        }
        cover
    }

    /// Shows so many more rings of ground.
    fn grow(&mut self, cover: &mut Vec<u32>, rings: usize) {
        let (surfaces, mut done) = (self.surfaces, 0);
        for _ in 0..rings {
            for n in std::mem::replace(&mut done, cover.len())..done {
                let span = cover[n];
                cover.extend(
                    sides().into_iter().filter_map(|side| surfaces.step(span, side)).filter(|&to| self.show(to)),
                );
            }
        }
    }

    /// The unowned spans of the cover that are at least `margin` steps from its rim. It leaves nothing shown.
    fn inside(&mut self, cover: &[u32], margin: usize) -> Vec<u32> {
        let surfaces = self.surfaces;
        let around = |span: u32| sides().into_iter().filter_map(move |side| surfaces.step(span, side));
        let is_hidden = |span: u32| self.shown[surfaces.spans[span as usize].column as usize] != span;
        let mut ring: Vec<u32> = cover.par_iter().copied().filter(|&span| around(span).any(is_hidden)).collect();
        let mut hide =
            |span: u32| *self.shown_over(span) == span && std::mem::replace(self.shown_over(span), NONE) == span;
        for _ in 0..margin {
            ring.retain(|&span| hide(span));
            ring = ring.iter().flat_map(|&span| around(span)).collect();
        }
        let mut inside = Vec::from_iter(cover.iter().copied().filter(|&span| hide(span)));
        inside.retain(|&span| self.owners[span as usize] == UNOWNED);
        inside
    }

    fn draft(&self, cover: &[u32], role: Role, sheet: u16) -> Draft {
        let surfaces = self.surfaces;
        let columns = || cover.iter().map(|&span| surfaces.column_of(surfaces.spans[span as usize]));
        let patch =
            Patch { first: columns().fold(IVec2::MAX, IVec2::min), last: columns().fold(IVec2::MIN, IVec2::max) };
        let mut shown = vec![NONE; patch.size().element_product() as usize];
        columns().filter_map(|column| patch.index(column)).zip(cover).for_each(|(index, &span)| shown[index] = span);
        let span_at = |column: IVec2| Some(shown[patch.index(column)?]).filter(|&span| span != NONE);
        let cells = patch.tiles(2);
        let tread = |cell: IVec2| {
            let under = Patch::of(cell).cells(2).iter().filter_map(span_at);
            self.tread(under).unwrap_or(Tread::level(f32::NAN, sheet))
        };
        let edges = contour(patch, surfaces.side, |column| span_at(column).is_some());
        Draft::new(role, edges, cells, Vec::from_iter(cells.iter()).into_par_iter().map(tread).collect())
    }

    /// The tread of a cell that shows these spans.
    fn tread(&self, spans: impl Iterator<Item = u32> + Clone) -> Option<Tread> {
        /// In metres each way. A slope is taken over a few steps of a stair.
        const STRIDE: f32 = 0.5;
        let (surfaces, first) = (self.surfaces, spans.clone().next()?);
        let floor = |span: u32| f32::from(surfaces.spans[span as usize].floor);
        let level = spans.map(floor).filter(|other| (other - floor(first)).abs() <= surfaces.climb.into());
        let (sum, count) = level.fold((0.0, 0.0), |(sum, count), floor| (sum + floor, count + 1.0));
        let slope = IVec2::AXES.map(|axis| {
            let [back, forth] = [-axis, axis].map(|side| surfaces.walk(first, side, (STRIDE / surfaces.side) as usize));
            (floor(forth.0) - floor(back.0)) * RISE / ((back.1 + forth.1).max(1) as f32 * surfaces.side)
        });
        Some(Tread::new(surfaces.base + sum / count * RISE, Vec2::from(slope), self.owners[first as usize]))
    }
}
