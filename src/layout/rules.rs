//! The `rules` uniform: what the passes need to know about actions, events and groups besides their formulas.

use super::{
    constants::*,
    records::{ActionRule, EventRule, GroupRule},
};
use crate::scenario::{Decider, Scenario, Target, Where};

pub(crate) fn rules(scenario: &Scenario) -> Vec<u8> {
    let actions = scenario.actions.iter().map(|action| {
        let (aim, aim_index) = aim(scenario, action.target);
        ActionRule {
            aim,
            aim_index,
            groups: action.groups.0,
            exit_for: action.exit_for.0,
            pace: action.pace,
            interruptible: action.interruptible.into(),
            moves_mood: action.factors.is_some().into(),
            ..Default::default()
        }
    });
    let events = scenario.events.iter().map(|event| {
        let (aim, aim_index) = aim(scenario, event.place.map_or(Target::Here, |place| Target::Go(Where::Place(place))));
        EventRule {
            // Ticks count from 1, so an event at the very start belongs to the first.
            first: scenario.ticks_in(event.at).max(1),
            period: event.every.map_or(NONE, |every| scenario.ticks_in(every)),
            groups: event.groups.0,
            aim,
            aim_index,
            radius: event.radius,
            ..Default::default()
        }
    });
    // With one action there is nothing to change to.
    let has_choice =
        |group: usize| scenario.actions.iter().filter(|action| action.groups.0 >> group & 1 == 1).count() > 1;
    let groups = scenario.groups.iter().enumerate().map(|(index, group)| GroupRule {
        seeks_mood: (group.decider == Decider::Mood).into(),
        reconsider: if has_choice(index) { scenario.ticks_in(group.reconsider) } else { NONE },
        ..Default::default()
    });
    [padded(actions, MAX_ACTIONS), padded(events, MAX_EVENTS), padded(groups, MAX_GROUPS)].concat()
}

fn aim(scenario: &Scenario, target: Target) -> (u32, u32) {
    match target {
        Target::Here => (TARGET_HERE, 0),
        Target::Neighbour => (TARGET_NEIGHBOUR, 0),
        Target::Go(Where::Own(column)) => (TARGET_OWN, scenario.columns[column].word as u32),
        Target::Go(Where::Place(place)) if scenario.places[place].spots() == 0 => (TARGET_AREA, place as u32),
        Target::Go(Where::Place(place)) => (TARGET_SPOTS, place as u32),
    }
}

fn padded<T: bytemuck::Pod>(records: impl Iterator<Item = T>, len: u32) -> Vec<u8> {
    let records: Vec<T> = records.chain(std::iter::repeat(T::zeroed())).take(len as usize).collect();
    bytemuck::cast_slice(&records).to_vec()
}
