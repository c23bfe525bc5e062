// The agent as the thinking passes and compiled formulas see it.
// `Mind` and `Parameters` are generated from the table of columns.
//
// A pass may read another agent's mind only if it writes none of those columns itself, or has claimed that agent.
// Imports: generated/mind, lib/atomics, lib/common, lib/destination, lib/records, lib/thinker, stats/tallies

struct Due {
    count: u32,
    thinkers: array<Thinker>,
}

/// What other agents may read of an agent: its position and state at its last think.
struct Published {
    x: f32,
    y: f32,
    /// The partner's id or NO_PARTNER, then STATUS_ flags, then from STATUS_VIVID up how expressive the agent is.
    status: u32,
    /// See `pack_shown`.
    feeling: u32,
}

@group(0) @binding(8) var<storage, read_write> minds: array<vec4u>;
/// Every agent's `Published` record, followed by the part of each mind that does not fit in `minds`.
@group(0) @binding(9) var<storage, read_write> minds_upper: array<vec4u>;
@group(0) @binding(10) var<storage, read_write> due: Due;
/// The bodies after this tick's move, in the slots that they were sorted into.
@group(0) @binding(11) var<storage, read_write> moved: array<Body>;

const STATUS_BUSY = 0x01000000u;
const STATUS_VIVID = 0x04000000u;
/// The value of an agent-valued variable that refers to no agent.
const NOBODY = -1.0;

struct Agent {
    slot: u32,
    index: u32,
    copy: u32,
    id: u32,
    key: u32,
    position: vec2f,
    nearby: f32,
    mind: Mind,
    parameters: Parameters,
}

/// Loads everything; the compiler drops what a pass does not use.
fn agent_at(slot: u32, index: u32, copy: u32, position: vec2f, nearby: f32) -> Agent {
    let id = index - index_of(copy, 0u);
    return Agent(slot, index, copy, id, agent_key(copy, id), position, nearby, load_mind(index), load_parameters(copy));
}

fn load_agent(slot: u32, index: u32, nearby: f32) -> Agent {
    return agent_at(slot, index, copy_or_first(moved[slot].copy), moved[slot].position, nearby);
}

fn copy_of(index: u32) -> u32 {
    return select(0u, index / config.agents, MANY_COPIES);
}

fn slot_of_thinker(n: u32) -> u32 {
    return due.thinkers[n].who.x;
}

fn index_of_thinker(n: u32) -> u32 {
    return due.thinkers[n].who.y;
}

fn load_thinker(n: u32) -> Agent {
    let who = due.thinkers[n].who;
    return agent_at(who.x, who.y, copy_of(who.y), bitcast<vec2f>(who.zw), due.thinkers[n].nearby);
}

/// A dummy agent for the formulas of a spot or of the world. `number` gives it a random key that no real agent has.
fn nobody_in(copy: u32, number: u32) -> Agent {
    var me = Agent();
    me.copy = copy;
    me.key = agent_key(copy, ~number);
    me.parameters = load_parameters(copy);
    return me;
}

fn tally_for(me: Agent, counter: u32) {
    tally(counter, me.index, me.slot);
}

fn has_left(mind: Mind) -> bool {
    return mind.stage == STAGE_LEFT;
}

fn is_present_in(slot: u32, copy: u32) -> bool {
    return (!MANY_COPIES || moved[slot].copy == copy) && (moved[slot].goal & GONE) == 0u;
}

/// In seconds.
const STUCK_AFTER = 20.0;

/// Call this between ticks: it assumes that the clock has already advanced.
fn is_stuck(goal: u32, mind: Mind) -> bool {
    let since = f32(clock.tick - 1u - mind.mark_at) * config.dt;
    return is_walking(goal) && mind.stage == STAGE_WALKING && since >= STUCK_AFTER;
}

fn includes(groups: u32, mind: Mind) -> bool {
    return ((groups >> mind.group) & 1u) == 1u;
}

fn has_flag(rule: ActionRule, flag: u32) -> bool {
    return (rule.flags & flag) != 0u;
}

fn is_at_spot(aim: u32) -> bool {
    return GOES_TO_SPOTS && aim >= TARGET_SPOTS && aim <= TARGET_WAYPOINT;
}

fn is_at_waypoint(aim: u32) -> bool {
    return HAS_WAYPOINTS && aim == TARGET_WAYPOINT;
}

fn is_with_agent(aim: u32) -> bool {
    return HAS_PARTNERS && aim >= TARGET_NEIGHBOUR;
}

/// Whether the agent is host or guest in an action that needed consent.
fn is_held(mind: Mind) -> bool {
    return ASKS && (mind.stage == STAGE_HOST || mind.stage == STAGE_GUEST);
}

fn is_in_queue(mind: Mind) -> bool {
    return HAS_QUEUES && (mind.stage == STAGE_QUEUED || mind.stage == STAGE_SERVED);
}

