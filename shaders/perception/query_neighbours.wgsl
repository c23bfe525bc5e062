// Computes the filter variables: how many agents in sight meet a condition, or which of them is nearest.
// `query_neighbours` uses a thread per querying agent. `query_together` uses a workgroup per agent, which suits a GPU
// when there are few.
// Reads: bodies, others' minds, the map. Writes: those variables of the agent's own, which no filter reads of another,
// and where the nearest thing is that each of its phobias is about.
// Imports: generated/filter_holds, generated/mind, generated/rules, layers/emotion/state, lib/agent, lib/atomics
// Imports: lib/common, lib/records, lib/subject, perception/sight, spatial/lines, spatial/seams, stats/tallies

struct Tally {
    count: u32,
    /// The bits of the distance to the nearest match, which sort as the float does.
    distance: u32,
    /// The nearest match's id, or NONE. The top byte is the order in which it was visited, which breaks ties.
    nearest: u32,
}

const EMPTY_TALLY = Tally(0u, NONE, NONE);
const_assert MOST_LOOKS <= 256u;

/// One lane's part of a query that `lanes` lanes share.
fn query_part(me: Agent, which: u32, lane: u32, lanes: u32) -> Tally {
    let eye = eye_at(me.position);
    var found = EMPTY_TALLY;
    var looked = 0u;
    var whole = true;
    let seams = seams_near(me.position);
    for (var sheet = 0u; sheet <= seams.seen; sheet++) {
        let vantage = nth_vantage(me.position, seams.at, sheet);
        if !is_within(vantage, me.position, config.sight) {
            continue;
        }
        let outlook = outlook_from(me.position + vantage.shift, me.copy, false);
        // Rows are visited nearest first, so in a crush it is the far ones that are skipped.
        for (var n = 0; has_band(outlook, n); n++) {
            let band = band_of(outlook, n, 0.0);
            let looks = min(band_len(band), MOST_LOOKS - looked);
            for (var number = lane; number < looks; number += lanes) {
                let slot = slot_in_band(outlook, band, number);
                let there = bodies[slot].position;
                let away = distance(outlook.position, there);
                if away <= config.sight && slot != me.slot && is_shown(vantage, there) && in_sight(eye, there) {
                    var it = agent_subject(me, bodies[slot].id);
                    it.distance = away;
                    let key = mix_in(stream_key(me.key, STREAM_OUTCOME, clock.tick), it.id);
                    let verdict = filter_holds(which, me, it, key);
                    if verdict.fault {
                        tally_for(me, fault_counter(rules.filter_holds_faults + which));
                    }
                    let is_nearer = verdict.holds && bitcast<u32>(away) < found.distance;
                    found.count += u32(verdict.holds);
                    found.nearest = select(found.nearest, ((looked + number) << 24u) | it.id, is_nearer);
                    found.distance = select(found.distance, bitcast<u32>(away), is_nearer);
                }
            }
            whole &= looks == band_len(band);
            looked += looks;
        }
    }
    if !whole && lane == 0u {
        tally_for(me, OVERFLOW_FILTER);
    }
    return found;
}

/// Reads the position from `bodies`, as there is no binding to spare for `moved`.
fn load_querier(n: u32) -> Agent {
    let slot = slot_of_thinker(n);
    let index = index_of_thinker(n);
    return agent_at(slot, index, copy_of(index), bodies[slot].position, due.thinkers[n].nearby);
}

/// NONE if the agent has left the world.
fn group_of_querier(n: u32) -> u32 {
    let mind = load_mind(index_of_thinker(n));
    return select(mind.group, NONE, has_left(mind));
}

fn keep_tally(n: u32, rule: FilterRule, found: Tally) {
    let nearest = select(f32(found.nearest & NO_PARTNER), NOBODY, found.count == 0u);
    set_mind_word(index_of_thinker(n), rule.word, bitcast<u32>(select(f32(found.count), nearest, rule.finds_nearest == 1u)));
    for (var rest = rule.phobias; HAS_EMOTIONS && QUIRKS > 0u && rest != 0u; rest &= rest - 1u) {
        var feared = 0u;
        if found.count > 0u {
            feared = threat_at(published_position(index_of(copy_of(index_of_thinker(n)), found.nearest & NO_PARTNER)));
        }
        set_feared_word(index_of_thinker(n), firstTrailingBit(rest), feared);
    }
}

@compute @workgroup_size(WORKGROUP)
fn query_neighbours(thread: Thread) {
    let n = item_for(thread, WORKGROUP, shortlist(QUERIERS));
    if n == NONE {
        return;
    }
    let group = group_of_querier(n);
    for (var which = 0u; which < config.filters; which++) {
        if rules.filters[which].group == group {
            keep_tally(n, rules.filters[which], query_part(load_querier(n), which, 0u, 1u));
        }
    }
}

/// The thinker that the workgroup is processing, and its group.
var<workgroup> querier: vec2u;
/// The three fields of a `Tally`, for the reduction over the lanes.
var<workgroup> pooled: array<atomic<u32>, 3>;

/// Reduces the tallies of all lanes. Lane 0 uses the result.
fn pool(own: Tally, lane: u32) -> Tally {
    if lane < 3u {
        atomicStore(&pooled[lane], select(NONE, 0u, lane == 0u));
    }
    workgroupBarrier();
    atomicAdd(&pooled[0], own.count);
    atomicMin(&pooled[1], own.distance);
    workgroupBarrier();
    if own.distance == atomicLoad(&pooled[1]) {
        atomicMin(&pooled[2], own.nearest);
    }
    workgroupBarrier();
    return Tally(atomicLoad(&pooled[0]), own.distance, atomicLoad(&pooled[2]));
}

@compute @workgroup_size(WORKGROUP)
fn query_together(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    for (var number = group_index(group, groups); ; number += groups.x * groups.y) {
        if lane == 0u {
            let n = item_of(shortlist(QUERIERS), number);
            querier = vec2u(n, group_of_querier(select(n, 0u, n == NONE)));
        }
        let next = workgroupUniformLoad(&querier);
        if next.x == NONE {
            break;
        }
        for (var which = 0u; which < config.filters; which++) {
            if rules.filters[which].group == next.y {
                let found = pool(query_part(load_querier(next.x), which, lane, WORKGROUP), lane);
                if lane == 0u {
                    keep_tally(next.x, rules.filters[which], found);
                }
                // The next filter may read this variable, and will reset `pooled`.
                storageBarrier();
                workgroupBarrier();
            }
        }
    }
}
