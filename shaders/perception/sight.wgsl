// Finds the bodies within an agent's sight.
//
// It searches the cells that the circle of sight touches, until it has found more than SENSE_CANDIDATES bodies within
// the radius. It takes whole rows, nearest first, and starts each at an offset that changes with each think.
// Imports: lib/agent, lib/common, lib/records, spatial/lines, spatial/seams, spatial/spatial_hash

@group(0) @binding(12) var<storage, read> bodies: array<Body>;

const SLOT = 0x00ffffffu;
/// The most bodies examined. This bounds the cost of bodies from distant cells that share a hash key.
const MOST_LOOKS = 4u * SENSE_CANDIDATES;

/// Sort keys: a slot in the low 24 bits, and above it its squared distance as eight bits of a float from 1 up to 256.
fn sight_keys(shares: vec4f, slots: vec4u) -> vec4u {
    return (((bitcast<vec4u>(1.0 + 250.0 * shares) - 0x3f800000u) << vec4u(6u)) & vec4u(~SLOT)) | slots;
}

/// Half the width of the circle of sight, at these distances above or below its centre.
fn half_chords(rises: vec4f) -> vec4f {
    return sqrt(max(vec4f(), config.sight * config.sight - rises * rises));
}

/// The rows of cells that a circle of sight touches. They are visited outward from row `home`, alternating sides.
struct Outlook {
    shelf: Shelf,
    position: vec2f,
    home: i32,
    /// 1 or -1: the side of `home` that comes first.
    side: i32,
    /// How many rows there are on that side, and on the other.
    rows: vec2i,
}

fn outlook_from(position: vec2f, copy: u32, upward: bool) -> Outlook {
    let home = sort_cell(position).y;
    let rows = vec2i(sort_cell(position + config.sight).y - home, home - sort_cell(position - config.sight).y);
    return Outlook(shelf_of(copy), position, home, select(-1, 1, upward), select(rows.yx, rows, upward));
}

/// The bodies in four rows of an outlook, flattened into one list. With a loop per row, threads would wait at the end
/// of each row for the thread that has most bodies in it.
struct Band {
    /// For each row: the list index of its first body, its number of bodies, and the fraction of its cells in sight.
    begins: vec4u,
    lens: vec4u,
    covered: vec4f,
    /// A slot is a list index plus an offset. The offset changes by `jumps` at the start of each row, and drops by the
    /// row's length at `wraps`, where the row wraps round to its first body.
    jumps: vec4u,
    wraps: vec4u,
}

fn has_band(outlook: Outlook, n: i32) -> bool {
    return (2 * n <= outlook.rows.y) | (2 * n < outlook.rows.x);
}

/// The nth band. `entry`, from 0 to 1, is how far along each row the search starts.
fn band_of(outlook: Outlook, n: i32, entry: f32) -> Band {
    let outward = vec4i(0, 1, -1, 2) + n * vec4i(-2, 2, -2, 2);
    let rows = outlook.home + outlook.side * outward;
    let rises = abs((vec4f(rows) + 0.5) * SORT_HEIGHT - outlook.position.y);
    let reaches = half_chords(max(vec4f(), rises - 0.5 * SORT_HEIGHT)) + 0.01;
    let widths = half_chords(rises - 0.25 * SORT_HEIGHT) + half_chords(rises + 0.25 * SORT_HEIGHT);
    let a = run_in_reach(outlook, rows.x, reaches.x);
    let b = run_in_reach(outlook, rows.y, reaches.y);
    let c = run_in_reach(outlook, rows.z, reaches.z);
    let d = run_in_reach(outlook, rows.w, reaches.w);
    let is_in_view = (outward <= vec4i(outlook.rows.x)) & (-outward <= vec4i(outlook.rows.y));
    let lens = select(vec4u(), vec4u(a.len, b.len, c.len, d.len), is_in_view);
    let begins = sums_before(lens);
    let entries = vec4u(entry * vec4f(lens));
    let shifts = vec4u(a.first, b.first, c.first, d.first) + entries - begins;
    let covered = (widths + 0.01) / (2.0 * reaches + SORT_WIDTH);
    return Band(begins, lens, covered, shifts - vec4u(0u, (shifts - lens).xyz), begins + lens - entries);
}

fn run_in_reach(outlook: Outlook, row: i32, reach: f32) -> Run {
    return row_run(outlook.shelf, row, sort_cell(outlook.position - reach).x, sort_cell(outlook.position + reach).x);
}

fn band_len(band: Band) -> u32 {
    return band.begins.w + band.lens.w;
}

