//! Lists what is drawn on the ground: places, doors, queue lines, seats, counting lines and the links between waypoints.

use glam::Vec2;

use super::{Camera, scale::Colour};
use crate::{
    error::Result,
    layout::constants::NONE,
    scenario::{Place, World},
    sim::Simulation,
    world::{Area, Form, Grid},
};

/// The most marks in one frame.
pub(super) const MOST_MARKS: usize = 16_384;

/// A colour, and the opacity of the fill.
type Paint = (Colour, u8);
const PLACE: Paint = ([232, 226, 210], 13);
const EXIT: Paint = ([110, 230, 160], 56);
const THRESHOLD: Paint = ([226, 190, 140], 30);
const OPEN_DOOR: Paint = ([196, 146, 92], 255);
const SHUT_DOOR: Paint = ([226, 96, 62], 255);
const POST: Paint = ([214, 200, 168], 255);
const LANE: Paint = ([20, 21, 28], 40);
const ROPE: Paint = ([196, 84, 84], 220);
const COUNTER: Paint = ([206, 176, 128], 255);
const SEAT: Paint = ([158, 118, 82], 255);
const LINK: Paint = ([190, 200, 225], 0);
const THING: Paint = ([235, 225, 190], 200);
const LINE: Paint = ([250, 215, 110], 110);

/// A rectangle with round corners, in pixels: the vertex of `shaders/render/marks.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Mark {
    centre: Vec2,
    /// The direction of its width.
    axis: Vec2,
    half: Vec2,
    rounding: f32,
    opacity: f32,
    colour: Colour,
    fill: u8,
    icon: u32,
    /// In metres.
    height: f32,
}

impl Mark {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 5] =
        wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Unorm8x4, 3 => Uint32, 4 => Float32];

    fn painted((colour, fill): Paint) -> Self {
        Self { axis: Vec2::X, opacity: 1.0, colour, fill, icon: NONE, ..bytemuck::Zeroable::zeroed() }
    }
}

struct Marks<'a> {
    world: &'a World,
    camera: Camera,
    size: Vec2,
    all: Vec<Mark>,
}

