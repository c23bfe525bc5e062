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
    lines.push(format!("  hash     {}", summary.state_hash));
    let actions = scenario.actions.iter().map(|action| (&action.name, summary.actions[&action.name]));
    let actions = actions.map(|(name, counts)| (name, [counts.chosen, counts.completed, counts.failed]));
    lines.extend(counted(["action", "chosen", "completed", "failed"], actions.collect()));
    let goals = summary.goals.iter().map(|(name, counts)| (name, [counts.reached, counts.missed, counts.no_plan]));
    lines.extend(counted(["goal", "reached", "missed", "no plan"], goals.collect()));
    if let Some(width) = scenario.measures.iter().map(|measure| measure.name.chars().count()).max() {
        lines.push(String::new());
        for name in scenario.measures.iter().map(|measure| &measure.name) {
            lines.push(format!("  {name:width$} {:>12}", summary.measures[name].map_or("none".to_owned(), figure)));
        }
    }
    lines.extend(summary.findings.iter().map(|finding| format!("\n  {}: {}.", finding.kind, finding.message)));
    lines.join("\n")
}

/// A table after an empty line, if it has any rows.
fn counted([what, a, b, c]: [&str; 4], rows: Vec<(&String, [u64; 3])>) -> Option<String> {
    let width = rows.iter().map(|row| row.0.chars().count()).max()?.max(what.len());
    let line = |name: &str, [a, b, c]: [String; 3]| format!("\n  {name:width$} {a:>12} {b:>12} {c:>12}");
    let rows = rows.into_iter().map(|(name, counts)| line(name, counts.map(thousands)));
    Some(line(what, [a, b, c].map(str::to_owned)) + &String::from_iter(rows))
}
