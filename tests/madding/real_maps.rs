//! Runs on other people's maps and tables, which are not in this repository. With `MADDING_DATA` naming a
//! folder that holds them in `levels/`, `movingai/`, `tiled/`, `venues/` and `personality/`: `cargo test real_maps -- --ignored`.

use std::path::PathBuf;

use crate::support::*;

pub fn data(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("MADDING_DATA").expect("MADDING_DATA should name the folder of maps")).join(name)
}

fn with_berlin() -> Folder {
    let folder = Folder::new();
    folder.write("Berlin.map", std::fs::read(data("movingai/Berlin_0_256.map")).unwrap());
    folder
}

/// Each with its walkable cells.
const MOVING_AI: [(&str, u32); 7] = [
    ("arena", 2054),
    ("den312d", 2445),
    ("ht_chantry", 7461),
    ("Berlin_0_256", 48_147),
    ("maze512-8-0", 232_931),
    ("32room_000", 240_671),
    ("Boston_0_1024", 796_896),
];

/// Gives the area of the map's bounds and that of its floor, having run `town` on it if there is room.
fn try_out(map: &str, walls: Option<&str>) -> [f64; 2] {
    let (folder, keys) = (Folder::new(), walls.map(|walls| format!("walls = '{walls}'")).unwrap_or_default());
    folder.level(std::fs::read(data(map)).unwrap(), &keys);
    let bounds: [f64; 4] = serde_json::from_value(folder.check("s.toml")["world"]["bounds"].clone()).unwrap();
    let area = folder.area();
    if area >= 50.0 {
        // A small map runs in copies, since the mean walk of a handful of agents is mostly chance.
        let count = (area / 8.0).min(3000.0) as u32;
        let copies = 100u32.div_ceil(count);
        let mut run =
            folder.command(&format!("run town --map it --agents {count} --copies {copies} --seconds 40 --out out"));
        let output = run.args(walls.map(|walls| format!("--set=world.walls={walls}"))).output().unwrap();
        assert!(output.status.success(), "{map}: {}", String::from_utf8_lossy(&output.stderr));
        let (summary, agents) = (folder.json("out/summary.json"), folder.csv("out/agents.csv"));
        let health = &summary["health"];
        assert_eq!([&health["non_finite"], &health["in_walls"], &health["unreachable"]], [0; 3], "{map}");
        assert!(health["stuck"].as_u64().unwrap() <= 1 + u64::from(count) / 50, "{map}: {health}");
        assert!(mean(&Vec::from_iter(agents.iter().map(|row| number(row, "walked")))) > 2.0, "{map}");
    }
    [(bounds[2] - bounds[0]) * (bounds[3] - bounds[1]), area]
}

#[test]
#[ignore = "needs MADDING_DATA"]
fn every_moving_ai_map_has_its_published_area_and_can_be_a_town() {
    for (name, cells) in MOVING_AI {
        assert_eq!(try_out(&format!("movingai/{name}.map"), None)[1], f64::from(cells), "{name}");
    }
}

#[test]
#[ignore = "needs MADDING_DATA"]
fn every_tiled_map_has_its_walls_and_can_be_a_town() {
    for (name, walls, tiles) in [
        ("perspective_walls.tmx", "Walls", 77),
        ("orthogonal-outside.tmx", "Fringe", 190),
        ("tiled_csv.tmx", "Tile Layer 1", 161),
        ("tiled_base64_gzip.tmx", "Tile Layer 1", 161),
        ("tiled_base64_zstandard.tmx", "Tile Layer 1", 161),
        ("tiled_base64_zlib_infinite.tmx", "Ground", 273),
        ("tiled_flipped.tmx", "Tile Layer 1", 4),
        ("tiled_group_layers.tmx", "group-2/group-3/tile-3", 9),
        ("ultimate_test_v1.5.tmj", "Main Layer", 175),
        ("infinite.json", "Tile Layer 1", 148),
        ("tuxemon-town.json", "World", 700),
    ] {
        let [whole, floor] = try_out(&format!("tiled/{name}"), Some(walls));
        assert_eq!(whole - floor, f64::from(tiles), "{name}");
    }
    let town = std::fs::read(data("tiled/tuxemon-town.json")).unwrap();
    assert_eq!(Folder::new().level(town, "walls = { layer = 'World', property = 'collides' }").area(), 1600.0 - 689.0);
}

#[test]
#[ignore = "needs MADDING_DATA"]
fn every_venue_has_its_area_and_can_be_a_town() {
    for (name, area) in [("double_bottleneck", 108.0), ("BUW", 1377.6), ("SiB2023_entrance_jupedsim", 62_975.5)] {
        assert_near(try_out(&format!("venues/{name}.wkt"), None)[1], area, 0.1);
    }
}

#[test]
#[ignore = "needs MADDING_DATA"]
fn every_survey_gives_its_means() {
    for (name, [low, high], rows, means) in [
        ("facelab_scores", [0.0, 6.0], 1976, [4.176, 3.167, 3.276, 4.009, 2.812]),
        ("anglim_ipip_30facets", [1.0, 5.0], 337, [3.639, 3.485, 3.371, 3.636, 2.910]),
        ("epi_bfi_sums", [0.0, 200.0], 231, [123.43, 113.25, 102.18, 125.00, 87.97]),
    ] {
        let path = data(&format!("personality/{name}.csv"));
        let simulation = start(&format!(
            "world.size = [50, 50]\ngroups.all.traits = {{ file = '{}', scale = [{low}, {high}] }}",
            path.display()
        ));
        for (name, wanted) in TRAITS.into_iter().zip(means) {
            assert_eq!(values(&simulation, name).len(), rows);
            assert_near(mean(&values(&simulation, name)), (wanted - low) / (high - low), 2e-4);
        }
    }
}

