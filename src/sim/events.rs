//! The stream of what happens to agents, as `shaders/stats/event_log.wgsl` writes it.

use std::ops::Range;

use super::{Simulation, timeline::wide};
use crate::{
    columns::EMOTIONS,
    error::Result,
    layout::{Buffer, constants::*},
    scenario::{
        On, Target,
        layers::{episodes::EPISODES, temperament::Remark},
    },
};

/// What kind of thing an [`Event`] is, and so what its `name` names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// The agent chose an action.
    Began,
    /// It completed an action.
    Completed,
    /// An action of its failed.
    Failed,
    /// One of the scenario's events happened to it, to a spot or to the world.
    Happened,
    /// A signal reached it.
    Heard,
    /// A signal, an event or an action raised an emotion in it.
    Felt,
    /// An episode began in it.
    Episode,
    /// It said a node of its dialogue, or made a remark on a decision.
    Said,
}

impl EventKind {
    /// As in `"completed"`.
    pub fn name(self) -> &'static str {
        ["began", "completed", "failed", "happened", "heard", "felt", "episode", "said"][self as usize]
    }
}

/// One thing that has happened.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event<'a> {
    /// In seconds.
    pub time: f64,
    /// What kind of thing it is.
    pub kind: EventKind,
    /// The copy of the world that it happened in.
    pub copy: u32,
    /// None if it happened to a spot or to the world.
    pub agent: Option<u32>,
    /// The name of the action, event, signal, emotion, episode, node or decision.
    pub name: &'a str,
    /// The action's partner, or whoever told, caused or was told the thing.
    pub other: Option<u32>,
    /// The place of the action or the spot, as an index into [`Scenario::places`](crate::Scenario::places).
    pub place: Option<u32>,
    /// The spot's id within that place.
    pub spot: Option<u32>,
    /// How much of an emotion was felt. Otherwise 0.
    pub strength: f32,
    /// What was said. Otherwise empty.
    pub words: &'a str,
}

/// What has happened in a stretch of a run.
#[derive(Clone, Debug, Default)]
pub struct Events {
    /// Each event without its name and its words, and where those are in `text`.
    entries: Vec<(Event<'static>, [Range<usize>; 2])>,
    text: String,
    lost: u64,
    /// The log's own entries. The room for them is kept from one reading to the next.
    log: Vec<[u32; EVENT_WORDS as usize]>,
}

impl Events {
    /// In order of time, and within a tick by agent.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Event<'_>> + DoubleEndedIterator {
        let text = |range: &Range<usize>| &self.text[range.clone()];
        self.entries.iter().map(move |(event, [name, words])| Event { name: text(name), words: text(words), ..*event })
    }

    /// How many more there were, after these, for which there was no room.
    pub fn lost(&self) -> u64 {
        self.lost
    }

    fn push(&mut self, event: Event) {
        let ranges = [event.name, event.words].map(|text| {
            self.text.push_str(text);
            self.text.len() - text.len()..self.text.len()
        });
        let Event { time, kind, copy, agent, other, place, spot, strength, .. } = event;
        self.entries
            .push((Event { time, kind, copy, agent, name: "", other, place, spot, strength, words: "" }, ranges));
    }

    pub(crate) fn clear(&mut self) {
        self.entries.clear();
        self.text.clear();
        self.lost = 0;
    }

    /// Adds later events. If that would make more than `capacity`, or some are lost already, they are only counted.
    pub(crate) fn append(&mut self, later: &Self, capacity: usize) {
        if self.lost == 0 && self.entries.len() + later.entries.len() <= capacity {
            later.iter().for_each(|event| self.push(event));
        } else {
            self.lost += later.entries.len() as u64;
        }
        self.lost += later.lost;
    }
}

impl Simulation {
    /// What has happened since the last call, or else since the run was started or resumed. It waits for the GPU.
    ///
    /// Up to the scenario's `event_capacity` events are kept between two calls, and later ones are counted as
    /// [`lost`](Events::lost). Taking them changes nothing in the run.
    ///
    /// ```
    /// use madding::{EventKind, Overrides, Scenario, Simulation};
    ///
    /// let mut simulation = Simulation::new(&Scenario::load("hall", &Overrides::new())?)?;
    /// simulation.step(600)?;
    /// let events = simulation.events()?;
    /// assert_eq!(events.iter().filter(|event| event.kind == EventKind::Completed).count(), 150);
    /// assert_eq!(simulation.events()?.iter().len(), 0);
    /// # Ok::<(), madding::Error>(())
    /// ```
    pub fn events(&mut self) -> Result<Events> {
        let mut events = Events::default();
        self.take_events(&mut events).map(|()| Events { log: Vec::new(), ..events })
    }

