// Turns the bodies in view into what is drawn: from afar into sums for each pixel, and close up into figures.
// Imports: generated/mind, layers/emotion/expression, lib/agent, lib/common, lib/gaze, lib/records, render/shade
// Imports: render/view, spatial/map, spatial/sheets

@group(0) @binding(18) var<storage, read> densities: array<f32>;
/// For each pixel, fixed-point sums over the points on it: red, green and blue times coverage, and coverage.
@group(0) @binding(19) var<storage, read_write> points: array<atomic<u32>>;
@group(0) @binding(20) var<storage, read_write> figures: array<Figure>;
@group(0) @binding(21) var agent_scale: texture_2d<f32>;
@group(0) @binding(22) var shirts: texture_2d<f32>;
/// The indirect draw arguments for the figures, and for their badges.
@group(0) @binding(23) var<storage, read_write> figure_draw: vec4u;

/// For an agent that has no value on the scale.
const UNKNOWN_COLOUR = vec3f(0.42, 0.43, 0.47);
/// In pixels. A smaller point would flicker as it moves.
const SMALLEST_POINT = 0.7;
/// The length of two steps, in metres.
const STRIDE = 1.3;
/// In metres. A figure is flat, so it is drawn this much nearer than its feet, or the ground would cut into it.
const STANDS_OUT = 0.6;

fn colour_of(slot: u32) -> vec3f {
    var reading = reading_of(view.agents, slot);
    if view.agents.kind == SHADE_DENSITY {
        reading.at.x = density_on_scale(densities[heat_index(heat_cell_at(moved[slot].position))]);
    }
    return select(UNKNOWN_COLOUR, colour_on(agent_scale, reading.at), reading.known);
}

fn last_move(slot: u32) -> vec2f {
    return vector_in(moved[slot].motion) * MAX_SPEED * config.dt;
}

/// The body's position in pixels, interpolated along its last move.
fn drawn_centre(slot: u32) -> vec2f {
    return (moved[slot].position - view.lag * last_move(slot) - view.corner) / view.pixel;
}

/// A point drawn larger than its true size is made fainter to match, so that brightness shows density.
fn add_point(centre: vec2f, true_radius: f32, colour: vec3f) {
    let radius = max(true_radius, SMALLEST_POINT);
    let faintness = true_radius * true_radius / (radius * radius);
    let first = whole(max(ceil(centre - radius - 1.0), vec2f()));
    let last = whole(min(floor(centre + radius), view.size - 1.0));
    let width = whole(view.size).x;
    for (var y = first.y; y <= last.y; y++) {
        for (var x = first.x; x <= last.x; x++) {
            let cover = saturate(radius + 0.5 - distance(centre, vec2f(vec2i(x, y)) + 0.5)) * faintness;
            if cover > 0.0 {
                let sums = round(vec4f(colour, 1.0) * cover * POINT_SCALE);
                let words = vec4u(vec4i(whole(sums.xy), whole(sums.zw)));
                let at = 4 * (y * width + x);
                atomicAdd(&points[at], words.x);
                atomicAdd(&points[at + 1], words.y);
                atomicAdd(&points[at + 2], words.z);
                atomicAdd(&points[at + 3], words.w);
            }
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn sum_points(thread: Thread) {
    let count = atomicLoad(&visible.count);
    for (var n = thread_index(thread); n < count; n += all_threads(thread)) {
        let slot = visible.slots[n];
        add_point(drawn_centre(slot), radius_of(moved[slot].drive & PROFILE) / view.pixel, colour_of(slot));
    }
}

fn figure_of(slot: u32) -> Figure {
    let id = moved[slot].id;
    let mind = load_mind(index_of(view.copy, id));
    let shown = expression_of(mind, view.lag);
    let step = last_move(slot);
    let walk = turned_by_view(step) / max(length(step), 0.6 * config.dt);
    let foot = vec3f(in_plan(moved[slot].position) - view.lag * step, height_at(moved[slot].position - view.lag * step));
    let swing = sin(6.2831853 * fract((moved[slot].walked - view.lag * length(step)) / STRIDE));
    let grown = (radius_of(mind.profile) - RADIUS) / LARGEST_RADIUS;
    return Figure(
        select(drawn_centre(slot), pixel_of(foot), view.is_solid == 1u),
        pack4x8unorm(vec4f(colour_of(slot), 0.5 + 0.5 * swing * length(walk))),
        pack4x8snorm(vec4f(walk, turned_by_view(gaze_of(slot, view.copy, mind)))),
        array(pack4x8snorm(shown.face[0]), pack4x8snorm(shown.face[1]), pack4x8snorm(shown.face[2])),
        array(pack4x8snorm(shown.pose[0]), pack4x8snorm(shown.pose[1])),
        id,
        pack4x8unorm(vec4f(textureLoad(shirts, vec2u(mind.group, 0u), 0).rgb, 1.0 - grown)),
        mind.action,
        depth_of(foot) - STANDS_OUT / view.middle.w,
        0u,
    );
}

@compute @workgroup_size(WORKGROUP)
fn list_figures(thread: Thread) {
    let count = min(atomicLoad(&visible.count), arrayLength(&figures));
    for (var n = thread_index(thread); n < count; n += all_threads(thread)) {
        figures[n] = figure_of(visible.slots[n]);
    }
}

/// A kernel of its own, since `list_figures` has no binding to spare.
@compute @workgroup_size(1)
fn count_figures() {
    let count = min(atomicLoad(&visible.count), arrayLength(&figures));
    figure_draw = vec4u(4u, count, 0u, 0u);
}
