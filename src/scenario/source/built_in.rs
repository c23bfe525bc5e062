//! The scenarios that ship inside the binary.

use std::{path::Path, sync::Arc};

use crate::{
    error::{Error, Result, Source},
    files::read_source,
};

pub(crate) const BUILT_IN: [(&str, &str); 14] = [
    ("town", include_str!("../../../assets/scenarios/town.toml")),
    ("village", include_str!("../../../assets/scenarios/village.toml")),
    ("evacuation", include_str!("../../../assets/scenarios/evacuation.toml")),
    ("station", include_str!("../../../assets/scenarios/station.toml")),
    ("park", include_str!("../../../assets/scenarios/park.toml")),
    ("maze", include_str!("../../../assets/scenarios/maze.toml")),
    ("party", include_str!("../../../assets/scenarios/party.toml")),
    ("panic", include_str!("../../../assets/scenarios/panic.toml")),
    ("election", include_str!("../../../assets/scenarios/election.toml")),
    ("companions", include_str!("../../../assets/scenarios/companions.toml")),
    ("academy", include_str!("../../../assets/scenarios/academy.toml")),
    ("flow", include_str!("../../../assets/scenarios/flow.toml")),
    ("jam", include_str!("../../../assets/scenarios/jam.toml")),
    ("hall", include_str!("../../../assets/scenarios/hall.toml")),
];

const MAX_BYTES: u64 = 16 << 20;

/// The text of a built-in scenario, or else of a file.
pub(crate) fn find(scenario: &Path) -> Result<Arc<Source>> {
    if let Some((name, text)) = BUILT_IN.iter().find(|(name, _)| scenario.as_os_str() == *name) {
        return Ok(Source::new(*name, text, ""));
    }
    read_source(scenario, MAX_BYTES).map_err(|reason| {
        let error = Error::input(format!("cannot read the scenario `{}`: {reason}", scenario.display()));
        match scenario.extension() {
            None => error.suggest(&scenario.to_string_lossy(), BUILT_IN.map(|(name, _)| name)),
            Some(_) => error.help("check the file, or run `madding list` for the built-in scenarios"),
        }
    })
}
