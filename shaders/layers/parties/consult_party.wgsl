// For each thinker in a circle that stays together, finds the party's outing, and whom the agent should keep near.
//
// The party gathers round one member, its anchor. That is one who has reached the outing's place, or else one who is
// away on an errand, or else the first of those who are walking there. That one waits for stragglers.
// Reads: the members' minds and published records. Writes: columns of the agent's own that no other agent reads.
// Imports: generated/mind, layers/parties/outings, lib/agent, lib/common, lib/records, lib/ties, spatial/sheets

// In metres from the anchor. A member heads for the anchor from beyond SETS_OFF, or from beyond TURNS_BACK if it has a
// way of its own to follow, until it is within CAUGHT_UP. The party stops for one who is beyond STRAYED.
const CAUGHT_UP = 2.5;
const SETS_OFF = 3.0;
const TURNS_BACK = 4.0;
const STRAYED = 4.5;
/// In metres: how much farther they keep from one who is queueing or at a spot.
const STANDS_BACK = 1.5;

// What a member is doing, in the order in which they are preferred as the anchor.
const ROLE_THERE = 0u;
const ROLE_ERRAND = 1u;
const ROLE_WALKING = 2u;
const ROLE_IDLE = 3u;
/// Added for a member who has been away for longer than the party's patience.
const ROLE_LOST = 4u;

struct Outing {
    action: u32,
    proposed_at: u32,
    /// The id of a member who is on it. Of two outings that were proposed in one tick, that of the lower id counts.
    member: u32,
}

fn newer_outing(best: Outing, mind: Mind, id: u32) -> Outing {
    let is_newer = mind.outing > best.proposed_at || (mind.outing == best.proposed_at && id < best.member);
    if is_outing(mind.action) && is_newer {
        return Outing(mind.action, mind.outing, id);
    }
    return best;
}

fn role_of(mind: Mind, outing: Outing, patience: f32) -> u32 {
    var role = select(ROLE_THERE, ROLE_WALKING, mind.stage == STAGE_WALKING);
    role = select(select(ROLE_ERRAND, role, mind.action == outing.action), ROLE_IDLE, mind.action == NO_ACTION);
    // A member's record may be a think old.
    let away_for = f32(clock.tick - min(mind.parted_at + THINK_TICKS, clock.tick)) * config.dt;
    return role + select(0u, ROLE_LOST, away_for > patience && role != ROLE_THERE);
}

/// The members in the world, other than the agent.
fn mates_of(me: Agent) -> Eight {
    var present = NO_KEYS;
    for (var mates = tied_in(me.index, PARTY_SLOTS); mates.low.x != NONE; mates = without_first(mates)) {
        let is_gone = (published(index_of(me.copy, mates.low.x)).status & STATUS_GONE) != 0u;
        present = with_key(present, select(mates.low.x, NONE, is_gone));
    }
    return present;
}

struct Gathering {
    /// The anchor's id, its role and where it is.
    anchor: u32,
    role: u32,
    position: vec2f,
    /// The id of the member who has strayed farthest from the anchor and is on its way back, or NONE.
    straggler: u32,
}

/// Members who are each going to a spot of their own have to part.
fn goes_elsewhere(mate: Mind, mind: Mind) -> bool {
    return is_outing(mind.action) && mate.action == mind.action && mate.subject != mind.subject;
}

/// The member with the least key is the anchor.
fn anchor_key(role: u32, id: u32) -> u32 {
    return (select(role, 2u * ROLE_LOST, role == ROLE_LOST + ROLE_ERRAND) << 24u) | id;
}

fn gathering_of(me: Agent, all: Eight, outing: Outing, role: u32, patience: f32) -> Gathering {
    var key = anchor_key(role, me.id);
    var coming = NO_KEYS;
    for (var mates = all; mates.low.x != NONE; mates = without_first(mates)) {
        let mate = load_mind(index_of(me.copy, mates.low.x));
        if !goes_elsewhere(mate, me.mind) {
            let its_role = role_of(mate, outing, patience);
            key = min(key, anchor_key(its_role, mates.low.x));
            coming = with_key(coming, select(NONE, mates.low.x, its_role == ROLE_WALKING || its_role == ROLE_IDLE));
        }
    }
    let anchor = key & NO_PARTNER;
    var found = Gathering(anchor, key >> 24u, published_position(index_of(me.copy, anchor)), NONE);
    var farthest = STRAYED;
    for (; coming.low.x != NONE; coming = without_first(coming)) {
        let away = distance_between(found.position, published_position(index_of(me.copy, coming.low.x)));
        found.straggler = select(found.straggler, coming.low.x, away > farthest);
        farthest = max(farthest, away);
    }
    return found;
}

