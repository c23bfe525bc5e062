// How facets give a response (Georgeson and Child 2016, Extreme AI).
//
// A response is computed from two `groups`: the mean of its type's positive facets, and the mean of one minus each of
// its negative facets.
// Imports: lib/common

/// `share` is the positive group's fraction of the total weight.
fn inclination(groups: vec2f, share: f32) -> f32 {
    return dot(saturate(groups), vec2f(share, 1.0 - share));
}

/// Draws a level from five fuzzy sets: triangles that peak at 0.1, 0.3, 0.5, 0.7 and 0.9, with the outer two staying at
/// 1 beyond their peaks. A level's chance is the inclination's membership of its set, so only two neighbours have any.
fn fuzzy_level(inclined: f32, key: u32) -> f32 {
    return clamp(floor(5.0 * inclined - 0.5 + uniform_draw(mix_in(key, 1u))), 0.0, 4.0);
}

/// A row for each tenth of the scale: the per cent chance of a level of at least 1, 2, 3 and 4. The paper gives the
/// rows for 0.5-0.6 and 0.8-0.9; the rest are model-labelled.
const CHANCES = array(
    vec4f(10.0, 0.0, 0.0, 0.0),
    vec4f(40.0, 0.0, 0.0, 0.0),
    vec4f(90.0, 4.0, 0.0, 0.0),
    vec4f(96.0, 20.0, 0.0, 0.0),
    vec4f(100.0, 70.0, 0.0, 0.0),
    vec4f(100.0, 94.0, 0.0, 0.0),
    vec4f(100.0, 100.0, 30.0, 0.0),
    vec4f(100.0, 100.0, 70.0, 0.0),
    vec4f(100.0, 100.0, 92.0, 4.0),
    vec4f(100.0, 100.0, 100.0, 60.0),
);

fn level_by_table(inclined: f32, key: u32) -> f32 {
    var rows = CHANCES;
    return dot(vec4f(vec4f(100.0 * uniform_draw(key)) < rows[min(u32(10.0 * inclined), 9u)]), vec4f(1.0));
}
