//! The lasting walls of a flat map, as outlines with a look each.

use glam::Vec2;

use super::{
    contours::{self, is_on_rim, trapezoids_between},
    palette::{self, Style},
};
use crate::{
    scenario::{Scenario, WallLook},
    world::{Grid, Rect, polygons::Edge},
};

/// A map with more edges is drawn from its cells.
const MOST_EDGES: usize = 150_000;
/// In metres. Walls that are thinner on the whole are no buildings.
const THINNEST_BUILDING: f32 = 1.4;

/// A side of a wall, with the floor on the side that `perp` points to.
pub(in crate::render) struct Side {
    pub edge: Edge,
    /// The angles through which the outline turns towards the floor at its ends.
    pub turns: [f32; 2],
    pub style: Style,
}

impl Side {
    pub fn around(ring: &[Vec2], style_of: impl Fn(&Edge) -> Style) -> impl Iterator<Item = Self> {
        let edges = Vec::from_iter(contours::sides(ring));
        (0..edges.len()).map(move |n| {
            let [before, own, after] = [n + edges.len() - 1, n, n + 1].map(|n| edges[n % edges.len()].along());
            Self { edge: edges[n], turns: [before.angle_to(own), own.angle_to(after)], style: style_of(&edges[n]) }
        })
    }
}

pub(in crate::render) struct Walls {
    /// The whole outline of the floor, with the map's border.
    pub edges: Vec<Edge>,
    /// Without the map's border.
    pub sides: Vec<Side>,
    pub tops: Vec<([Vec2; 4], Style)>,
}

/// Twice the area of a ring's floor, which is negative round an island of wall.
pub(super) fn twice_the_area(ring: &[Vec2]) -> f32 {
    contours::sides(ring).map(|edge| (edge.from - ring[0]).perp_dot(edge.to - ring[0])).sum()
}

/// A number that depends only on where a ring lies.
pub(super) fn variety_of(ring: &[Vec2]) -> usize {
    xxhash_rust::xxh3::xxh3_64(bytemuck::bytes_of(&Rect::around(ring.iter().copied()).min)) as u32 as usize
}

impl Walls {
    /// None if there are too many. `usual` is their look where the scenario gives none, if their thickness is not to say.
    pub fn of(scenario: &Scenario, grid: &Grid, usual: Option<WallLook>) -> Option<Self> {
        let whole = Edge::around(&Rect { min: Vec2::ZERO, max: grid.size }.corners());
        if grid.open {
            return Some(Self { edges: whole, sides: Vec::new(), tops: Vec::new() });
        }
        let is_wall = |point| grid.index(grid.cell_at(point)).is_none_or(|index| grid.is_lasting_wall(index));
        let traced = match grid.outline.is_none() && grid.obstacles().next().is_some() {
            true => {
                Grid::new(grid.cells, grid.cell, (0..grid.len()).map(|n| grid.is_lasting_wall(n)).collect()).edges()
            }
            false => grid.edges(),
        };
        let mut rings =
            (traced.len() <= MOST_EDGES && contours::can_be_swept(&traced)).then(|| contours::rings(&traced))?;
        if let Some(step) = contours::step_of(&traced, grid) {
            rings.iter_mut().for_each(|ring| *ring = contours::smoothed(ring, step, grid.size, is_wall));
        }
        rings.retain(|ring| ring.len() >= 3);
        let edges = Vec::from_iter(rings.iter().flat_map(|ring| contours::sides(ring)));

        let inner_length = edges.iter().filter(|edge| !is_on_rim(edge, grid.size)).map(|edge| edge.along().length());
        let of_floor: f32 = rings.iter().map(|ring| twice_the_area(ring)).sum();
        let thickness = (2.0 * grid.size.element_product() - of_floor) / inner_length.sum::<f32>();
        let by_thickness = if thickness < THINNEST_BUILDING { WallLook::Stone } else { WallLook::Building };
        let usual = scenario.world.looks.walls.or(usual).unwrap_or(by_thickness);
        let places = scenario.places.iter().rev().filter(|place| !place.is_obstacle());
        let given = Vec::from_iter(places.filter_map(|place| place.area().zip(place.looks.walls)));
        let look_at = |point: Vec2| given.iter().find(|it| it.0.contains(point)).map_or(usual, |it| it.1);

        let tops = trapezoids_between(&[&edges[..], &whole].concat());
        let ring_of = rings.iter().enumerate().flat_map(|(n, ring)| std::iter::repeat_n(n, ring.len()));
        let ring_of = Vec::from_iter(ring_of.chain([rings.len(); 4]));
        let buildings = joined(rings.len() + 1, tops.iter().map(|top| top.1.map(|edge| ring_of[edge])));
        let varieties = Vec::from_iter(rings.iter().map(|ring| variety_of(ring)).chain([0]));
        let style = |point: Vec2, ring: usize| palette::of_wall(look_at(point), varieties[buildings[ring]]);

        let mut sides = Vec::new();
        for (n, ring) in rings.iter().enumerate() {
            let inside = |edge: &Edge| edge.from.midpoint(edge.to) - 0.02 * edge.along().normalize().perp();
            let around = Side::around(ring, |edge| style(inside(edge), n));
            sides.extend(around.filter(|side| !is_on_rim(&side.edge, grid.size)));
        }
        let top = |(corners, [left, _]): ([Vec2; 4], [usize; 2])| {
            (corners, style(corners.iter().sum::<Vec2>() / 4.0, ring_of[left]))
        };
        Some(Self { edges, sides, tops: tops.into_iter().map(top).collect() })
    }
}

/// For each of `count` things, the last that these pairs join it to, by union-find.
fn joined(count: usize, pairs: impl Iterator<Item = [usize; 2]>) -> Vec<usize> {
    let mut parents = Vec::from_iter(0..count);
    for pair in pairs {
        let [a, b] = pair.map(|mut n| {
            while parents[n] != n {
                parents[n] = parents[parents[n]];
                n = parents[n];
            }
            n
        });
        parents[a.min(b)] = a.max(b);
    }
    (0..count).rev().for_each(|n| parents[n] = parents[parents[n]]);
    parents
}
