// Blends each thinker's face from its mood (Paige 2020, 6.3), and publishes the record that others read.
// That record stands until the agent's next think.
// Reads: the agent's mind. Writes: its expression and its published record.
// Imports: generated/mind, generated/rules, layers/emotion/state, lib/agent, lib/common, lib/records

fn show(me: Agent) {
    var mind = me.mind;
    // Each quadrant of the mood plane blends the two faces at its edges.
    mind.happy = max(mind.pleasantness, 0.0);
    mind.sad = max(-mind.pleasantness, 0.0);
    mind.surprised = max(mind.energy, 0.0);
    mind.calm = max(-mind.energy, 0.0);
    store_expression(me.index, mind);
    if HAS_PARTNERS {
        var status = NO_PARTNER;
        if has_left(mind) {
            status |= STATUS_GONE;
        } else if mind.action != NO_ACTION {
            let rule = rules.actions[mind.action];
            let is_busy = is_with_agent(rule.aim) || is_in_queue(mind) || !has_flag(rule, RULE_INTERRUPTIBLE);
            status = select(NO_PARTNER, mind.subject, is_with_agent(rule.aim)) | select(0u, STATUS_BUSY, is_busy);
        }
        // Extraverts show more of what they feel (BASIC, 4.2.3).
        status |= u32(HAS_EMOTIONS) * u32(mix(25.0, 63.0, mind.extraversion)) * STATUS_VIVID;
        publish(me.index, me.position, status, pack_shown(emotion_of(mind)));
    }
}

@compute @workgroup_size(WORKGROUP)
fn express(thread: Thread) {
    let n = thread_index(thread);
    if n < due.count {
        show(load_thinker(n));
    }
}

/// Runs once, before the first tick.
@compute @workgroup_size(WORKGROUP)
fn express_all(thread: Thread) {
    let slot = thread_index(thread);
    if slot < clock.live {
        show(load_agent(slot, index_of(moved[slot].copy, moved[slot].id), 0.0));
    }
}
