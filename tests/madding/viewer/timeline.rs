//! The timeline, events and findings.
