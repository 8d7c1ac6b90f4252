"""`SparseMatrix`: the one form of the sparse matrices in the regressions."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from fuzzylib.common.compiled import kernel


class SparseMatrix(NamedTuple):
    """Column c has `values[starts[c]:starts[c + 1]]` in the same slice of `rows`, and 0 elsewhere.

    This is the compressed column form. Unlike SciPy's, it can be given to a kernel, shares the
    arrays of the transactions, and leaves a column's rows in any order. `starts[0]` need not be 0.
    """

    starts: np.ndarray
    rows: np.ndarray
    values: np.ndarray
    height: int

    @classmethod
    def of(cls, columns: Iterable[tuple[np.ndarray, np.ndarray]], height: int) -> Self:
        """From the rows and the values of each column."""
        rows, values = zip(*columns, strict=True)
        starts = np.cumsum([0, *map(len, rows)])
        return cls(starts, np.concatenate(rows), np.concatenate(values), height)

    @property
    def width(self) -> int:
        return len(self.starts) - 1

    def column(self, column: int) -> tuple[np.ndarray, np.ndarray]:
        entries = slice(self.starts[column], self.starts[column + 1])
        return self.rows[entries], self.values[entries]

    def between(self, first: int, stop: int) -> Self:
        """A run of columns, without a copy. Any past the last are empty."""
        return self._replace(starts=self.starts.take(range(first, stop + 1), mode="clip"))

    def dense_columns(self) -> np.ndarray:
        """An array with a row for each column."""
        return _dense_columns(self)

    def squares(self) -> np.ndarray:
        """Each column's sum of squares."""
        return run_sums(self.values[: self.starts[-1]] ** 2, self.starts)

    def products(self, other: Self) -> np.ndarray:
        """Each of these columns times each of the other's: `self.T @ other`."""
        return _products(self, other)

    def transposed(self) -> Self:
        starts, columns, values = _transposed(self)
        return type(self)(starts, columns, values, self.width)


def run_sums(values: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The sum of each run of `values`, which may be empty."""
    filled, sums = np.diff(starts) > 0, np.zeros(len(starts) - 1)
    sums[filled] = np.add.reduceat(values, starts[:-1][filled])
    return sums


@kernel
def _dense_columns(matrix: SparseMatrix) -> np.ndarray:
    dense = np.zeros((len(matrix.starts) - 1, matrix.height))
    for column in range(len(dense)):
        for entry in range(matrix.starts[column], matrix.starts[column + 1]):
            dense[column, matrix.rows[entry]] = matrix.values[entry]
    return dense


@kernel
def _products(left: SparseMatrix, right: SparseMatrix) -> np.ndarray:
    products = np.zeros((len(left.starts) - 1, len(right.starts) - 1))
    dense = np.zeros(left.height)
    for column in range(len(products)):
        for entry in range(left.starts[column], left.starts[column + 1]):
            dense[left.rows[entry]] = left.values[entry]
        for other in range(products.shape[1]):
            for entry in range(right.starts[other], right.starts[other + 1]):
                products[column, other] += dense[right.rows[entry]] * right.values[entry]
        for entry in range(left.starts[column], left.starts[column + 1]):
            dense[left.rows[entry]] = 0
    return products


@kernel
def _transposed(matrix: SparseMatrix) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A counting sort of the entries by their rows."""
    starts = np.zeros(matrix.height + 1, np.int64)
    for row in matrix.rows[matrix.starts[0] : matrix.starts[-1]]:
        starts[row + 1] += 1
    for row in range(matrix.height):
        starts[row + 1] += starts[row]
    free, columns, values = starts.copy(), np.empty(starts[-1], np.uint32), np.empty(starts[-1])
    for column in range(len(matrix.starts) - 1):
        for entry in range(np.uint64(matrix.starts[column]), np.uint64(matrix.starts[column + 1])):
            row = matrix.rows[entry]
            columns[np.uint64(free[row])], values[np.uint64(free[row])] = (
                column,
                matrix.values[entry],
            )
            free[row] += 1
    return starts, columns, values
