//! Where a scenario's text comes from: the document, the declaration of its keys, overrides, built-ins and tables.

pub(super) mod built_in;
pub(super) mod document;
pub(super) mod keys;
pub(super) mod overrides;
pub(crate) mod sheet;
