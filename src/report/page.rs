//! `report.html`: one page that needs no other file.

use std::{cmp::Reverse, path::Path};

use base64::Engine;
use serde_json::{Value, json};

use super::{Chart, Series, write_filled};
use crate::{
    columns::{MOOD, TRAITS},
    error::Result,
    layout::constants::*,
    render::{Framing, HeatLayer, Look, RunMap, Studio},
    scenario::Scenario,
    sim::{Agents, Correlation, Profile, Sample, Simulation, Summary},
    text::bytes,
};

/// The parts that need the GPU.
#[derive(Default)]
pub(crate) struct Details {
    maps: Vec<Value>,
    shares: Value,
    ties: Value,
}

impl Details {
    pub fn of(simulation: &mut Simulation, summary: &Summary) -> Result<Self> {
        let maps = maps(simulation, summary)?;
        let agents = simulation.agents()?;
        Ok(Self { maps, shares: shares(&agents), ties: ties(simulation, &agents)? })
    }
}

pub(crate) fn write_page(
    path: &Path,
    simulation: &mut Simulation,
    summary: &Summary,
    profile: &Profile,
    details: &Details,
) -> Result<()> {
    const MOST_POINTS: u32 = 400;
    let samples: Vec<Sample> = simulation.timeline(Some(MOST_POINTS)).collect::<Result<_>>()?;
    let scenario = &simulation.scenario;
    let (mut passes, on_gpu) = profile.means();
    passes.sort_by_key(|pass| Reverse(pass.1));
    let values = json!({
        "title": scenario.title(),
        "description": scenario.description,
        "summary": summary,
        "looks_for_findings": scenario.thresholds.is_on,
        "adapter": summary.adapter.to_string(),
        "memory": bytes(summary.gpu_bytes),
        "values": Vec::from_iter(summary.expectations.iter().map(|verdict| verdict.shown_values())),
        "maps": details.maps,
        "charts": Vec::from_iter(timelines(scenario, &samples).iter().map(Chart::laid_out)),
        "shares": details.shares,
        "traits": TRAITS,
        "enough_agents": Correlation::ENOUGH,
        "matrix": Vec::from_iter(summary.correlations.chunks(TRAITS.len()).filter(|row| row.iter().any(|cell| cell.r.is_some()))),
        "ties": details.ties,
        "passes": Vec::from_iter(passes.iter().map(|(name, time)| (name, time.as_secs_f64() * 1000.0))),
        "on_gpu": on_gpu,
    });
    write_filled(path, "report.html", &values)
}

/// The maps of the whole run, and then pictures of the first copy at the end if anyone is still in it. Pins are placed
/// as shares of a picture's width and height.
fn maps(simulation: &mut Simulation, summary: &Summary) -> Result<Vec<Value>> {
    const HEIGHT: u32 = 720;
    let mut studio = Studio::new(simulation, Framing::of_whole(&simulation.scenario.world), HEIGHT)?;
    let is_empty = simulation.present_in(0)? == 0;
    let at_end = [HeatLayer::Mood, HeatLayer::Density, HeatLayer::Stuck, HeatLayer::Action];
    let layers = RunMap::ALL.map(HeatLayer::OfRun).into_iter().chain(at_end.into_iter().filter(|_| !is_empty));
    let map = |layer: HeatLayer| {
        let is_pinned = [HeatLayer::OfRun(RunMap::Trouble), HeatLayer::Density, HeatLayer::Stuck].contains(&layer);
        let findings = if is_pinned { &summary.findings[..] } else { &[] };
        studio.look = Look::parse(&simulation.scenario, layer.name(), None)?;
        let mut png = Vec::new();
        studio.pinned_picture(simulation, 0.0, findings)?.write_png(&mut png).expect("memory takes anything");
        let pins =
            studio.pins(simulation, findings).into_iter().map(|(number, at)| json!({ "number": number, "at": at }));
        Ok(json!({
            "id": layer.name().replace(':', "-"),
            "name": layer.run_map().map_or_else(|| format!("{} at the end", layer.name()), |map| map.short_name().into()),
            "png": base64::engine::general_purpose::STANDARD.encode(png),
            "pins": Vec::from_iter(pins),
        }))
    };
    layers.map(map).collect()
}

