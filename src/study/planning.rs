//! Moody5's Table I, its thresholds, what its episodes do, and a phobia.

use super::{Band, Findings, Lab, Row, Study, mean, percent, values};
use crate::{
    columns::TRAITS,
    error::Result,
    scenario::layers::episodes::EPISODES,
    sim::{Simulation, intent::Intent},
};

pub(super) const STUDY: Study = Study {
    name: "planning",
    about: "how Moody5's traits, episodes and quirks change plans",
    runs: 4,
    source: "expected",
    conduct,
};

const THIRDS: [(&str, f64); 3] = [("low", 0.1), ("middle", 0.5), ("high", 0.9)];

/// A group that is average but for one trait.
fn group(name: &str, of: &str, value: f64, keys: &str) -> String {
    let traits = TRAITS.map(|other| format!("traits.{other} = {}\n", if other == of { value } else { 0.5 }));
    format!("[groups.{name}]\n{}{keys}\n", traits.concat())
}

/// Three groups of one agent, one for each third of a trait's range, each named `TRAIT_THIRD`.
fn thirds(of: &str, keys: &str) -> String {
    THIRDS.map(|(third, value)| group(&format!("{of}_{third}"), of, value, &format!("count = 1\n{keys}"))).concat()
}

fn after(lab: &Lab, seconds: f64, body: &str) -> Result<Simulation> {
    let mut simulation = lab.start(&format!("format = 1\n{body}"))?;
    simulation.step(simulation.scenario.ticks_in(seconds)).map(|()| simulation)
}

fn intents(simulation: &Simulation, group: &str) -> Result<Vec<Intent>> {
    let agents = simulation.agents()?;
    let members = agents.iter().filter(|agent| agent.group() == group);
    Ok(members.map(|agent| Intent::of(&simulation.scenario, agent.record())).collect())
}

fn exactly(claim: String, unit: &'static str, ours: f64, wanted: f64, slack: f64) -> Row {
    Row::new(claim, unit, ours, Band::around(wanted, slack)).beside(wanted)
}

fn table_one(lab: &Lab) -> Result<Vec<Row>> {
    let planner = |goals| format!("decider = 'plan'\ngoals = {goals}");
    let groups = [
        thirds("agreeableness", &planner("'eat'")),
        thirds("extraversion", &planner("'learn'")),
        thirds("openness", &planner("['warm_up', 'cross']")),
        thirds("conscientiousness", &planner("'eat'")),
    ];
    // The warm-up goal makes the agents walk first, so that walking is the familiar action when openness is tested.
    let simulation = after(
        lab,
        5.0,
        &format!(
            "world.size = [3, 3]\nfacts = ['fed', 'taught', 'across', 'ready']
            goals = {{ eat.want.fed = true, learn.want.taught = true, cross.want.across = true, warm_up = {{ want.across = true, then = {{ across = false, ready = true }}, intensity = 0 }} }}
            {}[actions]
            cook = {{ gives.fed = true, cost = 10, seconds = 99 }}
            steal = {{ gives.fed = true, cost = 9, seconds = 99, unwelcome = true }}
            read = {{ gives.taught = true, cost = 10, seconds = 99 }}
            ask = {{ gives.taught = true, cost = 11, seconds = 99, with = 'neighbour' }}
            walk = {{ gives.across = true, cost = 10, seconds = 'if(fact.ready, 99, 0)' }}
            swim = {{ gives.across = true, requires.ready = true, cost = 11, seconds = 99 }}
            [[events]]\nat = 2\nset.goal = 'learn'\ngroups = ['conscientiousness_low', 'conscientiousness_middle', 'conscientiousness_high']",
            groups.concat()
        ),
    )?;
    let plans = [
        ("agreeableness", [("steal", 6.3), ("steal", 9.0), ("cook", 10.0)]),
        ("extraversion", [("read", 10.0), ("read", 10.0), ("ask", 7.7)]),
        ("openness", [("walk", 10.0), ("walk", 10.0), ("swim", 7.7)]),
    ];
    let mut rows = Vec::new();
    for (of, plans) in plans {
        for ((third, _), (action, cost)) in THIRDS.into_iter().zip(plans) {
            let intents = intents(&simulation, &format!("{of}_{third}"))?;
            let steps = intents.iter().flat_map(|intent| &intent.steps).filter(|step| step.name == action);
            let ours = mean(steps.map(|step| step.cost.into()));
            rows.push(exactly(format!("{third} {of}: plans to {action}"), "cost", ours, cost, 0.01));
        }
    }
    for ((third, _), order) in THIRDS.into_iter().zip(["learn", "learn, eat", "eat, learn"]) {
        let intents = intents(&simulation, &format!("conscientiousness_{third}"))?;
        let ours = percent(intents.iter().map(|intent| intent.goals.join(", ") == order));
        rows.push(exactly(format!("{third} conscientiousness, eating, told to learn: {order}"), "%", ours, 100.0, 0.0));
    }
    Ok(rows)
}

