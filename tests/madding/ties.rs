//! Labelled ties, their variables, and parties.

use madding::unstable::testing;

use crate::support::*;

#[test]
fn circles_share_their_spot_and_their_ties_outlast_any_number_of_strangers() {
    let body = "world.size = [25, 25]\nplaces.homes.scatter = 100\nplaces.anywhere.scatter = 30\ngroups.all = { count = 350, own.home = 'homes' }\n\
        ties.family = { size = 4, share = 'home', perception = 0.75 }\nties.friend.size = 2\n\
        [actions.roam]\ngo = 'anywhere'\nwhen = 'distance > 4'\nscore = 'random()'\nmood.energy = 0.5";
    let mut simulation = start(body);
    let ids = |simulation: &madding::Simulation| {
        Vec::from_iter(
            testing::ties(simulation)
                .unwrap()
                .into_iter()
                .map(|ties| Vec::from_iter(ties.into_iter().map(|tie| tie.0 as usize))),
        )
    };
    let first = ids(&simulation);
    let homes: Vec<_> =
        simulation.agents().unwrap().iter().map(|agent| testing::own_spot(&simulation, &agent, "home")).collect();
    for (me, ties) in first.iter().enumerate() {
        let (friend, family) = ties.split_last().unwrap();
        let mut family = family.to_vec();
        family.sort();
        assert_eq!(family, Vec::from_iter((0..350).filter(|&other| other != me && homes[other] == homes[me])));
        assert_eq!(first[*friend].last(), Some(&me));
    }
    assert_eq!(testing::ties(&simulation).unwrap()[0][0].1, 0.75);
    simulation.step(1200).unwrap();
    for (first, last) in first.iter().zip(ids(&simulation)) {
        assert!(last.starts_with(first) && last.len() == first.len() + 4, "{first:?} {last:?}");
    }
}

#[test]
fn a_ties_variable_belongs_to_one_side_of_one_tie() {
    let body = "world.size = [6, 6]\ngroups.all = { count = 3, variables = { gifts = 0, most = 0 } }\ngroups.stranger.count = 1\n\
        ties.kin = { groups = 'all', size = 3, variables = { given = 10, age = { rate = 1 } } }\n\
        [actions.give]\ngroups = 'all'\nwith = 'kin'\nwhen = 'tie.given < 14'\nscore = 1\nadd = { tie.given = 1, gifts = 1 }\nset.most = 'tie.age - time'\n\
        [actions.greet]\ngroups = 'all'\nwith = 'neighbour'\nwhen = 'not tie.kin and tie.given == 0'\nscore = 0\n\
        [actions.bribe]\ngroups = 'all'\nwith = 'neighbour'\nwhen = 'not tie.kin'\nscore = 9\nadd.tie.given = 1";
    let mut simulation = run(body, 400);
    assert_eq!(values(&simulation, "gifts"), [8.0; 3]);
    values(&simulation, "most").into_iter().for_each(|lag| assert_near(lag, 0.0, 1e-3));
    assert!(counts(&mut simulation, "greet")[1] > 30);
    assert_eq!(counts(&mut simulation, "bribe"), [0; 3], "there is no tie to change");
}

/// The widest that each family is spread when all are past a crowd, which walks the other way and across.
fn spreads_after_a_crowd(together: &str) -> Vec<f64> {
    let stream = |name: &str, count, start, end, keys: &str| {
        format!(
            "[places.{name}_start]\nrect = {start}\n[places.{name}_end]\nrect = {end}\n[groups.{name}]\ncount = {count}\nspawn = '{name}_start'\n\
        [actions.{name}]\ngroups = '{name}'\ngo = '{name}_end'\nscore = 1\nseconds = 999\n{keys}\n"
        )
    };
    let body = "world.size = [220, 20]\nties.family = { groups = 'families', size = 4 }\n".to_owned()
        + &stream("families", 48, "[10, 4, 18, 16]", "[215, 0, 220, 20]", together)
        + &stream("oncoming", 500, "[25, 0, 60, 20]", "[0, 0, 1, 20]", "")
        + &stream("standing", 120, "[45, 0, 55, 20]", "[45, 0, 55, 20]", "");
    let simulation = run(&body, 1500);
    let (at, ties) = (positions(&simulation), testing::ties(&simulation).unwrap());
    assert!(at[..48].iter().all(|at| at[0] > 57.0), "{:?}", &at[..48]);
    (0..48).map(|me| ties[me].iter().map(|tie| distance(at[me], at[tie.0 as usize])).fold(0.0, f64::max)).collect()
}

#[test]
fn families_are_still_together_after_crossing_a_crowd() {
    let together = spreads_after_a_crowd("together = 'family'");
    assert!(together.iter().all(|&spread| spread < 4.0), "{together:?}");
    assert!(mean(&spreads_after_a_crowd("")) > 20.0);
}

#[test]
fn a_party_joins_one_of_its_own_and_all_go_to_one_spot() {
    let body = "world.size = [80, 80]\nplaces.parks = { scatter = 12, radius = 2 }\nplaces.start.rect = [30, 30, 50, 50]\n\
        groups.all = { count = 60, spawn = 'start' }\nties.family.size = 3\n\
        [actions.picnic]\ngo = 'parks'\ntogether = 'family'\nwhen = 'party > 0 or openness > 0.6'\nscore = 'random()'\nseconds = 999";
    let simulation = run(body, 1500);
    let (at, ties, openness, doing) = (
        positions(&simulation),
        testing::ties(&simulation).unwrap(),
        values(&simulation, "openness"),
        actions(&simulation),
    );
    for me in 0..60 {
        let family = || ties[me].iter().map(|tie| tie.0 as usize).chain([me]);
        assert_eq!(doing[me] == "picnic", family().any(|one| openness[one] > 0.6));
        assert!(doing[me].is_empty() || family().all(|one| distance(at[me], at[one]) < 7.0), "{me}");
    }
}
