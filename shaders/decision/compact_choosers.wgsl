// Stream compaction: lists the thinkers that have a choice to make, so that `decide` has no idle threads.
// Reads: minds. Writes: the agent's own order; its thinker's `action`, `called` and `subject`; the list of choosers.
// Imports: generated/mind, generated/rules, layers/exploration/waypoints, lib/agent, lib/atomics, lib/common
// Imports: lib/records

fn may_reconsider(mind: Mind) -> bool {
    let is_time = clock.tick - mind.weighed_at >= rules.groups[mind.group].reconsider;
    let is_bidden = mind.reaction != 0u || mind.order == mind.action + 1u;
    return is_time && has_flag(rules.actions[mind.action], RULE_INTERRUPTIBLE) && !is_held(mind) && !is_bidden;
}

@compute @workgroup_size(WORKGROUP)
fn compact_choosers(thread: Thread) {
    let n = thread_index(thread);
    if n >= due.count {
        return;
    }
    let index = index_of_thinker(n);
    let mind = load_mind(index);
    if is_riding(mind) {
        due.thinkers[n].action = NO_ACTION;
        return;
    }
    let has_choice = mind.action == NO_ACTION || may_reconsider(mind);
    var step = NONE;
    if REACTIONS > 0u {
        step = due.thinkers[n].called;
    }
    // A new order waits until the agent has no reaction and no partner holds it. An order that has been begun is kept
    // for as long as its action lasts.
    if mind.order >= NEW_ORDER && mind.reaction == 0u && !is_held(mind) {
        step = mind.order - NEW_ORDER - 1u;
        set_order(index, step + 1u);
    } else if mind.order != 0u && mind.order < NEW_ORDER && mind.order != mind.action + 1u {
        set_order(index, 0u);
    }
    due.thinkers[n].action = NO_ACTION;
    if !has_left(mind) && (has_choice || step != NONE) {
        due.thinkers[n].called = step;
        // `decide` has no binding to spare for the bodies.
        if HAS_WAYPOINTS {
            due.thinkers[n].subject = waypoint_reached(slot_of_thinker(n));
        }
        append(shortlist(CHOOSERS), n | select(0u, MAY_CHOOSE, has_choice));
    }
}
