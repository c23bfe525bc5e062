"""JuPedSim's collision-free speed model on the crowd of `flow`. `jupedsim.rs` drives it.

The first line of standard input is the crowd, as JSON. Each later one is a number of iterations to run, and is
answered with their CPU and wall seconds, the metres that some agents moved in them on average, and the agents left.
"""

import contextlib
import json
import math
import sys
import time

import jupedsim as jps

# Ours is 0.2, but our agents may start touching, which JuPedSim refuses.
RADIUS = 0.19
# In metres: the depth of each exit, and the floor that is added all round so that nobody starts against a wall.
MARGIN = 1.0

Point = tuple[float, float]


def rectangle(x0: float, y0: float, x1: float, y1: float) -> list[Point]:
    return [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]


def begin(size: Point, step: float, walkers: list[list[float]]) -> jps.Simulation:
    """Each walker is x, y and a speed, which is negative for one that goes west."""
    width, height = size
    floor = rectangle(-MARGIN, -MARGIN, width + MARGIN, height + MARGIN)
    simulation = jps.Simulation(model=jps.CollisionFreeSpeedModel(), geometry=floor, dt=step)
    # An exit draws everyone to its middle, so each lane of the floor has its own.
    routes = {}
    for lane in range(int(height) + 1):
        for is_east, x in [(False, -MARGIN), (True, width)]:
            stage = simulation.add_exit_stage(rectangle(x, lane, x + MARGIN, lane + 1))
            routes[lane, is_east] = (simulation.add_journey(jps.JourneyDescription([stage])), stage)
    for x, y, speed in walkers:
        journey, stage = routes[int(y), speed > 0]
        parameters = jps.CollisionFreeSpeedModelAgentParameters(
            position=(x, y), journey_id=journey, stage_id=stage, desired_speed=abs(speed), radius=RADIUS
        )
        # It also refuses the few who start on top of another. The agents that it has are printed with its time.
        with contextlib.suppress(RuntimeError):
            simulation.add_agent(parameters)
    return simulation


def main() -> None:
    crowd = json.loads(input())
    simulation = begin(crowd["size"], crowd["step"], crowd["walkers"])
    watched = [agent.id for agent in simulation.agents()][::100]
    for line in sys.stdin:
        before = [simulation.agent(agent).position for agent in watched]
        cpu, wall = time.process_time(), time.perf_counter()
        simulation.iterate(int(line))
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
        moves = [math.dist(start, simulation.agent(agent).position) for agent, start in zip(watched, before)]
        print(json.dumps([cpu, wall, sum(moves) / len(moves), simulation.agent_count()]), flush=True)


if __name__ == "__main__":
    main()
