//! Reads LDtk's projects and levels: walls from IntGrid layers, and entities as named objects.

mod cells;
mod document;
mod entities;
mod levels;
mod outside;
mod selection;

use std::sync::Arc;

use cells::Cells;

use super::{Level, Walls};
use crate::{
    error::{Error, Result, Source},
    world::MAX_COORDINATE,
};

/// Whether this JSON is LDtk's.
pub(super) fn is_one(text: &[u8]) -> bool {
    document::kind_of(text).is_some()
}

/// `cell` is the side of a wall layer's cells, in metres.
pub(super) fn read(source: &Arc<Source>, cell: f64, walls: &Walls, wanted: &[String]) -> Result<Level> {
    walls.allow_only(&["layer", "value", "outside"], "an LDtk map")?;
    let (definitions, worlds) = document::parse(source)?;
    let mut notes = Vec::new();
    let levels = levels::place(worlds, wanted, &source.folder, &mut notes)?;
    let selection = selection::select(walls, &definitions, &levels, &mut notes)?;
    let cells = Cells::new(&levels, &selection)?;
    let scale = cell / cells.unit as f64;
    let origin = cells.corner.as_dvec2() * scale;
    if origin.abs().max_element() > MAX_COORDINATE {
        return Err(Error::input(format!("its levels lie more than {MAX_COORDINATE:e} m from its origin"))
            .help("move them nearer in LDtk"));
    }
    let mut objects = entities::read(&levels, &definitions, cells.corner, scale)?;
    let grid = outside::fill(cells.grid(scale)?, &objects, walls.outside, &mut notes)?;
    notes.extend(entities::step_out_of_walls(&mut objects, &grid, cell));
    Ok(Level { grid, origin, objects, notes })
}
