//! What the tests, the benchmarks and the checks of shaders need besides the API.

use std::{path::Path, time::Duration};

use glam::DVec2;

pub use crate::{
    bench::frames::Frames,
    interop::Outline,
    layout::Tuning,
    sim::{
        intent::{Intent, Step},
        trace::Candidate,
    },
};
#[cfg(feature = "viewer")]
pub use crate::{
    cli::view::{viewer, warm_viewer},
    viewer::Viewer,
};
use crate::{
    codegen::{compose, table},
    columns::Feeling,
    error::Result,
    gpu::{Device, Gpu},
    layout::{
        Buffer, BufferPlan,
        records::{self, Ties},
    },
    render, report,
    scenario::{Overrides, Scenario, layers::exploration},
    schedule::Schedule,
    sim::{
        Agent, Launch, Profile, Simulation, Snapshot, Start, edits, findings::census, probe, search, viewer_shaders,
    },
};

/// How a test wants a simulation to be run.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub batch: Option<u32>,
    pub tuning: Option<Tuning>,
    /// Rewrites each shader's source, to imitate a driver that rounds differently.
    pub rewrite: Option<fn(String) -> String>,
}

pub fn start(device: &Device, scenario: &Scenario, options: &Options) -> Result<Simulation> {
    let &Options { batch, tuning, rewrite } = options;
    let launch = Launch { batch, tuning, rewrite: rewrite.unwrap_or(|same| same), ..Launch::default() };
    launch.begin(device.0.clone(), scenario)
}

/// Resumes a snapshot, under the scenario in `file` if there is one, and writes its agents' table before any tick.
pub fn write_resumed_agents(device: &Device, snapshot: &Snapshot, file: Option<&Path>, table: &Path) -> Result<()> {
    let start = Start::resume(snapshot.clone(), file, &Overrides::new())?;
    report::write_agents(table, &start.begin(device.0.clone(), &Launch::default())?.agents()?)
}

/// The best adapter, with a lower limit than its own on the workgroups in one dimension.
pub fn narrow_device(workgroups: u32) -> Result<Device> {
    Gpu::open(None, Some(workgroups)).map(Device)
}

/// The name of each column of the mind, and the word that it is in.
pub fn column_words(scenario: &Scenario) -> Vec<(String, usize)> {
    scenario.columns.iter().map(|column| (column.name.clone(), column.word)).collect()
}

/// How many compute pipelines a device has made.
pub fn pipelines(device: &Device) -> usize {
    device.0.pipelines()
}

/// How many pipelines a simulation's device has made.
pub fn pipelines_of(simulation: &Simulation) -> usize {
    simulation.gpu.pipelines()
}

/// Has the driver compile one of the simulation's kernels, as it does when a simulation starts.
pub fn compile(device: &Device, entry: &str, source: &str) -> Result<()> {
    device.0.rehearse(entry, source)
}

/// The entry point and source of each kernel that a simulation compiles, with this device's default tuning.
pub fn kernels(device: &Device, scenario: &Scenario) -> Vec<(&'static str, String)> {
    scheduled(scenario, &BufferPlan::new(scenario, Tuning::usual_for(&device.0)))
}

fn scheduled(scenario: &Scenario, plan: &BufferPlan) -> Vec<(&'static str, String)> {
    let Schedule { start, tick, sample } = Schedule::of(scenario, plan);
    let steps = [start, tick, sample].concat();
    steps.into_iter().map(|step| (step.entry, compose(step.shader, "", scenario, plan))).collect()
}

/// The source of every shader that a scenario runs on a GPU, each under the name of an entry point.
pub fn shaders(scenario: &Scenario) -> Vec<(&'static str, String)> {
    tuned_shaders(scenario, Tuning::FOR_HARDWARE)
}

/// Like `shaders`, but with each tuning switch both on and off, and with the benchmark's shaders as well.
pub fn shader_variants(scenario: &Scenario) -> Vec<(&'static str, String)> {
    let plan = BufferPlan::new(scenario, Tuning::FOR_HARDWARE);
    let circles = Schedule::of_circles(scenario, &plan).start.into_iter();
    let circles = circles.map(|step| (step.entry, compose(step.shader, "", scenario, &plan)));
    let both = [Tuning::FOR_HARDWARE, Tuning::FOR_SOFTWARE].map(|tuning| tuned_shaders(scenario, tuning));
    both.concat().into_iter().chain(circles).chain([("copy_all", crate::bench::COPY.to_owned())]).collect()
}

