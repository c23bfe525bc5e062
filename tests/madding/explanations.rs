//! `madding explain`.

use serde_json::Value;

use crate::support::*;

fn explain(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&folder.succeed(&format!("explain {arguments} --json"))).unwrap()
}

fn items<'a>(list: &'a Value, key: &'a str, value: &'a str) -> impl Iterator<Item = &'a Value> {
    list.as_array().unwrap().iter().filter(move |item| item[key] == value)
}

#[test]
fn the_scores_are_those_that_the_gpu_chose_by() {
    let folder = Folder::new();
    // No formula on the host could know these draws.
    let body = "format = 1
        world.size = [9, 9]
        groups.all = { count = 8, margin = 0.25 }
        actions.paint = { score = '2 * openness + 0.125', seconds = 60 }
        actions.gamble = { score = '2 * random()', seconds = 60 }
        actions.sulk = { score = 9, when = 'energy > 0.5' }";
    folder.write("s.toml", body);
    folder.succeed("run s.toml --seconds 2 --out out");
    let mut choices = Vec::new();
    for agent in folder.csv("out/agents.csv") {
        let decision = &explain(&folder, &format!("s.toml --agent {} --at 2", agent["id"]))["decision"];
        let [paint, gamble, sulk] =
            ["paint", "gamble", "sulk"].map(|name| items(&decision["candidates"], "action", name).next().unwrap());
        let number_in = |candidate: &Value, key: &str| candidate[key].as_f64().unwrap() as f32;
        assert_eq!(number_in(paint, "score"), 2.0 * number(&agent, "openness") as f32 + 0.125);
        let winner = if number_in(paint, "score") > number_in(gamble, "score") { paint } else { gamble };
        assert!(
            winner["action"] == *agent["action"] && decision["choice"] == winner["action"] && sulk["offered"] == false
        );
        assert_eq!(number_in(winner, "standing"), number_in(winner, "score") + 0.25);
        choices.push(agent["action"].clone());
    }
    assert!(choices.iter().any(|choice| *choice != choices[0]));
}

#[test]
#[ignore = "slow"]
fn slow_its_run_has_the_hash_of_a_plain_one() {
    let folder = Folder::new();
    for scenario in ["town --agents 400 --copies 2", "party", "academy"] {
        folder.succeed(&format!("run {scenario} --seconds 21.3 --out out"));
        let story = explain(&folder, &format!("{scenario} --agent 3 --at 21.3"));
        assert_eq!(story["state_hash"], folder.json("out/summary.json")["state_hash"], "{scenario}");
        let agent = &folder.csv("out/agents.csv")[3];
        assert_eq!(story["mood"]["energy"].as_f64().unwrap(), number(agent, "energy"));
        // Every choice that the GPU counted is in the story.
        for (column, times) in agent.iter().filter_map(|(column, times)| Some((column.strip_prefix("chosen_")?, times)))
        {
            let told = items(&story["story"], "kind", "began").filter(|moment| moment["name"] == column);
            assert_eq!(told.count().to_string(), *times, "{column} in {scenario}");
        }
    }
}

#[test]
fn a_story_says_who_did_what_and_how_it_felt() {
    let folder = Folder::new();
    let body = [
        "format = 1\nworld.size = [9, 9]\nsignals.insult.feels.anger = 0.8\n",
        &loner("victim", [4.0, 4.0], ""),
        &loner("bully", [5.0, 4.0], ""),
        "[actions.shove]\ngroups = 'bully'\nwith = 'neighbour'\nwhen = 'time > 3 and time < 3.6'\nscore = 1\nemit = 'insult'\nadd.other.dominance = -0.5\n",
        "[emotions]\n[[events]]\nname = 'rain'\nat = 7\nadd.energy = -0.4\n[[events]]\nname = 'tick'\nevery = 1\nadd.energy = 0",
    ];
    folder.write("s.toml", body.concat());
    let story = explain(&folder, "s.toml --agent 0 --at 10");
    let moment = |kind| items(&story["story"], "kind", kind).next().unwrap_or_else(|| panic!("{story:#}"));
    assert!(moment("underwent")["by"] == 1 && moment("heard")["by"] == 1 && moment("heard")["name"] == "insult");
    let changes = &moment("heard")["changes"];
    assert!(changes["anger"].as_f64() > Some(0.3) && changes["dominance"].as_f64().unwrap() < -0.3, "{changes}");
    assert!(moment("event")["name"] == "rain" && moment("event")["time"] == 7.0 && story["routine"]["tick"] == 10);
    let text = folder.succeed("explain s.toml --agent 0 --at 10");
    assert!(text.contains("agent 1 (bully) completed `shove` with it") && text.contains("anger +"), "{text}");
}

