//! The library's events, spots, speeches and decisions, as plain tuples.

use std::collections::HashMap;

use madding::{Event, Events, Scenario, unstable::bindings::Values};

/// Its id, position, variables, users and queue.
pub type Spot = (u32, [f64; 3], Vec<(String, f64)>, Vec<u32>, Vec<u32>);
/// Its node, words and answers.
pub type Speech = (String, String, Vec<(u32, String)>);
/// Its time, and for each alternative the action, the target, the score, whether it won, and why it could not.
pub type Decision = (f64, Vec<(String, Option<String>, Option<f32>, bool, Option<String>)>);

pub fn spot(spot: madding::Spot) -> Spot {
    (spot.id, spot.position, spot.variables, spot.users, spot.queue)
}

pub fn speech(speech: madding::Speech) -> Speech {
    (speech.node, speech.words, speech.answers)
}

pub fn decision(decision: madding::Decision) -> Decision {
    let alternatives = decision.alternatives.into_iter();
    (decision.time, alternatives.map(|it| (it.action, it.target, it.score, it.is_chosen, it.why_not)).collect())
}

pub fn event_columns(events: &Events, scenario: &Scenario) -> Vec<(String, Values)> {
    let ids = |of: fn(Event) -> Option<u32>| Vec::from_iter(events.iter().map(|it| of(it).map_or(-1, |id| id as i32)));
    let texts = |of: fn(Event<'_>) -> &str| {
        let (mut numbers, mut names) = (HashMap::new(), Vec::new());
        let number = |text| {
            *numbers.entry(text).or_insert_with(|| {
                names.push(String::from(text));
                names.len() as i32 - 1
            })
        };
        Values::Names(events.iter().map(of).map(number).collect(), names)
    };
    let columns = [
        ("time", Values::Doubles(events.iter().map(|event| event.time).collect())),
        ("copy", Values::Wholes(events.iter().map(|event| event.copy).collect())),
        ("agent", Values::Ids(ids(|event| event.agent))),
        ("kind", texts(|event| event.kind.name())),
        ("name", texts(|event| event.name)),
        ("other", Values::Ids(ids(|event| event.other))),
        ("place", Values::Names(ids(|event| event.place), scenario.places().map(String::from).collect())),
        ("spot", Values::Ids(ids(|event| event.spot))),
        ("strength", Values::Singles(events.iter().map(|event| event.strength).collect())),
        ("words", texts(|event| event.words)),
    ];
    columns.map(|(name, values)| (name.to_owned(), values)).into()
}
