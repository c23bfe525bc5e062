//! The switches that suit a run to its adapter change no result, and a device compiles nothing twice.

use madding::{
    Device, Overrides, Scenario, Simulation,
    unstable::testing::{self, Options, Tuning},
};

use crate::support::*;

/// The state's hash, and the measures, which are no part of it.
fn outcome(scenario: &Scenario, tuning: Tuning, ticks: u32) -> String {
    outcome_on(&device(), scenario, tuning, ticks)
}

fn outcome_on(device: &Device, scenario: &Scenario, tuning: Tuning, ticks: u32) -> String {
    let setup = Options { tuning: Some(tuning), ..Options::default() };
    let mut simulation = testing::start(device, scenario, &setup).unwrap();
    simulation.step(ticks).unwrap();
    let summary = simulation.summary().unwrap();
    format!("{:?} {:?} {:?}", summary.state_hash, summary.measures, summary.actions)
}

/// Ties, a filter of each kind and a percentile: something for every switch to change the layout of.
const GOSSIPS: &str = "world.size = [25, 25]
    copies = 2
    groups.all.count = 403
    groups.all.variables = { chats = 0, glum.count = 'other.pleasantness < 0', friend.nearest = 'other.chats > 0' }
    actions.chat = { with = 'neighbour', score = 'random()', seconds = 1, add.chats = 1, mood.pleasantness = 0.5 }
    actions.rest = { score = 0.6, seconds = 1 }
    measures.chats = { percentile = 90, of = 'chats + openness' }";

#[test]
fn each_switch_alone_and_all_together_give_one_hash() {
    let gossips = scenario(GOSSIPS);
    let usual = outcome(&gossips, Tuning::FOR_SOFTWARE, 60);
    for tuning in (0..4).map(|switch| Tuning::FOR_SOFTWARE.flipped(switch)).chain([Tuning::FOR_HARDWARE]) {
        assert_eq!(outcome(&gossips, tuning, 60), usual, "{tuning}");
    }
    assert_eq!(outcome_on(&testing::narrow_device(13).unwrap(), &gossips, Tuning::FOR_HARDWARE, 60), usual, "folded");
}

/// In this jam, a workgroup's agents ask for more routes than it has lanes.
#[test]
fn a_workgroup_finds_the_same_detours_together_as_its_threads_do_alone() {
    let jam = case("routes/jammed-door", &Overrides::new().set("routes.congestion", 4));
    let [alone, together] = [Tuning::FOR_SOFTWARE, Tuning::FOR_HARDWARE].map(|tuning| outcome(&jam, tuning, 300));
    assert_eq!(alone, together);
    assert!(!alone.contains("\"wide.forward\": Some(0.0)") && alone.contains("wide.forward"), "{alone}");
}

#[test]
fn a_list_is_served_once_however_few_of_the_workgroups_it_fills() {
    // On this device the dispatches are folded too.
    let narrow = testing::narrow_device(20).unwrap();
    for busy in [1, 333, 7001, 19_999] {
        let body = format!(
            "world.size = [300, 300]
            groups.busy = {{ count = {busy}, variables.done = 0 }}
            groups.idle.count = {}
            actions.work = {{ groups = 'busy', score = 1, add.done = 1 }}
            actions.doze = {{ groups = 'idle', score = 1, seconds = 99 }}",
            20_000 - busy
        );
        let setup = Options { tuning: Some(Tuning::FOR_SOFTWARE), ..Options::default() };
        let mut simulation = testing::start(&narrow, &scenario(&body), &setup).unwrap();
        // The first of four thinks only chooses, and each of the others completes the work and chooses it again.
        simulation.step(20).unwrap();
        assert_eq!(values(&simulation, "done"), vec![3.0; busy]);
    }
}

#[test]
#[ignore = "slow"]
fn slow_all_sixteen_tunings_give_one_hash_of_town() {
    let town = built_in("town", &Overrides::new().agents(3001));
    let usual = outcome(&town, Tuning::FOR_SOFTWARE, 300);
    for bits in 1..16 {
        let tuning = Tuning::of([1, 2, 4, 8].map(|bit| bits & bit != 0));
        assert_eq!(outcome(&town, tuning, 300), usual, "{tuning}");
    }
}

#[test]
#[ignore = "slow"]
fn slow_the_tuning_of_a_gpu_gives_the_same_hash_of_each_kind_of_mind() {
    for name in ["maze", "panic", "election", "companions", "academy"] {
        let scenario = built_in(name, &Overrides::new().agents(500));
        let [software, hardware] = [Tuning::FOR_SOFTWARE, Tuning::FOR_HARDWARE].map(|it| outcome(&scenario, it, 300));
        assert_eq!(software, hardware, "{name}");
    }
}

#[test]
fn a_snapshot_goes_on_alike_under_another_tuning() {
    let setup = Options { tuning: Some(Tuning::FOR_HARDWARE), ..Options::default() };
    let mut first = testing::start(&device(), &scenario(GOSSIPS), &setup).unwrap();
    first.step(23).unwrap();
    let mut second = Simulation::resume(&first.snapshot().unwrap(), &Overrides::new()).unwrap();
    [&mut first, &mut second].into_iter().for_each(|simulation| simulation.step(20).unwrap());
    assert_eq!(first.summary().unwrap().state_hash, second.summary().unwrap().state_hash);
}

#[test]
fn a_device_compiles_only_the_kernels_whose_source_is_new() {
    let device = Device::open(None).unwrap();
    let pipelines_after = |agents: u32, score: &str| {
        let body = format!("world.size = [20, 20]\ngroups.all.count = {agents}\nactions.rest.score = '{score}'");
        Simulation::on(&device, &scenario(&body)).unwrap();
        testing::pipelines(&device)
    };
    let first = pipelines_after(10, "openness");
    assert!(first > 10);
    assert_eq!(pipelines_after(200, "openness"), first);
    assert_eq!(pipelines_after(10, "neuroticism"), first + 1, "only `decide` reads a score");
}

#[test]
fn a_case_that_is_no_crowd_is_not_tuned_on() {
    let folder = Folder::new();
    for case in ["render", "circles"] {
        folder.refuse(&format!("bench {case} --tune --agents 100"), &[case, "times the ticks of a crowd"]);
    }
}

#[test]
fn tuning_prints_a_row_for_each_switch_and_keeps_the_winner() {
    let folder = Folder::new();
    let printed = folder.succeed("bench hall --tune --seconds 1");
    assert!(Tuning::NAMES.iter().all(|switch| printed.contains(switch)), "{printed}");
    let kept = std::fs::read_dir(folder.path("cache")).unwrap().next().unwrap().unwrap().path();
    let tuning_of_a_run = || {
        folder.succeed("bench flow --agents 300 --seconds 1 --json b.json");
        folder.json("b.json")["tuning"].clone()
    };
    let wanted = serde_json::json!(Tuning::FOR_SOFTWARE.flipped(1));
    std::fs::write(&kept, serde_json::json!({ "tuning": wanted }).to_string()).unwrap();
    assert_eq!(tuning_of_a_run(), wanted);
    std::fs::write(&kept, "{ torn").unwrap();
    assert_ne!(tuning_of_a_run(), wanted);
}
