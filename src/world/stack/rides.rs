//! The links that are not walked. To routes, a lift or a jump is a set of rides, each from one pad to another.
//!
//! A jump has a pad at each end. A lift has two at each stop: one before its door, and its car, which is a sheet of its
//! own. So a route pays for waiting once, as it enters the car, and says at each stop whether to stay in.

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::{Builder, Draft, End, Link, LinkKind, Role, Tread, links::USUAL_SPEED};
use crate::world::{
    Patch, RADIUS, Rect,
    polygons::{Edge, encloses},
};

/// In metres.
const PAD_DEPTH: f32 = 0.7;
/// In seconds: what routes expect a wait for a lift to take, and a jump.
const WAIT: f32 = 25.0;
const JUMP: f32 = 1.5;

/// Its points and cells are in the atlas, once there is one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pad {
    pub link: usize,
    /// Which of the link's ends it is at.
    pub stop: usize,
    pub is_car: bool,
    pub sheet: usize,
    pub cells: Vec<IVec2>,
    /// Where a body surely has room.
    pub anchor: Vec2,
    /// Riders are set down along this line. For a car it is a diagonal.
    pub line: [Vec2; 2],
    /// A car's are out of it, and then to the stops below and above, if there are any.
    pub rides: Vec<Ride>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ride {
    pub to: usize,
    /// In metres of plain floor.
    pub cost: f32,
}

impl Link {
    /// The corners of a lift's car, in the plan. It stands on the footprint, or else behind the first door.
    pub fn car(&self) -> [Vec2; 4] {
        /// In square metres, for each rider.
        const ROOM: f32 = 0.25;
        let (end, needed) = (&self.ends[0], (ROOM * self.capacity as f32).max(1.2));
        let area = |corners: &[Vec2; 4]| (corners[2] - corners[0]).perp_dot(corners[3] - corners[1]).abs() / 2.0;
        let is_roomy = |corners: &[Vec2; 4]| {
            area(corners) >= needed && Edge::around(corners).iter().all(|side| side.along().length() >= 1.0)
        };
        self.footprint.filter(is_roomy).unwrap_or_else(|| {
            let door = end.line[0].distance(end.line[1]);
            end.mat(-needed.sqrt(), (needed.sqrt() - door) / 2.0)
        })
    }

    /// The seconds that a lift takes from one stop to the next above.
    pub fn seconds_above(&self, stop: usize) -> f32 {
        let rise = self.ends.get(stop + 1).map_or(0.0, |next| next.height - self.ends[stop].height);
        rise / self.speed.unwrap_or(1.0)
    }
}

impl Builder {
    pub(super) fn add_pads(&mut self) {
        for number in 0..self.links.len() {
            if self.links[number].kind == LinkKind::Lift {
                self.links[number].ends.sort_by(|a, b| a.height.total_cmp(&b.height));
            }
            let (link, first) = (self.links[number].clone(), self.pads.len());
            let ride = |to: usize, seconds: f32| Ride { to: first + to, cost: link.cost * seconds * USUAL_SPEED };
            match link.kind {
                LinkKind::Jump => {
                    self.add_door(number, 0, vec![ride(1, JUMP + link.course().truncate().length() / USUAL_SPEED)]);
                    self.add_door(number, 1, Vec::new());
                }
                LinkKind::Lift => {
                    for stop in 0..link.ends.len() {
                        let down = stop.checked_sub(1).map(|below| ride(2 * below + 1, link.seconds_above(below)));
                        let up = (stop + 1 < link.ends.len()).then(|| ride(2 * stop + 3, link.seconds_above(stop)));
                        self.add_door(number, stop, vec![ride(2 * stop + 1, WAIT)]);
                        self.add_car(number, stop, [ride(2 * stop, 1.0)].into_iter().chain(down).chain(up).collect());
                    }
                }
                _ => {}
            }
        }
    }

    fn add_door(&mut self, link: usize, stop: usize, rides: Vec<Ride>) {
        let end: &End = &self.links[link].ends[stop];
        let anchor = self.mouth_of(end, end.sheet).expect("every end has been checked");
        let (sheet, out) = (end.sheet, end.outward * end.beyond(anchor));
        let cells = self.cells_within(sheet, end.mat(PAD_DEPTH, 0.0));
        let line = end.line.map(|point| point.move_towards(end.middle(), 1.5 * RADIUS) + out);
        self.pads.push(Pad { link, stop, is_car: false, sheet, cells, anchor, line, rides });
    }

    fn add_car(&mut self, link: usize, stop: usize, rides: Vec<Ride>) {
        let (corners, sheet) = (self.links[link].car(), self.drafts.len());
        let tread = Tread::level(self.links[link].ends[stop].height, sheet as u16);
        self.drafts.push(Draft::within(Role::Car { link }, Edge::around(&corners), self.cell, |_| tread));
        let anchor = corners.iter().sum::<Vec2>() / 4.0;
        let line = [corners[0], corners[2]].map(|corner| corner.move_towards(anchor, 2.5 * RADIUS));
        self.pads.push(Pad {
            link,
            stop,
            is_car: true,
            sheet,
            cells: self.cells_within(sheet, corners),
            anchor,
            line,
            rides,
        });
    }

    /// The cells that a sheet owns within these corners, and that no other pad has.
    fn cells_within(&self, sheet: usize, corners: [Vec2; 4]) -> Vec<IVec2> {
        let sides = Edge::around(&corners);
        let is_within = |&cell: &IVec2| {
            encloses(&sides, (cell.as_vec2() + 0.5) * self.cell)
                && self.drafts[sheet].tread(cell).is_some_and(|tread| tread.owner() == sheet)
                && self.pads.iter().all(|pad| pad.sheet != sheet || !pad.cells.contains(&cell))
        };
        Patch::under(Rect::around(corners), self.cell).iter().filter(is_within).collect()
    }
}
