//! Extreme AI: facets, responses, stimuli and actors.

use madding::{Overrides, Scenario, Simulation};

use crate::support::*;

const NEO: &str = "fantasy aesthetics feelings actions ideas values competence order dutifulness achievement_striving \
    self_discipline deliberation warmth gregariousness assertiveness activity excitement_seeking positive_emotions trust \
    straightforwardness altruism compliance modesty tender_mindedness anxiety angry_hostility depression self_consciousness \
    impulsiveness vulnerability";

fn facets(simulation: &Simulation) -> Vec<Vec<f64>> {
    NEO.split(' ').map(|name| values(simulation, &format!("facet.{name}"))).collect()
}

#[track_caller]
fn assert_traits_follow(simulation: &Simulation) {
    for (name, six) in TRAITS.into_iter().zip(facets(simulation).chunks(6)) {
        for (agent, value) in values(simulation, name).into_iter().enumerate() {
            assert_near(value, six.iter().map(|facet| facet[agent]).sum::<f64>() / 6.0, 2e-5);
        }
    }
}

#[test]
#[ignore = "slow"]
fn slow_the_studies_of_facets_and_of_the_election_hold() {
    let folder = Folder::new();
    assert!(folder.succeed("validate facets").contains("16 of 16 bands hold"));
    assert!(folder.succeed("validate election").contains("this is calibration"));
}

#[test]
fn facets_are_drawn_around_the_traits_or_given_and_the_traits_follow() {
    let simulation = start(
        "world.size = [99, 99]\n[groups.all]\ncount = 4000\ntraits = { openness = 0.4, neuroticism = 0.5 }
        facets = { sd = 0.1, anger = 1, anxiety = { min = 0.8, max = 1 } }",
    );
    assert_traits_follow(&simulation);
    let all = facets(&simulation);
    values(&simulation, "openness").into_iter().for_each(|openness| assert_near(openness, 0.4, 0.01));
    assert_near(mean(&Vec::from_iter(all[2].iter().map(|facet| (facet - 0.4).powi(2)))).sqrt(), 0.1, 0.005);
    assert_near(mean(&values(&simulation, "neuroticism")), (4.0 * 0.5 + 1.0 + 0.9) / 6.0, 0.005);
}

#[test]
fn facets_are_read_from_a_table_by_either_name() {
    let folder = Folder::new();
    let heading = |(n, name): (usize, &str)| match n {
        0 => "ipip_o_imagination".to_owned(),
        12 => "Friendliness".to_owned(),
        25 => "N2: Angry Hostility".to_owned(),
        _ => name.replace('_', "-"),
    };
    let row = |first: usize| Vec::from_iter((first..first + 30).map(|n| (n * 2).to_string())).join(";");
    let header = Vec::from_iter(NEO.split(' ').enumerate().map(heading)).join(";");
    folder.write("t.csv", format!("{header};openness\n{};1\n{};1\n", row(0), row(20)));
    folder.write(
        "s.toml",
        "format = 1\nseconds = 0\nworld.size = [9, 9]\ngroups.all.facets = { file = 't.csv', scale = [0, 100] }",
    );
    let simulation = simulate(&Scenario::load(folder.path("s.toml"), &Overrides::new()).unwrap());
    for (n, facet) in facets(&simulation).iter().enumerate() {
        facet.iter().zip([0.0, 0.4]).for_each(|(&got, first)| assert_near(got, first + 0.02 * n as f64, 1e-4));
    }
    assert_traits_follow(&simulation);
    folder.write("t.csv", format!("{}\n{}\n", header.replace("modesty", "humility"), row(0)));
    folder.refuse("check s.toml", &["no column is called `modesty`", "columns = { modesty"]);
}

