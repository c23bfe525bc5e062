// Brings each signal that was made aloud to everyone in its reach. A workgroup takes a signal at a time.
// Of several of a kind in one tick a listener hears the nearest, so they first claim it and then deliver.
// Reads: bodies, the map. Writes: what listeners have heard.

fn reach_listener(n: u32, slot: u32, delivers: bool) {
    let note = note_of(n);
    let rule = rules.signals[note.x];
    let source = due.thinkers[n].slot;
    let copy = select(0u, bodies[source].copy, MANY_COPIES);
    let away = distance(bodies[source].position, bodies[slot].position) / rule.reach;
    if away > 1.0 || slot == source {
        return;
    }
    let index = index_of(copy, bodies[slot].id);
    let word = config.claims_at + note.x * config.claims_each + index;
    let bid = ((255u - u32(254.0 * away)) << 24u) | lot_of(copy, bodies[source].id);
    if delivers {
        if has_won(word, bid) {
            keep_signal(index, note.x, signal_in(note));
        }
    } else if is_news_to(index, note.x, signal_in(note))
        && (rule.passes_walls == 1u || in_sight(eye_at(bodies[source].position), bodies[slot].position)) {
        atomicMax(&commons[word], bid);
    }
}

fn reach_all(thread: Thread, delivers: bool) {
    let shouts = common_word(config.shouts_at);
    let workgroups = thread.groups.x * thread.groups.y;
    for (var shout = group_index(thread.group, thread.groups); shout < shouts; shout += workgroups) {
        let n = common_word(config.shouts_at + 1u + shout);
        let source = bodies[due.thinkers[n].slot];
        let reach = rules.signals[note_of(n).x].reach;
        let shelf = shelf_of(select(0u, source.copy, MANY_COPIES));
        let first = sort_cell(source.position - reach);
        let last = sort_cell(source.position + reach);
        for (var row = first.y; row <= last.y; row++) {
            // A row that is longer than the table has every key in it.
            let run = row_run(shelf, row, first.x, min(last.x, first.x + i32(config.sort_keys) - 1));
            for (var k = thread.lane; k < run.len; k += WORKGROUP) {
                reach_listener(n, wrapped_slot(shelf, run.first + k), delivers);
            }
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn claim_listeners(thread: Thread) {
    reach_all(thread, false);
}

@compute @workgroup_size(WORKGROUP)
fn tell_listeners(thread: Thread) {
    reach_all(thread, true);
}
