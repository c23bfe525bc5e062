//! Generates the WGSL with which `shaders/probes/weigh_terms.wgsl` finds the value of each term of a decision.

use super::{compiler::Compiler, source::formula_imports};
use crate::{
    formula::Emitted,
    interop::constants,
    scenario::{Input, Scenario, Working},
};

/// The most terms that one action has, and at least 1.
pub(crate) fn most_terms(workings: &[Vec<Working>]) -> usize {
    workings.iter().flatten().map(|it| it.first + it.terms.len()).fold(1, usize::max)
}

/// The function `action_term`. It gives the term that `wanted_term` numbers, and 1 if that is undefined. One that wrote
/// out all the terms would have a store for each, which a software adapter is slow to compile.
pub(crate) fn action_terms(scenario: &Scenario, workings: &[Vec<Working>]) -> String {
    let function = Compiler::new(scenario).function("action_term", "vec2f()", workings, |compiler, workings| {
        let mut statements = String::new();
        for Working { formula, terms, first, .. } in workings.iter().filter(|it| !it.terms.is_empty()) {
            let mut emitter = std::mem::take(&mut compiler.emitter);
            let steps = emitter.emit_steps(formula, &|&input| compiler.input(input));
            compiler.emitter = emitter;
            for (n, term) in (*first..).zip(terms) {
                let Emitted { value, fault } = &steps[term.step];
                statements +=
                    &format!("result = select(result, vec2f(f32({value}), f32({fault})), wanted_term == {n}u);\n");
            }
        }
        statements
    });
    let reads_route = workings.iter().flatten().flat_map(|it| it.formula.inputs()).any(|&it| it == Input::Route);
    formula_imports()
        + "// Imports: perception/crowds\n"
        + &constants![MOST_TERMS = most_terms(workings), TERMS_READ_ROUTE = reads_route]
        + &function
}
