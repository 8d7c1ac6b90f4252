"""Step 3 of the hedge paper: an algebra's intervals, laid over each item's domain.

A value is scaled to (value - low) / (high - low). Its term is the word whose interval holds that
number, and its degree is the number itself (Phuong, Khang and Trung, CEUR-WS 1494).
"""

import numpy as np

from fuzzylib.core.disclosure import shown_ranges
from fuzzylib.core.membership import HEDGE
from fuzzylib.core.terms import Terms
from fuzzylib.core.transactions import Transactions
from fuzzylib.learning.shapes import from_corners, lone_terms
from fuzzylib.settings.registry import HedgeIntervals

_DOMAIN_QUANTILES = [0.05, 0.95]
_DIGITS = 13
"""The ends of intervals are rounded to this many significant digits."""
_HIGHEST_POWER = 308
"""The highest power of ten that a floating-point number can hold."""


def domains(
    data: Transactions, items: np.ndarray, domain: tuple[float, float] | None
) -> np.ndarray:
    """The values that scale to 0 and 1. Percentiles keep one outlier from flattening the rest."""
    if domain is not None:
        return np.tile(np.array(domain, float), (len(items), 1))
    bounds = data.quantiles(items, _DOMAIN_QUANTILES)
    if data.quantities:
        bounds[:, 0] = 0
    narrow = bounds[:, 0] == bounds[:, 1]
    bounds[narrow] = data.quantiles(items[narrow], [0, 1])
    if not data.quantities:  # The edges of the terms would give a table's extremes away.
        inner = np.clip(bounds, *shown_ranges(data, items, public=False).T[:, :, None])
        bounds = np.where(inner[:, :1] < inner[:, 1:], inner, bounds)
    return bounds


def hedge(data: Transactions, items: np.ndarray, settings: HedgeIntervals, threads: int) -> Terms:
    bounds = domains(data, items, settings.domain)
    varies = bounds[:, 0] < bounds[:, 1]
    low, high = bounds[varies].T[:, :, None, None]
    words = settings.algebras.quantities.build().words(settings.hedges)
    scaled = np.array([(word.left, word.value, word.right) for word in words])
    # Rounding keeps a value that is exactly on a boundary in the interval that starts there.
    magnitude = np.ceil(np.log10(np.maximum(np.abs(low), np.abs(high))))
    digits = 10.0 ** np.minimum(_DIGITS - magnitude, _HIGHEST_POWER)
    corners = np.round((low + scaled * (high - low)) * digits) / digits
    corners[:, 0, 0], corners[:, -1, 2] = -np.inf, np.inf
    names = [word.name for word in words] * len(corners)
    terms = from_corners(data, items[varies], corners, HEDGE, names, bounds[varies])
    return Terms.join([terms, lone_terms(data, items[~varies])])
