//! Neighbourhoods from OpenStreetMap.
