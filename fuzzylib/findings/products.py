"""The passes over the data that the selection makes. Every gain follows from these products alone.

The kernels take the degrees either by condition, from a `FuzzyDatabase`, or by row, as the miners'
`Entries` with each row's first and last entry in `paths`.
"""

from typing import NamedTuple, Self

import numpy as np

from fuzzylib.common.compiled import kernel, kernel_step
from fuzzylib.core.covariates import BSplines
from fuzzylib.core.degrees import ONE
from fuzzylib.core.lanes import add_products, aligned
from fuzzylib.core.matrices import SparseMatrix
from fuzzylib.core.projection import residual_squares
from fuzzylib.mining.sparse import Entries

POOL = 96
"""The most conditions that an antecedent of the beam is extended by."""
VECTOR_WIDTH = 8
"""So many floats fill one vector of the processor."""


class RegressorSums(NamedTuple):
    """What is needed of some regressors x, whatever the goal. The last axis runs over them.

    Attributes
    ----------
    on_covariates : Q' x, of shape (q, regressors).
    residual_squares : |M x|^2, the sum of squares that the covariates leave.
    mean_degree : the sum of x^2 over the sum of x, which is 1 for crisp degrees.
    """

    on_covariates: np.ndarray
    residual_squares: np.ndarray
    mean_degree: np.ndarray

    @classmethod
    def of(cls, sums: np.ndarray, to_basis: np.ndarray) -> Self:
        """From a row of products with each B-spline, and a last row of sums of squares."""
        on_splines, squares = sums[:-1], sums[-1]
        on_covariates = to_basis.T @ on_splines
        totals = np.maximum(on_splines.sum(axis=0), 1e-9)  # A row's B-splines add up to 1.
        return cls(on_covariates, residual_squares(squares, on_covariates.T), squares / totals)


@kernel
def condition_sums(
    starts: np.ndarray,
    rows: np.ndarray,
    degrees: np.ndarray,
    conditions: np.ndarray,
    splines: BSplines,
    knots: int,
) -> np.ndarray:
    """What `RegressorSums.of` takes, for antecedents of one condition."""
    sums = np.zeros((len(conditions), knots + 1))
    left_knot, right_share = splines.left_knot, splines.right_share
    for place, condition in enumerate(conditions):
        on_splines, squares = sums[place], 0.0
        for entry in range(np.uint64(starts[condition]), np.uint64(starts[condition + 1])):
            row, degree = rows[entry], degrees[entry] * (1 / ONE)
            on_splines[left_knot[row]] += degree * (1 - right_share[row])
            on_splines[left_knot[row] + 1] += degree * right_share[row]
            squares += degree * degree
        sums[place, knots] = squares
    return sums.T


@kernel
def sparse_on_conditions(
    matrix: SparseMatrix, entries: Entries, paths: np.ndarray, conditions: int
) -> np.ndarray:
    """Each column's product with the degrees of each condition."""
    terms, degrees = entries.terms, entries.degrees
    products = np.zeros((len(matrix.starts) - 1, conditions))
    for column in range(len(products)):
        sums = products[column]
        for at in range(matrix.starts[column], matrix.starts[column + 1]):
            row, weight = matrix.rows[at], matrix.values[at] * (1 / ONE)
            if weight == 0:
                continue
            for entry in range(np.uint64(paths[row]["first"]), np.uint64(paths[row]["stop"])):
                sums[terms[entry]] += weight * np.int32(degrees[entry])
    return products


@kernel
def dense_on_conditions(
    columns: np.ndarray, entries: Entries, paths: np.ndarray, conditions: int
) -> np.ndarray:
    """The same for `VECTOR_WIDTH` dense columns, which share one pass over the rows."""
    sums = aligned(conditions * VECTOR_WIDTH, np.float64)
    for row, path in enumerate(paths):
        y = columns[:, row]
        values = y[0], y[1], y[2], y[3], y[4], y[5], y[6], y[7]
        for entry in range(np.uint64(path["first"]), np.uint64(path["stop"])):
            x, place = np.int32(entries.degrees[entry]) * (1 / ONE), entries.terms[entry]
            add_products(sums, place * VECTOR_WIDTH, values, (x, x, x, x, x, x, x, x))
    return sums.reshape(conditions, VECTOR_WIDTH).T.copy()


@kernel
def pool_degrees(
    starts: np.ndarray,
    rows: np.ndarray,
    degrees: np.ndarray,
    pool: np.ndarray,
    required: np.ndarray,
    height: int,
) -> tuple[np.ndarray, np.ndarray]:
    """The rows that hold one of the `required` conditions, which in baskets are few, and a dense
    table of those rows' degrees in the conditions of the pool."""
    lines = np.zeros(height, np.uint32)
    for condition in required:
        for row in rows[starts[condition] : starts[condition + 1]]:
            lines[row] = 1
    chosen = np.flatnonzero(lines)
    lines[:] = len(chosen)  # Every other row writes to one spare line, which saves a branch.
    for line, row in enumerate(chosen):
        lines[row] = line
    table = aligned((len(chosen) + 1) * POOL, np.float32).reshape(-1, POOL)
    for place, condition in enumerate(pool):
        for entry in range(np.uint64(starts[condition]), np.uint64(starts[condition + 1])):
            table[lines[rows[entry]], place] = np.int32(degrees[entry]) * (1 / ONE)
    return chosen, table


@kernel
def extension_sums(
    rows: np.ndarray,
    table: np.ndarray,
    beam: np.ndarray,
    columns: np.ndarray,
    splines: BSplines,
    knots: int,
) -> np.ndarray:
    """For each antecedent of the beam extended by each condition of the pool, the products of its
    degrees with each of the dense `columns`, with each B-spline, and with themselves.

    `rows` and `table` come from `pool_degrees`, and the beam's conditions are places in that pool.
    The result has the shape (antecedents, products, POOL).
    """
    shape = len(beam), len(columns) + knots + 1, POOL
    sums = aligned(shape[0] * shape[1] * POOL, np.float64).reshape(shape)
    for line, row in enumerate(rows):
        spline, share = len(columns) + splines.left_knot[row], splines.right_share[row]
        for antecedent in range(len(beam)):
            degree = np.float32(1)
            for member in range(beam.shape[1]):
                degree = min(degree, table[line, beam[antecedent, member]])
            if degree == 0:
                continue
            for place in range(POOL):
                sums[antecedent, -1, place] += np.float64(min(degree, table[line, place])) ** 2
            _add_extensions(sums, antecedent, spline, 1 - share, degree, table, line)
            _add_extensions(sums, antecedent, spline + 1, share, degree, table, line)
            for column in range(len(columns)):
                _add_extensions(sums, antecedent, column, columns[column, row], degree, table, line)
    return sums


@kernel_step
def _add_extensions(
    sums: np.ndarray,
    antecedent: int,
    product: int,
    weight: float,
    degree: float,
    table: np.ndarray,
    line: int,
) -> None:
    if weight != 0:
        for place in range(POOL):
            sums[antecedent, product, place] += weight * min(degree, table[line, place])
