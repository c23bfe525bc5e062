//! Embeds every file of `shaders/`, so that a new shader needs no entry in a list.

use std::{env, fs, io, path::Path};

/// Adds a line of Rust for each shader in a folder: its path without `.wgsl`, and its text.
fn list(folder: &Path, prefix: &str, lines: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = format!("{prefix}{}", path.file_stem().unwrap_or_default().to_string_lossy());
        if path.is_dir() {
            list(&path, &format!("{name}/"), lines)?;
        } else if path.extension().is_some_and(|extension| extension == "wgsl") {
            lines.push(format!(
                "({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/shaders/{name}.wgsl\"))),"
            ));
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=shaders");
    let mut lines = Vec::new();
    list(Path::new("shaders"), "", &mut lines)?;
    lines.sort();
    let out = env::var_os("OUT_DIR").expect("Cargo sets it");
    fs::write(Path::new(&out).join("shaders.rs"), format!("&[\n{}\n]", lines.join("\n")))
}
