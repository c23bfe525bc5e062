//! Reads Tiled maps, TMX and JSON alike. Only `art` opens images.

mod art;
mod cutting;
mod document;
mod figures;
mod guess;
mod objects;
mod projection;
mod selection;
mod terrain;
mod tiles;
mod tilesets;
mod xml;

use std::{path::Path, sync::Arc};

pub(crate) use art::{Art, Image};
use cutting::Cut;
use document::{Document, Layer, Map, Reference};
use glam::{DMat2, DVec2, I64Vec2, IVec2};
use projection::Projection;
use selection::Selection;
use tiles::Block;
use tilesets::Tilesets;

use super::{Level, Object, Walls, checked_size, walls::counted};
use crate::{
    error::{Error, Result, Source},
    world::MAX_CELLS,
};

/// A map, ready to be read.
struct Parts<'a> {
    sheets: Vec<Sheet<'a>>,
    tilesets: Tilesets,
    projection: Projection,
    is_infinite: bool,
    /// The first column and row, and how many there are.
    corner: I64Vec2,
    size: IVec2,
    /// The side of a tile, in metres.
    cell: f64,
}

/// A layer of tiles or of objects, with its enclosing groups flattened away.
struct Sheet<'a> {
    /// Such as `town/ground/walls`.
    path: String,
    /// In pixels.
    offset: DVec2,
    /// What its pictures are multiplied by: red, green, blue and opacity, from 0 to 1.
    tint: [f64; 4],
    layer: &'a Layer,
}

impl Sheet<'_> {
    fn has_tiles(&self) -> bool {
        self.layer.kind == "tilelayer"
    }
}

/// Returns how many layers of other kinds it left out.
fn flatten<'a>(layers: &'a [Layer], prefix: &str, offset: DVec2, tint: [f64; 4], sheets: &mut Vec<Sheet<'a>>) -> usize {
    /// The most characters kept of a name. A group's is repeated for each layer in it, and could fill gigabytes.
    const LONGEST: usize = 200;
    let mut left_out = 0;
    for layer in layers {
        let path = String::from_iter(prefix.chars().chain(layer.name.chars().take(LONGEST)));
        let offset = offset + DVec2::new(layer.offsetx, layer.offsety);
        let own = layer.tint();
        let tint = std::array::from_fn(|n| tint[n] * own[n]);
        match layer.kind.as_str() {
            "group" => left_out += flatten(&layer.layers, &(path + "/"), offset, tint, sheets),
            "tilelayer" | "objectgroup" => sheets.push(Sheet { path, offset, tint, layer }),
            _ => left_out += 1,
        }
    }
    left_out
}

pub(super) fn read(source: &Arc<Source>, cell: f64, walls: &Walls) -> Result<Level> {
    walls.allow_only(&["layer", "property", "terrain", "class", "tile", "tileset", "shapes"], "a Tiled map")?;
    let mut file = Map::parse(source)?;
    let references = std::mem::take(&mut file.tilesets);
    let (map, images) = Parts::new(&file, references, &source.folder, cell)?;

    let (placed, mut notes) = (objects::read(&map, &source.folder)?, Vec::new());
    let is_guess = walls.layers.is_empty() && !selection::picks_tiles(walls) && walls.shapes != Some(true);
    let mut selection = match is_guess {
        true => guess::selection(walls.shapes, &map, &placed, &mut notes)?,
        false => Selection::new(walls, &map, &placed)?,
    };
    let Cut { grid, is_wall, notes: of_walls } = cutting::cut(&map, &mut selection, &placed)?;
    if is_guess && grid.walkable_area() == 0.0 {
        return Err(Error::input("what seems to be its walls covers all of it").help(selection::choices(&map, &placed)));
    }

    notes.extend(of_walls);
    notes.extend(map.tilesets.fault().filter(|_| walls.shapes != Some(false)).map(|fault| {
        format!("the map is read without a tileset's collision shapes and offsets, since {}", fault.message)
    }));
    let passed_over = placed.iter().filter(|object| selection.passes_over(object)).count();
    notes.extend((passed_over > 0).then(|| {
        format!(
            "{} with that property did not become wall; name the layers in `world.walls.layer`",
            counted(passed_over, "tile object")
        )
    }));
    let (named, unnamed): (Vec<_>, Vec<_>) =
        placed.into_iter().zip(is_wall).filter(|it| !it.1).map(|it| it.0).partition(|object| !object.name.is_empty());
    let unused = [(images, "image layer"), (unnamed.len(), "unnamed object")].into_iter().filter(|it| it.0 > 0);
    let unused = Vec::from_iter(unused.map(|(count, thing)| counted(count, thing))).join(" and ");
    notes.extend((!unused.is_empty()).then(|| format!("madding makes no use of the map's {unused}")));
    let objects = named.into_iter().map(|object| Object::new(object.name, object.figure)).collect();
    Ok(Level { origin: map.origin(), objects, notes, ..grid.into() })
}

impl<'a> Parts<'a> {
    /// Also returns the number of image layers.
    fn new(file: &'a Map, references: Vec<Reference>, folder: &Path, cell: f64) -> Result<(Self, usize)> {
        let (projection, mut sheets) = (Projection::of(file)?, Vec::new());
        let images = flatten(&file.layers, "", DVec2::ZERO, [1.0; 4], &mut sheets);
        let (corner, size) = extent(file, &sheets)?;
        let tilesets = Tilesets::open(references, folder);
        Ok((Self { sheets, tilesets, projection, is_infinite: file.infinite, corner, size, cell }, images))
    }

    /// The map's own coordinates of its top left corner, in metres.
    fn origin(&self) -> DVec2 {
        self.corner.as_dvec2() * self.cell
    }

    fn screen_to_metres(&self) -> DMat2 {
        self.projection.screen_to_cells() * self.cell
    }

    /// The tiles of some layers, once it is known that they are not too many to unpack.
    fn blocks(&self, is_wanted: impl Fn(usize) -> bool) -> Result<Vec<(&Sheet<'_>, Block<'_>)>> {
        /// Twice the largest map.
        const MOST_UNPACKED: i64 = 2 * (MAX_CELLS as i64).pow(2);
        let sheets = self.sheets.iter().enumerate().filter(|sheet| is_wanted(sheet.0)).map(|sheet| sheet.1);
        let blocks = Vec::from_iter(
            sheets.flat_map(|sheet| tiles::blocks(sheet.layer, self.is_infinite).map(move |it| (sheet, it))),
        );
        let count =
            |block: &Block| checked_size(block.size.to_array(), "tiles").map(|size| i64::from(size.element_product()));
        if blocks.iter().map(|block| count(&block.1)).sum::<Result<i64>>()? > MOST_UNPACKED {
            return Err(Error::input(format!("its walls unpack to more than the limit of {MOST_UNPACKED} tiles"))
                .help("merge its layers"));
        }
        Ok(blocks)
    }
}

/// The first column and row, and how many there are. An infinite map reaches as far as its chunks.
fn extent(map: &Map, sheets: &[Sheet]) -> Result<(I64Vec2, IVec2)> {
    if !map.infinite {
        return Ok((I64Vec2::ZERO, checked_size([map.width, map.height].map(i64::from), "tiles")?));
    }
    let blocks = || sheets.iter().flat_map(|sheet| tiles::blocks(sheet.layer, true));
    let corner = blocks().map(|block| block.corner).reduce(I64Vec2::min).unwrap_or_default();
    let far = blocks().map(|block| block.corner + block.size).reduce(I64Vec2::max).unwrap_or_default();
    Ok((corner, checked_size((far - corner).to_array(), "tiles")?))
}
