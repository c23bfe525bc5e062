//! The `[[expect]]` tables: conditions on the figures of a run's summary, or on those of every sample.

use std::{collections::HashSet, sync::Arc};

use super::{capacities::all_capacities, thresholds::FINDING_KINDS};
use crate::{
    columns::TRAITS,
    error::{Error, Result, Site, shorten},
    formula::{self, Formula, Type},
    scenario::{Scenario, language::scope::within, source::document::Node},
    text::thousands,
};

pub(super) const MAX_EXPECTATIONS: usize = 100_000;

/// The names that tables and summaries give to an agent's distances from its desired mood and its nearest neighbour.
pub(crate) const DISTANCES: [&str; 2] = ["distance.mood", "distance.nearest"];

/// The figures of the crowd that every sample has, and whose range over the run is kept as a measure's is.
pub(crate) const CROWD_FIGURES: [&str; 8] =
    ["present", "walking", "queuing", "stuck", "pleasantness", "energy", "dominance", "speed"];

/// How the names of the figures that are taken over the whole run begin.
pub(crate) const OVER_THE_RUN: [&str; 3] = ["least.", "greatest.", "mean."];

#[derive(Clone, Debug)]
pub(crate) struct Expectation {
    pub name: Option<String>,
    pub text: String,
    /// Whether it must hold at every sample, and not only at the end.
    pub always: bool,
    /// The condition. Its inputs are among `figure_names`, or with `always` among `sampled_names`.
    pub that: Formula<String>,
    /// As `FILE:LINE`.
    pub written_at: String,
}

impl Expectation {
    /// Whether the condition reads a figure whose name starts with any of these.
    pub(crate) fn reads(&self, starts: &[&str]) -> bool {
        self.that.inputs().any(|name| starts.iter().any(|start| name.starts_with(start)))
    }

    /// Whether it needs the run's own timeline.
    pub(crate) fn is_over_the_run(&self) -> bool {
        self.always || self.reads(&OVER_THE_RUN)
    }

    pub(crate) fn read_all(node: &Node, scenario: &Scenario) -> Result<Vec<Self>> {
        let all = node.list("[[expect]]")?;
        if let Some(extra) = all.get(MAX_EXPECTATIONS) {
            let message = format!("a scenario has at most {} expectations", thousands(MAX_EXPECTATIONS as u64));
            return Err(extra.site.error(message).help("join some with `and`, or remove some"));
        }
        // Counting the lines above each expectation afresh would take quadratic time.
        let source = &node.site.source;
        let line_ends = Vec::from_iter(source.text.match_indices('\n').map(|found| found.0));
        let line_of = |site: &Site| match Arc::ptr_eq(&site.source, source) {
            true => line_ends.partition_point(|&end| end < site.span.start),
            false => site.line_and_column().0,
        };
        let names = [scenario.figure_names(), scenario.sampled_names()];
        let figures = names.each_ref().map(HashSet::<&String>::from_iter);
        let find = |name: &str, always: bool| {
            // A measure needs no prefix, and comes first so that no figure added later can hide one.
            let paths = [format!("measures.{name}"), name.to_owned()];
            paths.into_iter().find(|path| figures[usize::from(always)].contains(path))
        };
        let unknown = |name: &str, always: bool| match (always, find(name, !always)) {
            (true, Some(_)) => Error::input(format!("`{name}` is known only at the end of a run"))
                .help("test it with `that`, or write a measure for `always` to read"),
            (false, Some(_)) if CROWD_FIGURES.contains(&name) => {
                Error::input(format!("a summary has no figure `{name}`"))
                    .help(format!("use `greatest.{name}`, `least.{name}` or `mean.{name}`, or test it with `always`"))
            }
            _ => {
                let known = scenario.measures.iter().map(|measure| &measure.name).chain(&names[usize::from(always)]);
                let message = match always {
                    true => format!(
                        "there is no figure `{}`, and `always` reads agents and spots only through `[measures]`",
                        shorten(name)
                    ),
                    false => format!("a summary has no figure `{}`", shorten(name)),
                };
                Error::input(message).suggest(name, known)
            }
        };
        let read = |node: &Node| {
            let table = node.table()?;
            let (node, always) = match table.get("always") {
                Some(node) => {
                    table.forbid("that", "cannot be in one `[[expect]]` with `always`")?;
                    (node, true)
                }
                None => (table.require("that", "that = \"health.stuck == 0\"")?, false),
            };
            let resolve =
                |name: &str| find(name, always).map(|path| (path, Type::Number)).ok_or_else(|| unknown(name, always));
            let text = node.text()?;
            let that = formula::parse(text, Type::Truth, &resolve)
                .map_err(|mistake| mistake.error.at(&within(&node.site, text, mistake.span)))?;
            if that.is_random() {
                return Err(node.site.error("an expectation cannot use `random()`").help("remove it"));
            }
            let expectation = Self {
                name: table.read("name", Node::text)?.map(str::to_owned),
                always,
                text: Vec::from_iter(text.split_whitespace()).join(" "),
                that,
                written_at: format!("{}:{}", node.site.source.name, line_of(&node.site) + 1),
            };
            if expectation.reads(&["findings"]) && !scenario.thresholds.is_on {
                return Err(node.site.error("this run looks for no findings").help("remove `findings = false`"));
            }
            Ok(expectation)
        };
        all.iter().map(read).collect()
    }
}

