//! The `[decisions.NAME]` and `[combat]` tables, which the `temperament` decider works from.

use super::{TEMPERAMENT, speech::Phrase};
use crate::{
    error::Result,
    formula::Type,
    scenario::{
        Scenario,
        ground::places,
        language::{inputs::Formula, names, scope::Scope, vocabulary::GroupSet},
        people::groups::Decider,
        source::document::{Entry, Node, Table},
    },
};

pub(crate) const MAX_DECISIONS: usize = 16;
/// The most options of one decision.
pub(super) const MAX_CHOICES: usize = 8;
/// The most options of all decisions together.
pub(crate) const MAX_OPTIONS: usize = 64;
pub(crate) const MAX_TAG_WEIGHTS: usize = 128;

/// The name and the default of each weight of combat, in the order of `CombatWeights` in the shaders. They are
/// model-labelled.
pub(super) const COMBAT_WEIGHTS: [(&str, f32); 7] = [
    ("harm_avoidance", 0.4),
    ("reward_dependence", 0.15),
    ("persistence", 0.15),
    ("self_directedness", 0.15),
    ("cooperativeness", 0.15),
    ("fear", 0.25),
    ("anger", 0.25),
];
pub(super) const MAX_COMBAT_WEIGHT: f32 = 10.0;

/// A number for each trait of temperament.
pub(crate) type Weights = [f32; TEMPERAMENT.len()];

#[derive(Clone, Debug)]
pub(crate) struct Decision {
    pub name: String,
    /// The area in which agents decide, and what must hold for them to.
    pub place: Option<usize>,
    pub when: Option<Formula>,
    pub groups: GroupSet,
    pub undecided: Option<Phrase>,
    pub options: Vec<Choice>,
    /// The column that holds the option that an agent last chose, plus one.
    pub column: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub name: String,
    /// A formula for each trait.
    pub weights: Vec<Formula>,
    /// Tags, each with what it adds to `weights` for an agent that has it.
    pub tags: Vec<(usize, Weights)>,
    pub action: Option<usize>,
    pub goal: Option<usize>,
    /// The phrase that proposes the option. Entry 0 is for the subjects "we", "I" and "you", and entry 1 for "it".
    pub say: [Option<Phrase>; 2],
    /// The reason that is given for each trait, with the same two entries as `say`.
    pub because: [Vec<Option<Phrase>>; 2],
}

#[derive(Clone, Debug)]
pub(crate) struct Combat {
    pub groups: GroupSet,
    pub enemies: Formula,
    /// In the order of `COMBAT_WEIGHTS`.
    pub weights: Vec<Formula>,
    /// The actions for fighting and for fleeing.
    pub fight: usize,
    pub flee: usize,
    /// The fewest seconds between two of an agent's remarks on fleeing.
    pub pause: f64,
}

pub(super) fn read_all(scenario: &mut Scenario, root: Table) -> Result<()> {
    for entry in root.named("decisions", MAX_DECISIONS)? {
        let decision = Decision::read(entry, scenario)?;
        let settings = &mut scenario.layers.temperament;
        settings.decisions.push(decision);
        let tags: usize = settings.options().map(|option| option.tags.len()).sum();
        if settings.options().count() > MAX_OPTIONS || tags > MAX_TAG_WEIGHTS {
            let message = format!(
                "the decisions together have at most {MAX_OPTIONS} options, with {MAX_TAG_WEIGHTS} tags among them"
            );
            return Err(entry.site.error(message).help("remove some"));
        }
    }
    Ok(())
}

/// Reads the conditions of the decisions, and the weights of their options.
pub(super) fn read_formulas(decisions: &mut [Decision], root: Table, scope: Scope) -> Result<()> {
    for (decision, entry) in decisions.iter_mut().zip(root.named("decisions", MAX_DECISIONS)?) {
        let (table, scope) = (entry.node.table()?, Scope { members: decision.groups, ..scope });
        decision.when = table.read("when", |node| scope.formula(node, Type::Truth))?;
        for (option, entry) in decision.options.iter_mut().zip(table.named("options", MAX_CHOICES)?) {
            let weights = entry.node.table()?.inner("weights")?;
            option.weights =
                TEMPERAMENT.iter().map(|name| scope.basic_weight(weights, name, 1.0, 0.0)).collect::<Result<_>>()?;
        }
    }
    Ok(())
}

