// How much the crowd in each square of the map delays those who walk through it. A square has two sums over its
// walkers, which fade with time: the speed that they wanted, and the speed at which they got on along their routes.
// Imports: lib/atomics, lib/common, lib/records

/// The sums are signed, and count in units of 1 / DELAY_SCALE metres a second.
const DELAY_SCALE = 64.0;
/// In the sums' metres a second: the loss that counts as none, which is what one walker loses by standing still; and a
/// least gain, so that a crowd at a standstill is dear and not endless.
const IGNORED_LOSS = 2.5;
const LEAST_GAIN = 0.4;

fn square_record(copy: u32, square: u32) -> u32 {
    return world_record(copy) + config.squares_at + 2u * square;
}

fn square_at(position: vec2f) -> u32 {
    let square = clamp(whole(floor(position / config.square_side)), vec2i(0), config.crowd_squares - 1);
    return u32(square.y * config.crowd_squares.x + square.x);
}

/// The time that is lost at a point for each second that it takes to walk there alone.
fn delay_at(position: vec2f, copy: u32) -> f32 {
    if !HEEDS_CROWDS {
        return 0.0;
    }
    let at = square_record(copy, square_at(position));
    let sums = vec2f(bitcast<vec2i>(vec2u(atomic_word(at), atomic_word(at + 1u)))) / DELAY_SCALE;
    return max(sums.x - sums.y - IGNORED_LOSS, 0.0) / (max(sums.y, 0.0) + LEAST_GAIN);
}
