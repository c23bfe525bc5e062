// Finds the bodies within an agent's sight.
//
// It looks through the cells that the circle touches until it has found more than SENSE_CANDIDATES within
// the radius. It takes whole rows, nearest first, and starts each at a point that moves with each think.

@group(0) @binding(12) var<storage, read> bodies: array<Body>;

const SLOT = 0x00ffffffu;
/// Bodies from far cells that share a key are looked at too. This bounds them.
const MOST_LOOKS = 4u * SENSE_CANDIDATES;

/// A slot, under eight bits that sort as its squared distance does: those of a float from 1 up to 256.
fn sight_key(share: f32, slot: u32) -> u32 {
    return (((bitcast<u32>(1.0 + 250.0 * share) - 0x3f800000u) << 6u) & ~SLOT) | slot;
}

/// Half the width of the circle of sight, this far above or below its centre.
fn half_chord(rise: f32) -> f32 {
    return sqrt(max(0.0, config.sight * config.sight - rise * rise));
}

/// The bodies in those cells of a row that the circle of sight touches, and the share of their ground that it covers.
struct Strip {
    run: Run,
    covered: f32,
}

fn strip_in_sight(shelf: Shelf, position: vec2f, row: i32) -> Strip {
    let rise = abs((f32(row) + 0.5) * SORT_HEIGHT - position.y);
    let reach = half_chord(max(0.0, rise - 0.5 * SORT_HEIGHT)) + 0.01;
    let width = half_chord(rise - 0.25 * SORT_HEIGHT) + half_chord(rise + 0.25 * SORT_HEIGHT);
    let run = row_run(shelf, row, sort_cell(position - reach).x, sort_cell(position + reach).x);
    return Strip(run, (width + 0.01) / (2.0 * reach + SORT_WIDTH));
}

struct Glance {
    nearest: Eight,
    /// How many others are within the radius; an estimate unless every body in the cells was looked at.
    within: f32,
    whole: bool,
}

fn glance(slot: u32, copy: u32, position: vec2f, key: u32) -> Glance {
    let shelf = shelf_of(copy);
    let first_row = sort_cell(position - config.sight).y;
    let last_row = sort_cell(position + config.sight).y;
    let per_squared_sight = 1.0 / (config.sight * config.sight);
    var nearest = NO_KEYS;
    var found = 0u;
    var looks_left = MOST_LOOKS;
    // The bodies that were looked at and that were not, each weighed by its chance of being within the radius.
    var looked_at = 0.0;
    var skipped = 0.0;
    // Rows alternate outward, starting with the side that the agent is nearer to.
    var row = sort_cell(position).y;
    var step = select(-1, 1, fract(position.y / SORT_HEIGHT) > 0.5);
    for (var rows_left = last_row - first_row + 1; rows_left > 0; step = -step - sign(step)) {
        if row >= first_row && row <= last_row {
            let strip = strip_in_sight(shelf, position, row);
            let len = strip.run.len;
            let start = u32(uniform_draw(key) * f32(len));
            var taken = 0u;
            for (; (taken < min(len, looks_left)) & (found <= SENSE_CANDIDATES); taken++) {
                let n = start + taken;
                let other = wrapped_slot(shelf, strip.run.first + n - select(0u, len, n >= len));
                let offset = bodies[other].position - position;
                let share = dot(offset, offset) * per_squared_sight;
                let within = (share <= 1.0) & (other != slot);
                found += u32(within);
                nearest = with_key(nearest, select(NONE, sight_key(share, other), within));
            }
            looks_left -= taken;
            looked_at += strip.covered * f32(taken);
            skipped += strip.covered * f32(len - taken);
            rows_left--;
        }
        row += step;
    }
    return Glance(nearest, f32(found) * (1.0 + skipped / max(looked_at, 1e-6)), skipped == 0.0);
}

/// Only the nearest eight are tested against the walls. The rest are taken to be in sight as often.
fn nearby_of(seen: Glance, tested: u32, visible: u32) -> f32 {
    return round(seen.within * f32(visible) / f32(max(tested, 1u)));
}

/// What `sense` would count, for a formula that is worked out between thinks.
fn count_nearby(me: Agent) -> f32 {
    let position = bodies[me.slot].position;
    let seen = glance(me.slot, me.copy, position, me.key);
    let eye = eye_at(position);
    var counts = vec2u();
    for (var nearest = seen.nearest; nearest.low.x != NONE; nearest = without_first(nearest)) {
        counts += vec2u(1u, u32(in_sight(eye, bodies[nearest.low.x & SLOT].position)));
    }
    return nearby_of(seen, counts.x, counts.y);
}
