// How emotion, mood, memory and traits change with time (BASIC, 4.3.2), as docs/emotions.md interprets it.
// Rates are per second.
// Imports: generated/mind, layers/emotion/appraise, layers/emotion/memories, layers/emotion/state, lib/agent
// Imports: lib/common, lib/records, lib/ties

/// The rates at which an average agent's mood moves towards a stronger emotion, and towards its memories.
const REFLECTING = 0.04;
const BROODING = 0.01;
/// Memories and traits change so slowly that they are updated only once in this many thinks.
const SLOW_THINKS = 8u;
/// The most that moods can move a trait. Since it is bounded, and the same for all, a crowd keeps its variety.
const DRIFT = 0.12;

/// The fraction of the gap that exponential decay at `rate` closes in `seconds`.
fn share_in(seconds: f32, rate: f32) -> f32 {
    return 1.0 - exp(-min(rate * seconds, 80.0));
}

/// How far a feeling exceeds or opposes the mood. A weaker feeling of the same sign gives 0, so it lowers no mood.
fn excess(feeling: Feeling, mood: Feeling) -> Feeling {
    let least = mood - bright(mood);
    let most = bright(mood);
    return feeling - Feeling(clamp(feeling[0], least[0], most[0]), clamp(feeling[1], least[1], most[1]));
}

/// Flushes tiny values to zero, before they become slow denormals.
fn tidied(feeling: Feeling) -> Feeling {
    return times(feeling, Feeling(step(vec3f(1e-6), abs(feeling[0])), step(vec3f(1e-6), abs(feeling[1]))));
}

fn regulation_of(mind: Mind) -> f32 {
    return 0.5 + mind.self_regulation;
}

/// Eq. 4.8 and 4.10. Emotion decays towards a fraction of the mood, and the mood towards zero.
fn after_time(mind: Mind, weights: Weights, seconds: f32) -> Mind {
    let emotion = emotion_of(mind);
    let mood = slow_mood_of(mind);
    let lability = exp2(min(weights.ffm_update, 8.0) * (mind.neuroticism + mind.openness - 1.0));
    let taken_up = excess(emotion, mood) * share_in(seconds, REFLECTING * 2.0 * mind.reflection * lability);
    let later = mood * (1.0 - share_in(seconds, weights.mood_reg * regulation_of(mind))) + taken_up;
    let faded = (mood * min(weights.mood_update, 1.0) - emotion) * share_in(seconds, weights.emotion_reg * regulation_of(mind));
    return with_slow_mood(with_emotion(mind, tidied(emotion + faded)), tidied(later));
}

/// Scales one packed field by `kept`. `draw` dithers the rounding, so that losses far below a grain still add up.
fn faded_at(triples: vec4u, shift: u32, kept: f32, draw: f32) -> vec4u {
    let grains = vec4f(grains_at(triples, shift));
    return (vec4u(vec4i(sign(grains) * floor(abs(grains) * kept + draw))) & vec4u(0x3ffu)) << vec4u(shift);
}

fn faded_triples(triples: vec4u, kept: f32, draw: f32) -> vec4u {
    return faded_at(triples, 0u, kept, draw) | faded_at(triples, 10u, kept, draw) | faded_at(triples, 20u, kept, draw);
}

/// Memories pull on the mood (eq. 4.9), and decay (eq. 4.10).
fn after_recalling(me: Agent, weights: Weights, seconds: f32) -> Mind {
    let recalled = overall_memory(me.index) * (min(weights.memory, 1.0) * me.mind.affective_experience);
    let kept = 1.0 - share_in(seconds, weights.memory_reg * regulation_of(me.mind));
    let draw = 0.999 * uniform_draw(clock.tick / (THINK_TICKS * SLOW_THINKS) * 0x9e3779b9u);
    let memories = &ties[everyone() + me.index];
    for (var half = 0u; half < at_runtime(2u); half++) {
        let four = array(memories.ids[half], memories.records[half]);
        if any((four[0] | four[1]) != vec4u()) {
            memories.ids[half] = faded_triples(four[0], kept, draw);
            memories.records[half] = faded_triples(four[1], kept, draw);
        }
    }
    let mood = slow_mood_of(me.mind);
    return with_slow_mood(me.mind, mood + excess(recalled, mood) * share_in(seconds, BROODING));
}

/// Eq. 4.5-4.7. Traits follow two slow moving averages: of the sum of the mood's pairs, and of their squares.
fn after_drift(mind: Mind, weights: Weights, seconds: f32) -> Mind {
    let mood = slow_mood_of(mind);
    let lived = vec2f(clamp(total(mood), -1.0, 1.0), min(total(times(mood, mood)), 1.0));
    let change = (lived - vec2f(mind.sweetened, mind.strained)) * share_in(seconds, weights.drift * 2.0 * mind.openness);
    var later = mind;
    later.sweetened += change.x;
    later.strained += change.y;
    later.openness += DRIFT * change.x;
    later.agreeableness += DRIFT * change.x;
    later.conscientiousness += DRIFT * dot(change, vec2f(0.67, 0.33));
    later.neuroticism += DRIFT * change.y;
    later.extraversion -= DRIFT * change.y;
    return later;
}

/// Projects the slow mood onto the PAD mood that formulas read. Only the change since the last projection is added,
/// since other things move the PAD mood too.
fn with_projection(mind: Mind) -> Mind {
    let mood = slow_mood_of(mind);
    let wanted = vec3f(weighed(mood, PLEASANTNESS), weighed(mood, ENERGY), weighed(mood, DOMINANCE));
    let axes = vec3f(mind.pleasantness, mind.energy, mind.dominance);
    let before = triple_in(mind.projected);
    // Record only what fits within the mood's range, so that the clipped part is not subtracted later.
    let edge = vec3f(MOOD_EDGE);
    let given = clamp(before + clamp(wanted - before, -edge - axes, edge - axes), vec3f(-EXTREME), vec3f(EXTREME));
    var later = mind;
    later.projected = pack_triple(given);
    let change = triple_in(later.projected) - before;
    later.pleasantness += change.x;
    later.energy += change.y;
    later.dominance += change.z;
    return later;
}
