//! The keys of groups and of the ties between their agents.

use serde_json::json;

use super::{
    arrivals::RATES,
    group_sets::MAX_GROUP_SETS,
    groups::{DECIDERS, MAX_COLUMNS, MAX_GROUPS, MAX_SPEED},
    ties::TIE_SLOTS,
    traits::{MAX_LISTED, PRESET},
};
use crate::{
    columns::{EMOTIONS, EXTREME, TRAITS},
    scenario::{
        MAX_AGENTS,
        language::spread::MAX_SHARED,
        source::keys::{
            Keys, Kind, MAX_SECONDS, any_number, changing_number, condition, formula, name, named, number, one_or_more,
            one_or_up_to, personality_trait, spread, table, tables_of, text, truth, tuple, whole, words,
        },
    },
};

/// `of_layers` is the keys that layers add to a group.
pub(crate) fn tables(of_layers: Kind) -> Kind {
    table! {
        /// A group is a kind of agent, with its number and its values at the start. A scenario needs at least one.
        /// Agents' ids count from 0 through the groups in the file's order.
        "groups" => tables_of(MAX_GROUPS, group().and(of_layers)),
        /// Sets of groups, as in `{ visitors = ["adults", "children"] }`. A set's name can be used wherever `groups`
        /// takes a group's, and the formula `group.NAME` says whether an agent is in the set.
        "group_sets" => named! { MAX_GROUP_SETS,
            /// The groups in the set. It can also list earlier sets.
            NAME => one_or_more(name())
        },
        /// A kind of lasting relationship, such as family. Agents are divided into circles, in which everyone has a
        /// tie with this label to everyone else. These ties are never dropped. `with = "NAME"` aims an action at the
        /// others in the circle, and the formula `tie.NAME` says whether the other agent is one of them.
        "ties" => tables_of(TIE_SLOTS, tie()),
    }
    .require(&["groups"])
}

