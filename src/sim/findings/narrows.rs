//! Measures the narrow place that a crowd is pressing on.

use glam::Vec2;

use crate::world::{Grid, RADIUS, Rect, polygons::Edge};

/// In metres: how far from the front of a crowd a gap may be, and the widest one that is looked for.
const NEAR: f32 = 3.0;
const WIDEST: f32 = 12.0;

/// A way between two walls.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    pub middle: Vec2,
    /// In metres.
    pub width: f32,
}

/// The gap that an agent at `front` is about to go through: the narrowest and nearest one in its sight.
///
/// A gap is narrowest at a corner of one of its walls, or else its walls are parallel. It is a way through, and not the
/// corner of a room, only if no wall is nearer to its middle than its own two.
pub(super) fn gap_near(grid: &Grid, front: Vec2, heading: Vec2) -> Option<Gap> {
    /// Bounds the work beside finely divided curves.
    const MOST_WALLS: usize = 300;
    let mut walls = walls_near(grid, front, WIDEST + NEAR);
    walls.sort_by(|a, b| a.nearest(front).distance_squared(front).total_cmp(&b.nearest(front).distance_squared(front)));
    walls.truncate(MOST_WALLS);
    let ahead = front + 0.5 * heading;
    let mut spans = Vec::new();
    for from in walls.iter().flat_map(|wall| [wall.from, wall.nearest(ahead)]) {
        for span in walls.iter().map(|wall| Edge { from, to: wall.nearest(from) }) {
            let width = span.along().length();
            if (1.9 * RADIUS..=WIDEST).contains(&width) && span.nearest(ahead).distance(ahead) <= NEAR {
                spans.push((width + span.nearest(ahead).distance(ahead), span));
            }
        }
    }
    spans.sort_by(|a, b| a.0.total_cmp(&b.0));
    let gap = |(_, span): (f32, Edge)| Gap { middle: span.from.midpoint(span.to), width: span.along().length() };
    spans.into_iter().map(gap).find(|&Gap { middle, width }| {
        let is_clear = walls.iter().all(|wall| wall.nearest(middle).distance(middle) >= 0.48 * width);
        // An agent beside the gap sees only the ground before it.
        let approaches = [middle, middle - 0.5 * heading, middle - heading];
        let sees = |point: Vec2| walls.iter().all(|wall| wall.crossing(front, point).is_none());
        is_clear && grid.fits_body(middle) && approaches.into_iter().any(sees)
    })
}

/// The faces of the walls and the obstacles within `reach` metres of a point.
fn walls_near(grid: &Grid, point: Vec2, reach: f32) -> Vec<Edge> {
    let is_near = |edge: &Edge| edge.nearest(point).distance(point) <= reach;
    let mut walls = Vec::from_iter(grid.obstacles().flat_map(|it| it.edges.iter().copied()).filter(is_near));
    if let Some(outline) = &grid.outline {
        walls.extend(outline.edges.iter().copied().filter(is_near));
    } else if grid.open {
        walls.extend(Edge::around(&Rect { min: Vec2::ZERO, max: grid.size }.corners()).into_iter().filter(is_near));
    } else {
        let floor = grid.cells_of(Rect { min: point, max: point }.grown(reach)).filter(|&cell| !grid.is_wall(cell));
        for cell in floor {
            for side in Grid::sides(cell).into_iter().filter(|&side| grid.is_wall(side)) {
                let (face, half) = (grid.centre(cell).midpoint(grid.centre(side)), 0.5 * grid.cell);
                let along = (side - cell).as_vec2().perp() * half;
                walls.push(Edge { from: face - along, to: face + along });
            }
        }
    }
    walls
}

/// Whether no wall lies between two points of the floor that are a few metres apart at most.
pub(super) fn is_open_between(grid: &Grid, from: Vec2, to: Vec2) -> bool {
    const TOUCHING: f32 = 0.03;
    let (length, direction) = (from.distance(to), (to - from).normalize_or_zero());
    let mut gone = 0.0;
    while gone < length {
        let clearance = grid.wall_distance(from + gone * direction, 0.75);
        if clearance < TOUCHING {
            return false;
        }
        gone += clearance;
    }
    true
}
