//! Everything that a scenario was read from, so that it can be read again elsewhere.

use std::{path::PathBuf, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{BUILT_IN, Scenario, ground::world::StoredMap, source::overrides::Overrides};
use crate::{
    error::{Result, Source},
    files::{Files, Shelf},
    text::path_argument,
};

#[derive(Clone)]
pub(crate) struct Origin {
    pub source: Arc<Source>,
    pub overrides: Overrides,
    /// The scenario's maps and tables.
    pub files: Files,
}

/// A scenario's name, the folder that its paths start from, and the changes that were made to it. Snapshots hold one.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Recipe {
    pub scenario: String,
    folder: String,
    agents: Option<u64>,
    map: Option<String>,
    settings: Vec<(String, String)>,
}

/// Leaves out the files.
impl std::fmt::Debug for Origin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Origin").field(&self.source).field(&self.overrides).finish()
    }
}

impl Origin {
    /// Reads the scenario from the files that are held here, without touching the disk.
    pub fn read(&self) -> Result<Scenario> {
        self.read_on(None)
    }

    /// Like `read`, but `map`, if given, replaces the scenario's map.
    pub fn read_on(&self, map: Option<&StoredMap>) -> Result<Scenario> {
        Scenario::read_from(Shelf { held: self.files.clone(), is_sealed: true }, &self.source, &self.overrides, map)
    }

    /// Reads the scenario with more changes, which may name files on the disk.
    pub fn read_with(&self, changes: &Overrides) -> Result<Scenario> {
        self.read_with_on(changes, None)
    }

    /// Like `read_with`, but `map`, if given, replaces the scenario's map.
    pub fn read_with_on(&self, changes: &Overrides, map: Option<&StoredMap>) -> Result<Scenario> {
        let shelf = Shelf { held: self.files.clone(), is_sealed: false };
        Scenario::read_from(shelf, &self.source, &self.overrides.then(changes), map)
    }

    /// Everything in the origin but the scenario's text and its files.
    pub fn recipe(&self) -> Recipe {
        let Overrides { agents, map, settings, .. } = self.overrides.clone();
        let folder = self.source.folder.to_string_lossy().replace('\\', "/");
        Recipe { scenario: self.source.name.clone(), folder, agents, map, settings }
    }

    pub fn of(Recipe { scenario, folder, agents, map, settings }: Recipe, text: &str, files: Files) -> Self {
        let overrides = Overrides { agents, map, settings, files: Files::new() };
        Self { source: Source::new(scenario, text, folder), overrides, files }
    }

    /// The command-line arguments that would load this scenario.
    pub fn arguments(&self) -> Vec<String> {
        [vec![path_argument(&self.source.name)], self.overrides.arguments()].concat()
    }

    /// The paths of the scenario's own file, unless it is built in, and of every file that it has read.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let own = Some(&self.source.name).filter(|&name| BUILT_IN.iter().all(|built_in| built_in.0 != name));
        own.into_iter().chain(self.files.keys()).map(PathBuf::from)
    }
}

impl Scenario {
    pub(crate) fn read(source: &Arc<Source>, overrides: &Overrides) -> Result<Self> {
        Self::read_from(Shelf::default(), source, overrides, None)
    }

    fn read_from(
        mut shelf: Shelf,
        source: &Arc<Source>,
        overrides: &Overrides,
        map: Option<&StoredMap>,
    ) -> Result<Self> {
        for (path, bytes) in &overrides.files {
            let beside_it = source.folder.join(path).to_string_lossy().replace('\\', "/");
            shelf.held.extend([(beside_it, bytes.clone()), (path.clone(), bytes.clone())]);
        }
        let (scenario, files) = shelf.lend(|| Self::read_document(source, overrides, map));
        scenario.map(|mut scenario| {
            scenario.origin.files = files;
            scenario
        })
    }
}
