// What the scenario says of reactions.
// Imports: lib/records

struct ReactionRule {
    least: Feeling,
    most: Feeling,
    /// The action of each step, a byte each.
    actions: vec4u,
    steps: u32,
    /// The kind of signal that sets off the reaction, or NONE if it needs no event.
    signal: u32,
    groups: u32,
    priority: u32,
}