fn slot_in_band(outlook: Outlook, band: Band, number: u32) -> u32 {
    let at = vec4u(number);
    let shifts = select(vec4u(), band.jumps, at >= band.begins) - select(vec4u(), band.lens, at >= band.wraps);
    return wrapped_slot(outlook.shelf, number + shifts.x + shifts.y + shifts.z + shifts.w);
}

fn slots_in_band(outlook: Outlook, band: Band, numbers: vec4u) -> vec4u {
    return vec4u(
        slot_in_band(outlook, band, numbers.x), slot_in_band(outlook, band, numbers.y),
        slot_in_band(outlook, band, numbers.z), slot_in_band(outlook, band, numbers.w),
    );
}

/// Past any sight for a body that the viewer's sheet does not show. `point` is on the vantage's sheet.
fn squared_distances(slots: vec4u, point: vec2f, vantage: Vantage) -> vec4f {
    let a = bodies[slots.x].position - point;
    let b = bodies[slots.y].position - point;
    let c = bodies[slots.z].position - point;
    let d = bodies[slots.w].position - point;
    let squares = vec4f(dot(a, a), dot(b, b), dot(c, c), dot(d, d));
    if !HAS_FLOORS {
        return squares;
    }
    let shown = vec4(is_shown(vantage, point + a), is_shown(vantage, point + b), is_shown(vantage, point + c), is_shown(vantage, point + d));
    return select(vec4f(1e9), squares, shown);
}

struct Glance {
    nearest: Eight,
    /// How many others are within the radius. It is an estimate unless every body in the cells was examined.
    within: f32,
    whole: bool,
}

fn glance(slot: u32, copy: u32, position: vec2f, key: u32) -> Glance {
    var seen = glance_over(own_vantage(position), slot, copy, position, key);
    let seams = seams_near(position);
    for (var n = 0u; HAS_FLOORS && n < seams.seen; n++) {
        let vantage = vantage_across(seams.at, n);
        if is_within(vantage, position, config.sight) {
            let more = glance_over(vantage, slot, copy, position + vantage.shift, key);
            let nearest = with_keys(with_keys(seen.nearest, more.nearest.low), more.nearest.high);
            seen = Glance(nearest, seen.within + more.within, seen.whole && more.whole);
        }
    }
    return seen;
}

/// A glance over one sheet, from a position on it.
fn glance_over(vantage: Vantage, slot: u32, copy: u32, position: vec2f, key: u32) -> Glance {
    // Start with the side that the agent is nearer to.
    let outlook = outlook_from(position, copy, fract(position.y / SORT_HEIGHT) > 0.5);
    let per_squared_sight = 1.0 / (config.sight * config.sight);
    var nearest = NO_KEYS;
    var found = 0u;
    var looks_left = MOST_LOOKS;
    // The bodies examined and those skipped, each weighted by its chance of being within the radius.
    var looked_at = 0.0;
    var skipped = 0.0;
    for (var n = 0; has_band(outlook, n); n++) {
        let band = band_of(outlook, n, uniform_draw(key));
        var taken = 0u;
        let looks = min(band_len(band), looks_left);
        // Four at a time, so that their loads overlap. Otherwise each load would wait for the previous exit test.
        for (var first = 0u; (first < looks) & (found <= SENSE_CANDIDATES); first += 4u) {
            let numbers = first + vec4u(0u, 1u, 2u, 3u);
            let others = slots_in_band(outlook, band, min(numbers, vec4u(looks - 1u)));
            let shares = squared_distances(others, position, vantage) * per_squared_sight;
            let within = (shares <= vec4f(1.0)) & (others != vec4u(slot));
            let is_taken = (numbers < vec4u(looks)) & (found + sums_before(vec4u(within)) <= vec4u(SENSE_CANDIDATES));
            taken += dot(vec4u(is_taken), vec4u(1u));
            found += dot(vec4u(is_taken & within), vec4u(1u));
            nearest = with_keys(nearest, select(vec4u(NONE), sight_keys(shares, others), is_taken & within));
        }
        looks_left -= taken;
        let by_row = min(max(vec4u(taken), band.begins) - band.begins, band.lens);
        looked_at += dot(band.covered, vec4f(by_row));
        skipped += dot(band.covered, vec4f(band.lens - by_row));
    }
    return Glance(nearest, f32(found) * (1.0 + skipped / max(looked_at, 1e-6)), skipped == 0.0);
}

/// Only the nearest eight are tested against the walls. The same fraction of the rest is assumed to be visible.
fn nearby_of(seen: Glance, tested: u32, visible: u32) -> f32 {
    return round(seen.within * f32(visible) / f32(max(tested, 1u)));
}

/// The count that `sense` would give, for a formula that is evaluated between thinks.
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
