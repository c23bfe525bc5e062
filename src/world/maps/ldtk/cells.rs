//! Makes one grid of the wall cells of all levels. Whatever lies between the levels is wall.

use std::borrow::Cow;

use glam::{DVec2, I64Vec2};
use i_overlay::core::overlay_rule::OverlayRule;

use super::{
    document::{Layer, damaged},
    levels::Placed,
    selection::Selection,
};
use crate::{
    error::{Error, Result, shorten},
    text::thousands,
    world::{
        Grid, MAX_CELLS,
        maps::checked_size,
        polygons::{self, MAX_CORNERS, Ring},
    },
};

/// The most cells over all levels and wall layers: twice the largest map.
const MOST_PAINTED: i64 = 2 * (MAX_CELLS as i64).pow(2);
const FEWER: &str = "choose fewer levels with `world.level`";

/// The wall layers of the levels. Lengths are in pixels.
pub(super) struct Cells<'a> {
    levels: &'a [Placed],
    selection: &'a Selection<'a>,
    /// The top left corner of all levels.
    pub corner: I64Vec2,
    size: I64Vec2,
    /// The side of the finest cells, which is what the scenario's `cell` measures.
    pub unit: i64,
}

impl<'a> Cells<'a> {
    pub fn new(levels: &'a [Placed], selection: &'a Selection<'a>) -> Result<Self> {
        let corner = levels.iter().map(|level| level.min).fold(I64Vec2::MAX, I64Vec2::min);
        let size = levels.iter().map(|level| level.max).fold(corner, I64Vec2::max) - corner;
        let mut cells = Self { levels, selection, corner, size, unit: 1 };
        let unit = cells.layers().map(|(_, layer)| layer.grid_size).min().filter(|&unit| unit > 0);
        cells.unit = unit.ok_or_else(|| damaged("a layer's cells have no size"))?.into();
        let counts = (size + cells.unit - 1) / cells.unit;
        checked_size(counts.to_array(), "cells")
            .map_err(|error| if levels.len() > 1 { error.help(FEWER) } else { error })?;
        if cells.painted(cells.unit) > MOST_PAINTED {
            let limit = thousands(MOST_PAINTED as u64);
            return Err(Error::input(format!("its walls have more than the limit of {limit} cells")).help(FEWER));
        }
        Ok(cells)
    }

    fn layers(&self) -> impl Iterator<Item = (&'a Placed, &'a Layer)> {
        let all = self.levels.iter().flat_map(|level| level.layers.iter().map(move |layer| (level, layer)));
        all.filter(|(_, layer)| layer.is_int_grid() && self.selection.contains_key(layer.name.as_str()))
    }

    /// How many cells of this side it takes to paint every level once for each of its wall layers.
    fn painted(&self, side: i64) -> i64 {
        let of_level = |level: &Placed| {
            let layers = level.layers.iter().filter(|layer| self.selection.contains_key(layer.name.as_str())).count();
            ((level.max - level.min + side - 1) / side).element_product() * layers.max(1) as i64
        };
        self.levels.iter().map(of_level).sum()
    }

    /// `scale` is in metres a pixel. Levels and layers that share no grid of a useful size give free-form walls.
    pub fn grid(&self, scale: f64) -> Result<Grid> {
        /// In metres.
        const FINEST: f64 = 0.25;
        let of_levels = self.levels.iter().flat_map(|level| [level.min - self.corner, level.max - self.corner]);
        let of_layers = self.layers().flat_map(|(_, layer)| [layer.offset(), I64Vec2::splat(layer.grid_size.into())]);
        let step = of_levels.chain(of_layers).flat_map(|lengths| lengths.to_array()).fold(self.unit, common_divisor);
        let fits = || (self.size / step).max_element() <= MAX_CELLS as i64 && self.painted(step) <= MOST_PAINTED;
        if step == self.unit || (step as f64 * scale >= FINEST && fits()) {
            self.on_grid(step, scale)
        } else {
            self.free_form(scale)
        }
    }

