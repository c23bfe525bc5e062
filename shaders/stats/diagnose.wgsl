// Every two seconds, checks each agent for being held up, stuck, in a crush, or pinned at an extreme of mood.
// Reads: bodies, minds, the map, the doors. Writes: the agent's own symptoms, and tallies.
// Imports: generated/mind, generated/rules, lib/agent, lib/common, lib/records, perception/sight, spatial/spatial_hash
// Imports: stats/held_up, stats/hold_ups, stats/symptoms, stats/tallies

/// In metres: the radius within which density is counted, and the side of the squares that each offer their own example
/// of a stuck or crushed agent.
const CRUSH_RADIUS = 1.0;
const SITE = 16.0;

fn is_crushed(copy: u32, position: vec2f) -> bool {
    let most = u32(rules.thresholds.density * 3.14159265 * CRUSH_RADIUS * CRUSH_RADIUS);
    let shelf = shelf_of(copy);
    let first = sort_cell(position - CRUSH_RADIUS);
    let last = sort_cell(position + CRUSH_RADIUS);
    // The circle is in at most three rows.
    var runs = array(row_run(shelf, first.y, first.x, last.x), Run(), Run());
    if last.y > first.y {
        runs[1] = row_run(shelf, first.y + 1, first.x, last.x);
    }
    if last.y > first.y + 1 {
        runs[2] = row_run(shelf, first.y + 2, first.x, last.x);
    }
    let ends = runs[0].len + vec3u(0u, runs[1].len, runs[1].len + runs[2].len);
    // Stop as soon as enough bodies are near, or too few are left to test. Nearly always that is at once.
    var near = 0u;
    for (var n = 0u; (near <= most) & (near + ends.z - n > most) & (n < 4u * WALK_CANDIDATES); n++) {
        let later = select(runs[2].first - ends.y, runs[1].first - ends.x, n < ends.y);
        let other = wrapped_slot(shelf, n + select(later, runs[0].first, n < ends.x));
        near += u32(distance(bodies[other].position, position) <= CRUSH_RADIUS);
    }
    return near > most;
}

/// The counter for a trouble: 0 to 2 are the axes of mood, 3 is a crush and 4 is being stuck.
fn counter_of(trouble: u32, mind: Mind) -> u32 {
    let mood = vec3f(mind.pleasantness, mind.energy, mind.dominance);
    if trouble < 3u {
        return MOOD_LOCKS + 2u * trouble + u32(mood[trouble] > 0.0);
    }
    return select(action_counter(mind.action, STUCK), CRUSHED, trouble == 3u);
}

/// Whether the agent's present action is to blame for its being stuck: it has kept to that action for all of the time,
/// or has been stuck for far longer whatever it chose.
fn is_stuck_in_action(mind: Mind, marks: u32) -> bool {
    let since_choice = rounds_since_choice(marks) * THINK_TICKS;
    return f32(max(since_choice, (clock.tick - mind.mark_at) / 3u)) * config.dt >= STUCK_AFTER;
}

fn diagnose_agent(slot: u32, index: u32) {
    let body = bodies[slot];
    let position = body.position;
    let mind = load_mind(index);
    let before = symptoms[index];
    // Those inside a ride are sorted as if they were off the map.
    let is_on_the_map = all(position >= vec2f()) && all(position <= config.size);
    let holds = vec4(
        abs(vec3f(mind.pleasantness, mind.energy, mind.dominance)) >= vec3f(rules.thresholds.level),
        COLLIDES && is_on_the_map && is_crushed(copy_or_first(body.copy), position),
    );
    let bytes = vec4u(0u, 8u, 16u, 24u);
    let spells = select(vec4u(), min(((vec4u(before.spells) >> bytes) & vec4u(0xffu)) + 1u, vec4u(0xffu)), holds);
    let too_long = spells > vec4u(vec3u(rules.thresholds.lock_checks), rules.thresholds.crush_checks);
    let stuck = is_stuck(body.goal, mind) && is_stuck_in_action(mind, before.marks);
    let troubles = MARK_SPELL * dot(vec4u(too_long), vec4u(1u, 2u, 4u, 8u)) + MARK_STUCK * u32(stuck);
    let after = vec2u(dot(spells << bytes, vec4u(1u)), before.marks | troubles);
    if after.x != before.spells || after.y != before.marks {
        symptoms[index].spells = after.x;
        symptoms[index].marks = after.y;
    }
    let waits = stuck || is_held_up(body, mind);
    if waits || too_long.w || before.hold_ups[0].z != 0u {
        watch_hold_up(index, body, mind.action, waits, HOLD_STUCK * u32(stuck) + HOLD_CRUSHED * u32(too_long.w));
    }
    if HAS_DOORS && before.barred != 0u {
        watch_doors(index, copy_or_first(body.copy), mind.action);
    }
    let site = vec2u(position / SITE);
    for (var fresh = (troubles & ~before.marks) / MARK_SPELL; fresh != 0u; fresh &= fresh - 1u) {
        let trouble = firstTrailingBit(fresh);
        let counter = counter_of(trouble, mind);
        add_to_tally(counter, index, slot);
        offer_example(counter, select(mix_in(site.x, site.y), index, trouble < 3u), index, slot);
    }
}

/// Runs over every thinker, but only in one round of thinks out of several.
@compute @workgroup_size(WORKGROUP)
fn diagnose(thread: Thread) {
    let n = thread_index(thread);
    if n < due.count {
        diagnose_agent(slot_of_thinker(n), index_of_thinker(n));
    }
}
