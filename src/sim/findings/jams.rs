//! Puts the agents' hold-ups together into jams.
//!
//! A hold-up begins at the back of a crowd and ends at its front, where the agent gets free. Hold-ups whose ends or
//! beginnings lie side by side, with no wall between, belong to one **crowd**. Where most of a crowd got free is its
//! **neck**. A crowd is one jam, unless it presses on necks that are far apart.

use std::collections::{BTreeMap, HashMap};

use glam::{IVec2, Vec2};

use super::{
    narrows::{Gap, gap_near, is_open_between},
    troubles::{HoldUp, Outcome},
};
use crate::world::Grid;

/// In metres: the widest space within a crowd, and how near to a neck an agent gets free.
const TOUCHING: f32 = 2.0;
/// In metres. Necks of one crowd that are nearer than this make one jam.
const SAME_JAM: f32 = 10.0;
/// In seconds. A shorter hold-up counts towards a jam that it is in, but makes none.
const BRIEF: f64 = 8.0;
/// Fewer agents than this are no crowd.
pub(super) const FEW: usize = 5;

#[derive(Clone, Copy, Debug)]
pub(super) struct Neck {
    /// On the map.
    pub position: Vec2,
    /// In metres. None on open ground.
    pub width: Option<f32>,
}

impl Neck {
    /// Whether a hold-up ended with the agent going through, and not with its making for another way.
    pub fn was_passed_in(&self, grid: &Grid, hold_up: &HoldUp) -> bool {
        let way = (grid.locate(self.position) - grid.locate(hold_up.end)).truncate();
        let beside = 0.5 * self.width.unwrap_or(2.0 * TOUCHING) + 0.5;
        let heads_for_it = (0.0..2.0 * TOUCHING).contains(&way.dot(hold_up.heading))
            && way.perp_dot(hold_up.heading).abs() < beside + 0.5;
        hold_up.outcome == Outcome::Passed
            && (way.length() < beside || heads_for_it || leads_by(grid, hold_up, self.position))
    }
}

/// Whether a point is on the way from the beginning of a hold-up to its end.
fn leads_by(grid: &Grid, it: &HoldUp, point: Vec2) -> bool {
    let [first, second] = [it.start, it.end].map(|end| distance(grid, end, point));
    first + second - distance(grid, it.start, it.end) < TOUCHING
}

pub(super) struct Jam {
    /// The busiest first. There is at least one.
    pub necks: Vec<Neck>,
    /// Each with its neck's place in `necks`.
    pub hold_ups: Vec<(HoldUp, usize)>,
}

impl Jam {
    pub fn all(&self) -> impl Iterator<Item = &HoldUp> + Clone {
        self.hold_ups.iter().map(|it| &it.0)
    }

    pub fn passed(&self) -> impl Iterator<Item = &HoldUp> {
        self.all().filter(|it| it.outcome == Outcome::Passed)
    }
}

/// Only those in which someone was stuck, crushed or held up for `least_wait`. A busy map has thousands of others.
pub(super) fn jams(grid: &Grid, hold_ups: &[HoldUp], least_wait: f64) -> Vec<Jam> {
    let matters = |crowd: &Vec<HoldUp>| crowd.iter().any(|it| it.wait >= least_wait || it.was_stuck || it.was_crushed);
    crowds(grid, hold_ups, BRIEF.min(least_wait))
        .into_iter()
        .filter(matters)
        .flat_map(|crowd| jams_of(grid, crowd))
        .collect()
}

fn distance(grid: &Grid, a: Vec2, b: Vec2) -> f32 {
    grid.locate(a).distance(grid.locate(b))
}

/// Small squares of ground that have had agents in them, and which of those are joined.
struct Squares<'a> {
    grid: &'a Grid,
    /// By their column and row in the plan. There may be one on each floor.
    at: HashMap<IVec2, Vec<usize>>,
    /// For each: the first agent's position, and a square that it is joined to, as in a disjoint-set forest.
    squares: Vec<(Vec2, usize)>,
}

