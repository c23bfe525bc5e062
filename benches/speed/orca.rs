//! The peer: dodgy_2d's ORCA on the crowd of `flow`, given a grid and each agent's 10 nearest within 2 m.

use std::borrow::Cow;

use dodgy_2d::{Agent, AvoidanceOptions, Vec2};
use madding::{Simulation, unstable::testing};

const REACH: f32 = 2.0;
const NEIGHBOURS: usize = 10;
const OPTIONS: AvoidanceOptions =
    AvoidanceOptions { obstacle_margin: 0.1, time_horizon: 1.0, obstacle_time_horizon: 1.0 };

#[derive(Clone)]
struct Walker {
    agent: Agent,
    preferred: Vec2,
}

pub struct Orca {
    /// Kept in cell order, as madding keeps its own, so that the cache favours neither.
    walkers: Vec<Walker>,
    size: Vec2,
}

impl Orca {
    /// Takes the positions, directions and speeds of `flow`'s agents.
    pub fn from_flow(flow: &Simulation) -> Result<Self, madding::Error> {
        let walker = |agent: madding::Agent| {
            let position = Vec2::from(agent.position().map(|axis| axis as f32));
            let direction = if agent.group() == "eastbound" { Vec2::X } else { -Vec2::X };
            Walker {
                agent: Agent { position, velocity: Vec2::ZERO, radius: 0.2, avoidance_responsibility: 1.0 },
                preferred: direction * testing::activity(flow, &agent, "free_speed") as f32,
            }
        };
        let walkers: Vec<Walker> = flow.agents()?.iter().map(walker).collect();
        Ok(Self { size: walkers.iter().fold(Vec2::ZERO, |size, walker| size.max(walker.agent.position)), walkers })
    }

    pub fn mean_speed(&self) -> f32 {
        self.walkers.iter().map(|walker| walker.agent.velocity.length()).sum::<f32>() / self.walkers.len() as f32
    }

    pub fn tick(&mut self, seconds: f32) {
        // A border of empty cells spares the search any test of bounds.
        let (columns, rows) = ((self.size.x / REACH) as usize + 3, (self.size.y / REACH) as usize + 3);
        let cell_of = |walker: &Walker| {
            let cell = (walker.agent.position / REACH).as_uvec2();
            (cell.y as usize + 1) * columns + cell.x as usize + 1
        };
        let mut starts = vec![0; columns * rows + 1];
        self.walkers.iter().for_each(|walker| starts[cell_of(walker)] += 1);
        (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
        let mut sorted = self.walkers.clone();
        for walker in &self.walkers {
            starts[cell_of(walker)] -= 1;
            sorted[starts[cell_of(walker)]] = walker.clone();
        }

        let mut near: Vec<(f32, usize)> = Vec::new();
        let mut neighbours = Vec::new();
        for (index, (walker, next)) in sorted.iter().zip(&mut self.walkers).enumerate() {
            let (cell, position) = (cell_of(walker), walker.agent.position);
            near.clear();
            for middle in [cell - columns, cell, cell + columns] {
                let apart = |other: usize| (sorted[other].agent.position.distance_squared(position), other);
                near.extend(
                    (starts[middle - 1]..starts[middle + 2])
                        .map(apart)
                        .filter(|other| other.0 < REACH * REACH && other.1 != index),
                );
            }
            if near.len() > NEIGHBOURS {
                near.select_nth_unstable_by(NEIGHBOURS, |a, b| a.0.total_cmp(&b.0));
                near.truncate(NEIGHBOURS);
            }
            neighbours.clear();
            neighbours.extend(near.iter().map(|other| Cow::Borrowed(&sorted[other.1].agent)));
            let velocity = walker.agent.compute_avoiding_velocity(
                &neighbours,
                &[],
                walker.preferred,
                walker.preferred.length(),
                seconds,
                &OPTIONS,
            );
            let position = (position + velocity * seconds).clamp(Vec2::ZERO, self.size);
            *next = Walker { agent: Agent { position, velocity, ..walker.agent.clone() }, preferred: walker.preferred };
        }
    }
}
