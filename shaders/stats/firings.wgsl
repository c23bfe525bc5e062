// When each event has fired in the one copy that the host listens to, since the host last cleared these words. Nothing
// in the simulation reads them, and if nobody listens they are not written.
//
// They follow the count of arrivals. The first is that copy's number plus one. Then each event has FIRING_WORDS.
// Imports: lib/atomics, lib/records

fn note_firing(event: u32, copy: u32) {
    let listened_at = config.entered_at + 1u;
    if atomic_word(listened_at) == copy + 1u {
        let at = listened_at + 1u + event * FIRING_WORDS;
        // The first firing's tick, the last one's, and their count.
        if atomicAdd(&atomics[at + 2u], 1u) == 0u {
            set_atomic_word(at, clock.tick);
        }
        set_atomic_word(at + 1u, clock.tick);
    }
}
