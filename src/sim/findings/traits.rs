//! Findings about the population as a whole: `personality_collapse` and `inert_trait`. These two are worked out from
//! the agents as they are read back for a summary.

use super::{Agent, Evidence, Found, Witness};
use crate::{
    columns::{Layer, TRAITS},
    layout::constants::WITNESSES,
    scenario::{Input, Scenario, Trait},
    sim::correlations::shares,
    text::thousands,
};

/// A trait with a smaller standard deviation does not vary.
const LEAST_SPREAD: f64 = 0.02;

/// The columns of the Big Five and of the temperament.
fn trait_columns(scenario: &Scenario) -> Vec<usize> {
    let is_trait = |&n: &usize| matches!(scenario.columns[n].layer, Layer::Personality | Layer::Temperament);
    (0..scenario.columns.len()).filter(is_trait).collect()
}

/// A count, a sum, and a sum of squares.
#[derive(Clone, Copy, Default)]
struct Sums([f64; 3]);

impl Sums {
    fn of(values: impl Iterator<Item = f64>) -> Self {
        values.fold(Self::default(), |sums, value| sums.and(Self([1.0, value, value * value])))
    }

    fn and(self, other: Self) -> Self {
        Self([0, 1, 2].map(|n| self.0[n] + other.0[n]))
    }

    fn mean(self) -> f64 {
        self.0[1] / self.0[0].max(1.0)
    }

    fn deviation(self) -> f64 {
        (self.0[2] / self.0[0].max(1.0) - self.mean().powi(2)).max(0.0).sqrt()
    }
}

/// How the traits were at the start: for each copy, each trait's sums, and the agents that had its least and its most.
pub(in crate::sim) struct Outset(Vec<Vec<(Sums, [usize; 2])>>);

impl Outset {
    pub fn of(scenario: &Scenario, minds: &[u32]) -> Self {
        let (words, columns) = (scenario.columns.words(), trait_columns(scenario));
        let of_copy = |minds: &[u32]| {
            let of_trait = |&column: &usize| {
                let values = || minds.chunks(words).map(|mind| scenario.columns[column].get(mind));
                let furthest = |sign: f64| values().enumerate().max_by(|a, b| (sign * a.1).total_cmp(&(sign * b.1)));
                (Sums::of(values()), [-1.0, 1.0].map(|sign| furthest(sign).map_or(0, |agent| agent.0)))
            };
            columns.iter().map(of_trait).collect()
        };
        Self(minds.chunks(words * scenario.agents_per_copy().max(1) as usize).map(of_copy).collect())
    }
}

impl Evidence<'_> {
    pub(super) fn as_it_is(&self, agent: &Agent) -> Witness {
        let index = self.simulation.index_of(agent.copy(), agent.id());
        Witness { tick: self.ticks, index, position: Some(agent.local_position()) }
    }

    pub(super) fn collapses(&self) -> Vec<Found> {
        let scenario = self.scenario();
        let outsets = self.simulation.state.outset.0.get(self.copies.start as usize..self.copies.end as usize);
        let Some(outsets) = outsets.filter(|_| !self.crowd.is_empty()) else { return Vec::new() };
        let found = |(n, column): (usize, usize)| {
            let column = &scenario.columns[column];
            let then = outsets.iter().fold(Sums::default(), |sums, copy| sums.and(copy[n].0));
            let now = Sums::of(self.crowd.iter().map(|agent| column.get(agent.record())));
            let has_collapsed = now.deviation() < scenario.vigilance.collapse_spread * then.deviation();
            (then.deviation() >= LEAST_SPREAD && has_collapsed).then(|| Found {
                kind: "personality_collapse",
                subject: column.name.clone(),
                count: self.agents,
                message: format!(
                    "agents have grown alike in `{}`: its standard deviation fell from {:.3} to {:.3}, and its mean went from {:.2} to {:.2}",
                    column.name,
                    then.deviation(),
                    now.deviation(),
                    then.mean(),
                    now.mean()
                ),
                hint: "Everyone is pushed the same way, and nothing pushes back. Weaken the stimulus or the effect, or lower `elasticity`.",
                witnesses: outsets[0][n].1.iter().map(|&id| self.as_it_is(&self.crowd[id])).collect(),
            })
        };
        trait_columns(scenario).into_iter().enumerate().filter_map(found).collect()
    }

    /// Of the Big Five that the file gives to a group or reads in a formula.
    pub(super) fn inert_traits(&self) -> Vec<Found> {
        let scenario = self.scenario();
        let columns = TRAITS.map(|name| scenario.columns.index_of(name));
        let is_read =
            columns.map(|n| scenario.inputs().any(|input| matches!(input, Input::Of(_, Trait::Column(it)) if it == n)));
        let is_given = [0, 1, 2, 3, 4].map(|n| scenario.groups.iter().any(|group| group.traits.given[n]));
        let layers = &self.simulation.plan.layers;
        let has_models = layers.emotions
            || layers.plans
            || layers.seeks_mood
            || scenario.episodes.is_some()
            || scenario.responses.is_some()
            || scenario.actions.iter().any(|action| action.factors.is_some())
            || scenario.inputs().any(|input| input == Input::DesiredEnergy);
        let suspects = Vec::from_iter((0..TRAITS.len()).filter(|&n| is_given[n] || is_read[n]));
        if suspects.is_empty() || self.ticks < scenario.think_ticks {
            return Vec::new();
        }
        let effects = Effects::of(scenario, self.crowd);
        let found = |n: usize| {
            let is_unused = !is_read[n] && !has_models;
            let (spread, may_matter) = effects.of_trait(n);
            let by_trait = |a: &&Agent, b: &&Agent| {
                a.column(columns[n]).partial_cmp(&b.column(columns[n])).unwrap_or(std::cmp::Ordering::Equal)
            };
            let ends = self.crowd.iter().min_by(by_trait).into_iter().chain(self.crowd.iter().max_by(by_trait));
            let why = if is_unused {
                "no formula reads it".to_owned()
            } else {
                format!("nothing that {} agents chose, walked or felt goes with it", thousands(self.agents))
            };
            (spread >= LEAST_SPREAD && (is_unused || !may_matter)).then(|| Found {
                kind: "inert_trait",
                subject: TRAITS[n].to_owned(),
                count: self.agents,
                message: format!("`{}` varies, with a standard deviation of {spread:.2}, but {why}", TRAITS[n]),
                hint: "Give it a say in a `score` or an effect, large enough to change which action wins.",
                witnesses: ends.take(WITNESSES as usize).map(|agent| self.as_it_is(agent)).collect(),
            })
        };
        suspects.into_iter().filter_map(found).collect()
    }
}

