//! The JSON Schema of a scenario file. Editors complete and check keys by it, and `docs/keys.md` is made from it.
//!
//! The loader reads each table by hand, so the schema is a second description of the same tables. It takes lists of
//! names from the loader's constants, and `tests/madding/schema.rs` compares its keys, ranges and defaults with what
//! the loader does. Rules that involve two keys, or a name that the file defines, are left to the loader.

#[macro_use]
mod kinds;
mod behaviour;
mod checks;
mod ground;
mod layers;
mod people;
mod planning;

use kinds::*;
use serde_json::json;

use super::{
    MAX_SECONDS, REAL_DAY,
    top_level::{self, FORMAT, MAX_COPIES, SLOWEST_THINK},
    variables::MAX_PARAMETERS,
};

/// Every schema that madding writes has this for its `$comment`.
pub(crate) const SCHEMA_MARK: &str = "Written by madding. `madding new` replaces this file.";

/// As JSON text, in draft 7, which TOML editors read.
pub(crate) fn schema() -> String {
    let tables = [
        ground::tables(),
        people::tables(),
        behaviour::tables(),
        checks::tables(),
        layers::tables(),
        planning::tables(),
    ];
    let file = tables.into_iter().fold(settings(), Kind::and).assert_keys(&top_level::KEYS);
    let header = Kind(json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "$comment": SCHEMA_MARK,
        "title": "madding scenario",
        "description": "A scenario is a TOML file that describes a world, its people and what they can do. \
            Lengths are in metres and times in seconds; x runs right and y runs down. An unknown key is an error.",
    }));
    format!("{:#}", header.and(file).with("definitions", json!({ "spread": spread_table().0 })).0)
}

fn settings() -> Kind {
    table! {
        /// The version of the file format, which is 1.
        "format" => whole(1, FORMAT),
        /// One line that says what the scenario is about.
        "description" => text(),
        /// How many simulated seconds a run lasts.
        "seconds" => number(0, MAX_SECONDS).default(60),
        /// The seed of all random numbers, including those of a generated map.
        "seed" => at_least(0).default(1),
        /// How many independent copies of the world are simulated in one run. They share the map and its spots.
        "copies" => whole(1, MAX_COPIES).default(1),
        /// The time step of movement, in seconds.
        "tick" => number(0.01, 0.25).default(0.1),
        /// The seconds between two updates of an agent's AI, each of which is called a think. It must be at least
        /// `tick`, and is rounded down to whole ticks.
        "think" => number(0.01, SLOWEST_THINK).default(SLOWEST_THINK),
        /// How far an agent sees, in metres.
        "sight" => number(1.5, 50).default(5),
        /// Whether agents are in each other's way. If false, they can start on and walk through each other, but walls
        /// still stop them.
        "collisions" => truth().default(true),
        /// The time of day. Formulas read it as `hour`, from 0 up to 24, and `day`, which counts from 0.
        "clock" => table! {
            /// How many simulated seconds a day lasts.
            "day" => number(1, MAX_SECONDS).default(REAL_DAY),
            /// The hour of the day at which a run starts.
            "start" => number(0, 24).default(0),
        },
        /// Named numbers that formulas can read. `--set parameters.wage=8` changes one for a run.
        "parameters" => named! { MAX_PARAMETERS,
            /// The parameter's value. Copies take the values of a list in turn: with `wage = [5, 10]`, copies 0 and 2
            /// have 5, and copies 1 and 3 have 10.
            NAME => one_or_more(any_number())
        },
    }
    .require(&["format"])
}

fn spread_table() -> Kind {
    table! {
        /// The mean of a normal distribution. It needs `sd`.
        "mean" => any_number(),
        /// The standard deviation of a normal distribution. It needs `mean`.
        "sd" => any_number().with("minimum", 0),
        /// Without `mean`, this is the lower end of a uniform distribution, and is required. With `mean`, it is
        /// optional, and a lower draw is clamped to it.
        "min" => any_number(),
        /// Without `mean`, this is the upper end of a uniform distribution, and is required. With `mean`, it is
        /// optional, and a higher draw is clamped to it.
        "max" => any_number(),
    }
    .describe(
        "A spread is a number that is drawn at random for each agent, spot or tie: uniformly with \
        `{ min = 0, max = 1 }`, or normally with `{ mean = 0.7, sd = 0.1 }`. Its numbers must be in the range of the \
        key that it is given for, and draws are clamped to that range.",
    )
}
