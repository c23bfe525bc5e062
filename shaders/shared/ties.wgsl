// An agent's eight ties. All eight are handled at once, as vectors. The first LABELLED_TIES slots are
// filled at the start, and a slot's place among them says its label.

/// An id is stored plus one, so that zeroed memory is eight empty slots. A record is the second at which
/// the other was last seen (modulo 65,536) and below that the perception of it: 16 bits each.
struct Ties {
    low_ids: vec4u,
    high_ids: vec4u,
    low_records: vec4u,
    high_records: vec4u,
}

@group(0) @binding(7) var<storage, read_write> ties: array<Ties>;

const NEUTRAL = 0x8000u;
/// In seconds: how long what was seen stays in mind. A tie seen so lately is never dropped for a new one.
const REMEMBERED = 15u;

fn perception_in(record: u32) -> f32 {
    return f32(record & 0xffffu) / 65536.0;
}

/// Never quite 0 or 1, from where Paige's rule could not bring it back.
fn perception_bits(perception: f32) -> u32 {
    return u32(clamp(round(perception * 65536.0), 1.0, 65535.0));
}

/// Of a word for each slot, the one for this id. Zero for a stranger.
fn word_for(words: Eight, held: Ties, id: u32) -> u32 {
    let key = vec4u(id + 1u);
    let found = select(vec4u(), words.low, held.low_ids == key) | select(vec4u(), words.high, held.high_ids == key);
    return found.x | found.y | found.z | found.w;
}

/// Does nothing for a stranger.
fn with_word_for(words: Eight, held: Ties, id: u32, word: u32) -> Eight {
    let key = vec4u(id + 1u);
    return Eight(select(words.low, vec4u(word), held.low_ids == key), select(words.high, vec4u(word), held.high_ids == key));
}

fn tie_record(held: Ties, id: u32) -> u32 {
    return word_for(Eight(held.low_records, held.high_records), held, id);
}

/// Marks a tie as seen now, with these bits of perception. Does nothing for a stranger.
fn with_perception(held: Ties, id: u32, bits: u32) -> Ties {
    let records = with_word_for(Eight(held.low_records, held.high_records), held, id, (u32(now()) << 16u) | bits);
    return Ties(held.low_ids, held.high_ids, records.low, records.high);
}

fn seconds_unseen(records: vec4u) -> vec4u {
    return (vec4u(u32(now())) - (records >> vec4u(16u))) & vec4u(0xffffu);
}

/// What would be lost with each tie: nothing with an empty slot, and least with the most neutral.
fn losses(ids: vec4u, records: vec4u, slots: vec4u) -> vec4u {
    let unseen_for = seconds_unseen(records);
    let feeling = vec4u(abs(vec4i(records & vec4u(0xffffu)) - i32(NEUTRAL))) + 1u;
    let loss = select(select(vec4u(NONE), feeling * 8u + slots, unseen_for > vec4u(REMEMBERED)), slots, ids == vec4u());
    return select(loss, vec4u(NONE), slots < vec4u(LABELLED_TIES));
}

/// Gives a stranger a slot, if one can be spared.
fn with_stranger(held: Ties, id: u32) -> Ties {
    let low = losses(held.low_ids, held.low_records, vec4u(0u, 1u, 2u, 3u));
    let high = losses(held.high_ids, held.high_records, vec4u(4u, 5u, 6u, 7u));
    let pairs = min(low, high);
    let least = vec4u(min(min(min(pairs.x, pairs.y), min(pairs.z, pairs.w)), NONE - 1u));
    var admitted = held;
    admitted.low_ids = select(held.low_ids, vec4u(id + 1u), low == least);
    admitted.high_ids = select(held.high_ids, vec4u(id + 1u), high == least);
    return with_perception(admitted, id, NEUTRAL);
}

const LOW_SLOTS = vec4u(1u, 2u, 4u, 8u);

/// A bit for each slot that holds this id.
fn slots_of(held: Ties, id: u32) -> u32 {
    let key = vec4u(id + 1u);
    return dot(vec4u(held.low_ids == key) + 16u * vec4u(held.high_ids == key), LOW_SLOTS);
}

/// The ids in these slots, the lowest first.
fn tied_in(held: Ties, slots: u32) -> Eight {
    var ids = NO_KEYS;
    var rest = Eight(held.low_ids, held.high_ids);
    for (var slot = 0u; slot < LABELLED_TIES; slot++) {
        ids = with_key(ids, select(NONE, rest.low.x - 1u, ((slots >> slot) & 1u) == 1u));
        rest = without_first(rest);
    }
    return ids;
}
