"""How closely columns of numbers rise and fall together, by Spearman's rank correlation r."""

import math
from collections.abc import Iterator

import numpy as np

from fuzzylib.profiling.cells import Cells, where_known
from fuzzylib.profiling.chance import is_beyond_chance, log_arrangements

_FEWEST_UNUSUAL = 10
"""Each column must have so many rows that do not hold its commonest value."""
_LEAST_AMONG_UNUSUAL = 0.8
"""Columns that are mostly 0 in the same rows correlate whatever their other values are. So those
must agree this well by themselves, unless one column is only a flag."""
_BLOCK = 256
"""So many columns are compared with all others at once, which bounds the memory."""


def ranks(column: np.ndarray) -> np.ndarray:
    """Centred on 0. Equal values share their mean rank, and a gap stays NaN."""
    _, codes, counts = np.unique(column, return_inverse=True, return_counts=True)
    is_gap = np.isnan(column)
    centred = np.cumsum(counts) - counts / 2 - np.count_nonzero(~is_gap) / 2
    return np.where(is_gap, np.nan, centred[codes])


def pearson(first: np.ndarray, second: np.ndarray) -> float:
    """Of columns whose mean is 0. It is 0 if either is constant."""
    return float(first @ second / (math.sqrt((first @ first) * (second @ second)) or 1))


def spearman(first: np.ndarray, second: np.ndarray) -> float:
    """Of columns without gaps."""
    return pearson(ranks(first), ranks(second))


def evidence_of(r: float, rows: int) -> float:
    """Between independent columns, p is about (1 - r²)^((n - 2) / 2)."""
    return -(rows - 2) / 2 * math.log(max(1 - r * r, np.finfo(float).eps))


def agreement(first: np.ndarray, second: np.ndarray, tried: float, fitted: int = 0) -> float:
    """Spearman's r, or 0 if it may be chance or rests on a few rows.

    Ties leave few different orders of the rows, so the evidence is capped at half of theirs.
    A column that was `fitted` to the other by so many coefficients has as many rows fewer.
    """
    first, second = where_known(first, second)
    if len(first) <= _FEWEST_UNUSUAL + fitted:
        return 0.0
    r, is_usual, has_flag = spearman(first, second), np.ones(len(first), bool), False
    evidence = evidence_of(r, len(first) - fitted)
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


def rough_correlations(cells: Cells) -> Iterator[tuple[int, np.ndarray]]:
    """Each numeric item, and its |r| with all of them in the sample, but 0 with itself.

    Where there are gaps this is only near Spearman's, as the shared rows are not ranked anew.
    """
    ranked = np.array([ranks(column) for column in cells.sample(cells.numeric)], np.float32)
    known, ranked = (~np.isnan(ranked)).astype(np.float32), np.nan_to_num(ranked)
    squares = ranked**2
    for start in range(0, len(ranked), _BLOCK):
        block = slice(start, start + _BLOCK)
        scales = np.sqrt((squares[block] @ known.T) * (known[block] @ squares.T))
        sizes = abs(ranked[block] @ ranked.T) / np.where(scales > 0, scales, 1)
        np.fill_diagonal(sizes[:, block], 0)
        yield from zip(cells.numeric[block], sizes, strict=True)
