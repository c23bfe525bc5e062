// The intensity at which each episode begins (Moody5, III-A.3).
// Imports: generated/episode_thresholds, layers/emotion/state, layers/episodes/episodes, lib/agent, lib/subject

/// The scenario's thresholds for an agent of average traits. `episode_thresholds` is generated.
struct Thresholds {
    joy: f32,
    sadness: f32,
    fear: f32,
    anger: f32,
    disgust: f32,
    fault: bool,
}

fn usual_thresholds(me: Agent) -> Thresholds {
    return episode_thresholds(0u, me, Subject(), me.key);
}

/// Each trait that affects a threshold moves it by 20%.
fn thresholds_of(me: Agent) -> mat2x3f {
    let usual = usual_thresholds(me);
    let all = 1.0 - 0.2 * third_of(me.mind.neuroticism);
    let hostile = all + 0.2 * third_of(me.mind.agreeableness);
    let factors = mat2x3f(all - 0.2 * third_of(me.mind.extraversion), all, all, hostile, hostile, all);
    return times(factors, mat2x3f(usual.joy, usual.sadness, usual.fear, usual.anger, usual.disgust, MOST_INTENSE));
}
