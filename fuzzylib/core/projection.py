"""Taking what some columns explain out of others, inside a kernel."""

import numpy as np

from fuzzylib.common.compiled import kernel, summing_step

_LOST = 1e-10
"""A column that keeps less than this share of the largest sum of squares adds nothing new."""


@summing_step
def weighted_product(a: np.ndarray, b: np.ndarray, weights: np.ndarray) -> float:
    total = 0.0
    for row in range(len(weights)):
        total += a[row] * b[row] * weights[row]
    return total


@kernel
def take_out(columns: np.ndarray, known: int, weights: np.ndarray) -> None:
    """Gram and Schmidt's process, in place, under the weighted product.

    The first `known` columns become orthonormal, or zero if they add nothing. The others lose all
    that those explain.
    """
    largest = 0.0
    for at in range(known):
        largest = max(largest, weighted_product(columns[at], columns[at], weights))
    for at in range(known):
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
