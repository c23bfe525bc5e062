//! What a simulation starts from.

use std::ffi::c_char;

use madding::{Device, Overrides, Simulation, Snapshot, unstable::bindings::load};

use crate::boundary::{Failure, MaddingStatus, Result, items, optional_text, required, text};

/// The contents of a map or a table, in place of the disk's.
#[repr(C)]
pub struct MaddingFile {
    /// As the scenario or a setting writes it.
    pub path: *const c_char,
    pub bytes: *const u8,
    pub size: usize,
}

/// What a simulation starts from. Fill it with zeros, and then set what you need. All of it is copied.
#[repr(C)]
pub struct MaddingSource {
    /// A built-in name, a path, or a scenario's text if that has several lines. Null if there is a snapshot.
    pub scenario: *const c_char,
    /// The contents of a snapshot's file, or null. With settings, the run is a fork.
    pub snapshot: *const u8,
    pub snapshot_size: usize,
    /// Each is as for `--set`, such as "seed=7".
    pub settings: *const *const c_char,
    pub setting_count: usize,
    pub files: *const MaddingFile,
    pub file_count: usize,
    /// Part of a GPU's name, or null for the best.
    pub adapter: *const c_char,
    /// Scales the scenario, unless it is 0.
    pub agents: u32,
}

impl MaddingSource {
    /// Copies it into a function that starts the simulation, on any thread.
    pub(crate) unsafe fn starter(
        &self,
    ) -> Result<impl FnOnce() -> std::result::Result<Simulation, madding::Error> + Send + use<>> {
        let mut overrides =
            if self.agents == 0 { Overrides::new() } else { Overrides::new().agents(self.agents.into()) };
        for &setting in unsafe { items(self.settings, self.setting_count, "settings") }? {
            let setting = unsafe { text(setting, "a setting") }?;
            let unfit = || Failure(MaddingStatus::BadInput, format!("`{setting}` is not KEY=VALUE"));
            let (key, value) = setting.split_once('=').ok_or_else(unfit)?;
            overrides = overrides.set(key, value);
        }
        for file in unsafe { items(self.files, self.file_count, "files") }? {
            overrides = unsafe {
                overrides.file(text(file.path, "a file's path")?, items(file.bytes, file.size, "a file's bytes")?)
            };
        }
        let scenario = unsafe { optional_text(self.scenario, "scenario") }?.map(str::to_owned);
        if scenario.is_some() && !self.snapshot.is_null() {
            return Err(Failure(MaddingStatus::BadInput, "give a `scenario` or a `snapshot`, and not both".to_owned()));
        }
        required((scenario.is_some() || !self.snapshot.is_null()).then_some(()), "scenario")?;
        let snapshot = unsafe { items(self.snapshot, self.snapshot_size, "snapshot") }?.to_vec();
        let adapter = unsafe { optional_text(self.adapter, "adapter") }?.map(str::to_owned);
        Ok(move || {
            let device = || Device::open(adapter.as_deref());
            match scenario {
                Some(scenario) => load(scenario, &overrides).and_then(|scenario| Simulation::on(&device()?, &scenario)),
                None => Snapshot::from_bytes(&snapshot)
                    .and_then(|saved| Simulation::resume_on(&device()?, &saved, &overrides)),
            }
        })
    }
}
