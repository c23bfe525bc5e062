//! `faces.csv`: chosen agents' faces over time, as ARKit's blendshapes.

use std::path::Path;

use super::{Recorder, Tracked};
use crate::{
    columns::Feeling,
    error::Result,
    face,
    files::Draft,
    sim::{Simulation, probe::Expression},
};

fn blendshapes(expression: &Expression) -> impl Iterator<Item = f32> {
    let poles = Feeling::from(expression.bright).into_iter().zip(Feeling::from(expression.dark));
    let shares = Vec::from_iter(poles.flat_map(<[f32; 2]>::from).chain(expression.moods));
    let weight =
        move |name| face::amounts(name).iter().zip(&shares).fold(0.0, |sum, (amount, share)| sum + share * amount);
    face::blendshapes().map(move |name| weight(name).min(1.0))
}

pub(crate) struct Faces {
    draft: Draft,
    tracked: Tracked,
}

impl Faces {
    pub fn begin(path: &Path, ids: Vec<u32>) -> Result<Self> {
        let mut draft = Draft::begin(path)?;
        draft.add(|out| writeln!(out, "time,id,{}", Vec::from_iter(face::blendshapes()).join(",")))?;
        Ok(Self { draft, tracked: Tracked::new(ids) })
    }
}

impl Recorder for Faces {
    fn catch_up(&mut self, simulation: &mut Simulation) -> Result<u32> {
        let time = simulation.scenario.seconds_in(simulation.ticks);
        for (id, dossier) in self.tracked.read(simulation)?.iter().filter(|(_, dossier)| dossier.body.is_some()) {
            let weights = String::from_iter(blendshapes(&dossier.expression).map(|weight| format!(",{weight:.3}")));
            self.draft.add(|out| writeln!(out, "{time},{id}{weights}"))?;
        }
        Ok(Tracked::next_tick(simulation))
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.draft.finish()
    }
}
