"""Which other items an item is related to beyond doubt.

Only those may shape its terms. An item that is independent of the rest is therefore learned from
its own values alone, and the p-values of rules and findings about it stay valid. An item that only
restates another is not its partner.

The test is chi-squared, on what a broken line in the item explains of another's response. To allow
for subjects, time and repeated rows, its critical value is multiplied by a bound on the pair's
design effect; see `core.design_effects`.
"""

import numpy as np
from scipy.special import chdtri

from fuzzylib.common.compiled import kernel
from fuzzylib.core import lanes
from fuzzylib.core.covariates import Covariates
from fuzzylib.core.design_effects import excesses
from fuzzylib.core.matrices import SparseMatrix
from fuzzylib.core.projection import residualise
from fuzzylib.core.responses import Responses
from fuzzylib.core.transactions import Transactions
from fuzzylib.learning.reach import NO_PARTNERS, Partners, partner_sums
from fuzzylib.profiling.structure import find_structure

MOST_PARTNERS = 12
_DOUBT = 0.001
"""The chance that any item at all gets a partner by accident."""
_KNOTS = (0.01, 1 / 3, 2 / 3, 0.99)
"""A broken line through these quantiles of the item is fitted to each other item."""
_MOST_PAIRS, _ROWS = 3e8, (2_000, 100_000)
"""The rows examined hold at most so many pairs of values, and their number has these limits."""
_MEAN, _LEVERED_MEAN, _PRODUCTS, _SQUARE, _LEVERED_SQUARE, _MOMENTS = 0, 1, 2, 5, 6, 8
"""A response's moments fill one vector of the processor."""


class Relations:
    """Of large data, an even sample is enough to place a few cuts."""

    def __init__(self, data: Transactions) -> None:
        pairs = (data.lengths**2.0).mean()
        self._structure = find_structure(data)
        data = data.without(self._structure.apart).thinned(
            int(np.clip(_MOST_PAIRS / max(pairs, 1), *_ROWS))
        )
        self._data, self._responses = data, Responses.fit(data)
        self._by_column = self._responses.matrix(data)
        self._by_row = self._by_column.transposed()
        basis = Covariates.fit(data).basis(data)
        self._covariates, self._coefficients = basis.dense(), basis.products(self._by_column)
        names = np.repeat(data.items, np.diff(self._responses.first_columns)).tolist()
        self._root_excesses = np.sqrt(excesses(data.dependence, self._by_column, names))
        pairs_tested = len(data.items) * self._by_column.width
        self._critical_value = chdtri(len(_KNOTS) - 1, _DOUBT / pairs_tested)

    def partners(self, item: int) -> Partners:
        rows, values = self._data.rows_of(item), self._data.values_of(item)
        if not len(values) or values[0] == values[-1]:
            return NO_PARTNERS
        moments = _moments(self._by_row, rows, _ramps(values, rows, self._covariates))
        for restating in {item, *self._structure.linked_to(item), *self._structure.set_aside}:
            moments[self._responses.columns(restating)] = 0
        own = self._root_excesses[self._responses.first_columns[item]]
        design_effects = 1 + own * self._root_excesses
        sure, explained = _beyond_doubt(moments, self._critical_value * design_effects)
        if not len(sure):
            return NO_PARTNERS
        best = np.argsort(-explained.round(6), kind="stable")[:MOST_PARTNERS]
        residuals = _cells(self._by_column, sure[best], rows)
        # Reach is about 1 where the terms explain as much as presence and the broken line do.
        most, compared = explained[best].sum(), len(rows)
        if self._data.quantities:
            residuals -= self._covariates.take(rows, axis=0) @ self._coefficients[sure[best]].T
            most += ((np.ones(len(rows)) @ residuals) ** 2).sum() / len(rows)
            compared = len(self._data)
        else:  # A gap in a table says nothing, so only the rows with a value are compared.
            residuals -= moments[sure[best], _MEAN]
        residuals /= np.sqrt(most)
        return partner_sums(values, residuals, compared)


@kernel
def _ramps(values: np.ndarray, rows: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """Orthonormal columns that span the broken lines in an item's sorted values, beyond the
    covariates. Where knots fall together, a column is zero."""
    known, count = basis.shape[1], len(_KNOTS) - 1
    knots = np.empty(len(_KNOTS))
    for at, share in enumerate(_KNOTS):
        knots[at] = values[int(np.rint((len(values) - 1) * share))]
    if knots[0] == knots[-1]:
        knots[0], knots[1:] = values[0], values[-1]
    columns, even = np.zeros((known + count, len(rows))), np.ones(len(rows))
    for at, row in enumerate(rows):
        for column in range(known):
            columns[column, at] = basis[row, column]
    for ramp in range(count):
        foot, rise = knots[ramp], knots[ramp + 1] - knots[ramp]
        for at in range(len(rows) if rise else 0):
            columns[known + ramp, at] = min(max((values[at] - foot) / rise, 0.0), 1.0)
    residualise(columns, known, even)
    residualise(columns[known:], count, even)
    return columns[known:]


@kernel
def _moments(by_row: SparseMatrix, rows: np.ndarray, ramps: np.ndarray) -> np.ndarray:
    """Over these rows, each response's mean and mean square, the same with rows weighted by their
    leverage on the orthonormal ramps, and from `_PRODUCTS` on its product with each ramp."""
    starts, columns, responses, width = by_row
    sums = lanes.aligned(width * _MOMENTS, np.float64)
    even, spanned = 1 / len(rows), max((ramps**2).sum(), 1e-9)
    for at, row in enumerate(rows):
        a, b, c = ramps[0, at], ramps[1, at], ramps[2, at]
        leverage = (a * a + b * b + c * c) / spanned
        weights = even, leverage, a, b, c, even, leverage, 0.0
        for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            t = responses[entry]
            powers = t, t, t, t, t, t * t, t * t, t
            lanes.add_products(sums, columns[entry] * _MOMENTS, weights, powers)
    return sums.reshape(width, _MOMENTS)


@kernel
def _beyond_doubt(moments: np.ndarray, needed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The responses of which the ramps explain `needed` times the noise, and how much that is."""
    sure, explained, count = np.empty(len(moments), np.int64), np.empty(len(moments)), 0
    for response in range(len(moments)):
        sure[count], explained[count] = response, 0.0
        for ramp in range(_PRODUCTS, _SQUARE):
            explained[count] += moments[response, ramp] ** 2
        # The variance in the rows with most leverage keeps two outliers from making a relation.
        mean = moments[response, _MEAN]
        levered = moments[response, _LEVERED_SQUARE] - 2 * mean * moments[response, _LEVERED_MEAN]
        noise = max(moments[response, _SQUARE] - mean**2, levered + mean**2, 1e-9)
        count += explained[count] > needed[response] * noise
    return sure[:count], explained[:count]


@kernel
def _cells(matrix: SparseMatrix, chosen: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Some rows of the chosen columns, as a dense array. Other rows write to one spare line."""
    starts, holders, responses, size = matrix
    slots, cells = np.full(size, len(rows), np.uint32), np.zeros((len(rows) + 1, len(chosen)))
    for slot, row in enumerate(rows):
        slots[row] = slot
    for place, column in enumerate(chosen):
        for entry in range(np.uint64(starts[column]), np.uint64(starts[column + 1])):
            cells[slots[np.uint64(holders[entry])], place] = responses[entry]
    return cells[:-1]
