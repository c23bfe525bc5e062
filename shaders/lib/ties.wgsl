// An agent's eight ties. The first LABELLED_TIES slots are filled at the start, and each one's position gives its
// label. The same agent may be in several of those, so a tie is identified by a mask of slots, which are read and
// written together. A stranger's mask is 0.
// Imports: lib/common, lib/records

/// An id is stored plus one, so that zeroed memory is eight empty slots. A record's high 16 bits are the second at
/// which the other agent was last seen (modulo 65,536), and its low 16 bits are the perception of that agent.
struct Ties {
    ids: array<vec4u, 2>,
    records: array<vec4u, 2>,
}

@group(0) @binding(7) var<storage, read_write> ties: array<Ties>;

const NEUTRAL = 0x8000u;
/// In seconds: how long a sighting is remembered. A tie seen within this time never gives way to a passer-by.
const REMEMBERED = 15u;

fn perception_in(record: u32) -> f32 {
    return f32(record & 0xffffu) / 65536.0;
}

/// Clamped short of 0 and 1, since Paige's update rule could never move a perception away from those.
fn perception_bits(perception: f32) -> u32 {
    return u32(clamp(round(perception * 65536.0), 1.0, 65535.0));
}

fn tie_ids(index: u32) -> Eight {
    return Eight(ties[index].ids[0], ties[index].ids[1]);
}

fn tie_records(index: u32) -> Eight {
    return Eight(ties[index].records[0], ties[index].records[1]);
}

const LOW_SLOTS = vec4u(1u, 2u, 4u, 8u);

fn slots_among(ids: Eight, id: u32) -> u32 {
    let key = vec4u(id + 1u);
    let bits = select(vec4u(), LOW_SLOTS, ids.low == key) | select(vec4u(), 16u * LOW_SLOTS, ids.high == key);
    return bits.x | bits.y | bits.z | bits.w;
}

fn slots_of(index: u32, id: u32) -> u32 {
    return slots_among(tie_ids(index), id);
}

fn is_in_slot(index: u32, slot: u32, id: u32) -> bool {
    return ties[index].ids[slot / 4u][slot % 4u] == id + 1u;
}

/// The lowest slot in a mask. For a stranger's empty mask, it is still a valid index.
fn first_slot(slots: u32) -> u32 {
    return firstTrailingBit(slots) % 8u;
}

/// Zero for a stranger.
fn record_in(index: u32, slots: u32) -> u32 {
    var record = 0u;
    for (var rest = slots; rest != 0u; rest &= rest - 1u) {
        let slot = first_slot(rest);
        record |= ties[index].records[slot / 4u][slot % 4u];
    }
    return record;
}

fn tie_record(index: u32, id: u32) -> u32 {
    return record_in(index, slots_of(index, id));
}

/// A tie's record with the current time and this perception.
fn seen_now(bits: u32) -> u32 {
    return (u32(now()) << 16u) | bits;
}

fn set_perception(index: u32, slots: u32, bits: u32) {
    for (var rest = slots; rest != 0u; rest &= rest - 1u) {
        let slot = first_slot(rest);
        ties[index].records[slot / 4u][slot % 4u] = seen_now(bits);
    }
}

/// Picks a tie's word out of one word per slot. Zero for a stranger.
fn word_in(words: Eight, slots: u32) -> u32 {
    let first = vec4u(slots & ~(slots - 1u));
    let found = select(vec4u(), words.low, first == LOW_SLOTS) | select(vec4u(), words.high, first == 16u * LOW_SLOTS);
    return found.x | found.y | found.z | found.w;
}

fn with_word_in(words: Eight, slots: u32, word: u32) -> Eight {
    return Eight(
        select(words.low, vec4u(word), (vec4u(slots) & LOW_SLOTS) != vec4u()),
        select(words.high, vec4u(word), (vec4u(slots / 16u) & LOW_SLOTS) != vec4u()),
    );
}

fn seconds_unseen(records: vec4u) -> vec4u {
    return (vec4u(u32(now())) - (records >> vec4u(16u))) & vec4u(0xffffu);
}

/// The ids in a mask of labelled slots, in ascending order.
fn tied_in(index: u32, slots: u32) -> Eight {
    var ids = NO_KEYS;
    var rest = tie_ids(index);
    for (var slot = 0u; slot < LABELLED_TIES; slot++) {
        ids = with_key(ids, select(NONE, rest.low.x - 1u, ((slots >> slot) & 1u) == 1u));
        rest = without_first(rest);
    }
    return ids;
}
