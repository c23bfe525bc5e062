// Questions about single agents and about the crowd, asked between ticks.
// Reads: moved, minds. Writes: nothing that the simulation reads.
// Imports: generated/mind, layers/emotion/expression, layers/episodes/thresholds, layers/mood/mood, lib/agent
// Imports: lib/common, lib/records, spatial/sheets

struct Query {
    /// Indices of agents, or NONE.
    sought: array<vec4u, MOST_SOUGHT / 4u>,
    centre: vec2f,
    radius: f32,
    copy: u32,
}

struct Found {
    body: Body,
    expression: Expression,
    desired_energy: f32,
    /// The agent's threshold for each episode.
    thresholds: array<f32, 7>,
}

@group(0) @binding(16) var<uniform> query: Query;
@group(0) @binding(17) var<storage, read_write> found: array<Found>;
@group(0) @binding(18) var<storage, read_write> answers: array<atomic<u32>>;

/// Bodies are in cell order, so finding one by its id takes a scan of them all.
@compute @workgroup_size(WORKGROUP)
fn find_bodies(thread: Thread) {
    let share = share_of(thread, clock.live);
    for (var slot = share.first; slot < share.end; slot += WORKGROUP) {
        let index = vec4u(index_of(copy_or_first(moved[slot].copy), moved[slot].id));
        for (var n = 0u; n < MOST_SOUGHT / 4u && query.sought[n].x != NONE; n++) {
            let matches = query.sought[n] == index;
            if any(matches) {
                let place = 4u * n + dot(vec4u(matches), vec4u(0u, 1u, 2u, 3u));
                let me = load_agent(slot, index.x, 0.0);
                let at = thresholds_of(me);
                let thresholds = array(at[0].x, at[0].y, at[0].z, at[1].x, at[1].y, 0.0, 0.0);
                found[place] = Found(moved[slot], expression_of(me.mind, 0.0), desired_energy(me.mind), thresholds);
            }
        }
    }
}

/// A key for `atomicMax`: the agent's id, with eight bits of nearness above it. 0 if it is outside the radius.
fn nearness_of(slot: u32) -> u32 {
    let away = distance_on_level(moved[slot].position, query.centre) / max(query.radius, 1e-6);
    let bid = ((255u - u32(254.0 * min(away, 1.0))) << 24u) | moved[slot].id;
    return select(0u, bid, away <= 1.0 && is_present_in(slot, query.copy));
}

/// Writes the nearest agent's key (see `nearness_of`) to `answers[0]`.
@compute @workgroup_size(WORKGROUP)
fn pick_nearest(thread: Thread) {
    let share = share_of(thread, clock.live);
    for (var slot = share.first; slot < share.end; slot += WORKGROUP) {
        let bid = nearness_of(slot);
        if bid != 0u {
            atomicMax(&answers[0], bid);
        }
    }
}

/// Writes a histogram of the mood plane to `answers`, starting at the lowest energy and pleasantness.
@compute @workgroup_size(WORKGROUP)
fn count_moods(thread: Thread) {
    let share = share_of(thread, clock.live);
    for (var slot = share.first; slot < share.end; slot += WORKGROUP) {
        if is_present_in(slot, query.copy) {
            let mood = mood_of(load_mind(index_of(query.copy, moved[slot].id)));
            let square = vec2u((0.5 + 0.5 * mood) * f32(MOOD_SQUARES));
            atomicAdd(&answers[square.y * MOOD_SQUARES + square.x], 1u);
        }
    }
}

/// Like `pick_nearest`, but finds the nearest agent that has just spoken for each id modulo MOST_SPEAKERS.
@compute @workgroup_size(WORKGROUP)
fn find_speakers(thread: Thread) {
    let share = share_of(thread, clock.live);
    for (var slot = share.first; slot < share.end; slot += WORKGROUP) {
        let bid = nearness_of(slot);
        if bid != 0u {
            let at = load_mind(index_of(query.copy, moved[slot].id)).remarked_at;
            if at != 0u && f32(clock.tick - at) * config.dt < SPEAKING {
                atomicMax(&answers[moved[slot].id % MOST_SPEAKERS], bid);
            }
        }
    }
}
