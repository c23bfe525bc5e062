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

/// The option of a decision that the leader is taking, or NONE. It is doing the option's action, has turned to its goal,
/// or is in the area that the action goes to.
fn option_taken(me: Agent, leader: u32, rule: DecisionRule) -> u32 {
    let theirs = load_mind(leader);
    let there = published_position(leader);
    // What the leader is still doing from before the advice says nothing, until it has left the decision's place.
    let has_gone = rule.place != NONE && !is_in_area(rule.place, there);
    let is_new = has_gone || theirs.free_at + THINK_TICKS > me.mind.remarked_at;
    var taken = NONE;
    for (var number = rule.options.y; number > rule.options.x; number--) {
        let option = rules.options[number - 1u];
        var is_taken = is_new && (option.action == theirs.action || (theirs.goals != 0u && option.goal == (1u << first_goal(theirs))));
        if option.action != NONE && rules.actions[option.action].aim == TARGET_AREA && rules.actions[option.action].area_count == 1u {
            is_taken |= has_gone && is_in_area(rules.actions[option.action].aim_index, there);
        }
        taken = select(taken, number - 1u, is_taken);
    }
    return taken;
}

/// For a companion that is waiting to see which option its leader takes.
fn follow_advice(me: Agent, leader: u32) {
    let rule = rules.decisions[me.mind.advising - 1u];
    let taken = option_taken(me, index_of(me.copy, leader), rule);
    if taken == NONE {
        return;
    }
    set_advising(me.index, 0u);
    if MEMORABLE_KINDS > 0u {
        note_taken(me.index, rules.options[taken].code);
    }
    let advised = choice_in(me.index, rule);
    if advised == 0u {
        return;
    }
    let is_heeded = taken == rule.options.x + advised - 1u;
    set_ignored(me.index, select(min(me.mind.ignored + 1u, MOST_IGNORED), 0u, is_heeded));
    let event = IGNORED * f32(!is_heeded) + HEEDED * f32(is_heeded);
    if HAS_EMOTIONS {
        store_felt(me.index, feel(me, weights_of(me), event, leader, 1.0, me.position));
    } else {
        reappraise(me.index, me.mind, leader, LIKING * weighed(event, PLEASANTNESS), IMPRESSION * strongest(event));
    }
}
