//! Reads a formula in its context, and says why a name cannot be used there.

use std::cell::Cell;

use super::{
    inputs::{Attribute, Formula, Input, Who},
    vocabulary::{GroupSet, Lack, Name, Owner, Vocabulary},
};
use crate::{
    columns::{EMOTIONS, Role},
    error::{Error, Result, Site, shorten},
    formula::{self, Relative, Type},
    scenario::source::{
        document::{Node, Table, Value},
        keys::ANY_NUMBER,
    },
};

/// The limit for all of a scenario's formulas together. Shader compilers slow down steeply past it.
const MAX_STEPS_IN_ALL: usize = 20_000;

/// What a formula is about, besides the agent itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Nothing,
    /// Any place or point to which there is a `distance`.
    Place,
    /// An area that an action goes to.
    Area,
    /// A spot. `variables` has a bit for each variable that it is sure to have, and `limited` says whether it is sure
    /// to have a `capacity` or `servers`. `place` is set for an action whose spots are all of one place.
    Spot {
        variables: u32,
        limited: bool,
        place: Option<usize>,
    },
    /// A piece of this kind of thing.
    Thing(usize),
    Waypoint,
    Agent,
}

/// A formula's context: which agents it is for, and what it is about.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub vocabulary: &'a Vocabulary,
    pub members: GroupSet,
    pub subject: Subject,
    /// False for the formulas of a spot or of the world.
    pub has_agent: bool,
    /// Whether the formula is an action's `when`, `score` or `seconds`.
    pub is_choice: bool,
    /// Whether the formula can read `party`.
    pub has_party: bool,
    /// The number of steps in all the formulas that have been read so far.
    pub steps: &'a Cell<usize>,
}

impl<'a> Scope<'a> {
    pub fn new(vocabulary: &'a Vocabulary, steps: &'a Cell<usize>) -> Self {
        Self {
            vocabulary,
            members: GroupSet(u32::MAX),
            subject: Subject::Nothing,
            has_agent: true,
            is_choice: false,
            has_party: false,
            steps,
        }
    }

    pub fn number(&self, table: Table, key: &str, default: f32) -> Result<Formula> {
        table.get(key).map_or(Ok(Formula::number(default)), |node| self.formula(node, Type::Number))
    }

    /// A number from 0 to `most`, or a formula. A plain number adds no steps, so it moves no stream of `random()`.
    pub fn weight(&self, table: Table, key: &str, most: f64, default: f32) -> Result<Formula> {
        match table.get(key) {
            Some(node) if matches!(node.value, Value::Whole(_) | Value::Real(_)) => {
                Ok(Formula::number(node.number(0.0..=most)? as f32))
            }
            _ => self.number(table, key, default),
        }
    }

    /// Like [`weight`](Self::weight), for one that `worth` or `threshold` is worked out from, and so cannot read.
    pub fn basic_weight(&self, table: Table, key: &str, most: f64, default: f32) -> Result<Formula> {
        let formula = self.weight(table, key, most, default)?;
        match table.get(key).filter(|_| formula.inputs().any(|it| matches!(it, Input::Worth(_) | Input::Threshold(_))))
        {
            Some(node) => Err(node
                .site
                .error("an option's weight or an episode's threshold cannot read `worth` or `threshold`")
                .help("keep the value in a variable")),
            None => Ok(formula),
        }
    }

    /// The condition under `key`, or `true` if the key is absent.
    pub fn condition(&self, table: Table, key: &str) -> Result<Formula> {
        table.get(key).map_or(Ok(Formula::truth(true)), |node| self.formula(node, Type::Truth))
    }

    pub fn formula(&self, node: &Node, wanted: Type) -> Result<Formula> {
        self.accept(node, self.parse(node, wanted)?.absolute())
    }

    /// A number, as a formula and a constant that must be added to its value.
    pub fn relative_number(&self, node: &Node) -> Result<(Formula, f64)> {
        let relative = self.parse(node, Type::Number)?;
        let offset = relative.offset;
        Ok((self.accept(node, relative)?, offset))
    }

