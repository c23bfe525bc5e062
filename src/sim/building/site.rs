//! The host's copy of a world that can change, and the history from which that copy can be made again.

use std::{collections::BTreeSet, sync::Arc};

use crate::{
    error::{Error, Result},
    layout::{BufferPlan, MapBuffers},
    progress::Progress,
    scenario::Scenario,
    setup::{Change, Fixtures, Setup},
};

/// Mended routes are not bit for bit those that planning afresh would give. So a run that is resumed or rewound plans
/// for the same fixtures as the first did, and then makes the same changes again.
#[derive(Clone)]
pub(crate) struct History {
    /// The fixtures that the routes were last planned for, and the changes that they have been mended for since.
    pub planned: Arc<Fixtures>,
    pub since: Vec<Change>,
    /// The id of the next obstacle that a program adds.
    pub next_id: u32,
    /// The places that events have built, or that were built at the start.
    pub built: BTreeSet<usize>,
}

pub(crate) struct Site {
    pub setup: Setup,
    pub map: MapBuffers,
    pub history: History,
    /// The fixtures at the start.
    pub first: Arc<Fixtures>,
    /// Whether the routes have been planned afresh since the map was last sent to the GPU.
    pub is_replanned: bool,
    /// Whether an event has ever been refused a change. That leaves no trace in the history.
    pub has_refused: bool,
}

impl History {
    /// Whether two histories of one run are the same, given that one of them led to the other.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.planned, &other.planned) && self.since.len() == other.since.len()
    }
}

impl Site {
    pub fn new(scenario: &Scenario, setup: Setup, map: MapBuffers) -> Self {
        let first = Arc::new(setup.fixtures.clone());
        let built = scenario.buildable().filter(|place| place.1.starts_built == Some(true)).map(|place| place.0);
        let history = History { planned: Arc::clone(&first), since: Vec::new(), next_id: 0, built: built.collect() };
        Self { setup, map, history, first, is_replanned: false, has_refused: false }
    }

    /// Makes changes that take effect together. After an error, only [`go_back_to`](Self::go_back_to) may be called.
    pub fn change(&mut self, scenario: &Scenario, plan: &BufferPlan, changes: &[Change]) -> Result<()> {
        /// These bound the time that resuming takes, and that many changes at once take.
        const MOST_MENDED: usize = 1024;
        const MOST_AT_ONCE: usize = 64;
        let mut is_mended = changes.len() <= MOST_AT_ONCE && self.history.since.len() + changes.len() <= MOST_MENDED;
        for change in changes {
            self.setup.fixtures.apply(change);
            // The regions have no cells under an obstacle that stood when they were made.
            let opens_ground =
                matches!(change, Change::TakeDown { key } if self.history.planned.obstacles.contains_key(key));
            is_mended = is_mended && !opens_ground && self.map.mend(scenario, plan, &mut self.setup, change).is_some();
            self.history.since.push(change.clone());
        }
        if is_mended { Ok(()) } else { self.plan_for(scenario, plan, Arc::new(self.setup.fixtures.clone())) }
    }

    pub fn go_back_to(&mut self, scenario: &Scenario, plan: &BufferPlan, history: &History) -> Result<()> {
        (self.history.next_id, self.history.built) = (history.next_id, history.built.clone());
        self.plan_for(scenario, plan, Arc::clone(&history.planned))?;
        history.since.chunks(1).try_for_each(|change| self.change(scenario, plan, change))
    }

    fn plan_for(&mut self, scenario: &Scenario, plan: &BufferPlan, fixtures: Arc<Fixtures>) -> Result<()> {
        self.setup = self.setup.with(scenario, (*fixtures).clone())?;
        if !self.setup.land().has_ground() {
            return Err(Error::input("the obstacles would leave no ground to stand on").help("make them smaller"));
        }
        self.map = MapBuffers::new(scenario, plan, &self.setup, &Progress::default());
        (self.history.planned, self.history.since, self.is_replanned) = (fixtures, Vec::new(), true);
        Ok(())
    }
}
