// The `temperament` decider (Martins, PONTiFF): chooses among a decision's options as it arises for an agent, and
// between fight and flight as enemies appear.
// An agent with no leader acts on its choice. An agent with a leader only advises.
// Reads: the leader's tags, action, goal and published position; the map.
// Writes: the agent's own tags, choices, order, goals, remark, emotions and ties; adds to the counts of advice.
// Imports: generated/count_enemies, generated/decision_holds, generated/mind, generated/rules, layers/emotion/state
// Imports: layers/recollections/recollections, layers/temperament/advice, layers/temperament/combat
// Imports: layers/temperament/remarks, layers/temperament/rules, layers/temperament/utility, lib/agent, lib/atomics
// Imports: lib/common, lib/records, lib/subject, spatial/areas, stats/tallies

/// Options whose utilities differ by less than this are tied.
const LEVEL = 1e-4;

fn give_order(me: Agent, action: u32) {
    set_order(me.index, NEW_ORDER | (action + 1u));
}

/// Picks the best option, at random if several tie. The reason is a memory if the choice would be another without it,
/// and otherwise the trait that added most.
fn weigh_options(me: Agent, decision: u32) -> Remark {
    let options = rules.decisions[decision].options;
    var best = Remark(decision, 0u, 0u, false, 0u);
    var tied = 0u;
    var most = -LARGEST;
    // The appeal of the chosen option, and of the one that temperament alone favours.
    var chosen = Appeal();
    var favourite = Appeal();
    var favoured = 0u;
    // The first round finds the greatest worth, and the second the options that have it.
    for (var n = 0u; n < 2u * (options.y - options.x); n++) {
        let number = n % (options.y - options.x);
        let appeal = appeal_of(me, options.x + number);
        if n == number {
            most = max(most, worth_of(appeal));
            if total(appeal.utilities) > total(favourite.utilities) + LEVEL || n == 0u
                || (total(appeal.utilities) >= total(favourite.utilities) - LEVEL && appeal.lesson.worth < favourite.lesson.worth) {
                favourite = appeal;
                favoured = number;
            }
            if appeal.fault {
                tally_for(me, fault_counter(rules.option_weights_faults + options.x + number));
            }
        } else if worth_of(appeal) >= most - LEVEL {
            tied++;
            if mix_in(stream_key(me.key, STREAM_ADVICE, clock.tick), options.x + number) % tied == 0u {
                best.option = number;
                chosen = appeal;
            }
        }
    }
    best.is_several = tied > 1u;
    best.reason = greatest_of(chosen.utilities);
    if MEMORABLE_KINDS > 0u && favoured != best.option && chosen.lesson.worth > favourite.lesson.worth {
        let is_put_off = -favourite.lesson.worth >= chosen.lesson.worth;
        best.reason = FOR_RECOLLECTION + select(chosen.lesson.kind, favourite.lesson.kind, is_put_off);
        best.recalled = select(best.option, favoured, is_put_off);
    }
    return best;
}

/// Returns the choice, counting from 1, or 0 if the agent gives no advice.
fn advise(me: Agent, rule: DecisionRule, remark: Remark) -> u32 {
    let choice = select(remark.option + 1u, 0u, remark.is_several && subject_in_speech(me) < SELF_DIRECTED);
    let earlier = choice_in(me.index, rule);
    if earlier != 0u {
        add_to_world(me.copy, rule.first_advice + earlier - 1u, -1.0);
    }
    if choice != 0u {
        add_to_world(me.copy, rule.first_advice + choice - 1u, 1.0);
    }
    set_advising(me.index, remark.decision + 1u);
    set_under_way(me.index, options_under_way(load_mind(index_of(me.copy, rules.groups[me.mind.group].leader)), rule));
    return choice;
}

fn take_option(me: Agent, option: OptionRule) {
    if option.action != NONE {
        give_order(me, option.action);
    }
    if PLANS {
        set_assigned(me.index, me.mind.assigned | option.goal);
    }
    if MEMORABLE_KINDS > 0u {
        note_taken(me.index, option.code);
    }
}

fn take_decision(me: Agent, decision: u32) {
    let rule = rules.decisions[decision];
    let remark = weigh_options(me, decision);
    say(me, remark);
    var choice = remark.option + 1u;
    if rules.groups[me.mind.group].leader != NONE {
        choice = advise(me, rule, remark);
    } else {
        take_option(me, rules.options[rule.options.x + remark.option]);
    }
    set_mind_word(me.index, rule.word, insertBits(mind_word(me.index, rule.word), choice, rule.shift, 4u));
}

struct Occasions {
    /// 1 + the first decision without a condition whose place the agent is in, or 0.
    at_place: u32,
    /// A bit for each decision whose condition holds, in its place if it has one.
    holding: u32,
}

fn occasions_for(me: Agent) -> Occasions {
    var found = Occasions();
    for (var decision = 0u; decision < DECISIONS; decision++) {
        let rule = rules.decisions[decision];
        if !includes(rule.groups, me.mind) || (rule.place != NONE && !is_in_area(rule.place, me.position)) {
            continue;
        }
        let verdict = decision_holds(decision, me, Subject(), stream_key(me.key, STREAM_OUTCOME, clock.tick));
        if verdict.fault {
            tally_for(me, fault_counter(rules.decision_holds_faults + decision));
        }
        found.holding |= (u32(verdict.holds) & rule.has_condition) << decision;
        if rule.has_condition == 0u && found.at_place == 0u {
            found.at_place = decision + 1u;
        }
    }
    return found;
}

/// The decision that the agent takes in this think, or NONE. If several arise at once, the others wait their turn.
fn next_decision(me: Agent) -> u32 {
    let occasions = occasions_for(me);
    let waiting = occasions.holding & ~me.mind.decided;
    var decided = me.mind.decided & occasions.holding;
    var decision = NONE;
    if occasions.at_place != 0u && occasions.at_place != me.mind.deciding {
        decision = occasions.at_place - 1u;
    } else if waiting != 0u {
        decision = firstTrailingBit(waiting);
        decided |= 1u << decision;
    }
    set_deciding(me.index, occasions.at_place);
    set_decided(me.index, decided);
    return decision;
}

@compute @workgroup_size(WORKGROUP)
fn decide_temperament(thread: Thread) {
    let n = thread_index(thread);
    if n >= due.count {
        return;
    }
    var me = load_thinker(n);
    if has_left(me.mind) {
        return;
    }
    let leader = rules.groups[me.mind.group].leader;
    if KNOWLEDGE != 0u && leader != NONE {
        me.mind.tags |= load_mind(index_of(me.copy, leader)).tags & KNOWLEDGE;
        set_tags(me.index, me.mind.tags);
    }
    if ADVISES && leader != NONE && me.mind.advising != 0u {
        follow_advice(me, leader);
    }
    let decision = next_decision(me);
    if decision != NONE {
        take_decision(me, decision);
    } else if FIGHTS && includes(rules.combat.groups, me.mind) {
        let enemies = count_enemies(0u, me, Subject(), stream_key(me.key, STREAM_OUTCOME, clock.tick));
        if enemies.fault {
            tally_for(me, fault_counter(rules.count_enemies_faults));
        }
        if enemies.value > 0.0 && me.mind.in_combat == 0u {
            give_order(me, fight_or_flee(me, enemies.value));
        }
        set_in_combat(me.index, u32(enemies.value > 0.0));
    }
}
