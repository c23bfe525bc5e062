// Updates each thinker's emotions by decay, contagion, its room's aura and new events (BASIC, 4.3).
// Reads: published records, the map. Writes: the agent's own mind, ties and memories; the list of shouts.
// Imports: execution/receive, generated/mind, generated/rules, layers/emotion/appraise, layers/emotion/contagion
// Imports: layers/emotion/decay, layers/emotion/feel, layers/emotion/rooms, layers/emotion/state, layers/episodes/latch
// Imports: layers/imprints/imprint, lib/agent, lib/common, lib/records, spatial/areas, spatial/sheets, stats/tallies

/// Above this level of fear, an agent that has caught it locates a threat. Below half of it, any threat is forgotten.
const FRIGHT = 0.1;
/// How much each emotion adds to personal space. Frightened and angry agents press close.
const SPACE = Table(Feeling(-0.1, 0.0, 0.0, 0.1, -0.3, 0.0), Feeling(0.2, -0.4, 0.1, -0.3, 0.4, 0.0));

/// Sets walking speed and personal space. Emotions quicken a walk as they do a gesture. Extraverts walk faster and
/// closer, and neurotic agents keep their distance.
fn with_bearing(mind: Mind, weights: Weights) -> Mind {
    let emotion = emotion_of(mind);
    let quicker = averaged(emotion, GESTURE_SPEED) + 0.2 * (mind.extraversion - 0.5);
    let wider = averaged(emotion, SPACE) + 0.3 * (mind.neuroticism - mind.extraversion);
    var walking = mind;
    walking.haste = 0.5 * max(1.0 + weights.walk * quicker, 0.2);
    walking.personal_space = u32(i32(round(clamp(14.0 * weights.walk * wider, -7.0, 7.0)))) & 15u;
    return walking;
}

/// Turns the agent to face its partner, or else the way that it walks.
fn turn(me: Agent) {
    var way = vector_in(moved[me.slot].direction);
    if me.mind.action != NO_ACTION && is_with_agent(rules.actions[me.mind.action].aim) {
        way = unit(offset_to(published_position(index_of(me.copy, me.mind.subject)), me.position));
    }
    if any(way != vec2f()) {
        set_facing(me.index, pack4x8snorm(vec4f(way, 0.0, 0.0)));
    }
}

@compute @workgroup_size(WORKGROUP)
fn update_emotions(thread: Thread) {
    let n = thread_index(thread);
    if n >= due.count {
        return;
    }
    var me = load_thinker(n);
    if has_left(me.mind) {
        return;
    }
    let seconds = f32(min(clock.tick, THINK_TICKS)) * config.dt;
    let weights = weights_of(me);
    if weights.fault {
        tally_for(me, fault_counter(rules.weigh_faults));
    }
    me.mind = after_time(me.mind, weights, seconds);
    me.mind = after_contagion(me, n, weights, seconds);
    if ROOMS > 0u {
        let room = cross_rooms(me, n);
        if room != 0u {
            let rule = rules.rooms[room - 1u];
            me.mind = with_felt(me.mind, appraised(me, weights, rule.aura * seconds, NONE), centre_of(rule.place));
        }
    }
    me.mind = receive_signals(me, weights);
    if HAS_EPISODES && me.mind.episode != 0u {
        me.mind = with_emotion_held(me);
    }
    if clock.tick / THINK_TICKS % SLOW_THINKS == SLOW_THINKS - 1u {
        me.mind = after_recalling(me, weights, f32(SLOW_THINKS) * seconds);
        if IMPRINTS {
            imprint(me, weights, f32(SLOW_THINKS) * seconds);
        } else {
            store_traits(me.index, after_drift(me.mind, weights, f32(SLOW_THINKS) * seconds));
        }
    }
    me.mind.threat = select(0u, me.mind.threat, fear_in(emotion_of(me.mind)) > 0.5 * FRIGHT);
    store_emotions_and_mood(me.index, with_bearing(with_projection(me.mind), weights));
    if HAS_FIELDS_OF_VIEW {
        turn(me);
    }
}
