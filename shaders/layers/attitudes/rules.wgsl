// What the scenario says of stimuli.

struct StimulusRule {
    /// How far it moves each facet.
    push: array<vec4f, 8>,
}
