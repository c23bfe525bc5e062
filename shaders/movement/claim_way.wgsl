// Each large body claims the right of way from the smaller ones around it, and finds how fast it can go without running
// into any. Walkers look only 1.5 m around them, so they would not notice it by themselves.
// Reads: bodies. Writes: its own speed limit, and claims on the others. `give_way` clears both.
// Imports: lib/atomics, lib/common, lib/records, movement/give_way, movement/move_bodies, spatial/seams
// Imports: spatial/spatial_hash

/// The time gap that a large body keeps to anyone in front, in seconds, and the gap at which it stands, in metres.
const BRAKING = 0.6;
const STANDING_GAP = 0.05;

/// Claims the way from the bodies on one sheet, and gives the speed that they allow.
fn claim_from(slot: u32, vantage: Vantage) -> f32 {
    let radius = radius_in(slot);
    let position = bitcast<vec2f>(bodies[slot].pose.xy) + vantage.shift;
    let course = vector_in(bodies[slot].pose.w);
    let shelf = shelf_of(copy_or_first(bodies[slot].errand.w));
    let first = sort_cell(position - 2.0 * radius - WARNING);
    let last = sort_cell(position + 2.0 * radius + WARNING);
    var limit = MAX_SPEED;
    for (var row = first.y; row <= last.y; row++) {
        let run = row_run(shelf, row, first.x, last.x);
        for (var n = 0u; n < min(run.len, 16u * WALK_CANDIDATES); n++) {
            let other = wrapped_slot(shelf, run.first + n);
            let offset = bitcast<vec2f>(bodies[other].pose.xy) - position;
            let both = radius + radius_in(other);
            let gap = length(offset) - both;
            if other == slot || gap > WARNING || !is_shown(vantage, position + offset) {
                continue;
            }
            if dot(offset, course) > 0.0 && abs(dot(offset, left(course))) < both - STANDING_GAP {
                limit = min(limit, max(gap - STANDING_GAP, 0.0) / BRAKING);
            }
            // Of two that are as large, the one with the lower id goes first.
            if 2.0 * radius > both || (2.0 * radius == both && bodies[slot].own.x < bodies[other].own.x) {
                let urgency = u32(clamp(1.0 + 200.0 * (1.0 - gap / WARNING), 1.0, 255.0));
                atomicMax(&atomics[right_of_way(other)], (urgency << 24u) | slot);
            }
        }
    }
    return limit;
}

@compute @workgroup_size(WORKGROUP)
fn claim_way(thread: Thread) {
    let slot = thread_index(thread);
    if slot >= clock.live || radius_in(slot) <= RADIUS {
        return;
    }
    let position = bitcast<vec2f>(bodies[slot].pose.xy);
    let seams = seams_near(position);
    var limit = MAX_SPEED;
    for (var n = 0u; n <= seams.seen; n++) {
        limit = min(limit, claim_from(slot, nth_vantage(position, seams.at, n)));
    }
    set_atomic_word(right_of_way(slot) + 1u, bitcast<u32>(max(limit, 1e-6)));
}
