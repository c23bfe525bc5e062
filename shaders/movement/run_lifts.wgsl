// Ends a round of each lift: moves its queues up, lets one agent out or in, or sends the car on. A car keeps its
// direction for as long as anyone has use for that (collective control).
// Reads and writes: the lift's own record.
// Imports: lib/atomics, lib/common, lib/records, movement/lifts

/// In seconds: how long the doors take to open and to shut again.
const DOORS_TAKE = 4.0;

fn take_word(at: u32) -> u32 {
    return atomicExchange(&atomics[at], 0u);
}

fn move_queue_up(queue: u32) {
    let joined = take_word(queue + QUEUE_JOINED);
    let next = (atomic_word(queue + QUEUE_NEXT) + joined) & TICKET;
    let first = take_word(queue + QUEUE_FIRST);
    set_atomic_word(queue + QUEUE_HEAD, select((atomic_word(queue + QUEUE_HEAD) + ~first) & TICKET, next, first == 0u));
    set_atomic_word(queue + QUEUE_NEXT, next | (joined & ~TICKET));
}

/// `calls` are those that the car has room for.
fn send_on(lift: Lift, stop: u32, wishes: u32, calls: u32) {
    let below = (wishes & WISH_DOWN) != 0u || (calls & ((1u << stop) - 1u)) != 0u;
    let above = (wishes & WISH_UP) != 0u || ((calls >> stop) >> 1u) != 0u;
    set_atomic_word(lift.at + LIFT_IS_MOVING, u32(below || above));
    if !below && !above {
        return;
    }
    let goes_down = below && (lift_word(lift, LIFT_GOES_DOWN) == 1u || !above);
    let next = select(stop + 1u, stop - 1u, goes_down);
    // Riders need a round to say whether they want to get out there.
    let ticks = max(pad_word(car_pad(lift, min(stop, next)), PAD_TICKS_UP), THINK_TICKS);
    set_atomic_word(lift.at + LIFT_GOES_DOWN, u32(goes_down));
    set_atomic_word(lift.at + LIFT_LAST_STOP, stop);
    set_atomic_word(lift.at + LIFT_STOP, next);
    set_atomic_word(lift.at + LIFT_HALFWAY, clock.tick + ticks / 2u);
    set_atomic_word(lift.at + LIFT_UNTIL, clock.tick + ticks);
}

@compute @workgroup_size(WORKGROUP)
fn run_lifts(thread: Thread) {
    let copy = thread_index(thread) / config.lifts;
    if copy >= config.copies {
        return;
    }
    let lift = load_lift(copy, thread_index(thread) % config.lifts);
    for (var stop = 0u; stop < lift.stops; stop++) {
        move_queue_up(lift_queue(lift, stop));
    }
    let has_room = take_word(lift.at + LIFT_RIDERS) < lift.capacity;
    let wishes = take_word(lift.at + LIFT_WISHES);
    let calls = select(0u, take_word(lift.at + LIFT_CALLS), has_room);
    let leaver = winner_of(take_word(lift.at + LIFT_LEAVING_BID));
    let boarder = select(0u, winner_of(take_word(lift.at + LIFT_BOARDING_BID)), has_room && leaver == 0u);

    let stop = lift_word(lift, LIFT_STOP);
    let is_moving = lift_word(lift, LIFT_IS_MOVING) == 1u;
    let is_due = clock.tick >= lift_word(lift, LIFT_UNTIL);
    // At a stop, LIFT_HALFWAY is when the doors have opened.
    let is_open = !is_moving && clock.tick >= lift_word(lift, LIFT_HALFWAY);
    set_atomic_word(lift.at + LIFT_LEAVER, select(0u, leaver, is_open));
    set_atomic_word(lift.at + LIFT_BOARDER, select(0u, boarder, is_open));
    let half = u32(0.5 * DOORS_TAKE / config.dt);
    if is_moving && is_due && (leaver != 0u || ((calls >> stop) & 1u) == 1u) {
        set_atomic_word(lift.at + LIFT_IS_MOVING, 0u);
        set_atomic_word(lift.at + LIFT_LAST_STOP, stop);
        set_atomic_word(lift.at + LIFT_HALFWAY, clock.tick + half);
        set_atomic_word(lift.at + LIFT_UNTIL, clock.tick + 2u * half);
    } else if is_open && leaver + boarder != 0u {
        set_atomic_word(lift.at + LIFT_UNTIL, clock.tick + half);
    } else if is_due {
        send_on(lift, stop, wishes, calls);
    }
}
