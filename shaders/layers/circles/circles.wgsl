// What an agent knew of each of its circles at its last think, as one word for each label of ties.
// Imports: generated/mind, lib/agent

struct Circle {
    /// In metres, between the two members in the world who are farthest apart.
    spread: f32,
    /// How many other members are in the world.
    present: f32,
    /// Whether there is such a member, and nobody is on an action of their own.
    is_together: bool,
}

/// The spread is a float without its lowest five bits, which hold the rest.
fn pack_circle(circle: Circle) -> u32 {
    return (bitcast<u32>(circle.spread) & ~31u) | (u32(circle.present) << 1u) | u32(circle.is_together);
}

fn circle_of(me: Agent, label: u32) -> Circle {
    let word = circles_word(me.index, label);
    return Circle(bitcast<f32>(word & ~31u), f32((word >> 1u) & 15u), (word & 1u) == 1u);
}