impl Squares<'_> {
    /// In metres. Agents on the two sides of a wall are further apart.
    const SIDE: f32 = 0.4;

    fn key(&self, point: Vec2) -> IVec2 {
        (self.grid.locate(point).truncate() / Self::SIDE).floor().as_ivec2()
    }

    fn around(&self, point: Vec2, reach: f32) -> impl Iterator<Item = usize> {
        let (key, rings) = (self.key(point), (reach / Self::SIDE) as i32);
        let all = Grid::span(key - rings, key + rings).filter_map(|key| self.at.get(&key)).flatten().copied();
        all.filter(move |&square| distance(self.grid, self.squares[square].0, point) <= reach.max(1.0))
    }

    fn add(&mut self, point: Vec2) -> usize {
        let known = self.around(point, 0.0).next();
        known.unwrap_or_else(|| {
            let (key, square) = (self.key(point), self.squares.len());
            self.at.entry(key).or_default().push(square);
            self.squares.push((point, square));
            square
        })
    }

    fn root(&mut self, mut square: usize) -> usize {
        while self.squares[square].1 != square {
            self.squares[square].1 = self.squares[self.squares[square].1].1;
            square = self.squares[square].1;
        }
        square
    }

    fn join(&mut self, a: usize, b: usize) {
        let [a, b] = [a, b].map(|square| self.root(square));
        self.squares[a.max(b)].1 = a.min(b);
    }

    /// Whether no wall parts a square from a point near it. Over a seam between two sheets there is none.
    fn touches(&self, square: usize, point: Vec2) -> bool {
        let own = self.squares[square].0;
        own.distance(point) > 2.0 * TOUCHING || is_open_between(self.grid, own, point)
    }
}

fn crowds(grid: &Grid, hold_ups: &[HoldUp], least_wait: f64) -> Vec<Vec<HoldUp>> {
    let (long, brief): (Vec<HoldUp>, Vec<HoldUp>) =
        hold_ups.iter().partition(|it| it.wait >= least_wait || it.was_stuck || it.was_crushed);
    let mut squares = Squares { grid, at: HashMap::new(), squares: Vec::new() };
    let ends = Vec::from_iter(long.iter().map(|it| {
        let [end, start] = [it.end, it.start].map(|point| squares.add(point));
        squares.join(end, start);
        end
    }));
    for square in 0..squares.squares.len() {
        let point = squares.squares[square].0;
        for other in Vec::from_iter(squares.around(point, TOUCHING).filter(|&other| other < square)) {
            if squares.root(other) != squares.root(square) && squares.touches(other, point) {
                squares.join(other, square);
            }
        }
    }
    let mut members = Vec::from_iter(long.into_iter().zip(ends));
    let joining = |it: HoldUp| Some((it, squares.around(it.end, 1.0).find(|&square| squares.touches(square, it.end))?));
    members.extend(brief.into_iter().filter_map(joining));
    let mut crowds: BTreeMap<usize, Vec<HoldUp>> = BTreeMap::new();
    for (hold_up, square) in members {
        crowds.entry(squares.root(square)).or_default().push(hold_up);
    }
    crowds.into_values().collect()
}

/// The middle one of the hold-ups that end closest together, with those that end near it.
fn densest(grid: &Grid, hold_ups: &[HoldUp]) -> Option<(HoldUp, Vec<HoldUp>)> {
    let key = |it: &HoldUp| it.end.floor().as_ivec2();
    let mut weights: HashMap<IVec2, f64> = HashMap::new();
    hold_ups.iter().for_each(|it| *weights.entry(key(it)).or_default() += it.wait + 1.0);
    let weight = |it: &HoldUp| Grid::span(key(it) - 1, key(it) + 1).filter_map(|key| weights.get(&key)).sum::<f64>();
    let peak = hold_ups.iter().map(|it| (weight(it) + weights[&key(it)], it.end)).max_by(|a, b| a.0.total_cmp(&b.0))?.1;
    let near = Vec::from_iter(hold_ups.iter().copied().filter(|it| distance(grid, it.end, peak) <= TOUCHING));
    let mean = near.iter().map(|it| grid.locate(it.end)).sum::<glam::Vec3>() / near.len() as f32;
    let off_centre = |it: &HoldUp| grid.locate(it.end).distance(mean);
    let middle = *near.iter().min_by(|a, b| off_centre(a).total_cmp(&off_centre(b)))?;
    let heading = near.iter().map(|it| it.heading).sum::<Vec2>() / near.len() as f32;
    Some((HoldUp { heading, ..middle }, near))
}

