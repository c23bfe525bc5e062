// What the mind's passes and compiled formulas know of an agent and of what it acts on.
// `Mind`, `Published` and `Parameters` are generated from the table of columns.

struct Due {
    count: u32,
    thinkers: array<Thinker>,
}

@group(0) @binding(8) var<storage, read_write> minds: array<vec4u>;
@group(0) @binding(9) var<storage, read_write> published: array<Published>;
@group(0) @binding(10) var<storage, read_write> due: Due;
/// The bodies after this tick's move, in the slots that they were sorted into.
@group(0) @binding(11) var<storage, read_write> moved: array<Body>;

const NO_ACTION = 0xffffu;

// A published status: the partner's id, or NO_PARTNER, and flags.
const NO_PARTNER = 0x00ffffffu;
const STATUS_BUSY = 0x01000000u;
const STATUS_GONE = 0x02000000u;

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
fn load_agent(slot: u32, index: u32, nearby: f32) -> Agent {
    var copy = 0u;
    if MANY_COPIES {
        copy = moved[slot].copy;
    }
    let id = index - index_of(copy, 0u);
    return Agent(slot, index, copy, id, agent_key(copy, id), moved[slot].position, nearby, load_mind(index), load_parameters(copy));
}

fn load_thinker(n: u32) -> Agent {
    return load_agent(due.thinkers[n].slot, due.thinkers[n].index, due.thinkers[n].nearby);
}

fn has_left(mind: Mind) -> bool {
    return HAS_EXITS && mind.left_at != NONE;
}

fn is_present_in(slot: u32, copy: u32) -> bool {
    return (!MANY_COPIES || moved[slot].copy == copy) && (!HAS_EXITS || (moved[slot].goal & GONE) == 0u);
}

/// In seconds.
const STUCK_AFTER = 20.0;

/// For use between ticks.
fn is_stuck(goal: u32, mind: Mind) -> bool {
    return is_walking(goal) && f32(clock.tick - 1u - mind.mark_at) * config.dt >= STUCK_AFTER;
}

fn includes(groups: u32, mind: Mind) -> bool {
    return ((groups >> mind.group) & 1u) == 1u;
}

/// The spot, area or other agent that an action or event is about.
struct Subject {
    id: u32,
    distance: f32,
    perception: f32,
    known: bool,
    other: Published,
}

fn somewhere(id: u32, distance: f32) -> Subject {
    var it = Subject();
    it.id = id;
    it.distance = distance;
    return it;
}

fn spot_subject(me: Agent, spot: u32) -> Subject {
    return somewhere(spot, distance(me.position, load_spot(spot).position));
}

fn area_subject(me: Agent, place: u32) -> Subject {
    return somewhere(place, distance(me.position, nearest_in(place_rect(place), me.position, 0.0)));
}

/// The subject of the action that the agent is on. A partner is where it was at its own last think.
fn current_subject(me: Agent, aim: u32) -> Subject {
    let id = me.mind.subject;
    var it = somewhere(id, 0.0);
    if HAS_PARTNERS && aim == TARGET_NEIGHBOUR {
        let other = published[index_of(me.copy, id)];
        let record = tie_record(ties[me.index], id);
        let perception = perception_in(select(NEUTRAL, record, record != 0u));
        it = Subject(id, distance(me.position, vec2f(other.x, other.y)), perception, record != 0u, other);
    } else if aim == TARGET_AREA {
        it = area_subject(me, id);
    } else if aim != TARGET_HERE {
        it = spot_subject(me, id);
    }
    return it;
}

fn seeks_me(me: Agent, it: Subject) -> bool {
    return (it.other.status & NO_PARTNER) == me.id;
}

fn is_busy(me: Agent, it: Subject) -> bool {
    return (it.other.status & STATUS_BUSY) != 0u && !seeks_me(me, it);
}

/// What an action's formulas say of one subject, before it is chosen.
struct Offer {
    allowed: bool,
    score: f32,
    seconds: f32,
    /// Paige's pleasantness and energy factors.
    factors: vec2f,
    fault: bool,
}

/// What an action or an event does to a mind.
struct Outcome {
    mind: Mind,
    factors: vec2f,
    fault: bool,
}

struct Verdict {
    holds: bool,
    fault: bool,
}
