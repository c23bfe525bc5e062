//! Parts a level into the panels of a blueprint: one for each flat floor, and for a mesh one for each surface that lies
//! over another.

use glam::{IVec2, Vec2};

use crate::{
    scenario::World,
    world::{
        Grid, Patch,
        stack::{Pick, Role, Stack, Storey},
    },
};

/// A mesh's further surfaces are left out.
const MOST_OF_A_MESH: usize = 36;

pub(super) struct Panel {
    /// Empty for a flat world.
    pub title: String,
    floor: usize,
    /// How many of the floor's surfaces lie under those that it shows.
    layer: usize,
}

pub(super) struct Panels<'a> {
    world: &'a World,
    pub all: Vec<Panel>,
}

/// A floor's own ground over a cell of the plan, from the bottom up.
fn surfaces(grid: &Grid, stack: &Stack, floor: usize, cell: IVec2) -> Vec<IVec2> {
    let sheets = Vec::from_iter(stack.floors[floor].sheets.clone());
    let mut cells = Vec::from_iter(stack.surfaces_over(grid, &sheets, cell));
    cells.sort_by(|&a, &b| stack.tread(a).height.total_cmp(&stack.tread(b).height));
    cells
}

impl<'a> Panels<'a> {
    pub fn of(world: &'a World) -> Self {
        let Some((grid, stack)) = world.atlas() else {
            return Self { world, all: vec![Panel { title: String::new(), floor: 0, layer: 0 }] };
        };
        let mut all = Vec::new();
        for (number, floor) in stack.floors.iter().enumerate() {
            if !floor.is_mesh {
                all.push(Panel { title: stack.describe(number), floor: number, layer: 0 });
                continue;
            }
            let samples = Patch { first: IVec2::ZERO, last: stack.cell_at(stack.size) / 4 }.iter();
            let layers = samples
                .map(|it| surfaces(grid, stack, number, 4 * it).len())
                .max()
                .unwrap_or(0)
                .clamp(1, MOST_OF_A_MESH);
            let title = |layer: usize| match layer {
                _ if layers == 1 => floor.name.clone(),
                0 => format!("{}: the lowest surface", floor.name),
                _ => format!("{}: surface {} from the bottom", floor.name, layer + 1),
            };
            all.extend((0..layers).map(|layer| Panel { title: title(layer), floor: number, layer }));
        }
        Self { world, all }
    }

    /// The position on the map that a panel shows at a point of the plan, if it shows any.
    pub fn position(&self, panel: usize, point: Vec2) -> Option<Vec2> {
        let (Panel { floor, layer, .. }, Some((grid, stack))) = (&self.all[panel], self.world.atlas()) else {
            return Some(point);
        };
        let sheet = match stack.floors[*floor].is_mesh {
            true => stack.sheet_of(*surfaces(grid, stack, *floor, stack.cell_at(point)).get(*layer)?),
            false => stack.floors[*floor].sheets.start,
        };
        Some(point + stack.shift_of(sheet)).filter(|&it| stack.rect_of(stack.sheets[sheet].patch).distance(it) == 0.0)
    }

    /// The panel that shows a position on the map.
    pub fn showing(&self, position: Vec2) -> usize {
        let Some((grid, stack)) = self.world.atlas() else { return 0 };
        let (cell, sheet) = (stack.cell_at(position), stack.sheet_of(stack.cell_at(position)));
        let Role::Floor { floor, .. } = stack.sheets[sheet].role else { return 0 };
        let under = surfaces(grid, stack, floor, cell - stack.sheets[sheet].shift);
        let layer = under.iter().filter(|&&other| stack.tread(other).height < stack.tread(cell).height - 0.5).count();
        self.all.iter().rposition(|panel| panel.floor == floor && panel.layer <= layer).unwrap_or(0)
    }

    /// The panel for what lies at a point of the plan, on the surface that a pick means.
    pub fn picked(&self, point: Vec2, pick: Pick) -> usize {
        let first = || self.all.iter().position(|panel| Some(panel.floor) == pick.floor).unwrap_or(0);
        self.world.settle(point, pick, false).map_or_else(first, |position| self.showing(position))
    }

    /// The same on a storey.
    pub fn on(&self, point: Vec2, storey: Option<&Storey>) -> usize {
        let Some((stack, storey)) = self.world.stack().zip(storey) else { return 0 };
        // What lies on a strip is drawn on the floor of its first end.
        let sheet = match stack.sheets[storey.sheets.start].role {
            Role::Strip { link } => stack.links[link].ends[0].sheet,
            _ => storey.sheets.start,
        };
        let floor = stack.floors.iter().position(|floor| floor.sheets.contains(&sheet));
        self.picked(point, Pick { floor, elevation: Some(self.world.height_on(Some(storey), point)) })
    }
}
