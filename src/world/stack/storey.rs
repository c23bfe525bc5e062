//! Says which of the surfaces over a point or an area is meant, and finds it in the atlas.

use std::ops::Range;

use glam::{IVec2, Vec2};
use i_overlay::core::overlay_rule::OverlayRule;

use super::{Role, Stack};
use crate::world::{
    Area, Grid, Obstacle, Patch, Rect,
    polygons::{Edge, combine},
};

/// What a scenario or a program says about which surface it means.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pick {
    pub floor: Option<usize>,
    /// The surface that is nearest to this height is meant. Without it, the lowest of the main ground is.
    pub elevation: Option<f32>,
}

impl Pick {
    /// The surface of least rank is the one that is meant.
    pub(super) fn rank(self, role: Role, height: f32) -> (bool, i64) {
        let millimetres = |metres: f32| (1000.0 * metres) as i64;
        match self.elevation {
            Some(elevation) => (false, millimetres((height - elevation).abs())),
            None => (matches!(role, Role::Floor { is_apart: true, .. }), millimetres(height)),
        }
    }
}

/// The ground that an area lies on: what these sheets own between these heights.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Storey {
    pub sheets: Range<usize>,
    pub heights: [f32; 2],
}

impl Stack {
    /// Whether a cell of the atlas, or the cell that it shows, is on a storey.
    pub fn is_on(&self, storey: &Storey, cell: IVec2) -> bool {
        let tread = self.tread(cell);
        storey.sheets.contains(&tread.owner()) && (storey.heights[0]..=storey.heights[1]).contains(&tread.height)
    }

    /// The sheets that a pick chooses among. With no floor, an elevation chooses among all floors.
    fn sheets_for(&self, pick: Pick) -> Range<usize> {
        match (pick.floor, pick.elevation) {
            (None, Some(_)) => 0..self.floors.last().map_or(0, |floor| floor.sheets.end),
            (floor, _) => self.floors[floor.unwrap_or(0)].sheets.clone(),
        }
    }

    /// The sheets of the stairs, ramps and escalators that end on the ground that a pick chooses among.
    fn strips_for(&self, pick: Pick) -> impl Iterator<Item = usize> {
        let ground = self.sheets_for(pick);
        (0..self.sheets.len()).filter(move |&n| match self.sheets[n].role {
            Role::Strip { link } => self.links[link].ends.iter().any(|end| ground.contains(&end.sheet)),
            _ => false,
        })
    }

    /// The cells of the atlas in which these sheets have ground of their own over a cell of the plan.
    pub fn surfaces_over(&self, grid: &Grid, sheets: &[usize], cell: IVec2) -> impl Iterator<Item = IVec2> {
        sheets.iter().filter_map(move |&n| {
            let (at, patch) = (cell + self.sheets[n].shift, self.sheets[n].patch);
            (patch.overlaps(Patch::of(at)) && self.tread(at).owner() == n && !grid.is_wall(at)).then_some(at)
        })
    }

    fn rank_of(&self, pick: Pick, cell: IVec2) -> (bool, i64) {
        pick.rank(self.role_at(cell), self.tread(cell).height)
    }

    /// A point of the plan in the atlas. None if there is no ground there. With `takes_strips`, an elevation can also
    /// pick stairs and the like.
    pub fn settle(&self, grid: &Grid, point: Vec2, pick: Pick, takes_strips: bool) -> Option<Vec2> {
        let is_strip = |&n: &usize| takes_strips && matches!(self.sheets[n].role, Role::Strip { .. });
        let strips = (0..self.sheets.len()).filter(is_strip).filter(|_| pick.elevation.is_some());
        let sheets = Vec::from_iter(self.sheets_for(pick).chain(strips));
        // The far edges of the world belong to it.
        let point = if point.cmple(self.size).all() { point.min(self.size - 1e-3) } else { point };
        let cell = self.surfaces_over(grid, &sheets, self.cell_at(point)).min_by_key(|&it| self.rank_of(pick, it))?;
        // Rounding must not move the point into another cell.
        let square = self.rect_of(Patch::of(cell)).grown(-2e-4);
        Some(square.nearest(point + self.shift_of(self.sheet_of(cell))))
    }

    /// The highest ground under `cut` that a line of sight meets. `over` gives the line's point of the plan at a height.
    pub fn hit(&self, grid: &Grid, cut: f32, over: impl Fn(f32) -> Vec2) -> Option<Vec2> {
        /// In metres.
        const STEP: f32 = 0.1;
        let (top, sheets) = (self.heights[1].min(cut) + STEP, Vec::from_iter(0..self.sheets.len()));
        let mut heights = (0..).map(|n| top - STEP * n as f32).take_while(|&height| height >= self.heights[0] - STEP);
        heights.find_map(|height| {
            let is_met = |&cell: &IVec2| (0.0..=4.0 * STEP).contains(&(self.tread(cell).height - height));
            let cell = self.surfaces_over(grid, &sheets, self.cell_at(over(height))).find(is_met)?;
            Some(self.rect_of(Patch::of(cell)).grown(-2e-4).nearest(over(height) + self.shift_of(self.sheet_of(cell))))
        })
    }

