//! A simulation on a thread of its own, so that a game's thread never waits for it.
//!
//! The two threads share a queue of jobs and the newest frame. The game's thread and the worker each own a second
//! queue or frame, and exchange it for the shared one under the lock. So no buffer is made or freed on the game's thread.

mod reply;
mod worker;

use std::{
    sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError},
    thread::JoinHandle,
};

pub use reply::Reply;

use crate::{
    error::{Error, Result},
    progress::Progress,
    scenario::Scenario,
    sim::{Events, Simulation, Table},
};

/// A [`Simulation`] that starts and runs on a thread of its own. No call waits for the GPU, except [`wait`](Self::wait).
///
/// Calls are carried out in the order that they are made in, so a run replays exactly however the two threads are timed.
/// They can be made before the simulation has started. [`advance`](Self::advance), [`move_agents`](Self::move_agents)
/// and [`frame`](Self::frame) allocate nothing, once the queue has grown to what a frame needs.
///
/// Dropping it waits for the calls that have been made. If the simulation has yet to start, the start is given up.
///
/// ```
/// use madding::{Crowd, Overrides, Scenario, Simulation};
///
/// let mut crowd = Crowd::start(&["x", "y", "state"], || Simulation::new(&Scenario::load("hall", &Overrides::new())?));
/// let near = crowd.call(|simulation| simulation.agents_near([5.0, 5.0, 0.0], 100.0));
/// let mut seconds = 0.0;
/// // The game's loop.
/// while seconds < 1.0 {
///     if let Some(frame) = crowd.frame()? {
///         assert_eq!(frame.table.rows().len(), 150);
///         seconds = frame.seconds;
///         crowd.advance(1);
///     }
/// }
/// assert_eq!(near.wait()?.len(), 150);
/// # Ok::<(), madding::Error>(())
/// ```
pub struct Crowd {
    shared: Arc<Shared>,
    frame: Frame,
    worker: Option<JoinHandle<()>>,
}

/// The crowd after some ticks.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// The ticks that had been run.
    pub ticks: u32,
    /// The same, in simulated seconds.
    pub seconds: f64,
    /// The crowd's columns, for every agent.
    pub table: Table,
    /// What has happened since the frame that was taken before this one.
    pub events: Events,
    /// Why a move or a tick was refused in that time, if any was. It is the first such reason.
    pub refusal: Option<Error>,
}

impl Frame {
    fn empty() -> Self {
        Self { ticks: 0, seconds: 0.0, table: Table::empty(), events: Events::default(), refusal: None }
    }
}

struct Shared {
    mailbox: Mutex<Mailbox>,
    /// Wakes the worker when there are jobs, and those who wait when there are none left.
    changed: Condvar,
    progress: Progress,
    /// Set once the simulation has started and its first frame is ready.
    scenario: OnceLock<Scenario>,
}

struct Mailbox {
    queue: Queue,
    /// The jobs that have yet to be finished, and the ticks among them. The start is a job.
    unfinished: usize,
    backlog: u64,
    newest: Frame,
    is_newest_taken: bool,
    /// Why the worker has stopped for good.
    failure: Option<Error>,
    is_closed: bool,
}

struct Queue {
    jobs: Vec<Job>,
    /// The moves of all `Job::Move`s, one after another.
    moves: Vec<(u32, [f64; 3])>,
}

impl Queue {
    fn new() -> Self {
        Self { jobs: Vec::with_capacity(256), moves: Vec::with_capacity(1024) }
    }
}

/// It is given the simulation, or why there is none.
type Call = Box<dyn FnOnce(Result<&mut Simulation>) + Send>;

enum Job {
    Advance(u32),
    /// So many of the queue's moves.
    Move(usize),
    Call(Call),
}

impl Shared {
    fn mailbox(&self) -> MutexGuard<'_, Mailbox> {
        self.mailbox.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn mailbox_when(&self, is_so: impl Fn(&Mailbox) -> bool) -> MutexGuard<'_, Mailbox> {
        self.changed.wait_while(self.mailbox(), |mailbox| !is_so(mailbox)).unwrap_or_else(PoisonError::into_inner)
    }
}

