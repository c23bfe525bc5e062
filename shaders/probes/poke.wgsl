// Lets an event happen between ticks, to everyone in a circle or to one agent.
// Reads: moved, bodies. Writes: each agent's own mood, variables, expression and published record.

struct Poke {
    centre: vec2f,
    radius: f32,
    copy: u32,
    /// Added to the mood.
    pleasantness: f32,
    energy: f32,
    dominance: f32,
    /// One of the scenario's events, or NONE.
    event: u32,
    /// The id of the one agent that it is for, or NONE.
    only: u32,
    spare: u32,
}

@group(0) @binding(16) var<uniform> poke: Poke;

fn poke_one(slot: u32) {
    var me = load_agent(slot, index_of(poke.copy, moved[slot].id), 0.0);
    let event = select(poke.event, event_of_answer(me.mind), poke.event == NONE);
    if event != NONE && includes(rules.events[event].scene.groups, me.mind) {
        me.nearby = count_nearby(me);
        let it = somewhere(0u, distance(me.position, poke.centre));
        let outcome = event_outcome(event, me, it, stream_key(me.key, STREAM_POKE, clock.tick));
        me.mind = after_outcome(me, rules.events[event], outcome, poke.centre);
    }
    me.mind.pleasantness += poke.pleasantness;
    me.mind.energy += poke.energy;
    me.mind.dominance += poke.dominance;
    me.mind = within_ranges(me.mind);
    store_felt(me.index, me.mind);
    me.mind = stir(me);
    show(me);
}

@compute @workgroup_size(WORKGROUP)
fn poke_crowd(thread: Thread) {
    let share = share_of(thread, clock.live);
    for (var slot = share.first; slot < share.end; slot += WORKGROUP) {
        let in_circle = distance(moved[slot].position, poke.centre) <= poke.radius;
        if select(moved[slot].id == poke.only, in_circle, poke.only == NONE) && is_present_in(slot, poke.copy) {
            poke_one(slot);
        }
    }
}
