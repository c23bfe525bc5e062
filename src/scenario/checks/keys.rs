//! The keys of measures, findings and expectations.

use serde_json::json;

use super::{
    expectations::MAX_EXPECTATIONS,
    measures::{DIVISIONS, MAX_MEASURES},
    thresholds::{FINDING_KINDS, LONGEST_SPELL},
};
use crate::scenario::{
    behaviour::keys::scene_keys,
    source::keys::{
        Kind, any_number, condition, each, formula, list, name, number, one_or_more, table, tables_of, text, truth,
        words,
    },
};

pub(crate) fn tables() -> Kind {
    table! {
        /// A measure is a statistic that the GPU takes once a simulated second, over all copies. It becomes a column of
        /// `timeline.csv`, a line of the summary and a plot in the viewer. It has exactly one of `count`, `sum`, `mean`
        /// and `percentile`. A mean or a percentile of nothing is empty. Its formulas cannot read `nearby`, and their
        /// undefined results are not reported. Each part of a `by` counts towards the limit, and each of
        /// the `[lines]` counts as two measures.
        "measures" => tables_of(MAX_MEASURES, measure()),
        /// The thresholds at which a run reports a likely flaw in the scenario, which is called a finding.
        /// `findings = false` at the top of the file turns the search off.
        "findings" => truth().or(findings().and(super::causes::keys())),
        /// An expectation is an assertion about a run, and has either `that` or `always`. If one does not hold or has no
        /// value, `madding run` exits with 1. A scenario can have 100,000.
        "expect" => list(table! {
            /// What the expectation is called in the results.
            "name" => text(),
            /// The condition that must hold at the end, such as `"health.stuck < 0.01 * agents"`. It can read any number of
            /// `summary.json` by its path, except `format` and `seed`; a measure by its name; `findings` and
            /// `findings.KIND`; and `correlations.TRAIT.MEASURE`. So `greatest.NAME`, `least.NAME` and `mean.NAME` are
            /// a measure over the whole run. It cannot use `random()`.
            "that" => formula(),
            /// The condition that must hold at every simulated second, such as `"queuing < 40"`. It can read the
            /// measures, `time`, `hour`, `agents`, `present`, `left`, `to_come`, `walking`, `queuing`, `stuck`, the
            /// crowd's mean mood and `speed`, and `doing.ACTION`.
            "always" => formula(),
        }.with("if", json!({ "required": ["always"] })).with("else", json!({ "required": ["that"] }))).with("maxItems", MAX_EXPECTATIONS),
    }
}

fn measure() -> Kind {
    let statistic = table! {
        /// Counts those who meet this condition.
        "count" => condition(),
        /// Adds up this formula. Each value is kept to a millionth, within ±1e15.
        "sum" => any_number().or(formula()),
        /// Takes the mean of this formula, from a sum as in `sum`.
        "mean" => any_number().or(formula()),
        /// Takes this percentile of the formula in `of`: the least value that at least this percentage of the
        /// values do not exceed. It is exact to one part in 8,000.
        "percentile" => number(0, 100),
        /// The formula that `percentile` is taken of.
        "of" => any_number().or(formula()),
        /// Only those who meet this condition are measured. It cannot be used with `count`.
        "when" => condition().default(true),
    };
    statistic.and(scene_keys()).and(table! {
        /// The place at which to measure, or with `by = "place"` a list of places. By default it is everywhere.
        "place" => one_or_more(name()),
        /// Makes one measure for each group, or for each place in `place`. Each is called `NAME.PART`.
        "by" => words(DIVISIONS),
    })
}

fn findings() -> Kind {
    let seconds = |usual: u32| number(1, LONGEST_SPELL).default(usual);
    let share = |usual: f64| number(0, 1).default(usual);
    table! {
        /// Reports a narrow place at which a crowd has to wait to get through.
        "bottleneck" => table! {
            /// How long agents must be held up there.
            "seconds" => number(4, 3600).default(15),
            /// The seconds that the waits of all agents there must add up to.
            "total" => number(0, 1e9).default(700),
            /// In metres. At a wider place they must be held up eight times as long, unless they are crushed.
            "width" => number(0, 100).default(1.8),
            /// The smallest share of all agents that must be held up for so long. By default it is `stuck.share`.
            "share" => number(0, 1),
        },
        /// Reports agents who gain less than 1 m in 20 s on their way to a target, unless they are in a queue or in a
        /// crowd that drains.
        "stuck" => table! {
            /// The smallest share of all agents that is reported.
            "share" => share(0.001),
        },
        /// Reports agents who stay in too dense a crowd.
        "crush" => table! {
            /// The agents a square metre, within 1 m of an agent, above which the crowd is too dense.
            "density" => number(0.5, 20).default(5),
            /// How long the agent must stay in such a crowd.
            "seconds" => seconds(10),
        },
        /// Reports goals that agents find no plan for, or run out of time for.
        "plan_failure" => table! {
            /// The share of the tries at a goal that must fail for it to be reported.
            "share" => share(0.5),
        },
        /// Reports agents who keep leaving one action or target for another.
        "dithering" => table! {
            /// How many switches in a row count as dithering.
            "switches" => number(1, 255).default(5),
            /// The longest time between two switches that are in a row.
            "seconds" => seconds(15),
            /// The smallest share of all agents that is reported.
            "share" => share(0.01),
        },
        /// Reports an action that takes nearly all choices.
        "dominant_action" => table! {
            /// The share of the choices above which an action is reported, among the `counted` actions that have a
            /// group in common with it.
            "share" => share(0.9),
        },
        /// Reports agents whose mood stays at an end of one of its axes.
        "mood_lock" => table! {
            /// How far from 0, in either direction, the mood must be.
            "level" => number(0.1, 0.99).default(0.95),
            /// How long the mood must stay there.
            "seconds" => seconds(20),
            /// The smallest share of all agents that is reported.
            "share" => share(0.05),
        },
        /// Reports a trait in which the agents have become alike.
        "personality_collapse" => table! {
            /// The trait is reported when its standard deviation falls below this share of what it was at the start.
            "spread" => share(0.5),
        },
        /// Reports a fixed capacity, such as that of an agent's queue of signals, that was exceeded.
        "overflow" => table! {
            /// The smallest number of overflows that is reported, divided by the number of agents.
            "share" => share(0.01),
        },
        /// Findings that are meant to happen, which are listed apart and not counted.
        "intended" => table! {
            /// The reason why findings of this kind are intended, as in `crush = "It is a stampede."`. A table gives
            /// reasons for single subjects, as in `dead_action.flee = "It waits for the fire."`. A
            /// subject is what the finding names: an action, a place, a goal, a signal, an axis of mood, a trait or a capacity.
            FINDING_KINDS => text().or(each(text())),
        },
    }
}
