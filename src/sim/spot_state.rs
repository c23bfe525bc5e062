//! Reads back the things that lie about, and puts into words what an agent has in mind about spots.

use glam::Vec2;
use serde::Serialize;
use serde_json::{Map, Value};

use super::Simulation;
use crate::{
    error::Result,
    layout::Buffer,
    scenario::layers::{spot_memory, things},
    text::figure,
};

/// A spot that an agent holds in a variable, has an opinion of, or has beliefs about.
#[derive(Serialize)]
pub(crate) struct SpotInMind {
    /// `variable`, `opinion` or `belief`.
    kind: &'static str,
    place: String,
    /// The spot's number in its place.
    spot: u32,
    /// When it was seen, or the opinion last changed.
    time: Option<f64>,
    values: Map<String, Value>,
    pub text: String,
}

impl Simulation {
    /// For each kind of thing, where on the map its pieces lie in a copy. With no things, nothing is read.
    pub(crate) fn things(&self, copy: u32) -> Result<Vec<Vec<Vec2>>> {
        let (scenario, atomics) = (&self.scenario, &self.plan.atomics);
        let base = atomics.records_at + u64::from(copy + 1) * atomics.record_words - things::words(scenario);
        let points = |pool: things::Pool| {
            let (at, len) = (4 * (base + pool.pieces().start), pool.pieces().count());
            Ok(pool.points_in(&self.gpu.read_at(&self.state[Buffer::Atomics], at, len)?, scenario.world.size()))
        };
        things::pools(scenario).map(points).collect()
    }

    pub(crate) fn spots_in_mind(&self, mind: &[u32]) -> Vec<SpotInMind> {
        let scenario = &self.scenario;
        let about = |kind, place: usize, spot: u32| {
            let (name, spots) = (&scenario.places[place].name, &self.state.spots_of_place[place]);
            let at = scenario.world.locate(self.state.spots[spots.contains(&spot).then_some(spot)? as usize]);
            let text = format!("{name} ({:.0}, {:.0})", at.x, at.y);
            Some(SpotInMind {
                kind,
                place: name.clone(),
                spot: spot - spots.start,
                time: None,
                values: Map::new(),
                text,
            })
        };
        let held = scenario.columns.iter().filter_map(|column| {
            let (place, number) = (column.spot_of?, Some(column.get(mind)).filter(|&number| number >= 0.0)?);
            let it = about("variable", place, self.state.spots_of_place[place].start.checked_add(number as u32)?)?;
            Some(SpotInMind { text: format!("{} is {}", column.name, it.text), ..it })
        });
        let noted = spot_memory::notes(scenario, mind, self.ticks).into_iter().filter_map(|note| {
            let (kind, verb) = if note.ledger.is_of_beliefs() { ("belief", "seen") } else { ("opinion", "formed") };
            let (it, time) = (about(kind, note.ledger.place, note.spot)?, scenario.seconds_in(note.tick));
            let values = || note.ledger.values.iter().map(|value| &value.0).zip(note.values.iter().copied());
            let words = Vec::from_iter(values().map(|(name, value)| format!("{name} {}", figure(value.into()))));
            Some(SpotInMind {
                time: Some(time),
                values: values().map(|(name, value)| (name.clone(), value.into())).collect(),
                text: format!("{kind} of {}: {}, {verb} at {time} s", it.text, words.join(", ")),
                ..it
            })
        });
        held.chain(noted).collect()
    }
}
