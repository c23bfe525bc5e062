// Every few seconds, notes how far each agent is from the mood that it desires and from the nearest other agent
// (Paige 2020, 7.1). Nothing in the simulation reads this.
// Reads: bodies, minds, the map. Writes: the agent's own habits.
// Imports: generated/mind, layers/exploration/waypoints, layers/mood/mood, lib/agent, lib/common, lib/records
// Imports: perception/sight, spatial/lines, spatial/map, spatial/sheets, spatial/spatial_hash

/// Running means, each with its number of samples.
struct Habits {
    mood_distance: f32,
    moods: u32,
    nearest_distance: f32,
    nearests: u32,
}

@group(0) @binding(16) var<storage, read_write> habits: array<Habits>;

/// In a copy with no more agents than this, the nearest is found however far away it is.
const FEW = 32u;

/// The distance between two points. If a wall is between them and there are waypoints, it is measured along those.
fn way_between(eye: Eye, end: vec2f) -> f32 {
    if HAS_WAYPOINTS && !in_sight(eye, end) {
        let first = nearest_spot(0u, eye.position);
        let last = nearest_spot(0u, end);
        if first != NONE && last != NONE {
            let ends = distance_between(eye.position, load_spot(first).position) + distance_between(end, load_spot(last).position);
            return length_between(first, last) + ends;
        }
    }
    return distance_between(eye.position, end);
}

/// Those inside a ride are sorted as if they were off the map.
fn is_on_foot(position: vec2f) -> bool {
    return !TAKES_BATCHES || all(position >= vec2f());
}

fn nearest_in_run(shelf: Shelf, run: Run, slot: u32, eye: Eye, so_far: f32) -> f32 {
    var nearest = so_far;
    for (var n = 0u; n < min(run.len, MOST_LOOKS); n++) {
        let other = wrapped_slot(shelf, run.first + n);
        let there = bodies[other].position;
        if (other != slot) & is_on_foot(there) & (distance_between(eye.position, there) < nearest) {
            nearest = min(nearest, way_between(eye, there));
        }
    }
    return nearest;
}

/// The distance to the nearest other agent, or LARGEST if there is none in the copy. With more than FEW agents, it
/// searches ever wider squares, and the result is capped at the range of sight.
fn nearest_distance(slot: u32, copy: u32) -> f32 {
    let shelf = shelf_of(copy);
    let eye = eye_at(bodies[slot].position);
    if shelf.len <= FEW {
        return nearest_in_run(shelf, Run(shelf.end - shelf.len, shelf.len), slot, eye, LARGEST);
    }
    var nearest = config.sight;
    for (var searched = 0.0; searched < nearest;) {
        searched = min(1.5 * searched + SORT_WIDTH, nearest);
        let first = sort_cell(eye.position - searched);
        let last = sort_cell(eye.position + searched);
        for (var row = first.y; row <= last.y; row++) {
            nearest = nearest_in_run(shelf, row_run(shelf, row, first.x, last.x), slot, eye, nearest);
        }
    }
    return nearest;
}

@compute @workgroup_size(WORKGROUP)
fn observe(thread: Thread) {
    let n = thread_index(thread);
    if n >= due.count {
        return;
    }
    let slot = slot_of_thinker(n);
    let index = index_of_thinker(n);
    var noted = habits[index];
    noted.moods++;
    noted.mood_distance += (length(wanting_of(load_mind(index))) - noted.mood_distance) / f32(noted.moods);
    let nearest = nearest_distance(slot, copy_or_first(bodies[slot].copy));
    if nearest < LARGEST && is_on_foot(bodies[slot].position) {
        noted.nearests++;
        noted.nearest_distance += (nearest - noted.nearest_distance) / f32(noted.nearests);
    }
    habits[index] = noted;
}
