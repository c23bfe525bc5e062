//! The few lines that `madding run` prints.

use crate::{
    scenario::Scenario,
    sim::Summary,
    text::{bytes, figure, thousands},
};

pub(crate) fn describe(scenario: &Scenario, summary: &Summary) -> String {
    let Summary { health, tick_ms, .. } = summary;
    let copies = if summary.copies > 1 { format!(" in {} copies", summary.copies) } else { String::new() };
    let mut lines = vec![
        format!(
            "{}: {} agents{copies} for {} s, seed {}",
            summary.scenario,
            thousands(summary.agents),
            summary.seconds,
            summary.seed
        ),
        format!("  adapter  {}", summary.adapter),
    ];
    if let (Some(median), Some(p99)) = (tick_ms.median, tick_ms.p99) {
        let real_time = scenario.tick * 1000.0 / median;
        lines.push(format!("  speed    {median:.3} ms a tick (p99 {p99:.3}), {real_time:.1}x real time"));
    }
    lines.push(format!("  memory   {}, of which the map is {}", bytes(summary.gpu_bytes), bytes(summary.map_bytes)));
    let [stuck, unreachable, in_walls, non_finite] =
        [health.stuck, health.unreachable, health.in_walls, health.non_finite].map(thousands);
    lines.push(format!(
        "  health   {stuck} stuck, {unreachable} unreachable, {in_walls} in walls, {non_finite} non-finite"
    ));
    if scenario.actions.iter().any(|action| action.exit_for.0 != 0) {
        lines.push(format!("  exits    {} have left", thousands(summary.left)));
    }
    if summary.to_come > 0 {
        lines.push(format!("  arrivals {} are yet to come", thousands(summary.to_come)));
    }
    if !summary.state_hash.is_empty() {
        lines.push(format!("  hash     {}", summary.state_hash));
    }
    let actions = scenario.actions.iter().map(|action| (&action.name, summary.actions[&action.name]));
    let actions = actions.map(|(name, counts)| (name, [counts.chosen, counts.completed, counts.failed]));
    lines.extend(counted(["action", "chosen", "completed", "failed"], actions.collect()));
    lines.extend(failures(summary));
    let goals = summary.goals.iter().map(|(name, counts)| (name, [counts.reached, counts.missed, counts.no_plan]));
    lines.extend(counted(["goal", "reached", "missed", "no plan"], goals.collect()));
    lines.extend(measures(scenario, summary));
    if scenario.thresholds.is_on {
        lines.extend(findings(summary));
    }
    lines.extend(expectations(summary));
    lines.join("\n")
}

fn measures(scenario: &Scenario, summary: &Summary) -> Vec<String> {
    let names = scenario.measures.iter().map(|measure| &measure.name);
    let Some(width) = names.clone().map(|name| name.chars().count().max("measure".len())).max() else {
        return Vec::new();
    };
    let line = |name: &str, [a, b, c, d]: [String; 4]| format!("  {name:width$} {a:>12} {b:>12} {c:>12} {d:>12}");
    let row = |name: &String| {
        let all = [&summary.measures, &summary.least, &summary.mean, &summary.greatest];
        line(name, all.map(|values| values.get(name).copied().flatten().map_or("none".to_owned(), figure)))
    };
    let header = line("measure", ["at the end", "least", "mean", "greatest"].map(String::from));
    [String::new(), header].into_iter().chain(names.map(row)).collect()
}

/// A table after an empty line, if any action has failed.
fn failures(summary: &Summary) -> Option<String> {
    let width = summary.failures.iter().map(|it| it.action.chars().count()).max()?.max("action".len());
    let line = |action: &str, count: &str, why: &str| format!("\n  {action:width$} {count:>12}  {why}");
    let rows = summary.failures.iter().map(|it| line(&it.action, &thousands(it.count), &it.text));
    Some(line("action", "failed", "because") + &String::from_iter(rows))
}

fn findings(summary: &Summary) -> Vec<String> {
    let intended = match summary.intended_findings.len() {
        0 => String::new(),
        count => format!(", besides {count} that the scenario declares as intended"),
    };
    let mut lines = vec![match summary.findings.len() {
        0 => format!("\nNo findings{intended}."),
        1 => format!("\n1 finding{intended}"),
        count => format!("\n{count} findings{intended}"),
    }];
    for finding in &summary.findings {
        lines.push(format!("\n  {}: {}.\n    {}", finding.kind, finding.message, finding.hint));
        if let Some(example) = finding.examples.first() {
            let height = example.z.zip(example.floor.as_ref()).map(|(z, floor)| format!(", {z:.1} on `{floor}`"));
            let place = example
                .position
                .map(|[x, y]| format!(" at {x:.1}, {y:.1}{}", height.unwrap_or_default()))
                .unwrap_or_default();
            lines.push(format!("    For example agent {}{place}, after {} s:", example.agent, example.time));
            lines.push(format!("      {}\n      {}", example.explain, example.view));
        }
    }
    lines
}

fn expectations(summary: &Summary) -> Vec<String> {
    let (all, held) = (summary.expectations.len(), summary.expectations.iter().filter(|verdict| verdict.holds).count());
    let mut lines = Vec::from_iter((all > 0).then(|| format!("\nExpectations: {held} of {all} met")));
    for verdict in &summary.expectations {
        let name = verdict.name.as_ref().map(|name| format!("{}: ", name.replace('\n', " "))).unwrap_or_default();
        let always = if verdict.always { "always " } else { "" };
        lines.push(format!("  {:6}  {name}{always}{}", if verdict.holds { "ok" } else { "FAILED" }, verdict.that));
        if !verdict.holds {
            lines.push(format!("          with {} ({})", verdict.shown_values(), verdict.written_at));
        }
    }
    lines
}

/// A table after an empty line, if it has any rows.
fn counted([what, a, b, c]: [&str; 4], rows: Vec<(&String, [u64; 3])>) -> Option<String> {
    let width = rows.iter().map(|row| row.0.chars().count()).max()?.max(what.len());
    let line = |name: &str, [a, b, c]: [String; 3]| format!("\n  {name:width$} {a:>12} {b:>12} {c:>12}");
    let rows = rows.into_iter().map(|(name, counts)| line(name, counts.map(thousands)));
    Some(line(what, [a, b, c].map(str::to_owned)) + &String::from_iter(rows))
}
