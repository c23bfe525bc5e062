//! Findings about the population as a whole, judged by the census: `personality_collapse` and `inert_trait`.

use super::{Evidence, Found, RawExample, census::Moments};
use crate::{
    columns::{Column, Role, TRAITS},
    scenario::{Attribute, Decider, Input, Scenario},
    text::thousands,
};

/// A trait with a smaller standard deviation does not vary.
const LEAST_SPREAD: f64 = 0.02;

/// The columns of the Big Five, and then of the temperament.
pub(super) fn trait_columns(scenario: &Scenario) -> impl Iterator<Item = &Column> {
    scenario.columns.iter().filter(|column| matches!(column.role, Role::Personality | Role::Temperament))
}

/// The Big Five traits that a group sets or a formula reads, each with whether a formula reads it.
pub(super) fn suspects(scenario: &Scenario) -> impl Iterator<Item = (usize, bool)> {
    (0..TRAITS.len()).filter_map(|n| {
        let column = scenario.columns.index_of(TRAITS[n]);
        let is_read =
            scenario.inputs().any(|input| matches!(input, Input::Of(_, Attribute::Column(it)) if it == column));
        (is_read || scenario.groups.iter().any(|group| group.traits.given[n])).then_some((n, is_read))
    })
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

/// The traits at the start: for each copy and trait, the sums, and the agents with the lowest and highest value.
#[derive(Clone)]
pub(in crate::sim) struct Outset(Vec<Vec<(Sums, [usize; 2])>>);

impl Outset {
    pub fn of(scenario: &Scenario, minds: &[u32]) -> Self {
        let words = scenario.columns.words();
        let of_copy = |minds: &[u32]| {
            let of_trait = |column: &Column| {
                let values = || minds.chunks(words).map(|mind| column.get(mind));
                let furthest = |sign: f64| values().enumerate().max_by(|a, b| (sign * a.1).total_cmp(&(sign * b.1)));
                (Sums::of(values()), [-1.0, 1.0].map(|sign| furthest(sign).map_or(0, |agent| agent.0)))
            };
            trait_columns(scenario).map(of_trait).collect()
        };
        Self(minds.chunks(words * scenario.agents_per_copy().max(1) as usize).map(of_copy).collect())
    }
}

impl Evidence<'_> {
    fn outsets(&self) -> &[Vec<(Sums, [usize; 2])>] {
        &self.context.outset.0[self.copies.start as usize..self.copies.end as usize]
    }

    /// The two agents of the first copy that began with the least and the most of the nth trait.
    fn extremes(&self, n: usize) -> Vec<RawExample> {
        let index = |id: usize| self.index_of(self.copies.start, id as u32);
        self.outsets()[0][n].1.map(|id| RawExample { tick: self.ticks, index: index(id), position: None }).into()
    }

    pub(super) fn collapses(&self) -> Vec<Found> {
        let scenario = self.scenario();
        let found = |(n, (column, now)): (usize, (&Column, &Moments))| {
            let then = self.outsets().iter().fold(Sums::default(), |sums, copy| sums.and(copy[n].0));
            let spread = now.deviation(Moments::OUTCOME);
            let has_collapsed = spread < scenario.thresholds.collapse_spread * then.deviation();
            (then.deviation() >= LEAST_SPREAD && has_collapsed).then(|| Found {
                kind: "personality_collapse",
                subject: column.name.clone(),
                count: self.agents,
                message: format!(
                    "agents have grown alike in `{}`: its standard deviation fell from {:.3} to {spread:.3}, and its mean went from {:.2} to {:.2}",
                    column.name,
                    then.deviation(),
                    then.mean(),
                    now.mean(Moments::OUTCOME)
                ),
                hint: if scenario.layers.facets.is_on() {
                    "Everyone is pushed the same way, and nothing pushes back. Weaken the stimulus or the effect, or lower `elasticity`."
                } else {
                    "Everyone is pushed the same way, and nothing pushes back. Weaken what changes the trait, or add something that changes it the other way."
                },
                examples: self.extremes(n),
            })
        };
        trait_columns(scenario).zip(&self.totals.traits).enumerate().filter_map(found).collect()
    }

    pub(super) fn inert_traits(&self) -> Vec<Found> {
        /// A smaller group could hide even a strong effect.
        const ENOUGH: f32 = 100.0;
        let (scenario, has_emotions, effects) = (self.scenario(), self.context.has_emotions, &self.totals.effects);
        if effects.is_empty() || self.ticks < scenario.think_ticks {
            return Vec::new();
        }
        let has_models = has_emotions
            || !scenario.layers.planning.goals.is_empty()
            || scenario.decides_by(Decider::Mood)
            || scenario.layers.episodes.is_on
            || scenario.layers.facets.is_on()
            || scenario.actions.iter().any(|action| action.factors.is_some())
            || scenario.inputs().any(|input| input == Input::DesiredEnergy);
        let found = |(n, is_read): (usize, bool)| {
            let (terms, groups) = (Moments::OF_TRAIT[n], &effects[..scenario.groups.len()]);
            let spread = groups.iter().map(|group| group.deviation(terms[0])).fold(0.0, f64::max);
            // Extraversion is how plainly an agent shows its emotions, which changes others and not itself.
            let may_matter = (has_emotions && TRAITS[n] == "extraversion")
                || groups.iter().any(|group| group.count < ENOUGH && group.deviation(terms[0]) >= LEAST_SPREAD)
                || effects.iter().any(|effect| terms.iter().any(|&term| goes_with(effect, term)));
            let is_unused = !is_read && !has_models;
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
                hint: if is_read {
                    "Give it more weight in the formulas that read it, enough to change which action wins."
                } else {
                    "Give it a say in a `score` or an effect, large enough to change which action wins."
                },
                examples: self.extremes(n),
            })
        };
        suspects(scenario).filter_map(found).collect()
    }
}

/// Whether the outcome is correlated with a term.
fn goes_with(moments: &Moments, term: usize) -> bool {
    /// The threshold, in standard errors. With a few hundred comparisons, about one run in fifty passes it by chance.
    const BEYOND_CHANCE: f64 = 4.0;
    let [of_outcome, of_term] = [Moments::OUTCOME, term].map(|term| moments.deviation(term));
    let varies = of_outcome > 1e-6 * moments.mean(Moments::OUTCOME).abs() && of_term > 1e-6;
    varies && moments.covariance(term).abs() * f64::from(moments.count).sqrt() > BEYOND_CHANCE * of_outcome * of_term
}
