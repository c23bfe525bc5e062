//! Cuts the selected tiles and objects out of the floor.

use std::collections::{HashMap, HashSet, hash_map::Entry};

use glam::{DAffine2, DVec2, I64Vec2, IVec2};

use super::{
    Parts, Sheet,
    figures::{as_walls, checked, collision_shapes},
    objects::Placed,
    selection::Selection,
    terrain::Mask,
    tiles::Gid,
};
use crate::{
    error::{Error, Result, shorten},
    world::{
        Grid, MAX_CELLS,
        maps::{checked_size, walls::counted},
        polygons::{self, MAX_CORNERS, Ring},
    },
};

/// The floor that is left, and which objects became wall.
pub(super) struct Cut {
    pub grid: Grid,
    pub is_wall: Vec<bool>,
    pub notes: Vec<String>,
}

struct Cutter<'a> {
    map: &'a Parts<'a>,
    selection: &'a Selection,
    /// The tiles whose collision shapes count.
    shaped: HashSet<u32>,
    /// The shapes of those that have been met, in metres from the corner of their cell. None if they are just the cell.
    shapes: HashMap<Gid, Option<Vec<Ring>>>,
    /// How many cells a tile's side is cut into.
    parts: i64,
    walls: Vec<bool>,
    holes: Vec<Ring>,
    corners: usize,
    notes: Vec<String>,
}

/// Collision shapes that were not asked for give way to whole tiles if they cannot be used.
pub(super) fn cut(map: &Parts, selection: &mut Selection, objects: &[Placed]) -> Result<Cut> {
    match Cutter::new(map, selection)?.cut(objects) {
        Err(error) if selection.shapes.is_none() && map.tilesets.shaped().next().is_some() => {
            selection.shapes = Some(false);
            let mut cut = Cutter::new(map, selection)?.cut(objects)?;
            cut.notes
                .push(format!("the map's wall tiles count whole, since with their collision shapes {}", error.message));
            Ok(cut)
        }
        cut => cut,
    }
}

impl<'a> Cutter<'a> {
    fn new(map: &'a Parts, selection: &'a Selection) -> Result<Self> {
        let parts = selection.parts();
        let size = checked_size((map.size.as_i64vec2() * parts).to_array(), "parts of tiles").map_err(|error| {
            error
                .help(format!("add `--set world.walls.shapes=false`, or crop it to {} tiles", MAX_CELLS as i64 / parts))
        })?;
        Ok(Self {
            map,
            selection,
            shaped: map.tilesets.shaped().filter(|_| selection.shapes != Some(false)).collect(),
            shapes: HashMap::new(),
            parts,
            walls: vec![false; size.element_product() as usize],
            holes: Vec::new(),
            corners: 0,
            notes: Vec::new(),
        })
    }

    fn cut(mut self, objects: &[Placed]) -> Result<Cut> {
        self.cut_tiles()?;
        let mut is_wall = vec![false; objects.len()];
        let mut flat = 0;
        for (object, is_wall) in objects.iter().zip(&mut is_wall) {
            if self.selection.sheets[object.sheet] && self.selection.picks(object) {
                let Some(rings) = self.rings_of(object)? else { continue };
                (*is_wall, flat) = (true, flat + usize::from(rings.is_empty()));
                self.add_holes(rings)?;
            }
        }
        if flat > 0 {
            self.notes.push(format!(
                "points and text make no wall, so {} among the map's walls had no effect",
                counted(flat, "object")
            ));
        }
        let Self { map, parts, walls, holes, notes, .. } = self;
        let grid = Grid::new(map.size * parts as i32, (map.cell / parts as f64) as f32, walls);
        let grid = match holes.is_empty() {
            true if parts > 1 => grid.coarsened()?,
            true => grid,
            false => with_holes(&grid, holes, map.origin())?,
        };
        Ok(Cut { grid, is_wall, notes })
    }

    /// None for a tile that has no collision shapes, where only those are wall.
    fn rings_of(&self, object: &Placed) -> Result<Option<Vec<Ring>>> {
        let figure = object.figure.clone()?;
        let Some(tile) = &object.tile else {
            return Ok(Some(if object.is_text { Vec::new() } else { as_walls(figure) }));
        };
        match self.map.tilesets.picture(tile.gid, self.map.projection).zip(tile.to_metres) {
            Some((picture, to_metres)) if self.shaped.contains(&tile.gid.id()) => {
                collision_shapes(picture, to_metres).map(Some)
            }
            _ if self.selection.shapes == Some(true) => Ok(None),
            _ => Ok(Some(as_walls(checked(tile.footprint.clone())?))),
        }
    }

