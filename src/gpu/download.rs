//! An asynchronous readback from the GPU.

use std::sync::{Arc, OnceLock};

use wgpu::BufferUsages;

use super::Gpu;
use crate::error::Result;

pub(crate) struct Download {
    gpu: Gpu,
    staging: wgpu::Buffer,
    size: u64,
    submission: wgpu::SubmissionIndex,
    /// Set once the mapping has succeeded or failed.
    settled: Arc<OnceLock<()>>,
}

impl Download {
    /// Starts reading back the `size` bytes that `copy` puts into a staging buffer. `size` must not be 0.
    pub fn begin(gpu: &Gpu, size: u64, copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer)) -> Result<Self> {
        Self::through(gpu, staging(gpu, size), size, copy)
    }

    fn through(
        gpu: &Gpu,
        staging: wgpu::Buffer,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Self> {
        let submission = gpu.submit(|encoder| copy(encoder, &staging));
        gpu.check()?;
        let settled = Arc::new(OnceLock::new());
        let to_set = Arc::clone(&settled);
        staging.map_async(wgpu::MapMode::Read, ..size, move |_| *to_set.get_or_init(|| ()));
        Ok(Self { gpu: gpu.clone(), staging, size, submission, settled })
    }

    /// Whether `wait` would return at once, with the data or with an error.
    pub fn is_ready(&self) -> bool {
        self.gpu.poll(wgpu::PollType::Poll).is_err() || self.settled.get().is_some()
    }

    pub fn wait<T: bytemuck::Pod>(self) -> Result<Vec<T>> {
        self.with_bytes(bytemuck::pod_collect_to_vec)
    }

    fn with_bytes<T>(&self, take: impl FnOnce(&[u8]) -> T) -> Result<T> {
        // On a device that is shared, another thread's poll may be the one that maps it.
        while self.settled.get().is_none() {
            self.gpu.wait(self.submission.clone())?;
        }
        self.gpu.check()?;
        // If the mapping has failed, so does asking for the range.
        let bytes = self.staging.get_mapped_range(..self.size).map_err(|error| self.gpu.failure(error))?;
        Ok(take(&bytes))
    }
}

fn staging(gpu: &Gpu, size: u64) -> wgpu::Buffer {
    gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("staging"),
        size,
        usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

/// A staging buffer that is kept, for readbacks that come every frame.
#[derive(Default)]
pub(crate) struct Staging(Option<wgpu::Buffer>);

impl Staging {
    /// Like `Gpu::fetch`, but the result replaces what `into` holds. Neither allocates once it is large enough.
    pub fn fetch<T: bytemuck::Pod>(
        &mut self,
        gpu: &Gpu,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
        into: &mut Vec<T>,
    ) -> Result<()> {
        into.resize(size as usize / size_of::<T>(), T::zeroed());
        if size > 0 {
            let roomy = || staging(gpu, size.next_power_of_two().min(gpu.buffer_limit() / 4 * 4).max(size));
            let download = Download::through(
                gpu,
                self.0.take().filter(|kept| kept.size() >= size).unwrap_or_else(roomy),
                size,
                copy,
            )?;
            download.with_bytes(|bytes| bytemuck::cast_slice_mut(into).copy_from_slice(bytes))?;
            download.staging.unmap();
            self.0 = Some(download.staging);
        }
        Ok(())
    }
}
