//! Brings the parts of an older snapshot into the form that this version reads.

use super::{Snapshot, damaged};
use crate::{
    columns::{EXTREME, sign_of},
    error::Result,
    scenario::{
        Scenario,
        layers::episodes::{FULL_INTENSITY, LATCHED, latches_emotions},
    },
};

impl Snapshot {
    /// In an older snapshot, a world variable has no top word. Its total fits in the others, so that word is 0.
    pub(super) fn add_top_words(&mut self, saved: &Scenario) -> Result<()> {
        for name in saved.world_variable_names() {
            let part = format!("variable_top/{name}");
            if self.archive.get(&part)?.is_none() {
                self.archive.put(part, &vec![0; size_of::<u32>() * saved.copies as usize]);
            }
        }
        Ok(())
    }

    /// An older snapshot may hold intensities beside the emotions that they now are. Each pair of emotions keeps
    /// whichever is strongest. Returns a note if that changes any emotion.
    pub(super) fn merge_intensities(&mut self, saved: &Scenario) -> Result<Option<String>> {
        let mut has_changed = false;
        for (n, emotion) in LATCHED.into_iter().enumerate().filter(|_| latches_emotions(saved)) {
            let Some(intensities) = self.archive.take(&format!("mind/intensity_{n}"))? else { continue };
            let part = format!("mind/emotion_{}", emotion / 2);
            let mut pairs = self.archive.require(&part)?;
            if pairs.len() != intensities.len() {
                return Err(damaged("its emotions and its intensities are for different numbers of agents"));
            }
            for (pair, intensity) in pairs.as_chunks_mut().0.iter_mut().zip(intensities.as_chunks().0) {
                let strength = (f32::from_le_bytes(*intensity) / FULL_INTENSITY).min(EXTREME);
                if strength > f32::from_le_bytes(*pair).abs() {
                    (*pair, has_changed) = ((sign_of(emotion) * strength).to_le_bytes(), true);
                }
            }
            self.archive.put(part, &pairs);
        }
        Ok(has_changed
            .then(|| "the snapshot holds intensities apart from emotions; each agent keeps the stronger".to_owned()))
    }
}
