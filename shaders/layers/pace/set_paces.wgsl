// Gives each thinker that is on its way the speed that its action's `pace` comes to.
// Reads: minds, published records, spots. Writes: the agent's own pace and speed.
// Imports: generated/action_pace, generated/mind, generated/rules, layers/emotion/state, lib/agent, lib/common
// Imports: lib/subject, spatial/map, stats/tallies

@compute @workgroup_size(WORKGROUP)
fn set_paces(thread: Thread) {
    let n = thread_index(thread);
    if n >= due.count {
        return;
    }
    let me = load_thinker(n);
    if me.mind.action == NO_ACTION || !(me.mind.stage == STAGE_WALKING || is_in_queue(me.mind)) {
        return;
    }
    use_profile(me.mind.profile);
    let it = current_subject(me, rules.actions[me.mind.action].aim);
    let found = action_pace(me.mind.action, me, it, choice_key(me, it.id));
    if found.fault {
        tally_for(me, fault_counter(rules.action_pace_faults + me.mind.action));
    }
    let pace = clamp(found.value, LEAST_PACE, MOST_PACE);
    set_pace(me.index, pace);
    set_walk(me, walking_speed(me.mind) * pace);
}
