// Paige's model of mood (Paige 2020, eq. 6.1-6.3 and 6.14-6.24), as docs/models.md reads it.
// A point of the mood plane is (pleasantness, energy).
// Imports: generated/mind, lib/tie_eviction, lib/ties

const CALM_SWING = 0.1;
const NEUROTIC_SWING = 0.5;
const NEUROTIC_SKEW = -0.25;
/// The diagonal of the mood plane.
const GREATEST_DISTANCE = sqrt(8.0);

fn mood_of(mind: Mind) -> vec2f {
    return vec2f(mind.pleasantness, mind.energy);
}

/// Eq. 6.1-6.3: extraverts want high energy. Neuroticism makes the wish more extreme, and conscientiousness less.
fn desired_energy(mind: Mind) -> f32 {
    let outgoing = 2.0 * mind.extraversion - 1.0;
    let side = select(-1.0, 1.0, outgoing >= 0.0);
    return 0.5 * (outgoing + side * (mind.neuroticism - mind.conscientiousness));
}

/// The vector from the agent's mood to its desired mood.
fn wanting_of(mind: Mind) -> vec2f {
    return vec2f(1.0, desired_energy(mind)) - mood_of(mind);
}

/// Eq. 6.14-6.18: neurotic agents swing further and take things worse; a mood near an edge moves little.
fn mood_change(mind: Mind, factors: vec2f) -> vec2f {
    let swing = mix(CALM_SWING, NEUROTIC_SWING, mind.neuroticism);
    let skewed = saturate(factors + vec2f(NEUROTIC_SKEW * mind.neuroticism, 0.0));
    return swing * (2.0 * skewed - 1.0) * (1.0 - abs(mood_of(mind)));
}

/// Eq. 6.19-6.21: how much nearer a change brings the agent to its desired mood.
fn potential_value(mind: Mind, change: vec2f) -> f32 {
    let wanting = wanting_of(mind);
    return (length(wanting) - length(wanting - change)) / GREATEST_DISTANCE;
}

/// Eq. 6.22-6.24: agents nearby share the credit or the blame for an action.
fn perception_after(mind: Mind, perception: f32, value: f32) -> f32 {
    let margin = 0.5 * (1.0 - abs(2.0 * perception - 1.0));
    let skew = -abs(value) * mind.neuroticism * mind.agreeableness;
    return perception + margin * (value + skew);
}

/// Updates the perception of agent `id`, and returns the tie's slots. A stranger gets a tie if `admit_stranger` finds
/// room for one of that `weight`.
fn reappraise(index: u32, mind: Mind, id: u32, value: f32, weight: f32) -> u32 {
    var slots = slots_of(index, id);
    // With attention on, a passer-by gets a tie only by being worth a look.
    if slots == 0u && (!ATTENDS || weight > 0.0) {
        slots = admit_stranger(index, id, weight);
    }
    let perception = perception_in(record_in(index, slots));
    set_perception(index, slots, perception_bits(perception_after(mind, perception, value)));
    return slots;
}
