// The scenario's `looks_at`, for the agents in a thinker's sight.
// Imports: generated/is_worth_a_look, layers/attention/impressions
// Imports: lib/agent, lib/common, lib/subject, lib/thinker

/// How many of those in its sight a thinker considers.
fn looked_over(me: Agent, thinker: u32) -> u32 {
    return select(due.thinkers[thinker].seen_count, 0u, is_looking(me.mind));
}

fn judge_seen(me: Agent, thinker: u32, n: u32) -> Verdict {
    let id = unpack_seen(due.thinkers[thinker].seen[n]).id;
    return is_worth_a_look(0u, me, seen_subject(me, thinker, n), mix_in(stream_key(me.key, STREAM_LOOK, 0u), id));
}
