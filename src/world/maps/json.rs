//! Parses the JSON of level editors.

use std::sync::Arc;

use serde::de::DeserializeOwned;

use crate::error::{Error, Result, Source, shorten};

/// `damaged` makes the error from the parser's reason. It is given the place in the source.
pub(super) fn parse<T: DeserializeOwned>(source: &Arc<Source>, damaged: fn(String) -> Error) -> Result<T> {
    serde_json::from_str(&source.text).map_err(|error| {
        let lines = source.text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let at = (lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1)).min(source.text.len());
        damaged(shorten(error.to_string().split(" at line ").next().unwrap_or_default())).at(&source.site(at..at))
    })
}
