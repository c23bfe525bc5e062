//! What the selected agent did before it was selected: its last decision, its story and its trail.
//!
//! A run records those only for agents that are watched. So a twin of the run is put back to a checkpoint, and replayed up
//! to the present with the agent watched, a little in each frame. The first replay starts just before the decision, so
//! that the decision shows soon. A second then starts earlier, for a longer story.

use std::time::Instant;

use glam::Vec2;

use super::{
    Session, names,
    pace::Pace,
    past::{Checkpoint, Past},
};
use crate::{
    error::{ErrorKind, Result},
    report::story::{Biographer, Line},
    scenario::Working,
    sim::{
        Simulation,
        twin::{TermRecorder, WorkedDecision},
    },
};

/// In seconds: how long a frame spends on the replay, while the run is paused and while it plays.
const BUDGETS: [f64; 2] = [0.04, 0.004];
/// Unless the user asks for more, a story starts as early as can be replayed in this many seconds.
const PATIENCE: f64 = 4.0;
/// With more agents than this, the twin keeps up only while the run is paused.
const FEW: u64 = 5000;

struct Replay {
    twin: Simulation,
    biographer: Biographer,
    /// The tick of the checkpoint that it started from.
    since: u32,
    next_think: u32,
    /// How many of the user's changes the twin has had.
    changes: usize,
    /// The original's count of changes to its map, when the twin was made.
    maps_sent: u64,
    /// The seconds that it has taken so far.
    spent: f64,
}

impl Replay {
    /// In seconds. Until a tick has been timed, it is taken to be too long for a frame.
    fn tick_cost(&self) -> f64 {
        match self.twin.ticks() - self.since {
            0 => f64::INFINITY,
            ticks => self.spent / f64::from(ticks),
        }
    }

    /// Runs towards `goal` for about `budget` seconds. Returns where the agent was at each of its thinks.
    fn run(&mut self, past: &Past, goal: u32, budget: f64) -> Result<Vec<(u32, Vec2)>> {
        let (began, cost, mut footsteps) = (Instant::now(), self.tick_cost(), Vec::new());
        loop {
            let (now, mut stop) = (self.twin.ticks(), goal);
            if !self.twin.is_mid_tick() {
                if now == self.next_think {
                    self.next_think = self.biographer.catch_up(&self.twin)?;
                    footsteps.extend(self.biographer.position().map(|position| (now, position)));
                }
                let changes = &past.changes[..past.applied];
                while let Some(change) = changes.get(self.changes).filter(|change| change.ticks <= now) {
                    (change.apply)(&mut self.twin)?;
                    self.changes += 1;
                }
                stop = changes.get(self.changes).map_or(goal, |change| change.ticks).min(goal).min(self.next_think);
            }
            if now >= goal || began.elapsed().as_secs_f64() > budget {
                self.spent += began.elapsed().as_secs_f64();
                return Ok(footsteps);
            }
            let stepped = if self.twin.is_mid_tick() || cost > budget {
                self.twin.step_kernel().map(drop)
            } else {
                self.twin.step((stop - now).min((budget / cost) as u32).max(1))
            };
            // An event that cannot build ends its tick with an error. The run has shown that one, and gone on.
            if stepped.as_ref().is_err_and(|error| error.kind() == ErrorKind::Gpu || self.twin.ticks() == now) {
                stepped?;
            }
        }
    }
}

/// An agent's story between two ticks.
pub(super) struct Told {
    pub since: u32,
    pub until: u32,
    pub lines: Vec<Line>,
    /// Whether there is a checkpoint from before it starts.
    pub has_earlier: bool,
}

/// What has been found out about one agent.
#[derive(Default)]
pub(super) struct Known {
    pub decision: Option<WorkedDecision>,
    /// The tick of the last decision that a replay has passed.
    decided: u32,
    pub story: Option<Told>,
    /// How much of the replay is done, while one is under way and the run is paused.
    pub progress: Option<f32>,
    /// Whether the agent last decided before the earliest checkpoint.
    pub is_out_of_reach: bool,
    /// Whether a twin did not fit in memory.
    pub lacks_room: bool,
    /// Set it to have the story told from the earliest checkpoint.
    pub wants_all: bool,
    replay: Option<Replay>,
}

pub(super) struct Hindsight {
    recorder: TermRecorder,
    pub known: Known,
}

impl Hindsight {
    pub fn new(simulation: &Simulation) -> Result<Self> {
        Ok(Self { recorder: TermRecorder::new(simulation)?, known: Known::default() })
    }

    pub fn workings(&self, action: usize) -> &[Working] {
        &self.recorder.workings[action]
    }

