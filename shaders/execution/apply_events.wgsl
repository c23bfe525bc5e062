// Applies variables' rates and scripted events to each thinker. An event is due for one round of thinks, so that every
// agent sees it exactly once.
// Reads: the map, the world's variables. Writes: the agent's own mind and ties; adds to the world's.
// Imports: execution/event_timing, execution/receive, execution/signals, generated/agent_events, generated/mind
// Imports: generated/rules, layers/attitudes/attitudes, layers/attitudes/stimuli, layers/dialogue/dialogue
// Imports: layers/emotion/appraise, layers/emotion/feel, layers/episodes/latch, layers/quirks/quirks, lib/agent
// Imports: lib/common, lib/records, lib/subject, spatial/areas, spatial/lines, spatial/map, stats/diary
// Imports: stats/event_log, stats/firings, stats/tallies

/// Where an event's signal comes from.
fn source_of(scene: Scene, position: vec2f) -> vec2f {
    if scene.aim == TARGET_AREA {
        return centre_of(scene.place);
    }
    if scene.aim == TARGET_SPOTS && nearest_spot(scene.place, position) != NONE {
        return load_spot(nearest_spot(scene.place, position)).position;
    }
    return position;
}

/// Applies an event's stimuli and signal, and holds its source to account for what it has made the agent feel.
/// Returns the new mind.
fn after_outcome(me: Agent, rule: EventRule, outcome: Outcome, place: vec2f) -> Mind {
    let source = select(rule.source, NONE, rule.source == me.id);
    var mind = outcome.mind;
    log_feeling(me.index, raised(me.mind, mind), source);
    if BLAMES_EFFECTS && (source != NONE || any(place != me.position)) {
        let cause = select(published_position(index_of(me.copy, source % config.agents)), place, source == NONE);
        mind = blame(me.index, me.mind, within_ranges(mind), source, cause);
    }
    let emits = EVENTS_EMIT && rule.signal != NONE && outcome.about != NOBODY && includes(rules.signals[rule.signal].groups, mind);
    if !emits && !(STIMULATES && any(outcome.own.amounts != vec4f())) {
        return mind;
    }
    store_after_events(me.index, mind);
    stimulate(me.index, source, outcome.own);
    if emits {
        keep_signal(me.index, rule.signal, Signal(outcome.about, now(), pack_point(place), 0u, true), rule.source, 0u);
    }
    return load_mind(me.index);
}

fn hears_teller(me: Agent, rule: EventRule) -> bool {
    let teller = agent_subject(me, rule.source);
    let is_near = teller.distance <= config.sight && (teller.status & STATUS_GONE) == 0u && teller.id != me.id;
    return clock.tick <= rule.last_told && is_near && in_sight(eye_at(me.position), published_position(teller.index));
}

fn after_event(me: Agent, event: u32) -> Mind {
    let rule = rules.events[event];
    let it = scene_subject(me, rule.scene);
    let key = stream_key(me.key, STREAM_OUTCOME, clock.tick);
    let verdict = event_holds(event, me, it, key);
    let is_told = TELLS_STORIES && rule.last_told != 0u;
    let in_scene = it.distance <= rule.scene.radius && (!is_told || hears_teller(me, rule));
    var outcome = Outcome(me.mind, vec2f(), 0.0, false, Stimuli(), Stimuli());
    if in_scene && verdict.holds && (me.mind.flags & rule.flag) == 0u {
        write_diary(me.index, DIARY_HAPPENED, event, rule.source);
        note_firing(event, me.copy);
        outcome = event_outcome(event, me, it, key);
        outcome.mind = after_outcome(me, rule, outcome, source_of(rule.scene, me.position));
    }
    outcome.mind.flags = with_flag(me.mind.flags, rule, (in_scene && verdict.holds) || (is_told && (me.mind.flags & rule.flag) != 0u));
    if outcome.fault || (in_scene && verdict.fault) {
        tally_for(me, event_counter(event));
    }
    return within_ranges(outcome.mind);
}

/// Updates quirks, episodes and dialogue after the events, and stores what changes.
fn follow_events(agent: Agent) -> Mind {
    var me = agent;
    // `update_emotions` receives signals as a rule. But an answer's signal must be felt before the agent replies.
    if select(MEMORABLE_KINDS > 0u, ANSWERS_EMIT && me.mind.answer != 0.0, HAS_EMOTIONS) {
        me.mind = receive_signals(me, weights_of(me));
    }
    if HAS_EPISODES {
        let ends = me.mind.episode_ends;
        me.mind = after_quirks(me);
        me.mind = after_latch(me);
        if me.mind.episode != 0u && me.mind.episode_ends != ends {
            log_event(me.index, EVENT_EPISODE, me.mind.episode - 1u, 0u, NONE);
        }
        store_episode(me.index, me.mind);
    }
    if TALKS && me.mind.answer != 0.0 {
        me.mind = after_answer(me);
        store_talk(me.index, me.mind);
    }
    return me.mind;
}

@compute @workgroup_size(WORKGROUP)
fn apply_events(thread: Thread) {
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
        if rules.events[event].scene.on != ON_AGENTS {
            continue;
        }
        let rule = rules.events[event];
        // The events of dialogue answers come last, so an answer set by an earlier event takes effect at once.
        let happens = is_due(rule, THINK_TICKS) || (TALKS && me.mind.answer != 0.0 && event == event_of_answer(me.mind));
        if happens && includes(rule.scene.groups, me.mind) {
            me.mind = after_event(me, event);
        }
    }
    store_after_events(me.index, me.mind);
    follow_events(me);
}
