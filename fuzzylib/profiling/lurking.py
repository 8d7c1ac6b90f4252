"""Lurking variables: time or a category can make two unrelated columns rise together."""

from functools import cached_property

import numpy as np

from fuzzylib.core.row_groups import less_means
from fuzzylib.profiling.cells import Cells, where_known
from fuzzylib.profiling.chance import is_beyond_chance
from fuzzylib.profiling.correlation import evidence_of, pearson, ranks, spearman

_LEAST_IN_CHANGES = 0.5
"""The least rank correlation between two columns' changes from one row to the next."""
_MOST_CHANGES, _MOST_GROUPINGS = 2000, 10
"""No more changes are compared, and no more columns of groups are tried."""


class Lurking:
    def __init__(self, cells: Cells) -> None:
        self._cells = cells

    def explains(self, item: int, other: int, sign: float, tried: float) -> bool:
        """Whether the correlation of two items, which has that `sign`, is only apparent."""
        if self._reverses_within_groups(item, other, sign):
            return True
        has_time = self._cells.data.dependence.time is not None
        return has_time and not self._changes_agree(item, other, sign, tried)

    def _reverses_within_groups(self, item: int, other: int, sign: float) -> bool:
        """This is Simpson's paradox."""
        cells = self._cells
        first, second = map(ranks, cells.sample([item, other]))
        for grouping in cells.sample([g for g in self._groupings if g not in (item, other)]):
            groups, *pair = where_known(grouping, first, second)
            kinds, codes = np.unique(groups, return_inverse=True)
            r = pearson(*(less_means(column, codes) for column in pair))
            if r * sign < 0 and is_beyond_chance(evidence_of(r, len(codes) - len(kinds)), 1):
                return True
        return False

    def _changes_agree(self, item: int, other: int, sign: float, tried: float) -> bool:
        """Any two trends correlate, and so do many random walks, but their changes do not."""
        changes = [np.diff(self._cells.column(one)[self._in_time]) for one in (item, other)]
        first, second = where_known(*changes)
        moving = np.flatnonzero((first != 0) | (second != 0))
        moving = moving[:: len(moving) // _MOST_CHANGES + 1]
        r = spearman(first[moving], second[moving]) * sign
        return r >= _LEAST_IN_CHANGES and is_beyond_chance(evidence_of(r, len(moving)), tried)

    @cached_property
    def _groupings(self) -> list[int]:
        cells = self._cells
        return [*cells.nominal, *filter(cells.has_levels, cells.numeric)][:_MOST_GROUPINGS]

    @cached_property
    def _in_time(self) -> np.ndarray:
        """The rows of each series in order of time. Those of one moment are shuffled, in a way
        that depends only on their values."""
        data = self._cells.data
        time, series = data.dependence.time, data.dependence.series
        assert time is not None
        keys = [time.moments] if series is None else [time.moments, series]
        rows = np.random.default_rng(0).permutation(np.lexsort([data.fingerprints(), *keys]))
        return rows[np.lexsort([key[rows] for key in keys])]
