//! Choosing and carrying out actions.

use madding::{Overrides, Scenario};

use crate::support::*;

const FLOOR: &str = "world.size = [40, 40]\n";

#[test]
fn each_agent_takes_the_allowed_action_that_scores_highest() {
    let options = "[actions.think]\nscore = 'openness'\nseconds = 9\n[actions.party]\nscore = 'extraversion'\nseconds = 9\n\
        [actions.fret]\nwhen = 'neuroticism > 0.7'\nscore = 2\nseconds = 9\n[actions.rule]\ngroups = ['kings']\nscore = 3\nseconds = 9";
    let simulation = run(&format!("{FLOOR}groups.folk.count = 500\ngroups.kings.count = 5\n{options}"), 5);
    for agent in simulation.agents().unwrap().iter() {
        let value = |name| agent.value(name).unwrap();
        let wanted = match agent.group() {
            "kings" => "rule",
            _ if value("neuroticism") > 0.7 => "fret",
            _ if value("openness") > value("extraversion") => "think",
            _ => "party",
        };
        assert_eq!(agent.action(), Some(wanted));
    }
}

#[test]
fn ties_go_to_the_quicker_action_and_then_by_lot() {
    let options = [("slow", 9), ("heads", 5), ("tails", 5)]
        .map(|(name, seconds)| format!("[actions.{name}]\nscore = 1\nseconds = {seconds}\n"));
    let chosen = run(&format!("{FLOOR}groups.all.count = 2000\n{}", options.concat()), 30).summary().unwrap().actions;
    assert_eq!((chosen["slow"].chosen, chosen["heads"].chosen + chosen["tails"].chosen), (0, 2000));
    assert_near(chosen["heads"].chosen as f64, 1000.0, 100.0);
}

#[test]
fn an_action_takes_its_time_and_its_effects_all_read_the_old_values() {
    let swap = "[actions.swap]\nwhen = 'time < 1'\nscore = 1\nseconds = 3\nset = { a = 'b', b = 'a' }\nadd = { c = 'a', energy = 5 }";
    let mut simulation =
        run(&format!("{FLOOR}[groups.all]\ncount = 5\nvariables = {{ a = 1, b = 2, c = 10 }}\n{swap}"), 30);
    assert_eq!(values(&simulation, "a"), [1.0; 5]);
    simulation.step(5).unwrap();
    assert_eq!(
        ["a", "b", "c", "energy"].map(|name| values(&simulation, name)),
        [2.0, 1.0, 11.0, f64::from(0.99f32)].map(|value| [value; 5])
    );
}

#[test]
fn an_action_lasts_until_its_condition_holds() {
    let body = "[groups.all]\ncount = 5\nvariables = { rested = { rate = 0.1 }, woke = 0 }\n\
        [actions.sleep]\nwhen = 'woke == 0'\nscore = 1\nuntil = 'rested >= 0.695'\nset.woke = 'time'";
    for woke in values(&run(&format!("{FLOOR}{body}"), 100), "woke") {
        assert!((6.95..7.45).contains(&woke), "{woke}");
    }
}

#[test]
fn a_better_action_interrupts_when_the_agent_next_reconsiders_unless_it_may_not() {
    let body = "groups.keen.count = 5\ngroups.slow = { count = 5, reconsider = 4 }\ngroups.firm.count = 5\n\
        [actions.work]\ngroups = ['keen', 'slow']\nscore = 1\nseconds = 60\n\
        [actions.toil]\ngroups = 'firm'\nscore = 1\nseconds = 60\ninterruptible = false\n\
        [actions.play]\nscore = '2 * (time > 1)'\nseconds = 60";
    let mut simulation = run(&format!("{FLOOR}{body}"), 20);
    assert_eq!(actions(&simulation), [["play"; 5], ["work"; 5], ["toil"; 5]].concat());
    simulation.step(30).unwrap();
    assert_eq!(actions(&simulation), [["play"; 5], ["play"; 5], ["toil"; 5]].concat());
    assert_eq!(simulation.summary().unwrap().actions["work"].completed, 0);
}

