//! Compiles ahead, off the window's thread, every shader that an input can need.

use std::thread::JoinHandle;

use glam::{UVec2, Vec2};

use super::Session;
use crate::{
    error::Result,
    progress::Progress,
    render::{Camera, Look, Orbit, Target, formula_shaders},
    scenario::Scenario,
    sim::{Simulation, viewer_shaders},
    world::RADIUS,
};

/// Compiles the probes, and draws a small picture in each way that there is. It leaves the run as it was.
pub(super) fn warm_up(Session { simulation, renderer, .. }: &mut Session, progress: &Progress) -> Result<()> {
    let Simulation { gpu, scenario, plan, .. } = &*simulation;
    if !gpu.has_window {
        return Ok(());
    }
    let of_view = formula_shaders(scenario, plan, &ReadyLook::of(scenario).ready);
    gpu.warm_up_sources(&[viewer_shaders(scenario, plan), of_view].concat(), progress)?;
    // Agents as points, as characters, and on the solid model.
    let views = [(RADIUS, 0.0), (RADIUS / 20.0, 0.0), (RADIUS / 20.0, Orbit::USUAL_TILT.to_radians())];
    let (drawing, target) = (progress.begin("preparing the picture", views.len()), Target::new(gpu, UVec2::splat(64)));
    let centre = (scenario.world.plan_size() / Vec2::splat(2.0)).extend(0.0);
    for (pixel, tilt) in views {
        let camera = Camera { centre, pixel, orbit: Orbit { tilt, turn: 0.0, cut: Orbit::UNCUT }, copy: 0, lag: 0.0 };
        renderer.draw(simulation, &target, camera, &Look::default())?;
        gpu.wait_until_idle()?;
        drawing.advance(1);
    }
    renderer.rehearse(simulation, &target)
}

/// The colours that the map is drawn in. They lag behind those that were chosen while a formula's kernel compiles.
#[derive(Default)]
pub(super) struct ReadyLook {
    ready: Look,
    compiling: Option<(Look, JoinHandle<Result<()>>)>,
}

impl ReadyLook {
    /// The colours of a scenario's `[view]`, which are compiled with its run.
    pub fn of(scenario: &Scenario) -> Self {
        Self { ready: Look::of_view(scenario).unwrap_or_default(), compiling: None }
    }

    pub fn is_busy(&self) -> bool {
        self.compiling.is_some()
    }

    pub fn catch_up(&mut self, chosen: &Look, Simulation { gpu, scenario, plan, .. }: &Simulation) -> Result<&Look> {
        if let Some((look, thread)) = self.compiling.take_if(|compiling| compiling.1.is_finished()) {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            self.ready = look;
        }
        let is_new = (&chosen.heat, &chosen.agents) != (&self.ready.heat, &self.ready.agents);
        if self.compiling.is_none() {
            let sources = if is_new && gpu.has_window { formula_shaders(scenario, plan, chosen) } else { Vec::new() };
            if sources.is_empty() {
                self.ready.clone_from(chosen);
            } else {
                let gpu = gpu.clone();
                let thread = std::thread::spawn(move || gpu.warm_up_sources(&sources, &Progress::default()));
                self.compiling = Some((chosen.clone(), thread));
            }
        }
        Ok(&self.ready)
    }
}
