"""One run."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arguments import Columns, Path, Point, agent_numbers, numbers, point_list, settings, warn_of_notes, whole
from ._errors import InputError
from ._picture import Picture
from ._population import Population, Table


class Simulation:
    """A scenario running on a GPU.

    Where a method takes agents, they are one row number of `agents()`, several, or a mask over all rows. With one copy
    of the world, those numbers are the ids. A point is (x, y), or (x, y, z) to pick the nearest of several surfaces.

    Args:
        scenario: A built-in name, a path, or the text of a scenario.
        agents: Scales the groups, and the map with them, as `--agents` does.
        seed: The seed of all random numbers.
        set: Values for the scenario's dotted keys, as `--set` takes them.
        map: A map in place of the scenario's.
        population: For each group named, a table with a row for each agent. Its columns are the five traits, and
            whatever else the method `set` takes.
        adapter: Part of the name of the GPU to use.
    """

    def __init__(
        self,
        scenario: Path = "town",
        *,
        agents: int | None = None,
        seed: int | None = None,
        set: Mapping[str, object] | None = None,
        map: Path | None = None,
        population: Mapping[str, Table] | None = None,
        adapter: str | None = None,
    ) -> None:
        people = Population({} if population is None else population)
        scale = None if agents is None else whole("agents", agents)
        loaded = people.scenario(
            lambda changes, files: _native.Scenario(scenario, scale, map, settings(set, seed) + changes, files),
            is_scaled=scale is not None,
        )
        warn_of_notes(loaded)
        self._run = _native.Simulation(loaded, adapter)
        people.endow(self._run, loaded)

    @classmethod
    def load(
        cls,
        path: Path,
        *,
        seed: int | None = None,
        set: Mapping[str, object] | None = None,
        adapter: str | None = None,
    ) -> Simulation:
        """Goes on from a snapshot. With `seed` or `set` it is a fork, in which they hold from now on."""
        simulation = cls.__new__(cls)
        simulation._run = _native.Simulation.load(path, settings(set, seed), adapter)
        return simulation

    def save(self, path: Path) -> None:
        """Writes a snapshot, whole or not at all."""
        self._run.save(path)

    @cached_property
    def _scenario(self) -> _native.Scenario:
        return self._run.scenario()

    @property
    def ticks(self) -> int:
        """The ticks that have been run."""
        return self._run.clock()[0]

    @property
    def seconds(self) -> float:
        """The same, as simulated time."""
        return self._run.clock()[1]

    @property
    def groups(self) -> dict[str, range]:
        """The ids that each group starts with."""
        return {name: range(first, first + size) for name, first, size, _ in self._scenario.groups()}

    @property
    def actions(self) -> list[str]:
        """The names of the scenario's actions."""
        return self._scenario.actions()

    def step(self, ticks: int = 1) -> None:
        """Runs so many more ticks. After Ctrl-C it stands at a whole tick, and can go on."""
        self._run.step(whole("ticks", ticks))

    def run(self, seconds: float | None = None) -> None:
        """Runs so many more seconds, or else to the scenario's end."""
        self.step(max(0, self._scenario.ticks() - self.ticks) if seconds is None else self._scenario.ticks_in(seconds))

    @contextmanager
    def record(self, path: Path, frame_rate: float = 10) -> Iterator[None]:
        """Records what is run in a `with` block as a trajectory that PedPy reads. The file appears as the block ends."""
        self._run.begin_trajectory(path, frame_rate)
        try:
            yield
        finally:
            self._run.finish_trajectory()

    def inject(self, event: str, *, at: Point | None = None, radius: float | None = None) -> None:
        """Lets the event of this name happen now: where the scenario says, or within `radius` metres of `at`."""
        if (at is None) != (radius is None):
            raise InputError("give both `at` and `radius`, or neither")
        self._run.inject(event, None if at is None or radius is None else (at, radius))

    def steer(self, actor: str, to: Point) -> None:
        """Sends an actor to a point, by its action that has `go = "pointer"`."""
        self._run.steer(actor, to)

    def order(self, actor: str, action: str) -> None:
        """Tells an actor to take one of its actions."""
        self._run.order(actor, action)

    def add_agents(self, group: str, points: ArrayLike) -> list[int]:
        """Brings one of the group in at each point, and gives their ids: its `spare` ones, then any who have left."""
        return self._run.add_agents(group, point_list("points", points, "each agent", takes_z=True))

    def remove_agents(self, agents: ArrayLike) -> None:
        """Takes agents out of the world."""
        self._run.remove_agents(agent_numbers(agents, self._scenario.agents()))

    def add_obstacle(self, polygon: ArrayLike, z: float | None = None) -> int:
        """Puts up an obstacle with these (x, y) corners, and gives its id. It needs `world.editable = true`.

        In a world with heights, it stands on the surface that is nearest to `z`.
        """
        return self._run.add_obstacle(point_list("polygon", polygon, "each corner"), z)

    def remove_obstacle(self, id: int) -> None:
        """Takes down an obstacle that `add_obstacle` put up."""
        self._run.remove_obstacle(whole("id", id))

    def add_spot(self, place: str, point: ArrayLike) -> int:
        """Adds a spot at a point to a place that has `spare`, and gives its id within the place."""
        points = point_list("point", point, "the spot", takes_z=True)
        if len(points) != 1:
            raise InputError(f"`point` has {len(points)} points\nhelp: give an x and a y for the spot")
        return self._run.add_spot(place, points[0])

    def remove_spot(self, place: str, id: int) -> None:
        """Removes a spot from a place that has `spare`."""
        self._run.remove_spot(place, whole("id", id))

    def set(self, column: str, values: ArrayLike, agents: ArrayLike | None = None) -> None:
        """Sets a variable, a mood or the like of these agents, or of all: to one value, or to one each."""
        count = self._scenario.agents()
        ids = list(range(count)) if agents is None else agent_numbers(agents, count)
        given = numbers("values", values)
        if given.shape not in [(), (len(ids),)]:
            raise InputError(f"there are {len(ids)} agents, and `values` has the shape {given.shape}")
        self._run.set(column, ids, np.broadcast_to(given, len(ids)).tolist())

    def set_parameter(self, name: str, value: float) -> None:
        """Gives one of the scenario's `[parameters]` a new value."""
        self._run.set_parameter(name, value)

    def agents(self) -> Columns:
        """The columns of `agents.csv`, as `pandas.DataFrame` takes them. What is missing is NaN, or among names None."""
        columns: Columns = {}
        for name, dtype, data, names in self._run.agents():
            values = np.frombuffer(data, dtype)
            if names is not None:
                values = np.array([*names, None], dtype=object)[values]
            # A difference of unsigned counts would wrap round.
            columns[name] = values.astype(np.int64) if dtype == "uint32" else values
        return columns

    def read(self, columns: str | Iterable[str], agents: ArrayLike | None = None) -> Columns:
        """These columns alone, gathered on the GPU as `float32`: far less work than `agents()`.

        It also has `z`, `vx`, `vy`, `present`, and `face.jawOpen` and ARKit's other blendshapes. `group` and `action` are
        places in `groups` and `actions`.
        """
        names = [columns] if isinstance(columns, str) else list(columns)
        ids = None if agents is None else agent_numbers(agents, self._scenario.agents())
        rows = np.frombuffer(self._run.read(names, ids), np.float32).reshape(-1, len(names))
        return dict(zip(names, rows.T, strict=True))

    def summary(self) -> dict[str, Any]:
        """What `summary.json` has, with the findings and the state hash."""
        summary: dict[str, Any] = json.loads(self._run.summary())
        return summary

    def render(
        self,
        layer: str | None = None,
        *,
        color: str | None = None,
        center: tuple[float, float] | None = None,
        zoom: float = 1,
        floor: str | float | None = None,
        tilt: float = 0,
        turn: float | None = None,
        height: int = 700,
    ) -> Picture:
        """Draws it as it is now. The arguments are the options of `madding render`."""
        orbit = (None if floor is None else str(floor), tilt, turn)
        return Picture(self._run.png((layer, color), (center, zoom), orbit, whole("height", height)))

    def __repr__(self) -> str:
        return f"<madding.Simulation of {self._scenario.agents():,} agents at {self.seconds:g} s>"