/// The groups in a table's `groups` that have the `temperament` decider.
fn deciding_groups(scenario: &Scenario, table: Table) -> Result<GroupSet> {
    let able = (0..).zip(&scenario.groups).map(|(n, group)| u32::from(group.decides_by(Decider::Temperament)) << n);
    match GroupSet::read(table, &scenario.groups)?.0 & able.sum::<u32>() {
        0 => Err(table
            .site
            .error("no group that this is for can decide it")
            .help("give one `decider = \"temperament\"`")),
        groups => Ok(GroupSet(groups)),
    }
}

impl Decision {
    fn read(entry: &Entry, scenario: &mut Scenario) -> Result<Self> {
        names::check_word(entry)?;
        let table = entry.node.table()?;
        let options = table.named("options", MAX_CHOICES)?;
        if options.is_empty() {
            let help =
                format!("add `[decisions.{}.options.NAME]` with `weights = {{ novelty_seeking = 1 }}`", entry.key);
            return Err(entry.site.error(format!("`{}` has no option", entry.key)).help(help));
        }
        if table.get("when").is_none() {
            table.require("place", "place = \"crossroads\"")?;
        }
        let groups = deciding_groups(scenario, table)?;
        Ok(Self {
            name: entry.key.clone(),
            place: table.read("place", |node| places::with_area(node, &scenario.places, "a decision"))?,
            when: None,
            groups,
            undecided: table.read("undecided", Phrase::read)?,
            options: options.iter().map(|entry| Choice::read(entry, groups, scenario)).collect::<Result<_>>()?,
            column: scenario.columns.declare_hidden(&format!("chose/{}", entry.key), 4, &["option"]),
        })
    }
}

impl Choice {
    fn read(entry: &Entry, groups: GroupSet, scenario: &Scenario) -> Result<Self> {
        names::check_word(entry)?;
        let table = entry.node.table()?;
        let tag = |entry: &Entry| {
            Ok((
                entry.key_as_text().choice("tag", scenario.layers.tags.names.iter().map(String::as_str))?,
                read_tag_weights(&entry.node)?,
            ))
        };
        let reasons = |key| {
            let table = table.read(key, |node| node.table())?;
            TEMPERAMENT
                .iter()
                .map(|name| table.map_or(Ok(None), |table| table.read(name, Phrase::read)))
                .collect::<Result<_>>()
        };
        Ok(Self {
            name: entry.key.clone(),
            weights: Vec::new(),
            tags: table.named("tags", MAX_TAG_WEIGHTS)?.iter().map(tag).collect::<Result<_>>()?,
            action: table.read("do", |node| scenario.action_named(node))?,
            goal: table.read("goal", |node| read_goal(node, groups, scenario))?,
            say: [table.read("say", Phrase::read)?, table.read("say_it", Phrase::read)?],
            because: [reasons("because")?, reasons("because_it")?],
        })
    }
}

fn read_goal(node: &Node, groups: GroupSet, scenario: &Scenario) -> Result<usize> {
    let goal = node.choice("goal", scenario.layers.planning.goals.iter().map(|goal| goal.name.as_str()))?;
    match groups.of(&scenario.groups).find(|group| group.leader.is_none() && !group.decides_by(Decider::Plan)) {
        Some(group) => Err(node
            .site
            .error(format!("the group `{}` takes this decision, and cannot plan for a goal", group.name))
            .help("give it `decider = [\"temperament\", \"plan\"]`")),
        None => Ok(goal),
    }
}

fn read_tag_weights(node: &Node) -> Result<Weights> {
    let (table, mut weights) = (node.table()?, Weights::default());
    for (weight, name) in weights.iter_mut().zip(TEMPERAMENT) {
        *weight = table.number_or(name, -1.0..=1.0, 0.0)? as f32;
    }
    Ok(weights)
}

impl Combat {
    pub(super) fn read(node: &Node, scenario: &Scenario, scope: Scope) -> Result<Self> {
        let table = node.table()?;
        let groups = deciding_groups(scenario, table)?;
        let action = |key| scenario.action_named(table.require(key, &format!("{key} = \"ACTION\""))?);
        let enemies = table.require("enemies", "enemies = \"a variable that counts them\"")?;
        let (scope, weights) = (Scope { members: groups, ..scope }, table.inner("weights")?);
        let weight = |(key, usual)| scope.weight(weights, key, MAX_COMBAT_WEIGHT.into(), usual);
        Ok(Self {
            groups,
            enemies: scope.formula(enemies, Type::Number)?,
            weights: COMBAT_WEIGHTS.into_iter().map(weight).collect::<Result<_>>()?,
            fight: action("fight")?,
            flee: action("flee")?,
            pause: table.number("pause")?,
        })
    }
}