fn group() -> Kind {
    table! {
        /// An earlier group from which this one inherits every key that it does not give itself, except `actor`.
        /// Tables such as `traits` and `variables` are inherited name by name, but `traits` or `facets` with a `file`
        /// or a `preset` of their own inherit nothing.
        "like" => name(),
        /// How many agents the group has. It is required, unless the group is an actor, inherits it, or reads its
        /// traits or facets from a `file`, which gives one agent for each row. `--agents` scales all groups in
        /// proportion. All groups of all copies together can have 16,777,216 agents.
        "count" => whole(0, MAX_AGENTS),
        /// How many more agents are kept in reserve, for a program to add during the run. They have the group's last
        /// ids, and `--agents` does not scale them.
        "spare" => whole(0, MAX_AGENTS).default(0),
        /// Makes the group a single named agent, such as the player, whom `--agents` does not multiply. The group's
        /// name then stands for that agent in formulas, and in `with`, `from` and `leader`. An actor has no `count` or
        /// `spare`. There may be eight actors.
        "actor" => truth().default(false),
        /// Where the agents start: a place, or a name in `own`. Each agent needs 0.4 x 0.4 m. By default they start
        /// anywhere in the map's largest connected area.
        "spawn" => name(),
        /// Makes the agents enter at `spawn` over time, in the order of their ids. An agent that finds no free ground
        /// waits.
        "arrivals" => table! {
            /// How many agents enter each second. `--agents` scales it with the count. A formula is worked out at every
            /// tick, and may be 0. It can read the clock, parameters, the world's variables, doors and lines.
            "rate" => number(RATES.start(), RATES.end()).or(formula()),
            /// A label of `[ties]`. Each of its circles is then made of this group's agents alone, who enter side by
            /// side in the same tick. `rate` still counts agents.
            "together" => name(),
            /// The second at which the first agent enters.
            "start" => number(0, MAX_SECONDS).default(0),
        }.require(&["rate"]),
        /// Areas that not everyone in the group knows of at the start, as in `{ back_door = 0.1 }`. All groups together
        /// can name 32. By default agents know of every place.
        "knows" => named! {
            /// The share of the group that knows of this area. The others cannot choose it until they have seen it.
            NAME => number(0, 1)
        },
        /// The walking speed when nothing is in the way, in metres a second. Normal draws stay within 0.5 to 2.2,
        /// unless the spread gives other bounds or its mean is outside them.
        "speed" => number(0.1, MAX_SPEED).or(spread()).default(json!({ "mean": 1.34, "sd": 0.26 })),
        /// The OCEAN (Big Five) personality traits, which formulas read by their names. They are drawn independently,
        /// unless they are correlated or read from a table of real people.
        "traits" => traits(),
        /// The mood at the start. Its three axes are those of the PAD model, which formulas read by their names. A run
        /// keeps each within -0.99 to 0.99.
        "mood" => table! {
            /// How good the agent feels, which is PAD's pleasure.
            "pleasantness" => number(-1, 1).or(spread()).default(0),
            /// How excited the agent is, which is PAD's arousal.
            "energy" => number(-1, 1).or(spread()).default(0),
            /// How much in control the agent feels.
            "dominance" => number(-1, 1).or(spread()).default(0),
            /// The amount of this emotion in the slow mood, which follows what the agent feels and also moves the three
            /// axes. Formulas read it as, for example, `mood.fear`. It needs `[emotions]`, and only one of two
            /// opposites can be given. By default it is 0.
            EMOTIONS => number(0, EXTREME).or(spread()),
        },
        /// Variables of which each agent has its own, such as `money = 10` or `hunger = { start = 0, rate = 0.01 }`.
        /// All groups together can use 64 names.
        "variables" => named! { MAX_COLUMNS,
            /// The variable's value at the start. Formulas read it by its name. `"nobody"` makes a variable that holds
            /// an agent, which effects can set to `me`, `other`, `nobody` or another such variable.
            NAME => changing_number().or(words(["nobody"])).or(table! {
                /// Makes the variable count the agents in sight who meet this condition. It is worked out at each
                /// think, from at most 128 agents. The condition can use every name that an action `with` a neighbour
                /// can, except the other agent's `count` and `nearest` variables. All groups together can have 64
                /// variables of these two kinds.
                "count" => condition(),
                /// Makes the variable hold the nearest agent in sight who meets this condition, or nobody. The rules of
                /// `count` apply.
                "nearest" => condition(),
            }).or(table! {
                /// Makes the variable hold one of this place's spots. It starts as `nowhere`. An action that goes to
                /// the place can set it to `spot` or compare it with that, and `go` can name it.
                "spot_of" => name(),
            })
        },
        /// Spots that belong to an agent, as in `{ home = "homes" }`. `spawn` and `go` can then name `home`. All groups
        /// together can use 64 names.
        "own" => named! { MAX_COLUMNS,
            /// A place of spots. Each agent is given one of them, and they are shared out as evenly as possible.
            NAME => name()
        },
        /// How the agents choose an action. `"score"` is utility AI: the highest score wins. `"weighted"` draws an
        /// action at random, in proportion to its best score above 0. `"mood"` adds to each score how much nearer the
        /// action's `mood` would bring the agent to the mood that it desires. `"temperament"` chooses by temperament at
        /// `[decisions]` and in `[combat]`, and by score in between. `"plan"` is GOAP: the agent plans its way to its
        /// `goals`, and chooses by score while it has no plan. A list stacks `"temperament"`, `"plan"` and one of the
        /// other three, as in `["temperament", "plan", "mood"]`. With `"mood"`, a step's `mood` also changes its cost.
        "decider" => one_or_more(words(DECIDERS)).default("score"),
        /// The seconds between the times at which a busy agent compares its action with the others. At 0 it does so at
        /// every think. By default it is 0, but 2 for the `"mood"` decider.
        "reconsider" => number(0, MAX_SECONDS),
        /// A bonus that is added to the score of the current action, so that agents do not dither between two.
        "margin" => number(0, 1e15).default(0),
    }
}

