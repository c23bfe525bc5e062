// Builds the spatial hash: sorts the bodies by cell and then by id, and records the slots of this tick's thinkers.
//
// It is a counting sort. Atomics hand out the positions within a cell in no fixed order, so each body then finds its
// rank among the cell's ids: by a linear scan in an ordinary cell, and by a binary search in a crowded one, whose ids a
// whole workgroup has sorted first. Bodies that have left the world are dropped.
// Reads: moved. Writes: bodies, the roll, by_cell. Leaves the counts clear for the next tick.
// Imports: lib/common, lib/destination, lib/records, spatial/spatial_hash

/// A body's key, and the order in which it reached that key's counter.
struct Ticket {
    key: u32,
    number: u32,
}

struct Crowded {
    count: atomic<u32>,
    keys: array<u32>,
}

/// The slots of this tick's thinkers, roughly in cell order. See `compact_due`.
struct ByCell {
    count: atomic<u32>,
    slots: array<u32>,
}

@group(0) @binding(16) var<storage, read> moved: array<BodyWords>;
@group(0) @binding(17) var<storage, read_write> bodies: array<BodyWords>;
@group(0) @binding(18) var<storage, read_write> counts: array<atomic<u32>>;
@group(0) @binding(19) var<storage, read_write> tickets: array<Ticket>;
@group(0) @binding(20) var<storage, read_write> cell_ids: array<u32>;
@group(0) @binding(21) var<storage, read_write> crowded: Crowded;
@group(0) @binding(22) var<storage, read_write> roll: array<u32>;
@group(0) @binding(23) var<storage, read_write> by_cell: ByCell;

fn take_ticket(slot: u32) -> Ticket {
    var ticket = Ticket(NONE, 0u);
    if (moved[slot].errand.x & GONE) == 0u {
        ticket.key = wrapped_key(sort_cell(bitcast<vec2f>(moved[slot].pose.xy)));
        // Riders are dealt out over all keys, so that they crowd no cell.
        if is_aboard(moved[slot].errand.x) {
            ticket.key = mix_in(moved[slot].own.x, 0u) & (config.sort_keys - 1u);
        }
        if MANY_COPIES {
            ticket.key += moved[slot].errand.w * config.sort_keys;
        }
        ticket.number = atomicAdd(&counts[ticket.key], 1u);
        if ticket.number == CROWDED {
            crowded.keys[atomicAdd(&crowded.count, 1u)] = ticket.key;
        }
    }
    return ticket;
}

@compute @workgroup_size(WORKGROUP)
fn count_cells(thread: Thread) {
    let share = light_share_of(thread, clock.carried);
    for (var slot = share.first; slot < share.end; slot += WORKGROUP) {
        tickets[slot] = take_ticket(slot);
    }
}

@compute @workgroup_size(WORKGROUP)
fn list_ids(thread: Thread) {
    let share = light_share_of(thread, clock.carried);
    for (var slot = share.first; slot < share.end; slot += WORKGROUP) {
        let ticket = tickets[slot];
        if ticket.key != NONE {
            cell_ids[starts[ticket.key] + ticket.number] = moved[slot].own.x;
            atomicStore(&counts[ticket.key], 0u);
        }
    }
}

var<workgroup> next_run: Run;

/// A bitonic sort in which every comparison puts the lesser id first, so that any length will do.
fn sort_ids(run: Run, lane: u32) {
    for (var size = 2u; size / 2u < run.len; size *= 2u) {
        for (var gap = size / 2u; gap > 0u; gap /= 2u) {
            for (var pair = lane; pair < (run.len + gap) / 2u; pair += WORKGROUP) {
                let low = pair + (pair & ~(gap - 1u));
                let high = low ^ select(gap, size - 1u, 2u * gap == size);
                if high < run.len {
                    let a = cell_ids[run.first + low];
                    let b = cell_ids[run.first + high];
                    cell_ids[run.first + low] = min(a, b);
                    cell_ids[run.first + high] = max(a, b);
                }
            }
            storageBarrier();
        }
    }
}

/// The workgroups share out the crowded cells. Usually there are none.
@compute @workgroup_size(WORKGROUP)
fn sort_crowded(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    for (var n = group_index(group, groups); n < arrayLength(&crowded.keys); n += groups.x * groups.y) {
        if lane == 0u {
            let key = crowded.keys[n];
            next_run = Run(starts[key], select(0u, starts[key + 1u] - starts[key], n < atomicLoad(&crowded.count)));
        }
        let run = workgroupUniformLoad(&next_run);
        if run.len == 0u {
            break;
        }
        sort_ids(run, lane);
    }
}

fn sorted_slot(key: u32, id: u32) -> u32 {
    var low = starts[key];
    var high = starts[key + 1u];
    while high - low > CROWDED {
        let middle = (low + high) / 2u;
        let after = cell_ids[middle] <= id;
        low = select(low, middle, after);
        high = select(middle, high, after);
    }
    var slot = low;
    for (var n = low; n < high; n++) {
        slot += u32(cell_ids[n] < id);
    }
    return slot;
}

fn place_body(old_slot: u32, key: u32) {
    let own = moved[old_slot].own;
    let id = own.x;
    let slot = sorted_slot(key, id);
    bodies[slot].pose = moved[old_slot].pose;
    // A rider is put far off the map and far from other riders, so that no search finds it.
    if is_aboard(moved[old_slot].errand.x) {
        bodies[slot].pose = vec4u(bitcast<vec2u>(-1e3 * vec2f(f32(1u + id % 4096u), f32(1u + id / 4096u))), 0u, 0u);
    }
    bodies[slot].own = own;
    if WHOLE_ERRAND {
        let errand = moved[old_slot].errand;
        bodies[slot].errand = vec4u(errand.xyz, copy_or_first(errand.w));
    } else {
        bodies[slot].errand.x = moved[old_slot].errand.x;
    }
    if (id + clock.tick) % THINK_TICKS == 0u {
        var entry = slot;
        if SENSES_BY_CELL {
            entry = atomicAdd(&by_cell.count, 1u);
            by_cell.slots[entry] = slot;
        }
        roll[(key >> countTrailingZeros(config.sort_keys)) * thinkers_in_copy() + id / THINK_TICKS] = entry + 1u;
    }
}

@compute @workgroup_size(WORKGROUP)
fn place_bodies(thread: Thread) {
    let share = light_share_of(thread, clock.carried);
    for (var slot = share.first; slot < share.end; slot += WORKGROUP) {
        let key = tickets[slot].key;
        if key != NONE {
            place_body(slot, key);
        }
    }
}
