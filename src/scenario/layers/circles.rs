//! What formulas can read of an agent's circles, such as how far its family is spread.
//!
//! Working that out takes the other members' minds, which most passes may not read. So one pass does it at each think,
//! and keeps a word for each label in the agent's own mind.

use super::Layer;
use crate::{
    columns::Block,
    formula::Type,
    interop::constants,
    scenario::{
        Formula, Input, Scenario, TIE_SLOTS,
        language::{
            inputs::Term,
            vocabulary::{Lack, Vocabulary},
        },
    },
};

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings;

pub(super) const LAYER: Layer = Layer {
    is_used: are_measured,
    blocks: |scenario| vec![Block { name: BLOCK, words: scenario.ties.len(), numbers: &["label of ties"] }],
    names,
    name_shaders: &["layers/circles/circles"],
    constants,
    ..Layer::NOTHING
};

const BLOCK: &str = "circles";
/// What follows a label and a dot in formulas, in the order of a label's `TERMS`.
const PARTS: [&str; 3] = ["spread", "present", "together"];

macro_rules! terms {
    ($($label:literal)*) => {
        [$([
            Term::of_agent(concat!("spread_", $label), Type::Number, concat!("circle_of(me, ", $label, "u).spread")),
            Term::of_agent(concat!("present_", $label), Type::Number, concat!("circle_of(me, ", $label, "u).present")),
            Term::of_agent(concat!("whole_", $label), Type::Truth, concat!("circle_of(me, ", $label, "u).is_together")),
        ]),*]
    };
}

static TERMS: [[Term; 3]; TIE_SLOTS] = terms![0 1 2 3 4 5 6 7];

/// Whether any formula of the scenario reads one of these names.
pub(crate) fn are_measured(scenario: &Scenario) -> bool {
    let of_measures = scenario.measures.iter().flat_map(|it| [&it.when, &it.value]).flat_map(Formula::inputs);
    let is_ours = |input| matches!(input, Input::Term(term) if TERMS.as_flattened().contains(term));
    !scenario.ties.is_empty() && scenario.inputs().chain(of_measures.copied()).any(is_ours)
}

fn names(scenario: &Scenario, vocabulary: &mut Vocabulary) {
    // The block is declared once the file has been read. A later formula, such as a heatmap's, cannot add it.
    let is_absent = scenario.columns.blocks().iter().any(|(block, words)| block.name == BLOCK && words.is_empty());
    let lack = Lack { what: "a scenario that reads it too", help: "read it in one of the scenario's `[measures]`" };
    for (tie, terms) in scenario.ties.iter().zip(&TERMS) {
        for (part, term) in PARTS.iter().zip(terms) {
            let name = format!("{}.{part}", tie.name);
            vocabulary.add_fixed(&name, Input::Term(term), term.kind, is_absent.then_some(lack));
        }
    }
}

fn constants(scenario: &Scenario) -> String {
    let masks = (0..TIE_SLOTS).map(|label| format!("{}u", scenario.ties.get(label).map_or(0, |tie| tie.mask())));
    constants![LABELS = scenario.ties.len()]
        + &format!("const SLOTS_OF_LABELS = array({});\n", Vec::from_iter(masks).join(", "))
}
