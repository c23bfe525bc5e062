//! Compiles a scenario's formulas into the functions that the passes call.

use super::{compiler::Compiler, mind::store_function, source::formula_imports};
use crate::{
    columns::{MOOD, ORDER},
    formula::{Emitted, literal},
    scenario::{
        Action, Effect, Formula, Input, On, Pattern, Scenario, Slot, Target, Who,
        layers::{Formulas, Returns},
    },
};

const UNCHANGED: &str = "Outcome(me.mind, vec2f(), f32(me.id), false, Stimuli(), Stimuli())";

/// The functions by which `decide` finds the actions on offer and scores them.
pub(super) fn offers(scenario: &Scenario) -> String {
    let mut compiler = Compiler::new(scenario);
    compiler.is_told_party = true;
    // An action whose gate fails is ruled out without the work of finding its targets.
    let gates =
        Vec::from_iter(scenario.actions.iter().map(|action| gate(action).filter(|_| action.target != Target::Here)));
    let gates = compiler.bits("actions_that_may_start", &gates) + &compiler.gate_reasons(is_gated);
    gates
        + &compiler.function("action_offer", "Offer()", &scenario.actions, |compiler, action| {
            let when = compiler.emit_condition(&action.when, &action.quotes.when, "REASON_WHEN");
            let [score, seconds] = [&action.score, &action.seconds].map(|formula| compiler.emit(formula));
            let needs = needs(scenario, compiler, action);
            let factors = factors(compiler, action);
            // Faults in the score, the duration and the mood count only if the action is on offer.
            let later = compiler.emitter.any([&*score.fault, &seconds.fault, &factors.fault]);
            let fault = format!("{} | ({} & ({} | ({} & {later})))", when.fault, when.value, needs.fault, needs.value);
            let allowed = format!("{} & {}", when.value, needs.value);
            format!("result = Offer({allowed}, {}, {}, {}, {fault});", score.value, seconds.value, factors.value)
        })
}

/// An action's `needs` and `requires`, and the condition that the partner has the variables and ties that it changes.
fn needs(scenario: &Scenario, compiler: &mut Compiler, action: &Action) -> Emitted {
    let needs = action.needs.clone().unwrap_or(Formula::truth(true));
    let mut needs = compiler.emit_condition(&needs, &action.quotes.needs, "REASON_NEEDS");
    if action.plan.requires.care != 0 {
        let Pattern { care, value } = action.plan.requires;
        needs.value = format!("({} & ((me.mind.facts & {care}u) == {value}u))", needs.value);
        compiler.note_unless(&needs.value, "REASON_REQUIRES");
    }
    let own = needs.value.clone();
    for effect in &action.effects {
        if let Slot::Tie(variable) = effect.slot {
            needs.value =
                format!("({} & {})", needs.value, compiler.input(Input::Tie(scenario.tie_variables[variable].tie)));
        }
    }
    if let Some(partners) = action.partners(scenario) {
        let group = compiler.column(Who::Other, scenario.columns.index_of("group"));
        needs.value = format!("({} & ((({partners}u >> {group}) & 1u) == 1u))", needs.value);
    }
    if needs.value != own {
        compiler.note_unless(&needs.value, "REASON_PARTNER_UNFIT");
    }
    needs
}

fn factors(compiler: &mut Compiler, action: &Action) -> Emitted {
    let factors: Vec<Emitted> = action.factors.iter().flatten().map(|factor| compiler.emit(factor)).collect();
    let values: Vec<&str> = factors.iter().map(|factor| factor.value.as_str()).collect();
    let fault = compiler.emitter.any(factors.iter().map(|factor| &*factor.fault));
    Emitted { value: format!("vec2f({})", values.join(", ")), fault }
}

/// The functions that test an action's `until` and `needs`, for `propose` and `leave`.
pub(super) fn conditions(scenario: &Scenario) -> String {
    let mut compiler = Compiler::new(scenario);
    let is_over = compiler.conditions("action_is_over", &scenario.actions, |action| action.until.clone());
    is_over
        + &compiler.function("action_needs", "Verdict(true, false)", &scenario.actions, |compiler, action| {
            let Emitted { value, fault } = needs(scenario, compiler, action);
            if value == "true" { String::new() } else { format!("result = Verdict({value}, {fault});") }
        })
}

/// The functions by which `commit` completes an action: its consent, its chance and its outcome.
pub(super) fn completions(scenario: &Scenario) -> String {
    let mut compiler = Compiler::new(scenario);
    let consent = compiler.conditions("action_consent", &scenario.actions, |action| action.consent.clone());
    let outcome = compiler.function("action_outcome", UNCHANGED, &scenario.actions, |compiler, action| {
        let factors = factors(compiler, action);
        let about = action.about.as_ref().map(|about| compiler.emit(about));
        let mut statements = format!("result.factors = {};\n", factors.value);
        statements.extend(about.iter().map(|about| format!("result.about = {};\n", about.value)));
        statements + &outcome(compiler, &action.effects, [factors].into_iter().chain(about))
    });
    let changed = changed_columns(scenario, scenario.actions.iter().flat_map(|action| &action.effects));
    let chance = compiler.function("action_chance", "Checked(1f, false)", &scenario.actions, |compiler, action| {
        action.chance.as_ref().map(|chance| checked(compiler, chance)).unwrap_or_default()
    });
    consent + &chance + &outcome + &store_function("store_completed", &scenario.columns, changed)
}

