//! The drama manager (Garavaglia et al., Moody5): it shuffles the events that have `drawn = true` like a deck of cards,
//! and gives each a time. That is done as the scenario loads, so it needs no shader.

use super::{File, Kept, Layer};
use crate::{
    error::Result,
    scenario::{
        Scenario,
        language::scope::Scope,
        source::keys::{Kind, MAX_SECONDS, number, table},
    },
};

pub(crate) type Settings = ();

pub(super) const LAYER: Layer = Layer { keys, read_formulas: draw, keeps, ..Layer::NOTHING };

/// Shuffles the drawn events and gives each a time. At each interval, the next one fires with the probability `chance`.
fn draw(scenario: &mut Scenario, file: File, _: Scope) -> Result<()> {
    let table = file.root.inner("drama")?;
    let (every, chance) = (table.number("every")?, table.number("chance")?);
    let (mut rng, mut at) = (fastrand::Rng::with_seed(scenario.seed), 0.0);
    let mut deck = Vec::from_iter(scenario.events.iter_mut().filter(|event| event.is_drawn));
    scenario.is_drawn |= !deck.is_empty();
    rng.shuffle(&mut deck);
    for event in deck {
        at += every * (1 + std::iter::repeat_with(|| rng.f64()).take_while(|&draw| draw >= chance).count()) as f64;
        event.at = at;
    }
    Ok(())
}

/// A fork shuffles its deck anew. The same events must then lie in the past, or one would happen twice or never.
fn keeps(scenario: &Scenario, ticks: u32) -> Vec<Kept> {
    const WORDS: &str = "which events have been drawn so far, as a change to `[drama]` or to its deck does";
    let (mut past, mut unnamed) = (Vec::new(), Vec::new());
    for (card, event) in scenario.events.iter().filter(|event| event.is_drawn).enumerate() {
        let first = scenario.ticks_in(event.at);
        let last = first + scenario.ticks_in(event.told.unwrap_or(0.0)) + scenario.think_ticks;
        // An event that has yet to reach every agent must keep its exact tick.
        let progress = (first <= ticks).then_some((last > ticks).then_some(first));
        // An event with no name is known by its contents, or by its place in the deck if a fork edits those.
        let name = match &event.contents {
            Some(contents) => {
                unnamed.push((format!("whether the event `{contents}` has been drawn"), format!("{progress:?}")));
                format!("card {card}")
            }
            None => format!("`{}`", event.name),
        };
        past.extend(progress.map(|progress| (name, progress)));
    }
    past.sort();
    vec![Kept::value("deck", WORDS, past), Kept::each("deck", unnamed).unless_reworded()]
}

fn keys() -> Kind {
    table! {
        /// The drama manager, which fires the events that have `drawn = true` in a random order. Each fires once, at
        /// the same time in all copies.
        "drama" => table! {
            /// The seconds between two chances for an event.
            "every" => number(0.5, MAX_SECONDS).default(60),
            /// The probability that an event fires at each chance.
            "chance" => number(0.001, 1).default(1),
        },
    }
}
