//! Reading and generating maps.

use serde_json::json;

use crate::support::*;

pub const MOVING_AI: &str = "type octile\nheight 3\nwidth 4\nmap\n.G@T\nS.OW\n....\n";

#[test]
fn both_text_formats_are_read_however_they_were_saved() {
    let folder = Folder::new();
    let scenario = "format = 1\n[world]\nmap = 'maps/it.map'\ncell = 2\norigin = [-4, 10]\n[groups.all]\ncount = 1\n";
    for map in [MOVING_AI, "..##\n..##\n....\n"] {
        for save in [
            str::to_owned,
            |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n")),
            |text: &str| format!("\n{}\n\n", text.replace('\n', " \n")),
        ] {
            folder.write("level/maps/it.map", save(map));
            folder.write("level/s.toml", save(scenario));
            assert_eq!(
                folder.check("level/s.toml")["world"],
                json!({ "bounds": [-4.0, 10.0, 4.0, 16.0], "walkable_area": 32.0 })
            );
        }
    }
}

#[test]
fn a_damaged_map_is_refused_with_its_line() {
    let folder = Folder::new();
    let cases = [
        (&MOVING_AI[..MOVING_AI.len() - 5], "it.map:6:", "cut off"),
        (&MOVING_AI[..MOVING_AI.len() - 3], "it.map:7:", "cut off"),
        (&MOVING_AI[..20], "it.map:2:", "no `map` line"),
        ("type octile\nheight 99999999999\nwidth 4\nmap\n....", "it.map:2:", "from 1 to 8192"),
        ("....\n.x..", "it.map:2:2", "neither wall nor floor"),
        ("", "it.map:1:", "empty"),
        ("##\n##", "--map:1:", "no ground"),
    ];
    for (map, place, cause) in cases {
        folder.write("it.map", map);
        folder.refuse("check town --agents 1 --map it.map", &[place, cause, "help:"]);
    }
    folder.write("it.map", b"#.\xe9#\r\n");
    folder.refuse("check town --map it.map", &["it.map", "not UTF-8"]);
}

#[test]
fn the_generated_town_and_the_floor_of_flow_grow_with_the_population() {
    let folder = Folder::new();
    for (name, least, most) in [("town", 0.18, 0.3), ("flow", 0.9, 1.1)] {
        for agents in [2000, 50_000] {
            let report = folder.check(&format!("{name} --agents {agents}"));
            let density = f64::from(agents) / report["world"]["walkable_area"].as_f64().unwrap();
            assert!((least..most).contains(&density), "{name} with {agents}: {density}");
            assert_eq!(
                report["groups"]
                    .as_object()
                    .unwrap()
                    .values()
                    .map(|group| group["count"].as_f64().unwrap())
                    .sum::<f64>(),
                f64::from(agents)
            );
        }
    }
}
