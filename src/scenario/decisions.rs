//! The `[decisions.NAME]` and `[combat]` tables, which the `temperament` decider works from.

use super::{
    Decider, Formula, Input, MAX_SECONDS, Scenario, Trait,
    document::{Entry, Node, Table},
    groups::GroupSet,
    names::{self, Scope},
    places,
    speech::Phrase,
};
use crate::{columns::character::TEMPERAMENT, error::Result, formula::Type};

pub(crate) const MAX_DECISIONS: usize = 16;
/// Of one decision, and over all.
pub(super) const MAX_CHOICES: usize = 8;
pub(crate) const MAX_OPTIONS: usize = 64;
pub(crate) const MAX_TAG_WEIGHTS: usize = 128;

/// A number for each trait of temperament.
pub(crate) type Weights = [f32; TEMPERAMENT.len()];

#[derive(Clone, Debug)]
pub(crate) struct Decision {
    pub name: String,
    /// Its region.
    pub place: usize,
    pub groups: GroupSet,
    pub undecided: Option<Phrase>,
    pub options: Vec<Choice>,
    /// Holds the option that an agent last chose, plus one.
    pub column: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub name: String,
    pub weights: Weights,
    /// What each of some tags adds to them.
    pub tags: Vec<(usize, Weights)>,
    pub action: Option<usize>,
    /// For "we", "I" and "you", and then for "it": how it is put, and the reason for each trait.
    pub say: [Option<Phrase>; 2],
    pub because: [Vec<Option<Phrase>>; 2],
}

#[derive(Clone, Debug)]
pub(crate) struct Combat {
    pub groups: GroupSet,
    pub enemies: Formula,
    /// To fight, and to flee.
    pub actions: [usize; 2],
    /// In seconds, between remarks.
    pub pause: f64,
}

impl Scenario {
    pub(super) fn read_decisions(&mut self, root: Table) -> Result<()> {
        for entry in root.named("decisions", MAX_DECISIONS)? {
            let decision = Decision::read(entry, self)?;
            self.decisions.push(decision);
            if self.options().count() > MAX_OPTIONS
                || self.options().map(|option| option.tags.len()).sum::<usize>() > MAX_TAG_WEIGHTS
            {
                let message = format!(
                    "the decisions together have at most {MAX_OPTIONS} options, with {MAX_TAG_WEIGHTS} tags among them"
                );
                return Err(entry.site.error(message).help("remove some"));
            }
        }
        Ok(())
    }

    /// Of all decisions, one after another.
    pub(crate) fn options(&self) -> impl Iterator<Item = &Choice> {
        self.decisions.iter().flat_map(|decision| &decision.options)
    }

    /// `DECISION.OPTION` for each, with the trait of having chosen it.
    pub(super) fn option_names(&self) -> impl Iterator<Item = (String, Trait)> {
        self.decisions.iter().flat_map(|decision| {
            let named = |(n, option): (usize, &Choice)| {
                (format!("{}.{}", decision.name, option.name), Trait::Chose(decision.column, n))
            };
            decision.options.iter().enumerate().map(named)
        })
    }

    pub(super) fn action_named(&self, node: &Node) -> Result<usize> {
        node.choice("action", self.action_names.iter().map(String::as_str))
    }

    /// Those of a table's `groups` that have the decider for it.
    fn deciding_groups(&self, table: Table) -> Result<GroupSet> {
        let able = (0..).zip(&self.groups).map(|(n, group)| u32::from(group.decider == Decider::Temperament) << n);
        match GroupSet::read(table, &self.groups)?.0 & able.sum::<u32>() {
            0 => Err(table
                .site
                .error("no group that this is for can decide it")
                .help("give one `decider = \"temperament\"`")),
            groups => Ok(GroupSet(groups)),
        }
    }
}

impl Decision {
    fn read(entry: &Entry, scenario: &mut Scenario) -> Result<Self> {
        names::check_word(entry)?;
        let table = entry.node.table(&["place", "groups", "undecided", "options"])?;
        let options = table.named("options", MAX_CHOICES)?;
        if options.is_empty() {
            let help =
                format!("add `[decisions.{}.options.NAME]` with `weights = {{ novelty_seeking = 1 }}`", entry.key);
            return Err(entry.site.error(format!("`{}` has no option", entry.key)).help(help));
        }
        Ok(Self {
            name: entry.key.clone(),
            place: places::with_area(
                table.require("place", "place = \"crossroads\"")?,
                &scenario.places,
                "a decision",
            )?,
            groups: scenario.deciding_groups(table)?,
            undecided: table.read("undecided", Phrase::read)?,
            options: options.iter().map(|entry| Choice::read(entry, scenario)).collect::<Result<_>>()?,
            column: scenario.columns.declare_hidden(&format!("chose/{}", entry.key), 4),
        })
    }
}

impl Choice {
    fn read(entry: &Entry, scenario: &Scenario) -> Result<Self> {
        names::check_word(entry)?;
        let table = entry.node.table(&["weights", "tags", "do", "say", "say_it", "because", "because_it"])?;
        let tag = |entry: &Entry| Ok((scenario.tag_of(entry)?, read_weights(&entry.node, -1.0)?));
        let reasons = |key| {
            let table = table.read(key, |node| node.table(&TEMPERAMENT))?;
            TEMPERAMENT
                .iter()
                .map(|name| table.map_or(Ok(None), |table| table.read(name, Phrase::read)))
                .collect::<Result<_>>()
        };
        Ok(Self {
            name: entry.key.clone(),
            weights: table.read("weights", |node| read_weights(node, 0.0))?.unwrap_or_default(),
            tags: table.named("tags", MAX_TAG_WEIGHTS)?.iter().map(tag).collect::<Result<_>>()?,
            action: table.read("do", |node| scenario.action_named(node))?,
            say: [table.read("say", Phrase::read)?, table.read("say_it", Phrase::read)?],
            because: [reasons("because")?, reasons("because_it")?],
        })
    }
}

fn read_weights(node: &Node, least: f64) -> Result<Weights> {
    let (table, mut weights) = (node.table(&TEMPERAMENT)?, Weights::default());
    for (weight, name) in weights.iter_mut().zip(TEMPERAMENT) {
        *weight = table.number_or(name, least..=1.0, 0.0)? as f32;
    }
    Ok(weights)
}

impl Combat {
    pub(super) fn read(node: &Node, scope: Scope) -> Result<Self> {
        let (table, scenario) = (node.table(&["groups", "enemies", "fight", "flee", "pause"])?, scope.scenario);
        let groups = scenario.deciding_groups(table)?;
        let action = |key| scenario.action_named(table.require(key, &format!("{key} = \"ACTION\""))?);
        let enemies = table.require("enemies", "enemies = \"a variable that counts them\"")?;
        Ok(Self {
            groups,
            enemies: Scope { members: groups, ..scope }.formula(enemies, Type::Number)?,
            actions: [action("fight")?, action("flee")?],
            pause: table.number_or("pause", 0.0..=MAX_SECONDS, 30.0)?,
        })
    }
}

/// `worth.` and `advice.` for each option.
pub(super) fn inputs(scenario: &Scenario) -> impl Iterator<Item = (String, Input)> {
    scenario.option_names().enumerate().flat_map(|(n, (name, _))| {
        [
            (format!("worth.{name}"), Input::Worth(n)),
            (format!("advice.{name}"), Input::World(scenario.first_advice_variable() + n)),
        ]
    })
}
