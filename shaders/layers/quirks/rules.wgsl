// What the scenario says of quirks.

struct QuirkRule {
    /// Plus one, or 0.
    episode: u32,
    /// Bits.
    goals: u32,
    avoids: u32,
    lasts: u32,
}