/// Sums for the correlations, within groups, of each trait and of its square with everything that became of an agent.
struct Effects {
    groups: Vec<Vec<Pairing>>,
}

/// Of one outcome in one group: its sums, and those of each term with their products with it.
#[derive(Clone, Default)]
struct Pairing {
    outcome: Sums,
    terms: [(Sums, f64); 2 * TRAITS.len()],
}

impl Effects {
    fn of(scenario: &Scenario, crowd: &[Agent]) -> Self {
        /// More would only find effects too small to matter. They are taken evenly from all.
        const MOST: usize = 50_000;
        let traits = TRAITS.map(|name| scenario.columns.named(name));
        let layers = [Layer::Mood, Layer::Emotion, Layer::Intensity, Layer::Variables];
        let felt = Vec::from_iter(
            scenario.columns.iter().filter(|column| layers.contains(&column.layer) && !column.holds_agent),
        );
        let outcomes = 2 * scenario.actions.len() + felt.len() + 2;
        let mut groups = vec![Vec::new(); scenario.groups.len()];
        for agent in crowd.iter().step_by(crowd.len().div_ceil(MOST).max(1)) {
            let values = traits.map(|column| column.get(agent.record()));
            let did = agent.chosen().iter().map(|&times| Some(f64::from(times))).chain(shares(scenario, agent));
            let became = felt
                .iter()
                .map(|column| Some(column.get(agent.record())))
                .chain([Some(agent.walked()), agent.left_at()]);
            let group = &mut groups[agent.group_number()];
            group.resize(outcomes, Pairing::default());
            for (pairing, outcome) in
                group.iter_mut().zip(did.chain(became)).filter_map(|(pairing, it)| Some((pairing, it?)))
            {
                pairing.outcome = pairing.outcome.and(Sums([1.0, outcome, outcome * outcome]));
                let terms = values.iter().flat_map(|value| [*value, (value - 0.5).powi(2)]);
                for ((sums, products), term) in pairing.terms.iter_mut().zip(terms) {
                    (*sums, *products) = (sums.and(Sums([1.0, term, term * term])), *products + term * outcome);
                }
            }
        }
        Self { groups }
    }

    /// Its greatest standard deviation in a group, and whether in any group something goes with it, or might.
    fn of_trait(&self, n: usize) -> (f64, bool) {
        /// In standard errors. Among a few hundred comparisons, chance passes this about once in fifty runs.
        const BEYOND_CHANCE: f64 = 4.0;
        /// A smaller group could hide even a strong effect.
        const ENOUGH: f64 = 100.0;
        let pairings = || self.groups.iter().flatten();
        // Every agent has the first outcome.
        let mut whole_groups = self.groups.iter().filter_map(|group| Some(group.first()?.terms[2 * n].0));
        let may_hide = whole_groups.any(|sums| sums.0[0] < ENOUGH && sums.deviation() >= LEAST_SPREAD);
        let is_felt = |Pairing { outcome, terms }: &Pairing| {
            terms[2 * n..][..2].iter().any(|&(term, products)| {
                let (count, spreads) = (outcome.0[0], outcome.deviation() * term.deviation());
                let covariance = products / count - outcome.mean() * term.mean();
                let varies = outcome.deviation() > 1e-6 * outcome.mean().abs() && term.deviation() > 1e-6;
                varies && covariance.abs() * count.sqrt() > BEYOND_CHANCE * spreads
            })
        };
        (
            pairings().map(|pairing| pairing.terms[2 * n].0.deviation()).fold(0.0, f64::max),
            may_hide || pairings().any(is_felt),
        )
    }
}
