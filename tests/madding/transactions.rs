//! Effects on the other agent and the spot, contests, and consent.

use crate::support::*;

const FLOOR: &str = "world.size = [40, 40]\n";

/// In each copy all are within the bakery at once, and all finish buying at their first chance.
fn one_loaf(copies: u32) -> String {
    format!(
        "copies = {copies}\nthink = 0.1\nworld.size = [10, 10]\n\
        places.bakery = {{ spots = [[5, 5]], radius = 9, variables = {{ bread = 1, till = 0 }} }}\n\
        groups.buyers = {{ count = 100, variables = {{ money = 2, bread = 0 }} }}\n\
        measures = {{ shelf = {{ on = 'spots', place = 'bakery', sum = 'spot.bread' }}, till = {{ on = 'spots', place = 'bakery', sum = 'spot.till' }} }}\n\
        [actions.buy]\ngo = 'bakery'\nneeds = 'spot.bread >= 1'\nscore = 1\nadd = {{ bread = 1, spot.bread = -1, money = -2, spot.till = 2 }}"
    )
}

#[test]
fn a_hundred_buyers_and_one_loaf_make_exactly_one_sale() {
    let mut simulation = run(&one_loaf(1), 50);
    assert_eq!(counts(&mut simulation, "buy"), [100, 1, 99]);
    assert_eq!([measure(&mut simulation, "shelf"), measure(&mut simulation, "till")], [0.0, 2.0]);
    let mut holdings: Vec<_> = values(&simulation, "bread").into_iter().zip(values(&simulation, "money")).collect();
    holdings.retain(|&held| held != (0.0, 2.0));
    assert_eq!(holdings, [(1.0, 0.0)]);
}

#[test]
fn low_ids_get_no_advantage_in_a_contest() {
    let bread = values(&run(&one_loaf(2000), 5), "bread");
    let mut wins = [0.0f64; 100];
    bread.iter().enumerate().for_each(|(index, bread)| wins[index % 100] += bread);
    assert_eq!(wins.iter().sum::<f64>(), 2000.0);
    // Pearson's statistic has a mean of 99 here, and is over 149 one time in a thousand.
    assert!(wins.iter().map(|won| (won - 20.0).powi(2) / 20.0).sum::<f64>() < 149.0, "{wins:?}");
    assert_near(wins[..50].iter().sum(), 1000.0, 75.0);
}

#[test]
fn in_a_scramble_nothing_is_made_lost_or_overdrawn_and_it_replays() {
    let body = "world.size = [25, 25]\nplaces.chests = { scatter = 3, radius = 6, variables.gold = 5 }\n\
        groups.all = { count = 1500, variables.gold = 3 }\nmeasures.chests = { on = 'spots', place = 'chests', sum = 'spot.gold' }\n\
        [actions.rob]\nwith = 'neighbour'\nneeds = 'other.gold >= 2'\nscore = 'random()'\nadd = { gold = 2, other.gold = -2 }\n\
        [actions.swap]\nwith = 'neighbour'\nconsent = 'random() < 0.7'\nscore = 'random()'\nseconds = 1\nset = { gold = 'other.gold', other.gold = 'gold' }\n\
        [actions.stash]\ngo = 'chests'\nneeds = 'gold >= 1'\nscore = 'random()'\nadd = { gold = -1, spot.gold = 1 }\n\
        [actions.loot]\ngo = 'chests'\nneeds = 'spot.gold >= 1'\nscore = 'random()'\nadd = { gold = 1, spot.gold = -1 }";
    let [mut first, mut second] = [(); 2].map(|()| run(body, 300));
    let gold = values(&first, "gold");
    assert_eq!(gold.iter().sum::<f64>() + measure(&mut first, "chests"), 4515.0);
    assert!(gold.iter().all(|&gold| gold >= 0.0));
    assert!(
        ["rob", "swap", "stash", "loot"].iter().all(|action| counts(&mut first, action)[1] > 100),
        "{:?}",
        first.summary()
    );
    assert_eq!(first.summary().unwrap().state_hash, second.summary().unwrap().state_hash);
}

#[test]
fn an_action_is_not_offered_with_one_who_lacks_the_variable_that_it_changes() {
    let cast = loner("donor", [10.0, 10.0], "variables.gold = 1")
        + &loner("dog", [11.0, 10.0], "")
        + &loner("beggar", [10.0, 14.0], "variables.gold = 0");
    let give = "[actions.give]\ngroups = 'donor'\nwith = 'neighbour'\nneeds = 'gold > 0'\nscore = 1\nadd = { gold = -1, other.gold = 1 }";
    assert_eq!(values(&run(&format!("{FLOOR}{cast}{give}"), 100), "gold"), [0.0, 1.0]);
}

