// What the passes of the `plan` decider share. A plan's steps are indices into the moves of the agent's group.
// Imports: generated/mind, generated/rules, layers/facts/patterns, lib/agent

const LONGEST_PLAN = 8u;
/// In seconds: how long an agent that found no plan waits before it searches again.
const RETRY = 2.0;
// Offsets within a goal's three counters.
const REACHED = 0u;
const MISSED = 1u;
const NO_PLAN = 2u;

fn action_of_move(group: u32, slot: u32) -> u32 {
    return (rules.groups[group].moves[slot / 16u][slot / 4u % 4u] >> (8u * (slot % 4u))) & 0xffu;
}

fn byte_of(words: vec2u, n: u32) -> u32 {
    return (select(words.x, words.y, n >= 4u) >> (8u * (n % 4u))) & 0xffu;
}

fn with_byte(words: vec2u, n: u32, byte: u32) -> vec2u {
    return select(words, insertBits(words, vec2u(byte), 8u * (n % 4u), 8u), vec2(n / 4u) == vec2u(0u, 1u));
}

/// The goal at the front of the agent's queue, which must not be empty.
fn first_goal(mind: Mind) -> u32 {
    return (mind.goals & 31u) - 1u;
}

fn has_reached_goal(mind: Mind) -> bool {
    return mind.goals != 0u && unmet(rules.goals[first_goal(mind)].want, mind.facts) == 0u;
}

fn count_for_goal(me: Agent, which: u32) {
    tally_for(me, GOAL_COUNTERS + 3u * first_goal(me.mind) + which);
}

fn next_move(mind: Mind) -> u32 {
    return byte_of(vec2u(mind.plan_low, mind.plan_high), mind.steps_left - 1u);
}

/// Begins the plan's next step, by giving the agent an order for it.
fn with_step_begun(mind: Mind) -> Mind {
    var begun = mind;
    begun.order = NEW_ORDER | (action_of_move(mind.group, next_move(mind)) + 1u);
    begun.planning = PLAN_UNDER_WAY;
    begun.fumbled = 0u;
    return begun;
}

fn cannot_stop(mind: Mind) -> bool {
    return is_riding(mind) || (mind.action != NO_ACTION && !has_flag(rules.actions[mind.action], RULE_INTERRUPTIBLE));
}

fn is_called_away(mind: Mind) -> bool {
    let obeys = mind.order >= NEW_ORDER || (mind.order != 0u && mind.order == mind.action + 1u);
    return obeys || mind.reaction != 0u || is_held(mind) || cannot_stop(mind);
}
