//! Temperament, planning and mood in one agent; remembered events; and advice that is ignored.

use madding::{Overrides, Simulation, unstable::testing};

use crate::support::*;

fn steps(simulation: &Simulation, agent: usize) -> Vec<(String, f64)> {
    testing::intents(simulation).unwrap()[agent]
        .steps
        .iter()
        .map(|step| (step.name.clone(), step.cost.into()))
        .collect()
}

#[test]
fn an_option_whose_weight_is_a_formula_gives_a_goal_and_the_plan_is_priced_by_distance_and_partner() {
    let cook = format!(
        "decider = ['temperament', 'plan']\nvariables.taste = 0\ntemperament = {{ novelty_seeking = 0.9, harm_avoidance = 0.1, persistence = 0.5 }}\n{}",
        average_but("", 0.5)
    );
    let body = format!(
        "world.size = [40, 10]\nfacts = ['water', 'salt', 'soup', 'nap']\nemotions.walk = 0\nsignals.insult.feels.anger = 1\nsight = 8
        goals = {{ soup.want.soup = true, nap.want.nap = true }}\nplaces.wells.spots = [[15, 5], [35, 5]]
        events = [{{ at = 0, from = 'boor', groups = 'cook', emit = 'insult' }}, {{ at = 0, groups = 'cook', set.taste = 1 }}]
        [decisions.evening]\nwhen = 'time > 2'
        options.sleep = {{ goal = 'nap', weights.persistence = 1 }}
        options.eat = {{ goal = 'soup', weights = {{ novelty_seeking = 'taste', harm_avoidance = '1 - taste' }} }}
        [actions]
        nap = {{ gives.nap = true }}
        draw = {{ go = 'wells', requires.salt = true, gives.water = true, cost = 'distance' }}
        beg = {{ with = 'neighbour', gives.salt = true, cost = 2, seconds = 5, add.other.joy = 0.1 }}
        boil = {{ requires.water = true, gives.soup = true }}\n{}{}{}{}",
        loner("cook", [5.0, 5.0], &cook),
        loner("idler", [35.0, 2.0], &cook),
        loner("boor", [5.0, 6.0], "actor = true").replace("count = 1", ""),
        loner("stranger", [5.0, 1.0], ""),
    );
    let mut simulation = run(&body, 30);
    let plan = steps(&simulation, 0);
    assert_eq!(Vec::from_iter(plan.iter().map(|step| step.0.as_str())), ["beg", "draw", "boil"]);
    assert_near(plan[0].1, 2.0, 0.01);
    assert_near(plan[1].1, 10.0, 0.2);
    // The boor is nearer, and is disliked.
    assert_eq!(testing::activity(&simulation, &simulation.agents().unwrap().iter().next().unwrap(), "subject"), 3.0);
    simulation.step(250).unwrap();
    let goals = simulation.summary().unwrap().goals;
    assert_eq!([goals["soup"].reached, goals["nap"].reached], [1, 1]);
}

#[test]
fn mood_and_perception_price_a_step_as_documented() {
    let simulation = run(
        &format!(
            "world.size = [3, 3]\nfacts = ['done', 'fit']\ngoals.it.want = {{ done = true, fit = true }}\nfacets = {{}}
            ties.pal = {{ size = 2, perception = 0.75 }}
            actions.ask = {{ with = 'pal', gives.done = true, cost = 4, seconds = 9 }}
            actions.run = {{ gives.fit = true, cost = 4, seconds = 9, mood = {{ pleasantness = 1, energy = 0.5 }} }}
            [groups.all]\ncount = 2\ndecider = ['plan', 'mood']\ngoals = 'it'\nfacets.sd = 0\n{}",
            average_but("", 0.5)
        ),
        5,
    );
    let cost = |name| steps(&simulation, 0).into_iter().find(|step| step.0 == name).unwrap().1;
    assert_near(cost("ask"), 4.0 * 2f64.powf(-3.0 * 0.25), 0.01);
    // Eq. 6.14 to 6.21 of Paige: a swing of 0.3 and a skew of -0.125.
    let value = 0.3 * (2.0 * 0.875 - 1.0) / 8f64.sqrt();
    assert_near(cost("run"), 4.0 * 2f64.powf(-4.0 * value), 0.01);
}