impl Crowd {
    /// Calls `start` on a new thread, and returns at once. Each frame will have these [columns](Simulation::read).
    pub fn start(columns: &[&str], start: impl FnOnce() -> Result<Simulation> + Send + 'static) -> Self {
        let mailbox = Mailbox {
            queue: Queue::new(),
            unfinished: 1,
            backlog: 0,
            newest: Frame::empty(),
            is_newest_taken: true,
            failure: None,
            is_closed: false,
        };
        let shared = Arc::new(Shared {
            mailbox: Mutex::new(mailbox),
            changed: Condvar::new(),
            progress: Progress::default(),
            scenario: OnceLock::new(),
        });
        let worker =
            worker::spawn(Arc::clone(&shared), columns.iter().map(|&column| column.to_owned()).collect(), start);
        Self { shared, frame: Frame::empty(), worker: Some(worker) }
    }

    /// The scenario, once the simulation has started.
    pub fn scenario(&self) -> Option<&Scenario> {
        self.shared.scenario.get()
    }

    /// Roughly how much of the start is done, and what it is busy with. The share is 1 once it has started.
    pub fn progress(&self) -> (f32, String) {
        let progress = &self.shared.progress;
        self.scenario().map_or_else(|| (progress.share(), progress.to_string()), |_| (1.0, String::new()))
    }

    /// Asks for this many more ticks, and then a frame. With 0, the frame shows what calls have changed.
    pub fn advance(&self, ticks: u32) {
        self.post(|mailbox| {
            mailbox.backlog += u64::from(ticks);
            Job::Advance(ticks)
        });
    }

    /// The ticks that have been asked for, and that no frame shows yet. If it grows, the GPU is not keeping up.
    pub fn backlog(&self) -> u64 {
        self.shared.mailbox().backlog
    }

    /// Asks for [`Simulation::move_agents`]. If that is refused, the next frame has the [`refusal`](Frame::refusal).
    pub fn move_agents(&self, moves: &[(u32, [f64; 3])]) {
        self.post(|mailbox| {
            mailbox.queue.moves.extend_from_slice(moves);
            Job::Move(moves.len())
        });
    }

    /// Has the crowd's thread call `call`, which can do anything with the simulation. The reply has its result.
    pub fn call<T: Send + 'static>(
        &self,
        call: impl FnOnce(&mut Simulation) -> Result<T> + Send + 'static,
    ) -> Reply<T> {
        let (reply, answer) = Reply::new();
        let call: Call = Box::new(move |simulation| answer(simulation.and_then(call)));
        self.post(|_| Job::Call(call));
        reply
    }

    fn post(&self, job: impl FnOnce(&mut Mailbox) -> Job) {
        let mut mailbox = self.shared.mailbox();
        let job = job(&mut mailbox);
        mailbox.queue.jobs.push(job);
        mailbox.unfinished += 1;
        drop(mailbox);
        self.shared.changed.notify_all();
    }

    /// The newest frame, if there is one that has not been taken. The first shows the crowd as it starts.
    ///
    /// It has the events of any frames that were passed over. If the start or the GPU has failed, every call gives that
    /// error.
    pub fn frame(&mut self) -> Result<Option<&Frame>> {
        let mut mailbox = self.shared.mailbox();
        if let Some(error) = &mailbox.failure {
            return Err(error.clone());
        }
        if std::mem::replace(&mut mailbox.is_newest_taken, true) {
            return Ok(None);
        }
        std::mem::swap(&mut mailbox.newest, &mut self.frame);
        Ok(Some(&self.frame))
    }

    /// The frame that [`frame`](Self::frame) last gave. Before the first, it has no agents.
    pub fn last_frame(&self) -> &Frame {
        &self.frame
    }

    /// Waits until the simulation has started and has carried out every call so far, as a loading screen or a test may.
    pub fn wait(&self) -> Result<()> {
        self.shared.mailbox_when(|mailbox| mailbox.unfinished == 0).failure.clone().map_or(Ok(()), Err)
    }
}

impl Drop for Crowd {
    fn drop(&mut self) {
        if self.scenario().is_none() {
            self.shared.progress.give_up();
        }
        self.shared.mailbox().is_closed = true;
        self.shared.changed.notify_all();
        // The worker catches its own panics.
        _ = self.worker.take().map(JoinHandle::join);
    }
}

impl std::fmt::Debug for Crowd {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Crowd").field("backlog", &self.backlog()).finish_non_exhaustive()
    }
}
