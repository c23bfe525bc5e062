//! The records of places and of their spots.

use std::collections::HashMap;

use glam::Vec2;

use super::{MapBuffers, bits, put};
use crate::{
    layout::{BufferPlan, constants::*},
    scenario::Scenario,
    setup::{Approach, Routes, Setup},
    world::{Area, Form},
};

type Record = [u32; PLACE_WORDS as usize];

impl MapBuffers {
    /// Takes the tables of nearest spots out of `routes`, so that a large map's are not all held twice.
    pub(super) fn add_places(
        &mut self,
        scenario: &Scenario,
        plan: &BufferPlan,
        setup: &Setup,
        routes: &mut Routes,
    ) -> u32 {
        let mut records = Vec::new();
        for (index, (place, ways)) in scenario.places.iter().zip(&mut routes.places).enumerate() {
            let mut record = [0; PLACE_WORDS as usize];
            if let Some(area) = place.area() {
                self.add_shape(&mut record, area);
                self.add_approach(&mut record, &ways.approach);
            }
            let obscure = scenario.obscure.iter().position(|&obscure| obscure == index);
            put(&mut record, PLACE_KNOWN_BIT, &[obscure.map_or(0, |bit| 1 << bit)]);
            put(&mut record, PLACE_PACE, &[place.speed.to_bits()]);
            put(&mut record, PLACE_CROWD, &[plan.atomics.crowds[index].map_or(NONE, |at| at as u32)]);
            put(&mut record, PLACE_NEAREST, &[self.add(std::mem::take(&mut ways.nearest))]);
            put(&mut record, PLACE_FIRST_SPOT, &[setup.spots.of_place[index].start]);
            put(&mut record, PLACE_SPOTS, &[place.spots()]);
            put(&mut record, PLACE_SERVES, &[place.serves]);
            put(&mut record, PLACE_QUEUE, &[place.queue]);
            put(
                &mut record,
                PLACE_QUEUE_POINTS,
                &[self.add(ways.queue_points.iter().map(|&offset| snorms(offset / QUEUE_REACH)))],
            );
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
        let edges_at = self.add(edges.as_flattened().iter().copied().flat_map(bits));
        put(record, PLACE_SHAPE, &[edges_at, edges.len() as u32, radius.to_bits()]);
    }

    fn add_approach(&mut self, record: &mut Record, approach: &Approach) {
        put(record, PLACE_FIELD, &[self.add_field(&approach.field)]);
        put(record, PLACE_LENGTHS, &[self.add_field(bytemuck::cast_slice(&approach.lengths)), approach.step.to_bits()]);
        put(
            record,
            PLACE_FROM_DOORS,
            &[self.add(approach.from_doors.iter().map(|length| length.min(LARGEST).to_bits()))],
        );
        put(record, PLACE_DOOR, &[approach.door.map_or(NONE, u32::from)]);
        put(record, PLACE_LANDMARK, &bits(approach.landmark));
    }

    pub(super) fn add_spots(&mut self, plan: &BufferPlan, setup: &Setup, routes: &Routes) -> u32 {
        // Different tiles may have identical flow fields, which are then stored once.
        let mut shared = HashMap::new();
        let fields = routes.last_steps.fields.iter();
        let fields_at =
            Vec::from_iter(fields.map(|field| *shared.entry(field).or_insert_with(|| self.add_field(field))));
        let records = setup.spots.of_place.iter().zip(&routes.places).enumerate().flat_map(|(place, (spots, ways))| {
            let ((first_record, record_words), fields_at) = (plan.atomics.of_place[place], &fields_at);
            spots.clone().enumerate().map(move |(n, index)| {
                let spot = &setup.spots.all[index as usize];
                let mut record = [NONE; SPOT_WORDS as usize];
                put(
                    &mut record,
                    SPOT_CIRCLE,
                    [bits(spot.position), [spot.radius.to_bits(), spot.region]].as_flattened(),
                );
                put(&mut record, SPOT_NEIGHBOURS, &[index]);
                put(&mut record, SPOT_PLACE, &[place as u32]);
                put(&mut record, SPOT_RECORD, &[(first_record + n as u64 * record_words) as u32]);
                put(&mut record, SPOT_COMPARTMENT, &[setup.land.regions.all[spot.region as usize].compartment]);
                if let Some(&field) = routes.last_steps.field_of.get(index as usize) {
                    put(&mut record, SPOT_FIELD, &[fields_at[field]]);
                }
                if let Some(neighbours) = ways.neighbours.get(n) {
                    put(&mut record, SPOT_NEIGHBOURS + 1, neighbours);
                }
                record
            })
        });
        self.add(records.flatten())
    }
}

/// Packs a vector as WGSL's `pack2x16snorm` does.
fn snorms(vector: Vec2) -> u32 {
    bytemuck::cast((vector * f32::from(i16::MAX)).round().to_array().map(|axis| axis as i16))
}
