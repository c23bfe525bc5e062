// How many others are ahead of an agent on the way to an area. They are counted in rings round the area, since a plain
// total would turn away agents at the front of a crowd as readily as those at its back.
// Imports: lib/agent, lib/atomics, spatial/areas, spatial/map, spatial/sheets

/// Rings widen with distance, as its square root. The last starts at 245 m.
fn ring_of(place: u32, position: vec2f) -> f32 {
    let point = in_plan(position);
    let away = distance(point, nearest_in_rect(place_rect(place), point, 0.0));
    return min(3.0 * sqrt(away), f32(CROWD_RINGS) - 0.01);
}

fn crowd_ahead(me: Agent, place: u32) -> f32 {
    let ring = ring_of(place, me.position);
    let at = world_record(me.copy) + place_word(place, PLACE_CROWD) + CROWD_RINGS + u32(ring);
    // In ring 0, `at - 1` is the last ring's count, which `sum_crowds` has reset to 0.
    return mix(f32(atomic_word(at - 1u)), f32(atomic_word(at)), fract(ring));
}
