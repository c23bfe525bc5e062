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

/// Best first.
fn find_all() -> Vec<(wgpu::Adapter, Adapter)> {
    // A debug build would otherwise load validation layers, and leave debug information in the shaders.
    let descriptor = wgpu::InstanceDescriptor {
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    let mut adapters =
        pollster::block_on(wgpu::Instance::new(descriptor.with_env()).enumerate_adapters(wgpu::Backends::all()));
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        wgpu::DeviceType::DiscreteGpu => 0,
        wgpu::DeviceType::IntegratedGpu => 1,
        wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
        wgpu::DeviceType::Cpu => 3,
    });
    let describe = |adapter: wgpu::Adapter| {
        let info = adapter.get_info();
        let driver = format!("{} {}", info.driver, info.driver_info).trim().to_owned();
        let software = info.device_type == wgpu::DeviceType::Cpu;
        (adapter, Adapter { name: info.name, backend: info.backend.to_string(), driver, software })
    };
    adapters.into_iter().map(describe).collect()
}

pub(crate) fn list_adapters() -> Vec<Adapter> {
    find_all().into_iter().map(|adapter| adapter.1).collect()
}

pub(super) fn choose(name: Option<&str>) -> Result<(wgpu::Adapter, Adapter)> {
    let mut adapters = find_all();
    if adapters.is_empty() {
        return Err(Error::gpu("no GPU adapter was found").help(
            "install your GPU's driver; on Linux without a GPU, install Mesa's Vulkan drivers (`mesa-vulkan-drivers`)",
        ));
    }
    let name = name.unwrap_or_default();
    let wanted = name.to_lowercase().replace("lavapipe", "llvmpipe");
    match adapters.iter().position(|adapter| adapter.1.to_string().to_lowercase().contains(&wanted)) {
        Some(index) => Ok(adapters.swap_remove(index)),
        None => {
            let names: Vec<&str> = adapters.iter().map(|adapter| adapter.1.name.as_str()).collect();
            Err(Error::gpu(format!("no adapter is called `{}`", shorten(name)))
                .help(format!("give part of one of these: {}", names.join("; "))))
        }
    }
}
