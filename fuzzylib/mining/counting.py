"""Counting given itemsets, in whichever layout suits the data."""

from collections.abc import Callable
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from fuzzylib.common.compiled import kernel
from fuzzylib.core.database import FuzzyDatabase
from fuzzylib.mining import dense, sparse, spread
from fuzzylib.mining.blocks import blocks_of, meeting_of

Counts = tuple[np.ndarray, np.ndarray]
Count = Callable[[np.ndarray, np.ndarray, np.ndarray], Counts]
"""From prefixes, offsets and extensions to their counts; see `dense.count_dense`."""

_MIN_DENSITY = 1 / 16
"""With fewer entries than this for each cell, dense blocks would take more memory than paths."""
_CELLS_PER_ENTRY = 30
"""About how many cells the dense kernel covers in the time that the sparse one takes per entry."""
_MOST_PER_TASK = 500_000
_FEWEST_STEPS = 500_000
"""Less work than this does not repay starting a thread."""
_STEPS_PER_TASK = 10**8
"""A few tenths of a second, which is how long Ctrl-C may have to wait."""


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
        """Compare the two layouts' work, given how many rows the prefixes hold in all."""
        in_blocks, in_paths = self._steps(prefix_rows, extensions)
        return bool(in_blocks < in_paths)

    def steps(self, prefix_rows: float, extensions: float) -> float:
        """The work in the better layout."""
        return min(self._steps(prefix_rows, extensions))

    def _steps(self, prefix_rows: float, extensions: float) -> tuple[float, float]:
        rows, entries = max(len(self.database), 1), self.sizes.sum()
        cells = rows / 32 if self._meeting(product=False) == dense.BITS else rows
        fits = entries >= _MIN_DENSITY * cells * len(self.terms)
        in_blocks = extensions * (2 + cells / _CELLS_PER_ENTRY) if fits else np.inf
        return in_blocks, prefix_rows * (4 + entries / rows / 2)

    def prepare(self, *, use_dense: bool, product: bool) -> Count:
        """A function that counts, which any thread may call."""
        if use_dense:
            return _on_layout(dense.count_dense, self._blocks, self._meeting(product=product))
        return _on_layout(sparse.count_sparse, self._header, product, self.whole)

    def prepare_chance(self, spreads: np.ndarray, *, use_dense: bool) -> Callable[..., np.ndarray]:
        """The same for `spread.chance_sparse` and its dense twin."""
        if use_dense:
            return _on_layout(spread.chance_dense, self._blocks, spreads)
        return _on_layout(spread.chance_sparse, self._header, spreads)

    def _meeting(self, *, product: bool) -> int:
        return meeting_of(self.database, self.terms, product=product)

    @cached_property
    def _header(self) -> sparse.Header:
        db = self.database
        entries, paths = sparse.transpose(db.starts, db.rows, db.degrees, self.terms, len(db))
        weights = np.ones(len(entries.terms), np.uint32)
        return sparse.link(entries, paths, weights, len(self.terms), False, self.whole)

    @cached_property
    def _blocks(self) -> np.ndarray:
        return blocks_of(self.database, self.terms, self._meeting(product=False), self.threads)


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
    """Runs of about equal work: enough to keep the threads busy, and to bound each one's memory.

    The `steps` of all the work keep them brief, though not too brief to repay a thread.
    """
    done = np.cumsum(work)
    pieces = max(min(4 * threads, int(steps // _FEWEST_STEPS)), int(done[-1] // _MOST_PER_TASK), 1)
    pieces = max(pieces, int(steps // _STEPS_PER_TASK))
    cuts = np.unique(np.searchsorted(done, np.arange(1, pieces) * done[-1] / pieces) + 1)
    edges = [0, *cuts[cuts < len(work)].tolist(), len(work)]
    return [slice(first, stop) for first, stop in pairwise(edges)]
