//! Reads a PNG floor plan: dark is wall, and light or transparent is floor.

use super::{Level, checked_size};
use crate::{
    error::{Error, Result},
    world::Grid,
};

pub(super) fn read(bytes: &[u8], pixel: f32) -> Result<Level> {
    let damaged = |error: png::DecodingError| {
        Error::input(format!("the PNG is damaged ({error})")).help("export it again, or fetch it again")
    };
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let header = decoder.read_header_info().map_err(damaged)?;
    let size = checked_size([header.width, header.height].map(i64::from), "pixels")?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    let pixels = samples.chunks(frame.color_type.samples()).take(size.element_product() as usize);
    Grid::new(size, pixel, pixels.map(is_dark).collect()).coarsened().map(Level::from)
}

/// Whether a pixel is darker than mid grey, when composited over white.
fn is_dark(pixel: &[u8]) -> bool {
    let sample = |n: usize| u32::from(pixel[n]);
    // The weights of luma in Rec. 601.
    let luma = if pixel.len() < 3 { sample(0) } else { (299 * sample(0) + 587 * sample(1) + 114 * sample(2)) / 1000 };
    let opacity = if pixel.len().is_multiple_of(2) { sample(pixel.len() - 1) } else { 255 };
    (255 - luma) * opacity > 127 * 255
}
