// What it does to a companion that its leader heeds or ignores its advice. PONTiFF proposes this as further work.
// Imports: generated/mind, generated/rules, layers/emotion/appraise, layers/emotion/feel, layers/emotion/state
// Imports: layers/recollections/recollections, layers/mood/mood, layers/planning/plans, layers/temperament/rules, lib/agent
// Imports: lib/records, spatial/areas

/// What a companion is made to feel: disappointment and anger; or joy and pride.
const IGNORED = Feeling(0.0, 0.0, -0.4, -0.2, 0.0, 0.0);
const HEEDED = Feeling(0.2, 0.0, 0.2, 0.1, 0.0, 0.0);
const MOST_IGNORED = 15u;

/// The option that the agent last chose or advised, counting from 1; or 0.
fn choice_in(index: u32, rule: DecisionRule) -> u32 {
    return extractBits(mind_word(index, rule.word), rule.shift, 4u);
}

/// A bit for each option whose action this mind is doing, or whose goal it has turned to.
fn options_under_way(theirs: Mind, rule: DecisionRule) -> u32 {
    var under_way = 0u;
    for (var number = rule.options.x; number < rule.options.y; number++) {
        let option = rules.options[number];
        let is_it = option.action == theirs.action || (theirs.goals != 0u && option.goal == (1u << first_goal(theirs)));
        under_way |= u32(is_it) << (number - rule.options.x);
    }
    return under_way;
}

/// A bit for each option that the leader is taking: it is under way, or the leader is in the area that it goes to.
fn options_taken(me: Agent, leader: u32, rule: DecisionRule) -> u32 {
    let theirs = load_mind(leader);
    let there = published_position(leader);
    var taken = options_under_way(theirs, rule);
    set_under_way(me.index, me.mind.under_way & taken);
    // What the leader is still doing from before the advice says nothing, until it has left the decision's place.
    if rule.place == NONE || is_in_area(rule.place, there) {
        return select(taken & ~me.mind.under_way, taken, theirs.free_at + THINK_TICKS > me.mind.remarked_at);
    }
    for (var number = rule.options.x; number < rule.options.y; number++) {
        let action = rules.options[number].action;
        if action != NONE && rules.actions[action].aim == TARGET_AREA && rules.actions[action].area_count == 1u {
            taken |= u32(is_in_area(rules.actions[action].aim_index, there)) << (number - rule.options.x);
        }
    }
    return taken;
}

/// For a companion that is waiting to see which option its leader takes.
fn follow_advice(me: Agent, leader: u32) {
    let rule = rules.decisions[me.mind.advising - 1u];
    let taken = options_taken(me, index_of(me.copy, leader), rule);
    if taken == 0u {
        return;
    }
    set_advising(me.index, 0u);
    let advised = choice_in(me.index, rule);
    // Options may share an action, and then the leader has taken them all.
    let is_heeded = (((taken << 1u) >> advised) & 1u) == 1u;
    if MEMORABLE_KINDS > 0u {
        note_taken(me.index, rules.options[rule.options.x + select(firstTrailingBit(taken), advised - 1u, is_heeded)].code);
    }
    if advised == 0u {
        return;
    }
    set_ignored(me.index, select(min(me.mind.ignored + 1u, MOST_IGNORED), 0u, is_heeded));
    let event = IGNORED * f32(!is_heeded) + HEEDED * f32(is_heeded);
    if HAS_EMOTIONS {
        store_felt(me.index, feel(me, weights_of(me), event, leader, 1.0, me.position));
    } else {
        reappraise(me.index, me.mind, leader, LIKING * weighed(event, PLEASANTNESS), IMPRESSION * strongest(event));
    }
}
