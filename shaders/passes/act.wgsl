// The executor's first half: starts the action that was chosen, keeps the body's goal in step with the
// mind, and watches its progress.
// Reads: the thinker's choice, the partner's published record. Writes: the agent's own mind and goal.

/// How often each agent has chosen each action, two counts to a word.
@group(0) @binding(16) var<storage, read_write> chosen: array<u32>;

/// A spot that is this many cells away, and in plain view, is walked to in a straight line.
const DIRECT_CELLS = 20.0;
/// To gain less than this on its route for long is to be stuck, in metres.
const GAIN = 1.0;
/// In seconds.
const LONGEST_ACTION = 1e7;
/// In metres: how far one in a queue lets itself be pushed from its place.
const OUT_OF_PLACE = 0.3;
/// And one at its own spot, which checks once in this many thinks.
const JOSTLED = 1.5;
const LOOKS_HOME = 20u;

fn count_choice(me: Agent, action: u32) {
    let at = me.index * ((config.actions + 1u) / 2u) + action / 2u;
    let shift = 16u * (action % 2u);
    if ((chosen[at] >> shift) & 0xffffu) == 0xffffu {
        tally_for(me, OVERFLOW_CHOSEN);
    } else {
        chosen[at] += 1u << shift;
    }
    tally_for(me, action_counter(action, CHOSEN));
}

/// Gives the mind as it is with the action begun. The note is the action, its subject and its seconds.
fn start(me: Agent, note: vec4u) -> Mind {
    let rule = rules.actions[note.x];
    // Not a tick short through rounding, but not a tick long either.
    let duration = u32(ceil(clamp(seconds_in_episode(me.mind, bitcast<f32>(note.z)), 0.0, LONGEST_ACTION) / config.dt - 0.01));
    var mind = me.mind;
    mind.action = note.x;
    mind.subject = note.y;
    var is_there = rule.aim == TARGET_HERE;
    if KEEPS_REACH && has_flag(rule, RULE_KEEPS_REACH) {
        is_there = is_within_reach(me, rule, agent_subject(me, note.y));
    }
    if is_at_waypoint(rule.aim) {
        set_mind_word(me.index, AIMED_HOPS_WORD, hops_to_unvisited(me.index, note.y));
    }
    mind.stage = select(STAGE_WALKING, STAGE_DOING, is_there);
    mind.ends = duration + select(0u, clock.tick, is_there);
    mind.tries = 0u;
    store_started(me.index, mind);
    leave_line(me);
    set_duration(me.index, duration);
    if SYNCS {
        set_waits_since(me.index, clock.tick);
    }
    set_walk(me, walking_speed(mind) * rule.pace);
    count_choice(me, mind.action);
    write_diary(me.index, DIARY_BEGAN, mind.action, mind.subject);
    return mind;
}

/// Straight, if the way is clear or the point is in the same region; or else to its region first.
fn goal_at_point(me: Agent, point: vec2f, flags: u32, held: u32) -> u32 {
    if HAS_WALLS && GOES_FAR {
        let region = goal_region_at(point);
        let is_near = distance(me.position, point) < DIRECT_CELLS * config.cell;
        let is_clear = is_near && can_walk_straight(me.position, point);
        if !is_clear && region != NO_REGION && region != region_at(map_cell(footing(me.position))) {
            return with_route(me, TO_SPOT | ROUGH | region, held);
        }
    }
    return aim_at(me.slot, point) | flags;
}

/// For a new goal, a hop is looked up at the next move.
fn with_route(me: Agent, goal: u32, held: u32) -> u32 {
    if HAS_WALLS && !same_goal(goal, held) {
        moved[me.slot].hop = NONE;
        return goal;
    }
    return goal | (held & BY_DOORS);
}

