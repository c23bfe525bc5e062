// What the scenario says of stimuli.

struct StimulusRule {
    /// How far this kind of stimulus moves each facet.
    push: array<vec4f, 8>,
}