#[test]
#[ignore = "needs MADDING_DATA"]
fn thirty_real_facets_give_the_big_five_that_were_published_with_them() {
    let path = data("personality/anglim_ipip_30facets.csv");
    let [of_facets, of_traits] = ["facets", "traits"].map(|key| {
        start(&format!("world.size = [50, 50]\ngroups.all.{key} = {{ file = '{}', scale = [1, 5] }}", path.display()))
    });
    for name in TRAITS {
        assert_eq!(values(&of_facets, name).len(), 337);
        values(&of_facets, name)
            .into_iter()
            .zip(values(&of_traits, name))
            .for_each(|(got, wanted)| assert_near(got, wanted, 0.003));
    }
}

#[test]
#[ignore = "needs MADDING_DATA"]
fn town_is_healthy_in_berlin() {
    let folder = with_berlin();
    folder.succeed("run town --map Berlin.map --set world.cell=2 --agents 50000 --seconds 120 --out out");
    let summary = folder.json("out/summary.json");
    let health = &summary["health"];
    assert_eq!([&health["non_finite"], &health["in_walls"], &health["unreachable"]], [0; 3]);
    assert!(health["stuck"].as_u64().unwrap() < 500, "{health}");
    assert!(
        summary["actions"].as_object().unwrap().values().all(|counts| counts["completed"].as_u64() > Some(0)),
        "{summary}"
    );
    let mut walks: Vec<f64> = folder.csv("out/agents.csv").iter().map(|row| number(row, "walked")).collect();
    walks.sort_by(f64::total_cmp);
    assert!(walks[25_000] > 20.0);
}

#[test]
#[ignore = "needs MADDING_DATA"]
fn thirty_thousand_get_to_their_own_of_nine_thousand_homes_in_berlin() {
    let folder = with_berlin();
    let body = "places.homes.scatter = 9000\n[groups.all]\ncount = 30000\nown.home = 'homes'\nvariables.gap = -1\n\
        [actions.go_home]\ngo = 'home'\nwhen = 'gap < 0'\nscore = 1\nset.gap = 'distance'";
    folder.write("s.toml", format!("format = 1\nseconds = 1500\nworld = {{ map = 'Berlin.map', cell = 2 }}\n{body}"));
    folder.succeed("run s.toml --out out");
    assert_eq!(folder.json("out/summary.json")["actions"]["go_home"]["completed"], 30_000);
    let rows = folder.csv("out/agents.csv");
    // One who comes up behind a housemate has arrived too, and a passing stream can carry both some way off.
    assert!(rows.iter().filter(|row| number(row, "gap") < 2.0).count() > 29_970);
    // Those whose home is on a thoroughfare are jostled afterwards.
    let at_home = rows.iter().filter(|row| {
        distance([number(row, "x"), number(row, "y")], [number(row, "home.x"), number(row, "home.y")]) < 2.0
    });
    assert!(at_home.count() > 29_700);
}

/// Fifty from all through the file, each as its start, its goal and the shortest length.
fn pairs(name: &str) -> Vec<[f64; 5]> {
    let text = std::fs::read_to_string(data(&format!("movingai/{name}.map.scen"))).unwrap();
    let numbers = |line: &str| Vec::from_iter(line.split_whitespace().skip(4).flat_map(str::parse)).try_into().ok();
    let all: Vec<[f64; 5]> = text.lines().filter_map(numbers).collect();
    (0..50).map(|n| all[n * (all.len() - 1) / 49]).collect()
}

#[test]
#[ignore = "needs MADDING_DATA"]
fn a_lone_agent_walks_at_most_a_tenth_more_than_the_published_length() {
    for (name, _) in MOVING_AI {
        // Pair n is walked in copy n alone. In the others its agent leaves where it stands.
        for (pairs, as_area) in pairs(name).chunks(25).flat_map(|pairs| [(pairs, false), (pairs, true)]) {
            let map = data(&format!("movingai/{name}.map"));
            let mut body = format!(
                "copies = 25\nparameters.pair = {:?}\nworld.map = '{}'\n",
                Vec::from_iter(0..25),
                map.display()
            );
            for (n, pair) in pairs.iter().enumerate() {
                let [x0, y0, x1, y1] = [0, 1, 2, 3].map(|n| pair[n] + 0.5);
                let goal =
                    if as_area { format!("circle = [{x1}, {y1}, 0.5]") } else { format!("spots = [[{x1}, {y1}]]") };
                body += &format!(
                    "places.start{n} = {{ spots = [[{x0}, {y0}]], radius = 0.3, exit = true }}\nplaces.end{n} = {{ {goal}, exit = true }}\n\
                     groups.g{n} = {{ count = 1, spawn = 'here', own.here = 'start{n}', speed = 2 }}\n\
                     actions.go{n} = {{ groups = 'g{n}', go = 'end{n}', score = 'pair == {n}' }}\n"
                );
            }
            let longest = pairs.iter().map(|pair| pair[4]).fold(0.0, f64::max);
            let simulation = run(&(body + "actions.vanish = { go = 'here', score = 0.5 }"), 6 * longest as u32 + 200);
            for (agent, pair) in simulation.agents().unwrap().iter().step_by(26).zip(pairs) {
                let (walked, is_there) =
                    (agent.walked(), distance(agent.position(), [pair[2] + 0.5, pair[3] + 0.5]) < 0.8);
                assert!(
                    is_there && walked <= 1.1 * pair[4] + 2.0,
                    "{name}, {as_area}: {agent:?} walked {walked} for {pair:?}"
                );
            }
        }
    }
}