fn goal_in_queue(me: Agent, held: u32) -> u32 {
    let spot = me.mind.subject;
    let place = spot_word(spot, SPOT_PLACE);
    let number = spot - place_word(place, PLACE_FIRST_SPOT);
    let line = place_word(place, PLACE_LINES) + number * place_word(place, PLACE_QUEUE);
    let point = load_spot(spot).position + LONGEST_LINE * unpack2x16snorm(map_word(line + me.mind.rank));
    if place_word(place, PLACE_QUEUE) == 0u || distance(me.position, point) < OUT_OF_PLACE {
        return NO_GOAL;
    }
    return goal_at_point(me, point, DIRECT, held);
}

fn goal_at_place(me: Agent, rule: ActionRule, held: u32) -> u32 {
    let kind = select(TO_SPOT, TO_AREA, rule.aim == TARGET_AREA);
    let is_exit = includes(rule.exit_for, me.mind) && (!is_at_waypoint(rule.aim) || is_exit_waypoint(me.mind.subject));
    var goal = with_route(me, kind | me.mind.subject | select(0u, EXIT, is_exit), held);
    if same_goal(goal, held) && (held & ARRIVED) != 0u {
        // It is there already, if only at the edge of the crowd.
        goal |= ARRIVED;
    } else if HAS_WALLS && GOES_TO_SPOTS && kind == TO_SPOT {
        let spot = load_spot(me.mind.subject);
        let reach = max(DIRECT_CELLS * config.cell, spot.radius + GAIN);
        if distance(me.position, spot.position) < reach && can_walk_straight(me.position, spot.position) {
            goal = (goal & ~BY_DOORS) | DIRECT;
            moved[me.slot].hop = NONE;
        }
    }
    return goal;
}

/// The goal of a body whose mind wants it to walk.
fn guide(me: Agent, held: u32) -> u32 {
    let rule = rules.actions[me.mind.action];
    if HAS_LINES && me.mind.stage == STAGE_QUEUED {
        return goal_in_queue(me, held);
    }
    if SYNCS && has_flag(rule, RULE_SYNCS) && is_within_reach(me, rule, agent_subject(me, me.mind.subject)) {
        return NO_GOAL;
    }
    if is_with_agent(rule.aim) {
        return goal_at_point(me, published_position(index_of(me.copy, me.mind.subject)), 0u, held);
    }
    if GOES_FAR && rule.aim == TARGET_POINT {
        return goal_at_point(me, point_in(me.mind.subject), 0u, held);
    }
    return goal_at_place(me, rule, held);
}

/// One who has been jostled away from its own spot walks back. It looks only now and then, so that a crowd that
/// shares a spot, and cannot all be near it, stays at rest.
fn goes_back(me: Agent, held: u32) -> bool {
    if !GOES_TO_SPOTS || me.mind.action == NO_ACTION || rules.actions[me.mind.action].aim != TARGET_OWN {
        return false;
    }
    let spot = load_spot(me.mind.subject);
    let looks = (clock.tick / THINK_TICKS + me.id) % LOOKS_HOME == 0u;
    return is_walking(held) || (looks && distance(me.position, spot.position) > spot.radius + JOSTLED);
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
    let was_walking = me.mind.action != NO_ACTION && me.mind.stage == STAGE_WALKING;
    let note = note_of(n);
    if note.x != NO_ACTION {
        me.mind = start(me, note);
    }
    let held = moved[me.slot].goal;
    if me.mind.action != NO_ACTION && (me.mind.stage == STAGE_WALKING || is_in_line(me.mind)) {
        moved[me.slot].goal = guide(me, held);
        if FEELS {
            set_walk(me, walking_speed(me.mind) * rules.actions[me.mind.action].pace);
        }
        if me.mind.stage == STAGE_WALKING {
            watch_progress(me, was_walking && is_walking(held));
            if HAS_PARTIES && has_flag(rules.actions[me.mind.action], RULE_TOGETHER) {
                shortlist(ESCORTS, n);
            }
        }
    } else if goes_back(me, held) {
        moved[me.slot].goal = guide(me, held & ~ARRIVED);
    } else if is_walking(held) {
        moved[me.slot].goal = NO_GOAL;
    }
}
