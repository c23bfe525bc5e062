//! Dialogue (Garavaglia et al., Moody5, III-C): trees of what an agent says, and of the answers that it can be given.

mod keys;

use super::{Formulas, Kept, Layer, Order, Returns, Store, episodes::EPISODES};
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
            inputs::{Attribute, Formula},
            names,
            scope::{Scope, Subject},
            vocabulary::{GroupSet, Vocabulary},
        },
        source::document::{Entry, Node, Table},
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
    when: Option<Formula>,
    /// The actor who talks to the agent.
    pub partner: Option<u32>,
    /// The node that the agent goes to instead in any other state, or if `when` does not hold.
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
    when: Option<Formula>,
}

record! {
    NodeRule { next: [u8; 4], events: [u8; 4], answers: u32, episodes: u32, otherwise: u32, partner: u32, tested: u32, first_test: u32 }
}

const FIELDS: [Field; 7] = [
    // The number of an answer that the agent has yet to process, or 0.
    Field::real("answer", Role::Internal, 0.0, BEGIN as f32 + 1.0).numbering(&["answer"]),
    // The agent's node plus one, or 0; and the episode that the agent was in when it came there.
    Field::number_of("node", 8, &["node"]),
    Field::number_of("node_episode", 3, &["episode"]),
    // The previous node, the answer that was given there, and the tick of that exchange.
    Field::number_of("answered_node", 8, &["node"]),
    Field::number_of("answered", 3, &["answer"]),
    Field::quantity("talked_at", 32),
    // A bit for each answer of the agent's node that is not on offer.
    Field::number_of("withheld", MAX_ANSWERS as u32, &["answer"]),
];

pub(super) const LAYER: Layer = Layer {
    is_used: |scenario| !scenario.layers.dialogue.names.is_empty(),
    summary: |_| Some("dialogue".to_owned()),
    keys: keys::keys,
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
        fields: &["answer", "node", "node_episode", "answered_node", "answered", "talked_at", "withheld"],
    }],
    names,
    formulas: |scenario| {
        let cases = scenario.layers.dialogue.turns.iter().flat_map(|turn| {
            turn.tests().flatten().map(|test| (format!("dialogues.{}", turn.name), std::slice::from_ref(test)))
        });
        vec![Formulas { function: "dialogue_holds", returns: Returns::Truth, cases: cases.collect() }]
    },
    constants: |scenario| {
        let turns = &scenario.layers.dialogue.turns;
        let mut events = turns.iter().flat_map(|turn| &turn.answers).filter_map(|answer| answer.event);
        constants![
            TALKS = !turns.is_empty(),
            BEGIN = BEGIN,
            BRANCHES = turns.iter().flat_map(Turn::tests).any(|test| test.is_some()),
            ANSWERS_EMIT = events.any(|event| scenario.events[event].emits.is_some()),
        ]
    },
    rules,
    keeps,
    later_parts: &["mind/withheld"],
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
    let nodes = scenario.layers.dialogue.turns.iter().scan(0, |tests, turn| {
        let of_answers = |link: fn(&Answer) -> Option<usize>| {
            std::array::from_fn(|n| plus_one(turn.answers.get(n).and_then(link)) as u8)
        };
        let tested: u32 = (0..).zip(turn.tests()).map(|(bit, test)| u32::from(test.is_some()) << bit).sum();
        Some(NodeRule {
            next: of_answers(|answer| answer.next),
            events: of_answers(|answer| answer.event),
            answers: turn.answers.len() as u32,
            episodes: turn.episodes,
            otherwise: plus_one(turn.otherwise),
            partner: or_none(turn.partner.map(|actor| actor as usize)),
            tested,
            first_test: std::mem::replace(tests, *tests + tested.count_ones()),
        })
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
    /// The node's `when`, and then that of each answer.
    fn tests(&self) -> impl Iterator<Item = Option<&Formula>> {
        [self.when.as_ref()].into_iter().chain(self.answers.iter().map(|answer| answer.when.as_ref()))
    }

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
            let partner = table.read("with", |node| scenario.actor_named(node))?;
            for entry in nodes {
                let name = scenario.layers.dialogue.names[all.len()].clone();
                all.push(Self::read(entry, (name, partner), &link, scenario, Scope { members, ..scope }, events)?);
            }
            all[first].begins_for = members;
            check_ways_out(&all[first..], first, nodes)?;
        }
        Ok(all)
    }

    fn read(
        entry: &Entry,
        (name, partner): (String, Option<u32>),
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
        let condition = |table: Table| table.read("when", |node| read_condition(node, partner, scope));
        let when = condition(table)?;
        if episodes.is_some() || when.is_some() {
            table.require("otherwise", "otherwise = \"NODE\"")?;
        } else {
            table.forbid("otherwise", "is only for a node with `only` or `when`")?;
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
            let event = Event::of_answer(table, (&name, partner), scenario, scope, events)?;
            Ok(Answer {
                words: table.require("say", "say = \"Yes.\"")?.text()?.to_owned(),
                next: table.read("to", link)?,
                event,
                when: condition(table)?,
            })
        };
        Ok(Self {
            answers: answers.iter().map(answer).collect::<Result<_>>()?,
            name,
            begins_for: GroupSet(0),
            lines: [""].into_iter().chain(EPISODES).map(line).collect::<Result<_>>()?,
            episodes: episodes.unwrap_or(u32::MAX),
            when,
            partner,
            otherwise: table.read("otherwise", link)?,
        })
    }
}

