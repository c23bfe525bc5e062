//! Correlations between each trait and what agents did (Paige 2020, 7.1).

use serde::Serialize;

use super::{Agent, Agents};
use crate::{columns::TRAITS, scenario::Scenario, significance};

/// Pearson's r of a trait and a measure of behaviour, over the agents of all copies.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Correlation {
    /// Such as `extraversion`.
    pub r#trait: String,
    /// `share.ACTION`, `distance.mood` or `distance.nearest`.
    pub measure: String,
    /// How many agents have that measure.
    pub agents: u64,
    /// None with fewer than four agents, or if they do not differ in the trait or in the measure.
    pub r: Option<f64>,
    /// The 95% confidence interval, by Fisher's transform. It assumes that agents are independent.
    pub interval: Option<[f64; 2]>,
    /// Whether `r` is more than chance would give, allowing for all the other correlations of the summary. It never is
    /// for a handful of agents.
    pub significant: bool,
}

impl Correlation {
    /// The fewest agents that can give a significant one. Half as many must differ from the most usual extreme, since a
    /// share that is 0 for all but a few agents says something only about those few.
    pub(crate) const ENOUGH: u64 = 20;
}

/// Running means and sums of products of deviations (Welford's algorithm): five traits, then the measure.
#[derive(Clone, Default)]
struct Moments {
    count: u64,
    /// How many have a measure of exactly 0, and of exactly 1.
    at_extremes: [u64; 2],
    means: [f64; 6],
    squares: [f64; 6],
    products: [f64; 6],
}

impl Moments {
    fn add(&mut self, [o, c, e, a, n]: [f64; 5], measure: f64) {
        self.count += 1;
        self.at_extremes = [0, 1].map(|end| self.at_extremes[end] + u64::from(measure == end as f64));
        let weight = 1.0 / self.count as f64;
        let measure_left = (measure - self.means[5]) * (1.0 - weight);
        for (at, value) in [o, c, e, a, n, measure].into_iter().enumerate() {
            let deviation = value - self.means[at];
            self.means[at] += deviation * weight;
            self.squares[at] += deviation * deviation * (1.0 - weight);
            self.products[at] += deviation * measure_left;
        }
    }

    /// Also gives its p-value by Student's t, if there are enough agents to test it.
    fn correlation(&self, of: usize, measure: &str) -> (Correlation, Option<f64>) {
        /// The standard normal's 97.5th percentile.
        const Z: f64 = 1.959_964;
        let spread = (self.squares[of] * self.squares[5]).sqrt();
        let r = (self.count > 3 && spread > 0.0).then(|| (self.products[of] / spread).clamp(-1.0, 1.0));
        let bound = |r: f64, z: f64| (r.atanh() + z / (self.count as f64 - 3.0).sqrt()).tanh();
        let interval = r.map(|r| [bound(r, -Z), bound(r, Z)]);
        let differing = self.count - self.at_extremes[0].max(self.at_extremes[1]);
        let is_enough = self.count >= Correlation::ENOUGH && differing >= Correlation::ENOUGH / 2;
        let p = r.filter(|_| is_enough).map(|r| significance::of_correlation(r, self.count));
        let (r#trait, measure) = (TRAITS[of].to_owned(), measure.to_owned());
        (Correlation { r#trait, measure, agents: self.count, r, interval, significant: false }, p)
    }
}

impl Agents<'_> {
    pub(crate) fn correlations(&self) -> Vec<Correlation> {
        correlations(self.scenario, &Vec::from_iter(self.iter()))
    }
}

/// Correlates each of the scenario's measures of behaviour with each trait.
pub(super) fn correlations(scenario: &Scenario, agents: &[Agent]) -> Vec<Correlation> {
    let names = Vec::from_iter(scenario.behaviours());
    let columns = TRAITS.map(|name| scenario.columns.named(name));
    let mut moments = vec![Moments::default(); names.len()];
    for agent in agents {
        let traits = columns.map(|column| column.get(agent.record()));
        for (moments, measure) in moments.iter_mut().zip(shares(scenario, agent).chain(agent.distances())) {
            measure.into_iter().for_each(|measure| moments.add(traits, measure));
        }
    }
    let of_traits = |(name, moments): (&String, Moments)| [0, 1, 2, 3, 4].map(|of| moments.correlation(of, name));
    let (all, p_values): (Vec<_>, Vec<_>) = names.iter().zip(moments).flat_map(of_traits).unzip();
    let verdicts = significance::holm(&p_values).into_iter().map(significance::is_significant);
    all.into_iter().zip(verdicts).map(|(correlation, significant)| Correlation { significant, ..correlation }).collect()
}

/// Each action's share of an agent's counted choices. For an action with `counted = false`, its share of all choices.
fn shares<'a>(scenario: &'a Scenario, agent: &'a Agent) -> impl Iterator<Item = Option<f64>> {
    let choices = || agent.chosen().iter().map(|&times| f64::from(times)).zip(&scenario.actions);
    let all: f64 = choices().map(|choice| choice.0).sum();
    let counted: f64 = choices().filter(|choice| choice.1.counted).map(|choice| choice.0).sum();
    choices().map(move |(times, action)| {
        Some(if action.counted { counted } else { all }).filter(|&total| total > 0.0).map(|total| times / total)
    })
}
