// Makes the heatmap: sums the readings of the agents in view into cells, blurs the sums up to the walls, and colours their means.
// Imports: generated/mind, layers/emotion/state, lib/agent, lib/common, lib/records, render/shade, render/view
// Imports: render/rooms, render/walls

/// For each cell: its number of agents, how many have a reading, and the fixed-point sums of the readings' two axes.
/// For SHADE_EMOTION the ten emotions take the place of the axes, which makes twelve words.
@group(0) @binding(18) var<storage, read_write> heat_sums: array<atomic<u32>>;
/// For each cell, after the horizontal blur: the sums of `heat_sums`, and then the fraction of the cell that is floor.
@group(0) @binding(19) var<storage, read_write> heat_rows: array<vec4f>;
/// For each cell, agents per square metre of floor.
@group(0) @binding(20) var<storage, read_write> densities: array<f32>;
@group(0) @binding(21) var heat_scale: texture_2d<f32>;
@group(0) @binding(22) var heat_out: texture_storage_2d<rgba8unorm, write>;

const HEAT_FOURS = 3u;
const HEAT_STEPS = 255.0;
/// In cells.
const BLUR_SIGMA = 1.5;

fn add_emotions(at: u32, emotion: Feeling) {
    for (var pair = 0u; pair < 5u; pair++) {
        let amount = emotion[pair / 3u][pair % 3u];
        atomicAdd(&heat_sums[at + pair + select(0u, 5u, amount < 0.0)], u32(round(abs(amount) * HEAT_STEPS)));
    }
}

fn fours_in_use() -> u32 {
    return select(1u, HEAT_FOURS, view.heat.kind == SHADE_EMOTION);
}

@compute @workgroup_size(WORKGROUP)
fn sum_heat(thread: Thread) {
    let count = atomicLoad(&visible.count);
    for (var n = thread_index(thread); n < count; n += all_threads(thread)) {
        let slot = visible.slots[n];
        let at = 4u * HEAT_FOURS * heat_index(heat_cell_at(moved[slot].position));
        let reading = reading_of(view.heat, slot);
        atomicAdd(&heat_sums[at], 1u);
        if view.heat.kind == SHADE_EMOTION {
            atomicAdd(&heat_sums[at + 1u], 1u);
            add_emotions(at + 2u, emotion_of(load_mind(index_of(view.copy, moved[slot].id))));
        } else if reading.known {
            let steps = vec2u(whole(round(reading.at * HEAT_STEPS)));
            atomicAdd(&heat_sums[at + 1u], 1u);
            atomicAdd(&heat_sums[at + 2u], steps.x);
            atomicAdd(&heat_sums[at + 3u], steps.y);
        }
    }
}

fn heat_cell_of(thread: Thread) -> vec2u {
    let index = thread_index(thread);
    return vec2u(index % view.heat_cells.x, index / view.heat_cells.x);
}

fn blur_weight(apart: i32) -> f32 {
    return exp(-0.5 * f32(apart * apart) / (BLUR_SIGMA * BLUR_SIGMA));
}

fn heat_neighbour(cell: vec2u, apart: vec2i) -> vec2u {
    return vec2u(clamp(vec2i(cell) + apart, vec2i(), vec2i(vec2u(view.heat_cells.x, heat_rows_in_use())) - 1));
}

fn floor_share(cell: vec2u) -> f32 {
    if HAS_FLOORS {
        return 1.0;
    }
    let centre = view.heat_corner + (vec2f(cell) + 0.5) * view.heat_cell;
    return (1.0 - wall_share(centre, view.heat_cell)) * f32(all(centre > vec2f()) && all(centre < config.size));
}

@compute @workgroup_size(WORKGROUP)
fn blur_rows(thread: Thread) {
    let cell = heat_cell_of(thread);
    if cell.y >= heat_rows_in_use() {
        return;
    }
    let reaches = blur_reaches(cell);
    for (var four = 0u; four < fours_in_use(); four++) {
        var sums = vec4f();
        for (var apart = -reaches.x; apart <= reaches.y; apart++) {
            let at = 4u * (HEAT_FOURS * heat_index(heat_neighbour(cell, vec2i(apart, 0))) + four);
            let first = vec2u(atomicLoad(&heat_sums[at]), atomicLoad(&heat_sums[at + 1u]));
            let second = vec2u(atomicLoad(&heat_sums[at + 2u]), atomicLoad(&heat_sums[at + 3u]));
            sums += blur_weight(apart) * vec4f(vec2f(first), vec2f(second));
        }
        heat_rows[(HEAT_FOURS + 1u) * heat_index(cell) + four] = sums;
    }
    var ground = 0.0;
    for (var apart = -reaches.x; apart <= reaches.y; apart++) {
        ground += blur_weight(apart) * floor_share(heat_neighbour(cell, vec2i(apart, 0)));
    }
    heat_rows[(HEAT_FOURS + 1u) * heat_index(cell) + HEAT_FOURS].x = ground;
}

fn blurred(cell: vec2u, four: u32) -> vec4f {
    var sums = vec4f();
    let reaches = blur_reaches(cell);
    for (var apart = -reaches.z; apart <= reaches.w; apart++) {
        sums += blur_weight(apart) * heat_rows[(HEAT_FOURS + 1u) * heat_index(heat_neighbour(cell, vec2i(0, apart))) + four];
    }
    return sums;
}

@compute @workgroup_size(WORKGROUP)
fn colour_heat(thread: Thread) {
    let cell = heat_cell_of(thread);
    if cell.y >= heat_rows_in_use() {
        return;
    }
    let sums = blurred(cell, 0u);
    let ground = blurred(cell, HEAT_FOURS).x;
    let density = sums.x / (max(ground, 0.5) * view.heat_cell * view.heat_cell);
    densities[heat_index(cell)] = density;
    let to_mean = 1.0 / (HEAT_STEPS * max(sums.y, 1e-6));
    var at = sums.zw * to_mean;
    if view.heat.kind == SHADE_EMOTION {
        let second = blurred(cell, 1u) * to_mean;
        let third = blurred(cell, 2u) * to_mean;
        at = chief_of(Feeling(at.x, at.y, second.x, second.y, second.z, 0.0), Feeling(second.w, third.x, third.y, third.z, third.w, 0.0)).at;
    } else if view.heat.kind == SHADE_DENSITY {
        at.x = density_on_scale(density);
    } else if view.heat.kind == SHADE_STUCK {
        at.x = sums.y / max(sums.x, 1e-6);
    }
    // The heatmap fades out where there are few agents, but even one stuck agent should catch the eye.
    let strength = 1.0 - exp(-sums.y * select(0.6, 3.0, view.heat.kind == SHADE_STUCK));
    textureStore(heat_out, cell, vec4f(colour_on(heat_scale, at), 1.0) * strength);
}
