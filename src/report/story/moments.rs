//! Turns the GPU's diary of an agent, and the changes in its mind, into moments of a story.

use serde_json::Map;

use super::{Biographer, Moment, social};
use crate::{
    columns::{NOBODY, Role},
    layout::{causes::Reason, constants::*},
    scenario::{
        Effect, Event, Scenario, Slot, Who,
        layers::{
            episodes::{EPISODES, latches_emotions},
            reactions::INSTIGATOR,
        },
    },
    sim::{Simulation, diary::Entry, intent::Intent, probe::Dossier},
};

/// In seconds. An event that recurs more often than this is counted, and not listed.
const ROUTINE: f64 = 10.0;
/// A change under `SLIGHT` is not reported. A feeling that has drifted by `MARKED` gets a moment of its own.
const SLIGHT: f64 = 0.02;
const MARKED: f64 = 0.25;
/// An event that happens only now and then is left out if it changes nothing by this much.
const NOTHING: f64 = 0.005;
/// The kinds of moment that change an agent's values.
const CAUSES: [&str; 6] = ["event", "heard", "completed", "failed", "underwent", "ignored"];
/// Of the moments that are found by comparing two states, these come first, as each may have led to the next.
const ORDER_OF_TURNS: [&str; 9] =
    ["arrived", "joined", "answered", "ignored", "quirk", "episode", "relationship", "said", "remarked"];

/// The roles of the columns that hold feelings. Intensities are left out where they only repeat emotions.
fn feelings(scenario: &Scenario) -> Vec<Role> {
    [Role::Mood, Role::Emotion].into_iter().chain((!latches_emotions(scenario)).then_some(Role::Intensity)).collect()
}

pub(super) fn thousandths(value: f64) -> serde_json::Value {
    ((value * 1000.0).round() / 1000.0).into()
}

pub(super) fn moment(time: f64, kind: &'static str, name: Option<&str>, by: Option<u32>, text: String) -> Moment {
    Moment { time, kind, name: name.map(str::to_owned), by, text, ..Moment::default() }
}

fn count_in(counts: &mut Map<String, serde_json::Value>, name: &str) {
    let count = counts.entry(name).or_insert(0.into());
    *count = (count.as_u64().unwrap_or(0) + 1).into();
}

/// Names an agent: an actor by its name, and any other by its id and the group that it began in.
pub(super) fn who(scenario: &Scenario, id: u32) -> String {
    match scenario.first_ids().find(|(first, group)| id < first + group.count) {
        Some((_, group)) if group.is_actor => format!("{} (agent {id})", group.name),
        Some((_, group)) if scenario.groups.len() > 1 => format!("agent {id} ({})", group.name),
        _ => format!("agent {id}"),
    }
}

