// What the scenario says of episodes.

struct EpisodeRule {
    /// The intensity that begins an episode, for an agent of average traits.
    threshold: f32,
    /// How many ticks an episode lasts.
    lasts: u32,
    spare: vec2u,
}
