//! Section 7 of BASIC, from many copies of the scenario `party`. Every agent is read after each of its thinks, and
//! nothing is taken from the scenario's own variables. The paper tells a story with no figures, so the bands are ours.

use super::{Band, Findings, Lab, Row, Study, mean, percent};
use crate::{
    error::Result,
    layout::constants::STAGE_DOING,
    scenario::{Overrides, Scenario},
    sim::Agent,
};

pub(super) const STUDY: Study = Study {
    name: "party",
    about: "how a disco, a closed pub and a haunted room change those who visit them, beside BASIC's account",
    runs: 1,
    source: "paper",
    conduct,
};

const COPIES: u32 = 100;
/// Each room, the gesture of a visitor who has had enough of it, and how that visitor then answers a wave.
const ROOMS: [(&str, &str, &str); 3] =
    [("disco", "dance", "hug"), ("pub", "stamp", "slap"), ("haunted", "shriek", "cower")];
const GREETING: [&[&str]; 3] = [&["greet", "wave", "wave_back"], &["approach"], &["shake_hands"]];
const TRAITS: [&str; 2] = ["agreeableness", "neuroticism"];

/// One stay in one of the three rooms, and what came of it.
struct Visit {
    room: usize,
    /// Whether the visitor made the room's gesture.
    had_enough: bool,
    /// The visitor's `TRAITS`, once it is back in the foyer.
    traits: Option<[f64; 2]>,
    /// Whether its first answer to a wave was the one that `ROOMS` expects.
    answer: Option<bool>,
}

#[derive(Default)]
struct Story {
    born: Option<[f64; 2]>,
    /// How many parts of a greeting it has been through in order, before any visit.
    greeting: usize,
    visits: Vec<Visit>,
}

fn column(agent: &Agent, scenario: &Scenario, field: &str) -> u32 {
    scenario.columns.named(field).bits(agent.record())
}

fn is_shaking_hands(agent: &Agent, scenario: &Scenario) -> bool {
    agent.action() == Some("shake_hands") && column(agent, scenario, "stage") == STAGE_DOING
}

impl Story {
    fn follow(&mut self, agent: &Agent, scenario: &Scenario) {
        let numbered = |field| (column(agent, scenario, field) as usize).checked_sub(1);
        let room = numbered("room").map_or("", |room| &scenario.places[scenario.layers.emotion.rooms[room].place].name);
        let answers = numbered("reaction").and_then(|reaction| scenario.layers.reactions.all[reaction].signal);
        let (action, traits) =
            (agent.action().unwrap_or_default(), TRAITS.map(|name| agent.value(name).unwrap_or(f64::NAN)));
        self.born.get_or_insert(traits);
        let goes_on = GREETING.get(self.greeting).is_some_and(|part| part.contains(&action));
        let has_begun = action != "shake_hands" || is_shaking_hands(agent, scenario);
        self.greeting += usize::from(goes_on && has_begun && self.visits.is_empty());
        let is_away = self.visits.last().is_some_and(|visit| visit.traits.is_none());
        if let Some(room) = ROOMS.iter().position(|known| known.0 == room).filter(|_| !is_away) {
            self.visits.push(Visit { room, had_enough: false, traits: None, answer: None });
        }
        let Some(visit) = self.visits.last_mut() else { return };
        let (_, gesture, answer) = ROOMS[visit.room];
        visit.had_enough |= action == gesture;
        if room == "foyer" {
            visit.traits.get_or_insert(traits);
            if answers.is_some_and(|signal| scenario.signals[signal].name == "hello") {
                visit.answer.get_or_insert(action == answer);
            }
        }
    }
}

fn conduct(lab: &Lab) -> Result<Findings> {
    let copies = lab.copies.unwrap_or(COPIES);
    let scenario = &Scenario::load("party", &Overrides::new().set("seed", lab.seed).set("copies", copies))?;
    let mut simulation = lab.begin(scenario)?;
    let mut stories = Vec::from_iter((0..scenario.agents()).map(|_| Story::default()));
    let mut together = Vec::new();
    while simulation.ticks() < scenario.ticks() {
        simulation.step(scenario.think_ticks)?;
        let agents = simulation.agents()?;
        let agents = Vec::from_iter(agents.iter());
        stories.iter_mut().zip(&agents).for_each(|(story, agent)| story.follow(agent, scenario));
        let ends = |agent| column(agent, scenario, "ends");
        for agent in agents.iter().filter(|agent| is_shaking_hands(agent, scenario) && ends(agent) > simulation.ticks())
        {
            let partner =
                &agents[(agent.copy() * scenario.agents_per_copy() + column(agent, scenario, "subject")) as usize];
            together.push(is_shaking_hands(partner, scenario) && ends(partner) == ends(agent));
        }
    }
    let greeted = stories.iter().filter(|story| !story.visits.is_empty()).map(|story| story.greeting == GREETING.len());
    let mut rows = vec![
        Row::new("Wave, approach and shake hands before wandering off", "%", percent(greeted), Band::at_least(90.0))
            .beside_words("all"),
        Row::new("Handshakes in step with the partner's", "%", percent(together.into_iter()), Band::at_least(99.0))
            .beside_words("all"),
    ];
    let visits = || stories.iter().flat_map(|story| &story.visits).filter(|visit| visit.traits.is_some());
    for (n, (room, gesture, answer)) in ROOMS.into_iter().enumerate() {
        let stays = || visits().filter(|visit| visit.room == n);
        let (left, answered) =
            (percent(stays().map(|visit| visit.had_enough)), percent(stays().filter_map(|visit| visit.answer)));
        let moved = |of: usize| {
            let first = |story: &Story| {
                Some(story.visits.first().filter(|visit| visit.room == n)?.traits?[of] - story.born?[of])
            };
            100.0 * mean(stories.iter().filter_map(first))
        };
        let kindness = if room == "disco" { Band::at_least(0.2) } else { Band::at_most(-0.2) };
        rows.extend([
            Row::new(format!("{room}: {gesture} in an extreme state, then leave"), "%", left, Band::at_least(90.0))
                .beside_words("all"),
            Row::new(format!("{room}: back in the foyer, {answer} at a wave"), "%", answered, Band::at_least(90.0))
                .beside_words("all"),
            Row::new(format!("{room}: {} after one visit", TRAITS[0]), "points", moved(0), kindness)
                .beside_words("altered"),
            Row::new(format!("{room}: {} after one visit", TRAITS[1]), "points", moved(1), Band::at_least(0.2))
                .beside_words("altered"),
        ]);
    }
    let (returns, answers) = (visits().count(), visits().filter(|visit| visit.answer.is_some()).count());
    let remarks = format!(
        "{copies} parties, with {returns} returns to the foyer, of which {answers} met a wave. A point is a hundredth of a trait's\n\
         scale. The paper gives no figures; a band is what we accept."
    );
    Ok((rows, remarks))
}
