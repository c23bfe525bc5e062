//! The keys of actions, events and signals.

use super::{
    actions::{GESTURES, MAX_ACTIONS},
    events::MAX_EVENTS,
    scene::SUBJECTS,
    signals::{MAX_SIGNALS, PRIORITIES, REACHES},
    targets::MAX_TARGETS,
};
use crate::scenario::{
    ground::waypoints,
    source::keys::{
        Kind, MAX_SECONDS, any_number, changes, condition, empty_table, feeling, formula, list, name, named, number,
        one_or_more, one_or_up_to, table, tables_of, text, truth, words,
    },
};

pub(crate) fn tables() -> Kind {
    let action = [target_keys(), choice_keys(), outcome_keys(), plan_keys()].into_iter().fold(empty_table(), Kind::and);
    table! {
        /// An action is something that agents can choose to do. It has at most one of `go`, `patrol`, `with` and
        /// `flee`, and without any it happens where the agent stands. It is scored once for each possible target, and
        /// the best pair of action and target wins.
        "actions" => tables_of(MAX_ACTIONS, action),
        /// An event is a scripted change to agents, spots or the world. It reaches an agent once, at the agent's next
        /// think, or at once if it is injected. It needs one of `at`, `every`, `when`, `drawn` and `injected`, and
        /// something to change.
        "events" => list(event()).with("maxItems", MAX_EVENTS),
        /// A signal is a kind of news that agents perceive and pass on, such as a theft. Each one has a subject (an
        /// agent), a position and a time. An agent keeps the newest of each kind, or the nearest of several in one
        /// tick. Formulas read `NAME.known`, `NAME.subject`, `NAME.time`, `NAME.age` and `NAME.distance`.
        "signals" => tables_of(MAX_SIGNALS, signal()),
    }
}

fn target_keys() -> Kind {
    table! {
        /// The groups that may take the action. By default it is all groups.
        "groups" => one_or_more(name()),
        /// Where the agent walks to: a place, a name in its group's `own`, or a signal, which means where that was
        /// made. A list offers up to eight areas, which are all exits or none. `when`, `score` and `seconds` can
        /// read `place.route`, and for an area `place.ahead`. `"waypoints"` offers the waypoints that the agent has
        /// lately seen, and `"pointer"` is the point that an actor was steered to. It can also name one of the
        /// `[things]`, or a variable that holds a spot.
        "go" => words([waypoints::PLACE, "pointer"]).or(one_or_up_to(MAX_TARGETS, name())),
        /// A place whose spots the agent visits in turn, one for each completion, starting at the nearest.
        "patrol" => name(),
        /// The agent to walk to and act on, who is called the partner, and is `other` in formulas. `"neighbour"` offers
        /// the nearest eight in sight, and `"noticed"` those that the agent has looked at and has seen in the last
        /// 15 s, which needs `[attention]`. It can also be a label of `[ties]`, an actor, a variable that holds an
        /// agent, `"SIGNAL.subject"`, or in a reaction `"instigator"`.
        "with" => words(["neighbour", "noticed"]).or(name()),
        /// Makes the agent run this many metres away from what it fears, or as nearly so as walls allow. It needs
        /// `[emotions]`.
        "flee" => number(3, 100),
        /// How near the partner must be, in metres. If it is given, the action's time stands still while the agent
        /// catches up. Without it, the action begins at 1.5 m. It is only for `with`.
        "reach" => number(1, 50).or(words(["any"])),
        /// Multiplies the agent's speed on its way to the target. A formula is worked out at each think, and is kept
        /// within the same range.
        "pace" => number(0.1, 10).or(formula()).default(1),
        /// A label of `[ties]`. The agents of a circle who are on this action walk as a party, to the same spot and at
        /// the pace of the slowest. `when`, `score` and `seconds` can read `party`, the number of others who are on it.
        /// It needs a `go` with one place.
        "together" => name(),
        /// Whether the agent respects the `capacity` or `servers` of its spot. A delivery, for example, might not.
        "queues" => truth().default(true),
    }
}

