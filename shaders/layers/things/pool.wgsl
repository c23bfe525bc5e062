// The pieces of one kind of thing in one copy of the world. In order, a pool has:
// - the number of pieces;
// - the buckets of a spatial hash, each the head of a linked list of pieces;
// - a stack of the free pieces' numbers, which starts at the number of pieces;
// - the pieces;
// - the set of the pieces that were picked up in this tick, the set of this tick's drops, and those drops' payloads.
// Effects only add to the two sets. `update_things` works through them in order, so a pool never depends on the order in
// which threads ran. A pool of zeros is empty.
//
// An action knows its piece by its packed point, so it walks there as to any point. Pieces with the very same point
// are a pile, of which actions get the newest.
// Imports: generated/rules, lib/agent, lib/atomics, lib/common, lib/records, spatial/sheets

// The other words of a piece. PIECE_DROPPED is a tick, or 0 once the piece has been picked up.
/// 1 + the number of the next piece in the bucket, or 0.
const PIECE_NEXT = 1u;
const PIECE_CLAIM = 2u;
/// The tick until which an agent that means to pick the piece up has reserved it.
const PIECE_RESERVED = 3u;

struct ThingRule {
    /// Where the parts of the kind's pool start, in words from the start of all pools.
    first: u32,
    free_at: u32,
    pieces_at: u32,
    gone_at: u32,
    drops_at: u32,
    payloads_at: u32,
    /// How many pieces, drops in one tick, and variables of a piece there can be.
    most: u32,
    drops: u32,
    variables: u32,
    /// The variable of the world that counts the pieces. The sums of their variables follow it.
    totals: u32,
    /// The word of the mind that counts the pieces in sight.
    near_word: u32,
    /// In metres: how far away a piece is still offered.
    range: f32,
}

fn thing_rule(kind: u32) -> ThingRule {
    // With one kind this is a constant, which the compiler folds.
    let at = 3u * min(kind, max(THING_KINDS, 1u) - 1u);
    let a = THING_RULES[at];
    let b = THING_RULES[at + 1u];
    let c = THING_RULES[at + 2u];
    return ThingRule(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w, c.x, c.y, c.z, bitcast<f32>(c.w));
}

struct Pool {
    copy: u32,
    /// The address that the offsets in `rule` count from.
    base: u32,
    rule: ThingRule,
}

fn pool_of(copy: u32, kind: u32) -> Pool {
    return Pool(copy, world_record(copy + 1u) - THING_WORDS, thing_rule(kind));
}

fn pieces_in(pool: Pool) -> u32 {
    return atomic_word(pool.base + pool.rule.first);
}

/// The address of a piece.
fn piece_at(pool: Pool, number: u32) -> u32 {
    return pool.base + pool.rule.pieces_at + number * (PIECE_VARIABLES + pool.rule.variables);
}

fn is_lying(piece: u32) -> bool {
    return atomic_word(piece + PIECE_DROPPED) != 0u;
}

/// A packed point's steps across the plan, plus enough to make them positive. They are integers, so that every kernel
/// puts a point in the same square.
fn steps_in_plan(point: u32) -> vec2i {
    let shift = vec2i(round(block_at(point_in(point)).shift * vec2f(THING_QUANTA_X, THING_QUANTA_Y)));
    return vec2i(vec2u(point & 0xffffu, point >> 16u)) - shift + 0x10000;
}

fn square_of_point(point: u32) -> vec2i {
    return steps_in_plan(point) / vec2i(THING_SQUARE_X, THING_SQUARE_Y);
}

/// The address of a square's bucket, which other squares may share.
fn bucket_of_square(pool: Pool, square: vec2i) -> u32 {
    let mask = pool.rule.free_at - pool.rule.first - 2u;
    return pool.base + pool.rule.first + 1u + (mix_in(u32(square.x), u32(square.y)) & mask);
}

/// The address of the piece at a packed point, or NONE.
fn find_piece(copy: u32, kind: u32, point: u32) -> u32 {
    let pool = pool_of(copy, kind);
    var link = atomic_word(bucket_of_square(pool, square_of_point(point)));
    while link != 0u {
        let piece = piece_at(pool, link - 1u);
        if atomic_word(piece + PIECE_POINT) == point && is_lying(piece) {
            return piece;
        }
        link = atomic_word(piece + PIECE_NEXT);
    }
    return NONE;
}

fn is_at_thing(rule: ActionRule) -> bool {
    return THING_KINDS > 0u && rule.aim == TARGET_POINT && rule.aim_index != 0u;
}

fn thing_kind_of(rule: ActionRule) -> u32 {
    return (rule.aim_index & ~THING_RESERVES) - 1u;
}

