//! The planner on the GPU, against Dijkstra's search and the hard cases.

use madding::{Simulation, unstable::testing};
use pathfinding::prelude::dijkstra;

use crate::support::*;

/// Some facts, and what they are.
type Pattern = (u32, u32);

#[derive(Clone, Copy)]
struct Move {
    requires: Pattern,
    gives: Pattern,
    cost: u32,
}

fn holds((care, value): Pattern, facts: u32) -> bool {
    facts & care == value
}

impl Move {
    fn on(self, facts: u32) -> Option<u32> {
        holds(self.requires, facts).then_some(facts & !self.gives.0 | self.gives.1)
    }
}

/// Mostly true.
fn pattern(rng: &mut fastrand::Rng, facts: impl IntoIterator<Item = u32>) -> Pattern {
    let with = |(care, value): Pattern, fact: u32| (care | 1 << fact, value | u32::from(rng.f32() < 0.85) << fact);
    facts.into_iter().fold((0, 0), with)
}

fn as_toml((care, value): Pattern) -> String {
    let facts = (0..32).filter(|fact| care >> fact & 1 == 1);
    format!("{{ {} }}", Vec::from_iter(facts.map(|fact| format!("f{fact} = {}", value >> fact & 1 == 1))).join(", "))
}

/// The steps and the cost of the cheapest plan of at most eight steps.
fn cheapest(moves: &[Move], facts: u32, want: Pattern) -> Option<(usize, u32)> {
    // Moves that bear on nothing wanted, however indirectly, would only multiply the states.
    let bearing = |care, step: &Move| if step.gives.0 & care != 0 { care | step.requires.0 } else { care };
    let care = (0..32).fold(want.0, |care, _| moves.iter().fold(care, bearing));
    let onward = |&(facts, steps): &(u32, u8)| {
        let taken = moves.iter().filter_map(|step| Some(((step.on(facts)? & care, steps + 1), step.cost)));
        Vec::from_iter(taken.filter(|next| steps < 8 && next.0.0 != facts))
    };
    dijkstra(&(facts & care, 0), onward, |state| holds(want, state.0)).map(|(path, cost)| (path.len() - 1, cost))
}

/// 32 random moves over 32 facts, and 31 random goals. Each agent has its own facts, and one of the goals.
fn random_world(seed: u64, planning: &str) -> (Vec<Move>, Vec<Pattern>, Simulation) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let moves = Vec::from_iter((0..32u32).map(|fact| {
        let needed = Vec::from_iter((0..rng.u32(1..=2).min(fact)).map(|_| rng.u32(fact.saturating_sub(7)..fact)));
        let besides = Vec::from_iter((0..rng.u32(0..=1)).map(|_| rng.u32(0..32)));
        let (requires, gives) = (pattern(&mut rng, needed), pattern(&mut rng, besides));
        Move { requires, gives: (gives.0 | 1 << fact, gives.1 | 1 << fact), cost: rng.u32(1..=9) }
    }));
    let goals = Vec::from_iter((0..31).map(|_| {
        let wanted = Vec::from_iter((0..rng.u32(1..=3)).map(|_| rng.u32(4..32)));
        pattern(&mut rng, wanted)
    }));
    let facts = Vec::from_iter((0..32).map(|fact| format!("f{fact}")));
    let shares = Vec::from_iter(facts.iter().map(|fact| format!("{fact} = 0.25"))).join(", ");
    let mut text = format!("world.size = [20, 20]\nfacts = {facts:?}\n{planning}\n");
    for (n, &want) in goals.iter().enumerate() {
        text += &format!("[goals.g{n}]\nwant = {}\n", as_toml(want));
        text += &format!("[groups.p{n}]\ncount = 16\ndecider = 'plan'\ngoals = 'g{n}'\nfacts = {{ {shares} }}\n");
        text += &average_but("", 0.5);
    }
    for (n, step) in moves.iter().enumerate() {
        let (requires, gives) = (as_toml(step.requires), as_toml(step.gives));
        text +=
            &format!("[actions.m{n}]\nrequires = {requires}\ngives = {gives}\ncost = {}\nseconds = 999\n", step.cost);
    }
    (moves, goals, run(&text, 400))
}

