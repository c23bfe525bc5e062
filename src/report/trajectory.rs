//! `trajectory.txt`, in the text format of the Juelich pedestrian data archive, which PedPy reads.
//! Each frame is written as the run reaches it.

use std::path::Path;

use super::Recorder;
use crate::{error::Result, files::Draft, sim::Simulation};

const ROUNDING: f64 = 1e-6;

pub(crate) struct Trajectory {
    draft: Draft,
    /// Frames a second. `frames` is the number of the next frame.
    rate: f64,
    frames: u64,
}

impl Trajectory {
    pub const RATES: std::ops::RangeInclusive<f64> = 0.001..=100.0;

    /// `start` is in seconds.
    pub fn begin(path: &Path, rate: f64, start: f64) -> Result<Self> {
        let mut draft = Draft::begin(path)?;
        draft.add(|out| writeln!(out, "# framerate: {rate} fps\n# id frame x/m y/m z/m"))?;
        Ok(Self { draft, rate, frames: (start * rate - ROUNDING).ceil() as u64 })
    }
}

impl Recorder for Trajectory {
    /// Writes the frames that fall in the last tick.
    fn catch_up(&mut self, simulation: &mut Simulation) -> Result<u32> {
        let (scenario, mut bodies) = (&simulation.scenario, None);
        loop {
            let due = self.frames as f64 / self.rate / scenario.tick;
            let lag = f64::from(simulation.ticks) - due;
            if lag < -ROUNDING {
                return Ok((due - ROUNDING).ceil() as u32);
            }
            let bodies = match &bodies {
                Some(bodies) => bodies,
                None => bodies.insert(simulation.strides()?),
            };
            self.draft.add(|out| {
                bodies.iter().try_for_each(|body| {
                    let end = scenario.world.locate(body.end);
                    let at = end.truncate() - body.step.as_dvec2() * lag;
                    write!(out, "{} {} {:.4} {:.4} ", body.index, self.frames, at.x, at.y)?;
                    match scenario.world.stack() {
                        Some(stack) => {
                            let rise = stack.tread(stack.cell_at(body.end)).slope().dot(body.step);
                            writeln!(out, "{:.4}", end.z - f64::from(rise) * lag)
                        }
                        None => writeln!(out, "0"),
                    }
                })
            })?;
            self.frames += 1;
        }
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.draft.finish()
    }
}
