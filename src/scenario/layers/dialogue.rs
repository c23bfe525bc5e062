//! Dialogue (Garavaglia et al., Moody5, III-C): trees of what an agent says, and of the answers that it can be given.

use super::{Kept, Layer, Order, Store, episodes::EPISODES};
use crate::{
    columns::{Field, Role},
    error::Result,
    formula::Type,
    interop::{Section, constants, or_none, plus_one, record},
    scenario::{
        Scenario,
        behaviour::events::Event,
        language::{
            effects::BEGIN,
            inputs::Attribute,
            names,
            scope::Scope,
            vocabulary::{GroupSet, Vocabulary},
        },
        source::{
            document::{Entry, Node, Table},
            keys::{Kind, changes, list, name, number, one_or_more, table, tables_of, text, tuple, words},
        },
    },
};

const MAX_DIALOGUES: usize = 32;
/// The limit for all dialogues together.
const MAX_NODES: usize = 128;
pub(crate) const MAX_ANSWERS: usize = 4;

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    /// `DIALOGUE.NODE` for every node, in the order of their numbers.
    names: Vec<String>,
    pub turns: Vec<Turn>,
}

/// A node of a dialogue: one thing that an agent says, with the answers that it can be given.
#[derive(Clone, Debug)]
pub(crate) struct Turn {
    pub name: String,
    /// For a dialogue's first node, the groups that have the dialogue. Empty for other nodes.
    pub begins_for: GroupSet,
    /// The agent's line outside any episode, and then its line in each of `EPISODES`.
    pub lines: Vec<String>,
    /// A bit for each state in which the agent can come to this node, in the order of `lines`.
    pub episodes: u32,
    /// The node that the agent goes to instead in any other state.
    pub otherwise: Option<usize>,
    pub answers: Vec<Answer>,
}

#[derive(Clone, Debug)]
pub(crate) struct Answer {
    pub words: String,
    /// The node that the answer leads to. None ends the dialogue.
    pub next: Option<usize>,
    /// The event that holds the answer's effects.
    pub event: Option<usize>,
}

record! {
    NodeRule { next: [u32; 4], events: [u32; 4], answers: u32, episodes: u32, otherwise: u32, spare: u32 }
}

const FIELDS: [Field; 6] = [
    // The number of an answer that the agent has yet to process, or 0.
    Field::real("answer", Role::Internal, 0.0, BEGIN as f32 + 1.0).numbering(&["answer"]),
    // The agent's node plus one, or 0; and the episode that the agent was in when it came there.
    Field::number_of("node", 8, &["node"]),
    Field::number_of("node_episode", 3, &["episode"]),
    // The previous node, the answer that was given there, and the tick of that exchange.
    Field::number_of("answered_node", 8, &["node"]),
    Field::number_of("answered", 3, &["answer"]),
    Field::quantity("talked_at", 32),
];

pub(super) const LAYER: Layer = Layer {
    is_used: |scenario| !scenario.layers.dialogue.names.is_empty(),
    keys,
    read_names: |scenario, file| node_names(file.root).map(|names| scenario.layers.dialogue.names = names),
    read_formulas: |scenario, file, scope| {
        let mut events = std::mem::take(&mut scenario.events);
        scenario.layers.dialogue.turns = Turn::read_all(file.root, scenario, scope, &mut events)?;
        scenario.events = events;
        Ok(())
    },
    order: Order::Dialogue,
    columns: |_, columns| columns.declare_fields(&FIELDS),
    stores: &[Store {
        name: "talk",
        fields: &["answer", "node", "node_episode", "answered_node", "answered", "talked_at"],
    }],
    names,
    constants: |scenario| constants![TALKS = !scenario.layers.dialogue.turns.is_empty(), BEGIN = BEGIN],
    rules,
    keeps,
    ..Layer::NOTHING
};

fn names(scenario: &Scenario, vocabulary: &mut Vocabulary) {
    for (number, name) in (1..).zip(&scenario.layers.dialogue.names) {
        let is_there = Attribute::is(scenario.columns.index_of("node"), number);
        vocabulary.add_attribute(format!("node.{name}"), is_there, Type::Truth);
        vocabulary.has_dialogue = true;
    }
}

fn rules(scenario: &Scenario) -> Vec<Section> {
    let nodes = scenario.layers.dialogue.turns.iter().map(|turn| NodeRule {
        next: std::array::from_fn(|n| plus_one(turn.answers.get(n).and_then(|answer| answer.next))),
        events: std::array::from_fn(|n| or_none(turn.answers.get(n).and_then(|answer| answer.event))),
        answers: turn.answers.len() as u32,
        episodes: turn.episodes,
        otherwise: plus_one(turn.otherwise),
        spare: 0,
    });
    vec![Section::array("nodes", MAX_NODES, nodes)]
}

fn keeps(scenario: &Scenario, _: u32) -> Vec<Kept> {
    let Settings { names, turns } = &scenario.layers.dialogue;
    let answers = turns.iter().flat_map(|turn| {
        let words = |answer: &Answer| format!("the order of the answer `{}` of `{}`", answer.words, turn.name);
        turn.answers.iter().enumerate().map(move |(n, answer)| (words(answer), n.to_string()))
    });
    vec![Kept::order("node", names), Kept::each("answer", answers).unless_reworded().while_held()]
}

