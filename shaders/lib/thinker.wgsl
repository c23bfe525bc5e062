// What the mind's passes hand on to each other about an agent that thinks this tick.

/// A neighbour in sight.
struct Seen {
    id: u32,
    /// Whether there is a tie to it.
    known: bool,
    distance: f32,
    /// In the 16 bits that a tie keeps it in.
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
    /// Its body's slot, its index, and where it stands after this tick's move.
    who: vec4u,
    /// Handed from one pass to the next: a transaction's claims and bid, then a signal, and then a choice.
    note: vec4u,
    nearby: f32,
    seen_count: u32,
    spare: vec2u,
    /// Nearest first.
    seen: array<vec2u, SEEN_SLOTS>,
}