/// An agent's `stand` is 0 when an action or a service starts. Below RIDING, `movement/queueing` and
/// `movement/spread_out` say what it holds. A rider has RIDING + its seat, and ALIGHTED from when it is let off.
const SETTLED = 1u;
const RIDING = 512u;
const ALIGHTED = 1023u;

/// From boarding until the action has completed. Nothing interrupts a rider.
fn is_riding(mind: Mind) -> bool {
    return TAKES_BATCHES && mind.stand >= RIDING && mind.action != NO_ACTION && !is_held(mind);
}

fn set_doing(index: u32, action: u32, stage: u32) {
    var mind = Mind();
    mind.action = action;
    mind.stage = stage;
    store_stage(index, mind);
}

fn set_free(index: u32) {
    set_doing(index, NO_ACTION, STAGE_DOING);
    set_free_at(index, clock.tick);
}

fn begin_service(index: u32, mind: Mind, ticks_waited: u32) {
    set_stage(index, STAGE_SERVED);
    set_rank(index, 0u);
    set_stand(index, 0u);
    set_ends(index, clock.tick + mind.ends);
    set_mark_at(index, ticks_waited);
}

/// Flags the spot's queue as changed, so that `update_spots` removes the agent from it.
fn leave_queue(me: Agent) {
    if is_in_queue(me.mind) {
        atomicOr(&atomics[spot_record(me.copy, me.mind.subject) + RECORD_CHANGED], 1u);
    }
}

/// Takes an agent out of the world. Its action must have ended already. The next sort drops its body.
fn depart(me: Agent, tick: u32) {
    set_stage(me.index, STAGE_LEFT);
    set_ends(me.index, tick);
    set_mark_x(me.index, me.position.x);
    set_mark_y(me.index, me.position.y);
    set_subject(me.index, bitcast<u32>(moved[me.slot].walked));
    moved[me.slot].goal |= GONE;
    if HAS_PARTNERS {
        publish(me.index, me.position, NO_PARTNER | STATUS_GONE, 0u);
    }
}

fn published(index: u32) -> Published {
    let words = minds_upper[index];
    return Published(bitcast<f32>(words.x), bitcast<f32>(words.y), words.z, words.w);
}

fn publish(index: u32, position: vec2f, status: u32, feeling: u32) {
    minds_upper[index] = vec4u(bitcast<vec2u>(position), status, feeling);
}

fn published_position(index: u32) -> vec2f {
    let record = published(index);
    return vec2f(record.x, record.y);
}

/// Packs a world position into two unorm16.
fn pack_point(point: vec2f) -> u32 {
    // All ones would be taken for NONE.
    return min(pack2x16unorm(point / config.size), NONE - 1u);
}

fn point_in(word: u32) -> vec2f {
    return unpack2x16unorm(word) * config.size;
}

/// A choice's random key stays the same until the agent is next free, or it would change its mind at every think.
fn choice_key(me: Agent, subject: u32) -> u32 {
    return mix_in(stream_key(me.key, STREAM_CHOICE, me.mind.free_at), subject);
}

/// Gives the body its free speed and its personal space.
fn set_walk(me: Agent, speed: f32) {
    let impatience = moved[me.slot].drive & 0xffff0000u & ~PERSONAL_SPACE;
    let free_speed = pack2x16unorm(vec2f(speed / MAX_SPEED, 0.0)) & ~PROFILE;
    moved[me.slot].drive = impatience | (me.mind.personal_space << 16u) | free_speed | me.mind.profile;
}

/// For when the regions' numbers have changed. A body that was heading for a region stands until the agent next thinks.
fn forget_route(me: Agent) {
    set_planned(me.index, NONE);
    set_via(me.index, 0u);
    if (moved[me.slot].goal & ROUGH) != 0u {
        moved[me.slot].goal = NO_GOAL;
    } else {
        forget_hop(me.slot);
    }
}

/// For a body that has been put down somewhere else. Its next move looks up a hop from there.
fn forget_hop(slot: u32) {
    let holds_region = (moved[slot].goal & GOAL_KIND) != TO_POINT && (moved[slot].goal & BY_DOORS) == 0u;
    moved[slot].hop = select(moved[slot].hop, NONE, holds_region);
}

/// Stores a point in the body, and returns the goal word for walking straight to it.
fn aim_at(slot: u32, point: vec2f) -> u32 {
    moved[slot].hop = bitcast<u32>(point.x);
    moved[slot].hop_rank = bitcast<u32>(point.y);
    return TO_POINT;
}

/// Whether the agent is walking along a drawn line to the tail of its queue.
fn is_on_line(mind: Mind) -> bool {
    return HAS_QUEUE_LINES && mind.stage == STAGE_WALKING && mind.stand != 0u;
}
