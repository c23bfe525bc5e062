// A ring buffer of what happens to the first watched agent, for the host to read. The same code runs whether or not any
// agent is watched, so watching cannot change a run.
// Imports: lib/atomics, lib/common, lib/records, stats/event_log

/// Indices of agents, or NONE.
@group(0) @binding(13) var<uniform> watched: Eight;

/// `kind` is a DIARY_ constant, `what` an action, an event or a kind of signal, and `who` an id or NONE.
/// Most kinds go to the event log too, for every agent.
fn write_diary(index: u32, kind: u32, what: u32, who: u32) {
    if ((EVENTS_OF_DIARY >> kind) & 1u) == 1u {
        log_event(index, kind, what, 0u, who);
    }
    if index == watched.low.x {
        let at = config.diary_at + 1u + 2u * (atomicAdd(&atomics[config.diary_at], 1u) % DIARY_ENTRIES);
        set_atomic_word(at, (clock.tick << DIARY_TICK_SHIFT) | (kind << 8u) | what);
        set_atomic_word(at + 1u, who);
    }
}
