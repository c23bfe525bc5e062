// Moves an agent's dialogue on when it has been given an answer (Moody5, III-C).
// Imports: generated/dialogue_holds, generated/mind, generated/rules, layers/dialogue/rules, lib/agent, lib/common
// Imports: lib/records, lib/subject, stats/event_log, stats/tallies

/// The answer that the agent has been given: the number of one of its node's answers, BEGIN, or 0 if none is valid.
fn answer_given(mind: Mind) -> u32 {
    let answer = u32(clamp(mind.answer, 0.0, f32(BEGIN + 1u)));
    if answer == BEGIN {
        return select(0u, BEGIN, rules.groups[mind.group].opening != 0u);
    }
    let exists = mind.node != 0u && answer <= rules.nodes[max(mind.node, 1u) - 1u].answers;
    return select(0u, answer, exists && (((2u * mind.withheld) >> (answer % 32u)) & 1u) == 0u);
}

/// The event that holds the given answer's effects, or NONE.
fn event_of_answer(mind: Mind) -> u32 {
    let answer = answer_given(mind);
    if !TALKS || answer == 0u || answer == BEGIN {
        return NONE;
    }
    return extractBits(rules.nodes[mind.node - 1u].events, 8u * (answer - 1u), 8u) - 1u;
}

/// The bits of a node's `tested` whose conditions do not hold.
fn failed_tests(me: Agent, node: NodeRule) -> u32 {
    var failed = 0u;
    var test = node.first_test;
    for (var rest = node.tested; BRANCHES && rest != 0u; rest &= rest - 1u) {
        var it = Subject();
        if HAS_PARTNERS && node.partner != NONE {
            it = agent_subject(me, node.partner);
        }
        let verdict = dialogue_holds(test, me, it, stream_key(me.key, STREAM_OUTCOME, clock.tick));
        if verdict.fault {
            tally_for(me, fault_counter(rules.dialogue_holds_faults + test));
        }
        failed |= u32(!verdict.holds) << firstTrailingBit(rest);
        test++;
    }
    return failed;
}

/// Moves to the next node, which may depend on the state that the answer has left the agent in.
fn after_answer(me: Agent) -> Mind {
    var later = me.mind;
    later.answer = 0.0;
    let answer = answer_given(me.mind);
    if answer == 0u {
        return later;
    }
    later.node = rules.groups[me.mind.group].opening;
    if answer != BEGIN {
        later.node = extractBits(rules.nodes[me.mind.node - 1u].next, 8u * (answer - 1u), 8u);
    }
    // The loader refuses a circle of `otherwise`.
    while later.node != 0u {
        let node = rules.nodes[later.node - 1u];
        let failed = failed_tests(me, node);
        later.withheld = failed >> 1u;
        if ((node.episodes >> me.mind.episode) & ~failed & 1u) == 1u {
            break;
        }
        later.node = node.otherwise;
    }
    later.node_episode = me.mind.episode;
    later.answered_node = me.mind.node;
    later.answered = answer % BEGIN;
    later.talked_at = clock.tick;
    if later.node != 0u {
        log_event(me.index, EVENT_LINE, later.node - 1u, later.node_episode, rules.nodes[later.node - 1u].partner);
    }
    return later;
}
