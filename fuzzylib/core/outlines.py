"""The line that is drawn for a term, in the figures and on the report's page."""

import numpy as np

from fuzzylib.core.terms import HEDGE, TRIANGLE

POINTS = 6


def outlines(table: np.ndarray, start: np.ndarray | float, end: np.ndarray | float) -> np.ndarray:
    """For each `TERM` record, the values and the degrees of `POINTS` points from left to right.

    The line is cut off at `start` and `end`, and says nothing of what lies beyond them.
    """
    left, peak, right = table["left"], table["peak"], table["right"]
    low, high = (np.clip(table[name], left, right) for name in ("low", "high"))
    corners = np.where(
        table["shape"] == TRIANGLE,
        [left, left, peak, peak, right, right],
        [left, left, *np.where(table["shape"] == HEDGE, [low, high], peak), right, right],
    )
    values = np.clip(corners, start, end)
    degrees = _degrees(table, values)
    # Where an edge is upright, its foot has the same value as its top.
    degrees[[0, -1]] *= values[[0, -1]] != corners[[0, -1]]
    return np.stack([values.T, degrees.T], axis=1)


def _degrees(table: np.ndarray, values: np.ndarray) -> np.ndarray:
    left, peak, right = table["left"], table["peak"], table["right"]
    with np.errstate(all="ignore"):  # A shoulder or an upright edge gives NaN, which `fmin` skips.
        sloping = np.fmin((values - left) / (peak - left), (right - values) / (right - peak))
        scaled = (values - table["low"]) / (table["high"] - table["low"])
    inside = np.select([table["shape"] == TRIANGLE, table["shape"] == HEDGE], [sloping, scaled], 1)
    return np.fmax(np.fmin(inside, 1), 0) * ((left <= values) & (values <= right))
