"""The upper tail of T = the sum over rows of factor * value, where values are shuffled in strata.

Each row is taken to draw its value from its stratum with replacement. That makes the rows
independent. Where the factors are 0 or 1 it can only raise Chernoff's bound (Hoeffding 1963,
theorem 4). Otherwise it is an approximation, whose level the tests check on shuffled data. With K
the cumulant generating function of T, and s the tilt at which K'(s) = t,

    P(T >= t)  is about  exp(K(s) - s t) / (sqrt(2 pi K''(s)) (1 - exp(-s h)) / h)

The numerator is Chernoff's bound. The divisor is the saddlepoint's correction for a sum that moves
in jumps of h (Daniels 1954; Bahadur and Rao 1960), and is used only where it is above 1. Unlike the
normal approximation, this keeps the skew of rare items, and its relative error stays small far out
in the tail. Robinson (1982) applied it to permutation tests.
"""

import numpy as np

from fuzzylib.common.compiled import kernel, summing_step

_VALUE_LEVELS, _FACTOR_LEVELS = 17, 257
"""To make K cheap, each value is shared between the nearest two of so many even levels of its
stratum, and so is each factor. That keeps their means, and can only widen the tail."""
STEP, STRATUM, ROWS = range(3)
"""The columns of a table of steps; see `_steps`."""
_FIRST_TILT, _HIGHEST_TILT = 4, 200
"""Limits on the tilt times the longest move of one row. The second keeps `exp` from overflowing."""
_MOST_ROUNDS = 30
_CLOSE_ENOUGH = 0.05
"""Newton's method stops when (K'(s) - t)^2 is below this share of K''(s)."""


@kernel
def log_tail(
    values: np.ndarray, factors: np.ndarray, strata: np.ndarray, sizes: np.ndarray, seen: float
) -> float:
    """The logarithm of P(T >= seen). `sizes` has the number of rows in each stratum."""
    probabilities, lowest, spacings = _levels(values, strata, len(sizes), np.int64(_VALUE_LEVELS))
    for stratum, size in enumerate(sizes):
        probabilities[stratum] /= max(size, 1)
    # From here on, values count from the lowest of their stratum.
    t = seen
    for row, stratum in enumerate(strata):
        t -= factors[row] * lowest[stratum]
    steps, longest_move = _steps(factors, strata, spacings)
    _, mean, variance, _ = _cumulants(probabilities, steps, 0.0)
    if t <= mean or variance <= 0:
        return 0.0

    # Chernoff's bound holds at every tilt, so stopping short of the best one is merely cautious.
    low, high = 0.0, _HIGHEST_TILT / longest_move
    tilt, log_bound, divisor = min((t - mean) / variance, _FIRST_TILT / longest_move), 0.0, 1.0
    for _ in range(_MOST_ROUNDS):
        cumulant, mean, variance, jump = _cumulants(probabilities, steps, tilt)
        if cumulant - tilt * t < log_bound:
            log_bound = cumulant - tilt * t
            divisor = np.sqrt(2 * np.pi * variance) * -np.expm1(-tilt * jump) / jump
        if (t - mean) ** 2 < _CLOSE_ENOUGH * variance:
            break
        # Newton's step may at most triple the tilt. If it leaves the bracket, that is halved.
        low, high = (tilt, high) if mean < t else (low, tilt)
        newton = min(tilt + (t - mean) / max(variance, 1e-300), 3 * tilt)
        tilt = newton if low < newton < high else (low + high) / 2
    return log_bound - np.log(max(divisor, 1.0))


@kernel
def _levels(
    values: np.ndarray, strata: np.ndarray, count: int, levels: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each of `count` strata: its number of values at each level, its lowest level, and the
    spacing of its levels."""
    lowest, highest = np.full(count, np.inf), np.full(count, -np.inf)
    for row, stratum in enumerate(strata):
        if values[row] < lowest[stratum]:
            lowest[stratum] = values[row]
        if values[row] > highest[stratum]:
            highest[stratum] = values[row]
    numbers, spacings, scales = np.zeros((count, levels)), np.zeros(count), np.zeros(count)
    for stratum in range(count):
        if highest[stratum] > lowest[stratum]:
            spacings[stratum] = (highest[stratum] - lowest[stratum]) / (levels - 1)
            scales[stratum] = 1 / spacings[stratum]
    for row, stratum in enumerate(strata):
        place = (values[row] - lowest[stratum]) * scales[stratum]
        below = min(int(place), levels - 2)
        numbers[stratum, np.uint64(below)] += max(below + 1 - place, 0.0)
        numbers[stratum, np.uint64(below + 1)] += place - below
    return numbers, lowest, spacings


@kernel
def _steps(
    factors: np.ndarray, strata: np.ndarray, value_spacings: np.ndarray
) -> tuple[np.ndarray, float]:
    """A table with a line for each level of the factors in each stratum, and the longest move.

    A line has the `STEP` that one level of a value adds to T, the `STRATUM`, and the number of
    `ROWS` that have that step. A move is all that one row can change T by.
    """
    numbers, lowest, spacings = _levels(
        factors, strata, len(value_spacings), np.int64(_FACTOR_LEVELS)
    )
    steps, lines, longest_step = np.empty((min(numbers.size, 2 * len(factors)), 3)), 0, 0.0
    for stratum, value_spacing in enumerate(value_spacings):
        for level in range(_FACTOR_LEVELS):
            if numbers[stratum, level] > 0:
                step = (lowest[stratum] + level * spacings[stratum]) * value_spacing
                steps[lines, STEP], steps[lines, STRATUM] = step, stratum
                steps[lines, ROWS] = numbers[stratum, level]
                lines, longest_step = lines + 1, max(longest_step, abs(step))
    return steps[:lines], longest_step * (_VALUE_LEVELS - 1)


@summing_step
def _cumulants(
    probabilities: np.ndarray, steps: np.ndarray, tilt: float
) -> tuple[float, float, float, float]:
    """K, K' and K'' at `tilt`, and h: the mean move of a row, weighted by the rows' variances."""
    cumulant = mean = variance = jumps = 0.0
    for line in range(len(steps)):
        step, stratum, rows = steps[line, STEP], int(steps[line, STRATUM]), steps[line, ROWS]
        # Horner's rule gives the tilted moments of a value's level, of order 0, 1 and 2.
        ratio, mass, first, second = np.exp(tilt * step), 0.0, 0.0, 0.0
        for level in range(_VALUE_LEVELS - 1, -1, -1):
            probability = probabilities[stratum, level]
            mass = mass * ratio + probability
            first = first * ratio + probability * level
            second = second * ratio + probability * level * level
        added = rows * step**2 * max(second / mass - (first / mass) ** 2, 1e-300)
        cumulant, mean = cumulant + rows * np.log(mass), mean + rows * step * first / mass
        variance, jumps = variance + added, jumps + added * abs(step)
    return cumulant, mean, variance, (_VALUE_LEVELS - 1) * jumps / variance
