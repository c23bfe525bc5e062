// Which members of an agent's party are taking an action, and which agents have recently refused the agent's requests.
// Imports: generated/mind, generated/rules, lib/agent, lib/common, lib/records, lib/ties

struct Party {
    size: u32,
    /// The member with the lowest id, and its subject. NONE if the party is empty.
    first: u32,
    subject: u32,
}

const NO_PARTY = Party(0u, NONE, NONE);

fn party_on(me: Agent, action: u32) -> Party {
    var party = NO_PARTY;
    var mates = tied_in(me.index, rules.actions[action].ties);
    for (; mates.low.x != NONE; mates = without_first(mates)) {
        let mate = load_mind(index_of(me.copy, mates.low.x));
        if mate.action == action {
            party.size++;
            party.subject = select(party.subject, mate.subject, party.first == NONE);
            party.first = min(party.first, mates.low.x);
        }
    }
    return party;
}

/// In seconds. Time is cut into spans of this length, and refusals are forgotten at the end of each.
const GRUDGE = 30u;
/// The low bits of `refusals` mark the refusers, by id modulo this, so ids may collide. The rest number the span.
const REFUSERS = 27u;

fn refusals_now(mind: Mind) -> u32 {
    let span = (u32(now()) / GRUDGE) << REFUSERS;
    return select(span, mind.refusals, ((mind.refusals ^ span) >> REFUSERS) == 0u);
}

fn refuser_bit(id: u32) -> u32 {
    return 1u << (id % REFUSERS);
}
