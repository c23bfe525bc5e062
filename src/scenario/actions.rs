//! The `[actions.NAME]` tables.

use super::{
    MAX_SECONDS,
    document::{Entry, Node, Table, Value},
    groups::{self, Decider, GroupSet, Where},
    names::{Effect, Formula, Scope, Subject},
    places::Place,
};
use crate::{columns::Layer, error::Result};

pub(crate) const MAX_ACTIONS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    /// Where the agent stands.
    Here,
    Go(Where),
    Neighbour,
}

#[derive(Clone, Debug)]
pub(crate) struct Action {
    pub name: String,
    /// What is drawn beside an agent that is on it.
    pub icon: Option<char>,
    pub groups: GroupSet,
    pub target: Target,
    /// The groups for which arriving means leaving the world.
    pub exit_for: GroupSet,
    pub when: Formula,
    pub score: Formula,
    pub seconds: Formula,
    pub until: Formula,
    /// Paige's pleasantness and energy factors.
    pub factors: Option<[Formula; 2]>,
    pub effects: Vec<Effect>,
    /// Times the agent's free speed.
    pub pace: f32,
    pub interruptible: bool,
}

const KEYS: [&str; 13] = [
    "icon",
    "groups",
    "go",
    "with",
    "when",
    "score",
    "seconds",
    "until",
    "mood",
    "add",
    "set",
    "pace",
    "interruptible",
];

impl Action {
    pub(super) fn read(entry: &Entry, places: &[Place], scope: Scope) -> Result<Self> {
        let table = entry.node.table(&KEYS)?;
        let scope = Scope { members: GroupSet::read(table, scope.groups)?, ..scope };
        let (target, subject) = read_target(table, places, scope)?;
        let scope = Scope { subject, ..scope };
        let exit_for = exit_for(target, places, scope);
        if exit_for.0 != 0 {
            table.forbid("seconds", "has no effect, since agents leave as they reach an exit")?;
            table.forbid("until", "has no effect, since agents leave as they reach an exit")?;
        }
        if scope.members.of(scope.groups).any(|group| group.decider == Decider::Score) {
            table.require("score", "score = 1")?;
        }
        check_plain_number(table, "seconds", MAX_SECONDS)?;
        Ok(Self {
            name: entry.key.clone(),
            icon: table.read("icon", read_icon)?,
            groups: scope.members,
            target,
            exit_for,
            when: scope.condition(table, "when")?,
            score: scope.number(table, "score", 0.0)?,
            seconds: scope.number(table, "seconds", 0.0)?,
            until: scope.condition(table, "until")?,
            factors: table.read("mood", |node| read_factors(node, scope))?,
            effects: scope.effects(table)?,
            pace: table.number_or("pace", 0.1..=10.0, 1.0)? as f32,
            interruptible: table.truth_or("interruptible", true)?,
        })
    }

    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        [&self.when, &self.score, &self.seconds, &self.until]
            .into_iter()
            .chain(self.factors.iter().flatten())
            .chain(self.effects.iter().map(|effect| &effect.formula))
    }
}

fn read_icon(node: &Node) -> Result<char> {
    /// Keyboards put this after many an emoji.
    const AS_EMOJI: char = '\u{fe0f}';
    let text = node.text()?.trim_end_matches(AS_EMOJI);
    text.parse()
        .map_err(|_| node.site.error("an icon is one character").help("write one letter, or an emoji such as \"☕\""))
}

fn read_target(table: Table, places: &[Place], scope: Scope) -> Result<(Target, Subject)> {
    let Some(Entry { key, node, .. }) = table.one_of(&["go", "with"])? else {
        table.forbid("pace", "is only for an action with `go` or `with`")?;
        return Ok((Target::Here, Subject::Nothing));
    };
    if key == "with" {
        if node.text()? != "neighbor" {
            node.choice("kind of partner", ["neighbour"])?;
        }
        return Ok((Target::Neighbour, Subject::Agent));
    }
    let own = (0..scope.columns.len()).filter(|&column| scope.columns[column].layer == Layer::Spots);
    let destination = groups::read_where(node, places, own, scope.columns)?;
    if let Where::Own(column) = destination {
        scope.all_have(column).map_err(|error| error.at(&node.site))?;
    }
    Ok((Target::Go(destination), Subject::Place))
}

fn exit_for(target: Target, places: &[Place], scope: Scope) -> GroupSet {
    let leaves = |group: usize| match target {
        Target::Go(Where::Place(place)) => places[place].exit,
        Target::Go(Where::Own(column)) => {
            scope.groups[group].own.iter().any(|own| own.0 == column && places[own.1].exit)
        }
        _ => false,
    };
    GroupSet((0..scope.groups.len()).map(|group| u32::from(leaves(group)) << group).sum::<u32>() & scope.members.0)
}

fn read_factors(node: &Node, scope: Scope) -> Result<[Formula; 2]> {
    const NO_CHANGE: f32 = 0.5;
    let table = node.table(&["pleasantness", "energy"])?;
    let factor = |key| check_plain_number(table, key, 1.0).and_then(|()| scope.number(table, key, NO_CHANGE));
    Ok([factor("pleasantness")?, factor("energy")?])
}

/// A formula's value is clamped as it runs, but a plain number out of range is a slip.
fn check_plain_number(table: Table, key: &str, max: f64) -> Result<()> {
    match table.get(key) {
        Some(node) if matches!(node.value, Value::Whole(_) | Value::Real(_)) => node.number(0.0..=max).map(drop),
        _ => Ok(()),
    }
}
