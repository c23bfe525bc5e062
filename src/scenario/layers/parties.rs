//! Circles that stay together: they take one `together` action at a time, and wait for each other.
//! `shaders/layers/parties/outings.wgsl` says how they agree on it.

use super::{File, Layer};
use crate::{
    columns::Field,
    error::Result,
    formula::literal,
    interop::constants,
    scenario::{Scenario, TIE_SLOTS, language::scope::Scope, source::document::Node},
};

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    /// The labels whose circles stay together, each with its `patience` in seconds. No group has two of them.
    labels: Vec<(usize, f64)>,
}

impl Settings {
    pub fn is_on(&self) -> bool {
        !self.labels.is_empty()
    }

    pub fn keeps_together(&self, label: usize) -> bool {
        self.labels.iter().any(|kept| kept.0 == label)
    }
}

/// Times are in ticks.
const COLUMNS: [Field; 9] = [
    // What the other members read: when the agent's last outing was proposed; its score for that outing, with its
    // margin; and when it was last with its party.
    Field::quantity("outing", 32),
    Field::any_real("keenness"),
    Field::quantity("parted_at", 32),
    // What `consult_party` has found for this think: the party's outing, when that was proposed, and the score that
    // another outing has to beat.
    Field::number_of("party_action", 9, &["action"]),
    Field::quantity("party_outing", 32),
    Field::any_real("party_keenness"),
    // 1 + the id of the member whom the agent follows or waits for, or 0.
    Field::quantity("escorts", 25),
    // One of the ESCORT_ constants.
    Field::quantity("escorting", 2),
    // 1 if the agent is with its party, and 2 if it is to drop an outing that its party has left.
    Field::quantity("party_state", 2),
];

pub(super) const LAYER: Layer = Layer {
    is_used: |scenario| scenario.layers.parties.is_on(),
    // It has no formulas, but depends on the actions.
    read_formulas: read,
    late_columns: &COLUMNS,
    constants,
    ..Layer::NOTHING
};

fn read(scenario: &mut Scenario, file: File, _: Scope) -> Result<()> {
    let entries = file.root.named("ties", TIE_SLOTS)?;
    let mut labels: Vec<(usize, f64)> = Vec::new();
    for (label, (entry, tie)) in entries.iter().zip(&scenario.ties).enumerate() {
        let table = entry.node.table()?;
        let asked = table.read("stay_together", Node::truth)?;
        let stays = asked.unwrap_or(scenario.groups.iter().any(|group| group.arrives_with() == Some(label)));
        let has_outings = scenario.actions.iter().any(|action| action.together == Some(label));
        if !stays && asked.is_none() {
            table.forbid("patience", "is only for ties with `stay_together = true`")?;
        }
        if asked == Some(true) && !has_outings {
            let error = entry.site.error(format!("`{}` stay together, but have no action to take together", tie.name));
            return Err(error.help(format!("give an action `together = \"{}\"`", tie.name)));
        }
        let patience = table.number("patience")?;
        if !(stays && has_outings) {
            continue;
        }
        let shares_agents = |other: usize| {
            let both = tie.members.0 & scenario.ties[other].members.0;
            scenario.groups.iter().enumerate().any(|(n, group)| both >> n & 1 == 1 && group.regulars() > 0)
        };
        if let Some(&(other, _)) = labels.iter().find(|other| shares_agents(other.0)) {
            let (first, second) = (&scenario.ties[other].name, &tie.name);
            let error = entry.site.error(format!("an agent cannot stay with both its `{first}` and its `{second}`"));
            return Err(error.help("give them different `groups`, or one of them `stay_together = false`"));
        }
        labels.push((label, patience));
    }
    scenario.layers.parties.labels = labels;
    Ok(())
}

fn constants(scenario: &Scenario) -> String {
    let labels = &scenario.layers.parties.labels;
    let patience = |slot| labels.iter().find(|it| scenario.ties[it.0].slots.contains(&slot)).map_or(0.0, |it| it.1);
    let patiences = Vec::from_iter((0..TIE_SLOTS).map(|slot| literal(patience(slot) as f32)));
    constants![
        STAYS_TOGETHER = !labels.is_empty(),
        PARTY_SLOTS = labels.iter().map(|it| scenario.ties[it.0].mask()).sum::<u32>(),
    ] + &format!("const PATIENCE_BY_SLOT = array({});\n", patiences.join(", "))
}
