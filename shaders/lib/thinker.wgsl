// The record that passes hand on to each other for a thinker: an agent that thinks this tick.
// Imports: lib/records

/// A neighbour in sight.
struct Seen {
    id: u32,
    /// Whether the agent has a tie to this neighbour.
    known: bool,
    distance: f32,
    /// 16 bits, as in a tie's record.
    perception: u32,
}

fn pack_seen(seen: Seen) -> vec2u {
    let away = pack2x16unorm(vec2f(0.0, seen.distance / config.sight));
    return vec2u(seen.id * 2u + u32(seen.known), away | seen.perception);
}

fn unpack_seen(words: vec2u) -> Seen {
    return Seen(words.x / 2u, (words.x & 1u) == 1u, unpack2x16unorm(words.y).y * config.sight, words.y & 0xffffu);
}

struct Thinker {
    /// The body's slot, the agent's index, and its position after this tick's move. They are one vector so that they
    /// take one load.
    who: vec4u,
    /// From `decide` to `act`: the action to begin, or NO_ACTION; its subject; and how long it takes. Before `decide`,
    /// `subject` is the waypoint that the agent has just reached.
    action: u32,
    subject: u32,
    seconds: f32,
    /// From `react` and `compact_choosers` to `decide`: the action that a reaction or an order calls for, or NONE.
    /// From `propose` to `commit`: the reason why the agent gives up.
    called: u32,
    /// From `sense`: how many others are in sight, and how many of them are in `seen`.
    nearby: f32,
    seen_count: u32,
    /// From `propose` to `commit`: the claim word of the partner or the spot, or NONE; and the agent's bid. From
    /// `glance` to `attend`, `bid` holds a `Verdict` of two bits for each of `seen`. From `decide` to `act`, where
    /// `bid` is the tick's complement, `claim` is the action that the agent would have chosen if it had a route.
    claim: u32,
    bid: u32,
    /// Nearest first.
    seen: array<vec2u, SEEN_SLOTS>,
}
