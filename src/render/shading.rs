//! Gets a layer ready to be drawn: its scale, and for a typed formula its kernel and its range.

use super::{EVALUATE, HeatLayer, Legend, Look, RunMap, Shade, layer::Typed, rooms::Rooms, run_map, store::Store};
use crate::{
    codegen::{compose, typed_formula},
    error::Result,
    gpu::{Kernel, Program, dispatch},
    layout::{BufferPlan, RunMapGrid, constants::*, records::from_sortable},
    scenario::{Input, Scenario},
    schedule::Each,
    sim::Simulation,
};

/// The state for drawing one layer. There are two: the heatmap's and the agents'.
pub(super) struct Shading {
    index: usize,
    legend: Option<Legend>,
    /// The last formula's text and kernel.
    compiled: Option<(String, Kernel)>,
    /// The map of the whole run that is in the texture, how many samples it has, and its legend.
    painted: Option<((RunMap, u32), Legend)>,
}

impl Shading {
    pub fn new(index: usize) -> Self {
        Self { index, legend: None, compiled: None, painted: None }
    }

    /// The view's uniform must already name the copy that is shown.
    pub fn prepare(
        &mut self,
        simulation: &Simulation,
        store: &Store,
        rooms: &Rooms,
        layer: &HeatLayer,
    ) -> Result<(Shade, Legend)> {
        let scenario = &simulation.scenario;
        let mut extremes = None;
        let (kind, index) = match layer {
            HeatLayer::Mood => (SHADE_MOOD, 0),
            HeatLayer::Column(name) => (SHADE_COLUMN, scenario.columns.named(name).word),
            HeatLayer::Emotion(n) => (SHADE_COLUMN, scenario.columns.named(&format!("emotion_{}", n / 2)).word),
            HeatLayer::Strongest => (SHADE_EMOTION, 0),
            HeatLayer::Density => (SHADE_DENSITY, 0),
            HeatLayer::Stuck => (SHADE_STUCK, 0),
            HeatLayer::Group => (SHADE_GROUP, 0),
            HeatLayer::Action => (SHADE_ACTION, 0),
            &HeatLayer::OfRun(map) => return self.paint(simulation, store, rooms, map),
            HeatLayer::Typed(typed) => {
                extremes = self.evaluate(simulation, store, typed)?;
                (SHADE_FORMULA, self.index)
            }
        };
        let legend = Legend::new(layer, scenario, extremes);
        self.use_scale(simulation, store, &legend);
        let [low, high] = legend.range;
        Ok((Shade { kind, index: index as u32, low, high }, legend))
    }

    /// Has the map of the whole run painted again, though its sums are the same.
    pub fn forget_map(&mut self) {
        self.painted = None;
    }

    /// Fills the texture for a map of the whole run, if the sums have changed.
    fn paint(&mut self, simulation: &Simulation, store: &Store, rooms: &Rooms, map: RunMap) -> Result<(Shade, Legend)> {
        let wanted = (map, RunMapGrid::samples_in(simulation.ticks, &simulation.scenario));
        let legend = match self.painted.take().filter(|painted| painted.0 == wanted) {
            Some((_, legend)) => legend,
            None => {
                let (texels, legend) =
                    run_map::shade(map, &simulation.run_maps()?, &rooms.of_run_maps, &simulation.scenario);
                simulation.gpu.write_texture(&store.run_map, 0, texels.as_flattened());
                legend
            }
        };
        self.use_scale(simulation, store, &legend);
        self.painted = Some((wanted, legend.clone()));
        Ok((Shade { kind: SHADE_RUN_MAP, ..Shade::default() }, legend))
    }

    pub fn use_scale(&mut self, simulation: &Simulation, store: &Store, legend: &Legend) {
        if self.legend.as_ref().is_none_or(|last| last.scale != legend.scale) {
            store.set_scale(&simulation.gpu, self.index, &legend.scale);
            self.legend = Some(legend.clone());
        }
    }

    /// Evaluates a typed formula for every agent. Returns the least and the greatest value, unless no agent has one.
    fn evaluate(&mut self, simulation: &Simulation, store: &Store, typed: &Typed) -> Result<Option<[f32; 2]>> {
        let Simulation { gpu, scenario, plan, .. } = simulation;
        let kernel = match self.compiled.take().filter(|compiled| compiled.0 == typed.text) {
            Some((_, kernel)) => kernel,
            None => {
                let program = Program::of(gpu, "evaluate", &source(scenario, plan, typed, self.index))?;
                program.kernel(gpu, "evaluate", Each::BodyShare.workgroups(plan), &|name| {
                    store.resource(simulation, name)
                })?
            }
        };
        gpu.submit(|encoder| {
            encoder.clear_buffer(&store.extremes, 0, None);
            dispatch(encoder, [&kernel]);
        });
        self.compiled = Some((typed.text.clone(), kernel));
        let [least, most]: [u32; 2] = gpu.read(&store.extremes, 1)?[0];
        Ok((most != 0).then(|| [!least, most].map(from_sortable)))
    }
}

/// The entry point and source of the kernel of each of a look's formulas.
pub(crate) fn formula_shaders(scenario: &Scenario, plan: &BufferPlan, look: &Look) -> Vec<(&'static str, String)> {
    let of_agents = Some(look.of_agents()).filter(|&layer| look.heat.as_ref() != Some(layer));
    let shader = |(index, layer): (usize, Option<&HeatLayer>)| match layer {
        Some(HeatLayer::Typed(typed)) => Some(("evaluate", source(scenario, plan, typed, index))),
        _ => None,
    };
    [look.heat.as_ref(), of_agents].into_iter().enumerate().filter_map(shader).collect()
}

pub(super) fn source(scenario: &Scenario, plan: &BufferPlan, typed: &Typed, index: usize) -> String {
    let (groups, nearby) = (typed.groups, typed.formula.inputs().any(|&input| input == Input::Nearby));
    compose(EVALUATE, &typed_formula(scenario, &typed.formula), scenario, plan)
        + &format!(
            "const TYPED_INDEX = {index}u;\nconst TYPED_GROUPS = {groups}u;\nconst TYPED_READS_NEARBY = {nearby};\n"
        )
}