#[test]
fn a_findings_command_shows_its_example() {
    let folder = Folder::new();
    let mut run = folder.command("run hall --copies 3 --seed 4 --seconds 9 --out out");
    assert!(
        run.args(["--set", "actions.sit={ when = \"time > 2 and x < 2\", score = 0.5 }"])
            .output()
            .unwrap()
            .status
            .success()
    );
    let summary = folder.json("out/summary.json");
    for example in items(&summary["findings"], "kind", "dead_action").next().unwrap()["examples"].as_array().unwrap() {
        let words = shlex::split(example["explain"].as_str().unwrap()).unwrap();
        let story: Value =
            serde_json::from_slice(&folder.command("").args(&words[1..]).arg("--json").output().unwrap().stdout)
                .unwrap();
        let sit = items(&story["decision"]["candidates"], "action", "sit").next().unwrap();
        assert!(sit["offered"] == true && sit["chosen"] == false && story["decision"]["time"] == example["time"]);
        assert_near(story["position"][0].as_f64().unwrap(), example["position"][0].as_f64().unwrap(), 0.006);
    }
}

#[test]
fn one_who_has_left_or_does_not_exist_is_said_to() {
    let folder = Folder::new();
    let text = folder.succeed("explain hall --agent 7 --at 60");
    assert!(text.contains("it has left") && text.contains("completed `leave`"), "{text}");
    assert!(folder.succeed("explain hall --agent 7 --at 0").contains("not weighed"));
    folder.refuse("explain hall --agent 150 --at 1", &["no agent 150"]);
    folder.refuse("explain hall --agent 1 --copy 1 --at 1", &["no copy 1"]);
}

#[test]
fn a_decision_names_what_ruled_an_action_out_and_gives_the_odds_of_a_draw() {
    let folder = Folder::new();
    let body = "format = 1
        world.size = [20, 9]
        places = { stalls = { spots = [[2, 2], [18, 7]], variables.stock = 0 }, gate.rect = [0, 0, 1, 1] }
        groups.all = { count = 1, decider = 'weighted', margin = 1, variables.money = 1 }
        events = [{ name = 'ache', every = 10, add.energy = '-0.5 * (time > 15)' }]
        [actions]
        sing = { score = 3, seconds = 0.4 }
        whittle = { score = 1, seconds = 0.4 }
        sulk = { score = -1 }
        bet = { score = 9, when = 'money > 0 and time > 99 and money > 5' }
        buy = { score = 9, go = 'stalls', when = 'distance < 99', needs = 'money > 0 and spot.stock >= 1' }
        bribe = { score = 9, go = 'gate', when = 'distance < 99 and time > 0', needs = 'money > 0 and money > 2 and money > 3' }
        chat = { score = 9, with = 'neighbour' }
        trip = { score = 99, when = 'time < 1', needs = 'money > 0 and time < 2', seconds = 9 }";
    folder.write("s.toml", body);
    let story = explain(&folder, "s.toml --agent 0 --at 25");
    let candidate = |name| items(&story["decision"]["candidates"], "action", name).next().unwrap();
    assert_eq!(
        ["sing", "whittle", "sulk", "bet"].map(|name| candidate(name)["odds"].as_f64()),
        [Some(0.75), Some(0.25), Some(0.0), None]
    );
    for (action, reason, clause) in [
        ("bet", "when", Some("time > 99")),
        ("buy", "needs", Some("spot.stock >= 1")),
        ("bribe", "needs", Some("money > 2")),
        ("chat", "no_target", None),
    ] {
        assert_eq!(
            (candidate(action)["reason"].as_str(), candidate(action)["clause"].as_str()),
            (Some(reason), clause)
        );
    }
    assert_eq!(items(&story["story"], "kind", "failed").next().unwrap()["clause"], "time < 2");
    // The ache at second 10 added nothing.
    assert!(
        story["left_out"]["ache"] == 1
            && items(&story["story"], "kind", "event").map(|it| &it["time"]).eq([20.0].iter())
    );
    let text = folder.succeed("explain s.toml --agent 0 --at 25");
    for words in ["75.0%", "`time > 99` in its `when` was false", "lost the draw", "with nothing changed"] {
        assert!(text.contains(words), "{text}");
    }
}

