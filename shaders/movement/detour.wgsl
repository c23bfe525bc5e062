// Detours, which sort dense opposing streams into lanes. Steering alone cannot, so the streams would deadlock.
//
// A detour turns a walker's whole route aside: positive to the passing side, negative to the other, and at most 1.
// Walkers copy most of their neighbours' detours, so that the whole stream moves over and not only its front.
//
// At a corner the stream on the inside has a wall on its passing side, and cannot move over. Its walkers by the wall
// take a negative detour. That spreads across the stream, and the outer stream answers it by swinging wider.
// Imports: lib/common, lib/records, movement/avoid

/// In radians.
const WIDEST_DETOUR = 1.4;
/// In seconds, for a full detour.
const DETOUR_GROWS = 0.8;
const DETOUR_FADES = 0.7;
/// The share of a neighbour's detour that is copied, to the passing side and to the other. The first must be the
/// larger, or streams that meet head-on in a corridor cannot agree on a side.
const DETOUR_COPIED = vec2f(0.93, 0.86);
/// In metres a second: an oncomer that is slower than this is given room.
const GIVEN_ROOM = 0.05;

fn detour_in(motion: u32) -> f32 {
    return f32(bitcast<i32>(motion << 24u) >> 24u) * (1.0 / 127.0);
}

/// The detour that an oncomer calls for, because it is at a standstill or its stream is pressed against a wall.
fn room_asked(their_detour: f32, their_velocity: vec2f) -> f32 {
    let standing = 1.0 - dot(their_velocity, their_velocity) * (1.0 / (GIVEN_ROOM * GIVEN_ROOM));
    return saturate(max(-1.2 * their_detour, standing));
}

/// The walker's new detour. `away` is from `away_from`.
fn detour_of(me: Walker, urges: Urges, away: vec2f) -> f32 {
    let pace = share_of_free_speed(me, me.speed);
    let copied = DETOUR_COPIED * urges.detours;
    // Positive if the wall is on the passing side.
    let wall_side = dot(away, left(me.route));
    let off_wall = -0.5 * wall_side * saturate(1.0 - 2.0 * pace);
    let own = saturate(3.5 * urges.oncoming) * saturate(1.0 - 3.5 * pace);
    let to_pass = max(max(own, copied.x), off_wall) * (1.0 - saturate(2.0 * wall_side));
    let change = to_pass + min(copied.y, off_wall) - me.detour;
    let most = config.dt / select(DETOUR_FADES, DETOUR_GROWS, change * me.detour >= 0.0);
    return me.detour + clamp(change, -most, most);
}
