// How strong or repeated emotion changes facets for good. With facets, this takes the place of BASIC's drift.
//
// An agent has an imprint from -1 to 1 for each pair of emotions. It never fades, and only the opposite emotion undoes
// it. Facets move as the imprint does, so the most that they can move is the same for all, and a crowd keeps its variety.
// Imports: generated/mind, layers/attitudes/attitudes, layers/attitudes/stimuli, layers/emotion/appraise
// Imports: layers/emotion/decay, layers/emotion/state, lib/agent, lib/common, lib/records

/// A full imprint has moved the facets as far as stimuli of this amount would at a rate of 1.
const DEEPEST = 0.2;
/// A slow mood leaves an imprint by how far it is over this, and an emotion by how far it is over full.
const LINGERING = 0.25;
const IMPRINT_STEPS = 32767.0;

fn beyond(value: f32, level: f32) -> f32 {
    return value - clamp(value, -level, level);
}

fn imprint(me: Agent, weights: Weights, seconds: f32) {
    let emotion = emotion_of(me.mind);
    let mood = slow_mood_of(me.mind);
    let rate = weights.drift * 2.0 * me.mind.openness * elasticity_of(me.index).y / USUAL_ELASTICITY;
    for (var pair = 0u; pair < at_runtime(5u); pair++) {
        let drive = beyond(mood[pair / 3u][pair % 3u], LINGERING) + 2.0 * beyond(emotion[pair / 3u][pair % 3u], 1.0);
        if drive * rate == 0.0 {
            continue;
        }
        let word = imprints_word(me.index, pair / 2u);
        let steps = f32(extractBits(bitcast<i32>(word), 16u * (pair % 2u), 16u));
        let step = (sign(drive) * IMPRINT_STEPS - steps) * share_in(seconds, rate * abs(drive));
        let later = clamp(steps + in_grains(step, 1.0, clock.tick), -IMPRINT_STEPS, IMPRINT_STEPS);
        set_imprints_word(me.index, pair / 2u, insertBits(word, bitcast<u32>(i32(later)), 16u * (pair % 2u), 16u));
        // The first emotion of the pair, and the second.
        let amounts = (max(vec2f(later, -later), vec2f()) - max(vec2f(steps, -steps), vec2f())) / IMPRINT_STEPS;
        let kinds = FIRST_EMOTION_STIMULUS + 2u * pair + vec2u(0u, 1u);
        push_facets(me.index, Stimuli(vec4u(kinds, 0u, 0u), vec4f(amounts, 0.0, 0.0)), DEEPEST);
    }
}
