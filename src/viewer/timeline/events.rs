//! The events that have happened in the copy that is shown, as far as they are worth telling.

use std::ops::RangeInclusive;

use super::spoken;
use crate::{
    error::Result,
    scenario::{Event, On, Scenario, Slot},
    sim::{Simulation, firings::Firings},
    text::thousands,
};

/// In seconds. An event that repeats faster than this is a rule of the world, such as hunger, and not news.
const ROUTINE: f64 = 8.0;
/// In seconds: firings that are no further apart than this are one happening.
const TOGETHER: f64 = 1.0;
/// An event is told this many times in a row, and then not until it has rested for `REST` seconds.
const IN_A_ROW: u32 = 4;
const REST: f64 = 25.0;

/// How an event has fired lately.
#[derive(Clone, Copy, Default)]
struct Streak {
    last: u32,
    happenings: u32,
}

pub(in crate::viewer) struct EventLog {
    /// In order of time.
    pub(super) told: Vec<Firings>,
    /// The ticks that the log covers. Ticks that are run again within it add nothing.
    pub(super) heard: RangeInclusive<u32>,
    /// For each event. None if it is never news.
    streaks: Vec<Option<Streak>>,
    /// The copy that the GPU is noting firings in, and the tick since which it has.
    copy: u32,
    since: u32,
}

impl EventLog {
    pub fn new(simulation: &Simulation) -> Self {
        let log = Self::empty(&simulation.scenario, 0, simulation.ticks());
        log.ask(simulation);
        log
    }

    fn empty(scenario: &Scenario, copy: u32, since: u32) -> Self {
        let streaks = scenario.events.iter().map(|event| is_news(scenario, event).then(Streak::default)).collect();
        Self { told: Vec::new(), heard: since..=since, streaks, copy, since }
    }

    fn has_news(&self) -> bool {
        self.streaks.iter().any(Option::is_some)
    }

    fn ask(&self, simulation: &Simulation) {
        if self.has_news() {
            simulation.listen_for_firings(self.copy);
        }
    }

    /// Call when a checkpoint has been restored.
    pub fn jump(&mut self, simulation: &Simulation) {
        self.since = simulation.ticks();
        if !self.heard.contains(&self.since) {
            *self = Self::empty(&simulation.scenario, self.copy, self.since);
        }
        self.ask(simulation);
    }

    /// Logs what has fired since the last call. Call between ticks.
    pub fn listen(&mut self, simulation: &Simulation, copy: u32) -> Result<()> {
        let (scenario, now, (start, end)) = (&simulation.scenario, simulation.ticks(), self.heard.clone().into_inner());
        if (copy, now) == (self.copy, self.since) {
            return Ok(());
        }
        if copy != self.copy {
            *self = Self::empty(scenario, copy, now);
        } else if now > end && self.has_news() {
            simulation.firings()?.into_iter().filter(|it| it.first > end).for_each(|it| self.log(scenario, it));
            self.heard = start..=now;
        }
        self.since = now;
        self.ask(simulation);
        Ok(())
    }

    fn log(&mut self, scenario: &Scenario, firings: Firings) {
        let Some(streak) = &mut self.streaks[firings.event] else { return };
        let before = std::mem::replace(&mut streak.last, firings.last);
        let gap = firings.first - before;
        if streak.happenings > 0 && gap <= scenario.ticks_in(TOGETHER).max(scenario.think_ticks) {
            if let Some(told) = self.told.iter_mut().rfind(|it| (it.event, it.last) == (firings.event, before)) {
                (told.last, told.count) = (firings.last, told.count.saturating_add(firings.count));
            }
            return;
        }
        streak.happenings = if gap >= scenario.ticks_in(REST) { 1 } else { streak.happenings + 1 };
        if streak.happenings <= IN_A_ROW {
            self.told.push(firings);
        }
    }

    pub fn drop_future(&mut self, now: u32) {
        if now >= *self.heard.end() {
            return;
        }
        self.heard = *self.heard.start()..=now;
        self.told.retain(|told| told.first <= now);
        self.told.iter_mut().for_each(|told| told.last = told.last.min(now));
        for (event, streak) in self.streaks.iter_mut().enumerate() {
            if let Some(streak) = streak.as_mut().filter(|streak| streak.last > now) {
                let last = self.told.iter().rfind(|told| told.event == event);
                *streak = last.map_or_else(Streak::default, |told| Streak { last: told.last, happenings: 1 });
            }
        }
    }

