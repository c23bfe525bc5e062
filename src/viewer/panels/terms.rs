//! The terms of a candidate's formulas, with the values that they had on the GPU.

use egui::{Label, RichText, Sides, Ui};

use crate::{
    formula::{Subformula, Type},
    scenario::{Scenario, Working},
    sim::trace::Candidate,
    viewer::{names, theme},
};

/// One candidate's formulas, and the values of all their terms.
#[derive(Clone, Copy)]
pub(super) struct Terms<'a> {
    pub scenario: &'a Scenario,
    pub candidate: &'a Candidate,
    pub workings: &'a [Working],
    pub values: &'a [f32],
}

/// With three decimals, unless it is whole or they would not show its size.
pub(super) fn number(value: f32) -> String {
    match value.abs() {
        size if size >= 1e6 || (size > 0.0 && size < 0.001) => format!("{value:.1e}"),
        size if size.fract() == 0.0 => format!("{}", value + 0.0),
        size if size >= 100.0 => format!("{value:.1}"),
        _ => format!("{value:.3}"),
    }
}

impl<'a> Terms<'a> {
    /// Each term of a formula with its value. One that needs a target has none if the action got no further than that.
    fn of(self, working: &'a Working) -> impl Iterator<Item = (&'a Subformula, Option<f32>)> {
        let values = self.values[working.first..].iter().copied();
        let is_known = move |term: &Subformula| !term.needs_target || self.candidate.target.is_some();
        working.terms.iter().zip(values).map(move |(term, value)| (term, is_known(term).then_some(value)))
    }

    fn words(self, term: &Subformula, value: f32) -> String {
        match term.kind {
            _ if value.is_nan() => "undefined".to_owned(),
            Type::Truth => (value != 0.0).to_string(),
            Type::Agent if value < 0.0 => "nobody".to_owned(),
            Type::Agent => names::of(self.scenario, value as u32),
            Type::Spot(_) if value < 0.0 => "nowhere".to_owned(),
            Type::Spot(_) => format!("spot {value}"),
            Type::Number => number(value),
        }
    }

    /// The values of the names in the clause that ruled the candidate out, as in "hunger was 0.42".
    pub fn of_false_clause(self) -> Option<String> {
        let (reason, action) = (self.candidate.reason, &self.scenario.actions[self.candidate.action]);
        let working = self.workings.iter().find(|working| working.key == reason.name())?;
        let clauses = if working.key == "when" { &action.quotes.when } else { &action.quotes.needs };
        let number = clauses.iter().position(|clause| Some(clause.text.as_str()) == reason.clause(action))?;
        let end = |n: usize| working.formula.step_through(&clauses[n]) + 1;
        let steps = number.checked_sub(1).map_or(0, end)..end(number);
        let mut said: Vec<String> = Vec::new();
        for (term, value) in self.of(working).filter(|it| it.0.is_name && steps.contains(&it.0.step)) {
            // A clause that is only a name has been called false already.
            let words = value.filter(|_| term.text != clauses[number].text).map(|value| self.words(term, value));
            said.extend(words.map(|words| format!("{} was {words}", term.text)).filter(|it| !said.contains(it)));
        }
        (!said.is_empty()).then(|| said.join(", "))
    }

    /// Each formula, term by term.
    pub fn show(self, ui: &mut Ui) {
        for working in self.workings {
            let key = working.key;
            // An action that was ruled out before it had a target was not scored.
            if self.candidate.target.is_none() && !["when", "needs"].contains(&key) {
                continue;
            }
            match working.formula.constant() {
                Some(value) if key == "score" => line(ui, 0, key, &number(value as f32), false),
                Some(0.0) if ["when", "needs"].contains(&key) => line(ui, 0, key, "false", true),
                _ => {}
            }
            let whole = self.of(working).next().and_then(|it| it.1).or(working.formula.constant().map(|it| it as f32));
            let has_failed = key != "score" && whole == Some(0.0);
            for (term, value) in self.of(working) {
                let is_false = has_failed && term.kind == Type::Truth && value == Some(0.0) && term.depth <= 1;
                let words = value.map_or("–".to_owned(), |value| self.words(term, value));
                let text = if term.depth == 0 { &format!("{key} = {}", term.text) } else { &term.text };
                line(ui, term.depth, text, &words, is_false || value.is_some_and(f32::is_nan));
            }
            let rest = whole.filter(|_| key == "score").map(|score| self.candidate.worth - score);
            if let Some(rest) = rest.filter(|rest| rest.abs() > 1e-4 * self.candidate.worth.abs().max(1.0)) {
                line(ui, 0, "added for its mood or its plan's price", &number(rest), false);
            }
        }
    }
}

fn line(ui: &mut Ui, depth: usize, text: &str, value: &str, is_wrong: bool) {
    let colour = match (is_wrong, depth) {
        (true, _) => theme::WARNING,
        (_, 0) => theme::BRIGHT,
        _ => theme::FAINT.lerp_to_gamma(theme::BRIGHT, 0.5 / depth as f32),
    };
    let term = |ui: &mut Ui| {
        ui.add_space(9.0 * depth.min(6) as f32);
        ui.add(Label::new(RichText::new(text).size(12.0).color(colour)).wrap())
    };
    let number = |ui: &mut Ui| ui.label(RichText::new(value).monospace().size(11.5).color(colour));
    let (term, _) = Sides::new().shrink_left().height(14.0).show(ui, term, number);
    term.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, format!("{text} is {value}")));
}
