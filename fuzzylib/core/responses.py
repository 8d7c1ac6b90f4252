"""The responses of the regressions: each item as the numbers that rules are asked to predict."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fuzzylib.core.matrices import SparseMatrix
from fuzzylib.core.transactions import Transactions

_CLIPPED_TO = (0.01, 0.99)
"""The quantiles that keep an outlier from deciding a least-squares fit."""
_FILLED_SHARE = 0.02
"""The mean of a rarer category is taken to be 0, which keeps its column sparse."""


@dataclass(frozen=True)
class Responses:
    """How the items become the columns of `matrix`, as fitted to some training rows.

    A measurement is one column, clipped and scaled to a variance of 1, with its gaps at the mean.
    A nominal item has a column for each category, with a variance of 1 in all, and its gaps are at
    the mean too. So no rule gains by telling where the gaps are. An item of a basket is one column,
    log(1 + quantity), which is 0 where the item is absent.

    Attributes
    ----------
    first_columns : each item's first column, and at the end the number of columns.
    bounds, centres, scales : for each item, what its values are clipped to, lowered by, and then
        multiplied by.
    shares : for each nominal item, each category's share of the rows that have a value.
    """

    first_columns: np.ndarray
    bounds: np.ndarray
    centres: np.ndarray
    scales: np.ndarray
    shares: dict[int, np.ndarray]

    @classmethod
    def fit(cls, training: Transactions) -> Self:
        count, rows = len(training.items), len(training)
        widths, bounds = np.ones(count, int), np.tile([-np.inf, np.inf], (count, 1))
        centres, variances = np.zeros(count), np.ones(count)
        shares = {}
        for item, names in training.categories.items():
            counts = np.bincount(training.values_of(item).astype(int), minlength=len(names))
            widths[item], shares[item] = len(names), counts / max(counts.sum(), 1)
            variances[item] = (counts * (1 - shares[item])).sum() / rows
        if not training.quantities:
            variances[training.frequencies == 0] = 0
            numeric = training.numeric_items()
            bounds[numeric] = training.quantiles(numeric, _CLIPPED_TO)
            for item in numeric:
                clipped = np.clip(training.values_of(item), *bounds[item])
                centres[item] = clipped.mean()
                varies = bounds[item, 0] < bounds[item, 1]
                variances[item] = clipped.var() * len(clipped) / rows if varies else 0
        scales = np.divide(1, np.sqrt(variances), out=np.zeros(count), where=variances > 0)
        return cls(np.append(0, np.cumsum(widths)), bounds, centres, scales, shares)

    def columns(self, item: int) -> slice:
        return slice(self.first_columns[item], self.first_columns[item + 1])

    def matrix(self, data: Transactions, items: range | None = None) -> SparseMatrix:
        """Of all or some items, for data with the items and categories of the training rows.

        An item's entries are sorted by value, so each category is a run of them, and the matrix
        has the data's entries in the same order, with those for the gaps of nominal items added.
        """
        items = range(len(data.items)) if items is None else items
        item_starts = data.starts[items.start : items.stop + 1]
        first_columns = self.first_columns[items.start : items.stop + 1]
        entries = slice(item_starts[0], item_starts[-1])
        item_starts, first_columns = item_starts - item_starts[0], first_columns - first_columns[0]

        values = np.log1p(data.values[entries]) if data.quantities else np.empty(item_starts[-1])
        starts = np.append(np.repeat(item_starts[:-1], np.diff(first_columns)), item_starts[-1])
        for item in filter(items.__contains__, data.categories) if data.quantities else items:
            at, given = item - items.start, data.values_of(item)
            of_item = slice(item_starts[at], item_starts[at + 1])
            if item in data.categories:
                codes = np.arange(len(data.categories[item]))
                starts[first_columns[at] : first_columns[at + 1]] += np.searchsorted(given, codes)
                values[of_item] = self.scales[item]
            else:
                centred = np.clip(given, *self.bounds[item]) - self.centres[item]
                values[of_item] = centred * self.scales[item]
        return self._with_gaps(
            SparseMatrix(starts, data.rows[entries], values, len(data)), data, items
        )

    def _with_gaps(self, matrix: SparseMatrix, data: Transactions, items: range) -> SparseMatrix:
        columns, rows, values = [], [], []
        for item in filter(items.__contains__, sorted(self.shares)):
            if data.frequencies[item] == len(data):
                continue
            gaps = np.flatnonzero(~data.has_value(item)).astype(np.uint32)
            first = self.first_columns[item] - self.first_columns[items.start]
            for category in np.flatnonzero(self.shares[item] >= _FILLED_SHARE):
                columns.append(np.full(len(gaps), first + category))
                rows.append(gaps)
                values.append(np.full(len(gaps), self.shares[item][category] * self.scales[item]))
        if not columns:
            return matrix
        ends = np.concatenate(columns) + 1
        places, added = matrix.starts[ends], np.bincount(ends, minlength=len(matrix.starts))
        return SparseMatrix(
            matrix.starts + np.cumsum(added),
            np.insert(matrix.rows, places, np.concatenate(rows)),
            np.insert(matrix.values, places, np.concatenate(values)),
            matrix.height,
        )
