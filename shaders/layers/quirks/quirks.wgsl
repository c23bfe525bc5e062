// Sets off an agent's quirks, and lets them wear off (Moody5, III-A.4).
// Imports: generated/mind, generated/quirk_holds, generated/rules, layers/episodes/latch, layers/quirks/avoidance
// Imports: lib/agent, lib/common, lib/records, lib/subject, stats/tallies

/// A quirk that is set off starts its episode, even if another episode is under way.
fn after_quirks(me: Agent) -> Mind {
    var mind = me.mind;
    for (var quirk = 0u; quirk < QUIRKS; quirk++) {
        let bit = 1u << quirk;
        if ((mind.quirks | mind.active_quirks) & bit) == 0u {
            continue;
        }
        let verdict = quirk_holds(quirk, me, Subject(), stream_key(me.key, STREAM_OUTCOME, clock.tick));
        if verdict.fault {
            tally_for(me, fault_counter(rules.quirk_holds_faults + quirk));
        }
        let is_set_off = (mind.quirks & bit) != 0u && (verdict.holds || (mind.triggers & bit) != 0u);
        if is_set_off {
            set_quirk_ends_word(me.index, quirk, clock.tick + rules.quirks[quirk].lasts);
        }
        if HAS_EMOTIONS && is_set_off && feared_word(me.index, quirk) != 0u {
            mind.threat = feared_word(me.index, quirk);
        }
        if is_set_off && (mind.active_quirks & bit) == 0u {
            if rules.quirks[quirk].episode != 0u {
                mind = in_episode(mind, rules.quirks[quirk].episode);
            }
            mind.assigned |= rules.quirks[quirk].goals;
            mind.upset = 1u;
            mind.active_quirks |= bit;
        } else if !is_set_off && clock.tick >= quirk_ends_word(me.index, quirk) {
            mind.active_quirks &= ~bit;
        }
    }
    if HAS_DOORS && doors_avoided(mind) != doors_avoided(me.mind) {
        set_planned(me.index, NONE);
    }
    mind.triggers = 0u;
    return mind;
}