/// For each solvable problem: the steps that it needs, and whether the GPU's plan is as cheap. Any plan must work.
fn verdicts((moves, goals, simulation): &(Vec<Move>, Vec<Pattern>, Simulation)) -> Vec<(usize, bool)> {
    let (agents, intents) = (simulation.agents().unwrap(), testing::intents(simulation).unwrap());
    let verdict = |(agent, intent): (madding::Agent, testing::Intent)| {
        let facts = (0..32).map(|fact| (agent.value(&format!("fact.f{fact}")).unwrap() as u32) << fact).sum();
        let want = goals[agent.group()[1..].parse::<usize>().unwrap()];
        let plan = Vec::from_iter(intent.steps.iter().map(|step| moves[step.name[1..].parse::<usize>().unwrap()]));
        let end = plan.iter().try_fold(facts, |facts, step| step.on(facts));
        assert!(plan.is_empty() || end.is_some_and(|end| holds(want, end)), "{intent:?}");
        let (steps, cost) = cheapest(moves, facts, want).filter(|best| best.0 > 0)?;
        Some((steps, plan.iter().map(|step| step.cost).sum::<u32>() == cost))
    };
    agents.iter().zip(intents).filter_map(verdict).collect()
}

#[test]
fn random_problems_are_solved_as_cheaply_as_dijkstra_solves_them() {
    let all = Vec::from_iter((1..=5).flat_map(|seed| verdicts(&random_world(seed, ""))));
    let (long, short): (Vec<_>, Vec<_>) = all.into_iter().partition(|verdict: &(usize, bool)| verdict.0 >= 5);
    let solved = long[..334].iter().chain(&short[..666]).filter(|verdict| verdict.1).count();
    println!("{solved} of 1,000");
    assert!(solved >= 950, "{solved}");
}

#[test]
fn a_search_in_many_short_turns_finds_the_same_and_one_cut_short_is_counted() {
    let mut world = random_world(1, "planning = { turn = 5, nodes = 40 }");
    let worse = verdicts(&world).iter().filter(|verdict| !verdict.1).count() as u64;
    assert!(worse > 0 && world.2.summary().unwrap().overflow["plan_nodes"] >= worse);
    let (verdicts, nodes) = (verdicts(&world), testing::intents(&world.2).unwrap());
    assert!(nodes.iter().any(|intent| intent.nodes > 15 && intent.nodes < 40 && !intent.steps.is_empty()));
    assert!(verdicts.iter().filter(|verdict| verdict.1).count() > verdicts.len() / 2);
}

const MINER: &str = "world.size = [5, 5]\nfacts = ['money', 'tool']\ngoals.both.want = { money = true, tool = true }
    groups.miner = { count = 1, decider = 'plan', goals = 'both' }
    actions.buy = { requires.money = true, gives = { tool = true, money = false }, seconds = 1 }\n";

#[test]
fn a_plan_takes_an_action_twice_when_another_undoes_it() {
    let mut simulation = run(&format!("{MINER}actions.mine = {{ gives.money = true, seconds = 1 }}"), 8);
    let steps = testing::intents(&simulation).unwrap().remove(0).steps;
    assert_eq!(Vec::from_iter(steps.iter().map(|step| &step.name)), ["mine", "buy", "mine"]);
    simulation.step(60).unwrap();
    assert_eq!((counts(&mut simulation, "mine"), simulation.summary().unwrap().goals["both"].reached), ([2, 2, 0], 1));
    assert_eq!(episode(&simulation), "joy");
}

#[test]
fn one_with_no_plan_does_something_else_and_tries_again() {
    let actions =
        "actions.mine = { gives.money = true, when = 'time > 10' }\nactions.whistle = { score = 1, seconds = 1 }";
    let mut simulation = run(&format!("{MINER}{actions}"), 100);
    let goal = simulation.summary().unwrap().goals["both"];
    assert!(goal.reached == 0 && (3..=6).contains(&goal.no_plan) && counts(&mut simulation, "whistle")[1] > 5);
    simulation.step(80).unwrap();
    assert_eq!(simulation.summary().unwrap().goals["both"].reached, 1);
}

#[test]
fn a_step_that_fails_is_planned_round_and_a_missed_goal_saddens() {
    let mut simulation = run(
        "world.size = [5, 5]\nfacts = ['a', 'b']\ngroups.all = { count = 1, decider = 'plan', goals = ['first', 'second'] }
        goals = { first = { want.a = true, intensity = 0 }, second = { want.b = true, within = 3 } }
        actions.beg = { gives.a = true, with = 'neighbour', cost = 0 }\nactions.work = { gives.a = true, cost = 9 }
        actions.hope = { gives.b = true, chance = 0 }",
        100,
    );
    let goals = simulation.summary().unwrap().goals;
    assert_eq!((goals["first"].reached, goals["second"].missed, counts(&mut simulation, "work")[1]), (1, 1, 1));
    assert!(counts(&mut simulation, "hope")[2] > 1 && episode(&simulation) == "sadness");
}

#[test]
#[ignore = "slow"]
fn slow_every_row_of_the_study_holds() {
    assert!(Folder::new().succeed("validate planning").contains("40 of 40 bands hold"));
}

