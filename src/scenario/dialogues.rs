//! The `[dialogues.NAME]` tables.

use super::{
    Event, Scenario,
    document::{Entry, Node, Table},
    groups::GroupSet,
    names::{self, Scope},
};
use crate::{columns::purpose::EPISODES, error::Result};

pub(super) const MAX_DIALOGUES: usize = 32;
/// Over all dialogues.
pub(crate) const MAX_NODES: usize = 128;
pub(crate) const MAX_ANSWERS: usize = 4;
/// As an answer's number, this begins the dialogue.
pub(crate) const BEGIN: u32 = 1 << 20;
const KEYS: [&str; 2] = ["groups", "nodes"];

/// One thing that an agent says.
#[derive(Clone, Debug)]
pub(crate) struct Turn {
    pub name: String,
    /// For the first of a dialogue, the groups that have it.
    pub begins_for: GroupSet,
    /// With no episode, and then in each.
    pub lines: Vec<String>,
    /// A bit for each of those in which it is said at all, and the node for the others.
    pub moods: u32,
    pub otherwise: Option<usize>,
    pub answers: Vec<Answer>,
}

#[derive(Clone, Debug)]
pub(crate) struct Answer {
    pub words: String,
    /// None ends the dialogue.
    pub next: Option<usize>,
    /// The event that holds its effects.
    pub event: Option<usize>,
}

/// `DIALOGUE.NODE` for every node, in the order of their numbers.
pub(super) fn node_names(root: Table) -> Result<Vec<String>> {
    let mut all = Vec::new();
    for dialogue in root.named("dialogues", MAX_DIALOGUES)? {
        names::check_word(dialogue)?;
        let nodes = dialogue.node.table(&KEYS)?.named("nodes", MAX_NODES)?;
        nodes.iter().try_for_each(names::check_word)?;
        all.extend(nodes.iter().map(|node| format!("{}.{}", dialogue.key, node.key)));
        if nodes.is_empty() || all.len() > MAX_NODES {
            let message = format!("a dialogue needs a node, and all together can have {MAX_NODES}");
            return Err(dialogue
                .site
                .error(message)
                .help(format!("write each as `[dialogues.{}.nodes.NAME]`", dialogue.key)));
        }
    }
    Ok(all)
}

impl Turn {
    /// The effects of answers are added to `events`.
    pub(super) fn read_all(root: Table, scope: Scope, events: &mut Vec<Event>) -> Result<Vec<Self>> {
        let mut all: Vec<Self> = Vec::new();
        for dialogue in root.named("dialogues", MAX_DIALOGUES)? {
            let (table, first) = (dialogue.node.table(&KEYS)?, all.len());
            let (nodes, members) = (table.named("nodes", MAX_NODES)?, GroupSet::read(table, &scope.scenario.groups)?);
            let link = |node: &Node| Ok(first + node.choice("node", nodes.iter().map(|node| node.key.as_str()))?);
            for entry in nodes {
                let name = scope.scenario.node_names[all.len()].clone();
                all.push(Self::read(entry, name, &link, Scope { members, ..scope }, events)?);
            }
            all[first].begins_for = members;
            check_ways_out(&all[first..], first, nodes)?;
        }
        Ok(all)
    }

