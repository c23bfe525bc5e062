//! What a start is busy with, for another thread to show.

use std::sync::{
    Arc, Mutex, PoisonError, Weak,
    atomic::{AtomicUsize, Ordering},
};

/// The tasks that are under way. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct Progress(Arc<Mutex<Vec<Weak<Count>>>>);

/// It is listed until it is dropped.
pub(crate) struct Task(Arc<Count>);

struct Count {
    what: &'static str,
    steps: usize,
    done: AtomicUsize,
}

impl Progress {
    /// `what` reads as in "planning routes". With 0 `steps`, no share is shown.
    pub fn begin(&self, what: &'static str, steps: usize) -> Task {
        let count = Arc::new(Count { what, steps, done: AtomicUsize::new(0) });
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(Arc::downgrade(&count));
        Task(count)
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
        let tasks = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let tasks = Vec::from_iter(tasks.iter().filter_map(Weak::upgrade).map(describe));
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
