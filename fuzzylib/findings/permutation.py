"""The one test of findings: would shuffling some degrees relate them as closely to an outcome?

The statistic is T = the sum over rows of weight * x * y, where x are the degrees and y the outcome.
Both are residuals: each has lost its mean within each stratum, and what the controls explain.
Shuffling residuals in place of the values is the scheme of Kennedy (1995), after Freedman and Lane
(1983). No shuffle is drawn, as a search needs p-values far below any that drawing could reach. The
tail of T comes from `saddlepoint`.
"""

from typing import NamedTuple

import numpy as np

from fuzzylib.common.compiled import kernel, kernel_step
from fuzzylib.core.projection import residualise, weighted_product
from fuzzylib.findings.saddlepoint import log_tail

_ROUNDING = 1e-6
"""A residual that is nowhere larger than this is rounding error."""


class Shuffle(NamedTuple):
    """Attributes
    ----------
    weights : how much each row counts. A row with none takes no part.
    strata : a number for each row. Only rows with the same number swap their degrees.
    controls : columns whose effect is allowed for.
    """

    weights: np.ndarray
    strata: np.ndarray
    controls: list[np.ndarray]


def log_p_value(degrees: np.ndarray, outcome: np.ndarray, shuffle: Shuffle) -> float:
    """The logarithm of the chance that shuffling gives so positive a relation between the two."""
    columns = np.array([*shuffle.controls, degrees, outcome], float)
    return _log_p_value(columns, shuffle.weights, shuffle.strata)


@kernel
def _log_p_value(columns: np.ndarray, weights: np.ndarray, strata: np.ndarray) -> float:
    """The last two columns are x and y, and any before them are the controls."""
    rows, controls = np.flatnonzero(weights), len(columns) - 2
    if len(rows) < len(columns):
        return 0.0
    weights, strata = weights[rows], strata[rows].astype(np.uint32)
    sizes, total_weights = np.zeros(strata.max() + 1), np.zeros(strata.max() + 1)
    for row, stratum in enumerate(strata):
        sizes[stratum] += 1
        total_weights[stratum] += weights[row]

    residuals = np.empty((len(columns), len(rows)))
    for column in range(len(columns)):
        _centre(columns[column], rows, weights, strata, total_weights, residuals[column])
    residualise(residuals, controls, weights)
    x, y = residuals[controls], residuals[controls + 1]
    if _is_nothing(x) or _is_nothing(y):
        return 0.0
    statistic = weighted_product(x, y, weights)

    # Each mean and slope that was fitted has used up a degree of freedom, and left the residuals
    # smaller than the noise. The factors of x are widened to make up for it.
    widening = np.empty(len(sizes))
    for stratum, size in enumerate(sizes):
        widening[stratum] = np.sqrt(size / max(size - 1, 1) * len(rows) / (len(rows) - controls))
    for row, stratum in enumerate(strata):
        y[row] *= weights[row] * widening[stratum]
    return log_tail(x, y, strata, sizes, statistic)


@kernel
def _centre(
    column: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    strata: np.ndarray,
    total_weights: np.ndarray,
    centred: np.ndarray,
) -> None:
    """Write the column's `rows` into `centred`, less the weighted mean of each one's stratum."""
    means = np.zeros(len(total_weights))
    for at, stratum in enumerate(strata):
        centred[at] = column[np.uint64(rows[at])]
        means[stratum] += weights[at] * centred[at]
    for stratum, total in enumerate(total_weights):
        means[stratum] /= max(total, 1e-300)
    for at, stratum in enumerate(strata):
        centred[at] -= means[stratum]


@kernel_step
def _is_nothing(residual: np.ndarray) -> bool:
    at = 0
    while at < len(residual) and abs(residual[at]) < _ROUNDING:
        at += 1
    return at == len(residual)
