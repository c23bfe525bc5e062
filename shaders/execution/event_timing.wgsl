// When an event happens. An event with only a condition is always due, and a flag records whether the condition held
// last time, so that it fires only when the condition becomes true.
// Imports: lib/records

/// The event stays due for `window` ticks, for a caller that tests it once in that many.
fn is_due(rule: EventRule, window: u32) -> bool {
    return clock.tick >= rule.first && (clock.tick - rule.first) % rule.period < window;
}

fn with_flag(flags: u32, rule: EventRule, holds: bool) -> u32 {
    return select(flags & ~rule.flag, flags | rule.flag, holds);
}