#[test]
fn every_built_in_type_is_the_weighted_mean_of_its_facets_and_every_weight_has_a_reason() {
    let table: toml::Table = include_str!("../../assets/responses.toml").parse().unwrap();
    assert_eq!(table.len(), 39);
    let variables = String::from_iter((0..39).map(|n| format!("variables.v{n} = 0\n")));
    let sets =
        String::from_iter(table.keys().enumerate().map(|(n, name)| format!("set.v{n} = 'inclination.{name}'\n")));
    let simulation = run(
        &format!("world.size = [9, 9]\nfacets = {{}}\n[groups.all]\ncount = 20\n{variables}[[events]]\nat = 0\n{sets}"),
        5,
    );
    for (n, weights) in table.values().enumerate() {
        let (mut sums, mut total) = (vec![0.0; 20], 0.0);
        for (facet, entry) in weights.as_table().unwrap() {
            let weight = entry[0].as_float().or(entry[0].as_integer().map(|whole| whole as f64)).unwrap();
            assert!(entry[1].as_str().unwrap().len() > 5);
            total += weight.abs();
            for (sum, value) in sums.iter_mut().zip(values(&simulation, &format!("facet.{facet}"))) {
                *sum += weight.abs() * if weight > 0.0 { value } else { 1.0 - value };
            }
        }
        values(&simulation, &format!("v{n}"))
            .into_iter()
            .zip(sums)
            .for_each(|(got, sum)| assert_near(got, sum / total, 1e-5));
    }
}

#[test]
fn the_table_of_chances_has_the_papers_two_rows() {
    let simulation = run(
        "world.size = [300, 300]\nfacets.levels = 'table'\nresponses.kind.warmth = 1
        groups.a = { count = 20000, facets.warmth = 0.57, variables.level = 0 }\ngroups.b = { like = 'a', facets.warmth = 0.86 }
        [[events]]\nat = 0\nset.level = 'response.kind + 10 * (response.kind != response.kind)'",
        5,
    );
    for (levels, wanted) in
        values(&simulation, "level").chunks(20_000).zip([[0.0, 6.0, 94.0, 0.0, 0.0], [0.0, 0.0, 8.0, 88.0, 4.0]])
    {
        for (level, chance) in (0..5).zip(wanted) {
            assert_near(levels.iter().filter(|&&drawn| drawn == f64::from(level)).count() as f64 / 200.0, chance, 0.7);
        }
    }
}

#[test]
fn a_stimulus_moves_each_facet_by_its_elasticity_much_toward_its_source_and_a_little_toward_all() {
    let mut simulation = start(&format!(
        "world.size = [30, 4]\nresponses.nerve = {{ warmth = 1, activity = 1, order = 0.5, anxiety = -1 }}
        [actions.dare]\ngroups = 'friend'\nwith = 'neighbour'\nwhen = 'time < 0.6 and other.group.host'\nscore = 1\nstimulus = {{ other.nerve = 1, kind = -1 }}
        [actions.ask]\ngroups = ['friend', 'stranger']\nwith = 'neighbour'\nwhen = 'time > 3 and other.group.host'\nscore = 1
        set = {{ seen = 'other.inclination.nerve.me', felt = 'inclination.kind.other - inclination.kind' }}\n{}{}{}",
        loner("host", [2.0, 2.0], &(average_but("", 0.5) + "facets.sd = 0\nelasticity = { personal = 0.3, general = 0.02 }")),
        loner("friend", [3.0, 2.0], &(average_but("", 0.5) + "facets.sd = 0\nvariables = { seen = 0, felt = 0 }")),
        loner("stranger", [1.0, 2.0], "variables = { seen = 0, felt = 0 }"),
    ));
    simulation.step(60).unwrap();
    for (name, push) in [("warmth", 0.9), ("activity", 0.2), ("order", 0.5), ("anxiety", -0.7), ("trust", 0.0)] {
        assert_near(values(&simulation, &format!("facet.{name}"))[0], 0.5 + 0.02 * push, 5e-5);
    }
    assert_traits_follow(&simulation);
    let reach = (0.9 + 0.2 + 0.25 + 0.7) / 3.5;
    values(&simulation, "seen")
        .into_iter()
        .zip([0.32, 0.02])
        .for_each(|(got, rate)| assert_near(got, 0.5 + rate * reach, 0.001));
    let kindness = (0.9 + 0.25 * 0.6 + 0.25 * 0.7 + 0.7 + 0.7) / 4.0;
    values(&simulation, "felt")
        .into_iter()
        .zip([-0.1 * kindness, 0.0])
        .for_each(|(got, wanted)| assert_near(got, wanted, 0.001));
}

