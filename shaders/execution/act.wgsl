// Starts the action that `decide` chose, keeps the body's goal in step with the mind, and tracks the body's progress.
// `propose` and `commit` end the action.
// Reads: the thinker's choice, the partner's published record.
// Writes: the agent's own mind, goal and symptoms.
// Imports: generated/mind, generated/rules, layers/emotion/state, layers/episodes/episodes
// Imports: layers/exploration/waypoints, layers/parties/outings, layers/things/pool, lib/agent, lib/atomics, lib/common
// Imports: lib/destination, lib/records, lib/subject, movement/queueing, movement/taken, movement/way_round
// Imports: spatial/flow_fields, spatial/lines, spatial/map, spatial/sheets, spatial/stations, stats/diary
// Imports: stats/endings, stats/symptoms, stats/tallies

/// How often each agent has chosen each action, two counts to a word.
@group(0) @binding(16) var<storage, read_write> chosen: array<u32>;

/// In metres. A walker that gains less than this along its route in STUCK_AFTER is stuck.
const GAIN = 1.0;
/// In seconds.
const LONGEST_ACTION = 1e7;
/// In metres: how far an agent can be pushed from its own spot before it walks back. It checks once in LOOKS_HOME thinks.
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

/// Begins an action, and returns the updated mind.
fn start(me: Agent, action: u32, subject: u32, seconds: f32) -> Mind {
    let rule = rules.actions[action];
    // Round up to whole ticks. The 0.01 keeps float error from adding a tick.
    let duration = u32(ceil(clamp(seconds_in_episode(me.mind, seconds), 0.0, LONGEST_ACTION) / config.dt - 0.01));
    var mind = me.mind;
    mind.action = action;
    mind.subject = subject;
    var is_there = rule.aim == TARGET_HERE;
    if KEEPS_REACH && has_flag(rule, RULE_KEEPS_REACH) {
        is_there = is_within_reach(me, rule, whereabouts_of(me, subject));
    }
    if is_at_waypoint(rule.aim) {
        set_aimed_hops(me.index, hops_to_unvisited(me.index, subject));
    }
    mind.stage = select(STAGE_WALKING, STAGE_DOING, is_there);
    mind.ends = duration + select(0u, clock.tick, is_there);
    mind.tries = 0u;
    mind.via = 0u;
    set_via(me.index, 0u);
    mind.stand = 0u;
    set_stand(me.index, 0u);
    store_started(me.index, mind);
    leave_queue(me);
    set_duration(me.index, duration);
    if SYNCS {
        set_waits_since(me.index, clock.tick);
    }
    count_choice(me, mind.action);
    write_diary(me.index, DIARY_BEGAN, mind.action, mind.subject);
    return mind;
}

/// What a body heads for: a point, or a goal with a route.
struct Aim {
    goal: u32,
    point: vec2f,
    /// Within this distance of `point`, test whether the body can walk straight there.
    looks_within: f32,
    /// Within this distance, walk straight there whatever the ground costs.
    short: f32,
}

fn aim_at_point(point: vec2f, flags: u32) -> Aim {
    return Aim(TO_POINT | flags, point, select(0.0, DIRECT_CELLS * config.cell, GOES_FAR || (flags & DIRECT) != 0u), 2.0 * GAIN);
}

fn aim_at_place(me: Agent, rule: ActionRule, held: u32) -> Aim {
    let kind = select(TO_SPOT, TO_AREA, rule.aim == TARGET_AREA);
    let is_exit = includes(rule.exit_for, me.mind) && (!is_at_waypoint(rule.aim) || is_exit_waypoint(me.mind.subject));
    var aim = Aim(kind | me.mind.subject | select(0u, EXIT, is_exit), vec2f(), 0.0, 0.0);
    if same_goal(aim.goal, held) && (held & ARRIVED) != 0u {
        // The body has already arrived, if only at the edge of the crowd.
        aim.goal |= ARRIVED;
    } else if HAS_WALLS && GOES_TO_SPOTS && kind == TO_SPOT {
        let spot = load_spot(me.mind.subject);
        aim.point = spot.position;
        aim.short = spot.radius + GAIN;
        aim.looks_within = max(DIRECT_CELLS * config.cell, aim.short);
    }
    return aim;
}

