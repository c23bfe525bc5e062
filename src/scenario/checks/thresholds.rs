//! The `[findings]` table: when something counts as a finding, and which ones are intended.

use super::{capacities::all_capacities, causes::CauseThresholds};
use crate::{
    columns::{MOOD, TRAITS},
    error::Result,
    scenario::{
        Scenario,
        layers::temperament::TEMPERAMENT,
        source::document::{Node, Table, Value},
    },
};

/// In the order in which findings are reported.
pub(crate) const FINDING_KINDS: [&str; 17] = [
    "bad_formula",
    "unreachable",
    "bottleneck",
    "stuck",
    "crush",
    "endless_wait",
    "unheard_signal",
    "plan_failure",
    "action_failure",
    "dithering",
    "herd",
    "dead_action",
    "dominant_action",
    "mood_lock",
    "personality_collapse",
    "inert_trait",
    "overflow",
];

/// The longest `seconds` of a threshold. Shaders count how long a symptom has lasted in one byte.
pub(crate) const LONGEST_SPELL: f64 = 200.0;

/// Shares are of all agents, unless they say otherwise.
#[derive(Clone, Debug, Default)]
pub(crate) struct Thresholds {
    pub is_on: bool,
    pub jam_seconds: f64,
    /// In seconds, summed over agents.
    pub jam_total: f64,
    /// In metres.
    pub jam_width: f64,
    pub jam_share: f64,
    pub stuck_share: f64,
    pub crush_density: f64,
    pub crush_seconds: f64,
    pub switches: f64,
    pub switch_seconds: f64,
    pub dithering_share: f64,
    /// A share of the choices of an action and of the others that have a group in common with it.
    pub dominant_share: f64,
    pub lock_level: f64,
    pub lock_seconds: f64,
    pub lock_share: f64,
    /// A share of a trait's standard deviation at the start.
    pub collapse_spread: f64,
    /// A share of the attempts at a goal.
    pub failure_share: f64,
    pub overflow_share: f64,
    pub causes: CauseThresholds,
    intended: Vec<Intended>,
}

#[derive(Clone, Debug)]
struct Intended {
    kind: String,
    /// None for any subject.
    subject: Option<String>,
    reason: String,
}

impl Thresholds {
    pub(crate) fn read(root: Table, scenario: &Scenario) -> Result<Self> {
        let switch = root.get("findings").and_then(|node| node.truth().ok());
        let table = if switch.is_some() { root.empty("findings") } else { root.inner("findings")? };
        let limit = |kind, key| table.inner(kind)?.number(key);
        let jam_share = table.inner("bottleneck")?.read("share", |node| node.number(0.0..=1.0))?;
        Ok(Self {
            is_on: switch.unwrap_or(true),
            jam_seconds: limit("bottleneck", "seconds")?,
            jam_total: limit("bottleneck", "total")?,
            jam_width: limit("bottleneck", "width")?,
            jam_share: jam_share.unwrap_or(limit("stuck", "share")?),
            stuck_share: limit("stuck", "share")?,
            crush_density: limit("crush", "density")?,
            crush_seconds: limit("crush", "seconds")?,
            switches: limit("dithering", "switches")?,
            switch_seconds: limit("dithering", "seconds")?,
            dithering_share: limit("dithering", "share")?,
            dominant_share: limit("dominant_action", "share")?,
            lock_level: limit("mood_lock", "level")?,
            lock_seconds: limit("mood_lock", "seconds")?,
            lock_share: limit("mood_lock", "share")?,
            collapse_spread: limit("personality_collapse", "spread")?,
            failure_share: limit("plan_failure", "share")?,
            overflow_share: limit("overflow", "share")?,
            causes: CauseThresholds::read(table)?,
            intended: table.read("intended", |node| read_intended(node, scenario))?.unwrap_or_default(),
        })
    }

    /// The reason that `[findings.intended]` gives for this finding, if it gives one.
    pub fn reason_for(&self, kind: &str, subject: &str) -> Option<&str> {
        let covers = |intended: &&Intended| {
            intended.kind == kind && intended.subject.as_ref().is_none_or(|named| named == subject)
        };
        self.intended.iter().find(covers).map(|intended| intended.reason.as_str())
    }
}

fn read_intended(node: &Node, scenario: &Scenario) -> Result<Vec<Intended>> {
    node.table()?;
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

/// The subject of a crush or a bottleneck that is near no place.
pub(crate) const NOWHERE: &str = "world";

fn subjects_of(kind: &str, scenario: &Scenario) -> Vec<String> {
    let actions = scenario.action_names.iter().cloned();
    let places = scenario.places.iter().map(|place| place.name.clone());
    let owned = |names: &[&str]| names.iter().copied().map(String::from).collect();
    match kind {
        "bad_formula" => actions.chain(scenario.other_formulas()).collect(),
        "unreachable" | "stuck" => places.chain(actions).collect(),
        "bottleneck" => {
            let links = scenario.world.stack().into_iter().flat_map(|stack| &stack.links);
            places.chain(links.map(|link| link.name.clone())).chain([NOWHERE.to_owned()]).collect()
        }
        "crush" => places.chain([NOWHERE.to_owned()]).collect(),
        "plan_failure" => scenario.layers.planning.goals.iter().map(|goal| goal.name.clone()).collect(),
        "unheard_signal" => scenario.signals.iter().map(|signal| signal.name.clone()).collect(),
        "mood_lock" => owned(&MOOD),
        "personality_collapse" | "inert_trait" => owned(&[&TRAITS[..], &TEMPERAMENT].concat()),
        "overflow" => all_capacities().map(|capacity| capacity.name.to_owned()).collect(),
        _ => actions.collect(),
    }
}
