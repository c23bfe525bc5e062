//! `madding compare`.

use std::path::{Path, PathBuf};

use super::{
    arguments::Compare,
    console::{note, print},
    outputs::check_replaceable,
    render::check_extension,
};
use crate::{
    compare::{Comparison, Side},
    error::Result,
    files::{Outputs, folder_of, prepare_folder},
};

pub(super) fn compare(arguments: &Compare) -> Result<()> {
    let sides = [Side::open(&arguments.before)?, Side::open(&arguments.after)?];
    let page = arguments.out.as_deref().map(|out| page_for(out, &sides)).transpose()?;
    let comparison = Comparison::of(&sides)?;
    print(&if arguments.json { format!("{:#}", serde_json::json!(comparison)) } else { comparison.text() });
    let Some(page) = page else { return Ok(()) };
    prepare_folder(folder_of(&page))?;
    comparison.write_page(&page)?;
    if arguments.json {
        note(&format!("wrote {}", page.display()));
    } else {
        print(&format!("\nWrote {}", page.display()));
    }
    Ok(())
}

/// The file that `--out` stands for. It may not replace the report of what is being compared.
fn page_for(out: &Path, sides: &[Side]) -> Result<PathBuf> {
    let page = if out.is_dir() || out.extension().is_none() { out.join("compare.html") } else { out.to_owned() };
    check_extension(&page, "html", "end it in `.html`, or name a folder")?;
    check_replaceable("--out", &page)?;
    let mut outputs = Outputs::default();
    outputs.add("--out", [&page])?;
    let files = sides.iter().flat_map(|side| &side.files);
    outputs.protect(files.flat_map(|file| [file.clone(), file.with_file_name("report.html")])).map(|()| page)
}
