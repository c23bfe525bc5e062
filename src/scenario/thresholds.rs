//! The `[findings]` table: when something counts as a finding, and which ones are intended.

use std::ops::RangeInclusive;

use super::{
    Scenario,
    document::{Node, Table, Value},
};
use crate::{
    columns::{MOOD, TRAITS, character::TEMPERAMENT},
    error::Result,
};

/// In the order that findings are told in.
pub(crate) const FINDING_KINDS: [&str; 12] = [
    "bad_formula",
    "unreachable",
    "stuck",
    "crush",
    "plan_failure",
    "dithering",
    "dead_action",
    "dominant_action",
    "mood_lock",
    "personality_collapse",
    "inert_trait",
    "overflow",
];

pub(crate) const CAPACITIES: [&str; 10] = [
    "walk_candidates",
    "sense_candidates",
    "ties",
    "filter_candidates",
    "chosen",
    "event_queue",
    "reaction_chain",
    "attitude",
    "plan_nodes",
    "goals",
];

/// In seconds. Spells are counted in a byte.
pub(super) const LONGEST_SPELL: f64 = 200.0;

/// Shares are of all agents, unless they say otherwise.
#[derive(Clone, Debug, Default)]
pub(crate) struct Thresholds {
    pub is_on: bool,
    pub stuck_share: f64,
    pub crush_density: f64,
    pub crush_seconds: f64,
    pub switches: f64,
    pub switch_seconds: f64,
    pub dithering_share: f64,
    /// Of the choices among an action and its rivals.
    pub dominant_share: f64,
    pub lock_level: f64,
    pub lock_seconds: f64,
    pub lock_share: f64,
    /// Of a trait's standard deviation at the start.
    pub collapse_spread: f64,
    /// Of the tries at a goal.
    pub failure_share: f64,
    pub overflow_share: f64,
    intended: Vec<Intended>,
}

#[derive(Clone, Debug)]
struct Intended {
    kind: String,
    /// None for any.
    subject: Option<String>,
    reason: String,
}

impl Thresholds {
    pub(super) fn read(node: Option<&Node>, scenario: &Scenario) -> Result<Self> {
        let switch = node.and_then(|node| node.truth().ok());
        let tuned = ["stuck", "crush", "dithering", "dominant_action", "mood_lock", "personality_collapse"];
        let keys = [&tuned[..], &["plan_failure", "overflow", "intended"]].concat();
        let table = node.filter(|_| switch.is_none()).map(|node| node.table(&keys)).transpose()?;
        let share = |usual| ("share", 0.0..=1.0, usual);
        let seconds = |usual| ("seconds", 1.0..=LONGEST_SPELL, usual);
        let [stuck_share] = limits(table, "stuck", [share(0.001)])?;
        let [crush_density, crush_seconds] = limits(table, "crush", [("density", 0.5..=20.0, 5.0), seconds(10.0)])?;
        let [switches, switch_seconds, dithering_share] =
            limits(table, "dithering", [("switches", 1.0..=255.0, 5.0), seconds(15.0), share(0.01)])?;
        let [dominant_share] = limits(table, "dominant_action", [share(0.9)])?;
        let [lock_level, lock_seconds, lock_share] =
            limits(table, "mood_lock", [("level", 0.1..=0.99, 0.95), seconds(20.0), share(0.05)])?;
        let [collapse_spread] = limits(table, "personality_collapse", [("spread", 0.0..=1.0, 0.5)])?;
        let [failure_share] = limits(table, "plan_failure", [share(0.5)])?;
        let [overflow_share] = limits(table, "overflow", [share(0.01)])?;
        let intended = table.and_then(|table| table.get("intended")).map(|node| read_intended(node, scenario));
        Ok(Self {
            is_on: switch.unwrap_or(true),
            stuck_share,
            crush_density,
            crush_seconds,
            switches,
            switch_seconds,
            dithering_share,
            dominant_share,
            lock_level,
            lock_seconds,
            lock_share,
            collapse_spread,
            failure_share,
            overflow_share,
            intended: intended.transpose()?.unwrap_or_default(),
        })
    }

    /// Why the file says that this is as it should be, if it does.
    pub fn reason_for(&self, kind: &str, subject: &str) -> Option<&str> {
        let covers = |intended: &&Intended| {
            intended.kind == kind && intended.subject.as_ref().is_none_or(|named| named == subject)
        };
        self.intended.iter().find(covers).map(|intended| intended.reason.as_str())
    }
}

/// The numbers of one kind's table. Each is a key, its range and its usual value.
fn limits<const N: usize>(
    table: Option<Table>,
    kind: &str,
    keys: [(&str, RangeInclusive<f64>, f64); N],
) -> Result<[f64; N]> {
    let mut numbers = keys.each_ref().map(|key| key.2);
    if let Some(node) = table.and_then(|table| table.get(kind)) {
        let table = node.table(&keys.each_ref().map(|key| key.0))?;
        for (number, (key, range, usual)) in numbers.iter_mut().zip(keys) {
            *number = table.number_or(key, range, usual)?;
        }
    }
    Ok(numbers)
}

fn read_intended(node: &Node, scenario: &Scenario) -> Result<Vec<Intended>> {
    node.table(&FINDING_KINDS)?;
    let mut all = Vec::new();
    for entry in node.entries()? {
        let mut add = |subject: Option<&String>, node: &Node| -> Result<()> {
            let reason = node.text().map_err(|_| node.mismatch("a reason", "why it is intended, in double quotes"))?;
            all.push(Intended { kind: entry.key.clone(), subject: subject.cloned(), reason: reason.to_owned() });
            Ok(())
        };
        let Value::Table(subjects) = &entry.node.value else {
            add(None, &entry.node)?;
            continue;
        };
        let known = subjects_of(&entry.key, scenario);
        for subject in subjects {
            subject.key_as_text().choice("subject", known.iter().map(String::as_str))?;
            add(Some(&subject.key), &subject.node)?;
        }
    }
    Ok(all)
}

/// The subject of a crush that is near no place.
pub(crate) const NOWHERE: &str = "world";

fn subjects_of(kind: &str, scenario: &Scenario) -> Vec<String> {
    let actions = scenario.action_names.iter().cloned();
    let places = scenario.places.iter().map(|place| place.name.clone());
    let owned = |names: &[&str]| names.iter().copied().map(String::from).collect();
    match kind {
        "bad_formula" => actions.chain(scenario.other_formulas()).collect(),
        "unreachable" | "stuck" => places.chain(actions).collect(),
        "crush" => places.chain([NOWHERE.to_owned()]).collect(),
        "plan_failure" => scenario.goals.iter().map(|goal| goal.name.clone()).collect(),
        "mood_lock" => owned(&MOOD),
        "personality_collapse" | "inert_trait" => owned(&[&TRAITS[..], &TEMPERAMENT].concat()),
        "overflow" => owned(&CAPACITIES),
        _ => actions.collect(),
    }
}
