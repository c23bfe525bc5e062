//! Shows that the work that was timed was real, and how much of it there was.

use std::collections::{BTreeMap, HashMap};

use glam::{DVec3, Vec3};
use serde::Serialize;

use crate::{
    error::Result,
    layout::{constants::GONE, records::Body},
    sim::Simulation,
};

#[derive(Clone, Serialize)]
pub(crate) struct Check {
    pub ok: bool,
    #[serde(flatten)]
    pub figures: BTreeMap<&'static str, f64>,
}

/// Checks that no agent is in a wall or has a non-finite value, and that some agents are still present.
pub(super) fn of_crowd(simulation: &mut Simulation) -> Result<Check> {
    simulation.take_reading()?;
    let summary = simulation.last_summary();
    let bodies = Vec::from_iter(simulation.live_bodies()?.into_iter().filter(|body| body.goal & GONE == 0));
    let speeds: f64 = bodies.iter().map(|body| f64::from(body.velocity().length())).sum();
    let broken = summary.health.in_walls + summary.health.non_finite;
    let figures = [
        ("present", bodies.len() as f64),
        ("broken", broken as f64),
        ("choices", summary.actions.values().map(|counts| counts.chosen as f64).sum()),
        ("speed", speeds / bodies.len().max(1) as f64),
        ("neighbours", mean_neighbours(&bodies, simulation.scenario.sight)),
    ];
    Ok(Check { ok: broken == 0 && !bodies.is_empty(), figures: figures.into() })
}

/// The mean number of neighbours within a radius, ignoring walls, over a sample of a few thousand bodies.
fn mean_neighbours(bodies: &[Body], radius: f32) -> f64 {
    const ASKED: usize = 4000;
    let cell = |body: &Body| (body.position / radius).as_ivec2();
    let mut cells: HashMap<_, Vec<_>> = HashMap::new();
    bodies.iter().for_each(|body| cells.entry((body.copy, cell(body))).or_default().push(body.position));
    let around = |body: &Body| {
        let nine = (0..9).filter_map(|n| cells.get(&(body.copy, cell(body) + glam::ivec2(n % 3 - 1, n / 3 - 1))));
        nine.flatten().filter(|other| other.distance(body.position) <= radius).count().saturating_sub(1)
    };
    let counts = Vec::from_iter(bodies.iter().step_by(bodies.len().div_ceil(ASKED).max(1)).map(around));
    counts.iter().sum::<usize>() as f64 / counts.len().max(1) as f64
}

/// Checks the crowd as `of_crowd` does, and that the frame is not blank.
pub(super) fn of_frame(colours: usize, simulation: &mut Simulation) -> Result<Check> {
    const FEWEST_COLOURS: usize = 50;
    let mut check = of_crowd(simulation)?;
    check.figures.insert("colours", colours as f64);
    Ok(Check { ok: check.ok && colours >= FEWEST_COLOURS, ..check })
}

/// Runs one more step, and checks a sample of the points against a brute-force sum over all the others.
pub(super) fn of_circles(simulation: &mut Simulation) -> Result<Check> {
    const ASKED: usize = 64;
    /// A neighbour at the very edge of the radius may count or not, which moves a mean this little.
    const TOLERANCE: f64 = 1e-3;
    let points = |simulation: &Simulation| -> Result<Vec<DVec3>> {
        let mut bodies = simulation.live_bodies()?;
        bodies.sort_unstable_by_key(|body| body.id);
        Ok(bodies
            .iter()
            .map(|body| Vec3::new(f32::from_bits(body.gait), f32::from_bits(body.drive), body.walked).into())
            .collect())
    };
    let before = points(simulation)?;
    simulation.step(1)?;
    let (mut error, mut neighbours, mut asked) = (0.0f64, 0, 0);
    for (point, moved) in before.iter().zip(points(simulation)?).step_by(before.len().div_ceil(ASKED).max(1)) {
        let near = Vec::from_iter(
            before
                .iter()
                .map(|other| other - point)
                .filter(|offset| (f64::MIN_POSITIVE..2.0).contains(&offset.length())),
        );
        let force: DVec3 =
            near.iter().map(|offset| offset.normalize() * 0.05 * (-std::f64::consts::PI * offset.length()).sin()).sum();
        let miss = moved.distance(point + force / near.len().max(1) as f64);
        (error, neighbours, asked) =
            (if miss.is_nan() { f64::MAX } else { error.max(miss) }, neighbours + near.len(), asked + 1);
    }
    let figures = [
        ("present", before.len() as f64),
        ("neighbours", neighbours as f64 / f64::from(asked.max(1))),
        ("error", error),
    ];
    Ok(Check { ok: error < TOLERANCE, figures: figures.into() })
}
