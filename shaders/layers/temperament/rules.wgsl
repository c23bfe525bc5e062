// What the scenario says of decisions and combat.

/// Novelty seeking, harm avoidance, reward dependence; persistence, self-directedness, cooperativeness.
alias Temperament = mat2x3f;

struct DecisionRule {
    place: u32,
    groups: u32,
    /// The first of its options, and their end.
    options: vec2u,
    /// Where a mind keeps its choice, and the variable of the world that counts advice for the first option.
    word: u32,
    shift: u32,
    first_advice: u32,
    spare: u32,
}

struct OptionRule {
    weights: Temperament,
    /// The first of its tags' rules, and their end.
    tags: vec2u,
    action: u32,
    spare: u32,
}

struct TagRule {
    weights: Temperament,
    bit: u32,
    spare: u32,
    more_spare: vec2u,
}

struct CombatRule {
    groups: u32,
    /// Actions.
    fight: u32,
    flee: u32,
    pause: u32,
}
