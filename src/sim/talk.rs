//! A program's side of a dialogue with an agent.

use super::Simulation;
use crate::{
    error::{Error, Result},
    scenario::{BEGIN, layers::dialogue::Exchange},
};

/// What an agent says in a dialogue, and how it can be answered.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Speech {
    /// The node, as `DIALOGUE.NODE`.
    pub node: String,
    /// The agent's line.
    pub words: String,
    /// The number and the words of each answer that is on offer. With none, this line ends the dialogue.
    pub answers: Vec<(u32, String)>,
}

impl Simulation {
    /// Begins the dialogue of an agent's group, and gives what the agent says. It waits for the GPU.
    ///
    /// It gives None if the conditions of the dialogue leave the agent nothing to say.
    pub fn talk(&mut self, agent: u32) -> Result<Option<Speech>> {
        let group = self.groups_of_present(&[agent])?[0];
        if self.scenario.opening_of(group).is_none() {
            let group = &self.scenario.groups[group].name;
            return Err(Error::input(format!("agent {agent} is of `{group}`, who have no dialogue"))
                .help(format!("add `[dialogues.NAME]` with `groups = \"{group}\"`")));
        }
        self.exchange(agent, BEGIN)
    }

    /// Gives an agent one of the answers of its last [`Speech`], and gives its reply. None if that ends the dialogue.
    pub fn answer(&mut self, agent: u32, number: u32) -> Result<Option<Speech>> {
        self.groups_of_present(&[agent])?;
        let Some(Speech { answers, .. }) = self.speech(agent)? else {
            return Err(Error::input(format!("agent {agent} is not in a dialogue")).help("begin one with `talk`"));
        };
        if answers.iter().all(|answer| answer.0 != number) {
            let error = Error::input(format!("agent {agent} cannot be given answer {number}"));
            let numbers = Vec::from_iter(answers.iter().map(|answer| answer.0.to_string())).join(", ");
            return Err(error.help(if answers.is_empty() {
                "it has said its last line".to_owned()
            } else {
                format!("use one of: {numbers}")
            }));
        }
        self.exchange(agent, number)
    }

    fn exchange(&mut self, agent: u32, answer: u32) -> Result<Option<Speech>> {
        let per_copy = self.scenario.agents_per_copy();
        self.set_one(agent / per_copy, agent % per_copy, self.scenario.columns.index_of("answer"), answer.into())?;
        self.speech(agent)
    }

    fn speech(&self, agent: u32) -> Result<Option<Speech>> {
        let fours = Vec::from_iter(self.plan.storage.fours(self.plan.rows, agent as usize));
        let mind: Vec<u32> = self.gpu.fetch(16 * fours.len() as u64, |encoder, staging| {
            for (to, &(buffer, word)) in (0..).step_by(16).zip(&fours) {
                encoder.copy_buffer_to_buffer(&self.state[buffer], 4 * word as u64, staging, to, 16);
            }
        })?;
        Ok(Exchange::of(&self.scenario, &mind).and_then(|exchange| {
            let answers = exchange.answers().map(|(number, words)| (number, words.to_owned())).collect();
            exchange.said.map(|(turn, words)| Speech { node: turn.name.clone(), words: words.to_owned(), answers })
        }))
    }
}
