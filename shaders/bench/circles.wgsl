// `circles`, FLAME GPU's neighbour-search benchmark: points in a cube, each moved by the mean of the radial forces from
// the points within a radius.
//
// It reuses the crowd's spatial hash, which is 2D, so the cube's rows of cells are laid out slab after slab as the rows
// of a floor. A body's position is its cell on that floor, and `own.yzw` holds its 3D point.
// Reads: bodies. Writes: the body's own slot of `moved`.
// Imports: lib/common, lib/records, spatial/spatial_hash

@group(0) @binding(16) var<storage, read> bodies: array<BodyWords>;
@group(0) @binding(17) var<storage, read_write> moved: array<BodyWords>;

const REACH = 2.0;
const FORCE = 0.05;

/// A cell is 1 long, and REACH wide and high.
fn cube_side() -> f32 {
    return config.size.x / SORT_WIDTH;
}

fn rows_in_slab() -> i32 {
    return i32(ceil(quotient(cube_side(), REACH)));
}

/// A point that has left the cube is assigned to the nearest cell.
fn cell_of(point: vec3f) -> vec3i {
    let cell = vec3i(floor(point / vec3f(1.0, REACH, REACH)));
    return clamp(cell, vec3i(0), vec3i(config.sort_cells.x, vec2i(rows_in_slab())) - 1);
}

fn put(slot: u32, id: u32, point: vec3f) {
    let cell = cell_of(point);
    let on_floor = (vec2f(vec2i(cell.x, cell.z * rows_in_slab() + cell.y)) + 0.5) * vec2f(SORT_WIDTH, SORT_HEIGHT);
    moved[slot].pose = vec4u(bitcast<vec2u>(on_floor), 0u, 0u);
    moved[slot].own = vec4u(id, bitcast<vec3u>(point));
}

/// Scatters the points at random, before the first step.
@compute @workgroup_size(WORKGROUP)
fn scatter_circles(thread: Thread) {
    let slot = thread_index(thread);
    if slot < clock.live {
        let key = agent_key(0u, slot);
        put(slot, slot, cube_side() * vec3f(uniform_draw(key), uniform_draw(mix_in(key, 1u)), uniform_draw(mix_in(key, 2u))));
    }
}

@compute @workgroup_size(WORKGROUP)
fn move_circles(thread: Thread) {
    let slot = thread_index(thread);
    if slot >= clock.live {
        return;
    }
    let own = bodies[slot].own;
    let point = bitcast<vec3f>(own.yzw);
    let first = cell_of(point - REACH);
    let last = cell_of(point + REACH);
    // The sum of the forces in xyz, and their number in w.
    var sum = vec4f();
    for (var slab = first.z; slab <= last.z; slab++) {
        for (var row = first.y; row <= last.y; row++) {
            // The table has a key for every cell, so no run wraps.
            let run = row_run(shelf_of(0u), slab * rows_in_slab() + row, first.x, last.x);
            for (var other = run.first; other < run.first + run.len; other++) {
                let offset = bitcast<vec3f>(bodies[other].own.yzw) - point;
                let away = length(offset);
                let force = offset * (FORCE * sin(-6.2831853 * away / REACH) / max(away, 1e-20));
                sum += select(vec4f(), vec4f(force, 1.0), (away < REACH) & (away > 0.0));
            }
        }
    }
    put(slot, own.x, point + sum.xyz / max(sum.w, 1.0));
}
