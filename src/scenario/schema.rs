//! The schema of a scenario file, gathered from the keys that each part and each layer declares. The loader takes
//! every table's keys from it, and the ranges and defaults of plain numbers. `madding schema` prints it for editors,
//! and `docs/keys.md` is made from it. Rules that involve two keys, or a name that the file defines, are the loader's
//! alone.

use std::sync::LazyLock;

use serde_json::json;

use super::{
    REAL_DAY, behaviour, checks, ground, layers,
    people::{self, variables::MAX_PARAMETERS},
    source::keys::{
        Kind, MAX_SECONDS, SPREAD, any_number, at_least, empty_table, named, number, one_or_more, table, text, truth,
        whole,
    },
};

/// The version of the file format.
pub(super) const FORMAT: u64 = 1;
const MAX_COPIES: u64 = 1 << 16;
const MAX_EVENT_CAPACITY: u64 = 1 << 22;
/// Minds think at least this often, in seconds.
pub(super) const SLOWEST_THINK: f64 = 0.5;

/// Every schema that madding writes has this for its `$comment`.
pub(crate) const SCHEMA_MARK: &str = "Written by madding. `madding new` replaces this file.";

/// The schema, in draft 7 of JSON Schema, which TOML editors read.
pub(crate) static SCHEMA: LazyLock<serde_json::Value> = LazyLock::new(|| {
    let of_groups = layers::all().flat_map(|layer| [(layer.start_keys)(), (layer.group_keys)()]);
    let parts = [
        ground::keys::tables(),
        people::keys::tables(of_groups.fold(empty_table(), Kind::and)),
        behaviour::keys::tables(),
    ];
    let parts = parts.into_iter().chain(layers::all().map(|layer| (layer.keys)())).chain([checks::keys::tables()]);
    let file = parts.chain([super::view::keys()]).fold(settings(), Kind::and);
    let header = Kind(json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "$comment": SCHEMA_MARK,
        "title": "madding scenario",
        "description": "A scenario is a TOML file that describes a world, its people and what they can do. \
            Lengths are in metres and times in seconds; x runs right and y runs down. An unknown key is an error.",
    }));
    header.and(file).with("definitions", json!({ "spread": *SPREAD })).0
});

/// The schema as JSON text.
pub(crate) fn schema() -> String {
    format!("{:#}", *SCHEMA)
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
        /// Whether the scenario is for a game. A program can then order, steer and take over any agent, and read the
        /// `progress` of actions. An action with no `score` is taken only when it is ordered.
        "embedded" => truth().default(false),
        /// How many events are kept for a program between two calls of `events`. Each takes 16 bytes of the GPU's
        /// memory. With 0, none is kept or counted. The command keeps none.
        "event_capacity" => whole(0, MAX_EVENT_CAPACITY).default(1 << 18),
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
