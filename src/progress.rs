//! What a start is busy with, for another thread to show.

use std::{
    cell::RefCell,
    sync::{
        Arc, Mutex, PoisonError, Weak,
        atomic::{AtomicUsize, Ordering},
    },
};

use crate::error::{Error, Result};

/// The tasks that are under way. Clones share them.
#[derive(Clone, Default)]
pub struct Progress(Arc<Mutex<Tasks>>);

#[derive(Default)]
struct Tasks {
    under_way: Vec<Weak<Count>>,
    /// The tasks that stand for a part of the whole start, each with its percentage. They are kept when they end.
    parts: Vec<(Weak<Count>, u8)>,
    is_given_up: bool,
}

/// It is listed until it is dropped.
pub(crate) struct Task(Arc<Count>);

struct Count {
    what: &'static str,
    steps: usize,
    done: AtomicUsize,
}

thread_local! {
    static OF_THREAD: RefCell<Option<Progress>> = const { RefCell::new(None) };
}

impl Progress {
    /// From now on, each simulation that this thread starts reports to it.
    pub fn follow_this_thread(&self) {
        OF_THREAD.set(Some(self.clone()));
    }

    pub(crate) fn of_this_thread() -> Self {
        OF_THREAD.with_borrow(Option::clone).unwrap_or_default()
    }

    /// Makes `check` fail from now on.
    pub(crate) fn give_up(&self) {
        self.tasks().is_given_up = true;
    }

    /// A start calls this between its long steps.
    pub(crate) fn check(&self) -> Result<()> {
        if self.tasks().is_given_up { Err(Error::input("the start has been given up")) } else { Ok(()) }
    }

    fn tasks(&self) -> std::sync::MutexGuard<'_, Tasks> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `what` reads as in "planning routes". With 0 `steps`, no share is shown.
    pub(crate) fn begin(&self, what: &'static str, steps: usize) -> Task {
        let count = Arc::new(Count { what, steps, done: AtomicUsize::new(0) });
        self.tasks().under_way.push(Arc::downgrade(&count));
        Task(count)
    }

    /// Like `begin`, for a task that takes roughly this percentage of a start.
    pub(crate) fn begin_part(&self, what: &'static str, steps: usize, percent: u8) -> Task {
        let task = self.begin(what, steps);
        self.tasks().parts.push((Arc::downgrade(&task.0), percent));
        task
    }

    /// Roughly how much of a start is done. It never falls, and stays below 1.
    pub fn share(&self) -> f32 {
        let done = |count: Arc<Count>| count.done.load(Ordering::Relaxed) as f32 / count.steps.max(1) as f32;
        let part =
            |(count, percent): &(Weak<Count>, u8)| f32::from(*percent) * count.upgrade().map_or(1.0, done).min(1.0);
        self.tasks().parts.iter().map(part).fold(0.0, |sum, part| sum + part).min(99.0) / 100.0
    }
}

impl Task {
    pub fn advance(&self, steps: usize) {
        self.0.done.fetch_add(steps, Ordering::Relaxed);
    }
}

/// As in "planning routes 40%, compiling shaders 12%".
impl std::fmt::Display for Progress {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let describe = |count: Arc<Count>| match (100 * count.done.load(Ordering::Relaxed)).checked_div(count.steps) {
            Some(percent) => format!("{} {}%", count.what, percent.min(100)),
            None => count.what.to_owned(),
        };
        let tasks = Vec::from_iter(self.tasks().under_way.iter().filter_map(Weak::upgrade).map(describe));
        f.write_str(&if tasks.is_empty() { "starting".to_owned() } else { tasks.join(", ") })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_task_shows_its_share_until_it_ends() {
        let progress = super::Progress::default();
        let (routes, map) = (progress.begin("planning routes", 8), progress.begin("building the map", 0));
        routes.advance(2);
        assert_eq!(progress.to_string(), "planning routes 25%, building the map");
        drop(routes);
        assert_eq!(progress.to_string(), "building the map");
        drop(map);
        assert_eq!(progress.to_string(), "starting");
    }
}
