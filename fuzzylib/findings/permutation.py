"""The one test of findings: would shuffling some degrees relate them as closely to an outcome?

The statistic is T = the sum over rows of x * y, where x are the degrees and y the outcome.
Both are residuals: each has lost its mean within each stratum, and what the controls explain.
Shuffling residuals in place of the values is the scheme of Kennedy (1995), after Freedman and Lane
(1983). No shuffle is drawn, as a search needs p-values far below any that drawing could reach. The
tail of T comes from `saddlepoint`.
"""

from typing import NamedTuple

import numpy as np

from fuzzylib.common.compiled import kernel
from fuzzylib.core.projection import residualise
from fuzzylib.findings.saddlepoint import log_tail

_ROUNDING = 1e-6
"""A residual that is nowhere larger than this is rounding error."""


class Shuffle(NamedTuple):
    """Attributes
    ----------
    rows : those that take part.
    strata : a number for each row of the data. Only rows with the same number swap their degrees.
    controls : columns whose effect is allowed for.
    """

    rows: np.ndarray
    strata: np.ndarray
    controls: list[np.ndarray]


class Tested(NamedTuple):
    """`log_p` is the logarithm of the chance that shuffling gives so positive a relation. `x` and
    `y` are the residuals, in the rows that took part."""

    log_p: float
    x: np.ndarray
    y: np.ndarray


def shuffled(degrees: np.ndarray, outcome: np.ndarray, shuffle: Shuffle) -> Tested:
    rows, controls = shuffle.rows, len(shuffle.controls)
    columns = np.array(
        [column.take(rows) for column in (*shuffle.controls, degrees, outcome)], float
    )
    if len(rows) < len(columns):
        return Tested(0.0, *columns[-2:])
    strata = shuffle.strata.take(rows).astype(np.uint32)
    sizes = _centre(columns, strata)
    residualise(columns, controls, np.ones(len(rows)))
    x, y = columns[-2:]
    if min(x.max(), y.max()) < _ROUNDING:
        return Tested(0.0, x, y)
    # Each mean and slope that was fitted has used up a degree of freedom, and left the residuals
    # smaller than the noise. The factors of x are widened to make up for it.
    widening = np.sqrt(sizes / np.maximum(sizes - 1, 1) * len(rows) / (len(rows) - controls))
    return Tested(log_tail(x, y * widening.take(strata), strata, sizes, (x * y).sum()), x, y)


@kernel
def _centre(columns: np.ndarray, strata: np.ndarray) -> np.ndarray:
    """Take from each column the mean of each row's stratum, in place. Returns the strata's
    sizes."""
    sizes = np.zeros(strata.max() + 1)
    for stratum in strata:
        sizes[stratum] += 1
    for column in columns:
        sums = np.zeros(len(sizes))
        for row, stratum in enumerate(strata):
            sums[stratum] += column[row]
        for row, stratum in enumerate(strata):
            column[row] -= sums[stratum] / sizes[stratum]
    return sizes
