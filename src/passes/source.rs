//! Puts a shader's source together by concatenation, which is enough since WGSL's declarations may come in any order.

use super::mind;
use crate::{
    columns::{
        AIMED_HOPS, ARRIVES, FOUND_AT, IMPRESSIONS, KNOWS, PLANNED, RECALL, SEEN_SHUT, VISITED,
        character::{FACET_BLOCK, ORDER, TO_ACTORS, TO_TIES},
        purpose::{QUIRK_ENDS, STEP_COSTS},
    },
    layout::{Plan, constants},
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
        $crate::passes::source::Part::File(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $path)))
    };
}
pub(crate) use shader;

pub(crate) const MAP: Part = shader!("shared/map.wgsl");
pub(super) const AREAS: Part = shader!("shared/areas.wgsl");
pub(super) const DOORS: Part = shader!("shared/doors.wgsl");
pub(crate) const SIGHT: Part = shader!("shared/sight.wgsl");
pub(crate) const CELLS: Part = shader!("shared/cells.wgsl");
pub(crate) const EXPRESSION: Part = shader!("shared/expression.wgsl");
pub(super) const FIELDS: Part = shader!("shared/fields.wgsl");
pub(super) const COMMONS: Part = shader!("shared/commons.wgsl");
pub(super) const TALLIES: Part = shader!("shared/tallies.wgsl");

const ALWAYS: [Part; 3] = [shader!("shared/records.wgsl"), shader!("shared/common.wgsl"), shader!("shared/goal.wgsl")];
const FOR_MINDS: [Part; 20] = [
    MAP,
    AREAS,
    COMMONS,
    TALLIES,
    shader!("shared/diary.wgsl"),
    shader!("shared/party.wgsl"),
    shader!("shared/events.wgsl"),
    shader!("shared/thinker.wgsl"),
    shader!("shared/ties.wgsl"),
    shader!("shared/agent.wgsl"),
    shader!("shared/waypoints.wgsl"),
    shader!("shared/attention.wgsl"),
    shader!("shared/subject.wgsl"),
    shader!("shared/mood.wgsl"),
    shader!("shared/heart.wgsl"),
    shader!("shared/memories.wgsl"),
    shader!("shared/facets.wgsl"),
    shader!("shared/episodes.wgsl"),
    shader!("shared/temperament.wgsl"),
    shader!("shared/formula.wgsl"),
];

pub(crate) fn compose(parts: &[Part], scenario: &Scenario, plan: &Plan) -> String {
    let layers = &plan.layers;
    let switches = [
        ("MINDS_IN_PLANES", plan.tuning.minds_in_planes),
        ("SENSES_BY_CELL", plan.senses_by_cell()),
        ("FINE_THREADS", plan.tuning.fine_threads),
        ("MANY_COPIES", scenario.copies > 1),
        ("OWN_SEEDS", !scenario.seeds.is_empty()),
        ("FINDS", layers.findings),
        ("HAS_WALLS", layers.walls),
        ("FINE_CELLS", layers.fine),
        ("HAS_SHAPES", layers.shapes),
        ("HAS_DOORS", layers.doors > 0),
        ("HAS_ZONES", layers.zones),
        ("HAS_OBSCURE_PLACES", layers.obscure),
        ("COUNTS_CROSSINGS", layers.tallies),
        ("CHOOSES_AREAS", layers.among),
        ("SWITCHES", scenario.actions.iter().any(|action| action.target.switches())),
        ("KEEPS_REACH", scenario.actions.iter().any(Action::keeps_reach)),
        ("COLLIDES", scenario.collisions),
        ("HAS_WAYPOINTS", layers.waypoints),
        ("ATTENDS", layers.attention),
        ("GOES_TO_SPOTS", layers.spots),
        ("GOES_TO_AREAS", layers.areas),
        ("HAS_PARTNERS", layers.partners),
        ("SEEKS_MOOD", layers.seeks_mood),
        ("DRAWS_LOTS", layers.draws_lots),
        ("GOES_FAR", layers.far),
        ("GOES_TO_POINTS", layers.partners || layers.far || layers.lines),
        ("HAS_LINES", layers.lines),
        ("ASKS", layers.asks),
        ("CLAIMS", layers.claims),
        ("HAS_PARTIES", layers.parties),
        ("HAS_SIGNALS", layers.signals),
        ("EVENTS_EMIT", scenario.events.iter().any(|event| event.emits.is_some())),
        ("HAS_FIELDS_OF_VIEW", scenario.signals.iter().any(|signal| signal.field_of_view < 360.0)),
        ("STIMULATES", !scenario.stimuli().is_empty()),
        ("HAS_ATTITUDES_TO_ACTORS", !scenario.columns.block(TO_ACTORS).is_empty()),
        ("HAS_ATTITUDES_TO_TIES", !scenario.columns.block(TO_TIES).is_empty()),
        ("ORDERS", scenario.columns.find(ORDER).is_some()),
        ("FIGHTS", scenario.combat.is_some()),
        ("PLANS", layers.plans),
        ("HAS_EPISODES", scenario.episodes.is_some()),
        ("TAKES_CHANCES", scenario.actions.iter().any(|action| action.chance.is_some())),
        ("TALKS", !scenario.turns.is_empty()),
        ("TELLS_STORIES", scenario.events.iter().any(|event| event.told.is_some())),
        ("FEELS", layers.emotions),
        ("SYNCS", scenario.actions.iter().any(|action| action.sync.is_some())),
        ("FLEES", scenario.actions.iter().any(|action| action.flight > 0.0)),
        ("ANNOUNCES", scenario.rooms.iter().any(|room| room.enter.or(room.leave).is_some())),
    ];
    let counts = [
        ("LIGHT_SHARE", plan.tuning.light_share() as usize),
        ("SCAN_LANES", plan.tuning.scan_lanes() as usize),
        ("THINK_TICKS", scenario.think_ticks as usize),
        ("SEEN_SLOTS", layers.seen_slots()),
        ("LABELLED_TIES", scenario.labelled_ties()),
        ("VISITED_FOURS", scenario.columns.block(VISITED).len() / 4),
        // WGSL has no empty arrays.
        ("DOORS", layers.doors.max(1)),
        ("SIGNAL_KINDS", scenario.signals.len()),
        ("SURVEYING_GROUPS", scenario.filters.iter().fold(0, |groups, filter| groups | 1 << filter.group)),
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
