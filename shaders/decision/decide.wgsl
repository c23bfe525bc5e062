// Utility AI, for the `score`, `weighted` and `mood` deciders: scores every action with every subject, and picks the
// best. It runs over the thinkers that `compact_choosers` has listed.
// Reads: minds, published records, spots, the map. Writes: the thinker's `action`, `subject` and `seconds`.
// Imports: decision/party, decision/targets, generated/mind, generated/offers, generated/rules, layers/mood/mood
// Imports: layers/parties/outings
// Imports: layers/planning/prices, lib/agent, lib/atomics, lib/common, lib/records, spatial/map, stats/tallies
// Imports: lib/subject, stats/reasons, stats/trace

/// Whether reactions or orders can override the decider.
const IS_CALLED_ON = REACTIONS > 0u || ORDERS;

struct Candidate {
    action: u32,
    subject: u32,
    seconds: f32,
    /// The score after the margin for the current action, and after the `weighted` decider's draw.
    standing: f32,
    /// Equal scores go to the quicker candidate, and then by a random draw (Paige 2020, 6.2.1).
    takes: f32,
    lot: u32,
    /// Whether this is an order or the next step of a reaction, which beats any score.
    called: bool,
}

fn beats(a: Candidate, b: Candidate) -> bool {
    let quicker = (a.takes < b.takes) | ((a.takes == b.takes) & (a.lot > b.lot));
    return select((a.standing > b.standing) | ((a.standing == b.standing) & quicker), a.called, a.called != b.called);
}

/// The `weighted` decider divides each action's score by an exponential variate. Taking the maximum then picks each
/// action with probability proportional to its score.
fn standing_of(me: Agent, action: u32, worth: f32) -> f32 {
    if DRAWS_LOTS && rules.groups[me.mind.group].decider == DECIDER_WEIGHTED && worth > 0.0 {
        return worth / max(-log(1.0 - uniform_draw(choice_key(me, ~action))), 1e-7);
    }
    return worth;
}

/// Whether no agent has ever chosen the action. Only then is the reason worth counting.
fn is_untried(action: u32) -> bool {
    return ((clock.tried[action / 128u][action / 32u % 4u] >> (action % 32u)) & 1u) == 0u;
}

// Flags for an action, combined over all its subjects.
const WAS_OFFERED = 1u;
const HAD_WAY = 2u;
const WAS_FAULTY = 4u;

fn tally_noted(me: Agent, action: u32, noted: u32) {
    let why_not = select(WAYLESS, OUTSCORED, (noted & HAD_WAY) != 0u);
    let counted = WAS_FAULTY | select(0u, WAS_OFFERED, FINDS && is_untried(action));
    for (var rest = noted & counted; rest != 0u; rest &= rest - 1u) {
        tally_for(me, action_counter(action, select(why_not, FAULTS, rest == WAS_FAULTY)));
    }
}

