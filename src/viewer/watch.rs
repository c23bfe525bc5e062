//! The selected and the pinned agents: what is known of them, and their portraits.

use std::collections::{BTreeMap, VecDeque};

use egui::{Rect, pos2};
use glam::{UVec2, Vec2};

use super::{hindsight::Hindsight, person::Person, search::Query, session::Moment};
use crate::{
    error::Result,
    layout::constants::{MOST_WATCHED, NONE},
    render::{
        Figure, Renderer, Target,
        scale::{mood_colour, swatch},
    },
    scenario::{Scenario, World},
    sim::{
        Simulation,
        probe::Probe,
        route::{Route, RouteTracer},
        trace::Decision,
    },
};

/// One watch slot is kept for the selected agent.
const MOST_PINNED: usize = MOST_WATCHED as usize - 1;
/// The side of a portrait, in pixels.
const PORTRAIT: u32 = 288;
/// How many changes of mood are kept.
const MOST_MOODS: usize = 120;
/// In simulated seconds: how far back a trail goes, and how often a route is traced again.
const TRAIL: f64 = 120.0;
const RETRACED_EVERY: f64 = 1.0;

/// An agent that holds one of the simulation's watch slots.
#[derive(Default)]
pub(super) struct Subject {
    pub id: u32,
    pub moods: VecDeque<Vec2>,
    /// Its last decision, if it was watched then.
    pub decision: Option<Decision>,
    /// Where it has been, by tick.
    pub footsteps: BTreeMap<u32, Vec2>,
    pub route: Route,
    /// The errand and the moment that the route was traced for.
    traced: Option<([u32; 3], Moment)>,
}

impl Subject {
    pub fn has_route(&self) -> bool {
        self.route.points.len() > 2
    }

    /// Adds to its trail, and traces its route again if that is due.
    fn follow(&mut self, simulation: &Simulation, tracer: &RouteTracer, person: &Person, now: Moment) -> Result<()> {
        let scenario = &simulation.scenario;
        if self.moods.back() != Some(&person.mood) {
            self.moods.push_back(person.mood);
            self.moods.drain(..self.moods.len().saturating_sub(MOST_MOODS));
        }
        self.footsteps.extend(person.body.map(|body| (now.0, body.position)));
        self.footsteps = self.footsteps.split_off(&now.0.saturating_sub(scenario.ticks_in(TRAIL)));
        let errand = person.errand(scenario);
        let is_fresh = |(old, then): ([u32; 3], Moment)| {
            (old, then.2) == (errand, now.2) && now.0.abs_diff(then.0) < scenario.ticks_in(RETRACED_EVERY)
        };
        if !self.traced.is_some_and(is_fresh) {
            self.route = person.body.map(|body| tracer.trace(simulation, &body)).transpose()?.unwrap_or_default();
            self.traced = Some((errand, now));
        }
        Ok(())
    }
}

pub(super) struct Watched {
    selected: Option<u32>,
    pinned: Vec<u32>,
    places: [Option<Subject>; MOST_WATCHED as usize],
    /// The watched agents, their partners, and the agents that the selected one has ties to.
    people: BTreeMap<u32, Person>,
    /// The moment of the last readback. None after a change of who is watched.
    read_at: Option<Moment>,
    /// A portrait for each watch slot, in a row.
    pub portraits: Target,
    tracer: RouteTracer,
    /// Of the selected agent.
    pub hindsight: Hindsight,
    /// The agents that the search box asks for.
    pub query: Query,
}

impl Watched {
    pub fn new(simulation: &Simulation) -> Result<Self> {
        Ok(Self {
            selected: None,
            pinned: Vec::new(),
            places: Default::default(),
            people: BTreeMap::new(),
            read_at: None,
            portraits: Target::new(&simulation.gpu, UVec2::new(MOST_WATCHED, 1) * PORTRAIT),
            tracer: RouteTracer::new(simulation)?,
            hindsight: Hindsight::new(simulation)?,
            query: Query::new(simulation)?,
        })
    }

    pub fn selected(&self) -> Option<u32> {
        self.selected
    }

    pub fn pinned(&self) -> &[u32] {
        &self.pinned
    }

    pub fn select(&mut self, id: Option<u32>) {
        if id != self.selected {
            self.hindsight.known = Default::default();
        }
        (self.selected, self.read_at) = (id, None);
    }

    /// If too many are pinned, the oldest pin is dropped.
    pub fn toggle_pin(&mut self, id: u32) {
        match self.pinned.iter().position(|&pinned| pinned == id) {
            Some(index) => drop(self.pinned.remove(index)),
            None => self.pinned.push(id),
        }
        self.pinned.drain(..self.pinned.len().saturating_sub(MOST_PINNED));
        self.read_at = None;
    }

    pub fn clear(&mut self) {
        self.pinned.clear();
        self.select(None);
    }

    /// Forgets the watched agents' trails and decisions, but keeps the selection and the pins.
    pub fn start_over(&mut self, simulation: &Simulation) {
        (0..MOST_WATCHED).for_each(|place| simulation.watch(place, None));
        (self.places, self.read_at, self.hindsight.known) = Default::default();
    }

    /// Adds positions that a replay has found to a watched agent's trail.
    pub fn add_footsteps(&mut self, id: u32, footsteps: Vec<(u32, Vec2)>, scenario: &Scenario) {
        let since = self.read_at.map_or(0, |now| now.0.saturating_sub(scenario.ticks_in(TRAIL)));
        if let Some(subject) = self.places.iter_mut().flatten().find(|subject| subject.id == id) {
            subject.footsteps.extend(footsteps.into_iter().filter(|footstep| footstep.0 >= since));
        }
    }