pub fn tuned_shaders(scenario: &Scenario, tuning: Tuning) -> Vec<(&'static str, String)> {
    let plan = BufferPlan::new(scenario, tuning);
    let probes = [
        ("inject_spots", "probes/inject_records"),
        ("inject_world", "probes/inject_records"),
        ("let_go", "probes/edit"),
        ("remove_listed", "probes/edit"),
        ("add_listed", "probes/edit"),
        ("take_listed", "probes/edit"),
        ("move_listed", "probes/edit"),
        ("give_back_listed", "probes/edit"),
        ("list_near", "probes/list_near"),
        ("step_out", "probes/follow_change"),
        ("reconsider", "probes/follow_change"),
    ];
    let all_cells = Vec::from_iter(scenario.columns().flat_map(|name| table::cell(scenario, &name)));
    scheduled(scenario, &plan)
        .into_iter()
        .chain(viewer_shaders(scenario, &plan))
        .chain(probes.map(|(name, module)| (name, compose(module, "", scenario, &plan))))
        .chain([("fill_table", compose("probes/table", &table::row(scenario, &all_cells, false), scenario, &plan))])
        .chain(render::shaders(scenario, &plan))
        .chain(search::shader(scenario, &plan, "stuck and nearby > 1"))
        .collect()
}

/// The records that Rust shares with WGSL.
pub fn outlines(scenario: &Scenario) -> Vec<Outline> {
    let of_rules = crate::layout::rules(scenario).into_iter().filter_map(|section| section.outline).collect();
    // A large crowd keeps fewer hold-ups than the record has room for.
    let mut of_records = records::outlines();
    let kept = crate::layout::BufferPlan::new(scenario, crate::layout::Tuning::FOR_HARDWARE).symptom_bytes();
    of_records.iter_mut().filter(|outline| outline.0 == "Symptoms").for_each(|outline| outline.1 = kept);
    [
        of_rules,
        of_records,
        render::outlines(),
        probe::outlines(),
        search::outlines(),
        census::outlines(),
        edits::outlines(),
        crate::sim::near::outlines(),
        crate::sim::building::outlines(),
    ]
    .concat()
}

/// Puts each agent where `place` says, given its id, whatever is there already.
pub fn teleport(simulation: &mut Simulation, place: impl Fn(u32) -> [f64; 2]) -> Result<()> {
    let mut bodies = simulation.live_bodies()?;
    for body in &mut bodies {
        body.position = (DVec2::from(place(body.id)) - simulation.scenario.world.origin).as_vec2();
    }
    simulation.gpu.queue.write_buffer(&simulation.state[Buffer::Moved], 0, bytemuck::cast_slice(&bodies));
    simulation.gpu.check()
}

/// Marks this moment, and gives a function that rewinds to it as the viewer does.
pub fn with_rewind(simulation: &mut Simulation) -> Result<impl FnMut(&mut Simulation) -> Result<()> + use<>> {
    let mark = simulation.mark()?;
    Ok(move |simulation: &mut Simulation| simulation.go_back_to(&mark))
}

/// The ids in the order that the last sort left them in.
pub fn sorted_ids(simulation: &Simulation) -> Result<Vec<u32>> {
    Ok(simulation.live_bodies()?.iter().map(|body| body.id).collect())
}

/// For each agent, whom it has a tie to and its perception of them.
pub fn ties(simulation: &Simulation) -> Result<Vec<Vec<(u32, f64)>>> {
    let listed =
        |ties: Ties| ties.perceptions().into_iter().map(|(_, id, perception)| (id, perception.into())).collect();
    let all = simulation.state.read_all(&simulation.gpu, Buffer::Ties)?;
    Ok(all.into_iter().take(simulation.plan.agents as usize).map(listed).collect())
}

/// How an agent looks: its face's factors, its pose, and the size and the speed of its gestures.
pub type Looks = ([f32; 12], [f32; 8], [f32; 2]);

/// The looks of each agent of the first copy.
pub fn looks(simulation: &Simulation) -> Result<Vec<Looks>> {
    let looks = |shown: probe::Expression| (shown.face, shown.pose, [shown.gesture_size, shown.gesture_speed]);
    Ok(dossiers(simulation)?.into_iter().map(|dossier| looks(dossier.expression)).collect())
}

/// For each agent of the first copy, each agent that it has a tie to and the five pairs of emotions that it remembers.
pub fn memories(simulation: &Simulation) -> Result<Vec<Vec<(u32, Feeling)>>> {
    let listed = |dossier: probe::Dossier| dossier.ties.iter().map(|tie| (tie.1, dossier.memories[tie.0])).collect();
    Ok(dossiers(simulation)?.into_iter().map(listed).collect())
}

fn dossiers(simulation: &Simulation) -> Result<Vec<probe::Dossier>> {
    probe::Probe::new(simulation)?.dossiers(simulation, 0, &Vec::from_iter(0..simulation.scenario.agents_per_copy()))
}

/// One of an agent's internal columns, such as `rank` or `free_speed`.
pub fn activity(simulation: &Simulation, agent: &Agent, column: &str) -> f64 {
    agent.column(simulation.scenario.columns.index_of(column)).expect("every agent has the built-in columns")
}

