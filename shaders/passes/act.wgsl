// The executor's first half: starts the action that was chosen, keeps the body's goal in step with the
// mind, and watches its progress.
// Reads: the thinker's choice, the partner's published record. Writes: the agent's own mind and goal.

/// How often each agent has chosen each action.
@group(0) @binding(16) var<storage, read_write> chosen: array<u32>;

/// A spot that is this many cells away, and in plain view, is walked to in a straight line.
const DIRECT_CELLS = 20.0;
/// To gain less than this on its route for long is to be stuck, in metres.
const GAIN = 1.0;
/// In seconds.
const LONGEST_ACTION = 1e7;

fn goal_for(mind: Mind) -> u32 {
    let rule = rules.actions[mind.action];
    var kind = TO_SPOT;
    if rule.aim == TARGET_AREA {
        kind = TO_AREA;
    } else if rule.aim == TARGET_NEIGHBOUR {
        kind = TO_POINT;
    }
    return kind | mind.subject | select(0u, EXIT, includes(rule.exit_for, mind));
}

/// Gives the mind as it is with the action begun.
fn start(me: Agent, choice: Choice) -> Mind {
    let rule = rules.actions[choice.action];
    // Not a tick short through rounding, but not a tick long either.
    let duration = u32(ceil(clamp(choice.seconds, 0.0, LONGEST_ACTION) / config.dt - 0.01));
    var mind = me.mind;
    mind.action = choice.action;
    mind.subject = choice.subject;
    mind.ends = select(NONE, clock.tick + duration, rule.aim == TARGET_HERE);
    set_action(me.index, mind.action);
    set_subject(me.index, mind.subject);
    set_duration(me.index, duration);
    set_ends(me.index, mind.ends);
    set_worth(me.index, choice.worth);
    if HAS_WALLS || HAS_PARTNERS {
        // A new hop is looked up at the next move.
        moved[me.slot].hop = NONE;
    }
    let speed = pack2x16unorm(vec2f(mind.free_speed * rule.pace / MAX_SPEED, 0.0));
    moved[me.slot].drive = (moved[me.slot].drive & 0xffff0000u) | speed;
    chosen[me.index * config.actions + mind.action] += 1u;
    tally(action_counter(mind.action, CHOSEN), me.slot);
    return mind;
}

/// The goal of a body whose mind wants it to walk.
fn guide(me: Agent, held: u32) -> u32 {
    var goal = goal_for(me.mind);
    if HAS_PARTNERS && (goal & GOAL_KIND) == TO_POINT {
        let other = index_of(me.copy, me.mind.subject);
        moved[me.slot].hop = bitcast<u32>(published[other].x);
        moved[me.slot].hop_rank = bitcast<u32>(published[other].y);
    } else if same_goal(goal, held) && (held & ARRIVED) != 0u {
        // It is there already, if only at the edge of the crowd.
        goal = held;
    } else if HAS_WALLS && GOES_TO_SPOTS && (goal & GOAL_KIND) == TO_SPOT {
        let spot = load_spot(me.mind.subject);
        let reach = max(DIRECT_CELLS * config.cell, spot.radius + GAIN);
        if distance(me.position, spot.position) < reach && can_walk_straight(me.position, spot.position) {
            goal |= DIRECT;
            moved[me.slot].hop = NONE;
        }
    }
    return goal;
}

fn watch_progress(me: Agent, was_walking: bool) {
    let gained = dot(me.position - vec2f(me.mind.mark_x, me.mind.mark_y), vector_in(moved[me.slot].direction));
    if gained >= GAIN || !was_walking {
        set_mark_x(me.index, me.position.x);
        set_mark_y(me.index, me.position.y);
        set_mark_at(me.index, clock.tick);
    }
}

@compute @workgroup_size(WORKGROUP)
fn act(thread: Thread) {
    let n = thread_index(thread);
    if n >= due.count {
        return;
    }
    var me = load_thinker(n);
    if has_left(me.mind) {
        return;
    }
    if due.thinkers[n].choice.action != NO_ACTION {
        me.mind = start(me, due.thinkers[n].choice);
    }
    let held = moved[me.slot].goal;
    if me.mind.action != NO_ACTION && me.mind.ends == NONE {
        moved[me.slot].goal = guide(me, held);
        watch_progress(me, is_walking(held));
    } else if is_walking(held) {
        moved[me.slot].goal = NO_GOAL;
    }
}