    pub fn has_changed(&self) -> bool {
        self.read_at.is_none()
    }

    pub fn person(&self, id: u32) -> Option<&Person> {
        self.people.get(&id)
    }

    /// Where an agent is drawn. None once it has left.
    pub fn position(&self, id: u32, lag: f32) -> Option<Vec2> {
        self.person(id)?.track.map(|[from, to]| to.lerp(from, lag))
    }

    /// A watched agent, with the UV rectangle of its picture in `portraits`.
    pub fn subject(&self, id: u32) -> Option<(&Subject, Rect)> {
        let (place, subject) = self.subjects().find(|subject| subject.1.id == id)?;
        let edge = |place: usize| place as f32 / MOST_WATCHED as f32;
        Some((subject, Rect::from_min_max(pos2(edge(place), 0.0), pos2(edge(place + 1), 1.0))))
    }

    pub fn subjects(&self) -> impl Iterator<Item = (usize, &Subject)> {
        self.places.iter().enumerate().filter_map(|(place, subject)| Some((place, subject.as_ref()?)))
    }

    /// Reads the watched agents back, if anything has changed.
    pub fn refresh(
        &mut self,
        simulation: &Simulation,
        probe: &Probe,
        renderer: &Renderer,
        moment: Moment,
    ) -> Result<()> {
        if self.read_at.replace(moment) == Some(moment) {
            return Ok(());
        }
        let copy = moment.1;
        self.assign_slots(simulation, copy);
        self.people.clear();
        let read = |ids: Vec<u32>| -> Result<Vec<(u32, Person)>> {
            let dossiers = probe.dossiers(simulation, copy, &ids)?;
            Ok(ids.into_iter().zip(dossiers).map(|(id, dossier)| (id, Person::new(simulation, id, dossier))).collect())
        };
        self.people.extend(read(self.subjects().map(|subject| subject.1.id).collect())?);
        let ties = self.selected.iter().flat_map(|id| &self.people[id].ties).map(|tie| tie.id);
        let others = ties.chain(self.people.values().filter_map(|person| person.partner));
        let others: std::collections::BTreeSet<u32> = others.filter(|id| !self.people.contains_key(id)).collect();
        self.people.extend(read(others.into_iter().collect())?);

        for (place, subject) in (0..).zip(&mut self.places) {
            let Some(subject) = subject else { continue };
            subject.follow(simulation, &self.tracer, &self.people[&subject.id], moment)?;
            if self.selected == Some(subject.id) {
                subject.decision = simulation.decision(place)?;
            }
        }
        let figures: Vec<Figure> = self
            .subjects()
            .map(|(place, subject)| self.portrait(&simulation.scenario.world, place, subject.id))
            .collect();
        if !figures.is_empty() {
            renderer.draw_figures(simulation, &self.portraits, &figures, 0.33 * PORTRAIT as f32);
        }
        Ok(())
    }

    /// Gives each selected or pinned agent a watch slot. An agent that has one keeps it.
    fn assign_slots(&mut self, simulation: &Simulation, copy: u32) {
        let wanted: Vec<u32> = self.pinned.iter().copied().chain(self.selected).collect();
        for (place, subject) in (0..).zip(&mut self.places) {
            if subject.take_if(|subject| !wanted.contains(&subject.id)).is_some() {
                simulation.watch(place, None);
            }
        }
        for id in wanted {
            if self.subject(id).is_none()
                && let Some(place) = self.places.iter().position(Option::is_none)
            {
                simulation.watch(place as u32, Some((copy, id)));
                self.places[place] = Some(Subject { id, ..Subject::default() });
            }
        }
    }

    /// The position that an agent looks at: its partner's, or its destination.
    pub fn aim_of(&self, person: &Person, lag: f32) -> Option<Vec2> {
        person.partner.map_or(person.destination, |partner| self.position(partner, lag))
    }

    /// The same, unless the agent has a route to be drawn in place of a straight line.
    pub fn object_of(&self, person: &Person, lag: f32) -> Option<Vec2> {
        self.aim_of(person, lag).filter(|_| !self.subject(person.id).is_some_and(|subject| subject.0.has_route()))
    }

    fn portrait(&self, world: &World, place: usize, id: u32) -> Figure {
        let person = &self.people[&id];
        let toward_object = self
            .aim_of(person, 0.0)
            .zip(self.position(id, 0.0))
            .map(|(object, here)| (world.in_plan(object) - world.in_plan(here)).truncate());
        let gaze = Some(person.route).filter(|&route| route != Vec2::ZERO).or(toward_object).unwrap_or_default();
        let byte = |factor: f32| (factor * 127.0).round() as i8;
        let gaze = gaze.normalize_or_zero().to_array().map(byte);
        let with = |[red, green, blue]: [u8; 3], last| [red, green, blue, last];
        Figure {
            centre: Vec2::new(place as f32 + 0.5, 0.64) * PORTRAIT as f32,
            colour: with(mood_colour(person.mood), 128),
            facing: [0, 0, gaze[0], gaze[1]],
            depth: 0.0,
            spare: 0,
            face: person.expression.face.map(byte),
            pose: person.expression.pose.map(byte),
            id,
            shirt: with(swatch(person.group), u8::MAX),
            icon: NONE,
        }
    }
}