fn choice_keys() -> Kind {
    table! {
        /// What must hold for the action to be chosen. It is not checked again once the action has begun.
        "when" => condition().default(true),
        /// What must hold for the action to be chosen, while it runs, and as it is completed. Otherwise it fails.
        "needs" => condition().default(true),
        /// The action's utility. It may be left out if all the action's groups have the `"mood"` decider. It may also be
        /// left out of an action that is only for actors, or that a plan, a reaction, a decision, combat or
        /// `set.action` starts. Agents then never choose that action by themselves.
        "score" => any_number().or(formula()),
        /// Makes the agent ask its partner on arrival, who agrees if this holds and it is free. Both are then held
        /// until the action ends. The formula is the asker's, so `other` is the partner. Without it, the partner is not
        /// asked and does not stop. It is only for `with`.
        "consent" => condition(),
        /// Makes the agent wait until its partner is also doing a `sync` action with it, so that both start on the same
        /// tick. The action fails after this many seconds of waiting. It is only for `with`, and cannot be used with
        /// `consent`.
        "sync" => number(0, MAX_SECONDS),
        /// How long the action takes once the agent has arrived. An action that takes an exit cannot have it.
        "seconds" => number(0, MAX_SECONDS).or(formula()).default(0),
        /// What must also hold for the action to end, once its `seconds` have passed.
        "until" => condition().default(true),
        /// The probability that the action succeeds once its time is up. Otherwise it fails. An episode of joy doubles
        /// it, and one of anger halves it.
        "chance" => number(0, 1).or(formula()).default(1),
        /// Whether an action with a better score can end this one early, without its effects.
        "interruptible" => truth().default(true),
        /// Whether the action is part of the total from which each action's share of the choices is worked out.
        "counted" => truth().default(true),
        /// One character or emoji, which is drawn beside agents who are on the action and on its place. By default, or
        /// if the built-in fonts lack it, it is the name's first letter, or a speech bubble for an action with `with`.
        "icon" => text(),
        /// The gesture that the agent is drawn making while the action's time runs.
        "gesture" => words(GESTURES),
    }
}

fn outcome_keys() -> Kind {
    table! {
        /// Numbers or formulas to add when the action is completed, as in `{ money = "-spot.price" }`. It can change
        /// the agent's variables, mood, emotions, temperament and `intensity.EPISODE`, the partner's after `other.`,
        /// and variables after `tie.`, `spot.` and `world.`. Every formula in `add` and `set` reads the old values.
        "add" => changes(),
        /// Values or formulas to assign when the action is completed. It can change all that `add` can except the
        /// world's variables, and also `tag.NAME`, `fact.NAME`, `quirk.NAME` and variables that hold an agent.
        /// `group = "NAME"` moves the agent to another group, `action = "NAME"` orders it to take an action, and
        /// `goal = "NAME"` gives it a goal. `trigger.QUIRK = true` activates a quirk, `SIGNAL.subject = "nobody"`
        /// forgets a signal, and `answer` is `"begin"` or the number of an answer in a dialogue.
        "set" => changes(),
        /// One of the `[things]`, a piece of which is left where the agent stands when the action is completed. A table
        /// can drop several kinds, each with a condition and values.
        "drop" => crate::scenario::language::drops::keys(),
        /// Whether completing the action removes the piece that it went to. It is only for a `go` to one of the
        /// `[things]`.
        "pick_up" => truth().default(false),
        /// How the action feels, as the factors of Paige's mood model. On completion they move the agent's mood, and
        /// what it thinks of those nearby.
        "mood" => table! {
            /// How pleasant the action is. At 0.5 it changes nothing.
            "pleasantness" => number(0, 1).or(formula()).default(0.5),
            /// How exciting the action is. At 0.5 it changes nothing.
            "energy" => number(0, 1).or(formula()).default(0.5),
        },
        /// A signal that is made on completion, where the agent stands. It comes to everyone else in its reach.
        "emit" => name(),
        /// The agent that the signal of `emit` is about. A signal about nobody reaches nobody.
        "about" => formula().default("me"),
        /// A signal that the agent passes on unchanged when the action is completed: to its partner, or without one to
        /// everyone in the signal's reach. It cannot be used with `emit`.
        "tell" => name(),
        /// Changes the agent's attitude to its partner, and slightly its facets, as in `{ kind = 1, anger = -0.5 }`. It
        /// has up to four response types, each with a number or a formula. `other.TYPE` changes the partner's attitude
        /// to the agent. It needs `[facets]`. A scenario can use 31 types as stimuli.
        "stimulus" => changes(),
        /// Whether, on completion, the agent has looked at all the waypoints and agents that were waiting for a look
        /// when the action began. Formulas read their number as `unnoticed`. It needs `[attention]`.
        "looks" => truth().default(false),
        /// Whether, on completion, the partner learns the waypoints that the agent has visited and its `"knowledge"`
        /// tags, and its newer beliefs. It is only for `with`, in a scenario that has `[waypoints]`, `[tags]` or `[beliefs]`.
        "shares" => truth().default(false),
    }
}

fn plan_keys() -> Kind {
    table! {
        /// The action's preconditions for GOAP, as in `{ money = true }`.
        "requires" => named! {
            /// What this fact must be before the action.
            NAME => truth()
        },
        /// The action's effects for GOAP. A group plans with those of its actions that have this key, up to 32.
        "gives" => named! {
            /// What this fact is after the action.
            NAME => truth()
        },
        /// The action's cost to the planner, which counts it as at least 0.001. If it reads the target, as `distance`
        /// or `perception` does, the planner takes the cheapest target. It is only for `gives`.
        "cost" => number(0, 60_000).or(formula()).default(1),
        /// Whether the action is antisocial. It then costs 30% more for agents in the top third of agreeableness, and
        /// 30% less in the bottom third. It is only for `gives`.
        "unwelcome" => truth().default(false),
    }
}

