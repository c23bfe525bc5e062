//! The three characters of Extreme AI's Figure 2, and what the paper tells of them.

use super::{Band, Findings, Lab, Row, Study, mean, percent, values};
use crate::{columns::FACETS, error::Result, sim::Simulation};

pub(super) const STUDY: Study = Study {
    name: "facets",
    about: "how three characters respond, and how visitors change them, beside Extreme AI's account",
    runs: 3,
    source: "expected",
    conduct,
};

/// Each character's facets from Figure 2, in the order of `FACETS`, and its kindness by Table 1.
const CHARACTERS: [(&str, [u8; 30], f64); 3] = [
    (
        "shopkeeper",
        [
            20, 20, 55, 30, 20, 20, 70, 80, 50, 60, 80, 50, 55, 45, 50, 50, 30, 50, 40, 70, 40, 50, 50, 50, 45, 50, 50,
            50, 20, 50,
        ],
        0.48,
    ),
    (
        "tilla",
        [
            75, 70, 75, 80, 70, 60, 50, 30, 30, 35, 25, 25, 85, 70, 40, 75, 70, 80, 60, 70, 70, 50, 50, 70, 35, 30, 50,
            25, 70, 40,
        ],
        0.73,
    ),
    (
        "guard",
        [
            30, 20, 30, 20, 20, 10, 80, 80, 90, 75, 85, 50, 40, 30, 30, 50, 30, 50, 40, 70, 30, 65, 70, 25, 20, 65, 20,
            45, 20, 20,
        ],
        0.35,
    ),
];
const DRAWS: u32 = 100_000;
const COPIES: u32 = 500;

fn group(character: usize, keys: &str) -> String {
    let (name, facets, _) = CHARACTERS[character];
    let facets =
        FACETS.iter().zip(facets).map(|(facet, value)| format!("facets.{} = {}\n", facet[0], f64::from(value) / 100.0));
    format!("[groups.{name}]\n{keys}\n{}", String::from_iter(facets))
}

/// The fuzzy memberships of the five levels of kindness, calculated on the CPU as a reference for the shaders.
fn memberships(facets: [u8; 30]) -> [f64; 5] {
    let facet = |name| f64::from(facets[FACETS.iter().position(|facet| facet[0] == name).expect("a facet")]) / 100.0;
    let positive = facet("warmth") + 0.5 * facet("feelings") + 0.5 * facet("trust") + facet("altruism");
    let inclination = (positive + 1.0 - facet("angry_hostility")) / 4.0;
    std::array::from_fn(|level| (1.0 - (5.0 * inclination.clamp(0.1, 0.9) - 0.5 - level as f64).abs()).max(0.0))
}

fn responses(lab: &Lab) -> Result<Vec<Row>> {
    let groups = String::from_iter(
        (0..3).map(|n| group(n, &format!("count = {DRAWS}\nvariables = {{ kindness = 0, level = 0 }}"))),
    );
    let mut simulation = lab.start(&format!(
        "format = 1\ncollisions = false\nworld.size = [2000, 2000]\n{groups}\
         [[events]]\nat = 0\nset = {{ kindness = 'inclination.kind', level = 'response.kind' }}"
    ))?;
    simulation.step(simulation.scenario.think_ticks)?;
    let mut rows = Vec::new();
    for (name, facets, kindness) in CHARACTERS {
        let ours = mean(values(&simulation, name, "kindness")?.into_iter());
        rows.push(Row::new(format!("{name}: kindness"), "", ours, Band::around(kindness, 0.005)).beside(kindness));
        let levels = values(&simulation, name, "level")?;
        for (level, membership) in (0u8..).zip(memberships(facets)).filter(|level| level.1 > 0.0) {
            let (ours, chance) =
                (percent(levels.iter().map(|&drawn| drawn == f64::from(level))), (1e4 * membership).round() / 100.0);
            rows.push(
                Row::new(format!("{name}: draws of level {level}"), "%", ours, Band::around(chance, 0.6))
                    .beside(chance),
            );
        }
    }
    Ok(rows)
}

fn scene(lab: &Lab, body: &str) -> Result<Simulation> {
    let mut simulation = lab.start(&format!("format = 1\ncopies = {}\n{body}", lab.copies.unwrap_or(COPIES)))?;
    simulation.step(simulation.scenario.ticks()).map(|()| simulation)
}

