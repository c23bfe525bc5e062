// What the scenario says of quirks.

struct QuirkRule {
    /// 1 + the index of the episode that the quirk starts, or 0 for none.
    episode: u32,
    /// Bit masks: the goals that the quirk assigns, and the doors that it avoids.
    goals: u32,
    avoids: u32,
    lasts: u32,
}
