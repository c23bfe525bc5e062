//! A flag of the present thread that is set for the length of a call.

use std::{cell::Cell, thread::LocalKey};

type Switch = &'static LocalKey<Cell<bool>>;

/// The switch gets its old value back afterwards, even if `work` panics.
pub(crate) fn with_switch<T>(switch: Switch, is_on: bool, work: impl FnOnce() -> T) -> T {
    struct Restore(Switch, bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            self.0.set(self.1);
        }
    }
    let _restore = Restore(switch, switch.replace(is_on));
    work()
}
