"""What rules are asked to predict, and what is known of it without them."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from fuzzylib.common.compiled import kernel
from fuzzylib.core.transactions import Transactions

_KNOTS = 9
_CLASSES_PER_DOUBLING = 8


def goods(data: Transactions) -> np.ndarray:
    """Which items are things in a basket, and not measurements or a basket's own columns."""
    return ~np.isin(np.arange(len(data.items)), list(data.categories)) & data.quantities


def basket_sizes(data: Transactions) -> np.ndarray:
    """The number of goods in each transaction, which for a table is 0."""
    sizes = data.lengths * data.quantities
    for item in data.categories if data.quantities else ():
        sizes[data.rows_of(item)] -= 1
    return sizes


def size_classes(data: Transactions) -> np.ndarray:
    """A number for each transaction, the same for baskets whose sizes are within about 9%."""
    sizes = basket_sizes(data)
    of_size = np.rint(_CLASSES_PER_DOUBLING * np.log2(np.arange(sizes.max() + 1) + 0.5))
    return np.unique(of_size, return_inverse=True)[1][sizes]


class Hats(NamedTuple):
    """Where each row lies between two knots: the `lower` one, and the `share` of the next."""

    lower: np.ndarray
    share: np.ndarray


class Basis(NamedTuple):
    """Columns that span what is known. Row r is `of_size[sizes[r]]`.

    `gram` has their products with one another. On the training rows they are orthonormal.
    """

    sizes: np.ndarray
    of_size: np.ndarray
    gram: np.ndarray

    def dense(self) -> np.ndarray:
        return self.of_size.take(self.sizes, axis=0)

    def products(self, matrix: sparse.csc_array) -> np.ndarray:
        """Each of its columns' products with the basis."""
        return _on_basis(matrix.indptr, matrix.indices, matrix.data, self.sizes, self.of_size)


@kernel
def _on_basis(
    starts: np.ndarray, rows: np.ndarray, values: np.ndarray, sizes: np.ndarray, of_size: np.ndarray
) -> np.ndarray:
    """A column's values are first added up by size, as long columns hold each size many times."""
    products, sums = np.zeros((len(starts) - 1, of_size.shape[1])), np.zeros(len(of_size))
    seen = np.empty(len(of_size) + 1, np.uint32)
    last_in = np.full(len(of_size), -1)
    for column in range(len(products)):
        count = 0
        for entry in range(np.uint64(starts[column]), np.uint64(starts[column + 1])):
            seen[count] = size = np.uint32(sizes[np.uint32(rows[entry])])
            count, last_in[size] = count + (last_in[size] != column), column
            sums[size] += values[entry]
        for size in seen[:count]:
            for known in range(of_size.shape[1]):
                products[column, known] += sums[size] * of_size[size, known]
            sums[size] = 0
    return products


@dataclass(frozen=True)
class Background:
    """What is known without rules: the mean and, in baskets, a broken line in log(size).

    `mixing` has a row for each knot and one to spare, and turns hats into the `basis`.
    """

    knots: np.ndarray
    mixing: np.ndarray

    @classmethod
    def fit(cls, training: Transactions) -> Self:
        counts = np.bincount(basket_sizes(training))
        logs = _logs(np.flatnonzero(counts))
        knots = np.unique(np.linspace(logs[0], logs[-1], _KNOTS))
        hats = _mixed(_hats(logs, knots), np.eye(len(knots) + 1))
        spreads, directions = np.linalg.eigh(hats.T * counts[counts > 0] @ hats)
        spanned = spreads > 1e-9 * spreads.max()
        return cls(knots, directions[:, spanned] / np.sqrt(spreads[spanned]))

    def hats(self, data: Transactions) -> Hats:
        return _hats(_logs(basket_sizes(data)), self.knots)

    def basis(self, data: Transactions) -> Basis:
        sizes = basket_sizes(data)
        counts = np.bincount(sizes)
        of_size = _mixed(_hats(_logs(np.arange(len(counts))), self.knots), self.mixing)
        return Basis(sizes, of_size, of_size.T * counts @ of_size)


def _logs(sizes: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(sizes, 0.5))


