//! The table of what each kernel needs on an AMD GPU, and the limits that every kernel must keep to.

use std::path::PathBuf;

use rayon::prelude::*;

use crate::{
    Result,
    radv::{Compiler, Statistics},
    sources,
};

/// With more, a SIMD of RDNA 2 holds at most 8 waves, too few to hide the wait for memory.
const MOST_VECTOR_REGISTERS: u64 = 96;

const HEADER: &str = "kernel                VGPRs  live V  live S  spilled V  spilled S  scratch B   code B  waves";

#[derive(clap::Args)]
pub struct Arguments {
    /// Built-in scenarios, scenario files, or folders of ENTRY.wgsl files
    #[arg(value_name = "SCENARIO", default_values = ["town", "academy"])]
    origins: Vec<String>,
    /// Also write the shaders of the one scenario into this folder, to edit and check again
    #[arg(long, value_name = "FOLDER")]
    write: Option<PathBuf>,
}

/// Gives whether every kernel is within the limits.
pub fn check(arguments: &Arguments) -> Result<bool> {
    if arguments.write.is_some() && arguments.origins.len() > 1 {
        return Err("`--write` needs exactly one scenario".into());
    }
    let compiler = Compiler::open()?;
    println!("Compiled for {}", compiler.name);
    let (mut kernels, mut failures) = (0, Vec::new());
    for origin in &arguments.origins {
        let shaders = sources::named(origin)?;
        if let Some(folder) = &arguments.write {
            sources::write_folder(folder, &shaders)?;
        }
        let compiled: Vec<_> = shaders.par_iter().map(|it| compiler.compile(&it.entry, &it.source)).collect();
        println!("\n{origin}\n{HEADER}");
        for (shader, statistics) in shaders.iter().zip(compiled) {
            let name = format!("`{}` of {origin}", shader.entry);
            let Some(statistics) = statistics.map_err(|error| format!("{name}: {error}"))? else { continue };
            println!("{}", row(&shader.entry, &statistics));
            kernels += 1;
            let faults = faults(&statistics);
            if !faults.is_empty() {
                failures.push(format!("{name} {}", faults.join(", ")));
            }
        }
    }
    if kernels == 0 {
        return Err("none of these shaders is a compute kernel".into());
    }
    if failures.is_empty() {
        println!("\nNone of {kernels} kernels spills, uses scratch, or needs over {MOST_VECTOR_REGISTERS} VGPRs.");
    } else {
        println!("\n{} of {kernels} kernels are over the limits:\n  {}", failures.len(), failures.join("\n  "));
    }
    Ok(failures.is_empty())
}

fn row(entry: &str, of: &Statistics) -> String {
    format!(
        "{entry:20} {:6} {:7} {:7} {:10} {:10} {:10} {:8} {:6}",
        of.vector_registers,
        of.live_vector_registers,
        of.live_scalar_registers,
        of.spilled_vector_registers,
        of.spilled_scalar_registers,
        of.scratch_bytes,
        of.code_bytes,
        of.waves_per_simd
    )
}

fn faults(of: &Statistics) -> Vec<String> {
    let limits = [
        ("needs", of.vector_registers, "VGPRs", MOST_VECTOR_REGISTERS),
        ("spills", of.spilled_vector_registers, "VGPRs", 0),
        ("spills", of.spilled_scalar_registers, "SGPRs", 0),
        ("uses", of.scratch_bytes, "bytes of scratch", 0),
    ];
    let broken = limits.into_iter().filter(|&(_, count, _, most)| count > most);
    broken.map(|(verb, count, what, _)| format!("{verb} {count} {what}")).collect()
}
