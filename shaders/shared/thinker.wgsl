// What the mind's passes hand on to each other about an agent that thinks this tick.

/// A neighbour in sight.
struct Seen {
    /// With SEEN_KNOWN if there is a tie to it.
    id: u32,
    /// Its distance as a share of `sight`, and below that the perception of it: 16 bits each.
    regard: u32,
}

const SEEN_KNOWN = 0x80000000u;

/// What a decider hands to the executor.
struct Choice {
    /// NO_ACTION to carry on as before.
    action: u32,
    subject: u32,
    seconds: f32,
    worth: f32,
}

struct Thinker {
    slot: u32,
    index: u32,
    nearby: f32,
    seen_count: u32,
    choice: Choice,
    /// Nearest first.
    seen: array<Seen, SEEN_SLOTS>,
}