/// Where the body should go. Call this only if the agent's stage needs it to walk.
fn aim_of(me: Agent, held: u32) -> Aim {
    if me.mind.escorts != 0u {
        var aim = aim_at_point(published_position(index_of(me.copy, me.mind.escorts - 1u)), 0u);
        aim.goal = select(NO_GOAL, aim.goal, me.mind.escorting == ESCORT_WALKS);
        return aim;
    }
    let rule = rules.actions[me.mind.action];
    if HAS_QUEUES && has_flag(rule, RULE_QUEUES) {
        let stand = stand_of(me);
        if stand.is_reached {
            return Aim(NO_GOAL, vec2f(), 0.0, 0.0);
        }
        if stand.exists {
            return aim_at_point(stand.point, DIRECT | stand.flags);
        }
    }
    if SYNCS && has_flag(rule, RULE_SYNCS) && is_within_reach(me, rule, whereabouts_of(me, me.mind.subject)) {
        return Aim(NO_GOAL, vec2f(), 0.0, 0.0);
    }
    if is_with_agent(rule.aim) {
        return aim_at_point(published_position(index_of(me.copy, me.mind.subject)), 0u);
    }
    if GOES_FAR && rule.aim == TARGET_POINT {
        return aim_at_point(point_in(me.mind.subject), 0u);
    }
    return aim_at_place(me, rule, held);
}

/// The region that the agent is making a detour by, or NO_REGION. The detour ends near that region's centre.
fn via_region(me: Agent) -> u32 {
    if !HEEDS_CROWDS || me.mind.via == 0u {
        return NO_REGION;
    }
    let region = goal_region_at(point_in(me.mind.via));
    let cell = map_cell(footing(me.position));
    let is_near = region != NO_REGION
        && distance(vec2f(region_centre(region)), vec2f(cell)) < 0.6 * f32(1u << config.tile_shift);
    if region == NO_REGION || region == region_at(cell) || is_near || me.mind.stage != STAGE_WALKING {
        set_via(me.index, 0u);
        return NO_REGION;
    }
    return region;
}

/// Whether an agent on its way to a queue's line or to its party ignores the cost of ground, as it does in the last tile.
/// The goal's region may wrap round that ground, and a route from there would lead back to the side that the agent left.
fn cuts_across(me: Agent, aim: Aim) -> bool {
    let is_to_stand = (aim.goal & GOAL_KIND) == TO_POINT && ((aim.goal & DIRECT) != 0u || me.mind.escorts != 0u);
    return HAS_TERRAIN && (HAS_QUEUES || STAYS_TOGETHER) && is_to_stand
        && all(tile_of(map_cell(footing(me.position))) == tile_of(map_cell(footing(aim.point))));
}

/// The body's new goal word. It walks straight if the way is clear. Otherwise it follows a route, which for a point leads
/// to the point's region, and then round any wall within that region.
fn guide(me: Agent, held: u32) -> u32 {
    let aim = aim_of(me, held);
    if aim.goal == NO_GOAL {
        return NO_GOAL;
    }
    let via = via_region(me);
    let is_near = HAS_WALLS && via == NO_REGION && distance_between(me.position, aim.point) < aim.looks_within;
    let is_clear = is_near && is_best_straight(me.position, aim.point, aim.short);
    var goal = select(TO_SPOT | ROUGH | via, aim.goal, via == NO_REGION);
    if GOES_TO_POINTS && (goal & GOAL_KIND) == TO_POINT {
        var region = NO_REGION;
        if HAS_WALLS && (GOES_FAR || (HAS_QUEUES && (aim.goal & DIRECT) != 0u)) && !is_clear {
            region = goal_region_at(aim.point);
        }
        if region == NO_REGION {
            return goal | aim_at(me.slot, aim.point);
        }
        let is_in_region = region == region_at(map_cell(footing(me.position)));
        if is_in_region || cuts_across(me, aim) {
            let next = way_round(me.position, aim.point, region);
            if is_in_region || any(next != aim.point) || can_walk_straight(footing(me.position), footing(aim.point)) {
                return goal | aim_at(me.slot, next) | select(DIRECT, 0u, all(next == aim.point));
            }
        }
        goal = TO_SPOT | ROUGH | region;
    }
    if HEEDS_CROWDS && (goal & ROUGH) != 0u {
        // A walker that leaves a queue is still bound for the same place. With another tag it would count as an oncomer,
        // and the whole queue would swing aside for it.
        let tag = select(aim.goal, goal, via == NO_REGION) & 0xffu;
        moved[me.slot].direction = (moved[me.slot].direction & ~0xffu) | tag;
    }
    // Clear the hop, so that the next move looks one up for the new goal.
    if HAS_WALLS && (is_clear || !same_goal(goal, held)) {
        moved[me.slot].hop = NONE;
        return goal | select(0u, DIRECT, is_clear);
    }
    return goal | (held & BY_DOORS);
}

