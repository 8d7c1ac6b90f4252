"""The places at which `ga` may cut an item's values, and the terms that it draws around its cuts.

A *cut* is where two neighbouring terms both have the degree 1/2, so it is what a sentence prints.
It lies in a *gap* between two neighbouring values. A gap is offered only if it holds or touches a
round number: one with at most two significant digits, of its own or of the item's spread. So among
values from 0 to 120 there are 2.5, 65 and 110, and among years there is 1985.
"""

from typing import NamedTuple

import numpy as np

from fuzzylib.common.compiled import kernel, kernel_step
from fuzzylib.core.disclosure import FEWEST_ROWS

LEAST_SHARE = 0.05
"""Every term has this share of its item's rows, unless ties leave no such cut."""
_SPREAD_FROM = 0.01
"""The spread is the range of the values without this share at each end."""
_MANY_ZEROS = 0.2
"""Where such a share of the values is 0, "none" and "some" are worth telling apart."""
_STEPS = (100, 50, 10, 5, 1)
"""A round number is a multiple of one of these, in units of its second significant digit."""
_PLAIN_DIGITS = 0.7
"""So many digits cost nothing. That is log10(5), as for 50 or for 300,000."""
_NARROW = 0.1
"""A gap is narrow if it is less than this share of the number that its digits are counted of."""
_LEAST_POWER, _HIGHEST_POWER = -323, 308
"""The powers of ten that a floating-point number can hold."""


class Grid(NamedTuple):
    """The cuts that are offered for one item, in rising order.

    Attributes
    ----------
    cuts : the first is -inf, where the lowest term begins.
    below : the number of rows below each cut.
    digits : how many significant digits each cut needs, beyond those of a plain number.
    zero : the position of the cut at zero, or 0 if zero means nothing for this item.
    fewest_rows : no term may have fewer.
    """

    cuts: np.ndarray
    below: np.ndarray
    digits: np.ndarray
    zero: int
    fewest_rows: int


NO_GRID = Grid(np.empty(0), np.empty(0, np.int64), np.empty(0), 0, 0)


def round_cuts(values: np.ndarray, *, quantities: bool) -> Grid:
    """The grid for an item's sorted values, which are not all the same."""
    size = len(values)
    gaps = np.flatnonzero(values[1:] != values[:-1]) + 1  # Each is the number of rows below it.
    smaller_sides = np.minimum(gaps, size - gaps)
    fewest = min(int(np.ceil(LEAST_SHARE * size)), int(smaller_sides.max()))
    if not quantities and size >= 2 * FEWEST_ROWS:
        fewest = max(fewest, FEWEST_ROWS)
    gaps = gaps[smaller_sides >= fewest]
    outer = int(_SPREAD_FROM * size)
    spread = (values[-1 - outer] - values[outer]) or (values[-1] - values[0])
    cuts, below, digits = _round_gaps(values, gaps, spread)
    return Grid(cuts, below, digits, _position_of_zero(values, below), fewest)


def _position_of_zero(values: np.ndarray, below: np.ndarray) -> int:
    """That of the cut that sets the negative values apart, or else the many zeros."""
    if values[0] > 0:
        return 0
    negatives, up_to_zero = values.searchsorted(0), values.searchsorted(0, "right")
    has_many_zeros = up_to_zero - negatives >= _MANY_ZEROS * len(values)
    for rows in (negatives, up_to_zero) if has_many_zeros else (negatives,):
        if rows and rows in below:
            return int(below.searchsorted(rows))
    return 0


@kernel
def _round_gaps(
    values: np.ndarray, gaps: np.ndarray, spread: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The `cuts`, `below` and `digits` of those gaps that have a round number.

    If none has, the middle one is taken as it is.
    """
    size = len(gaps) + 1
    cuts, below, digits = np.empty(size), np.empty(size, np.int64), np.empty(size)
    cuts[0], below[0], digits[0] = -np.inf, 0, 0.0
    count = 1
    for rows in gaps:
        cuts[count], digits[count] = _cut_between(values[rows - 1], values[rows], spread)
        below[count] = rows
        count += not np.isnan(cuts[count])
    if count == 1 and len(gaps):
        rows = gaps[len(gaps) // 2]
        cuts[1], below[1], digits[1] = (values[rows - 1] + values[rows]) / 2, rows, 0.0
        count = 2
    return cuts[:count], below[:count], digits[:count]


@kernel_step
def _cut_between(lower: float, upper: float, spread: float) -> tuple[float, float]:
    """A gap's cut and its digits. The cut is NaN if the gap has no round number.

    The cut is the round number itself, if that lies inside a narrow gap. A value right on a cut
    would belong to both terms, and in a wide gap the ramp needs room on both sides. So there the
    cut is the gap's middle, and it is left to `core.ranges` to print the round number.
    """
    middle = (lower + upper) / 2
    if lower <= 0 <= upper:
        return 0.0 if lower < 0 < upper else middle, 0.0
    scale = min(spread, abs(middle))
    power = max(np.floor(np.log10(scale)) - 1, _LEAST_POWER)
    # Dividing by 10 gives exactly the 0.3 that a file holds, and multiplying by 0.1 does not.
    times, over = (1.0, 10.0**-power) if -_HIGHEST_POWER <= power < 0 else (10.0**power, 1.0)
    for step in _STEPS:
        number = np.rint(middle * over / times / step) * step * times / over
        if lower <= number <= upper:
            is_cut = lower < number < upper and upper - lower < _NARROW * scale
            digits = np.log10(min(spread, abs(number)) * over / times / step)
            return number if is_cut else middle, max(digits - _PLAIN_DIGITS, 0.0)
    return np.nan, 0.0


@kernel
def trapezoids(bins: np.ndarray, grid: Grid, values: np.ndarray) -> np.ndarray:
    """The four corners of each term, from the bins that `chromosomes.decode` gives.

    Each ramp is centred on its cut, and ends at the nearer of the two terms' medians. So a term
    holds fully at its typical value, and the degrees of any value sum to 1.
    """
    corners = np.full((len(bins), 4), np.nan)
    count, lower_median = (~np.isnan(bins[:, 1])).sum(), -np.inf
    for term in range(count):
        first = grid.below[int(bins[term, 1])]
        stop = grid.below[int(bins[term + 1, 1])] if term + 1 < count else len(values)
        median, cut = values[(first + stop - 1) // 2], bins[term, 0]
        foot = top = -np.inf
        if term:
            foot, top = max(lower_median, 2 * cut - median), min(median, 2 * cut - lower_median)
            corners[term - 1, 2], corners[term - 1, 3] = foot, top
        corners[term, 0], corners[term, 1] = foot, top
        corners[term, 2] = corners[term, 3] = np.inf
        lower_median = median
    return corners
