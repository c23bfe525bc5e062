//! How well each trait can be told from what an onlooker could see and hear in `village`. Moody5 and PONTiFF both found
//! that players could not read some traits. A linear model with a whole day's records is a far better observer than a
//! player is, so a trait that it cannot read is one that does not show.

use crate::{
    columns::TRAITS,
    error::Result,
    face::blendshapes,
    scenario::{
        Overrides, Scenario,
        layers::temperament::{Remark, TEMPERAMENT},
    },
    sim::Simulation,
    study::{Lab, Row, mean},
};

pub(super) const METHOD: &str = "The last rows watch a day in `village`: each agent's choices, walking, distance from others, face and \
    remarks.\nA linear model learns a trait from half of the agents. r is how well its guesses correlate with the trait in the \
    other half:\n0 is no better than chance, and 1 is exact.";

const AGENTS: u64 = 2000;
/// In seconds: how often faces and remarks are noted.
const GLANCE: f64 = 10.0;

pub(super) fn rows(lab: &Lab) -> Result<Vec<Row>> {
    let mut simulation =
        lab.begin(&Scenario::load("village", &Overrides::new().agents(AGENTS).set("seed", lab.seed))?)?;
    let seen = watch(&mut simulation)?;
    let agents = simulation.agents()?;
    let folk = || agents.iter().zip(&seen).filter(|(agent, _)| agent.group() == "folk");
    let records = Vec::from_iter(folk().map(|(agent, seen)| {
        let chosen = agent.chosen().iter().map(|&count| f64::from(count).sqrt());
        Vec::from_iter(chosen.chain([agent.walked(), agent.distances()[1].unwrap_or(0.0)]).chain(seen.iter().copied()))
    }));
    let signs =
        Vec::from_iter((0..records[0].len()).filter_map(|n| standardised(records.iter().map(|it| it[n]).collect())));
    let row = |name: &str| {
        let values = standardised(folk().filter_map(|(agent, _)| agent.value(name)).collect());
        let r = values.map_or(f64::NAN, |values| predictability(&signs, &values));
        Row::new(format!("{name}, told from behaviour alone"), "r", r, None)
    };
    Ok(TRAITS.into_iter().chain(TEMPERAMENT).map(row).collect())
}

/// Runs a day. For each agent, gives the sum of each blendshape, and how often it was heard to use each pronoun and to
/// give each trait as its reason.
fn watch(simulation: &mut Simulation) -> Result<Vec<Vec<f64>>> {
    const PRONOUNS: usize = 4;
    let scenario = simulation.scenario.clone();
    let names = Vec::from_iter(blendshapes().map(|name| format!("face.{name}")));
    let mut seen = vec![vec![0.0; PRONOUNS + TEMPERAMENT.len() + names.len()]; scenario.agents() as usize];
    while simulation.ticks() < scenario.day()[0] {
        simulation.step(scenario.ticks_in(GLANCE))?;
        let faces = simulation.read(&Vec::from_iter(names.iter().map(String::as_str)))?.wait()?;
        for ((agent, face), sums) in simulation.agents()?.iter().zip(faces.rows()).zip(&mut seen) {
            sums[PRONOUNS + TEMPERAMENT.len()..]
                .iter_mut()
                .zip(face)
                .for_each(|(sum, &shape)| *sum += f64::from(shape));
            if let Some(remark) = Remark::of(&scenario, agent.record()) {
                let reason = TEMPERAMENT.iter().position(|&name| name == remark.gist(&scenario)[2]);
                reason.map(|reason| PRONOUNS + reason).into_iter().chain([remark.subject]).for_each(|n| sums[n] += 1.0);
            }
        }
    }
    Ok(seen)
}

/// The values as z-scores. None if they are all alike.
fn standardised(values: Vec<f64>) -> Option<Vec<f64>> {
    let centre = mean(values.iter().copied());
    let spread = mean(values.iter().map(|value| (value - centre).powi(2))).sqrt();
    (spread > 1e-9).then(|| values.iter().map(|value| (value - centre) / spread).collect())
}

/// Fits a ridge regression to the first half of the agents, by coordinate descent. Gives the correlation between its
/// guesses and the values in the second half. Each of `signs` has a number for every agent.
fn predictability(signs: &[Vec<f64>], values: &[f64]) -> f64 {
    const ROUNDS: usize = 200;
    const PENALTY: f64 = 10.0;
    let half = values.len() / 2;
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let (mut weights, mut errors) = (vec![0.0; signs.len()], values.to_vec());
    for _ in 0..ROUNDS {
        for (sign, weight) in signs.iter().zip(&mut weights) {
            let step = (dot(&sign[..half], &errors) - PENALTY * *weight) / (dot(&sign[..half], sign) + PENALTY);
            *weight += step;
            errors.iter_mut().zip(sign).for_each(|(error, sign)| *error -= step * sign);
        }
    }
    let guesses = values.iter().zip(&errors).skip(half).map(|(value, error)| value - error).collect();
    let both = standardised(guesses).zip(standardised(values[half..].to_vec()));
    both.map_or(0.0, |(guesses, values)| dot(&guesses, &values) / values.len() as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trait_is_read_as_well_as_the_signs_allow_and_noise_not_at_all() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut noise = || standardised((0..4000).map(|_| rng.f64()).collect()).unwrap();
        let (signs, hidden) = (Vec::from_iter((0..40).map(|_| noise())), noise());
        let half_shown = standardised((0..4000).map(|n| signs[0][n] - signs[7][n] + 2f64.sqrt() * hidden[n]).collect());
        assert!((predictability(&signs, &half_shown.unwrap()) - 0.5f64.sqrt()).abs() < 0.03);
        assert!(predictability(&signs, &hidden).abs() < 0.06);
    }
}
