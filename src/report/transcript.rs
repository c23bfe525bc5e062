//! `transcript.csv`: what chosen agents say, in the order that they say it.

use std::path::Path;

use super::{Draft, Recorder, Sitters};
use crate::{
    error::Result,
    scenario::{Decider, Remark, Scenario},
    sim::Simulation,
};

pub(crate) struct Transcript {
    draft: Draft,
    sitters: Sitters,
    /// Remarks up to this tick are written.
    written: u32,
}

impl Transcript {
    pub fn begin(path: &Path, ids: Vec<u32>) -> Result<Self> {
        let mut draft = Draft::begin(path)?;
        draft.add(|out| writeln!(out, "time,id,group,decision,option,reason,words"))?;
        Ok(Self { draft, sitters: Sitters::new(ids), written: 0 })
    }

    /// Whom it is of unless the user says: the first few who have something to decide, actors first.
    pub fn usual_ids(scenario: &Scenario) -> Vec<u32> {
        const MOST: usize = 32;
        let mut groups =
            Vec::from_iter(scenario.first_ids().filter(|(_, group)| group.decider == Decider::Temperament));
        groups.sort_by_key(|(_, group)| !group.is_actor);
        groups.into_iter().flat_map(|(first, group)| first..first + group.count).take(MOST).collect()
    }
}

impl Recorder for Transcript {
    fn catch_up(&mut self, simulation: &Simulation) -> Result<u32> {
        let (scenario, sitting) = (&simulation.scenario, self.sitters.read(simulation)?);
        let remarks =
            sitting.iter().filter_map(|(id, dossier)| Some((Remark::of(scenario, &dossier.mind)?, id, &dossier.mind)));
        let mut remarks = Vec::from_iter(remarks.filter(|remark| remark.0.at > self.written));
        remarks.sort_by_key(|remark| remark.0.at);
        for (remark, id, mind) in remarks {
            let group = &scenario.groups[scenario.columns.named("group").bits(mind) as usize].name;
            let [decision, option, reason] = remark.gist(scenario);
            let row = (scenario.seconds_in(remark.at), id, group, decision, option, reason, remark.words(scenario));
            self.draft.add(|out| {
                let mut writer = csv::Writer::from_writer(out);
                writer.serialize(row)?;
                writer.flush()
            })?;
            self.written = remark.at;
        }
        Ok(Sitters::next_tick(simulation))
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.draft.finish()
    }
}