    /// Replaces what `events` holds.
    pub(crate) fn take_events(&mut self, events: &mut Events) -> Result<()> {
        let Self { gpu, state, plan, tools, .. } = self;
        let (atomics, at) = (&state[Buffer::Atomics], 4 * plan.atomics.event_log_at);
        let (mut count, mut log) = (Vec::new(), std::mem::take(&mut events.log));
        let take_count = |encoder: &mut wgpu::CommandEncoder, staging: &wgpu::Buffer| {
            encoder.copy_buffer_to_buffer(atomics, at, staging, 0, 8);
            encoder.clear_buffer(atomics, at, Some(8));
        };
        tools.staging.fetch(gpu, 8, take_count, &mut count)?;
        let count = wide(&count);
        let size = (4 * u64::from(EVENT_WORDS) * count).min(plan.atomics.event_bytes());
        tools.staging.fetch(
            gpu,
            size,
            |encoder, staging| encoder.copy_buffer_to_buffer(atomics, at + 8, staging, 0, size),
            &mut log,
        )?;

        let moment = |entry: &[u32; 4]| (entry[0], entry[1] & BETWEEN_TICKS);
        // Which events of the last moment found room is up to the GPU. Without them, the stream replays exactly.
        if let Some(last) = log.last().map(moment).filter(|_| count > log.len() as u64) {
            log.retain(|entry| moment(entry) != last);
        }
        // The sort is stable, and one agent's events were logged in the order that they happened in.
        log.sort_by_key(|entry @ &[_, head, _, subject]| {
            (moment(entry), head & 0xff_ffff, (kind_in(head) == EVENT_OF_WORLD).then_some(subject))
        });
        events.clear();
        log.iter().for_each(|&entry| self.add_event(entry, events));
        (events.lost, events.log) = (count - log.len() as u64, log);
        Ok(())
    }

    fn add_event(&self, [tick, head, details, subject]: [u32; 4], events: &mut Events) {
        let (scenario, index, what, detail) =
            (&self.scenario, head & 0xff_ffff, (details & 0xff) as usize, details >> 8);
        let (time, copy) = (scenario.seconds_in(tick), index / scenario.agents_per_copy());
        let other = (subject != NONE).then(|| self.index_of(copy, subject % scenario.agents_per_copy()));
        let (agent, place, spot) = (Some(index), None, None);
        let of = |kind, name| Event { time, kind, copy, agent, name, other, place, spot, strength: 0.0, words: "" };
        let at_spot = |event: Event<'_>, events: &mut Events| {
            let place = self.state.spots_of_place.partition_point(|spots| spots.end <= subject);
            let spot = self.state.spots_of_place.get(place).map(|spots| subject - spots.start);
            events.push(Event { other: None, place: spot.map(|_| place as u32), spot, ..event });
        };
        match kind_in(head) {
            // The effects of an answer in a dialogue are held by an event that is not the scenario's own.
            DIARY_HAPPENED if scenario.events[what].is_of_answer() => {}
            DIARY_HAPPENED => events.push(of(EventKind::Happened, &scenario.events[what].name)),
            DIARY_HEARD => events.push(of(EventKind::Heard, &scenario.signals[what].name)),
            EVENT_FELT => {
                events.push(Event { strength: detail as f32 / STRENGTH_SCALE, ..of(EventKind::Felt, EMOTIONS[what]) })
            }
            EVENT_EPISODE => events.push(of(EventKind::Episode, EPISODES[what])),
            EVENT_LINE => {
                let turn = &scenario.layers.dialogue.turns[what];
                events.push(Event { words: &turn.lines[detail as usize], ..of(EventKind::Said, &turn.name) });
            }
            EVENT_REMARK => {
                let remark = Remark::unpack(scenario, subject, what, tick);
                let other = scenario.groups[what].leader.map(|leader| self.index_of(copy, leader));
                events.push(Event {
                    other,
                    words: &remark.words(scenario),
                    ..of(EventKind::Said, remark.gist(scenario)[0])
                });
            }
            EVENT_OF_WORLD => {
                let event = Event { agent: None, other: None, ..of(EventKind::Happened, &scenario.events[what].name) };
                if scenario.events[what].scene.on == On::Spots { at_spot(event, events) } else { events.push(event) }
            }
            kind => {
                let (action, kind) = match kind {
                    DIARY_BEGAN => (&scenario.actions[what], EventKind::Began),
                    DIARY_COMPLETED => (&scenario.actions[what], EventKind::Completed),
                    _ => (&scenario.actions[what], EventKind::Failed),
                };
                let event = of(kind, &action.name);
                match action.target {
                    target if target.is_agent() => events.push(event),
                    target if target == Target::Here || target.is_far() => events.push(Event { other: None, ..event }),
                    target if target.area(subject, scenario).is_some() => {
                        events.push(Event { other: None, place: Some(subject), ..event })
                    }
                    _ => at_spot(event, events),
                }
            }
        }
    }
}

fn kind_in(head: u32) -> u32 {
    (head & !BETWEEN_TICKS) >> 24
}
