//! Findings about what is chosen: `dead_action`, `dominant_action`, `dithering` and `plan_failure`.

use super::{Evidence, Found, percent, times};
use crate::{
    layout::{
        constants::*,
        counters::{of_action, of_goal},
    },
    scenario::{
        Action, Attribute, Input, Slot, Target, Where, Who,
        layers::{planning::Goal, things::drops_of},
    },
    sim::tallies::RawExample,
    text::thousands,
};

impl Evidence<'_> {
    fn actions(&self) -> impl Iterator<Item = (usize, &Action)> {
        self.scenario().actions.iter().enumerate()
    }

    fn chosen(&self, action: usize) -> u64 {
        self.tallies.count(of_action(action, CHOSEN))
    }

    /// The other actions that a decider weighs for any of the same groups.
    fn rivals(&self, of: usize) -> impl Iterator<Item = usize> {
        let groups = self.scenario().actions[of].groups.0;
        self.actions().filter(move |&(n, it)| n != of && it.groups.0 & groups != 0 && !it.scripted).map(|rival| rival.0)
    }

    /// Whether only a player or a game would order the action: it is scripted, and open only to agents that they control.
    fn is_for_a_player(&self, action: &Action) -> bool {
        let mut groups = self.scenario().groups.iter().enumerate().filter(|group| action.groups.0 >> group.0 & 1 == 1);
        action.scripted && (self.scenario().is_embedded || groups.all(|group| group.1.is_actor))
    }

    /// The name of the place of spots that an action goes to, if that is not built now.
    fn unbuilt_target_of(&self, action: &Action) -> Option<&str> {
        let Target::Go(Where::Place(index)) = action.target else { return None };
        let (place, built) = (&self.scenario().places[index], self.context.built.as_ref()?);
        let can_be_built = place.starts_built.is_some() && !place.is_obstacle();
        (can_be_built && !built.contains(&index)).then_some(&place.name)
    }

    fn is_ever_built(&self, place: &str) -> bool {
        let variable = self.scenario().buildable().find(|it| it.1.name == place).map(|it| Slot::World(it.2));
        self.scenario().effects().any(|it| Some(it.slot) == variable && it.formula.value(|_| None) != Some(0.0))
    }

    /// The first agent that starts in any of these groups, as an example of what never happened to it.
    pub(super) fn one_of(&self, groups: u32) -> Option<RawExample> {
        let mut all = self.scenario().first_ids().enumerate();
        let (_, (id, _)) = all.find(|(n, (_, group))| groups >> n & 1 == 1 && group.count > 0)?;
        Some(RawExample { tick: self.ticks, index: self.index_of(self.copies.start, id), position: None })
    }

    pub(super) fn dead_actions(&self) -> Vec<Found> {
        // Until everyone has had a think, an action may only be waiting for its turn.
        let has_had_time = self.ticks >= self.scenario().think_ticks && self.agents > 0;
        let dead =
            self.actions().filter(|&(n, action)| has_had_time && self.chosen(n) == 0 && !self.is_for_a_player(action));
        let found = |(n, action): (usize, &Action)| {
            let [outscored, wayless] = [OUTSCORED, WAYLESS].map(|which| self.tallies.count(of_action(n, which)));
            let (why, hint) = if outscored > 0 {
                let why = format!("it was on offer {} and always outscored", times(outscored));
                (why, "Raise its `score`, or lower that of what wins. `explain` shows both.")
            } else if wayless > 0 {
                (
                    format!("it was on offer {} with no way to its target", times(wayless)),
                    "Open a way, or move the place.",
                )
            } else if let Some(place) = self.unbuilt_target_of(action) {
                let hint = if self.is_ever_built(place) {
                    "Run for longer, or look at when the event that builds it fires."
                } else {
                    "Add an event that has `build`."
                };
                (format!("`{place}` is not built"), hint)
            } else if matches!(action.target, Target::Thing(kind) if drops_of(self.scenario(), kind).next().is_none()) {
                ("nothing ever drops what it goes to".to_owned(), "Give an action or an event a `drop`.")
            } else if action.scripted {
                let why = "no reaction, order or plan called for it while its condition held";
                (why.to_owned(), "Look at what should call for it, or run for longer.")
            } else {
                let target = if action.target == Target::Here { "" } else { " with any target" };
                let hint = "Check its `when`, `needs` and `groups` against the values that `explain` shows, or run for longer.";
                (format!("its condition never held{target}"), hint)
            };
            let mut examples = self.tallies.examples([of_action(n, if outscored > 0 { OUTSCORED } else { WAYLESS })]);
            if examples.is_empty() {
                examples.extend(self.one_of(action.groups.0));
            }
            Found {
                kind: "dead_action",
                subject: action.name.clone(),
                count: outscored + wayless,
                message: format!("`{}` was never chosen: {why}", action.name),
                hint,
                examples,
            }
        };
        dead.map(found).collect()
    }

    pub(super) fn dominant_actions(&self) -> Vec<Found> {
        /// With fewer choices than this, the share means nothing.
        const ENOUGH: u64 = 20;
        let scenario = self.scenario();
        let found = |(n, action): (usize, &Action)| {
            let rivals = Vec::from_iter(self.rivals(n).filter(|&rival| scenario.actions[rival].counted));
            let (count, others) = (self.chosen(n), rivals.iter().map(|&rival| self.chosen(rival)).sum::<u64>());
            let share = count as f64 / (count + others) as f64;
            let competes = action.counted && !action.scripted && !rivals.is_empty() && count >= ENOUGH;
            (competes && share > scenario.thresholds.dominant_share).then(|| Found {
                kind: "dominant_action",
                subject: action.name.clone(),
                count,
                message: format!("`{}` took {} of {} choices", action.name, percent(share), thousands(count + others)),
                hint: if meets_a_need(action) {
                    "Its effects lower its score too little, or its rivals score too low. If it only fills time, give it `counted = false`."
                } else {
                    "Let its score fall once it is done, by a need that it meets. If it only fills time, give it `counted = false`."
                },
                examples: self.tallies.examples([of_action(n, CHOSEN)]),
            })
        };
        self.actions().filter_map(found).collect()
    }

    pub(super) fn dithering(&self) -> Vec<Found> {
        let limits = &self.scenario().thresholds;
        let counters = Vec::from_iter(self.actions().map(|(n, _)| of_action(n, DITHERED)));
        let count = counters.iter().map(|&counter| self.tallies.count(counter)).sum();
        // An agent that dithers between two actions is counted under the one that it left last.
        let mut left =
            Vec::from_iter(self.actions().map(|(n, action)| (self.tallies.count(counters[n]), &action.name)));
        left.retain(|action| action.0 > 0);
        left.sort_by_key(|action| u64::MAX - action.0);
        Vec::from_iter(self.is_at_least(count, limits.dithering_share).then(|| Found {
            kind: "dithering",
            subject: left[0].1.clone(),
            count,
            message: format!(
                "{} switched {} times in a row without finishing anything, the last time from {}",
                self.so_many(count),
                limits.switches,
                Vec::from_iter(left.iter().take(3).map(|action| format!("`{}`", action.1))).join(" or ")
            ),
            hint: self.hint_for_dithering(left[0].1),
            examples: self.tallies.examples(counters),
        }))
    }

    fn hint_for_dithering(&self, name: &str) -> &'static str {
        let actions = self.actions().filter(|it| it.1.name == name);
        let groups = Vec::from_iter(actions.flat_map(|it| it.1.groups.of(&self.scenario().groups)));
        if groups.iter().any(|group| group.margin > 0.0) {
            "Raise the group's `margin`, lengthen its `reconsider`, or give the action `interruptible = false`."
        } else {
            "Give the group a `margin` or a longer `reconsider`, or the action `interruptible = false`."
        }
    }

    pub(super) fn plan_failures(&self) -> Vec<Found> {
        let found = |(n, goal): (usize, &Goal)| {
            let [reached, missed, no_plan] = of_goal(n).map(|counter| self.tallies.count(counter));
            let count = missed + no_plan;
            (count as f64 > self.scenario().thresholds.failure_share * (count + reached) as f64).then(|| Found {
                kind: "plan_failure",
                subject: goal.name.clone(),
                count,
                message: format!(
                    "the goal `{}` was reached {}, but had no plan {} and ran out of time {}",
                    goal.name,
                    times(reached),
                    times(no_plan),
                    times(missed)
                ),
                hint: if no_plan >= missed {
                    "See that some action `gives` each fact that it wants, and that the action's `when` can hold."
                } else {
                    "Give it a longer `within`, or shorten its steps."
                },
                examples: self.tallies.examples(of_goal(n).into_iter().skip(1)),
            })
        };
        self.scenario().layers.planning.goals.iter().enumerate().filter_map(found).collect()
    }
}

/// Whether the action changes a value of the agent's own that its score reads.
fn meets_a_need(action: &Action) -> bool {
    action.score.inputs().any(|input| match *input {
        Input::Of(Who::Me, Attribute::Column(n)) => action.effects.iter().any(|it| it.slot == Slot::Column(Who::Me, n)),
        _ => false,
    })
}
