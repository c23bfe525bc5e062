//! The colours of a GIF.

use std::collections::BTreeMap;

use color_quant::NeuQuant;

use super::scale::Colour;

/// One index is left over, for a pixel that has not changed.
pub(super) const COLOURS: u8 = u8::MAX;
/// The bits of each channel by which colours are looked up.
const BITS: u32 = 6;

pub(super) struct Palette {
    pub colours: Vec<Colour>,
    quantiser: NeuQuant,
    /// The index for each cell of the colour cube, or `COLOURS` if it has not been needed yet.
    nearest: Vec<u8>,
}

/// The largest difference in any channel.
pub(super) fn distance(one: Colour, other: Colour) -> u8 {
    one[0].abs_diff(other[0]).max(one[1].abs_diff(other[1])).max(one[2].abs_diff(other[2]))
}

impl Palette {
    /// A colour counts by the square root of its area, or the ground would leave few colours for the faces.
    pub fn of(pixels: &[Colour]) -> Self {
        /// The quantiser learns badly from fewer pixels.
        const SAMPLES: usize = 60_000;
        let mut areas = BTreeMap::new();
        pixels.chunk_by(Colour::eq).for_each(|run| *areas.entry(run[0]).or_insert(0) += run.len());
        let weighted = |([red, green, blue], area): (Colour, usize)| vec![[red, green, blue, u8::MAX]; area.isqrt()];
        let samples = Vec::from_iter(areas.into_iter().flat_map(weighted));
        let samples = samples.repeat(SAMPLES.div_ceil(samples.len()));
        let quantiser = NeuQuant::new((samples.len() / SAMPLES).min(30) as i32, COLOURS.into(), samples.as_flattened());
        let colours = quantiser.color_map_rgb().as_chunks().0.to_vec();
        Self { colours, quantiser, nearest: vec![COLOURS; 1 << (3 * BITS)] }
    }

    pub fn index_of(&mut self, colour: Colour) -> u8 {
        let [red, green, blue] = colour.map(|channel| channel >> (8 - BITS));
        let cell = (usize::from(red) << BITS | usize::from(green)) << BITS | usize::from(blue);
        if self.nearest[cell] == COLOURS {
            let [red, green, blue] = [red, green, blue].map(|channel| (2 * channel + 1) << (7 - BITS));
            self.nearest[cell] = self.quantiser.index_of(&[red, green, blue, u8::MAX]) as u8;
        }
        self.nearest[cell]
    }

    /// The sum of the errors that would be seen, over a sample of the pixels, for each pixel of that sample.
    pub fn misfit(&mut self, pixels: &[Colour]) -> f64 {
        const UNSEEN: u8 = 8;
        const STRIDE: usize = 7;
        let error = |&pixel: &Colour| {
            let index = self.index_of(pixel);
            f64::from(distance(pixel, self.colours[usize::from(index)]).saturating_sub(UNSEEN))
        };
        pixels.iter().step_by(STRIDE).map(error).sum::<f64>() / pixels.len().div_ceil(STRIDE) as f64
    }
}
