//! The `madding` command. Results go to standard output, progress and errors to standard error.

mod arguments;
mod check;
mod render;
mod validate;
pub(crate) mod view;

use std::{io::Write, process::ExitCode};

use arguments::{Arguments, Command, New, Run};
use clap::Parser;
use indicatif::{ProgressBar, ProgressStyle};

use crate::{
    diagnostic,
    error::{Error, ErrorKind, Result},
    gpu::list_adapters,
    render::{Framing, Studio},
    report::{self, Faces, Recorder, Trajectory, Transcript, folder_of, prepare_folder, write_whole},
    scenario::{self, BUILT_IN, Overrides, Scenario},
    sim::{Setup, Simulation},
    study::STUDIES,
    text::thousands,
};

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let mut code = ExitCode::SUCCESS;
    let printed = match Arguments::parse().command {
        None => view::by_default(),
        Some(Command::Run(arguments)) => run(&arguments),
        Some(Command::View(arguments)) => view::view(&arguments),
        Some(Command::Render(arguments)) => render::render(&arguments),
        Some(Command::Check(arguments)) => check::check(&arguments),
        Some(Command::New(arguments)) => new(&arguments),
        Some(Command::Validate(arguments)) => validate::validate(&arguments).map(|(text, holds)| {
            code = ExitCode::from(u8::from(!holds));
            text
        }),
        Some(Command::List) => list(),
    };
    match printed.and_then(|text| if text.is_empty() { Ok(()) } else { print(&text) }) {
        Ok(()) => code,
        Err(error) => {
            // If even this cannot be written, the exit code is all that is left to say it with.
            let _ = write!(std::io::stderr(), "{}", diagnostic::for_terminal(&error));
            ExitCode::from(if error.kind() == ErrorKind::Input { 2 } else { 3 })
        }
    }
}

fn print(text: &str) -> Result<()> {
    match writeln!(std::io::stdout(), "{text}") {
        // A reader such as `head` may have had enough.
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::input(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// It shows only if standard error is a terminal.
fn progress_bar(steps: u32, message: &'static str) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{spinner} {msg} {wide_bar} {percent:>3}%  {eta} left").expect("a valid template");
    let bar = ProgressBar::new(steps.into()).with_style(style).with_finish(indicatif::ProgressFinish::AndClear);
    bar.enable_steady_tick(std::time::Duration::from_millis(120));
    bar.with_message(message)
}

fn simulate(scenario: &Scenario, setup: &Setup, ticks: u32, recorders: &mut [Box<dyn Recorder>]) -> Result<Simulation> {
    /// Progress is shown in about this many steps, since each one lets the GPU run dry.
    const UPDATES: u32 = 200;
    let bar = progress_bar(ticks, "building the world");
    let mut simulation = Simulation::with_setup(scenario, setup)?;
    bar.set_message(format!("{} agents", thousands(scenario.agents())));
    bar.reset_eta();
    let stride = (ticks / UPDATES).clamp(scenario.ticks_in(1.0), scenario.ticks_in(20.0));
    loop {
        let mut next_stop = ticks;
        for recorder in &mut *recorders {
            next_stop = next_stop.min(recorder.catch_up(&simulation)?);
        }
        if simulation.ticks() == ticks {
            return Ok(simulation);
        }
        simulation.step(stride.min(next_stop - simulation.ticks()))?;
        bar.set_position(simulation.ticks().into());
    }
}

fn check_id(scenario: &Scenario, id: u32) -> Result<()> {
    let agents = scenario.agents_per_copy();
    if id >= agents {
        return Err(
            Error::input(format!("there is no agent {id}")).help(format!("the {agents} agents are numbered from 0"))
        );
    }
    Ok(())
}

fn run(arguments: &Run) -> Result<String> {
    let scenario = arguments.choice.load()?;
    arguments.faces.iter().chain(&arguments.transcript).try_for_each(|&id| check_id(&scenario, id))?;
    arguments.out.as_deref().map_or(Ok(()), prepare_folder)?;
    let setup = Setup { adapter: arguments.choice.adapter.clone(), batch: arguments.batch, ..Setup::default() };
    let (mut recorders, mut more): (Vec<Box<dyn Recorder>>, _) = (Vec::new(), String::new());
    if let Some((folder, rate)) = arguments.out.as_ref().zip(arguments.trajectory) {
        recorders.push(Box::new(Trajectory::begin(&folder.join("trajectory.txt"), rate)?));
        more += ", trajectory.txt";
    }
    if let Some(folder) = arguments.out.as_ref().filter(|_| !arguments.faces.is_empty()) {
        recorders.push(Box::new(Faces::begin(&folder.join("faces.csv"), arguments.faces.clone())?));
        more += ", faces.csv";
    }
    let speakers =
        if arguments.transcript.is_empty() { Transcript::usual_ids(&scenario) } else { arguments.transcript.clone() };
    if let Some(folder) = arguments.out.as_ref().filter(|_| !speakers.is_empty()) {
        recorders.push(Box::new(Transcript::begin(&folder.join("transcript.csv"), speakers)?));
        more += ", transcript.csv";
    }
    let mut simulation = simulate(&scenario, &setup, scenario.ticks(), &mut recorders)?;
    let summary = simulation.summary()?;
    // Printed first, so that it is not lost if a file cannot be written.
    print(&report::describe(&scenario, &summary))?;
    let Some(folder) = &arguments.out else { return Ok("\nAdd `--out DIR` for tables and a picture.".to_owned()) };
    recorders.into_iter().try_for_each(Recorder::finish)?;
    report::write_results(folder, &mut simulation, &summary)?;
    let picture =
        Studio::new(&simulation, Framing::default(), render::PICTURE_HEIGHT)?.picture(&mut simulation, 0.0)?;
    write_whole(&folder.join("crowd.png"), |out| picture.write_png(out))?;
    Ok(format!("\nWrote summary.json, agents.csv, timeline.csv{more} and crowd.png in {}", folder.display()))
}

fn new(arguments: &New) -> Result<String> {
    let path = &arguments.file;
    if path.symlink_metadata().is_ok() {
        return Err(Error::input(format!("`{}` already exists", path.display()))
            .help("choose another name, or remove it first"));
    }
    let source = scenario::find(&arguments.from)?;
    prepare_folder(folder_of(path))?;
    write_whole(path, |out| out.write_all(source.text.as_bytes()))?;
    Ok(format!("Wrote {0}. Edit it, then: madding run {0} --out out", path.display()))
}

fn list() -> Result<String> {
    let mut lines = vec!["Scenarios".to_owned()];
    for (name, _) in BUILT_IN {
        let scenario = Scenario::load(name, &Overrides::new())?;
        lines.push(format!("  {name:10} {:>7} agents  {}", thousands(scenario.agents()), scenario.description));
    }
    lines.push("\nStudies".to_owned());
    lines.extend(STUDIES.iter().map(|study| format!("  {:10} {}", study.name, study.about)));
    lines.push("\nAdapters, best first".to_owned());
    let adapters = list_adapters();
    lines.extend(adapters.iter().map(|adapter| format!("  {adapter}")));
    if adapters.is_empty() {
        lines.push("  none; install your GPU's driver, or on Linux Mesa's Vulkan drivers".to_owned());
    }
    Ok(lines.join("\n"))
}
