//! What a run is judged by: measures, expectations and the thresholds of findings.

pub(super) mod capacities;
mod causes;
pub(super) mod expectations;
pub(super) mod keys;
pub(super) mod measures;
pub(super) mod thresholds;
mod unheard;
