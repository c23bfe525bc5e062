//! Devices that tests share, so that a kernel which one test has compiled is ready for the next.
//!
//! A software adapter compiles and runs one kernel at a time on a device. So each test borrows one to itself, and
//! there are as many as there are tests running at once.

use std::sync::Mutex;

use madding::Device;

static IDLE: Mutex<Vec<Device>> = Mutex::new(Vec::new());

struct Loan(Device);

impl Drop for Loan {
    fn drop(&mut self) {
        IDLE.lock().unwrap().push(self.0.clone());
    }
}

/// The same one throughout a test, which has a thread of its own.
pub fn device() -> Device {
    thread_local! {
        static LOAN: Loan = {
            let idle = IDLE.lock().unwrap().pop();
            Loan(idle.unwrap_or_else(|| Device::open(None).unwrap()))
        };
    }
    LOAN.with(|loan| loan.0.clone())
}
