// GOAP, the `plan` decider's second half: finds the cheapest plan of at most LONGEST_PLAN steps. The search is
// time-sliced into turns of a bounded number of nodes.
//
// It searches backward from the goal, so it tries only moves (the group's actions) that give a wanted fact. It is depth
// first, so all that it keeps between turns is its path and the best plan so far. A branch is pruned if it cannot
// finish in the steps left, or for less than that plan. Both bounds assume that no move undoes a fact.
// Reads: the targets of its moves. Writes: the agent's own mind.
// Imports: generated/mind, generated/move_gates, generated/rules, layers/episodes/episodes, layers/facts/patterns
// Imports: layers/planning/cheapest_target, layers/planning/plans, lib/agent, lib/atomics, lib/common, lib/records
// Imports: lib/ties, spatial/map, stats/tallies

/// Table I: how much each relevant trait changes a move's cost.
const BIAS = 0.3;
const LEAST_COST = 1e-3;

// The search's tables are indexed dynamically, so they cannot be in registers, and private memory would spill to slow
// scratch. Each has a row per entry and a column per lane.
// Together they fill the 16 KiB of workgroup memory that every GPU has.
var<private> lane: u32;
/// The cost of each move.
var<workgroup> costs: array<array<f32, SEARCH_LANES>, MAX_MOVES>;
/// For each fact, two lower bounds on the cost of changing it: x includes the preconditions, and y is the fact's share
/// of one move's cost. Only y can be summed over facts.
var<workgroup> bounds: array<array<vec2f, SEARCH_LANES>, 32>;
/// For each depth of the path: the facts still wanted, the cost so far, and the moves not yet tried.
var<workgroup> wants: array<array<vec2u, SEARCH_LANES>, LONGEST_PLAN>;
var<workgroup> spent: array<array<f32, SEARCH_LANES>, LONGEST_PLAN>;
var<workgroup> untried: array<array<u32, SEARCH_LANES>, LONGEST_PLAN>;

/// Word n is a mask of the facts that n steps could change.
var<private> changeable: Eight;

fn clear_tables() {
    for (var n = 0u; n < at_runtime(32u); n++) {
        costs[n % MAX_MOVES][lane] = 0.0;
        bounds[n][lane] = vec2f(LARGEST);
    }
    spent[0][lane] = 0.0;
}

/// A move's preconditions in xy, and its effects in zw.
fn pattern_of(group: u32, slot: u32) -> vec4u {
    let action = action_of_move(group, slot);
    return vec4u(rules.actions[action].required, rules.actions[action].gives);
}

fn bias_of(mind: Mind, slot: u32, rule: ActionRule) -> f32 {
    let applies = vec3f(vec3(has_flag(rule, RULE_UNWELCOME), ((mind.practised >> slot) & 1u) == 0u, is_with_agent(rule.aim)));
    return 1.0 + BIAS * dot(applies, vec3f(third_of(mind.agreeableness), -third_of(mind.openness), -third_of(mind.extraversion)));
}

/// Fills `costs`, and returns a bit for each move that is open to the agent now.
fn price_moves(me: Agent, thinker: u32) -> u32 {
    let may_start = moves_that_may_start(me);
    var open = 0u;
    for (var slot = 0u; slot < rules.groups[me.mind.group].move_count; slot++) {
        let action = action_of_move(me.mind.group, slot);
        let rule = rules.actions[action];
        let cost = least_price(me, thinker, action);
        if cost.fault {
            tally_for(me, action_counter(action, FAULTS));
        }
        costs[slot][lane] = max(cost.value * bias_of(me.mind, slot, rule), LEAST_COST);
        open |= ((select(may_start.low, may_start.high, action >= 128u)[action / 32u % 4u] >> (action % 32u)) & u32(cost.value < LARGEST)) << slot;
    }
    return open & ~me.mind.shunned;
}

/// A lower bound on the cost of any plan that changes these facts.
fn least_cost(facts: u32) -> f32 {
    var least = vec2f();
    for (var rest = facts; rest != 0u; rest &= rest - 1u) {
        let bound = bounds[firstTrailingBit(rest)][lane];
        least = vec2f(max(least.x, bound.x), least.y + bound.y);
    }
    return max(least.x, least.y);
}

/// Fills `bounds` and `changeable`, and returns the moves that could ever be taken.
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

/// Goal regression: what must hold before a move, for `want` to hold after it.
fn regressed(want: vec2u, pattern: vec4u) -> vec2u {
    let kept = want.x & ~pattern.z;
    return vec2u(kept | pattern.x, (want.y & kept) | pattern.y);
}

/// The moves that give a wanted fact and contradict none. Two moves that share no fact except preconditions can be
/// taken in either order, so only one order is tried. `after` is the next move in the plan, or NONE.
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

/// Runs one turn of the search. In the returned mind, `planning` stays PLAN_SEARCHING unless the search is over.
fn searched(me: Agent, thinker: u32) -> Mind {
    var mind = me.mind;
    clear_tables();
    let usable = bound_moves(mind.group, mind.facts, price_moves(me, thinker));
    if mind.nodes == 0u || mind.search_from != mind.facts {
        mind.search_from = mind.facts;
        mind.plan_length = 0u;
        mind.depth = 0u;
        mind.path_low = 0u;
    }
    // The path's byte at `mind.depth` is the first move not yet tried at that depth.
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
        // If costs have changed since the last turn, the saved path may no longer be the one to resume.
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
    use_profile(me.mind.profile);
    var mind = searched(me, searcher);
    // Out of nodes: use the best plan so far, which is valid though perhaps not the cheapest.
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
