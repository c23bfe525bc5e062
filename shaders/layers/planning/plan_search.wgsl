// The `plan` decider's second half: finds the cheapest plan of at most LONGEST_PLAN steps, in turns of bounded length.
//
// It searches backward from the goal, so it tries only moves that give something wanted. It goes depth first, so all
// that it must keep between turns is its path and the best plan so far. A branch is cut if it cannot be finished in the
// steps that are left, or for less than that plan; both are told by supposing that no move undoes anything.
// Reads and writes: the agent's own mind.
// Imports: generated/costs, generated/mind, generated/rules, layers/episodes/episodes, layers/facts/patterns
// Imports: layers/planning/plans, lib/agent, lib/atomics, lib/common, lib/records, lib/subject, lib/ties, stats/tallies

/// Table I: how much each trait that bears on a move changes its cost.
const BIAS = 0.3;
const LEAST_COST = 1e-3;

// A search's tables are indexed as it runs, so they cannot be in registers. In private memory they would be scratch,
// which is slow. Each is a row for each entry and a column for each lane, and all fill the 16 KiB that every GPU has.
var<private> lane: u32;
/// For each move.
var<workgroup> costs: array<array<f32, SEARCH_LANES>, MAX_MOVES>;
/// For each fact, two bounds on the cost of changing it from what it is: with all that leads up to that, and as its
/// share of one move. Shares can be added up, and the first can not.
var<workgroup> bounds: array<array<vec2f, SEARCH_LANES>, 32>;
/// For each depth of the path: what is still wanted, what the moves after it cost, and the moves that are yet to be tried.
var<workgroup> wants: array<array<vec2u, SEARCH_LANES>, LONGEST_PLAN>;
var<workgroup> spent: array<array<f32, SEARCH_LANES>, LONGEST_PLAN>;
var<workgroup> untried: array<array<u32, SEARCH_LANES>, LONGEST_PLAN>;

/// The facts that could be changed in no steps, in one, and so on.
var<private> changeable: Eight;

fn clear_tables() {
    for (var n = 0u; n < at_runtime(32u); n++) {
        costs[n % MAX_MOVES][lane] = 0.0;
        bounds[n][lane] = vec2f(LARGEST);
    }
    spent[0][lane] = 0.0;
}

/// What a move requires, and what it gives.
fn pattern_of(group: u32, slot: u32) -> vec4u {
    let action = action_of_move(group, slot);
    return vec4u(rules.actions[action].required, rules.actions[action].gives);
}

fn bias_of(mind: Mind, slot: u32, rule: ActionRule) -> f32 {
    let applies = vec3f(vec3(has_flag(rule, RULE_UNWELCOME), ((mind.practised >> slot) & 1u) == 0u, is_with_agent(rule.aim)));
    return 1.0 + BIAS * dot(applies, vec3f(third_of(mind.agreeableness), -third_of(mind.openness), -third_of(mind.extraversion)));
}

/// Gives a bit for each move that is open to the agent now.
fn price_moves(me: Agent) -> u32 {
    let may_start = actions_that_may_start(me);
    var open = 0u;
    for (var slot = 0u; slot < rules.groups[me.mind.group].move_count; slot++) {
        let action = action_of_move(me.mind.group, slot);
        let rule = rules.actions[action];
        let cost = action_cost(action, me, Subject(), stream_key(me.key, STREAM_CHOICE, me.mind.goal_since));
        if cost.fault {
            tally_for(me, action_counter(action, FAULTS));
        }
        costs[slot][lane] = max(cost.value * bias_of(me.mind, slot, rule), LEAST_COST);
        open |= ((select(may_start.low, may_start.high, action >= 128u)[action / 32u % 4u] >> (action % 32u)) & 1u) << slot;
    }
    return open & ~me.mind.shunned;
}

/// No plan that changes these facts costs less.
fn least_cost(facts: u32) -> f32 {
    var least = vec2f();
    for (var rest = facts; rest != 0u; rest &= rest - 1u) {
        let bound = bounds[firstTrailingBit(rest)][lane];
        least = vec2f(max(least.x, bound.x), least.y + bound.y);
    }
    return max(least.x, least.y);
}

/// Fills `bounds` and `changeable`, and gives the moves that could ever be taken.
fn bound_moves(group: u32, facts: u32, open: u32) -> u32 {
    var usable = 0u;
    var is_settled = false;
    var changed = 0u;
    for (var step = 0u; step < at_runtime(LONGEST_PLAN); step++) {
        let changed_before = changed;
        changeable = with_word_in(changeable, 1u << step, changed);
        var rest = select(open, 0u, is_settled);
        is_settled = true;
        for (; rest != 0u; rest &= rest - 1u) {
            let slot = firstTrailingBit(rest);
            let pattern = pattern_of(group, slot);
            let needs = unmet(pattern.xy, facts);
            if (needs & ~changed_before) != 0u {
                continue;
            }
            let changes = unmet(pattern.zw, facts);
            var before = 0.0;
            for (var need = needs; need != 0u; need &= need - 1u) {
                before = max(before, bounds[firstTrailingBit(need)][lane].x);
            }
            let bound = vec2f(before + costs[slot][lane], costs[slot][lane] / f32(max(countOneBits(changes), 1u)));
            for (var change = changes; change != 0u; change &= change - 1u) {
                let fact = firstTrailingBit(change);
                is_settled = is_settled && bounds[fact][lane].x <= bound.x;
                bounds[fact][lane] = min(bounds[fact][lane], bound);
            }
            changed |= changes;
            usable |= 1u << slot;
        }
    }
    return usable;
}

