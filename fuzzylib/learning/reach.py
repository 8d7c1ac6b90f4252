"""*Reach*: what an item's terms explain of the items that it is related to, its *partners*.

A partner's *response* y is a centred column that stands for it; see core/responses.py. It is fitted
by least squares to the degrees D of all the terms together. It is also fitted to the best single
condition c, since a short list of findings has room for about one rule to a relation. A condition
is one term, a term and all below it, or all the terms above one. Reach is the mean of the two
explained sums of squares, summed over the partners:

    jointly = y' D (D' D)^-1 D' y
    singly  = max over c of (c' y)^2 / (c' c - (sum of c)^2 / rows)
    reach   = sum over partners of (jointly + singly) / 2

The degrees of a partition are linear between its peaks, so both fits need only prefix sums over the
item's values.
"""

from typing import NamedTuple

import numpy as np

from fuzzylib.common.compiled import kernel, kernel_step
from fuzzylib.core.degrees import bisect

NUMBER, OFFSET, SQUARE, RESPONSES = range(4)
_TERM, _SOLVED, _BEST = range(3)
"""The columns of `Partners.scratch`: the response's product with the current term's rising side,
the same after elimination, and the most that one condition has explained so far."""
_NEGLIGIBLE = 1e-6
"""A sum of squares below this is rounding noise, and explains nothing."""
_ROUNDED_TO = 2.0**30
"""Reach is a whole multiple of one over this."""
_NARROWEST = 1e-12
"""An edge narrower than this share of its offset is lost in the sums, and counts as upright."""


class Partners(NamedTuple):
    """Prefix sums of the partners' responses, in the order of one item's distinct `values`.

    `sums[i]` adds up the rows whose values are below `values[i]`. Its columns are their `NUMBER`,
    their `OFFSET` from `values[0]`, and its `SQUARE`. From `RESPONSES` on, each partner has two
    more: its response, and the response times the offset. Responses are centred over all `rows`,
    including those that lack the item. `scratch` is work space, with a row for each partner.
    """

    values: np.ndarray
    sums: np.ndarray
    rows: int
    scratch: np.ndarray


NO_PARTNERS = Partners(np.empty(0), np.empty((0, RESPONSES)), 0, np.empty((0, 3)))


def partner_sums(values: np.ndarray, responses: np.ndarray, rows: int) -> Partners:
    """The prefix sums, from an item's sorted values and the partners' responses in the same
    rows."""
    distinct, sums = _running_sums(values, responses)
    return Partners(distinct, sums, rows, np.empty((responses.shape[1], 3)))


@kernel
def _running_sums(values: np.ndarray, responses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    count = 1 + (values[1:] != values[:-1]).sum()
    distinct, sums = np.empty(count), np.zeros((count + 1, RESPONSES + 2 * responses.shape[1]))
    line = 0
    for at, value in enumerate(values):
        if at == 0 or value != values[at - 1]:
            distinct[line], line = value, line + 1
            for column in range(sums.shape[1]):
                sums[line, column] = sums[line - 1, column]
        offset = value - values[0]
        sums[line, NUMBER] += 1
        sums[line, OFFSET] += offset
        sums[line, SQUARE] += offset * offset
        for partner in range(responses.shape[1]):
            sums[line, RESPONSES + 2 * partner] += responses[at, partner]
            sums[line, RESPONSES + 2 * partner + 1] += responses[at, partner] * offset
    return distinct, sums


@kernel_step
def _inverse(size: float) -> float:
    return 1 / size if size > _NEGLIGIBLE else 0.0


@kernel_step
def _inverse_variation(total: float, squares: float, rows: int) -> float:
    """1 / (c' c - (sum of c)^2 / rows), from a condition's sum and its sum of squares."""
    return _inverse(squares - total * total / rows)


@kernel_step
def _slope_sums(
    sums: np.ndarray, first: int, stop: int, foot: float, width: float
) -> tuple[float, float, float]:
    """The number of the values `first:stop`, and their sums of t and of t squared.

    t rises from 0 at the offset `foot` to 1 at `foot + width`. A narrow edge far from 0 loses
    digits, so both sums are clipped to what they can truly be.
    """
    number = sums[stop, NUMBER] - sums[first, NUMBER]
    offset = sums[stop, OFFSET] - sums[first, OFFSET]
    square = sums[stop, SQUARE] - sums[first, SQUARE]
    t = min(max((offset - foot * number) / width, 0.0), number)
    tt = (square - 2 * foot * offset + foot * foot * number) / width / width
    return number, t, min(max(tt, t * t / max(number, 1)), t)


@kernel_step
def reach(peaks: np.ndarray, partners: Partners) -> float:
    """The reach of the partition that has these peaks, in rising order.

    From one peak to the next, the upper term has the degree t and the lower 1 - t. Each step
    finishes a term: it adds that falling side to the rising side from the step before. Only
    neighbouring terms overlap, so D' D is tridiagonal, and Gaussian elimination solves it in the
    same pass.
    """
    values, sums, rows, scratch = partners
    first, present = bisect(values, peaks[0], 0, len(values)), sums[-1, NUMBER]
    total = squares = pivot = sums[first, NUMBER]
    for partner in range(len(scratch)):
        scratch[partner, _TERM] = scratch[partner, _SOLVED] = sums[first, RESPONSES + 2 * partner]
        scratch[partner, _BEST] = 0.0
    explained = 0.0
    for term in range(len(peaks)):
        stop, foot, width = len(values), peaks[term] - values[0], np.inf
        if term + 1 < len(peaks):
            if peaks[term + 1] == peaks[term]:
                continue
            stop = bisect(values, peaks[term + 1], first, stop)
            if peaks[term + 1] - peaks[term] > _NARROWEST * foot:
                width = peaks[term + 1] - peaks[term]
        number, t, tt = _slope_sums(sums, first, stop, foot, width)
        below, above = sums[first, NUMBER], present - sums[stop, NUMBER]
        falling = number - 2 * t + tt  # This is the sum of (1 - t) squared.
        # Each of these four turns a squared product with a response into what it explains.
        per_pivot = _inverse(pivot + falling)
        per_term = _inverse_variation(total + number - t, squares + falling, rows)
        per_at_most = _inverse_variation(below + number - t, below + falling, rows)
        per_above = _inverse_variation(t + above, tt + above, rows)
        for partner in range(len(scratch)):
            at = RESPONSES + 2 * partner
            response = sums[stop, at] - sums[first, at]
            rising = (sums[stop, at + 1] - sums[first, at + 1] - foot * response) / width
            solved, up_to = scratch[partner, _SOLVED] + response - rising, sums[stop, at] - rising
            explained += solved * solved * per_pivot
            by_term = (scratch[partner, _TERM] + response - rising) ** 2 * per_term
            by_range = max(up_to**2 * per_at_most, (sums[-1, at] - up_to) ** 2 * per_above)
            scratch[partner, _BEST] = max(max(scratch[partner, _BEST], by_term), by_range)
            scratch[partner, _TERM] = rising
            scratch[partner, _SOLVED] = rising - (t - tt) * per_pivot * solved
        first, total, squares, pivot = stop, t, tt, tt - (t - tt) ** 2 * per_pivot
    for partner in range(len(scratch)):
        explained += scratch[partner, _BEST]
    # Rounding keeps two partitions that are equally good equal in any order of the rows.
    return np.rint(explained / 2 * _ROUNDED_TO) / _ROUNDED_TO