    fn read(
        entry: &Entry,
        name: String,
        link: &dyn Fn(&Node) -> Result<usize>,
        scope: Scope,
        events: &mut Vec<Event>,
    ) -> Result<Self> {
        let table = entry.node.table(&["say", "say_in", "only", "otherwise", "answers", "position"])?;
        table.read("position", |node| node.numbers::<2>(-1e6..=1e6, "[x, y]"))?;
        let (usual, in_episodes) =
            (table.require("say", "say = \"Good day.\"")?.text()?, table.read("say_in", |node| node.table(&EPISODES))?);
        let line =
            |episode| in_episodes.and_then(|lines| lines.get(episode)).map_or(Ok(usual), Node::text).map(str::to_owned);
        let mood =
            |moods, node: &Node| Ok(moods | 1 << node.choice("episode", ["neutral"].into_iter().chain(EPISODES))?);
        let moods = table.read("only", |node| node.one_or_more()?.iter().try_fold(0, mood))?;
        match moods {
            Some(_) => drop(table.require("otherwise", "otherwise = \"NODE\"")?),
            None => table.forbid("otherwise", "is only for a node with `only`")?,
        }
        let answers =
            table.read("answers", |node| node.list("[{ say = \"Yes.\", to = \"NODE\" }]"))?.unwrap_or_default();
        if let Some(extra) = answers.get(MAX_ANSWERS) {
            return Err(extra
                .site
                .error(format!("a node has at most {MAX_ANSWERS} answers"))
                .help("lead on to another node"));
        }
        let answer = |node: &Node| {
            let table = node.table(&["say", "to", "add", "set", "stimulus", "from"])?;
            let event = Event::of_answer(table, &name, scope, events)?;
            Ok(Answer {
                words: table.require("say", "say = \"Yes.\"")?.text()?.to_owned(),
                next: table.read("to", link)?,
                event,
            })
        };
        Ok(Self {
            answers: answers.iter().map(answer).collect::<Result<_>>()?,
            name,
            begins_for: GroupSet(0),
            lines: [""].into_iter().chain(EPISODES).map(line).collect::<Result<_>>()?,
            moods: moods.unwrap_or(u32::MAX),
            otherwise: table.read("otherwise", link)?,
        })
    }
}

/// The nodes count from `first`.
fn check_ways_out(turns: &[Turn], first: usize, entries: &[Entry]) -> Result<()> {
    if let Some(n) =
        turns.iter().position(|turn| turn.otherwise.is_some_and(|other| turns[other - first].otherwise.is_some()))
    {
        return Err(entries[n]
            .site
            .error("this node's `otherwise` has an `only` too")
            .help("name a node that is said in any mood"));
    }
    let mut can_end = vec![false; turns.len()];
    for _ in turns {
        for (n, turn) in turns.iter().enumerate() {
            can_end[n] = turn.answers.is_empty()
                || turn.answers.iter().any(|answer| answer.next.is_none_or(|next| can_end[next - first]));
        }
    }
    match can_end.iter().position(|can_end| !can_end) {
        Some(n) => Err(entries[n]
            .site
            .error(format!("from `{}` the dialogue goes round for ever", entries[n].key))
            .help("add an answer with no `to`")),
        None => Ok(()),
    }
}

impl Scenario {
    /// The node at which the dialogue of a group begins.
    pub(crate) fn opening_of(&self, group: usize) -> Option<usize> {
        self.turns.iter().position(|turn| turn.begins_for.0 >> group & 1 == 1)
    }
}

/// Where an agent's dialogue has got to.
pub(crate) struct Exchange<'a> {
    /// The tick.
    pub at: u32,
    /// What it was last answered.
    pub heard: Option<&'a str>,
    /// What it then said, unless that ended the dialogue.
    pub said: Option<(&'a Turn, &'a str)>,
}

impl<'a> Exchange<'a> {
    /// None if the agent with this mind has never been talked to.
    pub fn of(scenario: &'a Scenario, mind: &[u32]) -> Option<Self> {
        let at = scenario.columns.find("talked_at")?.bits(mind);
        let number = |field| scenario.columns.named(field).bits(mind) as usize;
        let turn = |field| number(field).checked_sub(1).map(|node| &scenario.turns[node]);
        let heard = turn("answered_node").and_then(|turn| turn.answers.get(number("answered").wrapping_sub(1)));
        let said = turn("node").map(|turn| (turn, turn.lines[number("node_episode")].as_str()));
        (at > 0).then(|| Self { at, heard: heard.map(|answer| answer.words.as_str()), said })
    }
}
