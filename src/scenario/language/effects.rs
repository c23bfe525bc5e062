//! The `add`, `set` and `stimulus` of actions and events. `drops` has the rest of their effects.

use super::{
    inputs::{Attribute, Fact, Formula, Input, Who},
    scope::{Scope, Subject},
};
use crate::{
    columns::{Column, EMOTIONS, Kind, Role},
    error::{Result, shorten},
    formula::Type,
    scenario::source::document::{Entry, Node, Table, Value},
};

/// The value of `answer` that begins a dialogue, in place of an answer's number.
pub(crate) const BEGIN: u32 = 1 << 20;
/// The most response types in one stimulus to one agent.
const AT_ONCE: usize = 4;

/// Something that an effect can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    Column(Who, usize),
    Spot(usize),
    World(usize),
    Tie(usize),
    /// A stimulus of this response type.
    Stimulus(Who, usize),
    /// An order to take this action.
    Order(Who, usize),
    /// This goal, which is given to the agent.
    Goal(Who, usize),
    /// The answer that the agent is given in a dialogue.
    Answer,
    /// A value in one of the agent's ledgers, for its spot.
    Opinion {
        ledger: usize,
        value: usize,
    },
    /// A variable of the piece that the action goes to.
    Thing {
        kind: usize,
        variable: usize,
    },
    /// That piece, which is removed.
    PickUp(usize),
    /// A new piece of this kind, if the formula holds.
    Drop(usize),
    /// A variable of that new piece.
    Dropped {
        kind: usize,
        variable: usize,
    },
}

