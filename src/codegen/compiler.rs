//! Turns lists of formulas and effects into WGSL functions.
//!
//! Each function picks its action or event by a binary tree of `if`s, whose leaves are branch-free. Only
//! numbers and indices reach the source; no text of the scenario does.

use std::{cell::RefCell, collections::BTreeMap};

use super::{
    mind::{mind_word, packed, unpacked},
    stores::{Store, Stores},
};
use crate::{
    columns::{Column, Kind, sign_of},
    formula::{Emitted, Emitter, LARGEST, literal},
    scenario::{Attribute, Effect, Formula, Input, Scenario, Slot, Toward, Who, layers::things},
};

/// Data outside the agent's own mind is loaded in the leaf that needs it. But a software adapter compiles loads and
/// stores very slowly, so a load that more than this many leaves need is made once, before the tree. Stores always come
/// after the tree.
const FEW_LEAVES: usize = 3;

/// The WGSL for each pair of emotions that a list of effects has changed so far, by whether it is the agent's own and
/// by its column. An emotion and an intensity may be the same pair, and then one effect adds to what the other left.
type Pairs = BTreeMap<(bool, usize), String>;

pub(super) struct Compiler<'a> {
    pub scenario: &'a Scenario,
    pub emitter: Emitter,
    /// True in `decide`, which counts the party once and passes it as `it.party`. Elsewhere a formula counts it.
    pub is_told_party: bool,
    /// The loads of the leaf being compiled: each WGSL name, with the expression that it is bound to.
    loads: RefCell<BTreeMap<String, String>>,
    /// The queued stores of the function being compiled.
    stores: Stores,
}

