"""What a simulation tells a game."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from ._arguments import Columns


class Events(dict[str, NDArray[Any]]):
    """A column for each of `time`, `copy`, `agent`, `kind`, `name`, `other`, `place`, `spot`, `strength` and `words`.

    Attributes:
        lost: How many more events there were, after these, for which there was no room.
    """

    def __init__(self, columns: Columns, lost: int) -> None:
        super().__init__(columns)
        self.lost = lost


@dataclass(frozen=True)
class Spot:
    """One spot of a place. `users` are the agents that it is serving, and `queue` starts with the next to be served."""

    id: int
    position: tuple[float, float, float]
    variables: dict[str, float]
    users: list[int]
    queue: list[int]


@dataclass(frozen=True)
class Speech:
    """What an agent says at a node of its dialogue, and the answers that are on offer, by their numbers."""

    node: str
    words: str
    answers: dict[int, str]


@dataclass(frozen=True)
class Alternative:
    """An action with one target, as an agent weighed it. One that was ruled out has no `score`."""

    action: str
    target: str | None
    score: float | None
    is_chosen: bool
    why_not: str | None


@dataclass(frozen=True)
class Decision:
    """The alternatives that an agent weighed at one time."""

    time: float
    alternatives: list[Alternative]
