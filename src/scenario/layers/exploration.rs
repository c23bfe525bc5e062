//! Exploration (Paige 2020, 6.2): what each agent knows of the `[waypoints]`, which it visits, recalls and tells of.

use super::{Layer, attention};
use crate::{
    columns::{Block, Columns, Field},
    formula::Type,
    interop::constants,
    scenario::{
        Scenario,
        ground::waypoints::MAX_LINKS,
        language::{
            inputs::Term,
            vocabulary::{Lack, Vocabulary},
        },
    },
    world::graph::MAX_WAYPOINTS,
};

pub(crate) type Settings = ();

/// A bit for each waypoint that the agent has visited or been told of.
const VISITED: &str = "visited";

pub(super) const LAYER: Layer = Layer {
    is_used: |scenario| scenario.waypoints.is_some(),
    late_columns: &[
        // The tick at which the agent last came to a waypoint that it had not visited.
        Field::quantity("found_at", 32),
        // The hops from the waypoint that the agent is going to, to the nearest one that it has not visited.
        Field::quantity("aimed_hops", 32),
    ],
    blocks,
    names,
    name_shaders: &["layers/exploration/waypoints"],
    constants: |scenario| {
        constants![
            HAS_WAYPOINTS = scenario.waypoints.is_some(),
            MAX_WAYPOINTS = MAX_WAYPOINTS,
            VISITED_FOURS = scenario.columns.block(VISITED).len() / 4,
            RECALL_FOURS = (MAX_LINKS + 1) / 4,
        ]
    },
    ..Layer::NOTHING
};

/// The blocks hold numbers of waypoints.
/// These are the spots of a place, so a fork that keeps each `"place"` keeps them.
fn blocks(scenario: &Scenario) -> Vec<Block> {
    /// Up to this many waypoints, the size of a mind does not depend on the map.
    const LEAST: usize = 256;
    let waypoints = scenario.waypoints.as_ref().map_or(0, |waypoints| waypoints.numbers.len());
    vec![
        Block { name: VISITED, words: waypoints.max(LEAST).div_ceil(u32::BITS as usize), numbers: &["place"] },
        // The waypoints that the agent has lately seen, with room for one waypoint and all those linked to it.
        Block { name: "recall", words: MAX_LINKS + 1, numbers: &["place"] },
    ]
}

fn names(scenario: &Scenario, vocabulary: &mut Vocabulary) {
    const TERMS: [Term; 2] = [
        Term::of_agent("waypoints.visited", Type::Number, "f32(visited_count(me.index))"),
        Term::of_agent("waypoints.since", Type::Number, "time_since_discovery(me)"),
    ];
    const UNSHARED: [Term; 1] = [Term::of_partner("waypoints.unshared", Type::Number, "unshared_with(me, it.id)")];
    let lack = scenario.waypoints.is_none().then_some(Lack { what: "a graph of waypoints", help: "add `[waypoints]`" });
    vocabulary.add_terms(&TERMS, lack);
    vocabulary.add_terms(&UNSHARED, lack.or(attention::lack(scenario)));
}

/// The waypoints that the agent with this mind has visited or been told of.
pub(crate) fn visited(columns: &Columns, mind: &[u32]) -> impl Iterator<Item = usize> {
    let words = &mind[columns.block(VISITED)];
    (0..32 * words.len()).filter(move |n| words[n / 32] >> (n % 32) & 1 == 1)
}
