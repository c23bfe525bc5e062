//! How a place's spots serve agents, besides their limit: the line that a queue stands along, seats, and rides.

use glam::Vec2;

use super::{
    places::{self, LONGEST_QUEUE, MOST_SERVED, Place, USUAL_QUEUE},
    world::World,
};
use crate::{
    error::{Result, Site},
    scenario::{
        Scenario,
        source::{
            document::{Entry, Node, Table, Value},
            keys::{Kind, MAX_SECONDS, list, name, number, point, table, whole},
        },
    },
    world::RADIUS,
};

/// The spacing of agents in a queue, in metres.
pub(crate) const QUEUE_PITCH: f32 = 0.6;
/// In metres. Agents spread over a spot whose radius is at least this.
pub(crate) const WIDE_SPOT: f32 = 1.0;
pub(crate) const MOST_SEATS: u32 = 256;
/// The most standing points that are laid along a drawn line. An agent's `stand` numbers them.
pub(crate) const MOST_ON_LINE: usize = 500;
/// In metres. A seat that is farther from a spot with no `radius` is likely to be an offset, or another spot's.
const USUAL_REACH: f32 = 6.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Service {
    /// For each listed spot, the corners of its `queue_line`. Empty if the file draws none.
    pub lines: Vec<Drawing>,
    /// The same for `seats`.
    pub seats: Vec<Drawing>,
    pub ride: Option<Ride>,
}

/// Positions on the map, on the sheet of the spot that they belong to.
#[derive(Clone, Debug)]
pub(crate) struct Drawing {
    pub points: Vec<Vec2>,
    pub site: Site,
    /// Whether the file gives the points for another spot.
    pub is_repeated: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Ride {
    pub batch: u32,
    /// In seconds.
    pub cycle: f64,
    pub trip: f64,
    /// The place at which riders get off, and where the file names it. None for the ride's own spot.
    pub lets_off_at: Option<(usize, Site)>,
}

pub(super) fn keys() -> Kind {
    let drawing = || list(point().or(list(point()))).with("minItems", 1);
    table! {
        /// The line that the queue stands along in single file, as its corners from the head. With several spots it is
        /// drawn for the first and repeated at the others, or it is a list of one line for each spot. It is only for
        /// listed spots with `servers` or a `ride`. Those that `scatter` adds find their own lines.
        "queue_line" => drawing(),
        /// The points at which those who use a spot sit, up to 256. With several spots they are given as `queue_line` is.
        /// By default `capacity` is then their number, and `radius` reaches them all.
        "seats" => drawing(),
        /// Makes each spot a ride or a vehicle, which takes a batch from its queue, closes, and lets it off again. It
        /// takes the place of `servers`. Events `shut` and `open` it, and formulas read `NAME.open` and `riding`.
        "ride" => table! {
            /// The most agents that leave together.
            "batch" => whole(1, LONGEST_QUEUE),
            /// The seconds from one departure to the next.
            "cycle" => number(1, MAX_SECONDS),
            /// The seconds for which a batch is inside. By default it is `cycle`. If it is longer, several cars are
            /// under way at once.
            "trip" => number(1, MAX_SECONDS),
            /// The place at which riders get off, which needs no route from the ride. By default they get off around
            /// the spot at which they got on.
            "lets_off_at" => name(),
        }
        .require(&["batch", "cycle"]),
    }
}

impl Place {
    /// Reads `ride`, `seats` and `queue_line`, and the defaults that they give to other keys.
    pub(super) fn with_service(mut self, table: Table, world: &World) -> Result<Self> {
        for key in ["ride", "seats", "queue_line"] {
            if self.area().is_some() {
                table.forbid(key, "is only for spots")?;
            }
            if self.exit {
                table.forbid(key, "is not for an exit, which agents take at once")?;
            }
        }
        table.one_of(&["ride", "capacity", "servers"]).and_then(|_| table.one_of(&["ride", "seats"]))?;
        if table.get("servers").or(table.get("ride")).is_none() {
            table.forbid("queue_line", "is only for `servers` or a `ride`")?;
        }
        table.read("ride", |node| self.read_ride(node.table()?, table))?;
        table.read("seats", |node| self.read_seats(node, table, world))?;
        table.read("queue_line", |node| self.read_lines(node, table, world))?;
        Ok(self)
    }

