"""Terms from a user's function, which sees one item's values at a time."""

from typing import Any

import numpy as np

from fuzzylib.common.progress import progress
from fuzzylib.core.terms import Terms
from fuzzylib.core.transactions import Transactions
from fuzzylib.errors import FuzzyRulesError
from fuzzylib.learning.shapes import from_corners, item_seed, partition
from fuzzylib.settings.registry import OwnMethod

MOST_TERMS = 7


def own_method(data: Transactions, items: np.ndarray, given: OwnMethod, threads: int) -> Terms:
    """The function need not be safe for threads, so items take their turns."""
    plugin, function = given.terms, given.terms.function
    keywords = plugin.keywords({"n_terms": given.n_terms, "rng": None, **given.options})
    corners = np.full((len(items), MOST_TERMS, 4), np.nan)
    for of_item, item in zip(corners, progress(items, len(items), "learning terms"), strict=True):
        label = f"for '{data.labels[item]}'"
        if "rng" in keywords:
            keywords["rng"] = np.random.default_rng(item_seed(given.seed, data.items[item]))
        with plugin.blamed(f"failed {label}"):
            returned = function(data.values_of(item).copy(), **keywords)
        try:
            trapezoids = _trapezoids(returned)
        except ValueError as fault:
            shown = " ".join(repr(returned).split())[:120]
            raise FuzzyRulesError(f"{plugin} returned {shown} {label}; {fault}") from None
        of_item[: len(trapezoids)] = trapezoids
    return from_corners(data, items, corners)


def _trapezoids(returned: Any) -> np.ndarray:
    """Four corners for each term, in order of peak. Terms that are equal make one."""
    expected = "expected peaks, or a row of (left, peak, right) or of four corners for each term"
    try:
        points = np.array(returned, float)
    except (TypeError, ValueError):
        raise ValueError(expected) from None
    if points.ndim == 0 or points.shape[1:] not in ((), (3,), (4,)) or not points.size:
        raise ValueError(expected)
    tops = points[:, None] if points.ndim == 1 else points[:, 1:-1]
    if not np.isfinite(tops).any(axis=1).all():
        raise ValueError("every peak must be a finite number")
    if points.ndim == 1:
        points = partition(np.unique(points)[None])[0]
    if not (points[:, :-1] <= points[:, 1:]).all():
        raise ValueError("expected left <= peak <= right")
    trapezoids = np.unique(points[:, [0, 1, -2, -1]], axis=0)
    if len(trapezoids) > MOST_TERMS:
        raise ValueError(f"an item can have at most {MOST_TERMS} terms")
    return trapezoids[np.argsort(trapezoids[:, 1], kind="stable")]
