//! Temperament (Martins, PONTiFF). An agent with the `temperament` decider chooses among the options of a decision, and
//! between fight and flight, by six traits, and says why. If it has a leader, it gives advice instead of acting.

mod decisions;
mod keys;
mod speech;

pub(crate) use speech::Remark;

use decisions::{
    Choice, Combat, Decision, MAX_CHOICES, MAX_COMBAT_WEIGHT, MAX_DECISIONS, MAX_OPTIONS, MAX_TAG_WEIGHTS,
};
use glam::UVec2;

use super::{File, Formulas, Kept, Layer, Order, Returns};
use crate::{
    columns::{Columns, Field, Role},
    error::Result,
    formula::Type,
    interop::{Mat2x3, Section, constants, or_none, record},
    scenario::{
        Scenario,
        language::{
            inputs::{Attribute, Formula, Input, Term},
            spread::Spread,
            vocabulary::{Lack, Vocabulary},
        },
        people::{groups::Decider, initial_values::read_fractions},
        source::document::{Entry, Node},
    },
};

pub(crate) const TEMPERAMENT: [&str; 6] =
    ["novelty_seeking", "harm_avoidance", "reward_dependence", "persistence", "self_directedness", "cooperativeness"];

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    is_on: bool,
    pub decisions: Vec<Decision>,
    pub combat: Option<Combat>,
}

impl Settings {
    /// The options of all decisions, in order.
    fn options(&self) -> impl Iterator<Item = &Choice> {
        self.decisions.iter().flat_map(|decision| &decision.options)
    }

    /// `DECISION.OPTION` for the option that a mind or a memory knows by this code. None for 0.
    pub fn name_of(&self, code: u32) -> Option<String> {
        let number = code.checked_sub(1)? as usize;
        let decision = self.decisions.get(number / MAX_CHOICES)?;
        Some(format!("{}.{}", decision.name, decision.options.get(number % MAX_CHOICES)?.name))
    }

    /// `DECISION.OPTION` for each option, with the attribute that says whether an agent chose it.
    fn option_names(&self) -> impl Iterator<Item = (String, Attribute)> {
        self.decisions.iter().flat_map(|decision| {
            let named = |(number, option): (u32, &Choice)| {
                (format!("{}.{}", decision.name, option.name), Attribute::is(decision.column, number))
            };
            (1..).zip(&decision.options).map(named)
        })
    }
}

record! {
    DecisionRule { place: u32, groups: u32, options: UVec2, word: u32, shift: u32, first_advice: u32, has_condition: u32 }
    OptionRule { tags: UVec2, action: u32, goal: u32, code: u32, spare: u32, more_spare: [u32; 2] }
    TagRule { weights: Mat2x3, bit: u32, spare: u32, more_spare: [u32; 2] }
    CombatRule { groups: u32, fight: u32, flee: u32, pause: u32 }
}

pub(super) const LAYER: Layer = Layer {
    is_used: |scenario| scenario.layers.temperament.is_on,
    summary: |_| Some("temperament".to_owned()),
    keys: keys::tables,
    start_keys: keys::start_keys,
    group_keys: keys::group_keys,
    read_names: |scenario, file| {
        scenario.layers.temperament.is_on = file.groups.iter().any(has_temperament);
        Ok(())
    },
    read_tables,
    read_formulas: |scenario, file, scope| {
        scenario.layers.temperament.combat = file.root.read("combat", |node| Combat::read(node, scenario, scope))?;
        decisions::read_formulas(&mut scenario.layers.temperament.decisions, file.root, scope)
    },
    order: Order::Combat,
    columns,
    // How many companions have advised each option.
    world_counts: |scenario| scenario.layers.temperament.option_names().map(|it| format!("advice.{}", it.0)).collect(),
    names,
    name_shaders: &["layers/temperament/utility"],
    formulas,
    constants: |scenario| {
        let Settings { decisions, combat, .. } = &scenario.layers.temperament;
        // In the order of the urges, in which fear comes first.
        let usual = String::from_iter([5, 0, 1, 2, 3, 4].map(|n| format!("{}f,", decisions::COMBAT_WEIGHTS[n].1)));
        format!("const USUAL_COMBAT_WEIGHTS = mat2x3f({usual});\n")
            + &constants![
                DECISIONS = decisions.len(),
                FIGHTS = combat.is_some(),
                ADVISES = scenario.groups.iter().any(|group| group.leader.is_some()),
                FOR_FEAR = speech::FOR_FEAR,
                FOR_RECOLLECTION = speech::FOR_RECOLLECTION,
            ]
    },
    rules,
    orders: |scenario| {
        let settings = &scenario.layers.temperament;
        let of_combat = settings.combat.iter().flat_map(|combat| [combat.fight, combat.flee]);
        settings.options().filter_map(|option| option.action).chain(of_combat).collect()
    },
    keeps,
    later_parts: &["mind/advising", "mind/ignored", "mind/decided", "mind/under_way"],
    ..Layer::NOTHING
};

