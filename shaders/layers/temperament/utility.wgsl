// The utility of an option for a temperament (Martins, PONTiFF, eq. 1 and 2).
// Imports: generated/option_weights, generated/rules, layers/emotion/memories, layers/emotion/state
// Imports: layers/recollections/recollections, layers/temperament/rules, lib/agent, lib/common, lib/subject

/// How far remembered feeling about its leader moves a companion's cooperativeness, per unit of pleasantness.
const GOODWILL = 0.5;

/// An option's `weights`. `option_weights` is generated.
struct OptionWeights {
    novelty_seeking: f32,
    harm_avoidance: f32,
    reward_dependence: f32,
    persistence: f32,
    self_directedness: f32,
    cooperativeness: f32,
    fault: bool,
}

fn temperament_of(me: Agent) -> Temperament {
    var cooperativeness = me.mind.cooperativeness;
    let leader = rules.groups[me.mind.group].leader;
    if HAS_EMOTIONS && ADVISES && leader != NONE {
        cooperativeness = saturate(cooperativeness + GOODWILL * weighed(memory_of(me.index, leader), PLEASANTNESS));
    }
    return Temperament(
        me.mind.novelty_seeking, me.mind.harm_avoidance, me.mind.reward_dependence,
        me.mind.persistence, me.mind.self_directedness, cooperativeness,
    );
}

struct Appeal {
    /// Eq. 2 for each trait. Their total is eq. 1.
    utilities: Temperament,
    lesson: Lesson,
    fault: bool,
}

/// A `random()` in a weight keeps its value until the agent next speaks, so `worth` in formulas foretells the choice.
fn appeal_of(me: Agent, option: u32) -> Appeal {
    let own = option_weights(option, me, Subject(), stream_key(me.key, STREAM_ADVICE, me.mind.remarked_at));
    var weights = Temperament(own.novelty_seeking, own.harm_avoidance, own.reward_dependence, own.persistence, own.self_directedness, own.cooperativeness);
    for (var n = rules.options[option].tags.x; n < rules.options[option].tags.y; n++) {
        weights += rules.tags[n].weights * f32((me.mind.tags & rules.tags[n].bit) != 0u);
    }
    weights = bright(weights);
    // Weights that cancel may leave a rounding error, which must not be normalised up to a full weight.
    let utilities = times(weights, temperament_of(me)) * select(0.0, 1.0 / max(total(weights), 1e-5), total(weights) > 1e-5);
    return Appeal(utilities, lesson_of(me.index, rules.options[option].code), own.fault);
}

fn worth_of(appeal: Appeal) -> f32 {
    return total(appeal.utilities) + appeal.lesson.worth;
}
