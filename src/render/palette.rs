//! The colours of a GIF.

use std::{cmp::Reverse, collections::BTreeMap};

use color_quant::NeuQuant;

use super::scale::Colour;

/// One index is left over, for a pixel that has not changed.
pub(super) const COLOURS: u8 = u8::MAX;
/// The bits of each channel by which colours are looked up.
const BITS: u32 = 6;

pub(super) struct Palette {
    pub colours: Vec<Colour>,
    /// The index for each cell of the colour cube, or `COLOURS` if it has not been needed yet.
    nearest: Vec<u8>,
}

/// The largest difference in any channel.
pub(super) fn distance(one: Colour, other: Colour) -> u8 {
    one[0].abs_diff(other[0]).max(one[1].abs_diff(other[1])).max(one[2].abs_diff(other[2]))
}

fn cell_of(colour: Colour) -> usize {
    colour.iter().fold(0, |cell, channel| cell << BITS | usize::from(channel >> (8 - BITS)))
}

/// The colours that fill areas evenly, such as the ground and the faces, of which each is kept exactly.
fn flat_colours(areas: &BTreeMap<Colour, usize>) -> Vec<Colour> {
    const MOST: usize = 64;
    /// In pixels, and in steps of a channel.
    const LEAST_AREA: usize = 24;
    const LEAST_APART: u8 = 10;
    let mut largest = Vec::from_iter(areas.iter().filter(|it| *it.1 >= LEAST_AREA));
    largest.sort_by_key(|it| Reverse(it.1));
    let mut flat: Vec<Colour> = Vec::new();
    for (&colour, _) in largest {
        if flat.len() < MOST && flat.iter().all(|&other| distance(colour, other) >= LEAST_APART) {
            flat.push(colour);
        }
    }
    flat
}

impl Palette {
    /// A colour counts by the square root of its area, or the ground would leave few colours for the rest.
    pub fn of(pixels: &[Colour]) -> Self {
        /// The quantiser learns badly from fewer pixels.
        const SAMPLES: usize = 60_000;
        let mut areas = BTreeMap::new();
        pixels.chunk_by(Colour::eq).for_each(|run| *areas.entry(run[0]).or_insert(0) += run.len());
        let mut colours = flat_colours(&areas);
        let flat = colours.len();
        let weighted = |([red, green, blue], area): (Colour, usize)| vec![[red, green, blue, u8::MAX]; area.isqrt()];
        let samples = Vec::from_iter(areas.into_iter().flat_map(weighted));
        let samples = samples.repeat(SAMPLES.div_ceil(samples.len()));
        let (stride, rest) = ((samples.len() / SAMPLES).min(30) as i32, usize::from(COLOURS) - flat);
        colours.extend(NeuQuant::new(stride, rest, samples.as_flattened()).color_map_rgb().as_chunks::<3>().0);
        let mut nearest = vec![COLOURS; 1 << (3 * BITS)];
        (0..flat).for_each(|index| nearest[cell_of(colours[index])] = index as u8);
        Self { colours, nearest }
    }

    pub fn index_of(&mut self, colour: Colour) -> u8 {
        let cell = cell_of(colour);
        if self.nearest[cell] == COLOURS {
            let middle = colour.map(|channel| (channel >> (7 - BITS) | 1) << (7 - BITS));
            let error = |&index: &u8| -> u32 {
                let channels = self.colours[usize::from(index)].into_iter().zip(middle);
                channels.map(|(one, other)| u32::from(one.abs_diff(other)).pow(2)).sum()
            };
            self.nearest[cell] = (0..COLOURS).min_by_key(error).unwrap_or(0);
        }
        self.nearest[cell]
    }

    /// The mean error that would be seen, over a sample of the pixels.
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