impl Marks<'_> {
    /// `centre` and `half` are in metres. A mark is drawn at least two pixels thick.
    fn add(&mut self, centre: Vec2, half: Vec2, model: Mark) {
        let (offset, seen) = (
            (centre - self.camera.centre.truncate()) / self.camera.pixel,
            self.camera.project(centre.extend(model.height)),
        );
        let half = (half / self.camera.pixel).max(Vec2::ONE);
        if seen.abs().cmplt(self.size / 2.0 + half.length()).all()
            && model.height < self.camera.orbit.cut
            && self.all.len() < MOST_MARKS
        {
            self.all.push(Mark { centre: offset + self.size / 2.0, half, ..model });
        }
    }

    fn add_circle(&mut self, centre: Vec2, radius: f32, model: Mark) {
        self.add(centre, Vec2::splat(radius), Mark { rounding: radius / self.camera.pixel, ..model });
    }

    /// `position` is on the map.
    fn add_spot(&mut self, position: Vec2, radius: f32, model: Mark) {
        let point = self.world.in_plan(position);
        self.add_circle(point.truncate(), radius, Mark { height: point.z, ..model });
    }

    /// The model, on the ground of an area.
    fn on(&self, area: &Area, model: Mark) -> Mark {
        Mark { height: self.world.height_on(area.storey.as_ref(), area.anchor()), ..model }
    }

    fn add_line(&mut self, from: Vec2, to: Vec2, model: Mark) {
        let along = Mark { axis: (to - from).normalize(), icon: NONE, ..model };
        self.add(from.midpoint(to), Vec2::X * from.distance(to) / 2.0, along);
    }

    /// A chevron in the middle of an area. `forward` is of unit length.
    fn add_arrow(&mut self, area: &Area, forward: Vec2) {
        let length = forward * ((area.bounds.max - area.bounds.min).min_element() / 4.0).clamp(0.15, 1.5);
        for side in [-1.0, 1.0] {
            let tail = area.anchor() - 0.5 * length + side * length.perp();
            self.add_line(tail, area.anchor() + 0.5 * length, self.on(area, Mark::painted(LINE)));
        }
    }

    fn add_area(&mut self, area: &Area, model: Mark) {
        let model = self.on(area, model);
        match &area.form {
            Form::Rect => self.add(area.bounds.middle(), (area.bounds.max - area.bounds.min) / 2.0, model),
            Form::Circle { centre, radius } => self.add_circle(*centre, *radius, model),
            Form::Polygon(edges) => {
                edges.iter().for_each(|edge| self.add_line(edge.from, edge.to, model));
                self.add_icon(area, model);
            }
        }
    }

    fn add_icon(&mut self, area: &Area, model: Mark) {
        if model.icon != NONE {
            let radius = (area.bounds.max - area.bounds.min).min_element().min(6.0) / 4.0;
            self.add_circle(area.anchor(), radius, self.on(area, model));
        }
    }

    /// A line that is `width` metres wide.
    fn add_bar(&mut self, from: Vec2, to: Vec2, width: f32, model: Mark) {
        let along = Mark { axis: (to - from).normalize_or(Vec2::X), ..model };
        self.add(from.midpoint(to), Vec2::new(from.distance(to), width) / 2.0, along);
    }

    /// A door as on an architect's plan: two posts, and two leaves that meet when it is shut and swing aside when open.
    fn add_door(&mut self, area: &Area, is_open: bool, grid: &Grid) {
        let (middle, half) = (area.bounds.middle(), (area.bounds.max - area.bounds.min) / 2.0);
        // It spans the way between walls, or else its own length.
        let rank = |axis: &Vec2| {
            let jambs = [-1.0, 1.0].map(|way| grid.cell_at(middle + way * axis * (half + 0.5 * grid.cell)));
            (grid.stack.is_none() && jambs.iter().all(|&cell| grid.is_wall(cell)), half.dot(*axis))
        };
        let axis = if rank(&Vec2::Y) > rank(&Vec2::X) { Vec2::Y } else { Vec2::X };
        let (span, depth) = (half.dot(axis), half.dot(axis.perp().abs()));
        let thickness = (0.12 * span).clamp(0.1, 0.5).min(2.0 * depth);
        let [threshold, open, shut, post] =
            [THRESHOLD, OPEN_DOOR, SHUT_DOOR, POST].map(|it| self.on(area, Mark::painted(it)));
        self.add_area(area, if is_open { threshold } else { Mark { fill: 120, ..shut } });
        for way in [-axis, axis].into_iter().filter(|_| !matches!(area.form, Form::Polygon(_))) {
            let hinge = middle + way * span;
            match is_open {
                true => self.add_bar(hinge, hinge + (0.95 * axis.perp() - 0.3 * way) * span.min(2.0), thickness, open),
                false => self.add_bar(hinge, middle, (2.0 * thickness).min(2.0 * depth), shut),
            }
            self.add(hinge, Vec2::splat(thickness), post);
        }
    }

    /// A stall at each spot that has a queue. Those with a drawn line show from as far as that does.
    fn add_counters(&mut self, place: &Place, spots: impl Iterator<Item = Vec2>, icon: u32) {
        let (pixel, half) = (self.camera.pixel, (0.6 * place.radius).clamp(0.4, 1.2));
        let opacity = (half / pixel - if place.service.lines.is_empty() { 3.0 } else { 0.6 }).min(1.0);
        for spot in spots.take_while(|_| opacity > 0.0) {
            let point = self.world.in_plan(spot);
            let model = Mark { opacity, icon, height: point.z, rounding: 0.12 / pixel, ..Mark::painted(COUNTER) };
            self.add(point.truncate(), Vec2::splat(half), model);
        }
    }

    /// A place's seats, and its queue lines as lanes between ropes. They fade out from afar.
    fn add_furniture(&mut self, place: &Place) {
        /// In metres: from a line to its ropes, and between two posts.
        const ASIDE: f32 = 0.45;
        const SPAN: f32 = 2.0;
        let (world, pixels) = (self.world, ASIDE / self.camera.pixel);
        let opacity = (pixels - 0.6).min(1.0);
        for &seat in place.service.seats.iter().flat_map(|seats| &seats.points).filter(|_| opacity > 0.0) {
            let point = world.in_plan(seat);
            let model = Mark { opacity, height: point.z, rounding: 0.15 * pixels, ..Mark::painted(SEAT) };
            self.add(point.truncate(), Vec2::splat(0.24), model);
        }
        for line in place.service.lines.iter().filter(|_| opacity > 0.0) {
            let mut points = Vec::from_iter(line.points.iter().map(|&point| world.in_plan(point)));
            points.dedup();
            let way = |n: usize| (points[n + 1] - points[n]).truncate().normalize_or_zero();
            // From a corner of the line to that of a rope, which is mitred.
            let mitre = |n: usize| {
                let (before, after) = (way(n.max(1) - 1), way(n.min(points.len() - 2)));
                (before + after).perp() * ASIDE / (1.0 + before.dot(after)).max(0.5)
            };
            for n in 0..points.len().saturating_sub(1) {
                let [lane, rope, post] =
                    [LANE, ROPE, POST].map(|it| Mark { opacity, height: points[n].z, ..Mark::painted(it) });
                self.add_bar(points[n].truncate(), points[n + 1].truncate(), 2.0 * ASIDE, lane);
                for side in [-1.0, 1.0] {
                    let [from, to] = [n, n + 1].map(|n| points[n].truncate() + side * mitre(n));
                    self.add_bar(from, to, 0.04, Mark { opacity: opacity * (pixels / 8.0).clamp(0.5, 1.0), ..rope });
                    let spans = (from.distance(to) / SPAN).round().max(1.0);
                    for step in (0..=spans as u32).filter(|_| pixels > 2.0) {
                        self.add_circle(from.lerp(to, step as f32 / spans), 0.07, post);
                    }
                }
            }
        }
    }
}