/// The piece that the action under way goes to, or NONE if it has been picked up.
fn current_piece(me: Agent, rule: ActionRule) -> u32 {
    return find_piece(me.copy, thing_kind_of(rule), me.mind.subject);
}

fn has_lost_piece(me: Agent, rule: ActionRule) -> bool {
    return is_at_thing(rule) && current_piece(me, rule) == NONE;
}

/// Keeps the agent's piece from being offered to other pickers until its next think.
fn reserve_piece(me: Agent) {
    if THING_KINDS == 0u || me.mind.action == NO_ACTION {
        return;
    }
    let rule = rules.actions[me.mind.action];
    if is_at_thing(rule) && (rule.aim_index & THING_RESERVES) != 0u {
        let piece = current_piece(me, rule);
        if piece != NONE {
            set_atomic_word(piece + PIECE_RESERVED, clock.tick + THINK_TICKS);
        }
    }
}

/// 0 if the piece is NONE.
fn piece_word(piece: u32, word: u32) -> u32 {
    return select(0u, atomic_word(select(piece, 0u, piece == NONE) + word), piece != NONE);
}

fn piece_value(piece: u32, variable: u32) -> f32 {
    return bitcast<f32>(piece_word(piece, PIECE_VARIABLES + variable));
}

/// In seconds.
fn piece_age(piece: u32) -> f32 {
    return f32(clock.tick - piece_word(piece, PIECE_DROPPED)) * config.dt;
}

/// A set of numbers under `size` is a count for each lane of `update_things`, and then a bit for each number. This is
/// how many words of bits a lane has.
fn words_of_lane(size: u32) -> u32 {
    return (size + 32u * THING_LANES - 1u) / (32u * THING_LANES);
}

fn add_to_set(at: u32, size: u32, number: u32) {
    atomicOr(&atomics[at + THING_LANES + number / 32u], 1u << (number % 32u));
    atomicAdd(&atomics[at + number / 32u / words_of_lane(size)], 1u);
}

/// The address of a drop's packed point, which is 0 unless the drop has happened. Its variables follow.
fn payload_at(pool: Pool, drop: u32) -> u32 {
    return pool.base + pool.rule.payloads_at + drop * (1u + pool.rule.variables);
}

// The stores of effects. Their `at` has the kind in its lowest byte, a variable in the next, and above those the number
// of the `drop` among those of its kind.

fn drop_piece(me: Agent, at: u32) {
    /// In metres. It is less than a body's radius, so the piece is in no wall.
    const SCATTER = 0.1;
    let pool = pool_of(me.copy, at & 0xffu);
    let drop = (at >> 16u) * config.agents + me.id;
    let key = mix_in(stream_key(me.key, STREAM_OUTCOME, clock.tick), ~at);
    let offset = SCATTER * (2.0 * vec2f(uniform_draw(key), uniform_draw(mix_in(key, 0u))) - 1.0);
    set_atomic_word(payload_at(pool, drop), max(pack_point(settled(me.position + offset)), 1u));
    add_to_set(pool.base + pool.rule.drops_at, pool.rule.drops, drop);
}

fn set_dropped_value(me: Agent, at: u32, value: f32) {
    let payload = payload_at(pool_of(me.copy, at & 0xffu), (at >> 16u) * config.agents + me.id);
    if atomic_word(payload) != 0u {
        set_atomic_word(payload + 1u + ((at >> 8u) & 0xffu), bitcast<u32>(clamp(value, -LARGEST, LARGEST)));
    }
}

/// The transaction must have claimed the piece.
fn set_piece_value(copy: u32, point: u32, at: u32, value: f32) {
    let piece = find_piece(copy, at & 0xffu, point);
    let variable = at >> 8u;
    let values = vec2f(-piece_value(piece, variable), clamp(value, -LARGEST, LARGEST));
    // One by one, so that the sum loses exactly what it was given.
    for (var n = 0u; n < at_runtime(2u); n++) {
        add_to_world(copy, thing_rule(at & 0xffu).totals + 1u + variable, values[n]);
    }
    set_atomic_word(piece + PIECE_VARIABLES + variable, bitcast<u32>(values.y));
}

/// The transaction must have claimed the piece.
fn pick_up_piece(copy: u32, point: u32, kind: u32) {
    let pool = pool_of(copy, kind);
    let piece = find_piece(copy, kind, point);
    set_atomic_word(piece + PIECE_DROPPED, 0u);
    let number = (piece - piece_at(pool, 0u)) / (PIECE_VARIABLES + pool.rule.variables);
    add_to_set(pool.base + pool.rule.gone_at, pool.rule.most, number);
}
