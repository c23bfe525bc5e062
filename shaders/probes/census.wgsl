// Reduces the agents to the moments behind the findings about traits: for each group and outcome, the outcome's
// variance and its covariance with each trait and with that trait's square.
//
// A thread takes one outcome over one strip of agents, and then the strips are merged in order, so that sums of
// floats come out the same in every run.
// Reads: minds, moved, chosen. Writes: nothing that the simulation reads.
// Imports: generated/mind, lib/common, lib/records, probes/locate

/// The census covers every `stride`-th agent from `first`.
struct Census {
    /// A bit for each action that counts towards the total in an OUTCOME_SHARE.
    counted: array<vec4u, MAX_ACTIONS / 128u>,
    first: u32,
    stride: u32,
    agents: u32,
    strips: u32,
    groups: u32,
    outcomes: u32,
    spare: vec2u,
}

struct Sought {
    /// An OUTCOME_ kind, and the word of the mind or the action that it reads.
    kind: u32,
    at: u32,
    /// If the outcome is one emotion of a pair, that emotion's sign. Otherwise 0.
    pole: f32,
}

/// The five traits, their squares about 0.5, and the outcome.
alias Terms = mat3x4f;

/// Means, sums of squared deviations, and sums of the products of each deviation with the outcome's.
struct Moments {
    means: Terms,
    squares: Terms,
    products: Terms,
    count: f32,
    spare: array<f32, 3>,
}

@group(0) @binding(16) var<uniform> census: Census;
@group(0) @binding(17) var<storage, read> sought: array<Sought>;
@group(0) @binding(18) var<storage, read> chosen: array<u32>;
/// Indexed by strip, outcome and group. `merge_strips` overwrites the first strip with the totals.
@group(0) @binding(19) var<storage, read_write> moments: array<Moments>;

/// The pairwise update of Chan, Golub and LeVeque (1979).
fn merged(a: Moments, b: Moments) -> Moments {
    var both = Moments();
    both.count = a.count + b.count;
    let share = b.count / max(both.count, 1.0);
    let apart = b.means - a.means;
    let weighed = apart * (a.count * share);
    both.means = a.means + apart * share;
    both.squares = a.squares + b.squares + Terms(apart[0] * weighed[0], apart[1] * weighed[1], apart[2] * weighed[2]);
    both.products = a.products + b.products + weighed * apart[2].z;
    return both;
}

fn times_chosen(index: u32, action: u32) -> f32 {
    return f32((chosen[index * ((config.actions + 1u) / 2u) + action / 2u] >> (16u * (action % 2u))) & 0xffffu);
}

fn is_counted(action: u32) -> bool {
    return ((census.counted[action / 128u][action / 32u % 4u] >> (action % 32u)) & 1u) == 1u;
}

/// Returns the outcome's value, and 1 if it is defined for this agent or else 0.
fn outcome_of(it: Sought, index: u32, mind: Mind) -> vec2f {
    if it.kind == OUTCOME_WALKED {
        return vec2f(walked_by(index, mind), 1.0);
    }
    if it.kind == OUTCOME_LEFT_AT {
        return vec2f(f32(mind.ends), f32(mind.stage == STAGE_LEFT));
    }
    if it.kind == OUTCOME_CHOSEN {
        return vec2f(times_chosen(index, it.at), 1.0);
    }
    if it.kind == OUTCOME_SHARE {
        var total = 0.0;
        for (var action = 0u; action < config.actions; action++) {
            total += times_chosen(index, action) * f32(is_counted(action) || !is_counted(it.at));
        }
        return vec2f(times_chosen(index, it.at) / max(total, 1.0), min(total, 1.0));
    }
    let value = bitcast<f32>(mind_word(index, it.at));
    return vec2f(select(max(it.pole * value, 0.0), value, it.pole == 0.0), 1.0);
}

fn moments_of(mind: Mind, outcome: vec2f) -> Moments {
    let four = vec4f(mind.openness, mind.conscientiousness, mind.extraversion, mind.agreeableness);
    let last = mind.neuroticism;
    var one = Moments();
    one.means = Terms(four, (four - 0.5) * (four - 0.5), vec4f(last, (last - 0.5) * (last - 0.5), outcome.x, 0.0));
    one.count = outcome.y;
    return one;
}

@compute @workgroup_size(WORKGROUP)
fn sum_strips(thread: Thread) {
    let strip = thread_index(thread) % census.strips;
    let outcome = thread_index(thread) / census.strips;
    if outcome >= census.outcomes {
        return;
    }
    let it = sought[outcome];
    let row = (strip * census.outcomes + outcome) * census.groups;
    var group = 0u;
    var sum = Moments();
    for (var n = strip; n < census.agents; n += census.strips) {
        let index = census.first + n * census.stride;
        let mind = load_mind(index);
        // A trait's own variance is taken over all groups together.
        if mind.group != group && it.kind != OUTCOME_TRAIT {
            moments[row + group] = sum;
            group = mind.group;
            sum = moments[row + group];
        }
        sum = merged(sum, moments_of(mind, outcome_of(it, index, mind)));
    }
    moments[row + group] = sum;
}

@compute @workgroup_size(WORKGROUP)
fn merge_strips(thread: Thread) {
    let each = census.outcomes * census.groups;
    let n = thread_index(thread);
    if n < each {
        var sum = moments[n];
        for (var strip = 1u; strip < census.strips; strip++) {
            sum = merged(sum, moments[strip * each + n]);
        }
        moments[n] = sum;
    }
}
