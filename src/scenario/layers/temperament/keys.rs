//! The keys of `[decisions.NAME]` and `[combat]`, and those that temperament adds to a group.

use super::{
    TEMPERAMENT,
    decisions::{COMBAT_WEIGHTS, MAX_CHOICES, MAX_COMBAT_WEIGHT, MAX_DECISIONS},
};
use crate::scenario::source::keys::{
    Kind, MAX_SECONDS, any_number, condition, formula, name, named, number, one_or_more, personality_trait, plain,
    table, tables_of, text,
};

pub(super) fn tables() -> Kind {
    table! {
        /// A decision is a choice that agents with `decider = "temperament"` make and comment on each time that they
        /// enter an area or a condition becomes true. It needs `place`, `when` or both. Formulas read `worth.DECISION.OPTION`, `chose.DECISION.OPTION` and `advice.DECISION.OPTION`.
        "decisions" => tables_of(MAX_DECISIONS, table! {
            /// The area in which agents decide.
            "place" => name(),
            /// What must hold for an agent to decide.
            "when" => condition().default(true),
            /// The groups that decide. By default it is all that have the `"temperament"` decider.
            "groups" => one_or_more(name()),
            /// What an agent whose self-directedness is under 0.5 says when options tie. It can use the macros of an
            /// option's `say`. By default the agent says that it is hard to say.
            "undecided" => text(),
            /// An option is one of the things to choose from. The agent takes the one whose weights fit its temperament
            /// best. All decisions together can have 64 options, with 128 `tags` among them.
            "options" => tables_of(MAX_CHOICES, option()),
        }.require(&["options"])),
        /// Makes agents with `decider = "temperament"` choose between fight and flight, each time that their number of
        /// enemies rises from 0.
        "combat" => table! {
            /// How many enemies the agent faces. It is usually a variable that counts them.
            "enemies" => any_number().or(formula()),
            /// The action that the agent takes if it fights.
            "fight" => name(),
            /// The action that the agent takes if it flees.
            "flee" => name(),
            /// The groups that choose. By default it is all that have the `"temperament"` decider.
            "groups" => one_or_more(name()),
            /// The fewest seconds between two remarks that an agent makes on fleeing.
            "pause" => number(0, MAX_SECONDS).default(30),
            /// How much each urge counts. An agent never flees if their weighted sum is under 0.3, and always if it is
            /// over 0.7.
            "weights" => combat_weights(),
        }.require(&["enemies", "fight", "flee"]),
    }
}

fn combat_weights() -> Kind {
    let weight = || number(0, MAX_COMBAT_WEIGHT).or(formula());
    let mut table = table! {
        /// The weight of harm avoidance, which counts a quarter more for each enemy after the first, up to nine.
        "harm_avoidance" => weight(),
        /// The weight of 1 minus reward dependence.
        "reward_dependence" => weight(),
        /// The weight of 1 minus persistence.
        "persistence" => weight(),
        /// The weight of 1 minus self-directedness.
        "self_directedness" => weight(),
        /// The weight of 1 minus cooperativeness.
        "cooperativeness" => weight(),
        /// The weight of fear, which is at least 1 in an episode of fear.
        "fear" => weight(),
        /// The weight of anger, which is taken off the sum. It is at least 1 in an episode of anger.
        "anger" => weight(),
    };
    for (key, usual) in COMBAT_WEIGHTS {
        table.0["properties"][key]["default"] = plain(usual);
    }
    table
}

fn option() -> Kind {
    let reasons = || {
        table! {
            /// The sentence for when this trait added most to the option's worth. Each trait has a default sentence.
            TEMPERAMENT => text(),
        }
    };
    table! {
        /// How much the option appeals to each trait of temperament. After `tags` are added, the weights are clamped at
        /// 0 and scaled to sum to 1. The option's worth is the weighted sum of the agent's traits.
        "weights" => table! {
            /// The weight of this trait. A formula's value is kept between 0 and 1.
            TEMPERAMENT => number(0, 1).or(formula()).default(0),
        },
        /// Changes to the `weights` for agents who have certain tags.
        "tags" => named! {
            /// What is added to the weights for an agent who has this tag.
            NAME => table! {
                /// What is added to the weight of this trait.
                TEMPERAMENT => number(-1, 1).default(0),
            }
        },
        /// The action that an agent with no leader is ordered to take if it chooses this option.
        "do" => name(),
        /// The goal that an agent with no leader is given if it chooses this option. It needs the `"plan"` decider too.
        "goal" => name(),
        /// The first part of the agent's remark, which proposes the option. `%s` and `%S` are the subject ("we", "I",
        /// "you" or "it"), `%pr` is its object pronoun, `%ps` its possessive, `%g` the default sentence, `%0` nothing,
        /// and `%%` a per cent sign. By default it is a sentence with the option's name in it.
        "say" => text(),
        /// The second part of the remark, which gives the reason. It can use the macros of `say`.
        "because" => reasons(),
        /// Takes the place of `say` for an agent whose subject is "it", because its self-directedness and its
        /// cooperativeness are both under 0.5.
        "say_it" => text(),
        /// Takes the place of `because` for an agent whose subject is "it".
        "because_it" => reasons(),
    }
}

pub(super) fn start_keys() -> Kind {
    table! {
        /// The six traits of temperament, by which the `"temperament"` decider chooses. Formulas read them by
        /// their names and effects can change them, so an event at second 0 can derive them from other traits.
        "temperament" => table! {
            /// How much the agent is drawn to what is new.
            "novelty_seeking" => personality_trait(),
            /// How much the agent avoids danger.
            "harm_avoidance" => personality_trait(),
            /// How much the agent is moved by rewards.
            "reward_dependence" => personality_trait(),
            /// How long the agent keeps at something hard.
            "persistence" => personality_trait(),
            /// How much the agent follows aims of its own. From 0.5 up it says "I" or "we", and breaks ties itself.
            "self_directedness" => personality_trait(),
            /// How much the agent thinks of others. From 0.5 up it says "we" or "you".
            "cooperativeness" => personality_trait(),
        },
    }
}

pub(super) fn group_keys() -> Kind {
    table! {
        /// An actor whom these agents advise at a decision, instead of acting on their own choice. They know whatever
        /// `"knowledge"` tags it has. It needs `decider = "temperament"`, and the actor cannot have a leader itself.
        "leader" => name(),
    }
}
