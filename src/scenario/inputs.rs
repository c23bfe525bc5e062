//! What a name in a formula can stand for.

use crate::formula;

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
pub(crate) enum Trait {
    Column(usize),
    InGroup(usize),
    Doing(usize),
    InRoom(usize),
    /// Each by its number plus one, with 0 for none.
    Episode(usize),
    Goal(usize),
    Node(usize),
    /// By a decision's column, and which of its options.
    Chose(usize, usize),
    /// Of a kind of signal.
    Knows(usize),
    Age(usize),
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
    Of(Who, Trait),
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
    Unnoticed,
    Visited,
    SinceDiscovery,
    Bored,
    /// Of the nth kind of episode.
    Threshold(usize),
    Threatened,
    ThreatDistance,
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
    Met,
    Unshared,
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
                    | Met
                    | Unshared
                    | Hops
                    | Best
                    | Memory(_)
                    | Response { toward: Toward::Partner, .. }
            )
    }
}
