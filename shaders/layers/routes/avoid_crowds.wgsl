// Lets a walker go round a crowd. Every few seconds it rehearses its route. If crowds would delay it, it rehearses a
// few routes by way of points drawn at random, and takes one that is clearly better (via-node alternatives, as in
// Abraham et al. 2013). So there is no table for each destination, and each agent can weigh delays as it likes.
//
// Agents look at different moments, only some find the better way at each look, and a way has to win by a margin. That
// keeps a crowd from swinging between two ways all at once.
// Reads: minds, the map, the squares. Writes: the agent's own `via`.
// Imports: generated/congestion_weight, generated/mind, generated/rules, lib/agent, lib/common, lib/destination
// Imports: lib/records, lib/subject, movement/rehearse, spatial/door_routes, spatial/map, spatial/sheets, stats/tallies

const LOOKS_AHEAD = Horizon(64u, 80.0);
/// The most routes that are compared at one look. An agent tries one for each WORTH_A_LOOK of its delay.
const MOST_ROUTES = 12.0;
/// In metres: the least delay that is worth a look, the least that a detour must save, and how far away its point can
/// be.
const WORTH_A_LOOK = 6.0;
const LEAST_SAVING = 3.0;
const FURTHEST_VIA = 40.0;
/// Delays on another route count for this much more, since they are unsure and others are turning that way too.
const DOUBT = 1.25;
/// The most by which an agent misjudges delays, in doublings either way.
const MISJUDGED = 1.0;
/// Agents with consecutive ids look in blocks of this many thinks, so that adjacent threads are busy together.
const LOOKING_TOGETHER = 16u;

/// In metres of plain floor.
struct Route {
    length: f32,
    delay: f32,
}

/// The route to `goal` by way of `via`, which may be 0.
fn route_by(me: Agent, via: u32, goal: u32) -> Route {
    var route = Route();
    var start = me.position;
    for (var leg = u32(via == 0u); leg < 2u; leg++) {
        let end = select(goal, TO_SPOT | ROUGH | goal_region_at(point_in(via)), leg == 0u);
        var way = DoorWay(0.0, NONE);
        // A point may be one from which no way leads on, as behind a one-way exit.
        if HAS_DOORS || HAS_ONE_WAYS {
            let cell = map_cell(footing(start));
            search_doors(me, cell);
            way = way_to_goal(end, cell, length_without_doors(end, cell));
            route.length += select(0.0, 1e9, way.length >= LARGEST);
        }
        let walk = rehearse(start, me.copy, end, doors_of(way), LOOKS_AHEAD);
        let has_doors_left = (walk.ghost.goal & BY_DOORS) != 0u;
        route.length += min(select(whole_length(walk), max(way.length, walk.length), has_doors_left), 1e9);
        route.delay += walk.delay;
        start = select(point_in(via), walk.ghost.position, walk.has_arrived);
    }
    return route;
}

/// A point within `furthest` metres that the agent can walk to through no door, or 0. Near points are likelier.
fn draw_via(me: Agent, key: u32, furthest: f32) -> u32 {
    for (var n = 0u; n < 6u; n++) {
        let draws = vec2f(uniform_draw(mix_in(key, 2u * n)), uniform_draw(mix_in(key, 2u * n + 1u)));
        let away = mix(2.0, furthest, draws.x * draws.x);
        let point = me.position + away * vec2f(cos(6.2831853 * draws.y), sin(6.2831853 * draws.y));
        let via = pack_point(settled(point));
        let is_on_map = all(point > vec2f()) && all(point < config.size) && block_at(point).sheet == block_at(me.position).sheet;
        if is_on_map && goal_region_at(point_in(via)) != NO_REGION
            && has_no_door_between(map_cell(footing(point_in(via))), map_cell(footing(me.position))) {
            return via;
        }
    }
    return 0u;
}

/// A factor by which the agent misjudges delays for as long as its action lasts. As a jam grows, agents therefore turn
/// away from it one after another, and not all at the same size.
fn misjudgement(me: Agent) -> f32 {
    return exp2(MISJUDGED * (2.0 * uniform_draw(stream_key(me.key, STREAM_DETOUR, ~me.mind.free_at)) - 1.0));
}

/// One agent's look for a detour, which is over when it has tried all its routes.
struct DetourLook {
    /// The agent's number in `due`.
    thinker: u32,
    goal: u32,
    weight: f32,
    tried: u32,
    /// The delay on the present route, which is the first, sets how many are tried and how far away their points lie.
    routes: u32,
    furthest: f32,
    best: u32,
    least: f32,
}

struct Trial {
    is_found: bool,
    via: u32,
    cost: f32,
    delay: f32,
}

