//! The public face of a [`Gpu`].

use super::{Adapter, Gpu};
use crate::error::Result;

/// An open GPU, which any number of simulations can share. Clones are the same device.
///
/// It keeps the shaders that it has compiled, so a second run of a scenario on it starts far sooner than the first.
///
/// ```
/// use madding::{Device, Overrides, Scenario, Simulation};
///
/// let device = Device::open(None)?;
/// println!("running on {}", device.adapter());
/// for seed in 1..=2 {
///     let hall = Scenario::load("hall", &Overrides::new().set("seed", seed))?;
///     Simulation::on(&device, &hall)?.step(10)?;
/// }
/// # Ok::<(), madding::Error>(())
/// ```
#[derive(Clone)]
pub struct Device(pub(crate) Gpu);

impl Device {
    /// Opens the adapter that has `name` in its name, backend or driver; or with none, the best.
    pub fn open(name: Option<&str>) -> Result<Self> {
        Gpu::open(name, None).map(Self)
    }

    /// Uses a device that the host has opened with at least wgpu's default limits.
    ///
    /// The host's handlers for errors and for device loss stay in place, and receive this device's errors.
    #[cfg(feature = "host-device")]
    pub fn of_host(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        let (has, usual) = (device.limits(), wgpu::Limits::default());
        macro_rules! needs {
            ($($limit:ident),*) => { [$((stringify!($limit), u64::from(has.$limit), u64::from(usual.$limit))),*] };
        }
        let limits = needs!(
            max_storage_buffers_per_shader_stage,
            max_uniform_buffer_binding_size,
            max_compute_workgroup_storage_size,
            max_compute_invocations_per_workgroup,
            max_compute_workgroups_per_dimension
        );
        if let Some((name, has, needs)) = limits.into_iter().find(|limit| limit.1 < limit.2) {
            return Err(crate::Error::gpu(format!("the device's `{name}` is {has}, and madding needs {needs}"))
                .help("request the device with `wgpu::Limits::default()`"));
        }
        Gpu::of(device.clone(), queue.clone()).map(Self)
    }

    /// The adapter that it runs on.
    pub fn adapter(&self) -> &Adapter {
        &self.0.adapter
    }
}

impl std::fmt::Debug for Device {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Device").field(self.adapter()).finish()
    }
}
