//! Flat textures: made, filled and read back.

use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages};

use super::Gpu;
use crate::error::Result;

impl Gpu {
    /// A zeroed texture, as a view of all of it.
    pub fn texture(
        &self,
        label: &str,
        size: UVec2,
        levels: u32,
        format: TextureFormat,
        usage: TextureUsages,
    ) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: levels,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    /// Replaces the whole of one mip level.
    pub fn write_texture(&self, view: &wgpu::TextureView, level: u32, bytes: &[u8]) {
        let texture = view.texture();
        let size = texture.size().mip_level_size(level, wgpu::TextureDimension::D2);
        let bytes_per_row = Some(bytes.len() as u32 / size.height);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None };
        self.queue.write_texture(
            wgpu::TexelCopyTextureInfo { mip_level: level, ..texture.as_image_copy() },
            bytes,
            layout,
            size,
        );
    }

    /// A texture of one byte a texel, with a full mip chain. Its sides must be powers of two.
    pub fn mask_texture(&self, label: &str, size: UVec2, texels: Vec<u8>) -> wgpu::TextureView {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let view = self.texture(label, size, size.max_element().ilog2() + 1, TextureFormat::R8Unorm, usage);
        self.write_mask(&view, texels);
        view
    }

    /// Replaces the whole of a [`mask_texture`](Self::mask_texture).
    pub fn write_mask(&self, view: &wgpu::TextureView, mut texels: Vec<u8>) {
        let mut size = UVec2::new(view.texture().width(), view.texture().height());
        for level in 0..view.texture().mip_level_count() {
            self.write_texture(view, level, &texels);
            let half = (size / 2).max(UVec2::ONE);
            let mean = |index: u32| {
                let corner = 2 * UVec2::new(index % half.x, index / half.x);
                let four = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|offset| (corner + offset).min(size - 1));
                (four.iter().map(|at| u32::from(texels[(at.y * size.x + at.x) as usize])).sum::<u32>() / 4) as u8
            };
            (texels, size) = ((0..half.element_product()).map(mean).collect(), half);
        }
    }

    /// The red, green and blue of a texture of four bytes a texel, row by row.
    pub fn read_texture(&self, texture: &wgpu::Texture) -> Result<Vec<[u8; 3]>> {
        let row = (4 * texture.width()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row), rows_per_image: None };
        let texels: Vec<[u8; 4]> = self.fetch(u64::from(row) * u64::from(texture.height()), |encoder, buffer| {
            let to = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), to, texture.size());
        })?;
        let swapped = texture.format().remove_srgb_suffix() == TextureFormat::Bgra8Unorm;
        let drawn = texels.chunks(row as usize / 4).flat_map(|row| &row[..texture.width() as usize]);
        Ok(drawn.map(|&[a, green, b, _]| if swapped { [b, green, a] } else { [a, green, b] }).collect())
    }
}
