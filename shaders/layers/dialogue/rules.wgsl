// What the scenario says of dialogues.

/// A link to a node is 1 + its index, or 0 to end the dialogue.
struct NodeRule {
    /// A byte for each answer: the link to the next node, and 1 + the event that holds its effects, or 0.
    next: u32,
    events: u32,
    answers: u32,
    /// A bit for each episode in which this node is said; bit 0 is for no episode. In others, `otherwise` is said.
    episodes: u32,
    otherwise: u32,
    /// The actor who talks to the agent, or NONE.
    partner: u32,
    /// Bit 0 is set if the node has a `when`, and bit n if its nth answer has. Those conditions are the cases of
    /// `dialogue_holds` from `first_test` on.
    tested: u32,
    first_test: u32,
}
