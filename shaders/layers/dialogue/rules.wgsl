// What the scenario says of dialogues.

/// Nodes are plus one, with 0 for the end.
struct NodeRule {
    /// For each answer: where it leads, and the event of its effects or NONE.
    next: vec4u,
    events: vec4u,
    answers: u32,
    /// A bit for each episode in which it is said, from none.
    moods: u32,
    otherwise: u32,
    spare: u32,
}