    fn read_ride(&mut self, ride: Table, table: Table) -> Result<()> {
        /// How many batches can wait by default.
        const BATCHES: u32 = 4;
        let batch = ride.require("batch", "batch = 16")?.whole(1..=LONGEST_QUEUE.into())? as u32;
        let cycle = ride.require("cycle", "cycle = 30")?.number(1.0..=MAX_SECONDS)?;
        let trip = ride.number_or("trip", 1.0..=MAX_SECONDS, cycle)?;
        let riders = f64::from(batch) * (trip / cycle - 1e-9).ceil();
        if riders > MOST_SERVED as f64 {
            let message = format!("this ride would hold {riders} agents at once, and the limit is {MOST_SERVED}");
            return Err(ride.site.error(message).help("shorten `trip`, lengthen `cycle`, or use a smaller `batch`"));
        }
        let queue = table.read("queue", |node| match node.whole(0..=LONGEST_QUEUE.into())? as u32 {
            queue if queue < batch => Err(node
                .site
                .error(format!("a queue of {queue} can never fill a batch of {batch}"))
                .help(format!("make it at least {batch}"))),
            queue => Ok(queue),
        })?;
        self.serves = riders as u32;
        self.queue = queue.unwrap_or((BATCHES * batch).clamp(USUAL_QUEUE as u32, LONGEST_QUEUE));
        self.service.ride = Some(Ride { batch, cycle, trip, lets_off_at: None });
        Ok(())
    }

    fn read_seats(&mut self, node: &Node, table: Table, world: &World) -> Result<()> {
        /// In metres: how far a default radius reaches past the farthest seat.
        const MARGIN: f32 = 0.3;
        table.forbid("spare", "cannot be used with `seats`, since an added spot would have none")?;
        let (spots, mut all) = self.read_drawings(node, "seats", world)?;
        if world.stretch != 1.0 {
            // A bench keeps its size on a floor that grows.
            for (&spot, drawing) in spots.iter().zip(&mut all) {
                drawing.points.iter_mut().for_each(|seat| *seat = spot + (*seat - spot) / world.stretch as f32);
            }
        }
        let count = all[0].points.len() as u32;
        let reach = if table.get("radius").is_some() { self.radius } else { USUAL_REACH };
        for (spot, Drawing { points, site, .. }) in spots.iter().zip(&all) {
            let refuse = |message: String, help: &str| Err(site.error(message).help(help));
            if points.len() as u32 > MOST_SEATS {
                return refuse(format!("a spot has at most {MOST_SEATS} seats"), "share them among more spots");
            }
            if points.len() as u32 != count {
                let message = format!("this spot has {} seats, and the first has {count}", points.len());
                return refuse(message, "give all of a place's spots as many, or make two places");
            }
            if count < self.serves {
                let message = format!("{} agents can use this spot, and it has seats for {count}", self.serves);
                return refuse(message, "add seats, or lower `capacity` or `servers`");
            }
            let width = 2.0 * RADIUS - 1e-3;
            if (0..points.len()).any(|n| points[..n].iter().any(|other| other.distance(points[n]) < width)) {
                return refuse("two of these seats overlap".to_owned(), "keep them 0.4 m apart, the width of a body");
            }
            let farthest = points.iter().map(|seat| seat.distance(*spot)).fold(0.0, f32::max);
            if farthest > reach + 1e-3 {
                let message = format!("a seat is {farthest:.1} m from its spot, which reaches {reach:.1} m");
                return refuse(message, "seats are in the map's coordinates; move it nearer, or widen `radius`");
            }
            if table.get("radius").is_none() {
                self.radius = self.radius.max(farthest + MARGIN);
            }
        }
        self.serves = if self.serves == 0 { count } else { self.serves };
        self.service.seats = all;
        Ok(())
    }

    fn read_lines(&mut self, node: &Node, table: Table, world: &World) -> Result<()> {
        if self.queue == 0 {
            return table.forbid("queue_line", "has no use with `queue = 0`");
        }
        self.service.lines = self.read_drawings(node, "queue_line", world)?.1;
        for line in &self.service.lines {
            let fitting = points_along(&line.points).len() as u32;
            if fitting < 2 {
                let error = line.site.error("this line is too short to stand along");
                return Err(error.help(format!("give it two corners that are at least {QUEUE_PITCH} m apart")));
            }
            if table.get("queue").is_none() {
                self.queue = self.queue.max(fitting.min(LONGEST_QUEUE));
            }
        }
        Ok(())
    }

