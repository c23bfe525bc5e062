//! What the level looks like: its ground, its walls and its obstacles, as lists of quads in the order of painting.
//!
//! Positions are on the map, which in a world with heights is the atlas.

mod contours;
mod palette;
mod pieces;
mod tiles;
mod walls;

pub(super) use contours::{is_on_rim, trapezoids};
use glam::Vec2;
use palette::{INK, Style};
pub(super) use pieces::Piece;
use tiles::Tiles;
use walls::{Side, Walls};

use super::scale::mix;
use crate::{
    scenario::{GroundLook, Place, WallLook},
    sim::Simulation,
    world::{
        Form, Grid, Obstacle, Rect,
        maps::{Figure, WAYS},
        polygons::Edge,
        stack::Role,
    },
};

/// With more sides of walls than this in view, they are too small to tell from their cells.
const MOST_SIDES_IN_VIEW: usize = 40_000;

/// Something that stands on the floor. Its inside is on the side of its edges that `perp` points to.
pub(super) struct Solid {
    pub edges: Vec<Edge>,
    pub style: Style,
}

/// Pieces that are painted together. Those that `mark` also say where the heatmap may lie.
pub(super) struct Coat {
    pub pieces: Vec<Piece>,
    pub marks: bool,
}

pub(super) struct Scenery {
    whole: Rect,
    is_stacked: bool,
    ground: Vec<Piece>,
    tiles: Vec<Piece>,
    /// Whether the tiles show the walls, so that those need only a line round them.
    tiles_suffice: bool,
    /// None in a world with heights, and on a map with too many.
    pub walls: Option<Walls>,
    floor: Vec<Piece>,
    pub obstacles: Vec<Solid>,
    /// In a world with heights, the holes in its lowest floors, which are kiosks and pillars.
    pub rooms_within: Vec<Solid>,
}

impl Scenery {
    /// Also gives the atlas of the tiles' pictures.
    pub fn new(simulation: &Simulation) -> (Self, wgpu::TextureView) {
        let (scenario, grid) = (&simulation.scenario, simulation.state.grid());
        let (tiles, is_stacked) = (Tiles::read(&simulation.gpu, scenario), grid.stack.is_some());
        let usual = (!tiles.pieces.is_empty()).then_some(WallLook::Stone);
        let walls = if is_stacked { None } else { Walls::of(scenario, grid, usual) };
        let mut scenery = Self {
            whole: Rect { min: Vec2::ZERO, max: grid.size },
            is_stacked,
            ground: ground(simulation),
            tiles_suffice: !tiles.pieces.is_empty() && !tiles.has_gaps,
            tiles: tiles.pieces,
            floor: walls.iter().flat_map(|walls| trapezoids(&walls.edges)).map(Piece::clear).collect(),
            walls,
            obstacles: Vec::new(),
            rooms_within: rooms_within(grid, scenario.world.looks.walls),
        };
        scenery.follow_obstacles(simulation);
        (scenery, tiles.atlas)
    }

    /// Whether it is all one colour.
    pub fn is_bare(&self) -> bool {
        self.is_stacked && self.ground.len() + self.tiles.len() + self.obstacles.len() + self.rooms_within.len() == 1
    }

    /// Catches up with obstacles, and with spots that have come or gone.
    pub fn follow_map(&mut self, simulation: &Simulation) {
        let may_change = |place: &Place| place.area().is_none() && (place.starts_built.is_some() || place.spare > 0);
        if simulation.scenario.places.iter().any(|place| place.looks.ground.is_some() && may_change(place)) {
            self.ground = ground(simulation);
        }
        self.follow_obstacles(simulation);
    }

    fn follow_obstacles(&mut self, Simulation { scenario, state, .. }: &Simulation) {
        let places = scenario.places.iter().filter(|place| place.is_obstacle());
        let given =
            Vec::from_iter(places.filter_map(|it| Some((scenario.world.obstacle_of(it.area()?), it.looks.walls?))));
        let solid = |obstacle: &Obstacle| {
            let look = given.iter().find(|given| given.0 == *obstacle).map(|given| given.1);
            let style = look.map_or(palette::OBSTACLE, |look| palette::of_wall(look, 1));
            Solid { edges: footprint(obstacle, state.grid()), style: Style { colour: style.slope_colour, ..style } }
        };
        self.obstacles = state.grid().obstacles().map(solid).collect();
    }

