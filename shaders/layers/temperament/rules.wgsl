// What the scenario says of decisions and combat.

/// Novelty seeking, harm avoidance, reward dependence; persistence, self-directedness, cooperativeness.
alias Temperament = mat2x3f;

struct DecisionRule {
    /// NONE if the decision is taken anywhere.
    place: u32,
    groups: u32,
    /// The range of the decision's options: (first, end).
    options: vec2u,
    /// The word and shift of the choice in a mind, and the world variable that counts advice for the first option.
    word: u32,
    shift: u32,
    first_advice: u32,
    has_condition: u32,
}

struct OptionRule {
    /// The range of the option's `TagRule`s: (first, end).
    tags: vec2u,
    action: u32,
    /// The bit of the goal that the option gives, or 0.
    goal: u32,
    /// The number by which minds and memories know the option.
    code: u32,
    spare: u32,
    more_spare: vec2u,
}

struct TagRule {
    weights: Temperament,
    bit: u32,
    spare: u32,
    more_spare: vec2u,
}

struct CombatRule {
    groups: u32,
    /// The actions for fighting and for fleeing.
    fight: u32,
    flee: u32,
    pause: u32,
}
