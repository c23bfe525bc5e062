//! The findings of the furthest moment that has been looked at. They are gathered on another thread, now and then.

use std::{
    thread::JoinHandle,
    time::{Duration, Instant},
};

use glam::Vec3;

use super::spoken;
use crate::{
    error::Result,
    render::{Framing, Orbit},
    scenario::{FINDING_KINDS, NOWHERE, Scenario},
    sim::{Finding, Simulation, findings::Inquirer},
    viewer::{Pace, Session, camera::Lens},
};

/// The least real time from one inquiry to the next while the run goes on. It is also at least `LAZINESS` times as long
/// as the last one took.
const REST: Duration = Duration::from_secs(1);
const LAZINESS: u32 = 15;
/// How long a paused run must have stood still for an inquiry, so that stepping and dragging start none.
const SETTLING: Duration = Duration::from_millis(200);
/// With more agents than this, the census of traits takes a software adapter as long as a few ticks. It then waits for
/// a pause, with the list in view or the scenario at its end.
const FEW: u64 = 5_000;
/// These say that something has not happened, which means little before the scenario's end.
const PREMATURE: [&str; 3] = ["dead_action", "dominant_action", "inert_trait"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    Flaw,
    Premature,
    Intended,
}

struct Inquiry {
    ticks: u32,
    with_traits: bool,
    /// Whether the moment that it is about has been dropped.
    is_void: bool,
    began: Instant,
    thread: JoinHandle<Result<Vec<Finding>>>,
}

/// The finding that the user last went to.
pub(super) struct Visit {
    pub title: String,
    /// Its place in the list, among those with that title.
    pub nth: usize,
    pub ticks: u32,
    /// In the plan, with a height.
    pub point: Option<Vec3>,
}

pub(in crate::viewer) struct Findings {
    /// In the order of a summary.
    pub(super) all: Vec<Finding>,
    /// The tick that they are of.
    pub(super) ticks: u32,
    pub(super) visit: Option<Visit>,
    /// None if the scenario has turned findings off.
    inquirer: Option<Inquirer>,
    inquiry: Option<Inquiry>,
    /// Whether the list has been shown since the last refresh.
    pub(super) is_in_view: bool,
    /// Whether the last inquiry had the census of traits. None if the run has been changed since.
    had_traits: Option<bool>,
    rests_until: Instant,
    moved_at: Instant,
}

impl Findings {
    pub fn new(simulation: &Simulation) -> Result<Self> {
        Ok(Self {
            all: Vec::new(),
            ticks: simulation.ticks(),
            visit: None,
            inquirer: simulation.scenario.thresholds.is_on.then(|| Inquirer::new(simulation)).transpose()?,
            inquiry: None,
            is_in_view: false,
            had_traits: None,
            rests_until: Instant::now(),
            moved_at: Instant::now(),
        })
    }

    /// Takes the result of an inquiry that has finished, and starts another if one is due.
    pub fn refresh(&mut self, simulation: &Simulation, is_at_rest: bool) -> Result<()> {
        if let Some(inquiry) = self.inquiry.take_if(|inquiry| inquiry.thread.is_finished()) {
            self.conclude(inquiry)?;
        }
        let (now, ticks) = (Instant::now(), simulation.ticks());
        if !is_at_rest {
            self.moved_at = now;
        }
        let is_wanted = std::mem::take(&mut self.is_in_view) || ticks >= simulation.scenario.ticks();
        let is_cheap = !simulation.gpu.adapter.software || simulation.scenario.agents() <= FEW;
        let with_traits = is_cheap || (is_at_rest && is_wanted);
        let is_due = match is_at_rest {
            true => now >= self.moved_at + SETTLING && (ticks, Some(with_traits)) > (self.ticks, self.had_traits),
            false => now >= self.rests_until && ticks > self.ticks && !simulation.is_mid_tick(),
        };
        if let Some(inquirer) = self.inquirer.as_mut().filter(|_| is_due && self.inquiry.is_none()) {
            let thread = std::thread::spawn(inquirer.begin(simulation, with_traits)?);
            self.inquiry = Some(Inquiry { ticks, with_traits, is_void: false, began: now, thread });
            self.had_traits = Some(with_traits);
        }
        Ok(())
    }

