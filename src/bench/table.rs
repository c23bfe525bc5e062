//! A benchmark as lines of text, and as a page of plots.

use std::path::Path;

use serde_json::json;

use super::{Measurement, Record, record::EarlierCase};
use crate::{
    error::Result,
    report::{Chart, Series, write_filled},
    text::{bytes, thousands},
};

pub(crate) const HEADER: &str =
    "case          agents   ms a tick       p99  noise  pipelined  ns an agent  start-up  check";

impl Measurement {
    /// A line under `HEADER`.
    pub fn line(&self) -> String {
        let (times, figures) = (&self.tick_ms, &self.check.figures);
        let speed = figures.get("speed").map(|speed| format!(", {speed:.2} m/s")).unwrap_or_default();
        format!(
            "{:9} {:>10} {:11.3} {:9.3} {:5.0}% {:>10} {:12.1} {:7.2} s  {}: {:.0} neighbours{speed}",
            self.name,
            thousands(self.agents),
            times.median,
            times.p99,
            100.0 * times.noise,
            self.pipelined_ms.map(|ms| format!("{ms:.3}")).unwrap_or_default(),
            self.ns_per_agent,
            self.startup_ms / 1000.0,
            if self.check.ok { "ok" } else { "FAILED" },
            figures["neighbours"],
        )
    }

    /// The table of passes, with what each took in an earlier file if one is given.
    pub fn passes_table(&self, earlier: Option<&EarlierCase>) -> String {
        let clock =
            if self.clock == "gpu" { "by the GPU's timestamps" } else { "in wall time, with a wait after each" };
        let traffic = self
            .dispatches
            .zip(self.bytes_moved)
            .map(|(dispatches, moved)| format!("; up to {dispatches} dispatches and {} a tick", bytes(moved)));
        let total: f64 = self.passes.iter().filter_map(|pass| pass.ms).sum();
        let mut lines = vec![
            format!("{} at {}, {clock}{}", self.name, thousands(self.agents), traffic.unwrap_or_default()),
            format!(
                "  pass                       ms  share{}  bytes moved  of a copy's speed",
                earlier.map_or("", |_| "  ms before")
            ),
        ];
        for pass in &self.passes {
            let time =
                pass.ms.map_or(format!("{:>16}", "too short"), |ms| format!("{ms:9.4} {:5.0}%", 100.0 * ms / total));
            let moved = pass
                .bytes
                .filter(|&moved| moved > 0)
                .zip(pass.of_bandwidth)
                .map(|(moved, share)| format!(" {:>12} {:17.0}%", bytes(moved), 100.0 * share));
            let before =
                earlier.map(|earlier| earlier.ms_of(pass).map_or(format!("{:>11}", "-"), |ms| format!("{ms:11.4}")));
            lines.push(format!(
                "  {:19} {time}{}{}",
                pass.kernel,
                before.unwrap_or_default(),
                moved.unwrap_or_default()
            ));
        }
        lines.join("\n")
    }
}

/// A line of a chart: its name, and its value at each size.
type Line = (&'static str, fn(&Measurement) -> f64);

pub(crate) fn write_page(path: &Path, record: &Record) -> Result<()> {
    let cases = record.cases.chunk_by(|a, b| a.name == b.name).map(|sizes| {
        let chart = |title: &str, lines: &[Line]| {
            let series = |(name, value): &Line| Series {
                name: (*name).to_owned(),
                points: sizes.iter().enumerate().map(|(n, size)| [n as f64, value(size)]).collect(),
                intervals: vec![None; sizes.len()],
            };
            let choices = sizes.iter().map(|size| crate::report::axis_label(size.agents as f64)).collect();
            Chart {
                title: title.to_owned(),
                across: "agents".to_owned(),
                choices,
                series: lines.iter().map(series).collect(),
                from_zero: true,
            }
            .laid_out()
        };
        let charts = [
            chart("Milliseconds a tick", &[("median", |size| size.tick_ms.median), ("p99", |size| size.tick_ms.p99)]),
            chart("Nanoseconds an agent-tick", &[("mean", |size| size.ns_per_agent)]),
            chart("MiB on the GPU", &[("memory", |size| size.gpu_bytes as f64 / 1048576.0)]),
        ];
        json!({ "charts": charts, "sizes": sizes })
    });
    let values = json!({ "title": "Benchmark", "record": record, "adapter": record.adapter.to_string(), "cases": Vec::from_iter(cases) });
    write_filled(path, "bench.html", &values)
}
