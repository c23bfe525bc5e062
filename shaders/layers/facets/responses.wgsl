// How facets give a response (Georgeson and Child 2016, Extreme AI).
//
// A response is worked out from two groups: the mean of its type's positive facets, and of one minus its negative ones.
// Imports: lib/common

/// `share` is the positive group's, of all the weight.
fn inclination(groups: vec2f, share: f32) -> f32 {
    return dot(saturate(groups), vec2f(share, 1.0 - share));
}

/// The five sets are triangles that peak at 0.1, 0.3, 0.5, 0.7 and 0.9, and the outer two stay at 1 beyond. Each group
/// adds its memberships by its share (Combs's method), and a level's chance is its membership over their sum.
fn fuzzy_level(groups: vec2f, share: f32, key: u32) -> f32 {
    let value = select(groups.y, groups.x, uniform_draw(key) < share);
    return clamp(floor(5.0 * value - 0.5 + uniform_draw(mix_in(key, 1u))), 0.0, 4.0);
}

/// For each tenth of the scale, the per cent chance of each level from 1 or more. The paper gives the rows for the
/// fifties and the eighties; the rest are model-labelled.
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
