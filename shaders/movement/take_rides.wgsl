// Takes each thinker whose route says so down a jump, or into the queue for a lift, into its car and out again.
// `act` has just given the body its real destination. While the agent waits or rides, this pass takes that away again.
// Reads: the map, what the lifts have decided. Writes: its own body and ticket; adds to the lifts' sums.
// Imports: generated/mind, lib/agent, lib/atomics, lib/common, lib/destination, lib/records, movement/lifts
// Imports: movement/taken, spatial/doors, spatial/flow_fields, spatial/hops, spatial/lines, spatial/map, spatial/sheets

/// In metres: how near to a lift's door an agent has to be to get in, and how far from its place in the queue it may be.
const AT_THE_DOOR = 2.5;
const OUT_OF_LINE = 0.35;
/// In metres: how much further it may be for each agent ahead of it.
const SLACK = 0.06;
/// About how many agents join a queue in one round, at most.
const JOINING = 2.0;

/// Which of a pad's rides the body's route takes from a cell of that pad, or NONE.
fn ride_wanted(slot: u32, cell: vec2i, is_car: bool) -> u32 {
    let goal = moved[slot].goal;
    let kind = select(NO_GOAL, goal & GOAL_KIND, is_walking(goal) && (goal & DIRECT) == 0u);
    let by_doors = HAS_DOORS && (goal & BY_DOORS) != 0u;
    if kind == TO_AREA || (by_doors && kind != NO_GOAL) {
        let place = select(goal & GOAL_INDEX, listed_place(config.doors, moved[slot].hop & 0xffu), by_doors);
        let code = field_code(area_field(place), cell);
        return select(select(NONE, 0u, code == RIDE), select(NONE, code, code < 3u), is_car);
    }
    if !GOES_TO_SPOTS || kind != TO_SPOT {
        return NONE;
    }
    var there = goal & GOAL_INDEX;
    if (goal & ROUGH) == 0u {
        there = load_spot(there).region;
    }
    let here = region_at(cell);
    if here == NO_REGION || there == NO_REGION || here == there {
        return NONE;
    }
    return ride_of(look_up_hop(cell, here, there).region);
}

/// Puts the body down at a share of a pad's line, or by its anchor if there is no room there.
fn set_down(me: Agent, pad: Pad, share: f32) {
    let point = mix(pad.line.xy, pad.line.zw, share);
    moved[me.slot].position = settled(select(open_ground_near(pad.anchor), point, wall_at(point).distance >= RADIUS));
    moved[me.slot].motion = 0u;
    forget_hop(me.slot);
}

fn own_share(me: Agent) -> f32 {
    return uniform_draw(stream_key(me.key, STREAM_ENTRY, clock.tick));
}

fn stand_still(me: Agent) {
    moved[me.slot].goal = NO_GOAL;
    moved[me.slot].direction = 0u;
}

fn ride_on(me: Agent, car: Pad) {
    let lift = load_lift(me.copy, car.lift);
    let stop = lift_word(lift, LIFT_STOP);
    if lift_word(lift, LIFT_LEAVER) == me.id + 1u {
        set_down(me, load_pad(door_pad(lift, stop)), own_share(me));
        set_lift_ticket(me.index, 0u);
        return;
    }
    let ahead = load_pad(car_pad(lift, stop));
    let wanted = ride_wanted(me.slot, map_cell(ahead.anchor), true);
    var wish = WISH_OUT;
    if wanted != NONE && wanted > 0u && ahead.rides[min(wanted, 2u)] != NONE {
        wish = select(WISH_DOWN, WISH_UP, ahead.rides[min(wanted, 2u)] > car_pad(lift, stop));
    } else {
        atomicMax(&atomics[lift.at + LIFT_LEAVING_BID], bid_for_lift(0u, me.id));
    }
    atomicOr(&atomics[lift.at + LIFT_WISHES], wish);
    atomicAdd(&atomics[lift.at + LIFT_RIDERS], 1u);
    let nearest = select(lift_word(lift, LIFT_LAST_STOP), stop, clock.tick >= lift_word(lift, LIFT_HALFWAY));
    moved[me.slot].position = beside(load_pad(car_pad(lift, nearest)).anchor, me.position);
    stand_still(me);
}