def _hats(logs: np.ndarray, knots: np.ndarray) -> Hats:
    share, lower = np.modf(np.interp(logs, knots, np.arange(len(knots))))
    return Hats(lower.astype(np.uint32), share)


def _mixed(hats: Hats, mixing: np.ndarray) -> np.ndarray:
    share = hats.share[:, None]
    return (1 - share) * mixing[hats.lower] + share * mixing[hats.lower + 1]


@dataclass(frozen=True)
class Targets:
    """How each item becomes numbers: columns `firsts[item]:firsts[item + 1]` of `matrix`.

    A measurement is clipped to its 1st and 99th percentiles and has a variance of 1, with its
    gaps at the mean. A nominal item has a column for each category, with a variance of 1 in all.
    An item of a basket is log(1 + quantity), and 0 when absent.
    """

    firsts: np.ndarray
    bounds: np.ndarray
    centres: np.ndarray
    scales: np.ndarray

    @classmethod
    def fit(cls, training: Transactions) -> Self:
        count, rows = len(training.items), len(training)
        widths, bounds = np.ones(count, int), np.tile([-np.inf, np.inf], (count, 1))
        centres, variances = np.zeros(count), np.ones(count)
        for item, names in training.categories.items():
            shares = np.bincount(training.values_of(item).astype(int)) / rows
            widths[item], variances[item] = len(names), (shares * (1 - shares)).sum()
        if not training.quantities:
            variances[training.frequencies == 0] = 0
            numeric = training.numeric_items()
            bounds[numeric] = training.quantiles(numeric, [0.01, 0.99])
            for item in numeric:
                clipped = np.clip(training.values_of(item), *bounds[item])
                centres[item] = clipped.mean()
                varies = bounds[item, 0] < bounds[item, 1]
                variances[item] = varies * clipped.var() * len(clipped) / rows
        scales = np.divide(1, np.sqrt(variances), out=np.zeros(count), where=variances > 0)
        return cls(np.append(0, np.cumsum(widths)), bounds, centres, scales)

    def columns(self, item: int) -> slice:
        return slice(self.firsts[item], self.firsts[item + 1])

    def matrix(self, data: Transactions, items: range | None = None) -> sparse.csc_array:
        """Rows by the columns of all or some items, for data with the items and categories of the
        training rows."""
        items = range(len(data.items)) if items is None else items
        ends, firsts = (own[items.start : items.stop + 1] for own in (data.starts, self.firsts))
        entries, ends, firsts = slice(ends[0], ends[-1]), ends - ends[0], firsts - firsts[0]
        values = np.log1p(data.values[entries]) if data.quantities else np.empty(ends[-1])
        starts = np.append(np.repeat(ends[:-1], np.diff(firsts)), ends[-1])
        for item in filter(items.__contains__, data.categories) if data.quantities else items:
            at, raw = item - items.start, data.values_of(item)
            own = slice(ends[at], ends[at + 1])
            if item in data.categories:
                codes = np.arange(len(data.categories[item]))
                starts[firsts[at] : firsts[at + 1]] += np.searchsorted(raw, codes)
                values[own] = self.scales[item]
            else:
                centred = np.clip(raw, *self.bounds[item]) - self.centres[item]
                values[own] = centred * self.scales[item]
        return by_columns(values, data.rows[entries], starts, len(data))


def by_columns(
    values: np.ndarray, rows: np.ndarray, starts: np.ndarray, size: int
) -> sparse.csc_array:
    """With `size` rows, and with indexes of 32 bits if those will do."""
    starts = starts.astype(np.int32 if starts[-1] < 2**31 else np.int64)
    return sparse.csc_array((values, rows.astype(np.int32), starts), (size, len(starts) - 1))


def column_sums(values: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The sum of each run of `values`, which may be empty."""
    filled, sums = np.diff(starts) > 0, np.zeros(len(starts) - 1)
    sums[filled] = np.add.reduceat(values, starts[:-1][filled])
    return sums


def squares(matrix: sparse.csc_array) -> np.ndarray:
    """Each column's sum of squares. SciPy's own way would first sort every column's rows."""
    return column_sums(matrix.data**2, matrix.indptr)
