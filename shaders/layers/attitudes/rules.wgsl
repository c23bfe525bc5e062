// What the scenario says of stimuli.

struct StimulusRule {
    /// How far this kind of stimulus moves each facet.
    push: array<vec4f, 8>,
    /// How far that moves the inclination to be kind.
    kindness: f32,
    spare: u32,
    more_spare: vec2u,
}
