//! What joins cells of a stack's atlas that do not touch: ghosts and rides.

use std::collections::HashMap;

use glam::IVec2;

use super::RIDE;
use crate::world::Grid;

/// Once the cell at one end has its time, that at the other end is offered it, with a cost.
#[derive(Clone, Copy)]
pub(super) struct Passage {
    pub to: usize,
    pub cost: f32,
    /// The code that the flow field has there if the offer wins. None for a ghost, which keeps its direction.
    pub code: Option<u8>,
}

/// Its indices are those of a window.
#[derive(Default)]
pub(super) struct Passages {
    /// For each cell, whether `from` has it. It is empty if there are no passages.
    has_any: Vec<bool>,
    from: HashMap<usize, Vec<Passage>>,
}

impl Passages {
    /// Takes the ghosts out of `costs`, so that their times come only from the cells that they show. With
    /// `is_reversed`, times are from the sources and not to them.
    pub fn new(grid: &Grid, costs: &mut [f32], at: impl Fn(IVec2) -> usize, is_reversed: bool) -> Self {
        let Some(stack) = &grid.stack else { return Self::default() };
        let mut passages = Self { has_any: vec![false; costs.len()], from: HashMap::new() };
        let mut add = |from: IVec2, passage: Passage| {
            passages.has_any[at(from)] = true;
            passages.from.entry(at(from)).or_default().push(passage);
        };
        for (ghost, twin) in stack.ghosts().filter(|it| grid.index(it.1).is_some()) {
            // A door's cells have no cost here, but a march can start from them.
            if std::mem::replace(&mut costs[at(ghost)], f32::INFINITY).is_finite() || grid.door_at(ghost).is_some() {
                add(twin, Passage { to: at(ghost), cost: 0.0, code: None });
            }
        }
        for (pad, number, end, cost) in grid.rides() {
            let (settled, offered) = if is_reversed { (pad, end) } else { (end, pad) };
            // Nobody walks in a car, so there the code is free to say which ride to take.
            let code = Some(if pad.is_car { number } else { RIDE });
            for to in offered.cells.iter().map(|&cell| at(cell)).filter(|&to| costs[to].is_finite()) {
                add(grid.cell_at(settled.anchor), Passage { to, cost: cost / grid.cell, code });
            }
        }
        passages
    }

    pub fn is_empty(&self) -> bool {
        self.from.is_empty()
    }

    pub fn from(&self, at: usize) -> &[Passage] {
        if self.has_any.get(at) == Some(&true) { &self.from[&at] } else { &[] }
    }

    /// The cells whose times came by a ride, each with its code.
    pub fn rides_taken(&self, times: &[f32]) -> Vec<(usize, u8)> {
        let all = self.from.iter().flat_map(|(&from, all)| all.iter().map(move |passage| (times[from], passage)));
        let taken = all.filter(|(time, passage)| time.is_finite() && time + passage.cost == times[passage.to]);
        let mut taken = Vec::from_iter(taken.filter_map(|(_, passage)| Some((passage.to, passage.code?))));
        // So that a tie between two rides is always settled alike.
        taken.sort_unstable();
        taken
    }
}
