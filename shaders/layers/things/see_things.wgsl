// Counts the pieces of each kind of thing that each thinker sees. It runs in only some rounds of thinks.
// Reads: the pools, the map. Writes: the agent's own counts.
// Imports: generated/mind, layers/things/pool, lib/agent, lib/atomics, lib/common, lib/records, spatial/lines
// Imports: spatial/sheets

const MOST_SEEN = 32u;

fn pieces_in_sight(me: Agent, pool: Pool) -> u32 {
    let here = pack_point(me.position);
    let side = vec2i(THING_SQUARE_X, THING_SQUARE_Y);
    let reach = vec2i(ceil(config.sight * vec2f(THING_QUANTA_X, THING_QUANTA_Y)));
    let low = max(steps_in_plan(here) - reach, vec2i()) / side;
    let high = (steps_in_plan(here) + reach) / side;
    var seen = 0u;
    var square = low - vec2i(1, 0);
    var link = 0u;
    while seen < MOST_SEEN {
        // Finding the next piece in range is a loop of its own, so that threads trace their rays side by side.
        var found = NONE;
        while found == NONE && (link != 0u || any(square != high)) {
            if link == 0u {
                square = select(square + vec2i(1, 0), vec2i(low.x, square.y + 1), square.x == high.x);
                link = atomic_word(bucket_of_square(pool, square));
            }
            if link != 0u {
                let piece = piece_at(pool, link - 1u);
                let point = atomic_word(piece + PIECE_POINT);
                let is_near = distance_between(me.position, point_in(point)) <= config.sight;
                found = select(NONE, point, is_near && all(square_of_point(point) == square) && is_lying(piece));
                link = atomic_word(piece + PIECE_NEXT);
            }
        }
        if found == NONE {
            break;
        }
        seen += u32(in_sight(eye_at(me.position), point_in(found)));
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