    fn on_grid(&self, step: i64, scale: f64) -> Result<Grid> {
        let size = self.size / step;
        let mut walls = vec![true; size.element_product() as usize];
        let mut paint = |min: I64Vec2, max: I64Vec2, is_wall: bool| {
            let [min, max] = [min, max].map(|at| (at - self.corner) / step);
            for row in (min.y..max.y).map(|y| y * size.x) {
                walls[(row + min.x) as usize..(row + max.x) as usize].fill(is_wall);
            }
        };
        self.levels.iter().for_each(|level| paint(level.min, level.max, false));
        self.each_wall(|min, max| paint(min, max, true))?;
        Grid::new(size.as_ivec2(), (step as f64 * scale) as f32, walls).coarsened()
    }

    fn free_form(&self, scale: f64) -> Result<Grid> {
        let ring = |min: I64Vec2, max: I64Vec2| {
            Ring::rect((min - self.corner).as_dvec2() * scale, (max - self.corner).as_dvec2() * scale, false)
        };
        let (floors, mut walls) =
            (Vec::from_iter(self.levels.iter().map(|level| ring(level.min, level.max))), Vec::new());
        // One ring past the limit is enough for the merge to refuse them.
        self.each_wall(|min, max| walls.extend((4 * walls.len() <= MAX_CORNERS).then(|| ring(min, max))))?;
        let merged = |rings| polygons::merge(rings, DVec2::ZERO).map_err(|error| error.help(FEWER));
        let edges = polygons::combine(&merged(&floors)?, &merged(&walls)?, OverlayRule::Difference);
        Grid::within(edges, (self.size.as_dvec2() * scale).as_vec2())
    }

    /// Calls `visit` with the corners of each run of wall cells in a row, cut to its level.
    fn each_wall(&self, mut visit: impl FnMut(I64Vec2, I64Vec2)) -> Result<()> {
        for (level, layer) in self.layers() {
            let (walls, side) = (&self.selection[layer.name.as_str()], i64::from(layer.grid_size));
            for (y, row) in (0..).zip(values_of(level, layer)?.chunks(layer.columns as usize)) {
                let mut x = 0;
                for run in row.chunk_by(u32::eq) {
                    let min = level.min + layer.offset() + I64Vec2::new(x, y) * side;
                    let max = min + I64Vec2::new(run.len() as i64, 1) * side;
                    if walls.contains(&run[0]) {
                        visit(min.clamp(level.min, level.max), max.clamp(level.min, level.max));
                    }
                    x += run.len() as i64;
                }
            }
        }
        Ok(())
    }
}

/// A layer's values, row by row.
fn values_of<'a>(level: &Placed, layer: &'a Layer) -> Result<Cow<'a, [u32]>> {
    let wrong = |why: String| damaged(format!("`{}` in `{}` {why}", shorten(&layer.name), shorten(&level.name)));
    let (size, side) = (I64Vec2::new(layer.columns.into(), layer.rows.into()), i64::from(layer.grid_size));
    if size != (level.max - level.min + side - 1) / side {
        return Err(wrong(format!("has {} x {} cells, which do not fit the level", size.x, size.y)));
    }
    let count = size.element_product() as usize;
    match (&layer.int_grid_csv, &layer.int_grid) {
        (Some(values), _) if values.len() == count => Ok(values.into()),
        (Some(values), _) => Err(wrong(format!("has {} values for {count} cells", values.len()))),
        (None, Some(filled)) => {
            let mut values = vec![0; count];
            for cell in filled {
                let outside = || wrong("has a cell outside the level".to_owned());
                *values.get_mut(cell.coord_id as usize).ok_or_else(outside)? = cell.v.saturating_add(1);
            }
            Ok(values.into())
        }
        (None, None) => Err(wrong("has no values".to_owned())),
    }
}

fn common_divisor(one: i64, other: i64) -> i64 {
    if other == 0 { one.abs() } else { common_divisor(other, one % other) }
}
