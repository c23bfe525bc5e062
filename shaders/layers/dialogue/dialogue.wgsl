// Moves an agent's dialogue on when it has been given an answer (Moody5, III-C).
// Imports: generated/mind, generated/rules, lib/records

/// The answer that the agent has been given: the number of one of its node's answers, BEGIN, or 0 if none is valid.
fn answer_given(mind: Mind) -> u32 {
    let answer = u32(clamp(mind.answer, 0.0, f32(BEGIN + 1u)));
    if answer == BEGIN {
        return select(0u, BEGIN, rules.groups[mind.group].opening != 0u);
    }
    return select(0u, answer, mind.node != 0u && answer <= rules.nodes[max(mind.node, 1u) - 1u].answers);
}

/// The event that holds the given answer's effects, or NONE.
fn event_of_answer(mind: Mind) -> u32 {
    let answer = answer_given(mind);
    if !TALKS || answer == 0u || answer == BEGIN {
        return NONE;
    }
    return rules.nodes[mind.node - 1u].events[answer - 1u];
}

/// Moves to the next node, which may depend on the episode that the answer has left the agent in.
fn after_answer(mind: Mind) -> Mind {
    var later = mind;
    later.answer = 0.0;
    let answer = answer_given(mind);
    if answer == 0u {
        return later;
    }
    later.node = rules.groups[mind.group].opening;
    if answer != BEGIN {
        later.node = rules.nodes[mind.node - 1u].next[answer - 1u];
    }
    if later.node != 0u && ((rules.nodes[later.node - 1u].episodes >> mind.episode) & 1u) == 0u {
        later.node = rules.nodes[later.node - 1u].otherwise;
    }
    later.node_episode = mind.episode;
    later.answered_node = mind.node;
    later.answered = answer % BEGIN;
    later.talked_at = clock.tick;
    return later;
}
