// Works out the variables that count those in sight who pass a filter, or hold the nearest of them.
// Reads: bodies, others' minds, the map. Writes: those variables of the agent's own, which no filter reads of another.

struct Tally {
    count: f32,
    nearest: f32,
    distance: f32,
}

fn survey_one(me: Agent, which: u32) -> Tally {
    let outlook = outlook_from(me.position, me.copy, false);
    let eye = eye_at(me.position);
    var found = Tally(0.0, NOBODY, LARGEST);
    var looks_left = MOST_LOOKS;
    var whole = true;
    // In a crush it is the far rows that go unseen.
    for (var n = 0; has_band(outlook, n); n++) {
        let band = band_of(outlook, n, 0.0);
        let looks = min(band_len(band), looks_left);
        for (var number = 0u; number < looks; number++) {
            let slot = slot_in_band(outlook, band, number);
            let away = distance(eye.position, bodies[slot].position);
            if away <= config.sight && slot != me.slot && in_sight(eye, bodies[slot].position) {
                var it = agent_subject(me, bodies[slot].id);
                it.distance = away;
                let key = mix_in(stream_key(me.key, STREAM_OUTCOME, clock.tick), it.id);
                let verdict = filter_holds(which, me, it, key);
                if verdict.fault {
                    tally_for(me, event_counter(config.events + which));
                }
                let is_nearer = verdict.holds && away < found.distance;
                found.count += f32(verdict.holds);
                found.nearest = select(found.nearest, f32(it.id), is_nearer);
                found.distance = select(found.distance, away, is_nearer);
            }
        }
        whole &= looks == band_len(band);
        looks_left -= looks;
    }
    if !whole {
        tally_for(me, OVERFLOW_FILTER);
    }
    return found;
}

@compute @workgroup_size(WORKGROUP)
fn survey(thread: Thread) {
    let n = shortlisted(SURVEYORS, thread_index(thread));
    if n == NONE {
        return;
    }
    let index = index_of_thinker(n);
    let mind = load_mind(index);
    for (var which = 0u; which < config.filters; which++) {
        let rule = rules.filters[which];
        if mind.group == rule.group && !has_left(mind) {
            // From `bodies`, as there is no binding to spare for `moved`.
            let slot = slot_of_thinker(n);
            let copy = select(0u, bodies[slot].copy, MANY_COPIES);
            let found = survey_one(agent_at(slot, index, copy, bodies[slot].position, due.thinkers[n].nearby), which);
            set_mind_word(index, rule.word, bitcast<u32>(select(found.count, found.nearest, rule.finds_nearest == 1u)));
        }
    }
}