/// The agent's own columns that these effects change, and its mood.
fn changed_columns<'a>(scenario: &Scenario, effects: impl Iterator<Item = &'a Effect>) -> Vec<usize> {
    let own = |field| scenario.columns.index_of(field)..scenario.columns.index_of(field) + 1;
    let of_effect = |effect: &Effect| match effect.slot {
        Slot::Column(Who::Me, column) => column..column + 1,
        Slot::Tie(variable) => scenario.columns_of_tie_variable(variable),
        Slot::Order(Who::Me, _) => own(ORDER.name),
        Slot::Goal(Who::Me, _) => own("assigned"),
        Slot::Answer => own("answer"),
        _ => 0..0,
    };
    effects.flat_map(of_effect).chain(MOOD.map(|axis| scenario.columns.index_of(axis))).collect()
}

fn outcome(compiler: &mut Compiler, effects: &[Effect], others: impl IntoIterator<Item = Emitted>) -> String {
    let (statements, mut faults) = compiler.effects(effects);
    faults.extend(others.into_iter().map(|other| other.fault));
    statements + &format!("result.fault = {};", compiler.emitter.any(faults.iter().map(String::as_str)))
}

/// `event_holds` and `event_outcome`, which do nothing for the events that are not wanted.
fn events(scenario: &Scenario, wanted: fn(On) -> bool) -> String {
    let mut compiler = Compiler::new(scenario);
    let holds = compiler
        .conditions("event_holds", &scenario.events, |event| wanted(event.scene.on).then(|| event.when.clone()));
    holds
        + &compiler.function("event_outcome", UNCHANGED, &scenario.events, |compiler, event| {
            if !wanted(event.scene.on) {
                return String::new();
            }
            let about = event.about.as_ref().map(|about| compiler.emit(about));
            String::from_iter(about.iter().map(|about| format!("result.about = {};\n", about.value)))
                + &outcome(compiler, &event.effects, about)
        })
}

/// The functions that apply rates and events to agents, for `apply_events`.
pub(super) fn agent_events(scenario: &Scenario) -> String {
    let (mut changed, mut statements) =
        (changed_columns(scenario, scenario.events.iter().flat_map(|event| &event.effects)), String::new());
    let mut change = |column: usize, statement: &dyn Fn(&str) -> String| {
        changed.push(column);
        statements += &statement(&scenario.columns[column].field);
    };
    let stepped =
        |field: &str, rate| format!("after_step(mind.{field}, {} * seconds, clock.tick / THINK_TICKS)", literal(rate));
    for (index, group) in scenario.groups.iter().enumerate() {
        for &(column, rate) in &group.rates {
            change(column, &|field| {
                format!("later.{field} = select(later.{field}, {}, mind.group == {index}u);\n", stepped(field, rate))
            });
        }
    }
    for (index, variable) in scenario.tie_variables.iter().enumerate().filter(|variable| variable.1.course.rate != 0.0)
    {
        for column in scenario.columns_of_tie_variable(index) {
            change(column, &|field| format!("later.{field} = {};\n", stepped(field, variable.course.rate)));
        }
    }
    for (signal, lasts) in scenario.signals.iter().filter_map(|signal| Some((signal, literal(signal.lasts?)))) {
        let time = &scenario.columns[signal.column + 1].field;
        change(signal.column, &|field| {
            format!("later.{field} = select(mind.{field}, NOBODY, now() - mind.{time} > {lasts});\n")
        });
    }
    changed
        .extend(scenario.events.iter().any(|event| event.flag.is_some()).then(|| scenario.columns.index_of("flags")));
    format!(
        "fn with_rates(mind: Mind, seconds: f32) -> Mind {{\nvar later = mind;\n{statements}return within_ranges(later);\n}}\n"
    ) + &events(scenario, |on| on == On::Agents)
        + &store_function("store_after_events", &scenario.columns, changed)
}

