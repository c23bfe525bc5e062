//! Puts a shader's source together by concatenation, which is enough since WGSL's declarations may come in any order.

use super::mind;
use crate::{
    columns::{
        AIMED_HOPS, ARRIVES, FOUND_AT, IMPRESSIONS, KNOWS, PLANNED, RECALL, SEEN_SHUT, VISITED,
        character::{FACET_BLOCK, ORDER, TO_ACTORS, TO_TIES},
        purpose::{QUIRK_ENDS, STEP_COSTS},
    },
    layout::{BufferPlan, constants},
    scenario::{Action, MAX_ACTORS, Scenario},
};

#[derive(Clone, Copy)]
pub(crate) enum Part {
    File(&'static str),
    Generated(fn(&Scenario) -> String),
    /// Everything that a pass over minds builds on.
    Mind,
}

macro_rules! shader {
    ($path:literal) => {
        $crate::codegen::source::Part::File(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $path)))
    };
}
pub(crate) use shader;

pub(crate) const MAP: Part = shader!("spatial/map.wgsl");
pub(super) const AREAS: Part = shader!("spatial/areas.wgsl");
pub(super) const DOORS: Part = shader!("spatial/doors.wgsl");
pub(crate) const SIGHT: Part = shader!("perception/sight.wgsl");
pub(crate) const CELLS: Part = shader!("spatial/spatial_hash.wgsl");
pub(crate) const EXPRESSION: Part = shader!("layers/emotion/expression.wgsl");
pub(super) const FIELDS: Part = shader!("spatial/flow_fields.wgsl");
pub(super) const COMMONS: Part = shader!("lib/atomics.wgsl");
pub(super) const TALLIES: Part = shader!("stats/tallies.wgsl");

const ALWAYS: [Part; 3] = [shader!("lib/records.wgsl"), shader!("lib/common.wgsl"), shader!("lib/destination.wgsl")];
const FOR_MINDS: [Part; 20] = [
    MAP,
    AREAS,
    COMMONS,
    TALLIES,
    shader!("stats/diary.wgsl"),
    shader!("decision/party.wgsl"),
    shader!("execution/event_timing.wgsl"),
    shader!("lib/thinker.wgsl"),
    shader!("lib/ties.wgsl"),
    shader!("lib/agent.wgsl"),
    shader!("layers/exploration/waypoints.wgsl"),
    shader!("layers/attention/impressions.wgsl"),
    shader!("lib/subject.wgsl"),
    shader!("layers/mood/mood.wgsl"),
    shader!("layers/emotion/state.wgsl"),
    shader!("layers/emotion/memories.wgsl"),
    shader!("layers/facets/responses.wgsl"),
    shader!("layers/episodes/episodes.wgsl"),
    shader!("layers/temperament/utility.wgsl"),
    shader!("lib/formula.wgsl"),
];

