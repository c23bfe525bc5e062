//! A story as text.

use std::{
    collections::{HashSet, VecDeque},
    fmt::{self, Formatter},
};

use serde_json::{Map, Value};

use super::{Moment, Story, Weighed, Weighing};
use crate::text::figure;

/// Only this many of the latest moments are printed.
const SHOWN_MOMENTS: usize = 30;
/// Before them come up to this many earlier ones, from the thinks in which an actor spoke to the agent or moved it.
const SHOWN_TURNING_POINTS: usize = 30;

fn listed(values: &Map<String, Value>, show: impl Fn(f64) -> Option<String>) -> String {
    let item = |(name, value): (&String, &Value)| {
        Some(format!("{name} {}", value.as_f64().map_or(Some("nobody".to_owned()), &show)?))
    };
    Vec::from_iter(values.iter().filter_map(item)).join(", ")
}

/// The rows of one entry of the story's head, under each other.
fn rows(rows: impl Iterator<Item = String>) -> String {
    Vec::from_iter(rows).join(&format!("\n{:13}", ""))
}

impl fmt::Display for Story {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let copy = if self.copy > 0 { format!(" in copy {}", self.copy) } else { String::new() };
        writeln!(f, "Agent {} of `{}`{copy}, after {} s of {}", self.agent, self.group, self.seconds, self.scenario)?;
        let doing = self.action.as_ref().map_or("with nothing to do".to_owned(), |action| format!("on `{action}`"));
        let lines = [
            (
                "now",
                match (self.position, self.status) {
                    (Some([x, y]), _) => {
                        let height = self.z.zip(self.floor.as_ref()).map(|(z, floor)| format!(", {z:.1} on `{floor}`"));
                        let lift = self.lift.as_ref().map(|words| format!(", {words}"));
                        format!("at {x:.1}, {y:.1}{}, {doing}{}", height.unwrap_or_default(), lift.unwrap_or_default())
                    }
                    (_, "left") => "it has left".to_owned(),
                    _ => "it has yet to arrive".to_owned(),
                },
            ),
            ("waiting", self.waiting.as_ref().map(|wait| format!("it {}", wait.text)).unwrap_or_default()),
            ("traits", listed(&self.traits, |value| Some(format!("{value:.2}")))),
            ("mood", listed(&self.mood, |value| Some(format!("{value:.2}")))),
            ("emotions", listed(&self.emotions, |value| (value >= 0.005).then(|| format!("{value:.2}")))),
            ("variables", listed(&self.variables, |value| Some(figure(value)))),
            ("goals", self.goals.join(", ")),
            ("plan", self.plan.join(", ")),
            (
                "ties",
                rows(
                    self.ties.iter().filter(|tie| !tie.is_blank).map(|tie| {
                        format!("{}: {}", tie.text, listed(&tie.views, |value| Some(format!("{value:.2}"))))
                    }),
                ),
            ),
            ("remembers", rows(self.recollections.iter().map(|it| it.text.clone()))),
            ("spots", rows(self.spots.iter().map(|it| it.text.clone()))),
            ("routine", listed(&self.routine, |count| Some(format!("x {}", figure(count))))),
            ("no change", listed(&self.left_out, |count| Some(format!("x {}", figure(count))))),
            ("hash", self.state_hash.clone()),
        ];
        lines
            .iter()
            .filter(|line| !line.1.is_empty())
            .try_for_each(|(name, text)| writeln!(f, "  {name:10} {text}"))?;
        self.write_moments(f)?;
        match &self.decision {
            Some(decision) => decision.fmt(f),
            None => write!(f, "\nIt has not weighed its options yet."),
        }
    }
}

impl Story {
    fn write_moments(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut rows = Row::all_of(&self.story);
        rows.drain(..rows.len().saturating_sub(SHOWN_MOMENTS));
        let hidden = rows.first().map_or(0, |row| row.first);
        let turning = Vec::from_iter(self.story.iter().take(hidden).filter(|moment| moment.is_turning_point));
        let turning = &turning[turning.len().saturating_sub(SHOWN_TURNING_POINTS)..];
        if !turning.is_empty() {
            writeln!(f, "\nEarlier turning points")?;
            turning.iter().try_for_each(|moment| writeln!(f, "{moment}"))?;
        }
        match self.earlier + hidden as u64 {
            0 if self.story.is_empty() => writeln!(f, "\nNothing has befallen it."),
            0 => writeln!(f, "\nIts story"),
            earlier => writeln!(f, "\nIts story, after {earlier} earlier moments; `--json` has more"),
        }?;
        rows.iter().try_for_each(|row| writeln!(f, "{}{}", self.story[row.first], row.again(&self.story)))
    }
}

