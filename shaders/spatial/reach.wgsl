// Whether an agent has a route to a destination. With doors, `search_doors` must have been run from the same cell.
// Imports: generated/rules, lib/agent, lib/destination, spatial/door_routes, spatial/flow_fields, spatial/map, stats/diary
// Imports: stats/endings, stats/tallies

/// Whether a spot may be out of reach of those to whom it is nearest.
const SPOTS_VARY = WALLS_CHANGE || SPOTS_CHANGE || HAS_ONE_WAYS || HAS_LARGE_BODIES;

fn has_way_to_region(region: u32, cell: vec2i) -> bool {
    if HAS_DOORS {
        return way_to_cell(region_centre(region), cell, 0.0).length < LARGEST;
    }
    return has_no_door_between(region_centre(region), cell);
}

fn has_way_to_spot(number: u32, cell: vec2i) -> bool {
    let region = load_spot(number).region;
    return region != NO_REGION && (!HAS_WALLS || has_way_to_region(region, cell));
}

fn has_way_to_area(place: u32, cell: vec2i) -> bool {
    if HAS_DOORS {
        return way_to_place(place, cell).length < LARGEST;
    }
    return !HAS_WALLS || field_code(area_field(place), cell) != NO_WAY;
}

/// Fails the action of an agent whose spot has gone, or that is walking to a place to which it has no route.
fn give_up_if_cut_off(me: Agent) {
    if me.mind.action == NO_ACTION || is_riding(me.mind) {
        return;
    }
    let aim = rules.actions[me.mind.action].aim;
    let cell = map_cell(footing(me.position));
    var is_cut_off = is_at_spot(aim) && load_spot(me.mind.subject).region == NO_REGION;
    let reason = select(REASON_CUT_OFF, REASON_REMOVED, is_cut_off);
    if me.mind.stage == STAGE_WALKING && region_at(cell) != NO_REGION {
        search_doors(me, cell);
        if is_at_spot(aim) {
            is_cut_off = !has_way_to_spot(me.mind.subject, cell);
        } else if aim == TARGET_AREA {
            is_cut_off = !has_way_to_area(me.mind.subject, cell);
        }
    }
    if is_cut_off {
        leave_queue(me);
        set_free(me.index);
        moved[me.slot].goal = NO_GOAL;
        add_to_tally(action_counter(me.mind.action, FAILED), me.index, me.slot);
        note_failure(me, NONE, reason);
        write_diary(me.index, DIARY_FAILED, me.mind.action, me.mind.subject);
    }
}