    /// What there is to paint in a window. A solid view casts its own shadows.
    pub fn coats(&self, window: Rect, has_shadows: bool) -> Vec<Coat> {
        let mut coats = Vec::new();
        let mut add = |marks, pieces: &mut dyn Iterator<Item = Piece>| {
            coats.push(Coat { marks, pieces: pieces.filter(|piece| piece.touches(&window)).collect() });
        };
        let near = |side: &&Side| {
            Rect::around([side.edge.from, side.edge.to]).grown(2.0 * side.style.slope + 2.0).overlaps(&window)
        };
        let sides = Vec::from_iter(self.walls.iter().flat_map(|walls| &walls.sides).filter(near));
        let walls = self.walls.as_ref().filter(|_| sides.len() <= MOST_SIDES_IN_VIEW);
        let (under, over) = if self.tiles_suffice { (&[][..], &self.tiles[..]) } else { (&self.tiles[..], &[][..]) };

        add(false, &mut self.ground[..1].iter().chain(under).chain(&self.ground[1..]).copied());
        if let Some(walls) = walls {
            let shadows = sides.iter().filter_map(|side| Piece::shadow(side.edge, side.style.shadow));
            add(false, &mut shadows.filter(|_| has_shadows));
            add(false, &mut walls.tops.iter().map(|(corners, style)| Piece::fill(*corners, style.top())));
            add(true, &mut self.floor.iter().copied());
            add(false, &mut sides.iter().map(|side| Piece::slope(side.edge, side.turns, &side.style)));
        } else if !self.is_stacked {
            add(true, &mut [Piece::wall_cells(self.whole, palette::of_wall(WallLook::Building, 0).colour)].into_iter());
        }
        // All that follows is in front of the roofs.
        add(false, &mut over.iter().map(|piece| piece.in_front()));
        let opacity = if self.tiles_suffice { 110 } else { 230 };
        let line = |side: &&Side| Piece::line(side.edge, 8, side.style.line(), opacity).in_front();
        add(false, &mut sides.iter().filter(|_| walls.is_some()).map(line));
        let solids = || self.obstacles.iter().chain(&self.rooms_within);
        let edges = || {
            solids().flat_map(|solid| solid.edges.iter().map(|it| (Edge { from: it.to, to: it.from }, &solid.style)))
        };
        let shadows = edges().filter_map(|(edge, style)| Piece::shadow(edge, style.shadow));
        add(false, &mut shadows.filter(|_| has_shadows).map(Piece::in_front));
        let top = |solid: &Solid| {
            let paint = (solid.style.colour, solid.style.pattern);
            trapezoids(&solid.edges).into_iter().map(move |corners| Piece::fill(corners, paint).in_front())
        };
        add(true, &mut solids().flat_map(top));
        add(false, &mut edges().map(|(edge, style)| Piece::line(edge, 8, style.line(), 230).in_front()));
        coats
    }
}