#[test]
fn every_effect_on_a_partner_is_made_however_many_an_action_has() {
    // So many that the mind lies in two buffers.
    let variables = Vec::from_iter((0..40).map(|n| format!("v{n} = {n}"))).join(", ");
    let cast = loner("master", [10.0, 10.0], "variables.step = 0")
        + &loner("pupil", [11.0, 10.0], &format!("decider = 'plan'\ntags.green = true\nvariables = {{ {variables} }}"));
    let body = format!(
        "world = {{ size = [40, 40], variables = {{ lessons = 0, fees = 0, praise = 0 }} }}
        tags = {{ green = 'knowledge', reads = 'knowledge', writes = 'knowledge' }}
        facts = ['passed']\ngoals.pass.want.passed = true
        measures.lessons = {{ on = 'world', sum = 'world.lessons + 10 * world.fees + 1000 * world.praise' }}\n{cast}
        [groups.graduates]\nlike = 'pupil'\ncount = 0
        [actions.teach]\ngroups = 'master'\nwith = 'neighbour'\nwhen = 'step == 0'\nscore = 1
        set.other = {{ tag = {{ green = false, reads = true, writes = true }}, v0 = 'other.v39', v39 = 'other.v0', goal = 'pass' }}
        add = {{ step = 1, other.v20 = 0.5, world.lessons = 1, world.fees = 3 }}
        [actions.praise]\ngroups = 'master'\nwith = 'neighbour'\nwhen = 'step == 1 and other.fact.passed'\nscore = 1
        set.other = {{ group = 'graduates', action = 'bow' }}\nadd = {{ step = 1, other.v1 = 100, world.praise = 2 }}
        [actions.sit_exam]\ngroups = 'pupil'\ngives.passed = true
        [actions.bow]\ngroups = 'graduates'\nwhen = 'v2 == 2'\nset.v2 = -2"
    );
    let mut simulation = run(&body, 150);
    let pupils = |name| *values(&simulation, name).last().unwrap();
    assert_eq!(["v0", "v1", "v2", "v3", "v20", "v39"].map(pupils), [39.0, 101.0, -2.0, 3.0, 20.5, 0.0]);
    assert_eq!(["tag.green", "tag.reads", "tag.writes", "fact.passed"].map(pupils), [0.0, 1.0, 1.0, 1.0]);
    assert_eq!(measure(&mut simulation, "lessons"), 2031.0);
}

const DANCE: &str = "[actions.dance]\ngroups = 'asker'\nwith = 'neighbour'\nwhen = 'danced == 0'\nconsent = 'other.openness > 0.5'\n\
    score = '9 - distance'\nseconds = 10\nset = { danced = 'time', other.danced = 'time' }\n";

#[test]
fn consent_holds_both_for_the_actions_length() {
    let cast = loner("asker", [10.0, 10.0], "variables.danced = 0\nspeed = 2")
        + &loner("willing", [12.0, 10.0], "traits.openness = 0.9\nvariables.danced = 0");
    let leave = "[actions.leave]\ngroups = 'willing'\ngo = 'door'\nwhen = 'time > 3'\nscore = 99\n[places.door]\nrect = [39, 0, 40, 40]";
    let mut simulation = run(&format!("{FLOOR}{cast}{DANCE}{leave}"), 100);
    assert_eq!(actions(&simulation), ["dance"; 2]);
    assert_eq!(positions(&simulation)[1], [12.0, 10.0]);
    simulation.step(40).unwrap();
    assert_eq!(actions(&simulation), ["", "leave"]);
    let danced = values(&simulation, "danced");
    assert!(danced[0] == danced[1] && (10.5..12.5).contains(&danced[0]), "{danced:?}");
}

#[test]
fn one_who_is_refused_asks_the_next() {
    let cast = [("asker", 10.0, 0.5), ("shy", 11.0, 0.1), ("engaged", 8.0, 0.9), ("willing", 14.0, 0.9)].map(
        |(name, x, openness)| loner(name, [x, 10.0], &format!("traits.openness = {openness}\nvariables.danced = 0")),
    );
    let pray = "[actions.pray]\ngroups = 'engaged'\nscore = 1\nseconds = 99\ninterruptible = false";
    let mut simulation = run(&format!("sight = 8\n{FLOOR}{}{DANCE}{pray}", cast.concat()), 290);
    assert_eq!(counts(&mut simulation, "dance"), [3, 1, 2]);
    assert_eq!(
        Vec::from_iter(values(&simulation, "danced").into_iter().map(|time| time > 0.0)),
        [true, false, false, true]
    );
}

#[test]
fn in_a_crowd_everyone_who_is_held_has_exactly_one_partner() {
    let body = "world.size = [20, 20]\ngroups.all = { count = 600, variables = { led = 0, followed = 0 } }\n\
        [actions.dance]\nwith = 'neighbour'\nconsent = true\nscore = 'random()'\nseconds = 10\nadd = { led = 1, other.followed = 1 }";
    let mut simulation = run(body, 500);
    let (led, followed) = (values(&simulation, "led"), values(&simulation, "followed"));
    assert!(
        led.iter().zip(&followed).all(|(led, followed)| led + followed <= 4.0),
        "nobody has time for a fifth dance"
    );
    let completed = counts(&mut simulation, "dance")[1] as f64;
    assert!(completed > 900.0 && [led.iter().sum::<f64>(), followed.iter().sum()] == [completed; 2], "{completed}");
}
