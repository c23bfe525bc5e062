// Reduces the scenario's own measures into the row of the timeline that `measure` fills.
// Reads: moved, minds, the records of spots and the world. Writes: `samples`, the histograms.
// Imports: generated/metrics, generated/rules, lib/agent, lib/atomics, lib/common, lib/records, lib/subject
// Imports: spatial/map, stats/metric_slots

/// For each measure: the number of values, and the three words of their sum.
var<workgroup> sums: array<atomic<u32>, 4u * MAX_MEASURES>;

struct Metric {
    counts: bool,
    value: f32,
}

fn take(which: u32, metric: Metric, refines: bool) {
    let rule = rules.measures[which];
    if !metric.counts {
        return;
    }
    let bits = sortable(metric.value);
    if refines {
        if (bits >> 21u) == atomicLoad(&samples[measure_at(which) + 2u]) {
            atomicAdd(&atomics[histogram_at(rule) + (bits >> 10u) % BINS], 1u);
        }
        return;
    }
    atomicAdd(&sums[4u * which], 1u);
    if rule.histogram != NONE {
        atomicAdd(&atomics[histogram_at(rule) + (bits >> 21u)], 1u);
    } else if metric.value != 0.0 {
        let fixed = to_fixed(metric.value);
        let rest = after_low(fixed, atomicAdd(&sums[4u * which + 1u], fixed.x));
        var top = rest.y;
        if rest.x != 0u {
            top += overflow(atomicAdd(&sums[4u * which + 2u], rest.x), rest.x);
        }
        if top != 0u {
            atomicAdd(&sums[4u * which + 3u], top);
        }
    }
}

fn is_taken(rule: MeasureRule, on: u32, refines: bool) -> bool {
    return rule.scene.on == on && (!refines || rule.histogram != NONE);
}

/// A bit mask of the measures from `first` to `first + 31` that are taken over agents in this round.
fn taken_of_agents(first: u32, refines: bool) -> u32 {
    var taken = 0u;
    for (var which = first; which < min(first + 32u, config.measures); which++) {
        taken |= u32(is_taken(rules.measures[which], ON_AGENTS, refines)) << (which - first);
    }
    return taken;
}

fn take_of_body(slot: u32, first: u32, taken: u32, refines: bool) {
    let me = load_agent(slot, index_of(copy_or_first(moved[slot].copy), moved[slot].id), 0.0);
    let key = stream_key(me.key, STREAM_OUTCOME, clock.tick);
    for (var rest = taken; rest != 0u; rest &= rest - 1u) {
        let which = first + firstTrailingBit(rest);
        let scene = rules.measures[which].scene;
        if !has_left(me.mind) & is_sampled(me.copy) & includes(scene.groups, me.mind) {
            let it = scene_subject(me, scene);
            if it.distance <= scene.radius {
                take(which, measure_of_agent(which, me, it, key), refines);
            }
        }
    }
}

fn take_of_bodies(thread: Thread, refines: bool) {
    let share = share_of(thread, clock.live);
    for (var first = 0u; first < config.measures; first += 32u) {
        let taken = taken_of_agents(first, refines);
        for (var slot = share.first; slot < share.end && taken != 0u; slot += WORKGROUP) {
            take_of_body(slot, first, taken, refines);
        }
    }
}

/// A thread for the world of each copy, and one for each of its spots that has a record.
fn take_of_records(thread: Thread, refines: bool) {
    let copy = thread_index(thread) / (config.kept_spots + 1u);
    let number = thread_index(thread) % (config.kept_spots + 1u);
    let is_world = number == config.kept_spots;
    let spot = select(map_word(config.kept_spots_at + number), 0u, is_world);
    for (var which = 0u; which < config.measures && copy < config.copies && is_sampled(copy); which++) {
        let rule = rules.measures[which];
        let is_its_own = is_world || (spot_word(spot, SPOT_PLACE) == rule.scene.place && !is_absent(spot));
        if is_taken(rule, select(ON_SPOTS, ON_WORLD, is_world), refines) && is_its_own {
            let me = nobody_in(copy, number);
            let key = stream_key(me.key, STREAM_OUTCOME, clock.tick);
            take(which, measure_of_record(which, me, somewhere(spot, 0.0), key), refines);
        }
    }
}

/// Clears the workgroup's sums, and returns whether this is the second round of the percentiles.
fn begin_round(lane: u32) -> bool {
    for (var n = lane; n < 4u * config.measures; n += WORKGROUP) {
        atomicStore(&sums[n], 0u);
    }
    workgroupBarrier();
    return atomicLoad(&atomics[round_at()]) == 1u;
}

fn flush_sums(lane: u32) {
    workgroupBarrier();
    for (var which = lane; which < config.measures; which += WORKGROUP) {
        let count = atomicLoad(&sums[4u * which]);
        if count != 0u {
            let at = measure_at(which);
            atomicAdd(&samples[at + 1u], u32(atomicAdd(&samples[at], count) > NONE - count));
            let own = 4u * which;
            let sum = vec3u(atomicLoad(&sums[own + 1u]), atomicLoad(&sums[own + 2u]), atomicLoad(&sums[own + 3u]));
            let rest = after_low(sum, atomicAdd(&samples[at + 2u], sum.x));
            atomicAdd(&samples[at + 4u], rest.y + overflow(atomicAdd(&samples[at + 3u], rest.x), rest.x));
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn agent_metrics(thread: Thread) {
    take_of_bodies(thread, begin_round(thread.local.x));
    flush_sums(thread.local.x);
}

@compute @workgroup_size(WORKGROUP)
fn record_metrics(thread: Thread) {
    take_of_records(thread, begin_round(thread.local.x));
    flush_sums(thread.local.x);
}
