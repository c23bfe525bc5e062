// What an agent has heard. It keeps the newest signal of each kind, in three words of its mind.

struct Signal {
    /// An agent's id, or NOBODY if there is none to remember.
    subject: f32,
    /// In seconds. It outlasts the subject, so that what was forgotten is not news again.
    time: f32,
    place: u32,
}

fn signal_held(index: u32, kind: u32) -> Signal {
    let word = rules.signals[kind].word;
    let reals = bitcast<vec2f>(vec2u(mind_word(index, word), mind_word(index, word + 1u)));
    return Signal(reals.x, reals.y, mind_word(index, word + 2u));
}

fn is_news_to(index: u32, kind: u32, signal: Signal) -> bool {
    let listens = includes(rules.signals[kind].groups, load_mind(index));
    return listens && signal.subject != NOBODY && signal.time > signal_held(index, kind).time;
}

fn keep_signal(index: u32, kind: u32, signal: Signal) {
    let word = rules.signals[kind].word;
    set_mind_word(index, word, bitcast<u32>(signal.subject));
    set_mind_word(index, word + 1u, bitcast<u32>(signal.time));
    set_mind_word(index, word + 2u, signal.place);
}

/// As a thinker's note, whose first word is its kind.
fn pack_signal(kind: u32, signal: Signal) -> vec4u {
    return vec4u(kind, bitcast<vec2u>(vec2f(signal.subject, signal.time)), signal.place);
}

fn signal_in(note: vec4u) -> Signal {
    return Signal(bitcast<f32>(note.y), bitcast<f32>(note.z), note.w);
}
