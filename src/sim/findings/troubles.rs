//! What each agent has recorded of being held up or cut off, as `shaders/stats/symptoms.wgsl` keeps it.

use std::{f32::consts::TAU, ops::Range};

use glam::{UVec2, Vec2};

use crate::{
    error::Result,
    layout::{constants::*, counters::of_action, records::Symptoms},
    scenario::Scenario,
    sim::{Simulation, tallies::RawExample},
};

/// One spell in which an agent was held up or crushed. Positions are on the map, and times are in seconds.
#[derive(Clone, Copy, Debug)]
pub(super) struct HoldUp {
    /// The agent's index across all copies.
    pub index: u32,
    pub start: Vec2,
    pub end: Vec2,
    /// The direction of its route at the end.
    pub heading: Vec2,
    pub tick: u32,
    pub time: f64,
    /// Of the longest time that the agent was held up there. It is 0 for one that was crushed where it stood.
    pub wait: f64,
    /// How often the agent was held up there.
    pub times: u32,
    pub action: usize,
    pub was_stuck: bool,
    pub was_crushed: bool,
    pub outcome: Outcome,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Outcome {
    Passed,
    /// The agent stopped, or turned to something else.
    Turned,
    Waiting,
}

impl HoldUp {
    pub fn example(&self) -> RawExample {
        RawExample { tick: self.tick, index: self.index, position: Some(self.end) }
    }
}

/// An agent that found no route to a destination, which has not opened since.
#[derive(Clone, Copy, Debug)]
pub(super) struct CutOff {
    pub example: RawExample,
    pub action: usize,
    /// Bit `n % 8` is set if the agent had found door `n` shut.
    pub doors: u8,
}

#[derive(Default)]
pub(super) struct Troubles {
    pub hold_ups: Vec<HoldUp>,
    pub cut_off: Vec<CutOff>,
}

impl Simulation {
    /// How many agents have ever been stuck, and how many crushed, whether or not that is a finding.
    pub(crate) fn ever_stuck_and_crushed(&self) -> Result<[u64; 2]> {
        let tallies = self.tallies()?;
        let stuck = (0..self.scenario.actions.len()).map(|action| tallies.count(of_action(action, STUCK))).sum();
        Ok([stuck, tallies.count(CRUSHED)])
    }
}

impl Troubles {
    /// `words` are the symptoms of these agents at this tick, in `each` bytes an agent.
    pub fn of(scenario: &Scenario, ticks: u32, agents: Range<u32>, words: &[u32], each: usize) -> Self {
        let all = words.chunks(each / 4).map(|words| {
            let mut whole = Symptoms::default();
            bytemuck::bytes_of_mut(&mut whole)[..each].copy_from_slice(bytemuck::cast_slice(words));
            whole
        });
        let check_ticks = scenario.rounds_in(DIAGNOSED_EVERY) * scenario.think_ticks;
        let size = scenario.world.size();
        let point = |word: u32| UVec2::new(word & 0xffff, word >> 16).as_vec2() / f32::from(u16::MAX) * size;
        // A fork may have taken actions away.
        let action = |word: u32| ((word & HOLD_ACTION) as usize).min(scenario.actions.len().saturating_sub(1));
        let mut troubles = Self::default();
        for (index, symptoms) in agents.zip(all) {
            for (n, [start, end, tick, notes]) in symptoms.hold_ups.into_iter().enumerate() {
                let checks = notes >> HOLD_CHECKS_SHIFT;
                if checks < HOLD_LEAST_CHECKS && notes & (HOLD_STUCK | HOLD_CRUSHED) == 0 {
                    continue;
                }
                let outcome = match n {
                    0 if notes & HOLD_OVER == 0 && ticks.saturating_sub(tick) <= 2 * check_ticks => Outcome::Waiting,
                    _ if notes & HOLD_TURNED != 0 || checks == 0 => Outcome::Turned,
                    _ => Outcome::Passed,
                };
                let turns = ((notes >> HOLD_HEADING_SHIFT) % HOLD_HEADINGS) as f32 / HOLD_HEADINGS as f32;
                troubles.hold_ups.push(HoldUp {
                    index,
                    start: point(start),
                    end: point(end),
                    heading: Vec2::from_angle(TAU * turns),
                    tick,
                    time: scenario.seconds_in(tick),
                    wait: scenario.seconds_in(checks * check_ticks),
                    times: 1 + ((notes & HOLD_REPEATS) >> HOLD_REPEATS_SHIFT),
                    action: action(notes),
                    was_stuck: notes & HOLD_STUCK != 0,
                    was_crushed: notes & HOLD_CRUSHED != 0,
                    outcome,
                });
            }
            if symptoms.barred != 0 {
                let tick = scenario.ticks_in((symptoms.barred >> 16).into()).clamp(1, ticks);
                troubles.cut_off.push(CutOff {
                    example: RawExample { tick, index, position: Some(point(symptoms.barred_at)) },
                    action: action(symptoms.barred),
                    doors: (symptoms.barred >> 8) as u8,
                });
            }
        }
        troubles
    }
}
