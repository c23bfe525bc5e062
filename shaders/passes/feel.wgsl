// Lets time and events work on each thinking agent. An event lasts one round of thinks, so that every
// agent meets it exactly once.
// Reads: the map. Writes: the agent's own mood and variables.

fn is_happening(rule: EventRule) -> bool {
    return clock.tick >= rule.first && (clock.tick - rule.first) % rule.period < THINK_TICKS;
}

/// Where an event's place is, from the agent.
fn event_subject(me: Agent, rule: EventRule) -> Subject {
    var it = somewhere(0u, 0.0);
    if rule.aim == TARGET_AREA {
        it = area_subject(me, rule.aim_index);
    } else if rule.aim == TARGET_SPOTS {
        it.distance = LARGEST;
        for (var spots = spots_around(nearest_spot(rule.aim_index, me.position)); spots.low.x != NONE; spots = without_first(spots)) {
            it.distance = min(it.distance, spot_subject(me, spots.low.x).distance);
        }
    }
    return it;
}

@compute @workgroup_size(WORKGROUP)
fn feel(thread: Thread) {
    let n = thread_index(thread);
    if n >= due.count {
        return;
    }
    var me = load_thinker(n);
    if has_left(me.mind) {
        return;
    }
    me.mind = with_rates(me.mind, f32(min(clock.tick, THINK_TICKS)) * config.dt);
    for (var event = 0u; event < config.events; event++) {
        let rule = rules.events[event];
        if is_happening(rule) && includes(rule.groups, me.mind) {
            let it = event_subject(me, rule);
            if it.distance <= rule.radius {
                let outcome = event_outcome(event, me, it, stream_key(me.key, STREAM_OUTCOME, clock.tick));
                me.mind = within_ranges(outcome.mind);
                if outcome.fault {
                    tally(event_counter(event), me.slot);
                }
            }
        }
    }
    store_mind(me.index, me.mind);
}
