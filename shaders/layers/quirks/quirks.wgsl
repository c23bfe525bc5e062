// Quirks, the latch of episodes, and dialogue (Moody5, III-A.3, A.4 and C). They follow an agent's events.

fn in_episode(mind: Mind, episode: u32) -> Mind {
    var latched = mind;
    latched.episode = episode;
    latched.episode_ends = clock.tick + rules.purpose.episode;
    latched.upset |= u32(episode == IN_FEAR || episode == IN_DISGUST);
    return latched;
}

/// While one episode lasts no other can begin, and at its end every intensity is gone.
fn after_latch(mind: Mind) -> Mind {
    var later = mind;
    if mind.episode != 0u {
        if clock.tick >= mind.episode_ends {
            later.episode = 0u;
            later.intensity_0 = 0.0;
            later.intensity_1 = 0.0;
            later.intensity_2 = 0.0;
            later.intensity_3 = 0.0;
            later.intensity_4 = 0.0;
        }
        return later;
    }
    let over = mat2x3f(mind.intensity_0, mind.intensity_1, mind.intensity_2, mind.intensity_3, mind.intensity_4, 0.0) - thresholds_of(mind);
    let furthest = greatest_of(over);
    if over[furthest / 3u][furthest % 3u] > 1e-5 {
        later = in_episode(mind, furthest + 1u);
    }
    return later;
}

/// A quirk that is set off forces its episode, even over another.
fn after_quirks(me: Agent) -> Mind {
    var mind = me.mind;
    for (var quirk = 0u; quirk < QUIRKS; quirk++) {
        let bit = 1u << quirk;
        if ((mind.quirks | mind.roused) & bit) == 0u {
            continue;
        }
        let verdict = quirk_holds(quirk, me, Subject(), stream_key(me.key, STREAM_OUTCOME, clock.tick));
        if verdict.fault {
            tally_for(me, event_counter(config.events + config.filters + 3u + REACTIONS + quirk));
        }
        let is_set_off = (mind.quirks & bit) != 0u && (verdict.holds || (mind.triggers & bit) != 0u);
        if is_set_off {
            set_mind_word(me.index, QUIRK_ENDS_WORD + quirk, clock.tick + rules.quirks[quirk].lasts);
        }
        if is_set_off && (mind.roused & bit) == 0u {
            if rules.quirks[quirk].episode != 0u {
                mind = in_episode(mind, rules.quirks[quirk].episode);
            }
            mind.assigned |= rules.quirks[quirk].goals;
            mind.upset = 1u;
            mind.roused |= bit;
        } else if !is_set_off && clock.tick >= mind_word(me.index, QUIRK_ENDS_WORD + quirk) {
            mind.roused &= ~bit;
        }
    }
    if HAS_DOORS && doors_avoided(mind) != doors_avoided(me.mind) {
        set_mind_word(me.index, PLANNED_WORD, NONE);
    }
    mind.triggers = 0u;
    return mind;
}

/// The number of the answer that it has been given, if that is one of its node's; or BEGIN; or 0.
fn answer_given(mind: Mind) -> u32 {
    let answer = u32(clamp(mind.answer, 0.0, f32(BEGIN + 1u)));
    if answer == BEGIN {
        return select(0u, BEGIN, rules.groups[mind.group].opening != 0u);
    }
    return select(0u, answer, mind.node != 0u && answer <= rules.nodes[max(mind.node, 1u) - 1u].answers);
}

/// The event that holds its effects, or NONE.
fn event_of_answer(mind: Mind) -> u32 {
    let answer = answer_given(mind);
    if !TALKS || answer == 0u || answer == BEGIN {
        return NONE;
    }
    return rules.nodes[mind.node - 1u].events[answer - 1u];
}

/// What it says next depends on the episode that the answer has left it in.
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
    if later.node != 0u && ((rules.nodes[later.node - 1u].moods >> mind.episode) & 1u) == 0u {
        later.node = rules.nodes[later.node - 1u].otherwise;
    }
    later.node_episode = mind.episode;
    later.answered_node = mind.node;
    later.answered = answer % BEGIN;
    later.talked_at = clock.tick;
    return later;
}

/// It stores what it changes.
fn stir(agent: Agent) -> Mind {
    var me = agent;
    if HAS_EPISODES {
        me.mind = after_quirks(me);
        me.mind = after_latch(me.mind);
        store_episode(me.index, me.mind);
    }
    if TALKS && me.mind.answer != 0.0 {
        me.mind = after_answer(me.mind);
        store_talk(me.index, me.mind);
    }
    return me.mind;
}
