// What the scenario says of dialogues.

/// A link to a node is 1 + its index, or 0 to end the dialogue.
struct NodeRule {
    /// For each answer: the next node, and the event that holds its effects or NONE.
    next: vec4u,
    events: vec4u,
    answers: u32,
    /// A bit for each episode in which this node is said; bit 0 is for no episode. In others, `otherwise` is said.
    episodes: u32,
    otherwise: u32,
    spare: u32,
}