#[test]
fn random_scores_do_not_make_agents_dither() {
    let options = "[actions.a]\nscore = 'random()'\nseconds = 5\n[actions.b]\nscore = 'random()'\nseconds = 5";
    let counts = run(&format!("{FLOOR}groups.all.count = 500\n{options}"), 220).summary().unwrap().actions;
    assert_eq!((counts["a"].chosen + counts["b"].chosen, counts["a"].completed + counts["b"].completed), (2500, 2000));
    assert_near(counts["a"].chosen as f64, 1250.0, 100.0);
}

#[test]
fn a_place_means_its_best_scoring_spot_and_a_tie_the_nearest() {
    let cast = loner("lazy", [10.0, 10.0], "speed = 2") + &loner("picky", [10.0, 11.0], "speed = 2");
    let options = "[actions.near]\ngroups = 'lazy'\ngo = 'shops'\nscore = 1\nseconds = 99\n\
        [actions.far]\ngroups = 'picky'\ngo = 'shops'\nscore = '-abs(distance - 20)'\nseconds = 99";
    let ends =
        positions(&run(&format!("{FLOOR}places.shops.spots = [[30, 11], [10, 4], [39, 39]]\n{cast}{options}"), 150));
    assert!(distance(ends[0], [10.0, 4.0]) <= 0.5 && distance(ends[1], [30.0, 11.0]) <= 0.5, "{ends:?}");
}

#[test]
fn an_agent_walks_to_the_best_partner_and_reads_its_state() {
    let cast = [
        ("seeker", [10.0, 10.0], 0),
        ("poor", [11.5, 10.0], 3),
        ("rich", [10.0, 14.0], 8),
        ("unseen", [10.0, 3.0], 99),
    ]
    .map(|(name, at, money)| loner(name, at, &format!("variables = {{ money = {money}, gap = 0 }}")));
    let beg = "[actions.beg]\ngroups = 'seeker'\nwith = 'neighbour'\nwhen = 'money == 0'\nscore = 'other.money'\nseconds = 1\n\
        set = { money = 'other.money / 2', gap = 'distance' }";
    let simulation = run(&format!("{FLOOR}{}{beg}", cast.concat()), 120);
    assert_eq!(values(&simulation, "money")[0], 4.0);
    assert!((0.4..=1.5).contains(&values(&simulation, "gap")[0]));
}

#[test]
fn two_who_seek_each_other_are_busy_to_a_third() {
    let cast =
        [("caller", 10.0), ("friend", 13.0), ("stranger", 16.0)].map(|(name, x)| loner(name, [x, 10.0], "")).concat();
    let options = "[actions.call]\ngroups = 'caller'\nwith = 'neighbour'\nscore = 1\nseconds = 20\n\
        [actions.answer]\ngroups = 'friend'\nwith = 'neighbour'\nwhen = 'other.seeks_me and not other.busy'\nscore = 1\nseconds = 20\n\
        [actions.barge_in]\ngroups = 'stranger'\nwith = 'neighbour'\nwhen = 'time > 2 and not other.busy'\nscore = 1\nseconds = 20\n\
        [actions.watch]\ngroups = 'stranger'\nwith = 'neighbour'\nwhen = 'time > 2'\nscore = 0\nseconds = 20";
    assert_eq!(actions(&run(&format!("{FLOOR}{cast}{options}"), 60)), ["call", "answer", "watch"]);
}

#[test]
fn a_partner_who_gets_away_or_leaves_is_given_up() {
    for exit in [12, 39] {
        let cast = loner("chaser", [5.0, 10.0], "speed = 0.5") + &loner("runner", [9.0, 10.0], "speed = 2");
        let options = "[actions.chase]\ngroups = 'chaser'\nwith = 'neighbour'\nscore = 1\n[actions.go]\ngroups = 'runner'\ngo = 'door'\nscore = 1";
        let mut simulation =
            run(&format!("{FLOOR}places.door = {{ rect = [{exit}, 0, 40, 40], exit = true }}\n{cast}{options}"), 60);
        assert_eq!(actions(&simulation)[0], "");
        let chase = simulation.summary().unwrap().actions["chase"];
        assert!(chase.chosen >= 1 && chase.completed == 0, "{chase:?}");
    }
}

