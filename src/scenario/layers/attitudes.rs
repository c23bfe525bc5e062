//! Attitudes (Georgeson and Child 2016, Extreme AI). A `stimulus` strongly changes an agent's attitude to its source,
//! and slightly changes the agent's own facets.

use std::collections::BTreeSet;

use super::{
    Capacity, File, Kept, Layer,
    facets::{self, RATES},
    imprints,
};
use crate::{
    columns::{Block, EMOTIONS, FACETS},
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
    StimulusRule { push: [f32; 32], kindness: f32, spare: u32, more_spare: [u32; 2] }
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
            FIRST_EMOTION_STIMULUS = MAX_STIMULI + 1,
            USUAL_ELASTICITY = USUAL_RATES[1] as f32,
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
    BTreeSet::from_iter(used).into_iter().collect()
}

fn names_of_stimuli(scenario: &Scenario) -> Vec<&String> {
    stimuli(scenario).into_iter().map(|kind| &scenario.layers.facets.responses[kind].name).collect()
}

/// Whether any stimulus has a source, and so makes an attitude.
pub(crate) fn are_held(scenario: &Scenario) -> bool {
    has(scenario, TO_ACTORS) || has(scenario, TO_TIES)
}

/// The response types that an attitude can have, in order.
pub(crate) fn types(scenario: &Scenario) -> BTreeSet<usize> {
    let of_emotions = (0..EMOTIONS.len()).flat_map(|emotion| imprints::stimuli(scenario, emotion)).map(|it| it.0);
    stimuli(scenario).into_iter().chain(of_emotions.filter(|_| imprints::is_on(scenario))).collect()
}

/// The stimuli that a mind holds from an actor, or else from the agent in a slot of its ties: the number of each
/// response type, and its sum.
pub(crate) fn held(scenario: &Scenario, mind: &[u32], other: u32, slot: Option<usize>) -> Vec<(usize, f32)> {
    let (block, place) = match scenario.actors().position(|actor| actor.0 == other).filter(|_| has(scenario, TO_ACTORS))
    {
        Some(actor) => (TO_ACTORS, Some(actor)),
        None => (TO_TIES, slot.filter(|_| has(scenario, TO_TIES))),
    };
    let words = place.map_or(&[][..], |place| &mind[scenario.columns.block(block)][2 * place..][..2]);
    let entries = Vec::from_iter(bytemuck::cast_slice::<u32, i16>(words).iter().filter(|&&entry| entry >> 5 != 0));
    let types = if entries.is_empty() { Vec::new() } else { stimuli(scenario) };
    let stimulus =
        |entry: &i16| Some((*types.get(((entry & 31) as usize).checked_sub(1)?)?, f32::from(entry >> 5) / 1023.0));
    entries.into_iter().filter_map(stimulus).collect()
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

/// Entry 0 is a stimulus that changes nothing. The scenario's own follow it, and last comes one for each emotion.
fn rules(scenario: &Scenario) -> Vec<Section> {
    let facets = &scenario.layers.facets;
    let rule = |push: [f32; FACETS.len()]| StimulusRule {
        push: std::array::from_fn(|n| push.get(n).copied().unwrap_or(0.0)),
        kindness: facets.number_of("kind").map_or(0.0, |kind| facets.responses[kind].change_by(push)),
        ..Default::default()
    };
    let mut rules = vec![StimulusRule::default()];
    rules.extend(stimuli(scenario).into_iter().map(|kind| rule(facets.responses[kind].push())));
    rules.resize(MAX_STIMULI + 1, StimulusRule::default());
    rules.extend((0..EMOTIONS.len()).map(|emotion| rule(imprints::push(scenario, emotion))));
    vec![Section::array("stimuli", rules.len(), rules)]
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
