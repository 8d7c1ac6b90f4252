"""How many threads, megabytes and minutes a job asks for. All grow with its data set's size."""

import math
import os
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from fuzzylib.settings.config import Setup
from fuzzylib.settings.recipe import Recipe
from fuzzylib.workflow.loading import Project

MAX_THREADS = 16
_MEGABYTES_PER_THREAD = 400
_BYTES_PER_VALUE = 8
"""The guess for a file whose text cannot be sampled quickly."""
_BYTES_SAMPLED = 1 << 16
_MEGABYTES_PER_SIMULATED_LINE = 20e-6
_PACKING_RATIO = 6
"""A compressed file is taken to hold this many times its size in text."""
_SHARE_OF_CORES, _MOST_FOR_RESULT = 1 / 4, 4
"""A job with a large result takes this share of the cores, up to this many."""
_BASE_MINUTES, _MEGABYTES_PER_MINUTE = 10, 100
_CHROMOSOMES_PER_PASS = 500
"""Evaluating this many chromosomes for each item counts as one pass over the data."""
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
    """Makes the functions that a rule gives to Snakemake as its `threads` and `resources`."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._sizes = {name: _megabytes(setups[0]) for name, setups in project.setups.items()}
        self._values = cache(lambda name: _values(project.setups[name][0]) if name else 0)

    def threads(self, *, large_result: bool = False, timed: bool = False) -> Callable[[Any], int]:
        """Threads by the data's size. Small jobs are mostly start-up, so they take only one.

        Even a small file can give a `large_result`, for which a job takes a quarter of the cores.
        Under `timing`, a `timed` job takes every core, so that it runs alone.
        """
        if timed and self._project.config.timing:
            least = MAX_THREADS
        elif large_result:
            least = min(math.ceil((os.cpu_count() or 1) * _SHARE_OF_CORES), _MOST_FOR_RESULT)
        else:
            least = 1
        return lambda wildcards: max(
            least, min(math.ceil(self._size(wildcards) / _MEGABYTES_PER_THREAD), MAX_THREADS)
        )

    def memory(self, per_value: int, base: int = 1000) -> Callable[..., int]:
        """Megabytes: `base`, and `per_value` bytes for each of the data set's values."""

        def estimate(wildcards: Any, attempt: int) -> int:
            values = self._values(wildcards.get("dataset"))
            return attempt * round(base + per_value * values / 1e6)

        return estimate

    def minutes(self, work: Callable[[Any], list[Setup]] = lambda _: []) -> Callable[..., int]:
        """Run time by the data's size. `work` gives the setups whose terms the job learns."""

        def estimate(wildcards: Any, attempt: int) -> int:
            passes = 1 + sum(map(_passes, work(wildcards)))
            megabytes = passes * (1 + self._size(wildcards))
            return attempt * math.ceil(_BASE_MINUTES + megabytes / _MEGABYTES_PER_MINUTE)

        return estimate

    def _size(self, wildcards: Any) -> float:
        return self._sizes.get(wildcards.get("dataset"), 0)


def _megabytes(setup: Setup) -> float:
    """A guess at the size of a data set as text."""
    path, simulation = setup.source.path, setup.source.simulate
    if path is None:
        lines = simulation.transactions * simulation.basket_size if simulation else 0
        return lines * _MEGABYTES_PER_SIMULATED_LINE
    files = [file for file in (path, *path.rglob("*")) if file.is_file()]
    return sum(map(_bytes_as_text, files)) / 1e6


def _bytes_as_text(file: Path) -> int:
    size = file.stat().st_size
    return size * _PACKING_RATIO if file.suffix.lower() in _PACKED else size


def _values(setup: Setup) -> float:
    """A guess at the number of lines of a file of baskets, or else of its cells."""
    source, size = setup.source, _megabytes(setup) * 1e6
    if source.path is None or not source.path.is_file() or source.path.suffix.lower() in _PACKED:
        return size / _BYTES_PER_VALUE
    with source.path.open("rb") as file:
        head = file.read(_BYTES_SAMPLED)
    header = re.split(_BETWEEN_CELLS, head.partition(b"\n")[0].lower().replace(b'"', b""))
    is_long = source.layout == "baskets" or (
        not source.layout and (source.item or b"item" in header)
    )
    return size * len(re.findall(b"\n" if is_long else _BETWEEN_CELLS, head)) / max(len(head), 1)


def _passes(setup: Setup) -> float:
    """A guess at the work of learning a setup's terms, in passes over the data."""
    settings = setup.settings
    if not Recipe.of(settings).is_slow:
        return 1
    return 1 + settings.population * settings.generations / _CHROMOSOMES_PER_PASS
