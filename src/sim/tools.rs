//! Kernels for use between ticks. Each is compiled when it is first needed.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use wgpu::BufferUsages;

use super::Simulation;
use crate::{
    codegen::compose,
    error::Result,
    gpu::{Kernel, Program, Staging},
    layout::BufferPlan,
    scenario::Scenario,
    schedule::{Each, Step, entry},
};

/// Caps the cache, so that a program that keeps asking for different columns does not fill the memory.
const MOST_KEPT: usize = 32;

#[derive(Default)]
pub(super) struct Tools {
    /// An LRU cache, with the most recently used last. A game calls these kernels every frame, which is too often to
    /// compose their sources again.
    compiled: Mutex<Vec<Tool>>,
    slots: OnceLock<wgpu::Buffer>,
    /// The buffers through which a table and the events are read in every frame.
    pub cells: Option<wgpu::Buffer>,
    pub staging: Staging,
    /// The agents whose decisions a program has asked for, each with its watch slot. The latest is last.
    pub watched: Vec<(u32, u32)>,
    /// The buffers of `instance_buffer`, keyed by their columns' WGSL expressions.
    #[cfg(feature = "host-device")]
    pub instances: std::collections::HashMap<Vec<String>, wgpu::Buffer>,
}

struct Tool {
    entry: &'static str,
    generated: String,
    program: Arc<Program>,
}

impl Simulation {
    /// The kernel for a step. `generated` is added to its source, and `own` are its buffers besides the simulation's.
    pub(super) fn tool(&self, step: Step, generated: &str, own: &[(&str, &wgpu::Buffer)]) -> Result<Kernel> {
        let (Self { gpu, scenario, plan, state, tools, .. }, Step { entry, shader, each, .. }) = (self, step);
        let mut compiled = tools.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        let tool = match compiled.iter().position(|tool| tool.entry == entry && tool.generated == generated) {
            Some(kept) => compiled.remove(kept),
            None => {
                let program = Program::of(gpu, entry, &compose(shader, generated, scenario, plan))?;
                Tool { entry, generated: generated.to_owned(), program }
            }
        };
        let slots = || tools.slots.get_or_init(|| gpu.buffer("slots", 4 * plan.agents.max(1), BufferUsages::empty()));
        let resources = |name: &str| match own.iter().find(|own| own.0 == name) {
            Some(own) => Some(own.1.as_entire_binding()),
            None if name == "slots" => Some(slots().as_entire_binding()),
            None => state.resource(name),
        };
        let kernel = tool.program.kernel(gpu, entry, each.workgroups(plan), &resources);
        if compiled.len() == MOST_KEPT {
            compiled.remove(0);
        }
        compiled.push(tool);
        kernel
    }

    /// The kernel that fills `slots`, by which later kernels find an agent's body.
    pub(super) fn locate(&self) -> Result<Kernel> {
        self.tool(entry("locate", "probes/locate", Each::BodyShare), "", &[])
    }
}

/// The entry point and source of each kernel with which the viewer inspects and changes a run.
pub(crate) fn viewer_shaders(scenario: &Scenario, plan: &BufferPlan) -> Vec<(&'static str, String)> {
    let entries = [
        ("find_bodies", "probes/query"),
        ("pick_nearest", "probes/query"),
        ("count_moods", "probes/query"),
        ("find_speakers", "probes/query"),
        ("inject_agents", "probes/inject_agents"),
        ("show_world", "probes/inject_records"),
        ("set_field", "probes/edit"),
        ("show_listed", "probes/edit"),
        ("locate", "probes/locate"),
        ("sum_strips", "probes/census"),
        ("merge_strips", "probes/census"),
        ("list_matches", "probes/list_matches"),
    ];
    let plain = entries.map(|(entry, module)| (entry, compose(module, "", scenario, plan)));
    [&plain[..], &super::twin::shaders(scenario, plan), &[super::route::shader(scenario, plan)]].concat()
}
