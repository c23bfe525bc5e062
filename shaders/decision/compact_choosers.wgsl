// Lists the thinkers who have a choice to make, so that no thread of `decide` idles beside one that weighs.
// Reads: minds. Writes: the agent's own order; and its thinker's note, as no choice, then the action that it is called
// on to take or NONE, and then whether it may choose for itself.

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
    let has_choice = mind.action == NO_ACTION || may_reconsider(mind);
    var step = NONE;
    if REACTIONS > 0u {
        step = note_of(n).x;
    }
    // A new order waits for a reaction to end, and for a partner to let go. An old one is kept while its action lasts.
    if mind.order >= NEW_ORDER && mind.reaction == 0u && !is_held(mind) {
        step = mind.order - NEW_ORDER - 1u;
        set_order(index, step + 1u);
    } else if mind.order != 0u && mind.order < NEW_ORDER && mind.order != mind.action + 1u {
        set_order(index, 0u);
    }
    due.thinkers[n].note.x = NO_ACTION;
    if !has_left(mind) && (has_choice || step != NONE) {
        set_note(n, vec4u(NO_ACTION, step, u32(has_choice), 0u));
        append(shortlist(CHOOSERS), n);
    }
}
