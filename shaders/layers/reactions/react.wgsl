// Picks a reaction to the most urgent event in each thinker's queue, or a reaction that needs no event, and hands its
// steps to `decide` one at a time (BASIC, 5.3 and 5.4).
// Reads: minds, published records. Writes: the agent's own reaction and queue; its thinker's `called`.
// Imports: execution/signals, generated/mind, generated/reaction_holds, generated/rules, layers/emotion/state
// Imports: lib/agent, lib/common, lib/records, lib/subject, stats/tallies

const LOW = 0u;
const NORMAL = 1u;
const CRITICAL = 3u;
/// Reactions may set each other off this many times in a row.
const LONGEST_CHAIN = 8u;

fn action_of_step(reaction: u32, step: u32) -> u32 {
    return (rules.reactions[reaction].actions[step / 4u] >> (8u * (step % 4u))) & 0xffu;
}

fn is_between_steps(mind: Mind) -> bool {
    return mind.reaction != 0u && !is_held(mind) && mind.action != action_of_step(mind.reaction - 1u, mind.steps - 1u);
}

/// The lowest priority that can interrupt the agent. Nothing interrupts a critical reaction.
fn least_priority(mind: Mind) -> u32 {
    if is_riding(mind) {
        return NONE;
    }
    if mind.reaction != 0u {
        return max(CRITICAL, rules.reactions[mind.reaction - 1u].priority + 1u);
    }
    if mind.action == NO_ACTION {
        return LOW;
    }
    let may_stop = has_flag(rules.actions[mind.action], RULE_INTERRUPTIBLE) && !is_held(mind) && !is_in_queue(mind);
    return select(CRITICAL, NORMAL, may_stop);
}

/// A bit for each kind of signal that is waiting and urgent enough. Signals that have timed out are dropped.
fn urgent_kinds(index: u32, least: u32) -> u32 {
    var kinds = 0u;
    for (var kind = 0u; kind < SIGNAL_KINDS; kind++) {
        let entry = entry_of(index, kind);
        if entry.state == WAITING && ticks_since(entry) > rules.signals[kind].timeout {
            close_entry(index, kind);
        } else if entry.state == WAITING && rules.signals[kind].priority >= least {
            kinds |= 1u << kind;
        }
    }
    return kinds;
}

fn instigator_of(me: Agent, kind: u32) -> f32 {
    if kind == NONE {
        return NOBODY;
    }
    let subject = signal_held(me.index, kind).subject;
    return select(subject, NOBODY, subject == f32(me.id));
}

/// Whether a reaction's conditions hold. If no other agent caused the event, `other` is the agent itself.
fn fits(me: Agent, reaction: u32) -> bool {
    let rule = rules.reactions[reaction];
    let emotion = emotion_of(me.mind);
    if !includes(rule.groups, me.mind) || strongest(bright(rule.least - emotion) + bright(emotion - rule.most)) > 0.0 {
        return false;
    }
    let instigator = instigator_of(me, rule.signal);
    let it = agent_subject(me, select(u32(max(instigator, 0.0)), me.id, instigator == NOBODY));
    let verdict = reaction_holds(reaction, me, it, stream_key(me.key, STREAM_REACTION, clock.tick));
    if verdict.fault {
        tally_for(me, fault_counter(rules.reaction_holds_faults + reaction));
    }
    return verdict.holds;
}

/// The matching reaction of the highest priority, or NONE. Ties go to the oldest event, then to the first reaction in
/// the file. Events that are urgent enough but match no reaction are dropped from the queue.
fn choose_reaction(me: Agent) -> u32 {
    let least = least_priority(me.mind);
    var unanswered = urgent_kinds(me.index, least);
    var best = vec2u(NONE, 0u);
    for (var reaction = 0u; reaction < REACTIONS; reaction++) {
        let kind = rules.reactions[reaction].signal;
        let priority = rules.reactions[reaction].priority;
        let bit = select(1u << (kind % 32u), 0u, kind == NONE);
        if !select((unanswered & bit) != 0u, priority >= least, kind == NONE) || !fits(me, reaction) {
            continue;
        }
        var standing = (priority << 28u) | 1u;
        if kind != NONE {
            let entry = entry_of(me.index, kind);
            standing += 1u + ticks_since(entry);
            if entry.chain >= LONGEST_CHAIN {
                tally_for(me, OVERFLOW_CHAIN);
                close_entry(me.index, kind);
                standing = 0u;
            }
        }
        unanswered &= ~bit;
        best = select(best, vec2u(reaction, standing), standing > best.y);
    }
    for (; unanswered != 0u; unanswered &= unanswered - 1u) {
        close_entry(me.index, firstTrailingBit(unanswered));
    }
    return best.x;
}

fn begun(me: Agent, reaction: u32) -> Mind {
    let kind = rules.reactions[reaction].signal;
    var mind = me.mind;
    mind.reaction = reaction + 1u;
    mind.steps = 0u;
    mind.chain = 0u;
    mind.instigator = instigator_of(me, kind);
    if kind != NONE {
        mind.chain = entry_of(me.index, kind).chain + 1u;
        close_entry(me.index, kind);
    }
    return mind;
}

@compute @workgroup_size(WORKGROUP)
fn react(thread: Thread) {
    let n = thread_index(thread);
    if n >= due.count {
        return;
    }
    var me = load_thinker(n);
    if has_left(me.mind) {
        return;
    }
    var steps_on = is_between_steps(me.mind);
    if steps_on && me.mind.steps == rules.reactions[me.mind.reaction - 1u].steps {
        steps_on = false;
        me.mind.reaction = 0u;
        me.mind.chain = 0u;
        me.mind.instigator = NOBODY;
    }
    let reaction = choose_reaction(me);
    // Releasing a partner takes a transaction, so the reaction waits for that.
    me.mind.alarmed = u32(reaction != NONE && is_held(me.mind));
    if reaction != NONE && !is_held(me.mind) {
        me.mind = begun(me, reaction);
        steps_on = true;
    }
    var action = NONE;
    if steps_on {
        action = action_of_step(me.mind.reaction - 1u, me.mind.steps);
        me.mind.steps++;
    }
    store_reaction(me.index, me.mind);
    due.thinkers[n].called = action;
}
