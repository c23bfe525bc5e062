// Delivers each broadcast signal to every agent in its reach, with one workgroup per signal. Of the signals of one kind
// in a tick, a listener keeps the nearest and the number of the others. So one kernel claims listeners and counts, and
// a second delivers. The two may round a distance differently, so delivery depends only on the winning claim, which is
// an integer.
// Reads: bodies, the map. Writes: what listeners have heard.
// Imports: execution/signals, execution/transactions, generated/rules, lib/agent, lib/atomics, lib/common, lib/records
// Imports: perception/sight, spatial/areas, spatial/lines, spatial/seams, spatial/sheets, spatial/spatial_hash

/// The place of the room that a shout fills, or NONE.
fn room_filled(made: Shout) -> u32 {
    if ROOMS == 0u || rules.signals[made.kind].audience != TO_ROOM || made.room == 0u {
        return NONE;
    }
    return rules.rooms[made.room - 1u].place;
}

/// How far a listener is, where 1 is the edge of the signal's reach.
fn remoteness(made: Shout, source: vec2f, listener: vec2f) -> f32 {
    let room = room_filled(made);
    if room == NONE {
        return distance_on_level(source, listener) / rules.signals[made.kind].reach;
    }
    let rect = place_rect(room);
    return select(2.0, saturate(length(offset_to(listener, source)) / distance(rect.xy, rect.zw)), is_in_area(room, listener));
}

/// In metres: delivery searches this much further than claiming did, so that rounding loses no claim.
const MARGIN = 0.05;

fn claim_of(made: Shout, index: u32) -> u32 {
    return config.claims_at + made.kind * config.claims_each + index;
}

/// The address of the number of fresh signals that have reached a listener in this tick.
fn count_of(made: Shout, index: u32) -> u32 {
    return claim_of(made, index) + SHOUT_KINDS * config.claims_each;
}

/// Whether a search of these bounds has come to a body in its own cell. Where hash keys wrap, it comes to it in others.
fn is_own_cell(position: vec2f, row: i32, bounds: vec4f) -> bool {
    return sort_cell(position).y == row && (!HAS_FLOORS || all((position >= bounds.xy) & (position <= bounds.zw)));
}

fn claim_listener(made: Shout, copy: u32, source: u32, slot: u32, row: i32, bounds: vec4f) {
    let here = bodies[source].position;
    let there = bodies[slot].position;
    let away = remoteness(made, here, there);
    if away > 1.0 || slot == source {
        return;
    }
    let index = index_of(copy, bodies[slot].id);
    let passes_walls = rules.signals[made.kind].audience == TO_EARSHOT || room_filled(made) != NONE;
    if is_news_to(index, made.kind, made.signal) && is_in_view(index, made.kind, offset_to(here, there))
        && (passes_walls || in_sight(eye_at(here), there)) {
        atomicMax(&atomics[claim_of(made, index)], ((255u - u32(254.0 * away)) << 24u) | lot_of(copy, bodies[source].id));
        if QUEUES_SIGNALS && made.signal.is_fresh && is_own_cell(there, row, bounds) {
            atomicAdd(&atomics[count_of(made, index)], 1u);
        }
    }
}

/// A claim's low bits identify the sender. Where hash keys wrap, two threads may reach the same listener, and only the
/// one that clears the claim delivers.
fn tell_listener(made: Shout, copy: u32, source: u32, slot: u32) {
    let index = index_of(copy, bodies[slot].id);
    let claim = atomic_word(claim_of(made, index));
    let is_ours = claim != 0u && (claim & NO_PARTNER) == lot_of(copy, bodies[source].id);
    if is_ours && atomicExchange(&atomics[claim_of(made, index)], 0u) != 0u {
        var others = 0u;
        if QUEUES_SIGNALS {
            let fresh = atomicExchange(&atomics[count_of(made, index)], 0u);
            others = fresh - min(fresh, u32(made.signal.is_fresh));
        }
        keep_signal(index, made.kind, made.signal, bodies[source].id, others);
    }
}

/// Goes through the bodies within these bounds on the map.
fn reach_within(thread: Thread, made: Shout, source: u32, bounds: vec4f, delivers: bool) {
    let copy = copy_or_first(bodies[source].copy);
    let shelf = shelf_of(copy);
    let margin = select(0.0, MARGIN, delivers);
    let first = sort_cell(bounds.xy - margin);
    let last = sort_cell(bounds.zw + margin);
    for (var row = first.y; row <= last.y && first.x <= last.x; row++) {
        // Limit the run to the size of the hash table, which already covers every key.
        let run = row_run(shelf, row, first.x, min(last.x, first.x + i32(config.sort_keys) - 1));
        for (var k = thread.local.x; k < run.len; k += WORKGROUP) {
            let slot = wrapped_slot(shelf, run.first + k);
            if delivers {
                tell_listener(made, copy, source, slot);
            } else {
                claim_listener(made, copy, source, slot, row, bounds);
            }
        }
    }
}

fn reach_all(thread: Thread, delivers: bool) {
    let shouts = atomic_word(config.shouts_at);
    let workgroups = thread.groups.x * thread.groups.y;
    for (var number = busy_group(thread, shouts); number < shouts; number += workgroups) {
        let made = load_shout(number);
        let source = slot_of_thinker(thinker_of_shout(number));
        let room = room_filled(made);
        var bounds = in_plan(bodies[source].position).xyxy + vec4f(-1.0, -1.0, 1.0, 1.0) * rules.signals[made.kind].reach;
        if room != NONE {
            bounds = place_rect(room);
        }
        if !HAS_FLOORS {
            reach_within(thread, made, source, bounds, delivers);
            continue;
        }
        // A room is on the sheets of its storey. Anything else reaches the source's sheet, and those across its seams.
        let own = block_at(bodies[source].position).sheet;
        let seams = vec2u(sheet_word(own, SHEET_SEAMS), sheet_word(own, SHEET_SEAMS + 1u));
        let storey = storey_of(select(room, 0u, room == NONE));
        for (var n = 0u; n < select(storey.y - storey.x, 1u + seams.y, room == NONE); n++) {
            var sheet = select(storey.x + n, own, room == NONE);
            if room == NONE && n > 0u {
                sheet = vantage_across(seams.x, n - 1u).sheet;
            }
            let rect = bitcast<vec4f>(sheet_four(sheet, SHEET_RECT));
            let there = bounds + shift_of(sheet).xyxy;
            reach_within(thread, made, source, vec4f(max(there.xy, rect.xy), min(there.zw, rect.zw)), delivers);
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn claim_listeners(thread: Thread) {
    reach_all(thread, false);
}

@compute @workgroup_size(WORKGROUP)
fn tell_listeners(thread: Thread) {
    reach_all(thread, true);
}
