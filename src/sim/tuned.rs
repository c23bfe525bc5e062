//! The tuning for an adapter: the one that `madding bench --tune` has cached, or else the default for its kind.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{
    error::{Error, Result},
    files::{folder_of, prepare_folder, write_whole},
    gpu::Gpu,
    layout::Tuning,
};

#[derive(Serialize, Deserialize)]
struct Kept {
    /// Only for a person who reads the file. The file's name is a hash of it.
    #[serde(default)]
    adapter: String,
    tuning: Tuning,
}

impl Tuning {
    /// A file that cannot be read counts as none: it is only a cache, and no result depends on it.
    pub(crate) fn for_gpu(gpu: &Gpu) -> Self {
        let kept = || serde_json::from_slice::<Kept>(&std::fs::read(path(gpu)?).ok()?).ok();
        kept().map_or_else(|| Self::usual_for(gpu), |kept| kept.tuning.as_allowed_by(gpu))
    }

    pub(crate) fn usual_for(gpu: &Gpu) -> Self {
        if gpu.adapter.software { Self::FOR_SOFTWARE } else { Self::FOR_HARDWARE }.as_allowed_by(gpu)
    }

    pub(crate) fn as_allowed_by(self, gpu: &Gpu) -> Self {
        Self { rules_in_storage: self.rules_in_storage && gpu.has_spare_binding(), ..self }
    }

    /// Makes the folder that `keep_for` writes in, and gives the file's path.
    pub(crate) fn prepare_cache(gpu: &Gpu) -> Result<PathBuf> {
        let path = path(gpu).ok_or_else(|| {
            Error::input("there is no cache folder to keep a tuning in").help("name one in MADDING_CACHE_DIR")
        })?;
        prepare_folder(folder_of(&path))
            .map_err(|error| error.help("name another cache folder in MADDING_CACHE_DIR"))?;
        Ok(path)
    }

    pub(crate) fn keep_for(self, gpu: &Gpu) -> Result<()> {
        write_whole(&Self::prepare_cache(gpu)?, |out| {
            serde_json::to_writer_pretty(&mut *out, &Kept { adapter: key(gpu), tuning: self })?;
            writeln!(out)
        })
    }
}

/// The cache key. A different driver or version of madding may need a different tuning.
fn key(gpu: &Gpu) -> String {
    format!("{}, madding {}", gpu.adapter, env!("CARGO_PKG_VERSION"))
}

fn path(gpu: &Gpu) -> Option<PathBuf> {
    let named = std::env::var_os("MADDING_CACHE_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let folder = named.or_else(|| Some(dirs::cache_dir()?.join("madding")))?;
    Some(folder.join(format!("tuning-{:016x}.json", xxhash_rust::xxh3::xxh3_64(key(gpu).as_bytes()))))
}
