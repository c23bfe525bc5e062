//! Spots with values of their own, and what agents keep in mind about spots.

use madding::{Overrides, Scenario};

use crate::support::*;

/// Each ride is tried once, the most fun first. The last opens at second 40, when its plot is built on.
const RIDES: &str = r#"format = 1
seconds = 75
world.size = [20, 20]
places.plot = { rect = [9, 15, 11, 17], obstacle = "absent" }
places.rides = { spots = [[5, 5], [15, 5], [10, 14]], variables = { fun = [1, 3, 2], is_new = { start = [0, 0, 1] } } }
opinions.rides.variables = { liking = -1, times = 0 }
groups.guests = { count = 3, variables = { favourite.spot_of = "rides", never.spot_of = "rides", best = 0, again = 0 } }
events = [{ at = 40, build = "plot" }]
measures.fun = { on = "spots", place = "rides", sum = "spot.fun" }

[actions.try]
go = "rides"
when = "opinion.liking < 0 and (spot.is_new == 0 or plot.built)"
score = "spot.fun"
add.opinion.times = 1
set = { opinion.liking = "10 * spot.fun", favourite = "if(spot.fun > best, spot, favourite)", best = "max(best, spot.fun)" }

[actions.again]
go = "favourite"
when = "time > 55 and again == 0 and never == nowhere"
score = 0.5
add = { again = "spot == favourite", opinion.times = 1 }

[actions.idle]
go = "never"
score = 9
"#;

#[test]
fn an_agent_remembers_each_ride_and_goes_back_to_its_favourite() {
    let mut simulation = simulate(&Scenario::parse(RIDES, &Overrides::new()).unwrap());
    simulation.step(390).unwrap();
    assert_eq!((counts(&mut simulation, "try"), measure(&mut simulation, "fun")), ([6, 6, 0], 6.0));
    simulation.step(360).unwrap();
    assert_eq!(["try", "again", "idle"].map(|it| counts(&mut simulation, it)), [[9, 9, 0], [3, 3, 0], [0; 3]]);
    assert_eq!(["favourite", "again", "never"].map(|it| values(&simulation, it)), [vec![1.0; 3], vec![1.0; 3], vec![]]);
    assert!(positions(&simulation).iter().all(|&position| distance(position, [15.0, 5.0]) < 2.0));
    assert!(simulation.set("favourite", [(0, 3.0)]).is_err());
}

#[test]
#[ignore = "slow"]
fn slow_explain_shows_what_an_agent_thinks_of_each_spot() {
    let folder = Folder::new();
    folder.write("s.toml", RIDES);
    let story = folder.succeed("explain s.toml --agent 0 --at 75");
    for line in ["favourite is rides (15, 5)", "rides (15, 5): liking 30, times 2", "rides (5, 5): liking 10, times 1"]
    {
        assert!(story.contains(line), "{story}");
    }
}

/// The nearest stall is empty. A scout walks there and finds that out, and then tells a friend who has stayed at home.
#[test]
fn agents_choose_by_what_they_saw_or_were_told_and_buy_by_what_is_there() {
    let body = [
        loner("scout", [2.0, 2.0], "variables = { bought = 0, told = 0 }"),
        loner("friend", [2.0, 4.0], "variables = { bought = 0, told = 0 }").replace("count = 1", "actor = true"),
        loner("stranger", [2.0, 6.0], "variables = { bought = 0, told = 0 }"),
    ];
    let mut simulation = start(&format!(
        r#"world.size = [40, 10]
        places.stalls = {{ spots = [[14, 5], [36, 5]], servers = 1, variables.stock = [0, 2] }}
        beliefs.stalls.assumes = {{ stock = 5, queue = 0 }}
        measures.stock = {{ on = "spots", place = "stalls", sum = "spot.stock" }}
        {}
        [actions.buy]
        go = "stalls"
        when = "bought == 0 and if(group.scout, time < 1, time > 40)"
        needs = "spot.stock >= 1"
        score = "1 - distance / 100 - spot.queue"
        add = {{ bought = 1, spot.stock = -1 }}
        [actions.tell]
        groups = "scout"
        with = "friend"
        when = "time > 1 and told == 0"
        score = 0.1
        shares = true
        set.told = 1
        [actions.late]
        groups = "scout"
        go = "stalls"
        when = "time > 100 and bought == 0 and belief.age > 1e9"
        needs = "spot.stock >= 1"
        score = 1
        set.bought = 1"#,
        body.concat()
    ));
    // The scout turns back as soon as it sees the stall.
    simulation.step(390).unwrap();
    assert_eq!(counts(&mut simulation, "buy"), [1, 0, 1]);
    assert_eq!(values(&simulation, "told"), [1.0, 0.0, 0.0]);
    assert!((10.0..17.0).contains(&walks(&simulation)[0]), "{:?}", walks(&simulation));
    // The friend goes straight to the far stall, and the stranger tries the near one first.
    simulation.step(600).unwrap();
    assert_eq!((counts(&mut simulation, "buy"), measure(&mut simulation, "stock")), ([4, 2, 2], 0.0));
    // The scout has never seen the far stall, which is sold out by now.
    simulation.step(600).unwrap();
    assert_eq!((counts(&mut simulation, "late"), values(&simulation, "bought")), ([1, 0, 1], vec![0.0, 1.0, 1.0]));
}