#[test]
fn the_academy_uses_every_way_to_a_potion() {
    let folder = Folder::new();
    folder.succeed("run academy --agents 1000 --seconds 120 --set parameters.drill=1 --out out");
    let summary = folder.json("out/summary.json");
    assert!(
        summary["actions"].as_object().unwrap().values().all(|counts| counts["completed"].as_u64() > Some(0)),
        "{summary}"
    );
    assert!(summary["goals"]["pass"]["reached"].as_u64() > Some(500), "{summary}");
}

#[test]
fn check_names_the_line_of_a_bad_goal_fact_or_dialogue() {
    let many = format!("facts = [\n{}\n'extra']", String::from_iter((0..32).map(|n| format!("'f{n}', "))));
    let cases = [
        ("facts = ['a']\n\ngoals.g.want.a = true", "nothing makes `a` true"),
        (
            "facts = ['a']\nactions.x = { groups = 'able', gives.a = true }\ngoals.g.want.a = true
            groups.able = { count = 1, decider = 'plan' }\ngroups.unable = { like = 'able', goals = 'g' }",
            "no actions can reach `g`",
        ),
        (&many, "at most 32 facts"),
        ("[dialogues.d.nodes.a]\nsay = 'A'\nanswers = [{ say = 'B', to = 'b' }]", "`b`"),
        ("\n\ndialogues.d.nodes.a = { say = 'A', answers = [{ say = 'B', to = 'a' }] }", "round for ever"),
        ("\n\nquirks.q.episode = 'feer'", "fear"),
    ];
    let folder = Folder::new();
    for (text, wanted) in cases {
        folder.write("s.toml", format!("format = 1\nworld.size = [5, 5]\ngroups.all.count = 1\n{text}"));
        folder.refuse("check s.toml", &["s.toml:6:", wanted]);
    }
}

#[test]
fn a_goals_time_runs_from_arrival_and_an_exit_can_reach_it() {
    let mut simulation = run(
        "world.size = [6, 3]\nfacts = ['out']\ngoals.g = { want.out = true, within = 9 }
        places = { way_in.rect = [0, 0, 2, 3], way_out = { rect = [5, 0, 6, 3], exit = true } }
        groups.all = { count = 3, decider = 'plan', goals = 'g', speed = 1.3, spawn = 'way_in', arrivals = { rate = 2, start = 12 } }
        actions.leave = { go = 'way_out', gives.out = true }",
        250,
    );
    let goal = simulation.summary().unwrap().goals["g"];
    assert_eq!((goal.reached, goal.missed), (3, 0));
}

#[test]
fn a_plan_waits_for_what_cannot_be_stopped_skips_what_is_so_and_is_made_anew_in_a_new_group() {
    let mut simulation = run(
        "world.size = [5, 5]\nfacts = ['had', 'enrolled', 'done', 'idle']
        goals = { have.want.had = true, finish.want.done = true }
        groups.young = { count = 1, decider = 'plan', facts.had = true }
        groups.old = { count = 0, decider = 'plan' }
        events = [{ at = 1, set.goal = 'finish' }, { at = 12, set.goal = 'have' }]
        [actions]
        sleep = { when = 'time < 1', score = 1, seconds = 4, interruptible = false }
        enrol = { groups = 'young', gives.enrolled = true, set.group = 'old' }
        finish = { requires.enrolled = true, gives.done = true }
        buy.gives.had = true
        loaf.gives.idle = true",
        150,
    );
    let chosen = ["sleep", "enrol", "finish", "buy", "loaf"].map(|action| counts(&mut simulation, action));
    assert_eq!(chosen, [[1, 1, 0], [1, 1, 0], [1, 1, 0], [0; 3], [0; 3]]);
    assert!(simulation.summary().unwrap().goals.values().all(|goal| (goal.reached, goal.no_plan) == (1, 0)));
}

#[test]
fn a_quirk_changes_costs_closes_actions_and_gives_a_goal() {
    let simulation = run(
        "world.size = [5, 5]\nfacts = ['safe']\ngoals.hide.want.safe = true
        quirks.jumpy = { test = 'time > 1', goal = 'hide' }
        groups.jumpy = { count = 1, decider = 'plan', quirks.jumpy = true }
        groups.steady = { count = 1, decider = 'plan', goals = 'hide' }
        [actions]
        stay = { gives.safe = true, cost = 1, when = 'not active.jumpy', seconds = 99 }
        walk = { gives.safe = true, cost = 'if(active.jumpy, 50, 2)', seconds = 99 }
        bolt = { gives.safe = true, cost = 10, seconds = 99 }",
        30,
    );
    assert_eq!(actions(&simulation), ["bolt", "stay"]);
}
