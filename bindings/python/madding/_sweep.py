"""A grid of settings by seeds."""

from __future__ import annotations

import itertools
import json
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import numpy as np

from . import _native
from ._arguments import Columns, Path, setting, settings, warn_of_notes, whole
from ._errors import InputError

if TYPE_CHECKING:
    from distributed import Client


def sweep(
    scenario: Path = "town",
    vary: Mapping[str, Iterable[object]] | None = None,
    seeds: int = 10,
    *,
    agents: int | None = None,
    seed: int | None = None,
    set: Mapping[str, object] | None = None,
    map: Path | None = None,
    out: Path | None = None,
    client: Client | None = None,
    adapter: str | None = None,
) -> Columns:
    """Runs every combination of the values with each seed, as `madding sweep` does.

    The arguments that are not listed here are those of `Simulation`.

    Args:
        vary: The values of each key: any that `set` takes, or `agents` or `map`.
        seeds: How many, counting up from `seed` or the scenario's.
        out: A folder for the tables, the page and the journal. Runs that it has already are not made again.
        client: A Dask cluster to run on, whose workers need madding but none of the scenario's files.

    Returns:
        The columns of `runs.csv`, as `pandas.DataFrame` takes them. A run that failed has its `status` and `message`.
    """
    axes = {key: _values(key, values) for key, values in (vary or {}).items()}
    loaded = _native.Scenario(
        scenario, None if agents is None else whole("agents", agents), map, settings(set, seed), []
    )
    warn_of_notes(loaded)
    written = [(key, [setting(value) for value in values]) for key, values in axes.items()]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        grid = _native.Sweep(loaded, written, whole("seeds", seeds, 1), scratch if out is None else out)
        try:
            if client is None:
                for number in range(grid.jobs()):
                    grid.record(number, _native.run_job(grid.job(number), adapter))
            else:
                from ._cluster import run_jobs  # Only this needs Dask.

                run_jobs(grid, client, adapter)
        finally:
            if out is not None:
                grid.write(out)
        runs = _runs(grid, axes)
        del grid  # It holds the journal open.
    failed = runs["message"][runs["status"] == "failed"]
    if failed.size:
        warnings.warn(f"{failed.size} of {runs['seed'].size} runs failed; the first: {failed[0]}", stacklevel=2)
    return runs


def _values(key: str, values: Iterable[object]) -> list[object]:
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise InputError(f"cannot vary `{key}`: its values are not a list")
    return list(values)


def _runs(grid: _native.Sweep, axes: dict[str, list[object]]) -> Columns:
    figures, runs = json.loads(grid.results())
    combinations = list(itertools.product(*axes.values()))
    columns: Columns = {}
    for n, (key, values) in enumerate(axes.items()):
        taken = [combinations[run["setting"]][n] for run in runs]
        is_numeric = all(isinstance(value, int | float | np.number) for value in values)
        columns[key] = np.array(taken) if is_numeric else np.fromiter(taken, object)
    columns["seed"] = np.array([run["seed"] for run in runs], np.uint64)
    for name in ["status", "message"]:
        columns[name] = np.array([run[name] for run in runs], object)
    return columns | dict(zip(figures, np.array([run["figures"] for run in runs], np.float64).T, strict=True))