fn wait_for_lift(me: Agent, number: u32, pad: Pad, held: u32) {
    let lift = load_lift(me.copy, pad.lift);
    let queue = lift_queue(lift, pad.stop);
    var ticket = held & TICKET;
    if (held >> 16u) != number + 1u {
        // Those who join together share a place in the line, so a crowd joins a few at a time.
        let joins = own_share(me) * f32(atomic_word(queue + QUEUE_NEXT) >> 16u) < JOINING;
        atomicAdd(&atomics[queue + QUEUE_JOINED], (1u << 16u) + u32(joins));
        if !joins {
            stand_still(me);
            return;
        }
        ticket = atomic_word(queue + QUEUE_NEXT) & TICKET;
    }
    set_lift_ticket(me.index, ((number + 1u) << 16u) | ticket);
    let is_here = lift_word(lift, LIFT_STOP) == pad.stop;
    if is_here && lift_word(lift, LIFT_BOARDER) == me.id + 1u {
        set_down(me, load_pad(pad.rides.x), own_share(me));
        atomicAdd(&atomics[lift.at + LIFT_RIDERS], 1u);
        stand_still(me);
        return;
    }
    let rank = (ticket - atomic_word(queue + QUEUE_HEAD)) & TICKET;
    atomicMax(&atomics[queue + QUEUE_FIRST], ~rank);
    atomicOr(&atomics[lift.at + LIFT_CALLS], 1u << pad.stop);
    let is_near = length(offset_to(pad.anchor, me.position)) < AT_THE_DOOR;
    if is_here && is_near && !has_shut_door_between(me.position, pad.anchor, me.copy) {
        atomicMax(&atomics[lift.at + LIFT_BOARDING_BID], bid_for_lift(rank, me.id));
    }
    let at = pad_word(number, PAD_QUEUE) + 2u * min(rank, LIFT_QUEUE_POINTS - 1u);
    let point = vec2f(map_real(at), map_real(at + 1u));
    // Those who joined together share a place, so the line is looser towards its tail.
    let is_in_line = length(offset_to(point, me.position)) < OUT_OF_LINE + SLACK * f32(rank);
    if !is_in_line && rank < LIFT_QUEUE_POINTS && can_walk_straight(footing(me.position), point) {
        moved[me.slot].goal = aim_at(me.slot, point) | DIRECT;
    } else if is_in_line || rank > 0u {
        stand_still(me);
    }
}

/// Whether the agent is on its way to a lift's door, and about as near to it as the tail of its queue is.
fn is_at_tail(me: Agent, pad: Pad) -> bool {
    let queue = lift_queue(load_lift(me.copy, pad.lift), pad.stop);
    let waiting = min((atomic_word(queue + QUEUE_NEXT) - atomic_word(queue + QUEUE_HEAD)) & TICKET, LIFT_QUEUE_POINTS);
    let offset = pad.anchor - me.position;
    return length(offset) < AT_THE_DOOR + QUEUE_PITCH * f32(waiting)
        && dot(vector_in(moved[me.slot].direction), unit(offset)) > 0.85 && can_walk_straight(footing(me.position), pad.anchor);
}

/// How far along a pad's line a position is, from 0 to 1.
fn share_along(pad: Pad, position: vec2f) -> f32 {
    let along = pad.line.zw - pad.line.xy;
    return saturate(dot(position - pad.line.xy, along) / max(dot(along, along), 1e-6));
}

@compute @workgroup_size(WORKGROUP)
fn take_rides(thread: Thread) {
    let n = thread_index(thread);
    if n >= due.count {
        return;
    }
    let me = load_thinker(n);
    use_profile(me.mind.profile);
    if has_left(me.mind) {
        return;
    }
    if is_taken(moved[me.slot].gait) {
        set_lift_ticket(me.index, 0u);
        return;
    }
    let held = get_lift_ticket(me.index);
    let pads = sheet_four(block_at(me.position).sheet, SHEET_PADS).xy;
    let cell = map_cell(footing(me.position));
    // An agent keeps to its own queue, even if another door is as near.
    if HAS_LIFTS && held != 0u && (pads.y == 0u || !load_pad(map_word(pads.x)).is_car) {
        let pad = load_pad((held >> 16u) - 1u);
        if ride_wanted(me.slot, map_cell(pad.anchor), false) != NONE
            || (tread_of(cell).is_in_pad && ride_wanted(me.slot, cell, false) != NONE) {
            wait_for_lift(me, (held >> 16u) - 1u, pad, held);
            return;
        }
        set_lift_ticket(me.index, 0u);
    }
    for (var k = 0u; k < pads.y; k++) {
        let pad = load_pad(map_word(pads.x + k));
        if HAS_LIFTS && pad.is_car {
            ride_on(me, pad);
            return;
        }
        let share = share_along(pad, me.position);
        let is_on_it = tread_of(cell).is_in_pad && distance(me.position, mix(pad.line.xy, pad.line.zw, share)) < 0.75;
        let is_lift = HAS_LIFTS && pad.lift != NONE;
        if (is_on_it || (is_lift && is_at_tail(me, pad)))
            && ride_wanted(me.slot, select(map_cell(pad.anchor), cell, is_on_it), false) != NONE {
            if is_lift {
                wait_for_lift(me, map_word(pads.x + k), pad, 0u);
            } else {
                set_down(me, load_pad(pad.rides.x), share);
            }
            return;
        }
    }
}
