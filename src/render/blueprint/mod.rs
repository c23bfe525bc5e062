//! Draws a level as it was read, with no GPU: its floors, walls and links, what is sealed off, its places and its coordinates.

mod panels;
mod stations;

use glam::{UVec2, Vec2, vec2};

use panels::Panels;

use super::{
    canvas::{Canvas, Style, text_width},
    scale::{Colour, mix, round_below, swatch},
    sheet::*,
};
use crate::{
    error::Result,
    scenario::{Line, Place, Scenario, Shape, Waypoints, World},
    setup::{self, Fixtures, Setup},
    text::thousands,
    world::{
        Area, Form, Grid, Rect,
        maps::Figure,
        polygons::{Edge, encloses},
        regions::Regions,
        stack::{End, Link, LinkKind, Pick},
    },
};

const FLOOR: Colour = [236, 236, 230];
const WALL: Colour = [58, 62, 76];
const SEALED: Colour = [226, 176, 160];
const OBJECT: Colour = [130, 134, 148];
const LINK: Colour = [70, 130, 200];
const LINE: Colour = [190, 130, 0];
/// The height of a row of the key.
const ROW: f32 = 26.0;
/// Room for the coordinates, at the left and at the top.
const GUTTER: Vec2 = vec2(84.0, 44.0);

struct Blueprint {
    canvas: Canvas,
    /// Where each panel is on the canvas, and the one that is being drawn on.
    panes: Vec<Rect>,
    pane: Rect,
    /// The metres in a pixel.
    pixel: f32,
    /// Drawn last, so that nothing covers them. Each has its pane.
    labels: Vec<(Vec2, String, Rect)>,
}

/// Draws the map even if a place is faulty, so that it can show the fault. Scattered spots and queues need the `setup`.
pub(crate) fn blueprint(scenario: &Scenario, setup: Option<&Setup>) -> Result<Canvas> {
    let (world, mut grid) = (&scenario.world, setup::ground(scenario)?);
    Fixtures::first_obstacles(scenario).iter().for_each(|(&key, obstacle)| _ = grid.put_up(key, obstacle));
    let (panels, regions) = (Panels::of(world), Regions::new(&grid));
    let mut print = Blueprint::new(
        world.plan_size(),
        panels.all.len(),
        world.stack().map(|it| it.links.len() + scenario.places.len()),
    );

    for (n, panel) in panels.all.iter().enumerate() {
        print.turn_to(n).draw_ground(&grid, &regions, |point| panels.position(n, point));
        print.draw_axes(scenario);
        print.canvas.text(print.pane.min - vec2(0.0, GUTTER.y - 6.0), &panel.title, HEADING);
    }
    for (number, link) in numbered_links(world) {
        for end in &link.ends {
            let shift = world.stack().map(|stack| stack.shift_of(end.sheet)).unwrap_or_default();
            print.turn_to(panels.showing(end.middle() + 0.4 * end.outward + shift)).draw_link(number, link, end);
        }
    }
    // A neighbourhood has hundreds of `homes`, whose labels would hide it.
    const MOST_LABELS_ALIKE: u32 = 4;
    let mut labels = std::collections::HashMap::<&str, u32>::new();
    for object in world.objects.iter().filter(|object| scenario.places.iter().all(|place| place.name != object.name)) {
        for figure in object.figure.iter().filter(|figure| !figure.points().is_empty()) {
            let middle = Rect::around(figure.points().iter().map(|point| point.as_vec2())).middle();
            print.turn_to(panels.picked(middle, Pick { floor: object.floor, elevation: object.elevation }));
            let alike = labels.entry(&object.name).or_default();
            *alike += 1;
            print.draw_object((*alike <= MOST_LABELS_ALIKE).then_some(&object.name), figure);
        }
    }
    if let Some(waypoints) = &scenario.waypoints {
        print.turn_to(panels.showing(waypoints.graph.points[0])).draw_waypoints(world, waypoints);
    }
    for (n, place) in scenario.places.iter().enumerate() {
        let positions = match &place.shape {
            Shape::Area(area) => {
                print.turn_to(panels.on(area.anchor(), area.storey.as_ref())).draw_area(&place.name, area, ink(n));
                place.one_way.iter().for_each(|&forward| print.draw_arrow(area.anchor(), forward, ink(n)));
                continue;
            }
            Shape::Listed(listed) => Vec::from_iter(listed.iter().map(|spot| spot.0)),
            Shape::Scattered { .. } => setup
                .iter()
                .flat_map(|setup| &setup.spots().of(n)[..place.given_spots() as usize])
                .map(|it| it.position)
                .collect(),
        };
        for &position in &positions {
            print.turn_to(panels.showing(position)).draw_spot(
                world.in_plan(position).truncate(),
                positions.len(),
                ink(n),
            );
        }
    }
    print.draw_stations(scenario, &panels, setup);
    for line in &scenario.lines {
        print.turn_to(panels.on(line.from.midpoint(line.to), line.storey.as_ref())).draw_line(line);
    }
    print.write_labels();
    print.write_key(scenario, &grid);
    Ok(print.canvas)
}

