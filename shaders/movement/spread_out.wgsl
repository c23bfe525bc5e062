// Walks each agent that has reached a wide spot on to a point of its own, so that the spot's users spread over it and do
// not stand in a ring. The agent's `stand` counts down the thinks that it has left to get there, since others may be in
// the way. It runs over the thinkers that `act` has listed.
// Reads: the map, ties. Writes: the agent's own `stand` and goal.
// Imports: generated/mind, generated/rules, lib/agent, lib/atomics, lib/common, lib/destination, lib/records
// Imports: lib/ties, spatial/lines, spatial/map, spatial/sheets, spatial/stations

/// Where nobody queues, `stand` has only eight bits.
const MOST_THINKS = 255u;
/// In metres: how far the members of a party stand from its middle.
const HUDDLE = 0.9;
/// In metres. An agent that is further than this outside a spot has met a full one, and stays where it is.
const LATECOMER = 1.0;
const POINTS_TRIED = 6u;

fn in_disc(key: u32, radius: f32) -> vec2f {
    let angle = 6.2831853 * uniform_draw(key);
    return radius * sqrt(uniform_draw(mix_in(key, 1u))) * vec2f(cos(angle), sin(angle));
}

/// A point of the spot that the agent can walk straight to, or else its own position. The draws depend only on the agent
/// and the spot, so one who uses a spot twice in a row stays where it is. A party draws as its lowest id does.
fn own_point(me: Agent, spot: Spot) -> vec2f {
    let rule = rules.actions[me.mind.action];
    var first = me.id;
    var huddle = 0.0;
    if HAS_PARTIES && has_flag(rule, RULE_TOGETHER) {
        let mate = tied_in(me.index, rule.ties).low.x;
        first = min(first, mate);
        huddle = select(min(HUDDLE, spot.radius - RADIUS), 0.0, mate == NONE);
    }
    let centre = beside(me.position, spot.position);
    for (var n = 0u; n < POINTS_TRIED; n++) {
        let draw = mix_in(me.mind.subject, n);
        let point = centre + in_disc(stream_key(agent_key(me.copy, first), STREAM_SPREAD, draw), spot.radius - RADIUS - huddle)
            + in_disc(stream_key(me.key, STREAM_SPREAD, ~draw), huddle);
        if all(point > vec2f(RADIUS)) && all(point < config.size - RADIUS) && block_at(point).sheet == block_at(me.position).sheet
            && (!HAS_WALLS || (wall_at(point).distance > RADIUS && can_walk_straight(footing(me.position), point))) {
            return settled(point);
        }
    }
    return me.position;
}

/// The thinks that the agent gets for its walk, plus one. It is SETTLED if the agent need not move.
fn set_out(me: Agent) -> u32 {
    let spot = load_spot(me.mind.subject);
    let is_outside = distance_between(me.position, spot.position) > spot.radius + LATECOMER;
    if spot.radius < WIDE_SPOT || is_outside || seats_at(spot_word(me.mind.subject, SPOT_PLACE)) > 0u {
        return SETTLED;
    }
    let point = own_point(me, spot);
    let away = distance_between(me.position, point);
    if away < min(0.3 * spot.radius, 0.8) {
        return SETTLED;
    }
    moved[me.slot].goal = aim_at(me.slot, point) | DIRECT;
    let speed = max(unpack2x16unorm(moved[me.slot].drive).x * MAX_SPEED, 0.1);
    return min(SETTLED + 1u + u32((1.0 + 1.5 * away / speed) / (f32(THINK_TICKS) * config.dt)), MOST_THINKS);
}

@compute @workgroup_size(WORKGROUP)
fn spread_out(thread: Thread) {
    let n = item_for(thread, WORKGROUP, shortlist(AT_SPOTS));
    if n == NONE {
        return;
    }
    let me = load_thinker(n);
    if is_riding(me.mind) {
        return;
    }
    use_profile(me.mind.profile);
    if me.mind.stand == 0u {
        set_stand(me.index, set_out(me));
        return;
    }
    let stand = select(SETTLED, me.mind.stand - 1u, is_walking(moved[me.slot].goal));
    set_stand(me.index, stand);
    if stand == SETTLED {
        // Those who come later, and are stopped by this agent, have arrived too.
        moved[me.slot].goal = TO_SPOT | me.mind.subject | ARRIVED;
        moved[me.slot].hop = NONE;
    }
}
