"""Residuals: what is left of some columns once other columns have explained what they can.

A residual is x - Q c, where c holds the coefficients of x on the columns of Q. It is dense even if
x is sparse, so the regressions never form it. They need only its products with other columns, and
`residual_products` gets those from the products of x and Q. The permutation test does need the
residuals themselves, and `residualise` makes them.
"""

import numpy as np

from fuzzylib.common.compiled import kernel, summing_step

_LOST = 1e-10
"""A column that keeps less than this share of the largest sum of squares adds nothing new."""


@kernel
def residual_products(x_y: np.ndarray, coefficients: np.ndarray, q_y: np.ndarray) -> np.ndarray:
    """(X - Q C).T @ Y, from X.T @ Y and Q.T @ Y. `coefficients` has a row for each column of X."""
    products = x_y.copy()
    for x in range(len(coefficients)):
        for q in range(len(q_y)):
            for y in range(q_y.shape[1]):
                products[x, y] -= coefficients[x, q] * q_y[q, y]
    return products


def residual_squares(
    squares: np.ndarray,
    x_q: np.ndarray,
    coefficients: np.ndarray | None = None,
    q_q: np.ndarray | None = None,
) -> np.ndarray:
    """Each residual's sum of squares, from those of X and from X.T @ Q.

    On the rows that Q is orthonormal on, X.T @ Q is itself the coefficients. On other rows, give
    the `coefficients` and Q.T @ Q.
    """
    if coefficients is None:
        return squares - (x_q**2).sum(axis=1)
    return squares + (coefficients * (coefficients @ q_q - 2 * x_q)).sum(axis=1)


@summing_step
def weighted_product(a: np.ndarray, b: np.ndarray, weights: np.ndarray) -> float:
    total = 0.0
    for row in range(len(weights)):
        total += a[row] * b[row] * weights[row]
    return total


@kernel
def residualise(columns: np.ndarray, predictors: int, weights: np.ndarray) -> None:
    """The Gram-Schmidt process, in place, under the weighted product.

    The first so many columns, the `predictors`, become orthonormal, or zero if they add nothing.
    The other columns become their residuals on those.
    """
    largest = 0.0
    for at in range(predictors):
        largest = max(largest, weighted_product(columns[at], columns[at], weights))
    for at in range(predictors):
        unit = columns[at]
        squares = weighted_product(unit, unit, weights)
        scale = 1 / np.sqrt(squares) if squares > max(_LOST * largest, 1e-20) else 0.0
        for row in range(len(unit)):
            unit[row] *= scale
        for later in range(at + 1, len(columns) if scale else 0):
            column = columns[later]
            slope = weighted_product(unit, column, weights)
            for row in range(len(unit)):
                column[row] -= slope * unit[row]
