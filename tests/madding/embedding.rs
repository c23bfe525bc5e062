//! What a program does with a simulation between ticks.

use madding::{Device, Error, Overrides, Scenario, Simulation};

use crate::support::*;

const PLAZA: &str = include_str!("../../examples/plaza.toml");

fn plaza() -> Scenario {
    Scenario::parse(PLAZA, &Overrides::new()).unwrap()
}

fn hash(simulation: &mut Simulation) -> String {
    simulation.summary().unwrap().state_hash
}

fn read(simulation: &Simulation, column: &str) -> Vec<f32> {
    simulation.read(&[column]).unwrap().wait().unwrap().values().to_vec()
}

#[test]
fn the_library_and_the_command_give_one_hash_whether_ticks_are_stepped_or_submitted() {
    let folder = Folder::new();
    folder.succeed("run town --agents 1000 --seed 7 --seconds 5 --out out");
    let town = Scenario::load("town", &Overrides::new().agents(1000).set("seed", 7)).unwrap();
    let mut simulation = Simulation::on(&Device::open(None).unwrap(), &town).unwrap();
    for _ in 0..40 {
        simulation.submit(1).unwrap();
        drop(simulation.read(&["x"]).unwrap());
    }
    simulation.step(10).unwrap();
    assert_eq!(hash(&mut simulation), folder.json("out/summary.json")["state_hash"]);
}

#[test]
fn a_table_holds_what_the_agents_and_their_faces_did_when_it_was_asked_for() {
    let folder = Folder::new();
    folder.succeed("run town --agents 1000 --seconds 20 --faces 1,2 --out out");
    let mut simulation = simulate(&Scenario::load("town", &Overrides::new().agents(1000)).unwrap());
    simulation.step(200).unwrap();
    let rows = folder.csv("out/agents.csv");
    let agents = simulation.agents().unwrap();
    let held = rows[0].keys().filter(|name| agents.iter().any(|agent| agent.value(name).is_some()));
    let names = Vec::from_iter(["x", "y", "walked"].into_iter().chain(held.map(String::as_str)));
    let faces = Vec::from_iter(folder.csv("out/faces.csv").into_iter().filter(|row| number(row, "time") == 20.0));
    let shapes = Vec::from_iter(madding::unstable::bindings::blendshapes().map(|name| format!("face.{name}")));
    let all = simulation.read(&names).unwrap();
    let kinds = simulation.read(&["group", "action"]).unwrap();
    let two = simulation.read_of(&[1, 2], &Vec::from_iter(shapes.iter().map(String::as_str))).unwrap();
    simulation.submit(30).unwrap();
    wait_until(|| all.is_ready());

    assert!(names.len() > 20 && faces.len() == 2);
    for (row, values) in rows.iter().zip(all.wait().unwrap().rows()) {
        for (&name, &value) in names.iter().zip(values) {
            assert_eq!(row[name].is_empty(), value.is_nan(), "{name}");
            assert!(value.is_nan() || (number(row, name) - f64::from(value)).abs() < 1e-3, "{name}");
        }
    }
    let scenario = simulation.scenario();
    for (row, values) in rows.iter().zip(kinds.wait().unwrap().rows()) {
        assert_eq!(row["group"], scenario.groups().nth(values[0] as usize).unwrap().0);
        assert_eq!(
            row["action"],
            if values[1].is_nan() { "" } else { scenario.actions().nth(values[1] as usize).unwrap() }
        );
    }
    let two = two.wait().unwrap();
    assert!(two.values().iter().any(|&weight| weight > 0.05));
    for (row, weights) in faces.iter().zip(two.rows()) {
        shapes
            .iter()
            .zip(weights)
            .for_each(|(name, &weight)| assert_near(weight.into(), number(row, &name[5..]), 1e-3));
    }
}

