// How an agent takes an event (BASIC, 4.3.1). The steps and their inputs are the paper's, and their directions are
// those of its prose: docs/emotions.md gives the equations.
// Imports: generated/mind, generated/weigh, layers/emotion/memories, layers/emotion/state, lib/agent, lib/records
// Imports: lib/subject

/// The scenario's `[emotions]`. `weigh` is generated.
struct Weights {
    memory: f32,
    ffm: f32,
    mood: f32,
    mood_update: f32,
    ffm_update: f32,
    mood_reg: f32,
    emotion_reg: f32,
    memory_reg: f32,
    event_receive: f32,
    expectation: f32,
    contagion: f32,
    calming: f32,
    drift: f32,
    walk: f32,
    fault: bool,
}

fn weights_of(me: Agent) -> Weights {
    return weigh(0u, me, Subject(), me.key);
}

/// `source` is the id of the one that it came from, or NONE. It is in proportion to the event, so an aura may be
/// taken in steps of any length.
fn appraised(me: Agent, weights: Weights, event: Feeling, source: u32) -> Feeling {
    let mind = me.mind;
    let strength = strongest(event);

    // 4.1, 4.2: what it feels already, and remembers of the source, colours the event. Extraverts heed the event more.
    var outlook = (emotion_of(mind) + slow_mood_of(mind)) * (0.5 * weights.mood);
    if source != NONE {
        outlook += memory_of(me.index, source) * weights.memory;
    }
    let coloured = event * (0.5 + mind.extraversion) + outlook * (strength * mind.social_knowledge * (1.5 - mind.extraversion));

    // 4.3: neurotic agents take everything harder, and disagreeable ones take it worse. The conscientious make more of
    // what others do, and less of their surroundings.
    let sway = min(2.0 * weights.ffm * mind.personal_goals, 8.0);
    let regard = select(0.5, -0.5, source == NONE) * (mind.conscientiousness - 0.5);
    let harder = exp2(sway * (mind.neuroticism - 0.5 + regard));
    let kinder = exp2(sway * (mind.agreeableness - 0.5));
    let taken = (bright(coloured) * kinder - dark(coloured) * (1.0 / kinder)) * harder;

    // 4.4: and so does all that it has lived through.
    let past = overall_memory(me.index) * (strength * weights.memory * mind.affective_experience);
    return (taken + past) * weights.event_receive;
}

/// To cause an event is to feel a part of it, along with what is remembered of the partner, if there is one (4.2.4).
fn anticipate(agent: Agent, event: Feeling, partner: u32) {
    var me = agent;
    me.mind = load_mind(me.index);
    let weights = weights_of(me);
    var expected = event;
    if partner != NONE {
        expected += memory_of(me.index, partner) * (strongest(event) * weights.memory);
    }
    store_emotion(me.index, with_emotion(me.mind, emotion_of(me.mind) + expected * (weights.expectation * me.mind.expectation)));
}