#[test]
fn an_attitude_to_an_actor_outlasts_every_tie_and_a_fifth_type_is_counted() {
    let mut simulation = run(
        "world.size = [12, 12]\nfacets = {}\ngroups.mayor.actor = true\n[groups.folk]\ncount = 150\nvariables = { warmer = 0, of_new = 0 }
        elasticity.general = 0\ntraits = { extraversion = 0.4, agreeableness = 0.4, neuroticism = 0.6 }\nfacets.sd = 0
        [actions.chat]\nwith = 'neighbour'\nscore = 'random()'\nseconds = 1\nstimulus.humour = 0.1\n[actions.walk]\ngo = 'spots'\nscore = 'random()'
        [places.spots]\nscatter = 9
        [[events]]\nat = 0\nfrom = 'mayor'\nstimulus = { kind = 2, orderly = 1, ambitious = 1, intellectual = 1 }
        [[events]]\nat = 2\nfrom = 'mayor'\ngroups = 'folk'\nstimulus.anger = 0.1
        [[events]]\nat = 90\ngroups = 'folk'\nset.warmer = 'inclination.kind.mayor - inclination.kind'",
        910,
    );
    assert!(
        mean(&values(&simulation, "warmer")) > 0.12
            && values(&simulation, "warmer").iter().all(|&warmer| warmer > 0.05)
    );
    assert!(simulation.summary().unwrap().overflow["attitude"] >= 150);
    let ties = madding::unstable::testing::ties(&simulation).unwrap();
    assert!(ties.iter().any(|ties| ties.len() == 8 && ties.iter().all(|tie| tie.0 != 0)));
}

#[test]
fn a_script_steers_an_actor_whom_agents_do_not_multiply() {
    let text = "format = 1\nworld.size = [40, 9]\nplaces = { west.rect = [0, 0, 9, 9], east.rect = [38, 0, 40, 9] }
        groups.fans = { count = 5, spawn = 'west' }\ngroups.star = { actor = true, spawn = 'west', speed = 2 }
        actions.leave = { groups = 'star', go = 'east' }\nactions.pose = { groups = 'star', score = 5, seconds = 99, interruptible = false }
        actions.follow = { groups = 'fans', with = 'star', when = 'distance > 6 and other == star', score = 1 }
        [[events]]\nat = 5\ngroups = 'star'\nset.action = 'leave'";
    let mut simulation = simulate(&Scenario::parse(text, &Overrides::new().agents(21)).unwrap());
    simulation.step(45).unwrap();
    assert_eq!(actions(&simulation)[20], "pose");
    simulation.step(450).unwrap();
    assert_eq!((counts(&mut simulation, "leave"), counts(&mut simulation, "pose")), ([1, 1, 0], [2, 0, 0]));
    assert!(positions(&simulation).iter().all(|at| at[0] > 30.0));
}

#[test]
fn mistakes_with_facets_and_actors_are_refused_at_their_line() {
    let folder = Folder::new();
    let cases = [
        ("groups.all.facets.warmt = 0.5", "did you mean `warmth`?"),
        ("groups.all.facets = { warmth = 0.5, friendliness = 1 }", "cannot be used with"),
        ("groups.all.facets.warmth = 55", "from 0 to 1"),
        ("responses.brave.anxeity = -1", "did you mean `anxiety`?"),
        ("responses.brave.anxiety = -2", "from -1 to 1"),
        ("responses.brave = {}", "has no weight"),
        ("actions.a.score = 'response.kind'", "add `[facets]`"),
        ("actions.a = { score = 1, stimulus.kind = 1 }", "add `[facets]`"),
        ("actions.a.score = 'response.knid'\nfacets = {}", "did you mean `response.kind`?"),
        ("actions.a.score = 'response.kind.other'\nfacets = {}", "needs another agent"),
        ("events = [{ at = 1, stimulus.knid = 1 }]\nfacets = {}", "did you mean `kind`?"),
        ("events = [{ at = 1, stimulus.kind = 1, from = 'all' }]\nfacets = {}", "unknown actor `all`"),
        ("events = [{ at = 1, set.action = 'fly' }]", "unknown action `fly`"),
        ("groups.star = { actor = true, count = 2 }", "not for an actor"),
        ("groups.energy.actor = true", "already means"),
    ];
    for (more, wanted) in cases {
        folder.write("s.toml", format!("format = 1\nworld.size = [9, 9]\ngroups.all.count = 1\n{more}"));
        folder.refuse("check s.toml", &["s.toml:4", wanted]);
    }
    folder.refuse("check election --agents 1", &["actors alone are 2"]);
}
