// Whether a walker is held up: whether it goes far more slowly than it would alone.
// Imports: generated/mind, lib/destination, lib/records, movement/slopes, movement/taken, spatial/areas

/// A walker is held up below this share of the speed that it would have alone on the same ground.
const HELD_UP_BELOW = 0.4;

/// False for an agent in a queue, even one for a lift, since that waits its turn.
fn is_held_up(body: Body, mind: Mind) -> bool {
    let direction = vector_in(body.direction);
    let progress = dot(vector_in(body.motion), direction) * MAX_SPEED;
    var alone = unpack2x16unorm(body.drive).x * MAX_SPEED;
    if !is_walking(body.goal) || is_taken(body.gait) || mind.stage != STAGE_WALKING || progress >= HELD_UP_BELOW * alone {
        return false;
    }
    if HAS_FLOORS {
        alone = going_at(body.position, direction, alone).free_speed;
    }
    return progress < HELD_UP_BELOW * alone * pace_at(body.position) && !(HAS_LIFTS && mind.lift_ticket != 0u);
}
