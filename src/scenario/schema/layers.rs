//! The keys of the layers that not every scenario has: attention, emotion, facets and temperament.

use serde_json::json;

use super::{
    kinds::*,
    people::{fraction, personality_trait, survey_keys},
};
use crate::{
    columns::{
        TRAITS,
        character::{FACETS, TEMPERAMENT},
        heart::{EMOTIONS, EXTREME},
        purpose::QUEUED_GOALS,
    },
    scenario::{
        MAX_DECISIONS, MAX_REACTIONS, MAX_ROOMS, MAX_SECONDS, MAX_STEPS, MAX_WEIGHT,
        decisions::MAX_CHOICES,
        emotions::WEIGHTS,
        responses::{LEVEL_METHODS, MAX_OWN},
        signals::PRIORITIES,
        tags::{MAX_TAGS, TAG_KINDS},
    },
};

pub(super) fn tables() -> Kind {
    let attention = table! {
        /// Makes agents look before they act. An agent must look at a waypoint before it can go there, and at another
        /// agent before `with = "noticed"` offers it. An action with `looks = true` does the looking.
        "attention" => table! {
            /// Which of the agents in sight an agent bothers to look at. It can use the names of an action with `with`,
            /// except `other.perception`. A `random()` keeps its value for each pair of agents.
            "looks_at" => condition().default(true),
        },
    };
    [emotion_tables(), facet_tables(), temperament_tables()].into_iter().fold(attention, Kind::and)
}

/// What these layers add to `[groups.NAME]`.
pub(super) fn group_keys() -> Kind {
    let share = || number(0, 1).or(truth());
    table! {
        /// The OCC emotions that the agents feel at the start. It needs `[emotions]`.
        "emotion" => table! {
            /// The amount of this emotion, which is full at 1 and extreme at 2. Only one of two opposites can be given.
            /// By default it is 0.
            EMOTIONS => number(0, EXTREME).or(spread()),
        },
        /// The social-cognitive factors of the BASIC model, which shape how an agent appraises events. Formulas read
        /// them by their names, and no effect changes them. They need `[emotions]`.
        "factors" => table! {
            /// How much the agent's present feelings and its memory of the source colour an event.
            "social_knowledge" => fraction().default(0.5),
            /// How much the agent's OCEAN traits strengthen or weaken what it feels.
            "personal_goals" => fraction().default(0.5),
            /// How fast the slow mood takes up the agent's emotions.
            "reflection" => fraction().default(0.5),
            /// How much the agent's memories of everyone colour an event and its slow mood.
            "affective_experience" => fraction().default(0.5),
            /// How much the agent feels of a signal that it makes itself.
            "expectation" => fraction().default(0.5),
            /// How fast emotions, the slow mood and memories fade. Their rates are multiplied by 0.5 plus this.
            "self_regulation" => fraction().default(0.5),
        },
        /// The thirty facets of personality, six for each OCEAN trait. Formulas read them as `facet.NAME`, and each
        /// trait is the mean of its six. A facet that is not given is drawn around the agent's trait.
        "facets" => group_facets(),
        /// How far a `stimulus` changes the agent. Each facet of the stimulus moves by amount x weight x the facet's
        /// own elasticity x one of these rates.
        "elasticity" => table! {
            /// The rate for the agent's attitude to the source of the stimulus.
            "personal" => fraction().default(0.1),
            /// The rate for the agent's facets themselves.
            "general" => fraction().default(0.01),
        },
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
        /// The `[tags]` that agents have at the start, as in `{ wolves = 0.5 }`.
        "tags" => named! {
            /// The share of the group that has this tag.
            NAME => share()
        },
        /// An actor whom these agents advise at a decision, instead of acting on their own choice. They know whatever
        /// `"knowledge"` tags it has. It needs `decider = "temperament"`, and the actor cannot have a leader itself.
        "leader" => name(),
        /// The `facts` that are true of agents at the start, as in `{ money = 0.3 }`. The others are false.
        "facts" => named! {
            /// The share of the group for which this fact is true.
            NAME => share()
        },
        /// The queue of `[goals]` that each agent starts with. It needs `decider = "plan"`.
        "goals" => one_or_up_to(QUEUED_GOALS, name()),
        /// The `[quirks]` that agents have, as in `{ phobia = 0.2 }`.
        "quirks" => named! {
            /// The share of the group that has this quirk.
            NAME => share()
        },
    }
}