    /// Reads a list of points for the first spot, or one such list for each. Gives the spots, and a drawing for each.
    fn read_drawings(&self, node: &Node, key: &str, world: &World) -> Result<(Vec<Vec2>, Vec<Drawing>)> {
        const FORM: &str = "[[x, y], [x, y]]";
        let spots = Vec::from_iter(self.shape.listed().iter().map(|spot| spot.0));
        if spots.is_empty() {
            let error = node.site.error(format!("`{key}` is only for spots whose positions are listed"));
            return Err(error.help("give the place `spots = [[x, y]]`, or remove it"));
        }
        let items = node.list(FORM).and_then(|_| node.one_or_more())?;
        let is_list = |node: &Node| matches!(node.value, Value::List(_));
        let has_one_each = matches!(&items[0].value, Value::List(inner) if inner.first().is_some_and(is_list));
        if has_one_each && items.len() != spots.len() {
            let message = format!("`{key}` has {} lists of points, for {} spots", items.len(), spots.len());
            return Err(node.site.error(message).help("give one for each spot, or only the points of the first"));
        }
        let drawing = |(n, &spot): (usize, &Vec2)| {
            let (node, drawn_for) = if has_one_each { (&items[n], spot) } else { (node, spots[0]) };
            let shift = spot - world.in_plan(drawn_for).truncate();
            let point = |item: &Node| Ok(world.point(item)?.as_vec2() + shift);
            let points = node.list(FORM).and_then(|_| node.one_or_more())?.iter().map(point).collect::<Result<_>>()?;
            Ok(Drawing { points, site: node.site.clone(), is_repeated: !has_one_each && n > 0 })
        };
        let all = spots.iter().enumerate().map(drawing).collect::<Result<_>>()?;
        Ok((spots, all))
    }

    /// Whether those who use the place's spots spread over them.
    fn is_spread_over(&self) -> bool {
        self.spots() > 0 && self.radius >= WIDE_SPOT && self.service.seats.is_empty() && self.service.ride.is_none()
    }
}

/// Reads each ride's `lets_off_at`, which may name a later place.
pub(crate) fn read_destinations(declared: &[Entry], places: &mut [Place]) -> Result<()> {
    let first = places.len() - declared.len();
    for (n, entry) in (first..).zip(declared) {
        let destination = entry.node.table()?.inner("ride")?.read("lets_off_at", |node| {
            let place = node.choice("place", places::names(places))?;
            places::check_given(node, &places[place]).map(|()| (place, node.site.clone()))
        })?;
        if let Some(ride) = &mut places[n].service.ride {
            ride.lets_off_at = destination;
        }
    }
    Ok(())
}

/// The standing points along a line, from its first corner. Each is `QUEUE_PITCH` from the last as the crow flies, so
/// that agents keep their distance round a corner.
pub(crate) fn points_along(corners: &[Vec2]) -> Vec<Vec2> {
    let mut points = Vec::from_iter(corners.first().copied());
    for ends in corners.windows(2) {
        let (way, length) = (ends[1] - ends[0]).normalize_and_length();
        while let Some(&last) = points.last().filter(|_| points.len() < MOST_ON_LINE && length > 0.0) {
            // Where the segment leaves the circle round the last point.
            let (along, aside) = ((last - ends[0]).dot(way), (last - ends[0]).perp_dot(way));
            let next = along + (QUEUE_PITCH.powi(2) - aside.powi(2)).max(0.0).sqrt();
            if next > length + 1e-3 {
                break;
            }
            points.push(ends[0] + next * way);
        }
    }
    points
}

impl Scenario {
    /// The places that are rides: each one's number, the place, and the variable of the world that says if it is open.
    pub(crate) fn rides(&self) -> impl Iterator<Item = (usize, &Place, usize)> {
        let places = self.places.iter().enumerate().filter(|place| place.1.service.ride.is_some());
        let first = self.first_built_variable() + self.buildable().count();
        places.zip(first..).map(|((number, place), variable)| (number, place, variable))
    }

    pub(crate) fn has_rides(&self) -> bool {
        self.rides().next().is_some()
    }

    /// Whether any action goes to spots that agents spread over.
    pub(crate) fn spreads(&self) -> bool {
        self.places.iter().enumerate().any(|(n, place)| place.is_spread_over() && self.actions_to(n).next().is_some())
    }
}
