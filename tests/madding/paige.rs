//! Paige's equations on the GPU against f64, over the whole range of traits and moods.

use madding::{Simulation, unstable::testing};

use crate::{reference::paige::Npc, support::*};

const ANYONE: &str = "traits = { conscientiousness = { min = 0, max = 1 }, extraversion = { min = 0, max = 1 }, \
    agreeableness = { min = 0, max = 1 }, neuroticism = { min = 0, max = 1 } }\n\
    mood = { pleasantness = { min = -1, max = 1 }, energy = { min = -1, max = 1 } }\n\
    variables = { p = { min = -0.2, max = 1.2 }, e = { min = -0.2, max = 1.2 } }";
const TOLERANCE: f64 = 2e-6;

/// Each agent as it is now, with its two factors.
fn npcs(simulation: &Simulation) -> Vec<(Npc, [f64; 2])> {
    simulation
        .agents()
        .unwrap()
        .iter()
        .map(|agent| (Npc::of(&agent), ["p", "e"].map(|name| agent.value(name).unwrap())))
        .collect()
}

/// A thousand agents, before and after they complete one action.
fn one_action() -> (Vec<(Npc, [f64; 2])>, Simulation) {
    let action = "[actions.it]\nseconds = 0.5\nmood = { pleasantness = 'p', energy = 'e' }";
    let mut simulation =
        start(&format!("world.size = [50, 50]\n[groups.all]\ncount = 1000\ndecider = 'mood'\n{ANYONE}\n{action}"));
    let before = npcs(&simulation);
    simulation.step(5).unwrap();
    assert_eq!(
        values(&simulation, "energy"),
        before.iter().map(|npc| npc.0.energy).collect::<Vec<_>>(),
        "mood changes only on completion"
    );
    simulation.step(5).unwrap();
    (before, simulation)
}

#[test]
fn desired_energy_is_equation_6_1() {
    let groups = format!(
        "[groups.all]\ncount = 1000\n{ANYONE}\n[groups.middling]\ncount = 20\ntraits.extraversion = 0.5\nvariables = {{ p = 0, e = 0 }}"
    );
    let simulation = run(&format!("world.size = [50, 50]\n{groups}\n[[events]]\nat = 0\nset.e = 'desired_energy'"), 5);
    for (npc, [_, desired]) in npcs(&simulation) {
        assert_near(desired, npc.desired_energy(), TOLERANCE);
    }
}

#[test]
fn energy_changes_by_equations_6_14_6_15_and_6_18() {
    let (before, simulation) = one_action();
    for ((npc, [_, factor]), energy) in before.into_iter().zip(values(&simulation, "energy")) {
        assert_near(energy, (npc.energy + npc.energy_change(factor)).clamp(-0.99, 0.99), TOLERANCE);
    }
}

#[test]
fn pleasantness_changes_by_equations_6_14_and_6_16_to_6_18() {
    let (before, simulation) = one_action();
    for ((npc, [factor, _]), pleasantness) in before.into_iter().zip(values(&simulation, "pleasantness")) {
        assert_near(pleasantness, (npc.pleasantness + npc.pleasantness_change(factor)).clamp(-0.99, 0.99), TOLERANCE);
    }
}

#[test]
fn the_mood_decider_picks_the_greatest_potential_value_of_equations_6_19_to_6_21() {
    let options = "[actions.a]\nseconds = 9\nmood = { pleasantness = 'p', energy = 'e' }\n\
        [actions.b]\nseconds = 9\nmood = { pleasantness = 0.6, energy = 0.1 }\n\
        [actions.c]\nseconds = 9\nmood = { pleasantness = 0.6, energy = 0.9 }";
    let mut simulation =
        start(&format!("world.size = [50, 50]\n[groups.all]\ncount = 1000\ndecider = 'mood'\n{ANYONE}\n{options}"));
    let weighed = testing::candidates(&mut simulation, &[0, 1, 2, 3, 4, 5, 6, 7]).unwrap();
    let mut picks = [0; 3];
    for (agent, (npc, factors)) in simulation.agents().unwrap().iter().zip(npcs(&simulation)) {
        let wanted = [factors, [0.6, 0.1], [0.6, 0.9]].map(|factors| npc.potential_value(factors));
        let picked = ["a", "b", "c"].iter().position(|&name| Some(name) == agent.action()).unwrap();
        if let Some(weighed) = weighed.get(agent.id() as usize) {
            (0..3).for_each(|action| assert_near(weighed[action].worth.into(), wanted[action], TOLERANCE));
        }
        assert!(
            wanted.iter().all(|&other| other <= wanted[picked] + TOLERANCE),
            "{npc:?} picked {picked} of {wanted:?}"
        );
        picks[picked] += 1;
    }
    assert!(picks.iter().all(|&count| count > 100), "{picks:?}");
}

#[test]
fn perception_of_those_within_5_m_changes_by_equations_6_22_to_6_24() {
    // In each copy the first agent has one onlooker at 3 m, and one in sight but at 7 m.
    let cast = [("actor", 1.0), ("near", 4.0), ("far", 8.0)].map(|(name, x)| loner(name, [x, 1.0], ANYONE)).concat();
    let options = "[actions.it]\ngroups = 'actor'\nscore = 1\nseconds = 0.5\nmood = { pleasantness = 'p', energy = 'e' }\n\
        [actions.never]\nwith = 'neighbour'\nwhen = false\nscore = 0";
    let mut simulation = run(&format!("copies = 300\nsight = 10\nworld.size = [10, 2]\n{cast}{options}"), 5);
    let mut perceptions = vec![0.5; 300];
    // Several rounds, since the first starts from 0.5, where 6.23 is at its peak.
    for _ in 0..6 {
        let before = npcs(&simulation);
        simulation.step(5).unwrap();
        for (copy, ties) in testing::ties(&simulation).unwrap().into_iter().step_by(3).enumerate() {
            let (npc, factors) = before[3 * copy];
            assert_eq!(ties.iter().map(|tie| tie.0).collect::<Vec<_>>(), [1]);
            assert_near(
                ties[0].1,
                npc.perception_after(perceptions[copy], npc.potential_value(factors)),
                1.0 / 65536.0,
            );
            perceptions[copy] = ties[0].1;
        }
    }
    assert!(perceptions.iter().any(|&value| value > 0.55) && perceptions.iter().any(|&value| value < 0.4));
}

#[test]
fn the_face_blends_the_two_shapes_of_the_moods_quadrant() {
    let (_, simulation) = one_action();
    for agent in simulation.agents().unwrap().iter() {
        let Npc { pleasantness, energy, .. } = Npc::of(&agent);
        for (shape, wanted) in
            [("happy", pleasantness), ("sad", -pleasantness), ("surprised", energy), ("calm", -energy)]
        {
            assert_near(agent.value(shape).unwrap(), wanted.max(0.0), 0.5 / 255.0 + TOLERANCE);
        }
    }
}
