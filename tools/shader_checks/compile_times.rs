//! The table of how long the driver takes to compile each kernel of a start.

use std::{collections::BTreeMap, path::PathBuf};

use cpu_time::ProcessTime;
use madding::{Device, unstable::testing};

use crate::{Result, sources};

#[derive(clap::Args)]
pub struct Arguments {
    /// Built-in scenarios, scenario files, or folders that `--write` made. Each gets a column
    #[arg(value_name = "SCENARIO", default_values = ["town"])]
    origins: Vec<String>,
    /// Only this kernel. May be given more than once
    #[arg(long, value_name = "ENTRY")]
    kernel: Vec<String>,
    /// How often to compile each kernel. The median is printed
    #[arg(long, default_value = "3")]
    rounds: std::num::NonZeroUsize,
    /// Also write all the kernels of the first scenario into this folder, to compare with after a change
    #[arg(long, value_name = "FOLDER")]
    write: Option<PathBuf>,
}

pub fn print(arguments: &Arguments) -> Result<()> {
    let device = Device::open(None)?;
    let columns = arguments.origins.len();
    // For each kernel, its source in each column.
    let mut kernels = BTreeMap::<String, Vec<Option<String>>>::new();
    let mut first = None;
    for (column, origin) in arguments.origins.iter().enumerate() {
        let shaders = sources::named_by(origin, |scenario| testing::kernels(&device, scenario))?;
        for shader in &shaders {
            kernels.entry(shader.entry.clone()).or_insert_with(|| vec![None; columns])[column] =
                Some(shader.source.clone());
        }
        first.get_or_insert(shaders);
    }
    if let Some(unknown) = arguments.kernel.iter().find(|&wanted| !kernels.contains_key(wanted)) {
        return Err(format!(
            "there is no kernel `{unknown}`; there are {}",
            Vec::from_iter(kernels.into_keys()).join(", ")
        )
        .into());
    }
    if let Some((folder, shaders)) = arguments.write.as_ref().zip(first) {
        sources::write_folder(folder, &shaders)?;
    }
    kernels.retain(|entry, _| arguments.kernel.is_empty() || arguments.kernel.contains(entry));

    println!("CPU seconds to compile on {}", device.adapter());
    let widths = Vec::from_iter(arguments.origins.iter().map(|origin| origin.len().max(6)));
    let row = |name: &str, cells: Vec<String>| {
        println!(
            "{name:20}{}",
            String::from_iter(cells.iter().zip(&widths).map(|(cell, width)| format!("  {cell:>width$}")))
        );
    };
    row("kernel", arguments.origins.clone());
    let mut totals = vec![0.0; columns];
    for (entry, sources) in &kernels {
        let medians = median_seconds(entry, sources, arguments.rounds.get())?;
        totals.iter_mut().zip(&medians).for_each(|(total, median)| *total += median.unwrap_or(0.0));
        row(entry, medians.iter().map(|median| median.map_or("-".into(), |median| format!("{median:.2}"))).collect());
    }
    row("all", totals.iter().map(|total| format!("{total:.2}")).collect());
    Ok(())
}

/// The sources take turns, so that a slow spell of the machine falls on all of them.
fn median_seconds(entry: &str, sources: &[Option<String>], rounds: usize) -> Result<Vec<Option<f64>>> {
    let mut seconds = vec![Vec::new(); sources.len()];
    for _ in 0..rounds {
        for (source, seconds) in sources.iter().zip(&mut seconds) {
            let Some(source) = source else { continue };
            // A device keeps what it has compiled.
            let device = Device::open(None)?;
            let began = ProcessTime::now();
            testing::compile(&device, entry, source)?;
            seconds.push(began.elapsed().as_secs_f64());
        }
    }
    seconds.iter_mut().for_each(|seconds| seconds.sort_by(f64::total_cmp));
    Ok(seconds.iter().map(|seconds| seconds.get(rounds / 2).copied()).collect())
}
