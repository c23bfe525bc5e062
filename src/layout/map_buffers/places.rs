//! The records of places and of their spots.

use std::collections::HashMap;

use super::{MapBuffers, bits, put, sheets::storey_words, stations};
use crate::{
    layout::{BufferPlan, constants::*},
    scenario::Scenario,
    setup::{Approach, Land, Lengths, Routes, Spots},
    world::{Area, Form},
};

type Record = [u32; PLACE_WORDS as usize];

impl MapBuffers {
    /// Unless the world can change, it takes the tables of nearest spots out of `routes`, so that a large map's are not
    /// all held twice.
    pub(super) fn add_places(
        &mut self,
        scenario: &Scenario,
        plan: &BufferPlan,
        spots: &Spots,
        routes: &mut Routes,
    ) -> u32 {
        let mut records = Vec::new();
        for (index, (place, ways)) in scenario.places.iter().zip(&mut routes.places).enumerate() {
            let mut record = [0; PLACE_WORDS as usize];
            if let Some(area) = place.area() {
                self.add_shape(&mut record, area);
                self.add_approach(&mut record, ways.approach.as_ref().unwrap_or(&Approach::default()));
            }
            let obscure = scenario.obscure.iter().position(|&obscure| obscure == index);
            let nearest = if scenario.can_change() { ways.nearest.clone() } else { std::mem::take(&mut ways.nearest) };
            put(&mut record, PLACE_KNOWN_BIT, &[obscure.map_or(0, |bit| 1 << bit)]);
            put(&mut record, PLACE_PACE, &[place.speed.to_bits()]);
            put(&mut record, PLACE_CROWD, &[plan.atomics.crowds[index].map_or(NONE, |at| at as u32)]);
            put(&mut record, PLACE_NEAREST, &[self.add(nearest)]);
            put(&mut record, PLACE_FIRST_SPOT, &[spots.of_place[index].start]);
            put(&mut record, PLACE_SPOTS, &[place.spots()]);
            put(&mut record, PLACE_SERVES, &[place.serves]);
            put(&mut record, PLACE_QUEUE, &[place.queue]);
            put(&mut record, PLACE_STATIONS, &[self.add(stations::table(scenario, index, &ways.stations))]);
            records.extend(record);
        }
        self.add(records)
    }

    fn add_shape(&mut self, record: &mut Record, area: &Area) {
        let (edges, radius) = match &area.form {
            Form::Rect => (Vec::new(), 0.0),
            Form::Circle { centre, radius } => (vec![[*centre; 2]], *radius),
            Form::Polygon(edges) => (edges.iter().map(|edge| [edge.from, edge.to]).collect(), 0.0),
        };
        put(record, PLACE_RECT, [bits(area.bounds.min), bits(area.bounds.max)].as_flattened());
        put(record, PLACE_STOREY, &area.storey.as_ref().map(storey_words).unwrap_or_default());
        let edges_at = self.add(edges.as_flattened().iter().copied().flat_map(bits));
        put(record, PLACE_SHAPE, &[edges_at, edges.len() as u32, radius.to_bits()]);
    }

    fn add_approach(&mut self, record: &mut Record, approach: &Approach) {
        put(record, PLACE_FIELD, &[self.add_field(&approach.field)]);
        let mut add_lengths = |lengths: &Lengths| self.add_field(bytemuck::cast_slice(&lengths.steps));
        let lengths_at = add_lengths(&approach.lengths);
        put(record, PLACE_LENGTHS, &[lengths_at]);
        put(record, PLACE_LENGTHS_BACK, &[approach.lengths_back.as_ref().map_or(lengths_at, add_lengths)]);
        put(record, PLACE_FROM_DOORS, &[self.add(from_doors(approach))]);
        describe_approach(record, approach);
    }

    pub(super) fn add_spots(&mut self, plan: &BufferPlan, land: &Land, spots: &Spots, routes: &Routes) -> u32 {
        // Different tiles may have identical flow fields, which are then stored once.
        let mut shared = HashMap::new();
        let fields = routes.last_steps.fields.iter();
        let fields_at =
            Vec::from_iter(fields.map(|field| *shared.entry(field).or_insert_with(|| self.add_field(field))));
        self.add((0..spots.all.len() as u32).flat_map(|spot| {
            let field = routes.last_steps.field_of.get(spot as usize).copied().flatten();
            spot_record(
                plan,
                land,
                spots,
                routes,
                spot,
                field.map_or(0, |(field, reach)| field_word(fields_at[field], reach)),
            )
        }))
    }
}

/// Fills in the words of a place's record that say what its approach is, and not where its tables are.
pub(super) fn describe_approach(record: &mut [u32], approach: &Approach) {
    put(record, PLACE_LENGTHS + 1, &[approach.lengths.step.to_bits()]);
    put(record, PLACE_LENGTHS_BACK + 1, &[approach.lengths_back.as_ref().unwrap_or(&approach.lengths).step.to_bits()]);
    put(record, PLACE_DOOR, &[approach.door.map_or(NONE, u32::from)]);
    put(record, PLACE_LANDMARK, &bits(approach.landmark));
}

pub(super) fn from_doors(approach: &Approach) -> impl Iterator<Item = u32> {
    approach.from_doors.iter().map(|length| length.min(LARGEST).to_bits())
}

/// A flow field's first word in `fields`, with the tiles by which it reaches further than usual.
pub(super) fn field_word(at: u32, further: i32) -> u32 {
    at | (further as u32) << FIELD_REACH_SHIFT
}

pub(super) fn spot_record(
    plan: &BufferPlan,
    land: &Land,
    spots: &Spots,
    routes: &Routes,
    number: u32,
    field: u32,
) -> [u32; SPOT_WORDS as usize] {
    let (spot, place) = (&spots.all[number as usize], spots.place_of(number));
    let (n, (first_record, record_words)) = (number - spots.of_place[place].start, plan.atomics.of_place[place]);
    let region = land.regions.all.get(spot.region as usize);
    let mut record = [NONE; SPOT_WORDS as usize];
    let circle = [bits(spot.position), [spot.radius.to_bits(), spot.region.min(NO_REGION)]];
    put(&mut record, SPOT_CIRCLE, circle.as_flattened());
    put(&mut record, SPOT_NEIGHBOURS, &[number]);
    put(&mut record, SPOT_PLACE, &[place as u32]);
    put(&mut record, SPOT_RECORD, &[(first_record + u64::from(n) * record_words) as u32]);
    put(&mut record, SPOT_COMPARTMENT, &[region.map_or(NO_REGION, |region| region.compartment)]);
    put(&mut record, SPOT_FIELD, &[field]);
    if let Some(neighbours) = routes.places[place].neighbours.get(n as usize) {
        put(&mut record, SPOT_NEIGHBOURS + 1, neighbours);
    }
    record
}
