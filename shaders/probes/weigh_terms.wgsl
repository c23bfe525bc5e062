// Works out every term of the formulas that the first watched agent has just decided by, for each candidate in its trace.
// These kernels run either side of `decide` in a twin of the simulation, so they read the very state that it read.
// `action_term`, MOST_TERMS and TERMS_READ_ROUTE are generated.
// Reads: what `decide` reads, and the trace. Writes: the words that a twin has at the end of its atomics.
// Imports: decision/targets, generated/rules, layers/exploration/waypoints, lib/agent, lib/atomics, lib/common
// Imports: lib/records, lib/subject, spatial/map, stats/diary

var<private> wanted_term: u32;

/// Where the agent's thinker and the waypoint that it has reached are kept. A row of terms for each candidate follows.
fn terms_at() -> u32 {
    return arrayLength(&atomics) - 2u - (1u + config.actions * MOST_TARGETS) * MOST_TERMS;
}

/// Runs before `decide`, which writes over the waypoint.
@compute @workgroup_size(WORKGROUP)
fn find_watched(thread: Thread) {
    let n = thread_index(thread);
    if n < due.count && index_of_thinker(n) == watched.low.x {
        set_atomic_word(terms_at(), n);
        set_atomic_word(terms_at() + 1u, due.thinkers[n].subject);
    }
}

/// The subject with this id, as `decide` had it.
fn traced_subject(me: Agent, thinker: u32, aim: u32, id: u32, is_current: bool) -> Subject {
    var option = id;
    var is_first = false;
    if HAS_PARTNERS && aim == TARGET_NEIGHBOUR {
        for (var n = 0u; n < min(due.thinkers[thinker].seen_count, SEEN_SLOTS); n++) {
            option = select(option, n, seen_subject(me, thinker, n).id == id);
        }
    } else if is_at_waypoint(aim) {
        option |= hops_to_unvisited(me.index, id) << HOPS_SHIFT;
        is_first = waypoint_options(me, atomic_word(terms_at() + 1u)).low.x % MAX_WAYPOINTS == id;
    }
    return subject_of(me, thinker, aim, option, is_first, is_current);
}

/// A thread for each term of each candidate. An undefined value is written as NONE.
@compute @workgroup_size(WORKGROUP)
fn weigh_terms(thread: Thread) {
    let row = thread_index(thread) / MOST_TERMS;
    if atomic_word(config.traces_at) != clock.tick || row >= atomic_word(config.traces_at + 1u) {
        return;
    }
    let kind = atomic_word(config.traces_at + (1u + row) * TRACE_ROW);
    let id = atomic_word(config.traces_at + (1u + row) * TRACE_ROW + 1u);
    let action = kind % (1u << TRACE_REASON_SHIFT);
    let thinker = atomic_word(terms_at());
    let me = load_thinker(thinker);
    use_profile(me.mind.profile);
    if TERMS_READ_ROUTE {
        _ = surroundings_of(me, thinker);
    }
    var it = Subject();
    if id != NONE {
        it = traced_subject(me, thinker, rules.actions[action].aim, id, (kind & TRACE_CURRENT) != 0u);
    }
    wanted_term = thread_index(thread) % MOST_TERMS;
    let term = action_term(action, me, it, choice_key(me, id));
    set_atomic_word(terms_at() + 2u + thread_index(thread), select(bitcast<u32>(term.x), NONE, term.y != 0.0));
}