    fn conclude(&mut self, Inquiry { ticks, with_traits, is_void, began, thread }: Inquiry) -> Result<()> {
        let mut found = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        self.rests_until = began + REST.max(LAZINESS * began.elapsed());
        if is_void {
            return Ok(());
        }
        if !with_traits {
            found.extend(self.all.drain(..).filter(|old| Inquirer::OF_TRAITS.contains(&old.kind.as_str())));
            found.sort_by_key(|finding| FINDING_KINDS.iter().position(|&kind| kind == finding.kind));
        }
        (self.all, self.ticks) = (found, ticks);
        Ok(())
    }

    /// Call when the run has been changed at this tick.
    pub fn drop_future(&mut self, now: u32) {
        self.inquiry.iter_mut().for_each(|inquiry| inquiry.is_void |= inquiry.ticks > now);
        if self.ticks > now {
            (self.all, self.ticks, self.visit) = (Vec::new(), now, None);
        }
        (self.had_traits, self.moved_at) = (None, Instant::now());
    }

    /// The findings of one standing, each with its place in `all`.
    pub(super) fn of(&self, scenario: &Scenario, standing: Standing) -> impl Iterator<Item = (usize, &Finding)> {
        let is_early = self.ticks < scenario.ticks();
        let standing_of = move |finding: &Finding| match finding.intended {
            Some(_) => Standing::Intended,
            None if is_early && PREMATURE.contains(&finding.kind.as_str()) => Standing::Premature,
            None => Standing::Flaw,
        };
        self.all.iter().enumerate().filter(move |finding| standing_of(finding.1) == standing)
    }

    /// How many earlier findings have the same kind and subject as this one.
    fn namesakes_before(&self, n: usize) -> usize {
        self.all[..n].iter().filter(|it| (&it.kind, &it.subject) == (&self.all[n].kind, &self.all[n].subject)).count()
    }

    pub(super) fn is_visited(&self, n: usize) -> bool {
        self.visit.as_ref().is_some_and(|it| it.title == title(&self.all[n]) && it.nth == self.namesakes_before(n))
    }
}

impl Drop for Findings {
    /// The thread must not be using the GPU when the program ends.
    fn drop(&mut self) {
        self.inquiry.take().into_iter().for_each(|inquiry| drop(inquiry.thread.join()));
    }
}

/// As in "Dead action: flee".
pub(super) fn title(finding: &Finding) -> String {
    let kind = spoken(&finding.kind);
    if finding.subject == NOWHERE { kind } else { format!("{kind}: {}", finding.subject) }
}

/// Goes to the place and the moment of the nth finding, and selects its first example. Or goes to the one that is given.
pub(super) fn visit(session: &mut Session, pace: &mut Pace, lens: &mut Lens, n: usize, example: Option<usize>) {
    /// The ground that the view shows, in metres.
    const ACROSS: f32 = 30.0;
    let (scenario, finding) = (&session.simulation.scenario, &session.findings.all[n]);
    let (world, agent) = (&scenario.world, finding.examples.get(example.unwrap_or(0)));
    let (time, position, z) = match agent.filter(|_| example.is_some()) {
        Some(agent) => (agent.time, agent.position, agent.z),
        None => (finding.time, finding.position, finding.z),
    };
    let (centre, z) = (position.map(glam::DVec2::from), z.map(|z| z as f32));
    let ticks = scenario.ticks_in(time).max(session.first_tick());
    pace.run_to(ticks);
    if centre.is_some() || agent.is_some() {
        let orbit = Orbit { cut: z.map_or(lens.orbit.cut, |z| z + Orbit::HEADROOM), ..lens.orbit };
        let zoom = (world.plan_size().max_element() / ACROSS).max(1.0);
        lens.frame(&Framing { centre, zoom, orbit, ..Framing::default() }, world);
        // Some counts are made where the position is not known, and then the agent shows the way.
        lens.follows = centre.is_none();
    }
    let point = centre.map(|centre| (centre - world.origin).as_vec2().extend(z.unwrap_or(0.0)));
    let visit = Visit { title: title(finding), nth: session.findings.namesakes_before(n), ticks, point };
    if let Some((copy, id)) = agent.map(|agent| (agent.copy, agent.agent)) {
        if copy != session.copy {
            session.show_copy(copy);
        }
        session.watched.select(Some(id));
    }
    session.findings.visit = Some(visit);
}
