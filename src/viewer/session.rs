//! One run, and the viewer's state that lasts only as long as that run.

use glam::Vec2;

use super::{past::Past, watch::Watched};
use crate::{
    columns::Feeling,
    error::Result,
    gpu::Gpu,
    progress::Progress,
    render::Renderer,
    scenario::{Action, Target},
    sim::{
        Launch, Simulation, Start,
        probe::{Nudge, Probe},
    },
};

/// The renderer starts with room for this many pixels.
const USUAL_PIXELS: u32 = 1 << 21;

pub(super) struct Session {
    pub simulation: Simulation,
    pub renderer: Renderer,
    pub probe: Probe,
    pub watched: Watched,
    pub past: Past,
    /// The copy that is shown.
    pub copy: u32,
    edits: u64,
}

/// The tick, the copy and the number of edits: a cache key that changes whenever what is shown may have.
pub(super) type Moment = (u32, u32, u64);

impl Session {
    pub fn new(gpu: Gpu, start: &Start, progress: Progress) -> Result<Self> {
        let (mut simulation, mut past) =
            (start.begin(gpu, &Launch { progress: progress.clone(), ..Launch::default() })?, Past::default());
        past.keep_up(&mut simulation)?;
        let mut session = Self {
            renderer: Renderer::new(&simulation, USUAL_PIXELS)?,
            probe: Probe::new(&simulation)?,
            watched: Watched::new(&simulation.gpu),
            past,
            copy: 0,
            edits: 0,
            simulation,
        };
        super::warm_up::warm_up(&mut session, &progress).map(|()| session)
    }

    pub fn moment(&self) -> Moment {
        (self.simulation.ticks(), self.copy, self.edits)
    }

    /// Finishes a tick that is under way.
    pub fn between_ticks(&mut self) -> Result<&mut Simulation> {
        while self.simulation.is_mid_tick() {
            self.simulation.step_kernel()?;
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
        self.past.keep_up(&mut self.simulation)?;
        let moment = self.moment();
        self.watched.refresh(&self.simulation, &self.probe, &self.renderer, moment)
    }

    pub fn rewind(&mut self) -> Result<()> {
        self.begin_edit()?;
        self.past.rewind(&mut self.simulation)?;
        // The watched agents' traces and trails are of a future that has been undone.
        self.watched.start_over(&self.simulation);
        Ok(())
    }

    pub fn show_copy(&mut self, copy: u32) {
        self.copy = copy;
        self.watched.clear();
    }

    pub fn pick(&mut self, point: Vec2, radius: f32) -> Result<Option<u32>> {
        self.between_ticks()?;
        self.probe.pick(&self.simulation, self.copy, point, radius)
    }

    pub fn poke(&mut self, centre: Vec2, radius: f32, nudge: Nudge) -> Result<()> {
        self.begin_edit()?;
        self.simulation.nudge(self.copy, centre, radius, nudge)
    }

    pub fn set_column(&mut self, id: u32, column: usize, value: f32) -> Result<()> {
        self.begin_edit()?;
        self.simulation.set_one(self.copy, id, column, value.into())
    }

    pub fn order(&mut self, id: u32, action: usize, point: Option<Vec2>) -> Result<()> {
        self.begin_edit()?;
        self.simulation.give_order(&[self.simulation.index_of(self.copy, id)], action, point)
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
        self.begin_edit().map(|()| self.simulation.set_memories(self.copy, id, memories))
    }

    fn parameter_index(&self, parameter: usize) -> usize {
        self.copy as usize * self.simulation.scenario.parameters.len() + parameter
    }

    pub fn parameter(&self, parameter: usize) -> f32 {
        self.simulation.parameters[self.parameter_index(parameter)]
    }

    pub fn set_parameter(&mut self, parameter: usize, value: f32) -> Result<()> {
        self.begin_edit()?;
        let index = self.parameter_index(parameter);
        self.simulation.write_parameter(index, value);
        Ok(())
    }

    fn begin_edit(&mut self) -> Result<()> {
        self.edits += 1;
        self.between_ticks().map(drop)
    }
}
