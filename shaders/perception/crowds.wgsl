// How many agents are ahead of one on the way to an area. They are counted in rings round the area, since a plain
// count would send those at the front of a crowd away as readily as those at its back.
// Imports: lib/agent, lib/atomics, spatial/areas, spatial/map

/// Rings widen with distance, as its square root. The last starts at 245 m.
fn ring_of(place: u32, position: vec2f) -> f32 {
    let away = distance(position, nearest_in_rect(place_rect(place), position, 0.0));
    return min(3.0 * sqrt(away), f32(CROWD_RINGS) - 0.01);
}

fn crowd_ahead(me: Agent, place: u32) -> f32 {
    let ring = ring_of(place, me.position);
    let at = world_record(me.copy) + place_word(place, PLACE_CROWD) + CROWD_RINGS + u32(ring);
    // Before the first sum lies the last count, which is 0 by now.
    return mix(f32(atomic_word(at - 1u)), f32(atomic_word(at)), fract(ring));
}
