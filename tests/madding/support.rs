//! Ways to run a scenario: in this process, and through the command.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    process::{Command, Output},
    time::Duration,
};

use madding::{Overrides, Scenario, Simulation};
use serde_json::Value;
use tempfile::TempDir;

pub use crate::devices::device;

pub fn scenario(body: &str) -> Scenario {
    Scenario::parse(&format!("format = 1\n{body}"), &Overrides::new()).unwrap_or_else(|error| panic!("{error}"))
}

pub fn start(body: &str) -> Simulation {
    simulate(&scenario(body))
}

pub fn simulate(scenario: &Scenario) -> Simulation {
    Simulation::on(&device(), scenario).unwrap_or_else(|error| panic!("{error}"))
}

pub fn built_in(name: &str, overrides: &Overrides) -> Scenario {
    Scenario::load(name, overrides).unwrap_or_else(|error| panic!("{error}"))
}

/// A scenario of `tests/cases/`, by its path without the extension.
pub fn case(name: &str, overrides: &Overrides) -> Scenario {
    built_in(&format!("{}/tests/cases/{name}.toml", env!("CARGO_MANIFEST_DIR")), overrides)
}

/// Runs such a scenario to its end, and checks its expectations.
#[track_caller]
pub fn run_case(name: &str, overrides: &Overrides) -> Simulation {
    let mut simulation = simulate(&case(name, overrides));
    simulation.step(simulation.scenario().ticks()).unwrap();
    let verdicts = simulation.summary().unwrap().expectations;
    assert!(verdicts.iter().all(|verdict| verdict.holds), "{verdicts:?}");
    simulation
}

pub fn run(body: &str, ticks: u32) -> Simulation {
    let mut simulation = start(body);
    simulation.step(ticks).unwrap();
    simulation
}

/// Starts a scenario on a map of these rows.
pub fn start_on(rows: &[impl AsRef<str>], cell: f64, body: &str) -> Simulation {
    let folder = Folder::new();
    let map = folder.write("map.txt", rows.iter().map(AsRef::as_ref).collect::<Vec<_>>().join("\n"));
    start(&format!("world = {{ map = '{}', cell = {cell} }}\n{body}", map.display()))
}

/// Starts a scenario on a floor that is these rectangles together.
pub fn start_in(floor: &[[f64; 4]], body: &str) -> Simulation {
    let ring = |[x0, y0, x1, y1]: &[f64; 4]| format!("(({x0} {y0}, {x1} {y0}, {x1} {y1}, {x0} {y1}, {x0} {y0}))");
    start(&format!("world.wkt = 'MULTIPOLYGON ({})'\n{body}", Vec::from_iter(floor.iter().map(ring)).join(", ")))
}

/// Steps on, and gives when each agent left.
pub fn leaving_times(simulation: &mut Simulation, ticks: u32) -> Vec<f64> {
    simulation.step(ticks).unwrap();
    simulation.agents().unwrap().iter().map(|agent| agent.left_at().unwrap_or(f64::INFINITY)).collect()
}

pub fn walks(simulation: &Simulation) -> Vec<f64> {
    simulation.agents().unwrap().iter().map(|agent| agent.walked()).collect()
}

/// A PNG of one pixel's samples for each point.
pub fn png_of([width, height]: [u32; 2], kind: png::ColorType, samples: impl Fn(u32, u32) -> Vec<u8>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(kind);
    let data = Vec::from_iter((0..width * height).flat_map(|n| samples(n % width, n / width)));
    encoder.write_header().unwrap().write_image_data(&data).unwrap();
    bytes
}

/// Rows in which `wall` says which cells are wall.
pub fn rows(columns: usize, rows: usize, wall: impl Fn(usize, usize) -> bool) -> Vec<String> {
    (0..rows).map(|y| (0..columns).map(|x| if wall(x, y) { '#' } else { '.' }).collect()).collect()
}

/// A group of one that starts at a point, with more of its keys after.
pub fn loner(name: &str, [x, y]: [f64; 2], keys: &str) -> String {
    let rect = [x - 0.1, y - 0.1, x + 0.1, y + 0.1];
    format!("[places.{name}_start]\nrect = {rect:?}\n[groups.{name}]\ncount = 1\nspawn = '{name}_start'\n{keys}\n")
}

pub const EMOTIONS: [&str; 10] =
    ["joy", "distress", "hope", "fear", "relief", "disappointment", "pride", "anger", "love", "hate"];
pub const TRAITS: [&str; 5] = ["openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism"];

/// Traits of 0.5, but for one.
pub fn average_but(name: &str, value: f64) -> String {
    String::from_iter(TRAITS.map(|of| format!("traits.{of} = {}\n", if of == name { value } else { 0.5 })))
}

pub fn values(simulation: &Simulation, name: &str) -> Vec<f64> {
    simulation.agents().unwrap().iter().filter_map(|agent| agent.value(name)).collect()
}

pub fn positions(simulation: &Simulation) -> Vec<[f64; 2]> {
    simulation.agents().unwrap().iter().map(|agent| agent.position()).collect()
}

pub fn actions(simulation: &Simulation) -> Vec<String> {
    simulation.agents().unwrap().iter().map(|agent| agent.action().unwrap_or_default().to_owned()).collect()
}

pub fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

