//! The keys of `[dialogues.NAME]`.

use super::{EPISODES, MAX_ANSWERS, MAX_DIALOGUES, MAX_NODES};
use crate::scenario::source::keys::{
    Kind, changes, condition, formula, list, name, number, one_or_more, table, tables_of, text, tuple, words,
};

pub(super) fn keys() -> Kind {
    table! {
        /// A dialogue is a graph of things that an agent says, and of the answers that it can be given.
        "dialogues" => tables_of(MAX_DIALOGUES, table! {
            /// The groups that have this dialogue. A group has the first dialogue that names it. By default it is all
            /// groups.
            "groups" => one_or_more(name()),
            /// The actor who talks to the agent. It is `other` in each `when`, which can then read `perception` and
            /// the like, and it is the default `from` of the answers.
            "with" => name(),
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
        /// What must hold for the agent to come to this node. It needs `otherwise`.
        "when" => condition().default(true),
        /// The node that the agent goes to instead if `only` or `when` does not hold. That node may have an
        /// `otherwise` too.
        "otherwise" => name(),
        /// An answer is something that can be said back to the agent. One that has effects counts towards the limit
        /// of 128 events.
        "answers" => list(table! {
            /// The words of the answer.
            "say" => text(),
            /// The node that the answer leads to. Without it, the dialogue ends.
            "to" => name(),
            /// What must hold, as the agent comes to the node, for this answer to be on offer.
            "when" => condition().default(true),
            /// Numbers or formulas to add for the agent who is answered, as in an action's `add`.
            "add" => changes(),
            /// Values or formulas to assign for the agent who is answered, as in an action's `set`.
            "set" => changes(),
            /// Changes the agent's facets, and its attitude to the actor in `from`, as an action's `stimulus` does.
            "stimulus" => changes(),
            /// A signal that the agent who is answered gets, and feels before it replies.
            "emit" => name(),
            /// The agent that the signal of `emit` is about. By default it is the actor in `from`, or else the agent itself.
            "about" => formula(),
            /// The actor that the `stimulus`, the signal or a change of emotion comes from. By default it is the
            /// dialogue's `with`.
            "from" => name(),
        }.require(&["say"])).with("maxItems", MAX_ANSWERS),
        /// Where the viewer's dialogue editor draws the node.
        "position" => tuple("[x, y]", 2, number(-1e6, 1e6)),
    }
    .require(&["say"])
}
