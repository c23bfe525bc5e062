// What the scenario says of rooms.
// Imports: lib/records

struct RoomRule {
    /// A second.
    aura: Feeling,
    place: u32,
    /// Kinds of signal, or NONE.
    enter: u32,
    leave: u32,
    spare: u32,
}
