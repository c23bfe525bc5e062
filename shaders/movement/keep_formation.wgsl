// Keeps a party together: all go to the spot of the member with the lowest id, at the pace of the slowest, and members
// that get ahead wait.
// Reads: the party's minds and published records. Writes: the agent's own subject, speed and goal.
// Imports: decision/party, generated/mind, generated/rules, layers/emotion/state, layers/parties/outings, lib/agent
// Imports: lib/atomics, lib/common, lib/destination, lib/records, lib/ties, spatial/areas, spatial/lines, spatial/map
// Imports: spatial/sheets

/// In metres ahead of the last member: where a walker starts to slow down, and where it stops.
const PATIENT = vec2f(1.2, 3.0);
/// In metres. A member this far from the party's first member heads for a point this far in front of that member.
const STRAYING = 1.8;

/// The straight-line vector from a point to the agent's destination.
fn way_from(point: vec2f, me: Agent, aim: u32) -> vec2f {
    if aim == TARGET_AREA {
        return nearest_in_area(me.mind.subject, point, 0.0) - point;
    }
    return offset_to(load_spot(me.mind.subject).position, point);
}

/// The same as a length. A difference in height counts several times, since it has to be walked round.
fn distance_from(point: vec2f, me: Agent, aim: u32) -> f32 {
    const CLIMB = 10.0;
    var height = 0.0;
    if HAS_FLOORS && aim == TARGET_AREA {
        let heights = bitcast<vec2f>(storey_of(me.mind.subject).zw);
        height = clamp(height_at(point), heights.x, heights.y);
    } else if HAS_FLOORS {
        height = height_at(load_spot(me.mind.subject).position);
    }
    return length(way_from(point, me, aim)) + CLIMB * abs(height - height_at(point));
}

/// In metres a second. Unless paces vary, the action's is the same for all, and is left out.
fn speed_of(mind: Mind) -> f32 {
    return walking_speed(mind) * select(1.0, mind.pace, PACES_VARY);
}

@compute @workgroup_size(WORKGROUP)
fn keep_formation(thread: Thread) {
    let n = item_for(thread, WORKGROUP, shortlist(IN_FORMATION));
    if n == NONE {
        return;
    }
    let me = load_thinker(n);
    use_profile(me.mind.profile);
    let rule = rules.actions[me.mind.action];
    let party = party_on(me, me.mind.action);
    // Members that chose in the same tick may have different spots. The first member's is never written here, so it is
    // safe to read.
    if rule.aim == TARGET_SPOTS && party.first < me.id && party.subject != me.mind.subject {
        set_subject(me.index, party.subject);
        moved[me.slot].goal = NO_GOAL;
        return;
    }
    if me.mind.escorts != 0u {
        set_walk(me, HURRY * walking_speed(me.mind) * max(1.0, select(rule.pace, me.mind.pace, PACES_VARY)));
        return;
    }
    let to_go = distance_from(me.position, me, rule.aim);
    let heading = vector_in(moved[me.slot].direction);
    var speed = speed_of(me.mind);
    var lead = 0.0;
    var first = me.position;
    for (var mates = tied_in(me.index, rule.ties); mates.low.x != NONE; mates = without_first(mates)) {
        let index = index_of(me.copy, mates.low.x);
        let mate = load_mind(index);
        let same_way = rule.aim != TARGET_OWN || mate.subject == me.mind.subject;
        if mate.action == me.mind.action && mate.stage == STAGE_WALKING && same_way {
            let there = published_position(index);
            speed = min(speed, speed_of(mate));
            // Wait only for members that are further from the destination, so that no two wait for each other.
            let behind_by = distance_from(there, me, rule.aim) - to_go;
            lead = max(lead, select(0.0, behind_by, dot(offset_to(there, me.position), heading) <= 0.0 || !shows(me.position, there)));
            first = select(first, there, mates.low.x == party.first && party.first < me.id);
        }
    }
    set_walk(me, speed * select(rule.pace, 1.0, PACES_VARY) * (1.0 - 0.7 * smoothstep(PATIENT.x, PATIENT.y, lead)));
    // One who stopped would lose its place in a lift.
    if !is_walking(moved[me.slot].goal) || (HAS_LIFTS && get_lift_ticket(me.index) != 0u) {
        return;
    }
    let onward = way_from(first, me, rule.aim);
    let rally = first + STRAYING * unit(onward);
    let strays = distance_between(me.position, first) > STRAYING && distance_from(first, me, rule.aim) < to_go + PATIENT.x;
    // In a circle that stays together, `consult_party` says who stops. With both rules, two could wait for each other.
    if lead > PATIENT.y && !is_outing(me.mind.action) {
        moved[me.slot].goal = NO_GOAL;
    } else if strays && length(onward) > 3.0 * STRAYING && is_best_straight(me.position, rally, 0.0) {
        moved[me.slot].goal = aim_at(me.slot, rally);
    }
}