#[test]
fn an_injected_event_reaches_its_scene_or_a_circle_or_the_spots_or_the_world_in_every_copy() {
    let body = "copies = 2\nworld = { size = [40, 10], variables.alarms = 0 }\nplaces.west.rect = [0, 0, 20, 10]\n\
        places.tills = { spots = [[5, 5], [9, 5]], variables.cash = 1 }\nplaces.safes = { spots = [[30, 5]], variables.cash = 1 }\n\
        groups.all = { count = 100, variables.hit = 0 }\ngroups.deaf = { count = 20, variables.hit = 0 }\n\
        measures.tills = { on = 'spots', place = 'tills', sum = 'spot.cash' }\nmeasures.safes = { on = 'spots', place = 'safes', sum = 'spot.cash' }\n\
        measures.alarms = { on = 'world', sum = 'world.alarms' }\n\
        [[events]]\nname = 'bang'\ninjected = true\nplace = 'west'\ngroups = 'all'\nadd.hit = 1\n\
        [[events]]\nname = 'pay'\nat = 999\non = 'spots'\nplace = 'tills'\nadd.spot.cash = 2\n\
        [[events]]\nname = 'ring'\nwhen = 'time > 999'\non = 'world'\nadd.world.alarms = 1";
    let mut simulation = run(body, 20);
    ["bang", "pay", "ring"].into_iter().for_each(|event| simulation.inject(event).unwrap());
    simulation.inject_at("bang", [25.0, 5.0], 9.0).unwrap();
    for agent in simulation.agents().unwrap().iter() {
        let reached =
            u32::from(agent.position()[0] <= 20.0) + u32::from(distance(agent.position(), [25.0, 5.0]) <= 9.0);
        assert_eq!(agent.value("hit"), Some(if agent.group() == "all" { reached.into() } else { 0.0 }), "{agent:?}");
    }
    assert_eq!(["tills", "safes", "alarms"].map(|name| measure(&mut simulation, name)), [12.0, 2.0, 2.0]);
}

#[test]
fn injections_between_two_ticks_build_on_each_other_draw_anew_and_report_faults() {
    let body = "world = { size = [9, 9], variables.pot = 0 }\ngroups.all = { count = 3, variables.luck = 0 }\n\
        measures.pot = { on = 'world', sum = 'world.pot' }\n\
        [[events]]\nname = 'pay'\ninjected = true\nadd.world.pot = 1\n\
        [[events]]\nname = 'double'\ninjected = true\non = 'world'\nset.world.pot = '2 * world.pot'\n\
        [[events]]\nname = 'roll'\ninjected = true\nset.luck = 'random() + 0 / luck'";
    let mut first = start(body);
    ["pay", "double", "roll"].into_iter().for_each(|event| first.inject(event).unwrap());
    let (rolled, mut second) =
        (read(&first, "luck"), Simulation::resume(&first.snapshot().unwrap(), &Overrides::new()).unwrap());
    [&mut first, &mut second].into_iter().for_each(|simulation| simulation.inject("roll").unwrap());
    assert!(read(&first, "luck") != rolled && read(&first, "luck") == read(&second, "luck"));
    assert_eq!(measure(&mut first, "pot"), 6.0);
    first.step(1).unwrap();
    let findings = first.summary().unwrap().findings;
    assert!(findings.iter().any(|it| it.kind == "bad_formula" && it.subject == "roll"), "{findings:?}");
}

#[test]
fn a_steered_actor_walks_to_each_point_and_takes_an_order() {
    let bow = "[actions.bow]\ngroups = 'player'\nseconds = 5";
    let mut simulation = simulate(&Scenario::parse(&format!("{PLAZA}{bow}"), &Overrides::new()).unwrap());
    for point in [[5.0, 5.0], [35.0, 20.0]] {
        simulation.steer("player", [20.0, 29.0]).unwrap();
        simulation.step(10).unwrap();
        simulation.steer("player", point).unwrap();
        simulation.step(250).unwrap();
        assert!(distance(positions(&simulation)[0], point) < 2.0, "{:?}", positions(&simulation)[0]);
    }
    simulation.order("player", "bow").unwrap();
    simulation.step(10).unwrap();
    assert_eq!(actions(&simulation)[0], "bow");
}

