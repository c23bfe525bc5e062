//! Simulated walking on stairs beside measurements of real people, with the default parameters. docs/models.md has the
//! method. Speeds are along the horizontal unless they say otherwise.

use super::{
    Band, Lab, Row, Study,
    film::{Film, clearing_times, films, least, mean, most},
};
use crate::{error::Result, sim::Simulation};

pub(super) const STUDY: Study = Study {
    name: "stairs",
    about: "speeds and flows on stairs, beside those of measured people",
    runs: 14,
    source: "people",
    conduct,
};

const SOURCES: &str = "\
People were measured by Fruin (1971). The numbered tests are RiMEA's. A band is what we accept, and no claim of
agreement. None of this certifies a building's safety.";

/// The side of the rooms and the width of the stair, in metres.
const ROOM: f64 = 10.0;
const WIDTH: f64 = 2.0;

/// Two rooms, and a stair from the middle of one's wall to the middle of the other's.
#[derive(Clone, Copy)]
struct Flight {
    degrees: f64,
    /// Along the slope, in metres.
    length: f64,
    /// Whether the second room is the higher.
    rises: bool,
    /// The stair's own `speed`.
    speed: Option<f64>,
}

impl Flight {
    fn new(degrees: f64, length: f64, rises: bool) -> Self {
        Self { degrees, length, rises, speed: None }
    }

    fn run(self) -> f64 {
        self.length * self.degrees.to_radians().cos()
    }

    /// So many agents go from the first room through the second, and so many the other way.
    fn start(self, lab: &Lab, copies: u32, [forth, back]: [u32; 2]) -> Result<Simulation> {
        let (far, [top, bottom]) = (ROOM + self.run(), [(ROOM - WIDTH) / 2.0, (ROOM + WIDTH) / 2.0]);
        let rise = self.length * self.degrees.to_radians().sin() * if self.rises { 1.0 } else { -1.0 };
        let (speed, end) = (self.speed.map(|speed| format!("speed = {speed}")).unwrap_or_default(), far + ROOM);
        lab.start(&format!(
            "format = 1
            copies = {copies}
            floors.first.size = [{ROOM}, {ROOM}]
            floors.second = {{ size = [{ROOM}, {ROOM}], origin = [{far}, 0], elevation = {rise} }}
            groups.forth = {{ count = {forth}, spawn = 'first' }}
            groups.back = {{ count = {back}, spawn = 'second' }}
            actions.forth = {{ groups = 'forth', go = 'end', score = 1 }}
            actions.back = {{ groups = 'back', go = 'start', score = 1 }}
            [places]
            first.rect = [0, 0, {ROOM}, {ROOM}]
            second = {{ floor = 'second', rect = [{far}, 0, {end}, {ROOM}] }}
            start = {{ rect = [0, 0, 1, {ROOM}], exit = true }}
            end = {{ floor = 'second', rect = [{}, 0, {end}, {ROOM}], exit = true }}
            [links.stair]
            kind = 'stairs'
            {speed}
            ends = [
                {{ floor = 'first', line = [[{ROOM}, {top}], [{ROOM}, {bottom}]] }},
                {{ floor = 'second', line = [[{far}, {top}], [{far}, {bottom}]] }},
            ]",
            end - 1.0
        ))
    }

    /// The mean speed of agents who each have the stair to themselves.
    fn free_speed(self, lab: &Lab) -> Result<f64> {
        let is_on_it = |x: f32| (ROOM + 0.5..ROOM + self.run() - 0.5).contains(&x.into());
        let of_one = |film: &Film| mean(film.steps().filter(|it| is_on_it(it.from.x)).map(|it| it.velocity.x.into()));
        Ok(mean(films(self.start(lab, 200, [1, 0])?, [0.0, 80.0], 0.2)?.iter().map(of_one)))
    }

    /// For each film, the times at which agents first pass the middle of the stair.
    fn passages(self, film: &Film) -> Vec<f64> {
        let mut has_passed = vec![false; film.frames[0].len()];
        let steps = film.steps().filter(|step| f64::from(step.from.x) > ROOM + self.run() / 2.0);
        steps.filter(|step| !std::mem::replace(&mut has_passed[step.agent], true)).map(|step| step.time).collect()
    }

    /// Persons per metre of width per second, without the first and the last tenth of the crowd.
    fn greatest_flow(self, lab: &Lab) -> Result<f64> {
        const CROWD: usize = 200;
        let flow = |film: &Film| {
            let times = self.passages(film);
            times.get(9 * CROWD / 10).map_or(0.0, |late| 0.8 * CROWD as f64 / (late - times[CROWD / 10]) / WIDTH)
        };
        Ok(mean(films(self.start(lab, 5, [CROWD as u32, 0])?, [0.0, 300.0], 0.2)?.iter().map(flow)))
    }

