//! A stretch of a run as an animated GIF.

use std::io::{self, Write};

use color_quant::NeuQuant;

use super::{Canvas, Studio};
use crate::{error::Result, sim::Simulation};

const FRAMES_A_SECOND: f64 = 12.5;
/// The palette's last index, for a pixel that is unchanged from the previous frame.
const UNCHANGED: u8 = u8::MAX;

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
    encode(out, &mut frames).map_err(|error| match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    })
}

fn encode(out: &mut dyn Write, frames: &mut dyn Iterator<Item = Result<Canvas>>) -> Result<(), gif::EncodingError> {
    let first = frames.next().expect("a clip has frames").map_err(io::Error::other)?;
    // One palette, so that nothing flickers. The legend puts every colour of the scales into the first frame.
    let rgba = |&[red, green, blue]: &[u8; 3]| [red, green, blue, u8::MAX];
    let palette = NeuQuant::new(3, UNCHANGED.into(), &first.pixels.iter().flat_map(rgba).collect::<Vec<u8>>());
    let [width, height] = first.size.to_array().map(|side| side as u16);
    let mut encoder = gif::Encoder::new(out, width, height, &palette.color_map_rgb())?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let mut shown = vec![UNCHANGED; first.pixels.len()];
    for canvas in [Ok(first)].into_iter().chain(frames) {
        let canvas = canvas.map_err(io::Error::other)?;
        let change = |(pixel, shown): (&[u8; 3], &mut u8)| {
            let index = palette.index_of(&rgba(pixel)) as u8;
            if std::mem::replace(shown, index) == index { UNCHANGED } else { index }
        };
        encoder.write_frame(&gif::Frame {
            width,
            height,
            delay: (100.0 / FRAMES_A_SECOND) as u16,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            buffer: canvas.pixels.iter().zip(&mut shown).map(change).collect(),
            ..Default::default()
        })?;
    }
    encoder.into_inner().map(drop)
}
