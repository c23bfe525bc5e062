// When an event happens. One with only a condition is always due, and has a flag that remembers whether it held.
// Imports: lib/records

/// For one that is asked once in `window` ticks.
fn is_due(rule: EventRule, window: u32) -> bool {
    return clock.tick >= rule.first && (clock.tick - rule.first) % rule.period < window;
}

fn with_flag(flags: u32, rule: EventRule, holds: bool) -> u32 {
    return select(flags & ~rule.flag, flags | rule.flag, holds);
}
