//! The layers of the mind. Each is a module here, which declares a [`Layer`], and has its shaders, if any, in a folder
//! of `shaders/layers/`. docs/extending.md says how to add one.

mod declaration;

use super::Scenario;
pub(crate) use declaration::{Capacity, Counters, File, Formulas, Kept, Layer, Order, Returns, Store};

/// Declares each layer's module, its field in `Layers` and its entry in `LAYERS`.
macro_rules! layers {
    ($($name:ident,)*) => {
        $(pub(crate) mod $name;)*

        /// What a scenario says of each layer.
        #[derive(Clone, Debug, Default)]
        #[allow(dead_code, reason = "some layers have no settings")]
        pub(crate) struct Layers {
            $(pub $name: $name::Settings,)*
        }

        /// Every layer, with its name.
        pub(crate) const LAYERS: &[(&str, &Layer)] = &[$((stringify!($name), &$name::LAYER),)*];
    };
}

// A new layer goes last. This order decides how a mind is packed and how its start values are drawn, and so every state
// hash.
layers! {
    // Paige (2020): a mood that personality steers, looking before acting, and exploring a maze.
    mood,
    attention,
    exploration,
    // BASIC (Romano et al.): OCC emotions, appraisal, memories and rooms; and scripted reactions.
    emotion,
    reactions,
    // Extreme AI (Georgeson and Child 2016), whose other half is `facets`: stimuli, and attitudes to their sources.
    attitudes,
    // PONTiFF (Martins), with `tags`: decisions by temperament, spoken reasons, and fight or flight.
    temperament,
    facets,
    tags,
    // Moody5 (Garavaglia et al.): GOAP over facts, quirks, episodes of one emotion, dialogue and a drama manager.
    facts,
    quirks,
    planning,
    episodes,
    dialogue,
    drama,
    // From no paper: which way an agent prefers.
    routes,
    // From no paper: what emotion does to facets, and the particular events that an agent remembers.
    imprints,
    recollections,
    // From no paper: things that agents drop and pick up, and what agents keep in mind about spots.
    things,
    spot_memory,
    // From no paper: rates of arrival and paces as formulas, circles that stay together, and how far they are spread.
    arrivals,
    pace,
    parties,
    circles,
}

pub(crate) fn all() -> impl DoubleEndedIterator<Item = &'static Layer> + Clone {
    LAYERS.iter().map(|layer| layer.1)
}

/// A few words on each layer that a scenario has turned on.
pub(crate) fn summaries(scenario: &Scenario) -> impl Iterator<Item = String> {
    all().filter(|layer| (layer.is_used)(scenario)).filter_map(|layer| (layer.summary)(scenario))
}
