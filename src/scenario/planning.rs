//! `facts`, and the `[goals.NAME]` and `[planning]` tables: what the `plan` decider works from.

use super::{
    Action, Decider, Formula, MAX_SECONDS, Scenario, Slot, Trait,
    document::{Entry, Node, Table},
    names::{self, Scope, Subject},
};
use crate::{
    columns::{
        Role,
        purpose::{EPISODES, MOST_INTENSE},
    },
    error::{Result, Site},
};

pub(super) const MAX_FACTS: usize = 32;
pub(crate) const MAX_GOALS: usize = 31;
/// That one group plans with.
pub(crate) const MAX_MOVES: usize = 32;

/// Some facts, and what each of them is.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pattern {
    pub care: u32,
    pub value: u32,
}

impl Pattern {
    /// A bit for each fact that is true, and 32 higher one for each that is false.
    fn poles(self) -> u64 {
        u64::from(self.care & self.value) | u64::from(self.care & !self.value) << 32
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Goal {
    pub name: String,
    site: Site,
    pub want: Pattern,
    /// What becomes of the facts once it is reached.
    pub then: Pattern,
    /// In seconds: how long it may be first in the queue before it is missed.
    pub within: f64,
    pub repeats: bool,
    /// Of the joy of reaching it, and the sadness of missing it.
    pub intensity: f32,
}

/// What a planner knows of an action.
#[derive(Clone, Debug)]
pub(crate) struct Move {
    pub requires: Pattern,
    pub gives: Pattern,
    pub cost: Formula,
    pub is_unwelcome: bool,
}

/// In nodes of the search: for one turn, and for one plan.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    pub turn: u32,
    pub plan: u32,
}

impl Budget {
    pub(super) fn read(node: Option<&Node>) -> Result<Self> {
        let table = node.map(|node| node.table(&["turn", "nodes"])).transpose()?;
        let read =
            |key, most, usual| table.and_then(|table| table.get(key)).map_or(Ok(usual), |node| node.whole(1..=most));
        Ok(Self { turn: read("turn", 512, 256)? as u32, plan: read("nodes", 1_000_000, 20_000)? as u32 })
    }
}

impl Scenario {
    pub(super) fn read_facts(&mut self, root: Table) -> Result<()> {
        for (n, node) in root.read("facts", Node::one_or_more)?.unwrap_or_default().iter().enumerate() {
            let entry = Entry { key: node.text()?.to_owned(), site: node.site.clone(), node: node.clone() };
            names::check_word(&entry)?;
            if n == MAX_FACTS {
                return Err(node
                    .site
                    .error(format!("a scenario has at most {MAX_FACTS} facts"))
                    .help("keep those that no plan needs in variables"));
            }
            if entry.key.is_empty() || self.facts.contains(&entry.key) {
                return Err(node.site.error("this fact's name is empty, or is there twice").help("rename it"));
            }
            self.facts.push(entry.key);
        }
        if !self.facts.is_empty() {
            self.columns.declare_bits(
                "facts",
                "fact",
                Role::Tags,
                &Vec::from_iter(self.facts.iter().map(String::as_str)),
            );
        }
        self.goals =
            root.named("goals", MAX_GOALS)?.iter().map(|entry| self.read_goal(entry)).collect::<Result<_>>()?;
        Ok(())
    }

    /// Such as `{ money = true, hungry = false }`.
    fn pattern(&self, table: Table, key: &str) -> Result<Pattern> {
        table.named(key, usize::MAX)?.iter().try_fold(Pattern::default(), |Pattern { care, value }, entry| {
            let bit = entry.key_as_text().choice("fact", self.facts.iter().map(String::as_str))?;
            Ok(Pattern { care: care | 1 << bit, value: value | u32::from(entry.node.truth()?) << bit })
        })
    }

    fn read_goal(&self, entry: &Entry) -> Result<Goal> {
        names::check_word(entry)?;
        let table = entry.node.table(&["want", "then", "within", "repeats", "intensity"])?;
        let want = self.pattern(table, "want")?;
        if want.care == 0 {
            return Err(entry
                .site
                .error(format!("`{}` wants nothing", entry.key))
                .help("add `want = { FACT = true }`"));
        }
        Ok(Goal {
            name: entry.key.clone(),
            site: entry.site.clone(),
            want,
            then: self.pattern(table, "then")?,
            within: table.number_or("within", 0.0..=MAX_SECONDS, 300.0)?,
            repeats: table.truth_or("repeats", false)?,
            intensity: table.number_or("intensity", 0.0..=MOST_INTENSE.into(), MOST_INTENSE.into())? as f32,
        })
    }

    pub(super) fn goal_named(&self, node: &Node) -> Result<usize> {
        node.choice("goal", self.goals.iter().map(|goal| goal.name.as_str()))
    }

