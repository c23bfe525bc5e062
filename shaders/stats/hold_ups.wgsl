// Each agent's record of where it has been held up or crushed. `src/sim/findings/` puts these together into jams.
// Imports: generated/rules, lib/agent, lib/records, spatial/sheets, stats/symptoms

/// A hold-up is over once the agent has gone this many metres, or this many seconds, without being held up again.
const CLEAR_AFTER = vec2f(4.0, 10.0);
/// An agent with one record keeps a hold-up of this severity in it, until it is next stuck or crushed.
const WORTH_THE_ONLY_RECORD = 6u;

/// One spell of being held up or crushed. It is stored as four words, in this order.
struct HoldUp {
    /// Where the agent was at the spell's first check and at its last, as `pack_point` gives them.
    start: u32,
    end: u32,
    /// The tick of the last check, or 0 if there is no spell.
    tick: u32,
    /// See the HOLD_ constants.
    notes: u32,
}

fn load_hold_up(index: u32, n: u32) -> HoldUp {
    let words = symptoms[index].hold_ups[n];
    return HoldUp(words.x, words.y, words.z, words.w);
}

fn store_hold_up(index: u32, n: u32, it: HoldUp) {
    symptoms[index].hold_ups[n] = vec4u(it.start, it.end, it.tick, it.notes);
}

fn checks_of(it: HoldUp) -> u32 {
    return it.notes >> HOLD_CHECKS_SHIFT;
}

/// Which hold-ups are kept. A crush counts as much as a wait of five checks.
fn severity_of(it: HoldUp) -> u32 {
    return checks_of(it) + select(0u, 5u, (it.notes & (HOLD_CRUSHED | HOLD_STUCK)) != 0u);
}

fn is_at_same_place(a: HoldUp, b: HoldUp) -> bool {
    return a.tick != 0u && distance_between(point_in(a.end), point_in(b.end)) < CLEAR_AFTER.x;
}

/// Keeps a hold-up that is over, if it is one of the agent's two worst. One at the same place as an earlier one is
/// counted as a repeat of that, and only lengthens its wait.
fn keep_hold_up(index: u32, ended: HoldUp) {
    let first = load_hold_up(index, 1u);
    let second = load_hold_up(index, 2u);
    let repeats = vec2(is_at_same_place(first, ended), is_at_same_place(second, ended));
    let n = select(1u, 2u, select(severity_of(second) < severity_of(first), !repeats.x, any(repeats)));
    var kept = load_hold_up(index, n);
    if any(repeats) && ((kept.notes | ended.notes) & HOLD_TURNED) == 0u {
        let repeat = select(1u << HOLD_REPEATS_SHIFT, 0u, (kept.notes & HOLD_REPEATS) == HOLD_REPEATS);
        let longer = (max(checks_of(kept), checks_of(ended)) - checks_of(kept)) << HOLD_CHECKS_SHIFT;
        kept.notes = (kept.notes | (ended.notes & (HOLD_CRUSHED | HOLD_STUCK))) + repeat + longer;
    } else if severity_of(ended) > severity_of(kept) {
        kept = ended;
    }
    store_hold_up(index, n, kept);
}

fn heading_of(it: HoldUp) -> vec2f {
    let angle = f32((it.notes >> HOLD_HEADING_SHIFT) % HOLD_HEADINGS) * (6.2831853 / f32(HOLD_HEADINGS));
    return vec2f(cos(angle), sin(angle));
}

fn pack_heading(direction: vec2f) -> u32 {
    let turns = atan2(direction.y, select(direction.x, 1e-3, direction.x == 0.0)) / 6.2831853;
    return (u32(round((turns + 1.0) * f32(HOLD_HEADINGS))) % HOLD_HEADINGS) << HOLD_HEADING_SHIFT;
}

/// Follows an agent through one check. `flags` has HOLD_STUCK and HOLD_CRUSHED if it is so now.
fn watch_hold_up(index: u32, body: Body, action: u32, waits: bool, flags: u32) {
    var it = load_hold_up(index, 0u);
    if it.tick != 0u && (it.notes & HOLD_OVER) == 0u {
        let since = offset_to(body.position, point_in(it.end));
        if length(since) >= CLEAR_AFTER.x || f32(clock.tick - it.tick) * config.dt >= CLEAR_AFTER.y {
            // The way on may bend, even right back, so an agent that keeps to its action has passed wherever it went.
            let keeps_on = (it.notes & HOLD_ACTION) == action && length(since) >= CLEAR_AFTER.x;
            it.notes |= select(HOLD_TURNED, 0u, keeps_on || dot(since, heading_of(it)) > 0.5);
            let severity = select(severity_of(it), 0u, waits_for_door(index, action));
            if HOLD_UPS > 1u && severity >= HOLD_LEAST_CHECKS {
                keep_hold_up(index, it);
            }
            it.notes |= HOLD_OVER;
            if HOLD_UPS > 1u || severity < WORTH_THE_ONLY_RECORD {
                it = HoldUp();
            }
            store_hold_up(index, 0u, it);
        }
    }
    let is_kept = (it.notes & HOLD_OVER) != 0u;
    if flags == 0u && (!waits || is_kept) {
        return;
    }
    if is_kept {
        it = HoldUp();
    }
    let checks = select((clock.tick - it.tick) / rules.thresholds.check_ticks, 1u, it.tick == 0u);
    let waited = min(checks_of(it) + select(0u, checks, waits), NONE >> HOLD_CHECKS_SHIFT);
    // A stuck agent keeps the action that it was stuck in.
    let blamed = select(action, it.notes, (it.notes & HOLD_STUCK) != 0u || !waits) & HOLD_ACTION;
    it.notes = blamed | pack_heading(vector_in(body.direction)) | (it.notes & (HOLD_CRUSHED | HOLD_STUCK)) | flags
        | (waited << HOLD_CHECKS_SHIFT);
    it.end = pack_point(body.position);
    it.start = select(it.start, it.end, it.tick == 0u);
    it.tick = clock.tick;
    store_hold_up(index, 0u, it);
}
