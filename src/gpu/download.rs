//! An asynchronous readback from the GPU.

use std::sync::{Arc, OnceLock};

use wgpu::BufferUsages;

use super::Gpu;
use crate::error::Result;

pub(crate) struct Download {
    gpu: Gpu,
    staging: wgpu::Buffer,
    submission: wgpu::SubmissionIndex,
    /// Set once the mapping has succeeded or failed.
    settled: Arc<OnceLock<()>>,
}

impl Download {
    /// Starts reading back the `size` bytes that `copy` puts into a staging buffer. `size` must not be 0.
    pub fn begin(gpu: &Gpu, size: u64, copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer)) -> Result<Self> {
        let staging = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("staging"),
            size,
            usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let submission = gpu.submit(|encoder| copy(encoder, &staging));
        gpu.check()?;
        let settled = Arc::new(OnceLock::new());
        let to_set = Arc::clone(&settled);
        staging.map_async(wgpu::MapMode::Read, .., move |_| *to_set.get_or_init(|| ()));
        Ok(Self { gpu: gpu.clone(), staging, submission, settled })
    }

    /// Whether `wait` would return at once, with the data or with an error.
    pub fn is_ready(&self) -> bool {
        self.gpu.poll(wgpu::PollType::Poll).is_err() || self.settled.get().is_some()
    }

    pub fn wait<T: bytemuck::Pod>(self) -> Result<Vec<T>> {
        // On a device that is shared, another thread's poll may be the one that maps it.
        while self.settled.get().is_none() {
            self.gpu.wait(self.submission.clone())?;
        }
        self.gpu.check()?;
        // If the mapping has failed, so does asking for the range.
        let bytes = self.staging.get_mapped_range(..).map_err(|error| self.gpu.failure(error))?;
        Ok(bytemuck::pod_collect_to_vec(&bytes))
    }
}
