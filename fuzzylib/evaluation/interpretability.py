"""GM3M, after Gacto, Alcalá and Herrera (2010): how much of a uniform partition's meaning is kept.

docs/study.md has the formulas, and says how they are read for terms that were learned freely.
"""

import numpy as np

from fuzzylib.core.membership import TRAPEZOID, is_spike
from fuzzylib.core.terms import Terms


def gm3m(terms: Terms) -> float | None:
    """The mean over the items that have two or more terms, all sloping, or None if none has.

    A spike's term is left out.
    """
    table = terms.table[(terms.table["high"] > terms.table["low"]) & ~is_spike(terms.table)]
    is_sloping = (table["shape"] == TRAPEZOID) & ~table["negated"]
    table = table[~np.isin(table["item"], table["item"][~is_sloping])]
    counts = np.bincount(table["item"])[table["item"]]
    table, last = table[counts > 1], counts[counts > 1] - 1
    if not len(table):
        return None
    # In these units the uniform partition has its peaks at 0, 1, 2 and so on up to `last`.
    rank = np.arange(len(table)) - np.searchsorted(table["item"], table["item"])
    step = (table["high"] - table["low"]) / last
    left, top_start, top_end, right = (
        (table[corner] - table["low"]) / step for corner in ("left", "peak", "peak_end", "right")
    )
    outer = (rank == 0) | (rank == last)
    # A flat top has its peak in the middle, or in an outer term at its inner end.
    peak = np.select([rank == 0, rank == last], [top_end, top_start], (top_start + top_end) / 2)

    displacement = np.maximum(1 - 2 * np.abs(peak - rank), 0)
    symmetry = np.ones(len(table))
    symmetry[~outer] = _likeness((peak - left)[~outer], (right - peak)[~outer])
    area = _side(top_start - left, top_start) + _side(right - top_end, last - top_end)
    area += np.clip(top_end, 0, last) - np.clip(top_start, 0, last)
    return float(np.cbrt(displacement * symmetry * _likeness(area, 1 - outer / 2)).mean())


def _side(span: np.ndarray, room: np.ndarray) -> np.ndarray:
    """The area under one edge, as far as the `room` between the peak and the end of the range."""
    inside = np.clip(room, 0, span)
    return inside * (1 - np.divide(inside, 2 * span, out=np.zeros(len(span)), where=span > 0))


def _likeness(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The smaller over the larger."""
    least, most = np.minimum(one, other), np.maximum(one, other)
    return np.divide(least, most, out=np.ones(len(one)), where=least < most)
