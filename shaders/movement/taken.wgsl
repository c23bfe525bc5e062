// A body that a program has taken over. It takes no steps of its own, and has no use for its `gait`. That word holds
// the flag TAKEN, and the body's velocity since the last tick: how far it has been moved, over the length of a tick.

/// The sign of the speed in `gait`, which a walker's speed never has.
const TAKEN = 0x8000u;

fn is_taken(gait: u32) -> bool {
    return ORDERS && (gait & TAKEN) != 0u;
}

/// `velocity` is a fraction of MAX_SPEED. Its x gives up its lowest bit to make room for the flag.
fn taken_gait(velocity: vec2f) -> u32 {
    let both = pack2x16snorm(velocity);
    return (both & 0xffff0000u) | TAKEN | ((both & 0xffffu) >> 1u);
}

fn taken_velocity(gait: u32) -> vec2f {
    return unpack2x16snorm((gait & 0xffff0000u) | ((gait & 0x7fffu) << 1u));
}
