// Gives each thinker the profile of its group, or of the first of `[routes.profiles]` whose condition holds.
// Reads: minds, the map. Writes: the agent's own profile and what it has planned for, and its body's profile and route.
// Imports: generated/mind, generated/profile_holds, generated/rules, lib/agent, lib/common, lib/records, lib/subject
// Imports: spatial/map, spatial/sheets, stats/tallies

fn wanted_profile(me: Agent) -> u32 {
    // See `words_of_groups` on the host.
    let profiles = map_word(config.profiles_at + PROFILES * PROFILE_WORDS + me.mind.group);
    for (var rest = profiles & 0x88888880u; rest != 0u; rest &= rest - 1u) {
        let which = firstTrailingBit(rest) / 4u - 1u;
        let verdict = profile_holds(which, me, Subject(), stream_key(me.key, STREAM_OUTCOME, clock.tick));
        if verdict.fault {
            tally_for(me, fault_counter(rules.profile_holds_faults + which));
        }
        if verdict.holds {
            return (profiles >> (4u * which + 4u)) & PROFILE;
        }
    }
    return profiles & PROFILE;
}

@compute @workgroup_size(WORKGROUP)
fn choose_profile(thread: Thread) {
    let n = thread_index(thread);
    if n >= due.count {
        return;
    }
    let me = load_thinker(n);
    var wanted = wanted_profile(me);
    let drive = moved[me.slot].drive;
    if wanted == me.mind.profile && wanted == (drive & PROFILE) {
        return;
    }
    // A body grows only where it has room, and is not barred from a link while it is on one.
    use_profile(me.mind.profile);
    let radius = body_radius();
    use_profile(wanted);
    if ((body_radius() > radius || HAS_FLOORS) && wall_at(me.position).distance < 0.5 * RADIUS)
        || (HAS_LIFTS && get_lift_ticket(me.index) != 0u && sheet_word(owner_at(me.position), SHEET_FLOOR) == NONE) {
        wanted = me.mind.profile;
    }
    moved[me.slot].drive = (drive & ~PROFILE) | wanted;
    // Each profile numbers its regions differently.
    if wanted != me.mind.profile || wanted != (drive & PROFILE) {
        set_profile(me.index, wanted);
        forget_route(me);
    }
}
