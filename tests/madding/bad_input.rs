//! Bad input gets exit code 2, the file and line, and a way out.

use madding::{Overrides, Scenario, unstable::testing};

use crate::support::*;

const GOOD: &str = "format = 1
seconds = 1
[world]
size = [20, 10]
[places.door]
rect = [19, 0, 20, 10]
[groups.folk]
count = 10
variables = { hunger = 0 }
[groups.cats]
count = 1
[actions.eat]
groups = 'folk'
score = 'hunger'
";

#[test]
fn each_mistake_is_pointed_at_with_a_suggestion() {
    let deep = format!("score = '{}1{}'", "(".repeat(10_000), ")".repeat(10_000));
    let signs = format!("score = '{}1'", "-".repeat(10_000));
    let long = format!("score = '1{}'", " + 1".repeat(10_000));
    let nested = format!("size = {}{}", "[".repeat(10_000), "]".repeat(10_000));
    // The line to replace, what to put there, and what the message must say.
    let cases = [
        (1, "format = 2", "update madding"),
        (1, "formatt = 1", "did you mean `format`?"),
        (2, "second = 1", "did you mean `seconds`?"),
        (2, "seconds = 'ten'", "expected a number, found text"),
        (2, "seconds = nan", "use a value from 0 to"),
        (2, "seconds = ", "not valid TOML"),
        (2, "tick = 0", "use a value from 0.01 to 0.25"),
        (2, "parameters.energy = 1", "already means something"),
        (4, "size = [20]", "expected 2 numbers, found 1"),
        (4, "map = 'nowhere.map'", "cannot read the map `nowhere.map`"),
        (4, &nested, "not valid TOML"),
        (6, "rect = [30, 0, 40, 10]", "outside the world"),
        (6, "rect = [5, 5, 1, 1]", "x0 < x1"),
        (6, "spots = [[50, 5]]", "outside the world"),
        (8, "count = -5", "use a value from 0 to"),
        (8, "count = 2.5", "expected a whole number"),
        (8, "count = 99999999999999999999999999999999999999999999", "out of range"),
        (9, "traits = { extroversion = 0.5 }", "did you mean `extraversion`?"),
        (9, "traits = { openness = 1.5 }", "use a value from 0 to 1"),
        (9, "speed = { mean = 1.3 }", "`sd` is missing"),
        (9, "spawn = 'dor'", "did you mean `door`?"),
        (9, "decider = 'moody'", "did you mean `mood`?"),
        (9, "own.home = 'door'", "has no spots"),
        (9, "variables = { 'a b' = 0 }", "cannot be a name"),
        (13, "groups = ['folks']", "did you mean `folk`?"),
        (13, "go = 'doors'", "did you mean `door`?"),
        (14, "score = 'extroversion * (1 - hunger)'", "did you mean `extraversion`?"),
        (14, "score = 'sqr(hunger)'", "did you mean `sqrt`?"),
        (14, "score = 'clamp(hunger, 1)'", "clamp(x, low, high)"),
        (14, "score = 'other.energy'", "with = \"neighbour\""),
        (14, "score = 'distance'", "needs a target"),
        (14, "score = 'if(hunger, 1, 2)'", "expected a condition"),
        (14, "score = '0 < hunger < 1'", "cannot be chained"),
        (14, "score = 'hunger > 0 && energy > 0'", "write `and`"),
        (14, "score = '(1 + 2'", "never closed"),
        (14, "score = '1e99'", "too large"),
        (14, "score = '1); } fn evil() { ('", "cannot be used in a formula"),
        (14, "score = true", "expected a number or a formula"),
        (14, &deep, "nested more than 64 deep"),
        (14, &signs, "nested more than 64 deep"),
        (14, &long, "more than 512 parts"),
        (15, "add = { hungry = 1 }", "did you mean `hunger`?"),
        (15, "set = { openness = 1 }", "cannot be changed"),
        (15, "seconds = -1", "out of range"),
        (15, "icon = 'cup'", "one character"),
    ];
    let folder = Folder::new();
    for (line, text, wanted) in cases {
        let mut lines: Vec<&str> = GOOD.split('\n').collect();
        lines[line - 1] = text;
        for ending in ["\n", "\r\n"] {
            folder.write("s.toml", lines.join(ending));
            let message = folder.refuse("check s.toml", &[&format!("s.toml:{line}:"), wanted, "help:"]);
            assert!(message.len() < 1500, "{message}");
        }
    }
}

