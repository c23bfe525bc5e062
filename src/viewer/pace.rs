//! Keeps the simulation in step with the wall clock, and the window responsive when it cannot keep up.
//!
//! Each frame gives the simulation a time budget. A tick that does not fit is run a few kernels a frame, and meanwhile
//! the map shows its last picture.

use std::{collections::VecDeque, time::Instant};

use super::Session;
use crate::{error::Result, gpu::Timing};

/// Simulated seconds a second.
pub(super) const SPEEDS: [f64; 8] = [0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 20.0, f64::INFINITY];
/// The bounds of a frame's budget, in seconds. Within them, the budget is as long as the rest of the frame takes.
const BUDGET: [f64; 2] = [0.012, 0.08];
/// The least budget of a frame during a seek.
const SEEKING: f64 = 0.04;
/// The real-time factor is the mean over this many seconds.
const MEMORY: f64 = 2.0;

pub(super) struct Pace {
    pub paused: bool,
    /// An index into `SPEEDS`.
    pub speed: usize,
    /// The tick that the session is to seek, once it is between ticks.
    asked: Option<u32>,
    /// Ticks that the wall clock is ahead by. Its fraction is how much of the last tick is shown.
    owed: f64,
    /// In seconds: the last frame's timestamp, the time that it spent simulating, and what a tick takes.
    last_frame: Option<f64>,
    spent: f64,
    tick_cost: f64,
    /// The time of each recent frame, and the simulated time then.
    history: VecDeque<(f64, f64)>,
    /// Asks for the next tick to be timed kernel by kernel.
    pub wants_timings: bool,
    /// The kernels' times in the last tick that was timed. `timed_so_far` has those of the tick under way.
    pub timings: Vec<Timing>,
    timed_so_far: Vec<Timing>,
}

impl Default for Pace {
    fn default() -> Self {
        Self {
            paused: false,
            speed: 3,
            asked: None,
            owed: 0.0,
            last_frame: None,
            spent: 0.0,
            // Until a tick has been timed, assume that it is too long for a frame.
            tick_cost: f64::INFINITY,
            history: VecDeque::new(),
            wants_timings: false,
            timings: Vec::new(),
            timed_so_far: Vec::new(),
        }
    }
}

impl Pace {
    /// For a new run. If it goes on from the old one, a seek that was asked for meanwhile still holds.
    pub fn restart(&mut self, goes_on: bool) {
        *self =
            Self { paused: self.paused, speed: self.speed, asked: self.asked.filter(|_| goes_on), ..Self::default() };
    }

    /// Goes to a tick, back or forward, and pauses there.
    pub fn run_to(&mut self, ticks: u32) {
        (self.paused, self.asked) = (true, Some(ticks));
    }

    /// The tick that the run is bound for, or else the present.
    pub fn destination(&self, session: &Session) -> u32 {
        self.asked.or(session.seeking()).unwrap_or(session.simulation.ticks()).max(session.first_tick())
    }

    pub fn rewind(&mut self, session: &Session) {
        session.past.before(self.destination(session)).into_iter().for_each(|ticks| self.run_to(ticks));
    }

    pub fn step_once(&mut self, session: &Session) {
        self.run_to(self.destination(session) + 1);
    }

    pub fn change_speed(&mut self, steps: i32) {
        self.speed = self.speed.saturating_add_signed(steps as isize).min(SPEEDS.len() - 1);
    }

    pub fn has_work(&self, session: &Session) -> bool {
        !self.paused || self.asked.or(session.seeking()).is_some() || session.simulation.is_mid_tick()
    }

    /// How much of the last tick is still to be shown.
    pub fn lag(&self) -> f32 {
        if self.paused { 0.0 } else { (1.0 - self.owed).clamp(0.0, 1.0) as f32 }
    }

    /// Simulated seconds a second, over the last `MEMORY` seconds.
    pub fn real_time_factor(&self) -> Option<f64> {
        let (first, last) = (self.history.front()?, self.history.back()?);
        (last.0 - first.0 > MEMORY / 4.0).then(|| (last.1 - first.1) / (last.0 - first.0))
    }

    /// `now` is the frame's time in seconds.
    pub fn advance(&mut self, session: &mut Session, now: f64) -> Result<()> {
        let tick = session.simulation.scenario.tick;
        let elapsed = now - self.last_frame.replace(now).unwrap_or(now);
        if let Some(ticks) = self.asked.take_if(|_| !session.simulation.is_mid_tick()) {
            session.seek(ticks)?;
        }
        let is_held = self.paused || session.seeking().is_some();
        let wanted = if is_held {
            session.seeking().map_or(0, |goal| goal.saturating_sub(session.simulation.ticks()))
        } else {
            // Finite, so that flat out is only a very high speed.
            self.owed += elapsed * SPEEDS[self.speed].min(1e6) / tick;
            self.owed as u32
        };
        if wanted > 0 || session.simulation.is_mid_tick() {
            // Wait for the last frame's drawing, or it would count as tick time. A frame with no tick need not wait.
            session.simulation.gpu.wait_until_idle()?;
        }
        let began = Instant::now();
        let least = if is_held { SEEKING } else { BUDGET[0] };
        let done = self.run(session, wanted, (elapsed - self.spent).clamp(least, BUDGET[1]))?;
        self.spent = began.elapsed().as_secs_f64();

        // Ticks that there was no time for are dropped, not made up later.
        self.owed = if is_held { 1.0 } else { (self.owed - f64::from(done)).clamp(0.0, 1.0) };

        self.history.push_back((now, (f64::from(session.simulation.ticks()) - f64::from(self.lag())) * tick));
        while self.history.get(1).is_some_and(|frame| frame.0 < now - MEMORY) || (is_held && !self.history.is_empty()) {
            self.history.pop_front();
        }
        let is_at_rest = !self.has_work(session);
        session.findings.refresh(&session.simulation, is_at_rest)
    }

    /// Gives how many ticks it finished.
    fn run(&mut self, session: &mut Session, wanted: u32, budget: f64) -> Result<u32> {
        let (before, began) = (session.simulation.ticks(), Instant::now());
        // A timed tick is a frame's only tick, which would slow a seek down.
        let may_time = wanted == 1 || (wanted > 1 && session.seeking().is_none());
        if !session.simulation.is_mid_tick() {
            // A click may have forced the last tick to finish, leaving its timings incomplete.
            self.timed_so_far.clear();
        }
        if session.simulation.is_mid_tick() || (wanted > 0 && self.tick_cost > BUDGET[1]) {
            while session.simulation.ticks() == before && began.elapsed().as_secs_f64() < budget {
                self.timed_so_far.push(session.step_kernel()?);
            }
            if session.simulation.ticks() > before {
                self.timings = std::mem::take(&mut self.timed_so_far);
                self.tick_cost = self.timings.iter().map(|timing| timing.wall.as_secs_f64()).sum();
                self.wants_timings = false;
            }
        } else if may_time && std::mem::take(&mut self.wants_timings) {
            self.timings = session.step_timed()?;
        } else if wanted > 0 {
            let ticks = wanted.min((budget / self.tick_cost).round() as u32).max(1);
            session.step(ticks)?;
            self.tick_cost = began.elapsed().as_secs_f64() / f64::from(ticks);
        }
        Ok(session.simulation.ticks() - before)
    }
}
