//! Rides, which take a batch from their queue and let it off somewhere else.

use madding::{Overrides, Simulation};

use crate::support::*;

/// Two rides on the ground floor, whose riders are let off upstairs, where no link leads.
const FAIR: &str = "copies = 2\n\
    floors = { ground.size = [40, 30], upper = { size = [40, 30], elevation = 4 } }\n\
    groups.slow = { count = 140, spawn = 'west', variables = { off = 0, wait = -1 } }\n\
    groups.fast = { count = 220, spawn = 'east', variables = { off = 0, wait = -1 } }\n\
    ties.family = { size = 4, groups = 'slow' }\n\
    events = [{ at = 130, shut = 'wheel' }, { at = 170, open = 'wheel' }]\n\
    measures.riders = { count = 'riding' }\nmeasures.open = { on = 'world', sum = 'wheel.open' }\n\
    [places]\nwest = { floor = 'ground', rect = [0, 16, 18, 30] }\neast = { floor = 'ground', rect = [22, 10, 40, 30] }\n\
    coaster = { floor = 'ground', spots = [[2, 2]], queue = 140, queue_line = [[3, 2], [18, 2], [18, 14]], \
        ride = { batch = 16, cycle = 30, lets_off_at = 'deck' } }\n\
    wheel = { floor = 'ground', spots = [[38, 2]], queue = 220, ride = { batch = 24, cycle = 20, trip = 15, lets_off_at = 'top' } }\n\
    deck = { floor = 'upper', rect = [0, 0, 10, 10] }\ntop = { floor = 'upper', spots = [[30, 20]] }\n\
    [actions]\n\
    coaster = { groups = 'slow', go = 'coaster', together = 'family', when = 'off == 0', score = 1, set = { off = 'time', wait = 'waited' } }\n\
    wheel = { groups = 'fast', go = 'wheel', when = 'off == 0', score = 1, set = { off = 'time', wait = 'waited' } }\n\
    bolt = { when = 'riding', score = 9, seconds = 1 }";

#[test]
fn a_ride_takes_its_batch_in_each_cycle_while_it_is_open_and_lets_it_off_on_free_ground() {
    let mut simulation = run(FAIR, 1260);
    assert_eq!(measure(&mut simulation, "riders"), 2.0 * (16.0 + 24.0));
    let mut resumed = Simulation::resume_on(&device(), &simulation.snapshot().unwrap(), &Overrides::new()).unwrap();
    simulation.step(240).unwrap();
    resumed.step(240).unwrap();
    assert_eq!(simulation.summary().unwrap().state_hash, resumed.summary().unwrap().state_hash);
    assert_eq!(measure(&mut simulation, "open"), 0.0);
    simulation.step(620).unwrap();

    let (off, wait, at) = (values(&simulation, "off"), values(&simulation, "wait"), points(&simulation));
    for (off, at) in off.chunks(360).zip(at.chunks(360)) {
        let let_off_at = |off: &[f64], time: f64| off.iter().filter(|&&off| (time..time + 1.0).contains(&off)).count();
        assert_eq!([90.0, 120.0, 150.0, 180.0, 210.0].map(|time| let_off_at(&off[..140], time)), [16; 5]);
        let wheel = [55.0, 75.0, 95.0, 115.0, 135.0, 155.0, 175.0, 195.0].map(|time| let_off_at(&off[140..], time));
        assert_eq!(wheel, [24, 24, 24, 24, 24, 0, 0, 24]);
        for family in off[..140].chunks(4) {
            assert!(family.iter().all(|time| (time - family[0]).abs() < 1.0), "{family:?}");
        }
        // Nobody has anything to do upstairs, so each stands where it was let off.
        let upstairs = Vec::from_iter(off.iter().zip(at).filter(|one| *one.0 > 0.0).map(|one| *one.1));
        for (n, &[x, y, z]) in upstairs.iter().enumerate() {
            assert!(z == 4.0 && (x.max(y) <= 10.0 || distance([x, y], [30.0, 20.0]) < 8.0), "{x} {y} {z}");
            assert!(upstairs[..n].iter().all(|other| distance([x, y], [other[0], other[1]]) > 0.5));
        }
    }
    assert!(off.iter().zip(&wait).all(|(&off, &wait)| off == 0.0 || (0.0..off - 14.0).contains(&wait)));
    assert!(wait.iter().any(|&wait| wait > 100.0));
    assert_eq!(counts(&mut simulation, "bolt")[0], 0);
    assert_healthy(&mut simulation);
}

/// A bus at a stop in a corridor that is one body wide, and one who walks through the stop while it is full.
const BUS: &str = "world.wkt = 'POLYGON ((0 0, 10 0, 10 4.6, 20 4.6, 20 0, 30 0, 30 10, 20 10, 20 5.4, 10 5.4, 10 10, 0 10, 0 0))'\n\
    groups.riders = { count = 30, spawn = 'west', variables.trips = 0 }\n\
    groups.walker = { count = 1, spawn = 'east', speed = 1.5, variables.met = 0 }\n\
    events = [{ every = 0.5, groups = 'walker', when = 'x < 19 and x > 11', add.met = 'nearby' }]\n\
    [places]\nwest.rect = [0, 0, 9, 4]\neast.rect = [21, 4, 23, 6]\nway_out = { rect = [0, 0, 1, 10], exit = true }\n\
    stop = { spots = [[15, 5]], queue_line = [[9, 6], [9, 9], [1, 9]], ride = { batch = 30, cycle = 20, trip = 100 } }\n\
    [actions]\nbus = { groups = 'riders', go = 'stop', when = 'trips == 0', score = 1, add.trips = 1 }\n\
    cross = { groups = 'walker', go = 'way_out', when = 'time > 45', score = 1 }";

#[test]
fn riders_are_in_nobodys_way_and_in_no_crush() {
    let mut simulation = run(BUS, 750);
    assert!(positions(&simulation)[..30].iter().all(|&rider| rider == [15.0, 5.0]));
    let left_at = leaving_times(&mut simulation, 1)[30];
    assert_near(left_at, 45.0 + 21.0 / 1.5, 1.5);
    assert_eq!(values(&simulation, "met"), [0.0]);
    let summary = simulation.summary().unwrap();
    assert!(
        summary.findings.iter().all(|finding| !["crush", "stuck"].contains(&&*finding.kind)),
        "{:?}",
        summary.findings
    );
}

#[test]
#[ignore = "slow"]
fn slow_explain_says_when_an_agent_rides() {
    let folder = Folder::new();
    folder.write("s.toml", format!("format = 1\n{BUS}"));
    let story = folder.succeed("explain s.toml --agent 0 --at 145");
    assert!(story.contains("boarded, and is riding") && story.contains("got off at the end"), "{story}");
}

#[test]
fn a_ride_that_cannot_work_is_refused() {
    let folder = Folder::new();
    folder.write("s.toml", format!("format = 1\n{BUS}"));
    for (setting, wanted) in [
        ("places.stop.servers=2", "cannot be used with `ride`"),
        ("places.stop.queue=10", "can never fill a batch of 30"),
        ("places.stop.ride.trip=1000", "the limit is 1000"),
        ("places.stop.ride.lets_off_at=eats", "east"),
        ("places.stop.ride.lets_off_at=wall --set places.wall.rect=[12,1,14,3]", "no body fits in `wall`"),
        ("places.west.ride={batch=1,cycle=5}", "`ride` is only for spots"),
        ("actions.bus.seconds=5", "lasts for the ride's `trip`"),
    ] {
        folder.refuse(&format!("check s.toml --set {setting}"), &[wanted]);
    }
}
