// The last stretch of the way to an agent or a point, where surfaces differ in cost. A route leads only to the nearest
// side of the goal's region, which may be the wrong side. So a walker that is near its goal compares three kinds of way:
// - its route, left at the best point for a straight line to the goal;
// - a straight line to the best point of a route that is traced backwards, from the goal to the walker's region;
// - a sidestep of two or three straight lines. Only that can go round dear ground within one region.
// Reads: minds, the map. Writes: its own body's goal.
// Imports: generated/rules, lib/agent, lib/common, lib/destination, lib/records, movement/route, spatial/door_routes
// Imports: spatial/lines, spatial/map, spatial/sheets

/// The longest route that is traced, in strides of one cell.
const MOST_STRIDES = 40u;
/// How many widths of sidestep are tried.
const SIDESTEPS = 6u;

/// A way, and the first point at which it turns.
struct Turn {
    point: vec2f,
    /// Of the whole way, in metres of plain floor. LARGEST if there is no such way.
    cost: f32,
}

fn cheaper(one: Turn, other: Turn) -> Turn {
    return Turn(select(one.point, other.point, other.cost < one.cost), min(one.cost, other.cost));
}

/// Follows the route from `origin` to the region of `other_end`, and finds the best point for a straight line between
/// it and `other_end`. If `is_backwards`, the way is to be walked from `other_end` to `origin`.
fn best_on_route(origin: vec2f, other_end: vec2f, is_backwards: bool) -> Turn {
    var best = Turn(origin, LARGEST);
    var ghost = Body();
    ghost.position = origin;
    ghost.goal = TO_SPOT | ROUGH | goal_region_at(other_end);
    ghost.hop = NONE;
    var before = origin;
    var traced = 0.0;
    for (var n = 0u; n < MOST_STRIDES && traced < best.cost; n++) {
        let cell = map_cell(footing(ghost.position));
        let is_over_seam = any(settled(ghost.position) != ghost.position);
        if region_at(cell) == (ghost.goal & GOAL_INDEX) || (is_backwards && surface_at(cell).barred != 0u) || is_over_seam {
            break;
        }
        let step = follow_route(&ghost, before) * config.cell;
        before = ghost.position;
        ghost.position += step;
        traced += config.cell * surface_at(map_cell(footing(before + 0.5 * step))).cost;
        let ends = select(vec4f(ghost.position, other_end), vec4f(other_end, ghost.position), is_backwards);
        // A point underfoot gives no direction.
        if distance(ghost.position, other_end) > 0.5 * config.cell {
            best = cheaper(best, Turn(ghost.position, traced + cost_of_line(ends.xy, ends.zw)));
        }
    }
    return best;
}

fn best_sidestep(start: vec2f, end: vec2f) -> Turn {
    var best = Turn(end, cost_of_line(start, end));
    for (var n = 0u; n < 4u * SIDESTEPS; n++) {
        let aside = select(0.06, -0.06, (n & 1u) == 0u) * exp2(0.7 * f32(n / 4u)) * left(end - start);
        // The way turns once, in the middle, or twice, at these shares of its length.
        let shares = select(vec2f(0.5), vec2f(0.1, 0.6), (n & 2u) == 0u);
        let first = clamp(mix(start, end, shares.x) + aside, vec2f(), config.size);
        let second = clamp(mix(start, end, shares.y) + aside, vec2f(), config.size);
        let cost = cost_of_line(start, first) + cost_of_line(first, second) + cost_of_line(second, end);
        best = cheaper(best, Turn(first, cost));
    }
    return best;
}

@compute @workgroup_size(WORKGROUP)
fn close_in(thread: Thread) {
    let n = thread_index(thread);
    if n >= due.count {
        return;
    }
    let me = load_thinker(n);
    let goal = moved[me.slot].goal;
    if me.mind.action == NO_ACTION || !is_walking(goal) || (goal & BY_DOORS) != 0u {
        return;
    }
    let aim = rules.actions[me.mind.action].aim;
    var end = point_in(me.mind.subject);
    if is_with_agent(aim) {
        end = published_position(index_of(me.copy, me.mind.subject));
    } else if aim != TARGET_POINT {
        return;
    }
    use_profile(me.mind.profile);
    let start = footing(me.position);
    let is_near = distance(start, end) < 1.5 * DIRECT_CELLS * config.cell && block_at(start).sheet == block_at(end).sheet;
    if !is_near || goal_region_at(start) == NO_REGION || goal_region_at(end) == NO_REGION {
        return;
    }
    if !has_no_door_between(map_cell(footing(end)), map_cell(start)) || is_best_straight(start, end, 2.0 * ARMS_LENGTH) {
        return;
    }
    let best = cheaper(best_sidestep(start, end), best_on_route(end, start, true));
    if best.cost < best_on_route(start, end, false).cost {
        // The body must not take the turn for its goal, so it aims further than it can get before its next think.
        let beyond = ARMS_LENGTH + MAX_SPEED * f32(THINK_TICKS + 1u) * config.dt;
        let point = select(me.position + unit(best.point - me.position) * beyond, end, all(best.point == end));
        moved[me.slot].goal = aim_at(me.slot, point);
    }
}
