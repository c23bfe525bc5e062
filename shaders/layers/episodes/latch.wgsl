// Begins an episode when an intensity passes its threshold, and ends it when its time is up (Moody5, III-A.3).
// With emotions, an episode also keeps its emotion from fading.
// Imports: generated/mind, generated/rules, layers/emotion/state, layers/episodes/episodes, layers/episodes/thresholds
// Imports: lib/agent, lib/common, lib/records, spatial/sheets, stats/tallies

/// The emotion that a quirk gives an agent for as long as it forces an episode.
const FORCED = 1.5;
/// In metres: fear that has no known cause is of something this far ahead.
const AHEAD = 1.0;

fn in_episode(mind: Mind, episode: u32) -> Mind {
    var latched = mind;
    latched.episode = episode;
    latched.episode_ends = clock.tick + rules.episodes.lasts;
    latched.upset |= u32(episode == IN_FEAR || episode == IN_DISGUST);
    // So that it chooses between fight and flight again.
    latched.in_combat &= u32(episode != IN_FEAR && episode != IN_ANGER);
    return latched;
}

/// The paper resets every intensity. Emotions fade by themselves, so of those only the episode's own is spent.
fn after_episode(mind: Mind) -> Mind {
    var later = mind;
    if HAS_EMOTIONS {
        let latched = feeling_of_episode(mind.episode);
        later = with_emotion(mind, emotion_of(mind) - times(latched, bright(times(latched, emotion_of(mind)))));
    }
    later.episode = 0u;
    later.intensity_0 = 0.0;
    later.intensity_1 = 0.0;
    later.intensity_2 = 0.0;
    later.intensity_3 = 0.0;
    later.intensity_4 = 0.0;
    return later;
}

fn is_forced(mind: Mind) -> bool {
    var forced = false;
    for (var quirk = 0u; quirk < QUIRKS; quirk++) {
        forced |= ((mind.active_quirks >> quirk) & 1u) == 1u && rules.quirks[quirk].episode == mind.episode;
    }
    return forced;
}

/// Holds the episode's emotion at the agent's own threshold. Others catch a little less than that, so they begin an
/// episode only if their threshold is lower, and a crowd cannot pass one round for ever.
fn with_emotion_held(me: Agent) -> Mind {
    let threshold = thresholds_of(me)[(me.mind.episode - 1u) / 3u][(me.mind.episode - 1u) % 3u];
    let latched = feeling_of_episode(me.mind.episode);
    let least = max(threshold / FULL_INTENSITY, select(0.0, FORCED, is_forced(me.mind)));
    let emotion = emotion_of(me.mind);
    var mind = with_emotion(me.mind, emotion + latched * max(least - total(times(latched, emotion)), 0.0));
    if mind.episode == IN_FEAR && mind.threat == 0u {
        mind.threat = threat_at(kept_on_sheet(me.position, me.position + AHEAD * vector_in(moved[me.slot].direction)));
    }
    return mind;
}

/// While one episode lasts no other can begin.
fn after_latch(agent: Agent) -> Mind {
    var me = agent;
    if me.mind.episode != 0u && clock.tick >= me.mind.episode_ends {
        return after_episode(me.mind);
    }
    if usual_thresholds(me).fault {
        tally_for(me, fault_counter(rules.episode_thresholds_faults));
    }
    if me.mind.episode == 0u {
        let over = intensities_of(me.mind) - thresholds_of(me);
        let furthest = greatest_of(over);
        if over[furthest / 3u][furthest % 3u] > 1e-5 {
            me.mind = in_episode(me.mind, furthest + 1u);
        }
    }
    return me.mind;
}
