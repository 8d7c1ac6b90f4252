"""Turning the corners that a method chose into `Terms`.

Methods work on all items at once: row i of each array belongs to `items[i]`, and NaN stands
where an item has fewer terms than the widest.
"""

import hashlib

import numpy as np

from fuzzylib.common.names import fold
from fuzzylib.core.membership import CATEGORY, TRAPEZOID, from_points, records
from fuzzylib.core.terms import Terms, names_by_rank
from fuzzylib.core.transactions import Transactions


def item_seed(seed: int, item: str) -> int:
    """Depends on the item's name and not its place, so sharding never changes a result."""
    return int.from_bytes(hashlib.sha256(f"{seed}:{fold(item)}".encode()).digest()[:7])


def from_corners(
    data: Transactions,
    items: np.ndarray,
    corners: np.ndarray,
    shape: int = TRAPEZOID,
    names: list[str] | None = None,
    domains: np.ndarray | None = None,
) -> Terms:
    """From an array of items by terms by corners: (left, peak, right), or a trapezoid's four.

    Terms are named by rank.
    """
    present = ~np.isnan(corners[:, :, 1])
    counts = present.sum(axis=1)
    domains = data.quantiles(items, [0, 1]) if domains is None else domains
    table = from_points(np.repeat(items, counts), corners[present], shape)
    table["low"], table["high"] = np.repeat(domains, counts, axis=0).T
    return Terms(data.items, data.labels, names_by_rank(counts) if names is None else names, table)


def distinct(points: np.ndarray) -> np.ndarray:
    """Each row's different values in rising order, then NaN."""
    points = np.sort(points, axis=1)
    points[:, 1:][points[:, 1:] == points[:, :-1]] = np.nan
    return np.sort(points, axis=1)


def partition(peaks: np.ndarray) -> np.ndarray:
    """Triangles that fall to 0 at their neighbours' peaks, with shoulders at the ends."""
    peaks = distinct(peaks)
    around = np.pad(peaks, [(0, 0), (1, 1)], constant_values=(-np.inf, np.inf))
    around[np.isnan(around)] = np.inf
    return np.stack([around[:, :-2], peaks, around[:, 2:]], axis=-1)


def lone_terms(data: Transactions, items: np.ndarray) -> Terms:
    """The term Any, which holds fully wherever the item occurs."""
    return from_corners(data, items, partition(data.quantiles(items, [0.5], observed=True)))


def category_terms(data: Transactions) -> Terms:
    """One crisp term for each category that occurs in a nominal item."""
    found = [
        (item, names[int(code)])
        for item, names in data.categories.items()
        for code in np.unique(data.values_of(item))
    ]
    table = records([item for item, _ in found], CATEGORY)
    return Terms(data.items, data.labels, [name for _, name in found], table)
