// A body's goal word: where the mind has sent it, and how far it has got.

const GOAL_INDEX = 0x00ffffffu;
const GOAL_KIND = 0x03000000u;
const NO_GOAL = 0u;
const TO_SPOT = 0x01000000u;
const TO_AREA = 0x02000000u;
const TO_POINT = 0x03000000u;

const ARRIVED = 0x04000000u;
/// For a spot: the straight line to it is clear. For a point: the body is to stand right on it.
const DIRECT = 0x08000000u;
/// The body leaves the world on arrival. GONE is then set, and the next sort drops the body.
const EXIT = 0x10000000u;
/// GOAL_INDEX holds a region, not a spot: the body is on its way to a point in that region.
const ROUGH = 0x40000000u;
/// The body must first pass through the doors listed in its `hop`: a byte each, lowest first, and 0xff for none.
const BY_DOORS = 0x80000000u;

/// For a point: the body is in a queue, and keeps behind those who walk ahead of it. It is a bit of GOAL_INDEX.
const IN_FILE = 0x100u;

/// The whole goal word of a body that is inside a ride. Its position is kept as the point of that goal.
const ABOARD = TO_POINT | ARRIVED | GOAL_INDEX;

fn is_aboard(goal: u32) -> bool {
    return TAKES_BATCHES && goal == ABOARD;
}

fn is_walking(goal: u32) -> bool {
    return (goal & GOAL_KIND) != NO_GOAL && (goal & ARRIVED) == 0u;
}

fn destination_of(goal: u32) -> u32 {
    return goal & (GOAL_KIND | GOAL_INDEX | ROUGH);
}

fn same_goal(a: u32, b: u32) -> bool {
    return destination_of(a ^ b) == 0u;
}
