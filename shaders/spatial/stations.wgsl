// Reads a spot's station: the points at which its queue stands, its seats, and those at which its ride lets off.
// `src/layout/map_buffers/stations.rs` writes these tables.
// Imports: spatial/map

struct Station {
    /// Where its points start in `map`.
    at: u32,
    /// The point at which agents enter a drawn line. NONE if the scenario draws none.
    entrance: u32,
    /// How many points of each kind it has, in this order.
    line: u32,
    seats: u32,
    exits: u32,
}

/// Only for a spot that has a queue or seats.
fn station_of(spot: u32) -> Station {
    let place = spot_word(spot, SPOT_PLACE);
    let table = place_word(place, PLACE_STATIONS);
    let sizes = map_four(table);
    let at = table + STATIONS_HEADER + (spot - place_word(place, PLACE_FIRST_SPOT)) * sizes.w;
    return Station(at + 1u, select(NONE, map_word(at), HAS_QUEUE_LINES && sizes.x > 0u), sizes.x, sizes.y, sizes.z);
}

fn station_point(station: Station, n: u32) -> vec2f {
    return vec2f(map_real(station.at + 2u * n), map_real(station.at + 2u * n + 1u));
}

fn seats_at(place: u32) -> u32 {
    return select(0u, map_word(place_word(place, PLACE_STATIONS) + 1u), HAS_SEATS);
}

struct Ride {
    /// 0 for a place that is no ride.
    batch: u32,
    /// In ticks.
    cycle: u32,
    trip: u32,
    /// The variable of the world that is 1 while the ride is open.
    variable: u32,
}

fn ride_at(place: u32) -> Ride {
    if !TAKES_BATCHES {
        return Ride();
    }
    let words = map_four(place_word(place, PLACE_STATIONS) + 4u);
    return Ride(words.x, words.y, words.z, words.w);
}
