//! The walkable surfaces of a mesh, as a heightfield with several spans to a column (Mononen's Recast).

use std::collections::HashMap;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use rerecast::{Aabb3d, AreaType, HeightfieldBuilder};

use super::{Settings, Triangle, normal_of};
use crate::{
    error::{Error, Result},
    world::{Grid, Patch, RADIUS},
};

/// The unit of heights, in metres.
pub(super) const RISE: f32 = 0.02;
/// The columns along a side of the squares that are voxelised in parallel.
const SQUARE: i32 = 128;

/// The free space above a piece of ground that is one column wide. Heights are in `RISE`s.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub column: u32,
    pub floor: u16,
    pub ceiling: u16,
}

pub(super) struct Surfaces {
    /// By column, and within a column from the bottom up.
    pub spans: Vec<Span>,
    /// For each column, its first span.
    starts: Vec<u32>,
    /// The columns at its edge are empty. Two columns make a cell's side.
    pub columns: Patch,
    /// The side of a column, and the height from which `RISE`s count, in metres.
    pub side: f32,
    pub base: f32,
    pub climb: u16,
    headroom: u16,
}

impl Surfaces {
    pub fn of(triangles: &[Triangle], settings: &Settings, cell: f32) -> Result<Self> {
        const MARGIN: i32 = 6;
        let corners = || triangles.iter().flatten().copied();
        let (low, high, side) =
            (corners().fold(Vec3::MAX, Vec3::min), corners().fold(Vec3::MIN, Vec3::max), cell / 2.0);
        let [first, last] = [low, high].map(|corner| (corner.xy() / side).floor().as_ivec2());
        let mut surfaces = Self {
            spans: Vec::new(),
            starts: Vec::new(),
            columns: Patch { first, last }.grown(MARGIN),
            side,
            // A span's top is rounded up, so this keeps the height of the lowest ground exact.
            base: low.z - 0.999 * RISE,
            climb: (settings.step.max(side * settings.slope.tan().min(2.0)) / RISE).round() as u16 + 1,
            headroom: (settings.height / RISE).round() as u16 - 2,
        };
        surfaces.set(surfaces.voxelise(triangles, settings, high.z)?);
        if settings.is_navmesh == Some(true) {
            (0..(RADIUS / side).round() as u32).for_each(|_| surfaces.widen());
        }
        surfaces.set(surfaces.spans.par_iter().copied().filter(|&span| !surfaces.is_ledge(span)).collect());
        Ok(surfaces)
    }

    /// Takes up to so many steps one way. Gives the span that they lead to, and their number.
    pub fn walk(&self, from: u32, side: IVec2, most: usize) -> (u32, usize) {
        let spans = std::iter::successors(Some(from), |&span| self.step(span, side));
        spans.zip(0..=most).last().expect("the walk starts somewhere")
    }

    fn set(&mut self, mut spans: Vec<Span>) {
        spans.par_sort_unstable_by_key(|span| (span.column, span.floor));
        self.starts = vec![0; self.columns.size().element_product() as usize + 1];
        spans.iter().for_each(|span| self.starts[span.column as usize + 1] += 1);
        (1..self.starts.len()).for_each(|n| self.starts[n] += self.starts[n - 1]);
        self.spans = spans;
    }

    fn voxelise(&self, triangles: &[Triangle], settings: &Settings, top: f32) -> Result<Vec<Span>> {
        self.check_effort(triangles)?;
        let squares = self.columns.tiles(SQUARE);
        let mut within = vec![Vec::new(); squares.size().element_product() as usize];
        for triangle @ [a, b, c] in triangles {
            let column = |corner: Vec3| (corner.xy() / self.side).floor().as_ivec2();
            let under = Patch { first: column(a.min(*b).min(*c)), last: column(a.max(*b).max(*c)) }.tiles(SQUARE);
            under.iter().filter_map(|square| squares.index(square)).for_each(|n| within[n].push(triangle));
        }
        let of_square = |(square, triangles): (IVec2, Vec<&Triangle>)| {
            self.voxelise_square(Patch::of(square).cells(SQUARE), &triangles, settings, top)
        };
        let filled = Vec::from_iter(squares.iter().zip(within).filter(|square| !square.1.is_empty()));
        Ok(filled.into_par_iter().map(of_square).collect::<Result<Vec<_>>>()?.concat())
    }

    /// Refuses a mesh whose triangles cover so many columns that voxelising would seem to hang.
    fn check_effort(&self, triangles: &[Triangle]) -> Result<()> {
        const MOST_COLUMNS: f64 = 3e8;
        let columns = |triangle @ [a, b, c]: &Triangle| {
            let length = (a.max(*b).max(*c) - a.min(*b).min(*c)).xy().element_sum() / self.side;
            f64::from(normal_of(triangle).z.abs() / (2.0 * self.side * self.side) + length)
        };
        if triangles.iter().map(columns).sum::<f64>() <= MOST_COLUMNS {
            return Ok(());
        }
        let limit = MOST_COLUMNS * f64::from(self.side).powi(2) / 1e6;
        let message = format!("its triangles together cover more than the limit of {limit:.0} km2");
        Err(Error::input(message).help("check `scale`, or crop it"))
    }

