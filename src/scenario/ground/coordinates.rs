//! Converts between the scenario's coordinates and positions on the map.
//!
//! On a flat map the two differ only by the origin. In a world with heights, a point of the scenario is in the plan, and
//! needs a floor or a height to become a position in the atlas.

use glam::{DVec2, DVec3, Vec2, Vec3};

use super::{
    links::read_pick,
    world::{Ground, World},
};
use crate::{
    error::{Error, Result},
    scenario::source::document::{Node, Table},
    world::{
        Area, Grid, MAX_COORDINATE, Obstacle,
        stack::{LinkKind, Pick, Stack, Storey},
    },
};

impl World {
    pub fn atlas(&self) -> Option<(&Grid, &Stack)> {
        let Ground::Map(grid) = &self.ground else { return None };
        Some((grid, grid.stack.as_deref()?))
    }

    /// None for a flat world.
    pub fn stack(&self) -> Option<&Stack> {
        self.atlas().map(|atlas| atlas.1)
    }

    pub fn has(&self, kind: LinkKind) -> bool {
        self.stack().is_some_and(|stack| stack.has(kind))
    }

    /// The size of the world as seen from above.
    pub fn plan_size(&self) -> Vec2 {
        self.stack().map_or_else(|| self.size(), |stack| stack.size)
    }

    /// The least and the greatest height of the ground.
    pub fn heights(&self) -> [f32; 2] {
        self.stack().map_or([0.0; 2], |stack| stack.heights)
    }

    /// The same for all that is drawn, such as a mesh's walls.
    pub fn extremes(&self) -> [f32; 2] {
        self.stack().map_or([0.0; 2], |stack| stack.extremes)
    }

    /// The heights at which most of the ground lies, from the lowest up.
    pub fn levels(&self) -> &[f32] {
        self.stack().map_or(&[0.0], |stack| &stack.levels)
    }

    /// A position on the map as a point of the plan, with its height.
    pub fn in_plan(&self, position: Vec2) -> Vec3 {
        self.stack().map_or(position.extend(0.0), |stack| stack.locate(position))
    }

    /// x0, y0, x1, y1 in the scenario's coordinates.
    pub fn bounds(&self) -> [f64; 4] {
        let far = self.origin + self.plan_size().as_dvec2();
        [self.origin.x, self.origin.y, far.x, far.y]
    }

    /// A position on the map in the scenario's coordinates, with its height.
    pub fn locate(&self, position: Vec2) -> DVec3 {
        self.in_plan(position).as_dvec3() + self.origin.extend(0.0)
    }

    /// In a world with heights, the name of the floor or the link that a position is on.
    pub fn floor_at(&self, position: Vec2) -> Option<&str> {
        self.stack().map(|stack| stack.name_at(position))
    }

    /// Refuses a point outside the world. `what` is the error's word for the point.
    pub fn check_inside(&self, point: DVec2, what: &str) -> Result<()> {
        let [x0, y0, x1, y1] = self.bounds();
        if (x0..=x1).contains(&point.x) && (y0..=y1).contains(&point.y) {
            return Ok(());
        }
        Err(Error::input(format!("{},{} is outside the world", point.x, point.y))
            .help(format!("give a {what} from {x0},{y0} to {x1},{y1}")))
    }

    /// A point in the scenario's coordinates, as a point of the plan.
    pub(crate) fn local(&self, point: &[f64]) -> DVec2 {
        (DVec2::from_slice(point) - self.origin) * self.stretch
    }

    /// Reads pairs of coordinates as points of the plan.
    pub(crate) fn points<const N: usize>(&self, node: &Node, form: &str) -> Result<Vec<DVec2>> {
        let numbers: [f64; N] = node.numbers(-MAX_COORDINATE..=MAX_COORDINATE, form)?;
        Ok(numbers.chunks(2).map(|pair| self.local(pair)).collect())
    }

    pub(crate) fn point(&self, node: &Node) -> Result<DVec2> {
        Ok(self.points::<2>(node, "[x, y]")?[0])
    }

    /// Reads the keys `floor` and `elevation`.
    pub(crate) fn pick(&self, table: Table) -> Result<Pick> {
        let Some(stack) = self.stack() else {
            let why = "is only for a world with `[floors]`, or with a mesh as its map";
            return ["floor", "elevation"].iter().try_for_each(|key| table.forbid(key, why)).map(|()| Pick::default());
        };
        read_pick(table, stack.floors.iter().map(|floor| floor.name.as_str()))
    }

    /// A point of the plan as a position on the map. None if a world with heights has no ground there.
    pub fn settle(&self, point: Vec2, pick: Pick, takes_strips: bool) -> Option<Vec2> {
        self.atlas().map_or(Some(point), |(grid, stack)| stack.settle(grid, point, pick, takes_strips))
    }

    /// The ground that is meant within an area of the plan. None for a flat world.
    pub(crate) fn storey(&self, area: &Area, pick: Pick) -> Result<Option<Storey>> {
        let of_stack = |(grid, stack): (&Grid, &Stack)| {
            let error = || Error::input("it has no ground").help("check its `floor` or `elevation`");
            stack.storey_of(grid, area, pick).ok_or_else(error)
        };
        self.atlas().map(of_stack).transpose()
    }

    /// The height of a storey at a point of the plan, or else in its middle.
    pub fn height_on(&self, storey: Option<&Storey>, point: Vec2) -> f32 {
        let Some(&Storey { heights: [low, high], .. }) = storey else { return 0.0 };
        let found = self.settle(point, Pick { floor: None, elevation: Some(low.midpoint(high)) }, false);
        found.map(|it| self.in_plan(it).z).filter(|it| (low..=high).contains(it)).unwrap_or(low.midpoint(high))
    }

    pub fn obstacle_of(&self, area: &Area) -> Obstacle {
        self.atlas().map_or_else(|| Obstacle::of(area), |atlas| atlas.0.obstacle_of(area))
    }

    /// Whether a position on the map is in an area.
    pub fn is_in(&self, area: &Area, position: Vec2) -> bool {
        match self.stack().zip(area.storey.as_ref()) {
            Some((stack, storey)) => {
                stack.is_on(storey, stack.cell_at(position)) && area.contains(stack.locate(position).truncate())
            }
            None => area.contains(position),
        }
    }
}
