//! Gives madding's shaders to compilers that need no GPU. `scripts/kernel-stats` and `scripts/check-wgsl` run it,
//! and docs/gpus.md describes them.

mod kernel_stats;
mod radv;
mod sources;
mod tint;

use std::process::ExitCode;

use clap::Parser;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[derive(Parser)]
enum Check {
    /// Prints the registers, spills and occupancy of each compute kernel, from AMD's compiler in Mesa.
    KernelStats(kernel_stats::Arguments),
    /// Has Tint, the WGSL compiler in Chromium, check every shader.
    CheckWgsl(tint::Arguments),
}

/// The exit code is 1 if a shader fails the check, and 2 if the check could not be made.
fn main() -> ExitCode {
    let passed = match Check::parse() {
        Check::KernelStats(arguments) => kernel_stats::check(&arguments),
        Check::CheckWgsl(arguments) => tint::check(&arguments),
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
