"""The range of values that is printed for each term: where its degree is at least a half.

That is where its trapezoid is at least half high, so for a hedge term it is the interval. A value
exactly half-way between two terms goes to the upper one.

Each end is then moved to a round number, but never past a value of the data. Both ends are
inclusive. An end such as "below 0" is kept as the float next to its round number.
"""

import numpy as np

from fuzzylib.common.compiled import kernel, kernel_step
from fuzzylib.core.degrees import bisect
from fuzzylib.core.disclosure import FEWEST_ROWS
from fuzzylib.core.membership import BLANK, CATEGORY, corners, fit, is_half_open

_LONGEST_MOVE, _BLIND_MOVE = 0.25, 0.005
"""An end moves by at most this share of its size, or by the second if the item has no values."""
_SHORT = 100
"""Whole numbers below this are easy to read as they are."""
_MOST_LEVELS = 8
_MOST_DIGITS = 15
_MOST_DECIMALS = 9
"""Values that need more are taken to be continuous."""
_CONTINUOUS = 300
_ROUNDING, _FIT_ROUNDING = 1e-9, 1e-12
"""A number of steps, or a fit, is taken to be exact within this."""


@kernel
def printed_ranges(
    table: np.ndarray, starts: np.ndarray, values: np.ndarray, quantities: bool
) -> np.ndarray:
    """The least and most of each `TERM` record, whose item is -1 if the data lacks it."""
    ranges, item, decimals = np.full((len(table), 2), np.nan), -2, 0
    for index, term in enumerate(table):
        if term["shape"] == CATEGORY or term["shape"] == BLANK:
            continue
        seen = values[starts[term["item"]] : starts[term["item"] + 1]]  # Empty for item -1.
        if term["item"] != item:
            item, decimals = term["item"], _decimals(seen) if len(seen) else _CONTINUOUS
        a, b, c, d = corners(term)
        first, stop = _at_least_half(term, seen)
        # The upper end is rounded down, which is rounding up with every sign turned.
        above, last = _value(seen, stop), _value(seen, stop - 1)
        is_common = stop - first >= FEWEST_ROWS and seen[stop - FEWEST_ROWS] == last
        most = -_rounded(-d, -c, -above, -last, decimals, is_common, c < d or is_half_open(term))
        below, start = _value(seen, first - 1), _value(seen, first)
        is_common = stop - first >= FEWEST_ROWS and seen[first + FEWEST_ROWS - 1] == start
        least = _rounded(a, b, below, start, decimals, is_common, False)
        if quantities and least <= (1 if decimals == 0 else 0):  # No amount is less.
            least = 1.0 if decimals == 0 and most < np.inf else -np.inf
        elif not quantities and len(seen):
            if decimals == 0 and least == -np.inf and _is_whole_tens(most + 1):
                most = np.nextafter(most + 1, -np.inf)  # "Below 40" is rounder than "39 or less".
            if decimals == 0 and most == np.inf and _is_whole_tens(least - 1):
                least = np.nextafter(least - 1, np.inf)
            # Doses of 0.5, 1 and 2 are not cut at 0.7.
            if first < stop and decimals != _CONTINUOUS and _has_levels(seen):
                least, most = start if first else least, last if stop < len(seen) else most
            # A flag is exactly 0, and not 0 or less.
            least = most if least < most == seen[0] else least
            most = least if most > least == seen[-1] else most
        ranges[index, 0], ranges[index, 1] = least + 0.0, most + 0.0  # This turns -0 into 0.
    return ranges


@kernel_step
def _has_levels(values: np.ndarray) -> bool:
    """Whether some sorted values are only a few different ones, each in several rows."""
    first = 0
    for _ in range(_MOST_LEVELS):
        stop = bisect(values, np.nextafter(values[first], np.inf), first, len(values))
        if stop - first < FEWEST_ROWS or stop == len(values):
            return stop - first >= FEWEST_ROWS
        first = stop
    return False


