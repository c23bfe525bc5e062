"""One run."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arguments import (
    Columns,
    Path,
    Point,
    agent_numbers,
    numbers,
    one_point,
    point_list,
    settings,
    warn_of_notes,
    whole,
)
from ._errors import InputError
from ._picture import Picture
from ._population import Population, Table
from ._records import Alternative, Decision, Events, Speech, Spot


def _columns(raw: list[tuple[str, str, bytearray, list[str] | None]]) -> Columns:
    columns: Columns = {}
    for name, dtype, data, names in raw:
        values = np.frombuffer(data, dtype)
        if names is not None:
            values = np.array([*names, None], dtype=object)[values]
        # A difference of unsigned counts would wrap round.
        columns[name] = values.astype(np.int64) if dtype == "uint32" else values
    return columns


def _speech(raw: tuple[str, str, list[tuple[int, str]]] | None) -> Speech | None:
    return None if raw is None else Speech(raw[0], raw[1], dict(raw[2]))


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
        files: The contents of maps and tables, in place of the disk's, by their paths as the scenario writes them.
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
        files: Mapping[Path, bytes | str] | None = None,
        adapter: str | None = None,
    ) -> None:
        people = Population({} if population is None else population)
        scale = None if agents is None else whole("agents", agents)
        given = [(os.fsdecode(at), it.encode() if isinstance(it, str) else it) for at, it in (files or {}).items()]
        loaded = people.scenario(
            lambda changes, more: _native.Scenario(scenario, scale, map, settings(set, seed) + changes, given + more),
            is_scaled=scale is not None,
        )
        warn_of_notes(loaded)
        self._run = _native.Simulation(loaded, adapter)
        people.endow(self._run, loaded)

    @classmethod
    def load(
        cls,
        path: Path | bytes,
        *,
        seed: int | None = None,
        set: Mapping[str, object] | None = None,
        adapter: str | None = None,
    ) -> Simulation:
        """Goes on from a snapshot's file, or its bytes. With `seed` or `set` it is a fork, in which they hold from now on."""
        simulation = cls.__new__(cls)
        simulation._run = _native.Simulation.load(path, settings(set, seed), adapter)
        return simulation

    def save(self, path: Path) -> None:
        """Writes a snapshot, whole or not at all."""
        self._run.save(path)

    def snapshot(self) -> bytes:
        """The contents of the file that `save` writes."""
        return self._run.snapshot()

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

    @property
    def places(self) -> list[str]:
        """The names of the scenario's places."""
        return self._scenario.places()

    @property
    def columns(self) -> list[str]:
        """The names of the columns that `read` takes."""
        return self._scenario.columns()

    def _ids(self, agents: ArrayLike) -> list[int]:
        return agent_numbers(agents, self._scenario.agents())

    def _with_height(self, point: list[float]) -> list[float]:
        return point if len(point) == 3 else [*point, self._scenario.usual_height(*point)]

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

    def order_agents(self, agents: ArrayLike, action: str) -> None:
        """Tells any agents to take an action. The scenario needs `embedded = true`, or an actor."""
        self._run.order_agents(self._ids(agents), action)

    def steer_agents(self, agents: ArrayLike, to: Point) -> None:
        """Sends any agents to a point, by their action that has `go = "pointer"`."""
        self._run.steer_agents(self._ids(agents), self._with_height(one_point("to", to, "the point")))

    def take_over(self, agents: ArrayLike) -> None:
        """Takes agents' bodies over, where they stand. Their minds go on, and others avoid them."""
        self._run.take_over(self._ids(agents))

    def move_agents(self, agents: ArrayLike, points: ArrayLike) -> None:
        """Puts each agent at its point, or on the nearest free ground, and takes it over if it is not yet."""
        ids, places = self._ids(agents), point_list("points", points, "each agent", takes_z=True)
        if len(ids) != len(places):
            raise InputError(f"there are {len(ids)} agents, and {len(places)} points")
        self._run.move_agents([(agent, self._with_height(point)) for agent, point in zip(ids, places, strict=True)])

    def give_back(self, agents: ArrayLike) -> None:
        """Lets agents that were taken over walk by themselves again."""
        self._run.give_back(self._ids(agents))

    def talk(self, agent: int) -> Speech | None:
        """Begins the dialogue of an agent's group, and gives what the agent says, if anything."""
        return _speech(self._run.talk(whole("agent", agent)))

    def answer(self, agent: int, number: int) -> Speech | None:
        """Gives an agent one of the answers that are on offer, and gives its reply. None if that ends the dialogue."""
        return _speech(self._run.answer(whole("agent", agent), whole("number", number)))

    def add_agents(self, group: str, points: ArrayLike) -> list[int]:
        """Brings one of the group in at each point, and gives their ids: its `spare` ones, then any who have left."""
        return self._run.add_agents(group, point_list("points", points, "each agent", takes_z=True))

    def remove_agents(self, agents: ArrayLike) -> None:
        """Takes agents out of the world."""
        self._run.remove_agents(self._ids(agents))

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
        return self._run.add_spot(place, one_point("point", point, "the spot"))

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

    def set_world(self, name: str, value: float) -> None:
        """Sets one of the variables that `world` lists, in every copy. `NAME.open` and `NAME.built` take 1 or 0."""
        self._run.set_world(name, value)

    def set_spot(self, place: str, id: int, variable: str, value: float) -> None:
        """Sets a variable of one of a place's spots, in every copy."""
        self._run.set_spot(place, whole("id", id), variable, value)

    def world(self, copy: int = 0) -> dict[str, float]:
        """The variables of the world, under their names in formulas, such as `world.alarm` and `gate.open`."""
        return dict(self._run.world(whole("copy", copy)))

    def spots(self, place: str, copy: int = 0) -> list[Spot]:
        """The spots that a place has now, with their variables and queues."""
        spots = self._run.spots(place, whole("copy", copy))
        return [Spot(id, (x, y, z), dict(values), users, queue) for id, (x, y, z), values, users, queue in spots]

    def agents_near(self, point: Point, radius: float) -> list[int]:
        """The agents within `radius` metres of a point, the nearest first. It ignores walls, but not floors."""
        return self._run.agents_near(self._with_height(one_point("point", point, "the point")), radius)

    def last_decision(self, agent: int) -> Decision | None:
        """An agent's last decision.

        Decisions are recorded only for the eight agents that were last asked about. So the first call for an agent
        starts the recording, and this gives None until the agent has next decided.
        """
        raw = self._run.last_decision(whole("agent", agent))
        return None if raw is None else Decision(raw[0], [Alternative(*it) for it in raw[1]])

    def events(self) -> Events:
        """What has happened since the last call, as `pandas.DataFrame` takes it. A missing id is -1.

        Up to the scenario's `event_capacity` events are kept between two calls. If there were more, it warns, and the
        result's `lost` counts them.
        """
        columns, lost = self._run.events()
        if lost:
            warnings.warn(f"{lost:,} events were lost; take them more often, or raise `event_capacity`", stacklevel=2)
        return Events(_columns(columns), lost)

    def agents(self) -> Columns:
        """The columns of `agents.csv`, as `pandas.DataFrame` takes them. What is missing is NaN, or among names None."""
        return _columns(self._run.agents())

    def read(self, columns: str | Iterable[str], agents: ArrayLike | None = None) -> Columns:
        """These columns alone, gathered on the GPU as `float32`: far less work than `agents()`.

        `columns` lists them all. `group`, `action`, `target_place`, `state` and `gesture` are indices into `groups`,
        `actions`, `places`, `madding.STATES` and `madding.GESTURES`.
        """
        names = [columns] if isinstance(columns, str) else list(columns)
        ids = None if agents is None else self._ids(agents)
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
