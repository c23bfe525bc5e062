//! Waits for the GPU, and turns a hang or a lost device into an error.

use std::{
    cell::Cell,
    panic::{self, AssertUnwindSafe},
    sync::Once,
    time::Duration,
};

use super::{Adapter, Gpu};
use crate::error::{Error, Result, shorten};

/// The environment variable that sets how many seconds a submission may take.
const PATIENCE: &str = "MADDING_GPU_TIMEOUT";

/// Submissions take a fraction of a second on a GPU. A software adapter may take minutes to compile one large kernel.
pub(super) fn patience(adapter: &Adapter) -> Result<Duration> {
    let Some(text) =
        std::env::var_os(PATIENCE).filter(|text| !text.is_empty()).map(|text| text.to_string_lossy().into_owned())
    else {
        return Ok(Duration::from_secs(if adapter.software { 1800 } else { 60 }));
    };
    let seconds = text.trim().parse().ok().filter(|seconds| (f64::MIN_POSITIVE..=1e9).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or_else(|| {
        Error::input(format!("{PATIENCE} is `{}`", shorten(&text)))
            .help("use a number of seconds above 0 and up to 1e9, such as `120`")
    })
}

impl Gpu {
    pub fn wait(&self, submission: wgpu::SubmissionIndex) -> Result<()> {
        self.poll(wgpu::PollType::Wait { submission_index: Some(submission), timeout: Some(self.shared.patience) })
    }

    /// Waits for everything that has been submitted.
    pub fn wait_until_idle(&self) -> Result<()> {
        self.poll(wgpu::PollType::Wait { submission_index: None, timeout: Some(self.shared.patience) })
    }

    pub(super) fn poll(&self, how: wgpu::PollType) -> Result<()> {
        self.check()?;
        // Polling is the one call that panics on a device error instead of reporting it.
        let fault = match catch_quietly(|| self.device.poll(how)) {
            Ok(Ok(_)) => return self.check(),
            Ok(Err(wgpu::PollError::Timeout)) => format!(
                "it has not answered for {} s, and is taken to have hung ({PATIENCE} sets that time)",
                self.shared.patience.as_secs_f64()
            ),
            Ok(Err(error)) => error.to_string(),
            Err(cause) => format!("the device stopped answering. {cause}"),
        };
        if self.shared.fault.set(fault).is_ok() {
            // Leak the queue: dropping it would wait for its work, with no timeout.
            std::mem::forget(self.queue.clone());
        }
        self.check()
    }
}

/// If `work` panics, returns the message instead of printing it. Every other panic is printed as usual.
fn catch_quietly<T>(work: impl FnOnce() -> T) -> std::result::Result<T, String> {
    static HOOK: Once = Once::new();
    thread_local!(static IS_QUIET: Cell<bool> = const { Cell::new(false) });
    // A thread that is unwinding may not set a hook.
    if !std::thread::panicking() {
        HOOK.call_once(|| {
            let print = panic::take_hook();
            panic::set_hook(Box::new(move |panic| {
                if !IS_QUIET.get() {
                    print(panic);
                }
            }));
        });
    }
    IS_QUIET.set(true);
    let done = panic::catch_unwind(AssertUnwindSafe(work));
    IS_QUIET.set(false);
    done.map_err(|panic| {
        let literal = panic.downcast_ref::<&str>().map(|&message| message.to_owned());
        literal.or_else(|| panic.downcast_ref::<String>().cloned()).unwrap_or_default()
    })
}

#[cfg(test)]
mod tests {
    /// It runs itself in another process, to see what is printed.
    #[test]
    fn a_panic_in_a_poll_is_not_printed_and_any_other_is() {
        if std::env::var_os("MADDING_TEST_PANICS").is_some() {
            assert_eq!(
                super::catch_quietly(|| panic!("the device is lost")),
                Err::<(), _>("the device is lost".to_owned())
            );
            panic!("a real bug");
        }
        let mut child = std::process::Command::new(std::env::current_exe().unwrap());
        child.args(["a_panic_in_a_poll", "--nocapture"]).env("MADDING_TEST_PANICS", "1");
        let said = String::from_utf8(child.output().unwrap().stderr).unwrap();
        assert!(said.contains("a real bug") && !said.contains("the device is lost"), "{said}");
    }
}