    fn parse(&self, node: &Node, wanted: Type) -> Result<Relative<Input>> {
        let formula = match (&node.value, wanted) {
            (Value::Text(text), _) => formula::parse(text, wanted, &|name| self.resolve(name))
                .map_err(|mistake| mistake.error.at(&within(&node.site, text, mistake.span)))?,
            (Value::Truth(truth), Type::Truth) => Formula::truth(*truth),
            (Value::Whole(_) | Value::Real(_), Type::Number) => Formula::number(node.number(ANY_NUMBER)? as f32),
            (_, Type::Truth) => return Err(node.mismatch("a condition", "a formula in quotes, such as \"energy > 0\"")),
            (_, Type::Agent) => {
                return Err(node.mismatch("an agent", "\"me\", \"other\", \"nobody\" or a variable that holds one"));
            }
            (_, Type::Spot(_)) => {
                return Err(node.mismatch("a spot", "\"spot\", \"nowhere\" or a variable that holds one"));
            }
            _ => {
                return Err(
                    node.mismatch("a number or a formula", "`0.5`, or a formula in quotes such as \"1 - energy\"")
                );
            }
        };
        Ok(formula.with_offsets(|input| match input {
            Input::X => self.vocabulary.far_origin.x,
            Input::Y => self.vocabulary.far_origin.y,
            _ => 0.0,
        }))
    }

    fn accept(&self, node: &Node, Relative { formula, is_rounded, .. }: Relative<Input>) -> Result<Formula> {
        if is_rounded {
            self.vocabulary
                .first_rounded
                .get_or_init(|| format!("{}:{}", node.site.source.name, node.site.line_and_column().0 + 1));
        }
        let before = self.steps.replace(self.steps.get() + formula.steps());
        if self.steps.get() > MAX_STEPS_IN_ALL {
            let message = format!("the scenario's formulas have more than {MAX_STEPS_IN_ALL} parts in all");
            return Err(node.site.error(message).help("keep what several share in a variable"));
        }
        Ok(formula.with_streams_from(before as u32))
    }

    /// Checks that every group in the scope has this variable or own spot.
    pub fn all_have(&self, column: usize) -> Result<()> {
        self.members.check_all_have(&self.vocabulary.groups, &self.vocabulary.columns, column)
    }

    pub fn needs_attention(&self, node: &Node, what: &str) -> Result<()> {
        let error =
            || node.site.error(format!("{what} needs attention, and there is none here")).help("add `[attention]`");
        if self.vocabulary.has_attention { Ok(()) } else { Err(error()) }
    }

    fn owner(&self) -> Option<Owner> {
        match self.subject {
            Subject::Spot { place, .. } => place.map(Owner::Place),
            Subject::Thing(kind) => Some(Owner::Thing(kind)),
            _ => None,
        }
    }

    /// Why a name cannot be used in this scope, and what to do about it. None if it can be used.
    fn lacks(&self, &Name { input, lack, owner, .. }: &Name) -> Option<Lack> {
        use Input::*;
        let (variables, limited) = match self.subject {
            Subject::Spot { variables, limited, .. } => (Some(variables), limited),
            _ => (None, false),
        };
        let (what, help) = match input {
            _ if owner.is_some() && owner == self.owner() => return None,
            Thing { .. } | ThingAge(_) => {
                ("a thing that has it", "use it in an action whose `go` is that kind of thing")
            }
            SpotNumber(_) => ("a spot", "use it in an action that goes to a place that a variable's `spot_of` names"),
            Opinion { .. } => {
                ("a spot that has it", "use it in an action that goes to the place of those `[opinions]`")
            }
            Belief { .. } | BeliefAge(_) => {
                ("a spot that has it", "use it in an action that goes to the place of those `[beliefs]`")
            }
            Parameter(_) | World(_) | Switch(_) | Time | Hour | Day => return None,
            Spot(_) | Queue | Users | Waited if variables.is_none() => {
                ("a spot", "use it in an action that goes to one, or with `on = \"spots\"`")
            }
            Spot(n) if variables.is_some_and(|variables| variables >> n & 1 == 0) => {
                ("a spot that has it", "add it to the place's `variables`")
            }
            Queue | Users | Waited if !limited => ("a spot with a limit", "give the place a `capacity` or `servers`"),
            Spot(_) | Queue | Users => return None,
            _ if !self.has_agent => (
                "an agent",
                "use only the clock, parameters, `spot.` and `world.`, or leave out `on`, `open`, `shut`, `build` and `clear`",
            ),
            _ if lack.is_some() => return lack,
            Hops | Best if self.subject != Subject::Waypoint => {
                ("a waypoint", "use it in an action that has `go = \"waypoints\"`")
            }
            Party if !self.has_party => ("a party", "use it in an action that has `together`"),
            Route if !self.is_choice || !matches!(self.subject, Subject::Area | Subject::Spot { .. }) => (
                "a place to choose",
                "use it in the `when`, `score`, `seconds` or `cost` of an action that goes to one",
            ),
            Ahead if self.subject != Subject::Area || !self.is_choice => (
                "an area to choose",
                "use it in the `when`, `score`, `seconds` or `cost` of an action that goes to one",
            ),
            Distance if self.subject == Subject::Nothing => {
                ("a target", "use it in an action that has `go` or `with`, or where there is a `place`")
            }
            Distance | Waited | Route | Ahead | Hops | Best => return None,
            _ if input.depends_on_target() && self.subject != Subject::Agent => (
                "another agent",
                "use it in an action that has `with = \"neighbour\"`, or in a dialogue that has `with`",
            ),
            _ => return None,
        };
        Some(Lack { what, help })
    }

