// What the scenario says of rooms.
// Imports: lib/records

struct RoomRule {
    /// The feeling that the room gives, per second.
    aura: Feeling,
    place: u32,
    /// The kinds of signal made on entering and on leaving, or NONE.
    enter: u32,
    leave: u32,
    spare: u32,
}