#[track_caller]
pub fn assert_near(got: f64, wanted: f64, tolerance: f64) {
    assert!((got - wanted).abs() <= tolerance, "got {got}, wanted {wanted} within {tolerance}");
}

/// An empty folder to run the command in.
pub struct Folder(TempDir);

pub type Row = HashMap<String, String>;

pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap_or_else(|_| panic!("`{column}` is no number in {row:?}"))
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn csv(&self, name: &str) -> Vec<Row> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
    }

    /// `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_madding"));
        command.current_dir(&self.0).env("MADDING_CACHE_DIR", self.path("cache")).args(arguments.split_whitespace());
        // With all of lavapipe's threads, whatever `scripts/test` has set, so that workgroups race as they do for users.
        command.env_remove("LP_NUM_THREADS");
        command
    }

    /// Gives standard output.
    #[track_caller]
    pub fn succeed(&self, arguments: &str) -> String {
        self.exit_with(0, arguments).0
    }

    /// Gives standard output and standard error.
    #[track_caller]
    pub fn exit_with(&self, code: i32, arguments: &str) -> (String, String) {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let [printed, said] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(status.code(), Some(code), "`{arguments}` said:\n{said}");
        (printed, said)
    }

    /// What `check --json` prints.
    #[track_caller]
    pub fn check(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.succeed(&format!("check {arguments} --json"))).unwrap()
    }

    /// Writes `s.toml`, with nobody in it, on the map `it`. `keys` follow in `[world]`.
    pub fn level(&self, map: impl AsRef<[u8]>, keys: &str) -> &Self {
        self.write("it", map);
        self.write("s.toml", format!("format = 1\ngroups.none.count = 0\n[world]\nmap = 'it'\n{keys}"));
        self
    }

    /// The walkable area of `s.toml`.
    #[track_caller]
    pub fn area(&self) -> f64 {
        self.check("s.toml")["world"]["walkable_area"].as_f64().unwrap()
    }

    /// Whether `s.toml` takes a spot at this point.
    pub fn has_floor(&self, [x, y]: [f64; 2]) -> bool {
        self.command(&format!("check s.toml --set places.probe.spots=[[{x},{y}]]")).output().unwrap().status.success()
    }

    /// Expects exit code 2, and a message with each of `wanted` in it.
    #[track_caller]
    pub fn refuse(&self, arguments: &str, wanted: &[&str]) -> String {
        let message = self.exit_with(2, arguments).1;
        for part in wanted {
            assert!(message.contains(part), "no `{part}` in:\n{message}");
        }
        message
    }
}

/// How long a test waits for anything. It is only so that a failure ends.
pub const PATIENCE: Duration = Duration::from_secs(600);

/// Waits for what another process is to bring about.
#[track_caller]
pub fn wait_until(mut holds: impl FnMut() -> bool) {
    let began = std::time::Instant::now();
    while !holds() {
        assert!(began.elapsed() < PATIENCE);
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub struct Picture {
    pub width: usize,
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    pub fn read(path: &Path) -> Self {
        let mut reader = png::Decoder::new(std::io::Cursor::new(std::fs::read(path).unwrap())).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut bytes).unwrap().width as usize;
        Self { width, pixels: bytes.as_chunks().0.to_vec() }
    }

    pub fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    pub fn at(&self, x: usize, y: usize) -> [i32; 3] {
        self.pixels[y * self.width + x].map(i32::from)
    }
}

/// The value of one of the scenario's measures.
#[track_caller]
pub fn measure(simulation: &mut Simulation, name: &str) -> f64 {
    simulation.summary().unwrap().measures[name].unwrap()
}

pub fn has_sound_formulas(summary: &madding::Summary) -> bool {
    summary.findings.iter().all(|finding| finding.kind != "bad_formula")
}

/// How often an action was chosen, completed and given up.
#[track_caller]
pub fn counts(simulation: &mut Simulation, action: &str) -> [u64; 3] {
    let counts = simulation.summary().unwrap().actions[action];
    [counts.chosen, counts.completed, counts.failed]
}

/// Of the first agent.
pub fn episode(simulation: &Simulation) -> &'static str {
    let number = madding::unstable::testing::activity(
        simulation,
        &simulation.agents().unwrap().iter().next().unwrap(),
        "episode",
    );
    ["neutral", "joy", "sadness", "fear", "anger", "disgust"][number as usize]
}

/// Every object and list within a value, with its JSON pointer.
pub fn containers<'a>(value: &'a Value, pointer: &str) -> Vec<(String, &'a Value)> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(entries) => entries.iter().map(|(key, child)| (key.clone(), child)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(n, item)| (n.to_string(), item)).collect(),
        _ => return Vec::new(),
    };
    let within = children.into_iter().flat_map(|(key, child)| containers(child, &format!("{pointer}/{key}")));
    [(pointer.to_owned(), value)].into_iter().chain(within).collect()
}

pub fn points(simulation: &Simulation) -> Vec<[f64; 3]> {
    let agents = simulation.agents().unwrap();
    agents.iter().map(|agent| [agent.position()[0], agent.position()[1], agent.z()]).collect()
}

#[track_caller]
pub fn assert_healthy(simulation: &mut Simulation) {
    let health = simulation.summary().unwrap().health;
    assert_eq!([health.non_finite, health.in_walls, health.stuck, health.unreachable], [0; 4], "{health:?}");
}
