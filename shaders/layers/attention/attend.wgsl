// Each thinker takes in the waypoints and the agents in its sight, and forgets those that it has not seen for a while
// (Paige 2020, 6.2.2).
// Reads: the map, those seen and their minds. Writes: the agent's own ties, impressions, recall and visits.
// Imports: generated/rules, layers/attention/impressions, layers/attention/looks, layers/exploration/recall
// Imports: lib/agent, lib/common, lib/subject, lib/thinker, lib/tie_eviction, lib/ties, stats/tallies

/// Clears CAUGHT_EYE and NOTICED for agents that have not been seen lately. The tie itself stays.
fn faded(impressions: vec4u, records: vec4u) -> vec4u {
    return select(impressions, impressions & vec4u(TOLD | MET), seconds_unseen(records) > vec4u(REMEMBERED));
}

fn verdict_on_seen(me: Agent, thinker: u32, n: u32) -> Verdict {
    if GLANCES {
        let bits = due.thinkers[thinker].bid >> (2u * n);
        return Verdict((bits & 1u) != 0u, (bits & 2u) != 0u);
    }
    return judge_seen(me, thinker, n);
}

fn attend_to_agents(me: Agent, thinker: u32) {
    let records = tie_records(me.index);
    var impressions = impressions_of(me.index);
    impressions = Eight(faded(impressions.low, records.low), faded(impressions.high, records.high));
    for (var n = 0u; n < looked_over(me, thinker); n++) {
        let id = unpack_seen(due.thinkers[thinker].seen[n]).id;
        var slots = slots_of(me.index, id);
        let impression = word_in(impressions, slots);
        if (impression & (CAUGHT_EYE | NOTICED)) != 0u {
            continue;
        }
        let verdict = verdict_on_seen(me, thinker, n);
        if verdict.fault {
            tally_for(me, fault_counter(rules.is_worth_a_look_faults));
        }
        if verdict.holds && slots == 0u {
            slots = admit_stranger(me.index, id, 0.0);
        }
        impressions = with_word_in(impressions, slots, impression | select(0u, CAUGHT_EYE, verdict.holds));
    }
    set_impressions(me.index, impressions);
}

@compute @workgroup_size(WORKGROUP)
fn attend(thread: Thread) {
    let n = thread_index(thread);
    if n >= due.count {
        return;
    }
    let me = load_thinker(n);
    if HAS_WAYPOINTS {
        attend_to_waypoints(me);
    }
    if ATTENDS {
        attend_to_agents(me, n);
    }
}
