//! `madding render`: a picture of one moment, or an animation.

use std::path::Path;

use super::{arguments::Render, console::note, progress_bar, runner::Runner, tick_at};
use crate::{
    error::{Error, Result},
    files::{folder_of, prepare_folder, write_whole},
    render::{Clip, Framing, Studio, write_gif},
};

/// In pixels.
pub(super) const PICTURE_HEIGHT: u32 = 1000;
const ANIMATION_HEIGHT: u32 = 600;
/// In seconds. A longer stretch is played faster, unless `--speed` says otherwise.
const USUAL_CLIP: f64 = 8.0;
const MOST_FRAMES: u32 = 10_000;

pub(super) fn render(arguments: &Render) -> Result<String> {
    let (path, clip) = (&arguments.out, clip(arguments)?);
    let start = arguments.from.load()?;
    let scenario = &start.scenario;
    let flags = arguments.sight.flags();
    let framing =
        if arguments.view { Framing::staged(scenario, flags, None) } else { Framing::parse(scenario, flags) }?;
    prepare_folder(folder_of(path))?;
    let (usual, height) = if clip.is_some() { (0.0, ANIMATION_HEIGHT) } else { (scenario.seconds, PICTURE_HEIGHT) };
    let end = tick_at(&start, arguments.at.unwrap_or(usual))?;
    let mut simulation = arguments.from.begin(&start, None)?;
    Runner::default().run(&mut simulation, end)?;
    let mut studio = Studio::new(&simulation, framing, arguments.height.unwrap_or(height))?;
    if let Some(clip) = clip {
        let bar = progress_bar(clip.frames(), "drawing");
        write_whole(path, |out| write_gif(out, &mut simulation, &mut studio, clip, || bar.inc(1)))?;
    } else {
        if studio.look.run_map().is_none() && simulation.present_in(0)? == 0 && scenario.agents() > 0 && end > 0 {
            note("nobody is in the world at this moment; `--layer footfall` and `--layer run:mood` show the whole run");
        }
        let picture = studio.picture(&mut simulation, 0.0)?;
        write_whole(path, |out| picture.write_png(out))?;
    }
    Ok(format!("Wrote {}", path.display()))
}

pub(super) fn check_extension(path: &Path, kind: &str, help: &str) -> Result<()> {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(kind)) {
        return Ok(());
    }
    Err(Error::input(format!("`{}` is not the name of a {} file", path.display(), kind.to_uppercase())).help(help))
}

/// The span to animate, or None for a still picture.
fn clip(arguments: &Render) -> Result<Option<Clip>> {
    let path = &arguments.out;
    let (kind, help) = match arguments.until {
        Some(_) => ("gif", "end it in `.gif`, or leave out `--until` for a picture"),
        None => ("png", "end it in `.png`, or add `--until SECONDS` for an animation"),
    };
    check_extension(path, kind, help)?;
    let Some(until) = arguments.until else { return Ok(None) };
    let seconds = until - arguments.at.unwrap_or(0.0);
    if seconds <= 0.0 {
        return Err(Error::input("the animation would have no length").help("make `--until` later than `--at`"));
    }
    let clip = Clip { seconds, speed: arguments.speed.unwrap_or((seconds / USUAL_CLIP).max(1.0)) };
    if clip.frames() > MOST_FRAMES {
        let message = format!("the animation would have {} frames, and the most is {MOST_FRAMES}", clip.frames());
        return Err(Error::input(message).help("raise `--speed`, or make it shorter"));
    }
    Ok(Some(clip))
}