#[test]
fn leaving_applies_the_effects_and_ends_all_change() {
    let cast = loner("one", [5.0, 5.0], "speed = 1\nvariables = { age = { rate = 1 }, paid = 0 }");
    let body = format!(
        "{FLOOR}places.door = {{ rect = [15, 0, 16, 40], exit = true }}\n{cast}[actions.go]\ngo = 'door'\nscore = 1\nset.paid = 1"
    );
    let simulation = run(&body, 300);
    let agents = simulation.agents().unwrap();
    let agent = agents.iter().next().unwrap();
    assert_near(agent.left_at().unwrap(), 10.7, 0.3);
    assert_near(agent.walked(), 10.0, 0.11);
    assert_near(agent.position()[0], 15.0, 0.11);
    assert_near(agent.value("age").unwrap(), 10.5, 0.6);
    assert_eq!((agent.value("paid"), agent.action()), (Some(1.0), None));
}

#[test]
fn copies_take_their_own_parameters() {
    let simulation = run(
        &format!(
            "copies = 5\nparameters.wage = [1, 20]\n{FLOOR}[groups.all]\ncount = 1\nvariables.pay = 0\n[[events]]\nat = 0\nset.pay = 'wage'"
        ),
        5,
    );
    assert_eq!(values(&simulation, "pay"), [1.0, 20.0, 1.0, 20.0, 1.0]);
}

#[test]
fn a_copy_does_not_depend_on_the_others_and_differs_from_them() {
    let [alone, two, five] = [1, 2, 5].map(|copies| {
        let mut town = simulate(&Scenario::load("town", &Overrides::new().agents(601).set("copies", copies)).unwrap());
        town.step(150).unwrap();
        (positions(&town), values(&town, "pleasantness"))
    });
    assert_eq!((&five.0[..1202], &five.1[..1202]), (&two.0[..], &two.1[..]));
    assert_eq!((&two.0[..601], &two.1[..601]), (&alone.0[..], &alone.1[..]));
    assert_ne!(two.0[..601], two.0[601..]);
}

#[test]
fn numbers_are_drawn_from_their_spreads() {
    let group = "[groups.all]\ncount = 5000\ntraits = { openness = { mean = 0.6, sd = 0.1 }, neuroticism = 0.3 }\n\
        variables = { even = { min = 2, max = 4 }, cut = { mean = 0, sd = 5, min = -1 } }";
    let simulation = start(&format!("{FLOOR}{group}"));
    let openness = values(&simulation, "openness");
    assert_near(mean(&openness), 0.6, 0.005);
    assert_near(mean(&openness.iter().map(|value| (value - 0.6).powi(2)).collect::<Vec<_>>()).sqrt(), 0.1, 0.005);
    assert_eq!(values(&simulation, "neuroticism"), [f64::from(0.3f32); 5000]);
    assert_near(mean(&values(&simulation, "even")), 3.0, 0.03);
    assert_eq!(values(&simulation, "cut").into_iter().fold(0.0, f64::min), -1.0);
}

#[test]
fn a_margin_keeps_a_slightly_better_action_from_interrupting() {
    let body = "groups.fickle.count = 5\ngroups.steady = { count = 5, margin = 0.2 }\n\
        [actions.work]\nscore = 1\nseconds = 60\n[actions.play]\nscore = 'time / 10'\nseconds = 60";
    let mut simulation = run(&format!("{FLOOR}{body}"), 115);
    assert_eq!(actions(&simulation), [["play"; 5], ["work"; 5]].concat());
    simulation.step(15).unwrap();
    assert_eq!(actions(&simulation), ["play"; 10]);
}

