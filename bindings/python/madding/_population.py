"""Groups whose people are the rows of a table.

Traits go in with the scenario, since other things follow from them at the start. All else is set once it has begun.
"""

import io
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import POPULATION, numbers, setting
from ._errors import InputError

TRAITS = ("openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism")

_Pairs: TypeAlias = list[tuple[str, str]]
_Files: TypeAlias = list[tuple[str, bytes]]
_People: TypeAlias = dict[str, NDArray[np.float64]]


class Table(Protocol):
    """A pandas DataFrame, or a dict of columns."""

    def items(self) -> Iterable[tuple[Any, Any]]: ...


class Population:
    def __init__(self, tables: Mapping[str, Table]) -> None:
        if not isinstance(tables, Mapping):
            raise InputError('a population is a table for each group\nhelp: write population={"GROUP": table}')
        self._groups = {group: _people(group, table) for group, table in tables.items()}

    def scenario(self, load: Callable[[_Pairs, _Files], _native.Scenario], is_scaled: bool) -> _native.Scenario:
        """`load` takes more settings, and files. Where `agents` sets a group's size, its rows are repeated or cut."""
        plain = load([], [])
        counts = {name: regulars for name, _, _, regulars in plain.groups()}
        changes, files = [], []
        for group, people in self._groups.items():
            if group not in counts:
                raise InputError(f"unknown group `{group}`\nhelp: use one of: {', '.join(counts)}")
            rows = len(next(iter(people.values())))
            count = counts[group] if is_scaled else rows
            if count != counts[group]:
                changes.append((f"groups.{group}.count", str(count)))
            if TRAITS[0] in people and count > 0:
                path, text = POPULATION + group, io.StringIO()
                traits = np.column_stack([np.resize(people[name], count) for name in TRAITS])
                np.savetxt(text, traits, fmt="%.9g", delimiter=",", header=",".join(TRAITS), comments="")
                changes.append((f"groups.{group}.traits", setting({"file": path})))
                files.append((path, text.getvalue().encode()))
        return load(changes, files) if changes else plain

    def endow(self, simulation: _native.Simulation, scenario: _native.Scenario) -> None:
        groups = scenario.groups()
        copies = range(0, scenario.agents(), max(1, sum(size for _, _, size, _ in groups)))
        for group, first, _, regulars in groups:
            for name, values in self._groups.get(group, {}).items():
                if name not in TRAITS:
                    ids = np.add.outer(copies, np.arange(first, first + regulars)).ravel().tolist()
                    simulation.set(name, ids, np.resize(values, regulars).tolist() * len(copies))


def _people(group: str, table: Table) -> _People:
    def refuse(why: str) -> InputError:
        return InputError(f"the population of `{group}` {why}")

    if not hasattr(table, "items"):
        raise refuse("is no table\nhelp: use a DataFrame, or a dict of columns")
    people: _People = {}
    for name, column in table.items():
        if str(name) in people:
            raise refuse(f"has `{name}` twice")
        people[str(name)] = numbers(name, column)
    shapes = {values.shape for values in people.values()}
    if len(shapes) != 1 or any(len(shape) != 1 or shape == (0,) for shape in shapes):
        raise refuse("needs columns of one length, and at least one row")
    missing = [name for name in TRAITS if name not in people]
    if 0 < len(missing) < len(TRAITS):
        raise refuse(f"lacks {', '.join(missing)}\nhelp: give all five traits, or none")
    for name, values in people.items():
        fits = (values >= 0) & (values <= 1) if name in TRAITS else np.isfinite(values)
        if not fits.all():
            row, wanted = fits.argmin(), "from 0 to 1" if name in TRAITS else "a number"
            raise refuse(f"has {values[row]:g} under `{name}` in row {row}, which is not {wanted}")
    return people
