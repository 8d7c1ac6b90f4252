"""One test serves every claim of a finding: would shuffling this item's degrees give as much?

The statistic is a weighted sum of products of two variables, after what is already known has been
taken out of both. Its tail over the shuffles comes from a saddlepoint approximation, which keeps
the skew of rare items and stays accurate at the very small p-values that a large search needs.
"""

from typing import NamedTuple

import numpy as np

from fuzzylib.common.compiled import kernel, kernel_step, summing_step
from fuzzylib.core.projection import take_out, weighted_product

_LEVELS, _FACTOR_LEVELS = 17, 257
"""Within a stratum, each value is shared between the nearest two of so many even levels, and so is
each factor. That keeps their means and can only widen the tail."""
STEP, STRATUM, TIMES = range(3)


class Setting(NamedTuple):
    """How much each row counts, which rows may swap, and the columns of what is known."""

    weights: np.ndarray
    strata: np.ndarray
    known: list[np.ndarray]


def log_p_value(shuffled: np.ndarray, other: np.ndarray, setting: Setting) -> float:
    """The logarithm of the chance that shuffling gives so positive a relation between the two."""
    columns = np.array([*setting.known, shuffled, other], float)
    return _log_p_value(columns, setting.weights, setting.strata)


@kernel
def _log_p_value(columns: np.ndarray, weights: np.ndarray, strata: np.ndarray) -> float:
    """The last two columns are the variables, and any before them are known."""
    rows, known = np.flatnonzero(weights), len(columns) - 2
    if len(rows) < len(columns):
        return 0.0
    weights, strata = weights[rows], strata[rows].astype(np.uint32)
    sizes, totals = np.zeros(strata.max() + 1), np.zeros(strata.max() + 1)
    for row, stratum in enumerate(strata):
        sizes[stratum] += 1
        totals[stratum] += weights[row]
    left = np.empty((len(columns), len(rows)))
    for column in range(len(columns)):
        _centre(columns[column], rows, weights, strata, totals, left[column])
    take_out(left, known, weights)
    values, other = left[known], left[known + 1]
    if not _exceeds(values, 1e-6) or not _exceeds(other, 1e-6):
        return 0.0
    # Every mean and slope that was fitted has used up one row's worth of the variance.
    for stratum, size in enumerate(sizes):
        totals[stratum] = np.sqrt(size / max(size - 1, 1) * len(rows) / (len(rows) - known))
    seen = weighted_product(values, other, weights)
    for row, stratum in enumerate(strata):
        other[row] *= weights[row] * totals[stratum]
    return _log_tail(values, other, strata, sizes, seen)


@kernel
def _centre(
    column: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    strata: np.ndarray,
    totals: np.ndarray,
    centred: np.ndarray,
) -> None:
    """Write the column's `rows` into `centred`, less the weighted mean of each one's stratum."""
    means = np.zeros(len(totals))
    for at, stratum in enumerate(strata):
        centred[at] = column[np.uint64(rows[at])]
        means[stratum] += weights[at] * centred[at]
    for stratum, total in enumerate(totals):
        means[stratum] /= max(total, 1e-300)
    for at, stratum in enumerate(strata):
        centred[at] -= means[stratum]


@kernel_step
def _exceeds(values: np.ndarray, limit: float) -> bool:
    at = 0
    while at < len(values) and abs(values[at]) < limit:
        at += 1
    return at < len(values)


