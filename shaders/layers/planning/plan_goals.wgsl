// GOAP, the `plan` decider's first half (Moody5, III-A.1): keeps the queue of goals, follows the plan a step at a time,
// and lists the agents that need a search.
// Reads and writes: the agent's own mind; the count and the list of searchers.
// Imports: generated/mind, generated/rules, layers/episodes/episodes, layers/facts/patterns, layers/planning/plans
// Imports: lib/agent, lib/atomics, lib/common, lib/records

fn queue_length(goals: u32) -> u32 {
    return (36u - countLeadingZeros(goals)) / 5u;
}

fn is_queued(goals: u32, goal: u32) -> bool {
    var found = false;
    for (var rest = goals; rest != 0u; rest >>= 5u) {
        found = found || (rest & 31u) == goal + 1u;
    }
    return found;
}

/// Drops the plan, and allows a new search at once.
fn without_plan(mind: Mind) -> Mind {
    var adrift = mind;
    adrift.planning = PLAN_NONE;
    adrift.search_from = 0u;
    adrift.steps_left = 0u;
    return adrift;
}

fn with_goals(mind: Mind, goals: u32) -> Mind {
    var changed = without_plan(mind);
    changed.goals = goals;
    changed.goal_since = clock.tick;
    changed.shunned = 0u;
    return changed;
}

/// Table I: conscientious agents queue a new goal last, and careless ones replace the current goal with it. The rest
/// put it first, and return to the old goal afterwards.
fn with_new_goal(me: Agent, goal: u32) -> Mind {
    var mind = me.mind;
    let care = third_of(mind.conscientiousness);
    if is_queued(mind.goals, goal) {
        return mind;
    }
    let kept = select(mind.goals, mind.goals >> 5u, care < 0.0);
    if queue_length(kept) == QUEUED_GOALS {
        tally_for(me, OVERFLOW_GOALS);
    } else if care > 0.0 && kept != 0u {
        mind.goals |= (goal + 1u) << (5u * queue_length(kept));
    } else {
        mind = with_goals(mind, (kept << 5u) | (goal + 1u));
    }
    return mind;
}

/// Ends the current goal if it is reached, which adds joy, or if its time is up, which adds sadness.
fn after_goal(me: Agent) -> Mind {
    let rule = rules.goals[first_goal(me.mind)];
    var mind = me.mind;
    if has_reached_goal(me.mind) {
        count_for_goal(me, REACHED);
        mind = with_intensity_added(mind, IN_JOY, rule.intensity);
        mind.facts = with_pattern(mind.facts, rule.then);
    } else if clock.tick - me.mind.goal_since > rule.within {
        count_for_goal(me, MISSED);
        mind = with_intensity_added(mind, IN_SADNESS, rule.intensity);
    } else {
        return me.mind;
    }
    store_rewarded(me.index, mind);
    let rest = me.mind.goals >> 5u;
    return with_goals(mind, rest | ((rule.repeats * (me.mind.goals & 31u)) << (5u * queue_length(rest))));
}

/// Whether the agent's order is its plan's current step, and not an order from elsewhere.
fn is_own_step(mind: Mind) -> bool {
    return mind.planning == PLAN_UNDER_WAY && (mind.order & ~NEW_ORDER) == action_of_move(mind.group, next_move(mind)) + 1u;
}

/// Whether the agent has begun on a step of its plan that involves nobody else. New prices can wait for its end.
fn is_at_work(mind: Mind) -> bool {
    return is_own_step(mind) && mind.action != NO_ACTION && mind.stage != STAGE_WALKING && !is_with_agent(rules.actions[mind.action].aim);
}

