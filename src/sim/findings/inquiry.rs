//! Gathers the findings of a run that goes on meanwhile: the GPU copies the evidence out, and another thread judges it.

use std::sync::Arc;

use super::{Context, Evidence, Finding, readback::Readback, waits::may_have_waited};
use crate::{
    error::Result,
    layout::{Buffer, records::Body},
    sim::{Agents, Simulation},
};

/// Works only with the simulation that it was made for.
pub(crate) struct Inquirer {
    context: Arc<Context<'static>>,
    /// How often the map had been sent to the GPU when the context was copied.
    maps_sent: u64,
}

impl Inquirer {
    /// The kinds of finding that need the census of traits.
    pub const OF_TRAITS: [&str; 2] = ["personality_collapse", "inert_trait"];

    /// Runs the census's kernels once, so that no inquiry has to wait for them to compile.
    pub fn new(simulation: &Simulation) -> Result<Self> {
        simulation.moments(0..1)?.1.wait::<u8>()?;
        Ok(Self::at_present(simulation))
    }

    fn at_present(simulation: &Simulation) -> Self {
        Self { context: Arc::new(Context::of(simulation).into_owned()), maps_sent: simulation.state.maps_sent }
    }

    /// Starts to copy out the present state, and gives the rest of the work, for any thread to do. That gives the same
    /// findings as a summary would have now, with the intended ones among them.
    pub fn begin(
        &mut self,
        simulation: &Simulation,
        with_traits: bool,
    ) -> Result<impl FnOnce() -> Result<Vec<Finding>> + Send + use<>> {
        let Simulation { gpu, scenario, plan, state, ticks, .. } = simulation;
        if self.maps_sent != state.maps_sent {
            *self = Self::at_present(simulation);
        }
        // These two are waited for, so they come before the large copies.
        let (tallies, live) = (simulation.tallies()?, simulation.clock()?.live);
        let (ticks, copies, storage, rows) = (*ticks, 0..scenario.copies, plan.storage, plan.rows);
        let totals = simulation.begin_census(copies.clone(), with_traits)?;
        let first = |buffer: Buffer, bytes: u64| Readback::of(gpu, &state[buffer], 0..bytes);
        let read_crowd = || -> Result<_> {
            Ok([
                first(Buffer::Moved, u64::from(live) * size_of::<Body>() as u64)?,
                first(Buffer::Minds, state[Buffer::Minds].size())?,
                first(Buffer::MindsUpper, if storage.far > 0 { state[Buffer::MindsUpper].size() } else { 0 })?,
            ])
        };
        // Only endless waits and unheard signals are found in the agents themselves.
        let crowd = (may_have_waited(scenario, ticks) || !scenario.signals.is_empty()).then(read_crowd).transpose()?;
        let (context, gpu) = (Arc::clone(&self.context), gpu.clone());
        let (parameters, spots) = (simulation.parameters.clone(), state.spots.clone());
        Ok(move || {
            let scenario = &*context.scenario;
            let totals = totals.wait(scenario)?;
            let agents = crowd.map(|[bodies, near, far]| {
                let minds = storage.join(rows, &near.wait()?, &far.wait()?);
                Agents::new(scenario, &spots, bodies.wait()?, minds).ok_or_else(|| gpu.failure("its memory is corrupt"))
            });
            let agents = agents.transpose()?;
            let evidence = Evidence {
                context: &context,
                parameters: &parameters,
                tallies: &tallies,
                ticks,
                copies,
                agents: scenario.agents(),
                totals: &totals,
                crowd: &Vec::from_iter(agents.iter().flat_map(Agents::iter)),
            };
            Ok(evidence.findings())
        })
    }
}
