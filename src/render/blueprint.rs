//! Draws a level as it was read, with no GPU: its walls, what is sealed off, its places and its coordinates.

use glam::{UVec2, Vec2, vec2};

use super::{
    canvas::{Canvas, Style, text_width},
    scale::{Colour, mix, round_below, swatch},
    sheet::*,
};
use crate::{
    error::Result,
    scenario::{Line, Place, Scenario, Shape, Waypoints},
    setup::{self, Fixtures, Spots},
    text::thousands,
    world::{Area, Form, Grid, Rect, maps::Figure, regions::Regions},
};

const FLOOR: Colour = [236, 236, 230];
const WALL: Colour = [58, 62, 76];
const SEALED: Colour = [226, 176, 160];
const OBJECT: Colour = [130, 134, 148];
const LINE: Colour = [190, 130, 0];
/// Room for the coordinates, at the left and at the top.
const GUTTER: Vec2 = vec2(84.0, 44.0);

struct Blueprint {
    canvas: Canvas,
    /// Where the map is on the canvas, and the metres in a pixel.
    pane: Rect,
    pixel: f32,
    /// Drawn last, so that nothing covers them.
    labels: Vec<(Vec2, String)>,
}

/// Draws the map even if a place is faulty, so that it can show the fault. Scattered spots are drawn if given.
pub(crate) fn blueprint(scenario: &Scenario, spots: Option<&Spots>) -> Result<Canvas> {
    let mut grid = setup::ground(scenario)?;
    Fixtures::first_obstacles(scenario).iter().for_each(|(&key, obstacle)| _ = grid.put_up(key, obstacle));
    let pixel = (grid.size / (vec2(1500.0, HEIGHT) - GUTTER - MARGIN)).max_element();
    let pane = Rect { min: GUTTER, max: GUTTER + grid.size / pixel };
    let size = UVec2::new((pane.max.x + MARGIN + SIDEBAR) as u32, (pane.max.y + MARGIN).max(640.0) as u32);
    let mut print = Blueprint { canvas: Canvas::new(size, BACKGROUND, 1.0), pane, pixel, labels: Vec::new() };
    print.draw_ground(&grid);
    print.draw_axes(scenario);
    for object in
        scenario.world.objects.iter().filter(|object| scenario.places.iter().all(|place| place.name != object.name))
    {
        object.figure.iter().for_each(|figure| print.draw_object(&object.name, figure));
    }
    scenario.waypoints.iter().for_each(|waypoints| print.draw_links(waypoints));
    for (n, place) in scenario.places.iter().enumerate() {
        match &place.shape {
            Shape::Area(area) => {
                print.draw_area(&place.name, area, ink(n));
                place.one_way.iter().for_each(|&forward| print.draw_arrow(area.anchor(), forward, ink(n)));
            }
            Shape::Listed(listed) => print.draw_spots(listed.iter().map(|spot| spot.0), ink(n)),
            Shape::Scattered { .. } => {
                let given = spots.iter().flat_map(|spots| &spots.of(n)[..place.given_spots() as usize]);
                print.draw_spots(given.map(|spot| spot.position), ink(n));
            }
        }
    }
    scenario.lines.iter().for_each(|line| print.draw_line(line));
    print.write_labels();
    print.write_key(scenario, &grid);
    Ok(print.canvas)
}

impl Blueprint {
    /// What lies off the map is drawn at its edge.
    fn on_canvas(&self, point: Vec2) -> Vec2 {
        self.pane.nearest(GUTTER + point / self.pixel)
    }

    fn draw_ground(&mut self, grid: &Grid) {
        let (regions, pixel) = (Regions::new(grid), self.pixel);
        self.canvas.shade(GUTTER, self.pane.max - GUTTER, |share| {
            let point = pixel / 2.0 + share * (grid.size - pixel).max(Vec2::ZERO);
            let is_sealed = regions.island_at(grid, point).is_some_and(|island| Some(island) != regions.mainland);
            mix(if is_sealed { SEALED } else { FLOOR }, WALL, wall_cover(grid, point, pixel))
        });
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
        let (pixel, corners) = (self.pixel, [area.bounds.min, area.bounds.max].map(|corner| self.on_canvas(corner)));
        // Tint a large area faintly, or it would hide what is wall and what is sealed off.
        let strength = (30.0 / (corners[1] - corners[0]).min_element()).clamp(0.06, 0.35);
        self.canvas.tint(corners, colour, |at| if area.contains((at - GUTTER) * pixel) { strength } else { 0.0 });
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

    fn draw_spots(&mut self, spots: impl Iterator<Item = Vec2>, colour: Colour) {
        let spots = Vec::from_iter(spots.map(|spot| self.on_canvas(spot)));
        let width = (90.0 / (spots.len() as f32).sqrt()).clamp(2.0, 10.0);
        spots.into_iter().for_each(|at| self.canvas.stroke(at, at, width, colour));
    }

    fn draw_object(&mut self, name: &str, figure: &Figure) {
        let mut points = Vec::from_iter(figure.points().iter().map(|point| point.as_vec2()));
        self.draw_spots(points.iter().copied().filter(|_| points.len() == 1), OBJECT);
        points.extend(matches!(figure, Figure::Ring(_)).then_some(points[0]));
        self.draw_path(&points, OBJECT);
        let bounds = Rect::around(points);
        self.label(name, bounds.middle(), bounds);
    }

    /// Draws the links between waypoints, and the waypoints' numbers.
    fn draw_links(&mut self, Waypoints { graph, numbers }: &Waypoints) {
        graph.segments().for_each(|ends| self.draw_path(&ends, ink(0)));
        for (&at, number) in graph.points.iter().zip(numbers) {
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
        self.labels.extend((self.labels.len() < MOST).then(|| (self.on_canvas(at), name.to_owned())));
    }

    /// Draws the labels. One that would cover another is moved down or up, or left out. Places take priority over the
    /// map's other objects.
    fn write_labels(&mut self) {
        let (style, mut taken) = (Style { size: 15.0, align: 0.5, room: 160.0, ..TITLE }, Vec::new());
        for (at, name) in self.labels.iter().rev() {
            let half = vec2(text_width(name, style.size).min(style.room) / 2.0 + 4.0, 9.0);
            let at = at.min(self.pane.max - half).max(self.pane.min + half);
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
        const ROW: f32 = 26.0;
        let (canvas, left) = (&mut self.canvas, self.pane.max.x + 2.0 * MARGIN);
        canvas.text(vec2(left, 70.0), &scenario.title(), TITLE);
        let area = thousands(grid.walkable_area().round() as u64);
        canvas.text(vec2(left, 102.0), &format!("{:.1} x {:.1} m, {area} m² walkable", grid.size.x, grid.size.y), NOTE);
        let kinds = [
            (true, FLOOR, "floor"),
            (true, WALL, "wall"),
            (true, SEALED, "floor with no way to the largest area"),
            (!scenario.world.objects.is_empty(), OBJECT, "the map's objects that are not in use"),
            (!scenario.lines.is_empty(), LINE, "lines that count; the arrow is forward"),
        ];
        let kinds = kinds.into_iter().filter(|kind| kind.0).map(|kind| (kind.1, kind.2.to_owned()));
        let mut rows =
            kinds.chain(scenario.places.iter().map(Place::describe).enumerate().map(|(n, text)| (ink(n), text)));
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
