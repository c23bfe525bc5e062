// Makes the heatmap: sums the readings of those in view into cells, blurs the sums, and colours their means.

/// For each cell: its agents, those of them with a reading, and the readings' two axes in fixed point.
@group(0) @binding(18) var<storage, read_write> heat_sums: array<atomic<u32>>;
/// For each cell, blurred along its row: those four sums, and then its share of floor.
@group(0) @binding(19) var<storage, read_write> heat_rows: array<vec4f>;
/// For each cell, agents a square metre of floor.
@group(0) @binding(20) var<storage, read_write> densities: array<f32>;
@group(0) @binding(21) var heat_scale: texture_2d<f32>;
@group(0) @binding(22) var heat_out: texture_storage_2d<rgba8unorm, write>;

const HEAT_STEPS = 255.0;
/// In cells.
const BLUR_SIGMA = 1.5;

@compute @workgroup_size(WORKGROUP)
fn sum_heat(thread: Thread) {
    let count = atomicLoad(&visible.count);
    for (var n = thread_index(thread); n < count; n += all_threads(thread)) {
        let slot = visible.slots[n];
        let at = 4u * heat_index(vec2u(whole(floor(in_heat_cells(moved[slot].position)))));
        let reading = reading_of(view.heat, slot);
        atomicAdd(&heat_sums[at], 1u);
        if reading.known {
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
    return vec2u(clamp(vec2i(cell) + apart, vec2i(), vec2i(view.heat_cells) - 1));
}

fn floor_share(cell: vec2u) -> f32 {
    let centre = view.heat_corner + (vec2f(cell) + 0.5) * view.heat_cell;
    return (1.0 - wall_share(centre, view.heat_cell)) * f32(all(centre > vec2f()) && all(centre < config.size));
}

@compute @workgroup_size(WORKGROUP)
fn blur_rows(thread: Thread) {
    let cell = heat_cell_of(thread);
    if cell.y >= view.heat_cells.y {
        return;
    }
    var sums = vec4f();
    var ground = 0.0;
    for (var apart = -BLUR_REACH; apart <= BLUR_REACH; apart++) {
        let other = heat_neighbour(cell, vec2i(apart, 0));
        let at = 4u * heat_index(other);
        let agents = vec2u(atomicLoad(&heat_sums[at]), atomicLoad(&heat_sums[at + 1u]));
        let readings = vec2u(atomicLoad(&heat_sums[at + 2u]), atomicLoad(&heat_sums[at + 3u]));
        sums += blur_weight(apart) * vec4f(vec2f(agents), vec2f(readings) / HEAT_STEPS);
        ground += blur_weight(apart) * floor_share(other);
    }
    heat_rows[2u * heat_index(cell)] = sums;
    heat_rows[2u * heat_index(cell) + 1u].x = ground;
}

@compute @workgroup_size(WORKGROUP)
fn colour_heat(thread: Thread) {
    let cell = heat_cell_of(thread);
    if cell.y >= view.heat_cells.y {
        return;
    }
    var sums = vec4f();
    var ground = 0.0;
    for (var apart = -BLUR_REACH; apart <= BLUR_REACH; apart++) {
        let at = 2u * heat_index(heat_neighbour(cell, vec2i(0, apart)));
        sums += blur_weight(apart) * heat_rows[at];
        ground += blur_weight(apart) * heat_rows[at + 1u].x;
    }
    let density = sums.x / (max(ground, 0.5) * view.heat_cell * view.heat_cell);
    densities[heat_index(cell)] = density;
    var at = sums.zw / max(sums.y, 1e-6);
    if view.heat.kind == SHADE_DENSITY {
        at.x = density_on_scale(density);
    } else if view.heat.kind == SHADE_STUCK {
        at.x = sums.y / max(sums.x, 1e-6);
    }
    // It fades out where there is hardly anyone, but even one who is stuck should catch the eye.
    let strength = 1.0 - exp(-sums.y * select(0.6, 3.0, view.heat.kind == SHADE_STUCK));
    textureStore(heat_out, cell, vec4f(colour_on(heat_scale, at), 1.0) * strength);
}
