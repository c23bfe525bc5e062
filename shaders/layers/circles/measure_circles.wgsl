// Works out how each of a thinker's circles stands, for formulas to read.
// Reads: the members' minds and published records. Writes: the agent's own `circles`.
// Imports: generated/mind, generated/rules, layers/circles/circles, lib/agent, lib/common, lib/records, lib/ties
// Imports: spatial/sheets

fn is_on_its_own(action: u32, slots: u32) -> bool {
    return action != NO_ACTION && !(has_flag(rules.actions[action], RULE_TOGETHER) && rules.actions[action].ties == slots);
}

fn measure_circle(me: Agent, slots: u32) -> Circle {
    var circle = Circle(0.0, 0.0, !is_on_its_own(me.mind.action, slots));
    for (var mates = tied_in(me.index, slots); mates.low.x != NONE; mates = without_first(mates)) {
        let index = index_of(me.copy, mates.low.x);
        if (published(index).status & STATUS_GONE) != 0u {
            continue;
        }
        let there = published_position(index);
        circle.present += 1.0;
        circle.is_together &= !is_on_its_own(get_action(index), slots);
        circle.spread = max(circle.spread, distance_between(me.position, there));
        for (var rest = without_first(mates); rest.low.x != NONE; rest = without_first(rest)) {
            let other = published(index_of(me.copy, rest.low.x));
            let apart = distance_between(there, vec2f(other.x, other.y));
            circle.spread = max(circle.spread, select(0.0, apart, (other.status & STATUS_GONE) == 0u));
        }
    }
    circle.is_together &= circle.present > 0.0;
    return circle;
}

@compute @workgroup_size(WORKGROUP)
fn measure_circles(thread: Thread) {
    let n = thread_index(thread);
    if n >= due.count {
        return;
    }
    let me = load_thinker(n);
    for (var label = 0u; label < LABELS; label++) {
        set_circles_word(me.index, label, pack_circle(measure_circle(me, SLOTS_OF_LABELS[label])));
    }
}
