// The choice between fight and flight. PONTiFF names the five traits, and gives no formula: this one is model-labelled.
// Imports: generated/combat_weights, generated/mind, generated/rules, layers/emotion/state, layers/episodes/episodes
// Imports: layers/temperament/remarks, layers/temperament/rules, layers/temperament/utility, lib/agent, lib/common
// Imports: lib/records, lib/subject, stats/tallies

/// The scenario's `combat.weights`. `combat_weights` is generated.
struct CombatWeights {
    harm_avoidance: f32,
    reward_dependence: f32,
    persistence: f32,
    self_directedness: f32,
    cooperativeness: f32,
    fear: f32,
    anger: f32,
    fault: bool,
}

/// Returns the action that the agent takes.
fn fight_or_flee(me: Agent, enemies: f32) -> u32 {
    let own = combat_weights(0u, me, Subject(), stream_key(me.key, STREAM_OUTCOME, clock.tick));
    if own.fault {
        tally_for(me, fault_counter(rules.combat_weights_faults));
    }
    let traits = temperament_of(me);
    let felt = fear_and_anger(me.mind);
    let danger = 1.0 + 0.25 * (clamp(enemies, 1.0, 9.0) - 1.0);
    // Novelty seeking has no part in this, and fear takes its place.
    let urges = Temperament(vec3f(felt.x, traits[0].y * danger, 1.0 - traits[0].z), 1.0 - traits[1]);
    let weights = Temperament(own.fear, own.harm_avoidance, own.reward_dependence, own.persistence, own.self_directedness, own.cooperativeness);
    let chance = smoothstep(0.3, 0.7, total(times(urges, weights)) - own.anger * felt.y);
    let flees = uniform_draw(stream_key(me.key, STREAM_ADVICE, ~clock.tick)) < chance;
    if flees && (me.mind.excused_at == 0u || clock.tick - me.mind.excused_at >= rules.combat.pause) {
        // With the usual weights, the reason is the strongest urge, and not nearly always harm avoidance.
        let usual = USUAL_COMBAT_WEIGHTS;
        let reason = greatest_of(times(urges, Temperament(weights[0] / usual[0], weights[1] / usual[1])));
        say(me, Remark(FLIGHT, 0u, select(reason, FOR_FEAR, reason == 0u), enemies >= 2.0, 0u));
        set_excused_at(me.index, clock.tick);
    }
    return select(rules.combat.fight, rules.combat.flee, flees);
}
