//! Imprints: what emotion does to attitudes and to facets, where a scenario has both emotions and facets. Each emotion
//! counts as stimuli. As a memory of whoever caused it, it is part of the attitude to them. If it is strong or lingers,
//! it moves the facets for good.

use super::Layer;
use crate::{
    columns::{Block, EMOTIONS, FACETS},
    interop::constants,
    scenario::Scenario,
};

pub(crate) type Settings = ();

/// The response types that each of `EMOTIONS` is a stimulus of, with their amounts. They are model-labelled.
const STIMULI: [&[(&str, f32)]; EMOTIONS.len()] = [
    &[("happiness", 0.5), ("kind", 0.5)],
    &[("sadness", 0.5), ("kind", -0.5)],
    &[("distrustful", -0.5)],
    &[("anxiety", 1.0), ("distrustful", 0.5)],
    &[("anxiety", -0.5), ("kind", 0.25)],
    &[("distrustful", 0.5), ("kind", -0.25)],
    &[("assertiveness", 0.5)],
    &[("anger", 0.75), ("kind", -0.5)],
    &[("affectionate", 0.5), ("kind", 0.75)],
    &[("standoffish", 0.5), ("kind", -0.75)],
];

pub(super) const LAYER: Layer = Layer {
    is_used: is_on,
    summary: |_| Some("imprints: emotions change attitudes, and in time facets".to_owned()),
    // Half a word for each pair of emotions.
    blocks: |_| vec![Block { name: "imprints", words: EMOTIONS.len().div_ceil(4), numbers: &[] }],
    name_shaders: &["layers/imprints/felt_attitude"],
    constants: |scenario| constants![IMPRINTS = is_on(scenario)],
    later_parts: &["mind/imprints/"],
    ..Layer::NOTHING
};

pub(crate) fn is_on(scenario: &Scenario) -> bool {
    scenario.layers.emotion.is_on && scenario.layers.facets.is_on()
}

/// The stimuli of the nth emotion: the number of each response type, and its amount.
pub(crate) fn stimuli(scenario: &Scenario, emotion: usize) -> impl Iterator<Item = (usize, f32)> {
    STIMULI[emotion].iter().filter_map(|&(name, amount)| Some((scenario.layers.facets.number_of(name)?, amount)))
}

/// How far the stimuli of the nth emotion move each facet.
pub(crate) fn push(scenario: &Scenario, emotion: usize) -> [f32; FACETS.len()] {
    let responses = &scenario.layers.facets.responses;
    std::array::from_fn(|n| stimuli(scenario, emotion).map(|(kind, amount)| amount * responses[kind].push()[n]).sum())
}