    fn cut_tiles(&mut self) -> Result<()> {
        let (map, selection) = (self.map, self.selection);
        let (size, projection) = (map.size.as_i64vec2(), map.projection);
        let may_overhang = !projection.is_isometric && map.tilesets.has_tiles_larger_than(projection.cell);
        let overhangs = |gid| {
            map.tilesets
                .picture(gid, projection)
                .is_some_and(|it| it.size_in_layer(projection).cmpgt(projection.cell).any())
        };
        let (mut outside, mut has_overhang, mut has_shapes, mut rounded) = (0, false, false, None::<&Sheet>);
        for (sheet, block) in map.blocks(|number| selection.sheets[number])? {
            // On an isometric map an offset only lifts the picture.
            let exact = if projection.is_isometric { DVec2::ZERO } else { sheet.offset / projection.cell };
            let shift = exact.round().as_ivec2().as_i64vec2();
            for (at, gid) in block.tiles()? {
                let Some(part) = selection.part_of(gid.id()) else { continue };
                let is_shaped = self.shaped.contains(&gid.id());
                if !is_shaped && selection.shapes == Some(true) {
                    continue;
                }
                let at = at + shift - map.corner;
                if shift.as_dvec2() * projection.cell != sheet.offset {
                    rounded = Some(sheet);
                }
                if !(at.cmpge(I64Vec2::ZERO) & at.cmplt(size)).all() {
                    outside += 1;
                } else if is_shaped {
                    has_shapes |= self.cut_shapes(at, gid)?;
                } else {
                    has_overhang = has_overhang || (may_overhang && overhangs(gid));
                    self.fill(at, if selection.shapes.is_none() { part } else { Mask::WHOLE }, gid);
                }
            }
        }
        let notes = [
            (has_shapes && selection.shapes.is_none()).then(|| {
                "wall tiles that have collision shapes are wall only within them; `world.walls.shapes = false` makes them whole".to_owned()
            }),
            has_overhang.then(|| "some wall tiles are drawn larger than a cell, and each blocks only its own cell".to_owned()),
            rounded.map(|sheet| {
                let how = if projection.is_isometric { "is taken for height, and ignored" } else { "is rounded to whole tiles" };
                format!("the offset of the layer `{}` {how}", shorten(&sheet.path))
            }),
            (outside > 0).then(|| format!("{} outside the map had no effect", counted(outside, "wall tile"))),
        ];
        self.notes.extend(notes.into_iter().flatten());
        Ok(())
    }

    fn fill(&mut self, tile: I64Vec2, part: Mask, gid: Gid) {
        let (parts, width) = (self.parts, i64::from(self.map.size.x) * self.parts);
        for y in 0..parts {
            for x in 0..parts {
                let at = tile * parts + I64Vec2::new(x, y);
                if part == Mask::WHOLE || part.holds((I64Vec2::new(x, y).as_dvec2() + 0.5) / parts as f64, gid) {
                    self.walls[(at.y * width + at.x) as usize] = true;
                }
            }
        }
    }

    /// Returns whether the shapes differ from the tile's cell. If they do not, the map can stay a plain grid.
    fn cut_shapes(&mut self, tile: I64Vec2, gid: Gid) -> Result<bool> {
        let (map, projection) = (self.map, self.map.projection);
        let rings = match self.shapes.entry(gid) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let Some(picture) = map.tilesets.picture(gid, projection) else { return Ok(false) };
                let to_metres = DAffine2::from_mat2(map.screen_to_metres())
                    * DAffine2::from_translation(projection.bottom_left())
                    * picture.drawn(gid, picture.size_in_layer(projection));
                let rings = collision_shapes(picture, to_metres)?;
                let is_cell = matches!(&rings[..], [ring] if is_square(ring, map.cell));
                new.insert((!is_cell).then_some(rings))
            }
        };
        let Some(mut rings) = rings.clone() else {
            self.fill(tile, Mask::WHOLE, gid);
            return Ok(false);
        };
        rings.iter_mut().flat_map(|ring| &mut ring.points).for_each(|point| *point += tile.as_dvec2() * map.cell);
        self.add_holes(rings).map(|()| true)
    }

    fn add_holes(&mut self, rings: Vec<Ring>) -> Result<()> {
        self.corners += rings.iter().map(|ring| ring.points.len()).sum::<usize>();
        if self.corners > MAX_CORNERS {
            return Err(Error::input(format!("its walls are past the limit of {MAX_CORNERS} corners"))
                .help("simplify its shapes, or set `world.walls.shapes` to false"));
        }
        self.holes.extend(rings);
        Ok(())
    }
}

/// Whether a ring is the square from the origin to `side`, but for rounding.
fn is_square(ring: &Ring, side: f64) -> bool {
    let is_near = |one: f64, other: f64| (one - other).abs() < 1e-3 * side;
    let has = |corner: &DVec2| ring.points.iter().any(|point| is_near(point.distance(*corner), 0.0));
    ring.points.len() == 4
        && Ring::rect(DVec2::ZERO, DVec2::splat(side), false).points.iter().all(has)
        && ring.points.windows(2).all(|ends| is_near(ends[0].distance(ends[1]), side))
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
