// What is kept of each agent's troubles, for findings. Nothing in the simulation reads it.
// Imports: generated/mind, generated/rules, lib/records, stats/tallies

struct Symptoms {
    /// A byte each: the checks in a row that have found its pleasantness, energy and dominance at an extreme, and it in a crush.
    spells: u32,
    /// The lowest byte is how many actions in a row it has left for others. Above it is a bit for each trouble that it
    /// has been counted for, since each agent counts once. The upper half is the round of thinks of its last choice.
    marks: u32,
}

@group(0) @binding(14) var<storage, read_write> symptoms: array<Symptoms>;

const SWITCH_RUN = 0xffu;
/// And the next three, in the order of `spells`.
const MARK_SPELL = 0x100u;
const MARK_STUCK = 0x1000u;
const MARK_DITHERED = 0x2000u;

/// To leave several actions in a row for others, soon and of its own accord, is to dither.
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
