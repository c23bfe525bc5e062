//! Paige's model of mood (Paige 2020, chapter 6). Every agent has a mood in the PAD model, which actions move by their
//! `mood`. The `mood` decider picks the action that brings an agent nearest to the mood that it desires.

use super::{Layer, Store};
use crate::{columns::MOOD_EDGE, interop::constants, scenario::people::groups::Decider};

pub(crate) type Settings = ();

pub(super) const LAYER: Layer = Layer {
    stores: &[Store { name: "expression", fields: &["happy", "calm", "sad", "surprised"] }],
    name_shaders: &["layers/mood/mood"],
    constants: |scenario| constants![MOOD_EDGE = MOOD_EDGE, SEEKS_MOOD = scenario.decides_by(Decider::Mood)],
    ..Layer::NOTHING
};
