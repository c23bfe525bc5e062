// What a feeling does to an agent, and to its relationship with whoever caused it (BASIC, 4.2.2).
// Imports: generated/mind, layers/emotion/appraise, layers/emotion/memories, layers/emotion/state, layers/mood/mood
// Imports: lib/agent, lib/common, lib/records, stats/event_log

/// Of a feeling that another agent causes, IMPRESSION goes into the memory of it, and this much into the perception.
const LIKING = 0.25;
/// An agent plans again if someone makes it feel this much, since the plan's prices may no longer hold.
const UNSETTLING = 0.5;

/// `cause` is where the event was.
fn with_threat(mind: Mind, felt: Feeling, cause: vec2f) -> Mind {
    var wary = mind;
    wary.threat = select(mind.threat, threat_at(cause), fear_in(felt) > 0.25 * strongest(felt));
    return wary;
}

fn with_felt(mind: Mind, felt: Feeling, cause: vec2f) -> Mind {
    return with_threat(with_emotion(mind, emotion_of(mind) + felt), felt, cause);
}

/// Logs the strongest of the emotions that have just been raised, if any has. `source` is an id or NONE.
fn log_feeling(index: u32, felt: Feeling, source: u32) {
    if HAS_EMOTIONS && strongest(felt) * STRENGTH_SCALE >= 1.0 {
        let pair = greatest_of(bright(felt) + dark(felt));
        let emotion = 2u * pair + u32(felt[pair / 3u][pair % 3u] < 0.0);
        log_event(index, EVENT_FELT, emotion, u32(round(strongest(felt) * STRENGTH_SCALE)), source);
    }
}

/// What effects have added to each emotion. Lessening one does not count as feeling its opposite.
fn raised(before: Mind, after: Mind) -> Feeling {
    let was = emotion_of(before);
    let is = within(emotion_of(after), EXTREME);
    return bright(bright(is) - bright(was)) - bright(dark(is) - dark(was));
}

/// Moves the agent's memory and perception of `source`, and so its attitude, which includes the memory.
fn relate(index: u32, mind: Mind, source: u32, felt: Feeling) -> Mind {
    let liking = clamp(LIKING * weighed(felt, PLEASANTNESS), -0.5, 0.5);
    let slots = reappraise(index, mind, source, liking, IMPRESSION * strongest(felt));
    set_memory(index, slots, memory_in(index, slots) + felt * IMPRESSION);
    var later = mind;
    later.unsettled |= u32(strongest(felt) > UNSETTLING);
    return later;
}

/// Appraises an event, and feels it. `source` is an id or NONE, and is held to account for a `share` of the feeling.
fn feel(me: Agent, weights: Weights, event: Feeling, source: u32, share: f32, cause: vec2f) -> Mind {
    let felt = within(appraised(me, weights, event, source), 2.0 * EXTREME);
    log_feeling(me.index, felt, source);
    var mind = me.mind;
    // A grudge colours even a gift with anger, and BASIC alone adds that to the grudge. Among other layers the source
    // answers only for the emotions that its event has, so that amends can be made.
    var owed = felt;
    if BLAMES_EFFECTS {
        let sides = Feeling(sign(event[0]), sign(event[1]));
        owed = times(sides, bright(times(sides, felt)));
    }
    if source != NONE && strongest(owed) > 0.0 {
        mind = relate(me.index, mind, source, owed * share);
    }
    return with_felt(mind, felt, cause);
}

/// Holds `source` to account for what effects have just done to an agent's emotions.
fn blame(index: u32, before: Mind, after: Mind, source: u32, cause: vec2f) -> Mind {
    let felt = emotion_of(after) - emotion_of(before);
    if !BLAMES_EFFECTS || strongest(felt) == 0.0 {
        return after;
    }
    var mind = with_threat(after, felt, cause);
    if source != NONE {
        mind = relate(index, mind, source, felt);
    }
    store_blame(index, mind);
    return mind;
}
