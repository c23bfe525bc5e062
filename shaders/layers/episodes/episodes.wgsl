// Episodes of one emotion (Garavaglia et al., Moody5, III-A.3 and 5).
// Intensities and thresholds are in the order joy, sadness, fear, anger, disgust.
// Imports: generated/mind, layers/emotion/state, lib/records

// Values of `Mind.episode`, where 0 is no episode.
const IN_JOY = 1u;
const IN_SADNESS = 2u;
const IN_FEAR = 3u;
const IN_ANGER = 4u;
const IN_DISGUST = 5u;

/// Maps the lower, middle and upper thirds of a trait to the paper's -1, 0 and 1.
fn third_of(value: f32) -> f32 {
    return f32(value > 2.0 / 3.0) - f32(value < 1.0 / 3.0);
}

/// The emotion that an episode latches, at full strength. Sadness is distress, and disgust is hate.
fn feeling_of_episode(episode: u32) -> Feeling {
    let is_in = vec4f(vec4u(episode) == vec4u(IN_SADNESS, IN_FEAR, IN_ANGER, IN_DISGUST));
    return Feeling(f32(episode == IN_JOY) - is_in.x, -is_in.y, 0.0, -is_in.z, -is_in.w, 0.0);
}

/// With emotions an agent stores no intensities: each is an emotion on another scale.
fn intensities_of(mind: Mind) -> mat2x3f {
    if HAS_EMOTIONS {
        let pairs = mat2x3f(mind.emotion_0, -mind.emotion_0, -mind.emotion_1, -mind.emotion_3, -mind.emotion_4, 0.0);
        return bright(pairs) * FULL_INTENSITY;
    }
    return mat2x3f(mind.intensity_0, mind.intensity_1, mind.intensity_2, mind.intensity_3, mind.intensity_4, 0.0);
}

/// As an `add` effect does, this first cancels the opposite emotion.
fn with_intensity_added(mind: Mind, episode: u32, amount: f32) -> Mind {
    if HAS_EMOTIONS {
        return with_emotion(mind, emotion_of(mind) + feeling_of_episode(episode) * (amount / FULL_INTENSITY));
    }
    var later = mind;
    later.intensity_0 += select(0.0, amount, episode == IN_JOY);
    later.intensity_1 += select(0.0, amount, episode == IN_SADNESS);
    later.intensity_2 += select(0.0, amount, episode == IN_FEAR);
    later.intensity_3 += select(0.0, amount, episode == IN_ANGER);
    later.intensity_4 += select(0.0, amount, episode == IN_DISGUST);
    return later;
}

/// The agent's fear and its anger, where 1 is full. An episode counts as at least full.
fn fear_and_anger(mind: Mind) -> vec2f {
    let intensities = intensities_of(mind);
    return max(vec2f(intensities[0].z, intensities[1].x) / FULL_INTENSITY, vec2f(vec2u(mind.episode) == vec2u(IN_FEAR, IN_ANGER)));
}

fn chance_in_episode(mind: Mind, chance: f32) -> f32 {
    return saturate(chance) * select(select(1.0, 0.5, mind.episode == IN_ANGER), 2.0, mind.episode == IN_JOY);
}

fn seconds_in_episode(mind: Mind, seconds: f32) -> f32 {
    return seconds * select(1.0, 2.0, mind.episode == IN_SADNESS);
}

/// The emotion that the face shows. An episode dominates it.
fn shown_by(mind: Mind) -> Feeling {
    return within(within(emotion_of(mind), 1.0) * select(0.2, 1.0, mind.episode == 0u) + feeling_of_episode(mind.episode), 1.0);
}
