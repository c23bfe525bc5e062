//! Crowds at corners and narrow gates.

use madding::{Overrides, Scenario, Simulation};

use crate::support::*;

const OPPOSED: &str = include_str!("../cases/routes/opposed-at-corner.toml");

fn case(text: &str, overrides: &Overrides) -> Simulation {
    simulate(&Scenario::parse(text, overrides).unwrap())
}

/// Checks that two opposed streams of 250 both pass, that none is crushed, and that at most `stuck` are ever stuck.
fn assert_both_pass(simulation: &mut Simulation, stuck: u64) {
    simulation.step(1200).unwrap();
    let summary = simulation.summary().unwrap();
    assert!(summary.left >= 495, "{summary:?}");
    let [ever_stuck, crushed] = madding::unstable::testing::ever_stuck_and_crushed(simulation);
    assert!(ever_stuck <= stuck && crushed == 0, "{ever_stuck}, {crushed}");
}

/// The sum of the counts of one kind of finding.
pub fn found(summary: &madding::Summary, kind: &str) -> u64 {
    summary.findings.iter().filter(|finding| finding.kind == kind).map(|finding| finding.count).sum()
}

#[test]
fn opposed_streams_round_a_corner_at_once_in_two_lanes() {
    let mut simulation = case(OPPOSED, &Overrides::new());
    simulation.step(300).unwrap();
    // How far from the end of the wall each stream passes it.
    let all = positions(&simulation);
    let [outer, inner] = [&all[..250], &all[250..]]
        .map(|stream| Vec::from_iter(stream.iter().filter(|at| (28.0..32.0).contains(&at[0])).map(|at| 30.0 - at[1])));
    assert!(inner.len() > 20 && outer.len() > 20 && mean(&outer) > mean(&inner) + 2.0, "{inner:?} {outer:?}");
    assert_both_pass(&mut simulation, 2);
}

#[test]
fn opposed_streams_round_a_right_angle_on_their_way_to_areas() {
    let streams = "places.west.rect = [0, 10, 20, 28]\nplaces.south.rect = [32, 40, 50, 58]\n\
        places.w = { rect = [0, 0, 1, 30], exit = true }\nplaces.s = { rect = [30, 59, 60, 60], exit = true }\n\
        groups = { a = { count = 250, spawn = 'west' }, b = { count = 250, spawn = 'south' } }\n\
        actions.to_s = { groups = 'a', go = 's', score = 1 }\nactions.to_w = { groups = 'b', go = 'w', score = 1 }";
    assert_both_pass(&mut start_in(&[[0.0, 0.0, 60.0, 30.0], [30.0, 0.0, 60.0, 60.0]], streams), 5);
}

#[test]
fn opposed_streams_round_the_end_of_a_wall_on_a_map_of_cells() {
    let streams = &OPPOSED[OPPOSED.find("places").unwrap()..];
    assert_both_pass(&mut start_on(&rows(60, 60, |x, y| (29..31).contains(&x) && y >= 30), 1.0, streams), 5);
}

#[test]
fn a_wide_stream_takes_a_corner_in_a_time_between_those_of_its_inner_and_outer_edges() {
    let text = include_str!("../cases/routes/wide-corner.toml");
    for seed in 1..=3 {
        let mut simulation = case(text, &Overrides::new().set("seed", seed));
        simulation.step(800).unwrap();
        let [short, corner, long] = ["t_short", "t_corner", "t_long"].map(|name| measure(&mut simulation, name));
        assert!((0.2..0.8).contains(&((corner - short) / (long - short))), "{short}, {corner} and {long} s");
    }
}

#[test]
fn a_gate_of_half_a_metre_passes_as_many_as_people_were_measured_to() {
    let mut simulation = case(include_str!("../cases/routes/narrow-gate.toml"), &Overrides::new());
    let flows = Vec::from_iter(leaving_times(&mut simulation, 750).chunks_mut(75).map(|times| {
        times.sort_by(f64::total_cmp);
        74.0 / (times[74] - times[0])
    }));
    assert_eq!(simulation.summary().unwrap().left, 375);
    assert_near(mean(&flows), 1.2, 0.12);
}
