//! The `rules` uniform: what the passes need to know about a scenario besides its formulas.

use super::{constants::*, records::*};
use crate::{
    interop::{Section, or_none, plus_one},
    scenario::{
        self, Action, Decider, MAX_EVENTS, MAX_FILTERS, MAX_GROUPS, MAX_SEEDS, MAX_SIGNALS, On, Reach, Scenario,
        Statistic, Target, USUAL_REACH, Where, layers,
    },
};

/// The members of the WGSL struct `Rules`, in order.
pub(crate) fn rules(scenario: &Scenario) -> Vec<Section> {
    let word = |column: usize| scenario.columns[column].word as u32;
    let actions = scenario.actions.iter().map(|action| action_rule(scenario, action));
    let events = scenario.events.iter().map(|event| EventRule {
        scene: scene(scenario, event.scene),
        // Ticks count from 1, so an event at the very start belongs to the first.
        first: scenario.ticks_in(event.at).max(1),
        period: event.every.map_or(if event.flag.is_some() { 1 } else { NONE }, |every| scenario.ticks_in(every)),
        flag: event.flag.map_or(0, |bit| 1 << bit),
        signal: or_none(event.emits),
        source: event.source.unwrap_or(NONE),
        last_told: event.told.map_or(0, |seconds| scenario.ticks_in(event.at + seconds)),
        ..Default::default()
    });
    let groups = scenario.groups.iter().enumerate().map(|(index, group)| GroupRule {
        decider: match group {
            _ if group.decides_by(Decider::Weighted) => DECIDER_WEIGHTED,
            _ if group.decides_by(Decider::Mood) => DECIDER_MOOD,
            _ => DECIDER_SCORE,
        },
        reconsider: if scenario.has_choice(index) { scenario.ticks_in(group.reconsider) } else { NONE },
        margin: group.margin,
        leader: group.leader.unwrap_or(NONE),
        moves: std::array::from_fn(|n| scenario.moves_of(index).nth(n).map_or(0, |(action, _)| action as u8)),
        move_count: scenario.moves_of(index).count() as u32,
        opening: plus_one(scenario.opening_of(index)),
        plans: group.decides_by(Decider::Plan).into(),
        goals: group.goals.iter().rev().fold(0, |queue, &goal| queue << 5 | (goal as u32 + 1)),
    });
    let signals = scenario.signals.iter().enumerate().map(|(kind, signal)| SignalRule {
        feels: signal.feels.into(),
        word: word(signal.column),
        groups: signal.listeners.0,
        reach: if let Reach::Earshot(metres) = signal.reach { metres } else { scenario.sight },
        audience: match signal.reach {
            Reach::Sight | Reach::Partner => TO_SIGHT,
            Reach::Earshot(_) => TO_EARSHOT,
            Reach::Room => TO_ROOM,
        },
        view: if signal.field_of_view < 360.0 { (signal.field_of_view / 2.0).to_radians().cos() } else { -2.0 },
        priority: signal.priority,
        timeout: scenario.ticks_in(signal.timeout).max(scenario.think_ticks),
        is_answered: scenario.layers.reactions.all.iter().any(|reaction| reaction.signal == Some(kind)).into(),
    });
    let filters = scenario.filters.iter().map(|filter| FilterRule {
        group: filter.group as u32,
        word: word(filter.column),
        finds_nearest: scenario.columns[filter.column].holds_agent.into(),
        phobias: scenario.layers.quirks.phobias_of(filter.column),
    });
    let mut histograms = 0..;
    let measures = scenario.measures.iter().map(|measure| {
        let (histogram, share) = match measure.statistic {
            Statistic::Percentile(percent) => (histograms.next().unwrap_or(NONE), (100.0 * percent).round() as u32),
            _ => (NONE, 0),
        };
        MeasureRule { scene: scene(scenario, measure.scene), histogram, share, ..Default::default() }
    });
    let mut all = vec![
        Section::array("actions", MAX_ACTIONS as usize, actions),
        Section::array("events", MAX_EVENTS, events),
        Section::array("groups", MAX_GROUPS, groups),
        Section::array("signals", MAX_SIGNALS, signals),
        Section::array("filters", MAX_FILTERS, filters),
        Section::array("measures", MAX_MEASURES as usize, measures),
        Section::one("thresholds", thresholds(scenario)),
        seeds(scenario),
    ];
    all.extend(layers::all().flat_map(|layer| (layer.rules)(scenario)));
    all.extend(first_faults(scenario));
    all
}

/// The contents of the buffer.
pub(crate) fn rules_bytes(scenario: &Scenario) -> Vec<u8> {
    let mut bytes = Vec::from_iter(rules(scenario).into_iter().flat_map(|section| section.bytes));
    bytes.resize(bytes.len().next_multiple_of(16), 0);
    bytes
}

/// For each generated function, the number of its first formula among those whose faults are counted. These are single
/// words, so they come after every section that has to start at a whole vector.
fn first_faults(scenario: &Scenario) -> impl Iterator<Item = Section> {
    scenario.formula_sets().scan(scenario.events.len() as u32, |next, set| {
        let bytes = std::mem::replace(next, *next + set.cases.len() as u32).to_le_bytes().to_vec();
        Some(Section { name: format!("{}_faults", set.function), kind: "u32".to_owned(), bytes, outline: None })
    })
}

/// The seed of each copy, for a run whose copies have seeds of their own.
fn seeds(scenario: &Scenario) -> Section {
    let seeds: [u32; MAX_SEEDS] = std::array::from_fn(|n| scenario.seeds.get(n).map_or(0, |&seed| hashed(seed)));
    let (kind, bytes) = (format!("array<vec4u, {}>", MAX_SEEDS / 4), bytemuck::bytes_of(&seeds).to_vec());
    Section { name: "seeds".to_owned(), kind, bytes, outline: None }
}

