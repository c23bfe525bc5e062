//! A simulation on a thread of its own.

use std::{
    ffi::{CString, c_char, c_void},
    ptr::null_mut,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use madding::{Crowd, Scenario};

use crate::{
    MaddingSimulation, MaddingStatus, SIMULATIONS,
    boundary::{Failure, Result, guard, items, required, text},
    control::moves,
    events::{EventStore, MaddingEvents},
    give,
    handles::Handles,
    kept::keep,
    names::{MaddingNames, names},
    source::MaddingSource,
};

/// A simulation that starts and runs on a thread of its own. Its calls are carried out in the order that they are made in.
pub struct MaddingCrowd;

static CROWDS: Handles<MaddingCrowd, Held> = Handles::new("crowd");

struct Held {
    crowd: Crowd,
    columns: usize,
    /// The frame that was last taken, and its events.
    frame: Option<MaddingFrame>,
    events: EventStore,
    refusal: Option<CString>,
    moves: Vec<(u32, [f64; 3])>,
    /// How many calls have been made, and how many of them are done.
    calls: u64,
    done: Arc<AtomicU64>,
}

impl Held {
    fn scenario(&self) -> Result<&Scenario> {
        self.crowd.scenario().ok_or_else(|| Failure(MaddingStatus::BadInput, "the crowd has not started".to_owned()))
    }
}

unsafe fn with_crowd(crowd: *mut MaddingCrowd, call: impl FnOnce(&mut Held) -> Result<()>) -> MaddingStatus {
    guard(|| call(unsafe { CROWDS.get(crowd) }?))
}

/// The crowd after some ticks.
#[repr(C)]
pub struct MaddingFrame {
    /// A row of `columns` floats for each of the `agents`.
    pub values: *const f32,
    pub agents: usize,
    pub columns: usize,
    /// What has happened since the frame that was taken before this one.
    pub events: MaddingEvents,
    /// Why a move or a tick was refused in that time, or null.
    pub refusal: *const c_char,
    /// The simulated time, and the length of a tick.
    pub seconds: f64,
    pub tick_seconds: f64,
    pub ticks: u32,
}

#[repr(C)]
pub struct MaddingProgress {
    /// What the start is busy with, such as "compiling shaders 40%".
    pub doing: *const c_char,
    /// From 0 to 1. It is 1 only once the crowd has started.
    pub share: f32,
}

/// Starts a crowd in the background, and returns at once. Each frame will have these columns. On failure `*out` is null.
///
/// If the start fails, `madding_crowd_frame` says why.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_crowd_start(
    source: *const MaddingSource,
    columns: *const *const c_char,
    column_count: usize,
    out: *mut *mut MaddingCrowd,
) -> MaddingStatus {
    let start = || unsafe {
        let columns = items(columns, column_count, "columns")?.iter().map(|&name| text(name, "a column"));
        let crowd =
            Crowd::start(&columns.collect::<Result<Vec<_>>>()?, required(source.as_ref(), "source")?.starter()?);
        let (events, moves, done) = Default::default();
        Ok(CROWDS.insert(Held {
            crowd,
            columns: column_count,
            frame: None,
            events,
            refusal: None,
            moves,
            calls: 0,
            done,
        }))
    };
    guard(|| unsafe { give(out, || Ok(null_mut())).and_then(|()| give(out, start)) })
}

/// How far the start has got. The result is kept for you.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_crowd_progress(crowd: *mut MaddingCrowd, out: *mut MaddingProgress) -> MaddingStatus {
    let convert = |(share, doing): (f32, String)| MaddingProgress { doing: keep(|kept| kept.text(&doing)), share };
    unsafe { with_crowd(crowd, |held| give(out, || Ok(convert(held.crowd.progress())))) }
}

/// Like `madding_names`, once the crowd has started.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_crowd_names(
    crowd: *mut MaddingCrowd,
    list: i32,
    out: *mut MaddingNames,
) -> MaddingStatus {
    unsafe { with_crowd(crowd, |held| give(out, || names(held.scenario()?, list))) }
}

/// Asks for so many more ticks, and then a frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_crowd_advance(crowd: *mut MaddingCrowd, ticks: u32) -> MaddingStatus {
    unsafe {
        with_crowd(crowd, |held| {
            held.crowd.advance(ticks);
            Ok(())
        })
    }
}

/// The ticks that have been asked for, and that no frame shows yet. If it grows, the GPU is not keeping up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_crowd_backlog(crowd: *mut MaddingCrowd, out: *mut u64) -> MaddingStatus {
    unsafe { with_crowd(crowd, |held| give(out, || Ok(held.crowd.backlog()))) }
}