#[test]
fn fear_and_anger_bear_on_fight_or_flight_by_weights_that_are_formulas() {
    let mut simulation = run(
        "world.size = [60, 60]\nemotions = { contagion = 0, emotion_reg = 0 }\nactions = { fight.seconds = 9, flee.seconds = 9 }
        [combat]\nenemies = 1\nfight = 'fight'\nflee = 'flee'
        weights = { harm_avoidance = 0, reward_dependence = 0, persistence = 0, self_directedness = 0, cooperativeness = 0, fear = 'nerves', anger = 0.1 }
        [groups]\nnervous = { count = 1000, decider = 'temperament', variables.nerves = 0.6, emotion = { fear = 1, anger = 1 } }
        steady = { like = 'nervous', variables.nerves = 0.3 }",
        10,
    );
    assert_near(counts(&mut simulation, "flee")[0] as f64, 500.0, 50.0);
    assert!(actions(&simulation)[1000..].iter().all(|action| action == "fight"));
}

/// A hero passes a fork every 10 s, and takes the wood while `way` is 1. In the wood, wolves howl.
fn journey(more: &str) -> String {
    format!(
        "format = 1\nseconds = 28\nworld.size = [3, 3]\nparameters.way = 1\n{more}
        recollections.howl = {{ say = 'wolves came', worth = -0.5, within = 8 }}
        events = [{{ at = 6, when = 'way == 1', from = 'wolf', emit = 'howl' }}, {{ every = 1, set.slights = 'advice.ignored' }}]
        [groups]\nhero = {{ actor = true, variables.slights = 0 }}\nwolf.like = 'hero'\nwolf.actor = true
        [groups.guide]\ncount = 1\ndecider = 'temperament'\nleader = 'hero'\nvariables.slights = 0
        temperament = {{ novelty_seeking = 0.8, harm_avoidance = 0.5, self_directedness = 0.9, cooperativeness = 0.55 }}\n{}
        [decisions.fork]\nwhen = 'mod(time, 10) < 2'
        options.wood = {{ do = 'wood', weights.novelty_seeking = 1 }}\noptions.road = {{ do = 'road', weights.harm_avoidance = 1 }}
        [actions]\nwood = {{ groups = 'hero', when = 'way == 1 and floor(mod(time, 10)) == 3', score = 1, seconds = 2 }}
        road = {{ groups = 'hero', when = 'way == 2 and floor(mod(time, 10)) == 3', score = 1, seconds = 2 }}",
        average_but("", 0.5)
    )
}

#[test]
fn a_companion_gives_what_it_remembers_as_its_reason() {
    let folder = Folder::new();
    folder.write("s.toml", journey("signals.howl = {}"));
    folder.succeed("run s.toml --out out");
    let said = folder.csv("out/transcript.csv");
    // The hero takes the wood again, and no wolves come.
    assert_eq!(Vec::from_iter(said.iter().map(|row| row["option"].as_str())), ["wood", "road", "wood"]);
    assert_eq!(said[1]["reason"], "howl");
    assert_eq!(said[1]["words"], "We could try the road. The last time we took the wood, wolves came.");
    let story = folder.succeed("explain s.toml --agent 2 --at 12");
    assert!(story.contains("about wolf (agent 1), after `fork.wood`"), "{story}");
}

#[test]
fn ignored_advice_is_counted_and_with_emotions_makes_a_companion_less_cooperative() {
    let folder = Folder::new();
    for (emotions, pronoun) in [("", "We"), ("emotions = {}", "I")] {
        folder.write("s.toml", journey(&format!("signals.howl = {{}}\n{emotions}")));
        folder.succeed("run s.toml --set parameters.way=2 --out out");
        assert_eq!(folder.csv("out/agents.csv")[2]["slights"], "3");
        assert_eq!(folder.csv("out/transcript.csv")[2]["words"].split(' ').next(), Some(pronoun));
        let ties = folder.csv("out/ties.csv");
        assert!(number(ties.iter().find(|row| row["id"] == "2" && row["other"] == "0").unwrap(), "perception") < 0.42);
    }
}