/// The bench is always taken, which the walker learns only by going there. The tourist has room for two of three sights.
#[test]
#[ignore = "slow"]
fn slow_a_full_spot_is_tried_again_once_forgotten_and_the_oldest_opinion_makes_room() {
    let groups = [("sitter", [21.0, 2.0]), ("walker", [2.0, 2.0]), ("tourist", [2.0, 12.0])];
    let mut simulation = start(&format!(
        r#"world.size = [24, 14]
        places.bench = {{ spots = [[22, 2]], capacity = 1 }}
        places.sights.spots = [[3, 12], [6, 12], [9, 12]]
        beliefs.bench = {{ assumes.users = 0, lasts = 40 }}
        opinions.sights = {{ variables.seen = 0, most = 2 }}
        actions.rest = {{ groups = "sitter", go = "bench", score = 1, seconds = 999 }}
        actions.sit = {{ groups = "walker", go = "bench", when = "time > 3 and distance > 15", score = 1 }}
        actions.home = {{ groups = "walker", go = "walker_start", score = 0, seconds = 1 }}
        actions.look = {{ groups = "tourist", go = "sights", when = "opinion.seen == 0", score = 1, set.opinion.seen = 1 }}
        {}"#,
        groups.map(|(name, at)| loner(name, at, "speed = 2")).concat()
    ));
    simulation.step(500).unwrap();
    assert_eq!(counts(&mut simulation, "sit"), [1, 0, 1]);
    simulation.step(250).unwrap();
    assert_eq!(counts(&mut simulation, "sit"), [2, 0, 2]);
    assert!(counts(&mut simulation, "look")[1] > 10);
}

#[test]
fn mistakes_about_spots_are_refused() {
    let load = |body: &str, overrides: &Overrides| {
        let head = "format = 1\nworld.size = [9, 9]\nplaces.bins.scatter = 2\nplaces.stalls.spots = [[1, 1], [2, 2]]
            groups.all = { count = 4, variables.usual.spot_of = 'stalls', variables.bin.spot_of = 'bins' }";
        Scenario::parse(&format!("{head}\n{body}"), overrides)
    };
    for (body, wanted) in [
        ("places.stalls.variables.stock = [1, 2, 3]", "`stock` has 3 values, and the place has 2 spots"),
        ("places.bins.variables.fill.start = [1]", "`fill` has 1 value, and the place has 2 spots"),
        ("actions.a = { score = 1, go = 'bins', set.usual = 'spot' }", "a spot of another place"),
        ("actions.a = { score = 1, set.usual = 'spot' }", "`spot` needs a spot"),
        ("actions.a = { score = 1, set.usual = 0 }", "expected a spot"),
        ("actions.a = { score = 'usual + 1' }", "this is a spot"),
        ("actions.a = { score = 1, add.usual = 1 }", "holds a spot"),
        ("groups.more = { count = 1, variables.usual = 0 }", "another kind of variable"),
        ("beliefs.stalls.assumes.queue = 0", "have no `queue`"),
        ("opinions.stalls = {}", "remembers nothing"),
        (
            "opinions.stalls.variables.x = 0\nactions.a = { go = 'bins', score = 'opinion.x' }",
            "needs a spot that has it",
        ),
        ("actions.a = { go = 'bins', score = 'opinion.x' }", "add `[opinions.PLACE]`"),
    ] {
        let refusal = load(body, &Overrides::new()).unwrap_err().to_string();
        assert!(refusal.contains(wanted), "{refusal}");
    }
    load("actions.a = { score = 1, with = 'neighbour', set.other.usual = 'usual' }", &Overrides::new()).unwrap();
    load("places.bins.variables.fill = [1, 2]", &Overrides::new().agents(40)).unwrap();
}
