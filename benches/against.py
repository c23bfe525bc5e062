"""Compares two builds of the command: `python benches/against.py OLD NEW [PART ...]`, on Linux.

The parts are `town`, `flow`, `start` and `prepare`; by default all. docs/performance.md has the method.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

AGENTS = 50_000
# In simulated seconds. The streams of `flow` have formed lanes by 12 s, and its first agent leaves after 22 s.
SPANS = {"town": (30, 50), "flow": (12, 22)}
ROUNDS = int(os.environ.get("ROUNDS", "3"))


def cpu_seconds_together(commands: list[list[str]]) -> list[float]:
    """They share one core, so the scheduler interleaves them, and a slow moment of the machine falls on all."""
    pinned = ["taskset", "--cpu-list", str(max(os.sched_getaffinity(0)))]
    environment = os.environ | {"LP_NUM_THREADS": "1"}
    children = [subprocess.Popen([*pinned, *each], env=environment, stdout=subprocess.DEVNULL) for each in commands]
    seconds = []
    for child in children:
        _, status, usage = os.wait4(child.pid, 0)
        # 1 is for a scenario's own expectations, which are about a run of its own length.
        if os.waitstatus_to_exitcode(status) not in (0, 1):
            sys.exit(f"{child.args!r} failed")
        seconds.append(usage.ru_utime + usage.ru_stime)
    return seconds


def report(what: str, unit: str, measure: Callable[[], list[float]]) -> None:
    rounds = [measure() for _ in range(ROUNDS)]
    old, new = (statistics.median(times) for times in zip(*rounds, strict=True))
    ratios = sorted(new / old for old, new in rounds)
    spread = f"{statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})"
    print(f"{what}: {old:.1f} and {new:.1f} {unit}; new over old {spread}", flush=True)


def ticks(builds: list[str], scenario: str) -> None:
    """Both go on from the old build's snapshot. A run of one tick gives the cost of starting, which is taken off."""
    first, last = SPANS[scenario]
    with tempfile.TemporaryDirectory() as folder:
        saved = f"{folder}/mixed.madding"
        cpu_seconds_together(
            [[builds[0], "run", scenario, f"--agents={AGENTS}", f"--seconds={first}", "--save", saved]]
        )

        def until(seconds: float) -> list[float]:
            return cpu_seconds_together([[build, "run", "--resume", saved, f"--seconds={seconds}"] for build in builds])

        def tick_ms() -> list[float]:
            count = 10 * (last - first) - 1
            return [1000 * (long - short) / count for long, short in zip(until(last), until(first + 0.1), strict=True)]

        until(first + 0.1)
        report(f"a tick of {scenario}", "CPU ms", tick_ms)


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


def main() -> None:
    builds, parts = sys.argv[1:3], sys.argv[3:] or ["town", "flow", "start", "prepare"]
    if len(builds) < 2 or not set(parts) <= {*SPANS, "start", "prepare"}:
        sys.exit(__doc__)
    for part in parts:
        if part == "start":
            report("a start with an empty driver cache", "s", lambda: [cold_start(build) for build in builds])
        elif part == "prepare":
            prepare(builds, 100_000)
            prepare(builds, 1_000_000)
        else:
            ticks(builds, part)


if __name__ == "__main__":
    main()
