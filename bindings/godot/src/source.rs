//! What a crowd starts from, and the editor's check of that.

use std::{
    fmt::Write,
    sync::mpsc::{self, Receiver, TryRecvError},
};

use godot::prelude::*;
use madding::{
    Device, Error, Overrides, Scenario, Simulation, Snapshot,
    unstable::bindings::{check, read},
};

use crate::threads;

/// The level's name in messages and in snapshots.
const LEVEL: &str = "level.obj";

#[derive(Clone, Default)]
pub struct Source {
    /// The scenario's path and the contents of that file, or only a built-in name.
    name: String,
    contents: Option<Vec<u8>>,
    overrides: Overrides,
    /// Three corners for each triangle, clockwise as Godot has them.
    level: Vec<Vector3>,
    snapshot: Option<Snapshot>,
    adapter: Option<String>,
}

impl Source {
    fn scenario(&self) -> Result<Scenario, Error> {
        let mut overrides = self.overrides.clone();
        if !self.level.is_empty() {
            let mut text = String::new();
            for [a, b, c] in self.level.as_chunks().0 {
                [a, c, b].iter().for_each(|corner| _ = writeln!(text, "v {} {} {}", corner.x, corner.y, corner.z));
                text += "f -3 -2 -1\n";
            }
            overrides = overrides.map(LEVEL).file(LEVEL, text);
        }
        match self.contents.clone() {
            Some(bytes) => read(&self.name, bytes, &overrides),
            None => Scenario::load(&self.name, &overrides),
        }
    }

    pub fn start(self) -> Result<Simulation, Error> {
        let device = || Device::open(self.adapter.as_deref());
        match &self.snapshot {
            Some(saved) => Simulation::resume_on(&device()?, saved, &Overrides::new()),
            None => self.scenario().and_then(|scenario| Simulation::on(&device()?, &scenario)),
        }
    }
}

/// What a crowd starts from. `MaddingCrowd` fills it in.
#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
pub struct MaddingSource {
    pub source: Source,
    checking: Option<Receiver<String>>,
}

#[godot_api]
impl MaddingSource {
    #[func]
    fn set_built_in(&mut self, name: String) {
        self.source.name = name;
    }

    #[func]
    fn set_scenario(&mut self, path: String, contents: PackedByteArray) {
        (self.source.name, self.source.contents) = (path, Some(contents.to_vec()));
    }

    #[func]
    fn set_level(&mut self, triangles: PackedVector3Array) {
        self.source.level = triangles.to_vec();
    }

    /// It gives an error, or an empty string.
    #[func]
    fn set_snapshot(&mut self, bytes: PackedByteArray) -> String {
        let read = Snapshot::from_bytes(bytes.as_slice()).map(|saved| self.source.snapshot = Some(saved));
        read.err().map(|error| error.to_string()).unwrap_or_default()
    }

    #[func]
    fn set_adapter(&mut self, name: String) {
        self.source.adapter = Some(name).filter(|name| !name.is_empty());
    }

    #[func]
    fn set_agents(&mut self, agents: u32) {
        self.change(|overrides| overrides.agents(agents.into()));
    }

    #[func]
    fn add_setting(&mut self, key: String, value: String) {
        self.change(|overrides| overrides.set(&key, value));
    }

    #[func]
    fn add_file(&mut self, path: String, bytes: PackedByteArray) {
        self.change(|overrides| overrides.file(path, bytes.as_slice()));
    }

    /// Begins to look for what would keep it from starting, on another thread and with no GPU.
    #[func]
    fn begin_check(&mut self) {
        let (source, (sender, receiver)) = (self.source.clone(), mpsc::channel());
        let fault = move || source.scenario().and_then(|scenario| check(&scenario)).err();
        threads::spawn(move || _ = sender.send(fault().map(|error| error.to_string()).unwrap_or_default()));
        self.checking = Some(receiver);
    }

    /// Null until the check is over. Then it gives the error once, or an empty string if there is none.
    #[func]
    fn take_verdict(&mut self) -> Variant {
        let verdict = match self.checking.as_ref().map(Receiver::try_recv) {
            None | Some(Err(TryRecvError::Empty)) => return Variant::nil(),
            Some(verdict) => verdict.unwrap_or_else(|_| "a bug in madding: the check panicked".to_owned()),
        };
        self.checking = None;
        verdict.to_variant()
    }
}

impl MaddingSource {
    fn change(&mut self, change: impl FnOnce(Overrides) -> Overrides) {
        self.source.overrides = change(std::mem::take(&mut self.source.overrides));
    }
}