/// Tilla and the guard are each insulted once a second until they turn on the visitor. The shopkeeper has twelve
/// friendly visits, and then twelve rude ones.
fn visits(lab: &Lab) -> Result<Vec<Row>> {
    let hosts = String::from_iter([1, 2].map(|n| group(n, "count = 1\nvariables = { insults = 0, turned = 0 }")));
    let shopkeeper = group(0, "count = 1\nvariables = { to_friend = 0, to_boor = 0, to_strangers = 0, at_most = 0 }");
    let simulation = scene(
        lab,
        &format!(
            "seconds = 40\nworld.size = [4, 4]\ngroups.friend.actor = true\ngroups.boor.actor = true\n{hosts}{shopkeeper}
            [[events]]\nevery = 1\ngroups = ['tilla', 'guard']\nfrom = 'boor'\nwhen = 'turned == 0'
            stimulus.kind = -0.5\nadd.insults = 1\nset.turned = 'response.kind.boor == 0'
            [[events]]\nevery = 1\ngroups = 'shopkeeper'\nfrom = 'friend'\nwhen = 'time < 12.9'\nstimulus.kind = 0.5
            [[events]]\nat = 13\nevery = 1\ngroups = 'shopkeeper'\nfrom = 'boor'\nwhen = 'time < 24.9'\nstimulus.kind = -0.5
            [[events]]\nevery = 1\ngroups = 'shopkeeper'\nset.to_friend = 'inclination.kind.friend'\nset.to_boor = 'inclination.kind.boor'
            set.to_strangers = 'inclination.kind'\nset.at_most = 'max(at_most, inclination.kind)'"
        ),
    )?;
    let of = |group, name| values(&simulation, group, name).map(|values| mean(values.into_iter()));
    let (guard, tilla, born) = (of("guard", "insults")?, of("tilla", "insults")?, CHARACTERS[0].2);
    let [friend, boor, strangers, peak] =
        ["to_friend", "to_boor", "to_strangers", "at_most"].map(|name| of("shopkeeper", name));
    Ok(vec![
        Row::new("guard: insults before turning on a visitor", "", guard, None),
        Row::new("tilla: the same", "", tilla, None),
        Row::new("Tilla's over the guard's", "times", tilla / guard, Band::at_least(1.5)).beside_words("more"),
        Row::new("shopkeeper: change toward the friendly visitor", "", friend? - born, Band::at_least(0.2))
            .beside_words("up"),
        Row::new("shopkeeper: change toward the rude one", "", boor? - born, Band::at_most(-0.2)).beside_words("down"),
        Row::new("shopkeeper: toward strangers, after the friendly", "", peak? - born, Band::between(0.01, 0.06))
            .beside_words("slight"),
        Row::new("shopkeeper: toward strangers, after both", "", strangers? - born, Band::around(0.0, 0.01))
            .beside_words("back"),
    ])
}

/// A healer is asked to charge, is then sent into harm's way ten times, and is asked again.
fn orders(lab: &Lab) -> Result<Vec<Row>> {
    let simulation = scene(
        lab,
        "seconds = 30\nworld.size = [2, 1]\ngroups.fighter.actor = true
        [groups.healer]\ncount = 1\ntraits = { openness = 0.5, conscientiousness = 0.7, agreeableness = 0.7 }\nfacets.sd = 0
        variables = { first = 0, second = 0 }
        [actions.order]\ngroups = 'fighter'\nwith = 'neighbour'\nconsent = 'other.response.conformity.me >= 2'\nset.other.action = 'charge'
        [actions.charge]\ngroups = 'healer'\nadd = { first = 'time < 10', second = 'time > 10' }
        [[events]]\nat = 1\nevery = 22\ngroups = 'fighter'\nset.action = 'order'
        [[events]]\nat = 10\nevery = 1\nwhen = 'time < 20'\nfrom = 'fighter'\nstimulus = { conformity = -0.5, anger = 0.5 }",
    )?;
    let obeyed = |name| values(&simulation, "healer", name).map(|counts| 100.0 * mean(counts.into_iter()));
    Ok(vec![
        Row::new("healer: obeys her leader at first", "%", obeyed("first")?, Band::at_least(90.0)).beside_words("does"),
        Row::new("healer: obeys once she has lost respect", "%", obeyed("second")?, Band::at_most(20.0))
            .beside_words("refuses"),
    ])
}

fn conduct(lab: &Lab) -> Result<Findings> {
    let rows = [responses(lab)?, visits(lab)?, orders(lab)?].into_iter().flatten().collect();
    let remarks = format!(
        "Levels are of {DRAWS} draws each, beside their memberships. The rest are means of {} copies; for those the paper gives\n\
         only the direction, and the bands are what we accept.",
        lab.copies.unwrap_or(COPIES)
    );
    Ok((rows, remarks))
}
