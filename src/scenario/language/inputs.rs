//! What a name in a formula can stand for.

use crate::formula::{self, Type};

pub(crate) type Formula = formula::Formula<Input>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Who {
    Me,
    Other,
}

/// Whom a response is to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Toward {
    Everyone,
    /// The other of the two.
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
    /// Of a kind of signal.
    Knows(usize),
    Age(usize),
}

impl Attribute {
    pub fn is(column: usize, number: u32) -> Self {
        Self::Is { column, mask: u32::MAX, number }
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

    /// It can also read the `Subject` called `it`, which is the agent's partner.
    pub const fn of_partner(name: &'static str, kind: Type, wgsl: &'static str) -> Self {
        Self { name, kind, wgsl, is_of_partner: true }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    // Of the run.
    Parameter(usize),
    World(usize),
    /// Of a door, by its variable of the world.
    IsOpen(usize),
    Time,
    Hour,
    Day,
    // Of an agent.
    Term(&'static Term),
    Of(Who, Attribute),
    Id(Who),
    Nobody,
    /// By its id.
    Actor(u32),
    /// Of one of all the decisions' options.
    Worth(usize),
    /// A level from 0 to 4 that is drawn, or else the number from 0 to 1 that it is drawn by.
    Response {
        who: Who,
        kind: usize,
        toward: Toward,
        is_level: bool,
    },
    X,
    Y,
    Speed,
    DesiredEnergy,
    Nearby,
    SignalDistance(usize),
    Party,
    /// Of the nth kind of episode.
    Threshold(usize),
    // Of the subject.
    Distance,
    Route,
    Ahead,
    Spot(usize),
    Queue,
    Users,
    Waited,
    Perception(Who),
    Known,
    Tie(usize),
    TieVariable(usize),
    OtherBusy,
    OtherSeeksMe,
    Hops,
    Best,
    /// Of the nth emotion.
    Memory(usize),
}

impl Input {
    /// Whether it is something of the other agent's that a transaction could change.
    pub fn reads_other(self) -> bool {
        matches!(self, Self::Of(Who::Other, _) | Self::Perception(Who::Other) | Self::Response { who: Who::Other, .. })
    }

    pub fn reads_spot(self) -> bool {
        matches!(self, Self::Spot(_) | Self::Queue | Self::Users)
    }

    /// Whether it can differ between the targets of one action.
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
            )
    }
}
