// Finds the agents of one copy for which a typed condition holds. `typed_formula` and the TYPED_ constants are generated.
// Reads: moved, minds, and whatever the condition names. Writes: wanted.
// Imports: lib/agent, lib/common, lib/records, lib/subject, perception/sight, probes/list_matches

@compute @workgroup_size(WORKGROUP)
fn match_formula(thread: Thread) {
    let share = share_of(thread, clock.live);
    for (var slot = share.first; slot < share.end; slot += WORKGROUP) {
        if is_present_in(slot, search.copy) {
            var me = load_agent(slot, index_of(search.copy, moved[slot].id), 0.0);
            if TYPED_READS_NEARBY {
                me.nearby = count_nearby(me);
            }
            if includes(TYPED_GROUPS, me.mind) && typed_formula(0u, me, somewhere(0u, 0.0), me.key) != 0.0 {
                atomicOr(&wanted[me.id / 32u], 1u << (me.id % 32u));
            }
        }
    }
}