impl<'a> Compiler<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        Self {
            scenario,
            emitter: Emitter::default(),
            is_told_party: false,
            loads: RefCell::default(),
            stores: Stores::default(),
        }
    }

    /// A function whose `result` starts as `initial`, and is then set by the statements that `case` gives.
    pub fn function<T>(
        &mut self,
        name: &str,
        initial: &str,
        items: &[T],
        case: impl Fn(&mut Self, &T) -> String,
    ) -> String {
        let leaf = |item| {
            let last = case(self, item);
            self.stores.end_leaf();
            (self.loads.take(), self.emitter.take() + &last)
        };
        let mut leaves: Vec<(BTreeMap<String, String>, String)> = items.iter().map(leaf).collect();
        let mut shared = BTreeMap::new();
        let stores = std::mem::take(&mut self.stores);
        // A function with stores runs seldom, so all its loads go before the tree, where they compile fastest.
        let few = if stores.is_empty() { FEW_LEAVES } else { 0 };
        for (name, load) in leaves.iter().flat_map(|leaf| &leaf.0) {
            if leaves.iter().filter(|leaf| leaf.0.contains_key(name)).count() > few {
                shared.insert(name.clone(), load.clone());
            }
        }
        leaves.iter_mut().for_each(|leaf| leaf.0.retain(|name, _| !shared.contains_key(name)));
        let bind = |loads: &BTreeMap<String, String>| {
            String::from_iter(loads.iter().map(|(name, load)| format!("let {name} = {load};\n")))
        };
        let cases: Vec<String> = leaves.iter().map(|(loads, statements)| bind(loads) + statements).collect();
        let kind = initial.split('(').next().unwrap_or_default();
        format!(
            "fn {name}(which: u32, me: Agent, it: Subject, key: u32) -> {kind} {{\n{}{}var result = {initial};\n{}\n{}return result;\n}}\n",
            bind(&shared),
            stores.declarations(),
            pick(&cases, 0),
            stores.loops()
        )
    }

    /// A function that gives a `Verdict`, which holds for an item with no condition.
    pub fn conditions<T>(&mut self, name: &str, items: &[T], condition: impl Fn(&T) -> Option<Formula>) -> String {
        self.function(name, "Verdict(true, false)", items, |compiler, item| {
            let Some(Emitted { value, fault }) = condition(item).map(|formula| compiler.emit(&formula)) else {
                return String::new();
            };
            format!("result = Verdict({value}, {fault});")
        })
    }

    /// A function that evaluates all these conditions without a tree, and gives a bit for each that holds. A faulty
    /// condition is taken to hold, so that the full formula that it comes from is evaluated and reports the fault.
    pub fn bits(&mut self, name: &str, conditions: &[Option<Formula>]) -> String {
        let mut words = [const { Vec::new() }; 8];
        for (n, condition) in conditions.iter().enumerate() {
            if let Some(Emitted { value, fault }) = condition.as_ref().map(|condition| self.emit(condition)) {
                words[n / 32].push(format!(
                    "fails_{0} |= select({1}u, 0u, {value} | {fault});\n",
                    n / 32,
                    1u32 << (n % 32)
                ));
            }
        }
        let loads = String::from_iter(self.loads.take().iter().map(|(name, load)| format!("let {name} = {load};\n")));
        let (starts, ends): (String, Vec<String>) =
            (0..words.len()).map(|n| (format!("var fails_{n} = 0u;\n"), format!("~fails_{n}"))).unzip();
        format!(
            "fn {name}(me: Agent) -> Eight {{\n{loads}{}{starts}{}return Eight(vec4u({}), vec4u({}));\n}}\n",
            self.emitter.take(),
            words.concat().concat(),
            ends[..4].join(", "),
            ends[4..].join(", ")
        )
    }

    pub fn emit(&mut self, formula: &Formula) -> Emitted {
        let mut emitter = std::mem::take(&mut self.emitter);
        let emitted = emitter.emit(formula, &|&input| self.input(input));
        self.emitter = emitter;
        emitted
    }

    pub fn load(&self, name: String, expression: String) -> String {
        self.loads.borrow_mut().insert(name.clone(), expression);
        name
    }

    pub fn column(&self, who: Who, column: usize) -> String {
        let (columns, column) = (&self.scenario.columns, &self.scenario.columns[column]);
        match (column.kind, who) {
            (Kind::Pole { of, scale }, _) => format!("max({} * {}, 0f)", literal(scale), self.column(who, of)),
            (Kind::Bit { .. }, Who::Me) => unpacked(column, &format!("me.mind.{}", column.field)),
            (_, Who::Me) => format!("me.mind.{}", column.field),
            (_, Who::Other) => {
                let word = mind_word(columns, "it.index", column.word);
                unpacked(column, &self.load(format!("other_{}", column.word), word))
            }
        }
    }

    fn of(&self, who: Who, of: Attribute) -> String {
        match of {
            Attribute::Column(column) => self.column(who, column),
            Attribute::Is { column, mask: u32::MAX, number } => format!("({} == {number}u)", self.column(who, column)),
            Attribute::Is { column, mask, number } => {
                format!("(({} & {mask}u) == {number}u)", self.column(who, column))
            }
            Attribute::Among { column, numbers } => {
                format!("((({numbers}u >> {}) & 1u) == 1u)", self.column(who, column))
            }
            Attribute::Knows(signal) => {
                format!("({} != NOBODY)", self.column(who, self.scenario.signals[signal].column))
            }
            Attribute::Age(signal) => self.if_known(
                who,
                signal,
                format!("now() - {}", self.column(who, self.scenario.signals[signal].column + 1)),
            ),
        }
    }

    /// `value` if the signal is known. Otherwise `LARGEST`, so an unknown signal is as old and as far away as can be.
    fn if_known(&self, who: Who, signal: usize, value: String) -> String {
        format!("select({}, {value}, {})", literal(LARGEST), self.of(who, Attribute::Knows(signal)))
    }

    /// Whether the subject is in this slot of the agent's ties.
    fn is_tied(&self, slot: usize) -> String {
        self.load(format!("tied_{slot}"), format!("is_in_slot(me.index, {slot}u, it.id)"))
    }

    /// Each of a tie variable's columns, with whether the subject is in its slot.
    fn tie_columns(&self, variable: usize) -> impl Iterator<Item = (usize, String)> {
        let variable = &self.scenario.tie_variables[variable];
        (variable.column..).zip(self.scenario.ties[variable.tie].slots.clone().map(|slot| self.is_tied(slot)))
    }

    /// The agent's entry for its spot in one of its ledgers.
    fn ledger_entry(&self, ledger: usize) -> String {
        self.load(format!("entry_{ledger}"), format!("look_up_spot(me.index, {ledger}u, it.id)"))
    }

    fn piece(&self, kind: usize) -> String {
        self.load(format!("piece_{kind}"), format!("find_piece(me.copy, {kind}u, it.id)"))
    }

    /// The address of a `drop`, by its kind and its number among the scenario's drops of that kind.
    fn drop_address(&self, kind: usize, drop: &Effect) -> usize {
        let number = things::drops_of(self.scenario, kind).position(|known| std::ptr::eq(known, drop));
        kind | number.expect("the effect is one of the scenario's") << 16
    }

    pub fn input(&self, input: Input) -> String {
        let load = |name: &str, expression: &str| self.load(name.to_owned(), expression.to_owned());
        match input {
            Input::Parameter(n) => format!("me.parameters.parameter_{n}"),
            Input::World(n) => self.load(format!("world_{n}"), format!("world_value(me.copy, {n}u)")),
            Input::Switch(n) => format!("({} != 0f)", self.input(Input::World(n))),
            Input::Time => "now()".into(),
            Input::Hour => load("hour", "hour_of_day()"),
            Input::Day => load("day", "day_number()"),
            Input::Of(who, of) => self.of(who, of),
            Input::Id(Who::Me) => "f32(me.id)".into(),
            Input::Id(Who::Other) => "f32(it.id)".into(),
            Input::Nobody => "NOBODY".into(),
            Input::X => "(in_plan(me.position).x + config.origin.x)".into(),
            Input::Y => "(in_plan(me.position).y + config.origin.y)".into(),
            Input::Z => "height_at(me.position)".into(),
            Input::Speed => "me.mind.free_speed".into(),
            Input::DesiredEnergy => "desired_energy(me.mind)".into(),
            Input::Nearby => "me.nearby".into(),
            Input::SignalDistance(signal) => {
                let place = self.column(Who::Me, self.scenario.signals[signal].column + 2);
                self.if_known(Who::Me, signal, format!("distance_between(me.position, point_in({place}))"))
            }
            Input::Party if self.is_told_party => "f32(it.party)".into(),
            Input::Party => load("party", "f32(party_on(me, which).size)"),
            Input::Distance => "it.distance".into(),
            Input::Route => load("route", "route_to(me, it, which)"),
            Input::Ahead => load("ahead", "crowd_ahead(me, it.id)"),
            Input::Spot(n) => self.load(format!("spot_{n}"), format!("spot_value(me.copy, it.id, {n}u)")),
            Input::Queue => load("queue", "queue_at(me, it)"),
            Input::Users => load(
                "users",
                "f32(spot_count(me.copy, it.id, RECORD_COUNT) - spot_count(me.copy, it.id, RECORD_QUEUED))",
            ),
            Input::SpotNumber(place) => {
                self.load(format!("number_{place}"), format!("f32(it.id - place_word({place}u, PLACE_FIRST_SPOT))"))
            }
            Input::Opinion { ledger, value } => {
                format!("ledger_value(me.index, {ledger}u, {}, {value}u)", self.ledger_entry(ledger))
            }
            Input::Belief { ledger, value, fact } => {
                let [believed, truth] = [Input::Opinion { ledger, value }, fact.truth()].map(|it| self.input(it));
                format!("select({believed}, {truth}, is_on_the_spot(me, it))")
            }
            Input::BeliefAge(ledger) => format!("belief_age({})", self.ledger_entry(ledger)),
            Input::Thing { kind, variable } => format!("piece_value({}, {variable}u)", self.piece(kind)),
            Input::ThingAge(kind) => format!("piece_age({})", self.piece(kind)),
            Input::Waited => "time_waited(me, it)".into(),
            Input::Perception(Who::Me) => "it.perception".into(),
            Input::Perception(Who::Other) => load("regard", "perception_of(tie_record(it.index, me.id))"),
            Input::Known => "it.known".into(),
            Input::Tie(label) => {
                let slots = self.scenario.ties[label].slots.clone();
                format!("({})", Vec::from_iter(slots.map(|slot| self.is_tied(slot))).join(" | "))
            }
            Input::TieVariable(variable) => {
                let choose =
                    |rest, (column, is_it)| format!("select({rest}, {}, {is_it})", self.column(Who::Me, column));
                self.tie_columns(variable).fold("0f".to_owned(), choose)
            }
            Input::Term(term) => load(&format!("term_{}", term.name.replace('.', "_")), term.wgsl),
            Input::Memory(emotion) => emotion_in(&load("memory", "memory_of(me.index, it.id)"), emotion),
            Input::Actor(id) => literal(id as f32),
            Input::Worth(option) => self.load(format!("worth_{option}"), format!("worth_of(appeal_of(me, {option}u))")),
            Input::Response { who, kind, toward, is_level } => self.response(who, kind, toward, is_level),
            Input::Threshold(n) => format!("{}[{}][{}]", load("episode_marks", "thresholds_of(me)"), n / 3, n % 3),
            Input::Recollection { kind, about, part } => {
                let (name, id) = match about {
                    Toward::Everyone => ("any".to_owned(), "NONE".to_owned()),
                    Toward::Partner => ("partner".to_owned(), "it.id".to_owned()),
                    Toward::Actor(id) => (id.to_string(), format!("{id}u")),
                };
                let event = self
                    .load(format!("recollection_{kind}_{name}"), format!("recollection_of(me.index, {kind}u, {id})"));
                format!("{event}.{part}")
            }
            Input::Hops => "f32(it.hops)".into(),
            Input::Best => "it.best".into(),
            Input::OtherBusy => "is_busy(me, it)".into(),
            Input::OtherSeeksMe => "seeks_me(me, it)".into(),
        }
    }

    /// The statements that apply these effects, and the fault of each. Every formula reads the old values, so their order
    /// matters only where an emotion and an intensity change the same pair.
    pub fn effects(&mut self, effects: &[Effect]) -> (String, Vec<String>) {
        let mut pairs = Pairs::new();
        let statement = |(n, effect): (usize, &Effect)| {
            let Emitted { value, fault } = self.emit(&effect.formula);
            (self.store(effect, &effects[..n], &mut pairs, &value) + "\n", fault)
        };
        effects.iter().enumerate().map(statement).unzip()
    }

    /// The value of a pair of emotions after an effect on one of its poles.
    fn after_pole(&self, (who, of): (Who, usize), scale: f32, adds: bool, pairs: &mut Pairs, value: &str) -> String {
        let (function, side) = (if adds { "added_to_pole" } else { "with_pole" }, literal(scale.signum()));
        let pair = pairs.entry((who == Who::Me, of)).or_insert_with(|| self.column(who, of));
        let amount = if scale.abs() == 1.0 { value.to_owned() } else { format!("{value} / {}", literal(scale.abs())) };
        *pair = format!("{function}({pair}, {side}, {amount})");
        pair.clone()
    }

    fn store(&mut self, effect: &Effect, earlier: &[Effect], pairs: &mut Pairs, value: &str) -> String {
        let columns = &self.scenario.columns;
        let new =
            |old: &dyn Fn() -> String| if effect.adds { format!("{} + {value}", old()) } else { value.to_owned() };
        let mut of_column = |who, column: usize| match columns[column].kind {
            Kind::Pole { of, scale } => self.after_pole((who, of), scale, effect.adds, pairs, value),
            _ => new(&|| self.column(who, column)),
        };
        match effect.slot {
            Slot::Stimulus(who, kind) => self.stimulus(who, kind, earlier, value),
            Slot::Answer => format!("result.mind.answer = {value};"),
            Slot::Goal(Who::Me, goal) => format!("result.mind.assigned |= {}u;", 1u32 << goal),
            Slot::Goal(Who::Other, goal) => self.stores.queue(Store::PartnerGoal, goal, "0u"),
            Slot::Order(Who::Me, action) => format!("result.mind.order = NEW_ORDER | {}u;", action + 1),
            Slot::Order(Who::Other, action) => self.stores.queue(Store::PartnerOrder, action, "0u"),
            Slot::Column(who, column) if let Column { kind: Kind::Bit { .. }, shift, word, .. } = columns[column] => {
                if who == Who::Other {
                    return self.stores.queue(Store::PartnerBit, 32 * word + shift as usize, &format!("u32({value})"));
                }
                format!(
                    "result.mind.{0} = insertBits(result.mind.{0}, u32({value}), {shift}u, 1u);",
                    columns[column].field
                )
            }
            Slot::Column(Who::Me, _) if let Some(group) = effect.joins => format!("result.mind.group = {group}u;"),
            Slot::Column(Who::Me, column) => {
                format!("result.mind.{} = {};", columns[column].field, of_column(Who::Me, column))
            }
            Slot::Column(Who::Other, _) if let Some(group) = effect.joins => {
                self.stores.queue(Store::PartnerGroup, group, "0u")
            }
            Slot::Column(Who::Other, column) => {
                let (value, column) = (of_column(Who::Other, column), &columns[columns.holder(column)]);
                self.stores.queue(Store::PartnerWord, column.word, &packed(column, &value))
            }
            Slot::Spot(n) => {
                let value = new(&|| self.input(Input::Spot(n)));
                self.stores.queue(Store::SetSpot, n, &format!("bitcast<u32>({value})"))
            }
            Slot::Opinion { ledger, value: n } => {
                let value = new(&|| self.input(Input::Opinion { ledger, value: n }));
                self.stores.queue(Store::SetOpinion, ledger | n << 8, &format!("bitcast<u32>({value})"))
            }
            Slot::Thing { kind, variable } => {
                let value = new(&|| self.input(Input::Thing { kind, variable }));
                self.stores.queue(Store::SetThing, kind | variable << 8, &format!("bitcast<u32>({value})"))
            }
            Slot::PickUp(kind) => self.stores.queue(Store::PickUp, kind, "0u"),
            Slot::Drop(kind) => {
                self.stores.queue(Store::Drop, self.drop_address(kind, effect), &format!("u32({value})"))
            }
            Slot::Dropped { kind, variable } => {
                let drop =
                    earlier.iter().find(|it| it.slot == Slot::Drop(kind)).expect("a drop comes before its values");
                let at = self.drop_address(kind, drop) | variable << 8;
                self.stores.queue(Store::SetDropped, at, &format!("bitcast<u32>({value})"))
            }
            Slot::World(n) => {
                let store = if effect.adds { Store::AddToWorld } else { Store::SetWorld };
                self.stores.queue(store, n, &format!("bitcast<u32>({value})"))
            }
            Slot::Tie(variable) => String::from_iter(self.tie_columns(variable).map(|(column, is_it)| {
                let old = self.column(Who::Me, column);
                format!("result.mind.{} = select({old}, {}, {is_it});", columns[column].field, new(&|| old.clone()))
            })),
        }
    }
}

/// Runs the case numbered `which`, where these cases count from `first`.
fn pick(cases: &[String], first: usize) -> String {
    if cases.len() <= 1 || cases.iter().all(String::is_empty) {
        return cases.concat();
    }
    let (low, high) = cases.split_at(cases.len() / 2);
    let middle = first + low.len();
    format!("if which < {middle}u {{\n{}\n}} else {{\n{}\n}}", pick(low, first), pick(high, middle))
}

/// WGSL for the strength of the nth emotion in a `Feeling`, which holds five signed pairs in two vectors.
pub(super) fn emotion_in(feeling: &str, emotion: usize) -> String {
    let pair = emotion / 2;
    format!("max({} * {feeling}[{}][{}], 0f)", literal(sign_of(emotion)), pair / 3, pair % 3)
}