/// A step has succeeded if its effects now hold. A failed step is barred from the next plan, unless it failed by chance
/// or was interrupted.
fn after_step_taken(mind: Mind) -> Mind {
    var later = mind;
    let action = action_of_move(mind.group, next_move(mind));
    if is_own_step(mind) && (mind.order >= NEW_ORDER || mind.action == action) {
        return later;
    }
    if unmet(rules.actions[action].gives, mind.facts) == 0u {
        later.practised |= 1u << next_move(mind);
        later.steps_left--;
        later.planning = PLAN_READY;
        return later;
    }
    let is_interrupted = !is_own_step(mind) || mind.reaction != 0u || is_held(mind);
    later.shunned |= u32(mind.fumbled == 0u && !is_interrupted) << next_move(mind);
    return without_plan(later);
}

@compute @workgroup_size(WORKGROUP)
fn plan_goals(thread: Thread) {
    let n = thread_index(thread);
    if n >= due.count {
        return;
    }
    var me = load_thinker(n);
    if has_left(me.mind) || rules.groups[me.mind.group].plans == 0u {
        return;
    }
    // Reset at the first think, and after a change of group, since each group numbers its moves differently.
    if me.mind.plans_as != me.mind.group + 1u {
        me.mind = with_goals(me.mind, select(me.mind.goals, rules.groups[me.mind.group].goals, me.mind.goals == 0u));
        me.mind.plans_as = me.mind.group + 1u;
        me.mind.practised = 0u;
    }
    let had_step = is_own_step(me.mind);
    if me.mind.planning == PLAN_UNDER_WAY {
        me.mind = after_step_taken(me.mind);
    }
    if me.mind.goals != 0u {
        me.mind = after_goal(me);
    }
    for (; me.mind.assigned != 0u; me.mind.assigned &= me.mind.assigned - 1u) {
        me.mind = with_new_goal(me, firstTrailingBit(me.mind.assigned));
    }
    if me.mind.upset == 1u || (me.mind.unsettled == 1u && !is_at_work(me.mind)) {
        me.mind = without_plan(me.mind);
        me.mind.upset = 0u;
        me.mind.unsettled = 0u;
    }
    // If the plan was dropped, cancel the step that was under way.
    if had_step && me.mind.planning != PLAN_UNDER_WAY {
        if me.mind.action == me.mind.order - 1u && !is_held(me.mind) && !cannot_stop(me.mind) {
            set_free(me.index);
            leave_queue(me);
        }
        me.mind.order = 0u;
    }
    if me.mind.planning == PLAN_READY {
        if me.mind.steps_left == 0u || unmet(rules.actions[action_of_move(me.mind.group, next_move(me.mind))].required, me.mind.facts) != 0u {
            me.mind = without_plan(me.mind);
        } else if !is_called_away(me.mind) {
            me.mind = with_step_begun(me.mind);
        }
    }
    if me.mind.planning == PLAN_NONE && me.mind.goals != 0u && !has_reached_goal(me.mind) && clock.tick >= me.mind.search_from {
        me.mind.planning = PLAN_SEARCHING;
        me.mind.nodes = 0u;
    }
    store_intent(me.index, me.mind);
    store_search(me.index, me.mind);
    if me.mind.planning == PLAN_SEARCHING {
        atomicAdd(&atomics[world_record(me.copy) + WORLD_SEARCHERS], 1u);
    }
}

/// A tick's budget is one search turn each for a quarter of a copy's thinkers. When more need one, they rotate by id,
/// so no agent waits more than three thinks.
@compute @workgroup_size(WORKGROUP)
fn take_turns(thread: Thread) {
    let n = thread_index(thread);
    if n >= due.count {
        return;
    }
    let me = load_thinker(n);
    if me.mind.planning != PLAN_SEARCHING || has_left(me.mind) || rules.groups[me.mind.group].plans == 0u {
        return;
    }
    let budget = max(config.agents / THINK_TICKS / 4u, WORKGROUP);
    let wanted = atomic_word(world_record(me.copy) + WORLD_SEARCHERS);
    let rounds = select(select(4u, 2u, wanted <= 2u * budget), 1u, wanted <= budget);
    if (me.id / THINK_TICKS + clock.tick / THINK_TICKS) % rounds == 0u {
        append(config.searches_at, n);
    }
}
