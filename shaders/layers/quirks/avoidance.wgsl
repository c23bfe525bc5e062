// How quirks bear on an agent's routes.
// Imports: generated/mind, generated/rules

/// A bit for each door that the agent's active quirks make it avoid.
fn doors_avoided(mind: Mind) -> u32 {
    var doors = 0u;
    for (var quirk = 0u; quirk < QUIRKS; quirk++) {
        doors |= rules.quirks[quirk].avoids * ((mind.active_quirks >> quirk) & 1u);
    }
    return doors;
}