    /// The ticks among these at which the clock brings an event round, where the log does not cover them.
    pub(super) fn planned(&self, scenario: &Scenario, ticks: RangeInclusive<u32>) -> Vec<(u32, usize)> {
        /// Of one event. More could not be told apart on the timeline.
        const MOST: usize = 200;
        let mut planned = Vec::new();
        for (n, event) in scenario.events.iter().enumerate().filter(|it| self.streaks[it.0].is_some()) {
            let most = match event.every {
                _ if event.flag.is_some() && event.told.is_none() => 0,
                None => 1,
                Some(every) if every < REST => IN_A_ROW as usize,
                Some(_) => MOST,
            };
            let period = event.every.map_or(1, |every| scenario.ticks_in(every).max(1));
            let times = (scenario.ticks_in(event.at).max(1)..=*ticks.end()).step_by(period as usize).take(most);
            planned.extend(times.filter(|at| at > ticks.start() && !self.heard.contains(at)).map(|at| (at, n)));
        }
        planned
    }
}

/// Events that only set the scene, keep a quantity going, or come from the user are not news.
fn is_news(scenario: &Scenario, event: &Event) -> bool {
    let sets_the_scene = event.at == 0.0 && event.every.is_none() && event.flag.is_none();
    let is_routine = event.every.is_some_and(|every| every < ROUTINE) && switches(scenario, event).next().is_none();
    event.at.is_finite() && !sets_the_scene && !is_routine
}

/// Each place that an event opens, shuts, builds or clears, with that verb.
fn switches<'a>(scenario: &'a Scenario, event: &'a Event) -> impl Iterator<Item = (usize, &'static str)> + 'a {
    const OF_DOORS: [&str; 2] = ["shuts", "opens"];
    event.effects.iter().filter_map(|effect| {
        let Slot::World(variable) = effect.slot else { return None };
        let doors = scenario.places.iter().enumerate().filter_map(|(n, place)| Some((n, place.door?.number)));
        let mut all = (doors.map(|(place, door)| (place, scenario.first_door_variable() + door, OF_DOORS)))
            .chain(scenario.rides().map(|(place, _, variable)| (place, variable, OF_DOORS)))
            .chain(scenario.buildable().map(|(place, _, variable)| (place, variable, ["is cleared", "is built"])));
        let (place, _, verbs) = all.find(|switch| switch.1 == variable)?;
        Some((place, verbs[usize::from(effect.formula.constant()? != 0.0)]))
    })
}

/// The places that an event happens at.
pub(super) fn places_of<'a>(scenario: &'a Scenario, event: &'a Event) -> impl Iterator<Item = usize> + 'a {
    event.scene.place.into_iter().chain(switches(scenario, event).map(|switch| switch.0))
}

/// As in "Jam: south door shuts", or "Scare at corner".
pub(super) fn headline(scenario: &Scenario, event: usize) -> String {
    let (event, name) = (&scenario.events[event], |place: usize| scenario.places[place].name.replace('_', " "));
    let done = Vec::from_iter(switches(scenario, event).map(|(place, verb)| format!("{} {verb}", name(place))));
    let (title, done) = (spoken(&event.name), done.join(", "));
    match event.scene.place.map(name) {
        _ if !done.is_empty() && (event.contents.is_some() || title == spoken(&done)) => spoken(&done),
        _ if !done.is_empty() => format!("{title}: {done}"),
        Some(place) if !title.to_lowercase().contains(&place.to_lowercase()) => format!("{title} at {place}"),
        _ => title,
    }
}

/// How many agents a happening has reached, if it was brief enough for none to have been counted twice.
pub(super) fn reach_of(scenario: &Scenario, told: &Firings) -> Option<String> {
    let is_counted =
        scenario.events[told.event].scene.on == On::Agents && told.last - told.first < scenario.think_ticks;
    is_counted.then(|| format!("{} agent{}", thousands(told.count.into()), if told.count == 1 { "" } else { "s" }))
}
