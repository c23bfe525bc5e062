// The `temperament` decider (Martins, PONTiFF): chooses among a decision's options as an agent enters its place, and
// between fight and flight as enemies appear.
// An agent with no leader acts on its choice. An agent with a leader only advises.
// Reads: the leader's tags, the map.
// Writes: the agent's own tags, choices, order and remark; adds to the counts of advice.
// Imports: generated/count_enemies, generated/mind, generated/rules, layers/emotion/state, layers/temperament/rules
// Imports: layers/temperament/utility, lib/agent, lib/atomics, lib/common, lib/records, lib/subject, spatial/areas
// Imports: stats/tallies

/// Options whose utilities differ by less than this are tied.
const LEVEL = 1e-4;
/// Takes the place of the decision's number in a remark about fleeing.
const FLIGHT = 255u;
/// Grammatical subjects from this number up in the paper's table 1, "I" and "we", advise an option even in a tie.
const SELF_DIRECTED = 2u;

fn subject_in_speech(mind: Mind) -> u32 {
    return u32(mind.cooperativeness >= 0.5) | select(0u, SELF_DIRECTED, mind.self_directedness >= 0.5);
}

/// Stores a packed remark, which `src/scenario/layers/temperament/speech.rs` turns into words.
fn say(me: Agent, decision: u32, option: u32, reason: u32, is_several: bool) {
    set_remark(me.index, decision | (option << 8u) | (reason << 16u) | ((subject_in_speech(me.mind) + 4u * u32(is_several)) << 24u));
    set_remarked_at(me.index, clock.tick);
}

fn give_order(me: Agent, action: u32) {
    set_order(me.index, NEW_ORDER | (action + 1u));
}

/// Returns the best option, picked at random if several tie, and the number that tie.
fn best_option(me: Agent, options: vec2u) -> vec2u {
    var most = 0.0;
    for (var option = options.x; option < options.y; option++) {
        most = max(most, total(utilities(me.mind, option)));
    }
    var best = vec2u();
    for (var option = options.x; option < options.y; option++) {
        if total(utilities(me.mind, option)) >= most - LEVEL {
            best.y++;
            best.x = select(best.x, option, mix_in(stream_key(me.key, STREAM_ADVICE, clock.tick), option) % best.y == 0u);
        }
    }
    return best;
}

fn take_decision(me: Agent, decision: u32) {
    let rule = rules.decisions[decision];
    let best = best_option(me, rule.options);
    var choice = best.x - rule.options.x + 1u;
    say(me, decision, choice - 1u, greatest_of(utilities(me.mind, best.x)), best.y > 1u);
    if rules.groups[me.mind.group].leader != NONE {
        choice = select(choice, 0u, best.y > 1u && subject_in_speech(me.mind) < SELF_DIRECTED);
        let earlier = extractBits(mind_word(me.index, rule.word), rule.shift, 4u);
        if earlier != 0u {
            add_to_world(me.copy, rule.first_advice + earlier - 1u, -1.0);
        }
        if choice != 0u {
            add_to_world(me.copy, rule.first_advice + choice - 1u, 1.0);
        }
    } else if rules.options[best.x].action != NONE {
        give_order(me, rules.options[best.x].action);
    }
    set_mind_word(me.index, rule.word, insertBits(mind_word(me.index, rule.word), choice, rule.shift, 4u));
}

/// The paper names the five traits, and gives no formula: this one is model-labelled.
fn fight_or_flee(me: Agent, enemies: f32) {
    let traits = temperament_of(me.mind);
    let danger = 1.0 + 0.25 * (clamp(enemies, 1.0, 9.0) - 1.0);
    let urges = Temperament(vec3f(0.0, traits[0].y * danger, 1.0 - traits[0].z), 1.0 - traits[1]);
    let chance = smoothstep(0.3, 0.7, 0.25 * urges[0].y + 0.15 * total(urges));
    let flees = uniform_draw(stream_key(me.key, STREAM_ADVICE, ~clock.tick)) < chance;
    give_order(me, select(rules.combat.fight, rules.combat.flee, flees));
    if flees && (me.mind.excused_at == 0u || clock.tick - me.mind.excused_at >= rules.combat.pause) {
        say(me, FLIGHT, 0u, greatest_of(urges), enemies >= 2.0);
        set_excused_at(me.index, clock.tick);
    }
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
    // Where the places of decisions overlap, the first wins.
    var deciding = 0u;
    for (var number = DECISIONS; number > 0u; number--) {
        let rule = rules.decisions[number - 1u];
        deciding = select(deciding, number, includes(rule.groups, me.mind) && is_in_area(rule.place, me.position));
    }
    if deciding != me.mind.deciding {
        if deciding != 0u {
            take_decision(me, deciding - 1u);
        }
        set_deciding(me.index, deciding);
    } else if FIGHTS && includes(rules.combat.groups, me.mind) {
        let enemies = count_enemies(0u, me, Subject(), stream_key(me.key, STREAM_OUTCOME, clock.tick));
        if enemies.fault {
            tally_for(me, fault_counter(rules.count_enemies_faults));
        }
        if enemies.value > 0.0 && me.mind.in_combat == 0u {
            fight_or_flee(me, enemies.value);
        }
        set_in_combat(me.index, u32(enemies.value > 0.0));
    }
}
