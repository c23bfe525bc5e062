// What the scenario says of goals and of the search for plans.

struct GoalRule {
    want: vec2u,
    then: vec2u,
    within: u32,
    repeats: u32,
    intensity: f32,
    spare: u32,
}

struct PlanningRule {
    /// The most nodes that a search visits in one turn, and for one plan.
    turn: u32,
    nodes: u32,
    spare: vec2u,
}