/// A line of the story: a moment, and how often straight afterwards the agent completed the action that it chose in
/// that moment, to no effect on itself, and chose it again.
pub(super) struct Row {
    pub first: usize,
    repeats: usize,
}

impl Row {
    pub fn all_of(story: &VecDeque<Moment>) -> Vec<Self> {
        let is_idle = |n: usize, kind: &str| {
            story.get(n).filter(|it| it.kind == kind && it.changes.is_empty() && !it.is_turning_point)
        };
        let (mut rows, mut first) = (Vec::new(), 0);
        while first < story.len() {
            let is_repeat = |round: &usize| {
                let again = is_idle(first + 2 * round - 1, "completed").and(is_idle(first + 2 * round, "began"));
                again.zip(is_idle(first, "began")).is_some_and(|(again, once)| again.text == once.text)
            };
            let repeats = (1..).take_while(is_repeat).count();
            rows.push(Self { first, repeats });
            first += 1 + 2 * repeats;
        }
        rows
    }

    /// The words for its repeats, if it has any.
    pub fn again(&self, story: &VecDeque<Moment>) -> String {
        match (self.repeats, story[self.first + 2 * self.repeats].time) {
            (0, _) => String::new(),
            (1, last) => format!(", and again at {last:.1} s with nothing changed"),
            (repeats, last) => format!(", and {repeats} times more up to {last:.1} s with nothing changed"),
        }
    }
}

impl Moment {
    /// What happened, and what it changed.
    pub(super) fn words(&self) -> String {
        let changes = listed(&self.changes, |change| Some(format!("{change:+.2}")));
        format!("{}{}{changes}", self.text, if changes.is_empty() { "" } else { "; " })
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "  {:>8.1} s  {}", self.time, self.words())
    }
}

impl fmt::Display for Weighing {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let verdict = match self.candidates.iter().find(|candidate| candidate.chosen) {
            Some(winner) => format!("it {} `{}`", if winner.current { "kept on with" } else { "chose" }, winner.action),
            None => "it found nothing to do".to_owned(),
        };
        writeln!(f, "\nIts last decision, at {} s by the `{}` decider: {verdict}", self.time, self.decider)?;
        let is_open = |it: &Weighed| it.offered && it.reachable;
        let mut ranked = Vec::from_iter(&self.candidates);
        ranked.sort_by(|a, b| {
            let order = |it: &Weighed| (it.chosen, is_open(it), it.offered, it.standing.unwrap_or(f32::MIN));
            order(b).partial_cmp(&order(a)).unwrap_or(std::cmp::Ordering::Equal)
        });
        // Of the targets that were not on offer, list one for each of an action's reasons.
        let mut listed = HashSet::new();
        ranked.retain(|it| it.offered || listed.insert((&it.action, &it.why_not)));
        let is_draw = ranked.iter().any(|it| it.odds.is_some());
        let width =
            |text: fn(&Weighed) -> &str| ranked.iter().map(|it| text(it).chars().count()).max().unwrap_or(0).max(6);
        let (actions, targets) = (width(|it| &it.action), width(|it| it.target.as_deref().unwrap_or_default()));
        // `standing` differs from the score by a margin, or by the draw of the `weighted` decider.
        let shows_standing = ranked.iter().any(|it| it.standing != it.score);
        let number = |value: Option<f32>| value.map(|value| format!("{value:.4}")).unwrap_or_default();
        let row = |action: &str, target: &str, score: &str, standing: &str, odds: &str, verdict: &str| {
            let odds = if is_draw { format!(" {odds:>7}") } else { String::new() };
            let standing = if shows_standing { format!(" {standing:>10}") } else { String::new() };
            format!("  {action:actions$}  {target:targets$} {score:>10}{standing}{odds}  {verdict}")
                .trim_end()
                .to_owned()
        };
        let rows = ranked.iter().map(|it| {
            let verdict = match (it.offered, it.reachable, it.chosen) {
                (false, ..) => &format!("not on offer: {}", it.why_not.as_deref().unwrap_or_default()),
                (_, false, _) => "no way there",
                (_, _, true) => "chosen",
                _ if it.odds > Some(0.0) => "lost the draw",
                _ => "outscored",
            };
            let odds = it.odds.map(|odds| format!("{:.1}%", 100.0 * odds)).unwrap_or_default();
            let target = it.target.as_deref().unwrap_or_default();
            row(&it.action, target, &number(it.score), &number(it.standing), &odds, verdict)
        });
        f.write_str(
            &Vec::from_iter([row("action", "target", "score", "standing", "odds", "")].into_iter().chain(rows))
                .join("\n"),
        )
    }
}
