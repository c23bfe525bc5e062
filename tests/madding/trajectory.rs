//! `trajectory.txt`.

use crate::support::*;

/// id, frame, x, y, z
fn rows_of(text: &str) -> Vec<Vec<f64>> {
    text.lines().skip(2).map(|line| line.split(' ').map(|cell| cell.parse().unwrap()).collect()).collect()
}

#[test]
fn frames_are_evenly_spaced_at_any_rate_and_in_the_map_s_coordinates() {
    let folder = Folder::new();
    let cast = loner("one", [500_001.0, -3.0], "speed = 1.25") + "[actions.go]\ngo = 'end'\nscore = 1";
    let world = "world = { size = [40, 2], origin = [500000, -4] }\nplaces.end.rect = [500039, -4, 500040, -2]";
    folder.write("s.toml", format!("format = 1\nseconds = 10\n{world}\n{cast}"));
    for rate in [0.5, 3.0, 10.0, 25.0] {
        folder.succeed(&format!("run s.toml --trajectory {rate} --out out"));
        let text = folder.read("out/trajectory.txt");
        assert!(
            text.starts_with(&format!("# framerate: {rate} fps\n# id frame x/m y/m z/m\n0 0 500001.0000 -3.0000 0\n"))
        );
        let rows = rows_of(&text);
        assert!(rows.iter().map(|row| row[1] as u32).eq(0..=(10.0 * rate) as u32));
        rows[(2.0 * rate) as usize..]
            .windows(2)
            .for_each(|pair| assert_near((pair[1][2] - pair[0][2]) * rate, 1.25, 0.015));
        assert_near(rows[rows.len() - 1][2], number(&folder.csv("out/agents.csv")[0], "x"), 1e-4);
    }
}

#[test]
fn each_agent_is_followed_until_it_leaves_and_the_run_is_not_changed() {
    let folder = Folder::new();
    folder.succeed("run hall --copies 2 --seconds 20 --out plain");
    folder.succeed("run hall --copies 2 --seconds 20 --trajectory 10 --out out");
    assert_eq!(folder.json("out/summary.json")["state_hash"], folder.json("plain/summary.json")["state_hash"]);
    let mut frames = [0.0; 300];
    rows_of(&folder.read("out/trajectory.txt")).iter().for_each(|row| frames[row[0] as usize] += 1.0);
    for (frames, agent) in frames.into_iter().zip(folder.csv("out/agents.csv")) {
        assert_near(frames, 1.0 + 10.0 * agent["left_at"].parse().unwrap_or(20.0), 1e-6);
    }
    folder.refuse("run hall --trajectory 10", &["--out"]);
    folder.refuse("run hall --trajectory 0 --out out", &["0.001 to 100"]);
}
