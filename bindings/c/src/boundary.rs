//! Turns pointers into references, and errors and panics into a status and a message.

use std::{
    cell::RefCell,
    ffi::{CStr, CString, c_char},
    panic::{AssertUnwindSafe, catch_unwind},
    slice,
};

/// How a call went. Unless it is OK, `madding_last_error` says more.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MaddingStatus {
    Ok = 0,
    /// A file, name, number or handle is wrong. Nothing has changed.
    BadInput = 2,
    /// The GPU failed or is missing.
    GpuFailed = 3,
    NullPointer = 4,
    /// Nothing has been written to it.
    ShortBuffer = 5,
    /// A bug in madding. Destroy the simulation.
    Panic = 6,
}

pub(crate) struct Failure(pub MaddingStatus, pub String);

pub(crate) type Result<T> = std::result::Result<T, Failure>;

impl From<madding::Error> for Failure {
    fn from(error: madding::Error) -> Self {
        let is_of_gpu = error.kind() == madding::ErrorKind::Gpu;
        Self(if is_of_gpu { MaddingStatus::GpuFailed } else { MaddingStatus::BadInput }, error.to_string())
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Why this thread's last failed call failed, in UTF-8; empty if none has. It lasts until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn madding_last_error() -> *const c_char {
    LAST_ERROR.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

pub(crate) fn guard(call: impl FnOnce() -> Result<()>) -> MaddingStatus {
    let result = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let why = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Failure(MaddingStatus::Panic, format!("a bug in madding: {}", why.unwrap_or("it panicked"))))
    });
    let Err(Failure(status, message)) = result else { return MaddingStatus::Ok };
    // A thread that is ending may have lost its message already.
    let _ = LAST_ERROR.try_with(|last| last.replace(CString::new(message.replace('\0', " ")).unwrap_or_default()));
    status
}

pub(crate) fn required<T>(value: Option<T>, name: &str) -> Result<T> {
    value.ok_or_else(|| Failure(MaddingStatus::NullPointer, format!("`{name}` is null")))
}

/// `pointer` is null or a string that ends in a zero.
pub(crate) unsafe fn optional_text<'a>(pointer: *const c_char, name: &str) -> Result<Option<&'a str>> {
    let text = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_str());
    text.transpose().map_err(|_| Failure(MaddingStatus::BadInput, format!("`{name}` is not UTF-8")))
}

pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    required(unsafe { optional_text(pointer, name) }?, name)
}

/// `pointer` is null or has `count` items. With none it may be null.
pub(crate) unsafe fn items<'a, T>(pointer: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    required((!pointer.is_null()).then(|| unsafe { slice::from_raw_parts(pointer, count) }), name)
}

/// Room for the `needed` items that are to be written, where `pointer` is null or has room for `capacity`.
pub(crate) struct Room<T>(*mut T);

impl<T: Copy> Room<T> {
    pub fn new(pointer: *mut T, capacity: usize, needed: usize, name: &str) -> Result<Self> {
        required((needed == 0 || !pointer.is_null()).then_some(()), name)?;
        if capacity < needed {
            let message = format!("`{name}` has room for {capacity} numbers, and {needed} are to be written");
            return Err(Failure(MaddingStatus::ShortBuffer, message));
        }
        Ok(Self(pointer))
    }

    /// `items` are no more than were needed.
    pub unsafe fn fill(self, items: &[T]) {
        if !items.is_empty() {
            unsafe { self.0.copy_from_nonoverlapping(items.as_ptr(), items.len()) }
        }
    }
}

#[test]
fn a_panic_becomes_a_status() {
    assert_eq!(guard(|| panic!("no {}", 7)), MaddingStatus::Panic);
    assert_eq!(unsafe { CStr::from_ptr(madding_last_error()) }, c"a bug in madding: no 7");
}
