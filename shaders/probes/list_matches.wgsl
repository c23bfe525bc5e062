// Lists the agents that a search wants and that are in the world, and copies the bodies of some to be marked on the map.
// Reads: moved, wanted. Writes: matches, marked.
// Imports: lib/agent, lib/common, lib/records, spatial/sheets

struct Search {
    /// A circle in the plan. Only those within it are marked.
    centre: vec2f,
    radius: f32,
    /// The share of them to mark.
    share: f32,
    copy: u32,
    spare: u32,
}

struct Matches {
    in_circle: atomic<u32>,
    marked: atomic<u32>,
    /// A bit for each id.
    present: array<atomic<u32>>,
}

@group(0) @binding(25) var<uniform> search: Search;
/// A bit for each id.
@group(0) @binding(26) var<storage, read_write> wanted: array<atomic<u32>>;
@group(0) @binding(27) var<storage, read_write> matches: Matches;
@group(0) @binding(28) var<storage, read_write> marked: array<Body>;

@compute @workgroup_size(WORKGROUP)
fn list_matches(thread: Thread) {
    let share = share_of(thread, clock.live);
    var in_circle = 0u;
    for (var slot = share.first; slot < share.end; slot += WORKGROUP) {
        let id = moved[slot].id;
        if !is_present_in(slot, search.copy) || ((atomicLoad(&wanted[id / 32u]) >> (id % 32u)) & 1u) == 0u {
            continue;
        }
        atomicOr(&matches.present[id / 32u], 1u << (id % 32u));
        let is_in_circle = distance(in_plan(moved[slot].position), search.centre) <= search.radius;
        in_circle += u32(is_in_circle);
        // The draw depends on the id alone, so that the same agents stay marked from tick to tick.
        if is_in_circle && uniform_draw(mix_in(id, 0u)) <= search.share {
            let n = atomicAdd(&matches.marked, 1u);
            if n < arrayLength(&marked) {
                marked[n] = moved[slot];
            }
        }
    }
    atomicAdd(&matches.in_circle, in_circle);
}
