//! PONTiFF's equations and rules of speech, tested on its two characters and on one for each other grammatical subject.

use super::{Band, Findings, Lab, Row, Study, mean, percent, values};
use crate::{
    error::Result,
    scenario::layers::temperament::{Remark, TEMPERAMENT},
    sim::Simulation,
};

pub(super) const STUDY: Study = Study {
    name: "companions",
    about: "what PONTiFF's companions choose, and what they say",
    runs: 3,
    source: "expected",
    conduct,
};

const COPIES: u32 = 400;
/// Each companion's name, temperament, and the subject that it speaks with. The first two are the paper's.
const COMPANIONS: [(&str, [f64; 6], &str); 4] = [
    ("sorceress", [0.3, 0.8, 0.2, 0.8, 0.3, 0.8], "You"),
    ("warrior", [0.7, 0.2, 0.8, 0.2, 0.7, 0.2], "I"),
    ("captain", [0.9, 0.4, 0.5, 0.4, 0.9, 0.9], "We"),
    ("drifter", [0.1, 0.6, 0.5, 0.6, 0.1, 0.1], "It"),
];

/// Runs one decision, with everyone standing at the fork. `known` are the leader's tags: `stale` takes the novelty out
/// of the first option, and `ruins` adds novelty to the second and lowers its other weights.
fn decide(lab: &Lab, known: &str) -> Result<Simulation> {
    let groups = COMPANIONS.map(|(name, traits, _)| {
        let traits = TEMPERAMENT.iter().zip(traits).map(|(name, value)| format!("temperament.{name} = {value}\n"));
        format!("[groups.{name}]\ncount = 1\ndecider = 'temperament'\nleader = 'player'\nvariables = {{ a = 0, b = 0 }}\n{}", String::from_iter(traits))
    });
    let mut simulation = lab.start(&format!(
        "format = 1\ncopies = {}\nworld.size = [4, 4]\nplaces.fork.rect = [0, 0, 4, 4]\ntags = {{ stale = 'knowledge', ruins = 'knowledge' }}
        [groups.player]\nactor = true\ntags = {{ {known} }}\n{}
        [decisions.fork]\nplace = 'fork'\nundecided = 'Left or right, who can tell?'
        [decisions.fork.options.left]\nweights = {{ novelty_seeking = 0.6, harm_avoidance = 0.2 }}\ntags.stale.novelty_seeking = -1
        say = '%S should go left.'\nsay_it = '%S has to be left.'
        [decisions.fork.options.right]\nweights = {{ harm_avoidance = 0.5, persistence = 0.5 }}\nsay = '%S should go right.'\nsay_it = '%S has to be right.'
        tags.ruins = {{ novelty_seeking = 1, harm_avoidance = -1, persistence = -1 }}
        [[events]]\nat = 1\ngroups = ['sorceress', 'warrior']\nset = {{ a = 'worth.fork.left', b = 'worth.fork.right' }}",
        lab.copies.unwrap_or(COPIES),
        groups.concat()
    ))?;
    simulation.step(simulation.scenario.ticks_in(2.0)).map(|()| simulation)
}

/// For each copy: the option that this companion advised (empty if none), and its words.
fn remarks(simulation: &Simulation, name: &str) -> Result<Vec<(String, String)>> {
    let (scenario, agents) = (&simulation.scenario, simulation.agents()?);
    let remarks =
        agents.iter().filter(|agent| agent.group() == name).filter_map(|agent| Remark::of(scenario, agent.record()));
    Ok(remarks.map(|remark| (remark.gist(scenario)[1].to_owned(), remark.words(scenario))).collect())
}

fn conduct(lab: &Lab) -> Result<Findings> {
    let (plain, tied, reversed) = (decide(lab, "")?, decide(lab, "stale = true")?, decide(lab, "ruins = true")?);
    let (mut rows, mut lines) = (Vec::new(), String::new());
    let worths = [
        (&plain, "sorceress", "a", "left", 425.0),
        (&plain, "sorceress", "b", "right", 800.0),
        (&plain, "warrior", "a", "left", 575.0),
        (&plain, "warrior", "b", "right", 200.0),
        (&tied, "sorceress", "a", "left, with a tag of -1 on its novelty", 800.0),
    ];
    for (simulation, name, variable, option, wanted) in worths {
        let ours = 1000.0 * mean(values(simulation, name, variable)?.into_iter());
        rows.push(
            Row::new(format!("{name}: worth of {option}"), "1/1000", ours, Band::around(wanted, 0.01)).beside(wanted),
        );
    }
    let mut share = |simulation, name, claim: &str, wanted: f64, holds: &dyn Fn(&str, &str) -> bool| -> Result<()> {
        let remarks = remarks(simulation, name)?;
        let slack = if wanted == 50.0 { (200.0 / (remarks.len() as f64).sqrt()).round() } else { 0.0 };
        let ours = percent(remarks.iter().map(|(option, words)| holds(option, words)));
        rows.push(Row::new(format!("{name}: {claim}"), "%", ours, Band::around(wanted, slack)).beside(wanted));
        lines.extend(remarks.first().filter(|_| wanted != 50.0).map(|remark| format!("  {name:10} {}\n", remark.1)));
        Ok(())
    };
    for ((name, _, subject), best) in COMPANIONS.into_iter().zip(["right", "left", "left", "right"]) {
        let claim = format!("advises {best}, and says \"{subject}\"");
        share(&plain, name, &claim, 100.0, &|option, words| {
            option == best && words.split(' ').next() == Some(subject)
        })?;
    }
    let open = "Left or right, who can tell?";
    share(&tied, "sorceress", "in a tie, leaves it to the leader", 100.0, &|_, words| {
        words == format!("{open} You decide.")
    })?;
    share(&tied, "warrior", "in a tie, picks one and adds nothing", 100.0, &|option, words| {
        !option.is_empty() && !words.contains("any of them")
    })?;
    share(&tied, "warrior", "picks left", 50.0, &|option, _| option == "left")?;
    share(&tied, "captain", "in a tie, picks one and would take either", 100.0, &|option, words| {
        !option.is_empty() && words.ends_with("any of them would do.")
    })?;
    share(&tied, "captain", "picks left", 50.0, &|option, _| option == "left")?;
    share(&tied, "drifter", "in a tie, only wavers", 100.0, &|_, words| words == open)?;
    share(&reversed, "warrior", "advises right once the leader knows of ruins there", 100.0, &|option, _| {
        option == "right"
    })?;
    Ok((rows, format!("What they said, in the order of the rows:\n{}", lines.trim_end())))
}