fn timelines(scenario: &Scenario, samples: &[Sample]) -> Vec<Chart> {
    /// The most series in one chart: as many as there are distinct colours.
    const MOST_LINES: usize = 8;
    let line = |name: &str, value: &dyn Fn(&Sample) -> Option<f64>| Series {
        name: name.to_owned(),
        points: samples.iter().filter_map(|sample| Some([scenario.seconds_in(sample.ticks), value(sample)?])).collect(),
        ..Series::default()
    };
    let chart = |title: &str, series, from_zero| Chart {
        title: title.to_owned(),
        across: "seconds".to_owned(),
        series,
        from_zero,
        ..Chart::default()
    };
    let counts = [("present", SAMPLE_PRESENT), ("walking", SAMPLE_WALKING), ("stuck", SAMPLE_STUCK)];
    let counts = counts.map(|(name, field)| line(name, &|sample| Some(sample.count(field) as f64)));
    let mean = |name: &str, n: usize| line(name, &|sample| Some(sample.means()?[n]));
    let mut charts = vec![
        chart("Agents", counts.into(), true),
        chart("Mean mood", MOOD.iter().enumerate().map(|(n, name)| mean(name, n)).collect(), true),
        chart("Mean speed, in metres a second", vec![mean("speed", MOOD.len())], true),
    ];
    let mut actions = Vec::from_iter(0..scenario.actions.len());
    actions.sort_by_key(|&n| Reverse(samples.iter().map(|sample| sample.actions(scenario)[n]).sum::<u64>()));
    for (actions, title) in actions.chunks(MOST_LINES).zip([
        "Agents on each action",
        "Agents on rarer actions",
        "Agents on still rarer actions",
    ]) {
        let doing = |&n: &usize| line(&scenario.actions[n].name, &|sample| Some(sample.actions(scenario)[n] as f64));
        charts.push(chart(title, actions.iter().map(doing).collect(), true));
    }
    for (n, measure) in scenario.measures.iter().enumerate() {
        charts.push(chart(
            &measure.name,
            vec![line(&measure.name, &|sample| sample.measures(scenario).nth(n)?)],
            false,
        ));
    }
    charts
}

/// Each action's share of each group's choices. An agent counts for the group that it is in now.
fn shares(agents: &Agents) -> Value {
    let scenario = agents.scenario;
    let mut chosen = vec![vec![0u64; scenario.actions.len()]; scenario.groups.len()];
    for agent in agents.iter() {
        chosen[agent.group_number()].iter_mut().zip(agent.chosen()).for_each(|(sum, &times)| *sum += u64::from(times));
    }
    let groups =
        Vec::from_iter(scenario.groups.iter().zip(&chosen).filter(|group| group.1.iter().any(|&times| times > 0)));
    let row = |(n, action): (usize, &crate::scenario::Action)| {
        json!([
            action.name,
            Vec::from_iter(groups.iter().map(|(_, times)| times[n] as f64 / times.iter().sum::<u64>() as f64))
        ])
    };
    json!({
        "columns": Vec::from_iter(groups.iter().map(|group| &group.0.name)),
        "rows": Vec::from_iter(scenario.actions.iter().enumerate().map(row)),
    })
}

/// A histogram of perceptions for each tie label, and the mean perception for each pair of groups.
fn ties(simulation: &Simulation, agents: &Agents) -> Result<Value> {
    const BINS: usize = 20;
    let scenario = agents.scenario;
    let groups = Vec::from_iter(agents.iter().map(|agent| agent.group_number()));
    let mut labels = vec![([0u64; BINS], 0.0); scenario.ties.len() + 1];
    let mut pairs = vec![vec![(0u64, 0.0); scenario.groups.len()]; scenario.groups.len()];
    for (index, ties) in simulation.ties()?.into_iter().enumerate() {
        for (slot, id, perception) in ties.perceptions() {
            let label = scenario.ties.iter().position(|tie| tie.slots.contains(&slot)).unwrap_or(scenario.ties.len());
            labels[label].0[(perception * BINS as f32) as usize] += 1;
            labels[label].1 += f64::from(perception);
            let pair =
                &mut pairs[groups[index]][groups[index - index % scenario.agents_per_copy() as usize + id as usize]];
            *pair = (pair.0 + 1, pair.1 + f64::from(perception));
        }
    }
    let names = scenario.ties.iter().map(|tie| tie.name.as_str()).chain(["others met"]);
    let label = |(name, (bins, sum)): (&str, ([u64; BINS], f64))| {
        let count: u64 = bins.iter().sum();
        (count > 0).then(|| json!({ "name": name, "count": count, "mean": sum / count as f64, "bins": bins }))
    };
    let tied = Vec::from_iter((0..pairs.len()).filter(|&n| pairs[n].iter().any(|pair| pair.0 > 0)));
    let row = |&from: &usize| {
        let means = tied
            .iter()
            .map(|&to| Some(pairs[from][to]).filter(|pair| pair.0 > 0).map(|(count, sum)| sum / count as f64));
        json!([scenario.groups[from].name, Vec::from_iter(means)])
    };
    Ok(
        json!({ "labels": Vec::from_iter(names.zip(labels).filter_map(label)), "groups": Vec::from_iter(tied.iter().map(row)) }),
    )
}
