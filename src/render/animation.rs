//! A stretch of a run as an animated GIF.

use std::io::{self, Write};

use super::{
    Canvas, Studio,
    palette::{COLOURS, Palette, distance},
    scale::Colour,
};
use crate::{
    error::{Error, Result},
    sim::Simulation,
};

pub(crate) const FRAMES_A_SECOND: f64 = 12.5;
/// The palette's last index, for a pixel that is unchanged from the previous frame.
const UNCHANGED: u8 = COLOURS;
/// A palette is replaced once its misfit has grown by this factor, and by this much more.
const TOLERATED_MISFIT: (f64, f64) = (1.3, 0.01);

/// A span of simulated time that starts at the simulation's current tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clip {
    /// Its length in simulated seconds. `speed` is the simulated seconds in one second of playback.
    pub seconds: f64,
    pub speed: f64,
}

impl Clip {
    pub fn frames(self) -> u32 {
        ((self.seconds / self.speed * FRAMES_A_SECOND).round() as u32).max(1).saturating_add(1)
    }
}

/// Runs the simulation through the clip, and writes the frames. The simulation's errors are wrapped in `io::Error`.
/// `progress` is called after each frame.
pub(crate) fn write_gif(
    out: &mut dyn Write,
    simulation: &mut Simulation,
    studio: &mut Studio,
    clip: Clip,
    progress: impl Fn(),
) -> io::Result<()> {
    let (start, ticks) = (simulation.ticks(), f64::from(simulation.scenario.ticks_in(clip.seconds)));
    let mut frames = (0..clip.frames()).map(|frame| {
        let moment = ticks * f64::from(frame) / f64::from(clip.frames() - 1);
        simulation.step(start + moment.ceil() as u32 - simulation.ticks())?;
        let picture = studio.picture(simulation, (moment.ceil() - moment) as f32);
        progress();
        picture
    });
    encode(out, &mut frames, 0).map_err(unwrapped)
}

/// Writes frames of one size as they come. Changes that are too slight to see are left out, which keeps the file small.
#[cfg(feature = "viewer")]
pub(crate) fn write_recording(out: &mut dyn Write, frames: impl Iterator<Item = Canvas>) -> io::Result<()> {
    encode(out, &mut frames.map(Ok), 4).map_err(unwrapped)
}

fn unwrapped(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}

/// A pixel is written again only if that brings it nearer to its true colour by more than `slack`.
fn encode(
    out: &mut dyn Write,
    frames: &mut dyn Iterator<Item = Result<Canvas>>,
    slack: u8,
) -> Result<(), gif::EncodingError> {
    let first = frames.next().unwrap_or_else(|| Err(Error::input("the recording was stopped before its first frame")));
    let first = first.map_err(io::Error::other)?;
    let mut palette = Palette::of(&first.pixels);
    let (mut misfit, mut is_first_palette) = (palette.misfit(&first.pixels), true);
    let [width, height] = first.size.to_array().map(|side| side as u16);
    let mut encoder = gif::Encoder::new(out, width, height, palette.colours.as_flattened())?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let mut shown: Vec<Option<Colour>> = vec![None; first.pixels.len()];
    for canvas in [Ok(first)].into_iter().chain(frames) {
        let canvas = canvas.map_err(io::Error::other)?;
        // A palette stays for as long as it serves, so that nothing flickers.
        if palette.misfit(&canvas.pixels) > TOLERATED_MISFIT.0 * misfit + TOLERATED_MISFIT.1 {
            palette = Palette::of(&canvas.pixels);
            (misfit, is_first_palette) = (palette.misfit(&canvas.pixels), false);
        }
        let change = |(&pixel, shown): (&Colour, &mut Option<Colour>)| {
            let index = palette.index_of(pixel);
            let best = palette.colours[usize::from(index)];
            let error = distance(best, pixel);
            // On an even ground, the slightest trace of what was there before would show.
            let allowed = error.saturating_add(if error == 0 { 0 } else { slack });
            if shown.is_some_and(|shown| distance(shown, pixel) <= allowed) {
                return UNCHANGED;
            }
            *shown = Some(best);
            index
        };
        let buffer = canvas.pixels.iter().zip(&mut shown).map(change).collect();
        encoder.write_frame(&gif::Frame {
            width,
            height,
            delay: (100.0 / FRAMES_A_SECOND) as u16,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            palette: (!is_first_palette).then(|| palette.colours.as_flattened().to_vec()),
            buffer,
            ..Default::default()
        })?;
    }
    encoder.into_inner().map(drop)
}

#[cfg(test)]
mod tests {
    use glam::UVec2;

    use super::*;

    #[test]
    fn a_slight_change_is_left_out_and_a_new_colour_gets_a_new_palette() {
        let colours = [[40, 40, 60], [43, 40, 60], [250, 120, 10]];
        let mut frames = colours.into_iter().map(|colour| Ok(Canvas::new(UVec2::splat(16), colour, 1.0)));
        let mut file = Vec::new();
        encode(&mut file, &mut frames, 6).unwrap();
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let written = options.read_info(&file[..]).unwrap().into_iter().map(|frame| frame.unwrap().buffer);
        let written = Vec::from_iter(written.map(|it| (it[3] > 0).then(|| [it[0], it[1], it[2]])));
        assert!(distance(written[0].unwrap(), colours[0]) <= 2 && written[1].is_none(), "{written:?}");
        assert!(distance(written[2].unwrap(), colours[2]) <= 2, "{written:?}");
    }
}
