// What the scenario says of episodes.

struct EpisodeRule {
    /// How many ticks an episode lasts.
    lasts: u32,
    more_spare: u32,
    spare: vec2u,
}
