//! The device, and everything that can go wrong with it. It knows nothing of agents.

mod adapter;
mod device;
mod download;
mod fold;
mod gpu_lock;
mod program;
mod prune;
mod texture;
mod timer;
mod wait;
mod warm_up;

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
    time::Duration,
};

pub use adapter::Adapter;
pub(crate) use adapter::{check_adapter_name, choose, instance, list_adapters};
pub use device::Device;
pub(crate) use download::{Download, Staging};
pub use gpu_lock::GpuLock;
use program::Programs;
pub(crate) use program::{Kernel, Program, Resources, dispatch};
pub(crate) use timer::Timing;
pub(crate) use warm_up::Cold;
use wgpu::BufferUsages;

use crate::error::{Error, Result};

/// wgpu binds no more than this on Vulkan and DirectX 12, whatever memory a card has.
pub(crate) const LARGEST_BINDING: u64 = i32::MAX as u64;
/// The storage buffers to ask for. Every kernel fits wgpu's default of eight; a ninth can hold the rules.
const STORAGE_BUFFERS: u32 = 9;

/// Clones share the one device.
#[derive(Clone)]
pub(crate) struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub adapter: Adapter,
    pub kind: wgpu::DeviceType,
    /// False for a host's own device.
    is_ours: bool,
    /// Whether it draws to a window, whose user should not have to wait for a shader.
    pub has_window: bool,
    shared: Arc<Shared>,
}

struct Shared {
    /// The first thing that went wrong. wgpu would otherwise panic on it.
    fault: Arc<OnceLock<String>>,
    /// The timeout for a wait on the GPU.
    patience: Duration,
    programs: Programs,
    /// How many compute pipelines have been made.
    pipelines: AtomicUsize,
    /// Whether its timestamps have been seen to work.
    has_clock: AtomicBool,
    /// Whether a window waits on its queue for frames.
    is_watched: AtomicBool,
}

impl Gpu {
    /// Opens the adapter with `name` in its name, or else the best.
    pub fn open(name: Option<&str>, workgroups: Option<u32>) -> Result<Self> {
        Self::on(&choose(&instance(), name, None)?, workgroups)
    }

    /// It asks for wgpu's default limits, apart from the size of a buffer and one more binding; tests may lower
    /// `workgroups` to see dispatches folded.
    pub fn on(adapter: &wgpu::Adapter, workgroups: Option<u32>) -> Result<Self> {
        let info = Adapter::describe(adapter);
        let required_features = adapter.features() & wgpu::Features::TIMESTAMP_QUERY;
        let (offered, defaults) = (adapter.limits(), wgpu::Limits::default());
        let required_limits = wgpu::Limits {
            max_storage_buffer_binding_size: offered.max_storage_buffer_binding_size,
            max_buffer_size: offered.max_buffer_size,
            max_storage_buffers_per_shader_stage: offered.max_storage_buffers_per_shader_stage.min(STORAGE_BUFFERS),
            max_compute_workgroups_per_dimension: workgroups.unwrap_or(defaults.max_compute_workgroups_per_dimension),
            ..defaults.or_worse_values_from(&offered)
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features,
            required_limits,
            ..Default::default()
        }))
        .map_err(|error| {
            Error::gpu(format!("cannot open {}: {error}", info.name)).help("`madding list` shows the other adapters")
        })?;
        let gpu = Self { is_ours: true, ..Self::of(device, queue)? };
        let (on_error, on_loss) = (Arc::clone(&gpu.shared.fault), Arc::clone(&gpu.shared.fault));
        gpu.device.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(error.to_string()))));
        gpu.device
            .set_device_lost_callback(move |_, reason| drop(on_loss.set(format!("the device was lost. {reason}"))));
        Ok(gpu)
    }

    fn of(device: wgpu::Device, queue: wgpu::Queue) -> Result<Self> {
        let (kind, adapter) = (device.adapter_info().device_type, Adapter::of(device.adapter_info()));
        let shared = Shared {
            fault: Arc::default(),
            patience: wait::patience(&adapter)?,
            programs: Programs::default(),
            pipelines: AtomicUsize::new(0),
            has_clock: AtomicBool::new(false),
            is_watched: AtomicBool::new(false),
        };
        Ok(Self { device, queue, adapter, kind, is_ours: false, has_window: false, shared: Arc::new(shared) })
    }

    /// A new device on the same adapter. It has an instance of its own, since on Mesa 26 the devices of one instance
    /// take turns to compile.
    fn another(&self) -> Result<Option<Self>> {
        let is_same = |other: &wgpu::Adapter| other.get_info() == self.device.adapter_info();
        let same = adapter::find_all(&instance()).into_iter().find(is_same);
        same.map(|adapter| Self::on(&adapter, None)).transpose()
    }

    pub fn has_spare_binding(&self) -> bool {
        self.device.limits().max_storage_buffers_per_shader_stage >= STORAGE_BUFFERS
    }

    /// How many compute pipelines have been made on this device.
    pub fn pipelines(&self) -> usize {
        self.shared.pipelines.load(Ordering::Relaxed)
    }

    fn count_pipeline(&self) {
        self.shared.pipelines.fetch_add(1, Ordering::Relaxed);
    }

    /// The most bytes in one storage buffer. Shaders index them in 32 bits.
    pub fn buffer_limit(&self) -> u64 {
        let limits = self.device.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(u32::MAX.into())
    }

    pub fn failure(&self, reason: impl std::fmt::Display) -> Error {
        Error::gpu(format!("{} failed: {reason}", self.adapter.name))
            .help("try fewer agents, or another adapter from `madding list`")
    }

    /// Fails if anything has gone wrong so far.
    pub fn check(&self) -> Result<()> {
        self.shared.fault.get().map_or(Ok(()), |fault| Err(self.failure(fault)))
    }

    /// A zeroed buffer that shaders can bind, and that can be written and read back.
    pub fn buffer(&self, label: &str, size: u64, also: BufferUsages) -> wgpu::Buffer {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST | BufferUsages::COPY_SRC | also;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// Like `buffer`, but holding these bytes.
    pub fn filled(&self, label: &str, bytes: &[u8], also: BufferUsages) -> wgpu::Buffer {
        let buffer = self.buffer(label, bytes.len() as u64, also);
        self.queue.write_buffer(&buffer, 0, bytes);
        buffer
    }

    pub fn submit(&self, encode: impl FnOnce(&mut wgpu::CommandEncoder)) -> wgpu::SubmissionIndex {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encode(&mut encoder);
        self.queue.submit([encoder.finish()])
    }

    /// Reads the first `len` elements of a buffer, and waits for them.
    pub fn read<T: bytemuck::Pod>(&self, buffer: &wgpu::Buffer, len: usize) -> Result<Vec<T>> {
        self.read_at(buffer, 0, len)
    }

    /// Like `read`, from the byte offset `at`.
    pub fn read_at<T: bytemuck::Pod>(&self, buffer: &wgpu::Buffer, at: u64, len: usize) -> Result<Vec<T>> {
        let size = (len * size_of::<T>()) as u64;
        self.fetch(size, |encoder, staging| encoder.copy_buffer_to_buffer(buffer, at, staging, 0, size))
    }

    /// Gives the `size` bytes that `copy` puts into a staging buffer.
    pub fn fetch<T: bytemuck::Pod>(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Vec<T>> {
        if size == 0 { Ok(Vec::new()) } else { Download::begin(self, size, copy)?.wait() }
    }
}