#[test]
fn advice_is_judged_when_the_leader_is_ordered_out_of_an_action_and_when_options_share_one() {
    let simulation = run(
        "world.size = [5, 5]\ngroups.hero.actor = true\nactions = { wood.seconds = 99, road.seconds = 99 }
        events = [{ at = 0, groups = 'hero', set.action = 'wood' }, { at = 5, groups = 'hero', set.action = 'road' }, { at = 7, groups = ['bold', 'dogged'], set.slights = 'advice.ignored' }]
        [groups.bold]\ncount = 1\ndecider = 'temperament'\nleader = 'hero'\nvariables.slights = 9
        temperament = { novelty_seeking = 1, harm_avoidance = 0, persistence = 0 }
        [groups.dogged]\nlike = 'bold'\ntemperament = { novelty_seeking = 0, harm_avoidance = 0, persistence = 1 }
        [decisions.way]\nwhen = 'time > 2'\noptions.wood = { do = 'wood', weights.novelty_seeking = 1 }
        options.creep = { do = 'road', weights.harm_avoidance = 1 }\noptions.march = { do = 'road', weights.persistence = 1 }",
        80,
    );
    assert_eq!(values(&simulation, "slights"), [1.0, 0.0]);
}

#[test]
fn each_decision_is_taken_once_as_its_condition_becomes_true_whatever_the_others_do() {
    let folder = Folder::new();
    let decisions =
        [("brief", "time > 5 and time < 6"), ("early", "time > 1"), ("twin", "time > 1"), ("late", "time > 7")];
    let decisions =
        decisions.map(|(name, when)| format!("{name} = {{ when = '{when}', options.o.weights.persistence = 1 }}\n"));
    folder.write(
        "s.toml",
        format!(
            "format = 1\nseconds = 10\nworld.size = [5, 5]\ngroups.all = {{ count = 1, decider = 'temperament' }}\n[decisions]\n{}",
            decisions.concat()
        ),
    );
    folder.succeed("run s.toml --out out");
    let said = folder.csv("out/transcript.csv");
    assert_eq!(Vec::from_iter(said.iter().map(|row| row["decision"].as_str())), ["early", "twin", "brief", "late"]);
}

#[test]
fn a_cost_can_be_the_route_round_a_wall() {
    let rows = ["#".repeat(12), "#..........#".into(), "#########..#".into(), "#..........#".into(), "#".repeat(12)];
    let simulation = run(
        &format!(
            "world = {{ cell = 1, text = \"{}\" }}\nfacts = ['salt', 'water']\ngoals.it.want = {{ salt = true, water = true }}
            places.pans.rect = [1, 3, 2, 4]\nplaces.wells.spots = [[1.5, 3.5]]
            actions.pan = {{ go = 'pans', gives.salt = true, cost = 'place.route' }}
            actions.draw = {{ go = 'wells', gives.water = true, cost = 'place.route' }}\n{}",
            rows.join("\\n"),
            loner("cook", [1.5, 1.5], &format!("decider = 'plan'\ngoals = 'it'\n{}", average_but("", 0.5))),
        ),
        5,
    );
    let plan = steps(&simulation, 0);
    assert_eq!(plan.len(), 2);
    plan.iter().for_each(|step| assert_near(step.1, 17.0, 2.0));
}

#[test]
fn those_whom_a_crowd_of_signals_leaves_unremembered_are_counted_without_emotions_too() {
    let mut simulation = run(
        "think = 0.1\nworld.size = [3, 3]\nsignals.insult = { groups = 'victim', reach = 10 }\nrecollections.insult = {}
        groups = { victim.actor = true, mob = { count = 3, variables.done = 0 } }
        actions.jeer = { groups = 'mob', when = 'done == 0', score = 1, seconds = 1, set.done = 1, emit = 'insult' }",
        30,
    );
    assert_eq!(simulation.summary().unwrap().overflow["signal_subjects"], 2);
}

