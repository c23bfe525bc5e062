// How a circle that stays together agrees on what to do, for `decide` and `act`.
//
// An outing is a `together` action that one member has proposed, and is known by the tick at which it did. The newest
// that any member is on is the party's. A member joins that one, unless it has finished it already, and may propose
// another only with a higher score than any member has for the party's. So the keenest member has its way, and two
// cannot overrule each other by turns.
// Imports: generated/mind, generated/rules, lib/agent, lib/records

// What an agent does about the member in its `escorts`.
const ESCORT_STANDS = 1u;
const ESCORT_WALKS = 2u;
// The values of `party_state`.
const WITH_PARTY = 1u;
const DROPS_OUT = 2u;

/// The factor on the speed of a member who is catching up.
const HURRY = 1.2;

fn is_outing(action: u32) -> bool {
    return STAYS_TOGETHER && action != NO_ACTION && has_flag(rules.actions[action], RULE_TOGETHER)
        && (rules.actions[action].ties & PARTY_SLOTS) != 0u;
}

/// Whether the agent has ended its part in an outing that others are still on.
fn has_had_outing(mind: Mind, outing: u32) -> bool {
    return !is_outing(mind.action) && mind.outing >= outing;
}

/// The best score of the outings that the party has ruled out for this thread's agent, and whether one is left.
var<private> best_ruled_out: f32 = -1e30;
var<private> has_outing_on_offer: bool;

/// Whether the party lets the agent take, or go on with, an action that is on offer with this score.
fn party_allows(mind: Mind, action: u32, standing: f32, is_reachable: bool) -> bool {
    if !is_outing(action) || mind.party_action == NO_ACTION {
        return true;
    }
    let allows = select(standing > mind.party_keenness, !has_had_outing(mind, mind.party_outing), action == mind.party_action);
    has_outing_on_offer |= allows & is_reachable;
    best_ruled_out = select(best_ruled_out, max(best_ruled_out, standing), !allows & is_reachable);
    return allows;
}

/// Whether the agent would rather wait for its party's next outing than take an action with this score.
fn prefers_waiting(standing: f32) -> bool {
    return STAYS_TOGETHER && !has_outing_on_offer && best_ruled_out > standing;
}

/// Records what the agent has chosen, which may be its current action or none.
fn note_choice(me: Agent, action: u32, standing: f32, had_choice: bool) {
    if is_outing(action) {
        set_outing(me.index, select(clock.tick, me.mind.party_outing, action == me.mind.party_action));
        set_keenness(me.index, standing + select(rules.groups[me.mind.group].margin, 0.0, action == me.mind.action));
    } else if is_outing(me.mind.action) && action != NO_ACTION {
        // One who steps out for an errand may join the outing again.
        set_outing(me.index, 0u);
    } else if is_outing(me.mind.action) && had_choice && me.mind.action != me.mind.party_action {
        set_party_state(me.index, DROPS_OUT);
    }
}

/// Carries out what `consult_party` and `decide` have found, and returns the updated mind.
fn heed_party(me: Agent) -> Mind {
    var mind = me.mind;
    if mind.party_state == WITH_PARTY {
        set_parted_at(me.index, clock.tick);
    } else if mind.party_state == DROPS_OUT {
        leave_queue(me);
        set_free(me.index);
        mind.action = NO_ACTION;
        mind.stage = STAGE_DOING;
    }
    if mind.escorts != 0u && mind.action != NO_ACTION && !(is_outing(mind.action) && mind.stage == STAGE_WALKING) {
        mind.escorts = 0u;
        set_escorts(me.index, 0u);
    }
    return mind;
}
