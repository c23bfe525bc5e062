//! Narrow passages, slivers and sealed floor.
