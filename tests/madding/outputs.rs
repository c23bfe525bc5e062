//! Nothing that a command writes costs the user anything.
