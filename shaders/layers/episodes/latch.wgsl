// Begins an episode when an intensity passes its threshold, and ends it when its time is up (Moody5, III-A.3).
// Imports: generated/mind, generated/rules, layers/episodes/episodes, lib/common, lib/records

fn in_episode(mind: Mind, episode: u32) -> Mind {
    var latched = mind;
    latched.episode = episode;
    latched.episode_ends = clock.tick + rules.episodes.lasts;
    latched.upset |= u32(episode == IN_FEAR || episode == IN_DISGUST);
    return latched;
}

/// While one episode lasts no other can begin, and at its end every intensity is reset to 0.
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
