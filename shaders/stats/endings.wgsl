// Counts how actions end: why they fail, how long agents waited for their `until`, and how many leave them at once.
// Nothing in the simulation reads any of this.
// Imports: generated/rules, lib/agent, lib/atomics, lib/records, stats/diary, stats/tallies

/// In seconds. At the start of a run everyone decides together, on a first view of the others, so that is no herd.
const SETTLING = 5.0;

/// `slot` is NONE between ticks.
fn note_failure(me: Agent, slot: u32, reason: u32) {
    tally(cause_counter(me.mind.action, reason), me.index, slot);
    write_diary(me.index, DIARY_REASON, reason, NONE);
}

/// Counts the agent towards a herd, which `watch_herds` then looks at.
fn join_herd(me: Agent, action: u32, herd: u32) {
    if WATCHES_HERDS && now() > SETTLING {
        let counter = cause_counter(action, herd + HERD_NOW);
        add_to_tally(counter, me.index, me.slot);
        let at = example_at(counter, me.index) + EXAMPLE_INDEX;
        if atomic_word(at) <= me.index {
            atomicMax(&atomics[at], me.index + 1u);
        }
    }
}

/// Notes how long the agent has waited for its action's `until`, if that is long. `is_met` if it came true.
fn note_wait(me: Agent, is_met: bool) {
    let is_timed = me.mind.stage != STAGE_WALKING && me.mind.stage != STAGE_QUEUED;
    let waited = clock.tick - min(me.mind.ends, clock.tick);
    if !WATCHES_WAITS || !is_timed || 2u * waited < LONG_WAIT {
        return;
    }
    if is_met {
        atomicMax(&atomics[count_at(cause_counter(me.mind.action, LONGEST_WAIT), me.copy * u32(OWN_SEEDS))], waited);
    } else if waited >= LONG_WAIT {
        tally_for(me, cause_counter(me.mind.action, WAITS_GIVEN_UP));
    }
}

/// `reason` is why the action failed, unless it is complete.
fn note_ending(me: Agent, is_complete: bool, reason: u32) {
    note_wait(me, is_complete);
    if !is_complete {
        note_failure(me, me.slot, reason);
        if reason >= REASON_NEEDS {
            join_herd(me, me.mind.action, HERD_FROM);
        }
    }
}

/// Call this before the agent starts `action`.
fn note_switch(me: Agent, action: u32) {
    if me.mind.action == NO_ACTION {
        return;
    }
    note_wait(me, false);
    // Those who stood waiting for a way to open rightly set off together.
    let was_shut_in = HAS_WALLS && me.mind.cut_off == 1u && rules.actions[me.mind.action].aim == TARGET_HERE;
    if me.mind.reaction == 0u && me.mind.order == 0u && !was_shut_in {
        join_herd(me, action, HERD_TO);
    }
}
