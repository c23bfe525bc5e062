//! The parts of a story that are about others: relationships, remembered events, and what was said.

use serde::Serialize;
use serde_json::{Map, Value};

use super::{
    Moment,
    moments::{moment, thousandths, who},
};
use crate::{
    scenario::{
        Scenario,
        layers::{dialogue::Exchange, recollections::Recollection, temperament::Remark},
    },
    sim::{probe::Dossier, relationships::Relationship},
};

/// A relationship gets a moment if any view of it changes by this much in one think.
const MARKED: f32 = 0.05;
/// A view that is smaller than this, or has changed by less, is left out.
const SLIGHT: f32 = 0.005;
const NEUTRAL: f32 = 0.5;

#[derive(Serialize)]
pub(super) struct Tie {
    other: u32,
    pub text: String,
    /// The perception, the remembered emotions and the attitude.
    pub views: Map<String, Value>,
    /// Whether it has no label, and is as it would be with a stranger.
    #[serde(skip)]
    pub is_blank: bool,
}

#[derive(Serialize)]
pub(super) struct Remembered {
    name: String,
    about: Option<u32>,
    time: f64,
    /// The option that led to it.
    after: Option<String>,
    pub text: String,
}

fn listed(views: impl IntoIterator<Item = (String, f32)>) -> Map<String, Value> {
    views
        .into_iter()
        .filter(|view| view.1.abs() >= SLIGHT)
        .map(|(name, value)| (name, thousandths(value.into())))
        .collect()
}

/// Those that are furthest from neutral come first.
pub(super) fn ties(scenario: &Scenario, dossier: &Dossier) -> Vec<Tie> {
    let mut all = dossier.relationships(scenario);
    let strength =
        |it: &Relationship| change(scenario, &Relationship::default(), it).iter().map(|view| view.1.abs()).sum::<f32>();
    all.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
    let tie = |it: &Relationship| {
        let labels = String::from_iter(it.labels.iter().map(|&label| format!(", {}", scenario.ties[label].name)));
        // A perception of 0 is the strongest dislike, so it is listed however small it is.
        let perception = it.perception.map(|value| ("perception".to_owned(), thousandths(value.into())));
        let views = perception.into_iter().chain(listed(it.views(scenario))).collect();
        let is_blank = labels.is_empty() && strength(it) < SLIGHT;
        Tie { other: it.other, text: who(scenario, it.other) + &labels, views, is_blank }
    };
    all.iter().map(tie).collect()
}

pub(super) fn recollections(scenario: &Scenario, mind: &[u32], ticks: u32) -> Vec<Remembered> {
    let remembered = |it: Recollection| {
        let (name, time) = (&scenario.layers.recollections.kinds[it.kind].name, scenario.seconds_in(it.tick));
        let after = scenario.layers.temperament.name_of(it.option);
        let about = it.who.map(|id| format!(", about {}", who(scenario, id))).unwrap_or_default();
        let cause = after.as_ref().map(|option| format!(", after `{option}`")).unwrap_or_default();
        Remembered {
            name: name.clone(),
            about: it.who,
            time,
            after,
            text: format!("`{name}` at {time} s{about}{cause}"),
        }
    };
    Recollection::all_of(scenario, mind, ticks).into_iter().map(remembered).collect()
}

/// How each view of a relationship has changed.
fn change(scenario: &Scenario, before: &Relationship, after: &Relationship) -> Vec<(String, f32)> {
    let views =
        |it: &Relationship| Relationship { perception: it.perception.or(Some(NEUTRAL)), ..it.clone() }.views(scenario);
    let mut changes = views(after);
    for (name, was) in views(before) {
        match changes.iter_mut().find(|view| view.0 == name) {
            Some(view) => view.1 -= was,
            None => changes.push((name, -was)),
        }
    }
    changes
}

pub(super) fn changed_relationships(scenario: &Scenario, time: f64, before: &Dossier, after: &Dossier) -> Vec<Moment> {
    let (earlier, stranger) = (before.relationships(scenario), Relationship::default());
    let changed = |now: &Relationship| {
        let changes = change(scenario, earlier.iter().find(|it| it.other == now.other).unwrap_or(&stranger), now);
        let verb = match changes[0].1 {
            more if more >= SLIGHT => "thought better of",
            less if less <= -SLIGHT => "thought worse of",
            _ => "changed its attitude to",
        };
        let text = format!("{verb} {}", who(scenario, now.other));
        let is_marked = changes.iter().any(|view| view.1.abs() >= MARKED);
        is_marked
            .then(|| Moment { changes: listed(changes), ..moment(time, "relationship", None, Some(now.other), text) })
    };
    after.relationships(scenario).iter().filter_map(changed).collect()
}

/// The answer that the agent has been given since `before`, unless an event holds it; and its reply.
pub(super) fn exchange(scenario: &Scenario, time: f64, before: &[u32], after: &[u32]) -> [Option<Moment>; 2] {
    let earlier = Exchange::of(scenario, before).map(|it| it.at);
    let Some(Exchange { heard, said, .. }) = Exchange::of(scenario, after).filter(|it| Some(it.at) != earlier) else {
        return [None, None];
    };
    [
        heard
            .filter(|it| it.event.is_none())
            .map(|it| moment(time, "answered", None, None, format!("was told \"{}\"", it.words))),
        said.map(|(turn, words)| moment(time, "said", Some(&turn.name), turn.partner, format!("said \"{words}\""))),
    ]
}

/// What has become of its advice since `before`, and its remark if that is new.
pub(super) fn remarks(scenario: &Scenario, time: f64, before: &[u32], after: &[u32]) -> [Option<Moment>; 2] {
    let ignored = |mind| scenario.columns.find("ignored").map_or(0, |column| column.bits(mind));
    let remark =
        Remark::of(scenario, after).filter(|&remark| Some(remark.at) != Remark::of(scenario, before).map(|it| it.at));
    let remarked = |remark: Remark| {
        let ([topic, option, reason], words) = (remark.gist(scenario), remark.words(scenario));
        let choice = if option.is_empty() {
            "was undecided".to_owned()
        } else {
            format!("favoured `{option}`, out of `{reason}`")
        };
        moment(time, "remarked", Some(topic), None, format!("on `{topic}`, {choice}: \"{words}\""))
    };
    [
        (ignored(after) > ignored(before))
            .then(|| moment(time, "ignored", None, None, "its advice was ignored".to_owned())),
        remark.map(remarked),
    ]
}