/// An agent that has been jostled away from its own spot walks back. It checks only now and then, so that a crowd that
/// shares a spot, and cannot all be near it, stays at rest.
fn goes_back(me: Agent, held: u32) -> bool {
    if !GOES_TO_SPOTS || me.mind.action == NO_ACTION || rules.actions[me.mind.action].aim != TARGET_OWN {
        return false;
    }
    let spot = load_spot(me.mind.subject);
    let looks = (clock.tick / THINK_TICKS + me.id) % LOOKS_HOME == 0u;
    return is_walking(held) || (looks && distance_between(me.position, spot.position) > spot.radius + JOSTLED);
}

/// Whether the agent has reached its spot, and has yet to find its own place there. `spread_out` then moves it.
fn is_settling(me: Agent, held: u32) -> bool {
    if !SPREADS || me.mind.action == NO_ACTION || me.mind.stand == SETTLED {
        return false;
    }
    let aim = rules.actions[me.mind.action].aim;
    let is_there = me.mind.stand != 0u || (held & (GOAL_KIND | ARRIVED)) == (TO_SPOT | ARRIVED);
    let is_served = me.mind.stage == STAGE_SERVED && seats_at(spot_word(me.mind.subject, SPOT_PLACE)) == 0u;
    return is_there && is_at_spot(aim) && !is_at_waypoint(aim) && (me.mind.stage == STAGE_DOING || is_served);
}

fn watch_progress(me: Agent, was_walking: bool) {
    let gained = dot(me.position - beside(me.position, vec2f(me.mind.mark_x, me.mind.mark_y)), vector_in(moved[me.slot].direction));
    if is_taken(moved[me.slot].gait) {
        set_mark_at(me.index, clock.tick);
    } else if gained >= GAIN || !was_walking {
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
    use_profile(me.mind.profile);
    let was_walking = me.mind.action != NO_ACTION && me.mind.stage == STAGE_WALKING;
    let action = due.thinkers[n].action;
    let starts = action != NO_ACTION;
    if starts {
        if FINDS {
            watch_switch(me.slot, me.index, me.mind);
            note_switch(me, action);
        }
        me.mind = start(me, action, due.thinkers[n].subject, due.thinkers[n].seconds);
    }
    if FINDS && HAS_WALLS && me.mind.cut_off != 0u {
        watch_route(me, n, select(NONE, action, starts));
    }
    if STAYS_TOGETHER {
        me.mind = heed_party(me);
    }
    reserve_piece(me);
    let held = moved[me.slot].goal;
    if is_riding(me.mind) || is_settling(me, held) {
        append(shortlist(AT_SPOTS), n);
        return;
    }
    let is_on_its_way = me.mind.action != NO_ACTION && (me.mind.stage == STAGE_WALKING || is_in_queue(me.mind));
    if starts || ((HAS_EMOTIONS || is_on_line(me.mind)) && is_on_its_way) {
        set_walk(me, walking_speed(me.mind) * rules.actions[me.mind.action].pace);
    }
    if me.mind.escorts != 0u {
        set_walk(me, HURRY * walking_speed(me.mind));
    }
    if is_on_its_way || me.mind.escorts != 0u || goes_back(me, held) {
        moved[me.slot].goal = guide(me, select(held & ~ARRIVED, held, is_on_its_way));
    } else if is_walking(held) {
        moved[me.slot].goal = NO_GOAL;
    }
    if is_on_its_way && me.mind.stage == STAGE_WALKING {
        watch_progress(me, was_walking && is_walking(held));
        if HAS_PARTIES && has_flag(rules.actions[me.mind.action], RULE_TOGETHER) && !is_on_line(me.mind) {
            append(shortlist(IN_FORMATION), n);
        }
    }
}
