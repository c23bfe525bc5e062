// Counts the pieces of each kind of thing that each thinker sees.
// Reads: the pools, the map. Writes: the agent's own counts.
// Imports: generated/mind, layers/things/pool, lib/agent, lib/atomics, lib/common, lib/records, spatial/lines
// Imports: spatial/sheets

const MOST_SEEN = 32u;

fn pieces_in_sight(me: Agent, pool: Pool) -> u32 {
    let here = pack_point(me.position);
    let side = vec2i(THING_SQUARE_X, THING_SQUARE_Y);
    let reach = vec2i(ceil(config.sight * vec2f(THING_QUANTA_X, THING_QUANTA_Y)));
    let low = max(steps_in_plan(here) - reach, vec2i()) / side;
    let size = (steps_in_plan(here) + reach) / side - low + 1;
    var seen = 0u;
    for (var n = 0; n < size.x * size.y && seen < MOST_SEEN; n++) {
        let square = low + vec2i(n % size.x, n / size.x);
        var link = atomic_word(bucket_of_square(pool, square));
        while link != 0u && seen < MOST_SEEN {
            let piece = piece_at(pool, link - 1u);
            let point = atomic_word(piece + PIECE_POINT);
            link = atomic_word(piece + PIECE_NEXT);
            if distance_between(me.position, point_in(point)) <= config.sight && all(square_of_point(point) == square) {
                seen += u32(is_lying(piece) && in_sight(eye_at(me.position), point_in(point)));
            }
        }
    }
    return seen;
}

@compute @workgroup_size(WORKGROUP)
fn see_things(thread: Thread) {
    let n = thread_index(thread);
    if n >= due.count {
        return;
    }
    let me = load_thinker(n);
    for (var kind = 0u; kind < at_runtime(THING_KINDS); kind++) {
        let pool = pool_of(me.copy, kind);
        var seen = 0u;
        if pieces_in(pool) > 0u {
            seen = pieces_in_sight(me, pool);
        }
        set_mind_word(me.index, pool.rule.near_word, bitcast<u32>(f32(seen)));
    }
}
