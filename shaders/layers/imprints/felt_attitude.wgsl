// The part of an attitude that comes from emotion. It is not stored: it is the memory of what the other made the agent
// feel, taken as stimuli. So the two can never disagree.
// Imports: layers/attitudes/attitudes, layers/emotion/memories, lib/records

/// The amount of each emotion's stimuli in the attitude to agent `id`.
fn felt_attitude(index: u32, id: u32) -> Feeling {
    return memory_of(index, id) * (elasticity_of(index).x / IMPRESSION);
}