/// What has to be so before a move, for this to be so after it.
fn regressed(want: vec2u, pattern: vec4u) -> vec2u {
    let kept = want.x & ~pattern.z;
    return vec2u(kept | pattern.x, (want.y & kept) | pattern.y);
}

/// The moves that give some of what is wanted and spoil none. Two that have no fact in common but what both require
/// could be taken in either order, and only one order is tried. `after` is the move that comes next, or NONE.
fn fitting_moves(group: u32, want: vec2u, usable: u32, after: u32) -> u32 {
    let next = pattern_of(group, after % MAX_MOVES);
    var fitting = 0u;
    for (var rest = usable; rest != 0u; rest &= rest - 1u) {
        let slot = firstTrailingBit(rest);
        let pattern = pattern_of(group, slot);
        let spoils = (unmet(want, pattern.w) & pattern.z) | (unmet(want, pattern.y) & pattern.x & ~pattern.z);
        let is_apart = ((pattern.z & (next.x | next.z)) | (pattern.x & next.z)) == 0u;
        let fits = ((want.x & pattern.z) != 0u) & (spoils == 0u) & !(is_apart & (slot > after));
        fitting |= u32(fits) << slot;
    }
    return fitting;
}

fn cost_of(steps: vec2u, length: u32) -> f32 {
    var cost = 0.0;
    for (var n = 0u; n < length; n++) {
        cost += costs[byte_of(steps, n)][lane];
    }
    return cost;
}

/// Gives the mind with the search as far on as the turn allows. `planning` is PLAN_SEARCHING unless it is over.
fn searched(me: Agent) -> Mind {
    var mind = me.mind;
    clear_tables();
    let usable = bound_moves(mind.group, mind.facts, price_moves(me));
    if mind.nodes == 0u || mind.search_from != mind.facts {
        mind.search_from = mind.facts;
        mind.plan_length = 0u;
        mind.depth = 0u;
        mind.path_low = 0u;
    }
    // The path's byte at its depth is the first move that is yet to be tried there.
    var path = vec2u(mind.path_low, mind.path_high);
    var best = vec2u(mind.plan_low, mind.plan_high);
    var to_beat = select(cost_of(best, mind.plan_length), LARGEST, mind.plan_length == 0u);
    wants[0][lane] = rules.goals[first_goal(mind)].want;
    var depth = 0u;
    var is_new = true;
    var turn_ends = min(mind.nodes + rules.planning.turn, rules.planning.nodes);
    var resumes = true;
    loop {
        if is_new {
            untried[depth][lane] = fitting_moves(mind.group, wants[depth][lane], usable, select(byte_of(path, depth - 1u), NONE, depth == 0u));
            if resumes {
                untried[depth][lane] &= NONE << byte_of(path, depth);
                resumes = depth < mind.depth;
                turn_ends += u32(resumes);
            }
        }
        for (; untried[depth][lane] == 0u && depth > 0u; depth--) {}
        if untried[depth][lane] == 0u {
            mind.planning = PLAN_READY;
            break;
        }
        let slot = firstTrailingBit(untried[depth][lane]);
        // If costs have changed since the last turn, the way back down may have too.
        resumes = resumes && slot == byte_of(path, depth);
        path = with_byte(path, depth, slot);
        if mind.nodes >= turn_ends {
            break;
        }
        mind.nodes++;
        untried[depth][lane] &= untried[depth][lane] - 1u;
        let want = regressed(wants[depth][lane], pattern_of(mind.group, slot));
        let cost = spent[depth][lane] + costs[slot][lane];
        let missing = unmet(want, mind.facts);
        let is_no_nearer = ((wants[depth][lane].x & ~want.x) | unmet(wants[depth][lane], want.y)) == 0u;
        is_new = (missing & ~word_in(changeable, 1u << (LONGEST_PLAN - 1u - depth))) == 0u && !is_no_nearer && cost + least_cost(missing) < to_beat * (1.0 - 1e-6);
        if is_new && missing == 0u {
            best = path;
            mind.plan_length = depth + 1u;
            to_beat = cost;
            is_new = false;
        }
        resumes = resumes && is_new;
        if is_new {
            depth++;
            wants[depth][lane] = want;
            spent[depth][lane] = cost;
        }
    }
    mind.depth = depth;
    mind.path_low = path.x;
    mind.path_high = path.y;
    mind.plan_low = best.x;
    mind.plan_high = best.y;
    return mind;
}

@compute @workgroup_size(SEARCH_LANES)
fn plan_search(thread: Thread) {
    lane = thread.local.x;
    let searcher = item_for(thread, SEARCH_LANES, config.searches_at);
    if searcher == NONE {
        return;
    }
    let me = load_thinker(searcher);
    set_atomic_word(world_record(me.copy) + WORLD_SEARCHERS, 0u);
    var mind = searched(me);
    // The best plan so far is a right one, if perhaps not the cheapest.
    if mind.planning == PLAN_SEARCHING && mind.nodes >= rules.planning.nodes {
        tally_for(me, OVERFLOW_NODES);
        mind.planning = PLAN_READY;
    }
    if mind.planning == PLAN_READY && mind.plan_length == 0u {
        count_for_goal(me, NO_PLAN);
        mind.planning = PLAN_NONE;
        mind.search_from = clock.tick + u32(quotient(RETRY, config.dt));
        mind.shunned = 0u;
    } else if mind.planning == PLAN_READY {
        mind.steps_left = mind.plan_length;
        for (var n = 0u; n < mind.plan_length; n++) {
            set_step_costs_word(me.index, n, bitcast<u32>(costs[byte_of(vec2u(mind.plan_low, mind.plan_high), n)][lane]));
        }
        if !is_called_away(mind) {
            mind = with_step_begun(mind);
        }
    }
    store_intent(me.index, mind);
    store_search(me.index, mind);
}
