// Changes listed agents between ticks. No agent is listed twice.
// Reads: slots. Writes: each one's own mind, body and published record; on removal, its partner's stage.
// Imports: execution/express, generated/mind, lib/agent, lib/common, lib/destination, lib/records, movement/taken
// Imports: probes/locate, spatial/sheets

struct Edit {
    index: u32,
    /// The new value, already shifted into its field; or the slot for a new body.
    bits: u32,
    position: vec2f,
}

/// Where a column is stored in a mind.
struct Bitfield {
    word: u32,
    mask: u32,
    /// If the column is one emotion of a pair, that emotion's sign. Otherwise 0.
    pole: f32,
    spare: u32,
}

@group(0) @binding(16) var<storage, read> edits: array<Edit>;
@group(0) @binding(17) var<uniform> field: Bitfield;
@group(0) @binding(18) var<storage, read_write> bodies: array<Body>;

fn is_listed_in_world(n: u32) -> bool {
    return n < arrayLength(&edits) && is_in_world(load_mind(edits[n].index));
}

fn listed(n: u32) -> Agent {
    return load_agent(slots[edits[n].index], edits[n].index, 0.0);
}

@compute @workgroup_size(WORKGROUP)
fn set_field(thread: Thread) {
    let n = thread_index(thread);
    if n >= arrayLength(&edits) {
        return;
    }
    let old = mind_word(edits[n].index, field.word);
    // Setting an emotion to zero leaves its opposite unchanged.
    if field.pole == 0.0 || max(field.pole * bitcast<f32>(edits[n].bits), field.pole * bitcast<f32>(old)) > 0.0 {
        set_mind_word(edits[n].index, field.word, (old & ~field.mask) | edits[n].bits);
    }
}

@compute @workgroup_size(WORKGROUP)
fn show_listed(thread: Thread) {
    if is_listed_in_world(thread_index(thread)) {
        show(listed(thread_index(thread)));
    }
}

/// Releases partners and leaves queues. If both partners are removed, either may already have been released.
@compute @workgroup_size(WORKGROUP)
fn let_go(thread: Thread) {
    if is_listed_in_world(thread_index(thread)) {
        let me = listed(thread_index(thread));
        leave_queue(me);
        if is_held(me.mind) {
            set_free(index_of(me.copy, me.mind.subject));
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn remove_listed(thread: Thread) {
    if is_listed_in_world(thread_index(thread)) {
        let me = listed(thread_index(thread));
        set_free(me.index);
        depart(me, clock.tick - 1u);
    }
}

/// Assumes a single copy. An agent that returns after leaving keeps its mind and its distance walked.
@compute @workgroup_size(WORKGROUP)
fn add_listed(thread: Thread) {
    if thread_index(thread) >= arrayLength(&edits) {
        return;
    }
    let edit = edits[thread_index(thread)];
    let mind = load_mind(edit.index);
    var body = Body();
    body.position = edit.position;
    body.id = edit.index;
    body.drive = mind.profile;
    body.walked = bitcast<f32>(mind.subject);
    moved[edit.bits] = body;
    bodies[edit.bits] = body;
    set_free(edit.index);
    set_subject(edit.index, 0u);
    set_ends(edit.index, 0u);
    if mind.stage == STAGE_TO_COME {
        set_arrives(edit.index, clock.tick - 1u);
    }
    if HAS_WAYPOINTS {
        set_found_at(edit.index, clock.tick - 1u);
    }
    set_lift_ticket(edit.index, 0u);
    if HAS_DOORS {
        set_planned(edit.index, NONE);
    }
    show(load_agent(edit.bits, edit.index, 0.0));
}

/// Takes the body over, if that is still to do.
fn take(slot: u32) {
    if is_aboard(moved[slot].goal) {
        moved[slot].goal = NO_GOAL;
    }
    moved[slot].gait = select(TAKEN, moved[slot].gait, is_taken(moved[slot].gait));
}

@compute @workgroup_size(WORKGROUP)
fn take_listed(thread: Thread) {
    if is_listed_in_world(thread_index(thread)) {
        take(slots[edits[thread_index(thread)].index]);
    }
}

@compute @workgroup_size(WORKGROUP)
fn move_listed(thread: Thread) {
    if is_listed_in_world(thread_index(thread)) {
        let edit = edits[thread_index(thread)];
        let slot = slots[edit.index];
        take(slot);
        let step = in_plan(edit.position) - in_plan(moved[slot].position);
        let velocity = taken_velocity(moved[slot].gait) + step / (MAX_SPEED * config.dt);
        // A longer move is a jump, which passes nothing on its way.
        let is_step = length(velocity) <= 1.0;
        moved[slot].gait = taken_gait(velocity * f32(is_step));
        if is_step && any(step != vec2f()) {
            // So that it goes on facing this way.
            set_mark_x(edit.index, edit.position.x - step.x);
            set_mark_y(edit.index, edit.position.y - step.y);
        }
        moved[slot].position = edit.position;
        forget_hop(slot);
    }
}

@compute @workgroup_size(WORKGROUP)
fn give_back_listed(thread: Thread) {
    if is_listed_in_world(thread_index(thread)) {
        let me = listed(thread_index(thread));
        if is_taken(moved[me.slot].gait) {
            moved[me.slot].gait = 0u;
            forget_route(me);
        }
    }
}
