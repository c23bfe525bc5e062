// Every second or so, adds each agent to the maps of the whole run: footfall, waiting, trouble and mood.
// Reads: moved, minds, symptoms, the map. Writes: run_maps, which nothing in the simulation reads.
// Imports: generated/mind, lib/agent, lib/common, lib/destination, lib/records, spatial/levels, spatial/sheets
// Imports: stats/held_up, stats/symptoms

/// `src/layout/run_maps.rs` defines the layout.
struct RunMaps {
    /// The ticks that the sums cover, and those that one sample stands for.
    covered: u32,
    period: u32,
    /// Columns and rows of one level, and the side of a cell in metres.
    across: vec2u,
    side: f32,
    spare: u32,
    sums: array<atomic<u32>>,
}

@group(0) @binding(16) var<storage, read_write> run_maps: RunMaps;

/// A walker that nothing holds up still waits, as for a lift or its party, if it is slower than both of these:
/// metres a second, and a share of its free speed.
const WAITING_SPEED = 0.25;
const WAITING_SHARE = 0.3;

fn cell_of_plan(point: vec2f, level: u32) -> u32 {
    let across = run_maps.across;
    let cell = vec2u(whole(clamp(floor(point / run_maps.side), vec2f(), vec2f(across - 1u))));
    return (level * across.y + cell.y) * across.x + cell.x;
}

fn add_to_cell(cell: u32, sum: u32, amount: u32) {
    let at = 2u * (cell * RUN_MAP_SUMS + sum);
    if atomicAdd(&run_maps.sums[at], amount) > NONE - amount {
        atomicAdd(&run_maps.sums[at + 1u], 1u);
    }
}

fn accumulate_body(slot: u32) {
    let body = moved[slot];
    if (body.goal & GONE) != 0u || is_aboard(body.goal) {
        return;
    }
    let index = index_of(copy_or_first(body.copy), body.id);
    let mind = load_mind(index);
    let ticks = run_maps.period;
    let point = in_plan(body.position);
    let level = u32(round(level_of(height_at(body.position))));
    let cell = cell_of_plan(point, level);
    let mood = vec2u(whole(round(saturate(0.5 + 0.5 * vec2f(mind.pleasantness, mind.energy)) * RUN_MAP_MOOD_STEPS)));
    add_to_cell(cell, RUN_MAP_PRESENT, ticks);
    add_to_cell(cell, RUN_MAP_PLEASANTNESS, ticks * mood.x);
    add_to_cell(cell, RUN_MAP_ENERGY, ticks * mood.y);

    let velocity = vector_in(body.motion) * MAX_SPEED;
    let speed = length(velocity);
    if speed > 0.0 {
        // Spread over a second of the walk, so that one walker leaves a line and not a row of dots.
        let third = u32(round(speed * f32(ticks) * config.dt * RUN_MAP_METRE / 3.0));
        add_to_cell(cell_of_plan(point - velocity / 3.0, level), RUN_MAP_WALKED, third);
        add_to_cell(cell, RUN_MAP_WALKED, third);
        add_to_cell(cell_of_plan(point + velocity / 3.0, level), RUN_MAP_WALKED, third);
    }
    let is_slow = speed < min(WAITING_SPEED, WAITING_SHARE * unpack2x16unorm(body.drive).x * MAX_SPEED);
    let is_under_way = mind.stage == STAGE_WALKING && mind.action != NO_ACTION;
    let is_hindered = is_held_up(body, mind);
    if mind.stage == STAGE_QUEUED || is_hindered || (is_under_way && is_slow) {
        add_to_cell(cell, RUN_MAP_WAITING, ticks);
    }
    if is_hindered || is_stuck(body.goal, mind) || (FINDS && was_crushed(index)) {
        add_to_cell(cell, RUN_MAP_TROUBLE, ticks);
    }
}

/// Whether the last check found the agent in a crush.
fn was_crushed(index: u32) -> bool {
    return symptoms[index].spells >> 24u != 0u;
}

@compute @workgroup_size(WORKGROUP)
fn accumulate(thread: Thread) {
    if thread_index(thread) == 0u {
        run_maps.covered += run_maps.period;
    }
    let share = light_share_of(thread, clock.live);
    for (var slot = share.first; slot < share.end; slot += WORKGROUP) {
        accumulate_body(slot);
    }
}
