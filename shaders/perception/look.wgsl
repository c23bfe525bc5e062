// Each thinker learns of the places and doors that it sees. If it now knows that its destination is shut off, it gives
// up its action, and so chooses another in the same think.
// Reads: the map, the doors. Writes: the agent's own beliefs and stage.
// Imports: generated/mind, lib/agent, lib/common, lib/records, spatial/areas, spatial/door_routes, spatial/doors
// Imports: spatial/lines, spatial/map, spatial/reach, spatial/sheets

fn sees(me: Agent, place: u32) -> bool {
    let point = in_plan(me.position);
    if !overlaps(place_rect(place), vec4f(point - config.sight, point + config.sight)) {
        return false;
    }
    let nearest = nearest_in_area(place, me.position, RADIUS);
    // The nearest point may be hidden by a door frame, or inside a wall, so also test the place's landmark.
    let landmark = bitcast<vec2f>(map_four(place_at(place) + PLACE_LANDMARK).xy);
    let eye = eye_at(me.position);
    return distance(nearest, me.position) <= config.sight
        && ((is_on_storey(place, nearest) && in_sight(eye, nearest)) || in_sight(eye, landmark));
}

fn learn_places(me: Agent) {
    var known = get_knows(me.index);
    for (var n = 0u; n < config.obscure.y; n++) {
        if !has_bit(known, n) && sees(me, listed_place(config.obscure, n)) {
            known |= 1u << n;
        }
    }
    set_knows(me.index, known);
}

/// Returns a bit for each door that the agent believes to be shut.
fn learn_doors(me: Agent) -> u32 {
    let before = get_seen_shut(me.index);
    // An agent that found nothing to do assumes that doors out of sight have reopened, and so goes to look. So does one
    // whose beliefs are old, but not in the middle of a walk, or a long way round would never be finished.
    let has_just_chosen = me.mind.free_at + THINK_TICKS == clock.tick;
    let is_old = clock.tick - me.mind.seen_shut_at >= DOOR_MEMORY && (me.mind.stage != STAGE_WALKING || has_just_chosen);
    let kept = select(before, 0u, is_old || (me.mind.action == NO_ACTION && has_just_chosen));
    var shut = kept;
    for (var door = 0u; door < DOORS; door++) {
        if is_shut(door, me.copy) != has_bit(shut, door) && sees(me, listed_place(config.doors, door)) {
            shut ^= 1u << door;
        }
    }
    if (shut & ~kept) != 0u {
        set_seen_shut_at(me.index, clock.tick);
    }
    if shut != before {
        set_seen_shut(me.index, shut);
        set_planned(me.index, NONE);
    }
    return shut;
}

@compute @workgroup_size(WORKGROUP)
fn look(thread: Thread) {
    let n = thread_index(thread);
    if n >= due.count {
        return;
    }
    let me = load_thinker(n);
    if HAS_OBSCURE_PLACES {
        learn_places(me);
    }
    if HAS_DOORS && learn_doors(me) != 0u {
        use_profile(me.mind.profile);
        give_up_if_cut_off(me);
    }
}
