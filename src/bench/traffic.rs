//! Memory traffic: an estimate of the bytes that each kernel moves, and the adapter's measured bandwidth.

use crate::{
    error::Result,
    gpu::{Gpu, Program, Timing},
    layout::{
        BufferPlan,
        constants::{DIAGNOSED_EVERY, OBSERVED_EVERY},
        records::{Habits, Symptoms, Ticket, Ties},
    },
    scenario::Group,
    sim::{SAMPLE, Simulation},
};

pub(crate) const COPY: &str = include_str!("../../shaders/bench/copy.wgsl");

/// In bytes a second, read and written together: the best of several copies by a shader.
pub(super) fn copy_bandwidth(gpu: &Gpu) -> Result<f64> {
    /// `SIZE` is more than any cache holds. `BLOCK` is what one workgroup copies.
    const SIZE: u64 = 256 << 20;
    const BLOCK: u64 = 16 * 16 * 64;
    let size = SIZE.min(gpu.buffer_limit()) / BLOCK * BLOCK;
    let [source, copy] = ["source", "copy"].map(|name| gpu.buffer(name, size, wgpu::BufferUsages::empty()));
    let program = Program::of(gpu, "copy_all", COPY)?;
    let resources = |name: &str| Some(if name == "source" { &source } else { &copy }.as_entire_binding());
    let kernels = [program.kernel(gpu, "copy_all", (size / BLOCK) as u32, &resources)?];
    let timings: Vec<Timing> = (0..5).map(|_| gpu.time(&kernels)).collect::<Result<_>>()?;
    let best = Timing::by_best_clock(&timings).0.into_iter().filter(|time| !time.is_zero()).min();
    Ok(2.0 * size as f64 / best.unwrap_or(timings[0].wall).as_secs_f64())
}

/// The bytes that a kernel moves in a tick. Each of an agent's own records that the kernel uses counts once for reading
/// and once for writing, and a mind counts whole. Neighbours, the map and what few agents do in a tick count as free.
pub(super) fn bytes_of(kernel: &str, simulation: &Simulation) -> u64 {
    let (BufferPlan { agents, thinkers, keys, features, storage, .. }, scenario) =
        (&simulation.plan, &simulation.scenario);
    let [ticket, ties, habits, symptoms] =
        [size_of::<Ticket>(), size_of::<Ties>(), size_of::<Habits>(), size_of::<Symptoms>()].map(|size| size as u64);
    let body = if features.walls || features.partners || scenario.copies > 1 { 48 } else { 36 };
    let (mind, seen) =
        (4 * (storage.near + storage.far) as u64, if features.partners { 8 * features.seen_slots() as u64 } else { 0 });
    // A thinking agent's entry in the list, its position, and its mind.
    let thinker = 12 + 8 + mind;
    // Count the agents that are due to reconsider. Those that have finished an action choose too, but are not counted.
    let rounds = |group: &Group| scenario.ticks_in(group.reconsider).div_ceil(scenario.think_ticks).max(1);
    let with_choice = scenario.groups.iter().enumerate().filter(|group| scenario.has_choice(group.0));
    let choosing: u32 = with_choice.map(|(_, group)| group.count / rounds(group)).sum();
    let choosers = thinkers * u64::from(choosing) / u64::from(scenario.agents_per_copy().max(1));
    let per_second = |bytes: u64| bytes / u64::from(scenario.ticks_in(1.0));
    match kernel {
        "reduce_blocks" => 4 * keys,
        "scan_blocks" => 8 * keys,
        "count_cells" => agents * (8 + 8 + ticket),
        "list_ids" => agents * (ticket + 4 + 4 + 4 + 4),
        "place_bodies" => agents * (ticket + 8 + 4 + 2 * body) + 4 * thinkers,
        "move_bodies" => agents * 2 * body,
        "move_circles" => agents * (16 + 32),
        "compact_due" => thinkers * (8 + 8 + 16),
        "leave" | "count_crowds" => agents * 4,
        "sense" => thinkers * (16 + 8 + seen + if features.partners { ties + ties / 2 } else { 0 }),
        "observe" => per_second(agents * (thinker + 2 * habits)) / OBSERVED_EVERY as u64,
        "diagnose" => per_second(agents * (32 + symptoms)) / DIAGNOSED_EVERY as u64,
        "compact_choosers" => thinkers * (4 + 16 + 4),
        "apply_events" | "update_emotions" | "glance" | "attend" => {
            thinkers * (thinker + mind / 2 + if kernel == "apply_events" { 0 } else { seen })
        }
        "decide" => choosers * (thinker + seen + 16),
        "act" | "express" => thinkers * (thinker + 20),
        "propose" | "look" | "react" | "decide_temperament" | "plan_goals" | "take_turns" | "navigate" => {
            thinkers * thinker
        }
        SAMPLE if simulation.schedule.sample.len() > 1 => per_second(agents * (body + mind)),
        _ => 0,
    }
}
