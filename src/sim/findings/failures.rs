//! Findings about actions that often fail: `action_failure`, and `dithering` for those that nearly always do.

use super::{Evidence, Found, percent, times};
use crate::{
    layout::{
        causes::{self, Reason},
        constants::*,
        counters::of_action,
    },
    scenario::{Action, Formula, Input, Scenario},
    text::thousands,
};

impl Evidence<'_> {
    pub(super) fn failing_actions(&self) -> Vec<Found> {
        (0..self.scenario().actions.len()).filter_map(|action| self.failing(action)).collect()
    }

    /// Whether agents had no route for this action, and the doors that were in the way have opened or are sure to.
    fn only_waited_for_doors(&self, action: usize) -> bool {
        let waiting = self.waiting_for_doors();
        self.scenario().doors().next().is_some()
            && self.tallies.count(of_action(action, CUT_OFF)) > 0
            && self.totals.troubles.cut_off.iter().all(|it| waiting.contains(&it.example.index))
    }

    pub(super) fn failing(&self, n: usize) -> Option<Found> {
        /// Starting an action and giving it up over and over is dithering, though no other action wins.
        const MOSTLY: f64 = 0.9;
        let scenario = self.scenario();
        let (action, limits) = (&scenario.actions[n], &scenario.thresholds);
        let (at_doors, reasons): (Vec<_>, Vec<_>) = (self.tallies.reasons(scenario, n).into_iter())
            .partition(|it| it.0.name() == "cut_off" && self.only_waited_for_doors(n));
        let excused: u64 = at_doors.iter().map(|it| it.1).sum();
        let [count, chosen] =
            [FAILED, CHOSEN].map(|which| self.tallies.count(of_action(n, which)).saturating_sub(excused));
        let (failed, share) = (count as f64, count as f64 / chosen as f64);
        let dithers =
            share > MOSTLY && failed >= limits.switches * (limits.dithering_share * self.agents as f64).max(1.0);
        let is_often =
            share > limits.causes.failure_share && failed >= limits.causes.failure_times * self.copies.len() as f64;
        let &(reason, for_it) = reasons.first().filter(|_| dithers || is_often)?;
        let (name, begun) = (&action.name, format!("{} of the {} that it was begun", thousands(count), times(chosen)));
        let (kind, what) = match dithers {
            true => ("dithering", format!("`{name}` was given up {begun}")),
            false => ("action_failure", format!("`{name}` failed {begun} ({})", percent(share))),
        };
        let often = if for_it == count { "each time".to_owned() } else { times(for_it) };
        let examples = [causes::counter(scenario, n, reason.0), of_action(n, FAILED)];
        let examples = examples.map(|counter| self.tallies.examples([counter]));
        Some(Found {
            kind,
            subject: name.clone(),
            count,
            message: format!("{what}, {often} because {}", reason.words(action)),
            hint: hint(scenario, action, reason),
            examples: examples.into_iter().find(|found| !found.is_empty()).unwrap_or_default(),
        })
    }
}

/// Whether the formulas by which the action is chosen read such an input.
fn heeds(action: &Action, wanted: impl Fn(Input) -> bool) -> bool {
    [&action.when, &action.score].into_iter().flat_map(Formula::inputs).any(|&input| wanted(input))
}

fn hint(scenario: &Scenario, action: &Action, reason: Reason) -> &'static str {
    match reason.name() {
        "needs" => hint_for_needs(action, reason.clause(action).unwrap_or_default()),
        "full" if heeds(action, |input| matches!(input, Input::Queue | Input::Users)) => {
            "More set out for a spot than it has room for. Give the place more spots, or let each take more."
        }
        "full" => {
            "Let its `score` fall as the spot fills, by `spot.users` or `spot.queue`, or give the place more room."
        }
        "refused" if action.when.inputs().any(|input| input.reads_other()) => {
            "Its `when` lets agents ask partners who then refuse. Narrow that, or loosen its `consent`."
        }
        "refused" => "Test in its `when` what its `consent` will ask of the partner, or loosen the `consent`.",
        "busy" if heeds(action, |input| input == Input::OtherBusy) => {
            "Partners become busy while the agent walks up. Prefer near ones, or let fewer agents ask at once."
        }
        "busy" => {
            "Add `not other.busy` to its `when`. A partner that queues, or cannot be interrupted, is never asked."
        }
        "partner_lost" | "partner_left" | "stuck" if heeds(action, |input| input == Input::Distance) => {
            "Its targets are still out of reach too often. Let `distance` count for more, or raise its `pace`."
        }
        "partner_lost" | "partner_left" | "stuck" => "Prefer near targets, by `distance` in its `score` or its `when`.",
        "partner_late" => "Lengthen its `sync`, or make it likelier that the partner chooses this agent in turn.",
        "partner_unfit" => "The partner changes its group or its ties on the way. Look at what changes them.",
        "late" => "Something keeps those whose turn it is from the spot. Clear the way, or give it a larger `radius`.",
        "cut_off" | "removed" if scenario.can_change() || scenario.doors().next().is_some() => {
            "Doors or building take its target away. Let its `when` rule it out before they do."
        }
        "shut" => {
            "Those who are on their way when the ride shuts are turned away. Let its `when` rule it out some time before."
        }
        "thing_gone" => "Several agents go for one piece. Let fewer of them compete, or prefer near pieces.",
        "chance" => "Raise its `chance`, or declare the failures as intended.",
        "requires" => "Something undoes the fact while the action is under way. Look at what sets it.",
        "group" => "Let the new group take the action too, or change the group once it is over.",
        "alarmed" => "Lower the signal's `priority`, or shorten the action.",
        _ => "`explain` shows what happened before each failure.",
    }
}

/// `needs` held when the action began, so repeating it in `when` would change nothing.
fn hint_for_needs(action: &Action, clause: &str) -> &'static str {
    let mut names = clause.split(|letter: char| !letter.is_alphanumeric() && !"_.".contains(letter));
    if names.clone().any(|name| name == "waited") {
        "They run out of patience in the queue. Serve them faster, or let fewer of them join it."
    } else if names.clone().any(|name| name.starts_with("other.")) {
        "The partner has changed by the time that they get there, perhaps because others came first. Let fewer set out."
    } else if !names.any(|name| name.starts_with("spot.")) {
        "It holds when they start, and stops holding before they finish. Start only with some to spare, or shorten the action."
    } else if action.when.inputs().any(|input| matches!(input, Input::Spot(_))) {
        "The spot has changed by the time that they get there. Ask for more to spare in its `when`, or restock sooner."
    } else {
        "The spot has changed by the time that they get there. Stock it better, or ask for some to spare in its `when`."
    }
}