@kernel_step
def _is_whole_tens(number: float) -> bool:
    return 10 < abs(number) < _SHORT and number % 10 == 0


@kernel_step
def _value(values: np.ndarray, at: int) -> float:
    return -np.inf if at < 0 else np.inf if at == len(values) else values[at]


@kernel_step
def _decimals(values: np.ndarray) -> int:
    """The fewest decimals with which every value can be written."""
    decimals, scale = 0, 1.0
    for value in values:
        while np.rint(value * scale) / scale != value:
            decimals, scale = decimals + 1, scale * 10
            if decimals > _MOST_DECIMALS:
                return _CONTINUOUS
    return decimals


@kernel_step
def _at_least_half(term: np.void, values: np.ndarray) -> tuple[int, int]:
    """The run of sorted values in which a term's fit reaches a half."""
    top = bisect(values, corners(term)[1], 0, len(values))
    return _crossing(term, values, 0, top, True), _crossing(term, values, top, len(values), False)


@kernel_step
def _crossing(term: np.void, values: np.ndarray, first: int, stop: int, rising: bool) -> int:
    while first < stop:
        middle = (first + stop) // 2
        beyond_half = fit(term, values[middle]) - 0.5
        if beyond_half >= -_FIT_ROUNDING if rising else beyond_half <= _FIT_ROUNDING:
            stop = middle
        else:
            first = middle + 1
    return first


@kernel_step
def _rounded(
    foot: float,
    top: float,
    outside: float,
    inside: float,
    decimals: int,
    is_common: bool,
    is_open: bool,
) -> float:
    """The middle of a rising side, as the roundest number above the value `outside` and not above
    the one `inside`.

    `is_common` says that several rows have the inside value, and `is_open` that the end itself is
    outside the range.
    """
    end, is_upright = (foot + top) / 2, foot == top
    if np.isinf(end):
        return end
    is_count = decimals == 0 and inside == 1  # "1 or more" is plainer than "over 0".
    # An upright edge may be the one before a spike, and 0 is then far from the values.
    is_set = is_upright and end != 0
    if -np.inf < outside <= 0 <= inside < np.inf and not is_count and not is_set:
        return 0.0 if outside < 0 and not (is_open and inside > 0) else np.nextafter(0.0, 1.0)
    size = abs(end) or 1.0
    reach = size * (_LONGEST_MOVE if np.isfinite(outside) or np.isfinite(inside) else _BLIND_MOVE)
    places = -int(np.floor(np.log10(size)))
    if (
        is_common
        and abs(inside - end) <= reach
        and _multiple(inside, places + 1, 1, -_ROUNDING) == inside
    ):
        return inside
    may_exclude = decimals > 0 or abs(outside) >= _SHORT
    # The steps get finer by turns: 100, 50, 10, 5, 1 and so on.
    for attempt in range(2 * _MOST_DIGITS):
        digits, unit = places + (attempt + 1) // 2, 5 if attempt % 2 else 1
        is_finest = digits >= decimals and unit == 1
        digits = min(digits, decimals)
        inwards = _multiple(end, digits, unit, _ROUNDING if is_open and is_finest else -_ROUNDING)
        outwards = _multiple(end, digits, unit, _ROUNDING - 1)
        if outside < inwards <= inside and (is_finest or inwards - end <= reach):
            return inwards
        if end - outwards <= reach and outside < outwards <= inside:
            return outwards
        if end - outwards <= reach and outwards == outside and may_exclude:
            return np.nextafter(outside, np.inf)
        if is_finest:
            break
    return inside if np.isfinite(inside) else np.nextafter(outside, np.inf)


@kernel_step
def _multiple(value: float, decimals: int, unit: int, nudge: float) -> float:
    """The value, nudged by so many steps, and rounded up to a step of `unit` in its last
    decimal."""
    scale = 10.0 ** abs(decimals)  # A power of ten below 1 is not exact.
    if decimals < 0:
        return np.ceil(value / scale / unit + nudge) * unit * scale
    return np.ceil(value * scale / unit + nudge) * unit / scale
