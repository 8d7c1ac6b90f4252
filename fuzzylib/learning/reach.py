"""*Reach*: what an item's printed ranges explain of the items it is related to, its *partners*.

A partner's *response* y is a centred column that stands for it; see core/responses.py. It is fitted
by least squares to all the ranges together. It is also fitted to the best single condition, since a
short list of findings has room for one rule to a relation. A condition is one range, all that lies
below a cut, or all above one. With n(c) for the number of rows in c, and y(c) for their sum of y:

    jointly = sum over ranges r of  y(r)^2 / n(r)
    singly  = max over conditions c of  y(c)^2 / (n(c) - n(c)^2 / rows)
    reach   = sum over partners of (jointly + singly) / 2

Both need only prefix sums over the item's values.
"""

from typing import NamedTuple

import numpy as np

from fuzzylib.common.compiled import kernel, kernel_step
from fuzzylib.core.degrees import bisect

MOST_TERMS = 7
_ROUNDED_TO = 2.0**30
"""Reach is a whole multiple of one over this."""


class Partners(NamedTuple):
    """Prefix sums of the partners' responses, in the order of one item's distinct `values`.

    `counts[i]` is the number of rows whose values are below `values[i]`, and `sums[i]` has each
    partner's sum over them. Responses are centred over so many `rows`, which in baskets include
    those that lack the item. `cuts` and `best` are work space.
    """

    values: np.ndarray
    counts: np.ndarray
    sums: np.ndarray
    rows: int
    cuts: np.ndarray
    best: np.ndarray


NO_PARTNERS = Partners(np.empty(0), np.empty(0), np.empty((0, 0)), 0, np.empty(0), np.empty(0))


def partner_sums(values: np.ndarray, responses: np.ndarray, rows: int) -> Partners:
    """From an item's sorted values, and the partners' responses in the same rows."""
    distinct, counts, sums = _running_sums(values, responses)
    cuts, best = np.empty(MOST_TERMS - 1), np.empty(responses.shape[1])
    return Partners(distinct, counts, sums, rows, cuts, best)


@kernel
def _running_sums(
    values: np.ndarray, responses: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    size = 1 + (values[1:] != values[:-1]).sum()
    distinct, counts = np.empty(size), np.zeros(size + 1)
    sums, line = np.zeros((size + 1, responses.shape[1])), 0
    for at, value in enumerate(values):
        if at == 0 or value != values[at - 1]:
            distinct[line], line = value, line + 1
            for partner in range(responses.shape[1]):
                sums[line, partner] = sums[line - 1, partner]
        counts[line] = at + 1
        for partner in range(responses.shape[1]):
            sums[line, partner] += responses[at, partner]
    return distinct, counts, sums


@kernel_step
def _inverse_variation(count: float, rows: int) -> float:
    """1 / (n(c) - n(c)^2 / rows), or 0 for a condition that holds nowhere or everywhere."""
    return rows / (count * (rows - count)) if 0 < count < rows else 0.0


@kernel_step
def reach(cuts: np.ndarray, partners: Partners) -> float:
    """The reach of the ranges between these cuts, which are in rising order."""
    values, counts, sums, rows, _, best = partners
    for partner in range(len(best)):
        best[partner] = 0.0
    first, jointly, singly = 0, 0.0, 0.0
    for term in range(len(cuts) + 1):
        stop = bisect(values, cuts[term], first, len(values)) if term < len(cuts) else len(values)
        count = counts[stop] - counts[first]
        # Each of these four turns a squared sum of a response into what it explains.
        per_row, per_range = 1 / max(count, 1), _inverse_variation(count, rows)
        per_below = _inverse_variation(counts[stop], rows)
        per_above = _inverse_variation(counts[-1] - counts[stop], rows)
        for partner in range(len(best)):
            below = sums[stop, partner]
            within, above = below - sums[first, partner], sums[-1, partner] - below
            jointly += within**2 * per_row
            one_sided = max(below**2 * per_below, above**2 * per_above)
            best[partner] = max(best[partner], within**2 * per_range, one_sided)
        first = stop
    for partner in range(len(best)):
        singly += best[partner]
    # Rounding keeps two partitions that are equally good equal in any order of the rows.
    return np.rint((jointly + singly) / 2 * _ROUNDED_TO) / _ROUNDED_TO
