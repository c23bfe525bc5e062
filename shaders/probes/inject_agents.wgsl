// Applies an event between ticks: to every agent in the event's own scene, to those in a circle, or to one agent.
// Reads: moved, bodies. Writes: each agent's own mood, variables, expression and published record.
// Imports: execution/apply_events, execution/express, generated/agent_events, generated/mind, generated/rules
// Imports: layers/dialogue/dialogue, lib/agent, lib/common, lib/records, lib/subject, perception/sight, spatial/sheets
// Imports: stats/event_log, stats/tallies

struct Poke {
    centre: vec2f,
    /// Negative to use the event's own scene in place of the circle.
    radius: f32,
    /// NONE for all copies.
    copy: u32,
    /// Added to the mood.
    pleasantness: f32,
    energy: f32,
    dominance: f32,
    /// One of the scenario's events, or NONE.
    event: u32,
    /// The id of the only agent to affect, or NONE.
    only: u32,
    /// This injection's sequence number since the last tick.
    number: u32,
}

@group(0) @binding(16) var<uniform> poke: Poke;

fn poke_one(slot: u32, copy: u32) {
    var me = load_agent(slot, index_of(copy, moved[slot].id), 0.0);
    let event = select(poke.event, event_of_answer(me.mind), poke.event == NONE);
    if event != NONE {
        let scene = rules.events[event].scene;
        var it = somewhere(0u, length(offset_to(poke.centre, me.position)));
        var source = poke.centre;
        if poke.radius < 0.0 {
            it = scene_subject(me, scene);
            source = source_of(scene, me.position);
        }
        if (poke.event != NONE && !includes(scene.groups, me.mind)) || (poke.radius < 0.0 && it.distance > scene.radius) {
            return;
        }
        log_event(me.index, DIARY_HAPPENED, event, 0u, rules.events[event].source);
        me.nearby = count_nearby(me);
        let outcome = event_outcome(event, me, it, stream_key(me.key + poke.number, STREAM_POKE, clock.tick));
        if outcome.fault {
            add_to_tally(event_counter(event), me.index, slot);
        }
        me.mind = after_outcome(me, rules.events[event], outcome, source);
    }
    me.mind.pleasantness += poke.pleasantness;
    me.mind.energy += poke.energy;
    me.mind.dominance += poke.dominance;
    me.mind = within_ranges(me.mind);
    store_after_events(me.index, me.mind);
    me.mind = follow_events(me);
    show(me);
}

@compute @workgroup_size(WORKGROUP)
fn inject_agents(thread: Thread) {
    log_between_ticks();
    let share = share_of(thread, clock.live);
    for (var slot = share.first; slot < share.end; slot += WORKGROUP) {
        let copy = select(poke.copy, copy_or_first(moved[slot].copy), poke.copy == NONE);
        let in_circle = poke.radius < 0.0 || distance_on_level(moved[slot].position, poke.centre) <= poke.radius;
        if select(moved[slot].id == poke.only, in_circle, poke.only == NONE) && is_present_in(slot, copy) {
            poke_one(slot, copy);
        }
    }
}
