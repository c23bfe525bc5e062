// The levels of a world: the heights at which most of its ground lies. A flat world has one.

/// The number of the level at a height. Between two levels it has a fraction.
fn level_of(height: f32) -> f32 {
    var level = 0.0;
    for (var n = 1u; n < LEVELS; n++) {
        level += saturate((height - LEVEL_HEIGHTS[n - 1u]) / (LEVEL_HEIGHTS[n] - LEVEL_HEIGHTS[n - 1u]));
    }
    return level;
}
