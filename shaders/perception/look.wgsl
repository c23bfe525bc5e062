// Each thinker learns of the places and doors that it sees. If it now knows that its destination is shut off, it gives
// up its action, and so chooses another in the same think.
// Reads: the map, the doors. Writes: the agent's own beliefs and stage.
// Imports: generated/mind, generated/rules, lib/agent, lib/common, lib/records, spatial/areas, spatial/door_routes
// Imports: spatial/doors, spatial/map, stats/diary, stats/tallies

fn sees(me: Agent, place: u32) -> bool {
    if !overlaps(place_rect(place), vec4f(me.position - config.sight, me.position + config.sight)) {
        return false;
    }
    let nearest = nearest_in_area(place, me.position, RADIUS);
    // The nearest point may be hidden by a door frame, or inside a wall, so also test the place's landmark.
    let landmark = bitcast<vec2f>(map_four(config.places_at + place * PLACE_WORDS + PLACE_LANDMARK).xy);
    let eye = eye_at(me.position);
    return distance(nearest, me.position) <= config.sight && (in_sight(eye, nearest) || in_sight(eye, landmark));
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
    // An agent that found nothing to do assumes that doors out of sight have reopened, and so goes to look.
    var shut = select(before, 0u, me.mind.action == NO_ACTION && me.mind.free_at + THINK_TICKS == clock.tick);
    for (var door = 0u; door < DOORS; door++) {
        if is_shut(door, me.copy) != has_bit(shut, door) && sees(me, listed_place(config.doors, door)) {
            shut ^= 1u << door;
        }
    }
    if shut != before {
        set_seen_shut(me.index, shut);
        set_planned(me.index, NONE);
    }
    return shut;
}

fn give_up_if_shut_off(me: Agent) {
    let cell = map_cell(footing(me.position));
    if me.mind.action == NO_ACTION || me.mind.stage != STAGE_WALKING || region_at(cell) == NO_REGION {
        return;
    }
    let aim = rules.actions[me.mind.action].aim;
    search_doors(me, cell);
    if (aim == TARGET_AREA || is_at_spot(aim)) && !has_way(aim, me.mind.subject, cell) {
        set_free(me.index);
        add_to_tally(action_counter(me.mind.action, FAILED), me.index, me.slot);
        write_diary(me.index, DIARY_FAILED, me.mind.action, me.mind.subject);
    }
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
        give_up_if_shut_off(me);
    }
}
