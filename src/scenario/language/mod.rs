//! What formulas and effects can say. It knows a scenario only by its [`Vocabulary`](vocabulary::Vocabulary).

pub(super) mod drops;
pub(super) mod effects;
pub(super) mod feelings;
pub(super) mod inputs;
pub(super) mod names;
pub(super) mod scope;
pub(super) mod spread;
pub(super) mod vocabulary;
