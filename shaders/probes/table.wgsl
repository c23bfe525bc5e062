// Writes a row of chosen columns for each agent that is asked for. `agent_in` and `write_row` are generated.
// Reads: slots, moved, minds. Writes: cells.
// Imports: generated/mind, layers/emotion/expression, lib/agent, lib/common, lib/records, probes/locate, spatial/sheets

@group(0) @binding(16) var<storage, read> asked: array<u32>;
/// The bits of floats, row after row.
@group(0) @binding(17) var<storage, read_write> cells: array<u32>;

const NOT_A_NUMBER = 0x7fc00000u;

struct Row {
    index: u32,
    mind: Mind,
    present: bool,
    /// In the scenario's coordinates.
    position: vec2f,
    height: f32,
    velocity: vec2f,
    expression: Expression,
}

fn cell_if(exists: bool, value: f32) -> u32 {
    return select(NOT_A_NUMBER, bitcast<u32>(value), exists);
}

/// An agent's slot, or NONE if it has no body. An agent that has left keeps its slot until the next sort.
fn slot_of(index: u32) -> u32 {
    return select(NONE, slots[index], slots[index] < clock.live && index_in(slots[index]) == index);
}

@compute @workgroup_size(WORKGROUP)
fn fill_table(thread: Thread) {
    let n = thread_index(thread);
    if n >= arrayLength(&cells) / COLUMNS {
        return;
    }
    let index = agent_in(n);
    let mind = load_mind(index);
    var row = Row(index, mind, is_in_world(mind), vec2f(mind.mark_x, mind.mark_y), 0.0, vec2f(), expression_of(mind, 0.0));
    if row.present {
        row.position = moved[slots[index]].position;
        row.velocity = vector_in(moved[slots[index]].motion) * MAX_SPEED;
    }
    row.height = height_at(row.position);
    row.position = in_plan(row.position) + ORIGIN;
    write_row(n * COLUMNS, row);
}
