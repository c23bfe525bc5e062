//! The native half of the Godot add-on. `addons/madding` has the nodes that users see, and `docs/godot.md` is its manual.
//!
//! What is here is what GDScript would be too slow for, or cannot do: the crowd's thread, and every loop over all agents.

mod calls;
mod convert;
mod figures;
mod run;
mod source;
mod threads;

use godot::prelude::*;

struct Madding;

// SAFETY: `on_stage_deinit` ends every thread of this library before Godot unloads it.
#[gdextension]
unsafe impl ExtensionLibrary for Madding {
    fn on_stage_deinit(_: InitStage) {
        threads::join_all();
    }
}