pub(super) fn feeling() -> Kind {
    table! {
        /// The amount of this emotion, which is full at 1 and extreme at 2. Only one of two opposites can be given.
        EMOTIONS => number(0, EXTREME),
    }
}

fn emotion_tables() -> Kind {
    table! {
        /// Gives agents ten OCC emotions, with a slow mood, memories and contagion, after the BASIC model. An empty
        /// table is enough, and `[rooms]` or `[[reactions]]` has the same effect. The emotions are five pairs of
        /// opposites: `joy` and `distress`, `hope` and `fear`, `relief` and `disappointment`, `pride` and `anger`, and
        /// `love` and `hate`. Each key is a weight of the model, and can be a formula about the agent.
        "emotions" => emotion_weights(),
        /// A room is an area that affects those inside, and announces who comes and goes. NAME is a place that is an
        /// area. Where rooms overlap, the first counts. Formulas read `room.NAME`.
        "rooms" => tables_of(MAX_ROOMS, table! {
            /// The emotions that agents inside are made to feel, each second.
            "aura" => feeling(),
            /// A signal that is made about each agent who enters. Give the signal `reach = "room"` to tell everyone
            /// inside.
            "enter" => name(),
            /// A signal that is made about each agent who leaves.
            "leave" => name(),
        }),
        /// A reaction is a scripted sequence of actions that answers a signal or a feeling. It works beside any
        /// decider. The first reaction in the file that fits is taken.
        "reactions" => list(table! {
            /// The signal that starts the reaction. Without it, the reaction starts whenever `feeling` and `when` hold.
            "to" => name(),
            /// The groups that react. By default it is all groups.
            "groups" => one_or_more(name()),
            /// What the agent must feel once it has appraised the signal, as in `{ fear = [0.8, 2] }`.
            "feeling" => table! {
                /// The range that this emotion must be in, within 0 to 2.
                EMOTIONS => tuple("[least, most]", 2, number(0, EXTREME)),
            },
            /// What must also hold. With `to`, `other` is the signal's subject.
            "when" => condition().default(true),
            /// The actions to take, in order. Each begins when the last has ended, however it went, and one that is not
            /// available is skipped. `with = "instigator"` aims an action at the signal's subject.
            "do" => one_or_up_to(MAX_STEPS, name()),
            /// How urgent the reaction is, as for a signal. A reaction with `to` has the signal's priority instead.
            "priority" => words(PRIORITIES).default("low"),
        }.require(&["do"])).with("maxItems", MAX_REACTIONS),
    }
}

fn emotion_weights() -> Kind {
    let weight = || number(0, MAX_WEIGHT).or(formula());
    let mut table = table! {
        /// How much memories colour an event.
        "memory" => weight(),
        /// How much present feelings colour an event.
        "mood" => weight(),
        /// How much the OCEAN traits (the five-factor model) colour an event.
        "ffm" => weight(),
        /// How much of an appraised event is felt.
        "event_receive" => weight(),
        /// How much an agent feels of a signal that it makes itself.
        "expectation" => weight(),
        /// The share of the slow mood that an emotion settles at as it fades.
        "mood_update" => weight(),
        /// How much the OCEAN traits speed up changes of the slow mood.
        "ffm_update" => weight(),
        /// The rate at which emotions fade, per second.
        "emotion_reg" => weight(),
        /// The rate at which the slow mood fades, per second.
        "mood_reg" => weight(),
        /// The rate at which memories fade, per second.
        "memory_reg" => weight(),
        /// The rate at which the OCEAN traits follow the slow mood, per second.
        "drift" => weight(),
        /// The rate at which an agent catches the emotions of those in sight, per second.
        "contagion" => weight(),
        /// How strongly those who feel less calm an agent, compared with how strongly those who feel more excite it.
        "calming" => weight(),
        /// How much emotions and traits change an agent's walking speed and personal space.
        "walk" => weight(),
    };
    for (key, usual) in WEIGHTS {
        table.0["properties"][key]["default"] = plain(usual);
    }
    table
}

