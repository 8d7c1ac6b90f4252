"""The range of values that is printed for each term: where its degree is at least a half.

That is where its trapezoid is at least half high, so for a hedge term it is the interval.
The ends are inclusive, have no more decimals than the
item's values do, and are rounded only as far as leaves every value on its own side.
"""

import numpy as np

from fuzzylib.common.compiled import kernel, kernel_step
from fuzzylib.core.degrees import ONE, bisect, whole_degree
from fuzzylib.core.membership import BLANK, CATEGORY, corners, fit, is_half_open

_DIGITS = 3
"""An end has at least so many significant digits, if the item's values do."""
_MOST_DECIMALS = 9
"""Values that need more are taken to be continuous."""
_CONTINUOUS = 300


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
        least, most = (a + b) / 2, (c + d) / 2
        first, stop = _at_least_half(term, seen)
        # The upper end is rounded down, which is rounding up with every sign turned.
        above, last = _value(seen, stop), _value(seen, stop - 1)
        most = -_rounded_up(-most, -above, -last, decimals, is_half_open(term))
        least = _rounded_up(least, _value(seen, first - 1), _value(seen, first), decimals, False)
        if quantities and least <= (1 if decimals == 0 else 0):  # No amount is less.
            least = 1.0 if decimals == 0 and most < np.inf else -np.inf
        elif not quantities and len(seen):  # A flag is exactly 0, and not 0 or less.
            least = most if least < most == seen[0] else least
            most = least if most > least == seen[-1] else most
        ranges[index, 0], ranges[index, 1] = least + 0.0, most + 0.0  # This turns -0 into 0.
    return ranges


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
    """The run of sorted values in which a term's fit, rounded as degrees are, is a half or more."""
    top = bisect(values, corners(term)[1], 0, len(values))
    return _crossing(term, values, 0, top, True), _crossing(term, values, top, len(values), False)


@kernel_step
def _crossing(term: np.void, values: np.ndarray, first: int, stop: int, rising: bool) -> int:
    while first < stop:
        middle = (first + stop) // 2
        if (whole_degree(fit(term, values[middle])) >= ONE // 2) == rising:
            stop = middle
        else:
            first = middle + 1
    return first


@kernel_step
def _rounded_up(end: float, outside: float, inside: float, decimals: int, is_open: bool) -> float:
    """A lower end as a short number above the value `outside`, and not above the one `inside`."""
    if np.isinf(end):
        return end
    fewest = _DIGITS - 1 - int(np.floor(np.log10(abs(end)))) if end else _DIGITS
    fewest = min(max(fewest, 0), decimals)
    for places in range(fewest, min(fewest + 15, decimals) + 1):
        scale = 10.0**places
        nudge = 1e-9 if is_open else -1e-9
        rounded = np.ceil(end * scale + nudge) / scale
        if outside < rounded <= inside:
            return rounded
    return inside if np.isfinite(inside) else np.nextafter(outside, np.inf)
