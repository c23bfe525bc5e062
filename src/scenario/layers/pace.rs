//! Actions whose `pace` is a formula.

use super::{File, Formulas, Layer, Returns};
use crate::{
    columns::Field,
    error::Result,
    formula::Type,
    interop::constants,
    scenario::{
        Action, Formula, MAX_ACTIONS, Scenario,
        behaviour::actions::PACES,
        language::scope::Scope,
        source::document::{Entry, Value},
    },
};

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    /// Every action's pace, or none if all are plain numbers.
    paces: Vec<Formula>,
}

impl Settings {
    pub fn is_on(&self) -> bool {
        !self.paces.is_empty()
    }
}

pub(super) const LAYER: Layer = Layer {
    is_used: |scenario| scenario.layers.pace.is_on(),
    read_formulas,
    // The pace at the agent's last think on its way, which its party reads.
    late_columns: &[Field::any_real("pace")],
    formulas,
    constants: |scenario| {
        constants![
            PACES_VARY = scenario.layers.pace.is_on(),
            LEAST_PACE = *PACES.start() as f32,
            MOST_PACE = *PACES.end() as f32,
        ]
    },
    ..Layer::NOTHING
};

fn read_formulas(scenario: &mut Scenario, file: File, scope: Scope) -> Result<()> {
    let read = |(action, entry): (&Action, &Entry)| {
        let (members, has_party) = (action.groups, action.together.is_some());
        let scope = Scope { members, has_party, subject: action.target.subject(scenario, members), ..scope };
        let text = entry.node.table()?.get("pace").filter(|node| matches!(node.value, Value::Text(_)));
        text.map(|node| scope.formula(node, Type::Number)).transpose()
    };
    let written: Vec<Option<Formula>> =
        scenario.actions.iter().zip(file.root.named("actions", MAX_ACTIONS)?).map(read).collect::<Result<_>>()?;
    if written.iter().any(Option::is_some) {
        let pace = |(formula, action): (Option<Formula>, &Action)| formula.unwrap_or(Formula::number(action.pace));
        scenario.layers.pace.paces = written.into_iter().zip(&scenario.actions).map(pace).collect();
    }
    Ok(())
}

fn formulas(scenario: &Scenario) -> Vec<Formulas<'_>> {
    let names = scenario.actions.iter().map(|action| format!("actions.{}.pace", action.name));
    let cases = names.zip(scenario.layers.pace.paces.iter().map(std::slice::from_ref)).collect();
    vec![Formulas { function: "action_pace", returns: Returns::Number, cases }]
}
