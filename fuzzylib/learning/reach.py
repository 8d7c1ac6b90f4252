"""*Reach*: what an item's terms explain of the items that it is related to.

Each partner's target is fitted by least squares to all the terms' degrees together. It is also
fitted to the best single condition, since a short list has room for about one rule to a relation.
Reach is the mean of the two. The degrees of a partition are linear between its peaks, so both fits
need only prefix sums over the item's values.
"""

from typing import NamedTuple

import numpy as np

from fuzzylib.common.compiled import kernel, kernel_step
from fuzzylib.core.membership import bisect

NUMBER, OFFSET, SQUARE, TARGETS = range(4)
_TERM, _SOLVED, _BEST = range(3)
_NARROWEST = 1e-12
"""An edge narrower than this share of its offset is lost in the sums, and counts as upright."""


class Partners(NamedTuple):
    """`sums[i]` adds up the rows whose values are below `values[i]`: their `NUMBER`, their `OFFSET`
    from `values[0]` and its `SQUARE`, then from `TARGETS` on each partner's target and the target
    times the offset. Targets are centred over all `rows`, also those that lack the item.

    `room` has three numbers for each partner, to work in.
    """

    values: np.ndarray
    sums: np.ndarray
    rows: int
    room: np.ndarray


NO_PARTNERS = Partners(np.empty(0), np.empty((0, TARGETS)), 0, np.empty((0, 3)))


def partner_sums(values: np.ndarray, targets: np.ndarray, rows: int) -> Partners:
    """From an item's sorted values, and the partners' targets in the same rows."""
    distinct, sums = _running_sums(values, targets)
    return Partners(distinct, sums, rows, np.empty((targets.shape[1], 3)))


@kernel
def _running_sums(values: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    count = 1 + (values[1:] != values[:-1]).sum()
    distinct, sums = np.empty(count), np.zeros((count + 1, TARGETS + 2 * targets.shape[1]))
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
        for partner in range(targets.shape[1]):
            sums[line, TARGETS + 2 * partner] += targets[at, partner]
            sums[line, TARGETS + 2 * partner + 1] += targets[at, partner] * offset
    return distinct, sums


@kernel_step
def _inverse(size: float) -> float:
    return 1 / size if size > 1e-6 else 0.0


@kernel_step
def _alone(total: float, squares: float, rows: int) -> float:
    """What a condition with these sums of degrees explains, for each squared product."""
    return _inverse(squares - total * total / rows)


@kernel_step
def _slope_sums(
    sums: np.ndarray, first: int, stop: int, foot: float, width: float
) -> tuple[float, float, float]:
    """The number of the values `first:stop`, and their sums of t and t squared, where t rises from
    0 at the offset `foot` to 1 over `width`. The limits mend the digits that a narrow edge far
    from 0 loses."""
    number = sums[stop, NUMBER] - sums[first, NUMBER]
    offset = sums[stop, OFFSET] - sums[first, OFFSET]
    square = sums[stop, SQUARE] - sums[first, SQUARE]
    t = min(max((offset - foot * number) / width, 0.0), number)
    tt = (square - 2 * foot * offset + foot * foot * number) / width / width
    return number, t, min(max(tt, t * t / max(number, 1)), t)


@kernel_step
def reach(peaks: np.ndarray, partners: Partners) -> float:
    """Of the partition with these rising peaks.

    From one peak to the next, the upper term has the degree t and the lower 1 - t. Each step
    finishes a term: it adds that falling side to the rising side from the step before. Only
    neighbouring terms overlap, so the joint fit is tridiagonal, and is solved along the way.
    """
    values, sums, rows, room = partners
    first, present = bisect(values, peaks[0], 0, len(values)), sums[-1, NUMBER]
    total = squares = diagonal = sums[first, NUMBER]
    for partner in range(len(room)):
        room[partner, _TERM] = room[partner, _SOLVED] = sums[first, TARGETS + 2 * partner]
        room[partner, _BEST] = 0.0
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
        below, above, falling = (
            sums[first, NUMBER],
            present - sums[stop, NUMBER],
            number - 2 * t + tt,
        )
        jointly = _inverse(diagonal + falling)
        as_it_is = _alone(total + number - t, squares + falling, rows)
        at_most = _alone(below + number - t, below + falling, rows)
        beyond = _alone(t + above, tt + above, rows)
        for partner in range(len(room)):
            at = TARGETS + 2 * partner
            target = sums[stop, at] - sums[first, at]
            rising = (sums[stop, at + 1] - sums[first, at + 1] - foot * target) / width
            solved, up_to = room[partner, _SOLVED] + target - rising, sums[stop, at] - rising
            explained += solved * solved * jointly
            room[partner, _BEST] = max(
                max(room[partner, _BEST], (room[partner, _TERM] + target - rising) ** 2 * as_it_is),
                max(up_to**2 * at_most, (sums[-1, at] - up_to) ** 2 * beyond),
            )
            room[partner, _TERM] = rising
            room[partner, _SOLVED] = rising - (t - tt) * jointly * solved
        first, total, squares, diagonal = stop, t, tt, tt - (t - tt) ** 2 * jointly
    for partner in range(len(room)):
        explained += room[partner, _BEST]
    # Rounding keeps two partitions that are equally good equal in any order of the rows.
    return np.rint(explained / 2 * 2.0**30) / 2.0**30
