//! Traits against behaviour, in the summary.

use crate::{reference::paige::Npc, support::*};

fn pearson(pairs: &[[f64; 2]]) -> f64 {
    let [x, y] = [0, 1].map(|axis| mean(&Vec::from_iter(pairs.iter().map(|pair| pair[axis]))));
    let sum = |term: &dyn Fn(f64, f64) -> f64| pairs.iter().map(|pair| term(pair[0] - x, pair[1] - y)).sum::<f64>();
    sum(&|a, b| a * b) / (sum(&|a, _| a * a) * sum(&|_, b| b * b)).sqrt()
}

fn results(body: &str) -> Folder {
    let folder = Folder::new();
    folder.write("s.toml", format!("format = 1\n{body}"));
    folder.succeed("run s.toml --out o");
    folder
}

#[test]
fn each_is_pearsons_r_of_the_agents_table_with_fishers_interval() {
    let folder = results(
        "seconds = 30\nworld.size = [40, 40]\n[groups.all]\ncount = 403\ndecider = 'weighted'\ntraits.openness = 0.3\n\
         [actions.talk]\nscore = 'extraversion'\nmood.energy = 0.8\n[actions.read]\nscore = 0.5\n\
         [actions.blink]\nscore = 0.5\ncounted = false",
    );
    let (agents, summary) = (folder.csv("o/agents.csv"), folder.json("o/summary.json"));
    let correlations = summary["correlations"].as_array().unwrap();
    assert_eq!(correlations.len(), 5 * (3 + 2));
    for found in correlations {
        let [of, measure] = ["trait", "measure"].map(|key| found[key].as_str().unwrap());
        if of == "openness" {
            assert!(found["r"].is_null() && found["interval"].is_null(), "{found}");
            continue;
        }
        let pair = |row: &Row| {
            let [talk, read, blink] = ["talk", "read", "blink"].map(|action| number(row, &format!("chosen_{action}")));
            let value = match measure {
                "share.talk" => talk / (talk + read),
                "share.read" => read / (talk + read),
                "share.blink" => blink / (talk + read + blink),
                _ => number(row, measure),
            };
            [number(row, of), value]
        };
        let r = pearson(&Vec::from_iter(agents.iter().map(pair)));
        assert_near(found["r"].as_f64().unwrap(), r, 1e-4);
        for (end, z) in [(0, -1.96), (1, 1.96)] {
            assert_near(found["interval"][end].as_f64().unwrap(), (r.atanh() + z / 20.0).tanh(), 1e-4);
        }
        assert!((of, measure) != ("extraversion", "share.talk") || r > 0.6, "{found}");
        assert!((of, measure) != ("extraversion", "share.talk") || found["significant"] == true, "{found}");
        assert!(of == "extraversion" || measure == "distance.mood" || found["significant"] == false, "{found}");
    }
}

#[test]
fn what_a_handful_of_agents_did_is_never_significant() {
    let staff = "seconds = 30\nworld.size = [40, 40]\ngroups.staff = { count = 8, decider = 'weighted' }\n\
        actions.talk = { groups = 'staff', score = 'extraversion * extraversion' }\n\
        actions.read = { groups = 'staff', score = '1 - extraversion' }\nactions.stroll.score = 0.01";
    // Alone, and among many who never do what they do.
    for guests in [0, 200] {
        let folder = results(&format!("{staff}\ngroups.guests = {{ count = {guests}, traits.extraversion = 0.1 }}"));
        let all = folder.json("o/summary.json")["correlations"].take();
        let talk = |it: &&serde_json::Value| it["trait"] == "extraversion" && it["measure"] == "share.talk";
        let talk = all.as_array().unwrap().iter().find(talk).unwrap();
        assert!(talk["interval"][0].as_f64().unwrap() > 0.0 && talk["significant"] == false, "{talk}");
        let page = folder.read("o/report.html");
        let row = page.split("id=\"traits\"").nth(1).unwrap().split("<tr>").find(|row| row.starts_with("<th>talk<"));
        assert!(!row.unwrap().contains("background"), "{row:?}");
    }
}

#[test]
fn the_distances_of_a_standing_crowd_are_those_of_brute_force() {
    // With few, the nearest is found at any distance; with many, as far as sight goes.
    for (count, limit) in [(12, f64::INFINITY), (25, f64::INFINITY), (300, 5.0)] {
        let mood = "mood = { pleasantness = { min = -1, max = 1 }, energy = { min = -1, max = 1 } }";
        let agents = results(&format!(
            "seconds = 9\ncollisions = false\nworld.size = [90, 90]\n[groups.all]\ncount = {count}\n{mood}"
        ))
        .csv("o/agents.csv");
        let at = |row: &Row| ["x", "y"].map(|axis| number(row, axis));
        for row in &agents {
            let others = agents.iter().filter(|other| other["id"] != row["id"]);
            assert_near(
                number(row, "distance.nearest"),
                others.map(|other| distance(at(row), at(other))).fold(limit, f64::min),
                1e-3,
            );
            let npc = Npc::with(|name| number(row, name));
            assert_near(
                number(row, "distance.mood"),
                (1.0 - npc.pleasantness).hypot(npc.desired_energy() - npc.energy),
                1e-3,
            );
        }
    }
}

#[test]
fn with_waypoints_the_distance_to_the_nearest_goes_round_walls() {
    let cast = loner("above", [0.5, 0.5], "") + &loner("below", [0.5, 2.5], "");
    let table = "node,column,row,neighbours\n0,0,0,1\n1,5,0,2\n2,5,2,3\n3,0,2,";
    let folder = results(&format!(
        "seconds = 5\nworld.text = '''......\n#####.\n......'''\nwaypoints.table = '''{table}'''\n{cast}"
    ));
    assert_near(number(&folder.csv("o/agents.csv")[0], "distance.nearest"), 12.0, 1e-3);
}
