//! Made-up names, by which agents are easier to tell apart than by their ids.

use crate::scenario::Scenario;

const OPENINGS: [&str; 24] = [
    "Al", "Bel", "Cor", "Dar", "El", "Fen", "Gal", "Hal", "Is", "Jor", "Kes", "Lum", "Mar", "Nev", "Or", "Pel", "Quil",
    "Ros", "Sel", "Tam", "Ul", "Ver", "Wen", "Zan",
];
const MIDDLES: [&str; 8] = ["", "", "", "an", "el", "ir", "om", "ut"];
const ENDINGS: [&str; 12] = ["a", "o", "i", "en", "ia", "us", "et", "is", "on", "ie", "ar", "y"];

/// An agent's name. An actor keeps its own.
pub(super) fn of(scenario: &Scenario, id: u32) -> String {
    if let Some((_, group)) = scenario.actors().find(|actor| actor.0 == id) {
        let mut letters = group.name.chars();
        return letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    }
    let hash = xxhash_rust::xxh3::xxh3_64(&id.to_le_bytes()).to_le_bytes();
    let parts: [&[&str]; 3] = [&OPENINGS, &MIDDLES, &ENDINGS];
    parts.iter().zip(hash).map(|(choices, roll)| choices[usize::from(roll) % choices.len()]).collect()
}
