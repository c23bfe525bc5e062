//! Large values, large coordinates and long runs.
