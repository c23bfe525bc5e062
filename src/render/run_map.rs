//! Turns the sums of a whole run into a heatmap: smooths them, and puts each cell on a scale of colours.

use std::ops::{Add, Mul};

use glam::{Vec2, Vec3};

use super::{
    Legend, RunMap, Scale,
    rooms::Guide,
    scale::{Ramp, round_below},
};
use crate::{
    layout::{
        RunMapGrid,
        constants::{RUN_MAP_PRESENT, RUN_MAP_TROUBLE, RUN_MAP_WAITING},
    },
    scenario::Scenario,
    sim::RunMaps,
    text::figure,
};

/// For each cell, its place along the scale's two axes, nothing, and how strongly it shows.
pub(super) type Texels = Vec<[u8; 4]>;

/// The place with the most of something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Peak {
    /// In the plan.
    pub point: Vec3,
    pub amount: f32,
}

/// What a legend says of a map of the whole run.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Totalled {
    pub caption: &'static str,
    /// The second from which it counts.
    pub since: f64,
    /// None for the mood, and on an empty map.
    pub peak: Option<Peak>,
}

pub(super) fn shade(map: RunMap, sums: &RunMaps, guides: &[Guide], scenario: &Scenario) -> (Texels, Legend) {
    let legend = |title: &str, scale, caption, peak| Legend {
        title: title.to_owned(),
        scale,
        range: [0.0, 1.0],
        totalled: Some(Totalled { caption, since: sums.since, peak }),
    };
    // The scale never ends below `least`, or next to nothing would look like much.
    let (title, caption, ramp, least, amounts) = match map {
        RunMap::Footfall => ("Footfall", "Agents who passed, per metre of width", Ramp::Rising, 2.0, sums.footfall()),
        RunMap::Waiting => {
            ("Waiting", "Seconds queuing or kept waiting, per m²", Ramp::Hot, 20.0, sums.seconds(RUN_MAP_WAITING))
        }
        RunMap::Trouble => {
            ("Trouble", "Seconds held up, stuck or crushed, per m²", Ramp::Hot, 20.0, sums.seconds(RUN_MAP_TROUBLE))
        }
        RunMap::Mood => {
            return (moods(sums, guides), legend("Mood", Scale::MoodPlane, "The mean of all who were there", None));
        }
    };
    let amounts = smoothed(&amounts, sums.grid, guides);
    // The few highest cells are off the scale, so that one hot spot does not darken the rest.
    let high = quantile(amounts.iter().copied(), 0.995).max(least);
    let step = round_below(high / 2.0);
    let top = (high / step).round() * step;
    let texel_of = |&amount: &f32| {
        // A square root, so that a side path shows beside a main one.
        let at = (amount / top).sqrt();
        texel(Vec2::new(at, 0.0), at / 0.16)
    };
    let most = amounts.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1)).filter(|most| *most.1 > 0.0);
    let peak = most.map(|(cell, &amount)| Peak { point: sums.middle_of(cell, scenario.world.levels()), amount });
    let labels = ["0".to_owned(), figure(f64::from(top) / 4.0), format!("{} or more", figure(top.into()))];
    (amounts.iter().map(texel_of).collect(), legend(title, Scale::Ramp(ramp, labels), caption, peak))
}

fn moods(sums: &RunMaps, guides: &[Guide]) -> Texels {
    let weighted = sums.moods().into_iter().zip(sums.seconds(RUN_MAP_PRESENT));
    let weighted = Vec::from_iter(weighted.map(|(mood, seconds)| mood.extend(1.0) * seconds));
    let near = smoothed(&weighted, sums.grid, guides);
    // The mean is of a wider patch than shows, so that the edge does not blend into the colour of no mood.
    let wide = (0..3).fold(near.clone(), |cells, _| smoothed(&cells, sums.grid, guides));
    // It fades where agents spent less time than is usual, so that one passer-by does not outshine a crowd.
    let usual = quantile(near.iter().map(|cell| cell.z), 0.5).max(f32::MIN_POSITIVE);
    let texel_of = |(wide, near): (&Vec3, &Vec3)| {
        texel(0.5 + 0.5 * wide.truncate() / wide.z.max(f32::MIN_POSITIVE), 0.9 * (near.z / usual).tanh().sqrt())
    };
    wide.iter().zip(&near).map(texel_of).collect()
}

fn texel(at: Vec2, strength: f32) -> [u8; 4] {
    [at.x, at.y, 0.0, strength].map(|part| (255.0 * part.clamp(0.0, 1.0)).round() as u8)
}

/// Of the amounts that are more than 0, or 0 if there are none.
fn quantile(amounts: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut used = Vec::from_iter(amounts.filter(|&amount| amount > 0.0));
    let Some(last) = used.len().checked_sub(1) else { return 0.0 };
    *used.select_nth_unstable_by((share * last as f32).round() as usize, f32::total_cmp).1
}

/// A binomial blur over three cells each way, which stops at walls and at the edges of a level. It keeps the total.
fn smoothed<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(
    cells: &[T],
    grid: RunMapGrid,
    guides: &[Guide],
) -> Vec<T> {
    let along = |cells: &[T], stride: usize, axis: usize| {
        Vec::from_iter((0..cells.len()).map(|cell| {
            let [before, after] = [0, 1].map(|way| stride * usize::from(guides[cell].reaches[2 * axis + way] > 0));
            (cells[cell - before] + cells[cell + after]) * 0.25 + cells[cell] * 0.5
        }))
    };
    along(&along(cells, 1, 0), grid.across.x as usize, 1)
}
