//! The maps of a whole run: where agents walked, waited and had trouble, and how they felt there.

use glam::{UVec2, Vec2, Vec3};

use super::{Simulation, timeline::wide};
use crate::{
    error::Result,
    layout::{Buffer, RunMapGrid, constants::*},
};

/// The sums so far. Amounts are for one copy: the mean, if there are several.
pub(crate) struct RunMaps {
    pub grid: RunMapGrid,
    /// The second from which they count. It is 0 unless the run was resumed from a snapshot that had no maps.
    pub since: f64,
    sums: Vec<[u64; RUN_MAP_SUMS as usize]>,
    tick: f64,
    copies: u32,
}

impl RunMaps {
    /// For each cell, metres walked in a square metre. That is how many have crossed a metre of its width.
    pub fn footfall(&self) -> Vec<f32> {
        self.per_square_metre(RUN_MAP_WALKED, 1.0 / f64::from(RUN_MAP_METRE))
    }

    /// For each cell, one of the sums of agents' time, in seconds in a square metre.
    pub fn seconds(&self, sum: u32) -> Vec<f32> {
        self.per_square_metre(sum, self.tick)
    }

    /// For each cell, the mean pleasantness and energy. They are 0 where nobody has been.
    pub fn moods(&self) -> Vec<Vec2> {
        let mean = |sums: &[u64], sum: u32| match sums[RUN_MAP_PRESENT as usize] {
            0 => 0.0,
            ticks => 2.0 * (sums[sum as usize] as f64 / ticks as f64) as f32 / RUN_MAP_MOOD_STEPS - 1.0,
        };
        self.sums.iter().map(|sums| Vec2::new(mean(sums, RUN_MAP_PLEASANTNESS), mean(sums, RUN_MAP_ENERGY))).collect()
    }

    /// For tests: see `unstable::testing::run_maps`.
    pub fn cells(&self, levels: &[f32]) -> Vec<([f32; 3], [f32; 6])> {
        let [present, waiting, trouble] =
            [RUN_MAP_PRESENT, RUN_MAP_WAITING, RUN_MAP_TROUBLE].map(|it| self.seconds(it));
        let (amounts, area) = ([self.footfall(), present, waiting, trouble], self.grid.side.powi(2));
        let cell = |(cell, mood): (usize, Vec2)| {
            let [walked, present, waiting, trouble] = amounts.each_ref().map(|amounts| amounts[cell] * area);
            (self.middle_of(cell, levels).to_array(), [walked, present, waiting, trouble, mood.x, mood.y])
        };
        self.moods().into_iter().enumerate().map(cell).collect()
    }

    fn per_square_metre(&self, sum: u32, unit: f64) -> Vec<f32> {
        let unit = unit / f64::from(self.grid.side).powi(2) / f64::from(self.copies);
        self.sums.iter().map(|sums| (sums[sum as usize] as f64 * unit) as f32).collect()
    }

    /// The middle of a cell in the plan, at the height of its level.
    pub fn middle_of(&self, cell: usize, levels: &[f32]) -> Vec3 {
        let UVec2 { x: columns, y: rows } = self.grid.across;
        let (column, row) = (cell as u32 % columns, cell as u32 / columns);
        ((UVec2::new(column, row % rows).as_vec2() + 0.5) * self.grid.side).extend(levels[(row / rows) as usize])
    }
}

impl Simulation {
    pub(crate) fn run_maps(&self) -> Result<RunMaps> {
        let scenario = &self.scenario;
        let words: Vec<u32> = self.state.read_all(&self.gpu, Buffer::RunMaps)?;
        let (grid, cells) =
            (self.plan.run_maps, words[RUN_MAP_HEADER as usize..].chunks_exact(2 * RUN_MAP_SUMS as usize));
        let sampled = RunMapGrid::samples_in(self.ticks, scenario) * RunMapGrid::period(scenario);
        Ok(RunMaps {
            grid,
            since: scenario.seconds_in(sampled.saturating_sub(words[0])),
            sums: cells.take(grid.cells()).map(|cell| std::array::from_fn(|sum| wide(&cell[2 * sum..]))).collect(),
            tick: scenario.tick,
            copies: scenario.copies,
        })
    }
}