#[test]
fn what_is_set_is_kept_in_range_shown_at_once_and_acted_on() {
    let body = "world.size = [20, 20]\nparameters.limit = 5\nemotions = {}\ngroups.all = { count = 4, variables.gold = 1 }\n\
        actions.spend = { when = 'gold > limit', score = 1, seconds = 99 }";
    let mut simulation = start(body);
    simulation.set("gold", [(1, 3.0), (2, 4.0), (1, 9.0)]).unwrap();
    simulation.set("openness", [(0, 7.0)]).unwrap();
    simulation.set("pleasantness", [(3, 0.6)]).unwrap();
    simulation.set("fear", [(0, 0.5), (1, 0.5)]).unwrap();
    simulation.set("hope", [(0, 0.0), (1, 0.25)]).unwrap();
    assert_eq!(read(&simulation, "gold"), [1.0, 9.0, 4.0, 1.0]);
    assert_eq!(read(&simulation, "openness")[0], 1.0);
    assert_near(read(&simulation, "happy")[3].into(), 0.6, 0.01);
    assert_eq!([read(&simulation, "fear"), read(&simulation, "hope")], [[0.5, 0.0, 0.0, 0.0], [0.0, 0.25, 0.0, 0.0]]);
    let spending = |simulation: &Simulation| Vec::from_iter(read(simulation, "action").iter().map(|&it| it == 0.0));
    simulation.step(10).unwrap();
    assert_eq!(spending(&simulation), [false, true, false, false]);
    simulation.set_parameter("limit", 2.0).unwrap();
    simulation.step(10).unwrap();
    assert_eq!(spending(&simulation), [false, true, true, false]);

    simulation.set("gold", [(0, 3.0)]).unwrap();
    for (changes, spends) in [(Overrides::new(), true), (Overrides::new().set("parameters.limit", 5), false)] {
        let mut resumed = Simulation::resume(&simulation.snapshot().unwrap(), &changes).unwrap();
        resumed.step(10).unwrap();
        assert_eq!(spending(&resumed)[0], spends);
    }
}

#[test]
fn a_bad_call_says_why_and_changes_nothing() {
    let mut simulation = simulate(&plaza());
    let before = hash(&mut simulation);
    let refusals: [(Result<(), Error>, &str); 18] = [
        (simulation.inject("firecraker"), "did you mean `firecracker`"),
        (simulation.inject_at("firecracker", [41.0, 0.0], 1.0), "outside the world"),
        (simulation.inject_at("firecracker", [1.0, 1.0], -1.0), "below 0"),
        (simulation.inject_at("firecracker", [1.0, 1.0], f64::NAN), "not a number"),
        (simulation.steer("strollers", [1.0, 1.0]), "unknown actor"),
        (simulation.steer("player", [f64::NAN, 1.0]), "outside the world"),
        (simulation.order("player", "stroll"), "use one of: walk"),
        (simulation.set("fright", [(1, 1.0), (0, 1.0)]), "who have no `fright`"),
        (simulation.set("energy", [(1, 1.0), (251, 1.0)]), "no agent 251"),
        (simulation.set("energy", [(1, f64::INFINITY)]), "not a number"),
        (simulation.set("happy", [(1, 1.0)]), "cannot be set"),
        (simulation.set_parameter("wage", 1.0), "the scenario has none"),
        (simulation.read(&["face.jawopen"]).map(drop), "did you mean `face.jawOpen`"),
        (simulation.read(&[]).map(drop), "from 1 to"),
        (simulation.read_of(&[999], &["x"]).map(drop), "no agent 999"),
        (simulation.add_agents("strollers", &[[1.0, 1.0]; 51]).map(drop), "has 50 to spare"),
        (simulation.remove_agents(&[3, 251]), "no agent 251"),
        (simulation.submit(u32::MAX), "at most"),
    ];
    for (result, wanted) in refusals {
        let error = result.expect_err(wanted);
        assert!(error.kind() == madding::ErrorKind::Input && error.to_string().contains(wanted), "{wanted}: {error}");
    }
    assert_eq!(simulation.read_of(&[], &["x"]).unwrap().wait().unwrap().rows().len(), 0);
    assert_eq!(hash(&mut simulation), before);
}

