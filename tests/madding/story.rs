//! Episodes, story events and dialogue.

use crate::support::*;

#[test]
fn an_episode_shuts_out_others_shows_on_the_face_and_ends_with_every_intensity_gone() {
    let mut simulation = run(
        "world.size = [5, 5]\nepisodes.seconds = 5\ngroups.all.count = 1
        events = [{ at = 0, add.intensity.anger = 9 }, { at = 2, add.intensity.joy = 10 }]",
        40,
    );
    let state = |simulation: &_| (episode(simulation), values(simulation, "intensity.joy")[0]);
    let face = madding::unstable::testing::looks(&simulation).unwrap()[0].0;
    assert_eq!(state(&simulation), ("anger", 10.0));
    simulation.step(30).unwrap();
    assert_eq!(state(&simulation), ("neutral", 0.0));
    let calm = madding::unstable::testing::looks(&simulation).unwrap()[0].0;
    assert!(face.iter().zip(calm).any(|(angry, calm)| (angry - calm).abs() > 0.3));
}

#[test]
fn the_drama_manager_draws_each_event_once_in_an_order_that_the_seed_gives() {
    let events =
        String::from_iter((1..=4).map(|n| format!("[[events]]\ndrawn = true\nset.story = '10 * story + {n}'\n")));
    let stories = [1, 2].map(|seed| {
        let body = format!("seed = {seed}\nworld.size = [5, 5]\ndrama.every = 2\ngroups.all = {{ count = 1, variables.story = 0 }}\n{events}");
        let mut simulation = run(&body, 50);
        assert_eq!(values(&simulation, "story")[0].to_string().len(), 2);
        simulation.step(150).unwrap();
        values(&simulation, "story")[0].to_string()
    });
    assert!(
        stories[0] != stories[1]
            && stories.iter().all(|story| story.len() == 4 && "1234".chars().all(|n| story.contains(n)))
    );
}

#[test]
fn a_teller_reaches_once_each_who_comes_into_its_sight() {
    let groups = [("teller", 2.0, "actor = true"), ("near", 4.0, ""), ("comer", 15.0, ""), ("far", 25.0, "")]
        .map(|(name, x, keys)| loner(name, [x, 2.0], &format!("variables.heard = 0\n{keys}")));
    let body = format!(
        "world.size = [30, 4]\nquirks.jumpy = {{}}\n{}[actions.come]\ngroups = 'comer'\ngo = 'near_start'\nscore = 1
        [[events]]\nat = 1\nfrom = 'teller'\ntold = 20\nadd.heard = 1\nset.quirk.jumpy = true",
        groups.concat().replacen("count = 1", "", 1)
    );
    let simulation = run(&body, 250);
    assert!(["heard", "quirk.jumpy"].iter().all(|name| values(&simulation, name) == [0.0, 1.0, 1.0, 0.0]));
}

#[test]
fn a_script_talks_and_the_quest_depends_on_the_mood() {
    let folder = Folder::new();
    folder.write(
        "s.toml",
        "format = 1\nseconds = 8\nworld.size = [5, 5]\nfacts = ['done']\ngoals.quest.want.done = true\nactions.work.gives.done = true
        groups = { kind = { count = 1, decider = 'plan' }, rude.like = 'kind' }
        events = [{ at = 1, set.answer = 'begin' }, { at = 2, set.answer = 'if(group.rude, 2, 1)' }, { at = 3, set.answer = 1 }, { at = 4, set.answer = 5 }]
        [dialogues.d.nodes]
        hello = { say = 'Yes?', answers = [{ say = 'Please.', to = 'offer' }, { say = 'You!', to = 'offer', add.intensity.anger = 10 }] }
        offer = { say = 'Shall I?', only = 'neutral', otherwise = 'no', answers = [{ say = 'Do.', set.goal = 'quest' }] }
        no = { say = 'No.', say_in.anger = 'Never!' }",
    );
    folder.succeed("run s.toml --out out");
    let rows = folder.csv("out/transcript.csv");
    let said = |id| {
        Vec::from_iter(
            rows.iter().filter(|row| row["id"] == id).map(|row| format!("{}>{}", row["option"], row["words"])),
        )
    };
    assert_eq!([said("0"), said("1")], [vec![">Yes?", "Please.>Shall I?", "Do.>"], vec![">Yes?", "You!>Never!"]]);
    assert_eq!(folder.json("out/summary.json")["goals"]["quest"]["reached"], 1);
}

#[test]
fn a_dialogue_branches_on_formulas_withholds_answers_and_emits_signals() {
    let folder = Folder::new();
    folder.write(
        "s.toml",
        "format = 1\nseconds = 4\nworld.size = [5, 5]\nsignals.bribe = {}
        groups = { player.actor = true, judge.actor = true, poor = { count = 1, variables.money = 0 }, fair = { like = 'poor', variables.money = 5 }, rich = { like = 'poor', variables.money = 50 } }
        events = [{ at = 1, set.answer = 'begin' }, { at = 2, set.answer = 1 }, { at = 3, set.answer = 2 }]
        [dialogues.d]\ngroups = ['poor', 'fair', 'rich']\nwith = 'player'\n[dialogues.d.nodes]
        rich = { say = 'Begone.', when = 'money > 10', otherwise = 'fair' }
        fair = { say = 'Yes?', when = 'money > 1', otherwise = 'poor', answers = [{ say = 'Psst.', when = 'perception > 0.9', to = 'rich' }, { say = 'Here.', to = 'paid', emit = 'bribe', about = 'judge' }] }
        poor = { say = 'Alms?', answers = [{ say = 'Here.', to = 'paid', emit = 'bribe' }] }
        paid = { say = 'From the judge!', when = 'bribe.subject == judge', otherwise = 'thanks' }
        thanks = { say = 'Thanks.' }",
    );
    folder.succeed("run s.toml --out out");
    let rows = folder.csv("out/transcript.csv");
    let said = |id| Vec::from_iter(rows.iter().filter(|row| row["id"] == id).map(|row| row["words"].as_str()));
    assert_eq!(["2", "3", "4"].map(said), [vec!["Alms?", "Thanks."], vec!["Yes?", "From the judge!"], vec!["Begone."]]);
    assert_eq!(folder.csv("out/agents.csv")[2]["bribe.subject"], "0");
}
