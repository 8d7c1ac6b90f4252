"""How many threads, megabytes and minutes a job asks for. All grow with its data set's size."""

import math
import os
import re
from collections.abc import Callable
from functools import cache
from typing import Any

from fuzzylib.settings.config import Setup
from fuzzylib.settings.recipe import Recipe
from fuzzylib.workflow.loading import Project

MAX_THREADS = 16
_MEGABYTES_PER_THREAD = 400
_BYTES_PER_VALUE = 8
"""Of text that cannot be looked at quickly."""
_BETWEEN_CELLS = rb"[,;|\s]+"
_PACKED = (
    ".gz",
    ".bz2",
    ".xz",
    ".zip",
    ".zst",
    ".parquet",
    ".pq",
    ".xlsx",
    ".xlsm",
    ".xlsb",
    ".ods",
)


class Needs:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._sizes = {name: _megabytes(setups[0]) for name, setups in project.setups.items()}
        self._values = cache(lambda name: _values(project.setups[name][0]) if name else 0)

    def threads(self, *, large_result: bool = False, timed: bool = False) -> Callable[[Any], int]:
        """Small jobs are mostly start-up, and do better side by side than on many threads.

        Even a small file can give a `large_result`, for which a job takes a quarter of the cores.
        Under `timing`, a `timed` job takes every core, so that it runs alone.
        """
        least = min(math.ceil((os.cpu_count() or 1) / 4), 4) if large_result else 1
        least = MAX_THREADS if timed and self._project.config.timing else least
        return lambda wildcards: max(
            least, min(math.ceil(self._size(wildcards) / _MEGABYTES_PER_THREAD), MAX_THREADS)
        )

    def memory(self, per_value: int, base: int = 1000) -> Callable[..., int]:
        """So many bytes for each of the data set's values, beside `base` megabytes."""

        def estimate(wildcards: Any, attempt: int) -> int:
            values = self._values(wildcards.get("dataset"))
            return attempt * round(base + per_value * values / 1e6)

        return estimate

    def minutes(self, work: Callable[[Any], list[Setup]] = lambda _: []) -> Callable[..., int]:
        """`work` gives the setups whose terms the job learns."""

        def estimate(wildcards: Any, attempt: int) -> int:
            passes = 1 + sum(map(_passes, work(wildcards)))
            return attempt * math.ceil(10 + passes * (1 + self._size(wildcards)) / 100)

        return estimate

    def _size(self, wildcards: Any) -> float:
        return self._sizes.get(wildcards.get("dataset"), 0)


def _megabytes(setup: Setup) -> float:
    """A guess at the size of a data set as text."""
    path, simulation = setup.source.path, setup.source.simulate
    if path is None:
        return simulation.transactions * simulation.basket_size * 20e-6 if simulation else 0
    files = [file for file in (path, *path.rglob("*")) if file.is_file()]
    return sum(f.stat().st_size * (6 if f.suffix.lower() in _PACKED else 1) for f in files) / 1e6


def _values(setup: Setup) -> float:
    """A guess at the number of lines of a file of baskets, or else of its cells."""
    source, size = setup.source, _megabytes(setup) * 1e6
    if source.path is None or not source.path.is_file() or source.path.suffix.lower() in _PACKED:
        return size / _BYTES_PER_VALUE
    with source.path.open("rb") as file:
        head = file.read(1 << 16)
    header = re.split(_BETWEEN_CELLS, head.partition(b"\n")[0].lower().replace(b'"', b""))
    is_long = source.layout == "baskets" or (
        not source.layout and (source.item or b"item" in header)
    )
    return size * len(re.findall(b"\n" if is_long else _BETWEEN_CELLS, head)) / max(len(head), 1)


def _passes(setup: Setup) -> float:
    settings = setup.settings
    return 1 + Recipe.of(settings).is_slow * settings.population * settings.generations / 500
