//! Compiles a scenario's formulas into the functions that the mind's passes call.
//!
//! Each function picks its action or event by a binary tree of `if`s, whose leaves are pure arithmetic on
//! values already loaded. Only numbers and indices reach the source; no text of the scenario does.

use crate::{
    formula::{Emitted, Emitter, literal},
    scenario::{Action, Effect, Formula, Input, Scenario},
};

/// For `decide`.
pub(super) fn offers(scenario: &Scenario) -> String {
    Compiler::new(scenario).function("action_offer", "Offer()", &scenario.actions, |compiler, action| {
        let [when, score, seconds] =
            [&action.when, &action.score, &action.seconds].map(|formula| compiler.emit(formula));
        let factors = compiler.factors(Some(action));
        // What an action that is not on offer would score is no fault of its formulas.
        let later = compiler.emitter.any([&*score.fault, &seconds.fault, &factors.fault]);
        let fault = format!("{} | ({} & {later})", when.fault, when.value);
        format!("result = Offer({}, {}, {}, {}, {fault});", when.value, score.value, seconds.value, factors.value)
    })
}

/// For `finish`.
pub(super) fn completions(scenario: &Scenario) -> String {
    let mut compiler = Compiler::new(scenario);
    let is_over = compiler.function("action_is_over", "Verdict()", &scenario.actions, |compiler, action| {
        let until = compiler.emit(&action.until);
        format!("result = Verdict({}, {});", until.value, until.fault)
    });
    is_over
        + &compiler.function("action_outcome", UNCHANGED, &scenario.actions, |compiler, action| {
            compiler.outcome(&action.effects, Some(action))
        })
}

/// For `feel`.
pub(super) fn feelings(scenario: &Scenario) -> String {
    let mut rates = String::new();
    for (index, group) in scenario.groups.iter().enumerate() {
        for &(column, rate) in &group.rates {
            let (field, rate) = (&scenario.columns[column].field, literal(rate));
            rates += &format!("later.{field} += select(0f, {rate} * seconds, mind.group == {index}u);\n");
        }
    }
    format!(
        "fn with_rates(mind: Mind, seconds: f32) -> Mind {{\nvar later = mind;\n{rates}return within_ranges(later);\n}}\n"
    ) + &Compiler::new(scenario).function("event_outcome", UNCHANGED, &scenario.events, |compiler, event| {
        compiler.outcome(&event.effects, None)
    })
}

/// For a formula that is not the scenario's own, such as a heatmap's.
pub(crate) fn typed_formula(scenario: &Scenario, formula: &Formula) -> String {
    Compiler::new(scenario).function("typed_formula", "f32()", &[formula], |compiler, formula| {
        format!("result = {};", compiler.emit(formula).value)
    })
}

const UNCHANGED: &str = "Outcome(me.mind, vec2f(), false)";

struct Compiler<'a> {
    scenario: &'a Scenario,
    emitter: Emitter,
}

impl<'a> Compiler<'a> {
    fn new(scenario: &'a Scenario) -> Self {
        Self { scenario, emitter: Emitter::default() }
    }

    /// A function whose `result` starts as `initial`, and is then set by the statements that `case` gives.
    fn function<T>(
        &mut self,
        name: &str,
        initial: &str,
        items: &[T],
        case: impl Fn(&mut Self, &T) -> String,
    ) -> String {
        let leaf = |item| {
            let last = case(self, item);
            self.emitter.take() + &last
        };
        let cases: Vec<String> = items.iter().map(leaf).collect();
        let kind = initial.split('(').next().unwrap_or_default();
        format!(
            "fn {name}(which: u32, me: Agent, it: Subject, key: u32) -> {kind} {{\nvar result = {initial};\n{}\nreturn result;\n}}\n",
            pick(&cases, 0)
        )
    }

    fn emit(&mut self, formula: &Formula) -> Emitted {
        let field = |column: usize| &self.scenario.columns[column].field;
        self.emitter.emit(formula, &|input| match *input {
            Input::Own(column) => format!("me.mind.{}", field(column)),
            Input::Other(column) => format!("it.other.{}", field(column)),
            Input::Parameter(n) => format!("me.parameters.parameter_{n}"),
            Input::Time => "now()".into(),
            Input::X => "(me.position.x + config.origin.x)".into(),
            Input::Y => "(me.position.y + config.origin.y)".into(),
            Input::Speed => "me.mind.free_speed".into(),
            Input::DesiredEnergy => "desired_energy(me.mind)".into(),
            Input::Nearby => "me.nearby".into(),
            Input::Distance => "it.distance".into(),
            Input::Perception => "it.perception".into(),
            Input::Known => "it.known".into(),
            Input::OtherBusy => "is_busy(me, it)".into(),
            Input::OtherSeeksMe => "seeks_me(me, it)".into(),
        })
    }

    fn factors(&mut self, action: Option<&Action>) -> Emitted {
        let factors: Vec<Emitted> =
            action.iter().flat_map(|action| action.factors.iter().flatten()).map(|factor| self.emit(factor)).collect();
        let values: Vec<&str> = factors.iter().map(|factor| factor.value.as_str()).collect();
        Emitted {
            value: format!("vec2f({})", values.join(", ")),
            fault: self.emitter.any(factors.iter().map(|factor| &*factor.fault)),
        }
    }

    /// Every formula reads the mind as it was, so the order of effects is no matter.
    fn outcome(&mut self, effects: &[Effect], action: Option<&Action>) -> String {
        let factors = self.factors(action);
        let mut faults = vec![factors.fault];
        let mut statements = format!("result.factors = {};\n", factors.value);
        for effect in effects {
            let Emitted { value, fault } = self.emit(&effect.formula);
            let operator = if effect.adds { "+=" } else { "=" };
            statements += &format!("result.mind.{} {operator} {value};\n", self.scenario.columns[effect.column].field);
            faults.push(fault);
        }
        statements + &format!("result.fault = {};", self.emitter.any(faults.iter().map(String::as_str)))
    }
}

/// Runs the case numbered `which`, where these cases count from `first`.
fn pick(cases: &[String], first: usize) -> String {
    if cases.len() <= 1 {
        return cases.concat();
    }
    let (low, high) = cases.split_at(cases.len() / 2);
    let middle = first + low.len();
    format!("if which < {middle}u {{\n{}\n}} else {{\n{}\n}}", pick(low, first), pick(high, middle))
}
