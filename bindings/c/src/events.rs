//! The stream of events.

use std::ffi::c_char;

use madding::Events;

use crate::{MaddingSimulation, MaddingStatus, give, kept::keep, with};

/// In place of an agent, a place or a spot, where there is none.
pub const MADDING_NONE: u32 = 0xffff_ffff;

/// What an event's `name` names. Later versions may add kinds.
#[repr(i32)]
#[derive(Clone, Copy)]
pub enum MaddingEventKind {
    /// An action that the agent chose.
    Began = 0,
    Completed = 1,
    Failed = 2,
    /// One of the scenario's events.
    Happened = 3,
    /// A signal.
    Heard = 4,
    /// An emotion.
    Felt = 5,
    Episode = 6,
    /// A node of a dialogue, or the decision that a remark is about.
    Said = 7,
}

/// One thing that has happened.
#[repr(C)]
pub struct MaddingEvent {
    /// In seconds.
    pub time: f64,
    pub name: *const c_char,
    /// What was said. Otherwise empty.
    pub words: *const c_char,
    pub kind: MaddingEventKind,
    pub copy: u32,
    /// `MADDING_NONE` if it happened to a spot or to the world.
    pub agent: u32,
    /// The action's partner, or whoever told, caused or was told the thing.
    pub other: u32,
    /// The number of the action's place, and the id of its spot.
    pub place: u32,
    pub spot: u32,
    /// How much of an emotion was felt. Otherwise 0.
    pub strength: f32,
}

/// Events, in order of time.
#[repr(C)]
pub struct MaddingEvents {
    pub items: *const MaddingEvent,
    pub count: usize,
    /// How many more there were, for which there was no room.
    pub lost: u64,
}

/// What a `MaddingEvents` points to.
#[derive(Default)]
pub(crate) struct EventStore {
    items: Vec<MaddingEvent>,
    text: Vec<u8>,
}

impl EventStore {
    /// Replaces what it holds. It allocates only to hold more than it ever has.
    pub fn fill(&mut self, events: &Events) -> MaddingEvents {
        use MaddingEventKind::*;
        self.items.clear();
        self.text.clear();
        self.text.extend(events.iter().flat_map(|event| [event.name, "\0", event.words, "\0"]).flat_map(str::bytes));
        let mut rest = self.text.as_slice();
        let mut next = |text: &str| rest.split_off(..=text.len()).unwrap_or_default().as_ptr().cast();
        let or_none = |number: Option<u32>| number.unwrap_or(MADDING_NONE);
        self.items.extend(events.iter().map(|event| MaddingEvent {
            time: event.time,
            name: next(event.name),
            words: next(event.words),
            kind: [Began, Completed, Failed, Happened, Heard, Felt, Episode, Said][event.kind as usize],
            copy: event.copy,
            agent: or_none(event.agent),
            other: or_none(event.other),
            place: or_none(event.place),
            spot: or_none(event.spot),
            strength: event.strength,
        }));
        MaddingEvents { items: self.items.as_ptr(), count: self.items.len(), lost: events.lost() }
    }
}

/// What has happened since the last call, or else since the start. The result is kept for you.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_events(simulation: *mut MaddingSimulation, out: *mut MaddingEvents) -> MaddingStatus {
    unsafe {
        with(simulation, |simulation| {
            give(out, || {
                let mut store = EventStore::default();
                let events = store.fill(&simulation.events()?);
                keep(|kept| kept.items(vec![store]));
                Ok(events)
            })
        })
    }
}