/// Sets whom the agent follows or waits for. Returns whether the agent counts as being with its party.
fn keep_near(me: Agent, role: u32, gathering: Gathering) -> bool {
    let doing = role % ROLE_LOST;
    var escorts = NONE;
    var escorting = ESCORT_STANDS;
    var is_with_party = doing != ROLE_ERRAND;
    if gathering.anchor == me.id {
        escorts = select(NONE, gathering.straggler, doing == ROLE_WALKING);
    } else if doing >= ROLE_WALKING {
        let is_occupied = gathering.role <= ROLE_ERRAND && get_stage(index_of(me.copy, gathering.anchor)) != STAGE_WALKING;
        let away = distance_between(me.position, gathering.position) - select(0.0, STANDS_BACK, is_occupied);
        let has_own_way = doing == ROLE_WALKING && gathering.role != ROLE_ERRAND && gathering.straggler == NONE;
        let was_walking = me.mind.escorts != 0u && me.mind.escorting == ESCORT_WALKS;
        let is_far = away > select(select(SETS_OFF, TURNS_BACK, has_own_way), CAUGHT_UP, was_walking);
        let goes_alone = doing == ROLE_WALKING && (gathering.role == ROLE_THERE || role >= ROLE_LOST);
        escorts = select(gathering.anchor, NONE, goes_alone || (has_own_way && !is_far));
        escorting = select(ESCORT_STANDS, ESCORT_WALKS, is_far);
        is_with_party = away <= STRAYED || (gathering.role == ROLE_ERRAND && role < ROLE_LOST);
    }
    // A drawn queue line is in single file, so nobody can wait on it, or cut across it to another.
    if is_on_line(me.mind) || (is_outing(me.mind.action) && is_on_line(load_mind(index_of(me.copy, gathering.anchor)))) {
        escorts = NONE;
    }
    // One who stopped would lose its place in a lift.
    if !HAS_LIFTS || me.mind.lift_ticket == 0u {
        // An actor with nothing to do may be waiting for its player.
        let is_actor = any(LOW_ACTORS == vec4u(me.id)) || any(HIGH_ACTORS == vec4u(me.id));
        set_escorts(me.index, select(escorts + 1u, 0u, is_actor && doing == ROLE_IDLE));
        set_escorting(me.index, escorting);
    }
    return is_with_party;
}

/// The highest score that another member has for the party's outing.
fn keenness_for(me: Agent, all: Eight, outing: Outing) -> f32 {
    var keenness = -LARGEST;
    for (var mates = all; mates.low.x != NONE; mates = without_first(mates)) {
        let index = index_of(me.copy, mates.low.x);
        keenness = select(keenness, max(keenness, get_keenness(index)), get_action(index) == outing.action);
    }
    return keenness;
}

@compute @workgroup_size(WORKGROUP)
fn consult_party(thread: Thread) {
    let n = thread_index(thread);
    if n >= due.count {
        return;
    }
    let me = load_thinker(n);
    let all = mates_of(me);
    var outing = newer_outing(Outing(NO_ACTION, 0u, NONE), me.mind, me.id);
    for (var mates = all; mates.low.x != NONE; mates = without_first(mates)) {
        outing = newer_outing(outing, load_mind(index_of(me.copy, mates.low.x)), mates.low.x);
    }
    let patience = PATIENCE_BY_SLOT[first_slot(slots_of(me.index, all.low.x) & PARTY_SLOTS)];
    let role = role_of(me.mind, outing, patience);
    let gathering = gathering_of(me, all, outing, role, patience);
    // One who is not on the outing cannot call the others away once they are there.
    let must_wait = !is_outing(me.mind.action)
        && (has_had_outing(me.mind, outing.proposed_at) || gathering.role == ROLE_THERE);
    set_party_action(me.index, outing.action);
    set_party_outing(me.index, outing.proposed_at);
    set_party_keenness(me.index, select(keenness_for(me, all, outing), LARGEST, must_wait));
    set_party_state(me.index, select(0u, WITH_PARTY, keep_near(me, role, gathering)));
}
