//! LDtk's projects and levels.

use super::{Level, Walls};
use crate::error::{Error, Result, Source};

/// Whether this JSON is LDtk's.
pub(super) fn is_one(start: &[u8]) -> bool {
    start[..start.len().min(256)].windows(4).any(|word| word == b"LDtk")
}

pub(super) fn read(_: &Source, _: f64, _: &Walls) -> Result<Level> {
    Err(Error::input("it is an LDtk file, which madding does not read"))
}
