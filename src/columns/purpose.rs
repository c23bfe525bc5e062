//! The columns of the layers of planning, episodes, quirks and dialogue.

use super::{Columns, Kind, Role, WORD};
use crate::scenario::BEGIN;

pub(crate) const EPISODES: [&str; 5] = ["joy", "sadness", "fear", "anger", "disgust"];
pub(crate) const MOST_INTENSE: f32 = 10.0;
/// As many as fit in a word, at five bits each.
pub(crate) const QUEUED_GOALS: usize = 6;
/// Blocks: the cost of each step of the plan; and when each quirk stops being active.
pub(crate) const STEP_COSTS: &str = "step_costs";
pub(crate) const QUIRK_ENDS: &str = "quirk_ends";
/// The number of an answer that is yet to be taken in, or 0.
pub(crate) const ANSWER: &str = "answer";

const fn bits(bits: u32) -> Kind {
    Kind::Whole { bits }
}

const PLANNING: [(&str, Kind); 18] = [
    // A queue of goals, each plus one in five bits; a bit for each that has just been given; and since when the first is first.
    ("goals", WORD),
    ("assigned", WORD),
    ("goal_since", WORD),
    // A byte for each step, the last step first: of the best plan so far, and of the one being looked at.
    ("plan_low", WORD),
    ("plan_high", WORD),
    ("path_low", WORD),
    ("path_high", WORD),
    // While it searches, the facts that it began from. While it has no plan, when to try again.
    ("search_from", WORD),
    // A bit for each of its group's actions that it has ever completed, and that it has lately found it cannot take.
    ("practised", WORD),
    ("shunned", WORD),
    ("nodes", bits(20)),
    // The group whose actions those are, plus one.
    ("plans_as", bits(6)),
    // One of the PLAN_ constants.
    ("planning", bits(2)),
    ("plan_length", bits(4)),
    ("steps_left", bits(4)),
    ("depth", bits(4)),
    // 1 if its last action failed by chance, and if it has been put off its plan.
    ("fumbled", bits(1)),
    ("upset", bits(1)),
];

/// The episode plus one, or 0, and when it ends; and how long the action under way takes in all.
const LATCHED: [(&str, Kind); 3] = [("episode", bits(3)), ("episode_ends", WORD), ("duration", WORD)];

/// The node that it has come to plus one, or 0; its episode then; the node and the answer that led there; and when.
const TALKING: [(&str, Kind); 5] = [
    ("node", bits(8)),
    ("node_episode", bits(3)),
    ("answered_node", bits(8)),
    ("answered", bits(3)),
    ("talked_at", WORD),
];

impl Columns {
    pub fn declare_planning(&mut self) {
        self.declare_records(&PLANNING);
    }

    pub fn declare_episodes(&mut self) {
        for (n, name) in EPISODES.iter().enumerate() {
            let kind = Kind::Real { min: 0.0, max: MOST_INTENSE };
            self.push(&format!("intensity.{name}"), format!("intensity_{n}"), kind, Role::Intensity);
        }
        self.declare_records(&LATCHED);
    }

    /// Those that it has, those that are to be set off, and those that are active.
    pub fn declare_quirks(&mut self, names: &[&str]) {
        self.declare_bits("quirks", "quirk", Role::Tags, names);
        self.declare_bits("triggers", "trigger", Role::Triggers, names);
        self.declare_bits("roused", "active", Role::Roused, names);
    }

    pub fn declare_dialogue(&mut self) {
        self.push("answer", ANSWER.to_owned(), Kind::Real { min: 0.0, max: BEGIN as f32 + 1.0 }, Role::Activity);
        self.declare_records(&TALKING);
    }
}
