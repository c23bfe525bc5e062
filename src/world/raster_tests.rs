//! Holds what the cells connect against an exact offset of the floor, on random plans.

use std::{collections::BTreeMap, ops::Range};

use fastrand::Rng;
use glam::{DVec2, Vec2, dvec2};
use i_overlay::{
    core::fill_rule::FillRule,
    float::simplify::SimplifyShape,
    mesh::float::{
        outline::offset::OutlineOffset,
        style::{LineJoin, OutlineStyle},
    },
};

use rayon::prelude::*;

use super::{
    Grid, Patch, Rect,
    polygons::{self, Edge, Ring, encloses},
    regions::Regions,
};

/// In metres: a gap of the first width is open, and one of the second is closed.
const OPEN: f64 = 0.402;
const CLOSED: f64 = 0.38;

fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + rng.f64() * (high - low)
}

fn width(rng: &mut Rng) -> f64 {
    if rng.bool() { between(rng, OPEN, 0.56) } else { between(rng, 0.02, CLOSED) }
}

/// Rooms in a row. Each is joined to the next by a door in a thin wall, a straight or a bent corridor, or rows of seats,
/// and holds some slivers.
fn plan(rng: &mut Rng) -> Vec<Ring> {
    const SIDE: f64 = 3.0;
    let (mut rings, mut x) = (Vec::new(), 0.0);
    let rect = |x0, y0, x1, y1| Ring::rect(dvec2(x0, y0), dvec2(x1, y1), false);
    for _ in 0..4 {
        rings.push(rect(x, 0.0, x + SIDE, SIDE));
        for _ in 0..rng.usize(..3) {
            let middle = dvec2(x + between(rng, 1.0, 2.0), between(rng, 1.0, 2.0));
            let half = DVec2::from_angle(between(rng, 0.0, 6.3)) * between(rng, 0.1, 0.9);
            let bulge = half * between(rng, -0.9, 0.9) + half.perp().normalize() * 10f64.powf(between(rng, -6.0, -2.0));
            rings.push(Ring { points: vec![middle - half, middle + half, middle + bulge], is_hole: true });
        }
        x += SIDE;
        let (y, wide, kind) = (between(rng, 0.2, 1.0), width(rng), rng.u32(..4));
        let length = if kind == 0 { 10f64.powf(between(rng, -4.0, -0.5)) } else { between(rng, 1.5, 3.0) };
        let (start, bend, end) = (x - 0.01, x + length / 2.0, x + length + 0.01);
        match kind {
            0 | 1 => rings.push(rect(start, y, end, y + wide)),
            2 => rings.extend([
                rect(start, y, bend, y + wide),
                rect(bend - wide, y, bend, y + 1.2 + wide),
                rect(bend - wide, y + 1.2, end, y + 1.2 + wide),
            ]),
            _ => {
                let (depth, apart) = (between(rng, 0.1, 0.5), between(rng, 0.02, 0.3));
                rings.extend([
                    rect(start, y, end, y + wide),
                    rect(start, y + wide + depth, end, y + 2.0 * wide + depth),
                ]);
                let seats = (1..(length / 0.7) as u32).map(|n| x + 0.7 * f64::from(n));
                rings.extend(seats.map(|at| rect(at, y + wide / 2.0, at + apart, y + 1.5 * wide + depth)));
            }
        }
        x += length;
    }
    rings
}

/// A plan at any angle and offset. Every other one is level or nearly so, which lays passages along the cells' sides.
fn turned_plan(seed: u64) -> (Vec<Ring>, Vec2) {
    let mut rng = Rng::with_seed(seed);
    let degrees = [0.0, between(&mut rng, -3.0, 3.0), 45.0][rng.usize(..3)];
    let turn =
        DVec2::from_angle(if seed.is_multiple_of(2) { degrees } else { between(&mut rng, 0.0, 360.0) }.to_radians());
    let mut rings = plan(&mut rng);
    rings.iter_mut().flat_map(|ring| &mut ring.points).for_each(|point| *point = turn.rotate(*point));
    let corners = || rings.iter().flat_map(|ring| ring.points.iter().copied());
    let origin = corners().fold(DVec2::INFINITY, DVec2::min) - dvec2(rng.f64(), rng.f64());
    let size = corners().fold(DVec2::NEG_INFINITY, DVec2::max) - origin;
    rings.iter_mut().flat_map(|ring| &mut ring.points).for_each(|point| *point -= origin);
    (rings, size.as_vec2())
}

/// Where the centre of a body can be: the floor, less a band of its width round every edge.
struct FreeSpace<'a> {
    floor: &'a [Edge],
    /// The outlines of the bands together.
    rings: Vec<(Rect, Vec<Edge>)>,
}

