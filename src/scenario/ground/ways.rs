//! What the ground of a map that has ways costs to cross.

use glam::Vec2;

use super::world::World;
use crate::world::{
    Area, Rect,
    maps::{Object, WAYS},
    polygons::Edge,
    stack::Pick,
};

impl World {
    fn ways(&self) -> impl Iterator<Item = &Object> {
        self.objects.iter().filter(|object| object.name == WAYS && self.open_ground_cost != 1.0)
    }

    /// Whether the map itself makes some ground dearer than the rest.
    pub(crate) fn has_costs(&self) -> bool {
        self.ways().next().is_some()
    }

    /// The ground that is off the map's ways, with its cost. It comes as runs of cells of this size, since the ways may
    /// have far too many corners to test each cell against.
    pub(crate) fn costs(&self, cell: f32) -> Vec<(Area, f32)> {
        let (ways, size) = (Vec::from_iter(self.ways()), self.plan_size());
        let mut costs = Vec::new();
        for ways in ways.chunk_by(|a, b| a.floor == b.floor) {
            let whole = Area::rect(Rect { min: Vec2::ZERO, max: size });
            let Ok(storey) = self.storey(&whole, Pick { floor: ways[0].floor, elevation: None }) else { continue };
            // For each row of cells, the borders between cells at which it enters or leaves a way.
            let mut rows = vec![vec![0.0, (size.x / cell).ceil()]; (size.y / cell).ceil() as usize];
            for figure in ways.iter().flat_map(|way| &way.figure) {
                for edge in Edge::around(&Vec::from_iter(figure.points().iter().map(|point| point.as_vec2()))) {
                    let [first, last] =
                        [edge.from.min(edge.to), edge.from.max(edge.to)].map(|end| (end.y / cell) as usize);
                    for (y, row) in rows.iter_mut().enumerate().take(last + 1).skip(first) {
                        row.extend(edge.x_at((y as f32 + 0.5) * cell).map(|x| (x / cell).round().clamp(0.0, row[1])));
                    }
                }
            }
            for (y, mut row) in rows.into_iter().enumerate() {
                row.sort_by(f32::total_cmp);
                for &[from, to] in row.as_chunks().0.iter().filter(|[from, to]| from < to) {
                    let run = Rect { min: Vec2::new(from, y as f32) * cell, max: Vec2::new(to, y as f32 + 1.0) * cell };
                    costs.push((Area { storey: storey.clone(), ..Area::rect(run) }, self.open_ground_cost));
                }
            }
        }
        costs
    }
}