#[test]
fn an_agent_remembers_what_who_and_when_and_forgets_first_what_matters_least() {
    let mut simulation = start(
        "world.size = [5, 5]\nsignals = { theft = {}, nod = {}, wink = {} }
        recollections = { theft.worth = -1, nod.worth = 0.1, wink.lasts = 3 }
        [groups]\nthief.actor = true\na.actor = true\nb.actor = true\nc.actor = true\nd.actor = true
        all = { count = 1, variables = { who = 'nobody', age = 0, nods = 0, winked = 0 } }
        [[events]]\nevery = 0.5\ngroups = 'all'
        set = { who = 'remembers.theft.who', age = 'remembers.theft.age', winked = 'if(remembers.wink, 1, 0)', nods = 'remembers.nod.a + 2 * remembers.nod.b + 4 * remembers.nod.c + 8 * remembers.nod.d' }
        [[events]]\nat = 1\nfrom = 'thief'\nemit = 'theft'\n[[events]]\nat = 1\nemit = 'wink'
        [[events]]\nat = 6\nfrom = 'a'\nemit = 'nod'\n[[events]]\nat = 7\nfrom = 'b'\nemit = 'nod'\n[[events]]\nat = 8\nfrom = 'c'\nemit = 'nod'
        [[events]]\nat = 9\nfrom = 'a'\nemit = 'nod'\n[[events]]\nat = 10\nfrom = 'd'\nemit = 'nod'",
    );
    simulation.step(30).unwrap();
    assert_eq!(values(&simulation, "winked"), [1.0]);
    let mut resumed = Simulation::resume_on(&device(), &simulation.snapshot().unwrap(), &Overrides::new()).unwrap();
    resumed.step(90).unwrap();
    assert_eq!(["who", "nods", "winked"].map(|name| values(&resumed, name)[0]), [0.0, 13.0, 0.0]);
    assert_near(values(&resumed, "age")[0], 11.0, 0.01);
}

#[test]
fn mistakes_in_stacking_are_refused_with_a_way_out() {
    let folder = Folder::new();
    for (more, wanted) in [
        ("groups.all = { count = 1, decider = ['mood', 'weighted'] }", "already has `mood`"),
        (
            "groups.all = { count = 1, decider = 'temperament' }\ndecisions.d = { when = true, options.o.goal = 'eat' }",
            "[\"temperament\", \"plan\"]",
        ),
        (
            "groups.all = { count = 1, decider = 'temperament' }\ndecisions.d = { when = true, options.o.weights.persistence = 'worth.d.o' }",
            "cannot read `worth`",
        ),
        ("groups.all.count = 2\nactions.a = { score = 1, add.perception = 1 }", "a relationship changes by"),
        ("groups.all.count = 2\nfacets = {}\nactions.a.score = 'attitude.kind'", "inclination.kind.other"),
        ("groups.all.count = 1\nrecollections.wolves = {}", "unknown signal `wolves`"),
        ("groups.all.count = 1\nactions.a.score = 'remembers.wolves.age'", "[recollections.SIGNAL]"),
        (
            "groups.all.count = 1\ndialogues.d.nodes.a = { say = '', when = true, otherwise = 'a' }",
            "goes round for ever",
        ),
        ("groups.all.count = 1\ndialogues.d.nodes.a = { say = '', when = true }", "`otherwise` is missing"),
        (
            "groups.all.actor = true\ndialogues.d = { with = 'all', nodes.a = { say = '', answers = [{ say = '', when = 'other.energy > 0' }] } }",
            "not the actor's own state",
        ),
    ] {
        folder.write("s.toml", format!("format = 1\nworld.size = [5, 5]\nfacts = 'fed'\ngoals.eat.want.fed = true\nactions.eat.gives.fed = true\n{more}"));
        folder.refuse("check s.toml", &[wanted]);
    }
}
