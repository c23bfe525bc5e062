//! Parts of a buffer that are on their way from the GPU. Any thread can wait for them.

use std::ops::Range;

use crate::{
    error::Result,
    gpu::{Download, Gpu},
};

/// The default is of no bytes.
#[derive(Default)]
pub(super) struct Readback(Option<Download>);

impl Readback {
    pub fn of(gpu: &Gpu, buffer: &wgpu::Buffer, bytes: Range<u64>) -> Result<Self> {
        Self::of_parts(gpu, buffer, &[bytes])
    }

    /// Several ranges of bytes, one after another.
    pub fn of_parts(gpu: &Gpu, buffer: &wgpu::Buffer, parts: &[Range<u64>]) -> Result<Self> {
        let size = parts.iter().map(|part| part.end - part.start).sum();
        let copy = |encoder: &mut wgpu::CommandEncoder, staging: &wgpu::Buffer| {
            let mut at = 0;
            for part in parts {
                encoder.copy_buffer_to_buffer(buffer, part.start, staging, at, part.end - part.start);
                at += part.end - part.start;
            }
        };
        (size > 0).then(|| Download::begin(gpu, size, copy)).transpose().map(Self)
    }

    pub fn wait<T: bytemuck::Pod>(self) -> Result<Vec<T>> {
        self.0.map_or(Ok(Vec::new()), Download::wait)
    }
}
