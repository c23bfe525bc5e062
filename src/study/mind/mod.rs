//! That the layers of the mind act on each other: for each link between two layers, twin runs of one seed that differ
//! in one cause. It also measures how well each trait shows in behaviour. No paper has figures for either.

mod legibility;

use std::collections::{HashMap, hash_map::Entry};

use super::{Band, Findings, Lab, Row, Study, mean, values};
use crate::{
    error::Result,
    scenario::{Overrides, Scenario},
    sim::{Simulation, relationships::Relationship},
};

pub(super) const STUDY: Study = Study {
    name: "mind",
    about: "what each layer of the mind does to the next, in twin runs without and with one cause",
    runs: 19,
    source: "without",
    conduct,
};

const SCENARIO: &str = include_str!("twins.toml");
/// In seconds. The long runs go on until an ordeal is long past.
const SHORT: u32 = 30;
const LONG: u32 = 1200;

/// What is read at the end of a run, as a mean over a group.
#[derive(Clone, Copy)]
enum Reading {
    Value(&'static str, &'static str),
    Chosen(&'static str, &'static str),
    /// Of the group's relationships with the master.
    Tie(&'static str, fn(&Relationship) -> f32),
}

struct Link {
    name: &'static str,
    effect: &'static str,
    /// The parameters that are on in the second twin. The first twin has all but the last.
    causes: &'static [&'static str],
    seconds: u32,
    reading: Reading,
    /// The least change that counts. It is negative if the reading should fall.
    change: f64,
}

const fn link(
    name: &'static str,
    effect: &'static str,
    causes: &'static [&'static str],
    reading: Reading,
    change: f64,
) -> Link {
    Link { name, effect, causes, seconds: SHORT, reading, change }
}

#[rustfmt::skip]
const LINKS: [Link; 26] = {
    use Reading::*;
    const BY_MASTER: &[&str] = &["annoyance", "from_master"];
    [
        link("event -> emotion", "a scare: fear", &["scare"], Value("cooks", "afraid"), 1.0),
        link("neighbours -> emotion", "frightened strangers: fear", &["panic"], Value("onlookers", "fear"), 0.2),
        link("room -> emotion", "a dark cellar: fear", &["cellar"], Value("onlookers", "fear"), 0.2),
        link("emotion -> episode", "a scare: in an episode of fear", &["scare"], Value("cooks", "in_fear"), 0.9),
        link("episode -> emotion", "a phobia: fear", &["phobia"], Value("cooks", "afraid"), 1.0),
        link("episode -> chances", "rage: catches", &["rage"], Value("jugglers", "caught"), -8.0),
        link("episode -> durations", "grief: throws", &["grief"], Chosen("jugglers", "juggle"), -10.0),
        link("episode -> plans", "a phobia: goes round", &["phobia"], Chosen("walkers", "go_round"), 0.9),
        link("episode -> flight", "a phobia: flees", &["phobia"], Chosen("guards", "flee"), 0.25),
        link("episode -> fight", "rage: fights", &["rage"], Chosen("guards", "fight"), 0.25),
        link("emotion -> mood", "an annoyance: pleasantness", &["annoyance"], Value("guards", "pleasantness"), -0.1),
        link("mood -> what is worth doing", "weariness: dances", &["weariness"], Chosen("idlers", "dance"), 1.0),
        link("mood -> face", "gloom: a sad face", &["gloom"], Value("guards", "sad"), 0.5),
        link("emotion -> memory", "the master annoys: anger remembered", BY_MASTER, Tie("guards", |it| -it.memory[3]), 0.3),
        link("memory -> relationship", "the same: perception", BY_MASTER, Tie("guards", |it| it.perception.unwrap_or(0.5)), -0.1),
        link("memory -> relationship", "the same: kindness to him", BY_MASTER, Value("cooks", "kindness"), -0.05),
        link("relationship -> choices", "the same: greets him", BY_MASTER, Chosen("callers", "greet"), -1.0),
        link("relationship -> dialogue", "the same: a cold line", BY_MASTER, Value("callers", "cold"), 0.9),
        Link { seconds: LONG, ..link("emotion -> facets", "an ordeal, long past: anxiety", &["ordeal"], Value("guards", "facet.anxiety"), 0.02) },
        link("facets -> traits", "anxious facets: neuroticism", &["anxiety"], Value("guards", "neuroticism"), 0.05),
        link("traits -> emotion", "the same: fear at a scare", &["scare", "anxiety"], Value("cooks", "afraid"), 0.05),
        link("temperament -> goal", "boldness: makes stew", &["boldness"], Chosen("cooks", "stew"), 0.25),
        link("goal -> steps", "grain at hand: gleans", &["grain"], Chosen("cooks", "glean"), -0.3),
        link("mood -> prices", "weariness: threshes", &["weariness"], Chosen("cooks", "thresh"), 0.3),
        link("relationship -> prices", "the master annoys: buys from him", BY_MASTER, Chosen("cooks", "buy_salt"), -0.9),
        link("executor -> steps", "a step fails: takes another", &["sold_out"], Chosen("cooks", "pan_salt"), 0.9),
    ]
};

impl Reading {
    fn of(self, simulation: &Simulation) -> Result<f64> {
        let (scenario, agents) = (&simulation.scenario, simulation.agents()?);
        Ok(match self {
            Self::Value(group, name) => mean(values(simulation, group, name)?.into_iter()),
            Self::Chosen(group, action) => {
                let action = scenario.actions().position(|name| name == action).expect("an action of the scenario");
                mean(agents.iter().filter(|agent| agent.group() == group).map(|agent| agent.chosen()[action].into()))
            }
            Self::Tie(group, view) => {
                let all = agents.iter().zip(simulation.relationships()?).filter(|(agent, _)| agent.group() == group);
                mean(all.map(|(_, all)| view(&all.into_iter().find(|it| it.other == 0).unwrap_or_default()).into()))
            }
        })
    }
}

fn run(lab: &Lab, causes: &[&str], seconds: u32) -> Result<Simulation> {
    let with_cause = |overrides: Overrides, cause| overrides.set(&format!("parameters.{cause}"), 1);
    let scenario = Scenario::parse(SCENARIO, &causes.iter().fold(Overrides::new().set("seed", lab.seed), with_cause))?;
    let mut simulation = lab.begin(&scenario)?;
    simulation.step(scenario.ticks_in(seconds.into())).map(|()| simulation)
}

fn conduct(lab: &Lab) -> Result<Findings> {
    let (mut runs, mut rows) = (HashMap::new(), Vec::new());
    for &Link { name, effect, causes, seconds, reading, change } in &LINKS {
        let mut read = |causes: &'static [&'static str]| match runs.entry((causes, seconds)) {
            Entry::Occupied(earlier) => reading.of(earlier.get()),
            Entry::Vacant(new) => reading.of(new.insert(run(lab, causes, seconds)?)),
        };
        let (without, with) = (read(&causes[..causes.len() - 1])?, read(causes)?);
        let edge = (100.0 * (without + change)).round() / 100.0;
        let band = if change > 0.0 { Band::at_least(edge) } else { Band::at_most(edge) };
        rows.push(Row::new(format!("{name:27} {effect}"), "mean", with + 0.0, band).beside(without + 0.0));
    }
    drop(runs);
    rows.extend(legibility::rows(lab)?);
    Ok((rows, legibility::METHOD.to_owned()))
}
