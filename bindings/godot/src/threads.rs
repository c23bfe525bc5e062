//! Work that nobody waits for, until the library is unloaded.

use std::{
    sync::{Mutex, PoisonError},
    thread::{self, JoinHandle},
};

static RUNNING: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());

pub fn spawn(work: impl FnOnce() + Send + 'static) {
    let mut running = RUNNING.lock().unwrap_or_else(PoisonError::into_inner);
    running.retain(|thread| !thread.is_finished());
    running.push(thread::spawn(work));
}

pub fn join_all() {
    let running = std::mem::take(&mut *RUNNING.lock().unwrap_or_else(PoisonError::into_inner));
    running.into_iter().for_each(|thread| drop(thread.join()));
}