#[test]
#[ignore = "slow"]
fn slow_a_story_says_when_and_where_the_agent_was_held_up_and_for_whom_it_waits() {
    let folder = Folder::new();
    let story =
        explain(&folder, &format!("{}/tests/cases/venue/wrong-blame.toml --agent 0", env!("CARGO_MANIFEST_DIR")));
    let held = Vec::from_iter(items(&story["story"], "kind", "held_up"));
    assert!(held[0]["name"] == "first" && held[0]["text"].as_str().unwrap().contains("`mud`"), "{story:#}");
    assert_near(held[0]["seconds"].as_f64().unwrap(), 18.0, 1.0);
    assert_near(held[0]["position"][0].as_f64().unwrap(), 20.0, 0.6);

    let body = "format = 1
        world.size = [40, 20]
        places.desk = { spots = [[5, 5]], servers = 1 }
        places.park.rect = [38, 10, 40, 20]
        places.bog = { rect = [0, 14, 4, 18], speed = 0.05 }
        ties.pair = { size = 2, groups = ['guide', 'sleeper'] }
        actions.apply = { groups = ['first', 'second'], go = 'desk', score = 1, until = 'time > 999' }
        actions.hike = { groups = ['guide', 'sleeper'], go = 'park', together = 'pair', score = 1 }\n";
    let people = [("first", [6.0, 5.0]), ("second", [12.0, 5.0]), ("guide", [6.0, 16.0]), ("sleeper", [1.0, 16.0])];
    folder.write("s.toml", body.to_owned() + &people.map(|(name, at)| loner(name, at, "")).concat());
    for (agent, reason, awaited) in [(0, "until", None), (1, "queue", Some(0)), (2, "party", Some(3))] {
        let waiting = &explain(&folder, &format!("s.toml --agent {agent} --at 20"))["waiting"];
        assert!(waiting["reason"] == reason && waiting["by"].as_u64() == awaited, "{waiting}");
        assert!(waiting["seconds"].as_f64() > Some(12.0), "{waiting}");
    }
}

#[test]
#[ignore = "slow"]
fn slow_a_member_of_a_party_that_stays_together_says_whose_errand_it_waits_for() {
    let folder = Folder::new();
    let body = "format = 1
        world.size = [40, 10]
        places = { gate.rect = [0, 3, 3, 6], toilet.spots = [[6, 2]], view.rect = [38, 0, 40, 10] }
        groups = { parent = { count = 1, spawn = 'gate' }, child = { count = 1, spawn = 'gate' } }
        ties.family = { size = 2, stay_together = true }
        actions.stroll = { go = 'view', together = 'family', score = 1 }
        actions.pee = { groups = 'child', go = 'toilet', when = 'time > 1', score = 2, seconds = 60 }";
    folder.write("s.toml", body);
    let waiting = &explain(&folder, "s.toml --agent 0 --at 30")["waiting"];
    assert!(
        waiting["reason"] == "party" && waiting["by"] == 1 && waiting["seconds"].as_f64() > Some(20.0),
        "{waiting}"
    );
}
