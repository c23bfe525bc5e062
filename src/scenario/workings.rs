//! The formulas by which each action is chosen, taken apart so that a decision can be shown term by term.

use super::{Action, Decider, Formula, Input, Scenario};
use crate::formula::{Named, Subformula, Type};

/// One of an action's formulas, and its terms.
#[derive(Clone)]
pub(crate) struct Working {
    /// The action's key that it is written under.
    pub key: &'static str,
    pub formula: Formula,
    /// Empty for a constant.
    pub terms: Vec<Subformula>,
    /// The number of its first term, among those of all the action's formulas.
    pub first: usize,
}

impl Scenario {
    /// For each action: its `score`, `when` and `needs`, and its `mood` if a decider weighs that.
    pub(crate) fn workings(&self) -> Vec<Vec<Working>> {
        let (vocabulary, origin) = (self.vocabulary(), self.far_origin());
        let name = |input: &Input| {
            let name = vocabulary.names().find(|name| name.input == *input);
            Named {
                // Far from the origin, the GPU has coordinates from the map's corner.
                text: match input {
                    Input::X if origin.x != 0.0 => format!("(x - {})", origin.x),
                    Input::Y if origin.y != 0.0 => format!("(y - {})", origin.y),
                    _ => name.map_or("?".to_owned(), |name| name.text.clone()),
                },
                kind: name.map_or(Type::Number, |name| name.kind),
                is_constant: matches!(input, Input::Nobody | Input::Actor(_)),
                needs_target: input.depends_on_target()
                    || matches!(input, Input::Party | Input::Response { is_level: true, .. }),
            }
        };
        let of_action = |action: &Action| {
            let factors = action.factors.as_ref().filter(|_| self.decides_by(Decider::Mood));
            let formulas = [
                ("score", Some(&action.score)),
                ("when", Some(&action.when)),
                ("needs", action.needs.as_ref()),
                ("mood: pleasantness", factors.map(|factors| &factors[0])),
                ("mood: energy", factors.map(|factors| &factors[1])),
            ];
            let mut count = 0;
            let working = |(key, formula): (_, Option<&Formula>)| {
                let (terms, first) = (formula?.subformulas(name), count);
                count += terms.len();
                Some(Working { key, formula: formula?.clone(), terms, first })
            };
            formulas.into_iter().filter_map(working).collect()
        };
        self.actions.iter().map(of_action).collect()
    }
}
