//! Refuses goals that no plan could ever reach.

use super::{Goal, MAX_MOVES};
use crate::{
    error::Result,
    scenario::{Scenario, behaviour::actions::Action, language::effects::Slot, source::document::Entry},
};

/// Refuses too many actions for a group, and a goal that could not be reached even if no action undid anything.
pub(super) fn check(scenario: &Scenario, entries: &[Entry]) -> Result<()> {
    for (n, group) in scenario.groups.iter().enumerate() {
        if let Some((extra, _)) = scenario.moves_of(n).nth(MAX_MOVES) {
            let message = format!("`{}` would plan with more than {MAX_MOVES} actions", group.name);
            return Err(entries[extra].site.error(message).help("limit some with `groups`"));
        }
    }
    // If no effect changes an agent's group, a group's goals have to be reached with that group's own actions.
    let can_join = scenario.effects().any(|effect| effect.joins.is_some());
    let groups = || 0..scenario.groups.len();
    let own = |group| scenario.moves_of(group).map(|(_, action)| action);
    let for_any = match can_join {
        true => within_reach(scenario, scenario.actions.iter().collect()),
        false => within_reach(scenario, groups().flat_map(own).collect()),
    };
    let missing = |(n, goal): (usize, &Goal)| {
        let owners = groups().filter(|&group| !can_join && scenario.groups[group].goals.contains(&n));
        goal.want.poles()
            & !owners.fold(for_any, |reached, group| reached & within_reach(scenario, own(group).collect()))
    };
    let mut goals =
        scenario.layers.planning.goals.iter().zip(scenario.layers.planning.goals.iter().enumerate().map(missing));
    let Some((goal, missing)) = goals.find(|goal| goal.1 != 0) else { return Ok(()) };
    let (fact, truth) =
        (&scenario.layers.facts.names[missing.trailing_zeros() as usize % 32], missing.trailing_zeros() < 32);
    let help = format!(
        "give its group, with `decider = \"plan\"`, an action that has `gives = {{ {fact} = {truth} }}`, and whose `requires` can be met"
    );
    Err(goal.site.error(format!("no actions can reach `{}`: nothing makes `{fact}` {truth}", goal.name)).help(help))
}

/// The values of facts that these actions could reach if none undid anything, as bits like those of [`Pattern::poles`].
fn within_reach(scenario: &Scenario, actions: Vec<&Action>) -> u64 {
    let first =
        scenario.layers.planning.goals.iter().fold(first_facts(scenario), |reached, goal| reached | goal.then.poles());
    let rounds = actions.iter().flat_map(|_| &actions).map(|action| &action.plan);
    rounds.fold(
        first,
        |reached, next| {
            if next.requires.poles() & !reached == 0 { reached | next.gives.poles() } else { reached }
        },
    )
}

/// The values that facts can have without any plan: the low 32 bits are for true, and the high 32 for false.
fn first_facts(scenario: &Scenario) -> u64 {
    let each = scenario.layers.facts.names.iter().enumerate().map(|(bit, _)| {
        let column = scenario.columns.index_of("facts") + 1 + bit;
        let shares = || {
            scenario
                .groups
                .iter()
                .map(|group| group.shares.iter().find(|share| share.0 == column).map_or(0.0, |share| share.1))
        };
        let is_set = scenario.effects().any(|effect| matches!(effect.slot, Slot::Column(_, set) if set == column));
        u64::from(is_set || shares().any(|share| share > 0.0)) << bit
            | u64::from(is_set || shares().any(|share| share < 1.0)) << (32 + bit)
    });
    each.sum()
}
