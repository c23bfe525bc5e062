//! Puts what an agent has decided into words, as PONTiFF does. The GPU records only the option and the reason; the text
//! is made here, and only for the few agents whose remarks someone reads.

use super::TEMPERAMENT;
use crate::{
    error::Result,
    scenario::{Scenario, layers::recollections::Memorable, source::document::Node},
};

/// The pronouns of each subject. In a subject's index, cooperativeness is the low bit and self-directedness the high.
const PRONOUNS: [[&str; 4]; 4] =
    [["it", "It", "it", "its"], ["you", "You", "you", "your"], ["I", "I", "me", "my"], ["we", "We", "us", "our"]];
const IT: usize = 0;
const YOU: usize = 1;
const WE: usize = 3;
/// The first four stand for the pronouns. The others are the default sentence, nothing, and a per cent sign.
const MACROS: [&str; 7] = ["%s", "%S", "%pr", "%ps", "%g", "%0", "%%"];

/// The default reason for each trait: with "we", "I" or "you" as the subject, and with "it".
const REASONS: [[&str; 2]; 6] = [
    ["Who knows what %s might find?", "Nobody has been that way."],
    ["That keeps %pr out of harm's way.", "It looks less dangerous."],
    ["There is something in it for %pr.", "It should pay."],
    ["It is hard going, but %s will manage.", "It is hard, but possible."],
    ["That is where %ps business lies.", "It makes no odds."],
    ["That way nobody is left to struggle alone.", "Suit yourself."],
];
/// An agent's reason for fleeing, for each trait and then for fear. Novelty seeking is never the reason, so its entry holds the line for
/// harm avoidance against several enemies.
const EXCUSES: [&str; 7] = [
    "We are outnumbered!",
    "That thing could kill me!",
    "What would I get for it?",
    "Let me catch my breath.",
    "This is no fight of mine.",
    "You are on your own.",
    "I am too frightened!",
];

/// The reasons that are not traits. FOR_RECOLLECTION is the first of one for each kind of memory.
pub(super) const FOR_FEAR: usize = TEMPERAMENT.len();
pub(super) const FOR_RECOLLECTION: usize = FOR_FEAR + 1;

/// Text whose macros are all known.
#[derive(Clone, Debug)]
pub(crate) struct Phrase(String);

impl Phrase {
    pub(super) fn read(node: &Node) -> Result<Self> {
        let mut rest = node.text()?;
        while let Some(at) = rest.find('%') {
            let Some(known) = MACROS.iter().find(|known| rest[at..].starts_with(*known)) else {
                let written = String::from_iter(rest[at..].chars().take(3).take_while(|c| !c.is_whitespace()));
                return Err(node
                    .site
                    .error(format!("unknown macro `{written}`"))
                    .help(format!("use {}", MACROS.join(", "))));
            };
            rest = &rest[at + known.len()..];
        }
        node.text().map(|text| Self(text.to_owned()))
    }
}

/// Expands the macros in `line`, or in `usual` if there is no line. `%g` also stands for `usual`.
fn spoken(line: &Option<Phrase>, usual: &str, subject: usize) -> String {
    let (mut rest, mut words) = (line.as_ref().map_or(usual, |line| &line.0), String::new());
    while let Some((at, n)) =
        rest.find('%').and_then(|at| Some((at, MACROS.iter().position(|known| rest[at..].starts_with(known))?)))
    {
        words += &rest[..at];
        match MACROS[n] {
            "%g" => words += &spoken(&None, usual, subject),
            "%0" => {}
            "%%" => words.push('%'),
            _ => words += PRONOUNS[subject][n],
        }
        rest = &rest[at + MACROS[n].len()..];
    }
    words + rest
}

/// What an agent last said, as `decide_temperament.wgsl` packs it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Remark {
    /// The tick of the remark.
    pub at: u32,
    /// The decision and the option. None if the remark is about fleeing.
    choice: Option<(usize, usize)>,
    reason: usize,
    /// The index of its pronoun.
    pub subject: usize,
    /// For a decision, whether several options tied. For fleeing, whether there were several enemies.
    is_several: bool,
    /// If the reason is a memory, the option that it is a memory of.
    recalled: usize,
    /// Whether the speaker has a leader.
    is_led: bool,
}

impl Remark {
    /// None if the agent with this mind has said nothing.
    pub fn of(scenario: &Scenario, mind: &[u32]) -> Option<Self> {
        let at = scenario.columns.find("remarked_at")?.bits(mind);
        let [word, group] = ["remark", "group"].map(|field| scenario.columns.named(field).bits(mind));
        (at > 0).then(|| Self::unpack(scenario, word, group as usize, at))
    }

    /// `word` is as `layers/temperament/remarks.wgsl` packs it, and `group` is the speaker's.
    pub fn unpack(scenario: &Scenario, word: u32, group: usize, at: u32) -> Self {
        let [decision, option, reason, manner] = word.to_le_bytes().map(usize::from);
        let choice = (decision < scenario.layers.temperament.decisions.len()).then_some((decision, option));
        let is_led = scenario.groups[group].leader.is_some();
        Self { at, choice, reason, subject: manner % 4, is_several: manner & 4 != 0, recalled: manner / 8, is_led }
    }

    fn memory(self, scenario: &Scenario) -> Option<&Memorable> {
        scenario.layers.recollections.kinds.get(self.reason.checked_sub(FOR_RECOLLECTION)?)
    }

    fn gives_no_advice(self) -> bool {
        self.choice.is_some() && self.is_several && self.subject <= YOU
    }

    /// The remark's topic, the choice, and the trait or the memory behind the choice.
    /// The last two are empty if the agent was undecided.
    pub fn gist(self, scenario: &Scenario) -> [&str; 3] {
        let reason = match self.memory(scenario) {
            Some(memory) => &memory.name,
            None => *TEMPERAMENT.get(self.reason).unwrap_or(&"fear"),
        };
        let Some((decision, option)) = self.choice else { return ["combat", "flee", reason] };
        let decision = &scenario.layers.temperament.decisions[decision];
        if self.gives_no_advice() {
            [&decision.name, "", ""]
        } else {
            [&decision.name, &decision.options[option].name, reason]
        }
    }

    pub fn words(self, scenario: &Scenario) -> String {
        let Self { reason, subject, is_several, is_led, .. } = self;
        let Some((decision, option)) = self.choice else {
            return EXCUSES[if reason == 1 && is_several { 0 } else { reason }].to_owned();
        };
        let (decision, form) = (&scenario.layers.temperament.decisions[decision], usize::from(subject == IT));
        let option = &decision.options[option];
        let mut parts = if self.gives_no_advice() {
            vec![spoken(&decision.undecided, "Hard to say.", subject)]
        } else {
            let usual =
                ["%S could try the NAME.", "There is the NAME."][form].replace("NAME", &option.name.replace('_', " "));
            let because = match self.memory(scenario) {
                Some(memory) => {
                    let (who, what) =
                        (if is_led || subject == WE { "we" } else { "I" }, &decision.options[self.recalled].name);
                    format!(
                        "The last time {who} took the {}, {}.",
                        what.replace('_', " "),
                        memory.words.trim_end_matches('.')
                    )
                }
                None => spoken(&option.because[form][reason], REASONS[reason][form], subject),
            };
            vec![spoken(&option.say[form], &usual, subject), because]
        };
        match subject {
            WE if is_several => parts.push("Though any of them would do.".to_owned()),
            YOU if is_several => parts.push("You decide.".to_owned()),
            _ => {}
        }
        parts.retain(|part| !part.is_empty());
        parts.join(" ")
    }
}
