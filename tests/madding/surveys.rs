//! Columns, items and summary rows of surveys.