/// Has no routes to try if the agent does not look now.
fn begin_look(n: u32) -> DetourLook {
    if n >= due.count {
        return DetourLook();
    }
    let id = index_of_thinker(n) - index_of(copy_of(index_of_thinker(n)), 0u);
    if (id / (LOOKING_TOGETHER * THINK_TICKS) + clock.tick / THINK_TICKS) % DETOUR_ROUNDS != 0u {
        return DetourLook();
    }
    let me = load_thinker(n);
    // An agent that has just chosen another action has yet to start it.
    if me.mind.action == NO_ACTION || me.mind.stage != STAGE_WALKING || due.thinkers[n].action != NO_ACTION {
        return DetourLook();
    }
    let rule = rules.actions[me.mind.action];
    use_profile(me.mind.profile);
    // A party would split up if its members each chose a way.
    let may_detour = (rule.aim == TARGET_AREA || is_at_spot(rule.aim)) && !has_flag(rule, RULE_TOGETHER) && me.mind.stand == 0u;
    if !may_detour || (HAS_LIFTS && get_lift_ticket(me.index) != 0u) || region_at(map_cell(footing(me.position))) == NO_REGION {
        return DetourLook();
    }
    let weight = congestion_weight(0u, me, Subject(), stream_key(me.key, STREAM_OUTCOME, clock.tick));
    if weight.fault {
        tally_for(me, fault_counter(rules.congestion_weight_faults));
    }
    var look = DetourLook();
    look.thinker = n;
    look.goal = select(TO_SPOT, TO_AREA, rule.aim == TARGET_AREA) | me.mind.subject;
    look.weight = clamp(weight.value, 0.0, 100.0) * misjudgement(me);
    look.routes = u32(weight.value > 0.0 || me.mind.via != 0u);
    return look;
}

/// Rehearses the look's next route. After the present route comes the plain one, if that is another.
fn try_route(look: DetourLook) -> Trial {
    let me = load_thinker(look.thinker);
    use_profile(me.mind.profile);
    var via = select(0u, me.mind.via, look.tried == 0u);
    if look.tried > u32(me.mind.via != 0u) {
        via = draw_via(me, mix_in(stream_key(me.key, STREAM_DETOUR, clock.tick), look.tried), look.furthest);
        if via == 0u {
            return Trial();
        }
    }
    let route = route_by(me, via, look.goal);
    let delay = look.weight * route.delay;
    let doubted = DOUBT * delay + select(LEAST_SAVING, 0.0, via == 0u);
    return Trial(true, via, route.length + select(doubted, delay, look.tried == 0u), delay);
}

fn after_trial(before: DetourLook, trial: Trial) -> DetourLook {
    var look = before;
    if look.tried == 0u || (trial.is_found && trial.cost < look.least) {
        look.best = trial.via;
        look.least = trial.cost;
    }
    if look.tried == 0u {
        look.furthest = clamp(trial.delay, WORTH_A_LOOK, FURTHEST_VIA);
        look.routes = u32(min(2.0 + trial.delay / WORTH_A_LOOK, MOST_ROUTES));
    }
    look.tried++;
    if trial.is_found && trial.via == 0u && look.best == 0u && trial.delay < WORTH_A_LOOK {
        look.routes = look.tried;
    }
    return look;
}

/// How many routes the workgroup's agents have asked for in this round, and a copy that all lanes can branch on.
var<workgroup> routes_asked: atomic<u32>;
var<workgroup> all_asked: u32;
/// The route that each lane is to rehearse, and then what it found.
var<workgroup> jobs: array<DetourLook, WORKGROUP>;
var<workgroup> trials: array<Trial, WORKGROUP>;

/// A rehearsal is a long chain of loads, and on a GPU the pass lasts as long as the longest chain. So the routes that
/// remain are dealt out to the whole workgroup, round after round. Each agent still weighs its own in order.
fn finish_together(begun: DetourLook, lane: u32) -> DetourLook {
    var look = begun;
    loop {
        if lane == 0u {
            atomicStore(&routes_asked, 0u);
        }
        workgroupBarrier();
        let first = min(atomicAdd(&routes_asked, look.routes - look.tried), WORKGROUP);
        let end = min(first + look.routes - look.tried, WORKGROUP);
        for (var job = first; job < end; job++) {
            jobs[job] = look;
            jobs[job].tried += job - first;
        }
        workgroupBarrier();
        if lane == 0u {
            all_asked = atomicLoad(&routes_asked);
        }
        let busy = workgroupUniformLoad(&all_asked);
        if busy == 0u {
            break;
        }
        if lane < busy {
            trials[lane] = try_route(jobs[lane]);
        }
        workgroupBarrier();
        for (var job = first; job < end && look.tried < look.routes; job++) {
            look = after_trial(look, trials[job]);
        }
    }
    return look;
}

@compute @workgroup_size(WORKGROUP)
fn avoid_crowds(thread: Thread) {
    var look = begin_look(thread_index(thread));
    if FINE_THREADS {
        look = finish_together(look, thread.local.x);
    } else {
        while look.tried < look.routes {
            look = after_trial(look, try_route(look));
        }
    }
    if look.tried > 0u {
        set_via(index_of_thinker(look.thinker), look.best);
    }
}
