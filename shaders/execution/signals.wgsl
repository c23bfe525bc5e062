// The signals that an agent has heard. It keeps the newest of each kind, in three words of one vector of its mind.
//
// With emotions or recollections these are also the agent's event queue (BASIC, 5.1), and the fourth word is an `Entry`.
// Signals of one kind that come between two thinks are counted there, so that every one is felt.
// Imports: generated/mind, generated/rules, lib/agent, lib/atomics, lib/common, lib/records, stats/diary, stats/tallies

struct Signal {
    /// The id of the agent that the signal is about, or NOBODY if no signal is remembered.
    subject: f32,
    /// In seconds. It is kept when the subject is cleared, so that a forgotten signal does not count as news again.
    time: f32,
    place: u32,
    /// How many reactions in a row led to this signal.
    chain: u32,
    /// True if the signal has just been made, and false if it is being passed on.
    is_fresh: bool,
}

fn signal_from(me: Agent, subject: f32) -> Signal {
    return Signal(subject, now(), pack_point(me.position), me.mind.chain, true);
}

fn signal_held(index: u32, kind: u32) -> Signal {
    let words = signal_four(index, rules.signals[kind].word);
    return Signal(bitcast<f32>(words.x), bitcast<f32>(words.y), words.z, 0u, false);
}

fn is_news_to(index: u32, kind: u32, signal: Signal) -> bool {
    let listens = includes(rules.signals[kind].groups, load_mind(index));
    let is_new = (QUEUES_SIGNALS && signal.is_fresh) || signal.time > signal_held(index, kind).time;
    return listens && signal.subject != NOBODY && is_new;
}

/// `way` is from the listener to the source.
fn is_in_view(index: u32, kind: u32, way: vec2f) -> bool {
    if !HAS_FIELDS_OF_VIEW {
        return true;
    }
    let facing = load_mind(index).facing;
    return facing == 0u || dot(unit(unpack4x8snorm(facing).xy), unit(way)) >= rules.signals[kind].view;
}

/// The entry for a signal and for the `others` of its kind that came with it. Only the newest subject is kept.
fn entry_for(index: u32, kind: u32, signal: Signal, others: u32) -> Entry {
    let earlier = entry_of(index, kind);
    if earlier.state != DEALT_WITH && rules.signals[kind].is_answered == 1u {
        tally(OVERFLOW_QUEUE, index, NONE);
    }
    let unread = unread_in(earlier);
    if unread.all + others == 0u {
        return Entry(UNREAD, signal.chain, clock.tick);
    }
    let kept = select(0u, unread.of_subject, signal_held(index, kind).subject == signal.subject);
    add_many_to_tally(OVERFLOW_SUBJECTS, index, NONE, others + unread.of_subject - kept);
    let counts = min(vec2u(unread.all + others, kept) + 1u, vec2u(MOST_UNREAD));
    return Entry(SEVERAL, signal.chain, counts.x | (counts.y << COUNT_BITS));
}

/// `teller` is an id, or NONE.
fn keep_signal(index: u32, kind: u32, signal: Signal, teller: u32, others: u32) {
    write_diary(index, DIARY_HEARD, kind, teller);
    var entry = 0u;
    if QUEUES_SIGNALS {
        entry = pack_entry(entry_for(index, kind, signal, others));
    }
    set_signal_four(index, rules.signals[kind].word, vec4u(bitcast<vec2u>(vec2f(signal.subject, signal.time)), signal.place, entry));
}

const DEALT_WITH = 0u;
const UNREAD = 1u;
/// The signal has been appraised, and is waiting for a reaction.
const WAITING = 2u;

const COUNT_BITS = (32u - CAME_SHIFT) / 2u;
const MOST_UNREAD = (1u << COUNT_BITS) - 1u;

struct Entry {
    state: u32,
    chain: u32,
    /// The low bits of the tick at which the signal came. For SEVERAL, the two counts of an `Unread`.
    came: u32,
}

/// How many signals of a kind are unread, and how many of them are about the subject of the newest.
struct Unread {
    all: u32,
    of_subject: u32,
}

fn is_unread(entry: Entry) -> bool {
    return (entry.state & UNREAD) != 0u;
}

fn unread_in(entry: Entry) -> Unread {
    let counts = select(vec2u(u32(entry.state == UNREAD)), vec2u(entry.came & MOST_UNREAD, entry.came >> COUNT_BITS), entry.state == SEVERAL);
    return Unread(counts.x, counts.y);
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
    set_atomic_word(at + 1u, made.kind | (made.room << 8u) | (made.signal.chain << 16u) | (u32(made.signal.is_fresh) << 24u));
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
    let signal = Signal(bitcast<f32>(atomic_word(at + 2u)), bitcast<f32>(atomic_word(at + 3u)), atomic_word(at + 4u), (head >> 16u) & 0xffu, (head >> 24u) == 1u);
    return Shout(head & 0xffu, (head >> 8u) & 0xffu, signal);
}