/// The areas and lines in view, and those spots in view that anyone goes to and that are large enough to see.
pub(super) fn in_view(simulation: &Simulation, camera: Camera, size: Vec2, open: &[bool]) -> Result<Vec<Mark>> {
    /// The radii in pixels at which a spot starts to fade in, and at which it is fully shown.
    const APPEARS: [f32; 2] = [5.0, 10.0];
    /// A place with more spots than this has them drawn fainter.
    const MANY_SPOTS: u32 = 24;
    let (scenario, state) = (&simulation.scenario, &simulation.state);
    let mut marks = Marks { world: &scenario.world, camera, size, all: Vec::new() };
    for line in &scenario.lines {
        let height = scenario.world.height_on(line.storey.as_ref(), line.from.midpoint(line.to));
        marks.add_line(line.from, line.to, Mark { height, ..Mark::painted(LINE) });
    }
    for ends in scenario.waypoints.iter().flat_map(|waypoints| waypoints.graph.segments()) {
        let ([from, to], height) =
            (ends.map(|end| scenario.world.in_plan(end).truncate()), scenario.world.in_plan(ends[0]).z);
        let gap = (to - from).normalize_or_zero() * scenario.places[0].radius;
        if from.distance(to) > 2.0 * scenario.places[0].radius {
            marks.add_line(from + gap, to - gap, Mark { height, ..Mark::painted(LINK) });
        }
    }
    for (index, place) in scenario.places.iter().enumerate() {
        let action =
            scenario.actions.iter().position(|action| action.target.places(action.groups, scenario).contains(&index));
        let paint = if place.exit { EXIT } else { PLACE };
        marks.add_furniture(place);
        let model = Mark { icon: action.map_or(NONE, |action| action as u32), ..Mark::painted(paint) };
        let opacity = ((place.radius / camera.pixel - APPEARS[0]) / (APPEARS[1] - APPEARS[0])).min(1.0);
        if let Some(area) = place.area() {
            let is_in_scenery = place.ground_look().is_some() || place.looks.walls.is_some();
            match place.door {
                Some(door) => marks.add_door(area, open[door.number], state.grid()),
                None if place.exit => marks.add_area(area, model),
                None if is_in_scenery => marks.add_icon(area, Mark { fill: 0, ..model }),
                None => marks.add_area(area, Mark { opacity: if action.is_some() { 1.0 } else { 0.3 }, ..model }),
            }
            place.one_way.iter().for_each(|&forward| marks.add_arrow(area, forward));
        } else if scenario.waypoints.is_some() && (index == 0 || place.exit) {
            let model = if place.exit { Mark::painted(EXIT) } else { Mark::painted(PLACE) };
            let radius = place.radius.max(scenario.places[0].radius);
            state.spots_of(index).for_each(|spot| marks.add_spot(spot, radius, model));
        } else if action.is_some() && opacity > 0.0 {
            let fill = if place.ground_look().is_some() { 0 } else { model.fill };
            let opacity = opacity * if place.spots() > MANY_SPOTS { 0.6 } else { 1.0 };
            state.spots_of(index).for_each(|spot| marks.add_spot(spot, place.radius, Mark { opacity, fill, ..model }));
        }
        if place.queue > 0 {
            marks.add_counters(place, state.spots_of(index), model.icon);
        }
    }
    /// In metres.
    const THING_RADIUS: f32 = 0.12;
    let pieces = simulation.things(camera.copy)?.concat();
    pieces.into_iter().for_each(|piece| marks.add_spot(piece, THING_RADIUS, Mark::painted(THING)));
    Ok(marks.all)
}