impl Scenario {
    /// The behaviours that traits are correlated with: each action's share of the choices, and then `DISTANCES`.
    pub(crate) fn behaviours(&self) -> impl Iterator<Item = String> {
        self.action_names.iter().map(|name| format!("share.{name}")).chain(DISTANCES.map(String::from))
    }

    /// The path of every number in the run's summary.
    pub(crate) fn figure_names(&self) -> Vec<String> {
        let plain = ["agents", "copies", "ticks", "seconds", "gpu_bytes", "map_bytes", "left", "to_come", "findings"];
        let mut names = Vec::from(plain.map(String::from));
        let mut add = |prefix: &str, keys: &[&str]| names.extend(keys.iter().map(|key| format!("{prefix}.{key}")));
        add("findings", &FINDING_KINDS);
        add("tick_ms", &["median", "p99"]);
        add("health", &["non_finite", "in_walls", "stuck", "unreachable"]);
        all_capacities().for_each(|capacity| add("overflow", &[capacity.name]));
        for action in &self.action_names {
            add(&format!("actions.{action}"), &["chosen", "completed", "failed"]);
        }
        self.layers
            .planning
            .goals
            .iter()
            .for_each(|goal| add(&format!("goals.{}", goal.name), &["reached", "missed", "no_plan"]));
        self.measures.iter().for_each(|measure| add("measures", &[&measure.name]));
        for behaviour in self.behaviours() {
            TRAITS.iter().for_each(|name| add(&format!("correlations.{name}"), &[&behaviour]));
        }
        let mut seen = HashSet::new();
        for name in self.ranged_names().into_iter().filter(|&name| seen.insert(name)) {
            names.extend(OVER_THE_RUN.map(|start| format!("{start}{name}")));
        }
        names
    }

    /// The measures and then `CROWD_FIGURES`.
    pub(crate) fn ranged_names(&self) -> Vec<&str> {
        self.measures.iter().map(|measure| measure.name.as_str()).chain(CROWD_FIGURES).collect()
    }

    /// The name of every number in a sample. Those of `ranged_names` come first.
    pub(crate) fn sampled_names(&self) -> Vec<String> {
        let plain = ["time", "seconds", "hour", "agents", "copies", "ticks", "left", "to_come"];
        let health = ["health.stuck", "health.in_walls", "health.non_finite"];
        (self.measures.iter().map(|measure| format!("measures.{}", measure.name)))
            .chain(CROWD_FIGURES.into_iter().chain(plain).chain(health).map(String::from))
            .chain(self.action_names.iter().map(|name| format!("doing.{name}")))
            .collect()
    }
}
