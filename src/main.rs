//! The `madding` command.

fn main() -> std::process::ExitCode {
    madding::unstable::main()
}