fn traits() -> Kind {
    table! {
        /// How curious the agent is, and how much it likes what is new.
        "openness" => personality_trait(),
        /// How orderly and dutiful the agent is.
        "conscientiousness" => personality_trait(),
        /// How outgoing and energetic the agent is.
        "extraversion" => personality_trait(),
        /// How kind and cooperative the agent is.
        "agreeableness" => personality_trait(),
        /// How easily the agent is worried or upset.
        "neuroticism" => personality_trait(),
        /// Takes the means, standard deviations and correlations from the 19,718 people who took the Big Five test at
        /// openpsychometrics.org. A trait or a correlation that is set in the same table replaces the preset's.
        "preset" => words([PRESET]),
        /// Correlations between traits, as in `openness.neuroticism = -0.3`. Give each pair once. Both traits need a
        /// `mean` and an `sd`, as they have by default. A set that no population could have is refused.
        "correlations" => table! {
            /// The correlations of this trait with others.
            TRAITS => table! {
                /// Pearson's r between the two traits.
                TRAITS => number(-1, 1),
            },
        },
        /// The path of a CSV table with a row for each person and a column for each trait or item, relative to the
        /// scenario's file. It can have 128 MiB and 2,000,000 rows. A trait that is set in the same table needs no
        /// column. It cannot be used with `preset` or `correlations`.
        "file" => text(),
    }
    .and(survey_keys(TRAITS))
}

/// The keys that say how to read a `file` that has a column for each of these names.
pub(crate) fn survey_keys(names: impl Keys + Copy) -> Kind {
    let scale = || tuple("[lowest, highest]", 2, any_number());
    table! {
        /// The values in the `file` that stand for 0 and 1, such as `[1, 5]`. A table gives each column its own scale.
        "scale" => scale().or(table! {
            /// The values that stand for 0 and 1 in this column. `[7, 1]` also reverses the scale.
            names => scale(),
        }).default([0, 1]),
        /// The headings of the columns in the `file`. By default they are recognised by their usual names.
        "columns" => table! {
            /// The heading of the column to read this from.
            names => text(),
        },
        /// A scoring key, for a `file` of raw answers. It needs the `scale` of the answers.
        "items" => table! {
            /// The headings of the items whose mean this is, as in `["E1", "-E2", "E3"]`. A minus sign marks a
            /// reversed item.
            names => one_or_up_to(MAX_LISTED, text()),
        },
        /// The share of each list of `items` that a person must have answered. The score is the mean of those answers.
        /// A row with fewer is skipped.
        "min_answered" => number(0, 1).default(0.8),
        /// The codes that mean no answer in the `file`, such as `[-99, "refused"]`, besides an empty cell, `NA` and the
        /// like. Any other value off the `scale` is an error.
        "missing" => one_or_up_to(MAX_LISTED, any_number().or(text())),
        /// Answers that the `file` has in words, as in `{ Disagree = 1, Neutral = 2, Agree = 3 }`.
        "answers" => named! { MAX_LISTED,
            /// The value on the `scale` that these words stand for, in upper or lower case.
            NAME => any_number()
        },
    }
}

fn tie() -> Kind {
    table! {
        /// The largest number of agents in one circle. Every agent has eight slots for ties, and a label takes
        /// `size` - 1 of them.
        "size" => whole(2, TIE_SLOTS + 1),
        /// The groups whose agents are put into circles. By default it is all groups.
        "groups" => one_or_more(name()),
        /// A name in the groups' `own`. Everyone in a circle then has the same such spot, as a family has a home.
        /// Without it, a circle is made of agents who start near each other.
        "share" => name(),
        /// What the agents in a circle think of each other at the start. A stranger is at 0.5.
        "perception" => number(0, 1).default(0.5),
        /// Makes a circle take one of its `together` actions at a time, which is that of the member who scores one
        /// highest. Members who do not take part go along, and all go with one who leaves on an errand. By default it
        /// is true if a group's `arrivals.together` names the label.
        "stay_together" => truth(),
        /// For how many seconds a circle that stays together goes with, or waits for, a member who is away.
        "patience" => number(0, MAX_SECONDS).default(120),
        /// Variables of which each side of each tie has its own. An action that changes one is offered only with
        /// partners who have this label.
        "variables" => named! { MAX_SHARED,
            /// The variable's value at the start. Formulas read it as `tie.NAME`, which is 0 for anyone outside the
            /// circle.
            NAME => changing_number()
        },
    }
    .require(&["size"])
}