/// The whole ground, and then the ways of the map and the places that have a look.
fn ground(Simulation { scenario, state, .. }: &Simulation) -> Vec<Piece> {
    /// In centimetres, on both sides of an area's border.
    const KERB: u8 = 24;
    let (world, grid) = (&scenario.world, state.grid());
    let rings = world.objects.iter().filter(|it| it.name == WAYS && grid.stack.is_none()).flat_map(|way| &way.figure);
    let edges_of = |figure: &Figure| Edge::around(&Vec::from_iter(figure.points().iter().map(|point| point.as_vec2())));
    let ways =
        Some(Vec::from_iter(rings.flat_map(edges_of))).filter(|it| contours::can_be_swept(it)).unwrap_or_default();
    let usual = world.looks.ground.unwrap_or(if ways.is_empty() { GroundLook::Paving } else { GroundLook::Lawn });
    let mut pieces = vec![Piece::fill(Rect { min: Vec2::ZERO, max: grid.size }.corners(), palette::of_ground(usual))];

    let mut lay = |look: GroundLook, outlines: &[Vec<Edge>], discs: &[(Vec2, f32)]| {
        let paint = palette::of_ground(look);
        let (kerb, half) = (mix(paint.0, INK, 0.22), f32::from(KERB) / 200.0);
        // All kerbs go under all fills, so that areas with one look join up.
        pieces.extend(outlines.iter().flatten().map(|&edge| Piece::line(edge, KERB, kerb, u8::MAX)));
        pieces.extend(discs.iter().map(|&(centre, radius)| Piece::disc(centre, radius + half, (kerb, paint.1))));
        pieces.extend(outlines.iter().flat_map(|edges| trapezoids(edges)).map(|corners| Piece::fill(corners, paint)));
        pieces.extend(discs.iter().map(|&(centre, radius)| Piece::disc(centre, radius, paint)));
    };
    lay(GroundLook::Paving, &[ways], &[]);
    let look_of = |(index, place): (usize, &Place)| Some((index, place.ground_look()?));
    let places = Vec::from_iter(scenario.places.iter().enumerate().filter_map(look_of));
    for alike in places.chunk_by(|a, b| a.1 == b.1) {
        let (mut outlines, mut discs) = (Vec::new(), Vec::new());
        for &(index, _) in alike {
            let place = &scenario.places[index];
            match place.area().map(|area| (area, &area.form)) {
                Some((area, &Form::Circle { centre, radius })) if area.storey.is_none() => discs.push((centre, radius)),
                Some((area, _)) => outlines.push(world.obstacle_of(area).edges),
                None => discs.extend(state.spots_of(index).map(|spot| (spot, place.radius))),
            }
        }
        lay(alike[0].1, &outlines, &discs);
    }
    pieces
}

/// The outline of what an obstacle blocks. On a map of cells, that is every cell that it lies in.
fn footprint(obstacle: &Obstacle, grid: &Grid) -> Vec<Edge> {
    if grid.outline.is_some() {
        return obstacle.edges.clone();
    }
    let patch = grid.patch_under(obstacle);
    let is_free = |cell| !grid.is_wall(cell) || grid.index(cell).is_none_or(|index| grid.is_lasting_wall(index));
    if patch.size().min_element() < 1 {
        return Vec::new();
    }
    // The floor of this small map is the obstacle.
    let edges = Grid::new(patch.size(), grid.cell, patch.iter().map(is_free).collect()).edges();
    edges.iter().map(|edge| edge.moved(patch.first.as_vec2() * grid.cell)).collect()
}

fn rooms_within(grid: &Grid, look: Option<WallLook>) -> Vec<Solid> {
    let Some(stack) = &grid.stack else { return Vec::new() };
    let is_on_lowest_floor = |edge: Edge| {
        let cell = grid.cell_at(edge.from.midpoint(edge.to) + edge.along().normalize().perp() * stack.cell);
        let is_lowest =
            |floor: usize| !stack.floors[floor].is_mesh && stack.floors[floor].elevation <= stack.heights[0] + 0.01;
        grid.is_of_floor(cell) && matches!(stack.role_at(cell), Role::Floor { floor, .. } if is_lowest(floor))
    };
    let solid = |mut ring: Vec<Vec2>| {
        let style = palette::of_wall(look.unwrap_or(WallLook::Building), walls::variety_of(&ring));
        ring.reverse();
        Solid { edges: contours::sides(&ring).collect(), style: Style { colour: style.slope_colour, ..style } }
    };
    let edges = Vec::from_iter(grid.edges().into_iter().filter(|&edge| is_on_lowest_floor(edge)));
    let starts = std::collections::HashSet::<_>::from_iter(edges.iter().map(|it| [it.from, it.to].map(bits)));
    // A hole that a link takes is left open: one of its sides is missing here.
    let is_closed = |ring: &Vec<Vec2>| contours::sides(ring).all(|it| starts.contains(&[it.from, it.to].map(bits)));
    let rings = contours::rings(&edges).into_iter();
    rings.filter(|ring| walls::twice_the_area(ring) < 0.0 && is_closed(ring)).map(solid).collect()
}

fn bits(point: Vec2) -> [u32; 2] {
    point.to_array().map(f32::to_bits)
}
