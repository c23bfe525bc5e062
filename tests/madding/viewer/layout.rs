//! Small windows, shortcuts and waits.
