//! Sets up an experiment as a scenario.

use crate::{
    error::Result,
    sim::Simulation,
    study::{
        Lab,
        film::{Film, clearing_times, films},
    },
};

/// x0, y0, x1, y1
pub(super) type Rect = [f64; 4];

/// Agents that start in one rectangle and head for the nearest of the `goals`.
pub(super) struct Stream {
    pub count: u32,
    pub start: Rect,
    pub goals: Vec<Rect>,
    /// None for the default distribution of speeds.
    pub speed: Option<f64>,
}

impl Stream {
    pub fn new(count: u32, start: Rect, goal: Rect) -> Self {
        Self { count, start, goals: vec![goal], speed: None }
    }

    pub fn of_one([x, y]: [f64; 2], speed: f64, goal: Rect) -> Self {
        Self { speed: Some(speed), ..Self::new(1, [x - 0.1, y - 0.1, x + 0.1, y + 0.1], goal) }
    }
}

pub(super) struct Trial<'a> {
    /// The floor is the union of these, with its corner at 0, 0.
    pub floor: &'a [Rect],
    pub streams: &'a [Stream],
    pub copies: u32,
    /// Whether an agent leaves the world when it reaches a goal.
    pub exits: bool,
}

impl Trial<'_> {
    pub fn start(&self, lab: &Lab) -> Result<Simulation> {
        let ring = |[x0, y0, x1, y1]: &Rect| format!("(({x0} {y0}, {x1} {y0}, {x1} {y1}, {x0} {y1}, {x0} {y0}))");
        let floor = Vec::from_iter(self.floor.iter().map(ring)).join(", ");
        let mut text = format!("format = 1\ncopies = {}\nworld.wkt = 'MULTIPOLYGON ({floor})'\n", self.copies);
        for (n, Stream { count, start, goals, speed }) in self.streams.iter().enumerate() {
            let names = Vec::from_iter((0..goals.len()).map(|goal| format!("goal_{n}_{goal}")));
            for (name, goal) in names.iter().zip(goals) {
                text += &format!("places.{name} = {{ rect = {goal:?}, exit = {} }}\n", self.exits);
            }
            let speed = speed.map(|speed| format!(", speed = {speed}")).unwrap_or_default();
            let stay = if self.exits { "" } else { ", seconds = 1000" };
            text += &format!(
                "places.start_{n}.rect = {start:?}\n\
                 groups.stream_{n} = {{ count = {count}, spawn = 'start_{n}'{speed} }}\n\
                 actions.walk_{n} = {{ groups = 'stream_{n}', go = {names:?}, score = '-distance'{stay} }}\n"
            );
        }
        lab.start(&text)
    }

    pub fn clearing_times(&self, lab: &Lab, limit: u32) -> Result<Vec<f64>> {
        clearing_times(self.start(lab)?, limit)
    }

    pub fn film(&self, lab: &Lab, span: [f64; 2], pause: f64) -> Result<Vec<Film>> {
        films(self.start(lab)?, span, pause)
    }
}