    /// The time in which 100 leave, and the greatest density in the two metres before the stair.
    fn evacuation(self, lab: &Lab) -> Result<[f64; 2]> {
        let films = films(self.start(lab, 5, [100, 0])?, [0.0, 300.0], 0.5)?;
        let is_before =
            |at: &&glam::Vec2| (ROOM - 2.0..ROOM).contains(&at.x.into()) && (f64::from(at.y) - ROOM / 2.0).abs() < 1.0;
        let densest = |film: &Film| {
            most(film.frames.iter().map(|all| all.iter().flatten().filter(is_before).count() as f64 / 4.0))
        };
        let time = |film: &Film| most(film.steps().map(|step| step.time));
        Ok([mean(films.iter().map(time)), mean(films.iter().map(densest))])
    }
}

/// How long 150 take to leave three storeys by one stairwell, at this speed on the level.
fn three_storeys(lab: &Lab, speed: f64) -> Result<f64> {
    let mut text = "format = 1\ncopies = 3\nactions.leave = { go = 'out', score = 1 }\n".to_owned();
    text += "places.out = { rect = [0, 8, 1, 12], exit = true }\n";
    for n in 0..3 {
        text += &format!(
            "floors.storey_{n} = {{ size = [24, 12], elevation = {} }}
            places.rooms_{n} = {{ floor = 'storey_{n}', rect = [2, 4, 24, 12] }}
            groups.people_{n} = {{ count = 50, spawn = 'rooms_{n}', speed = {speed} }}\n",
            3 * n
        );
    }
    for (low, high) in [(0, 1), (1, 2)] {
        text += &format!(
            "links.stair_{high} = {{ kind = 'stairs', ends = [{{ floor = 'storey_{low}', line = [[10, 0], [10, 2]] }}, \
             {{ floor = 'storey_{high}', line = [[15, 0], [15, 2]] }}] }}\n"
        );
    }
    clearing_times(lab.start(&text)?, 600).map(mean)
}

fn conduct(lab: &Lab) -> Result<(Vec<Row>, String)> {
    let mut rows = Vec::new();
    for (way, rises, people, [slowest, fastest]) in
        [("Up", true, [0.51, 0.57], [0.48, 0.63]), ("Down", false, [0.67, 0.77], [0.62, 0.75])]
    {
        let [steep, gentle] = [32.0, 27.0].map(|degrees| Flight::new(degrees, 10.0, rises).free_speed(lab));
        let (steep, gentle) = (steep?, gentle?);
        rows.push(
            Row::new(format!("{way} a stair of 32 degrees"), "m/s", steep, Band::between(slowest, fastest))
                .beside(people[0]),
        );
        let faster = Band::at_least((100.0 * steep).ceil() / 100.0);
        rows.push(Row::new(format!("{way} a stair of 27 degrees"), "m/s", gentle, faster).beside(people[1]));
    }
    let flow = Flight::new(32.0, 6.0, true).greatest_flow(lab)?;
    rows.push(Row::new("The greatest flow up a stair 2 m wide", "/(m s)", flow, Band::between(0.85, 1.2)).beside(1.03));

    for (test, way, rises) in [(2, "up", true), (3, "down", false)] {
        let flight = Flight { speed: Some(0.5), ..Flight::new(30.0, 10.0, rises) };
        let along_slope = flight.free_speed(lab)? * flight.length / flight.run();
        rows.push(Row::new(
            format!("RiMEA {test}: {way} the slope, set to 0.5 m/s"),
            "m/s",
            along_slope,
            Band::around(0.5, 0.025),
        ));
    }

    let [up, down] = [true, false].map(|rises| Flight::new(30.0, 5.0, rises).evacuation(lab));
    let ([up, jam_below], [down, jam_above]) = (up?, down?);
    rows.push(Row::new("RiMEA 13: the jam before the stair", "/m2", jam_below.min(jam_above), Band::at_least(3.0)));
    rows.push(Row::new("RiMEA 13: 100 leave up the stair", "s", up, None));
    rows.push(Row::new("RiMEA 13: 100 leave down it", "s", down, Band::at_most(up.floor() - 1.0)));

    let mut slower = None;
    for speed in [0.8, 1.1, 1.4] {
        let time = three_storeys(lab, speed)?;
        let band = slower.replace(time).map(|slower: f64| Band::at_most(slower.floor() - 1.0));
        rows.push(Row::new(format!("RiMEA 8: three storeys at {speed} m/s"), "s", time, band));
    }

    // The closest centres have the band of counterflow on the level.
    let opposed = films(Flight::new(30.0, 6.0, true).start(lab, 10, [40, 40])?, [0.0, 300.0], 0.1)?;
    let left =
        opposed.iter().map(|film| film.frames.last().map_or(0, |all| all.iter().filter(|it| it.is_none()).count()));
    rows.push(Row::new(
        "Opposed streams of 40: those who pass",
        "%",
        mean(left.map(|it| it as f64 / 0.8)),
        Band::at_least(100.0),
    ));
    rows.push(Row::new(
        "Opposed streams of 40: the last is out",
        "s",
        mean(opposed.iter().map(|it| most(it.steps().map(|step| step.time)))),
        None,
    ));
    rows.push(Row::new(
        "Opposed streams of 40: the closest centres",
        "m",
        least(opposed.iter().map(Film::closest)),
        Band::at_least(0.12),
    ));
    Ok((rows, SOURCES.to_owned()))
}
