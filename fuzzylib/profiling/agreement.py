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
must agree this well by themselves, unless one column is only a flag."""
_LEAST_IN_CHANGES = 0.5


def ranks(column: np.ndarray) -> np.ndarray:
    """Equal values share their mean rank, and a gap stays NaN."""
    _, codes, counts = np.unique(column, return_inverse=True, return_counts=True)
    return np.where(np.isnan(column), np.nan, (np.cumsum(counts) - counts / 2)[codes])


def spearman(first: np.ndarray, second: np.ndarray) -> float:
    """Of columns without gaps. It is 0 if either is constant."""
    return _correlation(ranks(first) - len(first) / 2, ranks(second) - len(second) / 2)


def _correlation(one: np.ndarray, other: np.ndarray) -> float:
    """Of columns whose mean is 0."""
    return float(one @ other / (math.sqrt((one @ one) * (other @ other)) or 1))


def _evidence(r: float, rows: int) -> float:
    """Between independent columns, p is about (1 - r²)^((n - 2) / 2)."""
    return -(rows - 2) / 2 * math.log(max(1 - r * r, 1e-12))


def agreement(first: np.ndarray, second: np.ndarray, tried: float, fitted: int = 0) -> float:
    """Spearman's r, or 0 if it may be chance or rests on a few rows.

    Ties leave few different orders of the rows, so the evidence is capped at half of theirs.
    A column that was `fitted` to the other by so many coefficients has as many rows fewer.
    """
    first, second = where_known(first, second)
    if len(first) <= _FEWEST_UNUSUAL + fitted:
        return 0.0
    r, is_usual, has_flag = spearman(first, second), np.ones(len(first), bool), False
    evidence = _evidence(r, len(first) - fitted)
    for column in (first, second):
        values, counts = np.unique(column, return_counts=True)
        if len(column) - counts.max() < _FEWEST_UNUSUAL:
            return 0.0
        evidence = min(evidence, log_arrangements(counts) / 2)
        is_usual &= column == values[counts.argmax()]
        has_flag |= len(values) == 2
    if is_usual.mean() > 0.5 and not has_flag:
        among_unusual = spearman(first[~is_usual], second[~is_usual]) * np.sign(r)
        if among_unusual < _LEAST_AMONG_UNUSUAL:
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
    if len(moments) < _FEWEST_UNUSUAL:
        return False
    # The rows of one moment have no order, so their mean stands for them.
    starts = np.flatnonzero(np.diff(series, prepend=-np.inf) + abs(np.diff(moments, prepend=0)))
    sizes, is_step = np.diff(starts, append=len(moments)), np.diff(series[starts]) == 0
    steps, deviations = [], []
    for column in (first, second):
        least = np.repeat(np.minimum.reduceat(column, starts), sizes)
        excess = (
            np.add.reduceat(column - least, starts) / sizes
        )  # It is exactly 0 if all are equal.
        steps.append(np.diff(least[starts] + excess)[is_step])
        deviations.append((column - least - np.repeat(excess, sizes))[np.repeat(sizes > 1, sizes)])
    # The deviations from each moment's mean are free of any trend too.
    shared_moments = int(np.count_nonzero(sizes > 1))
    return _rise_together(steps, 0, tried) or _rise_together(deviations, shared_moments, tried)


def _rise_together(pair: list[np.ndarray], fitted: int, tried: float) -> bool:
    r = spearman(*pair)
    return r >= _LEAST_IN_CHANGES and is_beyond_chance(_evidence(r, len(pair[0]) - fitted), tried)


def reverses_within(groupings: np.ndarray, first: np.ndarray, second: np.ndarray) -> bool:
    """Whether two columns that rise together go opposite ways within the categories of any of the
    `groupings`, which is Simpson's paradox."""
    ranked = (ranks(first), ranks(second)) if len(groupings) else ()
    for grouping in groupings:
        codes, *pair = where_known(grouping, *ranked)
        sizes = np.bincount(codes := codes.astype(int))
        r = _correlation(*(c - np.bincount(codes, c)[codes] / sizes[codes] for c in pair))
        if r < 0 and is_beyond_chance(_evidence(r, len(codes) - int(np.count_nonzero(sizes))), 1):
            return True
    return False
