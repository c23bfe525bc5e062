//! Gives madding's shaders to AMD's compiler, to Tint or to the adapter's own driver. `scripts/kernel-stats`,
//! `scripts/check-wgsl` and `scripts/compile-times` run it, and docs/gpus.md describes them.

mod compile_times;
mod kernel_stats;
mod radv;
mod sources;
mod tint;

use std::process::ExitCode;

use clap::Parser;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[derive(Parser)]
enum Command {
    /// Prints the registers, spills and occupancy of each compute kernel, from AMD's compiler in Mesa.
    KernelStats(kernel_stats::Arguments),
    /// Prints how long the driver takes to compile each kernel of a start.
    CompileTimes(compile_times::Arguments),
    /// Has Tint, the WGSL compiler in Chromium, check every shader.
    CheckWgsl(tint::Arguments),
}

/// The exit code is 1 if a shader fails the check, and 2 if the check could not be made.
fn main() -> ExitCode {
    let passed = match Command::parse() {
        Command::KernelStats(arguments) => kernel_stats::check(&arguments),
        Command::CompileTimes(arguments) => compile_times::print(&arguments).map(|()| true),
        Command::CheckWgsl(arguments) => tint::check(&arguments),
    };
    match passed {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