impl Blueprint {
    /// Lays out so many panels of a plan of this size, in as many columns as makes them largest.
    /// A world with heights has titles over its panels, and gives the number of `links_and_places` to make room for.
    fn new(plan: Vec2, panels: usize, links_and_places: Option<usize>) -> Self {
        let gutter = GUTTER + Vec2::Y * links_and_places.map_or(0.0, |_| 30.0);
        let least_height = (360.0 + ROW * links_and_places.unwrap_or(0).min(100) as f32).max(640.0);
        // The sheet grows with many panels, so that each can still be read.
        let room = vec2(1500.0, HEIGHT) * (panels as f32 / 3.0).sqrt().clamp(1.0, 4.0);
        let pixel_with = |columns: usize| {
            let each = (room - MARGIN) / vec2(columns as f32, panels.div_ceil(columns) as f32) - gutter;
            (plan / each.max(Vec2::ONE)).max_element()
        };
        let columns = (1..=panels).min_by_key(|&columns| pixel_with(columns).to_bits()).unwrap_or(1);
        let (pixel, size) = (pixel_with(columns), plan / pixel_with(columns));
        let corner = |n: usize| gutter + vec2((n % columns) as f32, (n / columns) as f32) * (size + gutter).round();
        let panes = Vec::from_iter((0..panels).map(|n| Rect { min: corner(n), max: corner(n) + size }));
        let far = panes.iter().fold(Vec2::ZERO, |far, pane| far.max(pane.max)) + MARGIN;
        let canvas = Canvas::new(UVec2::new((far.x + SIDEBAR) as u32, far.y.max(least_height) as u32), BACKGROUND, 1.0);
        Self { canvas, pane: panes[0], panes, pixel, labels: Vec::new() }
    }

    fn turn_to(&mut self, panel: usize) -> &mut Self {
        self.pane = self.panes[panel];
        self
    }

    /// What lies off the map is drawn at its edge.
    fn on_canvas(&self, point: Vec2) -> Vec2 {
        self.pane.nearest(self.pane.min + point / self.pixel)
    }

    /// `position` gives the position on the map that the panel shows at a point of the plan. A mesh is darker lower down.
    fn draw_ground(&mut self, grid: &Grid, regions: &Regions, position: impl Fn(Vec2) -> Option<Vec2>) {
        let (pixel, size) = (self.pixel, self.pane.max - self.pane.min);
        let heights = grid.stack.as_ref().filter(|it| !it.triangles.is_empty()).map_or([0.0; 2], |it| it.heights);
        self.canvas.shade(self.pane.min, size, |share| {
            let Some(point) = position(pixel / 2.0 + share * (size * pixel - pixel).max(Vec2::ZERO)) else {
                return WALL;
            };
            let is_sealed = regions.island_at(grid, point).is_some_and(|island| Some(island) != regions.mainland);
            let depth = ((heights[1] - grid.locate(point).z) / (heights[1] - heights[0]).max(1.0)).clamp(0.0, 1.0);
            let floor =
                mix(if is_sealed { SEALED } else { FLOOR }, WALL, 0.35 * depth * f32::from(heights != [0.0; 2]));
            mix(floor, WALL, wall_cover(grid, point, pixel))
        });
    }

    /// Draws a link on the floor of one of its ends. An arrow shows the way onto it, or off one that leads only here.
    fn draw_link(&mut self, number: usize, link: &Link, end: &End) {
        let corners =
            link.footprint.unwrap_or_else(|| if link.kind == LinkKind::Lift { link.car() } else { [end.middle(); 4] });
        let (bounds, sides, pane, pixel) = (Rect::around(corners), Edge::around(&corners), self.pane, self.pixel);
        let cover = |at: Vec2| f32::from(encloses(&sides, (at - pane.min) * pixel));
        self.canvas.tint([bounds.min, bounds.max].map(|corner| self.on_canvas(corner)), LINK, cover);
        self.draw_path(&end.line, mix(LINK, BACKGROUND, 0.6));
        let leads_here = matches!(link.kind, LinkKind::Escalator | LinkKind::Jump) && *end == link.ends[1];
        let way = if leads_here { end.outward } else { -end.outward };
        self.draw_arrow(end.middle() - 12.0 * pixel * end.outward, way, BRIGHT);
        self.labels.push((self.on_canvas(end.middle() + 12.0 * pixel * end.outward), number.to_string(), pane));
    }

