"""Intervals and tests over repeated splits of one data set.

The splits overlap, so their results are not independent. The variance of their mean is widened
by the ratio of held-out to training rows (Nadeau and Bengio 2003).
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import stdtr, stdtrit

from fuzzylib.evaluation.results import Row

ENOUGH_FOR_A_TEST = 5
"""Two methods are tested against each other only on so many splits or more."""
LEVEL = 0.05
"""A difference is significant if its corrected p-value is at most this."""


def _standard_error(values: Sequence[float] | np.ndarray, holdout: float) -> float:
    return float(np.sqrt(np.var(values, ddof=1) * (1 / len(values) + holdout / (1 - holdout))))


def margin(values: Sequence[float] | np.ndarray, holdout: float) -> float | None:
    """Half the width of the 95% interval of the mean."""
    if len(values) < 2:
        return None
    return float(stdtrit(len(values) - 1, 1 - LEVEL / 2)) * _standard_error(values, holdout)


def interval(
    name: str, values: Sequence[float] | np.ndarray, holdout: float, limits: tuple[float, float]
) -> dict[str, float | None]:
    """A mean as `name`, and its 95% interval from `name_low` to `name_high`, within `limits`.

    `name_ci` is half its width, unless the limits have made it lopsided.
    """
    mean, half = float(np.mean(values)), margin(values, holdout)
    low = high = None
    if half is not None:
        low, high = np.clip([mean - half, mean + half], *limits).tolist()
        half = half if (low, high) == (mean - half, mean + half) else None
    return {name: mean, f"{name}_ci": half, f"{name}_low": low, f"{name}_high": high}


def paired_p_value(differences: np.ndarray, holdout: float) -> float:
    """Two-sided, for a mean difference of 0."""
    error, mean = _standard_error(differences, holdout), abs(differences.mean())
    if error == 0:
        return 1.0 if mean == 0 else 0.0
    return float(2 * stdtr(len(differences) - 1, -mean / error))


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values of a family of m tests, corrected for their number (Holm 1979).

    The k-th smallest is multiplied by m - k + 1, and none is left below a smaller one's result.
    """
    order, corrected = np.argsort(p_values), np.empty(len(p_values))
    factors = np.arange(len(p_values), 0, -1)
    corrected[order] = np.maximum.accumulate(np.array(p_values)[order] * factors)
    return np.minimum(corrected, 1.0).tolist()


def with_holm(tests: Sequence[Row]) -> list[Row]:
    """A family of tests, each with its `p_value` corrected as `p_holm`."""
    corrected = holm([test["p_value"] for test in tests])
    return [test | {"p_holm": p_holm} for test, p_holm in zip(tests, corrected, strict=True)]