fn node_names(root: Table) -> Result<Vec<String>> {
    let mut all = Vec::new();
    for dialogue in root.named("dialogues", MAX_DIALOGUES)? {
        names::check_word(dialogue)?;
        let nodes = dialogue.node.table()?.named("nodes", MAX_NODES)?;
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
    pub(super) fn read_all(
        root: Table,
        scenario: &Scenario,
        scope: Scope,
        events: &mut Vec<Event>,
    ) -> Result<Vec<Self>> {
        let mut all: Vec<Self> = Vec::new();
        for dialogue in root.named("dialogues", MAX_DIALOGUES)? {
            let (table, first) = (dialogue.node.table()?, all.len());
            let (nodes, members) = (table.named("nodes", MAX_NODES)?, GroupSet::read(table, &scenario.groups)?);
            let link = |node: &Node| Ok(first + node.choice("node", nodes.iter().map(|node| node.key.as_str()))?);
            for entry in nodes {
                let name = scenario.layers.dialogue.names[all.len()].clone();
                all.push(Self::read(entry, name, &link, scenario, Scope { members, ..scope }, events)?);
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
        scenario: &Scenario,
        scope: Scope,
        events: &mut Vec<Event>,
    ) -> Result<Self> {
        let table = entry.node.table()?;
        table.read("position", |node| node.numbers::<2>(-1e6..=1e6, "[x, y]"))?;
        let (usual, in_episodes) =
            (table.require("say", "say = \"Good day.\"")?.text()?, table.read("say_in", |node| node.table())?);
        let line =
            |episode| in_episodes.and_then(|lines| lines.get(episode)).map_or(Ok(usual), Node::text).map(str::to_owned);
        let add_episode = |episodes, node: &Node| {
            Ok(episodes | 1 << node.choice("episode", ["neutral"].into_iter().chain(EPISODES))?)
        };
        let episodes = table.read("only", |node| node.one_or_more()?.iter().try_fold(0, add_episode))?;
        match episodes {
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
            let table = node.table()?;
            let event = Event::of_answer(table, &name, scenario, scope, events)?;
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
            episodes: episodes.unwrap_or(u32::MAX),
            otherwise: table.read("otherwise", link)?,
        })
    }
}

/// Refuses a chain of `otherwise`, and a node from which the dialogue can never end.
/// `first` is the number of `turns[0]`.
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
        self.layers.dialogue.turns.iter().position(|turn| turn.begins_for.0 >> group & 1 == 1)
    }
}

/// The latest exchange in an agent's dialogue.
pub(crate) struct Exchange<'a> {
    /// The tick of the exchange.
    pub at: u32,
    /// The last answer that the agent was given.
    pub heard: Option<&'a str>,
    /// The node that the agent came to, and its line there. None if the answer ended the dialogue.
    pub said: Option<(&'a Turn, &'a str)>,
}

impl<'a> Exchange<'a> {
    /// None if the agent with this mind has never been talked to.
    pub fn of(scenario: &'a Scenario, mind: &[u32]) -> Option<Self> {
        let at = scenario.columns.find("talked_at")?.bits(mind);
        let number = |field| scenario.columns.named(field).bits(mind) as usize;
        let turn = |field| number(field).checked_sub(1).map(|node| &scenario.layers.dialogue.turns[node]);
        let heard = turn("answered_node").and_then(|turn| turn.answers.get(number("answered").wrapping_sub(1)));
        let said = turn("node").map(|turn| (turn, turn.lines[number("node_episode")].as_str()));
        (at > 0).then(|| Self { at, heard: heard.map(|answer| answer.words.as_str()), said })
    }
}

fn keys() -> Kind {
    table! {
        /// A dialogue is a graph of things that an agent says, and of the answers that it can be given.
        "dialogues" => tables_of(MAX_DIALOGUES, table! {
            /// The groups that have this dialogue. A group has the first dialogue that names it. By default it is all
            /// groups.
            "groups" => one_or_more(name()),
            /// A node is one line that the agent says. The dialogue begins at its first node, and must have a way to
            /// end from every node. The limit on nodes is for all dialogues together. The formula `node.DIALOGUE.NODE`
            /// says whether the agent is at a node.
            "nodes" => tables_of(MAX_NODES, dialogue_node()),
        }.require(&["nodes"])),
    }
}

fn dialogue_node() -> Kind {
    table! {
        /// The agent's line.
        "say" => text(),
        /// Other lines, for an agent who is in an episode.
        "say_in" => table! {
            /// The line that replaces `say` during this episode.
            EPISODES => text(),
        },
        /// The episodes in which the agent comes to this node, with `"neutral"` for none. It needs `otherwise`.
        "only" => one_or_more(words(["neutral"].into_iter().chain(EPISODES))),
        /// The node that the agent goes to instead when `only` does not hold. That node cannot have an `only` itself.
        "otherwise" => name(),
        /// An answer is something that can be said back to the agent. One that has effects counts towards the limit
        /// of 128 events.
        "answers" => list(table! {
            /// The words of the answer.
            "say" => text(),
            /// The node that the answer leads to. Without it, the dialogue ends.
            "to" => name(),
            /// Numbers or formulas to add for the agent who is answered, as in an action's `add`.
            "add" => changes(),
            /// Values or formulas to assign for the agent who is answered, as in an action's `set`.
            "set" => changes(),
            /// Changes the agent's facets, and its attitude to the actor in `from`, as an action's `stimulus` does.
            "stimulus" => changes(),
            /// The actor that the `stimulus` comes from.
            "from" => name(),
        }.require(&["say"])).with("maxItems", MAX_ANSWERS),
        /// Where the viewer's dialogue editor draws the node.
        "position" => tuple("[x, y]", 2, number(-1e6, 1e6)),
    }
    .require(&["say"])
}
