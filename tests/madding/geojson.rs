//! Plans from GIS.