/// In each copy one emotion grows in small steps until its episode starts, which shows the threshold.
fn thresholds(lab: &Lab) -> Result<Vec<Row>> {
    let groups = ["neuroticism", "extraversion", "agreeableness"].map(|of| thirds(of, "")).concat();
    let growth = (0..).zip(EPISODES).map(|(n, name)| format!("add.intensity.{name} = 'if(which == {n}, 0.125, 0)'\n"));
    let body = format!(
        "copies = 5\nworld.size = [3, 3]\nparameters.which = [0, 1, 2, 3, 4]\nepisodes.seconds = 99\n{groups}
        [[events]]\nevery = 0.5\nwhen = 'episode.neutral'\n{}",
        String::from_iter(growth)
    );
    let simulation = after(lab, 30.0, &body)?;
    let cases = [
        ("neuroticism", 2, [6.0, 5.0, 4.0]),
        ("neuroticism", 1, [6.0, 5.0, 4.0]),
        ("extraversion", 0, [6.0, 5.0, 4.0]),
        ("agreeableness", 3, [4.0, 5.0, 6.0]),
        ("agreeableness", 4, [4.0, 5.0, 6.0]),
    ];
    let mut rows = Vec::new();
    for (of, copy, wanted) in cases {
        for ((third, _), wanted) in THIRDS.into_iter().zip(wanted) {
            let reached =
                values(&simulation, &format!("{of}_{third}"), &format!("intensity.{}", EPISODES[copy]))?[copy];
            let claim = format!("{third} {of}: most {} with no episode", EPISODES[copy]);
            rows.push(exactly(claim, "of 10", reached - 0.125, wanted, 0.01));
        }
    }
    Ok(rows)
}

/// Measures how episodes change an action's chance and duration. The agents make no plans, and each tries it once.
fn effects(lab: &Lab) -> Result<Vec<Row>> {
    const EACH: u32 = 4000;
    let moods = [("calm", 30.0, 4.0), ("joy", 60.0, 4.0), ("anger", 15.0, 4.0), ("sadness", 30.0, 8.0)];
    let groups = moods.map(|(mood, ..)| {
        let event = format!("[[events]]\nat = 0\ngroups = '{mood}'\nadd.intensity.{mood} = 10");
        let keys = format!("count = {EACH}\nvariables = {{ won = 0, began = 0, took = 0 }}\n");
        group(mood, "", 0.5, &(keys + if mood == "calm" { "" } else { &event }))
    });
    let body = format!(
        "world.size = [150, 150]\nepisodes.seconds = 99\n{}
        [actions.try]\nwhen = 'time >= 2 and time < 2.45'\nscore = 1\nseconds = 4\nchance = 0.3\nset = {{ won = 100, took = 'time - began' }}
        [[events]]\nat = 2\nset.began = 'time'",
        groups.concat()
    );
    let (simulation, mut rows) = (after(lab, 12.0, &body)?, Vec::new());
    for (mood, chance, seconds) in moods {
        let won = mean(values(&simulation, mood, "won")?.into_iter());
        let took = mean(values(&simulation, mood, "took")?.into_iter().filter(|&took| took > 0.0));
        rows.push(exactly(format!("{mood}: succeeds at a chance of 0.3"), "%", won, chance, 3.0));
        rows.push(exactly(format!("{mood}: time for an action of 4 s"), "s", took, seconds, 0.1));
    }
    Ok(rows)
}

/// A ring of corridors, with a spider in the short way to the shelf.
fn phobia(lab: &Lab) -> Result<Vec<Row>> {
    let walker = |name, afraid| {
        let keys = "count = 1\nspawn = 'desk'\nspeed = 1.3\ndecider = 'plan'\ngoals = 'fetch'\nvariables.spiders.count = 'other.group.spider'";
        group(name, "", 0.5, &format!("{keys}\nquirks.phobia = {afraid}"))
    };
    let body = format!(
        "facts = ['jar']\ngoals.fetch.want.jar = true
        world.wkt = 'POLYGON ((0 0, 30 0, 30 20, 0 20, 0 0), (3 3, 27 3, 27 17, 3 17, 3 3))'
        quirks.phobia = {{ test = 'spiders > 0', episode = 'fear', avoids = 'passage', seconds = 99 }}
        places = {{ desk.rect = [0, 0, 2, 3], shelf.rect = [28, 0, 30, 3], web.rect = [15, 0.3, 15.5, 0.8], passage = {{ rect = [14, 0, 15, 3], door = 'open' }} }}
        actions.reach = {{ go = 'shelf', gives.jar = true, groups = ['bold', 'afraid'] }}
        groups.spider = {{ count = 1, spawn = 'web' }}\n{}{}",
        walker("bold", false),
        walker("afraid", true)
    );
    let mut simulation = after(lab, 15.0, &body)?;
    let frightened = 100.0 * mean(values(&simulation, "afraid", "active.phobia")?.into_iter());
    simulation.step(simulation.scenario.ticks_in(65.0))?;
    let (summary, agents) = (simulation.summary()?, simulation.agents()?);
    let walked = |name| mean(agents.iter().filter(|agent| agent.group() == name).map(|agent| agent.walked()));
    Ok(vec![
        exactly("afraid of spiders: is set off by one".to_owned(), "%", frightened, 100.0, 0.0),
        exactly(
            "plans begun by the two: one is dropped".to_owned(),
            "",
            summary.actions["reach"].chosen as f64,
            3.0,
            0.0,
        ),
        Row::new("the bold one walks past it", "m", walked("bold"), Band::between(25.0, 30.0)),
        Row::new("the afraid one turns back and goes round", "m", walked("afraid"), Band::between(60.0, 80.0)),
        exactly("goals reached by the two".to_owned(), "", summary.goals["fetch"].reached as f64, 2.0, 0.0),
    ])
}

fn conduct(lab: &Lab) -> Result<Findings> {
    let mut rows = Vec::new();
    for part in [table_one, thresholds, effects, phobia] {
        rows.extend(part(lab)?);
    }
    let remarks = "Costs before traits: cook 10 or steal 9; read 10 or ask 11; walk, as before, 10 or swim, for the first time, 11.";
    Ok((rows, remarks.to_owned()))
}
