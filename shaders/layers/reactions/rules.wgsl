// What the scenario says of reactions.
// Imports: lib/records

struct ReactionRule {
    least: Feeling,
    most: Feeling,
    /// A byte for each step.
    actions: vec4u,
    steps: u32,
    /// NONE for when nothing has happened.
    signal: u32,
    groups: u32,
    priority: u32,
}
