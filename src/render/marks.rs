//! Lists what is drawn on the ground: places, doors, counting lines and the links between waypoints.

use glam::Vec2;

use super::{Camera, scale::Colour};
use crate::{
    error::Result,
    layout::constants::NONE,
    scenario::World,
    sim::Simulation,
    world::{Area, Form},
};

/// The most marks in one frame.
pub(super) const MOST_MARKS: usize = 16_384;

/// A colour, and the opacity of the fill.
type Paint = (Colour, u8);
const PLACE: Paint = ([204, 217, 242], 13);
const OPEN_DOOR: Paint = ([120, 220, 170], 40);
const SHUT_DOOR: Paint = ([240, 110, 70], 230);
const LINK: Paint = ([150, 170, 215], 0);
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
                if model.icon != NONE {
                    self.add_circle(
                        area.anchor(),
                        (area.bounds.max - area.bounds.min).min_element().min(6.0) / 4.0,
                        model,
                    );
                }
            }
        }
    }
}

/// The areas and lines in view, and those spots in view that anyone goes to and that are large enough to see.
pub(super) fn in_view(simulation: &Simulation, camera: Camera, size: Vec2) -> Result<Vec<Mark>> {
    /// The radii in pixels at which a spot starts to fade in, and at which it is fully shown.
    const APPEARS: [f32; 2] = [5.0, 10.0];
    let (scenario, state) = (&simulation.scenario, &simulation.state);
    let (mut marks, open) =
        (Marks { world: &scenario.world, camera, size, all: Vec::new() }, simulation.open_doors(camera.copy)?);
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
        let paint = place.door.map_or(PLACE, |door| if open[door.number] { OPEN_DOOR } else { SHUT_DOOR });
        let model = Mark { icon: action.map_or(NONE, |action| action as u32), ..Mark::painted(paint) };
        let opacity = ((place.radius / camera.pixel - APPEARS[0]) / (APPEARS[1] - APPEARS[0])).min(1.0);
        if let Some(area) = place.area() {
            let matters = action.is_some() || place.door.is_some() || place.speed != 1.0 || place.cost.is_some();
            marks.add_area(area, Mark { opacity: if matters { 1.0 } else { 0.35 }, ..model });
            place.one_way.iter().for_each(|&forward| marks.add_arrow(area, forward));
        } else if scenario.waypoints.is_some() && (index == 0 || place.exit) {
            let model = if place.exit { Mark::painted(OPEN_DOOR) } else { Mark::painted(PLACE) };
            let radius = place.radius.max(scenario.places[0].radius);
            state.spots_of(index).for_each(|spot| marks.add_spot(spot, radius, model));
        } else if action.is_some() && opacity > 0.0 {
            state.spots_of(index).for_each(|spot| marks.add_spot(spot, place.radius, Mark { opacity, ..model }));
        }
    }
    /// In metres.
    const THING_RADIUS: f32 = 0.12;
    let pieces = simulation.things(camera.copy)?.concat();
    pieces.into_iter().for_each(|piece| marks.add_spot(piece, THING_RADIUS, Mark::painted(THING)));
    Ok(marks.all)
}
