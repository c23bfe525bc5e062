//! Checkpoints: copies of a run's state, to go back to. They stay on the GPU unless it has no room for them.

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
    injections: u32,
    parameters: Vec<f32>,
    pub(super) building: Option<History>,
    buffers: Kept,
}

/// A copy of each of the `LASTING` buffers.
enum Kept {
    OnGpu(Vec<wgpu::Buffer>),
    OnHost(Vec<Vec<u8>>),
}

impl Simulation {
    /// The GPU memory that one mark takes.
    pub(crate) fn mark_bytes(&self) -> u64 {
        LASTING.iter().map(|&buffer| self.state[buffer].size()).sum()
    }

    pub(crate) fn mark(&mut self) -> Result<Mark> {
        let buffers =
            LASTING.map(|buffer| self.gpu.buffer("mark", self.state[buffer].size(), wgpu::BufferUsages::empty()));
        self.gpu.submit(|encoder| {
            for (from, to) in LASTING.into_iter().zip(&buffers) {
                encoder.copy_buffer_to_buffer(&self.state[from], 0, to, 0, None);
            }
        });
        self.mark_with(Kept::OnGpu(buffers.into()))
    }

    /// A mark that takes none of the GPU's memory. It is slower to make and to restore.
    pub(crate) fn mark_on_host(&mut self) -> Result<Mark> {
        let buffers = LASTING.iter().map(|&buffer| self.state.read_all(&self.gpu, buffer)).collect::<Result<_>>()?;
        self.mark_with(Kept::OnHost(buffers))
    }

    fn mark_with(&mut self, buffers: Kept) -> Result<Mark> {
        self.collect_samples(false)?;
        Ok(Mark {
            ticks: self.ticks,
            clock: self.clock()?,
            injections: self.injections,
            parameters: self.parameters.clone(),
            building: self.state.site.as_ref().map(|site| site.history.clone()),
            buffers,
        })
    }

    /// Restores a mark. Marks made after it can be restored too, for as long as the run goes the same way again.
    pub(crate) fn go_back_to(&mut self, mark: &Mark) -> Result<()> {
        let restored = LASTING.iter().map(|&buffer| &self.state[buffer]);
        match &mark.buffers {
            Kept::OnGpu(buffers) => {
                self.gpu.submit(|encoder| {
                    for (from, to) in buffers.iter().zip(restored) {
                        encoder.copy_buffer_to_buffer(from, 0, to, 0, None);
                    }
                });
            }
            Kept::OnHost(buffers) => {
                buffers.iter().zip(restored).for_each(|(bytes, to)| self.gpu.queue.write_buffer(to, 0, bytes));
            }
        }
        self.injections = mark.injections;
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
