//! The finding `herd`: many agents leave what they were doing in the same moment.

use super::{Evidence, Found, percent};
use crate::{
    columns::Role,
    layout::causes::{self, HERD_FROM, HERD_TO},
    scenario::{Action, Attribute, Formula, Input, Scenario, Target, Who},
    text::{figure, thousands},
};

/// A herd is this many times as large as the switches of an average window. A steady churn is `dithering`.
const BURST: u64 = 4;

impl Evidence<'_> {
    pub(super) fn herds(&self) -> Vec<Found> {
        let of_action = |action| {
            // Where an action's failures are a finding already, that names the same `needs`.
            self.herd(action, HERD_TO)
                .or_else(|| self.herd(action, HERD_FROM).filter(|_| self.failing(action).is_none()))
        };
        (0..self.scenario().actions.len()).filter_map(of_action).collect()
    }

    fn herd(&self, n: usize, way: u32) -> Option<Found> {
        let scenario = self.scenario();
        let (action, counters) = (&scenario.actions[n], causes::of_herd(scenario, n, way));
        let [_, _, all, count, present, tick] = counters.map(|counter| self.tallies.count(counter));
        let among = present.min(u64::from(scenario.most_in(action.groups.0)) * self.copies.len() as u64).max(count);
        let (share, window) = (count as f64 / among as f64, 2 * scenario.herd_step());
        let causes = match way {
            HERD_TO => vec![&action.when, &action.score],
            _ => Vec::from_iter(&action.needs),
        };
        let inputs = || causes.iter().copied().flat_map(Formula::inputs);
        let is_alarm =
            inputs().any(|&input| is_news(scenario, input)) || (way == HERD_TO && aims_by_news(scenario, action));
        let is_burst = u128::from(count) * u128::from(self.ticks) >= u128::from(BURST * all) * u128::from(window);
        let limits = &scenario.thresholds.causes;
        if (count as f64) < limits.herd_agents || share < limits.herd_share || !is_burst || is_alarm {
            return None;
        }
        let what = match way {
            HERD_TO if action.target.switches() => {
                format!("switched to `{}`, or to another of its targets,", action.name)
            }
            HERD_TO => format!("switched to `{}`", action.name),
            _ => format!("gave up `{}`, as its `needs` turned false,", action.name),
        };
        let differs = inputs().any(|input| match *input {
            Input::Of(Who::Me, Attribute::Column(column)) => scenario.columns[column].role == Role::Personality,
            _ => false,
        });
        let [.., peak, _, _] = counters;
        Some(Found {
            kind: "herd",
            subject: action.name.clone(),
            count,
            message: format!(
                "{} agents ({} of those who could) {what} within {} s, at {} s",
                thousands(count),
                percent(share),
                figure(scenario.seconds_in(window)),
                figure(scenario.seconds_in(tick as u32))
            ),
            hint: if differs || causes.iter().any(|formula| formula.is_random()) {
                "The agents differ too little in when they turn. Spread that moment over a longer time."
            } else {
                "They all answer the same change in the same think. Let a trait shift the moment at which each one turns."
            },
            examples: self.tallies.examples([peak]),
        })
    }
}

/// Whether the input is part of a signal that the agent has heard. A crowd is meant to answer an alarm together.
fn is_news(scenario: &Scenario, input: Input) -> bool {
    match input {
        Input::Of(Who::Me, Attribute::Knows(_) | Attribute::Age(_)) | Input::SignalDistance(_) => true,
        Input::Of(Who::Me, Attribute::Column(column)) => scenario.columns[column].role == Role::Signals,
        _ => false,
    }
}

fn aims_by_news(scenario: &Scenario, action: &Action) -> bool {
    match action.target {
        Target::Held(column) => scenario.columns[column].role == Role::Signals,
        target => matches!(target, Target::Scene(_) | Target::Away),
    }
}