/// `step` is the action that a reaction or an order calls for, or NONE. Other actions are scored only if `has_choice`.
fn choose(me: Agent, thinker: u32, step: u32, has_choice: bool) -> Candidate {
    let group = rules.groups[me.mind.group];
    let around = surroundings_of(me, thinker);
    // A bit for each action. The words shift as the loop goes, so the current 32 actions are in the first.
    var may_start = Eight();
    // In a branch, or AMD's compiler would keep the result of every comparison for the offers, and spill registers.
    if config.actions > 0u {
        may_start = actions_that_may_start(me);
    }
    var best = Candidate(NO_ACTION, NONE, 0.0, -1e30, 0.0, 0u, false);
    var out_of_reach = best.standing;
    var barred = 0u;
    let trace = trace_of(me.index);
    var traced = 0u;
    for (var action = 0u; action < config.actions; action++) {
        let rule = rules.actions[action];
        if action % 32u == 0u && action > 0u {
            may_start = without_first(may_start);
        }
        // The action under way need not meet its condition again, and wins a tie. A few kinds of action may switch to a
        // better subject while the agent is still walking.
        let called = IS_CALLED_ON && action == step;
        if IS_CALLED_ON && !called && (!has_choice || (has_flag(rule, RULE_SCRIPTED) && action != me.mind.action)) {
            continue;
        }
        let under_way = action == me.mind.action && !called;
        let may_switch = SWITCHES && has_flag(rule, RULE_SWITCHES) && me.mind.stage == STAGE_WALKING;
        let may_choose = includes(rule.groups, me.mind) & (may_switch | !under_way);
        let seeks_subjects = may_choose & (((may_start.low.x >> (action % 32u)) & 1u) == 1u);
        var party = NO_PARTY;
        if HAS_PARTIES && (has_flag(rule, RULE_TOGETHER) & (seeks_subjects | under_way)) {
            party = party_on(me, action);
        }
        var options = Options(NO_KEYS, true);
        if seeks_subjects {
            options = options_for(me, around, action, party);
        }
        if (trace != NONE) & may_choose & !under_way & (options.subjects.low.x == NONE) {
            traced++;
            let reason = select(gate_reason(action, me, Subject(), 0u), REASON_UNKNOWN, seeks_subjects);
            trace_row(trace, traced, vec4u(action | (reason << TRACE_REASON_SHIFT), NONE, 0u, 0u), 0u);
        }
        var noted = 0u;
        var rest = options.subjects;
        for (var current = under_way; current | (rest.low.x != NONE); current = false) {
            var it = subject_of(me, thinker, rule.aim, rest.low.x, rest.low.x == options.subjects.low.x, current);
            it.party = party.size;
            if !current {
                rest = without_first(rest);
                if SWITCHES && under_way && it.id == me.mind.subject {
                    continue;
                }
            }
            let reachable = current | (options.reachable & can_reach(rule.aim, it, around));
            let key = choice_key(me, it.id);
            let offer = action_offer(action, me, it, key);
            var worth = offer.score;
            if SEEKS_MOOD && group.decider == DECIDER_MOOD && has_flag(rule, RULE_MOVES_MOOD) {
                worth += potential_value(me.mind, mood_change(me.mind, offer.factors));
            }
            if PRICES_TARGETS && called && me.mind.planning == PLAN_UNDER_WAY && has_flag(rule, RULE_PRICES_TARGET) {
                worth -= price_of(me, action, it).personal;
            }
            let standing = standing_of(me, action, worth + select(0.0, group.margin, current));
            let takes = select(it.distance / (me.mind.free_speed * rule.pace) + offer.seconds, -1.0, current);
            let candidate = Candidate(action, it.id, offer.seconds, standing, takes, mix_in(key, ~action), called);
            let is_open = (offer.allowed & is_available(me, rule, it)) | current;
            let offered = is_open && (!STAYS_TOGETHER || called || party_allows(me.mind, action, standing, reachable));
            fails_for(is_open & !offered, REASON_PARTY);
            if offered & reachable & beats(candidate, best) {
                best = candidate;
            }
            let is_best_barred = offered & !reachable & (standing > out_of_reach);
            out_of_reach = select(out_of_reach, standing, is_best_barred);
            barred = select(barred, action, is_best_barred);
            noted |= dot(vec3u(vec3(is_open, is_open & reachable, offer.fault)), vec3u(WAS_OFFERED, HAD_WAY, WAS_FAULTY));
            let reason = take_reason() << TRACE_REASON_SHIFT;
            if trace != NONE {
                traced++;
                let flags = vec3u(vec3<bool>(offered, reachable, current));
                let kind = action | reason | dot(flags, vec3u(TRACE_OFFERED, TRACE_REACHABLE, TRACE_CURRENT));
                trace_row(trace, traced, vec4u(kind, it.id, bitcast<vec2u>(vec2f(worth, it.distance))), bitcast<u32>(standing));
            }
        }
        tally_noted(me, action, noted);
    }
    if prefers_waiting(best.standing) && !best.called {
        best.action = NO_ACTION;
    }
    let is_cut_off = HAS_WALLS && out_of_reach > best.standing && !best.called && around.compartment != NONE;
    if FINDS && is_cut_off {
        due.thinkers[thinker].claim = barred;
        due.thinkers[thinker].bid = ~clock.tick;
    }
    if is_cut_off && me.mind.cut_off == 0u {
        set_cut_off(me.index, 1u);
        tally_for(me, action_counter(barred, CUT_OFF));
    }
    if trace != NONE {
        let margin = select(NONE, bitcast<u32>(group.margin), group.decider == DECIDER_WEIGHTED && !best.called);
        trace_row(trace, 0u, vec4u(clock.tick, traced, best.action, best.subject), margin);
    }
    return best;
}

@compute @workgroup_size(WORKGROUP)
fn decide(thread: Thread) {
    let item = item_for(thread, WORKGROUP, shortlist(CHOOSERS));
    if item == NONE {
        return;
    }
    let n = item & ~MAY_CHOOSE;
    var me = load_thinker(n);
    if me.mind.action == NO_ACTION {
        me.mind.free_at = clock.tick;
        set_free_at(me.index, clock.tick);
    }
    use_profile(me.mind.profile);
    let best = choose(me, n, due.thinkers[n].called, (item & MAY_CHOOSE) != 0u);
    set_weighed_at(me.index, clock.tick);
    note_choice(me, best.action, best.standing, (item & MAY_CHOOSE) != 0u);
    let action = select(best.action, NO_ACTION, best.action == me.mind.action && best.subject == me.mind.subject);
    due.thinkers[n].action = action;
    due.thinkers[n].subject = best.subject;
    due.thinkers[n].seconds = best.seconds;
}
