//! What the plots show of one run. It comes from sums that the GPU keeps, and is read once a simulated second.

use std::time::{Duration, Instant};

use crate::{
    error::Result,
    sim::Sample,
    viewer::{Session, session::Moment},
};

/// The most samples in a plot; a longer run is thinned.
const MOST_POINTS: u32 = 240;
/// The least time between readings, for a run that goes very fast.
const REST: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(super) struct Readings {
    pub samples: Vec<Sample>,
    /// The time of each sample, in seconds.
    pub times: Vec<f64>,
    /// The scenario's own measures, and then the figures that every crowd has.
    pub series: Vec<Series>,
    /// The agents in each square of the mood plane.
    pub moods: Vec<u32>,
    read_at: Option<(Moment, Instant)>,
}

/// A figure's value in each sample.
pub(super) struct Series {
    pub name: String,
    pub values: Vec<Option<f64>>,
}

impl Readings {
    /// Gives whether it read anything. A run that stands still is read at its very tick.
    pub fn refresh(&mut self, session: &mut Session, is_running: bool) -> Result<bool> {
        let (moment, second) = (session.moment(), session.simulation.scenario.ticks_in(1.0));
        let is_fresh = |(then, at): (Moment, Instant)| {
            let is_near = (then.0 / second, then.1, then.2) == (moment.0 / second, moment.1, moment.2);
            then == moment || (is_running && (is_near || at.elapsed() < REST))
        };
        if session.simulation.is_mid_tick() || self.read_at.is_some_and(is_fresh) {
            return Ok(false);
        }
        session.simulation.take_reading()?;
        let (simulation, scenario) = (&session.simulation, &session.simulation.scenario);
        self.samples = simulation.timeline(Some(MOST_POINTS)).collect::<Result<_>>()?;
        // At the very start nobody has chosen anything yet.
        self.samples.drain(..usize::from(self.samples.len() > 1));
        self.times = self.samples.iter().map(|sample| scenario.seconds_in(sample.ticks)).collect();

        let rows = Vec::from_iter(self.samples.iter().map(|sample| sample.figures(scenario)));
        let ranged = scenario.ranged_names();
        self.series.clear();
        for (column, name) in scenario.sampled_names().into_iter().enumerate() {
            let is_offered = column < ranged.len() || name == "left" || name.starts_with("doing.");
            let name = ranged.get(column).map_or(name, |&short| short.to_owned());
            // A measure hides a figure of the crowd that has its name.
            if is_offered && self.values(&name).is_none() {
                self.series.push(Series { name, values: rows.iter().map(|row| row[column]).collect() });
            }
        }
        self.moods = session.probe.count_moods(simulation, session.copy)?;
        self.read_at = Some((moment, Instant::now()));
        Ok(true)
    }

    pub fn values(&self, name: &str) -> Option<&[Option<f64>]> {
        self.series.iter().find(|series| series.name == name).map(|series| &*series.values)
    }

    /// The index of the sample that is nearest to a time.
    pub fn nearest(&self, time: f64) -> Option<usize> {
        (0..self.times.len()).min_by_key(|&n| (self.times[n] - time).abs().to_bits())
    }
}
