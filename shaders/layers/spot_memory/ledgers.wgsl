// An agent's opinions of spots and its beliefs about them. A ledger has a few entries for the spots of one place. An
// entry is 1 + the spot (0 if it is unused), the tick at which it was written, and its values. The ledgers of beliefs
// come first. A belief that was told keeps the tick at which the spot was seen.
// Imports: generated/mind, lib/agent, lib/records, lib/subject, spatial/map

struct LedgerRule {
    /// The values for a spot that has no entry.
    usual: mat2x4f,
    /// For beliefs, what each value is about, a byte each: a spot's variable, FACT_QUEUE or FACT_USERS.
    facts: vec2u,
    place: u32,
    /// The ledger's first word in the block, its entries, and the values in each.
    first: u32,
    entries: u32,
    values: u32,
    /// In ticks: how long an entry is kept.
    lasts: u32,
    /// LEDGER_ flags.
    flags: u32,
}

fn ledger_rule(ledger: u32) -> LedgerRule {
    let at = 4u * ledger;
    let usual = mat2x4f(bitcast<vec4f>(LEDGER_RULES[at]), bitcast<vec4f>(LEDGER_RULES[at + 1u]));
    let a = LEDGER_RULES[at + 2u];
    let b = LEDGER_RULES[at + 3u];
    return LedgerRule(usual, a.xy, a.z, a.w, b.x, b.y, b.z, b.w);
}

struct Lookup {
    /// The first word of the spot's entry or, if it has none, of the oldest entry.
    at: u32,
    /// Whether that entry is the spot's, and has not been forgotten.
    is_known: bool,
    tick: u32,
}

fn look_up_spot(index: u32, ledger: u32, spot: u32) -> Lookup {
    let rule = ledger_rule(ledger);
    var oldest = Lookup(rule.first, false, NONE);
    for (var n = 0u; n < rule.entries; n++) {
        let at = rule.first + n * (LEDGER_HEAD + rule.values);
        let tick = ledgers_word(index, at + 1u);
        if (ledgers_word(index, at) & ~LEDGER_WAS_FULL) == spot + 1u {
            return Lookup(at, clock.tick - tick <= rule.lasts, tick);
        }
        if tick < oldest.tick {
            oldest = Lookup(at, false, tick);
        }
    }
    return oldest;
}

fn ledger_value(index: u32, ledger: u32, entry: Lookup, value: u32) -> f32 {
    let held = bitcast<f32>(ledgers_word(index, entry.at + LEDGER_HEAD + value));
    return select(ledger_rule(ledger).usual[value / 4u][value % 4u], held, entry.is_known);
}

/// In seconds.
fn belief_age(entry: Lookup) -> f32 {
    return select(LARGEST, f32(clock.tick - entry.tick) * config.dt, entry.is_known);
}

/// Whether the agent has arrived at this spot or in its queue, and so needs no belief. In the think in which it arrives,
/// `see_spots` has just made its belief true.
fn is_on_the_spot(me: Agent, it: Subject) -> bool {
    return it.current && me.mind.stage != STAGE_WALKING;
}

/// The store of an effect. `at` has the ledger in its lowest byte, and the value's number above that.
fn set_opinion(index: u32, spot: u32, at: u32, value: f32) {
    let ledger = at & 0xffu;
    let entry = look_up_spot(index, ledger, spot);
    for (var n = 0u; n < LEDGER_HEAD + ledger_rule(ledger).values; n++) {
        var bits = select(clock.tick, spot + 1u, n == 0u);
        if n >= LEDGER_HEAD {
            let old = ledger_value(index, ledger, entry, n - LEDGER_HEAD);
            bits = bitcast<u32>(select(old, clamp(value, -LARGEST, LARGEST), n - LEDGER_HEAD == at >> 8u));
        }
        set_ledgers_word(index, entry.at + n, bits);
    }
}

/// Whether the agent takes it that a spot has room for it. That is the `truth`, unless it only has beliefs about that.
fn expects_room(me: Agent, spot: u32, truth: bool) -> bool {
    for (var ledger = 0u; ledger < BELIEF_LEDGERS; ledger++) {
        let rule = ledger_rule(ledger);
        if (rule.flags & LEDGER_KNOWS_ROOM) != 0u && rule.place == spot_word(spot, SPOT_PLACE) {
            let entry = look_up_spot(me.index, ledger, spot);
            return !entry.is_known || (ledgers_word(me.index, entry.at) & LEDGER_WAS_FULL) == 0u;
        }
    }
    return truth;
}

/// Gives a listener each of a teller's beliefs that is newer than the entry that it would replace.
fn tell_beliefs(teller: u32, listener: u32) {
    for (var ledger = 0u; ledger < BELIEF_LEDGERS; ledger++) {
        let rule = ledger_rule(ledger);
        let words = LEDGER_HEAD + rule.values;
        for (var at = rule.first; at < rule.first + rule.entries * words; at += words) {
            let theirs = look_up_spot(listener, ledger, (ledgers_word(teller, at) & ~LEDGER_WAS_FULL) - 1u);
            let is_news = ledgers_word(teller, at + 1u) > theirs.tick;
            for (var n = 0u; is_news && n < words; n++) {
                set_ledgers_word(listener, theirs.at + n, ledgers_word(teller, at + n));
            }
        }
    }
}
