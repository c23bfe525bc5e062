// The list of what has happened to every agent, which a program takes with `events`. It is the number of events as two
// words, low word first, and then the entries. Events that find it full are only counted.
// The same code runs whether or not a run keeps the list, so keeping it cannot change a run.
// Imports: lib/atomics, lib/records

var<private> is_between_ticks: bool;

/// A kernel that runs between ticks calls this first, since the clock already shows the next one.
fn log_between_ticks() {
    is_between_ticks = true;
}

/// `kind` is an EVENT_ constant, which says what the other arguments hold. `what` has at most 8 bits, and `detail` 24.
fn log_event(index: u32, kind: u32, what: u32, detail: u32, subject: u32) {
    if config.event_capacity == 0u {
        return;
    }
    let n = atomicAdd(&atomics[config.event_log_at], 1u);
    let wraps = atomicAdd(&atomics[config.event_log_at + 1u], u32(n == NONE));
    if n < config.event_capacity && wraps == 0u {
        let at = config.event_log_at + 2u + n * EVENT_WORDS;
        set_atomic_word(at, clock.tick - u32(is_between_ticks));
        set_atomic_word(at + 1u, index | (kind << 24u) | select(0u, BETWEEN_TICKS, is_between_ticks));
        set_atomic_word(at + 2u, what | (detail << 8u));
        set_atomic_word(at + 3u, subject);
    }
}