#[test]
fn the_weighted_decider_chooses_in_proportion_to_the_scores() {
    let options = [("a", 1), ("b", 3), ("c", 6), ("never", 0)]
        .map(|(name, score)| format!("[actions.{name}]\nscore = {score}\nseconds = 3\n"));
    let mut simulation =
        run(&format!("{FLOOR}groups.all = {{ count = 5000, decider = 'weighted' }}\n{}", options.concat()), 60);
    for (name, share) in [("a", 0.1), ("b", 0.3), ("c", 0.6), ("never", 0.0)] {
        assert_near(counts(&mut simulation, name)[0] as f64 / 10_000.0, share, 0.015);
    }
}

#[test]
fn an_action_is_given_up_as_soon_as_what_it_needs_is_gone() {
    let body = "groups.all = { count = 5, variables.paid = 0 }\n[actions.work]\nneeds = 'time < 2'\nscore = 1\nseconds = 5\nset.paid = 1";
    let mut simulation = run(&format!("{FLOOR}{body}"), 25);
    assert_eq!((counts(&mut simulation, "work"), values(&simulation, "paid")), ([5, 0, 5], vec![0.0; 5]));
}

#[test]
fn a_random_need_that_held_at_the_choice_goes_on_holding() {
    let body = "groups.all.count = 500\n[actions.try]\nwhen = 'time < 0.55'\nneeds = 'random() < 0.5'\nscore = 'random()'\nseconds = 2";
    let [chosen, completed, _] = counts(&mut run(&format!("{FLOOR}{body}"), 40), "try");
    assert!(chosen == completed && (200..300).contains(&chosen), "{chosen} {completed}");
}

#[test]
fn every_part_of_a_condition_counts_whatever_it_reads() {
    let conditions = [
        "x < 20 and distance > 5",
        "distance > 5 or x < 20",
        "not (x < 20 and distance > 15)",
        "(y < 9 and distance < 9) or (y > 30 and x > 3)",
        "if(x < 20, distance < 15, false) and y > 12",
    ];
    let wanted: [fn([f64; 2], f64) -> bool; 5] = [
        |[x, _], d| x < 20.0 && d > 5.0,
        |[x, _], d| d > 5.0 || x < 20.0,
        |[x, _], d| !(x < 20.0 && d > 15.0),
        |[x, y], d| (y < 9.0 && d < 9.0) || (y > 30.0 && x > 3.0),
        |[x, y], d| x < 20.0 && d < 15.0 && y > 12.0,
    ];
    let groups = conditions.iter().enumerate().map(|(n, when)| {
        format!("[groups.g{n}]\ncount = 100\n[actions.a{n}]\ngroups = 'g{n}'\ngo = 'well'\nwhen = '{when}'\nscore = 1\nseconds = 9\npace = 0.1\n")
    });
    let mut simulation = start(&format!("{FLOOR}places.well.spots = [[19, 6]]\n{}", String::from_iter(groups)));
    let starts = positions(&simulation);
    simulation.step(5).unwrap();
    for (n, (at, action)) in starts.into_iter().zip(actions(&simulation)).enumerate() {
        assert_eq!(
            !action.is_empty(),
            wanted[n / 100](at, distance(at, [19.0, 6.0])),
            "{} at {at:?}",
            conditions[n / 100]
        );
    }
}

#[test]
fn a_patrol_starts_at_the_nearest_spot_and_goes_round_in_order() {
    let body = "places.beat = { spots = [[5, 5], [15, 5], [15, 15], [5, 15]] }\n".to_owned()
        + &loner("guard", [14.0, 16.0], "speed = 2\nvariables.trail = 0")
        + "[actions.round]\npatrol = 'beat'\nwhen = 'trail < 1e5'\nscore = 1\nset.trail = '10 * trail + if(y < 10, 1 + (x > 10), 4 - (x > 10))'";
    assert_eq!(values(&run(&format!("{FLOOR}{body}"), 400), "trail"), [341_234.0]);
}

