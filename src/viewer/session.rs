//! One run, and the viewer's state that lasts only as long as that run.

use glam::Vec2;

use super::{
    names,
    past::{self, Change, Past},
    timeline::{EventLog, Findings},
    watch::Watched,
};
use crate::{
    columns::Feeling,
    error::Result,
    gpu::{Gpu, Timing},
    progress::Progress,
    render::Renderer,
    scenario::{Action, Target},
    sim::{
        Launch, Simulation, Start,
        probe::{Nudge, Probe},
    },
    text::figure,
};

/// The renderer starts with room for this many pixels.
const USUAL_PIXELS: u32 = 1 << 21;

pub(super) struct Session {
    pub simulation: Simulation,
    pub renderer: Renderer,
    pub probe: Probe,
    pub watched: Watched,
    pub past: Past,
    pub events: EventLog,
    pub findings: Findings,
    /// The copy that is shown.
    pub copy: u32,
    /// Counts the changes, and the jumps to a checkpoint.
    edits: u64,
    goal: Option<u32>,
}

/// The tick, the copy and the number of edits: a cache key that changes whenever what is shown may have.
pub(super) type Moment = (u32, u32, u64);

impl Session {
    pub fn new(gpu: Gpu, start: &Start, progress: Progress) -> Result<Self> {
        let mut simulation = start.begin(gpu, &Launch { progress: progress.clone(), ..Launch::default() })?;
        let past = Past::new(&mut simulation, past::BUDGET)?;
        let mut session = Self {
            renderer: Renderer::new(&simulation, USUAL_PIXELS)?,
            probe: Probe::new(&simulation)?,
            watched: Watched::new(&simulation)?,
            past,
            events: EventLog::new(&simulation),
            findings: Findings::new(&simulation)?,
            copy: 0,
            edits: 0,
            goal: None,
            simulation,
        };
        super::warm_up::warm_up(&mut session, &progress).map(|()| session)
    }

    pub fn moment(&self) -> Moment {
        (self.simulation.ticks(), self.copy, self.edits)
    }

    /// The earliest tick that can be reached: that of the snapshot, if the run began from one.
    pub fn first_tick(&self) -> u32 {
        self.past.first_tick()
    }

    /// The tick that a seek is on its way to.
    pub fn seeking(&self) -> Option<u32> {
        self.goal
    }

    /// Sets out for a tick, from the present or from a checkpoint that is nearer. The ticks that remain are left to `step`.
    pub fn seek(&mut self, ticks: u32) -> Result<()> {
        let ticks = ticks.max(self.first_tick());
        self.between_ticks()?;
        self.goal = Some(ticks);
        if self.past.jump_toward(&mut self.simulation, ticks)? {
            self.edits += 1;
            self.events.jump(&self.simulation);
            // The watched agents' traces and trails are of another time.
            self.watched.start_over(&self.simulation);
        }
        self.refresh()
    }

    pub fn stop_seeking(&mut self) {
        self.goal = None;
    }

    /// Runs this many ticks, and makes the recorded changes again on the way. Call between ticks.
    pub fn step(&mut self, ticks: u32) -> Result<()> {
        let end = self.simulation.tick_after(ticks)?;
        while self.simulation.ticks() < end {
            self.simulation.step(self.past.next_stop(&self.simulation).min(end) - self.simulation.ticks())?;
            self.keep_up()?;
        }
        Ok(())
    }

    pub fn step_kernel(&mut self) -> Result<Timing> {
        let timing = self.simulation.step_kernel()?;
        self.keep_up().map(|()| timing)
    }

    /// Runs one tick, and gives the time of each kernel.
    pub fn step_timed(&mut self) -> Result<Vec<Timing>> {
        let (timings, _) = self.simulation.step_timed()?;
        self.keep_up().map(|()| timings)
    }

    /// Does what is due at the end of a tick.
    fn keep_up(&mut self) -> Result<()> {
        if self.simulation.is_mid_tick() {
            return Ok(());
        }
        self.goal.take_if(|goal| *goal <= self.simulation.ticks());
        self.events.listen(&self.simulation, self.copy)?;
        self.past.keep_up(&mut self.simulation)
    }

    /// Finishes a tick that is under way.
    pub fn between_ticks(&mut self) -> Result<&mut Simulation> {
        while self.simulation.is_mid_tick() {
            self.step_kernel()?;
        }
        Ok(&mut self.simulation)
    }