fn read_condition(node: &Node, partner: Option<u32>, scope: Scope) -> Result<Formula> {
    let subject = if partner.is_some() { Subject::Agent } else { Subject::Nothing };
    let condition = Scope { subject, ..scope }.formula(node, Type::Truth)?;
    // The actor's own events may be changing its mind in the same pass.
    if condition.inputs().any(|input| input.reads_other()) {
        let error =
            node.site.error("a dialogue can read what the agent thinks of the actor, but not the actor's own state");
        return Err(error.help("keep that in a variable of the world"));
    }
    Ok(condition)
}

/// Refuses a circle of `otherwise`, and a node from which the dialogue can never end.
/// `first` is the number of `turns[0]`.
fn check_ways_out(turns: &[Turn], first: usize, entries: &[Entry]) -> Result<()> {
    let instead = |&n: &usize| turns[n].otherwise.map(|other| other - first);
    if let Some(n) = (0..turns.len()).find(|&n| std::iter::successors(Some(n), instead).nth(turns.len()).is_some()) {
        return Err(entries[n]
            .site
            .error("from this node, `otherwise` goes round for ever")
            .help("end the chain with a node that has no `only` and no `when`"));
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
    pub heard: Option<&'a Answer>,
    /// The node that the agent came to, and its line there. None if the answer ended the dialogue.
    pub said: Option<(&'a Turn, &'a str)>,
    /// A bit for each answer that is not on offer.
    withheld: usize,
}

impl<'a> Exchange<'a> {
    /// None if the agent with this mind has never been talked to.
    pub fn of(scenario: &'a Scenario, mind: &[u32]) -> Option<Self> {
        let at = scenario.columns.find("talked_at")?.bits(mind);
        let number = |field| scenario.columns.named(field).bits(mind) as usize;
        let turn = |field| number(field).checked_sub(1).map(|node| &scenario.layers.dialogue.turns[node]);
        let heard = turn("answered_node").and_then(|turn| turn.answers.get(number("answered").wrapping_sub(1)));
        let said = turn("node").map(|turn| (turn, turn.lines[number("node_episode")].as_str()));
        (at > 0).then(|| Self { at, heard, said, withheld: number("withheld") })
    }

    /// The number and the words of each answer that is on offer.
    pub fn answers(&self) -> impl Iterator<Item = (u32, &'a str)> {
        let all = (1..).zip(self.said.into_iter().flat_map(|said| &said.0.answers));
        all.filter(|answer| self.withheld >> (answer.0 - 1) & 1 == 0)
            .map(|(number, answer)| (number, answer.words.as_str()))
    }
}
