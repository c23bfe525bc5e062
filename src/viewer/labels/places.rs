//! The names of places.

use egui::{Align2, Color32, FontId, Rect, vec2};
use glam::Vec3;

use super::board::{ABOVE, BELOW, Board, LEFT, Of, RIGHT, around};
use crate::{
    scenario::{Place, Scenario},
    sim::Simulation,
    viewer::{camera::Lens, theme},
    world::Area,
};

/// A place with few spots is named at each, from any distance. One with more is named at some of those in view.
const FEW_SPOTS: usize = 6;
const SOME_SPOTS: usize = 3;
/// In points: the radius from which one of many spots is named, and the length from which an area is.
const SMALLEST_SPOT: f32 = 5.0;
const SMALLEST_AREA: f32 = 12.0;
/// Each name takes so many square points of the map, which keeps a level of hundreds of places readable.
const ROOM: f32 = 12_000.0;

const INK: Color32 = Color32::from_rgb(196, 210, 240);
const EXIT_INK: Color32 = Color32::from_rgb(150, 235, 190);

struct Sign {
    place: usize,
    text: String,
    /// In the plan: its spots, or one point of its area.
    points: Vec<Vec3>,
}

/// The places that have names, in the order that they get room.
#[derive(Default)]
pub(super) struct Signs(Vec<Sign>);

impl Signs {
    pub fn of(simulation: &Simulation) -> Self {
        let (scenario, world) = (&simulation.scenario, &simulation.scenario.world);
        let first = usize::from(scenario.waypoints.is_some());
        let named = scenario.places.iter().enumerate().skip(first).filter(|it| !scenario.view.unnamed.contains(&it.0));
        // An obstacle that stands from the start is a wall like any other.
        let named = named.filter(|it| !(it.1.is_obstacle() && it.1.starts_built == Some(true)));
        let mut signs = Vec::from_iter(named.map(|(number, place)| Sign {
            place: number,
            text: theme::short(&place.name.replace('_', " "), 28),
            points: match place.area() {
                Some(area) => vec![area.anchor().extend(world.height_on(area.storey.as_ref(), area.anchor()))],
                None => simulation.state.spots_of(number).map(|spot| world.in_plan(spot)).collect(),
            },
        }));
        // A small area has the fewest berths, and a place with many spots can do without some of its names.
        signs.sort_by_key(|sign| {
            let place = &scenario.places[sign.place];
            let size = place.area().map_or(0.0, |area| (area.bounds.max - area.bounds.min).element_product());
            (!place.exit, sign.points.len(), size.to_bits())
        });
        Self(signs)
    }

    pub fn draw(&self, board: &mut Board, lens: &Lens, scenario: &Scenario) {
        let mut room = (board.pane.area() / ROOM) as usize;
        for sign in &self.0 {
            let Some(place) = scenario.places.get(sign.place).filter(|_| room > 0) else { return };
            let mut write = |board: &mut Board, spot: usize, berths: &dyn Fn(egui::Vec2) -> Vec<Rect>| {
                let ink = if place.exit { EXIT_INK } else { INK };
                let text = board.painter.layout_no_wrap(sign.text.clone(), FontId::proportional(12.5), ink);
                let berths = board.or_beside_face(berths(text.size() + vec2(8.0, 2.0)));
                if let Some(berth) = board.place(Of::Place(sign.place, spot), &berths) {
                    board.write(berth, text, theme::VOID.gamma_multiply(0.6));
                    room = room.saturating_sub(1);
                }
            };
            if let Some(area) = place.area() {
                if let Some(outline) = Outline::of(place, area, sign.points[0], lens) {
                    write(board, 0, &|size| outline.berths(size));
                }
                continue;
            }
            let (radius, has_many) = (place.radius / lens.scale, sign.points.len() > FEW_SPOTS);
            if has_many && radius < SMALLEST_SPOT {
                continue;
            }
            let in_view =
                |&(_, &point): &(usize, &Vec3)| point.z < lens.orbit.cut && lens.pane.contains(lens.project(point));
            // The test for a floor in the way is dear, so it is made on few.
            let spots = sign.points.iter().enumerate().filter(in_view).take(2 * FEW_SPOTS);
            for (spot, &point) in
                spots.filter(|spot| lens.sees(*spot.1)).take(if has_many { SOME_SPOTS } else { FEW_SPOTS })
            {
                let size = 2.0 * radius.max(3.0) * vec2(1.0, lens.orbit.tilt.cos());
                let disc = Rect::from_center_size(lens.project(point), size)
                    .intersect(lens.pane.shrink(20.0).union(Rect::from_pos(lens.project(point))));
                write(board, spot, &|size| around(disc, size, [ABOVE, BELOW, RIGHT, LEFT]).collect());
            }
        }
    }
}

/// An area as the camera sees it.
struct Outline<'a> {
    area: &'a Area,
    lens: &'a Lens,
    /// The part of the pane that its bounds cover.
    seen: Rect,
    /// A point of it that is in view.
    point: Vec3,
}

impl<'a> Outline<'a> {
    /// None if it is out of view, on a floor that does not show, or too small to need a name.
    fn of(place: &Place, area: &'a Area, anchor: Vec3, lens: &'a Lens) -> Option<Self> {
        let whole = Rect::from_points(&area.bounds.corners().map(|corner| lens.project(corner.extend(anchor.z))));
        let seen = whole.intersect(lens.pane);
        if !seen.is_positive() || (seen.size().max_elem() < SMALLEST_AREA && !place.exit) {
            return None;
        }
        let point = area.nearest(lens.at_height(seen.center(), anchor.z)).extend(anchor.z);
        (lens.pane.contains(lens.project(point)) && lens.sees(point)).then_some(Self { area, lens, seen, point })
    }

    /// Inside the area if it has room, but not in its middle, where its icon is. Otherwise beside it.
    fn berths(&self, size: egui::Vec2) -> Vec<Rect> {
        const INSIDE: [Align2; 6] = [
            Align2::CENTER_TOP,
            Align2::CENTER_BOTTOM,
            Align2::LEFT_TOP,
            Align2::RIGHT_TOP,
            Align2::LEFT_BOTTOM,
            Align2::RIGHT_BOTTOM,
        ];
        let Self { area, lens, seen, point } = *self;
        let has_room = seen.width() > size.x + 8.0 && seen.height() > 2.5 * size.y;
        let is_inside = |berth: Rect| has_room && area.contains(lens.at_height(berth.center(), point.z));
        let frames = [seen.shrink(4.0), seen.scale_from_center(0.5)];
        let inside = frames.into_iter().flat_map(|frame| INSIDE.map(|align| align.align_size_within_rect(size, frame)));
        let inside = inside.map(|berth| if is_inside(berth) { berth } else { Rect::NOTHING });
        // The bounds of an area that lies aslant are mostly not its own.
        let is_upright = lens.orbit.turn == 0.0 || seen.size().max_elem() < 4.0 * size.y;
        let thing = if is_upright { seen } else { Rect::from_center_size(lens.project(point), vec2(8.0, 8.0)) };
        // People come to a door from the middle of the map, so that side is the last choice.
        let (offset, is_tall) = (thing.center() - lens.pane.center(), thing.height() > 1.5 * thing.width());
        let [outward, along] =
            if is_tall { [RIGHT * offset.x.signum(), ABOVE] } else { [BELOW * offset.y.signum(), RIGHT] };
        let is_long = thing.width() > 2.0 * size.x;
        let sides = if is_long { [ABOVE, BELOW, RIGHT, LEFT] } else { [outward, along, -along, -outward] };
        inside.chain(around(thing, size, sides).take(sides.len())).collect()
    }
}
