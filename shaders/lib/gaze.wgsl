// Which way an agent looks. Only pictures and queries need that.
// Imports: generated/mind, generated/rules, lib/agent, lib/common, lib/records, spatial/map, spatial/sheets

/// An agent looks at its partner, along its route, or at the spot that it has reached. Otherwise this is zero.
fn gaze_of(slot: u32, copy: u32, mind: Mind) -> vec2f {
    var gaze = vector_in(moved[slot].direction);
    if mind.action != NO_ACTION {
        let aim = rules.actions[mind.action].aim;
        if is_with_agent(aim) {
            gaze = unit(offset_to(published_position(index_of(copy, mind.subject)), moved[slot].position));
        } else if is_at_spot(aim) && all(gaze == vec2f()) {
            gaze = unit(offset_to(load_spot(mind.subject).position, moved[slot].position));
        }
    }
    return gaze;
}
