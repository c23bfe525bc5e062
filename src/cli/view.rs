//! `madding view`, and `madding` with no command.

use super::arguments::{Run, View};
use crate::error::{Error, Result};
#[cfg(feature = "viewer")]
use crate::viewer::{Display, Opening, Recipe};

/// The viewer on `town`, or where there can be no window, a run of it.
pub(super) fn by_default() -> Result<String> {
    #[cfg(feature = "viewer")]
    match Display::connect() {
        Ok(display) => return display.show(opening(&View::default())?, None).map(|()| String::new()),
        Err(error) => eprintln!("Running `town` with no window, since {}.", error.message),
    }
    super::run(&Run::default())
}

#[cfg(feature = "viewer")]
pub(super) fn view(arguments: &View) -> Result<String> {
    let opening = opening(arguments)?;
    Display::connect()?.show(opening, arguments.choice.adapter.clone()).map(|()| String::new())
}

#[cfg(not(feature = "viewer"))]
pub(super) fn view(_: &View) -> Result<String> {
    Err(Error::input("this madding was built without the viewer")
        .help("use `madding run`, or build it with the feature `viewer`"))
}

#[cfg(feature = "viewer")]
fn opening(arguments: &View) -> Result<Opening> {
    let View { choice, sight, at, agent } = arguments;
    let scenario = choice.load()?;
    agent.map_or(Ok(()), |id| super::check_id(&scenario, id))?;
    let recipe = Recipe { path: choice.path().to_owned(), overrides: choice.overrides(), agents: None, seed: None };
    Ok(Opening { recipe, framing: sight.framing(&scenario)?, scenario, at: *at, agent: *agent })
}

/// The viewer that `madding view` would open with these arguments, with no window.
#[cfg(feature = "viewer")]
pub fn viewer(arguments: &[&str]) -> Result<crate::viewer::Viewer> {
    use clap::{Args, FromArgMatches};
    let command = View::augment_args(clap::Command::new("view").no_binary_name(true));
    let view = command.try_get_matches_from(arguments).and_then(|matches| View::from_arg_matches(&matches));
    let view = view.map_err(|error| Error::input(error.to_string()))?;
    Ok(crate::viewer::Viewer::new(&crate::gpu::Gpu::open(view.choice.adapter.as_deref(), None)?, opening(&view)?))
}
