// What a step of a plan costs an agent: its `cost`, priced by mood and by what the agent thinks of the partner.
// Imports: generated/costs, generated/rules, layers/mood/mood, lib/agent, lib/common, lib/subject

/// A step costs 2 to the power of this times less, for each unit of Paige's potential value.
const MOOD_BIAS = 4.0;
/// The same, for each unit by which the perception of the partner is over neutral.
const PARTNER_BIAS = 3.0;

struct Price {
    /// Whether the action's conditions allow this target.
    allowed: bool,
    /// With any partner, and with this one.
    plain: f32,
    personal: f32,
    fault: bool,
}

fn price_of(me: Agent, action: u32, it: Subject) -> Price {
    let rule = rules.actions[action];
    let cost = action_cost(action, me, it, stream_key(me.key, STREAM_CHOICE, me.mind.goal_since));
    var plain = cost.score;
    if PRICES_MOOD && rules.groups[me.mind.group].decider == DECIDER_MOOD && has_flag(rule, RULE_MOVES_MOOD) {
        plain *= exp2(-MOOD_BIAS * potential_value(me.mind, mood_change(me.mind, cost.factors)));
    }
    var personal = plain;
    if PRICES_PARTNERS && is_with_agent(rule.aim) {
        // It is easier to wrong someone whom the agent dislikes.
        personal *= exp2(select(-PARTNER_BIAS, PARTNER_BIAS, has_flag(rule, RULE_UNWELCOME)) * (it.perception - 0.5));
    }
    return Price(cost.allowed, plain, personal, cost.fault);
}
