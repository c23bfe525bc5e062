//! The squares in which the GPU measures how much a crowd delays those who walk through it.

use glam::IVec2;

use crate::scenario::Scenario;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Squares {
    /// Columns and rows. There are none in a scenario whose routes ignore crowds.
    pub across: IVec2,
    /// In metres.
    pub side: f32,
}

impl Squares {
    /// `cell` is the side of the map's cells, or 0 if they are finer than a body.
    pub fn new(scenario: &Scenario, cell: f32) -> Self {
        /// In metres: room for a few bodies, so that one slow walker is no crowd.
        const SMALLEST: f32 = 1.6;
        /// A sparse crowd on a large map gets larger squares, and not more of them than this.
        const MOST_FOR_AGENT: f32 = 4.0;
        const MOST_FOR_FEW: f32 = 16_384.0;
        let (size, most) = (scenario.world.size(), MOST_FOR_AGENT * scenario.agents_per_copy() as f32);
        let side = (size.element_product() / most.max(MOST_FOR_FEW)).sqrt().max(2.0 * cell).max(SMALLEST);
        Self { across: (size / side).ceil().as_ivec2() * i32::from(scenario.layers.routes.heeds_crowds), side }
    }

    pub fn count(self) -> u64 {
        self.across.element_product() as u64
    }
}