/// A seed hashed to the 32 bits that shaders use.
pub(super) fn hashed(seed: u64) -> u32 {
    xxhash_rust::xxh3::xxh3_64(&seed.to_le_bytes()) as u32
}

fn thresholds(scenario: &Scenario) -> ThresholdRule {
    let rounds = scenario.rounds_in(DIAGNOSED_EVERY);
    let checks = |seconds| scenario.ticks_in(seconds).div_ceil(rounds * scenario.think_ticks);
    let limits = &scenario.thresholds;
    ThresholdRule {
        density: limits.crush_density as f32,
        level: limits.lock_level as f32,
        crush_checks: checks(limits.crush_seconds),
        lock_checks: checks(limits.lock_seconds),
        switches: limits.switches as u32,
        soon: scenario.ticks_in(limits.switch_seconds) / scenario.think_ticks,
        check_ticks: rounds * scenario.think_ticks,
        spare: 0,
    }
}

fn action_rule(scenario: &Scenario, action: &Action) -> ActionRule {
    let (aim, aim_index, column) = match action.target {
        Target::Here => (TARGET_HERE, 0, None),
        Target::Go(Where::Place(place)) => (aim_at(scenario, place), place, None),
        Target::Among(_) => (TARGET_AREA, 0, None),
        Target::Go(Where::Own(column)) => {
            (TARGET_OWN, plus_one(scenario.columns[column].spot_of) as usize, Some(column))
        }
        Target::Thing(kind) => (TARGET_POINT, layers::things::aim_index(scenario, action, kind), None),
        Target::Patrol(place) => (TARGET_PATROL, place, scenario.places[place].patrol_column),
        Target::Waypoint => (TARGET_WAYPOINT, 0, None),
        Target::Noticed => (TARGET_NOTICED, 0, None),
        Target::Scene(signal) => (TARGET_POINT, 0, Some(scenario.signals[signal].column)),
        Target::Actor(id) => (TARGET_ACTOR, id as usize, None),
        Target::Away | Target::Pointer => (TARGET_POINT, 0, None),
        Target::Neighbour => (TARGET_NEIGHBOUR, 0, None),
        Target::Held(column) => (TARGET_AGENT, 0, Some(column)),
        Target::Tied(_) => (TARGET_TIES, 0, None),
    };
    let flags = [
        (RULE_INTERRUPTIBLE, action.interruptible),
        (RULE_MOVES_MOOD, action.factors.is_some()),
        (RULE_ASKS, action.consent.is_some()),
        (RULE_QUEUES, action.queues),
        (RULE_TOGETHER, action.together.is_some()),
        (RULE_TELLS, action.tells.is_some()),
        (RULE_CLAIMS_OTHER, action.claims_other()),
        (RULE_CLAIMS_SPOT, action.claims_spot()),
        (RULE_SWITCHES, action.target.switches()),
        (RULE_KEEPS_REACH, action.keeps_reach()),
        (RULE_LOOKS, action.looks),
        (RULE_SHARES, action.shares),
        (RULE_SIGNALS_PARTNER, action.signals_partner),
        (RULE_POINTED, action.target == Target::Pointer),
        (RULE_UNWELCOME, action.plan.is_unwelcome),
        (RULE_CHANCY, action.chance.is_some()),
        (RULE_SCRIPTED, action.scripted),
        (RULE_SYNCS, action.sync.is_some()),
        (RULE_PRICES_TARGET, scenario.prices_target(action)),
        (RULE_COST_READS_TARGET, action.plan.reads_target()),
    ];
    let label = if let Target::Tied(label) = action.target { Some(label) } else { action.together };
    let areas = if aim == TARGET_AREA { action.target.places(action.groups, scenario) } else { Vec::new() };
    ActionRule {
        aim,
        aim_index: aim_index as u32,
        groups: action.groups.0,
        exit_for: action.exit_for.0,
        pace: action.pace,
        flags: flags.into_iter().filter(|flag| flag.1).map(|flag| flag.0).sum(),
        word: column.map_or(0, |column| scenario.columns[column].word as u32),
        ties: label.map_or(0, |label| scenario.ties[label].mask()),
        signal: or_none(action.emits.or(action.tells)),
        area_count: areas.len() as u32,
        areas: std::array::from_fn(|n| areas.get(n).map_or(0, |&area| area as u8)),
        reach: action.reach.unwrap_or(USUAL_REACH),
        flight: action.flight,
        required: action.plan.requires.into(),
        gives: action.plan.gives.into(),
        patience: action.sync.map_or(0, |seconds| scenario.ticks_in(seconds)),
        gesture: action.gesture.map_or(NONE, |gesture| gesture as u32),
    }
}

fn aim_at(scenario: &Scenario, place: usize) -> u32 {
    if scenario.places[place].spots() == 0 { TARGET_AREA } else { TARGET_SPOTS }
}

fn scene(scenario: &Scenario, scene: scenario::Scene) -> Scene {
    Scene {
        on: match scene.on {
            On::Agents => ON_AGENTS,
            On::Spots => ON_SPOTS,
            On::World => ON_WORLD,
        },
        groups: scene.groups.0,
        aim: scene.place.map_or(TARGET_HERE, |place| aim_at(scenario, place)),
        place: scene.place.unwrap_or(0) as u32,
        radius: scene.radius,
        ..Default::default()
    }
}
