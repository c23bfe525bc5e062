// Takes in the signals that have come to an agent since its last think (BASIC, 5.1): it feels each, remembers it if
// the scenario says so, and leaves it waiting if any reaction responds to its kind.
// Imports: execution/signals, generated/mind, generated/rules, layers/emotion/appraise, layers/emotion/feel
// Imports: layers/recollections/recollections, lib/agent, lib/records

/// Signals of one kind are felt one after another, since each colours the next. More than this are felt in batches.
const MOST_BATCHES = 8u;

fn receive(agent: Agent, weights: Weights, kind: u32, entry: Entry) -> Mind {
    var me = agent;
    let rule = rules.signals[kind];
    let came = select(entry.came, clock.tick, entry.state == SEVERAL);
    set_entry(me.index, kind, Entry(select(DEALT_WITH, WAITING, rule.is_answered == 1u), entry.chain, came));
    let signal = signal_held(me.index, kind);
    let source = select(u32(max(signal.subject, 0.0)), NONE, signal.subject == NOBODY || signal.subject == f32(me.id));
    if MEMORABLE_KINDS > 0u {
        memorise(me, kind, source);
    }
    let unread = unread_in(entry);
    let batches = min(unread.all, MOST_BATCHES);
    let counts = vec3f(vec3i(vec3u(unread.all, unread.of_subject, batches)));
    for (var n = 0u; HAS_EMOTIONS && n < batches; n++) {
        me.mind = feel(me, weights, rule.feels * (counts.x / counts.z), source, counts.y / counts.x, point_in(signal.place));
    }
    return me.mind;
}

fn receive_signals(agent: Agent, weights: Weights) -> Mind {
    var me = agent;
    for (var kind = 0u; kind < SIGNAL_KINDS; kind++) {
        let entry = entry_of(me.index, kind);
        if is_unread(entry) {
            me.mind = receive(me, weights, kind, entry);
        }
    }
    return me.mind;
}
