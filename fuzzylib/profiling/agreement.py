"""How closely two columns of numbers rise and fall together, by Spearman's rank correlation."""

import math

import numpy as np

from fuzzylib.core.transactions import Transactions
from fuzzylib.profiling.cells import where_known
from fuzzylib.profiling.chance import is_beyond_chance, log_arrangements

_FEWEST_UNUSUAL = 10
"""Each column must have so many rows that do not hold its commonest value."""
_LEAST_AMONG_UNUSUAL = 0.8
"""Columns that are mostly 0 in the same rows correlate whatever their other values are. So those
must agree this well by themselves."""
_LEAST_IN_CHANGES = 0.5


def ranks(column: np.ndarray) -> np.ndarray:
    """Equal values share their mean rank, and a gap stays NaN."""
    _, codes, counts = np.unique(column, return_inverse=True, return_counts=True)
    return np.where(np.isnan(column), np.nan, (np.cumsum(counts) - counts / 2)[codes])


def spearman(first: np.ndarray, second: np.ndarray) -> float:
    """Of columns without gaps. It is 0 if either is constant."""
    one, other = ranks(first) - len(first) / 2, ranks(second) - len(second) / 2
    return float(one @ other / (math.sqrt((one @ one) * (other @ other)) or 1))


def agreement(first: np.ndarray, second: np.ndarray, tried: float, fitted: int = 0) -> float:
    """Spearman's r, or 0 if it may be chance or rests on a few rows.

    Under independence, p is about (1 - r²)^((n - 2) / 2). Where ties leave few different orders of
    the rows it is larger, so the evidence is capped at half of what those orders could give.
    A column that was `fitted` to the other by so many coefficients has as many rows fewer.
    """
    first, second = where_known(first, second)
    if len(first) <= _FEWEST_UNUSUAL + fitted:
        return 0.0
    r, is_usual = spearman(first, second), np.ones(len(first), bool)
    evidence = -(len(first) - 2 - fitted) / 2 * math.log(max(1 - r * r, 1e-12))
    for column in (first, second):
        values, counts = np.unique(column, return_counts=True)
        if len(column) - counts.max() < _FEWEST_UNUSUAL:
            return 0.0
        evidence = min(evidence, log_arrangements(counts) / 2)
        is_usual &= column == values[counts.argmax()]
    if is_usual.mean() > 0.5 and np.ptp(first[~is_usual]) and np.ptp(second[~is_usual]):
        is_flag = len(counts) == 2  # Its unusual rows are all alike, but for mismatches.
        among_unusual = spearman(first[~is_usual], second[~is_usual]) * np.sign(r)
        if not is_flag and among_unusual < _LEAST_AMONG_UNUSUAL:
            return 0.0
    return r if is_beyond_chance(evidence, tried) else 0.0


def changes_agree(data: Transactions, first: np.ndarray, second: np.ndarray, tried: float) -> bool:
    """Whether two whole columns that rise together also do so from one moment to the next.

    Any two trends correlate, and so do many random walks, but their changes do not.
    """
    time, series = data.dependence.time, data.dependence.series
    if time is None:
        return True
    series = np.zeros(len(data)) if series is None else series.astype(float)
    columns = where_known(series, time.moments, first, second)
    order = np.lexsort(columns[::-1])
    series, moments, first, second = (column[order] for column in columns)
    # The rows of one moment have no order, so their mean stands for them.
    starts = np.flatnonzero(np.diff(series, prepend=-np.inf) + abs(np.diff(moments, prepend=0)))
    if len(starts) <= len(moments) / _FEWEST_UNUSUAL:
        return _agree_within_moments(first, second, starts, tried)
    sizes, is_step = np.diff(starts, append=len(moments)), np.diff(series[starts]) == 0
    one, other = (np.diff(np.add.reduceat(c, starts) / sizes)[is_step] for c in (first, second))
    return _rise_together(one, other, tried)


def _agree_within_moments(
    first: np.ndarray, second: np.ndarray, starts: np.ndarray, tried: float
) -> bool:
    """Where many rows share each moment, their differences from its mean are free of any trend."""
    sizes = np.diff(starts, append=len(first))
    one, other = (c - np.repeat(np.add.reduceat(c, starts) / sizes, sizes) for c in (first, second))
    return _rise_together(one, other, tried)


def _rise_together(first: np.ndarray, second: np.ndarray, tried: float) -> bool:
    r = spearman(first, second)
    evidence = -(len(first) - 2) / 2 * math.log(max(1 - r * r, 1e-12))
    return r >= _LEAST_IN_CHANGES and is_beyond_chance(evidence, tried)
