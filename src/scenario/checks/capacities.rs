//! The fixed sizes that a run can exceed.

use crate::scenario::layers::{self, Capacity};

/// The capacities that belong to no layer. A mind samples a crowd and forgets strangers by design, so
/// `sense_candidates` and `ties` are never reported as trouble.
const OWN: [Capacity; 5] = [
    Capacity {
        name: "walk_candidates",
        counter: "OVERFLOW_WALK",
        trouble: Some(["a walker saw only a sample of the bodies around it", "Spread the crowd out."]),
    },
    Capacity { name: "sense_candidates", counter: "OVERFLOW_SENSE", trouble: None },
    Capacity { name: "ties", counter: "OVERFLOW_TIES", trouble: None },
    Capacity {
        name: "filter_candidates",
        counter: "OVERFLOW_FILTER",
        trouble: Some(["a filter missed some of those in sight", "Shorten `sight`, or spread the crowd out."]),
    },
    Capacity {
        name: "chosen",
        counter: "OVERFLOW_CHOSEN",
        trouble: Some(["an agent's count of an action was full", "Make the action take longer, or shorten the run."]),
    },
];

/// The core's capacities and every layer's, whether the scenario uses the layer or not.
pub(crate) fn all_capacities() -> impl Iterator<Item = &'static Capacity> {
    OWN.iter().chain(layers::all().flat_map(|layer| layer.capacities))
}
