//! Attention (Paige 2020, 6.2.2): an agent has to look at a waypoint or at another agent before it can act on it.

use super::{File, Formulas, Layer, Order, Returns};
use crate::{
    columns::Block,
    error::Result,
    formula::Type,
    interop::constants,
    scenario::{
        Scenario,
        language::{
            inputs::{Formula, Input, Term, Toward, Who},
            scope::{Scope, Subject},
            vocabulary::{Lack, Vocabulary},
        },
        people::ties::TIE_SLOTS,
        source::keys::{Kind, condition, table},
    },
};

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub is_on: bool,
    /// Whom an agent bothers to look at.
    looks_at: Option<Formula>,
}

impl Settings {
    /// Whether `looks_at` reads the other agent's ties, and so needs a pass in which nobody changes them.
    pub fn glances(&self) -> bool {
        self.looks_at.iter().flat_map(Formula::inputs).any(|input| match *input {
            Input::Perception(who) => who == Who::Other,
            Input::Response { who, toward, .. } => who == Who::Other && toward != Toward::Everyone,
            _ => false,
        })
    }
}

pub(super) const LAYER: Layer = Layer {
    is_used: |scenario| scenario.layers.attention.is_on,
    summary: |_| Some("attention".to_owned()),
    keys,
    read_names: |scenario, file| {
        scenario.layers.attention.is_on = file.root.get("attention").is_some();
        Ok(())
    },
    read_formulas,
    order: Order::Attention,
    // One word for each of the agent's tie slots.
    blocks: |_| vec![Block { name: "impressions", words: TIE_SLOTS, numbers: &[] }],
    names,
    name_shaders: &["layers/attention/impressions"],
    formulas: |scenario| {
        let cases = vec![("attention".to_owned(), scenario.layers.attention.looks_at.as_slice())];
        vec![Formulas { function: "is_worth_a_look", returns: Returns::Truth, cases }]
    },
    constants: |scenario| {
        constants![ATTENDS = scenario.layers.attention.is_on, GLANCES = scenario.layers.attention.glances()]
    },
    ..Layer::NOTHING
};

fn keys() -> Kind {
    table! {
        /// Makes agents look before they act. An agent must look at a waypoint before it can go there, and at another
        /// agent before `with = "noticed"` offers it. An action with `looks = true` does the looking.
        "attention" => table! {
            /// Which of the agents in sight an agent bothers to look at. It can use the names of an action with `with`.
            /// A `random()` keeps its value for each pair of agents.
            "looks_at" => condition().default(true),
        },
    }
}

fn read_formulas(scenario: &mut Scenario, file: File, scope: Scope) -> Result<()> {
    let Some(node) = file.root.get("attention") else { return Ok(()) };
    let condition = Scope { subject: Subject::Agent, ..scope }.condition(node.table()?, "looks_at")?;
    scenario.layers.attention.looks_at = Some(condition);
    Ok(())
}

/// What a name that needs attention lacks, if the scenario has none.
pub(super) fn lack(scenario: &Scenario) -> Option<Lack> {
    (!scenario.layers.attention.is_on).then_some(Lack { what: "attention", help: "add `[attention]`" })
}

fn names(scenario: &Scenario, vocabulary: &mut Vocabulary) {
    const TERMS: [Term; 2] = [
        Term::of_agent("unnoticed", Type::Number, "count_unnoticed(me)"),
        Term::of_partner("met", Type::Truth, "(impression_on(me, it.id) & MET) != 0u"),
    ];
    vocabulary.add_terms(&TERMS, lack(scenario));
    vocabulary.has_attention = scenario.layers.attention.is_on;
}
