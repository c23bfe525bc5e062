// What the scenario says of the events that agents remember.

struct RecollectionRule {
    /// The kind of signal that is remembered.
    signal: u32,
    /// What the memory adds to the worth of the option that led to it.
    worth: f32,
    /// In ticks: how long it is remembered, and how soon after an option was taken it is put down to that option.
    lasts: u32,
    within: u32,
}
