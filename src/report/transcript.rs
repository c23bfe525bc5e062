//! `transcript.csv`: what chosen agents say, in the order that they say it.

use std::path::Path;

use super::{Recorder, Tracked, as_text};
use crate::{
    error::Result,
    files::Draft,
    scenario::{
        Decider, Scenario,
        layers::{dialogue::Exchange, temperament::Remark},
    },
    sim::Simulation,
};

pub(crate) struct Transcript {
    draft: Draft,
    tracked: Tracked,
    /// Remarks up to this tick have been written.
    written: u32,
}

impl Transcript {
    pub fn begin(path: &Path, ids: Vec<u32>, start: u32) -> Result<Self> {
        let mut draft = Draft::begin(path)?;
        draft.add(|out| writeln!(out, "time,id,group,decision,option,reason,words"))?;
        Ok(Self { draft, tracked: Tracked::new(ids), written: start })
    }

    /// The default agents to transcribe: the first few that have the `temperament` decider or a dialogue, actors first.
    pub fn usual_ids(scenario: &Scenario) -> Vec<u32> {
        const MOST: usize = 32;
        let speaks = |n: usize| scenario.groups[n].decides_by(Decider::Temperament) || scenario.opening_of(n).is_some();
        let mut groups =
            Vec::from_iter(scenario.first_ids().enumerate().filter_map(|(n, group)| speaks(n).then_some(group)));
        groups.sort_by_key(|(_, group)| !group.is_actor);
        groups.into_iter().flat_map(|(first, group)| first..first + group.count).take(MOST).collect()
    }
}

impl Recorder for Transcript {
    fn catch_up(&mut self, simulation: &mut Simulation) -> Result<u32> {
        let (scenario, agents) = (&simulation.scenario, self.tracked.read(simulation)?);
        let mut lines = Vec::new();
        for (id, dossier) in &agents {
            let group = &scenario.groups[scenario.columns.named("group").bits(&dossier.mind) as usize].name;
            if let Some(remark) = Remark::of(scenario, &dossier.mind) {
                lines.push((remark.at, id, group, remark.gist(scenario), remark.words(scenario)));
            }
            if let Some(Exchange { at, heard, said, .. }) = Exchange::of(scenario, &dossier.mind) {
                let (node, words) = said.map_or(("", ""), |(turn, words)| (&turn.name, words));
                lines.push((at, id, group, [node, heard.map_or("", |answer| &answer.words), ""], words.to_owned()));
            }
        }
        lines.retain(|line| line.0 > self.written);
        lines.sort_by_key(|line| line.0);
        for (at, id, group, [decision, option, reason], words) in lines {
            let row = (scenario.seconds_in(at), id, [group, decision, option, reason, &words].map(as_text));
            self.draft.add(|out| {
                let mut writer = csv::Writer::from_writer(out);
                writer.serialize(row)?;
                writer.flush()
            })?;
            self.written = at;
        }
        Ok(Tracked::next_tick(simulation))
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.draft.finish()
    }
}