#[test]
fn scattered_spots_are_patrolled_along_a_short_loop() {
    let body = "world.size = [100, 100]\nplaces.beat.scatter = 100\ngroups.guard = { count = 1, speed = 4 }\n[actions.round]\npatrol = 'beat'\nscore = 1";
    let mut simulation = run(body, 4000);
    let walked = simulation.agents().unwrap().iter().next().unwrap().walked();
    // In a random order the spots would be 52 m apart.
    assert!(walked / (counts(&mut simulation, "round")[1] as f64) < 14.0);
}

#[test]
fn one_who_changes_group_takes_up_its_actions_variables_and_spots() {
    let body = "places.barracks.spots = [[30, 30]]\ngroups.farmers.count = 4\n\
        groups.soldiers = { count = 0, variables = { drill = { start = 5, rate = 1 } }, own.bunk = 'barracks' }\n\
        [actions.farm]\ngroups = 'farmers'\nscore = 9\nseconds = 99\ninterruptible = false\n\
        [actions.report]\ngroups = 'soldiers'\ngo = 'bunk'\nscore = 1\nseconds = 99\n[[events]]\nat = 10\nset.group = 'soldiers'";
    let mut simulation = run(&format!("{FLOOR}{body}"), 900);
    for agent in simulation.agents().unwrap().iter() {
        assert!(agent.group() == "soldiers" && distance(agent.position(), [30.0; 2]) < 1.5, "{agent:?}");
        assert_near(agent.value("drill").unwrap(), 85.0, 0.6);
    }
    assert_eq!(counts(&mut simulation, "farm"), [4, 0, 4]);
}

#[test]
fn a_group_takes_what_it_lacks_from_the_one_it_is_like() {
    let body = "groups.a = { count = 2, traits = { openness = 0.25, neuroticism = 1 }, variables.gold = 3 }\ngroups.b = { like = 'a', traits.openness = 0.75 }";
    let simulation = start(&format!("{FLOOR}{body}"));
    assert_eq!(
        ["openness", "neuroticism", "gold"].map(|name| values(&simulation, name)),
        [[0.25, 0.25, 0.75, 0.75], [1.0; 4], [3.0; 4]]
    );
}

#[test]
#[ignore = "slow"]
fn slow_a_count_of_choices_stops_at_its_limit_and_says_so() {
    let mut simulation =
        run(&format!("think = 0.1\n{FLOOR}groups.all.count = 1\nactions.a.score = 1\nactions.b.score = 0"), 65_540);
    assert_eq!((counts(&mut simulation, "a")[0], simulation.summary().unwrap().overflow["chosen"]), (65_540, 5));
}

#[test]
fn an_exit_is_not_taken_without_what_the_action_needs() {
    let body = "places = { door = { rect = [0, 0, 3, 40], exit = true }, start.rect = [5, 0, 9, 40] }\ngroups.all = { count = 30, spawn = 'start' }\n\
        [actions.go]\ngo = 'door'\nneeds = 'x > 3.01'\nscore = 1";
    assert_eq!(counts(&mut run(&format!("{FLOOR}{body}"), 200), "go")[1], 0);
}

#[test]
fn one_who_is_carried_off_its_own_spot_walks_back() {
    let body = "places.homes.spots = [[10, 10]]\ngroups.all = { count = 1, own.home = 'homes', spawn = 'home' }\n\
        [actions.sleep]\ngo = 'home'\nscore = 1\nseconds = 999";
    let mut simulation = run(&format!("{FLOOR}{body}"), 30);
    madding::unstable::testing::teleport(&mut simulation, |_| [16.0, 10.0]).unwrap();
    simulation.step(250).unwrap();
    assert!(distance(positions(&simulation)[0], [10.0, 10.0]) <= 0.5);
    assert_eq!(counts(&mut simulation, "sleep"), [1, 0, 0]);
}