    pub fn refresh(&mut self) -> Result<()> {
        if self.watched.has_changed() {
            self.between_ticks()?;
        }
        if self.simulation.is_mid_tick() {
            return Ok(());
        }
        self.keep_up()?;
        let moment = self.moment();
        self.watched.refresh(&self.simulation, &self.probe, &self.renderer, moment)
    }

    /// Changes the run now, and records the change, so that a seek can make it again. Whatever had been run beyond the
    /// present is dropped. `apply` must always do the same to the same state, and change nothing if it fails.
    pub fn change(
        &mut self,
        label: impl Into<String>,
        apply: impl Fn(&mut Simulation) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        apply(self.between_ticks()?)?;
        let ticks = self.simulation.ticks();
        self.edits += 1;
        self.past.record(Change { ticks, label: label.into(), apply: Box::new(apply) });
        self.events.drop_future(ticks);
        self.findings.drop_future(ticks);
        Ok(())
    }

    pub fn show_copy(&mut self, copy: u32) {
        self.copy = copy;
        self.watched.clear();
        self.watched.start_over(&self.simulation);
    }

    pub fn pick(&mut self, point: Vec2, radius: f32) -> Result<Option<u32>> {
        self.between_ticks()?;
        self.probe.pick(&self.simulation, self.copy, point, radius)
    }

    pub fn poke(&mut self, centre: Vec2, radius: f32, nudge: Nudge) -> Result<()> {
        let (scenario, copy) = (&self.simulation.scenario, self.copy);
        let label = match nudge {
            Nudge::Mood(_) => format!("Changed the mood within {radius} m"),
            Nudge::Event(event) => format!("Dropped {}", scenario.events[event].name),
        };
        self.change(label, move |simulation| simulation.nudge(copy, centre, radius, nudge))
    }

    pub fn set_column(&mut self, id: u32, column: usize, value: f32) -> Result<()> {
        let (name, copy) = (&self.simulation.scenario.columns[column].name, self.copy);
        let label = format!("Set {}'s {name} to {}", self.name_of(id), figure(value.into()));
        self.change(label, move |simulation| simulation.set_one(copy, id, column, value.into()))
    }

    pub fn order(&mut self, id: u32, action: usize, point: Option<Vec2>) -> Result<()> {
        let label = format!("Told {} to {}", self.name_of(id), self.simulation.scenario.actions[action].name);
        let index = self.simulation.index_of(self.copy, id);
        self.change(label, move |simulation| simulation.give_order(&[index], action, point))
    }

    /// Sends the selected agent to a point, if it is an actor that has an action with `go = "pointer"`.
    pub fn send_selected(&mut self, point: Vec2) -> Result<()> {
        let scenario = &self.simulation.scenario;
        let actor = self.watched.selected().filter(|&id| scenario.actors().any(|actor| actor.0 == id));
        let Some((id, person)) = actor.and_then(|id| Some((id, self.watched.person(id)?))) else { return Ok(()) };
        let goes = |action: &Action| action.target == Target::Pointer && action.groups.0 >> person.group & 1 == 1;
        scenario.actions.iter().position(goes).map_or(Ok(()), |action| self.order(id, action, Some(point)))
    }

    pub fn set_memories(&mut self, id: u32, memories: [Feeling; 8]) -> Result<()> {
        let copy = self.copy;
        self.change(format!("Changed {}'s memories", self.name_of(id)), move |simulation| {
            simulation.set_memories(copy, id, memories);
            Ok(())
        })
    }

    fn parameter_index(&self, parameter: usize) -> usize {
        self.copy as usize * self.simulation.scenario.parameters.len() + parameter
    }

    pub fn parameter(&self, parameter: usize) -> f32 {
        self.simulation.parameters[self.parameter_index(parameter)]
    }

    pub fn set_parameter(&mut self, parameter: usize, value: f32) -> Result<()> {
        let (name, index) = (&self.simulation.scenario.parameters[parameter].name, self.parameter_index(parameter));
        self.change(format!("Set {name} to {}", figure(value.into())), move |simulation| {
            simulation.write_parameter(index, value);
            Ok(())
        })
    }

    fn name_of(&self, id: u32) -> String {
        names::of(&self.simulation.scenario, id)
    }
}
