//! Earlier moments of a run, kept on the GPU to rewind to. They thin out with age, so that they fit a budget.

use crate::{
    error::Result,
    sim::{Mark, Simulation},
};

/// The time between checkpoints, in simulated seconds.
const EVERY: f64 = 5.0;
const BUDGET: u64 = 512 << 20;
const MOST: u64 = 32;

/// The oldest first.
#[derive(Default)]
pub(super) struct Past(Vec<Mark>);

impl Past {
    /// Runs `ticks` ticks, and keeps each checkpoint that falls due on the way.
    pub fn step(&mut self, simulation: &mut Simulation, ticks: u32) -> Result<()> {
        let (end, period) = (simulation.tick_after(ticks)?, simulation.scenario.ticks_in(EVERY));
        while simulation.ticks() < end {
            let now = simulation.ticks();
            simulation.step((now + 1).next_multiple_of(period).min(end) - now)?;
            self.keep_up(simulation)?;
        }
        Ok(())
    }

    /// Keeps a checkpoint if one is due. Call between ticks.
    pub fn keep_up(&mut self, simulation: &mut Simulation) -> Result<()> {
        let (room, period) =
            ((BUDGET / simulation.mark_bytes()).min(MOST) as usize, simulation.scenario.ticks_in(EVERY));
        let now = simulation.ticks();
        if room == 0 || self.0.last().is_some_and(|last| last.ticks / period == now / period) {
            return Ok(());
        }
        if self.0.len() == room {
            // Evict the checkpoint whose loss leaves the smallest gap for its age. The first stays if any other can go.
            let loss = |&n: &usize| {
                let next = self.0.get(n + 1).map_or(now, |next| next.ticks);
                u64::from(next - self.0[n - 1].ticks) * 1000 / u64::from(now - self.0[n].ticks)
            };
            self.0.remove((1..room).min_by_key(loss).unwrap_or(0));
        }
        self.0.push(simulation.mark()?);
        Ok(())
    }

    /// The tick that a rewind would go to.
    pub fn before(&self, ticks: u32) -> Option<u32> {
        self.0.iter().map(|mark| mark.ticks).rfind(|&earlier| earlier < ticks)
    }

    pub fn rewind(&mut self, simulation: &mut Simulation) -> Result<()> {
        let Some(ticks) = self.before(simulation.ticks()) else { return Ok(()) };
        self.0.retain(|mark| mark.ticks <= ticks);
        self.0.last().map_or(Ok(()), |mark| simulation.go_back_to(mark))
    }
}
