//! Every shader is valid, fits wgpu's default limits, and agrees with Rust on what they share.

use std::collections::BTreeSet;

use madding::{
    Overrides, Scenario,
    unstable::testing::{self, Tuning},
};
use wgpu::naga::{self, valid};

use crate::support::*;

fn scenarios() -> Vec<Scenario> {
    let everything = Overrides::new()
        .set("copies", 2)
        .set("places.gate", "{ rect = [0, 0, 5, 5], exit = true }")
        .set("places.lock", "{ circle = [9, 9, 2], door = 'shut', speed = 0.5 }")
        .set("lines.count", "{ from = [0, 7], to = [7, 0] }")
        .set("groups.guests", "{ like = 'quiet', count = 9, spawn = 'gate', arrivals.rate = 1, knows.gate = 0.5 }")
        .set("actions.quit", "{ go = 'gate', score = 0 }");
    let built_in =
        ["town", "flow", "jam", "hall", "evacuation", "maze", "party", "panic", "election", "companions", "academy"]
            .map(|name| Scenario::load(name, &Overrides::new()).unwrap());
    built_in
        .into_iter()
        .chain([Scenario::load("town", &everything).unwrap(), scenario("world.size = [5, 5]\ngroups.all.count = 0")])
        .collect()
}

#[test]
fn every_shader_is_valid_and_binds_at_most_eight_storage_buffers() {
    // The rules go in a storage buffer only on a device that has a binding to spare for them.
    let tuning = Tuning { rules_in_storage: false, ..Tuning::FOR_HARDWARE };
    let all = scenarios().iter().flat_map(|scenario| testing::tuned_shaders(scenario, tuning)).collect::<Vec<_>>();
    for source in BTreeSet::from_iter(all.iter().map(|shader| &shader.1)) {
        let module =
            naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
        let info =
            valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::default()).validate(&module);
        let info = info.unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
        for (entry, _) in all.iter().filter(|shader| shader.1 == *source) {
            let uses = info.get_entry_point(module.entry_points.iter().position(|point| point.name == *entry).unwrap());
            let storage = module.global_variables.iter().filter(|(handle, variable)| {
                matches!(variable.space, naga::AddressSpace::Storage { .. }) && !uses[*handle].is_empty()
            });
            assert!(
                storage.count() <= wgpu::Limits::default().max_storage_buffers_per_shader_stage as usize,
                "{entry}"
            );
        }
    }
}

#[test]
fn shared_records_have_the_same_fields_and_offsets_in_rust_and_wgsl() {
    let outlines = testing::outlines(&scenarios()[0]);
    let mut found = BTreeSet::new();
    for (_, source) in testing::shaders(&scenarios()[0]) {
        for (_, kind) in naga::front::wgsl::parse_str(&source).unwrap().types.iter() {
            let Some((name, size, fields)) = outlines.iter().find(|outline| Some(outline.0) == kind.name.as_deref())
            else {
                continue;
            };
            let naga::TypeInner::Struct { members, span } = &kind.inner else { panic!("{name} is no struct") };
            let members: Vec<_> =
                members.iter().map(|member| (member.name.as_deref().unwrap(), member.offset as usize)).collect();
            assert_eq!((&members, *span as usize), (fields, *size), "{name}");
            found.insert(*name);
        }
    }
    assert_eq!(found, outlines.iter().map(|outline| outline.0).collect());
}

#[test]
fn a_layer_that_is_not_used_has_no_dispatch() {
    let entries = |name| {
        Vec::from_iter(
            testing::shaders(&Scenario::load(name, &Overrides::new()).unwrap()).into_iter().map(|shader| shader.0),
        )
    };
    for (entry, in_town) in [("sense", true), ("apply_events", true), ("leave", false)] {
        assert_eq!(
            (entries("town").contains(&entry), entries("flow").contains(&entry)),
            (in_town, !in_town),
            "{entry}"
        );
    }
}

#[test]
fn each_of_128_actions_runs_its_own_formulas() {
    let options: String =
        (0..128).map(|n| format!("[actions.a{n}]\nscore = '-abs(wish - {n})'\nset.got = {n}\n")).collect();
    let simulation = run(
        &format!(
            "world.size = [50, 50]\n[groups.all]\ncount = 2000\nvariables = {{ wish = {{ min = 0, max = 127 }}, got = -1 }}\n{options}"
        ),
        10,
    );
    assert_eq!(values(&simulation, "got"), values(&simulation, "wish").into_iter().map(f64::round).collect::<Vec<_>>());
}

#[test]
fn every_layer_of_all_five_papers_runs_in_one_scenario() {
    let layers = [
        ("world", "{ generate = 'maze', rooms = 4 }"),
        ("waypoints", "{}"),
        ("attention", "{}"),
        ("emotions.contagion", "0.2"),
        ("rooms.yard.aura.joy", "0.1"),
        ("places.yard.rect", "[0, 0, 30, 30]"),
        ("signals.bang.feels.fear", "1"),
        ("reactions", "[{ to = 'bang', do = ['duck'] }]"),
        ("actions.duck", "{ seconds = 1, gesture = 'cower' }"),
        ("actions.brew.emit", "'bang'"),
        ("actions.ask.stimulus.other.kind", "0.2"),
        ("actions.look", "{ groups = 'dreamers', looks = true, score = 1 }"),
        ("actions.explore", "{ groups = 'dreamers', go = 'waypoints', score = 5, mood.energy = 0.9, emit = 'bang' }"),
        ("groups.dreamers", "{ count = 5, decider = 'mood', facets.warmth = 0.7 }"),
        (
            "groups.guides",
            "{ count = 5, decider = 'temperament', tags.lore = 0.5, variables.foes.count = 'other.group.spiders' }",
        ),
        ("tags.lore", "'knowledge'"),
        (
            "decisions.way",
            "{ place = 'yard', options.a = { do = 'duck', weights.persistence = 1 }, options.b.weights.harm_avoidance = 1 }",
        ),
        ("combat", "{ enemies = 'foes', fight = 'duck', flee = 'duck' }"),
        ("events", "[{ every = 5, emit = 'bang', stimulus.kind = 1, from = 'professor' }]"),
    ];
    let overrides = layers.into_iter().fold(Overrides::new(), |overrides, (key, value)| overrides.set(key, value));
    // The device is opened with the default limits, so passing one would be an error.
    let mut simulation = simulate(&Scenario::load("academy", &overrides).unwrap());
    simulation.step(600).unwrap();
    assert!(["explore", "duck", "dig"].iter().all(|action| counts(&mut simulation, action)[0] > 0));
    assert!(has_sound_formulas(&simulation.summary().unwrap()));
}