    fn voxelise_square(
        &self,
        square: Patch,
        triangles: &[&Triangle],
        settings: &Settings,
        top: f32,
    ) -> Result<Vec<Span>> {
        /// In metres. A face that lies exactly between two columns then falls in the same one in every square.
        const NUDGE: f32 = 1e-3;
        let failed = |why: String| Error::input(format!("it cannot be voxelised: {why}"));
        // `rerecast` has y up. It gives the first column what lies just outside it, so that one is only a margin.
        let corner = ((square.first - 1).as_vec2() * self.side + NUDGE).extend(self.base);
        let far = Vec2::splat((SQUARE + 1) as f32 * self.side).extend(top - self.base + 1.0);
        let aabb = Aabb3d { min: [0.0; 3].into(), max: far.xzy().to_array().into() };
        let builder = HeightfieldBuilder { aabb, cell_size: self.side, cell_height: RISE };
        let mut field = builder.build().map_err(|why| failed(why.to_string()))?;
        for triangle in triangles {
            let normal = normal_of(triangle);
            let is_ground = normal.z > 0.0 && normal.z >= (settings.slope.cos() - 1e-4) * normal.length();
            let area = if is_ground { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
            let corners = triangle.map(|point| (point - corner).xzy().to_array().into());
            field.rasterize_triangle(corners, area, self.climb).map_err(|why| failed(why.to_string()))?;
        }
        field.filter_low_hanging_walkable_obstacles(self.climb);
        field.filter_walkable_low_height_spans(self.headroom);

        let mut spans = Vec::new();
        for (at, column) in square.iter().filter_map(|at| Some((at - square.first + 1, self.columns.index(at)?))) {
            let mut next = field.span_at(at.x as u16, at.y as u16);
            while let Some(solid) = next {
                next = solid.next.map(|key| field.span(key));
                let (floor, ceiling) = (solid.max, next.map_or(u16::MAX, |above| above.min));
                spans.extend(solid.area.is_walkable().then_some(Span { column: column as u32, floor, ceiling }));
            }
        }
        Ok(spans)
    }

    pub fn column_of(&self, span: Span) -> IVec2 {
        let width = self.columns.size().x;
        self.columns.first + IVec2::new(span.column as i32 % width, span.column as i32 / width)
    }

    pub fn beside(&self, column: u32, step: IVec2) -> u32 {
        column.wrapping_add_signed(step.y * self.columns.size().x + step.x)
    }

    /// The numbers of a column's spans.
    pub fn in_column(&self, column: u32) -> std::ops::Range<u32> {
        self.starts[column as usize]..self.starts[column as usize + 1]
    }

    fn spans_in(&self, column: u32) -> &[Span] {
        &self.spans[self.starts[column as usize] as usize..self.starts[column as usize + 1] as usize]
    }

    fn is_step(&self, from: Span, to: Span) -> bool {
        from.floor.abs_diff(to.floor) <= self.climb
            && from.ceiling.min(to.ceiling).saturating_sub(from.floor.max(to.floor)) >= self.headroom
    }

    /// The span that a step to the next column leads to.
    pub fn step(&self, from: u32, step: IVec2) -> Option<u32> {
        let from = self.spans[from as usize];
        self.in_column(self.beside(from.column, step)).find(|&to| self.is_step(from, self.spans[to as usize]))
    }

    /// Whether a span is at the top of a drop. It is given up, to make a wall between the ground above and below.
    fn is_ledge(&self, span: Span) -> bool {
        Grid::sides(IVec2::ZERO).into_iter().any(|side| {
            let mut others = self.spans_in(self.beside(span.column, side)).iter();
            !others.clone().any(|&other| self.is_step(span, other))
                && others.any(|other| other.floor <= span.floor && other.ceiling > span.floor)
        })
    }

    /// Adds a column all round the ground, except where that would join two pieces or close a hole. A navmesh is where
    /// a body's centre can be, so the ground is wider by the body's radius.
    fn widen(&mut self) {
        const RING: [[i32; 2]; 8] = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];
        let mut added: HashMap<u32, Vec<Span>> = HashMap::new();
        for side in Grid::sides(IVec2::ZERO) {
            for edge in (0..self.spans.len() as u32).filter(|&span| self.step(span, side).is_none()) {
                let from = self.spans[edge as usize];
                let new = Span {
                    column: self.beside(from.column, side),
                    ceiling: from.floor.saturating_add(self.headroom + 2 * self.climb),
                    ..from
                };
                let near = |step: IVec2| {
                    let column = self.beside(new.column, step);
                    let mut all = self.spans_in(column).iter().chain(added.get(&column).into_iter().flatten());
                    all.find(|other| other.floor.abs_diff(new.floor) < self.headroom).map(|other| other.floor)
                };
                let ring = RING.map(|step| near(step.into()));
                let gaps = (0..8).filter(|&n| ring[n].is_some() && ring[(n + 1) % 8].is_none()).count();
                let is_level = ring.iter().flatten().all(|floor| floor.abs_diff(new.floor) <= self.climb);
                if gaps == 1 && is_level && near(IVec2::ZERO).is_none() {
                    added.entry(new.column).or_default().push(new);
                }
            }
        }
        let spans = std::mem::take(&mut self.spans).into_iter().chain(added.into_values().flatten()).collect();
        self.set(spans);
    }
}
