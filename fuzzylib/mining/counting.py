"""Counting given itemsets, in whichever layout suits the data.

An itemset is given as a *prefix* and one more term, its *extension*, since many itemsets share a
prefix. Work is estimated in *steps*. One step is the time that the sparse layout takes per entry.
"""

from collections.abc import Callable
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from fuzzylib.common.compiled import kernel
from fuzzylib.core.database import FuzzyDatabase
from fuzzylib.mining import chance, dense, sparse
from fuzzylib.mining.blocks import blocks_of, t_norm_of

CountFunction = Callable[[np.ndarray, np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]
"""Takes prefixes, offsets and extensions, and returns counts as `dense.count_dense` does."""

_MIN_DENSITY = 1 / 16
"""With fewer entries than this for each cell, dense blocks would take more memory than paths."""
_CELLS_PER_ENTRY = 30
"""About how many cells the dense kernel covers in the time that the sparse one takes per entry."""
_STEPS_PER_EXTENSION, _STEPS_PER_PATH = 2, 4
"""The fixed costs of one extension in the dense layout, and of one path in the sparse layout."""
_MOST_PER_TASK = 500_000
"""A task has about this many itemsets at most, which bounds its memory."""
_TASKS_PER_THREAD = 4
_FEWEST_STEPS = 500_000
"""Less work than this does not repay starting a thread."""
_STEPS_PER_TASK = 10**8
"""This much work takes a few tenths of a second, which is how long Ctrl-C may have to wait."""


class ItemsetCounter:
    """Counts itemsets of the database's `terms`, which callers number from 0 in that order.

    With `whole`, an extension may be any term; otherwise it must come after its prefix.
    """

    def __init__(
        self, database: FuzzyDatabase, terms: np.ndarray, threads: int, *, whole: bool = False
    ) -> None:
        self.database, self.terms, self.threads, self.whole = database, terms, threads, whole
        self.sizes = np.diff(database.starts)[terms]

    def prefers_dense(self, prefix_rows: float, extensions: float) -> bool:
        """Whether the dense layout is less work for these itemsets.

        `prefix_rows` is the number of rows that hold a prefix, summed over the prefixes, and
        `extensions` is the number of itemsets.
        """
        in_blocks, in_paths = self._steps(prefix_rows, extensions)
        return bool(in_blocks < in_paths)

    def steps(self, prefix_rows: float, extensions: float) -> float:
        """The work in the better layout."""
        return min(self._steps(prefix_rows, extensions))

    def _steps(self, prefix_rows: float, extensions: float) -> tuple[float, float]:
        rows, entries = max(len(self.database), 1), self.sizes.sum()
        is_crisp = self._t_norm(product=False) == dense.BITS
        cells = rows / dense.ROWS_PER_CRISP_CELL if is_crisp else rows
        fits = entries >= _MIN_DENSITY * cells * len(self.terms)
        in_blocks = extensions * (_STEPS_PER_EXTENSION + cells / _CELLS_PER_ENTRY)
        # On average, half of a path comes after the prefix.
        in_paths = prefix_rows * (_STEPS_PER_PATH + entries / rows / 2)
        return in_blocks if fits else np.inf, in_paths

    def prepare(self, *, use_dense: bool, product: bool) -> CountFunction:
        """Build the chosen layout, and return a function that counts on it from any thread."""
        if use_dense:
            return _on_layout(dense.count_dense, self._blocks, self._t_norm(product=product))
        return _on_layout(sparse.count_sparse, self._header, product, self.whole)

    def prepare_chance(
        self, distributions: np.ndarray, *, use_dense: bool
    ) -> Callable[..., np.ndarray]:
        """As `prepare`, for a function that gives the counts by chance; see chance.py."""
        if use_dense:
            return _on_layout(chance.expected_dense, self._blocks, distributions)
        return _on_layout(chance.expected_sparse, self._header, distributions)

    def _t_norm(self, *, product: bool) -> int:
        return t_norm_of(self.database, self.terms, product=product)

    @cached_property
    def _header(self) -> sparse.HeaderTable:
        db = self.database
        entries, paths = sparse.transpose(db.starts, db.rows, db.degrees, self.terms, len(db))
        weights = np.ones(len(entries.terms), np.uint32)
        return sparse.link(entries, paths, weights, len(self.terms), False, self.whole)

    @cached_property
    def _blocks(self) -> np.ndarray:
        return blocks_of(self.database, self.terms, self._t_norm(product=False), self.threads)


def _on_layout(count: Callable[..., Any], layout: Any, *options: Any) -> Callable[..., Any]:
    return lambda prefixes, offsets, extensions: count(
        layout, prefixes, shared_lengths(prefixes), offsets, extensions, *options
    )


@kernel
def shared_lengths(prefixes: np.ndarray) -> np.ndarray:
    """How many leading terms each prefix has in common with the one before it."""
    shared = np.zeros(len(prefixes), np.int64)
    for p in range(1, len(prefixes)):
        same = 0
        while same < prefixes.shape[1] and prefixes[p, same] == prefixes[p - 1, same]:
            same += 1
        shared[p] = same
    return shared


def split_evenly(work: np.ndarray, threads: int, steps: float) -> list[slice]:
    """Cut a list of prefixes into runs of about equal work, one for each task.

    `work` has each prefix's number of itemsets, and `steps` is the estimate for all of them.
    """
    done = np.cumsum(work)
    to_use_threads = min(_TASKS_PER_THREAD * threads, int(steps // _FEWEST_STEPS))
    to_bound_memory = int(done[-1] // _MOST_PER_TASK)
    to_stay_brief = int(steps // _STEPS_PER_TASK)
    pieces = max(to_use_threads, to_bound_memory, to_stay_brief, 1)
    cuts = np.unique(np.searchsorted(done, np.arange(1, pieces) * done[-1] / pieces) + 1)
    edges = [0, *cuts[cuts < len(work)].tolist(), len(work)]
    return [slice(first, stop) for first, stop in pairwise(edges)]
