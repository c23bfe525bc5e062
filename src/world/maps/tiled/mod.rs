//! Reads Tiled maps, TMX and JSON alike. No image is ever opened.

mod document;
mod objects;
mod selection;
mod tiles;
mod xml;

use std::{collections::HashMap, sync::Arc};

use document::{Document, Layer, Map, damaged};
use glam::{DVec2, I64Vec2, IVec2};
use objects::Objects;
use selection::Selection;
pub(crate) use selection::Walls;

use super::{Level, checked_size};
use crate::{
    error::{Error, Result, Source, shorten},
    world::{
        Grid, MAX_CELLS,
        polygons::{self, MAX_CORNERS, Ring},
    },
};

/// A layer of tiles or of objects, with its enclosing groups flattened away.
struct Sheet<'a> {
    /// Such as `town/ground/walls`.
    path: String,
    /// In pixels.
    offset: DVec2,
    layer: &'a Layer,
}

fn flatten<'a>(layers: &'a [Layer], prefix: &str, offset: DVec2, sheets: &mut Vec<Sheet<'a>>) {
    /// The most characters kept of a name. A group's is repeated for each layer in it, and could fill gigabytes.
    const LONGEST: usize = 200;
    for layer in layers {
        let path = String::from_iter(prefix.chars().chain(layer.name.chars().take(LONGEST)));
        let offset = offset + DVec2::new(layer.offsetx, layer.offsety);
        match layer.kind.as_str() {
            "group" => flatten(&layer.layers, &(path + "/"), offset, sheets),
            "tilelayer" | "objectgroup" => sheets.push(Sheet { path, offset, layer }),
            _ => {}
        }
    }
}

pub(super) fn read(source: &Arc<Source>, cell: f64, walls: &Walls) -> Result<Level> {
    let map = Map::parse(source)?;
    let tile = tile_size(&map)?;
    let mut sheets = Vec::new();
    flatten(&map.layers, "", DVec2::ZERO, &mut sheets);
    let (corner, size) = extent(&map, &sheets)?;
    let selection = Selection::new(walls, &sheets, &map.tilesets, &source.folder)?;
    let grid = Grid::new(size, cell as f32, wall_tiles(&map, &selection, corner, size)?);

    let (origin, isometric) = (corner.as_dvec2() * cell, map.orientation == "isometric");
    let mut reader =
        Objects { folder: &source.folder, scale: cell / tile, origin, isometric, templates: HashMap::new() };
    let (mut objects, mut holes, mut corners) = (Vec::new(), Vec::new(), 0);
    for sheet in &sheets {
        let is_wall = selection.sheets.iter().any(|chosen| std::ptr::eq(*chosen, sheet));
        for object in sheet.layer.objects.iter().map(|object| reader.read(object, sheet.offset)) {
            corners += object.figure.as_ref().map_or(0, |figure| figure.points().len());
            if corners > MAX_CORNERS {
                return Err(Error::input(format!("its objects are past the limit of {MAX_CORNERS} corners"))
                    .help("remove some"));
            }
            if is_wall {
                holes.extend(objects::as_walls(object.figure?));
            } else if !object.name.is_empty() {
                objects.push(object);
            }
        }
    }
    Ok(Level {
        grid: if holes.is_empty() { grid } else { with_holes(&grid, holes, origin)? },
        origin,
        objects,
        notes: Vec::new(),
    })
}

/// A tile's size, in the pixel units that objects are placed in.
fn tile_size(map: &Map) -> Result<DVec2> {
    let size = DVec2::new(map.tilewidth, map.tileheight);
    match map.orientation.as_str() {
        "" => Err(Error::input("it has no `orientation`, and so is no Tiled map")
            .help("name the map, and not a tileset or a world")),
        "orthogonal" | "isometric" if !size.cmpgt(DVec2::ZERO).all() => Err(damaged("its tiles have no size")),
        "orthogonal" => Ok(size),
        // An isometric map's diamonds are squares seen from an angle, and are read as seen from above.
        "isometric" => Ok(DVec2::splat(size.y)),
        other => Err(Error::input(format!("it is a {} map, whose tiles do not lie on a square grid", shorten(other)))
            .help("only orthogonal and isometric maps are read; export its walls as a PNG")),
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

fn wall_tiles(map: &Map, selection: &Selection, corner: I64Vec2, size: IVec2) -> Result<Vec<bool>> {
    /// The most tiles unpacked over all layers that are read: twice the largest map.
    const MOST_UNPACKED: i64 = 2 * (MAX_CELLS as i64).pow(2);
    let blocks = || {
        selection
            .sheets
            .iter()
            .flat_map(|sheet| tiles::blocks(sheet.layer, map.infinite).map(move |block| (sheet, block)))
    };
    let sizes = blocks()
        .map(|(_, block)| checked_size(block.size.to_array(), "tiles").map(|size| i64::from(size.element_product())));
    if sizes.sum::<Result<i64>>()? > MOST_UNPACKED {
        return Err(Error::input(format!("its walls unpack to more than the limit of {MOST_UNPACKED} tiles"))
            .help("merge its layers"));
    }
    let (mut walls, size) = (vec![false; size.element_product() as usize], size.as_i64vec2());
    for (sheet, block) in blocks() {
        // On an isometric map an offset only lifts the picture.
        let shift = if map.orientation == "isometric" { DVec2::ZERO } else { sheet.offset / tile_size(map)? };
        let shift = shift.round().as_ivec2().as_i64vec2() - corner;
        for at in block.tiles()?.filter(|tile| selection.is_wall(tile.1)).map(|tile| tile.0 + shift) {
            if (at.cmpge(I64Vec2::ZERO) & at.cmplt(size)).all() {
                walls[(at.y * size.x + at.x) as usize] = true;
            }
        }
    }
    Ok(walls)
}

/// The grid's floor, less these shapes.
fn with_holes(grid: &Grid, mut rings: Vec<Ring>, origin: DVec2) -> Result<Grid> {
    let corner = |x: usize, y: i32| DVec2::new(x as f64, y.into()) * f64::from(grid.cell);
    for y in 0..grid.cells.y {
        let row: Vec<bool> = (0..grid.cells.x).map(|x| grid.is_wall(IVec2::new(x, y))).collect();
        let mut x = 0;
        for run in row.chunk_by(bool::eq) {
            rings.extend(
                (run[0] && rings.len() < MAX_CORNERS)
                    .then(|| Ring::rect(corner(x, y), corner(x + run.len(), y + 1), true)),
            );
            x += run.len();
        }
    }
    rings.push(Ring::rect(DVec2::ZERO, corner(grid.cells.x as usize, grid.cells.y), false));
    Grid::within(polygons::merge(&rings, origin)?, grid.size)
}
