// Pads, and the records of lifts.
//
// Lifts work in rounds, in each of which every agent thinks once. During a round `take_rides` reads what the last round
// decided, and agents add up what they want. At its end `run_lifts` decides again.
//
// Decided: the stop that the car is at or bound for, the one that it came from, the ticks at which it is halfway and at
// which it arrives or may leave, its direction, and the ids plus one of those who get out and in next.
// Added up: the riders, their wishes, a bit for each stop at which someone waits, and the bids to get out and in.
// Imports: lib/atomics, lib/records, spatial/map

// The bits of LIFT_WISHES.
const WISH_OUT = 1u;
const WISH_DOWN = 2u;
const WISH_UP = 4u;

// The words of a stop's queue. Tickets count in 16 bits. Those who join in one round share a ticket, and go by id.
/// The next ticket, and the one at the head. The high half of the first is how many asked to join in the last round.
const QUEUE_NEXT = 0u;
const QUEUE_HEAD = 1u;
/// Added up: how many have joined, with how many have asked to in its high half; and the inverse of the least rank of
/// anyone who waits.
const QUEUE_JOINED = 2u;
const QUEUE_FIRST = 3u;
const TICKET = 0xffffu;

struct Pad {
    line: vec4f,
    anchor: vec2f,
    lift: u32,
    stop: u32,
    rides: vec3u,
    is_car: bool,
}

fn pad_word(pad: u32, word: u32) -> u32 {
    return map_word(config.pads_at + pad * PAD_WORDS + word);
}

fn load_pad(pad: u32) -> Pad {
    let at = config.pads_at + pad * PAD_WORDS;
    let place = map_four(at + PAD_ANCHOR);
    let rides = map_four(at + PAD_RIDES);
    return Pad(bitcast<vec4f>(map_four(at + PAD_LINE)), bitcast<vec2f>(place.xy), place.z, place.w, rides.xyz, rides.w == 1u);
}

struct Lift {
    /// The address of its record.
    at: u32,
    stops: u32,
    capacity: u32,
    /// Each stop has a pad at its door, and then its car.
    first_pad: u32,
}

fn load_lift(copy: u32, lift: u32) -> Lift {
    let words = map_four(config.lifts_at + 4u * lift);
    return Lift(world_record(copy) + words.x, words.y, words.z, words.w);
}

fn lift_word(lift: Lift, word: u32) -> u32 {
    return atomic_word(lift.at + word);
}

fn door_pad(lift: Lift, stop: u32) -> u32 {
    return lift.first_pad + 2u * stop;
}

fn car_pad(lift: Lift, stop: u32) -> u32 {
    return door_pad(lift, stop) + 1u;
}

fn lift_queue(lift: Lift, stop: u32) -> u32 {
    return lift.at + LIFT_QUEUES + LIFT_QUEUE_WORDS * stop;
}

/// For `atomicMax`: the least rank wins, and then the least id. It is never 0.
fn bid_for_lift(rank: u32, id: u32) -> u32 {
    return ~((min(rank, 254u) << 24u) | id);
}

/// 1 + the id that has won, or 0 if there was no bid.
fn winner_of(bid: u32) -> u32 {
    return select((~bid & NO_PARTNER) + 1u, 0u, bid == 0u);
}
