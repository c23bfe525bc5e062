//! Talks to one agent, and asks for its last decision.

use std::{ffi::c_char, ptr::null};

use madding::Speech;

use crate::{MaddingSimulation, MaddingStatus, give, kept::keep, with};

#[repr(C)]
pub struct MaddingAnswer {
    pub words: *const c_char,
    /// For `madding_answer`.
    pub number: u32,
}

/// What an agent says in a dialogue, and the answers that are on offer.
#[repr(C)]
pub struct MaddingSpeech {
    /// As "DIALOGUE.NODE". It and `words` are null if the dialogue is over.
    pub node: *const c_char,
    pub words: *const c_char,
    pub answers: *const MaddingAnswer,
    pub answer_count: usize,
}

impl MaddingSpeech {
    fn of(speech: Option<Speech>) -> Self {
        let Some(Speech { node, words, answers, .. }) = speech else {
            return Self { node: null(), words: null(), answers: null(), answer_count: 0 };
        };
        keep(|kept| {
            let items = answers
                .iter()
                .map(|(number, words)| MaddingAnswer { words: kept.text(words), number: *number })
                .collect();
            Self {
                node: kept.text(&node),
                words: kept.text(&words),
                answers: kept.items(items),
                answer_count: answers.len(),
            }
        })
    }
}

/// Begins the dialogue of an agent's group. The result is kept for you.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_talk(
    simulation: *mut MaddingSimulation,
    agent: u32,
    out: *mut MaddingSpeech,
) -> MaddingStatus {
    unsafe { with(simulation, |simulation| give(out, || Ok(MaddingSpeech::of(simulation.talk(agent)?)))) }
}

/// Gives an agent one of the answers that are on offer, and writes its reply. The result is kept for you.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_answer(
    simulation: *mut MaddingSimulation,
    agent: u32,
    number: u32,
    out: *mut MaddingSpeech,
) -> MaddingStatus {
    unsafe { with(simulation, |simulation| give(out, || Ok(MaddingSpeech::of(simulation.answer(agent, number)?)))) }
}

/// An action with one target, as an agent weighed it.
#[repr(C)]
pub struct MaddingAlternative {
    pub action: *const c_char,
    /// In words, or null if it has none.
    pub target: *const c_char,
    /// Why the agent could not take it, or null if it could.
    pub why_not: *const c_char,
    /// NaN if it was ruled out before it was scored.
    pub score: f32,
    /// 1 if it won.
    pub is_chosen: u32,
}

#[repr(C)]
pub struct MaddingDecision {
    /// In seconds. NaN if no decision has been recorded.
    pub time: f64,
    pub alternatives: *const MaddingAlternative,
    pub count: usize,
}

/// An agent's last decision. The result is kept for you.
///
/// Decisions are recorded only for the eight agents that were last asked about. So the first call for an agent starts
/// the recording, and there is no decision until the agent has next decided.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn madding_last_decision(
    simulation: *mut MaddingSimulation,
    agent: u32,
    out: *mut MaddingDecision,
) -> MaddingStatus {
    let convert = |decision: madding::Decision| {
        keep(|kept| {
            let items = Vec::from_iter(decision.alternatives.iter().map(|it| MaddingAlternative {
                action: kept.text(&it.action),
                target: it.target.as_ref().map_or(null(), |text| kept.text(text)),
                why_not: it.why_not.as_ref().map_or(null(), |text| kept.text(text)),
                score: it.score.unwrap_or(f32::NAN),
                is_chosen: it.is_chosen.into(),
            }));
            MaddingDecision { time: decision.time, count: items.len(), alternatives: kept.items(items) }
        })
    };
    let none = MaddingDecision { time: f64::NAN, alternatives: null(), count: 0 };
    unsafe { with(simulation, |simulation| give(out, || Ok(simulation.last_decision(agent)?.map_or(none, convert)))) }
}
