// Reduces the crowd to one row of the timeline. Sums are in fixed point, so that their order does not matter.
// Reads: moved, minds, the map. Writes: the next row of `samples`, which the host has cleared.
// Imports: generated/mind, lib/agent, lib/common, lib/destination, lib/records, spatial/map

/// A ring buffer of rows. A row is SAMPLE_FIELDS sums and then one for each action, all 64-bit.
@group(0) @binding(16) var<storage, read_write> samples: array<atomic<u32>>;

var<workgroup> sums: array<atomic<u32>, SAMPLE_FIELDS + MAX_ACTIONS>;

/// Tests the bits, since a compiler may assume that no float is NaN or infinite.
fn is_finite(value: vec4f) -> bool {
    return all((bitcast<vec4u>(value) & vec4u(0x7f800000u)) != vec4u(0x7f800000u));
}

/// `counts` is (present, walking, stuck, non-finite). `levels` is (pleasantness, energy, dominance, speed).
struct Measures {
    counts: vec4u,
    levels: vec4u,
    in_walls: u32,
    queuing: u32,
}

fn is_in_wall(position: vec2f) -> bool {
    // A cell that is flagged for a thin wall may be mostly floor.
    return (cell_word(map_cell(position)) & CELL_WALL) != 0u && (!FINE_CELLS || wall_at(position).distance < RADIUS / 2.0);
}

fn measure_one(slot: u32) -> Measures {
    let body = moved[slot];
    if (body.goal & GONE) != 0u || !is_sampled(body.copy) {
        return Measures();
    }
    let mind = load_mind(index_of(body.copy, body.id));
    if mind.action != NO_ACTION {
        atomicAdd(&sums[SAMPLE_FIELDS + mind.action], 1u);
    }
    let mood = vec3f(mind.pleasantness, mind.energy, mind.dominance);
    let finite = is_finite(vec4f(body.position, body.walked, 0.0)) && is_finite(vec4f(mood, 0.0));
    let walking = is_walking(body.goal) && mind.stage == STAGE_WALKING;
    let stuck = is_stuck(body.goal, mind);
    let outside = any(body.position < vec2f()) || any(body.position > config.size);
    let speed = length(vector_in(body.motion)) * MAX_SPEED;
    return Measures(
        vec4u(1u, u32(walking), u32(stuck), u32(!finite)),
        vec4u(round(vec4f(mood + 1.0, speed) * SAMPLE_SCALE)),
        u32(outside || is_in_wall(body.position)),
        u32(mind.stage == STAGE_QUEUED),
    );
}

@compute @workgroup_size(WORKGROUP)
fn measure(thread: Thread) {
    for (var field = thread.local.x; field < SAMPLE_FIELDS + config.actions; field += WORKGROUP) {
        atomicStore(&sums[field], 0u);
    }
    workgroupBarrier();
    let share = share_of(thread, clock.live);
    var total = Measures();
    for (var slot = share.first; slot < share.end; slot += WORKGROUP) {
        let one = measure_one(slot);
        total.counts += one.counts;
        total.levels += one.levels;
        total.in_walls += one.in_walls;
        total.queuing += one.queuing;
    }
    atomicAdd(&sums[SAMPLE_PRESENT], total.counts.x);
    atomicAdd(&sums[SAMPLE_WALKING], total.counts.y);
    atomicAdd(&sums[SAMPLE_STUCK], total.counts.z);
    atomicAdd(&sums[SAMPLE_NON_FINITE], total.counts.w);
    atomicAdd(&sums[SAMPLE_IN_WALLS], total.in_walls);
    atomicAdd(&sums[SAMPLE_QUEUING], total.queuing);
    atomicAdd(&sums[SAMPLE_PLEASANTNESS], total.levels.x);
    atomicAdd(&sums[SAMPLE_ENERGY], total.levels.y);
    atomicAdd(&sums[SAMPLE_DOMINANCE], total.levels.z);
    atomicAdd(&sums[SAMPLE_SPEED], total.levels.w);
    atomicAdd(&sums[SAMPLE_ENTERED], select(0u, clock.entered, thread_index(thread) == 0u));
    workgroupBarrier();
    let row = clock.samples % SAMPLE_ROWS * config.sample_words;
    for (var field = thread.local.x; field < SAMPLE_FIELDS + config.actions; field += WORKGROUP) {
        let sum = atomicLoad(&sums[field]);
        if atomicAdd(&samples[row + 2u * field], sum) > NONE - sum {
            atomicAdd(&samples[row + 2u * field + 1u], 1u);
        }
    }
}
