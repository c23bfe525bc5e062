// Decides whom each thinker finds worth a look, if that depends on the others' ties. `attend` changes ties, so it cannot
// read another agent's.
// Reads: those seen, their minds and their ties. Writes: the thinker's record.
// Imports: layers/attention/looks
// Imports: lib/agent, lib/common

@compute @workgroup_size(WORKGROUP)
fn glance(thread: Thread) {
    let thinker = thread_index(thread);
    if thinker >= due.count {
        return;
    }
    let me = load_thinker(thinker);
    var verdicts = 0u;
    for (var n = 0u; n < looked_over(me, thinker); n++) {
        let verdict = judge_seen(me, thinker, n);
        verdicts |= (u32(verdict.holds) | (u32(verdict.fault) << 1u)) << (2u * n);
    }
    due.thinkers[thinker].bid = verdicts;
}