    /// Starts a replay from a checkpoint, by its tick.
    fn start(&mut self, simulation: &Simulation, past: &Past, (copy, id): (u32, u32), since: u32) -> Result<()> {
        // The old twin's memory is given back first.
        self.known.replay = None;
        let checkpoint = past.checkpoints.iter().find(|checkpoint| checkpoint.mark.ticks == since);
        let Some(&Checkpoint { ref mark, changes }) = checkpoint else { return Ok(()) };
        self.known.lacks_room = !super::memory::has_room_for_twin(simulation);
        if self.known.lacks_room {
            return Ok(());
        }
        let twin = self.recorder.twin(simulation, mark)?;
        // The checkpoint's diary is of whoever was watched then.
        twin.read_diary()?;
        let (biographer, maps_sent) = (Biographer::new(&twin, copy, id)?, simulation.state.maps_sent);
        self.known.replay = Some(Replay { twin, biographer, since, next_think: since, changes, maps_sent, spent: 0.0 });
        Ok(())
    }
}

/// Does a frame's share of the replay. Returns whether there is more to do.
pub(super) fn advance(session: &mut Session, pace: &Pace) -> Result<bool> {
    let is_still = !pace.has_work(session);
    let Session { simulation, past, watched, copy, .. } = session;
    let Some((id, person)) = watched.selected().and_then(|id| Some((id, watched.person(id)?))) else {
        return Ok(false);
    };
    let (now, decided) = (simulation.ticks(), simulation.scenario.columns.named("weighed_at").bits(&person.mind));
    let has_scores = watched.subject(id).is_some_and(|subject| subject.0.decision.is_some());
    let hindsight = &mut watched.hindsight;
    let checkpoints = Vec::from_iter(past.checkpoints.iter().map(|it| it.mark.ticks).filter(|&ticks| ticks <= now));
    let before_decision = checkpoints.iter().copied().rfind(|&ticks| ticks < decided);
    let known = &mut hindsight.known;
    (known.progress, known.is_out_of_reach) = (None, decided > 0 && before_decision.is_none());
    let lacks_terms = before_decision.is_some() && known.decided != decided;
    let plays_along = simulation.plan.agents <= FEW || (lacks_terms && !has_scores && known.decision.is_none());
    let Some(nearest) = before_decision.or(checkpoints.last().copied()) else { return Ok(false) };
    if !is_still && (pace.paused || !plays_along) {
        return Ok(false);
    }

    known.replay.take_if(|replay| {
        let is_far_behind = is_still && lacks_terms && replay.twin.ticks() < nearest;
        is_far_behind || replay.twin.ticks() > now || replay.maps_sent != simulation.state.maps_sent
    });
    if known.replay.is_none() && !known.lacks_room {
        hindsight.start(simulation, past, (*copy, id), nearest)?;
    }
    let Hindsight { recorder, known } = hindsight;
    let Some(replay) = &mut known.replay else { return Ok(false) };
    let footsteps = replay.run(past, now, BUDGETS[usize::from(!is_still)])?;
    let (since, reached) = (replay.since, replay.twin.ticks());
    if lacks_terms && reached >= decided && !replay.twin.is_mid_tick() {
        (known.decision, known.decided) = (recorder.decision(&replay.twin)?, decided);
    }
    let mut earlier = None;
    if reached < now {
        let goal = if lacks_terms && reached < decided { decided } else { now };
        known.progress = is_still.then(|| (reached - since) as f32 / (goal - since) as f32);
    } else {
        if known.story.as_ref().is_none_or(|story| (story.since, story.until) != (since, now)) {
            let lines = replay.biographer.lines(&replay.twin, |id| names::of(&simulation.scenario, id));
            known.story = Some(Told { since, until: now, lines, has_earlier: checkpoints[0] < since });
        }
        // A replay of no ticks says nothing of their cost, so the next starts one checkpoint back.
        let is_cheap = |ticks: u32| f64::from(now - ticks) * replay.tick_cost() <= PATIENCE;
        let mut before = checkpoints.iter().copied().filter(|&ticks| ticks < since);
        earlier = match since == now {
            true => before.next_back(),
            false => before.find(|&ticks| known.wants_all || is_cheap(ticks)),
        };
    }
    if let Some(earlier) = earlier {
        hindsight.start(simulation, past, (*copy, id), earlier)?;
        hindsight.known.progress = is_still.then_some(0.0);
    }
    watched.add_footsteps(id, footsteps, &simulation.scenario);
    Ok(reached < now || earlier.is_some())
}