pub(crate) fn compose(parts: &[Part], scenario: &Scenario, plan: &BufferPlan) -> String {
    let features = &plan.features;
    let switches = [
        ("MINDS_IN_PLANES", plan.tuning.minds_in_planes),
        ("SENSES_BY_CELL", plan.senses_by_cell()),
        ("FINE_THREADS", plan.tuning.fine_threads),
        ("MANY_COPIES", scenario.copies > 1),
        ("OWN_SEEDS", !scenario.seeds.is_empty()),
        ("FINDS", features.findings),
        ("HAS_WALLS", features.walls),
        ("FINE_CELLS", features.fine),
        ("HAS_SHAPES", features.shapes),
        ("HAS_DOORS", features.doors > 0),
        ("HAS_ZONES", features.zones),
        ("HAS_OBSCURE_PLACES", features.obscure),
        ("COUNTS_CROSSINGS", features.tallies),
        ("CHOOSES_AREAS", features.among),
        ("SWITCHES", scenario.actions.iter().any(|action| action.target.switches())),
        ("KEEPS_REACH", scenario.actions.iter().any(Action::keeps_reach)),
        ("COLLIDES", scenario.collisions),
        ("HAS_WAYPOINTS", features.waypoints),
        ("ATTENDS", features.attention),
        ("GOES_TO_SPOTS", features.spots),
        ("GOES_TO_AREAS", features.areas),
        ("HAS_PARTNERS", features.partners),
        ("SEEKS_MOOD", features.seeks_mood),
        ("DRAWS_LOTS", features.draws_lots),
        ("GOES_FAR", features.far),
        ("GOES_TO_POINTS", features.partners || features.far || features.queues),
        ("HAS_QUEUES", features.queues),
        ("ASKS", features.asks),
        ("CLAIMS", features.claims),
        ("HAS_PARTIES", features.parties),
        ("HAS_SIGNALS", features.signals),
        ("EVENTS_EMIT", scenario.events.iter().any(|event| event.emits.is_some())),
        ("HAS_FIELDS_OF_VIEW", scenario.signals.iter().any(|signal| signal.field_of_view < 360.0)),
        ("STIMULATES", !scenario.stimuli().is_empty()),
        ("HAS_ATTITUDES_TO_ACTORS", !scenario.columns.block(TO_ACTORS).is_empty()),
        ("HAS_ATTITUDES_TO_TIES", !scenario.columns.block(TO_TIES).is_empty()),
        ("ORDERS", scenario.columns.find(ORDER).is_some()),
        ("FIGHTS", scenario.combat.is_some()),
        ("PLANS", features.plans),
        ("HAS_EPISODES", scenario.episodes.is_some()),
        ("TAKES_CHANCES", scenario.actions.iter().any(|action| action.chance.is_some())),
        ("TALKS", !scenario.turns.is_empty()),
        ("TELLS_STORIES", scenario.events.iter().any(|event| event.told.is_some())),
        ("HAS_EMOTIONS", features.emotions),
        ("SYNCS", scenario.actions.iter().any(|action| action.sync.is_some())),
        ("FLEES", scenario.actions.iter().any(|action| action.flight > 0.0)),
        ("ANNOUNCES", scenario.rooms.iter().any(|room| room.enter.or(room.leave).is_some())),
    ];
    let counts = [
        ("LIGHT_SHARE", plan.tuning.light_share() as usize),
        ("SCAN_LANES", plan.tuning.scan_lanes() as usize),
        ("THINK_TICKS", scenario.think_ticks as usize),
        ("SEEN_SLOTS", features.seen_slots()),
        ("LABELLED_TIES", scenario.labelled_ties()),
        ("VISITED_FOURS", scenario.columns.block(VISITED).len() / 4),
        // WGSL has no empty arrays.
        ("DOORS", features.doors.max(1)),
        ("SIGNAL_KINDS", scenario.signals.len()),
        ("QUERYING_GROUPS", scenario.filters.iter().fold(0, |groups, filter| groups | 1 << filter.group)),
        ("DECISIONS", scenario.decisions.len()),
        ("KNOWLEDGE", scenario.knowledge() as usize),
        ("QUIRKS", scenario.quirks.len()),
        ("ROOMS", scenario.rooms.len()),
        ("REACTIONS", scenario.reactions.len()),
    ];
    let actors = scenario.actors().map(|actor| actor.0).chain(std::iter::repeat(constants::NONE)).take(MAX_ACTORS);
    let actors = Vec::from_iter(actors.map(|id| format!("{id}u")));
    let space = if plan.tuning.rules_in_storage { "storage, read" } else { "uniform" };
    constants::wgsl()
        + &format!("@group(0) @binding(2) var<{space}> rules: Rules;\n")
        + &format!("const ACTORS = Eight(vec4u({}), vec4u({}));\n", actors[..4].join(", "), actors[4..].join(", "))
        + &switches.map(|(name, on)| format!("const {name} = {on};\n")).concat()
        + &counts.map(|(name, count)| format!("const {name} = {count}u;\n")).concat()
        + &String::from_iter(
            [
                ARRIVES,
                KNOWS,
                SEEN_SHUT,
                PLANNED,
                FOUND_AT,
                AIMED_HOPS,
                VISITED,
                RECALL,
                IMPRESSIONS,
                FACET_BLOCK,
                TO_ACTORS,
                TO_TIES,
                STEP_COSTS,
                QUIRK_ENDS,
            ]
            .map(|field| {
                let word =
                    scenario.columns.find(field).map_or(scenario.columns.block(field).start, |column| column.word);
                format!("const {}_WORD = {word}u;\n", field.to_uppercase())
            }),
        )
        + &join(&ALWAYS, scenario)
        + &join(parts, scenario)
}

fn join(parts: &[Part], scenario: &Scenario) -> String {
    let text = |part: &Part| match part {
        Part::File(text) => text.to_string(),
        Part::Generated(generate) => generate(scenario),
        Part::Mind => join(&FOR_MINDS, scenario) + &mind::accessors(scenario),
    };
    parts.iter().map(text).collect()
}
