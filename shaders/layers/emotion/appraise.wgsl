// Appraisal: the emotion that an event causes in an agent (BASIC, 4.3.1). The steps and their inputs are the paper's,
// and the direction of each effect follows its prose. docs/emotions.md gives the equations.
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

/// `source` is the id of the agent that caused the event, or NONE. The result is proportional to the event's strength,
/// so a room's aura can be applied in time steps of any length.
fn appraised(me: Agent, weights: Weights, event: Feeling, source: u32) -> Feeling {
    let mind = me.mind;
    let strength = strongest(event);

    // Eq. 4.1, 4.2: present feelings and the memory of the source colour the event. Extraverts heed the event more.
    var outlook = (emotion_of(mind) + slow_mood_of(mind)) * (0.5 * weights.mood);
    if source != NONE {
        outlook += memory_of(me.index, source) * weights.memory;
    }
    let coloured = event * (0.5 + mind.extraversion) + outlook * (strength * mind.social_knowledge * (1.5 - mind.extraversion));

    // Eq. 4.3: neurotic agents feel everything more strongly, and disagreeable ones more negatively. Conscientious
    // agents respond more to other agents, and less to their surroundings.
    let sway = min(2.0 * weights.ffm * mind.personal_goals, 8.0);
    let regard = select(0.5, -0.5, source == NONE) * (mind.conscientiousness - 0.5);
    let harder = exp2(sway * (mind.neuroticism - 0.5 + regard));
    let kinder = exp2(sway * (mind.agreeableness - 0.5));
    let taken = (bright(coloured) * kinder - dark(coloured) * (1.0 / kinder)) * harder;

    // Eq. 4.4: the mean of all the agent's memories colours the event too.
    let past = overall_memory(me.index) * (strength * weights.memory * mind.affective_experience);
    return (taken + past) * weights.event_receive;
}

/// An agent that causes an event feels part of it, coloured by its memory of the partner, if any (BASIC, 4.2.4).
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