impl<'a> FreeSpace<'a> {
    fn new(floor: &'a [Edge], width: f64) -> Self {
        let style = OutlineStyle::new(width / 2.0).line_join(LineJoin::Round(0.1));
        // Each edge is offset as a thin triangle of its own, since a sliver may have no area to offset.
        let band = |edge: &Edge| {
            let [from, to] = [edge.from, edge.to].map(|end| end.as_dvec2());
            let apex = from.midpoint(to) + (to - from).perp().normalize() * 1e-4;
            Vec::from([to, apex, from].map(|corner| corner.to_array())).outline(&style)
        };
        let bands = Vec::from_iter(floor.iter().filter(|edge| edge.along().length() > 1e-3).flat_map(band));
        let ring = |ring: &Vec<[f64; 2]>| {
            let corners = Vec::from_iter(ring.iter().map(|&corner| DVec2::from(corner).as_vec2()));
            (Rect::around(corners.iter().copied()), Edge::around(&corners))
        };
        Self { floor, rings: bands.simplify_shape(FillRule::NonZero).iter().flatten().map(ring).collect() }
    }

    /// Names the connected piece that a point is in, by the rings round it.
    fn piece_at(&self, point: Vec2) -> Option<Vec<usize>> {
        let is_around = |(bounds, edges): &(Rect, Vec<Edge>)| bounds.distance(point) == 0.0 && encloses(edges, point);
        let around = Vec::from_iter((0..self.rings.len()).filter(|&n| is_around(&self.rings[n])));
        (around.len().is_multiple_of(2) && encloses(self.floor, point)).then_some(around)
    }
}

/// Checks that what a body can walk between is one island, and that an island holds nothing else. Gives the number of
/// islands.
fn compare(seed: u64) -> Result<usize, String> {
    let (mut rng, (rings, size)) = (Rng::with_seed(seed), turned_plan(seed));
    let edges = polygons::merge(&rings, DVec2::ZERO).unwrap();
    let [open, closed] = [OPEN, CLOSED].map(|width| FreeSpace::new(&edges, width));
    let grid = Grid::within(edges.clone(), size).unwrap();
    let regions = Regions::new(&grid);
    let (mut island_of_piece, mut piece_of_island) = (BTreeMap::new(), BTreeMap::new());
    let mut far_from_routes = Vec::new();
    for cell in grid.whole().iter().filter(|&cell| !grid.is_wall(cell)) {
        let centre = grid.centre(cell);
        let point = if rng.bool() { centre } else { centre + (Vec2::new(rng.f32(), rng.f32()) - 0.5) * grid.cell };
        let Some(island) = regions.island_at(&grid, centre) else {
            let is_near_route = Patch::of(cell).grown(1).iter().any(|cell| grid.is_passable(cell));
            far_from_routes.extend((!is_near_route).then_some(point));
            continue;
        };
        if open.piece_at(point).is_some_and(|piece| *island_of_piece.entry(piece).or_insert(island) != island) {
            return Err(format!("plan {seed} is cut at {point}"));
        }
        if closed.piece_at(centre).is_some_and(|it| *piece_of_island.entry(island).or_insert(it.clone()) != it) {
            return Err(format!("plan {seed} leaks at {centre}"));
        }
    }
    // A pocket with hardly more room than a body, such as the bend of a slit, needs no cell.
    let is_left_out = |&point: &Vec2| open.piece_at(point).is_some_and(|piece| island_of_piece.contains_key(&piece));
    match far_from_routes.into_iter().find(is_left_out) {
        Some(point) => Err(format!("plan {seed} has no route near {point}")),
        None => Ok(piece_of_island.len()),
    }
}

fn compare_all(seeds: Range<u64>) {
    let all = seeds.into_par_iter().map(compare).collect::<Vec<_>>();
    let faults = Vec::from_iter(all.iter().filter_map(|it| it.as_ref().err()));
    assert!(faults.is_empty(), "{faults:#?}");
    assert!(all.contains(&Ok(1)) && all.contains(&Ok(3)), "some plans are whole, and some are in pieces");
}

#[test]
fn cells_connect_what_an_exact_offset_of_the_floor_does() {
    compare_all(0..40);
}

#[test]
#[ignore = "slow"]
fn slow_cells_connect_what_an_exact_offset_does_on_many_more_plans() {
    compare_all(40..1500);
}

#[test]
fn the_distance_to_a_sliver_is_positive_on_the_floor_and_negative_in_the_wall() {
    for seed in 0..20 {
        let (mut rng, (rings, size)) = (Rng::with_seed(seed), turned_plan(seed));
        // The negative of the plan has slivers of floor in walls.
        let negative = rings.iter().map(|ring| Ring { points: ring.points.clone(), is_hole: !ring.is_hole });
        let negative = Vec::from_iter(negative.chain([Ring::rect(DVec2::ZERO, size.as_dvec2(), false)]));
        for rings in [rings, negative] {
            let edges = polygons::merge(&rings, DVec2::ZERO).unwrap();
            let grid = Grid::within(edges.clone(), size).unwrap();
            for edge in &edges {
                let point = edge.from.lerp(edge.to, rng.f32()) + Vec2::new(rng.f32(), rng.f32()) - 0.5;
                let nearest = edges.iter().map(|edge| edge.nearest(point).distance(point)).fold(0.75, f32::min);
                let wanted = if encloses(&edges, point) { nearest } else { -nearest };
                assert!((grid.wall_distance(point, 0.75) - wanted).abs() < 1e-4, "plan {seed} at {point}");
            }
        }
    }
}