fn facet_tables() -> Kind {
    let weight = || number(-1, 1);
    let with_reason = json!({ "type": "array", "items": [weight().0, text().0], "minItems": 2, "maxItems": 2 });
    let names: [&str; 2 * FACETS.len()] = std::array::from_fn(|n| FACETS[n / 2][n % 2]);
    table! {
        /// Gives agents thirty facets of personality, and attitudes to each other. An empty table is enough, and
        /// `[responses]`, or `facets` or `elasticity` in a group, has the same effect.
        "facets" => table! {
            /// How the level `response.TYPE`, from 0 to 4, is drawn. `"fuzzy"` uses five triangular fuzzy sets that
            /// peak at 0.1, 0.3, 0.5, 0.7 and 0.9. `"table"` uses a row of probabilities for each tenth of the scale.
            "levels" => words(LEVEL_METHODS).default("fuzzy"),
        },
        /// A response type is a weighted set of facets, such as kindness. This adds one to the 39 that are built in, or
        /// replaces one. Formulas read `inclination.NAME`, the weighted mean from 0 to 1, and `response.NAME`, a level
        /// from 0 to 4 that is drawn by it.
        "responses" => tables_of(MAX_OWN, table! {
            /// The weight of this facet, from -1 to 1, perhaps with a reason for readers. With a negative weight the
            /// facet counts as 1 minus itself. At least one weight must not be 0.
            names => weight().or(Kind(with_reason).titled("[weight, \"reason\"]")),
        }),
    }
}

fn group_facets() -> Kind {
    let mut facets = empty_table();
    for (six, of) in FACETS.chunks(FACETS.len() / TRAITS.len()).zip(TRAITS) {
        let renamed = || six.iter().filter(|[name, alias]| name != alias);
        let pairs = Vec::from_iter(renamed().map(|[name, alias]| format!("`{alias}` is `{name}`"))).join(", ");
        let as_alias = format!("The IPIP inventory's name for a facet of {of}: {pairs}.");
        for [name, _] in six {
            facets = facets.keys(*name, fraction().describe(&format!("One of the six facets of {of}.")));
        }
        for [_, alias] in renamed() {
            facets = facets.keys(*alias, fraction().describe(&as_alias));
        }
    }
    let sources = table! {
        /// The standard deviation of a facet around its trait, for those that are not given. It cannot be used with
        /// `file`.
        "sd" => number(0, 1).default(0.12),
        /// The path of a CSV table with a row for each person and a column for each facet, as for `traits`. A heading
        /// is either name of the facet, perhaps after its trait's letter, as in `ipip_n_anger`.
        "file" => text(),
    };
    facets.and(sources).and(survey_keys(FACETS.map(|names| names[0])))
}

fn temperament_tables() -> Kind {
    table! {
        /// Tags are flags that an agent has or lacks. Formulas read `tag.NAME` and `other.tag.NAME`, and `set` changes
        /// them.
        "tags" => named! { MAX_TAGS,
            /// The kind of tag. `"knowledge"` passes from a leader to its companions, and to the partner of an action
            /// with `shares`. An `"objective"` is never passed on.
            NAME => words(TAG_KINDS)
        },
        /// A decision is a choice that agents with `decider = "temperament"` make and comment on each time that they
        /// enter an area. Formulas read `worth.DECISION.OPTION`, `chose.DECISION.OPTION` and `advice.DECISION.OPTION`.
        "decisions" => tables_of(MAX_DECISIONS, table! {
            /// The area in which agents decide.
            "place" => name(),
            /// The groups that decide. By default it is all that have the `"temperament"` decider.
            "groups" => one_or_more(name()),
            /// What an agent whose self-directedness is under 0.5 says when options tie. It can use the macros of an
            /// option's `say`. By default the agent says that it is hard to say.
            "undecided" => text(),
            /// An option is one of the things to choose from. The agent takes the one whose weights fit its temperament
            /// best. All decisions together can have 64 options, with 128 `tags` among them.
            "options" => tables_of(MAX_CHOICES, option()),
        }.require(&["place", "options"])),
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
        }.require(&["enemies", "fight", "flee"]),
    }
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
            /// The weight of this trait.
            TEMPERAMENT => number(0, 1).default(0),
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
