//! Plans from CAD.
