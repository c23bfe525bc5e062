//! Makes a change on the host, sends it to the GPU, and lets the agents follow it.

use glam::IVec2;
use wgpu::BufferUsages;

use super::{History, Site};
use crate::{
    error::Result,
    gpu::{Kernel, dispatch},
    interop::records,
    layout::Buffer,
    schedule::{Each, entry},
    setup::Change,
    sim::{Simulation, check_map_fit},
    world::{Obstacle, exits::exits},
};

records! {
    Works { first: IVec2, size: IVec2, profile: u32, is_replanned: u32, spare: [u32; 2] }
}

impl Simulation {
    /// Makes changes that take effect together, and then calls `note`. If they are refused, nothing has changed.
    pub(super) fn change(&mut self, changes: &[Change], note: impl FnOnce(&mut History)) -> Result<()> {
        let Self { scenario, plan, gpu, state, .. } = self;
        let Some(site) = &mut state.site else { return Ok(()) };
        let before = site.history.clone();
        let fits = |site: &Site| check_map_fit(&site.map, gpu.buffer_limit(), &gpu.adapter.name);
        if let Err(refusal) = site.change(scenario, plan, changes).and_then(|()| fits(site)) {
            site.go_back_to(scenario, plan, &before)?;
            return self.send_map().and(Err(refusal));
        }
        note(&mut site.history);
        let is_replanned = site.is_replanned;
        self.send_map()?;
        let mut kernels = Vec::new();
        for change in changes {
            match change {
                Change::PutUp { obstacle, .. } => kernels.extend(self.stepping_out(obstacle)?),
                Change::Spot { spot, now } if now.is_present => self.renew_spot(*spot),
                _ => {}
            }
        }
        self.run_then_reconsider(kernels, is_replanned)
    }

    /// Puts the map back as it was after this history. The agents are left as they are.
    pub(in crate::sim) fn go_back_in_building(&mut self, history: &History) -> Result<()> {
        match &mut self.state.site {
            Some(site) if !site.history.is_same(history) => site.go_back_to(&self.scenario, &self.plan, history)?,
            Some(site) => site.history = history.clone(),
            None => {}
        }
        self.send_map()
    }

    /// Moves agents out of obstacles that a fork has added.
    pub(in crate::sim) fn step_out_of(&mut self, obstacles: &[Obstacle]) -> Result<()> {
        let kernels = obstacles.iter().map(|obstacle| self.stepping_out(obstacle)).collect::<Result<Vec<_>>>()?;
        if obstacles.is_empty() { Ok(()) } else { self.run_then_reconsider(kernels.concat(), true) }
    }

    /// Compiles the kernels that follow a change, so that the first change does not wait for that. Call this before any
    /// agent has an action.
    pub(in crate::sim) fn prepare_for_building(&mut self) -> Result<()> {
        if self.state.site.is_none() {
            return Ok(());
        }
        self.run_then_reconsider(vec![self.works("step_out", Works::default(), &[])?], false)
    }

    pub(in crate::sim) fn run_then_reconsider(&mut self, mut kernels: Vec<Kernel>, is_replanned: bool) -> Result<()> {
        kernels.push(self.works("reconsider", Works { is_replanned: is_replanned.into(), ..Works::default() }, &[])?);
        self.gpu.submit(|encoder| dispatch(encoder, &kernels));
        self.gpu.check()
    }

    /// For each profile, the kernel that moves its bodies out of an obstacle.
    fn stepping_out(&self, obstacle: &Obstacle) -> Result<Vec<Kernel>> {
        let Some(Site { setup, .. }) = self.state.site.as_deref() else { return Ok(Vec::new()) };
        let kernel = |(profile, (land, _)): (u32, &(crate::setup::Land, _))| {
            let patch = land.grid.patch_under(obstacle).grown(1).within(land.grid.whole());
            let exits = exits(&land.grid, &land.regions, &setup.ground, patch)?;
            Some(self.works(
                "step_out",
                Works { first: patch.first, size: patch.size(), profile, ..Works::default() },
                &exits,
            ))
        };
        (0..).zip(&setup.profiles).filter_map(kernel).collect()
    }

    fn works(&self, name: &'static str, works: Works, exits: &[IVec2]) -> Result<Kernel> {
        // A binding needs an element.
        let exits = [exits, &[IVec2::ZERO]].concat();
        let own = [
            ("works", &self.gpu.filled("works", bytemuck::bytes_of(&works), BufferUsages::UNIFORM)),
            ("exits", &self.gpu.filled("exits", bytemuck::cast_slice(&exits), BufferUsages::empty())),
        ];
        self.tool(entry(name, "probes/follow_change", Each::Body), "", &own)
    }

    /// Gives a spot's variables their start values, in every copy.
    fn renew_spot(&self, spot: u32) {
        let place = self.state.spots_of_place.partition_point(|spots| spots.end <= spot);
        let number = spot - self.state.spots_of_place[place].start;
        for (word, value) in self.plan.atomics.renewed_spot(&self.scenario, place, number) {
            self.gpu.queue.write_buffer(&self.state[Buffer::Atomics], 4 * word, &value.to_le_bytes());
        }
    }

    fn send_map(&mut self) -> Result<()> {
        let buffers = self.state.map_buffers_made;
        if self.state.send_map(&self.gpu) {
            (0..self.parameters.len()).for_each(|index| self.write_parameter(index, self.parameters[index]));
        }
        if self.state.map_buffers_made != buffers {
            let Self { gpu, state, tick_kernels, sample_kernels, .. } = self;
            for kernel in tick_kernels.iter_mut().chain(sample_kernels) {
                kernel.bind_again(gpu, &|name| state.resource(name))?;
            }
        }
        self.gpu.check()
    }
}
