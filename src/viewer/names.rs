//! Made-up names, by which agents are easier to tell apart than by their ids.

const OPENINGS: [&str; 24] = [
    "Al", "Bel", "Cor", "Dar", "El", "Fen", "Gal", "Hal", "Is", "Jor", "Kes", "Lum", "Mar", "Nev", "Or", "Pel", "Quil",
    "Ros", "Sel", "Tam", "Ul", "Ver", "Wen", "Zan",
];
const MIDDLES: [&str; 8] = ["", "", "", "an", "el", "ir", "om", "ut"];
const ENDINGS: [&str; 12] = ["a", "o", "i", "en", "ia", "us", "et", "is", "on", "ie", "ar", "y"];

pub(super) fn of(id: u32) -> String {
    let hash = xxhash_rust::xxh3::xxh3_64(&id.to_le_bytes()).to_le_bytes();
    let parts: [&[&str]; 3] = [&OPENINGS, &MIDDLES, &ENDINGS];
    parts.iter().zip(hash).map(|(choices, roll)| choices[usize::from(roll) % choices.len()]).collect()
}