    /// The storey that a pick means, within an area of the plan. An area that lies mostly on strips is on those
    /// alone. None if the area has no ground.
    pub fn storey_of(&self, grid: &Grid, area: &Area, pick: Pick) -> Option<Storey> {
        /// In metres: a greater difference in height parts two surfaces. It is also the slack of the heights.
        const GAP: f32 = 0.7;
        let under = Patch::under(area.bounds, self.cell);
        let is_near = |&n: &usize| self.sheets[n].patch.overlaps(under.moved(self.sheets[n].shift));
        let sheets = Vec::from_iter(self.sheets_for(pick).filter(is_near));
        let flat = pick.floor.or(pick.elevation.is_none().then_some(0)).map(|floor| &self.floors[floor]);
        let is_covered = |&cell: &IVec2| area.nearest(self.centre(cell)).distance(self.centre(cell)) <= self.cell;
        let covered = || under.iter().filter(is_covered);
        let height = |cell: IVec2| self.tread(cell).height;

        let strips = Vec::from_iter(self.strips_for(pick).filter(is_near));
        if !strips.is_empty() {
            let all = [&sheets[..], &strips].concat();
            let nearest = |cell| self.surfaces_over(grid, &all, cell).min_by_key(|&it| self.rank_of(pick, it));
            let (on, off): (Vec<_>, Vec<_>) =
                covered().filter_map(nearest).partition(|&cell| strips.contains(&self.sheet_of(cell)));
            if on.len() > off.len() {
                let (owners, heights) =
                    (|| on.iter().map(|&cell| self.sheet_of(cell)), || on.iter().map(|&cell| height(cell)));
                let heights = [heights().fold(f32::MAX, f32::min) - GAP, heights().fold(f32::MIN, f32::max) + GAP];
                return Some(Storey { sheets: owners().min()?..owners().max()? + 1, heights });
            }
        }
        if let Some(floor) = flat.filter(|floor| !floor.is_mesh) {
            let heights = [floor.elevation - GAP, floor.elevation + GAP];
            return (!sheets.is_empty()).then(|| Storey { sheets: floor.sheets.clone(), heights });
        }
        let nearest = |cell| self.surfaces_over(grid, &sheets, cell).min_by_key(|&it| self.rank_of(pick, it));
        let mut picked = Vec::from_iter(covered().filter_map(nearest));
        let seed = *picked.iter().min_by_key(|&&cell| self.rank_of(pick, cell))?;

        // The storey rises and falls from the seed as far as the ground does without a break, as on a hill. It stops
        // short of what lies over or under the seed's own level.
        picked.sort_by(|&a, &b| height(a).total_cmp(&height(b)));
        let run = picked.chunk_by(|&a, &b| height(b) - height(a) <= GAP).find(|run| run.contains(&seed))?;
        let mut heights = [height(run[0]) - GAP, height(run[run.len() - 1]) + GAP];
        for &cell in run.iter().filter(|&&cell| (height(cell) - height(seed)).abs() <= GAP) {
            for other in self.surfaces_over(grid, &sheets, cell - self.sheets[self.sheet_of(cell)].shift) {
                let between = height(other).midpoint(height(cell));
                if height(other) < height(cell) - 2.0 * GAP {
                    heights[0] = heights[0].max(between);
                } else if height(other) > height(cell) + 2.0 * GAP {
                    heights[1] = heights[1].min(between);
                }
            }
        }
        let is_within = |cell: &&IVec2| (heights[0]..=heights[1]).contains(&height(**cell));
        let owners = || run.iter().filter(is_within).map(|&cell| self.sheet_of(cell));
        Some(Storey { sheets: owners().min()?..owners().max()? + 1, heights })
    }

    /// An area of the plan as it lies on each sheet of its storey.
    pub fn parts_of(&self, area: &Area, storey: &Storey) -> Vec<Area> {
        let part = |n: usize| {
            let (part, sheet) = (area.moved(self.shift_of(n)), self.rect_of(self.sheets[n].patch).grown(-1e-3));
            let bounds = Rect::around([part.bounds.min, part.bounds.max].map(|corner| sheet.nearest(corner)));
            part.bounds.overlaps(&sheet).then_some(Area { bounds, ..part })
        };
        storey.sheets.clone().filter_map(part).collect()
    }

    /// An obstacle of the plan in the atlas: a piece of it on each sheet that shows some of the storey under it.
    pub fn obstacle_on(&self, obstacle: &Obstacle, storey: &Storey) -> Obstacle {
        let under = Patch::under(obstacle.bounds, self.cell).grown(2);
        let piece = |n: usize| {
            let cells = under.moved(self.sheets[n].shift).within(self.sheets[n].patch).iter();
            let Rect { min, max } = Rect::around(cells.filter(|&it| self.is_on(storey, it)).map(|it| self.centre(it)));
            let window = Rect { min, max }.grown(0.5 * self.cell).corners();
            let edges = Vec::from_iter(obstacle.edges.iter().map(|edge| edge.moved(self.shift_of(n))));
            min.is_finite().then(|| combine(&edges, &Edge::around(&window), OverlayRule::Intersect))
        };
        Obstacle::new((0..self.sheets.len()).filter_map(piece).flatten().collect())
    }

    /// The obstacles that close a strip: one on its own sheet, and one on each that shows some of it.
    pub fn barriers_of(&self, link: usize) -> Vec<Obstacle> {
        let own = self.sheets.iter().position(|sheet| sheet.role == Role::Strip { link });
        let (Some(own), Some(corners)) = (own, self.links[link].footprint) else { return Vec::new() };
        let barrier = |n: usize| {
            let shown = Patch::under(Rect::around(corners), self.cell).moved(self.sheets[n].shift);
            let cells = shown.within(self.sheets[n].patch).iter().filter(|&cell| self.tread(cell).owner() == own);
            let window = Rect::around(cells.map(|cell| self.centre(cell))).grown(0.5 * self.cell);
            let strip = Edge::around(&corners.map(|corner| corner + self.shift_of(n)));
            let edges = window
                .min
                .is_finite()
                .then(|| combine(&strip, &Edge::around(&window.corners()), OverlayRule::Intersect));
            edges.filter(|edges| !edges.is_empty()).map(Obstacle::new)
        };
        (0..self.sheets.len()).filter_map(barrier).collect()
    }
}
