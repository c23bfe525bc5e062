//! Attitudes (Georgeson and Child 2016, Extreme AI). A `stimulus` strongly changes an agent's attitude to its source,
//! and slightly changes the agent's own facets.

use super::{
    Capacity, File, Kept, Layer,
    facets::{self, RATES},
};
use crate::{
    columns::{Block, FACETS},
    error::Result,
    interop::{Section, constants, plus_one, record},
    scenario::{
        Scenario,
        language::{
            effects::{Effect, Slot},
            spread::Spread,
        },
        people::{initial_values::read_fractions, ties::TIE_SLOTS},
        source::keys::{Kind, fraction, table},
    },
};

pub(crate) type Settings = ();

/// The most response types that one scenario can use as stimuli. An attitude stores a type's number in five bits.
const MAX_STIMULI: usize = 31;
/// The defaults of `RATES`.
const USUAL_RATES: [f64; 2] = [0.1, 0.01];
/// The blocks of attitudes: two words for each actor, and two for each tie slot. `attitudes.wgsl` gives their layout.
const TO_ACTORS: &str = "to_actors";
const TO_TIES: &str = "to_ties";

record! {
    StimulusRule { push: [f32; 32] }
}

pub(super) const LAYER: Layer = Layer {
    is_used: |scenario| scenario.layers.facets.is_on(),
    start_keys,
    read_tables,
    read_formulas: |scenario, file, _| {
        let message = format!("a scenario can use at most {MAX_STIMULI} types of response as stimuli");
        if stimuli(scenario).len() > MAX_STIMULI {
            Err(file.root.site.error(message).help("use fewer"))
        } else {
            Ok(())
        }
    },
    blocks,
    name_shaders: &["layers/attitudes/attitudes"],
    constants: |scenario| {
        constants![
            STIMULATES = !stimuli(scenario).is_empty(),
            HAS_ATTITUDES_TO_ACTORS = has(scenario, TO_ACTORS),
            HAS_ATTITUDES_TO_TIES = has(scenario, TO_TIES),
        ]
    },
    rules,
    capacities: &[Capacity {
        name: "attitude",
        counter: "OVERFLOW_ATTITUDE",
        trouble: Some([
            "an attitude lost its faintest stimulus",
            "Use at most four types of stimulus from one source.",
        ]),
    }],
    keeps,
    renumber,
    ..Layer::NOTHING
};

/// The response types that are used as stimuli. Shaders and attitudes number them from 1, in this order.
pub(crate) fn stimuli(scenario: &Scenario) -> Vec<usize> {
    let used = scenario
        .effects()
        .filter_map(|effect| if let Slot::Stimulus(_, kind) = effect.slot { Some(kind) } else { None });
    std::collections::BTreeSet::from_iter(used).into_iter().collect()
}

fn names_of_stimuli(scenario: &Scenario) -> Vec<&String> {
    stimuli(scenario).into_iter().map(|kind| &scenario.layers.facets.responses[kind].name).collect()
}

fn has(scenario: &Scenario, block: &str) -> bool {
    !scenario.columns.block(block).is_empty()
}

fn blocks(scenario: &Scenario) -> Vec<Block> {
    let is_stimulus = |effect: &Effect| matches!(effect.slot, Slot::Stimulus(..));
    let actors = if scenario.effects().any(is_stimulus) { scenario.actors().count() } else { 0 };
    let comes_from_partners =
        scenario.actions.iter().any(|action| action.target.is_agent() && action.effects.iter().any(is_stimulus));
    let numbers = &["stimulus", "actor"];
    vec![
        Block { name: TO_ACTORS, words: 2 * actors, numbers },
        Block { name: TO_TIES, words: if comes_from_partners { 2 * TIE_SLOTS } else { 0 }, numbers },
    ]
}

/// Entry 0 is a stimulus that changes nothing; the scenario's own follow it.
fn rules(scenario: &Scenario) -> Vec<Section> {
    let rule = |kind: usize| {
        let push = scenario.layers.facets.responses[kind].push();
        StimulusRule { push: std::array::from_fn(|n| push.get(n).copied().unwrap_or(0.0)) }
    };
    let rules = std::iter::once(StimulusRule::default()).chain(stimuli(scenario).into_iter().map(rule));
    vec![Section::array("stimuli", MAX_STIMULI + 1, rules)]
}

/// A fork may add stimuli anywhere, since `renumber` maps the old numbers to the new. It may not drop one, since an
/// attitude has an effect only through stimuli that the scenario still uses.
fn keeps(scenario: &Scenario, _: u32) -> Vec<Kept> {
    let [to_actors, to_ties] = [TO_ACTORS, TO_TIES].map(|block| has(scenario, block));
    let used = names_of_stimuli(scenario).into_iter().filter(|_| to_actors || to_ties);
    let used = used.map(|name| format!("whether `{name}` is used as a stimulus, since attitudes may hold it"));
    let of_partners =
        to_ties.then(|| "whether actions give stimuli to partners, since attitudes may hold them".to_owned());
    let actors = Vec::from_iter(scenario.actors().map(|actor| &actor.1.name));
    // An agent that became an actor would be looked up among the actors, and attitudes to it among ties would be lost.
    let exactly =
        to_ties.then(|| ("who the actors are, since agents have attitudes".to_owned(), format!("{actors:?}")));
    let all = [
        Kept::each("stimulus", used.chain(of_partners).map(|words| (words, String::new()))),
        Kept::order("actor", actors.iter().copied().filter(|_| to_actors)),
        Kept::each("actor", exactly),
    ];
    all.map(Kept::while_held).into()
}

/// Each half of a word is an entry, with the number of its stimulus in the lowest five bits.
fn renumber(saved: &Scenario, fork: &Scenario, part: &str, words: &mut [u32]) {
    if !matches!(part.split('/').nth(1), Some(TO_ACTORS | TO_TIES)) || !part.starts_with("mind/") {
        return;
    }
    let (now, mut numbers) = (names_of_stimuli(fork), [0; MAX_STIMULI + 1]);
    for (number, name) in numbers[1..].iter_mut().zip(names_of_stimuli(saved)) {
        *number = plus_one(now.iter().position(|known| *known == name)) as u16;
    }
    for entry in bytemuck::cast_slice_mut::<u32, u16>(words) {
        *entry = *entry & !31 | numbers[usize::from(*entry & 31)];
    }
}

fn read_tables(scenario: &mut Scenario, file: File) -> Result<()> {
    for (group, entry) in scenario.groups.iter_mut().zip(file.groups).filter(|_| scenario.layers.facets.is_on()) {
        let rates = read_fractions(entry.node.table()?, "elasticity", &RATES, |n| Spread::fixed(USUAL_RATES[n]))?;
        group.start.extend((facets::column(&scenario.columns, FACETS.len())..).zip(rates));
    }
    Ok(())
}

fn start_keys() -> Kind {
    table! {
        /// How far a `stimulus` changes the agent. Each facet of the stimulus moves by amount x weight x the facet's
        /// own elasticity x one of these rates.
        "elasticity" => table! {
            /// The rate for the agent's attitude to the source of the stimulus.
            "personal" => fraction().default(0.1),
            /// The rate for the agent's facets themselves.
            "general" => fraction().default(0.01),
        },
    }
}
