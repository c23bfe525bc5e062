//! Forks side by side, the plots, and recording.