    /// The actions that a group plans with.
    pub(crate) fn moves_of(&self, group: usize) -> impl Iterator<Item = (usize, &Action)> {
        let plans = self.groups[group].decider == Decider::Plan;
        self.actions
            .iter()
            .enumerate()
            .filter(move |(_, action)| plans && action.groups.0 >> group & 1 == 1 && action.plan.gives.care != 0)
    }

    /// Whether an agent is in each episode, is after each goal, and is at each node of a dialogue.
    pub(super) fn purpose_names(&self) -> impl Iterator<Item = (String, Trait)> {
        let episodes = ["neutral"].iter().chain(&EPISODES).enumerate().filter(|_| self.episodes.is_some());
        let episodes = episodes.map(|(n, name)| (format!("episode.{name}"), Trait::Episode(n)));
        let goals = self.goals.iter().zip(1..).map(|(goal, n)| (format!("goal.{}", goal.name), Trait::Goal(n)));
        let nodes = self.node_names.iter().zip(1..).map(|(name, n)| (format!("node.{name}"), Trait::Node(n)));
        episodes.chain(goals).chain(nodes)
    }

    /// Refuses too many actions for a group, and a goal that could not be reached even if no action undid anything.
    pub(super) fn check_plans(&self, entries: &[Entry]) -> Result<()> {
        for (n, group) in self.groups.iter().enumerate() {
            if let Some((extra, _)) = self.moves_of(n).nth(MAX_MOVES) {
                let message = format!("`{}` would plan with more than {MAX_MOVES} actions", group.name);
                return Err(entries[extra].site.error(message).help("limit some with `groups`"));
            }
        }
        // One who never changes group has only that group's actions for its goals.
        let can_join = self.effects().any(|effect| effect.joins.is_some());
        let groups = || 0..self.groups.len();
        let own = |group| self.moves_of(group).map(|(_, action)| action);
        let for_any = match can_join {
            true => self.within_reach(self.actions.iter().collect()),
            false => self.within_reach(groups().flat_map(own).collect()),
        };
        let missing = |(n, goal): (usize, &Goal)| {
            let owners = groups().filter(|&group| !can_join && self.groups[group].goals.contains(&n));
            goal.want.poles()
                & !owners.fold(for_any, |reached, group| reached & self.within_reach(own(group).collect()))
        };
        let mut goals = self.goals.iter().zip(self.goals.iter().enumerate().map(missing));
        let Some((goal, missing)) = goals.find(|goal| goal.1 != 0) else { return Ok(()) };
        let (fact, truth) = (&self.facts[missing.trailing_zeros() as usize % 32], missing.trailing_zeros() < 32);
        let help = format!(
            "give its group, with `decider = \"plan\"`, an action that has `gives = {{ {fact} = {truth} }}`, and whose `requires` can be met"
        );
        Err(goal.site.error(format!("no actions can reach `{}`: nothing makes `{fact}` {truth}", goal.name)).help(help))
    }

    /// As [`Pattern::poles`] gives them, if none of these actions undid anything.
    fn within_reach(&self, actions: Vec<&Action>) -> u64 {
        let first = self.goals.iter().fold(self.first_facts(), |reached, goal| reached | goal.then.poles());
        let rounds = actions.iter().flat_map(|_| &actions).map(|action| &action.plan);
        rounds.fold(
            first,
            |reached, next| {
                if next.requires.poles() & !reached == 0 { reached | next.gives.poles() } else { reached }
            },
        )
    }

    /// The facts that can be true without a plan, and above them those that can be false.
    fn first_facts(&self) -> u64 {
        let each = self.facts.iter().enumerate().map(|(bit, _)| {
            let column = self.columns.index_of("facts") + 1 + bit;
            let shares = || {
                self.groups.iter().map(|group| group.tags.iter().find(|tag| tag.0 == column).map_or(0.0, |tag| tag.1))
            };
            let is_set = self.effects().any(|effect| matches!(effect.slot, Slot::Column(_, set) if set == column));
            u64::from(is_set || shares().any(|share| share > 0.0)) << bit
                | u64::from(is_set || shares().any(|share| share < 1.0)) << (32 + bit)
        });
        each.sum()
    }
}

impl Move {
    pub(super) const KEYS: [&str; 4] = ["requires", "gives", "cost", "unwelcome"];

    pub(super) fn read(table: Table, scope: Scope) -> Result<Self> {
        let gives = scope.scenario.pattern(table, "gives")?;
        if gives.care == 0 {
            ["cost", "unwelcome"]
                .into_iter()
                .try_for_each(|key| table.forbid(key, "is only for an action with `gives`"))?;
        }
        super::actions::check_plain_number(table, "cost", 60_000.0)?;
        Ok(Self {
            requires: scope.scenario.pattern(table, "requires")?,
            gives,
            // A plan is made before any target is chosen.
            cost: Scope { subject: Subject::Nothing, ..scope }.number(table, "cost", 1.0)?,
            is_unwelcome: table.truth_or("unwelcome", false)?,
        })
    }
}
