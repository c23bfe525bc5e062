//! What a grid says about floors. Each answer also holds for a flat map, so that callers need not ask which it is.

use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3};

use super::{
    Area, Grid, Obstacle,
    stack::{Pad, Role},
};

/// The first key of the obstacles that close links. Those of programs are below it, and those of places far above.
const FIRST_BARRIER: u32 = 1 << 31;

impl Grid {
    /// Whether a cell only shows ground that another sheet owns.
    pub fn is_ghost(&self, cell: IVec2) -> bool {
        self.twin_of(cell).is_some()
    }

    pub fn twin_of(&self, cell: IVec2) -> Option<IVec2> {
        self.stack.as_ref()?.twin_of(cell)
    }

    /// Whether a cell is a floor's own, and so neither a ghost nor part of a link.
    pub fn is_of_floor(&self, cell: IVec2) -> bool {
        self.stack
            .as_ref()
            .is_none_or(|stack| matches!(stack.role_at(cell), Role::Floor { .. }) && !self.is_ghost(cell))
    }

    /// A point of the map in the plan, with its height.
    pub fn locate(&self, point: Vec2) -> Vec3 {
        self.stack.as_ref().map_or(point.extend(0.0), |stack| stack.locate(point))
    }

    /// Like [`locate`](Self::locate), with heights stretched. Distances between such points are rough lengths of walks.
    pub fn spread(&self, point: Vec2) -> Vec3 {
        Self::stretched(self.locate(point))
    }

    pub fn stretched(point: Vec3) -> Vec3 {
        point * Vec3::new(1.0, 1.0, 6.0)
    }

    /// An area as it lies on the map. Of the cells in each part, it has only those that it [`is_on`](Self::is_on).
    pub fn parts_of(&self, area: &Area) -> Vec<Area> {
        self.stack.as_ref().zip(area.storey.as_ref()).map_or_else(|| vec![area.clone()], |it| it.0.parts_of(area, it.1))
    }

    pub fn is_on(&self, area: &Area, cell: IVec2) -> bool {
        self.stack.as_ref().zip(area.storey.as_ref()).is_none_or(|it| it.0.is_on(it.1, cell) && !self.is_ghost(cell))
    }

    /// The obstacle that fills an area, as it lies on the map.
    pub fn obstacle_of(&self, area: &Area) -> Obstacle {
        let whole = Obstacle::of(area);
        self.stack.as_ref().zip(area.storey.as_ref()).map(|it| it.0.obstacle_on(&whole, it.1)).unwrap_or(whole)
    }

    /// Gives each ghost cell the value of the cell that it shows. `values` has one for each cell, or is empty.
    pub(super) fn copy_to_ghosts<T: Copy>(&self, values: &mut [T]) {
        let stack = self.stack.as_ref().filter(|_| !values.is_empty());
        for (ghost, twin) in stack.into_iter().flat_map(|it| it.ghosts()) {
            if let Some((ghost, twin)) = self.index(ghost).zip(self.index(twin)) {
                values[ghost] = values[twin];
            }
        }
    }

    /// Marks the ghosts of doors as doors.
    pub fn show_doors(&mut self) {
        for (ghost, twin) in self.stack.clone().iter().flat_map(|stack| stack.ghosts()) {
            self.door_at(twin).into_iter().for_each(|door| self.put_door(ghost, door));
        }
    }

    /// Closes the links of these kinds, which are a bit each. Strips are walled off, and rides are not offered.
    pub fn close_links(&mut self, kinds: u8) {
        self.closed_links = kinds;
        let Some(stack) = self.stack.clone() else { return };
        let closed = (0..stack.links.len()).filter(|&link| stack.links[link].kind.bit() & kinds != 0);
        for (key, barrier) in (FIRST_BARRIER..).zip(closed.flat_map(|link| stack.barriers_of(link))) {
            self.put_up(key, &Arc::new(barrier));
        }
    }

    /// Each ride that is open: its pad, its number among that pad's rides, the pad that it leads to, and its cost.
    pub(super) fn rides(&self) -> impl Iterator<Item = (&Pad, u8, &Pad, f32)> {
        self.stack.iter().flat_map(move |stack| {
            let open = stack.pads.iter().filter(move |pad| stack.links[pad.link].kind.bit() & self.closed_links == 0);
            open.flat_map(move |pad| (0..).zip(&pad.rides).map(move |(n, it)| (pad, n, &stack.pads[it.to], it.cost)))
        })
    }
}
