//! Simulated walking beside measurements of real people. Every experiment uses the default parameters; docs/models.md
//! has the method.

mod doors;
mod streams;
mod trial;

use glam::{DVec2, dvec2};

use super::{Band, Lab, Row, Study, plot};
use crate::error::Result;

pub(super) const STUDY: Study = Study {
    name: "walking",
    about: "speeds in corridors and flows through doors, beside those of measured people",
    runs: 22,
    source: "people",
    conduct,
};

/// One-way corridors: the density in persons a square metre, people's measured speed in m/s, and our tolerance.
const ONE_WAY: [[f64; 3]; 6] = [
    [0.50, 1.34, 0.2],
    [1.14, 1.20, 0.2],
    [1.68, 0.96, 0.2],
    [2.06, 0.66, 0.22],
    [2.46, 0.43, 0.22],
    [3.06, 0.34, 0.22],
];
/// Two-way corridors: the density, people's measured speed, and the least that ours may be.
const TWO_WAYS: [[f64; 3]; 3] = [[0.5, 1.49, 1.1], [1.0, 1.03, 0.95], [2.0, 0.66, 0.4]];
/// Doors: the width in metres, people's measured flow, and the two ends of the band.
const DOORS: [[f64; 4]; 4] =
    [[0.8, 1.61, 1.45, 2.2], [1.0, 1.90, 1.45, 2.2], [1.2, 1.97, 1.45, 2.2], [3.0, 2.39, 1.7, 2.6]];

const SOURCES: &str = "\
People were measured by Seyfried et al. 2009 (doors up to 1.2 m) and by Forschungszentrum Juelich; the numbered
tests are RiMEA's. A band is what we accept, and no claim of agreement. None of this certifies a building's safety.";

fn conduct(lab: &Lab) -> Result<(Vec<Row>, String)> {
    let alone = Row::new("RiMEA 1: 40 m at 1.33 m/s", "s", streams::lone_walker(lab)?, Band::between(29.0, 32.0));
    let (mut rows, mut marks) = (vec![alone.beside_words("26-34")], Vec::<(char, DVec2)>::new());
    for [density, people, within] in ONE_WAY {
        let (ours, band) = (streams::corridor(lab, 1.8, density, 1)?, Band::between(people - within, people + within));
        rows.push(
            Row::new(format!("One way, 1.8 m wide, at {density:.2} /m2"), "m/s", ours.speed, band).beside(people),
        );
        marks.extend([('P', dvec2(density, people)), ('o', dvec2(ours.density, ours.speed))]);
    }
    let (mut at_doors, mut in_counterflow, mut reversals) = (f64::INFINITY, f64::INFINITY, 0.0);
    for [density, people, least] in TWO_WAYS {
        let (ours, name) = (streams::corridor(lab, 4.0, density, 2)?, format!("Two ways, 4 m wide, at {density} /m2"));
        rows.push(Row::new(name, "m/s", ours.speed, Band::at_least(least)).beside(people));
        in_counterflow = in_counterflow.min(ours.closest);
    }
    rows.push(Row::new("Crossing streams at 1 /m2", "m/s", streams::crossing(lab)?, Band::at_least(0.9)));
    for [width, people, min, max] in DOORS {
        let ours = doors::bottleneck(lab, width)?;
        rows.push(
            Row::new(format!("Door of {width:.1} m"), "1/(m s)", ours.flow, Band::between(min, max)).beside(people),
        );
        (at_doors, reversals) = (at_doors.min(ours.closest), ours.reversals.max(reversals));
    }
    let (both_ways, closest) = doors::both_ways(lab)?;
    let halved = doors::room_time(lab, 2)? / doors::room_time(lab, 4)?;
    rows.extend([
        Row::new("Gate of 0.6 m: who passes", "%", 100.0 * doors::bottleneck(lab, 0.6)?.passed, Band::at_least(100.0)),
        Row::new("RiMEA 9: two doors against four", "times", halved, Band::between(1.8, 2.1)).beside_words("about 2"),
        Row::new("50 against 50 through 1 m", "s", both_ways, Band::at_most(120.0)),
        Row::new("Two mirrored at a door of 0.8 m", "s", doors::mirrored(lab)?, Band::at_most(20.0)),
        Row::new("Two head-on in 1 m", "s", streams::head_on(lab)?, Band::at_most(20.0)),
        Row::new("300 to one small goal: until still", "s", streams::gathering(lab)?, Band::at_most(30.0)),
        Row::new("Closest centres at doors", "m", at_doors, Band::at_least(0.22)),
        Row::new("Closest centres in counterflow", "m", in_counterflow.min(closest), Band::at_least(0.12)),
        Row::new("Reversals of those who queue", "1/s", reversals, Band::at_most(0.2)),
    ]);
    let plot = plot::scatter(&marks, dvec2(0.5, 0.3), [7, 5]);
    Ok((rows, format!("  Speed (m/s) by density (1/m2), one way. P: people, o: ours, *: both\n\n{plot}\n\n{SOURCES}")))
}
