//! The thread of a crowd, which owns its simulation and carries out its jobs.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    thread::{self, JoinHandle},
};

use super::{Frame, Job, Queue, Shared};
use crate::{
    error::{Error, ErrorKind, Result},
    sim::Simulation,
};

/// As large as a main thread's, since reading a scenario and compiling its shaders go deep.
const STACK_BYTES: usize = 8 << 20;

pub(super) fn spawn(
    shared: Arc<Shared>,
    columns: Vec<String>,
    start: impl FnOnce() -> Result<Simulation> + Send + 'static,
) -> JoinHandle<()> {
    let work = move || {
        shared.progress.follow_this_thread();
        let mut worker =
            Worker { shared: &shared, columns: columns.iter().map(String::as_str).collect(), frame: Frame::empty() };
        let simulation = caught(|| {
            let mut simulation = start()?;
            worker.read(&mut simulation)?;
            shared.scenario.get_or_init(|| simulation.scenario().clone());
            worker.publish(&simulation);
            Ok(simulation)
        });
        worker.serve(simulation);
    };
    thread::Builder::new()
        .name("madding".to_owned())
        .stack_size(STACK_BYTES)
        .spawn(work)
        .expect("a thread can be started")
}

/// Turns a panic into an error, so that nobody waits for ever on a thread that has gone.
fn caught<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::gpu("the crowd's thread panicked, and has stopped")))
}

struct Worker<'a> {
    shared: &'a Shared,
    columns: Vec<&'a str>,
    frame: Frame,
}

impl Worker<'_> {
    /// Carries out jobs until the crowd is dropped. After a failure it answers each with that.
    fn serve(&mut self, mut simulation: Result<Simulation>) {
        let mut queue = Queue::new();
        self.finish(0, simulation.as_ref().err());
        loop {
            let mut mailbox = self.shared.mailbox_when(|mailbox| mailbox.is_closed || !mailbox.queue.jobs.is_empty());
            std::mem::swap(&mut mailbox.queue, &mut queue);
            drop(mailbox);
            if queue.jobs.is_empty() {
                return;
            }
            let mut moves = queue.moves.as_slice();
            for job in queue.jobs.drain(..) {
                let ticks = if let Job::Advance(ticks) = job { ticks } else { 0 };
                match (&mut simulation, job) {
                    (Ok(running), job) => {
                        if let Err(failure) = caught(|| self.carry_out(job, running, &mut moves)) {
                            simulation = Err(failure);
                        }
                    }
                    (Err(failure), Job::Call(call)) => call(Err(failure.clone())),
                    (Err(_), _) => {}
                }
                self.finish(ticks, simulation.as_ref().err());
            }
            queue.moves.clear();
        }
    }

    /// An error is one that the crowd cannot go on from.
    fn carry_out(&mut self, job: Job, simulation: &mut Simulation, moves: &mut &[(u32, [f64; 3])]) -> Result<()> {
        match job {
            Job::Advance(ticks) => {
                self.note_refusal(simulation.submit(ticks))?;
                self.read(simulation).map(|()| self.publish(simulation))
            }
            Job::Move(count) => self
                .note_refusal(simulation.move_agents(moves.split_off(..count).expect("they were queued with the job"))),
            Job::Call(call) => {
                call(Ok(simulation));
                simulation.gpu.check()
            }
        }
    }

    fn note_refusal(&mut self, result: Result<()>) -> Result<()> {
        match result {
            Err(error) if error.kind() != ErrorKind::Gpu => _ = self.frame.refusal.get_or_insert(error),
            other => other?,
        }
        Ok(())
    }

    fn read(&mut self, simulation: &mut Simulation) -> Result<()> {
        (self.frame.ticks, self.frame.seconds) = (simulation.ticks(), simulation.seconds());
        simulation.read_into(&self.columns, &mut self.frame.table)?;
        simulation.take_events(&mut self.frame.events)
    }

    /// Makes the frame that was last read the newest.
    fn publish(&mut self, simulation: &Simulation) {
        let mut mailbox = self.shared.mailbox();
        std::mem::swap(&mut mailbox.newest, &mut self.frame);
        if !std::mem::replace(&mut mailbox.is_newest_taken, false) {
            self.frame.events.append(&mailbox.newest.events, simulation.scenario().event_capacity as usize);
            std::mem::swap(&mut mailbox.newest.events, &mut self.frame.events);
            mailbox.newest.refusal = self.frame.refusal.take().or(mailbox.newest.refusal.take());
        }
        self.frame.refusal = None;
    }

    /// Notes that a job of so many ticks is over.
    fn finish(&self, ticks: u32, failure: Option<&Error>) {
        let mut mailbox = self.shared.mailbox();
        (mailbox.unfinished, mailbox.backlog) = (mailbox.unfinished - 1, mailbox.backlog - u64::from(ticks));
        mailbox.failure = failure.cloned();
        drop(mailbox);
        self.shared.changed.notify_all();
    }
}
