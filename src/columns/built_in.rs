//! The columns that belong to no one layer: traits, mood, and the state of the agent's current action.

use super::{Columns, Field, MOOD, MOOD_EDGE, Role, TRAITS};

/// Times are in ticks. A whole number with every bit set means "none".
const ACTIVITY: [Field; 14] = [
    Field::number_of("group", 5, &["group"]),
    Field::number_of("action", 9, &["action"]),
    // One of the STAGE_ constants.
    Field::quantity("stage", 3),
    // 1 once the agent has wanted a destination that it cannot reach.
    Field::quantity("cut_off", 1),
    // How often the agent has proposed its transaction, and how many agents are ahead of it in a queue.
    Field::quantity("tries", 4),
    Field::quantity("rank", 8),
    // The action's spot, area, point or partner.
    // Once the agent has left the world, the `f32` bits of how far it walked.
    Field::number_of("subject", 32, &["place"]),
    // When the action ends. While the agent walks or queues, the action's duration.
    // Once the agent has left, when it left.
    Field::quantity("ends", 32),
    // When the agent last had no action, and when it last weighed its options.
    Field::quantity("free_at", 32),
    Field::quantity("weighed_at", 32),
    Field::any_real("free_speed"),
    // Where and when the agent last made progress on its route. Once it has left, the position is where it left. In a
    // queue, the time is when it joined; while it is served, the time is how long it waited.
    Field::any_real("mark_x"),
    Field::any_real("mark_y"),
    Field::quantity("mark_at", 32),
];

/// The `stage` of an agent that has yet to arrive.
pub(crate) const TO_COME: u32 = 7;

// Words that only some scenarios have.
/// The tick at which the agent is due to enter the world, and afterwards the tick at which it did.
pub(crate) const ARRIVES: Field = Field::quantity("arrives", 32);
/// A bit for each place in `Scenario::obscure` that the agent knows of.
pub(crate) const KNOWS: Field = Field::number_of("knows", 32, &["known place"]);
/// A bit for each door that was shut when the agent last saw it.
pub(crate) const SEEN_SHUT: Field = Field::number_of("seen_shut", 32, &["door"]);
/// The tick at which the agent last found a door shut that it had believed to be open.
pub(crate) const SEEN_SHUT_AT: Field = Field::quantity("seen_shut_at", 32);
/// The destination for which the agent last worked out which doors to take.
pub(crate) const PLANNED: Field = Field::number_of("planned", 32, &["place"]);
/// While the agent waits for a lift or rides it: 1 + the pad at which it came, and in the low half its number in the queue.
pub(crate) const LIFT_TICKET: Field = Field::quantity("lift_ticket", 32);
/// Where the agent stands at its spot: see `RIDING` in `shaders/lib/agent.wgsl`.
pub(crate) const STAND: Field = Field::quantity("stand", 10);
/// The number of the profile by which the agent finds its routes.
pub(crate) const PROFILE: Field = Field::quantity("profile", 3);
/// The tick at which the agent chose a `sync` action, which its partner has to begin too.
pub(crate) const WAITS_SINCE: Field = Field::quantity("waits_since", 32);
/// The action that the agent has been ordered to take, plus one. NEW_ORDER is set until the agent has tried it.
pub(crate) const ORDER: Field = Field::number_of("order", 10, &["action"]);
/// The point that the agent has been steered to, or 0.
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
