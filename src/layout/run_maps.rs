//! The layout of `run_maps`, the sums behind the maps of a whole run. `shaders/stats/accumulate.wgsl` fills it.
//!
//! After `RUN_MAP_HEADER` words come the cells of the plan, row by row and level by level. A cell has `RUN_MAP_SUMS`
//! sums of 64 bits. All copies add to the same cells.

use glam::{UVec2, Vec2};

use super::constants::{RUN_MAP_HEADER, RUN_MAP_SUMS};
use crate::scenario::Scenario;

#[derive(Clone, Copy, Debug)]
pub(crate) struct RunMapGrid {
    /// Columns and rows of one level.
    pub across: UVec2,
    pub levels: u32,
    /// In metres.
    pub side: f32,
}

impl RunMapGrid {
    /// The sums' names in a snapshot.
    pub const SUMS: [&str; RUN_MAP_SUMS as usize] =
        ["present", "walked", "waiting", "trouble", "pleasantness", "energy"];

    pub fn of(scenario: &Scenario) -> Self {
        /// In metres: about the width of a body.
        const SMALLEST: f32 = 0.5;
        /// A large world gets larger cells, and not more of them.
        const MOST_CELLS: f32 = 24_000.0;
        /// So that the cells of all levels, one below the other, fit in a texture.
        const MOST_ACROSS: f32 = 2048.0;
        let (size, levels) = (scenario.world.plan_size(), scenario.world.levels().len() as u32);
        let stacked = size * Vec2::new(1.0, levels as f32);
        let side = (stacked.element_product() / MOST_CELLS).sqrt().max(stacked.max_element() / MOST_ACROSS);
        let side = side.max(SMALLEST);
        Self { across: (size / side).ceil().as_uvec2().max(UVec2::ONE), levels, side }
    }

    /// The ticks between two samples. A large crowd fills the cells with fewer of them.
    pub fn period(scenario: &Scenario) -> u32 {
        const LARGE: u64 = 10_000;
        scenario.ticks_in(if scenario.agents() < LARGE { 1.0 } else { 4.0 }).max(1)
    }

    /// How many samples have been taken after this many ticks. Each is in the middle of its period.
    pub fn samples_in(ticks: u32, scenario: &Scenario) -> u32 {
        let period = Self::period(scenario);
        (ticks + period / 2) / period
    }

    /// Columns and rows, with the levels one below the other.
    pub fn size(self) -> UVec2 {
        self.across * UVec2::new(1, self.levels)
    }

    pub fn cells(self) -> usize {
        self.size().element_product() as usize
    }

    pub fn words(self) -> u64 {
        u64::from(RUN_MAP_HEADER) + 2 * u64::from(RUN_MAP_SUMS) * self.cells() as u64
    }

    /// The members of `RunMaps` that come before its sums, at the start of a run.
    pub fn header(self, scenario: &Scenario) -> [u32; RUN_MAP_HEADER as usize] {
        [0, Self::period(scenario), self.across.x, self.across.y, self.side.to_bits(), 0]
    }
}