impl Biographer {
    pub(super) fn moments_until(&mut self, simulation: &Simulation, diary: &[Entry], later: &Dossier) -> Vec<Moment> {
        let (scenario, mind) = (&simulation.scenario, &later.mind[..]);
        let now = scenario.seconds_in(simulation.ticks);
        let mut action = scenario.columns.named("action").bits(&self.last.mind) as usize;
        let listed = Vec::from_iter(diary.iter().filter(|entry| self.is_listed(scenario, entry, diary, mind)));
        let mut moments =
            Vec::from_iter(listed.iter().map(|entry| self.of_entry(simulation, entry, diary, mind, &mut action)));
        // List a change of mind before the action that the agent then begins.
        let begun =
            moments.iter().position(|moment| moment.time == now && moment.kind == "began").unwrap_or(moments.len());
        let [answer, reply] = social::exchange(scenario, now, &self.last.mind, mind);
        let mut turns = turns(scenario, now, &self.last.mind, mind);
        turns.extend(social::changed_relationships(scenario, now, &self.last, later));
        turns
            .extend([answer, reply].into_iter().chain(social::remarks(scenario, now, &self.last.mind, mind)).flatten());
        turns.sort_by_key(|turn| ORDER_OF_TURNS.iter().position(|&kind| kind == turn.kind).unwrap_or(usize::MAX));
        moments.splice(begun..begun, turns);
        let feelings = feelings(scenario);
        // The changes go to the last moment that could have caused them, or else to the last that has none of its own.
        let cause = moments.iter().rposition(|moment| CAUSES.contains(&moment.kind));
        let cause = cause.or(moments.iter().rposition(|moment| moment.changes.is_empty() && moment.kind != "began"));
        let cause = cause.or(moments.iter().rposition(|moment| moment.changes.is_empty()));
        if let Some(last) = cause.map(|cause| &mut moments[cause]) {
            last.changes = changes(
                scenario,
                &[&feelings[..], &[Role::Variables, Role::Tags]].concat(),
                [&self.last.mind, mind],
                SLIGHT,
            );
            // Mark these changes as reported, so that they do not come up again as drift.
            for column in scenario.columns.iter().filter(|column| last.changes.contains_key(&column.name)) {
                column.set_bits(&mut self.told, column.bits(mind));
            }
        } else if !changes(scenario, &feelings, [&self.told, mind], MARKED).is_empty() {
            let drifted = moment(now, "drifted", None, None, "its feelings have drifted".to_owned());
            moments.push(Moment { changes: changes(scenario, &feelings, [&self.told, mind], MARKED / 2.0), ..drifted });
            self.told = mind.to_vec();
        }
        if moments.iter().all(|moment| moment.changes.is_empty() && !["reacted", "began"].contains(&moment.kind)) {
            for old_news in moments.extract_if(.., |moment| is_old_news(scenario, moment, [&self.last.mind, mind])) {
                count_in(&mut self.left_out, &old_news.name.unwrap_or_default());
            }
        }
        moments
    }

    /// Whether an entry gets a moment of its own. An event that does not is counted.
    fn is_listed(&mut self, scenario: &Scenario, entry: &Entry, diary: &[Entry], mind: &[u32]) -> bool {
        if entry.kind != DIARY_HAPPENED {
            return entry.kind != DIARY_REASON;
        }
        let event = &scenario.events[entry.what];
        let counts = if event.every.is_some_and(|every| every < ROUTINE) {
            &mut self.routine
        } else if changed_nothing(scenario, event, diary, [&self.last.mind, mind]) {
            &mut self.left_out
        } else {
            return true;
        };
        count_in(counts, &event.name);
        false
    }