#[test]
fn a_variable_that_one_of_the_groups_lacks_is_refused() {
    let folder = Folder::new();
    folder.write("s.toml", GOOD.replace("groups = 'folk'", ""));
    folder.refuse("run s.toml", &["s.toml:14:10", "`cats` has no `hunger`", "groups = [\"folk\"]"]);
}

#[test]
fn bad_options_are_refused() {
    let folder = Folder::new();
    folder.write("file", "");
    let cases = [
        ("run twon", "did you mean `town`?"),
        ("run missing.toml", "cannot read the scenario `missing.toml`"),
        ("run hall --set world.cel=2", "did you mean `cell`?"),
        ("run town --set parameters.wgae=2", "did you mean `wage`?"),
        ("run town --set events.99.at=2", "no item `99`"),
        ("run hall --set seconds", "KEY=VALUE"),
        ("run hall --set seconds.x=1", "plain value"),
        ("run hall --seconds -1", "out of range"),
        ("run hall --seconds nan", "out of range"),
        ("run hall --copies 0", "out of range"),
        ("run hall --agents -1", "--agents"),
        ("run hall --out file", "cannot write to `file`"),
        ("render hall --at 1 --out it.jpg", ".png"),
        ("render hall --at 1 --layer moody --out it.png", "did you mean `mood`?"),
        ("render hall --color 1+enrgy --out it.png", "did you mean `energy`?"),
        ("render hall --layer other.energy --out it.png", "needs another agent"),
        ("render hall --out it.gif", "--until"),
        ("render hall --until 2 --out it.png", ".gif"),
        ("render hall --at 3 --until 2 --out it.gif", "later than `--at`"),
        ("render hall --until 9000 --speed 1 --out it.gif", "raise `--speed`"),
        ("render hall --center 99,0 --out it.png", "outside the world"),
        ("render hall --zoom 0 --out it.png", "from 0.1"),
    ];
    for (arguments, wanted) in cases {
        folder.refuse(arguments, &[wanted]);
    }
}

#[test]
#[ignore = "slow"]
fn slow_no_damage_to_a_scenario_causes_a_panic() {
    let town = include_str!("../../assets/scenarios/town.toml");
    let pieces = ["", "0", "-1", "1e300", "[]", "{}", "\"\"", "true", "é", "\n", "=", "[[a]]", "1979-05-27"];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for _ in 0..3000 {
        let mut words: Vec<&str> = town.split(' ').collect();
        let at = rng.usize(..words.len());
        words[at] = pieces[rng.usize(..pieces.len())];
        if let Err(error) = Scenario::parse(&words.join(" "), &Overrides::new()) {
            assert!(error.to_string().starts_with("scenario:") && error.to_string().contains("\nhelp: "), "{error}");
            refused += 1;
        }
    }
    assert!(refused > 1000, "{refused}");
}

#[test]
fn no_text_of_a_scenario_reaches_the_shaders() {
    let scenario = scenario(
        "description = 'zqx'\nparameters.zqx_rate = 2\nworld.size = [9, 9]\nplaces.'zqx */'.scatter = 2\n\
        [groups.'zqx; }']\ncount = 3\nvariables = { 'zqx_é' = 1, fn = 2, 'var' = { rate = 1 } }\nown.'zqx {' = 'zqx */'\n\
        [actions.'zqx) {']\nwith = 'neighbour'\nscore = 'other.zqx_é * zqx_rate + fn'\nadd.var = 1\n[[events]]\nname = 'zqx'\nat = 0\nset.fn = 7",
    );
    assert!(testing::shaders(&scenario).iter().all(|(_, source)| !source.contains("zqx")));
    let mut simulation = simulate(&scenario);
    simulation.step(5).unwrap();
    assert_eq!(values(&simulation, "fn"), [7.0; 3]);
}