    fn draw_axes(&mut self, scenario: &Scenario) {
        let (step, world) = (f64::from(round_below(220.0 * self.pixel)), &scenario.world);
        for (axis, outward, align) in [(0, vec2(0.0, -1.0), 0.5), (1, vec2(-1.0, 0.0), 1.0)] {
            let [first, last] = [world.bounds()[axis], world.bounds()[axis + 2]].map(|end| end / step);
            for value in (first.ceil() as i64..=last.floor() as i64).map(|n| n as f64 * step) {
                let at = self.on_canvas(Vec2::AXES[axis] * (value - world.origin[axis]) as f32);
                self.canvas.stroke(at, at + 6.0 * outward, 1.0, NOTE.colour);
                let text = format!("{}", (value * 1e3).round() / 1e3);
                self.canvas.text(at + 11.0 * outward + vec2(0.0, 5.0 * axis as f32), &text, Style { align, ..NOTE });
            }
        }
    }

    fn draw_area(&mut self, name: &str, area: &Area, colour: Colour) {
        let (pixel, corner, corners) =
            (self.pixel, self.pane.min, [area.bounds.min, area.bounds.max].map(|corner| self.on_canvas(corner)));
        // Tint a large area faintly, or it would hide what is wall and what is sealed off.
        let strength = (30.0 / (corners[1] - corners[0]).min_element()).clamp(0.06, 0.35);
        self.canvas.tint(corners, colour, |at| if area.contains((at - corner) * pixel) { strength } else { 0.0 });
        let Rect { min, max } = area.bounds;
        match &area.form {
            Form::Rect => self.draw_path(&[min, min.with_x(max.x), max, min.with_y(max.y), min], colour),
            Form::Circle { centre, radius } => {
                let corner = |degrees: u16| centre + Vec2::from_angle(f32::from(degrees).to_radians()) * radius;
                self.draw_path(&Vec::from_iter((0..=360).step_by(3).map(corner)), colour);
            }
            Form::Polygon(edges) => edges.iter().for_each(|edge| self.draw_path(&[edge.from, edge.to], colour)),
        }
        self.label(name, area.anchor(), area.bounds);
    }

    fn draw_path(&mut self, points: &[Vec2], colour: Colour) {
        for ends in points.windows(2) {
            self.canvas.stroke(self.on_canvas(ends[0]), self.on_canvas(ends[1]), 2.0, colour);
        }
    }

    /// One of so many spots, which are smaller the more there are.
    fn draw_spot(&mut self, spot: Vec2, count: usize, colour: Colour) {
        let at = self.on_canvas(spot);
        self.canvas.stroke(at, at, (90.0 / (count as f32).sqrt()).clamp(2.0, 10.0), colour);
    }

    fn draw_object(&mut self, label: Option<&str>, figure: &Figure) {
        let mut points = Vec::from_iter(figure.points().iter().map(|point| point.as_vec2()));
        if let [only] = points[..] {
            self.draw_spot(only, 1, OBJECT);
        }
        points.extend(matches!(figure, Figure::Ring(_)).then_some(points[0]));
        self.draw_path(&points, OBJECT);
        let bounds = Rect::around(points);
        label.into_iter().for_each(|label| self.label(label, bounds.middle(), bounds));
    }

    /// Draws the links between waypoints, and the waypoints' numbers.
    fn draw_waypoints(&mut self, world: &World, Waypoints { graph, numbers }: &Waypoints) {
        let in_plan = |position: Vec2| world.in_plan(position).truncate();
        graph.segments().for_each(|ends| self.draw_path(&ends.map(in_plan), ink(0)));
        for (at, number) in graph.points.iter().copied().map(in_plan).zip(numbers) {
            self.label(&number.to_string(), at, Rect { min: at, max: at + 3.0 * self.pixel });
        }
    }

    /// Draws a counting line, with an arrow that points forward.
    fn draw_line(&mut self, &Line { ref name, from, to, .. }: &Line) {
        let (middle, along) = (from.midpoint(to), (to - from).normalize() * 7.0 * self.pixel);
        self.draw_path(&[from, to], LINE);
        self.draw_arrow(middle, -along.perp().normalize(), LINE);
        self.label(name, middle, Rect { min: middle - along.length(), max: middle + along.length() });
    }

    /// `forward` is of unit length.
    fn draw_arrow(&mut self, at: Vec2, forward: Vec2, colour: Colour) {
        let length = forward * 7.0 * self.pixel;
        self.draw_path(&[at - length.perp(), at + 1.5 * length, at + length.perp()], colour);
    }

    /// Adds a label. It goes below a shape that is so small that the label would hide it.
    fn label(&mut self, name: &str, at: Vec2, bounds: Rect) {
        const MOST: usize = 400;
        let size = (bounds.max - bounds.min) / self.pixel;
        let at = if size.max_element() < 100.0 { vec2(at.x, bounds.max.y + 13.0 * self.pixel) } else { at };
        self.labels.extend((self.labels.len() < MOST).then(|| (self.on_canvas(at), name.to_owned(), self.pane)));
    }

