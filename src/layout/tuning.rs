//! The choices of layout in which a GPU and a CPU want opposite things. None of them changes a result.

use serde::{Deserialize, Serialize};

/// Four switches, each of which is usually best on for a GPU and off for a CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tuning {
    /// The same four words of all minds lie side by side, so that adjacent threads read adjacent addresses.
    /// Otherwise a mind's words lie together, in as few cache lines as can be.
    pub minds_in_planes: bool,
    /// `sense` takes agents in the order of their cells, so that adjacent threads read the same neighbours.
    /// Otherwise it takes them in the order of their ids, and streams through their ties.
    pub sense_by_cell: bool,
    /// Light kernels have a thread for each body. Otherwise a thread takes several, which spares starting threads,
    /// and the busy workgroups of a kernel that runs over a list are spread over its dispatch.
    pub fine_threads: bool,
    /// The rules are in a storage buffer. Some GPUs serve different addresses of a uniform buffer one at a time.
    pub rules_in_storage: bool,
}

impl Tuning {
    /// The switches' names, which are those of the fields.
    pub const NAMES: [&str; 4] = ["minds_in_planes", "sense_by_cell", "fine_threads", "rules_in_storage"];
    /// The default tuning for a CPU.
    pub const FOR_SOFTWARE: Self = Self::of([false; 4]);
    /// The default tuning for a GPU.
    pub const FOR_HARDWARE: Self = Self::of([true; 4]);

    /// Makes a tuning from its switches, in the order of `NAMES`.
    pub const fn of([minds_in_planes, sense_by_cell, fine_threads, rules_in_storage]: [bool; 4]) -> Self {
        Self { minds_in_planes, sense_by_cell, fine_threads, rules_in_storage }
    }

    /// The switches, in the order of `NAMES`.
    pub fn switches(self) -> [bool; 4] {
        [self.minds_in_planes, self.sense_by_cell, self.fine_threads, self.rules_in_storage]
    }

    /// The same tuning with one switch flipped. `switch` is an index into `NAMES`.
    pub fn flipped(self, switch: usize) -> Self {
        Self::of(std::array::from_fn(|n| self.switches()[n] != (n == switch)))
    }

    /// The bodies that a thread of a light kernel takes.
    pub(crate) fn light_share(self) -> u32 {
        if self.fine_threads { 1 } else { super::constants::BODY_SHARE }
    }

    /// The threads that scan a block of sort keys.
    pub(crate) fn scan_lanes(self) -> u32 {
        if self.fine_threads { 256 } else { 8 }
    }
}

/// Lists the switches that are on.
impl std::fmt::Display for Tuning {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let on = Vec::from_iter(Self::NAMES.into_iter().zip(self.switches()).filter(|it| it.1).map(|it| it.0));
        f.write_str(&if on.is_empty() { "none".to_owned() } else { on.join(", ") })
    }
}
