// Stores what an agent says as a packed remark, which `src/scenario/layers/temperament/speech.rs` turns into words.
// Imports: generated/mind, layers/temperament/utility, lib/agent, lib/records, stats/event_log

/// Takes the place of the decision's number in a remark about fleeing.
const FLIGHT = 255u;
/// Grammatical subjects from this number up in the paper's table 1, "I" and "we", advise an option even in a tie.
const SELF_DIRECTED = 2u;

struct Remark {
    decision: u32,
    option: u32,
    /// The number of a trait, FOR_FEAR, or FOR_RECOLLECTION plus a kind of memory.
    reason: u32,
    is_several: bool,
    /// For a memory, the option that it is of.
    recalled: u32,
}

fn subject_in_speech(me: Agent) -> u32 {
    return u32(temperament_of(me)[1].z >= 0.5) | select(0u, SELF_DIRECTED, me.mind.self_directedness >= 0.5);
}

fn say(me: Agent, remark: Remark) {
    let manner = subject_in_speech(me) + 4u * u32(remark.is_several) + 8u * remark.recalled;
    let word = remark.decision | (remark.option << 8u) | (remark.reason << 16u) | (manner << 24u);
    log_event(me.index, EVENT_REMARK, me.mind.group, 0u, word);
    set_remark(me.index, word);
    set_remarked_at(me.index, clock.tick);
}
