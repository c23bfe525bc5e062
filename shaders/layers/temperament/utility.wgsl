// The utility of an option for a temperament (Martins, PONTiFF, eq. 1 and 2).
// Imports: generated/mind, generated/rules, layers/emotion/state, layers/temperament/rules

fn temperament_of(mind: Mind) -> Temperament {
    return Temperament(
        mind.novelty_seeking, mind.harm_avoidance, mind.reward_dependence,
        mind.persistence, mind.self_directedness, mind.cooperativeness,
    );
}

/// Eq. 2 for each trait. Their total is eq. 1.
fn utilities(mind: Mind, option: u32) -> Temperament {
    var weights = rules.options[option].weights;
    for (var n = rules.options[option].tags.x; n < rules.options[option].tags.y; n++) {
        weights += rules.tags[n].weights * f32((mind.tags & rules.tags[n].bit) != 0u);
    }
    weights = bright(weights);
    // Weights that cancel may leave a rounding error, which must not be normalised up to a full weight.
    return times(weights, temperament_of(mind)) * select(0.0, 1.0 / max(total(weights), 1e-5), total(weights) > 1e-5);
}
