//! A place's table of stations, which `shaders/spatial/stations.wgsl` reads.
//!
//! Its header is the sizes of a station and the words that one takes; then a ride's batch, its cycle and trip in ticks,
//! and its variable of the world. Each station is its entrance, and then the points of its line, seats and exits.

use glam::Vec2;

use super::bits;
use crate::{
    layout::constants::{NONE, STATIONS_HEADER},
    scenario::Scenario,
    setup::{Sizes, Station},
};

pub(super) fn table(scenario: &Scenario, place: usize, stations: &[Station]) -> Vec<u32> {
    let sizes = Sizes::of(&scenario.places[place]);
    let mut words = Vec::from([sizes.line, sizes.seats, sizes.exits, words_in(sizes)].map(|size| size as u32));
    for (_, place, variable) in scenario.rides().filter(|ride| ride.0 == place) {
        words.extend(place.service.ride.iter().flat_map(|ride| {
            let cycle = scenario.ticks_in(ride.cycle).max(1);
            // Rounding to ticks must not make a trip need one more car.
            let trip = scenario.ticks_in(ride.trip).min(cycle.saturating_mul(place.serves / ride.batch));
            [ride.batch, cycle, trip, variable as u32]
        }));
    }
    words.resize(STATIONS_HEADER as usize, 0);
    words.extend(stations.iter().flat_map(|station| record(station, sizes)));
    words
}

pub(super) fn sizes_in(table: &[u32]) -> Sizes {
    Sizes { line: table[0] as usize, seats: table[1] as usize, exits: table[2] as usize }
}

/// Where the nth station starts within its table.
pub(super) fn offset_of(n: u32, sizes: Sizes) -> u32 {
    STATIONS_HEADER + n * words_in(sizes) as u32
}

fn words_in(sizes: Sizes) -> usize {
    1 + 2 * sizes.total()
}

/// Exits that the station lacks are off the map.
pub(super) fn record(station: &Station, sizes: Sizes) -> impl Iterator<Item = u32> {
    let points = [&station.line, &station.seats, &station.exits].into_iter().flatten().copied();
    let points = points.chain(std::iter::repeat(Vec2::NEG_ONE)).take(sizes.total());
    std::iter::once(station.entrance.map_or(NONE, |point| point as u32)).chain(points.flat_map(bits))
}
