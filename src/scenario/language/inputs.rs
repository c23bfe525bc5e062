//! What a name in a formula can stand for.

use crate::formula::{self, Type};

pub(crate) type Formula = formula::Formula<Input>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Who {
    Me,
    Other,
}

/// Whom a response is directed at, or a memory is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Toward {
    Everyone,
    /// The other agent of the pair: `other` for the agent's own response, and `me` for the partner's.
    Partner,
    Actor(u32),
}

/// What can be read of any agent's mind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Attribute {
    Column(usize),
    /// Whether these bits of a column hold this number, as when the agent is in a certain group.
    Is {
        column: usize,
        mask: u32,
        number: u32,
    },
    /// Whether a column holds one of the numbers that have a bit here, as when the agent is in a set of groups.
    Among {
        column: usize,
        numbers: u32,
    },
    /// Whether the agent knows of this signal.
    Knows(usize),
    /// The seconds since this signal was made.
    Age(usize),
}

impl Attribute {
    pub fn is(column: usize, number: u32) -> Self {
        Self::Is { column, mask: u32::MAX, number }
    }
}

/// What an agent can have a belief about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fact {
    Variable(usize),
    Queue,
    Users,
}

impl Fact {
    /// The input that reads what is really so.
    pub fn truth(self) -> Input {
        match self {
            Self::Variable(n) => Input::Spot(n),
            Self::Queue => Input::Queue,
            Self::Users => Input::Users,
        }
    }
}

/// A name that a layer gives to an expression in WGSL.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Term {
    pub name: &'static str,
    pub kind: Type,
    pub wgsl: &'static str,
    is_of_partner: bool,
}

impl Term {
    /// The expression can read the `Agent` called `me`.
    pub const fn of_agent(name: &'static str, kind: Type, wgsl: &'static str) -> Self {
        Self { name, kind, wgsl, is_of_partner: false }
    }

    /// The expression can also read the `Subject` called `it`, which is the agent's partner.
    pub const fn of_partner(name: &'static str, kind: Type, wgsl: &'static str) -> Self {
        Self { name, kind, wgsl, is_of_partner: true }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    // Inputs about the run.
    Parameter(usize),
    World(usize),
    /// Whether a door is open, or a place is built. It holds the index of that variable of the world.
    Switch(usize),
    Time,
    Hour,
    Day,
    // Inputs about an agent.
    Term(&'static Term),
    Of(Who, Attribute),
    Id(Who),
    Nobody,
    /// The actor with this id.
    Actor(u32),
    /// The utility of an option, which is numbered across all decisions.
    Worth(usize),
    /// With `is_level`, a response's randomly drawn level from 0 to 4.
    /// Otherwise the inclination behind it, from 0 to 1.
    Response {
        who: Who,
        kind: usize,
        toward: Toward,
        is_level: bool,
    },
    X,
    Y,
    Z,
    Speed,
    DesiredEnergy,
    Nearby,
    SignalDistance(usize),
    Party,
    /// The threshold of the nth kind of episode.
    Threshold(usize),
    /// The latest event of this kind that the agent remembers about someone. `part` is a field of the shaders'
    /// `Recollection`.
    Recollection {
        kind: usize,
        about: Toward,
        part: &'static str,
    },
    // Inputs about the formula's subject.
    Distance,
    Route,
    Ahead,
    Spot(usize),
    Queue,
    Users,
    Waited,
    /// The spot's number among those of this place.
    SpotNumber(usize),
    /// A value in one of the agent's ledgers.
    Opinion {
        ledger: usize,
        value: usize,
    },
    /// The same, until the agent is at the spot. Then it is the fact itself.
    Belief {
        ledger: usize,
        value: usize,
        fact: Fact,
    },
    BeliefAge(usize),
    /// A variable of the piece that the action goes to.
    Thing {
        kind: usize,
        variable: usize,
    },
    ThingAge(usize),
    Perception(Who),
    Known,
    Tie(usize),
    TieVariable(usize),
    OtherBusy,
    OtherSeeksMe,
    Hops,
    Best,
    /// How much of the nth emotion the agent remembers feeling about the other.
    Memory(usize),
}

impl Input {
    /// Whether the input reads state of the other agent that a transaction could change.
    pub fn reads_other(self) -> bool {
        matches!(self, Self::Of(Who::Other, _) | Self::Perception(Who::Other) | Self::Response { who: Who::Other, .. })
    }

    /// The same for a spot or a piece.
    pub fn reads_spot(self) -> bool {
        matches!(
            self,
            Self::Spot(_) | Self::Queue | Self::Users | Self::Belief { .. } | Self::Thing { .. } | Self::ThingAge(_)
        )
    }

    /// Whether the input can differ between the targets of one action.
    pub fn depends_on_target(self) -> bool {
        use Input::*;
        self.reads_other()
            || self.reads_spot()
            || matches!(
                self,
                Id(Who::Other)
                    | Distance
                    | Route
                    | Ahead
                    | Waited
                    | SpotNumber(_)
                    | Opinion { .. }
                    | BeliefAge(_)
                    | Perception(_)
                    | Known
                    | Tie(_)
                    | TieVariable(_)
                    | OtherBusy
                    | OtherSeeksMe
                    | Term(&self::Term { is_of_partner: true, .. })
                    | Hops
                    | Best
                    | Memory(_)
                    | Response { toward: Toward::Partner, .. }
                    | Recollection { about: Toward::Partner, .. }
            )
    }
}