/// The front of a crowd that nobody has got out of. From one of its agents, it goes on to the one that that agent is
/// waiting behind, until there is none or two face each other.
fn front_of(grid: &Grid, crowd: &[HoldUp]) -> Option<HoldUp> {
    /// Bounds the work in a vast crowd.
    const MOST_STEPS: usize = 200;
    let mut front = *crowd.iter().max_by(|a, b| a.wait.total_cmp(&b.wait))?;
    for _ in 0..MOST_STEPS {
        let from = grid.locate(front.end);
        let gain = |it: &HoldUp| (grid.locate(it.end) - from).truncate().dot(front.heading);
        let is_ahead = |it: &&HoldUp| {
            let away = grid.locate(it.end).distance(from);
            away <= TOUCHING && gain(it) > 0.7 * away && it.heading.dot(front.heading) > 0.0
        };
        match crowd.iter().filter(is_ahead).max_by(|a, b| gain(a).total_cmp(&gain(b))) {
            Some(next) => front = *next,
            None => break,
        }
    }
    Some(front)
}

fn neck_at(grid: &Grid, front: &HoldUp) -> Neck {
    match gap_near(grid, front.end, front.heading) {
        Some(Gap { middle, width }) => Neck { position: middle, width: Some(width) },
        None => Neck { position: front.end, width: None },
    }
}

/// The busiest first.
fn necks_of(grid: &Grid, crowd: &[HoldUp]) -> Vec<Neck> {
    /// A neck besides the busiest has walls, and at least one agent gets free there for each ten that do at that one.
    const LESSER: usize = 10;
    const MOST_TRIED: usize = 40;
    let mut rest = Vec::from_iter(crowd.iter().copied().filter(|it| it.outcome == Outcome::Passed));
    let mut necks: Vec<(Neck, Vec<HoldUp>)> = Vec::new();
    for _ in 0..MOST_TRIED {
        let Some((front, near)) = densest(grid, &rest).filter(|it| it.1.len() >= FEW) else { break };
        rest.retain(|it| distance(grid, it.end, front.end) > 2.0 * TOUCHING);
        if necks.first().is_some_and(|busiest| LESSER * near.len() < busiest.1.len()) {
            continue;
        }
        let neck = neck_at(grid, &front);
        // In a passage agents get free at many points, one after another.
        let is_on_the_way =
            |all: &[HoldUp], point: Vec2| 2 * all.iter().filter(|it| leads_by(grid, it, point)).count() > all.len();
        let is_apart = |(other, theirs): &(Neck, Vec<HoldUp>)| {
            neck.width.is_some_and(|width| width < SAME_JAM)
                && distance(grid, other.position, neck.position) > TOUCHING
                && !is_on_the_way(&near, other.position)
                && !is_on_the_way(theirs, neck.position)
        };
        if necks.iter().all(is_apart) {
            necks.push((neck, near));
        }
    }
    if necks.is_empty() {
        return Vec::from_iter(front_of(grid, crowd).map(|front| neck_at(grid, &front)));
    }
    necks.into_iter().map(|neck| neck.0).collect()
}

fn jams_of(grid: &Grid, crowd: Vec<HoldUp>) -> Vec<Jam> {
    let mut jams: Vec<Jam> = Vec::new();
    // Each neck's position, its jam, and its place among that jam's necks.
    let mut necks = Vec::new();
    for neck in necks_of(grid, &crowd) {
        let is_beside = |jam: &Jam| jam.necks.iter().any(|it| distance(grid, it.position, neck.position) < SAME_JAM);
        let jam = jams.iter().position(is_beside).unwrap_or(jams.len());
        jams.resize_with(jams.len().max(jam + 1), || Jam { necks: Vec::new(), hold_ups: Vec::new() });
        necks.push((neck.position, jam, jams[jam].necks.len()));
        jams[jam].necks.push(neck);
    }
    for hold_up in crowd {
        let away = |neck: &&(Vec2, usize, usize)| distance(grid, neck.0, hold_up.end).to_bits();
        if let Some(&(_, jam, neck)) = necks.iter().min_by_key(away) {
            jams[jam].hold_ups.push((hold_up, neck));
        }
    }
    jams
}
