//! Editing a level and its rules in the viewer.
