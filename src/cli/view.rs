//! `madding view`, and `madding` with no command.

use super::{
    Exit,
    arguments::{Run, View},
};
use crate::error::{Error, Result};
#[cfg(feature = "viewer")]
use crate::{
    render::Framing,
    viewer::{Display, Opening, Recipe},
};

/// Opens the viewer on `town`, or runs `town` with no window if none can be opened.
pub(super) fn by_default() -> Result<Exit> {
    #[cfg(feature = "viewer")]
    match Display::connect() {
        Ok(display) => return display.show(opening(&View::default())?, None).map(|()| Exit::Done),
        Err(error) => super::console::say(&format!("Running `town` with no window, since {}.", error.message)),
    }
    super::run::run(&Run::default())
}

#[cfg(feature = "viewer")]
pub(super) fn view(arguments: &View) -> Result<()> {
    let opening = opening(arguments)?;
    Display::connect()?.show(opening, arguments.from.choice.adapter.clone())
}

#[cfg(not(feature = "viewer"))]
pub(super) fn view(_: &View) -> Result<()> {
    Err(Error::input("this madding was built without the viewer")
        .help("use `madding run`, or build it with the feature `viewer`"))
}

#[cfg(feature = "viewer")]
fn opening(arguments: &View) -> Result<Opening> {
    let View { from, sight, at, agent, copy } = arguments;
    let (start, choice) = (from.load()?, &from.choice);
    super::check_agent(&start.scenario, *copy, *agent)?;
    let at = at.map(|at| super::tick_at(&start, at)).transpose()?;
    let path = from.resume.as_ref().map_or(Some(choice.path()), |_| choice.scenario.as_deref()).unwrap_or("".as_ref());
    let recipe = Recipe { overrides: choice.overrides(), snapshot: from.resume.clone(), ..Recipe::plain(path) };
    let framing = Framing::staged(&start.scenario, sight.flags(), *agent)?;
    Ok(Opening { recipe, framing, start, at, agent: *agent, copy: *copy })
}

/// The viewer that `madding view` would open with these arguments, with no window.
#[cfg(feature = "viewer")]
pub fn viewer(arguments: &[&str]) -> Result<crate::viewer::Viewer> {
    windowless(arguments, false)
}

/// Like [`viewer`], but it compiles its shaders ahead, as one in a window does.
#[cfg(feature = "viewer")]
pub fn warm_viewer(arguments: &[&str]) -> Result<crate::viewer::Viewer> {
    windowless(arguments, true)
}

#[cfg(feature = "viewer")]
fn windowless(arguments: &[&str], warms_up: bool) -> Result<crate::viewer::Viewer> {
    use clap::{Args, FromArgMatches};
    let command = View::augment_args(clap::Command::new("view").no_binary_name(true));
    let view = command.try_get_matches_from(arguments).and_then(|matches| View::from_arg_matches(&matches));
    let view = view.map_err(|error| Error::input(error.to_string()))?;
    let mut gpu = crate::gpu::Gpu::open(view.from.choice.adapter.as_deref(), None)?;
    gpu.has_window = warms_up;
    Ok(crate::viewer::Viewer::new(&gpu, opening(&view)?))
}