impl Slot {
    /// Whether it is part of the action's spot or piece, which a transaction has to claim.
    pub fn is_of_spot(self) -> bool {
        matches!(self, Self::Spot(_) | Self::Thing { .. } | Self::PickUp(_))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Effect {
    pub slot: Slot,
    pub formula: Formula,
    /// Whether the value is added, rather than put in place of the old one.
    pub adds: bool,
    /// For `set.group`, the group that the agent moves to.
    pub joins: Option<usize>,
}

impl Scope<'_> {
    /// The table's `add`, `set`, `stimulus`, `drop` and `pick_up`.
    pub fn effects(&self, table: Table) -> Result<Vec<Effect>> {
        let mut effects: Vec<Effect> = Vec::new();
        for key in ["add", "set"] {
            for (name, entry) in table.read(key, |node| dotted(node, ""))?.unwrap_or_default() {
                let effect = self.effect(&name, entry, key == "add")?;
                let holder = |slot| match slot {
                    Slot::Column(who, column)
                        if let Column { kind: Kind::Pole { of, .. }, role: Role::Emotion, .. } =
                            self.vocabulary.columns[column] =>
                    {
                        Slot::Column(who, of)
                    }
                    slot => slot,
                };
                if effects
                    .iter()
                    .any(|earlier| earlier.slot != effect.slot && holder(earlier.slot) == holder(effect.slot))
                {
                    let error = entry.site.error(format!("`{name}` is changed along with its opposite"));
                    return Err(error.help("they are the two ends of one scale; keep one of them"));
                }
                if effects.iter().any(|earlier| earlier.slot == effect.slot) {
                    return Err(entry
                        .site
                        .error(format!("`{name}` is changed twice"))
                        .help("keep it in one of `add` and `set`"));
                }
                effects.push(effect);
            }
        }
        effects.extend(table.read("stimulus", |node| self.stimuli(node))?.unwrap_or_default());
        effects.extend(self.drops(table)?);
        Ok(effects)
    }

    fn effect(&self, name: &str, entry: &Entry, adds: bool) -> Result<Effect> {
        let refuse = |why: &str, help: &str| Err(entry.site.error(format!("`{}` {why}", shorten(name))).help(help));
        let (who, word) = name.strip_prefix("other.").map_or((Who::Me, name), |word| (Who::Other, word));
        let is_free = |word| self.vocabulary.columns.variable(word).is_none();
        if name == "answer" && !adds && self.vocabulary.has_dialogue && is_free(name) {
            self.resolve("me").map_err(|error| error.at(&entry.site))?;
            let begins = entry.node.text().is_ok_and(|text| text == "begin");
            let formula = if begins { Formula::number(BEGIN as f32) } else { self.formula(&entry.node, Type::Number)? };
            return Ok(Effect { slot: Slot::Answer, formula, adds, joins: None });
        }
        if word == "group" || word == "action" || (word == "goal" && is_free(word)) {
            self.resolve(if who == Who::Me { "me" } else { "other" }).map_err(|error| error.at(&entry.site))?;
            if adds {
                return refuse("cannot be added to", "put it in `set`");
            }
            if word != "group" {
                let slot = match word {
                    "goal" => {
                        Slot::Goal(who, entry.node.choice("goal", self.vocabulary.goals.iter().map(String::as_str))?)
                    }
                    _ => Slot::Order(
                        who,
                        entry.node.choice("action", self.vocabulary.actions.iter().map(String::as_str))?,
                    ),
                };
                return Ok(Effect { slot, formula: Formula::number(0.0), adds, joins: None });
            }
            let group = entry.node.choice("group", self.vocabulary.groups.iter().map(|group| group.name.as_str()))?;
            let slot = Slot::Column(who, self.vocabulary.columns.index_of("group"));
            return Ok(Effect { slot, formula: Formula::number(group as f32), adds, joins: Some(group) });
        }
        if (word == "perception" || word.starts_with("memory.")) && self.knows(name) && is_free(word) {
            return refuse(
                "cannot be changed",
                "a relationship changes by a signal's `feels`, a `stimulus` or a `mood`",
            );
        }
        let (input, kind) = self.resolve(name).map_err(|error| {
            let writable =
                self.usable().filter(|known| self.slot_of(known.input).is_some()).map(|known| known.text.clone());
            if self.knows(name) || EMOTIONS.contains(&name) {
                error
            } else {
                error.suggest(name, writable.chain(["group", "action"].map(String::from)))
            }
            .at(&entry.site)
        })?;
        let Some(slot) = self.slot_of(input) else {
            return refuse(
                "cannot be changed",
                "effects change moods, emotions, temperament, tags, groups, and the variables of agents, ties, spots and the world",
            );
        };
        if adds && kind != Type::Number {
            return refuse(
                match kind {
                    Type::Agent => "holds an agent, and cannot be added to",
                    Type::Spot(_) => "holds a spot, and cannot be added to",
                    _ => "is a truth, and cannot be added to",
                },
                "put it in `set`",
            );
        }
        if matches!(slot, Slot::World(n) if n >= self.vocabulary.first_world_count) {
            return refuse("cannot be changed", "madding keeps this count itself");
        }
        if !adds && matches!(slot, Slot::World(_)) && (self.has_agent || self.subject != Subject::Nothing) {
            return refuse("cannot be set by many at once", "put it in `add`, or in an event with `on = \"world\"`");
        }
        let formula = self.formula(&entry.node, kind)?;
        let is_signal =
            matches!(slot, Slot::Column(_, column) if self.vocabulary.columns[column].role == Role::Signals);
        if is_signal && !formula.inputs().eq(&[Input::Nobody]) {
            return refuse("can only be set to \"nobody\", which forgets it", "make a signal with `emit` and `about`");
        }
        Ok(Effect { slot, formula, adds, joins: None })
    }

    fn stimuli(&self, node: &Node) -> Result<Vec<Effect>> {
        if self.vocabulary.responses.is_empty() {
            return Err(node.site.error("`stimulus` needs facets, and there are none here").help("add `[facets]`"));
        }
        let types = || self.vocabulary.responses.iter().map(String::as_str);
        let mut effects: Vec<Effect> = Vec::new();
        for (name, entry) in dotted(node, "")? {
            let (who, name) = name.strip_prefix("other.").map_or((Who::Me, name.as_str()), |name| (Who::Other, name));
            self.resolve(if who == Who::Me { "me" } else { "other" }).map_err(|error| error.at(&entry.site))?;
            let Some(kind) = types().position(|known| known == name) else {
                return Err(entry
                    .site
                    .error(format!("unknown response type `{}`", shorten(name)))
                    .suggest(name, types()));
            };
            if effects.iter().filter(|earlier| matches!(earlier.slot, Slot::Stimulus(same, _) if same == who)).count()
                == AT_ONCE
            {
                return Err(entry
                    .site
                    .error(format!("a stimulus has at most {AT_ONCE} types"))
                    .help("an attitude holds no more"));
            }
            let formula = self.formula(&entry.node, Type::Number)?;
            effects.push(Effect { slot: Slot::Stimulus(who, kind), formula, adds: true, joins: None });
        }
        Ok(effects)
    }

    fn slot_of(&self, input: Input) -> Option<Slot> {
        match input {
            Input::Of(who, Attribute::Column(column)) => {
                self.vocabulary.columns[column].is_writable().then_some(Slot::Column(who, column))
            }
            Input::Spot(variable) | Input::Belief { fact: Fact::Variable(variable), .. } => Some(Slot::Spot(variable)),
            Input::Opinion { ledger, value } => Some(Slot::Opinion { ledger, value }),
            Input::Thing { kind, variable } => Some(Slot::Thing { kind, variable }),
            Input::World(variable) => Some(Slot::World(variable)),
            Input::TieVariable(variable) => Some(Slot::Tie(variable)),
            _ => None,
        }
    }
}

/// TOML reads `other.money = 1` as a table within a table. This gives each value under its whole name.
fn dotted<'a>(node: &'a Node, prefix: &str) -> Result<Vec<(String, &'a Entry)>> {
    let mut all = Vec::new();
    for entry in node.entries()? {
        let name = format!("{prefix}{}", entry.key);
        match &entry.node.value {
            Value::Table(inner) if !inner.is_empty() && prefix.matches('.').count() < 2 => {
                all.extend(dotted(&entry.node, &(name + "."))?)
            }
            _ => all.push((name, entry)),
        }
    }
    Ok(all)
}
