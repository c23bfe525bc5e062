//! The second peer: JuPedSim, from PyPI, in a process and a virtual environment of its own.

use std::{
    io::{self, BufRead, BufReader, Write},
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
};

use madding::{Simulation, unstable::testing};
use serde_json::json;

const PACKAGE: &str = "jupedsim==1.4.2";

pub struct JuPedSim {
    process: Child,
    answers: BufReader<ChildStdout>,
    /// In seconds.
    step: f64,
    /// Over the last iterations, in metres a second; and how many agents were left after them.
    pub speed: f64,
    pub agents: f64,
}

fn succeed(command: &mut Command) -> io::Result<()> {
    let status = command.status()?;
    if status.success() { Ok(()) } else { Err(io::Error::other(format!("{command:?} gave {status}"))) }
}

impl JuPedSim {
    /// Takes the positions, directions and speeds of `flow`'s agents.
    pub fn from_flow(flow: &Simulation, step: f64) -> io::Result<Self> {
        let environment = Path::new(env!("CARGO_TARGET_TMPDIR")).join("peers");
        let python = environment.join(if cfg!(windows) { "Scripts/python" } else { "bin/python" });
        succeed(Command::new(if cfg!(windows) { "python" } else { "python3" }).args(["-m", "venv"]).arg(&environment))?;
        succeed(Command::new(&python).args([
            "-m",
            "pip",
            "install",
            "--quiet",
            "--disable-pip-version-check",
            PACKAGE,
        ]))?;

        let walker = |agent: madding::Agent| {
            let ([x, y], speed) = (agent.position(), testing::activity(flow, &agent, "free_speed"));
            [x, y, if agent.group() == "eastbound" { speed } else { -speed }]
        };
        let walkers = Vec::from_iter(flow.agents().map_err(io::Error::other)?.iter().map(walker));
        let size = [0, 1].map(|axis| walkers.iter().map(|walker| walker[axis]).fold(0.0, f64::max));
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/speed/jupedsim_peer.py");
        let mut process = Command::new(python).arg(script).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(process.stdout.take().expect("it is piped"));
        let mut peer = Self { process, answers, step, speed: 0.0, agents: 0.0 };
        peer.say(json!({ "size": size, "step": step, "walkers": walkers })).map(|()| peer)
    }

    fn say(&mut self, line: serde_json::Value) -> io::Result<()> {
        self.process.stdin.as_mut().expect("it is piped").write_all(format!("{line}\n").as_bytes())
    }

    /// Gives the CPU and wall seconds that they took.
    pub fn iterate(&mut self, iterations: u32) -> io::Result<[f64; 2]> {
        self.say(iterations.into())?;
        let mut line = String::new();
        self.answers.read_line(&mut line)?;
        let [cpu, wall, moved, agents]: [f64; 4] = serde_json::from_str(&line)?;
        (self.speed, self.agents) = (moved / (self.step * f64::from(iterations)), agents);
        Ok([cpu, wall])
    }
}

impl Drop for JuPedSim {
    /// Waiting closes its input, at which it ends.
    fn drop(&mut self) {
        let _ = self.process.wait();
    }
}
