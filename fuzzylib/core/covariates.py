"""The covariates of the regressions: what predicts an item without any rule.

In a table that is only the mean. Large baskets hold more of everything, so there it is a linear
spline in the logarithm of the basket's size. Rules get credit only for what they add to this.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from fuzzylib.common.compiled import kernel
from fuzzylib.core.matrices import SparseMatrix
from fuzzylib.core.transactions import Transactions

_KNOTS = 9
_CLASSES_PER_DOUBLING = 8
_NEGLIGIBLE = 1e-9
"""A direction with less than this share of the largest sum of squares is left out of the basis."""


def goods(data: Transactions) -> np.ndarray:
    """Which items are things in a basket, and not measurements or a basket's own columns."""
    return ~np.isin(np.arange(len(data.items)), list(data.categories)) & data.quantities


def basket_sizes(data: Transactions) -> np.ndarray:
    """The number of goods in each transaction, which for a table is 0."""
    if not data.quantities:
        return np.zeros(len(data), np.int32)
    sizes = data.lengths.copy()
    for item in data.categories:
        sizes[data.rows_of(item)] -= 1
    return sizes


def size_classes(sizes: np.ndarray) -> np.ndarray:
    """A number for each basket's size, the same for sizes within about 9%."""
    of_size = np.rint(_CLASSES_PER_DOUBLING * np.log2(np.arange(sizes.max() + 1) + 0.5))
    return np.unique(of_size, return_inverse=True)[1][sizes]


class BSplines(NamedTuple):
    """The linear B-splines at some rows. There is one for each knot, and only two are above zero in
    a row: that of its `left_knot` is 1 - `right_share`, and that of the next is `right_share`."""

    left_knot: np.ndarray
    right_share: np.ndarray

    def times(self, matrix: np.ndarray) -> np.ndarray:
        """The B-splines, as rows by knots, times a matrix with a row for each knot."""
        share = self.right_share[:, None]
        return (1 - share) * matrix[self.left_knot] + share * matrix[self.left_knot + 1]


class Basis(NamedTuple):
    """The matrix Q whose columns span the covariates. Its row r is `of_size[sizes[r]]`.

    `gram` is Q.T @ Q. On the training rows that is the identity, as Q is orthonormal there.
    """

    sizes: np.ndarray
    of_size: np.ndarray
    gram: np.ndarray

    def dense(self) -> np.ndarray:
        return self.of_size.take(self.sizes, axis=0)

    def products(self, matrix: SparseMatrix) -> np.ndarray:
        """`matrix.T @ Q`"""
        return _basis_products(matrix, self.sizes, self.of_size)


@dataclass(frozen=True)
class Covariates:
    """The spline's `knots`, and the matrix that turns its B-splines into the `Basis`.

    `to_basis` has a last row of zeros, for the knot to the right of the largest basket.
    """

    knots: np.ndarray
    to_basis: np.ndarray

    @classmethod
    def fit(cls, training: Transactions) -> Self:
        counts = np.bincount(basket_sizes(training))
        sizes = np.flatnonzero(counts)
        smallest, largest = _log_size(sizes[[0, -1]])
        knots = np.unique(np.linspace(smallest, largest, _KNOTS))
        splines = _b_splines(sizes, knots).times(np.eye(len(knots) + 1))
        # The eigenvectors of the B-splines' Gram matrix, scaled, make them orthonormal.
        squares, directions = np.linalg.eigh(splines.T * counts[sizes] @ splines)
        spanned = squares > _NEGLIGIBLE * squares.max()
        return cls(knots, directions[:, spanned] / np.sqrt(squares[spanned]))

    def b_splines(self, data: Transactions) -> BSplines:
        return _b_splines(basket_sizes(data), self.knots)

    def basis(self, data: Transactions) -> Basis:
        sizes = basket_sizes(data)
        counts = np.bincount(sizes)
        of_size = _b_splines(np.arange(len(counts)), self.knots).times(self.to_basis)
        return Basis(sizes, of_size, of_size.T * counts @ of_size)


def _log_size(sizes: np.ndarray) -> np.ndarray:
    """An empty basket counts as half an item."""
    return np.log(np.maximum(sizes, 0.5))


def _b_splines(sizes: np.ndarray, knots: np.ndarray) -> BSplines:
    right_share, left_knot = np.modf(np.interp(_log_size(sizes), knots, np.arange(len(knots))))
    return BSplines(left_knot.astype(np.uint32), right_share)


@kernel
def _basis_products(matrix: SparseMatrix, sizes: np.ndarray, of_size: np.ndarray) -> np.ndarray:
    """A column's values are first added up by size, as a long column holds each size many times."""
    starts, rows, values = matrix.starts, matrix.rows, matrix.values
    products, sums = np.zeros((len(starts) - 1, of_size.shape[1])), np.zeros(len(of_size))
    seen, last_seen_in = np.empty(len(of_size) + 1, np.uint32), np.full(len(of_size), -1)
    for column in range(len(products)):
        count = 0
        for entry in range(np.uint64(starts[column]), np.uint64(starts[column + 1])):
            seen[count] = size = np.uint32(sizes[rows[entry]])
            count += last_seen_in[size] != column  # The size is kept if it is new, with no branch.
            last_seen_in[size] = column
            sums[size] += values[entry]
        for size in seen[:count]:
            for covariate in range(of_size.shape[1]):
                products[column, covariate] += sums[size] * of_size[size, covariate]
            sums[size] = 0
    return products
