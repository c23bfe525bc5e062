// Fills a ride's car from its queue. Cars leave at every multiple of the ride's cycle, so a ride needs no state of its
// own: the riders of one car are those whose trips end in the same tick.
// Imports: generated/mind, generated/rules, lib/agent, lib/atomics, lib/common, lib/records, lib/ties, spatial/map
// Imports: spatial/stations

/// In seconds: how late a car can still leave, if it has had to wait for its last riders to get off or for any new ones.
const LATEST_DEPARTURE = 5.0;
/// In seconds: how long a party lets others go first while one of its members is still on the way.
const HOLDS_BACK = 60.0;
/// Seats that a party leaves free go to those behind it, up to this many places further back than two batches.
const CALLED_FORWARD = 8u;

fn is_waiting_at(mind: Mind, spot: u32) -> bool {
    return mind.stage == STAGE_QUEUED && mind.subject == spot;
}

/// Whether a car is empty, and none has left yet with a trip that `ends` then.
fn has_free_car(copy: u32, spot: u32, record: u32, ride: Ride, ends: u32) -> bool {
    var riders = 0u;
    var has_gone = false;
    for (var n = 0u; n < atomic_word(record + RECORD_COUNT); n++) {
        let mind = load_mind(index_of(copy, atomic_word(spot_queue(record) + n)));
        let is_rider = mind.stage == STAGE_SERVED && mind.subject == spot;
        riders += u32(is_rider);
        has_gone |= is_rider && mind.ends == ends;
    }
    return !has_gone && riders + ride.batch <= place_word(spot_word(spot, SPOT_PLACE), PLACE_SERVES);
}

struct Boarders {
    /// The other members of the party that are in the queue, and how many agents that makes in all.
    mates: Eight,
    count: u32,
    /// Whether a member is still walking to the ride.
    is_awaited: bool,
}

fn boarders_with(copy: u32, index: u32, mind: Mind) -> Boarders {
    var party = Boarders(NO_KEYS, 1u, false);
    let rule = rules.actions[mind.action];
    if !HAS_PARTIES || !has_flag(rule, RULE_TOGETHER) {
        return party;
    }
    for (var mates = tied_in(index, rule.ties); mates.low.x != NONE; mates = without_first(mates)) {
        let mate = load_mind(index_of(copy, mates.low.x));
        if mate.action == mind.action && mate.subject == mind.subject {
            party.mates = with_key(party.mates, select(NONE, mates.low.x, mate.stage == STAGE_QUEUED));
            party.count += u32(mate.stage == STAGE_QUEUED);
            party.is_awaited |= mate.stage == STAGE_WALKING;
        }
    }
    return party;
}

/// Sends off a car, if one is due. `has_changed` says whether anyone has joined or left the queue in this tick. Returns
/// whether anyone has boarded.
fn board(copy: u32, spot: u32, record: u32, ride: Ride, has_changed: bool) -> bool {
    let late = clock.tick % ride.cycle;
    let may_be_late = has_changed && 2u * late < min(ride.cycle, ride.trip) && f32(late) * config.dt < LATEST_DEPARTURE;
    let ends = clock.tick - late + ride.trip;
    if (late > 0u && !may_be_late) || !has_free_car(copy, spot, record, ride, ends) {
        return false;
    }
    var seat = 0u;
    var passed = 0u;
    for (var n = 0u; n < atomic_word(record + RECORD_COUNT) && seat < ride.batch && passed < ride.batch + CALLED_FORWARD; n++) {
        let id = atomic_word(spot_queue(record) + n);
        let mind = load_mind(index_of(copy, id));
        if !is_waiting_at(mind, spot) {
            continue;
        }
        var party = boarders_with(copy, index_of(copy, id), mind);
        // A party that is larger than a car has to split up.
        if party.count > ride.batch {
            party = Boarders(NO_KEYS, 1u, false);
        }
        let holds_back = party.is_awaited && party.count < ride.batch && f32(clock.tick - mind.mark_at) * config.dt < HOLDS_BACK;
        if holds_back || seat + party.count > ride.batch {
            passed++;
            continue;
        }
        for (var next = id; next != NONE; seat++) {
            let index = index_of(copy, next);
            let rider = load_mind(index);
            begin_service(index, rider, clock.tick - rider.mark_at);
            set_ends(index, ends);
            set_stand(index, RIDING + seat);
            next = party.mates.low.x;
            party.mates = without_first(party.mates);
        }
    }
    return seat > 0u;
}
