//! The files that each command writes. They are checked before any work is done, so that a bad path costs nothing.

use std::path::{Path, PathBuf};

use super::{
    arguments::{Command, SAVE},
    results,
};
use crate::{
    error::{Error, Result},
    files::Outputs,
    sim::Snapshot,
};

impl Command {
    /// Gives the command's choice of scenario its outputs, which loading then compares with the files that it reads.
    pub fn declare_outputs(&mut self) -> Result<()> {
        match self {
            Self::Run(run) => {
                let in_folder = run.out.iter().flat_map(|folder| results::names(run).map(|name| folder.join(name)));
                let in_folder = Vec::from_iter(in_folder);
                let outputs = &mut run.from.choice.outputs;
                outputs.add("--out", in_folder)?;
                add_file(outputs, SAVE, run.save.as_ref())?;
                add_file(outputs, "--junit", run.junit.as_ref())
            }
            Self::Render(render) => add_file(&mut render.from.choice.outputs, "--out", Some(&render.out)),
            Self::Check(check) => add_file(&mut check.choice.outputs, "--out", check.out.as_ref()),
            Self::Bench(bench) => {
                add_file(&mut bench.choice.outputs, "--json", bench.json.as_ref())?;
                add_file(&mut bench.choice.outputs, "--html", bench.html.as_ref())?;
                bench.compare.iter().try_for_each(|earlier| bench.choice.outputs.protect_except(earlier, "--json"))
            }
            // A sweep checks its own, since each of its settings may read other files. `new` overwrites nothing.
            Self::Sweep(_) | Self::New(_) => Ok(()),
            // It knows its inputs only once it has searched its folders.
            Self::Compare(_) => Ok(()),
            Self::View(_) | Self::Explain(_) | Self::Schema | Self::Validate(_) | Self::List => Ok(()),
        }
    }
}

fn add_file(outputs: &mut Outputs, option: &'static str, path: Option<&PathBuf>) -> Result<()> {
    outputs.add(option, path)?;
    path.map_or(Ok(()), |path| check_replaceable(option, path))
}

/// Refuses to replace what is surely not an earlier output of this option, even if the command does not read it.
pub(super) fn check_replaceable(option: &str, path: &Path) -> Result<()> {
    let Ok(file) = path.metadata() else { return Ok(()) };
    let shown = path.display();
    if !file.is_file() {
        let kind = if file.is_dir() { "a folder" } else { "a device or a pipe" };
        return Err(Error::input(format!("`{shown}` is {kind}")).help(format!("give `{option}` the name of a file")));
    }
    let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    let message = match (option == SAVE, Snapshot::is_at(path)) {
        (true, false) if file.len() > 0 => format!("`{shown}` is not a snapshot, and saving would overwrite it"),
        (false, true) => format!("`{option}` would overwrite the snapshot `{shown}`"),
        (false, false) if is_toml => format!("`{option}` would overwrite the scenario `{shown}`"),
        _ => return Ok(()),
    };
    Err(Error::input(message).help("choose another name, or remove it first"))
}
