// Lets an event happen between ticks to the spots of its place, or to the world, in every copy.
// Writes: a spot's own record; the world's.
// Imports: execution/update_spots, generated/rules, generated/world_events, lib/agent, lib/common, lib/records
// Imports: lib/subject, spatial/map, stats/event_log, stats/tallies

/// The event, and this injection's sequence number since the last tick.
@group(0) @binding(16) var<uniform> injected: vec2u;

fn inject(me: Agent, spot: u32) {
    log_between_ticks();
    log_event(index_of(me.copy, 0u), EVENT_OF_WORLD, injected.x, 0u, spot);
    let key = stream_key(me.key + injected.y, STREAM_POKE, clock.tick);
    if event_outcome(injected.x, me, somewhere(spot, 0.0), key).fault {
        add_to_tally(event_counter(injected.x), index_of(me.copy, 0u), NONE);
    }
}

@compute @workgroup_size(WORKGROUP)
fn inject_spots(thread: Thread) {
    let copy = thread_index(thread) / config.kept_spots;
    let spot = map_word(config.kept_spots_at + thread_index(thread) % config.kept_spots);
    if copy < config.copies && spot_word(spot, SPOT_PLACE) == rules.events[injected.x].scene.place && !is_absent(spot) {
        inject(nobody_in(copy, 1u + spot), spot);
    }
}

@compute @workgroup_size(WORKGROUP)
fn inject_world(thread: Thread) {
    if thread_index(thread) < config.copies {
        inject(nobody_in(thread_index(thread), 0u), 0u);
    }
}

/// Runs after every injection, so that the next one reads the updated world variables.
@compute @workgroup_size(WORKGROUP)
fn show_world(thread: Thread) {
    if thread_index(thread) < config.copies {
        show_totals(thread_index(thread));
    }
}
