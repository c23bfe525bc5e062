//! The handles that C holds. A handle is a number that is never used again, and not an address. So one that has been
//! destroyed, or was never made, gets an error and touches no freed memory.

use std::{
    collections::BTreeMap,
    marker::PhantomData,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
};

use crate::boundary::{Failure, MaddingStatus, Result, required};

/// The live handles of one type. `Handle` is the opaque type that C knows.
pub(crate) struct Handles<Handle, T> {
    what: &'static str,
    /// For each handle, the address of its value, and whether the handle owns that.
    live: Mutex<BTreeMap<usize, (usize, bool)>>,
    types: PhantomData<fn(Handle) -> T>,
}

impl<Handle, T> Handles<Handle, T> {
    pub const fn new(what: &'static str) -> Self {
        Self { what, live: Mutex::new(BTreeMap::new()), types: PhantomData }
    }

    fn live(&self) -> MutexGuard<'_, BTreeMap<usize, (usize, bool)>> {
        self.live.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn enter(&self, value: *mut T, is_owned: bool) -> *mut Handle {
        /// Shared by all types, so that a handle of one is never taken for a handle of another.
        static NEXT: AtomicUsize = AtomicUsize::new(0x1000);
        let number = NEXT.fetch_add(1, Ordering::Relaxed);
        self.live().insert(number, (value.expose_provenance(), is_owned));
        std::ptr::without_provenance_mut(number)
    }

    pub fn insert(&self, value: T) -> *mut Handle {
        self.enter(Box::into_raw(Box::new(value)), true)
    }

    /// Gives `call` a handle that is good until it returns, and that it cannot destroy.
    pub fn lend(&self, value: &mut T, call: impl FnOnce(*mut Handle)) {
        let handle = self.enter(value, false);
        call(handle);
        self.live().remove(&handle.addr());
    }

    /// No other thread may use or destroy the handle meanwhile.
    pub unsafe fn get<'a>(&self, handle: *mut Handle) -> Result<&'a mut T> {
        required((!handle.is_null()).then_some(()), self.what)?;
        let stale = || Failure(MaddingStatus::BadInput, format!("`{}` has been destroyed, or is no handle", self.what));
        let (address, _) = self.live().get(&handle.addr()).copied().ok_or_else(stale)?;
        Ok(unsafe { &mut *std::ptr::with_exposed_provenance_mut(address) })
    }

    /// Does nothing unless the handle is live and owns its value. No other thread may use the handle meanwhile.
    pub unsafe fn destroy(&self, handle: *mut Handle) {
        let owned = self.live().extract_if(handle.addr()..=handle.addr(), |_, &mut (_, is_owned)| is_owned).next();
        if let Some((_, (address, _))) = owned {
            drop(unsafe { Box::<T>::from_raw(std::ptr::with_exposed_provenance_mut(address)) });
        }
    }
}
