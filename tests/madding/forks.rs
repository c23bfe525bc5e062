//! A fork is right or it is refused, whatever it does to the things that a run holds by number.

use madding::{Overrides, Scenario, Simulation};

use crate::support::*;

/// Runs one of `tests/cases/forks/` for so many seconds, saves it as `it`, and puts its fork beside it.
fn saved_case(name: &str, seconds: f64) -> Folder {
    let (folder, cases) = (Folder::new(), std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/forks"));
    for (to, from) in [("s.toml", format!("{name}.toml")), ("fork.toml", format!("{name}-fork.toml"))] {
        folder.write(to, std::fs::read(cases.join(from)).unwrap());
    }
    folder.succeed(&format!("run s.toml --seconds {seconds} --save it"));
    folder
}

#[test]
fn an_attitude_keeps_its_meaning_when_a_fork_adds_a_stimulus() {
    let folder = saved_case("attitude", 3.0);
    folder.succeed("run fork.toml --resume it --out fork");
    for row in &folder.csv("fork/agents.csv")[1..] {
        assert_near(number(row, "view"), 0.762, 0.001);
    }
    folder.refuse("run --resume it --set events.0.stimulus={anger=1}", &["`kind`", "stimulus"]);
    // Before any agent has an attitude, the stimuli can be anything.
    saved_case("attitude", 0.5).succeed("run --resume it --seconds 2 --set events.0.stimulus={anger=1}");
}

#[test]
fn an_attitude_to_a_partner_keeps_its_meaning_too() {
    let text = "format = 1\nworld.size = [4, 4]\nfacets = {}
        groups.all = { count = 2, elasticity = { personal = 0.4, general = 0 }, variables = { view = 0, met = 0 } }
        actions.help = { with = 'neighbour', when = 'met == 0', score = 2, stimulus = { kind = 1, anger = 0.3 }, add.met = 1 }
        actions.judge = { with = 'neighbour', score = 1, set.view = 'inclination.kind.other' }";
    let mut straight = simulate(&Scenario::parse(text, &Overrides::new()).unwrap());
    straight.step(80).unwrap();
    let more = Overrides::new().set("events", "[{ at = 999, stimulus = { annoying = 1, intimidating = 1 } }]");
    let mut fork = Simulation::resume_on(&device(), &straight.snapshot().unwrap(), &more).unwrap();
    [&mut straight, &mut fork].into_iter().for_each(|simulation| simulation.step(40).unwrap());
    assert_eq!(values(&straight, "met"), [1.0; 2]);
    for (fork, straight) in values(&fork, "view").into_iter().zip(values(&straight, "view")) {
        assert_near(fork, straight, 1e-6);
    }
}

#[test]
fn an_agent_cannot_become_an_actor_once_others_have_attitudes_to_it() {
    let text = "format = 1\nworld.size = [4, 4]\nfacets = {}\ngroups = { all.count = 1, clerk = { count = 1 } }
        actions.help = { with = 'neighbour', score = 1, stimulus.kind = 1 }";
    let folder = Folder::new();
    folder.write("s.toml", text);
    folder.write("fork.toml", text.replace("{ count = 1 }", "{ actor = true }"));
    folder.succeed("run s.toml --seconds 10 --save it");
    folder.refuse("run fork.toml --resume it", &["who the actors are"]);
}

#[test]
fn events_with_no_name_may_be_edited_or_added_to_but_not_swapped() {
    let folder = Folder::new();
    let write = |name: &str, events: &[&str]| {
        let head =
            "format = 1\nworld.size = [4, 4]\ndrama.every = 10\ngroups.all = { count = 1, variables = { n = 0 } }";
        folder.write(name, format!("{head}\nactions.wait.score = 1\nevents = [{{ {} }}]", events.join(" }, { ")));
    };
    let [a, b, c] = ["drawn = true, add.n = 1", "drawn = true, add.n = 10", "drawn = true, add.n = 100"];
    let [early, late] = ["when = 'time > 1', add.n = 1000", "when = 'time > 40', add.n = 2000"];
    write("s.toml", &[a, b, c, early, late]);
    folder.succeed("run s.toml --seconds 25 --save it");
    for (events, wanted) in [([b, c, a, early, late], "has been drawn"), ([a, b, c, late, early], "time > 1")] {
        write("fork.toml", &events);
        folder.refuse("run fork.toml --resume it", &[wanted]);
    }
    write("fork.toml", &["at = 30, add.n = 0.5", a, b, c, early, "add.n = 4000, when = 'time > 40'"]);
    folder.succeed("run fork.toml --resume it --seconds 45 --out o");
    assert_eq!(number(&folder.csv("o/agents.csv")[0], "n"), 5111.5);
}

#[test]
fn options_may_be_added_to_but_not_reordered() {
    let folder = saved_case("options", 3.0);
    folder.refuse("run fork.toml --resume it", &["order of the option `way.wood`"]);
    folder.succeed("run --resume it --seconds 4 --set decisions.way.options.river.weights.persistence=1 --out o");
    assert!(folder.csv("o/agents.csv").iter().all(|row| row["chose.way"] == "wood"));
}

#[test]
fn no_event_of_the_deck_is_drawn_twice_or_skipped() {
    let folder = saved_case("deck", 25.0);
    folder.refuse("run fork.toml --resume it", &["which events have been drawn"]);
    folder.refuse("run --resume it --seconds 60 --set drama.every=30", &["which events have been drawn"]);
    let assert_each_once = |arguments: &str, events: &[&str]| {
        folder.succeed(&format!("run {arguments} --seconds 60 --out o"));
        assert!(events.iter().all(|&event| folder.json("o/summary.json")["measures"][event] == 1.0), "{arguments}");
    };
    assert_each_once("--resume it --set drama.every=11", &["a", "b", "c"]);
    // Before the first draw, the deck can be anything.
    folder.succeed("run s.toml --seconds 5 --save early");
    assert_each_once("fork.toml --resume early", &["a", "b", "c", "d"]);
}

const NUMBERED: &str = "format = 1
world.size = [20, 20]
facets = {}
facts = ['fed', 'paid']
tags = { lore = 'knowledge', quest = 'objective' }
places = { den.rect = [0, 0, 5, 5], hall.rect = [6, 0, 9, 5], beds.spots = [[1, 9]], cots.spots = [[5, 9]] }
rooms = { den = {}, hall = {} }
quirks = { shy = {}, bold = {} }
goals = { eat.want.fed = true, earn.want.paid = true }
groups.boss = { actor = true }
groups.clerk = { count = 1 }
groups.staff = { count = 2, decider = 'plan', own.bed = 'beds', variables.mark = 0 }
groups.guides = { count = 2, decider = 'temperament' }
actions = { cook.gives.fed = true, work.gives.paid = true, wave.seconds = 1 }
reactions = [{ do = 'cook' }, { do = 'wave' }]
events = [{ when = 'time > 1', from = 'boss', stimulus.kind = 1 }, { name = 'late', when = 'time > 2', add.energy = 0 },
    { at = 0.5, set.answer = 'begin' }, { at = 1.5, set.answer = 1 }]
decisions = { left = { place = 'den', options.a = {} }, right = { place = 'hall', options.a = {} } }
dialogues.chat.nodes = { hi = { say = 'Hi', answers = [{ say = 'Yes' }, { say = 'No' }] }, bye.say = 'Bye' }";

#[test]
fn a_fork_that_numbers_anything_otherwise_is_refused() {
    let folder = Folder::new();
    let text = NUMBERED;
    folder.write("s.toml", text);
    folder.succeed("run s.toml --seconds 3 --save it");
    let refuse = |fork: String, wanted: &str| {
        assert_ne!(fork, text, "{wanted}");
        folder.write("fork.toml", fork);
        folder.refuse("run fork.toml --resume it", &["cannot change", wanted]);
    };
    for (a, b, wanted) in [
        ("'fed'", "'paid'", "fact `fed`"),
        ("lore = 'knowledge'", "quest = 'objective'", "tag `lore`"),
        ("den = {}", "hall = {}", "room `den`"),
        ("shy = {}", "bold = {}", "quirk `shy`"),
        ("eat.want.fed = true", "earn.want.paid = true", "goal `eat`"),
        ("cook.gives.fed = true", "work.gives.paid = true", "action `cook`"),
        ("do = 'cook'", "do = 'wave'", "reaction"),
        ("left = { place = 'den'", "right = { place = 'hall'", "decision `left`"),
        ("say = 'Yes'", "say = 'No'", "answer `Yes`"),
        ("hi = {", "yo = {", "node `chat.hi`"),
        ("{ actor = true }", "{ count = 1 }", "actor `boss`"),
        ("own.bed = 'beds'", "own.bed = 'cots'", "`bed`"),
        ("mark = 0", "mark = 'nobody'", "`mark` holds"),
        ("add.energy = 0", "on = 'spots', place = 'beds', add.spot.x = 1", "event `late`"),
    ] {
        let swapped = text.replace(a, "\0").replace(b, a).replace('\0', b);
        let swapped = match wanted {
            "actor `boss`" => swapped.replace("from = 'boss'", "from = 'clerk'"),
            "event `late`" => swapped.replace("[[1, 9]]", "[[1, 9]], beds.variables.x = 0"),
            _ => swapped,
        };
        refuse(swapped, wanted);
    }
    folder.write("fork.toml", text.replace("say = 'Yes'", "say = 'Certainly'"));
    folder.succeed("run fork.toml --resume it --seconds 4");
}