    /// Draws the labels. One that would cover another is moved down or up, or left out. Places take priority over the
    /// map's other objects.
    fn write_labels(&mut self) {
        let (style, mut taken) = (Style { size: 15.0, align: 0.5, room: 160.0, ..TITLE }, Vec::new());
        for (at, name, pane) in self.labels.iter().rev() {
            let half = vec2(text_width(name, style.size).min(style.room) / 2.0 + 4.0, 9.0);
            let at = at.min(pane.max - half).max(pane.min + half);
            let mut tries = [0.0, 20.0, -20.0]
                .into_iter()
                .map(|down| at + Vec2::Y * down)
                .map(|at| Rect { min: at - half, max: at + half });
            let Some(free) = tries.find(|rect| !taken.iter().any(|other| rect.overlaps(other))) else { continue };
            self.canvas.fill(free.min, 2.0 * half, BACKGROUND, 0.8);
            self.canvas.text(free.middle() + vec2(0.0, 5.0), name, style);
            taken.push(free);
        }
    }

    fn write_key(&mut self, scenario: &Scenario, grid: &Grid) {
        let left = self.panes.iter().map(|pane| pane.max.x).fold(0.0, f32::max) + 2.0 * MARGIN;
        let (canvas, size) = (&mut self.canvas, scenario.world.plan_size());
        canvas.text(vec2(left, 70.0), &scenario.title(), TITLE);
        let area = thousands(grid.walkable_area().round() as u64);
        canvas.text(vec2(left, 102.0), &format!("{:.1} x {:.1} m, {area} m² walkable", size.x, size.y), NOTE);
        let any = |wanted: fn(&Place) -> bool| scenario.places.iter().any(wanted);
        let kinds = [
            (true, FLOOR, "floor"),
            (true, WALL, "wall"),
            (true, SEALED, "floor with no way to the largest area"),
            (!scenario.world.objects.is_empty(), OBJECT, "the map's objects that are not in use"),
            (scenario.world.stack().is_some_and(|it| !it.links.is_empty()), LINK, "links; the arrow is the way to go"),
            (any(|place| place.queue > 0), OBJECT, "dots: a full queue"),
            (any(|place| !place.service.seats.is_empty()), OBJECT, "squares: seats"),
            (scenario.has_rides(), OBJECT, "crosses: where a ride lets off"),
            (!scenario.lines.is_empty(), LINE, "lines that count; the arrow is forward"),
        ];
        let kinds = kinds.into_iter().filter(|kind| kind.0).map(|kind| (kind.1, kind.2.to_owned()));
        let mut rows = kinds
            .chain(scenario.places.iter().map(Place::describe).enumerate().map(|(n, text)| (ink(n), text)))
            .chain(numbered_links(&scenario.world).map(|(n, link)| (LINK, format!("{n}: {}", link.describe()))));
        let fitting = ((canvas.size.y as f32 - 190.0) / ROW) as usize;
        for (n, (colour, text)) in rows.by_ref().take(fitting).enumerate() {
            let at = vec2(left, 132.0 + n as f32 * ROW);
            canvas.fill(at, Vec2::splat(16.0), colour, 1.0);
            canvas.text(at + vec2(26.0, 14.0), &text, Style { room: COLUMN - 26.0, ..NOTE });
        }
        if let more @ 1.. = rows.count() {
            canvas.text(vec2(left, 146.0 + fitting as f32 * ROW), &format!("+{more} more"), NOTE);
        }
    }
}

/// Links are too many and too small for their names to fit on the map, so they have numbers, from 1.
fn numbered_links(world: &World) -> impl Iterator<Item = (usize, &Link)> {
    (1..).zip(world.stack().into_iter().flat_map(|stack| &stack.links))
}

/// The nth place's colour. The swatches are made for a dark ground, and this floor is light.
fn ink(n: usize) -> Colour {
    mix(swatch(n), BACKGROUND, 0.25)
}

/// How dark the pixel around a point is. A wall far thinner than a pixel still shows.
fn wall_cover(grid: &Grid, point: Vec2, pixel: f32) -> f32 {
    if pixel <= grid.cell && grid.outline.is_some() {
        return (1.0 - grid.wall_distance(point, pixel) / pixel).min(1.0);
    }
    let under = grid.cells_of(Rect { min: point - 0.49 * pixel, max: point + 0.49 * pixel });
    let (walls, all) = under.fold((0.0, 0.0), |(walls, all), cell| (walls + f32::from(grid.is_wall(cell)), all + 1.0));
    f32::sqrt(walls / all)
}
