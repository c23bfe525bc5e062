//! Fills in the templates of `assets/templates/`. Everything that is put into one is escaped.

use std::{io, path::Path};

use minijinja::{AutoEscape, Environment, syntax::SyntaxConfig, value::Serde};
use serde::Serialize;

use crate::{
    error::Result,
    files::write_whole,
    text::{figure, is_unprintable},
};

const TEMPLATES: [(&str, &str); 7] = [
    ("page.html", include_str!("../../assets/templates/page.html")),
    ("parts.html", include_str!("../../assets/templates/parts.html")),
    ("report.html", include_str!("../../assets/templates/report.html")),
    ("sweep.html", include_str!("../../assets/templates/sweep.html")),
    ("compare.html", include_str!("../../assets/templates/compare.html")),
    ("bench.html", include_str!("../../assets/templates/bench.html")),
    ("junit.xml", include_str!("../../assets/templates/junit.xml")),
];

pub(crate) fn write_filled(path: &Path, template: &str, values: &impl Serialize) -> Result<()> {
    let fill = || {
        let mut templates = Environment::new();
        templates.set_auto_escape_callback(|_| AutoEscape::Html);
        templates.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
        templates.add_filter("figure", |value: Option<f64>| value.map_or("none".to_owned(), figure));
        TEMPLATES.iter().try_for_each(|(name, text)| templates.add_template(name, text))?;
        templates.get_template(template)?.render(Serde(values))
    };
    write_whole(path, |out| {
        let text = fill().map_err(io::Error::other)?.replace(|c: char| is_unprintable(c) && c != '\n', " ");
        writeln!(out, "{text}")
    })
}