fn formulas(scenario: &Scenario) -> Vec<Formulas<'_>> {
    let settings = &scenario.layers.temperament;
    let of_combat = |formulas: fn(&Combat) -> &[Formula]| {
        vec![("combat".to_owned(), settings.combat.as_ref().map(formulas).unwrap_or_default())]
    };
    let conditions = settings.decisions.iter().map(|it| (format!("decisions.{}", it.name), it.when.as_slice()));
    let weights = settings.option_names().zip(settings.options());
    let weights = weights.map(|((name, _), option)| (format!("decisions.{name}"), &option.weights[..]));
    vec![
        Formulas {
            function: "count_enemies",
            returns: Returns::Number,
            cases: of_combat(|it| std::slice::from_ref(&it.enemies)),
        },
        Formulas {
            function: "combat_weights",
            returns: Returns::Weights { name: "CombatWeights", most: MAX_COMBAT_WEIGHT },
            cases: of_combat(|it| &it.weights),
        },
        Formulas { function: "decision_holds", returns: Returns::Truth, cases: conditions.collect() },
        Formulas {
            function: "option_weights",
            returns: Returns::Weights { name: "OptionWeights", most: 1.0 },
            cases: weights.collect(),
        },
    ]
}

/// Whether a group needs the columns of temperament.
fn has_temperament(group: &Entry) -> bool {
    let is_it = |node: &Node| node.text().is_ok_and(|text| text == "temperament");
    let says_so =
        |entry: &Entry| entry.key == "decider" && entry.node.one_or_more().is_ok_and(|all| all.iter().any(is_it));
    group.node.has_key(&["temperament"]) || group.node.entries().is_ok_and(|entries| entries.iter().any(says_so))
}

fn columns(_: &Scenario, columns: &mut Columns) {
    columns.declare_fields(&TEMPERAMENT.map(|name| Field::real(name, Role::Temperament, 0.0, 1.0)));
    columns.declare_fields(&[
        // The decision whose area the agent is in, plus one; and 1 while the agent has enemies.
        Field::number_of("deciding", 5, &["decision"]),
        Field::quantity("in_combat", 1),
        // The agent's last remark, which `Remark` unpacks, and its tick;
        // and the tick of its last remark on fleeing, or 0.
        Field::number_of("remark", 32, &["decision", "option", "recollection"]),
        Field::quantity("remarked_at", 32),
        Field::quantity("excused_at", 32),
        // The decision at which the agent has given advice and its leader has yet to choose, plus one;
        // and how many times in a row its advice has been ignored.
        Field::number_of("advising", 5, &["decision"]),
        Field::quantity("ignored", 4),
        // A bit for each option of that decision that the leader has been taking since before the advice.
        Field::number_of("under_way", MAX_CHOICES as u32, &["option"]),
        // A bit for each decision with a `when` that has been taken since it last became true.
        Field::number_of("decided", MAX_DECISIONS as u32, &["decision"]),
    ]);
}

fn read_tables(scenario: &mut Scenario, file: File) -> Result<()> {
    const USUAL: Spread = Spread::Normal { mean: 0.5, sd: 0.18, min: 0.0, max: 1.0 };
    for (n, entry) in file.groups.iter().enumerate() {
        let table = entry.node.table()?;
        if scenario.layers.temperament.is_on {
            let columns = TEMPERAMENT.map(|name| scenario.columns.index_of(name));
            let spreads = read_fractions(table, "temperament", &TEMPERAMENT, |_| USUAL)?;
            scenario.groups[n].start.extend(columns.into_iter().zip(spreads));
        }
        scenario.groups[n].leader = table.read("leader", |node| read_leader(node, scenario, n, file.groups))?;
    }
    decisions::read_all(scenario, file.root)
}

