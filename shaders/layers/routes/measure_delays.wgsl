// Every few seconds, halves the sums of each square and adds every walker to those of its own.
// Reads: moved. Writes: the squares.
// Imports: layers/routes/delays, lib/agent, lib/atomics, lib/common, lib/destination, lib/records, movement/slopes
// Imports: spatial/areas

@compute @workgroup_size(WORKGROUP)
fn fade_delays(thread: Thread) {
    let squares = u32(config.crowd_squares.x * config.crowd_squares.y);
    let copy = select(0u, thread_index(thread) / squares, MANY_COPIES);
    let square = thread_index(thread) - copy * squares;
    if copy < config.copies && square < squares {
        let at = square_record(copy, square);
        set_atomic_word(at, bitcast<u32>(bitcast<i32>(atomic_word(at)) / 2));
        set_atomic_word(at + 1u, bitcast<u32>(bitcast<i32>(atomic_word(at + 1u)) / 2));
    }
}

@compute @workgroup_size(WORKGROUP)
fn measure_delays(thread: Thread) {
    let n = thread_index(thread);
    if n >= due.count {
        return;
    }
    let body = moved[slot_of_thinker(n)];
    if is_walking(body.goal) {
        var free_speed = unpack2x16unorm(body.drive).x;
        if HAS_FLOORS {
            free_speed = going_at(body.position, vector_in(body.direction), free_speed * MAX_SPEED).free_speed / MAX_SPEED;
        }
        let wanted = min(free_speed * pace_at(body.position), 1.0);
        let gained = dot(vector_in(body.motion), vector_in(body.direction));
        let speeds = whole(round(vec2f(wanted, gained) * MAX_SPEED * DELAY_SCALE));
        let at = square_record(copy_or_first(body.copy), square_at(body.position));
        atomicAdd(&atomics[at], bitcast<u32>(speeds.x));
        atomicAdd(&atomics[at + 1u], bitcast<u32>(speeds.y));
    }
}