    /// `doing` is the agent's action before the entry, and is updated for the next entry.
    fn of_entry(
        &self,
        simulation: &Simulation,
        entry: &Entry,
        diary: &[Entry],
        mind: &[u32],
        doing: &mut usize,
    ) -> Moment {
        let scenario = &simulation.scenario;
        let time = scenario.seconds_in(entry.tick);
        let from = entry.who.map(|id| format!(" from {}", who(scenario, id))).unwrap_or_default();
        if entry.kind == DIARY_HAPPENED {
            let event = &scenario.events[entry.what];
            let mut answers = scenario.layers.dialogue.turns.iter().flat_map(|turn| &turn.answers);
            let text = match answers.find(|answer| answer.event == Some(entry.what)) {
                Some(answer) => format!("the answer \"{}\"{from}", answer.words),
                None => format!("the event `{}`{from}", event.name),
            };
            return moment(time, "event", Some(&event.name), entry.who, text);
        }
        if entry.kind == DIARY_HEARD {
            let signal = &scenario.signals[entry.what];
            let subject =
                Some(scenario.columns[signal.column].get(mind)).filter(|&id| id != NOBODY).map(|id| id as u32);
            let about = subject
                .filter(|&id| Some(id) != entry.who && id != self.id)
                .map(|id| format!(", about {}", who(scenario, id)));
            let text = format!("the signal `{}`{from}{}", signal.name, about.unwrap_or_default());
            return moment(time, "heard", Some(&signal.name), entry.who, text);
        }
        let action = &scenario.actions[entry.what];
        let (name, partner) = (&action.name, entry.who.filter(|_| action.target.is_agent()));
        let other = partner.map(|id| who(scenario, id)).unwrap_or_default();
        let target = match entry.who.and_then(|subject| simulation.name_of_subject(entry.what, subject)) {
            _ if partner.is_some() => format!(" with {other}"),
            Some(place) => format!(" at {place}"),
            None => String::new(),
        };
        let left = scenario
            .actions
            .get(*doing)
            .filter(|_| *doing != entry.what)
            .map(|old| format!(", leaving `{}` unfinished", old.name))
            .unwrap_or_default();
        let why =
            diary.iter().find(|it| entry.kind == DIARY_FAILED && (it.tick, it.kind) == (entry.tick, DIARY_REASON));
        let reason = why.map(|it| Reason(it.what as u32));
        let because = reason.map(|reason| format!(": {}", reason.words(action))).unwrap_or_default();
        let (kind, text, next) = match entry.kind {
            DIARY_BEGAN => ("began", format!("chose `{name}`{target}{left}"), entry.what),
            DIARY_AGREED => ("agreed", format!("agreed to `{name}`{target}{left}"), NO_ACTION as usize),
            DIARY_BOARDED => ("boarded", format!("boarded, and is riding{target}"), entry.what),
            DIARY_LET_OFF => ("let_off", format!("got off at the end of `{name}`"), entry.what),
            DIARY_COMPLETED => ("completed", format!("completed `{name}`"), NO_ACTION as usize),
            DIARY_FAILED => ("failed", format!("failed at `{name}`{target}{because}"), NO_ACTION as usize),
            _ => ("underwent", format!("{other} completed `{name}` with it"), *doing),
        };
        *doing = if kind == "underwent" && action.consent.is_some() { NO_ACTION as usize } else { next };
        Moment {
            reason: reason.map(Reason::name),
            clause: reason.and_then(|reason| reason.clause(action)).map(str::to_owned),
            ..moment(time, kind, Some(name), partner, text)
        }
    }
}

/// Whether an event did no more than write values of the agent's own that are still about as they were.
fn changed_nothing(scenario: &Scenario, event: &Event, diary: &[Entry], minds: [&[u32]; 2]) -> bool {
    let least = if event.every.is_some() { SLIGHT } else { NOTHING };
    // An action that ended in the same think may have undone the change.
    let ended = diary.iter().filter(|entry| [DIARY_COMPLETED, DIARY_UNDERWENT].contains(&entry.kind));
    let undone =
        Vec::from_iter(ended.flat_map(|entry| &scenario.actions[entry.what].effects).map(|effect| effect.slot));
    let is_idle = |effect: &Effect| match effect.slot {
        Slot::Column(Who::Me, n) if !undone.iter().any(|slot| matches!(*slot, Slot::Column(_, it) if it == n)) => {
            change_in(scenario, n, minds).abs() < least
        }
        _ => false,
    };
    event.emits.is_none() && event.source.is_none() && event.effects.iter().all(is_idle)
}

/// Whether the moment is the hearing of a signal about someone whom the agent had already heard of in that way.
fn is_old_news(scenario: &Scenario, moment: &Moment, minds: [&[u32]; 2]) -> bool {
    let signal = scenario.signals.iter().find(|it| moment.kind == "heard" && Some(&it.name) == moment.name.as_ref());
    let subjects = signal.map(|signal| minds.map(|mind| scenario.columns[signal.column].get(mind)));
    !scenario.layers.recollections.is_on && subjects.is_some_and(|[before, after]| before == after && before != NOBODY)
}

