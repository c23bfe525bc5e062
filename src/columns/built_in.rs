//! The columns that belong to no one layer: traits, mood, and what the executor keeps of an action.

use super::{Columns, Field, MOOD, MOOD_EDGE, Role, TRAITS};

/// Times are in ticks. A whole number with every bit set means "none".
const ACTIVITY: [Field; 14] = [
    Field::number_of("group", 5, &["group"]),
    Field::number_of("action", 9, &["action"]),
    // One of the STAGE_ constants.
    Field::quantity("stage", 3),
    // 1 once the agent has wanted a destination that it cannot reach.
    Field::quantity("cut_off", 1),
    // How often it has proposed its transaction, and how many are ahead of it in a queue.
    Field::quantity("tries", 4),
    Field::quantity("rank", 8),
    // The action's spot, area, point or partner. Once the agent has left, the bits of how far it walked.
    Field::number_of("subject", 32, &["place"]),
    // When the action ends. While the agent walks or queues, how long it will take; once it has left, when it left.
    Field::quantity("ends", 32),
    // When the agent last had no action, and when it last weighed its options.
    Field::quantity("free_at", 32),
    Field::quantity("weighed_at", 32),
    Field::any_real("free_speed"),
    // Where and when it last made progress on its route. Once it has left, the position is where it left. In a queue
    // the time is when it joined, and while it is served, how long it waited.
    Field::any_real("mark_x"),
    Field::any_real("mark_y"),
    Field::quantity("mark_at", 32),
];

/// The `stage` of an agent that has yet to arrive.
pub(crate) const TO_COME: u32 = 7;

// Words that only some scenarios have.
/// When the agent is to come into the world, and then when it came.
pub(crate) const ARRIVES: Field = Field::quantity("arrives", 32);
/// A bit for each place that it knows of, among those that not everyone does.
pub(crate) const KNOWS: Field = Field::number_of("knows", 32, &["known place"]);
/// A bit for each door that was shut when it last saw it.
pub(crate) const SEEN_SHUT: Field = Field::number_of("seen_shut", 32, &["door"]);
/// The destination for which it last worked out which doors to take.
pub(crate) const PLANNED: Field = Field::number_of("planned", 32, &["place"]);
/// When it chose an action that a partner has to begin with it.
pub(crate) const WAITS_SINCE: Field = Field::quantity("waits_since", 32);
/// The action that it has been ordered to take, plus one. NEW_ORDER is set until it has tried.
pub(crate) const ORDER: Field = Field::number_of("order", 10, &["action"]);
/// The point that it has been steered to, or 0.
pub(crate) const POINTER: Field = Field::quantity("pointer", 32);

impl Columns {
    /// The columns that every agent has.
    pub fn built_in() -> Self {
        let mut table = Self::default();
        table.declare_fields(&TRAITS.map(|name| Field::real(name, Role::Personality, 0.0, 1.0)));
        table.declare_fields(&MOOD.map(|name| Field::real(name, Role::Mood, -MOOD_EDGE, MOOD_EDGE)));
        table.declare_fields(&["happy", "calm", "sad", "surprised"].map(|name| Field::weight(name, Role::Expression)));
        table.declare_fields(&ACTIVITY);
        table
    }
}
