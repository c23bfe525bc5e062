//! Generates a maze of corridors one cell wide, with dead ends and a few loops.

use fastrand::Rng;
use glam::IVec2;

use super::Grid;

/// The side of a cell in metres, unless the scenario says otherwise.
pub(crate) const CELL: f32 = 4.0;
/// The most rooms along a side. With more, the waypoints could exceed `MAX_WAYPOINTS`.
pub(crate) const MOST_ROOMS: u64 = 32;
/// The chance that a room is also opened to an earlier one beside it, which may make a loop.
const LOOPS: f32 = 0.12;

/// Rooms along a side, for this many agents. The cap keeps the waypoints within an agent's minimum of 256 visited bits.
pub(crate) fn rooms(agents: u32) -> i32 {
    const AGENTS_PER_ROOM: u32 = 20;
    (agents / AGENTS_PER_ROOM).isqrt().clamp(9, 16) as i32
}

/// Rooms are the cells whose column and row are both odd. A depth-first walk knocks through the walls between them.
pub(crate) fn generate(rooms: i32, cell: f32, mut rng: Rng) -> Grid {
    let side = 2 * rooms + 1;
    let mut walls = vec![true; (side * side) as usize];
    let index = |cell: IVec2| (cell.y * side + cell.x) as usize;
    let next_to = |room: IVec2| {
        let beyond = Grid::sides(room).into_iter().map(move |wall| 2 * wall - room);
        beyond.filter(|other| other.min_element() > 0 && other.max_element() < side)
    };
    let mut path = vec![IVec2::new(1, side - 2)];
    while let Some(&room) = path.last() {
        let is_new = std::mem::take(&mut walls[index(room)]);
        let (onward, opened): (Vec<IVec2>, Vec<IVec2>) = next_to(room).partition(|&other| walls[index(other)]);
        let (next, shortcut) = (rng.choice(onward), rng.choice(opened).filter(|_| is_new && rng.f32() < LOOPS));
        next.iter().chain(&shortcut).for_each(|other| walls[index((room + other) / 2)] = false);
        match next {
            Some(next) => path.push(next),
            None => path.truncate(path.len() - 1),
        }
    }
    Grid::new(IVec2::splat(side), cell, walls)
}