/// Moments that the diary does not record, such as a new group or episode, found by comparing two states of the mind.
fn turns(scenario: &Scenario, time: f64, before: &[u32], after: &[u32]) -> Vec<Moment> {
    let bits = |field, mind| scenario.columns.find(field).map_or(0, |column| column.bits(mind));
    let new = |field| Some(bits(field, after) as usize).filter(|&value| value != bits(field, before) as usize);
    let mut moments = Vec::new();
    let mut add = |kind, name: Option<&str>, by, text| moments.push(moment(time, kind, name, by, text));
    if bits("stage", before) == STAGE_TO_COME && new("stage").is_some() {
        add("arrived", None, None, "came into the world".to_owned());
    }
    if let Some(group) = new("group").map(|group| &scenario.groups[group].name) {
        add("joined", Some(group), None, format!("became one of `{group}`"));
    }
    for (bit, name) in scenario.layers.quirks.names.iter().enumerate() {
        if (bits("active_quirks", after) & !bits("active_quirks", before)) >> bit & 1 == 1 {
            add("quirk", Some(name), None, format!("its `{name}` became active"));
        }
    }
    match new("episode").map(|episode| episode.checked_sub(1)) {
        Some(Some(episode)) => {
            add("episode", Some(EPISODES[episode]), None, format!("an episode of {} began", EPISODES[episode]))
        }
        Some(None) => add("episode", None, None, "its episode ended".to_owned()),
        None => {}
    }
    if let Some(reaction) = new("reaction").and_then(|reaction| reaction.checked_sub(1)) {
        let by = Some(scenario.columns.named(INSTIGATOR).get(after)).filter(|&id| id != NOBODY).map(|id| id as u32);
        let cause = scenario.layers.reactions.all[reaction]
            .signal
            .map(|signal| format!(" to `{}`", scenario.signals[signal].name));
        let whose = by.map(|id| format!(", set off by {}", who(scenario, id)));
        let name = format!("reactions.{reaction}");
        add(
            "reacted",
            Some(&name),
            by,
            format!("reacted{} with `{name}`{}", cause.unwrap_or_default(), whose.unwrap_or_default()),
        );
    }
    let [then, now] = [before, after].map(|mind| Intent::of(scenario, mind));
    let steps = |intent: &Intent| Vec::from_iter(intent.steps.iter().map(|step| format!("`{}`", step.name))).join(", ");
    match now.goals.first() {
        Some(goal) if !now.steps.is_empty() && steps(&now) != steps(&then) => {
            add("planned", Some(goal), None, format!("planned for the goal `{goal}`: {}", steps(&now)));
        }
        Some(goal) if then.goals.first() != Some(goal) => {
            add("goal", Some(goal), None, format!("turned to the goal `{goal}`"))
        }
        _ => {}
    }
    if new("cut_off").is_some() {
        add("cut_off", None, None, "found no way to where it would have gone".to_owned());
    }
    if new("stage") == Some(STAGE_LEFT as usize) {
        add("left", None, None, "left the world".to_owned());
    }
    moments
}

/// The changes of at least `least` in columns of these roles.
fn changes(scenario: &Scenario, roles: &[Role], minds: [&[u32]; 2], least: f64) -> Map<String, serde_json::Value> {
    let columns = scenario
        .columns
        .iter()
        .enumerate()
        .filter(|(_, it)| roles.contains(&it.role) && !it.holds_agent && it.spot_of.is_none() && !it.is_sensed);
    let changes = columns.map(|(n, column)| (column, change_in(scenario, n, minds)));
    let changes = changes.filter(|change| change.1.abs() >= least);
    changes.map(|(column, change)| (column.name.clone(), thousandths(change))).collect()
}

/// How a column has changed, without what a variable's rate adds in one think.
fn change_in(scenario: &Scenario, column: usize, [before, after]: [&[u32]; 2]) -> f64 {
    let rates = &scenario.groups[scenario.columns.named("group").bits(before) as usize].rates;
    let rate = rates.iter().find(|rate| rate.0 == column).map_or(0.0, |rate| f64::from(rate.1));
    let column = &scenario.columns[column];
    column.get(after) - column.get(before) - rate * scenario.seconds_in(scenario.think_ticks)
}
