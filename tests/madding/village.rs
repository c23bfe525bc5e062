//! The built-in `village`, in which the same people have every layer of the mind; and the study `mind`.

use madding::{Overrides, Simulation};
use serde_json::Value;

use crate::support::*;

#[test]
fn an_insult_can_be_followed_through_every_layer_shows_a_day_later_and_is_mended_by_a_kindness() {
    let story: Value =
        serde_json::from_str(&Folder::new().succeed("explain village --agent 27 --at 1100 --json")).unwrap();
    let mut moments = story["story"].as_array().unwrap().iter();
    let mut next = |kind: &str, words: &str| {
        let found = moments.find(|it| it["kind"] == kind && it["text"].as_str().unwrap().contains(words));
        found.unwrap_or_else(|| panic!("no `{kind}` with `{words}` follows")).clone()
    };
    next("planned", "`buy_salt`");
    next("said", "Have you any salt?");
    assert!(next("heard", "`insult` from player")["changes"]["anger"].as_f64().unwrap() > 1.0);
    next("episode", "anger");
    let changes = &next("relationship", "worse of player")["changes"];
    let [perception, memory, attitude] =
        ["perception", "memory.anger", "attitude.kind"].map(|it| changes[it].as_f64().unwrap());
    assert!(perception < -0.1 && memory > 0.5 && attitude < -0.05);
    next("said", "Get out of my sight!");
    assert!(next("planned", "`pan_salt`")["time"].as_f64().unwrap() < 30.0);
    assert!(next("said", "I have not forgotten")["time"].as_f64().unwrap() > 600.0);
    next("relationship", "better of player");
    assert!(next("said", "Have you any salt?")["time"].as_f64().unwrap() <= 700.0);
    next("planned", "`buy_salt`");
    let all = |key: &str| story[key].as_array().unwrap().iter();
    assert!(all("ties").any(|tie| tie["other"] == 29 && tie["views"]["memory.anger"].is_f64()));
    assert!(all("recollections").any(|it| it["name"] == "insult" && it["about"] == 29));
}

#[test]
fn the_player_makes_a_friend_and_a_rumour_and_a_resumed_village_goes_on_alike() {
    let mut simulation = simulate(&built_in("village", &Overrides::new()));
    simulation.step(130).unwrap();
    let mut resumed = Simulation::resume_on(&device(), &simulation.snapshot().unwrap(), &Overrides::new()).unwrap();
    [&mut simulation, &mut resumed].into_iter().for_each(|run| run.step(3000).unwrap());
    assert_eq!(simulation.summary().unwrap().state_hash, resumed.summary().unwrap().state_hash);
    assert!(measure(&mut simulation, "heard_the_rumour") > 10.0);
    let ties = madding::unstable::testing::ties(&simulation).unwrap();
    let perception = |of: u32, by: usize| ties[by].iter().find(|tie| tie.0 == of).map_or(0.5, |tie| tie.1);
    assert!(perception(29, 28) > 0.6 && (0..27).filter(|&by| perception(27, by) < 0.47).count() > 10);
    assert_healthy(&mut simulation);
}

#[test]
fn a_village_of_50000_takes_under_1000_bytes_an_agent() {
    let report = Folder::new().check("village --agents 50000");
    let bytes = |name| report[name].as_u64().unwrap();
    assert!(bytes("gpu_bytes") - bytes("map_bytes") < 1000 * bytes("agents"));
}

#[test]
#[ignore = "slow"]
fn slow_every_link_between_layers_holds_and_each_trait_gets_a_figure() {
    let report: Value = serde_json::from_str(&Folder::new().succeed("validate mind --json")).unwrap();
    let rows = report["studies"][0]["rows"].as_array().unwrap();
    assert_eq!(rows.iter().filter(|row| row["band"].is_object() && row["holds"] == true).count(), 26);
    assert_eq!(rows.iter().filter(|row| row["unit"] == "r" && row["ours"].is_f64()).count(), 11);
}
