// Gathers what a view shows: a figure for each body, and the mean mood of each cell of the heatmap.
// Reads: moved, minds. Writes: nothing that the simulation reads.

/// For each cell: its agents, and their pleasantness and energy (each plus one) in fixed point.
@group(0) @binding(16) var<storage, read_write> heat_sums: array<atomic<u32>>;
/// For each cell, blurred: pleasantness and energy, each times the agents, and the agents.
@group(0) @binding(17) var<storage, read_write> heat: array<vec4f>;
@group(0) @binding(18) var<storage, read_write> figures: array<Figure>;

const HEAT_SCALE = 127.0;
/// In cells.
const BLUR_REACH = 4;
const BLUR_SIGMA = 1.5;

fn gaze_of(body: Body, mind: Mind) -> vec2f {
    var gaze = vector_in(body.direction);
    if HAS_PARTNERS && mind.action != NO_ACTION && rules.actions[mind.action].aim == TARGET_NEIGHBOUR {
        let other = published[index_of(body.copy, mind.subject)];
        gaze = unit(vec2f(other.x, other.y) - body.position);
    }
    return gaze;
}

@compute @workgroup_size(WORKGROUP)
fn gather_figures(thread: Thread) {
    let slot = thread_index(thread);
    if slot >= arrayLength(&figures) {
        return;
    }
    let body = moved[slot];
    let offset = body.position - view.corner;
    let in_pane = all(offset > vec2f(-1.0)) && all(offset < view.pane_size * view.pixel + 1.0);
    if slot >= clock.live || body.copy != view.copy || (body.goal & GONE) != 0u || !in_pane {
        figures[slot].shown = 0u;
        return;
    }
    let mind = load_mind(index_of(body.copy, body.id));
    let face = pack4x8unorm(vec4f(mind.happy, mind.calm, mind.sad, mind.surprised));
    figures[slot] = Figure(offset / view.pixel, pack2x16snorm(mood_of(mind)), pack2x16snorm(gaze_of(body, mind)), face, 1u);

    let cell = min(vec2u(max(offset, vec2f()) / view.heat_cell), view.heat_cells - 1u);
    let at = 3u * (cell.y * view.heat_cells.x + cell.x);
    let mood = vec2u(round((mood_of(mind) + 1.0) * HEAT_SCALE));
    atomicAdd(&heat_sums[at], 1u);
    atomicAdd(&heat_sums[at + 1u], mood.x);
    atomicAdd(&heat_sums[at + 2u], mood.y);
}

@compute @workgroup_size(WORKGROUP)
fn blur_heat(thread: Thread) {
    let index = thread_index(thread);
    let cells = vec2i(view.heat_cells);
    if index >= view.heat_cells.x * view.heat_cells.y {
        return;
    }
    let cell = vec2i(i32(index) % cells.x, i32(index) / cells.x);
    var sum = vec3f();
    for (var y = max(cell.y - BLUR_REACH, 0); y <= min(cell.y + BLUR_REACH, cells.y - 1); y++) {
        for (var x = max(cell.x - BLUR_REACH, 0); x <= min(cell.x + BLUR_REACH, cells.x - 1); x++) {
            let at = 3 * (y * cells.x + x);
            let agents = f32(atomicLoad(&heat_sums[at]));
            let mood = vec2f(vec2u(atomicLoad(&heat_sums[at + 1]), atomicLoad(&heat_sums[at + 2]))) / HEAT_SCALE - agents;
            let apart = vec2f(vec2i(x, y) - cell) / BLUR_SIGMA;
            sum += exp(-0.5 * dot(apart, apart)) * vec3f(mood, agents);
        }
    }
    heat[index] = vec4f(sum, 0.0);
}
