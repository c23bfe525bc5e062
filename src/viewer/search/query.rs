//! Works out on another thread whom the words in the search box stand for, and keeps the matches up to date.

use std::{
    thread::JoinHandle,
    time::{Duration, Instant},
};

use glam::Vec2;

use crate::{
    error::{Error, ErrorKind, Result},
    gpu::Gpu,
    layout::BufferPlan,
    scenario::Scenario,
    sim::{
        Simulation,
        search::{Finder, Matches, Sought},
    },
    text::thousands,
    viewer::{names, session::Moment},
};

/// What a search has been read as.
pub(super) struct Meaning {
    sought: Sought,
    /// In words, unless it is just as it was typed.
    pub gloss: Option<String>,
    /// An agent that was asked for by its id. It is listed even if it is not in the world.
    pub id: Option<u32>,
}

/// A word is tried as a condition, then as the name of a group or an action, and then as the start of agents' names.
fn meaning(gpu: &Gpu, scenario: &Scenario, plan: &BufferPlan, text: &str) -> Result<Meaning> {
    let (count, digits) = (scenario.agents_per_copy(), text.trim_start_matches('#').trim().replace(',', ""));
    if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) {
        let id = digits.parse().ok().filter(|&id| id < count);
        let sought = Sought::listed(scenario, id.into_iter()).ok_or_else(|| {
            Error::input("no agent has that id")
                .help(format!("there are {} agents, and ids start at 0", thousands(count.into())))
        })?;
        return Ok(Meaning { sought, gloss: None, id });
    }
    let mistake = match Sought::meeting(gpu, scenario, plan, text) {
        Err(error) if error.kind() == ErrorKind::Input => error,
        sought => return sought.map(|sought| Meaning { sought, gloss: None, id: None }),
    };
    let word = text.to_lowercase();
    let groups = scenario.groups.iter().filter(|group| !group.is_actor).map(|group| ("group", &group.name));
    let mut kinds = groups.chain(scenario.actions.iter().map(|action| ("doing", &action.name)));
    if let Some((kind, name)) = kinds.find(|kind| kind.1.to_lowercase() == word) {
        let condition = format!("{kind}.{name}");
        let sought = Sought::meeting(gpu, scenario, plan, &condition)?;
        return Ok(Meaning { sought, gloss: Some(format!("`{condition}`")), id: None });
    }
    // Every agent's name has to be made, so text that is plainly a formula is spared that.
    let is_word = word.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    let named =
        (0..count).take_while(|_| is_word).filter(|&id| names::of(scenario, id).to_lowercase().starts_with(&word));
    match Sought::listed(scenario, named) {
        Some(sought) => Ok(Meaning { sought, gloss: Some("by name".to_owned()), id: None }),
        None if is_word && mistake.message.starts_with("unknown") => Err(mistake.prefixed("nobody is called that")),
        None => Err(mistake),
    }
}

/// The circle of the plan in which matches are marked.
pub(super) type Circle = (Vec2, f32);

/// The search in one run.
pub(in crate::viewer) struct Query {
    finder: Finder,
    /// The text that was last taken up, and what it means once that is known.
    text: String,
    reading: Option<JoinHandle<Result<Meaning>>>,
    pub(super) meaning: Option<Result<Meaning>>,
    pub(super) matches: Option<Matches>,
    /// What the matches were found for, and when they may next be found.
    found_for: Option<(Moment, Circle)>,
    rests_until: Instant,
}

impl Query {
    pub fn new(simulation: &Simulation) -> Result<Self> {
        Ok(Self {
            finder: Finder::new(simulation)?,
            text: String::new(),
            reading: None,
            meaning: None,
            matches: None,
            found_for: None,
            rests_until: Instant::now(),
        })
    }

    /// Takes up a new text, once the last has been read. The old matches stay until then. Returns whether it is busy.
    pub(super) fn read(&mut self, Simulation { gpu, scenario, plan, .. }: &Simulation, text: &str) -> Result<bool> {
        if let Some(thread) = self.reading.take_if(|thread| thread.is_finished()) {
            match thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
                Err(error) if error.kind() == ErrorKind::Gpu => return Err(error),
                meaning => (self.meaning, self.matches, self.found_for) = (Some(meaning), None, None),
            }
        }
        if self.reading.is_none() && self.text != text {
            text.clone_into(&mut self.text);
            if text.is_empty() {
                (self.meaning, self.matches) = (None, None);
            } else {
                let (gpu, scenario, plan, text) = (gpu.clone(), scenario.clone(), plan.clone(), text.to_owned());
                self.reading = Some(std::thread::spawn(move || meaning(&gpu, &scenario, &plan, &text)));
            }
        }
        Ok(self.reading.is_some())
    }

    /// The moment that the matches are of.
    pub(super) fn moment(&self) -> Option<Moment> {
        self.found_for.map(|found_for| found_for.0)
    }

    /// Finds the matches again if the run or the view has moved on. Returns whether they are up to date.
    pub(super) fn find(&mut self, simulation: &Simulation, moment: Moment, circle: Circle) -> Result<bool> {
        /// A search that is too slow for a frame rests this many times as long as it took, so that the run has the rest.
        const REST: u32 = 4;
        const SLOW: Duration = Duration::from_millis(8);
        let Some(Ok(Meaning { sought, .. })) = &self.meaning else { return Ok(true) };
        if self.found_for == Some((moment, circle)) {
            return Ok(true);
        }
        let began = Instant::now();
        if simulation.is_mid_tick() || (self.found_for.is_some() && began < self.rests_until) {
            return Ok(false);
        }
        let share = self.matches.as_ref().map_or(1.0, |matches| matches.share);
        self.matches = Some(self.finder.find(simulation, moment.1, sought, circle, share)?);
        self.found_for = Some((moment, circle));
        self.rests_until = began + if began.elapsed() > SLOW { began.elapsed() * (1 + REST) } else { Duration::ZERO };
        Ok(true)
    }
}
