//! The constants that every shader starts with. Its switches compile out whatever a scenario does not use.

use crate::{
    columns::ORDER,
    formula::literal,
    interop::constants,
    layout::{
        self, BufferPlan,
        constants::{DETOURS_EVERY, NONE},
        counters,
    },
    scenario::{Action, Input, MAX_ACTORS, Scenario, layers},
    world::stack::LinkKind,
};

pub(super) fn constants(scenario: &Scenario, plan: &BufferPlan) -> String {
    let (features, any) = (&plan.features, |wanted: fn(&Action) -> bool| scenario.actions.iter().any(wanted));
    let weighs_routes_to_spots = |action: &Action| {
        let places = action.target.places(action.groups, scenario);
        action.weighs(Input::Route) && places.iter().any(|&place| scenario.places[place].spots() > 0)
    };
    let of_run = constants![
        MINDS_IN_PLANES = plan.tuning.minds_in_planes,
        SENSES_BY_CELL = plan.senses_by_cell(),
        FINE_THREADS = plan.tuning.fine_threads,
        LIGHT_SHARE = plan.tuning.light_share(),
        SCAN_LANES = plan.tuning.scan_lanes(),
        THINK_TICKS = scenario.think_ticks,
        MANY_COPIES = scenario.copies > 1,
        OWN_SEEDS = !scenario.seeds.is_empty(),
        FINDS = features.findings,
        HOLD_UPS = plan.hold_ups,
    ];
    let of_ground = constants![
        HAS_WALLS = features.walls,
        HAS_FLOORS = scenario.world.stack().is_some(),
        LEVELS = scenario.world.levels().len(),
        HAS_RIDES = features.rides,
        HAS_LIFTS = scenario.world.has(LinkKind::Lift),
        FINE_CELLS = features.fine,
        HAS_SHAPES = features.shapes,
        HAS_DOORS = features.doors > 0,
        // WGSL has no empty arrays.
        DOORS = features.doors.max(1),
        HAS_ZONES = features.zones,
        HAS_TERRAIN = features.terrain,
        HAS_ONE_WAYS = features.one_ways,
        WALLS_CHANGE = scenario.has_obstacles(),
        SPOTS_CHANGE = scenario.spots_change(),
        HAS_OBSCURE_PLACES = features.obscure,
        COUNTS_CROSSINGS = features.tallies,
    ];
    let of_people = constants![
        COLLIDES = scenario.collisions,
        HAS_PARTNERS = features.partners,
        SEEN_SLOTS = features.seen_slots(),
        LABELLED_TIES = scenario.labelled_ties(),
        QUERYING_GROUPS = scenario.filters.iter().fold(0u32, |groups, filter| groups | 1 << filter.group),
        DRAWS_LOTS = features.draws_lots,
    ];
    let of_behaviour = constants![
        CHOOSES_AREAS = features.among,
        SWITCHES = any(|action| action.target.switches()),
        KEEPS_REACH = any(Action::keeps_reach),
        GOES_TO_SPOTS = features.spots,
        GOES_TO_AREAS = features.areas,
        GOES_FAR = features.far || scenario.layers.parties.is_on(),
        WEIGHS_ROUTES_TO_SPOTS = features.walls && scenario.actions.iter().any(weighs_routes_to_spots),
        DETOUR_ROUNDS = scenario.rounds_in(DETOURS_EVERY),
        GOES_TO_POINTS = features.partners || features.far || features.queues || features.rides || scenario.spreads(),
        HAS_QUEUES = features.queues,
        HAS_QUEUE_LINES = features.queues && scenario.places.iter().any(|place| !place.service.lines.is_empty()),
        HAS_SEATS = scenario.places.iter().any(|place| !place.service.seats.is_empty()),
        TAKES_BATCHES = features.queues && scenario.has_rides(),
        SPREADS = scenario.spreads(),
        ASKS = features.asks,
        CLAIMS = features.claims,
        HAS_PARTIES = features.parties,
        ORDERS = scenario.columns.find(ORDER.name).is_some(),
        TAKES_CHANCES = any(|action| action.chance.is_some()),
        SYNCS = any(|action| action.sync.is_some()),
        FLEES = any(|action| action.flight > 0.0),
        HAS_SIGNALS = features.signals,
        QUEUES_SIGNALS = features.queues_signals,
        SIGNAL_KINDS = scenario.signals.len(),
        SHOUT_KINDS = features.shouts as u32,
        HAS_FIELDS_OF_VIEW = scenario.signals.iter().any(|signal| signal.field_of_view < 360.0),
        EVENTS_EMIT = scenario.events.iter().any(|event| event.emits.is_some()),
        TELLS_STORIES = scenario.events.iter().any(|event| event.told.is_some()),
    ];
    let actors = scenario.actors().map(|actor| actor.0).chain(std::iter::repeat(NONE)).take(MAX_ACTORS);
    let actors = Vec::from_iter(actors.map(|id| format!("{id}u")));
    let (low, high) = (actors[..4].join(", "), actors[4..].join(", "));
    let actors = format!("const LOW_ACTORS = vec4u({low});\nconst HIGH_ACTORS = vec4u({high});\n");
    let heights = Vec::from_iter(scenario.world.levels().iter().map(|&height| literal(height)));
    let heights = format!("const LEVEL_HEIGHTS = array({});\n", heights.join(", "));
    let own =
        [layout::constants::wgsl(), counters::wgsl(), of_run, of_ground, of_people, of_behaviour, actors, heights];
    let own = own.into_iter().chain([layout::causes::wgsl(scenario)]);
    own.chain(layers::all().map(|layer| (layer.constants)(scenario))).collect()
}
