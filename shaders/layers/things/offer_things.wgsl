// Finds the pieces that an action is offered: the nearest that the agent has a route to.
// Imports: layers/things/pool, lib/agent, lib/atomics, lib/common, lib/records, spatial/lines, spatial/map, spatial/reach
// Imports: spatial/sheets

/// A search ends after this many pieces, which only a heap of thousands brings about.
const MOST_SEARCHED = 4096u;
/// A piece's sort key is its distance, in this many steps of the kind's range, and then its number.
const DISTANCE_STEPS = f32((NONE >> PIECE_BITS) - 1u);

/// The nth of the squares that are `ring` squares from the middle.
fn on_ring(ring: i32, n: i32) -> vec2i {
    let side = n / max(2 * ring, 1);
    let along = n - side * 2 * ring - ring;
    return select(vec2i(along, -ring), vec2i(ring, along), side % 2 == 1) * select(1, -1, side >= 2);
}

fn can_fetch(me: Agent, point: vec2f) -> bool {
    if !HAS_WALLS {
        return true;
    }
    let region = goal_region_at(point);
    if region == NO_REGION {
        // No route leads into a doorway or an obstacle, so such a piece has to be in sight.
        return distance_between(me.position, point) <= config.sight && in_sight(eye_at(me.position), point)
            && !is_built_on(point);
    }
    return has_way_to_region(region, map_cell(footing(me.position)));
}

/// Packed points, nearest first. With doors, `search_doors` must have been run.
fn pieces_on_offer(me: Agent, rule: ActionRule) -> Eight {
    let pool = pool_of(me.copy, thing_kind_of(rule));
    let middle = square_of_point(pack_point(me.position));
    let heeds_others = (rule.aim_index & THING_RESERVES) != 0u;
    var best = NO_KEYS;
    var searched = 0u;
    var found = 0u;
    // Once there are eight, only nearer pieces matter. Those in a ring are at least `ring - 1` squares away.
    var reach = min(pool.rule.range, length(config.size));
    for (var ring = 0; f32(ring - 1) * THING_SQUARE < reach && found < pieces_in(pool); ring++) {
        for (var n = 0; n < max(8 * ring, 1); n++) {
            let square = middle + on_ring(ring, n);
            var link = atomic_word(bucket_of_square(pool, square));
            for (; link != 0u && searched < MOST_SEARCHED; searched++) {
                let piece = piece_at(pool, link - 1u);
                let point = atomic_word(piece + PIECE_POINT);
                let away = distance_between(me.position, point_in(point));
                let key = (u32(min(away / pool.rule.range, 1.0) * DISTANCE_STEPS) << PIECE_BITS) | (link - 1u);
                let is_in_square = all(square_of_point(point) == square);
                let is_free = is_lying(piece) && !(heeds_others && atomic_word(piece + PIECE_RESERVED) >= clock.tick);
                if is_in_square && is_free && away <= pool.rule.range && key < best.high.w && can_fetch(me, point_in(point)) {
                    best = with_key(best, key);
                }
                found += u32(is_in_square);
                link = atomic_word(piece + PIECE_NEXT);
            }
        }
        reach = min(reach, f32((best.high.w >> PIECE_BITS) + 1u) / DISTANCE_STEPS * pool.rule.range);
    }
    for (var n = 0u; n < at_runtime(8u); n++) {
        var point = NONE;
        if best.low.x != NONE {
            point = atomic_word(piece_at(pool, best.low.x % (1u << PIECE_BITS)) + PIECE_POINT);
        }
        best = without_first(best);
        best.high.w = point;
    }
    return best;
}
