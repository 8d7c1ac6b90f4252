"""GM3M, after Gacto, Alcalá and Herrera (2010): how much of a uniform partition's meaning is kept.

docs/study.md has the formulas, and says how they are read for terms that were learned freely.
"""

import numpy as np

from fuzzylib.core.membership import is_triangle
from fuzzylib.core.terms import Terms


def gm3m(terms: Terms) -> float | None:
    """The mean over the items that have two or more terms, all triangles, or None if none has."""
    table = terms.table[terms.table["high"] > terms.table["low"]]
    table = table[~np.isin(table["item"], table["item"][~is_triangle(table)])]
    counts = np.bincount(table["item"])[table["item"]]
    table, last = table[counts > 1], counts[counts > 1] - 1
    if not len(table):
        return None
    # In these units the uniform partition has its peaks at 0, 1, 2 and so on up to `last`.
    rank = np.arange(len(table)) - np.searchsorted(table["item"], table["item"])
    step = (table["high"] - table["low"]) / last
    left, peak, right = ((table[at] - table["low"]) / step for at in ("left", "peak", "right"))
    outer = (rank == 0) | (rank == last)

    displacement = np.maximum(1 - 2 * np.abs(peak - rank), 0)
    symmetry = np.ones(len(table))
    symmetry[~outer] = _likeness((peak - left)[~outer], (right - peak)[~outer])
    area = _side(peak - left, peak) + _side(right - peak, last - peak)
    return float(np.cbrt(displacement * symmetry * _likeness(area, 1 - outer / 2)).mean())


def _side(span: np.ndarray, room: np.ndarray) -> np.ndarray:
    """The area under one edge, as far as the `room` between the peak and the end of the range."""
    inside = np.clip(room, 0, span)
    return inside * (1 - np.divide(inside, 2 * span, out=np.zeros(len(span)), where=span > 0))


def _likeness(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The smaller over the larger."""
    least, most = np.minimum(one, other), np.maximum(one, other)
    return np.divide(least, most, out=np.ones(len(one)), where=least < most)
