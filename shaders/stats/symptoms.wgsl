// The per-agent state behind findings. Nothing in the simulation reads it.
// Imports: generated/mind, generated/rules, lib/records, stats/tallies

struct Symptoms {
    /// A byte each: how many checks in a row found extreme pleasantness, energy and dominance, and a crush.
    spells: u32,
    /// Low byte: how many times in a row the agent has switched action. Next byte: a MARK_ bit for each trouble already
    /// counted, since an agent counts only once. High half: the round of thinks of its last choice.
    marks: u32,
}

@group(0) @binding(14) var<storage, read_write> symptoms: array<Symptoms>;

const SWITCH_RUN = 0xffu;
/// The first of four bits, in the order of `spells`.
const MARK_SPELL = 0x100u;
const MARK_STUCK = 0x1000u;
const MARK_DITHERED = 0x2000u;

/// Detects dithering: abandoning several actions in quick succession, other than for a reaction or an order.
fn watch_switch(slot: u32, index: u32, mind: Mind) {
    let before = symptoms[index].marks;
    let round = (clock.tick / THINK_TICKS) << 16u;
    let is_soon = (round - (before & 0xffff0000u)) >> 16u <= rules.thresholds.soon;
    let switches = is_soon && mind.action != NO_ACTION && mind.reaction == 0u && mind.order == 0u;
    let run = select(0u, min((before & SWITCH_RUN) + 1u, SWITCH_RUN), switches);
    let dithers = run >= rules.thresholds.switches;
    symptoms[index].marks = round | (before & 0xff00u) | run | select(0u, MARK_DITHERED, dithers);
    if dithers && (before & MARK_DITHERED) == 0u {
        tally(action_counter(mind.action, DITHERED), index, slot);
    }
}
