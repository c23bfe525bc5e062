"""Turns what a user passes into what the native module takes."""

import json
import operator
import os
import warnings
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import InputError

Path: TypeAlias = str | os.PathLike[str]
Point: TypeAlias = tuple[float, float] | tuple[float, float, float]
Columns: TypeAlias = dict[str, NDArray[Any]]

_WORD = 2**32
# How the name of a table starts, if it was made from a `population`.
POPULATION = "population of "


def whole(name: str, value: int, least: int = 0) -> int:
    if not least <= operator.index(value) < _WORD:
        raise InputError(f"`{name}` is from {least} to {_WORD - 1}, not {value}")
    return operator.index(value)


def numbers(name: str, values: ArrayLike) -> NDArray[np.float64]:
    try:
        return np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"`{name}` is not all numbers: {error}") from None


def point_list(name: str, values: ArrayLike, each: str, *, takes_z: bool = False) -> list[list[float]]:
    """`each` is what one point stands for, for the error."""
    given = numbers(name, values)
    axes = 3 if takes_z and given.shape[-1:] == (3,) else 2
    if given.size and (given.ndim > 2 or given.shape[-1:] != (axes,)):
        raise InputError(f"`{name}` has the shape {given.shape}\nhelp: give an x and a y for {each}")
    points: list[list[float]] = given.reshape(-1, axes).tolist()
    return points


def one_point(name: str, value: ArrayLike, of: str) -> list[float]:
    points = point_list(name, value, of, takes_z=True)
    if len(points) != 1:
        raise InputError(f"`{name}` has {len(points)} points\nhelp: give an x and a y for {of}")
    return points[0]


def agent_numbers(agents: ArrayLike, count: int) -> list[int]:
    """Takes one agent, several, or a mask over all `count` of them."""
    given = np.asarray(agents)
    if given.dtype == bool:
        if given.shape != (count,):
            raise InputError(f"a mask has a value for each of the {count} agents, not {given.size}")
        given = np.flatnonzero(given)
    if given.size and given.dtype.kind not in "iu":
        raise InputError(f"agents are given as integers or as a mask of bools, not as {given.dtype}")
    ids = given.ravel()
    unknown = ids[(ids < 0) | (ids >= count)]
    if unknown.size:
        raise InputError(f"there is no agent {unknown[0]}\nhelp: there are {count}, numbered from 0")
    found: list[int] = ids.tolist()
    return found


def setting(value: object) -> str:
    """As it is written after `--set KEY=`, where text needs no quotes."""
    return os.fsdecode(value) if isinstance(value, str | os.PathLike) else _toml(value)


def _toml(value: object) -> str:
    match value:
        case np.generic() | np.ndarray():
            return _toml(value.tolist())
        case os.PathLike():
            return _toml(os.fsdecode(value))
        case bool() | str():
            return json.dumps(value, ensure_ascii=False)
        case int() | float():
            return repr(value)
        case Mapping():
            return "{ " + ", ".join(f"{_toml(str(key))} = {_toml(item)}" for key, item in value.items()) + " }"
        case list() | tuple() | range():
            return "[" + ", ".join(_toml(item) for item in value) + "]"
    raise InputError(f"a scenario cannot hold {value!r}\nhelp: use a number, a bool, text, a list or a dict")


def settings(changes: Mapping[str, object] | None, seed: int | None) -> list[tuple[str, str]]:
    merged = {**(changes or {}), **({} if seed is None else {"seed": seed})}
    return [(key, setting(value)) for key, value in merged.items()]


def warn_of_notes(scenario: _native.Scenario) -> None:
    for note in scenario.notes():
        # A population's table has exactly the traits' names, so there is nothing to say of its columns.
        if POPULATION not in note:
            warnings.warn(note, stacklevel=3)
