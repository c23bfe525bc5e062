//! What it takes to reach any moment of a run again: checkpoints, and the user's changes with their ticks.
//!
//! A moment is the state after a tick and after the changes that were made at that tick. It is reached by restoring an
//! earlier checkpoint and running on. The first checkpoint always stays, so thinning the others costs only time.

use crate::{
    error::Result,
    sim::{Mark, Simulation},
};

/// The time between checkpoints, in simulated seconds.
const EVERY: f64 = 5.0;
/// The GPU memory that the checkpoints may take, in bytes.
pub(super) const BUDGET: u64 = 512 << 20;
/// The most checkpoints.
pub(super) const MOST: u64 = 48;

pub(super) type Apply = dyn Fn(&mut Simulation) -> Result<()> + Send;

/// Something that the user did to the run.
pub(super) struct Change {
    pub ticks: u32,
    pub label: String,
    pub apply: Box<Apply>,
}

pub(super) struct Checkpoint {
    pub mark: Mark,
    /// How many of the changes it has in it.
    pub changes: usize,
}

pub(super) struct Past {
    /// In order of time, and never empty. After a seek back, some are later than the present.
    pub checkpoints: Vec<Checkpoint>,
    /// In order of time. The present state has the first `applied` of them in it.
    pub changes: Vec<Change>,
    pub applied: usize,
    /// The furthest tick that the run has reached.
    pub reached: u32,
    /// How many checkpoints fit the budget.
    room: usize,
    /// Ticks between checkpoints.
    period: u32,
}

impl Past {
    /// Begins at the present. If not even one checkpoint fits the budget, the first is kept in the host's memory.
    pub fn new(simulation: &mut Simulation, budget: u64) -> Result<Self> {
        let room = (budget / simulation.mark_bytes()).min(MOST) as usize;
        let mark = if room == 0 { simulation.mark_on_host()? } else { simulation.mark()? };
        Ok(Self {
            checkpoints: vec![Checkpoint { mark, changes: 0 }],
            changes: Vec::new(),
            applied: 0,
            reached: simulation.ticks(),
            room,
            period: simulation.scenario.ticks_in(EVERY),
        })
    }

    pub fn first_tick(&self) -> u32 {
        self.checkpoints[0].mark.ticks
    }

    /// The tick that a rewind from `ticks` goes to.
    pub fn before(&self, ticks: u32) -> Option<u32> {
        (ticks > self.first_tick()).then(|| ((ticks - 1) / self.period * self.period).max(self.first_tick()))
    }

    /// The next tick after which `keep_up` has to be called.
    pub fn next_stop(&self, simulation: &Simulation) -> u32 {
        let now = simulation.ticks();
        let stops = self.changes.get(self.applied).map(|change| change.ticks).into_iter().chain([self.reached]);
        stops.filter(|&stop| stop > now).fold((now + 1).next_multiple_of(self.period), u32::min)
    }

    /// Makes the changes that are due again, and keeps a checkpoint if one is due. Call between ticks.
    pub fn keep_up(&mut self, simulation: &mut Simulation) -> Result<()> {
        let now = simulation.ticks();
        while let Some(change) = self.changes.get(self.applied).filter(|change| change.ticks <= now) {
            (change.apply)(simulation)?;
            self.applied += 1;
        }
        self.reached = self.reached.max(now);
        if self.latest_by(now).mark.ticks / self.period < now / self.period { self.keep(simulation) } else { Ok(()) }
    }

    /// Notes a change that has just been made, and drops what came after it.
    pub fn record(&mut self, change: Change) {
        self.checkpoints.truncate(self.count_by(change.ticks));
        self.changes.truncate(self.applied);
        (self.reached, self.applied) = (change.ticks, self.applied + 1);
        self.changes.push(change);
    }

    /// Restores the last checkpoint by this tick, unless the present is a better start. Gives whether it did.
    pub fn jump_toward(&mut self, simulation: &mut Simulation, ticks: u32) -> Result<bool> {
        let now = simulation.ticks();
        if (self.latest_by(ticks).mark.ticks..=ticks).contains(&now) {
            return Ok(false);
        }
        // Users come back to where they left off. With few checkpoints, one that is on the way is worth more.
        if now == self.reached && self.latest_by(now).mark.ticks < now && self.room > 3 {
            self.keep(simulation)?;
        }
        let Checkpoint { mark, changes } = self.latest_by(ticks);
        simulation.go_back_to(mark)?;
        self.applied = *changes;
        Ok(true)
    }

    /// How many checkpoints are not later than this tick.
    fn count_by(&self, ticks: u32) -> usize {
        self.checkpoints.partition_point(|checkpoint| checkpoint.mark.ticks <= ticks)
    }

    fn latest_by(&self, ticks: u32) -> &Checkpoint {
        &self.checkpoints[self.count_by(ticks).saturating_sub(1)]
    }

    fn keep(&mut self, simulation: &mut Simulation) -> Result<()> {
        if self.room < 2 {
            return Ok(());
        }
        let now = simulation.ticks();
        if self.checkpoints.len() == self.room {
            self.checkpoints.remove(self.least_useful(now));
        }
        let checkpoint = Checkpoint { mark: simulation.mark()?, changes: self.applied };
        self.checkpoints.insert(self.count_by(now), checkpoint);
        Ok(())
    }

    /// The checkpoint whose loss leaves the smallest gap for its distance from `now`, where one is about to be kept.
    fn least_useful(&self, now: u32) -> usize {
        /// The gaps at the far end of the run may be about this many times those nearby.
        const SKEW: u32 = 16;
        let tick = |n: usize| self.checkpoints.get(n).map_or(self.reached, |checkpoint| checkpoint.mark.ticks);
        let near = (self.reached - self.first_tick()) / SKEW + 1;
        let loss = |&n: &usize| {
            let (from, to) = (tick(n - 1), tick(n + 1));
            let gap = if (from..to).contains(&now) { (now - from).max(to - now) } else { to - from };
            u64::from(gap) * 1000 / u64::from(now.abs_diff(tick(n)) + near)
        };
        (1..self.checkpoints.len()).min_by_key(loss).unwrap_or(1)
    }
}
