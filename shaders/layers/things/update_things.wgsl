// Frees the pieces that have been picked up, and puts down those that have been dropped. One workgroup has one pool, and
// its work follows the number of changes. Each lane takes its own stretch of a set, and then the lists of its own buckets.
// Reads and writes: the pool. Adds to the world's totals.
// Imports: layers/things/pool, lib/atomics, lib/common, lib/records, stats/tallies

/// For each lane: how many pieces of its stretch have gone, and how many drops its stretch has.
var<workgroup> changes: array<vec2u, THING_LANES>;

/// An entry of the stack is XORed with its position, so that a stack of zeros holds every number once.
fn free_number(pool: Pool, position: u32) -> u32 {
    return atomic_word(pool.base + pool.rule.free_at + position) ^ position;
}

/// Takes the least number out of a set, searching from the word `*word`. There must be one.
fn take_from_set(at: u32, word: ptr<function, u32>) -> u32 {
    var bits = atomic_word(at + THING_LANES + *word);
    while bits == 0u {
        *word += 1u;
        bits = atomic_word(at + THING_LANES + *word);
    }
    set_atomic_word(at + THING_LANES + *word, bits & (bits - 1u));
    return 32u * *word + firstTrailingBit(bits);
}

/// Adds a piece to the world's totals, times `sign`.
fn count_piece(pool: Pool, piece: u32, sign: f32) {
    for (var n = 0u; n <= pool.rule.variables; n++) {
        let value = bitcast<f32>(atomic_word(piece + PIECE_VARIABLES + n - 1u));
        add_to_world(pool.copy, pool.rule.totals + n, sign * select(value, 1.0, n == 0u));
    }
}

/// Pushes a lane's `count` pieces onto the stack, from position `first` on.
fn free_pieces(pool: Pool, lane: u32, first: u32, count: u32) {
    var word = lane * words_of_lane(pool.rule.most);
    for (var position = first; position < first + count; position++) {
        let number = take_from_set(pool.base + pool.rule.gone_at, &word);
        set_atomic_word(pool.base + pool.rule.free_at + position, number ^ position);
        count_piece(pool, piece_at(pool, number), -1.0);
    }
}

/// Makes a lane's `count` drops into the pieces that the stack has from position `first` on.
fn fill_pieces(pool: Pool, lane: u32, first: u32, count: u32) {
    var word = lane * words_of_lane(pool.rule.drops);
    for (var position = first; position < first + count; position++) {
        let drop = take_from_set(pool.base + pool.rule.drops_at, &word);
        let fits = position < pool.rule.most;
        let piece = piece_at(pool, free_number(pool, min(position, pool.rule.most - 1u)));
        for (var n = 0u; n <= pool.rule.variables; n++) {
            let bits = atomicExchange(&atomics[payload_at(pool, drop) + n], 0u);
            if fits {
                set_atomic_word(piece + select(PIECE_VARIABLES + n - 1u, PIECE_POINT, n == 0u), bits);
            }
        }
        if fits {
            set_atomic_word(piece + PIECE_RESERVED, 0u);
            set_atomic_word(piece + PIECE_DROPPED, clock.tick);
            count_piece(pool, piece, 1.0);
        } else {
            tally(OVERFLOW_THINGS, index_of(pool.copy, drop % config.agents), NONE);
        }
    }
}

/// Of the pieces between two positions of the stack, puts those of this lane's buckets into their lists, or takes them out.
fn relink(pool: Pool, lane: u32, positions: vec2u, puts_in: bool) {
    for (var position = positions.x; position < positions.y; position++) {
        let link = free_number(pool, position) + 1u;
        let piece = piece_at(pool, link - 1u);
        var at = bucket_of_square(pool, square_of_point(atomic_word(piece + PIECE_POINT)));
        if at % THING_LANES != lane {
            continue;
        }
        if puts_in {
            set_atomic_word(piece + PIECE_NEXT, atomicExchange(&atomics[at], link));
            continue;
        }
        while atomic_word(at) != link && atomic_word(at) != 0u {
            at = piece_at(pool, atomic_word(at) - 1u) + PIECE_NEXT;
        }
        set_atomic_word(at, atomic_word(piece + PIECE_NEXT));
    }
}

@compute @workgroup_size(THING_LANES)
fn update_things(thread: Thread) {
    const KINDS = max(THING_KINDS, 1u);
    let group = group_index(thread.group, thread.groups);
    let lane = thread.local.x;
    let pool = pool_of(min(group / KINDS, config.copies - 1u), group % KINDS);
    var own = vec2u();
    if group / KINDS < config.copies {
        own.x = atomicExchange(&atomics[pool.base + pool.rule.gone_at + lane], 0u);
        own.y = atomicExchange(&atomics[pool.base + pool.rule.drops_at + lane], 0u);
    }
    changes[lane] = own;
    let held = pieces_in(pool);
    workgroupBarrier();
    var before = vec2u();
    var total = vec2u();
    for (var other = 0u; other < at_runtime(THING_LANES); other++) {
        before = select(before, total, other == lane);
        total += changes[other];
    }
    let kept = held - total.x;
    let after = min(kept + total.y, pool.rule.most);
    free_pieces(pool, lane, kept + before.x, own.x);
    storageBarrier();
    relink(pool, lane, vec2u(kept, held), false);
    storageBarrier();
    fill_pieces(pool, lane, kept + before.y, own.y);
    storageBarrier();
    relink(pool, lane, vec2u(kept, after), true);
    if lane == 0u && after != held {
        set_atomic_word(pool.base + pool.rule.first, after);
    }
}
