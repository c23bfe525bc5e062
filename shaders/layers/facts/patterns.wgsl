// Facts are the world state of GOAP: a bit each, in one word of the mind.

/// A pattern is (mask of facts, their values). Returns a mask of the facts that do not match it.
fn unmet(pattern: vec2u, facts: u32) -> u32 {
    return (facts ^ pattern.y) & pattern.x;
}

fn with_pattern(facts: u32, pattern: vec2u) -> u32 {
    return facts ^ unmet(pattern, facts);
}