/// Asks for `madding_move_agents`. If that is refused, the next frame has the `refusal`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_crowd_move_agents(
    crowd: *mut MaddingCrowd,
    ids: *const u32,
    points: *const f64,
    count: usize,
) -> MaddingStatus {
    unsafe {
        with_crowd(crowd, |held| {
            held.moves.clear();
            held.moves.extend(moves(ids, points, count)?);
            held.crowd.move_agents(&held.moves);
            Ok(())
        })
    }
}

/// Points `*out` at the newest frame, or at null if that has been taken already. The first shows the crowd as it starts.
///
/// A frame lasts until this gives another, or the crowd is destroyed. If the start or the GPU has failed, every call
/// gives that error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_crowd_frame(crowd: *mut MaddingCrowd, out: *mut *const MaddingFrame) -> MaddingStatus {
    let take = |held: &mut Held| {
        let Some(frame) = held.crowd.frame()? else { return Ok(std::ptr::null()) };
        let (values, agents, events) =
            (frame.table.values().as_ptr(), frame.table.rows().len(), held.events.fill(&frame.events));
        held.refusal = frame.refusal.as_ref().and_then(|error| CString::new(error.to_string()).ok());
        let refusal = held.refusal.as_deref().map_or(std::ptr::null(), |message| message.as_ptr());
        let (seconds, ticks, tick_seconds) = (frame.seconds, frame.ticks, held.scenario()?.tick_seconds());
        Ok(&raw const *held.frame.insert(MaddingFrame {
            values,
            agents,
            columns: held.columns,
            events,
            refusal,
            seconds,
            tick_seconds,
            ticks,
        }))
    };
    unsafe { with_crowd(crowd, |held| give(out, || Ok(std::ptr::null())).and_then(|()| give(out, || take(held)))) }
}

/// It may make any call on `simulation`, which is good until it returns. It must not use the crowd.
pub type MaddingCall = Option<unsafe extern "C" fn(simulation: *mut MaddingSimulation, data: *mut c_void)>;

/// A call that is made exactly once: with a null simulation, if it is dropped before it could be given one.
struct Posted {
    call: Option<Box<dyn FnOnce(*mut MaddingSimulation) + Send>>,
    done: Arc<AtomicU64>,
}

impl Posted {
    fn make(&mut self, simulation: *mut MaddingSimulation) {
        self.call.take().into_iter().for_each(|call| call(simulation));
    }
}

impl Drop for Posted {
    fn drop(&mut self) {
        self.make(null_mut());
        self.done.fetch_add(1, Ordering::Release);
    }
}

/// Has the crowd's thread call `call` with the simulation and `data`, and returns at once.
///
/// It is called exactly once, with a null simulation if the crowd has failed. `ticket` is null, or gets a number for
/// `madding_crowd_is_done`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_crowd_call(
    crowd: *mut MaddingCrowd,
    call: MaddingCall,
    data: *mut c_void,
    ticket: *mut u64,
) -> MaddingStatus {
    unsafe {
        with_crowd(crowd, |held| {
            let (call, data) = (required(call, "call")?, data.expose_provenance());
            let call = move |simulation| call(simulation, std::ptr::with_exposed_provenance_mut(data));
            let mut posted = Posted { call: Some(Box::new(call)), done: Arc::clone(&held.done) };
            held.calls += 1;
            ticket.as_mut().into_iter().for_each(|ticket| *ticket = held.calls);
            held.crowd.call(move |simulation| {
                SIMULATIONS.lend(simulation, |handle| posted.make(handle));
                Ok(())
            });
            Ok(())
        })
    }
}

/// Writes 1 if the call with this ticket has returned, and else 0. After a 1, you can read what it wrote to its `data`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_crowd_is_done(crowd: *mut MaddingCrowd, ticket: u64, out: *mut u32) -> MaddingStatus {
    let is_done = |held: &Held| match (1..=held.calls).contains(&ticket) {
        true => Ok((ticket <= held.done.load(Ordering::Acquire)).into()),
        false => Err(Failure(MaddingStatus::BadInput, format!("there is no ticket {ticket}"))),
    };
    unsafe { with_crowd(crowd, |held| give(out, || is_done(held))) }
}

/// Waits until the crowd has started and has carried out every call so far, as a loading screen or a test may.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_crowd_wait(crowd: *mut MaddingCrowd) -> MaddingStatus {
    unsafe { with_crowd(crowd, |held| Ok(held.crowd.wait()?)) }
}

/// Waits for the calls that have been made, and frees the crowd. A start that is under way is given up.
///
/// Null, or a crowd that is gone, is left alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_crowd_destroy(crowd: *mut MaddingCrowd) {
    guard(|| {
        unsafe { CROWDS.destroy(crowd) };
        Ok(())
    });
}