#[test]
fn a_run_that_a_program_meddles_with_goes_on_from_a_snapshot_as_if_it_had_not_stopped() {
    let crowded = "world.size = [12, 12]\nplaces.gate.rect = [0, 0, 2, 2]\nplaces.stall.rect = [0, 0, 3, 3]\n\
        groups.all = { count = 90, spare = 5, spawn = 'gate', arrivals.rate = 20, variables.felt = 0 }\n\
        actions.go = { go = 'stall', score = 1, seconds = 2 }\n\
        events = [{ name = 'count', injected = true, add.felt = 'nearby' }]";
    let meddle = |simulation: &mut Simulation| {
        simulation.inject("count").unwrap();
        simulation.remove_agents(&[0, 1]).unwrap();
        simulation.add_agents("all", &[[8.0, 8.0], [8.0, 9.0]]).unwrap();
    };
    let mut first = run(crowded, 30);
    meddle(&mut first);
    let mut second = Simulation::resume(&first.snapshot().unwrap(), &Overrides::new()).unwrap();
    for simulation in [&mut first, &mut second] {
        meddle(simulation);
        simulation.step(30).unwrap();
    }
    assert!(first.summary().unwrap().to_come > 5 && values(&first, "felt")[2] > 2.0);
    assert_eq!(hash(&mut first), hash(&mut second));
}

#[test]
fn a_map_can_be_given_from_memory_and_stays_with_the_snapshot() {
    let overrides = Overrides::new().file("nowhere/level.txt", rows(6, 4, |_, _| false).join("\n"));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.toml");
    std::fs::write(&path, "format = 1\nworld.map = 'nowhere/level.txt'\ngroups.all.count = 5").unwrap();
    let level = Scenario::load(path, &overrides).unwrap();
    let snapshot = simulate(&level).snapshot().unwrap();
    let resumed = Simulation::resume(&snapshot, &Overrides::new()).unwrap();
    assert!(positions(&resumed).iter().all(|&[x, y]| x < 6.0 && y < 4.0));
}

#[cfg(feature = "host-device")]
#[test]
fn it_runs_on_a_hosts_device_and_leaves_the_instances_there() {
    use madding::wgpu::{self, BufferUsages};
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let open = |required_limits| {
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
        pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }))
            .unwrap()
    };
    let (weak, queue) = open(wgpu::Limits::downlevel_defaults());
    assert!(Device::of_host(&weak, &queue).unwrap_err().to_string().contains("max_storage_buffers_per_shader_stage"));

    let (device, queue) = open(wgpu::Limits::default());
    let mut simulation = Simulation::on(&Device::of_host(&device, &queue).unwrap(), &plaza()).unwrap();
    let first = simulation.instance_buffer(&["x", "y"]).unwrap();
    simulation.submit(20).unwrap();
    let instances = simulation.instance_buffer(&["x", "y"]).unwrap();
    assert!(instances == first && instances.usage().contains(BufferUsages::VERTEX));
    let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
    let seen = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: instances.size(),
        usage,
        mapped_at_creation: false,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_buffer_to_buffer(&instances, 0, &seen, 0, None);
    queue.submit([encoder.finish()]);
    seen.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    let seen: Vec<[f32; 2]> = bytemuck::pod_collect_to_vec(&seen.get_mapped_range(..).unwrap());
    let (present, spare) = seen.split_at(201);
    assert_eq!(Vec::from_iter(present.iter().map(|point| point.map(f64::from))), positions(&simulation)[..201]);
    assert!(spare.len() == 50 && spare.as_flattened().iter().all(|value| value.is_nan()));
}
