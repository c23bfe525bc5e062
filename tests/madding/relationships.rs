//! Perception, remembered emotion and attitude as three views of one relationship; and what emotion does to facets.

use madding::Overrides;

use crate::support::*;

#[test]
fn a_grudge_outlasts_passers_by_whether_they_come_before_or_after() {
    for strength in [-1.0, -0.3] {
        let simulation = run_case("mind/grudge", &Overrides::new().set("actions.insult.stimulus.other.kind", strength));
        let [before, later] = ["before", "later"].map(|name| values(&simulation, name));
        assert!(before.iter().all(|kindness| (0.0..0.31).contains(kindness)), "{before:?}");
        before.iter().zip(later).for_each(|(&before, later)| assert_near(later, before, 0.01));
        assert!(values(&simulation, "liking").iter().all(|&liking| liking < 0.4));
    }
}

#[test]
fn eight_mild_friendships_do_not_shut_out_a_grudge_or_wipe_one_out() {
    let simulation = run_case("mind/grudge", &Overrides::new().set("actions.visit.stimulus.other.kind", 3));
    assert!(values(&simulation, "later").iter().all(|kindness| (0.0..0.1).contains(kindness)));
}

#[test]
fn remembered_anger_outlasts_passers_by_too() {
    let text = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/mind/grudge.toml")).unwrap();
    let body = text.split_once("format = 1\n").unwrap().1.replace("stimulus.other.kind = -1", "emit = 'insult'");
    let simulation = run(
        &format!("emotions.contagion = 0\nsignals.insult = {{ reach = 'partner', feels.anger = 0.2 }}\n{body}"),
        1100,
    );
    assert!(
        values(&simulation, "later").iter().all(|kindness| (0.0..0.4).contains(kindness)),
        "{:?}",
        values(&simulation, "later")
    );
}

#[test]
fn gifts_do_not_deepen_a_grudge_and_explain_lists_the_lowest_perception() {
    let text = "world.size = [5, 5]\nemotions = {}\nfacets = {}\nparameters.gifts = [0, 1]\ncopies = 2\nseconds = 30
        signals = { insult.feels.anger = 1.2, gift.feels.joy = 0.6 }\ngroups.player.actor = true
        events = [{ at = 1, from = 'player', emit = 'insult' }, { every = 3, when = 'gifts == 1', from = 'player', emit = 'gift' }]";
    let folder = Folder::new();
    folder.write(
        "s.toml",
        format!("format = 1\n{text}\n[groups.host]\ncount = 1\nfacets.sd = 0\n{}", average_but("", 0.5)),
    );
    folder.succeed("run s.toml --out out");
    let ties = folder.csv("out/ties.csv");
    let [alone, gifted] =
        ["0", "1"].map(|copy| ties.iter().find(|row| row["id"] == "1" && row["copy"] == copy).unwrap());
    assert!(number(gifted, "memory.anger") < number(alone, "memory.anger") + 0.01);
    assert!(number(gifted, "perception") > 0.5 && number(gifted, "attitude.kind") > 0.0);
    let story = folder.succeed("explain s.toml --agent 1 --copy 1 --set signals.gift.feels={hate=2}");
    assert!(story.contains("player (agent 0): perception 0.00"), "{story}");
}

#[test]
fn a_mob_weighs_as_much_as_its_hecklers_do_one_by_one_and_those_forgotten_are_counted() {
    let mut simulation = run_case("mind/mob", &Overrides::new());
    let hate = values(&simulation, "hate");
    for (copy, hecklers) in [1.0, 5.0, 15.0, 5.0, 15.0].into_iter().enumerate() {
        assert_near(hate[16 * copy], 0.1 * hecklers, 0.005);
    }
    assert_eq!(simulation.summary().unwrap().overflow["signal_subjects"], 4 + 14);
}

/// Its signals reach so far that the search for listeners wraps round the spatial hash many times.
#[test]
fn every_signal_of_a_tick_is_felt_once_however_far_it_reaches() {
    let simulation = run(
        &format!(
            "world.size = [70, 70]\ncollisions = false\nemotions = {{ contagion = 0, emotion_reg = 0, memory = 0, mood = 0 }}
            signals.jeer = {{ feels.hate = 0.004, groups = 'victims', reach = 100 }}
            actions.jeer = {{ groups = 'mob', when = 'done == 0', score = 1, set.done = 1, emit = 'jeer' }}
            events = [{{ at = 3, emit = 'jeer' }}, {{ at = 3, emit = 'jeer' }}]
            groups.mob = {{ count = 200, variables.done = 0 }}\n[groups.victims]\ncount = 20\n{}",
            average_but("", 0.5)
        ),
        40,
    );
    values(&simulation, "hate")[200..].iter().for_each(|&hate| assert_near(hate, 202.0 * 0.004, 0.002));
}

#[test]
fn what_an_agent_was_told_counts_as_known_to_the_teller() {
    let simulation = run_case("mind/told-back", &Overrides::new());
    assert_eq!(["told", "offer", "beta"].map(|name| values(&simulation, name)), [[6.0, 0.0], [-1.0, 0.0], [-1.0, 0.0]]);
}

