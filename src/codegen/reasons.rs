//! Compiles an action's conditions so that they also say which clause was false. See `shaders/stats/reasons.wgsl`.

use super::compiler::Compiler;
use crate::{
    formula::{Clause, Emitted},
    scenario::{Action, Formula, Input},
};

impl Compiler<'_> {
    /// Like `emit`. `first` names the reason of the condition's first clause.
    pub fn emit_condition(&mut self, condition: &Formula, clauses: &[Clause], first: &str) -> Emitted {
        let mut emitter = std::mem::take(&mut self.emitter);
        let mut steps = emitter.emit_steps(condition, &|&input| self.input(input));
        self.emitter = emitter;
        let earlier = clauses.iter().rev().skip(1);
        let held = String::from_iter(earlier.map(|it| format!(" + u32({})", steps[condition.step_through(it)].value)));
        let whole = steps.pop().expect("a formula has a step");
        self.note_unless(&whole.value, &format!("{first}{held}"));
        whole
    }

    /// Notes the reason if `holds` is false, and no reason has been noted yet.
    pub fn note_unless(&mut self, holds: &str, reason: &str) {
        if holds != "true" {
            self.emitter.add_statement(&format!("fails_for(!({holds}), {reason});"));
        }
    }

    /// The function that gives the reason why `actions_that_may_start` has ruled an action out. That function reads
    /// only the inputs that are `gated`.
    pub fn gate_reasons(&mut self, gated: impl Fn(&Input) -> bool) -> String {
        self.function("gate_reason", "u32()", &self.scenario.actions, |compiler, action: &Action| {
            let conditions = [
                (Some(&action.when), &action.quotes.when, "REASON_WHEN"),
                (action.needs.as_ref(), &action.quotes.needs, "REASON_NEEDS"),
            ];
            let mut gates = Vec::new();
            for (condition, clauses, first) in conditions {
                for (n, clause) in clauses.iter().enumerate() {
                    let gate = Formula::implied_by(condition.map(|it| it.through(clause)).iter(), &gated);
                    gates.extend(gate.map(|gate| (gate, format!("{first} + {n}u"))));
                }
            }
            // One of them has failed, so the last needs no test.
            let Some((_, last)) = gates.pop() else { return String::new() };
            let reason = gates.iter().rev().fold(last, |later, (gate, reason)| {
                let Emitted { value, fault } = compiler.emit(gate);
                format!("select({reason}, {later}, {value} | {fault})")
            });
            format!("result = {reason};")
        })
    }
}
