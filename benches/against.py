"""Compares two builds of the command: `python benches/against.py OLD NEW [PART ...]`, on Linux.

The parts are `town`, `flow`, `frame`, `start`, `prepare` and `growth`; by default all.
Each round of `growth` prepares ten million agents, which takes 2 minutes and over 4 GiB.
docs/performance.md has the method.
"""

import contextlib
import json
import os
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

AGENTS = 50_000
# In simulated seconds. The streams of `flow` have formed lanes by 12 s, and its first agent leaves after 22 s.
SPANS = {"town": (30, 60), "flow": (12, 22)}
PARTS = [*SPANS, "frame", "start", "prepare", "growth"]
# In seconds.
TURN = 0.6
ROUNDS = os.environ.get("ROUNDS", "3")


def check_ended(command: object, code: int, allowed: tuple[int, ...] = (0,)) -> None:
    if code not in allowed:
        sys.exit(f"{command!r} failed with exit code {code}")


def cpu_seconds_of(child: subprocess.Popen[bytes]) -> float:
    """Waits for it to end."""
    _, status, usage = os.wait4(child.pid, 0)
    check_ended(child.args, os.waitstatus_to_exitcode(status))
    return usage.ru_utime + usage.ru_stime


def cpu_seconds_together(commands: list[list[str]]) -> list[float]:
    """They share one core, so the scheduler interleaves them, and a slow moment of the machine falls on all."""
    pinned = ["taskset", "--cpu-list", str(max(os.sched_getaffinity(0)))]
    environment = os.environ | {"LP_NUM_THREADS": "1"}
    children = [subprocess.Popen([*pinned, *each], env=environment, stdout=subprocess.DEVNULL) for each in commands]
    return [cpu_seconds_of(child) for child in children]


def report(what: str, unit: str, measure: Callable[[], list[float]], ratio: str = "new over old") -> None:
    rounds = [measure() for _ in range(int(ROUNDS))]
    old, new = (statistics.median(times) for times in zip(*rounds, strict=True))
    ratios = sorted(new / old for old, new in rounds)
    spread = f"{statistics.median(ratios):.2f} (range {ratios[0]:.2f} to {ratios[-1]:.2f})"
    print(f"{what}: {old:.1f} and {new:.1f} {unit}; {ratio} {spread}", flush=True)


def printed_in_turns(commands: list[list[str]]) -> list[str]:
    """Each has all cores for a turn while the others are stopped, so a slow spell of the machine falls on all."""
    children = [subprocess.Popen(each, stdout=subprocess.PIPE, text=True) for each in commands]
    try:
        while running := [child for child in children if child.poll() is None]:
            for child in running:
                for other in running:
                    other.send_signal(signal.SIGCONT if other is child else signal.SIGSTOP)
                with contextlib.suppress(subprocess.TimeoutExpired):
                    child.wait(TURN)
    finally:
        for child in children:
            child.kill()
    for child in children:
        # 1 is for a scenario's own expectations, which are about a run of its own length.
        check_ended(child.args, child.returncode, allowed=(0, 1))
    return [child.communicate()[0] for child in children]


def median_tick_ms(printed: str) -> float:
    found = re.search(r"([0-9.]+) ms a tick", printed)
    return float(found[1]) if found else sys.exit(f"a run failed:\n{printed}")


def ticks(builds: list[str], scenario: str) -> None:
    """Both go on from the old build's snapshot. The median leaves out the few ticks in which a run was stopped,
    and with them those that take a sample."""
    first, last = SPANS[scenario]
    with tempfile.TemporaryDirectory() as folder:
        saved = f"{folder}/mixed.madding"
        printed_in_turns([[builds[0], "run", scenario, f"--agents={AGENTS}", f"--seconds={first}", "--save", saved]])

        def tick_ms(until: float) -> list[float]:
            commands = [[build, "run", "--resume", saved, f"--seconds={until}"] for build in builds]
            return [median_tick_ms(printed) for printed in printed_in_turns(commands)]

        # Fills the driver's cache.
        tick_ms(first + 1)
        report(f"a tick of {scenario}", "ms", lambda: tick_ms(last))


def frame_ms(builds: list[str]) -> list[float]:
    """The median leaves out the few frames in which a run was stopped."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{n}.json") for n in range(len(builds))]
        options = ["bench", "render", f"--agents={AGENTS}", "--seconds=5", "--json"]
        printed_in_turns([[build, *options, str(file)] for build, file in zip(builds, files, strict=True)])
        return [float(json.loads(file.read_bytes())["cases"][0]["tick_ms"]["median"]) for file in files]


def cold_start(build: str) -> float:
    with tempfile.TemporaryDirectory() as cache:
        began = time.perf_counter()
        command = [build, "run", "town", "--seconds=0.1"]
        subprocess.run(
            command, env=os.environ | {"MESA_SHADER_CACHE_DIR": cache}, stdout=subprocess.DEVNULL, check=True
        )
        return time.perf_counter() - began


def prepare(builds: list[str], agents: int) -> None:
    commands = [[build, "check", "town", f"--agents={agents}"] for build in builds]
    report(f"preparing a town of {agents:,}", "CPU s", lambda: cpu_seconds_together(commands))


def growth(build: str, agents: int) -> None:
    """The large town is prepared in turns with small ones, so that a slow spell falls on both sizes."""

    def start(size: int) -> subprocess.Popen[bytes]:
        return subprocess.Popen([build, "check", "town", f"--agents={size}"], stdout=subprocess.DEVNULL)

    def measure() -> list[float]:
        large, small = start(10 * agents), []
        try:
            while not os.waitid(os.P_PID, large.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                os.kill(large.pid, signal.SIGSTOP)
                began = time.monotonic()
                small.append(cpu_seconds_of(start(agents)))
                os.kill(large.pid, signal.SIGCONT)
                time.sleep(time.monotonic() - began)
            seconds = cpu_seconds_of(large)
            return [statistics.mean(small), seconds]
        finally:
            large.kill()

    report(f"the new build preparing towns of {agents:,} and {10 * agents:,}", "CPU s", measure, "large over small")


def main() -> None:
    builds, parts = [os.path.abspath(build) for build in sys.argv[1:3]], sys.argv[3:] or PARTS
    if len(builds) < 2:
        sys.exit(__doc__)
    if missing := [build for build in builds if not os.path.isfile(build)]:
        sys.exit(f"there is no file {missing[0]}")
    if unknown := [part for part in parts if part not in PARTS]:
        sys.exit(f"there is no part `{unknown[0]}`; there are {', '.join(PARTS)}")
    if not ROUNDS.isdecimal() or int(ROUNDS) == 0:
        sys.exit(f"ROUNDS must be a whole number above 0, and is `{ROUNDS}`")
    for part in parts:
        if part == "start":
            report("a start with an empty driver cache", "s", lambda: [cold_start(build) for build in builds])
        elif part == "frame":
            report("a frame of town", "ms", lambda: frame_ms(builds))
        elif part == "prepare":
            prepare(builds, 100_000)
            prepare(builds, 1_000_000)
        elif part == "growth":
            growth(builds[1], 100_000)
            growth(builds[1], 1_000_000)
        else:
            ticks(builds, part)


if __name__ == "__main__":
    main()
