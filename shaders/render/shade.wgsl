// Says where each body in view lies on a scale of colours.
// Reads: moved, minds. Like every shader here, it writes nothing that the simulation reads.
// Imports: generated/mind, layers/emotion/state, layers/mood/mood, lib/agent, lib/common, lib/records, render/rooms
// Imports: render/view, spatial/levels, spatial/sheets

struct Visible {
    count: atomic<u32>,
    slots: array<u32>,
}

@group(0) @binding(16) var<storage, read_write> visible: Visible;
/// For each slot, the bits of both formulas' values, or NONE.
@group(0) @binding(17) var<storage, read_write> values: array<vec2u>;

/// The scale is a square root, so that both a street and a crush show on it.
fn density_on_scale(density: f32) -> f32 {
    return sqrt(density / DENSEST);
}

/// Where a position lies among the cells of one layer of the heatmap.
fn in_heat_cells(position: vec2f) -> vec2f {
    return (in_plan(position) - view.heat_corner) / view.heat_cell;
}

/// The heatmap's layers are one below the other, with the lowest level first.
fn heat_cell_at(position: vec2f) -> vec2u {
    let level = u32(round(level_of(height_at(position))));
    let at = kept_in_room(heat_rooms, in_heat_cells(position), i32(level * view.heat_cells.y));
    return vec2u(whole(floor(clamp(at, vec2f(), vec2f(view.heat_cells) - 1.0)))) + vec2u(0u, level * view.heat_cells.y);
}

fn heat_rows_in_use() -> u32 {
    return view.heat_cells.y * LEVELS;
}

fn heat_index(cell: vec2u) -> u32 {
    return cell.y * view.heat_cells.x + cell.x;
}

/// The stride of a grid-stride loop. The dispatch has a fixed size, since only the GPU knows how many are in view.
fn all_threads(thread: Thread) -> u32 {
    return thread.groups.x * thread.groups.y * WORKGROUP;
}

struct Reading {
    /// From 0 to 1. Only the scales of mood and of emotion have a second axis.
    at: vec2f,
    known: bool,
}

/// The strongest of the ten emotions: its number along the first axis, and its strength along the second.
fn chief_of(bright: Feeling, dark: Feeling) -> Reading {
    var chief = vec2f();
    for (var pair = 0u; pair < 5u; pair++) {
        let poles = vec2f(bright[pair / 3u][pair % 3u], dark[pair / 3u][pair % 3u]);
        let stronger = vec2f(f32(2u * pair + u32(poles.y > poles.x)), max(poles.x, poles.y));
        chief = select(chief, stronger, stronger.y > chief.y);
    }
    return Reading(vec2f(chief.x / 255.0, saturate(chief.y)), true);
}

/// An agent's position on a colour scale. Density is not a property of one agent, so it reads 0 here.
fn reading_of(shade: Shade, slot: u32) -> Reading {
    let index = index_of(view.copy, moved[slot].id);
    var value = vec2f();
    var known = true;
    if shade.kind == SHADE_MOOD {
        value = mood_of(load_mind(index));
    } else if shade.kind == SHADE_COLUMN {
        value.x = bitcast<f32>(mind_word(index, shade.index));
    } else if shade.kind == SHADE_FORMULA {
        let bits = values[slot][shade.index];
        known = bits != NONE;
        value.x = bitcast<f32>(select(0u, bits, known));
    } else if shade.kind == SHADE_STUCK {
        known = is_stuck(moved[slot].goal, load_mind(index));
        value.x = f32(known);
    } else if shade.kind == SHADE_GROUP {
        value.x = f32(load_mind(index).group);
    } else if shade.kind == SHADE_ACTION {
        let action = load_mind(index).action;
        known = action != NO_ACTION;
        value.x = f32(action);
    } else if shade.kind == SHADE_EMOTION {
        let emotion = emotion_of(load_mind(index));
        return chief_of(bright(emotion), dark(emotion));
    }
    return Reading(saturate((value - shade.low) / select(shade.high - shade.low, 1.0, shade.high == shade.low)), known);
}

fn colour_on(scale: texture_2d<f32>, at: vec2f) -> vec3f {
    return textureLoad(scale, whole(round(saturate(at) * vec2f(textureDimensions(scale) - 1u))), 0).rgb;
}
