"""What stepping from Python costs, over the command line. Both must be installed, as release builds:

cargo install --path . && pip install . && python benches/from_python.py
"""

import os
import statistics
import subprocess
import sys
import time

AGENTS, TICKS, ROUNDS = 50_000, 400, 5
SCRIPT = f"import madding\ntown = madding.Simulation('town', agents={AGENTS})\n{{}}\ntown.summary()"
CASES = {
    "the command": ["madding", "run", "town", f"--agents={AGENTS}", f"--seconds={TICKS / 10}"],
    f"step({TICKS})": [sys.executable, "-c", SCRIPT.format(f"town.step({TICKS})")],
    f"{TICKS} x step()": [sys.executable, "-c", SCRIPT.format(f"for _ in range({TICKS}): town.step()")],
}


def cost(command: list[str]) -> tuple[float, float]:
    """The wall and the CPU seconds of the whole process."""

    def clocks() -> tuple[float, float]:
        return time.perf_counter(), os.times().children_user + os.times().children_system

    wall, cpu = clocks()
    subprocess.run(command, check=True, capture_output=True)
    return clocks()[0] - wall, clocks()[1] - cpu


def main() -> None:
    # The cases take turns, and the first round only fills the driver's cache of shaders.
    rounds = [[cost(command) for command in CASES.values()] for _ in range(1 + ROUNDS)][1:]
    for case, name in enumerate(CASES):
        line = f"{name:14} {statistics.median(costs[case][0] for costs in rounds):5.1f} s"
        for clock, label in enumerate(["wall", "CPU"]):
            ratios = [costs[case][clock] / costs[0][clock] for costs in rounds]
            line += f"   {label} {statistics.median(ratios):.3f}x ({min(ratios):.2f} to {max(ratios):.2f})"
        print(line)


if __name__ == "__main__":
    main()
