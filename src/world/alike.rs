//! Deduplicates things by a key, their "look", so that work is done once for each distinct key.

use std::{collections::HashMap, hash::Hash};

use rayon::prelude::*;

pub(crate) struct Alike {
    /// For each distinct key, the index of the first thing that has it: its model.
    pub models: Vec<usize>,
    /// For each thing, its model's index in `models`.
    pub model_of: Vec<usize>,
}

impl Alike {
    pub fn new<T: Sync, L: Eq + Hash + Send>(things: &[T], look: impl Fn(&T) -> L + Sync) -> Self {
        let looks: Vec<L> = things.par_iter().map(&look).collect();
        let (mut known, mut models) = (HashMap::new(), Vec::new());
        let model = |(index, look)| {
            *known.entry(look).or_insert_with(|| {
                models.push(index);
                models.len() - 1
            })
        };
        let model_of = looks.into_iter().enumerate().map(model).collect();
        Self { models, model_of }
    }
}
