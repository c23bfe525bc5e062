// Reduces the scenario's own measures into the row of the timeline that `measure` fills.
//
// A measure is a count and a sum in fixed point, or a percentile. That is found by its bits, in two rounds: each
// counts the values in a histogram of eleven bits, and narrows the search to the bin that holds the wanted rank.
// Reads: moved, minds, the records of spots and the world. Writes: `samples`, the histograms.

@group(0) @binding(16) var<storage, read_write> samples: array<atomic<u32>>;

/// For each measure: how many it was taken of, and the two words of their sum.
var<workgroup> sums: array<atomic<u32>, 3u * MAX_MEASURES>;

struct Gauged {
    counts: bool,
    value: f32,
}

/// Its count and then its value, of two words each. Between the rounds a percentile's value is the bin that
/// was found, and the rank within it.
fn measure_at(which: u32) -> u32 {
    return clock.samples % SAMPLE_ROWS * config.sample_words + 2u * (SAMPLE_FIELDS + config.actions) + 4u * which;
}

fn histogram_at(rule: MeasureRule) -> u32 {
    return config.histograms_at + rule.histogram * BINS;
}

fn take(which: u32, me: Agent, it: Subject, refines: bool) {
    let rule = rules.measures[which];
    let gauged = measure_value(which, me, it, stream_key(me.key, STREAM_OUTCOME, clock.tick));
    if !gauged.counts {
        return;
    }
    let bits = sortable(gauged.value);
    if refines {
        if bits >> 21u == atomicLoad(&samples[measure_at(which) + 2u]) {
            atomicAdd(&commons[histogram_at(rule) + (bits >> 10u) % BINS], 1u);
        }
        return;
    }
    atomicAdd(&sums[3u * which], 1u);
    if rule.histogram != NONE {
        atomicAdd(&commons[histogram_at(rule) + (bits >> 21u)], 1u);
    } else if gauged.value != 0.0 {
        let fixed = to_fixed(gauged.value);
        let high = fixed.y + u32(atomicAdd(&sums[3u * which + 1u], fixed.x) > NONE - fixed.x);
        if high != 0u {
            atomicAdd(&sums[3u * which + 2u], high);
        }
    }
}

fn is_taken(rule: MeasureRule, on: u32, refines: bool) -> bool {
    return rule.scene.on == on && (!refines || rule.histogram != NONE);
}

fn gauge_bodies(thread: Thread, refines: bool) {
    let share = share_of(thread, clock.live);
    for (var slot = share.first; slot < share.end; slot += WORKGROUP) {
        let me = load_agent(slot, index_of(select(0u, moved[slot].copy, MANY_COPIES), moved[slot].id), 0.0);
        for (var which = 0u; which < config.measures && !has_left(me.mind) && is_sampled(me.copy); which++) {
            let scene = rules.measures[which].scene;
            if is_taken(rules.measures[which], ON_AGENTS, refines) && includes(scene.groups, me.mind) {
                let it = scene_subject(me, scene);
                if it.distance <= scene.radius {
                    take(which, me, it, refines);
                }
            }
        }
    }
}

/// A thread for the world of each copy, and one for each of its spots that has a record.
fn gauge_records(thread: Thread, refines: bool) {
    let copy = thread_index(thread) / (config.kept_spots + 1u);
    let number = thread_index(thread) % (config.kept_spots + 1u);
    let is_world = number == config.kept_spots;
    let spot = select(map_word(config.kept_spots_at + number), 0u, is_world);
    for (var which = 0u; which < config.measures && copy < config.copies && is_sampled(copy); which++) {
        let rule = rules.measures[which];
        let is_its_own = is_world || spot_word(spot, SPOT_PLACE) == rule.scene.place;
        if is_taken(rule, select(ON_SPOTS, ON_WORLD, is_world), refines) && is_its_own {
            take(which, nobody_in(copy, number), somewhere(spot, 0.0), refines);
        }
    }
}

fn flush_sums(lane: u32) {
    workgroupBarrier();
    for (var which = lane; which < config.measures; which += WORKGROUP) {
        let at = measure_at(which);
        let low = atomicLoad(&sums[3u * which + 1u]);
        let count = atomicLoad(&sums[3u * which]);
        atomicAdd(&samples[at + 1u], u32(atomicAdd(&samples[at], count) > NONE - count));
        let carries = atomicAdd(&samples[at + 2u], low) > NONE - low;
        atomicAdd(&samples[at + 3u], atomicLoad(&sums[3u * which + 2u]) + u32(carries));
    }
}

@compute @workgroup_size(WORKGROUP)
fn gauge_agents(thread: Thread) {
    gauge_bodies(thread, false);
    flush_sums(thread.local.x);
}

@compute @workgroup_size(WORKGROUP)
fn gauge_commons(thread: Thread) {
    gauge_records(thread, false);
    flush_sums(thread.local.x);
}

@compute @workgroup_size(WORKGROUP)
fn refine_agents(thread: Thread) {
    gauge_bodies(thread, true);
}

@compute @workgroup_size(WORKGROUP)
fn refine_commons(thread: Thread) {
    gauge_records(thread, true);
}

/// The bin that holds the value of this rank, from 1, and its rank there. Clears the histogram.
fn find_bin(rule: MeasureRule, rank: u32) -> vec2u {
    var found = vec2u();
    var before = 0u;
    for (var bin = 0u; bin < BINS; bin++) {
        let count = atomicExchange(&commons[histogram_at(rule) + bin], 0u);
        found = select(found, vec2u(bin, rank - before), before < rank);
        before += count;
    }
    return found;
}

/// The nearest rank: the least value that this share of them do not exceed.
@compute @workgroup_size(MAX_MEASURES)
fn narrow_percentiles(@builtin(local_invocation_index) which: u32) {
    let rule = rules.measures[which];
    if which < config.measures && rule.histogram != NONE {
        let count = atomicLoad(&samples[measure_at(which)]);
        // `share` is in ten-thousandths, and the product is split so that it fits a word.
        let rank = count / 10000u * rule.share + (count % 10000u * rule.share + 9999u) / 10000u;
        let found = find_bin(rule, max(rank, 1u));
        atomicStore(&samples[measure_at(which) + 2u], found.x);
        atomicStore(&samples[measure_at(which) + 3u], found.y);
    }
}

/// Leaves the sortable bits of the value, without the last ten.
@compute @workgroup_size(MAX_MEASURES)
fn conclude_percentiles(@builtin(local_invocation_index) which: u32) {
    let rule = rules.measures[which];
    if which < config.measures && rule.histogram != NONE {
        let at = measure_at(which) + 2u;
        let bin = find_bin(rule, atomicExchange(&samples[at + 1u], 0u)).x;
        atomicStore(&samples[at], (atomicLoad(&samples[at]) << 21u) | (bin << 10u));
    }
}