fn read_leader(node: &Node, scenario: &Scenario, group: usize, entries: &[Entry]) -> Result<u32> {
    if !scenario.groups[group].decides_by(Decider::Temperament) {
        let error = node.site.error("only a group with a temperament has a leader");
        return Err(error.help("add `decider = \"temperament\"`"));
    }
    let (leader, name) = (scenario.actor_named(node)?, node.text()?);
    if entries.iter().any(|entry| entry.key == name && entry.node.has_key(&["leader"])) {
        return Err(node.site.error(format!("`{name}` has a leader too")).help("name an actor who has none"));
    }
    Ok(leader)
}

/// The index of the first of the world's variables that count advice.
fn first_advice(scenario: &Scenario) -> usize {
    let first = (LAYER.world_counts)(scenario).into_iter().next();
    scenario.world_variable_names().iter().rposition(|name| Some(name) == first.as_ref()).unwrap_or(0)
}

fn names(scenario: &Scenario, vocabulary: &mut Vocabulary) {
    const TERMS: [Term; 1] = [Term::of_agent("advice.ignored", Type::Number, "f32(me.mind.ignored)")];
    let lack = Lack { what: "a companion", help: "give a group `decider = \"temperament\"` and a `leader`" };
    vocabulary.add_terms(&TERMS, (!scenario.layers.temperament.is_on).then_some(lack));
    let first_advice = first_advice(scenario);
    for (n, (name, has_chosen)) in scenario.layers.temperament.option_names().enumerate() {
        vocabulary.add(format!("worth.{name}"), Input::Worth(n), Type::Number);
        vocabulary.add(format!("advice.{name}"), Input::World(first_advice + n), Type::Number);
        vocabulary.add_attribute(format!("chose.{name}"), has_chosen, Type::Truth);
    }
}

fn rules(scenario: &Scenario) -> Vec<Section> {
    let (settings, first_advice) = (&scenario.layers.temperament, first_advice(scenario) as u32);
    let next = |taken: &mut u32, count: usize| UVec2::new(std::mem::replace(taken, *taken + count as u32), *taken);
    let decisions = settings.decisions.iter().scan(0, |taken, decision| {
        let (options, column) = (next(taken, decision.options.len()), &scenario.columns[decision.column]);
        Some(DecisionRule {
            place: or_none(decision.place),
            groups: decision.groups.0,
            options,
            word: column.word as u32,
            shift: column.shift,
            first_advice: first_advice + options.x,
            has_condition: decision.when.is_some().into(),
        })
    });
    let codes = settings
        .decisions
        .iter()
        .enumerate()
        .flat_map(|(n, it)| (1..).take(it.options.len()).map(move |k| n * MAX_CHOICES + k));
    let options = settings.options().zip(codes).scan(0, |taken, (option, code)| {
        Some(OptionRule {
            tags: next(taken, option.tags.len()),
            action: or_none(option.action),
            goal: option.goal.map_or(0, |goal| 1 << goal),
            code: code as u32,
            ..Default::default()
        })
    });
    let tags = settings.options().flat_map(|option| &option.tags);
    let tags = tags.map(|&(tag, weights)| TagRule { weights: weights.into(), bit: 1 << tag, ..Default::default() });
    let combat = settings.combat.as_ref().map(|combat| CombatRule {
        groups: combat.groups.0,
        fight: combat.fight as u32,
        flee: combat.flee as u32,
        pause: scenario.ticks_in(combat.pause),
    });
    vec![
        Section::array("decisions", MAX_DECISIONS, decisions),
        Section::array("options", MAX_OPTIONS, options),
        Section::array("tags", MAX_TAG_WEIGHTS, tags),
        Section::one("combat", combat.unwrap_or_default()),
    ]
}

fn keeps(scenario: &Scenario, _: u32) -> Vec<Kept> {
    let decisions = &scenario.layers.temperament.decisions;
    let options = decisions.iter().flat_map(|decision| {
        let words = |option: &Choice| format!("the order of the option `{}.{}`", decision.name, option.name);
        decision.options.iter().enumerate().map(move |(n, option)| (words(option), n.to_string()))
    });
    let options = Kept::each("option", options).while_held();
    vec![Kept::order("decision", decisions.iter().map(|decision| &decision.name)), options]
}
