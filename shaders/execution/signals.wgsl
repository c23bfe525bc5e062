// The signals that an agent has heard. It keeps the newest of each kind, in three words of one vector of its mind.
//
// With emotions these are also the agent's event queue (BASIC, 5.1), and the fourth word is an `Entry`. Every kind has
// its own vector, so an event can only be overwritten by a newer one of the same priority.
// Imports: generated/mind, generated/rules, lib/agent, lib/atomics, lib/common, lib/records, stats/diary, stats/tallies

struct Signal {
    /// The id of the agent that the signal is about, or NOBODY if no signal is remembered.
    subject: f32,
    /// In seconds. It is kept when the subject is cleared, so that a forgotten signal does not count as news again.
    time: f32,
    place: u32,
    /// How many reactions in a row led to this signal.
    chain: u32,
}

fn signal_from(me: Agent, subject: f32) -> Signal {
    return Signal(subject, now(), pack_point(me.position), me.mind.chain);
}

fn signal_held(index: u32, kind: u32) -> Signal {
    let words = signal_four(index, rules.signals[kind].word);
    return Signal(bitcast<f32>(words.x), bitcast<f32>(words.y), words.z, 0u);
}

fn is_news_to(index: u32, kind: u32, signal: Signal) -> bool {
    let listens = includes(rules.signals[kind].groups, load_mind(index));
    return listens && signal.subject != NOBODY && signal.time > signal_held(index, kind).time;
}

/// `way` is from the listener to the source.
fn is_in_view(index: u32, kind: u32, way: vec2f) -> bool {
    if !HAS_FIELDS_OF_VIEW {
        return true;
    }
    let facing = load_mind(index).facing;
    return facing == 0u || dot(unit(unpack4x8snorm(facing).xy), unit(way)) >= rules.signals[kind].view;
}

/// `teller` is an id, or NONE.
fn keep_signal(index: u32, kind: u32, signal: Signal, teller: u32) {
    write_diary(index, DIARY_HEARD, kind, teller);
    var entry = 0u;
    if HAS_EMOTIONS {
        if entry_of(index, kind).state != DEALT_WITH {
            tally(OVERFLOW_QUEUE, index, NONE);
        }
        entry = pack_entry(Entry(UNREAD, signal.chain, clock.tick));
    }
    set_signal_four(index, rules.signals[kind].word, vec4u(bitcast<vec2u>(vec2f(signal.subject, signal.time)), signal.place, entry));
}

const DEALT_WITH = 0u;
const UNREAD = 1u;
/// The signal has been appraised, and is waiting for a reaction.
const WAITING = 2u;

struct Entry {
    state: u32,
    chain: u32,
    /// The low bits of the tick at which the signal came.
    came: u32,
}

fn entry_of(index: u32, kind: u32) -> Entry {
    let word = signal_word(index, rules.signals[kind].word + 3u);
    return Entry(word & 3u, (word >> 2u) & 15u, word >> CAME_SHIFT);
}

fn pack_entry(entry: Entry) -> u32 {
    return entry.state | (entry.chain << 2u) | (entry.came << CAME_SHIFT);
}

fn set_entry(index: u32, kind: u32, entry: Entry) {
    set_signal_word(index, rules.signals[kind].word + 3u, pack_entry(entry));
}

fn close_entry(index: u32, kind: u32) {
    set_entry(index, kind, Entry(DEALT_WITH, 0u, entry_of(index, kind).came));
}

fn ticks_since(entry: Entry) -> u32 {
    return (clock.tick - entry.came) & (NONE >> CAME_SHIFT);
}

/// A signal that is broadcast. `room` is 1 + the room that it is made in, or 0.
struct Shout {
    kind: u32,
    room: u32,
    signal: Signal,
}

/// The address of the nth entry of the list of shouts: the thinker that made the shout, and then the shout.
fn shout_at(n: u32) -> u32 {
    return config.shouts_at + 1u + n * SHOUT_WORDS;
}

/// Lists a shout, to be spread later in the tick.
fn shout(thinker: u32, made: Shout) {
    let at = shout_at(atomicAdd(&atomics[config.shouts_at], 1u));
    set_atomic_word(at, thinker);
    set_atomic_word(at + 1u, made.kind | (made.room << 8u) | (made.signal.chain << 16u));
    set_atomic_word(at + 2u, bitcast<u32>(made.signal.subject));
    set_atomic_word(at + 3u, bitcast<u32>(made.signal.time));
    set_atomic_word(at + 4u, made.signal.place);
}

fn thinker_of_shout(n: u32) -> u32 {
    return atomic_word(shout_at(n));
}

fn load_shout(n: u32) -> Shout {
    let at = shout_at(n);
    let head = atomic_word(at + 1u);
    let signal = Signal(bitcast<f32>(atomic_word(at + 2u)), bitcast<f32>(atomic_word(at + 3u)), atomic_word(at + 4u), head >> 16u);
    return Shout(head & 0xffu, (head >> 8u) & 0xffu, signal);
}