#[test]
fn a_warm_and_hot_tempered_character_draws_neighbouring_levels() {
    let simulation = run(
        "world.size = [30, 30]\nevents = [{ at = 0, set = { level = 'response.kind', inclined = 'inclination.kind' } }]
        [groups.all]\ncount = 2000\nvariables = { level = 0, inclined = 0 }
        facets = { warmth = 1, feelings = 1, trust = 1, altruism = 1, angry_hostility = 1 }",
        5,
    );
    let levels = values(&simulation, "level");
    assert_near(values(&simulation, "inclined")[0], 0.75, 1e-4);
    assert!(levels.iter().all(|level| [3.0, 4.0].contains(level)));
    assert_near(mean(&levels), 3.25, 0.04);
}

#[test]
fn the_table_of_ties_holds_the_three_views_that_formulas_read() {
    let folder = Folder::new();
    folder.write(
        "s.toml",
        format!(
            "format = 1\nseconds = 6\nworld.size = [2, 2]\nemotions = {{ memory_reg = 0, drift = 0 }}\nresponses.cheery.positive_emotions = 1
            ties.twin = {{ size = 2, groups = ['victim', 'bully'] }}\nsignals.gift.feels.love = 1
            actions.bully = {{ groups = 'bully', with = 'victim', when = 'time < 0.6', score = 1, add.other.hate = 0.8 }}
            actions.judge = {{ groups = 'victim', with = 'bully', when = 'time > 3', score = 1, set.seen = 'inclination.kind.other' }}
            events = [{{ at = 1, from = 'lord', groups = 'victim', emit = 'gift', stimulus.cheery = 2 }}]
            groups.lord.actor = true\ngroups.bully.actor = true
            [groups.victim]\nactor = true\nvariables.seen = 0\nfacets.sd = 0\nelasticity.general = 0\n{}",
            average_but("", 0.5)
        ),
    );
    folder.succeed("run s.toml --out out");
    let rows = folder.csv("out/ties.csv");
    let tie = |other: &str| rows.iter().find(|row| row["id"] == "2" && row["other"] == other).unwrap();
    let (lord, bully) = (tie("0"), tie("1"));
    assert!(
        number(lord, "perception") > 0.52 && number(lord, "memory.love") > 0.3 && number(lord, "attitude.kind") > 0.04
    );
    assert_near(number(lord, "attitude.cheery"), 0.2, 0.002);
    assert!(bully["label"] == "twin" && number(bully, "perception") < 0.46);
    assert_near(number(bully, "memory.hate"), 0.4, 0.005);
    // What a stimulus of 1 does to kindness, from the weights and the elasticities in docs/facets.md.
    let by_kind = (0.9 + 0.25 * 0.6 + 0.25 * 0.7 + 0.7 + 0.7) / 4.0;
    let by_standoffish = -(0.9 + 0.25 * 0.7) / 4.0;
    let wanted =
        0.5 + by_kind * number(bully, "attitude.kind") + by_standoffish * number(bully, "attitude.standoffish");
    assert_near(number(&folder.csv("out/agents.csv")[2], "seen"), wanted, 0.001);
    assert!(wanted < 0.46);
}

#[test]
fn emotion_changes_facets_for_good_and_the_traits_follow_while_a_crowd_keeps_its_variety() {
    let mut simulation = start(
        "world.size = [60, 60]\ntick = 0.25\ncollisions = false\nemotions = { drift = 0.02, contagion = 0, mood_reg = 0.05 }
        groups = { tormented = { count = 300, facets = {} }, ruffled.like = 'tormented', fixed = { like = 'tormented', elasticity.general = 0 } }
        [[events]]\nevery = 1\nwhen = 'time < 400'
        set = { fear = 'if(group.ruffled, 0.2, 2)', anger = 'if(group.ruffled, 0, 2)', hate = 'if(group.ruffled, 0, 2)', distress = 'if(group.ruffled, 0, 2)' }",
    );
    let mut traits_after = |ticks| {
        simulation.step(ticks).unwrap();
        TRAITS.map(|name| values(&simulation, name))
    };
    let (born, scarred, later) = (traits_after(0), traits_after(2400), traits_after(600));
    assert_eq!(scarred, later);
    assert!(mean(&values(&simulation, "mood.fear")) < 0.01);
    let spread = |values: &[f64]| mean(&Vec::from_iter(values.iter().map(|it| (it - mean(values)).powi(2)))).sqrt();
    for (born, later) in born.iter().zip(&later) {
        assert_eq!(born[300..], later[300..]);
        assert!(spread(&later[..300]) > 0.8 * spread(&born[..300]));
    }
    let change = |n: usize| mean(&later[n][..300]) - mean(&born[n][..300]);
    assert!(change(4) > 0.08 && change(3) < -0.04 && change(2) < -0.04, "{:?}", [2, 3, 4].map(change));
    let facets = ["anxiety", "angry_hostility", "depression", "self_consciousness", "impulsiveness", "vulnerability"];
    let facets = facets.map(|name| values(&simulation, &format!("facet.{name}")));
    (0..300).for_each(|n| assert_near(later[4][n], mean(&facets.each_ref().map(|facet| facet[n])), 1e-4));
}
