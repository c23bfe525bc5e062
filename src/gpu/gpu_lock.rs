//! Shares a machine's GPUs among the processes that run a sweep, one simulation at a time on each.

use std::{
    fs::{File, TryLockError},
    time::Duration,
};

use super::{Device, Gpu, adapter, instance};
use crate::{error::Result, files::cannot_write};

/// Exclusive use of a GPU. It is an OS file lock, so a process that dies releases it.
pub struct GpuLock {
    /// A device opened on the locked GPU.
    pub device: Device,
    _lock: File,
}

impl GpuLock {
    /// Waits to lock the adapter that `name` chooses, or any of the same model. None if `goes_on` returns false first.
    pub fn take(name: Option<&str>, goes_on: &mut dyn FnMut() -> bool) -> Result<Option<Self>> {
        let instance = instance();
        let model = adapter::choose(&instance, name, None)?.get_info();
        let mut alike = adapter::find_all(&instance);
        alike.retain(|it| (it.get_info().name, it.get_info().backend) == (model.name.clone(), model.backend));
        while goes_on() {
            for (n, adapter) in alike.iter().enumerate() {
                // Processes may list GPUs in different orders, but agree on their PCI bus ids.
                let place = Some(adapter.get_info().device_pci_bus_id).filter(|bus| !bus.is_empty());
                let place = place.map_or(n.to_string(), |bus| bus.replace(':', "-"));
                let path = std::env::temp_dir()
                    .join(format!("madding-gpu-{:x}-{:x}-{place}.lock", model.vendor, model.device));
                // Try read-only first, since another user may own the file.
                let lock = File::open(&path).or_else(|_| File::options().append(true).create(true).open(&path));
                let lock = lock.map_err(|error| cannot_write(&path, &error))?;
                if !matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
                    return Ok(Some(Self { device: Device(Gpu::on(adapter, None)?), _lock: lock }));
                }
            }
            std::thread::sleep(Duration::from_millis(50));
        }
        Ok(None)
    }
}
