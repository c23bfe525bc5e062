//! The timeline, and what is marked on it: the events that have happened, the findings, and the user's changes.

mod announcements;
mod events;
mod findings;
mod findings_tab;
mod strip;

pub(super) use announcements::announcements;
use egui::Color32;
pub(super) use events::EventLog;
pub(super) use findings::Findings;
pub(super) use findings_tab::{findings_tab, findings_title};
pub(super) use strip::strip;

use super::{Viewer, past::Past};
use crate::{error::Result, scenario::Scenario};

const EVENT_COLOUR: Color32 = Color32::from_rgb(110, 200, 255);

/// As in "12.5 s".
fn time_of(scenario: &Scenario, ticks: u32) -> String {
    format!("{} s", scenario.seconds_in(ticks))
}

/// A name from a scenario, as the start of a line: `bridge_shuts` is "Bridge shuts".
fn spoken(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

impl Viewer {
    /// Begins the timeline again at the present, with room on the GPU for only so many checkpoints.
    pub fn limit_checkpoints(&mut self, most: u64) -> Result<()> {
        let Some(session) = &mut self.session else { return Ok(()) };
        let simulation = session.between_ticks()?;
        session.past = Past::new(simulation, most * simulation.mark_bytes())?;
        Ok(())
    }
}
