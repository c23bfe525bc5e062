//! Sight, counts of neighbours, and ties.

use madding::unstable::testing;

use crate::support::*;

const COUNTING: &str = "[[events]]\nevery = 0.5\nset.count = 'nearby'";

#[test]
fn walls_block_sight_even_where_they_only_touch_at_a_corner() {
    let cast = [("a", [1.5, 1.5]), ("beside", [0.5, 0.5]), ("behind_wall", [3.5, 0.5]), ("behind_corner", [2.5, 2.5])];
    let cast = cast.map(|(name, at)| loner(name, at, "variables.count = -1")).concat();
    let mut simulation = start_on(&["..#..", "..#..", "##...", "....."], 1.0, &(cast + COUNTING));
    simulation.step(10).unwrap();
    assert_eq!(values(&simulation, "count")[..2], [1.0, 1.0]);
}

#[test]
fn past_the_cap_the_count_of_neighbours_is_a_fair_estimate() {
    let simulation =
        run(&format!("world.size = [60, 60]\n[groups.all]\ncount = 7200\nvariables.count = -1\n{COUNTING}"), 10);
    let inland = |(at, _): &([f64; 2], f64)| at.iter().all(|axis| (6.0..54.0).contains(axis));
    let counts: Vec<f64> = positions(&simulation)
        .into_iter()
        .zip(values(&simulation, "count"))
        .filter(inland)
        .map(|pair| pair.1)
        .collect();
    let wanted = 2.0 * std::f64::consts::PI * 25.0;
    assert_near(mean(&counts), wanted, 0.1 * wanted);
}

#[test]
fn a_tie_is_dropped_only_when_unseen_for_15_seconds() {
    let meeting = "world.size = [60, 20]\ngroups.host = { count = 1, speed = 0.1 }\ngroups.guests.count = 9\n\
        [actions.meet]\ngroups = 'host'\nwith = 'neighbour'\nwhen = 'not known'\nscore = 1";
    let mut simulation = start(meeting);
    // The first eight guests stand round the host, or the ninth does.
    let place = |simulation: &mut _, ninth_near: bool| {
        let at = |id: u32| {
            let (angle, radius) = (f64::from(id) * std::f64::consts::FRAC_PI_4, if id == 0 { 0.0 } else { 0.8 });
            [
                if id == 0 || (id == 9) == ninth_near { 10.0 } else { 50.0 } + radius * angle.cos(),
                10.0 + radius * angle.sin(),
            ]
        };
        testing::teleport(simulation, at).unwrap();
    };
    let known = |simulation: &_| Vec::from_iter(testing::ties(simulation).unwrap()[0].iter().map(|tie| tie.0));
    place(&mut simulation, false);
    simulation.step(300).unwrap();
    assert_eq!(known(&simulation).len(), 8);
    place(&mut simulation, true);
    simulation.step(140).unwrap();
    assert!(!known(&simulation).contains(&9));
    assert!(simulation.summary().unwrap().overflow["ties"] > 0);
    simulation.step(40).unwrap();
    assert!(known(&simulation).contains(&9));
}

#[test]
fn counts_and_nearest_with_a_filter_equal_brute_force() {
    let senses = "variables = { gold = { min = 0, max = 1 }, richer = { count = 'other.gold > gold and distance > 1' }, \
        cat = { nearest = 'other.group.cats' } }";
    let simulation = start_on(
        &rows(41, 30, |x, _| x == 20),
        1.0,
        &format!(
            "[groups.folk]\ncount = 600\nspawn = 'all'\n{senses}\n[groups.cats]\ncount = 30\nspawn = 'all'\nvariables.gold = 0\n[places.all]\nrect = [0, 0, 41, 30]"
        ),
    );
    let mut simulation = simulation;
    simulation.step(30).unwrap();
    let (at, gold, agents) = (positions(&simulation), values(&simulation, "gold"), simulation.agents().unwrap());
    for (me, agent) in agents.iter().take(600).enumerate() {
        let seen = |slack: f64| {
            Vec::from_iter((0..630).filter(|&other| {
                (at[other][0] < 20.0) == (at[me][0] < 20.0) && distance(at[me], at[other]) <= 5.0 + slack
            }))
        };
        let richer = |slack: f64| {
            seen(slack)
                .into_iter()
                .filter(|&other| gold[other] > gold[me] && distance(at[me], at[other]) > 1.0 - slack)
                .count() as f64
        };
        assert!((richer(-1e-3)..=richer(1e-3)).contains(&agent.value("richer").unwrap()), "{agent:?}");
        let nearest =
            seen(0.0).into_iter().filter(|&other| other >= 600).map(|cat| distance(at[me], at[cat])).reduce(f64::min);
        assert_near(
            agent.value("cat").map_or(5.0, |cat| distance(at[me], at[cat as usize])),
            nearest.unwrap_or(5.0),
            1e-3,
        );
    }
}
