// The per-agent state behind findings. Nothing in the simulation reads it.
// Imports: generated/mind, generated/rules, lib/agent, lib/records, spatial/doors, stats/tallies

struct Symptoms {
    /// A byte each: how many checks in a row found extreme pleasantness, energy and dominance, and a crush.
    spells: u32,
    /// Low byte: how many times in a row the agent has switched action. Next byte: a MARK_ bit for each trouble already
    /// counted, since an agent counts only once. High half: the round of thinks of its last choice.
    marks: u32,
    /// Where the agent was when it found no route to a destination that is still shut off, as `pack_point` gives it.
    barred_at: u32,
    /// 0 if there is no such destination. Low byte: the action. Next byte: the doors that the agent had found shut, as
    /// `folded` gives them. High half: the second.
    barred: u32,
    /// The present hold-up, and any others, which are the worst that are over: see `HoldUp`.
    hold_ups: array<vec4u, HOLD_UPS>,
}

@group(0) @binding(14) var<storage, read_write> symptoms: array<Symptoms>;

const SWITCH_RUN = 0xffu;
/// The first of four bits, in the order of `spells`.
const MARK_SPELL = 0x100u;
const MARK_STUCK = 0x1000u;
const MARK_DITHERED = 0x2000u;

fn rounds_since_choice(marks: u32) -> u32 {
    return (clock.tick / THINK_TICKS - (marks >> 16u)) & 0xffffu;
}

/// Detects dithering: abandoning several actions in quick succession, other than for a reaction or an order.
fn watch_switch(slot: u32, index: u32, mind: Mind) {
    let before = symptoms[index].marks;
    let round = (clock.tick / THINK_TICKS) << 16u;
    let is_soon = rounds_since_choice(before) <= rules.thresholds.soon;
    let switches = is_soon && mind.action != NO_ACTION && mind.reaction == 0u && mind.order == 0u;
    let run = select(0u, min((before & SWITCH_RUN) + 1u, SWITCH_RUN), switches);
    let dithers = run >= rules.thresholds.switches;
    symptoms[index].marks = round | (before & 0xff00u) | run | select(0u, MARK_DITHERED, dithers);
    if dithers && (before & MARK_DITHERED) == 0u {
        tally(action_counter(mind.action, DITHERED), index, slot);
    }
}

/// A bit for each door that is shut.
fn shut_doors(copy: u32) -> u32 {
    var shut = 0u;
    for (var door = 0u; door < DOORS; door++) {
        shut |= u32(is_shut(door, copy)) << door;
    }
    return shut;
}

/// A bit for each door, in one byte. Doors whose numbers are eight apart share a bit.
fn folded(doors: u32) -> u32 {
    return (doors | (doors >> 8u) | (doors >> 16u) | (doors >> 24u)) & 0xffu;
}

/// Notes that an agent has no route to the destination of the action that `decide` has left in its thinker's record,
/// unless the agent only takes an open door for shut. Forgets it when the agent sets out, if walls may have come down.
fn watch_route(me: Agent, thinker: u32, started: u32) {
    let barred = symptoms[me.index].barred;
    let is_given_a_way = (barred & 0xffu) == started && ((barred & 0xff00u) == 0u || me.mind.seen_shut != 0u);
    if WALLS_CHANGE && barred != 0u && is_given_a_way {
        symptoms[me.index].barred = 0u;
    }
    let action = due.thinkers[thinker].claim;
    if barred == 0u && due.thinkers[thinker].bid == ~clock.tick && action < config.actions
        && (me.mind.seen_shut & ~shut_doors(me.copy)) == 0u {
        symptoms[me.index].barred = action | (folded(me.mind.seen_shut) << 8u) | (min(u32(ceil(now())), 0xffffu) << 16u);
        symptoms[me.index].barred_at = pack_point(me.position);
    }
}

/// Whether the agent has found a door shut, and has nothing else to do than to wait for it or try it again.
fn waits_for_door(index: u32, action: u32) -> bool {
    let barred = symptoms[index].barred;
    return HAS_DOORS && (barred & 0xff00u) != 0u && (action == NO_ACTION || action == (barred & 0xffu));
}

/// Forgets that an agent had no route, once one of the doors that it had found shut is open. If it still has none, that
/// is noted again at its next choice. Its wait at the door is forgotten too, with any crush that it stood in.
fn watch_doors(index: u32, copy: u32, action: u32) {
    if ((symptoms[index].barred >> 8u) & 0xffu & ~folded(shut_doors(copy))) == 0u {
        return;
    }
    if waits_for_door(index, action) {
        symptoms[index].hold_ups[0] = vec4u();
        symptoms[index].spells &= 0x00ffffffu;
    }
    symptoms[index].barred = 0u;
}
