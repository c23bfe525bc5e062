//! The `madding` command. Results go to standard output, progress and errors to standard error.

mod arguments;
mod bench;
mod check;
mod compare;
mod console;
mod explain;
mod foreseen;
mod new;
mod outputs;
mod render;
mod results;
mod run;
mod runner;
mod sweep;
mod validate;
pub(crate) mod view;

use std::process::ExitCode;

use arguments::{Arguments, Command};
use clap::Parser;
use console::{complain, print};
use indicatif::{ProgressBar, ProgressState, ProgressStyle};

use crate::{
    error::{Error, ErrorKind, Result},
    gpu::list_adapters,
    progress::Progress,
    scenario::{self, BUILT_IN, Overrides, Scenario},
    sim::Start,
    study::STUDIES,
    text::thousands,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Done = 0,
    Unmet = 1,
    BadInput = 2,
    GpuFailed = 3,
    /// The code that shells give for Ctrl-C.
    Interrupted = 130,
}

impl Exit {
    fn unless_met(is_met: bool) -> Self {
        if is_met { Self::Done } else { Self::Unmet }
    }
}

impl From<ErrorKind> for Exit {
    fn from(kind: ErrorKind) -> Self {
        if kind == ErrorKind::Input { Self::BadInput } else { Self::GpuFailed }
    }
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let exit = match Arguments::try_parse() {
        Ok(arguments) => execute(arguments.command).inspect_err(complain).unwrap_or_else(|error| error.kind().into()),
        Err(mistake) if mistake.use_stderr() => mistake.exit(),
        // The help or the version.
        Err(asked) => {
            console::remember(asked.print());
            Exit::Done
        }
    };
    let is_lost = console::check_printed().inspect_err(complain).is_err();
    ExitCode::from(if is_lost && matches!(exit, Exit::Done | Exit::Unmet) { Exit::BadInput } else { exit } as u8)
}

fn execute(mut command: Option<Command>) -> Result<Exit> {
    command.iter_mut().try_for_each(Command::declare_outputs)?;
    let done = |text: Result<String>| text.inspect(|text| print(text)).map(|_| Exit::Done);
    match command {
        None => view::by_default(),
        Some(Command::Run(arguments)) => run::run(&arguments),
        Some(Command::View(arguments)) => view::view(&arguments).map(|()| Exit::Done),
        Some(Command::Render(arguments)) => done(render::render(&arguments)),
        Some(Command::Explain(arguments)) => done(explain::explain(&arguments)),
        Some(Command::Sweep(arguments)) => sweep::sweep(&arguments),
        Some(Command::Compare(arguments)) => compare::compare(&arguments).map(|()| Exit::Done),
        Some(Command::Bench(arguments)) => bench::bench(&arguments),
        Some(Command::Check(arguments)) => done(check::check(&arguments)),
        Some(Command::New(arguments)) => done(new::new(&arguments)),
        Some(Command::Schema) => done(Ok(scenario::schema())),
        Some(Command::Validate(arguments)) => {
            validate::validate(&arguments).inspect(|(text, _)| print(text)).map(|(_, holds)| Exit::unless_met(holds))
        }
        Some(Command::List) => done(list()),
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

/// Shows what `progress` lists, until it is dropped.
fn spinner(progress: &Progress) -> ProgressBar {
    let progress = progress.clone();
    let tasks = move |_: &ProgressState, out: &mut dyn std::fmt::Write| _ = write!(out, "{progress}");
    let style = ProgressStyle::with_template("{spinner} {tasks} ({elapsed})").expect("a valid template");
    let bar = progress_bar(1, "");
    bar.set_style(style.with_key("tasks", tasks));
    bar
}

fn check_agent(scenario: &Scenario, copy: u32, id: Option<u32>) -> Result<()> {
    for (what, number, count) in [("copy", Some(copy), scenario.copies), ("agent", id, scenario.agents_per_copy())] {
        if let Some(number) = number.filter(|&number| number >= count) {
            let help = match count {
                0 => "the scenario has none".to_owned(),
                1 => format!("the only one is {what} 0"),
                _ => format!("they are numbered from 0 to {}", count - 1),
            };
            return Err(Error::input(format!("there is no {what} {number}")).help(help));
        }
    }
    Ok(())
}

/// Converts seconds to a tick. It is an error if a resumed run is already past it.
fn tick_at(start: &Start, seconds: f64) -> Result<u32> {
    let (scenario, ticks) = (&start.scenario, start.scenario.ticks_in(seconds));
    if ticks < start.ticks() {
        let saved = scenario.seconds_in(start.ticks());
        return Err(Error::input(format!("the snapshot is of {saved} s, which is past {seconds} s"))
            .help("times count from the start of the run, so give a later one"));
    }
    Ok(ticks)
}

fn list() -> Result<String> {
    let mut lines = vec!["Scenarios".to_owned()];
    for (name, _) in BUILT_IN {
        let scenario = Scenario::load(name, &Overrides::new())?;
        lines.push(format!("  {name:10} {:>7} agents  {}", thousands(scenario.agents()), scenario.description));
    }
    lines.push("\nStudies".to_owned());
    lines.extend(STUDIES.iter().map(|study| format!("  {:10} {}", study.name, study.about)));
    lines.push("\nBenchmark cases".to_owned());
    lines.extend(crate::bench::CASES.map(|(name, about)| format!("  {name:10} {about}")));
    lines.push("\nAdapters, best first".to_owned());
    let adapters = list_adapters();
    lines.extend(adapters.iter().map(|adapter| format!("  {adapter}")));
    if adapters.is_empty() {
        lines.push("  none; install your GPU's driver, or on Linux Mesa's Vulkan drivers".to_owned());
    }
    Ok(lines.join("\n"))
}
