// Prices a step with the cheapest of the targets that it has now. `decide` picks the target again when the step begins.
// Imports: decision/party, decision/targets, generated/rules, layers/planning/prices, lib/agent, lib/common
// Imports: lib/formula, lib/subject, spatial/map

/// The value is LARGEST if the step's `cost` reads a target and it has none.
fn least_price(me: Agent, thinker: u32, action: u32) -> Checked {
    let rule = rules.actions[action];
    var targets = NO_KEYS;
    if PRICES_TARGETS && has_flag(rule, RULE_PRICES_TARGET) {
        let around = Surroundings(vec2i(), 0u, due.thinkers[thinker].seen_count, NONE);
        targets = options_for(me, around, action, NO_PARTY).subjects;
    }
    let needs_target = PRICES_TARGETS && has_flag(rule, RULE_COST_READS_TARGET);
    var least = vec2f(LARGEST);
    var fault = false;
    for (var rest = targets; rest.low.x != NONE || (least.y == LARGEST && !needs_target); rest = without_first(rest)) {
        var it = Subject();
        it.index = me.index;
        it.perception = 0.5;
        if PRICES_TARGETS && rest.low.x != NONE {
            it = subject_of(me, thinker, rule.aim, rest.low.x, rest.low.x == targets.low.x, false);
        }
        let price = price_of(me, action, it);
        let is_there = (it.status & STATUS_GONE) == 0u && !(is_at_spot(rule.aim) && rest.low.x != NONE && is_absent(it.id));
        let prices = min(vec2f(price.personal, price.plain), vec2f(0.5 * LARGEST));
        least = min(least, vec2f(select(LARGEST, prices.x, price.allowed && is_there), prices.y));
        fault |= price.fault;
    }
    return Checked(select(least.x, least.y, least.x == LARGEST && !needs_target), fault);
}
