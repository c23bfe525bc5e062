// Episodes of one emotion (Garavaglia et al., Moody5, III-A.3 and 5).
// Intensities and thresholds are in the order joy, sadness, fear, anger, disgust.
// Imports: generated/mind, generated/rules, layers/emotion/state, lib/records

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

/// The threshold of each episode. Each trait that affects a threshold moves it by 20%.
fn thresholds_of(mind: Mind) -> mat2x3f {
    let all = 1.0 - 0.2 * third_of(mind.neuroticism);
    let hostile = all + 0.2 * third_of(mind.agreeableness);
    return mat2x3f(all - 0.2 * third_of(mind.extraversion), all, all, hostile, hostile, all) * rules.episodes.threshold;
}

fn chance_in_episode(mind: Mind, chance: f32) -> f32 {
    return saturate(chance) * select(select(1.0, 0.5, mind.episode == IN_ANGER), 2.0, mind.episode == IN_JOY);
}

fn seconds_in_episode(mind: Mind, seconds: f32) -> f32 {
    return seconds * select(1.0, 2.0, mind.episode == IN_SADNESS);
}

/// The emotion that the face shows. An episode dominates it, with sadness shown as distress and disgust as hate.
fn shown_by(mind: Mind) -> Feeling {
    let is_in = vec4f(vec4u(mind.episode) == vec4u(IN_SADNESS, IN_FEAR, IN_ANGER, IN_DISGUST));
    let episode = Feeling(f32(mind.episode == IN_JOY) - is_in.x, -is_in.y, 0.0, -is_in.z, -is_in.w, 0.0);
    return within(within(emotion_of(mind), 1.0) * select(0.2, 1.0, mind.episode == 0u) + episode, 1.0);
}
