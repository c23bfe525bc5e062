//! Finds adapters and picks one.

use serde::Serialize;

use crate::error::{Error, Result, shorten};

/// The GPU, or the software standing in for one, that a simulation runs on.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Adapter {
    /// As the driver gives it.
    pub name: String,
    /// `vulkan`, `metal` or `dx12`.
    pub backend: String,
    /// The driver's name and version.
    pub driver: String,
    /// Whether the shaders run on the CPU.
    pub software: bool,
}

impl std::fmt::Display for Adapter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let kind = if self.software { "; software, on the CPU" } else { "" };
        write!(f, "{} ({}, {}{kind})", self.name, self.backend, self.driver)
    }
}

impl Adapter {
    pub(super) fn describe(adapter: &wgpu::Adapter) -> Self {
        Self::of(adapter.get_info())
    }

    pub(super) fn of(info: wgpu::AdapterInfo) -> Self {
        let driver = format!("{} {}", info.driver, info.driver_info).trim().to_owned();
        let software = info.device_type == wgpu::DeviceType::Cpu;
        Self { name: info.name, backend: info.backend.to_string(), driver, software }
    }
}

pub(crate) fn instance() -> wgpu::Instance {
    // A debug build would otherwise load validation layers, and leave debug information in the shaders.
    let descriptor = wgpu::InstanceDescriptor {
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    wgpu::Instance::new(descriptor.with_env())
}

/// All adapters, the best first.
pub(super) fn find_all(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        wgpu::DeviceType::DiscreteGpu => 0,
        wgpu::DeviceType::IntegratedGpu => 1,
        wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
        wgpu::DeviceType::Cpu => 3,
    });
    adapters
}

pub(crate) fn list_adapters() -> Vec<Adapter> {
    find_all(&instance()).iter().map(Adapter::describe).collect()
}

/// The best adapter that has `name` in its description, and can draw to the surface.
pub(crate) fn choose(
    instance: &wgpu::Instance,
    name: Option<&str>,
    surface: Option<&wgpu::Surface>,
) -> Result<wgpu::Adapter> {
    let mut adapters = find_all(instance);
    adapters.retain(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
    if adapters.is_empty() {
        let purpose = if surface.is_some() { " that can draw to this display" } else { "" };
        return Err(Error::gpu(format!("no GPU adapter was found{purpose}")).help(
            "install your GPU's driver; on Linux without a GPU, install Mesa's Vulkan drivers (`mesa-vulkan-drivers`)",
        ));
    }
    named(&adapters, name.unwrap_or_default())
}

/// Fails if there are adapters, and none has this name.
pub(crate) fn check_adapter_name(name: &str) -> Result<()> {
    let adapters = find_all(&instance());
    if adapters.is_empty() { Ok(()) } else { named(&adapters, name).map(drop) }
}

fn named(adapters: &[wgpu::Adapter], name: &str) -> Result<wgpu::Adapter> {
    let wanted = name.to_lowercase().replace("lavapipe", "llvmpipe");
    let is_wanted = |adapter: &&wgpu::Adapter| Adapter::describe(adapter).to_string().to_lowercase().contains(&wanted);
    adapters.iter().find(is_wanted).cloned().ok_or_else(|| {
        let names: Vec<String> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
        Error::gpu(format!("no adapter is called `{}`", shorten(name)))
            .help(format!("give part of one of these: {}", names.join("; ")))
    })
}
