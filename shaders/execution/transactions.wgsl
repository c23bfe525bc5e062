// Two-phase commit, by which agents change each other and their spots without races. A transaction completes an action,
// gives it up, asks for consent, meets a partner or joins a queue. In `propose`, each transaction claims the agents and
// the spot that it reads or changes. In `commit`, those that won all their claims are carried out whole, and the others
// try again at their next think.
// Imports: generated/rules, layers/things/pool, lib/agent, lib/atomics, lib/common, lib/records, lib/subject, stats/tallies

const TO_COMPLETE = 0u;
const TO_GIVE_UP = 1u;
const TO_ASK = 2u;
const TO_JOIN = 3u;
const TO_MEET = 4u;
/// An item of the list of transactions is a thinker's number, with the kind of transaction from this bit up.
const TRANSACTION_SHIFT = 28u;
const MOST_TRIES = 15u;

/// A tie-breaker: a 24-bit permutation of the ids of a copy, which changes every tick.
fn lot_of(copy: u32, id: u32) -> u32 {
    let key = stream_key(agent_key(copy, 0u), STREAM_LOT, clock.tick);
    var lot = ((id ^ key) * 0x9e3779u) & NO_PARTNER;
    lot = ((lot ^ (lot >> 12u)) * 0x85ebcbu + (key >> 8u)) & NO_PARTNER;
    lot = ((lot ^ (lot >> 11u)) * 0xc2b2afu) & NO_PARTNER;
    return lot ^ (lot >> 12u);
}

/// The highest bid wins: the agent that has tried most often, and so waited longest, with ties broken by `lot_of`.
/// An unclaimed word is 0.
fn bid_of(me: Agent) -> u32 {
    return (me.mind.tries << 24u) | lot_of(me.copy, me.id);
}

/// The address of an agent's claim word. Every transaction claims that of its own agent.
fn own_claim(index: u32) -> u32 {
    return config.claims_at + index;
}

/// The word that a transaction claims for the agent's partner or its spot, or NONE.
fn other_claim(me: Agent, transaction: u32) -> u32 {
    let rule = rules.actions[me.mind.action];
    var word = NONE;
    if is_at_thing(rule) && transaction == TO_COMPLETE && has_flag(rule, RULE_CLAIMS_SPOT) {
        word = current_piece(me, rule) + PIECE_CLAIM;
    } else if transaction == TO_JOIN || (transaction == TO_COMPLETE && has_flag(rule, RULE_CLAIMS_SPOT)) {
        word = spot_record(me.copy, me.mind.subject) + RECORD_CLAIM;
    } else if has_flag(rule, RULE_CLAIMS_OTHER) && (transaction != TO_GIVE_UP || is_held(me.mind)) {
        word = own_claim(index_of(me.copy, me.mind.subject));
    }
    return word;
}

/// The winner also clears the claim word.
fn has_won(word: u32, bid: u32) -> bool {
    let won = word == NONE || atomic_word(word) == bid;
    if won && word != NONE {
        set_atomic_word(word, 0u);
    }
    return won;
}

fn outcome_key(me: Agent) -> u32 {
    return stream_key(me.key, STREAM_OUTCOME, clock.tick);
}

/// How many of the action's formulas have faulted for this thread's agent.
var<private> faults: u32;

/// Only notes a fault. The kernel calls `tally_transaction` at its end, so that the tally code is inlined only once.
fn checked(verdict: Verdict) -> bool {
    faults += u32(verdict.fault);
    return verdict.holds;
}

/// Counts the faults, and how the action has `ended`: COMPLETED, FAILED, or NONE if it goes on.
fn tally_transaction(me: Agent, ended: u32) {
    for (var rest = faults + u32(ended != NONE); rest > 0u; rest--) {
        tally_for(me, action_counter(me.mind.action, select(FAULTS, ended, rest > faults)));
    }
    faults = 0u;
}
