//! Runs on Moving AI's benchmark maps, which are not in this repository. With `MADDING_DATA` naming a
//! folder that holds them in `movingai/`: `cargo test real_maps -- --ignored`.

use std::path::PathBuf;

use crate::support::*;

fn data(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("MADDING_DATA").expect("MADDING_DATA should name the folder of maps"))
        .join("movingai")
        .join(name)
}

fn with_berlin() -> Folder {
    let folder = Folder::new();
    folder.write("Berlin.map", std::fs::read(data("Berlin_0_256.map")).unwrap());
    folder
}

#[test]
#[ignore = "needs MADDING_DATA"]
fn every_map_has_its_published_walkable_area() {
    let maps = [
        ("arena", 2054),
        ("den312d", 2445),
        ("ht_chantry", 7461),
        ("Berlin_0_256", 48_147),
        ("maze512-8-0", 232_931),
        ("32room_000", 240_671),
        ("Boston_0_1024", 796_896),
    ];
    let folder = Folder::new();
    for (name, cells) in maps {
        folder.write("it.map", std::fs::read(data(&format!("{name}.map"))).unwrap());
        let report: serde_json::Value =
            serde_json::from_str(&folder.succeed("check town --map it.map --agents 500 --json")).unwrap();
        assert_eq!(report["world"]["walkable_area"], f64::from(cells), "{name}");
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

#[test]
#[ignore = "needs MADDING_DATA"]
fn routes_to_spots_are_within_a_tenth_of_the_published_lengths() {
    for name in ["den312d", "ht_chantry", "Berlin_0_256", "32room_000", "Boston_0_1024"] {
        let text = std::fs::read_to_string(data(&format!("{name}.map.scen"))).unwrap();
        let all: Vec<Vec<f64>> =
            text.lines().skip(1).map(|line| line.split_whitespace().skip(4).flat_map(str::parse).collect()).collect();
        let mut pairs: Vec<&Vec<f64>> = all.iter().filter(|pair| pair.len() == 5).step_by(all.len() / 30 + 1).collect();
        pairs.sort_by(|a, b| a[..2].partial_cmp(&b[..2]).unwrap());
        pairs.dedup_by(|a, b| a[..2] == b[..2]);
        let mut body = format!("world.map = '{}'\n", data(&format!("{name}.map")).display());
        for (n, pair) in pairs.iter().enumerate() {
            body += &loner(&format!("g{n}"), [pair[0] + 0.5, pair[1] + 0.5], "speed = 2");
            body += &format!("[places.end{n}]\nspots = [{:?}]\nexit = true\n", [pair[2] + 0.5, pair[3] + 0.5]);
            body += &format!("[actions.go{n}]\ngroups = 'g{n}'\ngo = 'end{n}'\nscore = 1\n");
        }
        let longest = pairs.iter().map(|pair| pair[4]).fold(0.0, f64::max);
        for (agent, pair) in run(&body, 6 * longest as u32 + 200).agents().unwrap().iter().zip(pairs) {
            assert!(
                agent.left_at().is_some() && agent.walked() <= 1.1 * pair[4] + 2.0,
                "{name}: {agent:?} walked {} for {pair:?}",
                agent.walked()
            );
        }
    }
}
