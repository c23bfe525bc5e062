//! The keys of GOAP, and of the layers that come with it: episodes, quirks, the drama manager and dialogue.

use super::{behaviour::changes, kinds::*};
use crate::{
    columns::purpose::{EPISODES, MOST_INTENSE},
    scenario::{
        MAX_GOALS, MAX_NODES, MAX_QUIRKS, MAX_SECONDS,
        dialogues::{MAX_ANSWERS, MAX_DIALOGUES},
        planning::MAX_FACTS,
    },
};

pub(super) fn tables() -> Kind {
    goap_tables().and(story_tables())
}

fn goap_tables() -> Kind {
    table! {
        /// The names of the facts that are true or false of each agent, which are the world state of GOAP. Formulas
        /// read `fact.NAME`, and `set` changes it.
        "facts" => one_or_up_to(MAX_FACTS, name()),
        /// A goal is a state of the `facts` that agents with `decider = "plan"` try to reach, by GOAP. An agent takes
        /// the cheapest plan of at most eight actions to the first goal in its queue. The formula `goal.NAME` says
        /// whether this is that goal.
        "goals" => tables_of(MAX_GOALS, table! {
            /// The state to reach, as in `{ food = true }`.
            "want" => named! {
                /// What this fact must be.
                NAME => truth()
            },
            /// How the facts change once the goal is reached.
            "then" => named! {
                /// What this fact becomes.
                NAME => truth()
            },
            /// How many seconds the goal may be first in the queue before it counts as missed.
            "within" => number(0, MAX_SECONDS).default(300),
            /// Whether the goal goes to the back of the queue afterwards, instead of being dropped.
            "repeats" => truth().default(false),
            /// The intensity of the joy of reaching the goal, and of the sadness of missing it. See `[episodes]`.
            "intensity" => number(0, MOST_INTENSE).default(MOST_INTENSE),
        }.require(&["want"])),
        /// The budget of the GOAP search, which is spread over several thinks.
        "planning" => table! {
            /// How many nodes an agent searches in one think.
            "turn" => whole(1, 512).default(256),
            /// How many nodes an agent searches for one plan, at most.
            "nodes" => whole(1, 1_000_000).default(20_000),
        },
    }
}

fn story_tables() -> Kind {
    table! {
        /// An episode is a spell of joy, sadness, fear, anger or disgust. Each has an intensity from 0 to 10, and the
        /// episode begins when that passes a threshold. A scenario also has episodes if it has `[goals]`, `[quirks]` or
        /// `[dialogues]`. Formulas read `episode.NAME`, `episode.neutral`, `intensity.NAME` and `threshold.NAME`.
        "episodes" => table! {
            /// The intensity above which an episode begins. Each trait that bears on it moves it by a fifth:
            /// neuroticism lowers all five thresholds, extraversion lowers that of joy, and agreeableness raises those
            /// of anger and disgust.
            "threshold" => number(0, MOST_INTENSE).default(5),
            /// How long an episode lasts. No other can begin meanwhile, and afterwards all intensities go back to 0.
            "seconds" => number(0, MAX_SECONDS).default(20),
        },
        /// A quirk is a habit that some agents have, such as a phobia. When it is set off, the agent plans anew.
        /// Formulas read `quirk.NAME` for whether the agent has it, and `active.NAME` for whether it is set off.
        "quirks" => tables_of(MAX_QUIRKS, table! {
            /// The condition that sets the quirk off, such as a variable that counts spiders in sight being above 0.
            "test" => condition().default(false),
            /// An episode that the quirk starts, even during another.
            "episode" => words(EPISODES),
            /// A goal that the quirk gives to the agent.
            "goal" => name(),
            /// Doors that the agent treats as shut while the quirk is active, and so walks round.
            "avoids" => one_or_more(name()),
            /// How long the quirk stays active after `test` last held.
            "seconds" => number(0, MAX_SECONDS).default(30),
        }),
        /// The drama manager, which fires the events that have `drawn = true` in a random order. Each fires once, at
        /// the same time in all copies.
        "drama" => table! {
            /// The seconds between two chances for an event.
            "every" => number(0.5, MAX_SECONDS).default(60),
            /// The probability that an event fires at each chance.
            "chance" => number(0.001, 1).default(1),
        },
        /// A dialogue is a tree of things that an agent says, and of the answers that it can be given.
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