fn event() -> Kind {
    let timing = table! {
        /// The name by which findings and programs know the event. By default it is `events.N`, counting from 0.
        "name" => text(),
        /// The second at which the event first fires. By default it is the value of `every`.
        "at" => number(0, MAX_SECONDS),
        /// The seconds between repeats. It must be at least `think`, and is rounded to whole ticks.
        "every" => number(0.01, MAX_SECONDS),
        /// With `at` or `every`, this must hold at that time. Without them, the event fires for an agent when the
        /// condition becomes true, or when the agent enters `place` while it is true. Agents check it once a think. For
        /// each value of `on`, 32 events may have only a `when`.
        "when" => condition().default(true),
        /// Whether the event fires only when a program injects it. It then needs a `name`, and cannot have `at`,
        /// `every`, `when`, `drawn` or `told`.
        "injected" => truth().default(false),
        /// Whether `[drama]` picks the event's time at random. It then cannot have `at` or `every`.
        "drawn" => truth().default(false),
        /// Makes the actor in `from` tell of the event for this many seconds, at least `think`. It reaches each agent
        /// once who comes into the actor's sight during that time. It cannot be used with `every` or `on`.
        "told" => number(0.01, MAX_SECONDS),
    };
    timing.and(scene_keys()).and(table! {
        /// The place at which the event happens. By default it happens everywhere.
        "place" => name(),
        /// Numbers or formulas to add, as in an action's `add`.
        "add" => changes(),
        /// Values or formulas to assign, as in an action's `set`. With `on = "world"` it can set the world's variables.
        "set" => changes(),
        /// What each agent that the event reaches leaves where it stands, as in an action's `drop`.
        "drop" => crate::scenario::language::drops::keys(),
        /// A signal that is given to each agent that the event reaches. It comes from the middle of `place`, and its
        /// subject is `about`.
        "emit" => name(),
        /// The agent that the signal of `emit` is about. By default it is the actor in `from`, or else the agent itself.
        "about" => formula(),
        /// Changes each agent's facets, and its attitude to the actor in `from`, as an action's `stimulus` does.
        "stimulus" => changes(),
        /// The actor that the `stimulus`, the signal or a change of emotion comes from, or who tells of the event.
        "from" => name(),
        /// The doors or rides to open. This implies `on = "world"`.
        "open" => one_or_more(name()),
        /// The doors or rides to shut. This implies `on = "world"`.
        "shut" => one_or_more(name()),
        /// The places to build: areas that have `obstacle`, and spots that have `built`. This implies `on = "world"`.
        "build" => one_or_more(name()),
        /// The places to clear away. This implies `on = "world"`.
        "clear" => one_or_more(name()),
    })
}

/// The keys, other than `place`, that say what an event or a measure applies to.
pub(crate) fn scene_keys() -> Kind {
    table! {
        /// What it applies to: each agent, each spot of its `place`, or the world once. Formulas on spots or on the
        /// world can read only parameters, the clock, `world.` and `spot.`.
        "on" => words(SUBJECTS).default("agents"),
        /// The groups whose agents it applies to. By default it is all groups.
        "groups" => one_or_more(name()),
        /// How many metres from `place` an agent may be, whatever walls are between. By default it is 0 for an area,
        /// and for spots 10 or the place's own `radius` if that is more.
        "radius" => number(0, 1e5),
    }
}

fn signal() -> Kind {
    table! {
        /// Who perceives the signal. `"sight"` is those who can see where it is made. A number is those within that
        /// many metres, even through walls. `"partner"` is the action's partner alone. `"room"` is everyone in the same
        /// room, and outside a room is the same as `"sight"`.
        "reach" => words(REACHES).or(number(0.5, 100)).default("sight"),
        /// The groups that perceive the signal. By default it is all groups.
        "groups" => one_or_more(name()),
        /// How many seconds after it was made the signal is forgotten. By default it never is.
        "lasts" => number(0, MAX_SECONDS),
        /// The emotions that the signal causes at the listener's next think, as in `{ fear = 1, hate = 0.2 }`. The
        /// listener appraises them by its personality, remembers that the signal's subject caused them, and
        /// changes what it thinks of that agent. It needs `[emotions]`.
        "feels" => feeling(),
        /// How urgent a reaction to the signal is. A low one waits until the agent has no action. A normal or high one
        /// interrupts what a better action could, but not a queue or another reaction. A critical one interrupts
        /// everything but another critical one. It needs `[emotions]`.
        "priority" => words(PRIORITIES).default("normal"),
        /// How many seconds the signal waits for a reaction before it is dropped. It needs `[emotions]`.
        "timeout" => number(0, 1e5).default(5),
        /// The angle in which a listener notices the signal, in degrees. A listener faces its partner, or else the way
        /// it last walked; until it has walked it sees all round. It needs `[emotions]`.
        "field_of_view" => number(1, 360).default(360),
    }
}
