//! `madding validate`: published results beside ours.

use serde_json::json;

use super::{arguments::Validate, progress_bar};
use crate::{
    error::{Error, Result, shorten},
    gpu::Gpu,
    study::{Lab, Report, STUDIES, Study},
};

/// What to print, and whether every band holds.
pub(super) fn validate(arguments: &Validate) -> Result<(String, bool)> {
    let wanted = arguments.study.as_deref();
    let studies = Vec::from_iter(STUDIES.iter().filter(|study| wanted.is_none_or(|name| name == study.name)));
    if let Some(name) = wanted.filter(|_| studies.is_empty()) {
        let known = STUDIES.iter().map(|study| study.name);
        return Err(Error::input(format!("unknown study `{}`", shorten(name))).suggest(name, known));
    }
    let gpu = Gpu::open(arguments.adapter.as_deref(), None)?;
    let bar = progress_bar(studies.iter().map(|study| study.runs).sum(), "running experiments");
    let lab = Lab { gpu: &gpu, seed: arguments.seed, copies: arguments.copies, on_run: &|| bar.inc(1) };
    let reports: Vec<Report> = studies.into_iter().map(|study: &Study| study.run(&lab)).collect::<Result<_>>()?;
    let holds = reports.iter().all(|report| report.holds);
    if arguments.json {
        return Ok((
            format!(
                "{:#}",
                json!({ "format": 1, "adapter": gpu.adapter, "seed": lab.seed, "holds": holds, "studies": reports })
            ),
            holds,
        ));
    }
    let texts = Vec::from_iter(reports.iter().map(Report::to_string));
    Ok((format!("{}\nSeed {}, on {}", texts.join("\n"), lab.seed, gpu.adapter), holds))
}
