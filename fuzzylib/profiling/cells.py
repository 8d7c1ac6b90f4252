"""`Cells`: a table's columns as plain arrays, with NaN where a row has no ordinary value.

Each kind of structure is looked for in two steps. A small sample of the rows names the suspects
among all pairs of columns, and only those are then examined closely.
"""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from fuzzylib.core.transactions import Transactions

LEAST_COVERED = 0.8
"""A column restates another only if that has a value in this share of the rows where it has one."""
_MOST_LEVELS = 12
_SAMPLE_CELLS, _FEWEST_SAMPLED, _MOST_SAMPLED = 200_000, 800, 2000


class Cells:
    """Attributes
    ----------
    items : the columns in use. They are all of a table's, or the `context` of baskets.
    nominal, numeric : those of them that hold more than one value.
    """

    def __init__(self, data: Transactions) -> None:
        self.data = data
        self.items = sorted(data.categories) if data.quantities else list(range(len(data.items)))
        varied = [item for item in self.items if _varies(data.values_of(item))]
        self.nominal = [item for item in varied if item in data.categories]
        self.numeric = [item for item in varied if item not in data.categories]
        self._place = {item: place for place, item in enumerate(self.items)}
        self._apart: dict[int, list[float]] = {}
        self._as_written = self._sampled()
        self._ordinary = self._as_written.copy()

    def set_apart(self, apart: Mapping[int, list[float]]) -> None:
        """From now on, these values of each item count as gaps."""
        for item, values in apart.items():
            self._apart[item] = list(values)
            column = self._ordinary[self._place[item]]
            column[np.isin(column, values)] = np.nan

    def column(self, item: int, *, as_written: bool = False) -> np.ndarray:
        """An item's value in every row of the data."""
        column = np.full(len(self.data), np.nan)
        column[self.data.rows_of(item)] = self.data.values_of(item)
        for value in () if as_written else self._apart.get(item, ()):
            column[column == value] = np.nan
        return column

    def sample(self, items: list[int], *, as_written: bool = False) -> np.ndarray:
        """Items by sampled rows."""
        places = [self._place[item] for item in items]
        return (self._as_written if as_written else self._ordinary)[places]

    def variety(self, item: int) -> int:
        """The number of different values."""
        return 1 + int(np.count_nonzero(np.diff(self.data.values_of(item))))

    def has_levels(self, item: int) -> bool:
        """Whether a column of numbers may well be one of groups, such as sites 1 to 5."""
        return self.variety(item) <= _MOST_LEVELS

    def records(self, item: int, other: int) -> int:
        """How many different records two columns have. Rows that a join has copied count once."""
        names = {self.data.items[item], self.data.items[other]}
        return min([len(self.data), *(n for items, n in self._repeats if names <= items)])

    @cached_property
    def _repeats(self) -> list[tuple[set[str], int]]:
        repeats = self.data.dependence.repeats
        return [(set(items), len(np.unique(codes))) for items, codes in repeats]

    def _sampled(self) -> np.ndarray:
        """The rows come in a shuffled order that depends only on their values."""
        count = np.clip(_SAMPLE_CELLS // max(len(self.items), 1), _FEWEST_SAMPLED, _MOST_SAMPLED)
        few = self.data.thinned(int(count))
        sample = np.full((len(self.items), len(few)), np.nan)
        for place, item in enumerate(self.items):
            sample[place, few.rows_of(item)] = few.values_of(item)
        by_bytes = np.ascontiguousarray(sample.T).view(f"S{sample.itemsize * len(sample)}")
        order = by_bytes.ravel().argsort()
        return sample.take(np.random.default_rng(0).permutation(order), axis=1)


def _varies(rising: np.ndarray) -> bool:
    return len(rising) > 0 and rising[0] < rising[-1]


def where_known(*columns: np.ndarray) -> list[np.ndarray]:
    """The columns, in the rows where all of them have a value."""
    known = ~np.logical_or.reduce([np.isnan(column) for column in columns])
    return [column[known] for column in columns]
