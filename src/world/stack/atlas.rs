//! Puts a stack together: takes its floors and links, and lays their sheets side by side.

use std::{collections::BTreeMap, sync::Arc};

use glam::{DVec2, IVec2, Vec2};

use super::{BLOCK, Draft, Floor, Link, MAX_LEVELS, MAX_SHEETS, Pad, Role, Sheet, Stack, Tread, Triangle};
use crate::{
    error::{Error, Result},
    text::thousands,
    world::{Grid, MAX_CELLS, Patch, Rect, polygons::Edge},
};

/// In metres: the wall round each sheet. Two are wider than a walker looks.
const MARGIN: f32 = 0.8;

pub(crate) struct Builder {
    /// The plan's top left corner in the scenario's coordinates, and its size.
    pub(super) origin: DVec2,
    pub(super) size: Vec2,
    pub(super) cell: f32,
    pub(super) floors: Vec<Floor>,
    pub(super) drafts: Vec<Draft>,
    pub(super) links: Vec<Link>,
    pub(super) pads: Vec<Pad>,
    triangles: Vec<Triangle>,
}

pub(crate) fn check_sheets(sheets: usize) -> Result<()> {
    if sheets <= MAX_SHEETS {
        return Ok(());
    }
    let message = format!("it has more than the limit of {} pieces of ground", thousands(MAX_SHEETS as u64));
    Err(Error::input(message).help("leave out furniture and decoration"))
}

impl Builder {
    /// `covered` is the area of all floors' bounding boxes, in square metres.
    pub fn new(origin: DVec2, size: Vec2, covered: f64) -> Result<Self> {
        /// The most square metres with cells of each size.
        const CELLS: [(f64, f32); 2] = [(250_000.0, 0.2), (1_500_000.0, 0.4)];
        let Some(&(_, cell)) = CELLS.iter().find(|limit| covered <= limit.0 && size.max_element() <= 7000.0 * limit.1)
        else {
            let (covered, most) = (covered / 1e6, CELLS[1].0 / 1e6);
            let message = format!(
                "the floors cover {covered:.1} km2 over {:.0} m, and the limit is {most} km2 over 2,800 m",
                size.max_element()
            );
            return Err(Error::input(message).help("check that their units are metres, or crop them"));
        };
        let (floors, drafts, links, pads, triangles) = Default::default();
        Ok(Self { origin, size, cell, floors, drafts, links, pads, triangles })
    }

    /// `edges` are in the plan.
    pub fn add_floor(&mut self, name: &str, elevation: f32, edges: Vec<Edge>) -> Result<()> {
        if edges.is_empty() {
            return Err(Error::input("it is all wall").help("check which parts of its map are wall"));
        }
        let (role, sheet) = (Role::Floor { floor: self.floors.len(), is_apart: false }, self.drafts.len());
        self.drafts.push(Draft::within(role, edges, self.cell, |_| Tread::level(elevation, sheet as u16)));
        self.floors.push(Floor { name: name.to_owned(), elevation, is_mesh: false, sheets: sheet..sheet + 1 });
        Ok(())
    }

    /// `sheets` is given the side of a cell, the floor's number and that of its first sheet.
    pub fn add_mesh(
        &mut self,
        name: &str,
        elevation: f32,
        sheets: impl FnOnce(f32, usize, usize) -> Result<(Vec<Draft>, Vec<Triangle>)>,
    ) -> Result<()> {
        let first = self.drafts.len();
        let (drafts, triangles) = sheets(self.cell, self.floors.len(), first)?;
        self.drafts.extend(drafts);
        self.floors.push(Floor { name: name.to_owned(), elevation, is_mesh: true, sheets: first..self.drafts.len() });
        self.triangles.extend(triangles);
        Ok(())
    }

    /// Call this once all floors are there. An error comes with the number of the link that it is about.
    pub fn add_links(&mut self, links: Vec<Link>) -> Result<(), (usize, Error)> {
        self.links = links;
        self.join_links()?;
        self.add_pads();
        let Some(pad) = self.pads.iter().find(|pad| pad.cells.is_empty()) else { return Ok(()) };
        let error = Error::input("one of its ends is on the same ground as another end of a lift or a jump");
        Err((pad.link, error.help("give each end its own floor, or lay them side by side")))
    }

