"""A simulation on a thread of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from . import _native
from ._arguments import Columns, whole
from ._errors import InputError
from ._records import Events
from ._simulation import Simulation

_T = TypeVar("_T")


@dataclass(frozen=True)
class Frame:
    """The crowd after some ticks: its columns, and what has happened since the frame before."""

    ticks: int
    seconds: float
    columns: Columns
    events: Events


class Crowd:
    """A simulation that starts and runs on a thread of its own, so that a game's loop never waits for it.

    Calls are carried out in the order that they are made in, and each gives a `concurrent.futures.Future`. If the start
    fails, every future has that error. Leaving a `with` block waits for the calls that have been made.

    Args:
        columns: The columns that each frame has, as `Simulation.read` takes them.
        start: Makes the simulation, as in `lambda: madding.Simulation("town")`.
    """

    def __init__(self, columns: str | Iterable[str], start: Callable[[], Simulation]) -> None:
        if not callable(start):
            raise InputError("`start` is a function\nhelp: write `lambda: madding.Simulation(...)`")
        self._columns = [columns] if isinstance(columns, str) else list(columns)
        self._progress = _native.Progress()
        self._thread = ThreadPoolExecutor(1, "madding", initializer=self._progress.follow_this_thread)
        self._started = self._thread.submit(start)

    @property
    def progress(self) -> tuple[float, str]:
        """Roughly how much of the start is done, and what it is busy with. The share is 1 once it has started.

        If the start has failed, this raises its error.
        """
        if not self._started.done():
            return self._progress.report()
        self._started.result()
        return 1.0, ""

    def call(self, call: Callable[[Simulation], _T]) -> Future[_T]:
        """Has the crowd's thread call `call`, which can do anything with the simulation."""
        return self._thread.submit(lambda: call(self._started.result()))

    def advance(self, ticks: int = 1) -> Future[Frame]:
        """Asks for so many more ticks, and then a frame."""
        whole("ticks", ticks)

        def advance(simulation: Simulation) -> Frame:
            simulation.step(ticks)
            return Frame(simulation.ticks, simulation.seconds, simulation.read(self._columns), simulation.events())

        return self.call(advance)

    def close(self) -> None:
        """Waits for the calls that have been made, and ends the thread."""
        self._thread.shutdown()

    def __enter__(self) -> Crowd:  # noqa: PYI034 (Python 3.10 has no `Self`)
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