/// Where the pieces of every kind of thing lie in a copy.
pub fn things(simulation: &Simulation, copy: u32) -> Result<Vec<[f64; 3]>> {
    let pieces = simulation.things(copy)?.concat();
    Ok(pieces.into_iter().map(|piece| simulation.scenario.world.locate(piece).to_array()).collect())
}

/// Every agent's goals and plan.
pub fn intents(simulation: &Simulation) -> Result<Vec<Intent>> {
    Ok(simulation.agents()?.iter().map(|agent| Intent::of(&simulation.scenario, agent.record())).collect())
}

/// The waypoints, each with its position and its links.
pub fn waypoints(scenario: &Scenario) -> Vec<([f32; 2], Vec<usize>)> {
    let graph = scenario.waypoints.as_ref().map(|waypoints| waypoints.graph.clone()).unwrap_or_default();
    graph.points.iter().map(|point| point.to_array()).zip(graph.links).collect()
}

/// For each agent, the waypoints that it has visited or been told of.
pub fn visited(simulation: &Simulation) -> Result<Vec<Vec<usize>>> {
    Ok(simulation
        .agents()?
        .iter()
        .map(|agent| exploration::visited(&simulation.scenario.columns, agent.record()).collect())
        .collect())
}

/// For each agent with attention, whom it has a tie to and how many waypoints it had visited when it last told them.
pub fn told(simulation: &Simulation) -> Result<Vec<Vec<(u32, usize)>>> {
    let (agents, impressions) = (simulation.agents()?, simulation.scenario.columns.block("impressions").start);
    let of = |(agent, ties): (Agent, Ties)| {
        let told = |(slot, id, _): (usize, u32, f32)| (id, (agent.record()[impressions + slot] & 0xffff) as usize);
        ties.perceptions().into_iter().map(told).collect()
    };
    Ok(agents.iter().zip(simulation.ties()?).map(of).collect())
}

/// Where one of an agent's own spots is.
pub fn own_spot(simulation: &Simulation, agent: &Agent, name: &str) -> [f64; 2] {
    let column = simulation.scenario.columns.iter().position(|column| column.name == name);
    column.and_then(|column| agent.own_spot(column)).expect("its group has such a spot").truncate().to_array()
}

/// Runs a round of thinks, and gives the candidates that each of these few agents of the first copy weighed in it.
pub fn candidates(simulation: &mut Simulation, ids: &[u32]) -> Result<Vec<Vec<Candidate>>> {
    (0..).zip(ids).for_each(|(place, &id)| simulation.watch(place, Some((0, id))));
    simulation.step(simulation.scenario.think_ticks)?;
    let weighed = |place| Ok(simulation.decision(place)?.map(|decision| decision.candidates).unwrap_or_default());
    (0..ids.len() as u32).map(weighed).collect()
}

/// Runs ticks and times every kernel. Returns each kernel's mean time, and whether that is by the GPU's clock.
pub fn profile(simulation: &mut Simulation, ticks: u32) -> Result<(Vec<(&'static str, Duration)>, bool)> {
    let mut profile = Profile::default();
    (0..ticks).try_for_each(|_| profile.step(simulation))?;
    Ok(profile.means())
}

/// Leaves out the kernels that only gather statistics, to see what they cost. The simulation may then only be stepped.
pub fn drop_statistics(simulation: &mut Simulation) {
    simulation.drop_statistics();
}

/// For each cell of the maps of the whole run: its middle in the plan; the metres walked and the seconds spent, waited
/// and in trouble there; and the mean pleasantness and energy.
pub fn run_maps(simulation: &Simulation) -> Result<Vec<([f32; 3], [f32; 6])>> {
    simulation.run_maps().map(|maps| maps.cells(simulation.scenario.world.levels()))
}

/// The figures that its scenario's expectations may name, and those that its summary has.
pub fn figure_names(simulation: &mut Simulation) -> Result<[Vec<String>; 2]> {
    let mut named = simulation.scenario.figure_names();
    named.sort();
    Ok([named, simulation.summary()?.figures().into_keys().collect()])
}

/// Reduces the timeline's row and the measures now, and reads them back.
pub fn sample(simulation: &mut Simulation) -> Result<()> {
    simulation.sample_now().map(drop)
}

/// How many agents have ever been stuck, and how many crushed, whether or not that is a finding.
pub fn ever_stuck_and_crushed(simulation: &Simulation) -> [u64; 2] {
    simulation.ever_stuck_and_crushed().expect("the GPU works")
}

/// The names in snapshots of all columns and blocks with fixed names, whether or not the scenario has them.
pub fn stored_columns(scenario: &Scenario) -> Vec<String> {
    let columns = &scenario.columns;
    let blocks = columns.blocks().iter().map(|(block, _)| format!("{}/0", block.name));
    columns.stored().iter().chain(columns.absent()).map(|column| column.stored.clone()).chain(blocks).collect()
}
