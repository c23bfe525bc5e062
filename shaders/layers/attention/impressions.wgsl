// Impressions: a word for each tie slot, which records the attention that the agent has paid to the other agent.
// Imports: generated/mind, generated/rules, layers/exploration/waypoints, lib/agent, lib/common, lib/tie_eviction
// Imports: lib/ties

/// How many waypoints the agent knows that the other knows: as many as the teller had visited, when either last shared.
const TOLD = 0xffffu;
/// The other agent is waiting for a look; has been looked at; has been the partner in a completed action.
const CAUGHT_EYE = 0x10000u;
const NOTICED = 0x20000u;
const MET = 0x40000u;

fn impressions_of(index: u32) -> Eight {
    return Eight(impressions_four(index, 0u), impressions_four(index, 4u));
}

fn set_impressions(index: u32, impressions: Eight) {
    set_impressions_four(index, 0u, impressions.low);
    set_impressions_four(index, 4u, impressions.high);
}

fn impression_on(me: Agent, id: u32) -> u32 {
    return word_in(impressions_of(me.index), slots_of(me.index, id));
}

fn unshared_with(me: Agent, id: u32) -> f32 {
    return f32(visited_count(me.index) - (impression_on(me, id) & TOLD));
}

/// What a listener has been told counts as known to the teller (Paige 2020, 6.1.2). That includes all that the listener
/// has ever told it, so one count is enough.
fn note_told(listener: u32, teller: u32, count: u32) {
    var slots = slots_of(listener, teller);
    if slots == 0u {
        slots = admit_stranger(listener, teller, 0.0);
    }
    let impressions = impressions_of(listener);
    set_impressions(listener, with_word_in(impressions, slots, (word_in(impressions, slots) & ~TOLD) | count));
}

/// How many agents and waypoints are waiting for a look.
fn count_unnoticed(me: Agent) -> f32 {
    let impressions = impressions_of(me.index);
    var counts = ((impressions.low & vec4u(CAUGHT_EYE)) + (impressions.high & vec4u(CAUGHT_EYE))) / CAUGHT_EYE;
    for (var n = 0u; HAS_WAYPOINTS && n < RECALL_FOURS; n++) {
        let slots = recall_four(me.index, 4u * n);
        counts += vec4u((slots != vec4u()) & ((slots & vec4u(LOOKED_AT)) == vec4u()));
    }
    return f32(dot(counts, vec4u(1u)));
}

fn after_look(impressions: vec4u) -> vec4u {
    return impressions ^ ((impressions & vec4u(CAUGHT_EYE)) / CAUGHT_EYE * (CAUGHT_EYE | NOTICED));
}

fn look_at_all(index: u32) {
    let impressions = impressions_of(index);
    set_impressions(index, Eight(after_look(impressions.low), after_look(impressions.high)));
    for (var n = 0u; HAS_WAYPOINTS && n < RECALL_FOURS; n++) {
        let slots = recall_four(index, 4u * n);
        set_recall_four(index, 4u * n, slots | select(vec4u(LOOKED_AT), vec4u(), slots == vec4u()));
    }
}

/// The ids of the agents that this one has looked at, in ascending order.
fn noticed_agents(index: u32) -> Eight {
    let impressions = impressions_of(index);
    var ids = NO_KEYS;
    var rest = Eight(
        select(vec4u(NONE), ties[index].ids[0] - 1u, (impressions.low & vec4u(NOTICED)) != vec4u()),
        select(vec4u(NONE), ties[index].ids[1] - 1u, (impressions.high & vec4u(NOTICED)) != vec4u()),
    );
    for (var slot = 0u; slot < 8u; slot++) {
        ids = with_key(ids, rest.low.x);
        rest = without_first(rest);
    }
    return ids;
}

/// An agent takes in nothing new during a look, since the look's duration was set by what was waiting at its start.
fn is_looking(mind: Mind) -> bool {
    return ATTENDS && mind.action != NO_ACTION && has_flag(rules.actions[mind.action], RULE_LOOKS);
}
