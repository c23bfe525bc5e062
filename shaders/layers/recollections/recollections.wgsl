// Episodic memory: the four particular events that an agent remembers. Each has a word in each of two vectors.
// The first is who the event was about, or NO_PARTNER, under the code of the option that led to it, or 0.
// The second is the low bits of its tick, under 1 + the number of its kind of memory. An empty slot has 0 there.
// Imports: generated/mind, generated/rules, lib/agent, lib/records, stats/tallies

const RECOLLECTION_TICKS = (1u << RECOLLECTION_KIND_SHIFT) - 1u;
/// In seconds: an event matters half as much once it is this old.
const STALE = 600.0;
/// How much an event that is worth nothing matters.
const NOTEWORTHY = 0.1;

struct Recollections {
    /// Each slot's kind plus one, which is 0 if it is empty or forgotten.
    kinds: vec4u,
    who: vec4u,
    options: vec4u,
    /// In ticks.
    ages: vec4u,
    worths: vec4f,
}

fn recollections_of(index: u32) -> Recollections {
    let heads = recollections_four(index, 0u);
    let stamps = recollections_four(index, 4u);
    let ages = (vec4u(clock.tick) - stamps) & vec4u(RECOLLECTION_TICKS);
    var all = Recollections(vec4u(), heads & vec4u(NO_PARTNER), heads >> vec4u(24u), ages, vec4f());
    for (var kind = 0u; kind < MEMORABLE_KINDS; kind++) {
        let is_it = ((stamps >> vec4u(RECOLLECTION_KIND_SHIFT)) == vec4u(kind + 1u)) & (ages <= vec4u(rules.recollections[kind].lasts));
        all.kinds = select(all.kinds, vec4u(kind + 1u), is_it);
        all.worths = select(all.worths, vec4f(rules.recollections[kind].worth), is_it);
    }
    return all;
}

/// The slot with the least key, or NONE if none `is_open`.
fn least_slot(keys: vec4u, is_open: vec4<bool>) -> u32 {
    let ranks = select(vec4u(NONE), 4u * keys + vec4u(0u, 1u, 2u, 3u), is_open);
    return select(NONE, min(min(ranks.x, ranks.y), min(ranks.z, ranks.w)) % 4u, any(is_open));
}

struct Recollection {
    is_known: bool,
    who: f32,
    /// In seconds.
    age: f32,
}

/// The latest event of a kind that was about agent `id`, or about anyone if that is NONE.
fn recollection_of(index: u32, kind: u32, id: u32) -> Recollection {
    let all = recollections_of(index);
    let slot = least_slot(all.ages, (all.kinds == vec4u(kind + 1u)) & ((all.who == vec4u(id)) | vec4<bool>(id == NONE)));
    if slot == NONE {
        return Recollection(false, NOBODY, LARGEST);
    }
    return Recollection(true, select(f32(all.who[slot]), NOBODY, all.who[slot] == NO_PARTNER), f32(all.ages[slot]) * config.dt);
}

/// What an agent remembers of the last time that an option was taken: the kind of the weightiest event, and its worth.
struct Lesson {
    kind: u32,
    worth: f32,
}

fn lesson_of(index: u32, code: u32) -> Lesson {
    var lesson = Lesson();
    let all = recollections_of(index);
    for (var slot = 0u; MEMORABLE_KINDS > 0u && slot < 4u; slot++) {
        if all.options[slot] == code && abs(all.worths[slot]) > abs(lesson.worth) {
            lesson = Lesson(all.kinds[slot] - 1u, all.worths[slot]);
        }
    }
    return lesson;
}

/// Notes that an option has been taken. What came of it the time before is no longer held against it.
fn note_taken(index: u32, code: u32) {
    let heads = recollections_four(index, 0u);
    set_recollections_four(index, 0u, select(heads, heads & vec4u(NO_PARTNER), (heads >> vec4u(24u)) == vec4u(code)));
    set_taken(index, code);
    set_taken_at(index, clock.tick);
}

/// Remembers a signal about `source`, if its kind is one that is remembered. It takes the slot of the same event, or
/// else of the one that matters least, unless that matters more.
fn memorise(me: Agent, signal: u32, source: u32) {
    var kind = NONE;
    for (var n = 0u; n < MEMORABLE_KINDS; n++) {
        kind = select(kind, n, rules.recollections[n].signal == signal);
    }
    if kind == NONE {
        return;
    }
    let rule = rules.recollections[kind];
    let all = recollections_of(me.index);
    let who = source & NO_PARTNER;
    let is_same = (all.kinds == vec4u(kind + 1u)) & (all.who == vec4u(who));
    let by_age = (abs(all.worths) + NOTEWORTHY) * STALE / (STALE + vec4f(all.ages) * config.dt);
    let matters = select(by_age, vec4f(), is_same | (all.kinds == vec4u()));
    let is_open = select(matters <= vec4f(abs(rule.worth) + NOTEWORTHY + 1e-4), is_same, any(is_same));
    if !any(is_same | (all.kinds == vec4u())) {
        add_to_tally(OVERFLOW_RECOLLECTIONS, me.index, me.slot);
    }
    let slot = least_slot(vec4u(matters * 0x1p20f), is_open);
    if slot != NONE {
        let earlier = select(0u, all.options[slot], any(is_same));
        let option = select(earlier, me.mind.taken, me.mind.taken != 0u && clock.tick - me.mind.taken_at < rule.within);
        set_recollections_word(me.index, slot, who | (option << 24u));
        set_recollections_word(me.index, 4u + slot, ((kind + 1u) << RECOLLECTION_KIND_SHIFT) | (clock.tick & RECOLLECTION_TICKS));
    }
}
