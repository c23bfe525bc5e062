// Applies rates and events to the spots and to the world's variables, moves each spot's queue up, and sends off rides.
// Reads and writes: a spot's own record and the minds of the agents in its queue; the world's record.
// Imports: execution/boarding, execution/event_timing, generated/mind, generated/rules, generated/world_events
// Imports: lib/agent, lib/atomics, lib/common, lib/records, lib/subject, spatial/map, spatial/stations, stats/event_log
// Imports: stats/firings, stats/tallies

/// Removes the agents that have left the queue, serves those at its front, and gives the rest their new ranks.
/// `serves` is 0 for a ride, which takes agents only when a car leaves.
fn serve(copy: u32, spot: u32, record: u32, serves: u32) {
    let place = spot_word(spot, SPOT_PLACE);
    let queue = spot_queue(record);
    var kept = 0u;
    var waiting = 0u;
    for (var n = 0u; n < atomic_word(record + RECORD_COUNT); n++) {
        let id = atomic_word(queue + n);
        let index = index_of(copy, id);
        let mind = load_mind(index);
        // An agent is in at most one queue, and is removed from the old one before it can join another.
        if !is_in_queue(mind) || mind.subject != spot {
            continue;
        }
        if mind.stage == STAGE_QUEUED {
            if kept < serves {
                begin_service(index, mind, clock.tick - mind.mark_at);
            } else {
                set_rank(index, waiting);
                waiting++;
            }
        }
        set_atomic_word(queue + kept, id);
        kept++;
    }
    set_atomic_word(record + RECORD_COUNT, kept);
    set_atomic_word(record + RECORD_QUEUED, waiting);
    set_atomic_word(record + RECORD_VACANCIES, place_word(place, PLACE_SERVES) + place_word(place, PLACE_QUEUE) - kept);
    set_atomic_word(record + RECORD_CHANGED, 0u);
    if HAS_SEATS && seats_at(place) > 0u {
        give_seats(copy, queue, kept - waiting);
    }
}

/// Gives each new user the first seat that is free. Users are in the order that they came, so the new ones are last.
fn give_seats(copy: u32, queue: u32, users: u32) {
    var taken = array<u32, MOST_SEATS / 32u>();
    var free = 0u;
    for (var n = 0u; n < min(users, MOST_SEATS); n++) {
        let index = index_of(copy, atomic_word(queue + n));
        var seat = get_stand(index) - 1u;
        if seat >= MOST_SEATS {
            while (taken[free / 32u] & (1u << (free % 32u))) != 0u {
                free++;
            }
            seat = free;
            set_stand(index, seat + 1u);
        }
        taken[seat / 32u] |= 1u << (seat % 32u);
    }
}

/// After a batch has left, a queue takes a while to move up. Those who come meanwhile must join behind its stragglers.
fn note_tail(copy: u32, record: u32) {
    const STRAGGLERS = 4u;
    let count = atomic_word(record + RECORD_COUNT);
    var tail = 0u;
    for (var n = count - min(count, STRAGGLERS); n < count; n++) {
        let mind = load_mind(index_of(copy, atomic_word(spot_queue(record) + n)));
        tail = max(tail, select(0u, mind.stand, mind.stage == STAGE_QUEUED));
    }
    set_atomic_word(record + RECORD_CHANGED, tail << 1u);
}

fn update_queue(copy: u32, spot: u32, record: u32) {
    let place = spot_word(spot, SPOT_PLACE);
    let ride = ride_at(place);
    let is_open = ride.batch > 0u && world_value(copy, ride.variable) != 0.0;
    var has_changed = (atomic_word(record + RECORD_CHANGED) & 1u) == 1u;
    if TAKES_BATCHES && is_open {
        has_changed |= board(copy, spot, record, ride, has_changed);
    }
    if has_changed {
        serve(copy, spot, record, select(place_word(place, PLACE_SERVES), 0u, ride.batch > 0u));
    }
    if HAS_QUEUE_LINES && place_word(place, PLACE_QUEUE) > 0u && station_of(spot).entrance != NONE {
        note_tail(copy, record);
    }
    if ride.batch > 0u {
        let room = place_word(place, PLACE_QUEUE) - atomic_word(record + RECORD_QUEUED);
        set_atomic_word(record + RECORD_VACANCIES, select(0u, room, is_open));
    }
}

/// `flags_at` is the word that records which conditions held last time. Returns whether the event happened.
fn happen(event: u32, me: Agent, it: Subject, flags_at: u32) -> bool {
    let rule = rules.events[event];
    var happens = false;
    if is_due(rule, 1u) {
        let key = stream_key(me.key, STREAM_OUTCOME, clock.tick);
        let verdict = event_holds(event, me, it, key);
        let flags = atomic_word(flags_at);
        set_atomic_word(flags_at, with_flag(flags, rule, verdict.holds));
        var fault = verdict.fault;
        happens = verdict.holds && (flags & rule.flag) == 0u;
        if happens {
            note_firing(event, me.copy);
            log_event(index_of(me.copy, 0u), EVENT_OF_WORLD, event, 0u, it.id);
            fault |= event_outcome(event, me, it, key).fault;
        }
        if fault {
            add_to_tally(event_counter(event), index_of(me.copy, 0u), NONE);
        }
    }
    return happens;
}

@compute @workgroup_size(WORKGROUP)
fn update_spots(thread: Thread) {
    let copy = thread_index(thread) / config.kept_spots;
    if copy >= config.copies {
        return;
    }
    let spot = map_word(config.kept_spots_at + thread_index(thread) % config.kept_spots);
    let record = spot_record(copy, spot);
    if HAS_QUEUES {
        update_queue(copy, spot, record);
    }
    if is_absent(spot) {
        return;
    }
    let place = spot_word(spot, SPOT_PLACE);
    apply_spot_rates(copy, spot, place);
    for (var event = 0u; event < config.events; event++) {
        if rules.events[event].scene.on == ON_SPOTS && rules.events[event].scene.place == place {
            happen(event, nobody_in(copy, 1u + spot), somewhere(spot, 0.0), record + RECORD_FLAGS);
        }
    }
}

/// Copies each world variable's fixed-point total to the float that formulas read. Both stop at the largest number.
fn show_totals(copy: u32) {
    for (var variable = 0u; variable < config.world_variables; variable++) {
        let at = world_variable(copy, variable);
        let total = from_fixed(vec3u(atomic_word(at + 1u), atomic_word(at + 2u), atomic_word(at + 3u)));
        set_atomic_word(at, bitcast<u32>(clamp(total, -LARGEST, LARGEST)));
        if abs(total) > LARGEST {
            set_world(copy, variable, total);
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn update_world(thread: Thread) {
    let copy = thread_index(thread);
    if copy >= config.copies {
        return;
    }
    apply_world_rates(copy);
    show_totals(copy);
    for (var event = 0u; event < config.events; event++) {
        if rules.events[event].scene.on == ON_WORLD {
            if happen(event, nobody_in(copy, 0u), somewhere(0u, 0.0), world_record(copy) + WORLD_FLAGS) {
                show_totals(copy);
            }
        }
    }
}