#[test]
fn misuse_of_a_societys_parts_is_pointed_at() {
    let good = "format = 1
parameters.price = 1
world = { size = [20, 10], variables.fund = 0 }
places.shops = { scatter = 2, variables.stock = 1 }
places.wells.scatter = 2
groups.folk = { count = 10, variables = { gold = 0, foe = 'nobody', seen.count = true } }
signals.theft = {}
ties.kin.size = 3
";
    let cases = [
        ("actions.a = { score = 1, add.other.gold = 1 }", "needs another agent"),
        ("actions.a = { score = 'other.gold', go = 'shops' }", "needs another agent"),
        ("actions.a = { score = 'tie.kin' }", "needs another agent"),
        ("actions.a = { score = 1, consent = true }", "only for an action with `with`"),
        ("actions.a = { score = 1, emit = 'thief' }", "did you mean `theft`?"),
        ("actions.a = { score = 'thef.age' }", "did you mean `theft.age`?"),
        ("actions.a = { score = 1, emit = 'theft', tell = 'theft' }", "cannot be used with"),
        ("actions.a = { score = 1, about = 'me' }", "only for an action with `emit`"),
        ("actions.a = { score = 1, set.theft.subject = 'me' }", "can only be set to"),
        ("actions.a = { score = 1, add.price = 1 }", "cannot be changed"),
        ("actions.a = { score = 1, set.hour = 1 }", "cannot be changed"),
        ("actions.a = { score = 1, set.seen = 1 }", "cannot be changed"),
        ("actions.a = { score = 1, set.world.fund = 1 }", "cannot be set by many at once"),
        ("actions.a = { score = 1, add.wrld.fund = 1 }", "did you mean `world.fund`?"),
        ("actions.a = { score = 1, add.spot.stock = 1 }", "needs a spot"),
        ("actions.a = { score = 'spot.stock', go = 'wells' }", "a spot that has it"),
        ("actions.a = { score = 'spot.queue', go = 'shops' }", "a spot with a limit"),
        ("actions.a = { score = 'foe + 1' }", "this is an agent"),
        ("actions.a = { score = 1, set.foe = 'gold' }", "expected an agent"),
        ("actions.a = { score = 1, add.foe = 'me' }", "holds an agent"),
        ("actions.a = { score = 1, with = 'gold' }", "unknown partner"),
        ("actions.a = { score = 1, set.group = 'folks' }", "did you mean `folk`?"),
        ("actions.a = { score = 'party' }", "needs a party"),
        ("actions.a = { score = 1, together = 'kin' }", "has one place for its `go`"),
        ("events = [{ on = 'world', at = 1, add.energy = 1 }]", "needs an agent"),
        ("events = [{ on = 'spots', place = 'wells', at = 1, add.world.fund = 1 }]", "something to keep"),
        ("events = [{ add.energy = 1 }]", "never happens"),
        ("measures.m = { percentile = 150, of = 'gold' }", "from 0 to 100"),
        ("measures.m = { percentile = 50 }", "`of` is missing"),
        ("measures.m = { sum = 'gold', mean = 'gold' }", "cannot be used with"),
        ("measures.stuck.count = true", "already means something"),
        ("ties.club.size = 9", "an agent has 8 ties"),
        ("ties.club = { size = 2, share = 'home' }", "unknown own spot"),
        ("signals.gold = {}", "already means something"),
        ("places.bar = { scatter = 1, capacity = 3, queue = 2 }", "only for `servers`"),
        ("places.bar = { rect = [0, 0, 1, 1], servers = 1 }", "only for spots"),
        ("groups.more = { count = 1, variables.foe = 0 }", "another kind of variable"),
        ("groups.more = { count = 1, variables.n.count = 'other.seen > 1' }", "being worked out too"),
        ("groups.more = { like = 'flok' }", "did you mean `folk`?"),
    ];
    let folder = Folder::new();
    for (line, wanted) in cases {
        folder.write("s.toml", format!("{good}{line}"));
        folder.refuse("check s.toml", &["s.toml:9:", wanted, "help:"]);
    }
}
