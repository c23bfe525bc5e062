// Lets an event happen between ticks to the spots of its place, or to the world, in every copy.
// Writes: a spot's own record; the world's.

@group(0) @binding(16) var<uniform> injected: u32;

fn inject(me: Agent, spot: u32) {
    event_outcome(injected, me, somewhere(spot, 0.0), stream_key(me.key, STREAM_POKE, clock.tick));
}

@compute @workgroup_size(WORKGROUP)
fn inject_spots(thread: Thread) {
    let copy = thread_index(thread) / config.kept_spots;
    let spot = map_word(config.kept_spots_at + thread_index(thread) % config.kept_spots);
    if copy < config.copies && spot_word(spot, SPOT_PLACE) == rules.events[injected].scene.place {
        inject(nobody_in(copy, 1u + spot), spot);
    }
}

@compute @workgroup_size(WORKGROUP)
fn inject_world(thread: Thread) {
    let copy = thread_index(thread);
    if copy < config.copies {
        inject(nobody_in(copy, 0u), 0u);
        show_totals(copy);
    }
}
