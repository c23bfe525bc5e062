//! The result of a call that another thread carries out.

use std::sync::mpsc::{self, Receiver, TryRecvError};

use crate::error::{Error, Result};

/// The result of a [`Crowd::call`](crate::Crowd::call), once there is one. Dropping it does not cancel the call.
#[derive(Debug)]
pub struct Reply<T> {
    receiver: Receiver<Result<T>>,
    result: Option<Result<T>>,
}

/// Only a panic keeps a call from giving a result.
fn unanswered<T>() -> Result<T> {
    Err(Error::gpu("the call panicked, and the crowd has stopped"))
}

impl<T> Reply<T> {
    /// The reply, and the function that gives it its result.
    pub(super) fn new() -> (Self, impl FnOnce(Result<T>)) {
        let (sender, receiver) = mpsc::sync_channel(1);
        (Self { receiver, result: None }, move |result| drop(sender.send(result)))
    }

    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_ready(&mut self) -> bool {
        self.result = self.result.take().or_else(|| match self.receiver.try_recv() {
            Ok(result) => Some(result),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(unanswered()),
        });
        self.result.is_some()
    }

    /// Waits for the result. If the crowd could not start or has failed, it is that error.
    pub fn wait(self) -> Result<T> {
        self.result.or_else(|| self.receiver.recv().ok()).unwrap_or_else(unanswered)
    }
}