@kernel
def _log_tail(
    values: np.ndarray, factors: np.ndarray, strata: np.ndarray, sizes: np.ndarray, seen: float
) -> float:
    """Of the sum of each factor times a value drawn from its stratum, reaching `seen`."""
    shares, least, spacings = _levels(values, strata, len(sizes), np.int64(_LEVELS))
    target = seen
    for row, stratum in enumerate(strata):
        target -= factors[row] * least[stratum]
    for stratum, size in enumerate(sizes):
        shares[stratum] /= max(size, 1)
    rows, longest = _steps(factors, strata, spacings)
    _, mean, variance, _ = _cumulants(shares, rows, 0.0)
    if target <= mean or variance <= 0:
        return 0.0
    # Chernoff's bound holds at every tilt. Newton's steps, kept in a bracket, find the best.
    low, high, best, sharpening = 0.0, 200 / longest, 0.0, 1.0
    tilt = min((target - mean) / variance, 4 / longest)
    for _ in range(30):
        cumulant, mean, variance, jump = _cumulants(shares, rows, tilt)
        if cumulant - tilt * target < best:
            best = cumulant - tilt * target
            # The saddlepoint's factor, lowered as for a sum that moves in whole jumps.
            sharpening = np.sqrt(2 * np.pi * variance) * -np.expm1(-tilt * jump) / jump
        if (target - mean) ** 2 < 0.05 * variance:
            break
        low, high = (tilt, high) if mean < target else (low, tilt)
        newton = min(tilt + (target - mean) / max(variance, 1e-300), 3 * tilt)
        tilt = newton if low < newton < high else (low + high) / 2
    return best - np.log(max(sharpening, 1.0))


@kernel
def _levels(
    values: np.ndarray, strata: np.ndarray, count: int, levels: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each of `count` strata: its number of values at each level, its lowest level, and the
    spacing of its levels."""
    least, most = np.full(count, np.inf), np.full(count, -np.inf)
    for row, stratum in enumerate(strata):
        if values[row] < least[stratum]:
            least[stratum] = values[row]
        if values[row] > most[stratum]:
            most[stratum] = values[row]
    numbers, spacings, scales = np.zeros((count, levels)), np.zeros(count), np.zeros(count)
    for stratum in range(count):
        if most[stratum] > least[stratum]:
            spacings[stratum] = (most[stratum] - least[stratum]) / (levels - 1)
            scales[stratum] = 1 / spacings[stratum]
    for row, stratum in enumerate(strata):
        place = (values[row] - least[stratum]) * scales[stratum]
        below = min(int(place), levels - 2)
        numbers[stratum, np.uint64(below)] += max(below + 1 - place, 0.0)
        numbers[stratum, np.uint64(below + 1)] += place - below
    return numbers, least, spacings


@kernel
def _steps(
    factors: np.ndarray, strata: np.ndarray, spacings: np.ndarray
) -> tuple[np.ndarray, float]:
    """Rows of a step, its stratum and how often it comes, where a step is what one level of a value
    adds to the sum. Also the most by which one row can move the sum."""
    numbers, least, apart = _levels(factors, strata, len(spacings), np.int64(_FACTOR_LEVELS))
    rows, size, longest = np.empty((min(numbers.size, 2 * len(factors)), 3)), 0, 0.0
    for stratum, spacing in enumerate(spacings):
        for level in range(_FACTOR_LEVELS):
            if numbers[stratum, level] > 0:
                step = (least[stratum] + level * apart[stratum]) * spacing
                rows[size, STEP], rows[size, STRATUM] = step, stratum
                rows[size, TIMES] = numbers[stratum, level]
                size, longest = size + 1, max(longest, abs(step))
    return rows[:size], longest * (_LEVELS - 1)


@summing_step
def _cumulants(
    shares: np.ndarray, rows: np.ndarray, tilt: float
) -> tuple[float, float, float, float]:
    """The sum's cumulant generating function at `tilt` and its first two derivatives, and how far
    one row can move the sum, as a mean weighted by the rows' variances."""
    cumulant = mean = variance = jumps = 0.0
    for row in range(len(rows)):
        step, stratum, times = rows[row, STEP], int(rows[row, STRATUM]), rows[row, TIMES]
        ratio, mass, first, second = np.exp(tilt * step), 0.0, 0.0, 0.0
        for level in range(_LEVELS - 1, -1, -1):
            share = shares[stratum, level]
            mass = mass * ratio + share
            first = first * ratio + share * level
            second = second * ratio + share * level * level
        own = times * step**2 * max(second / mass - (first / mass) ** 2, 1e-300)
        cumulant, mean = cumulant + times * np.log(mass), mean + times * step * first / mass
        variance, jumps = variance + own, jumps + own * abs(step)
    return cumulant, mean, variance, (_LEVELS - 1) * jumps / variance