/// The functions that apply rates and events to spots and to the world, for `update_spots` and `update_world`.
pub(super) fn world_events(scenario: &Scenario) -> String {
    let mut of_spots = String::new();
    for (index, place) in scenario.places.iter().enumerate() {
        for (n, course) in place.variables.iter().filter(|variable| variable.1.rate != 0.0) {
            let value =
                format!("after_step(spot_value(copy, spot, {n}u), {} * config.dt, clock.tick)", literal(course.rate));
            of_spots += &format!("if place == {index}u {{ set_spot(copy, spot, {n}u, {value}); }}\n");
        }
    }
    let changing = scenario.world_variables.iter().enumerate().filter(|(_, variable)| variable.1.rate != 0.0);
    let of_world = String::from_iter(changing.map(|(n, variable)| {
        format!(
            "add_to_world(copy, {n}u, in_grains({} * config.dt, 1.0 / FIXED_SCALE, clock.tick));\n",
            literal(variable.1.rate)
        )
    }));
    format!(
        "fn apply_spot_rates(copy: u32, spot: u32, place: u32) {{\n{of_spots}}}\nfn apply_world_rates(copy: u32) {{\n{of_world}}}\n"
    ) + &events(scenario, |on| on != On::Agents)
}

/// The function for formulas that a layer declares, or for the filters.
pub(super) fn declared(scenario: &Scenario, Formulas { function, returns, cases }: Formulas) -> String {
    let mut compiler = Compiler::new(scenario);
    match returns {
        Returns::Truth => compiler.conditions(function, &cases, |case| case.1.first().cloned()),
        Returns::Number => compiler.function(function, "Checked()", &cases, |compiler, case| {
            case.1.first().map(|formula| checked(compiler, formula)).unwrap_or_default()
        }),
        Returns::Weights { name, most } => {
            compiler.function(function, &format!("{name}()"), &cases, |compiler, case| {
                let weights = Vec::from_iter(case.1.iter().map(|weight| compiler.emit(weight)));
                let values =
                    String::from_iter(weights.iter().map(|it| format!("clamp({}, 0f, {}), ", it.value, literal(most))));
                let fault = compiler.emitter.any(weights.iter().map(|weight| &*weight.fault));
                if weights.is_empty() { String::new() } else { format!("result = {name}({values}{fault});") }
            })
        }
    }
}

fn checked(compiler: &mut Compiler, formula: &Formula) -> String {
    let Emitted { value, fault } = compiler.emit(formula);
    format!("result = Checked({value}, {fault});")
}

/// The function that gates the actions that are steps of plans, for `plan_search`.
pub(super) fn move_gates(scenario: &Scenario) -> String {
    let gates = scenario.actions.iter().map(|action| gate(action).filter(|_| action.plan.gives.care != 0));
    Compiler::new(scenario).bits("moves_that_may_start", &Vec::from_iter(gates))
}

/// The function that gives the cost of a step with a target, as an `Offer` whose score is that cost.
pub(super) fn costs(scenario: &Scenario) -> String {
    Compiler::new(scenario).function("action_cost", "Offer()", &scenario.actions, |compiler, action| {
        if action.plan.gives.care == 0 {
            return String::new();
        }
        // Who the partner is will still hold when the step comes. Where it is, and whether it is busy, may not.
        let is_lasting = |input: &Input| match input {
            Input::Response { is_level, .. } => !is_level,
            Input::Of(Who::Other, _) | Input::Id(_) | Input::Actor(_) | Input::Nobody | Input::Parameter(_) => true,
            Input::Perception(_) | Input::Known | Input::Tie(_) | Input::Memory(_) | Input::Recollection { .. } => true,
            _ => false,
        };
        let allowed = Formula::implied_by(action.needs.iter().chain([&action.when]), is_lasting);
        let allowed =
            compiler.emit(&allowed.filter(|_| scenario.prices_target(action)).unwrap_or(Formula::truth(true)));
        let cost = compiler.emit(&action.plan.cost);
        let factors = if scenario.prices_mood() { factors(compiler, action).value } else { "vec2f()".to_owned() };
        format!("result = Offer({}, {}, 0f, {factors}, {});", allowed.value, cost.value, cost.fault)
    })
}

/// The part of an action's `when` and `needs` that can rule it out whatever its target is.
fn gate(action: &Action) -> Option<Formula> {
    Formula::implied_by(action.needs.iter().chain([&action.when]), is_gated)
}

fn is_gated(input: &Input) -> bool {
    !input.depends_on_target() && !matches!(input, Input::Party | Input::Response { is_level: true, .. })
}

/// The functions that evaluate the scenario's measures, for `stats/metrics.wgsl`.
pub(super) fn metrics(scenario: &Scenario) -> String {
    let function = |(name, of_agents)| {
        Compiler::new(scenario).function(name, "Metric()", &scenario.measures, |compiler, measure| {
            if (measure.scene.on == On::Agents) != of_agents {
                return String::new();
            }
            format!("result = Metric({}, {});", compiler.emit(&measure.when).value, compiler.emit(&measure.value).value)
        })
    };
    [("measure_of_agent", true), ("measure_of_record", false)].map(function).concat()
}

/// The function for a formula that is not the scenario's own, such as a heatmap's.
pub(crate) fn typed_formula(scenario: &Scenario, formula: &Formula) -> String {
    formula_imports()
        + &Compiler::new(scenario).function("typed_formula", "f32()", &[formula], |compiler, formula| {
            format!("result = f32({});", compiler.emit(formula).value)
        })
}