    pub fn usable(&self) -> impl Iterator<Item = &Name> {
        self.vocabulary.names().filter(|name| self.lacks(name).is_none())
    }

    /// Whether the name means something anywhere in the scenario.
    pub fn knows(&self, text: &str) -> bool {
        self.vocabulary.names().any(|name| name.text == text)
    }

    fn unknown(&self, text: &str) -> Error {
        let error = Error::input(format!("unknown name `{}`", shorten(text)));
        let is_emotion = EMOTIONS.iter().any(|&emotion| text.rsplit('.').next() == Some(emotion));
        let is_of_facets = ["facet.", "response.", "inclination."]
            .iter()
            .any(|word| text.trim_start_matches("other.").starts_with(word));
        if is_of_facets && self.vocabulary.responses.is_empty() {
            error.help("add `[facets]`")
        } else if let Some(signal) = text.strip_prefix("remembers.").and_then(|rest| rest.split('.').next())
            && !self.knows(&format!("remembers.{signal}"))
        {
            error.help("add `[recollections.SIGNAL]` for each signal that agents remember")
        } else if text == "spot" {
            error.help("write `spot.NAME`, or give a group a variable such as `favourite = { spot_of = \"PLACE\" }`")
        } else if let Some(name) = text.strip_prefix("opinion.")
            && !self.usable().any(|name| matches!(name.input, Input::Opinion { .. }))
        {
            error.help(format!("add `[opinions.PLACE]` with `variables.{} = 0`", shorten(name)))
        } else if text.starts_with("attitude.") {
            error.help("a formula reads an attitude as part of an inclination, such as `inclination.kind.other`")
        } else if text.starts_with("perception.") || (text.starts_with("memory.") && text.matches('.').count() > 1) {
            error.help("`perception` and `memory.EMOTION` are always of the partner, which `with` names")
        } else if is_emotion && !self.vocabulary.columns.has_role(Role::Emotion) {
            error.help("it is an emotion in a scenario that has `[emotions]`")
        } else {
            error.suggest(text, self.usable().map(|name| &name.text))
        }
    }

    pub fn resolve(&self, text: &str) -> Result<(Input, Type)> {
        let mut alike = self.vocabulary.names().filter(|name| name.text == text);
        let first = alike.next().ok_or_else(|| self.unknown(text))?;
        let name @ &Name { input, kind, .. } =
            alike.find(|name| name.owner.is_some() && name.owner == self.owner()).unwrap_or(first);
        if let Some(Lack { what, help }) = self.lacks(name) {
            return Err(Error::input(format!("`{text}` needs {what}, and there is none here")).help(help));
        }
        if let Input::Of(Who::Me, Attribute::Column(column)) = input {
            self.all_have(column)?;
        }
        Ok((input, kind))
    }
}

/// Narrows a string's site to part of its text. If escapes make the source differ from the text, the site stays whole.
pub(crate) fn within(site: &Site, text: &str, part: std::ops::Range<usize>) -> Site {
    match site.source.text[site.span.clone()].find(text) {
        Some(quote) => site.source.site(site.span.start + quote + part.start..site.span.start + quote + part.end),
        None => site.clone(),
    }
}

/// A formula's value is clamped at run time, but a plain number out of range is surely a mistake, so it is refused.
pub(crate) fn check_plain_number(table: Table, key: &str, max: f64) -> Result<()> {
    match table.get(key) {
        Some(node) if matches!(node.value, Value::Whole(_) | Value::Real(_)) => node.number(0.0..=max).map(drop),
        _ => Ok(()),
    }
}
