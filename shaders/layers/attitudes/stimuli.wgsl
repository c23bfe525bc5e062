// How a stimulus changes an agent (Extreme AI): its attitude to the source by much, and its facets by a little.
// Its perception of the source follows the kindness in that attitude.
// The 30 facets are packed two to a word. A 16th word holds two rates: personal (attitudes) and general (facets).
// Imports: generated/mind, generated/rules, layers/attitudes/attitudes, layers/mood/mood, lib/common, lib/records
// Imports: stats/tallies

/// Adds `amount` to the entry of the same kind. With no such entry, it replaces the weakest, unless that is stronger.
fn with_entry(attitude: Stimuli, kind: u32, amount: f32, index: u32) -> Stimuli {
    let is_same = attitude.kinds == vec4u(kind);
    let keys = vec4u(abs(attitude.amounts) * ATTITUDE_STEPS + 0.5) * 4u + vec4u(0u, 1u, 2u, 3u);
    let faintest = min(min(keys.x, keys.y), min(keys.z, keys.w));
    if !any(is_same) && faintest >= 4u {
        tally(OVERFLOW_ATTITUDE, index, NONE);
    }
    let gives_way = (keys == vec4u(faintest)) & vec4<bool>(!any(is_same) && f32(faintest / 4u) <= abs(amount) * ATTITUDE_STEPS);
    let amounts = select(attitude.amounts + amount * vec4f(is_same), vec4f(amount), gives_way);
    return Stimuli(select(attitude.kinds, vec4u(kind), gives_way), clamp(amounts, vec4f(-1.0), vec4f(1.0)));
}

fn change_attitude(index: u32, source: u32, stimuli: Stimuli, rate: f32) {
    let place = attitude_place(index, source);
    if place == NONE {
        return;
    }
    var attitude = attitude_at(index, place);
    for (var n = 0u; n < 4u; n++) {
        if stimuli.amounts[n] != 0.0 {
            attitude = with_entry(attitude, stimuli.kinds[n], in_grains(rate * stimuli.amounts[n], 1.0 / ATTITUDE_STEPS, clock.tick), index);
        }
    }
    let entries = attitude.kinds | ((bitcast<vec4u>(vec4i(round(attitude.amounts * ATTITUDE_STEPS))) & vec4u(0x7ffu)) << vec4u(5u));
    set_attitude(index, place, entries.xz | (entries.yw << vec2u(16u)));
}

/// The change that the stimuli make to the nth group of four facets.
fn push_of(stimuli: Stimuli, n: u32) -> vec4f {
    let kinds = stimuli.kinds;
    return mat4x4f(rules.stimuli[kinds.x].push[n], rules.stimuli[kinds.y].push[n], rules.stimuli[kinds.z].push[n], rules.stimuli[kinds.w].push[n]) * stimuli.amounts;
}

/// Updates the nth group of eight facets, and returns the summed change of each pair.
fn change_eight(index: u32, n: u32, stimuli: Stimuli, rate: f32) -> vec4f {
    let words = facets_four(index, 4u * n);
    let before = mat2x4f(vec4f(unpack2x16unorm(words.x), unpack2x16unorm(words.y)), vec4f(unpack2x16unorm(words.z), unpack2x16unorm(words.w)));
    let low = saturate(before[0] + rate * push_of(stimuli, 2u * n));
    let high = saturate(before[1] + rate * push_of(stimuli, 2u * n + 1u));
    let packed = vec4u(pack2x16unorm(low.xy), pack2x16unorm(low.zw), pack2x16unorm(high.xy), pack2x16unorm(high.zw));
    set_facets_four(index, 4u * n, packed);
    let sums = vec4i((packed & vec4u(0xffffu)) + (packed >> vec4u(16u))) - vec4i((words & vec4u(0xffffu)) + (words >> vec4u(16u)));
    return vec4f(sums) * (1.0 / 65535.0);
}

/// Moves the facets, and each trait as the mean of its six facets moves. Returns the new mind.
fn push_facets(index: u32, stimuli: Stimuli, rate: f32) -> Mind {
    let a = change_eight(index, 0u, stimuli, rate) / 6.0;
    let b = change_eight(index, 1u, stimuli, rate) / 6.0;
    let c = change_eight(index, 2u, stimuli, rate) / 6.0;
    let d = change_eight(index, 3u, stimuli, rate) / 6.0;
    var mind = load_mind(index);
    mind.openness += a.x + a.y + a.z;
    mind.conscientiousness += a.w + b.x + b.y;
    mind.extraversion += b.z + b.w + c.x;
    mind.agreeableness += c.y + c.z + c.w;
    mind.neuroticism += d.x + d.y + d.z;
    store_traits(index, mind);
    return mind;
}

/// `source` is an id, or NONE.
fn stimulate(index: u32, source: u32, given: Stimuli) {
    if !STIMULATES || all(given.amounts == vec4f()) {
        return;
    }
    let stimuli = Stimuli(given.kinds, clamp(given.amounts, vec4f(-100.0), vec4f(100.0)));
    let rates = elasticity_of(index);
    let mind = push_facets(index, stimuli, rates.y);
    if source == NONE {
        return;
    }
    if HAS_PARTNERS {
        let kinds = stimuli.kinds;
        let kindness = vec4f(rules.stimuli[kinds.x].kindness, rules.stimuli[kinds.y].kindness, rules.stimuli[kinds.z].kindness, rules.stimuli[kinds.w].kindness);
        let sizes = abs(stimuli.amounts) * rates.x;
        // A neutral perception moves by half of the value that it is given.
        let value = clamp(2.0 * rates.x * dot(kindness, stimuli.amounts), -0.5, 0.5);
        reappraise(index, mind, source, value, max(max(sizes.x, sizes.y), max(sizes.z, sizes.w)));
    }
    change_attitude(index, source, stimuli, rates.x);
}
