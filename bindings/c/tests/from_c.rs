//! Compiles C programs against the header and the library, and runs them.

use std::{path::Path, process::Command};

use madding::{Overrides, Scenario, Simulation};

#[allow(dead_code, reason = "its `main` is not called")]
#[path = "../../../examples/game_loop.rs"]
mod game_loop;

const HERE: &str = env!("CARGO_MANIFEST_DIR");

#[cfg(unix)]
fn compile_and_run(source: &str) -> String {
    let (folder, test) = (tempfile::tempdir().unwrap(), std::env::current_exe().unwrap());
    let (library, program) = (test.parent().unwrap().display(), folder.path().join("program"));
    let succeed = |command: &mut Command| {
        let output = command.current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    let paths = [
        format!("{HERE}/{source}"),
        format!("-I{HERE}/include"),
        format!("-L{library}"),
        format!("-Wl,-rpath,{library}"),
    ];
    succeed(
        Command::new("cc")
            .args(["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror"])
            .args(paths)
            .args(["-lmadding_c", "-o"])
            .arg(&program),
    );
    // Cargo's search path starts with a folder in which `cargo build` may have left an older library.
    let mut run = Command::new(program);
    run.env_remove("LD_LIBRARY_PATH").env_remove("DYLD_FALLBACK_LIBRARY_PATH");
    succeed(run.arg(format!("{HERE}/../../examples/plaza.toml")))
}

#[cfg(unix)]
#[test]
fn the_example_comes_to_the_hash_of_the_same_game_in_rust() {
    let printed = compile_and_run("../../examples/game_loop.c");
    assert!(printed.contains("The player is idle at") && printed.contains(&game_loop::play().unwrap()), "{printed}");
}

#[cfg(unix)]
#[test]
fn the_calls_for_games_work_and_refuse_null_pointers_and_stale_handles() {
    assert_eq!(compile_and_run("tests/game.c"), "");
}

#[cfg(unix)]
#[test]
fn bad_calls_get_codes_and_a_town_has_the_hash_that_it_has_in_rust_even_with_the_first_header() {
    let mut town =
        Simulation::new(&Scenario::load("town", &Overrides::new().agents(1000).set("seed", 7)).unwrap()).unwrap();
    town.step(50).unwrap();
    let hash = town.summary().unwrap().state_hash;
    assert_eq!(compile_and_run("tests/calls.c"), hash);
    // The first release's program and header, which must never be edited. `#include "..."` looks beside a file first.
    assert_eq!(compile_and_run("tests/released/calls.c"), hash);
}

#[test]
fn the_header_is_the_one_that_the_source_gives() {
    let (here, mut generated) = (Path::new(HERE), Vec::new());
    let builder = cbindgen::Builder::new().with_config(cbindgen::Config::from_root_or_default(here));
    builder.with_src(here.join("src/lib.rs")).generate().unwrap().write(&mut generated);
    let (path, generated) = (here.join("include/madding.h"), String::from_utf8(generated).unwrap());
    if std::env::var_os("MADDING_WRITE_HEADER").is_some() {
        std::fs::write(&path, &generated).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap().replace('\r', ""), generated);
}
