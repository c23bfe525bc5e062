//! Checkpoints for rewinding: copies of a run's state that stay on the GPU.

use super::{Simulation, building::History};
use crate::{
    error::Result,
    layout::{Buffer, records::Clock},
};

/// The buffers that carry state from tick to tick. Every tick refills the others, or leaves them clear.
const LASTING: [Buffer; 11] = [
    Buffer::Starts,
    Buffer::Bodies,
    Buffer::Moved,
    Buffer::Minds,
    Buffer::Ties,
    Buffer::MindsUpper,
    Buffer::Chosen,
    Buffer::Habits,
    Buffer::Symptoms,
    Buffer::Atomics,
    Buffer::RunMaps,
];

/// A checkpoint of one simulation.
pub(crate) struct Mark {
    pub ticks: u32,
    clock: Clock,
    parameters: Vec<f32>,
    building: Option<History>,
    buffers: [wgpu::Buffer; LASTING.len()],
}

impl Simulation {
    /// The GPU memory that one mark takes.
    pub(crate) fn mark_bytes(&self) -> u64 {
        LASTING.iter().map(|&buffer| self.state[buffer].size()).sum()
    }

    pub(crate) fn mark(&mut self) -> Result<Mark> {
        self.collect_samples(false)?;
        let buffers =
            LASTING.map(|buffer| self.gpu.buffer("mark", self.state[buffer].size(), wgpu::BufferUsages::empty()));
        self.gpu.submit(|encoder| {
            for (from, to) in LASTING.into_iter().zip(&buffers) {
                encoder.copy_buffer_to_buffer(&self.state[from], 0, to, 0, None);
            }
        });
        let building = self.state.site.as_ref().map(|site| site.history.clone());
        Ok(Mark { ticks: self.ticks, clock: self.clock()?, parameters: self.parameters.clone(), building, buffers })
    }

    /// Rewinds to a mark. Marks made after it become invalid.
    pub(crate) fn go_back_to(&mut self, mark: &Mark) -> Result<()> {
        self.gpu.submit(|encoder| {
            for (from, to) in mark.buffers.iter().zip(LASTING) {
                encoder.copy_buffer_to_buffer(from, 0, &self.state[to], 0, None);
            }
        });
        mark.building.iter().try_for_each(|history| self.go_back_in_building(history))?;
        mark.parameters.iter().enumerate().for_each(|(index, &value)| self.write_parameter(index, value));
        self.set_clock(mark.clock)
    }

    /// Sets the clock after a state has been restored. The timeline must already have its rows up to that tick.
    pub(super) fn set_clock(&mut self, clock: Clock) -> Result<()> {
        self.gpu.queue.write_buffer(&self.state[Buffer::Clock], 0, bytemuck::bytes_of(&Clock { samples: 0, ..clock }));
        self.gpu.submit(|encoder| encoder.clear_buffer(&self.state[Buffer::Samples], 0, None));
        self.ticks = clock.tick - 1;
        self.timeline.go_back_to(self.ticks);
        self.take_reading()
    }
}