    /// The atlas, which holds the stack.
    pub fn finish(self) -> Result<Grid> {
        let Self { size, cell, floors, drafts, links, mut pads, triangles, .. } = self;
        check_sheets(drafts.len())?;
        let (sheets, cells) = pack(&drafts, cell)?;
        let mut treads = vec![Tread::level(0.0, 0); cells.element_product() as usize];
        let (mut edges, index) = (Vec::new(), |cell: IVec2| (cell.y * cells.x + cell.x) as usize);
        for ((n, draft), Sheet { patch, shift, .. }) in (0..).zip(&drafts).zip(&sheets) {
            for at in patch.iter() {
                // A cell that is all wall takes the height of the ground beside it.
                let beside = || Patch::of(at - shift).grown(1).iter().find_map(|cell| draft.tread(cell));
                let of_wall = || Tread::level(beside().map_or(0.0, |tread| tread.height), n);
                treads[index(at)] = draft.tread(at - shift).unwrap_or_else(of_wall);
            }
            edges.extend(draft.edges.iter().map(|edge| edge.moved(shift.as_vec2() * cell)));
        }
        for pad in &mut pads {
            let shift = sheets[pad.sheet].shift;
            pad.cells.iter_mut().for_each(|cell| *cell += shift);
            pad.line.iter_mut().chain([&mut pad.anchor]).for_each(|point| *point += shift.as_vec2() * cell);
            pad.cells.iter().for_each(|&cell| treads[index(cell)].owner |= Tread::IN_PAD);
        }
        let mut grid = Grid::within_cells(edges, cells, cell)?;
        let stack = Stack {
            size,
            cell,
            cells,
            floors,
            sheets,
            links,
            pads,
            treads,
            triangles,
            levels: vec![0.0],
            ..Stack::default()
        };
        let mut stack = stack.indexed().expect("the builder's parts fit together");
        let is_own = |&at: &IVec2| {
            !grid.is_wall(at) && stack.twin_of(at).is_none() && !matches!(stack.role_at(at), Role::Car { .. })
        };
        // For each height in centimetres at which there is ground, how many cells are a floor's main ground.
        let (mut cells_at, mut joined) = (BTreeMap::new(), 0u32);
        for at in grid.whole().iter().filter(is_own) {
            let (role, height) = (stack.role_at(at), (100.0 * stack.tread(at).height).round() as i32);
            *cells_at.entry(height).or_default() += u32::from(matches!(role, Role::Floor { is_apart: false, .. }));
            joined += u32::from(!matches!(role, Role::Floor { is_apart: true, .. }));
        }
        stack.area = f64::from(joined) * f64::from(cell).powi(2);
        stack.heights =
            [cells_at.keys().next(), cells_at.keys().next_back()].map(|it| *it.unwrap_or(&0) as f32 / 100.0);
        stack.levels = levels(&cells_at);
        let drawn = || stack.triangles.iter().flatten().map(|corner| corner.z).chain(stack.heights);
        stack.extremes = [drawn().fold(f32::MAX, f32::min), drawn().fold(f32::MIN, f32::max)];
        grid.stack = Some(Arc::new(stack));
        Ok(grid)
    }
}

/// The heights that have the most main ground, of those that are a storey apart.
fn levels(cells_at: &BTreeMap<i32, u32>) -> Vec<f32> {
    /// In centimetres.
    const STOREY: i32 = 200;
    let mut order = Vec::from_iter(cells_at.iter().filter(|it| *it.1 > 0));
    order.sort_by_key(|it| std::cmp::Reverse(*it.1));
    let mut levels = vec![order.first().map_or(0, |it| *it.0)];
    for (&height, _) in order {
        if levels.len() < MAX_LEVELS && levels.iter().all(|level| (level - height).abs() >= STOREY) {
            levels.push(height);
        }
    }
    levels.sort_unstable();
    levels.into_iter().map(|level| level as f32 / 100.0).collect()
}

/// Lays the sheets on shelves, the tallest first. Also gives the size of the atlas, in cells.
fn pack(drafts: &[Draft], cell: f32) -> Result<(Vec<Sheet>, IVec2)> {
    let blocks = |draft: &Draft| {
        Patch::under(Rect::around(draft.edges.iter().map(|edge| edge.from)).grown(MARGIN), cell).tiles(BLOCK)
    };
    let blocks = Vec::from_iter(drafts.iter().map(blocks));
    let area: f64 = blocks.iter().map(|blocks| f64::from(blocks.size().element_product())).sum();
    let mut order = Vec::from_iter(0..drafts.len());
    order.sort_by_key(|&n| -blocks[n].size().y);
    let shelved = |width: i32| {
        let (mut corners, mut at, mut size) = (vec![IVec2::ZERO; drafts.len()], IVec2::ZERO, IVec2::ONE);
        for &n in &order {
            if at.x > 0 && at.x + blocks[n].size().x > width {
                at = IVec2::new(0, size.y);
            }
            (corners[n], size) = (at, size.max(at + blocks[n].size()));
            at.x += blocks[n].size().x;
        }
        (corners, size * BLOCK)
    };
    let tries = [0.8, 0.9, 1.0, 1.1, 1.2, 1.4].map(|share| shelved((share * area.sqrt()).ceil() as i32));
    let fitting = tries.into_iter().filter(|(_, cells)| cells.max_element() <= MAX_CELLS as i32);
    let Some((corners, cells)) = fitting.min_by_key(|(_, cells)| cells.element_product()) else {
        let message = format!("side by side, its surfaces need more than the limit of {MAX_CELLS} x {MAX_CELLS} cells");
        return Err(Error::input(message).help("crop it, or leave some floors out"));
    };
    let sheet = |((draft, blocks), corner): ((&Draft, &Patch), IVec2)| Sheet {
        role: draft.role,
        patch: Patch { first: corner, last: corner + blocks.size() - 1 }.cells(BLOCK),
        shift: (corner - blocks.first) * BLOCK,
    };
    Ok((drafts.iter().zip(&blocks).zip(corners).map(sheet).collect(), cells))
}
