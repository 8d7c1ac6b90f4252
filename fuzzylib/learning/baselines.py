"""Terms made without a search."""

import numpy as np

from fuzzylib.core.membership import BIN
from fuzzylib.core.terms import Terms
from fuzzylib.core.transactions import Transactions
from fuzzylib.learning.shapes import from_corners, partition
from fuzzylib.reading.saved_terms import read_terms
from fuzzylib.settings.registry import FixedPeaks, SavedTerms, TermCount


def uniform_peaks(data: Transactions, items: np.ndarray, count: int) -> np.ndarray:
    """Evenly spaced from each item's least value to its greatest."""
    least, greatest = data.quantiles(items, [0, 1]).T
    return np.linspace(least, greatest, count, axis=1)


def quantile_peaks(data: Transactions, items: np.ndarray, count: int) -> np.ndarray:
    """The median of each of `count` equal shares of an item's values.

    Where those are all one value, the medians of the values below and above it stand beside it.
    """
    peaks = data.quantiles(items, (np.arange(count) + 0.5) / count, observed=True)
    varies = np.ptp(data.quantiles(items, [0, 1]), axis=1) > 0
    for at in np.flatnonzero(varies & (peaks[:, 0] == peaks[:, -1])):
        values, usual = data.values_of(items[at]), peaks[at, 0]
        for end, others in ((0, values[values < usual]), (-1, values[values > usual])):
            if len(others):
                peaks[at, end] = others[len(others) // 2]
    return peaks


def uniform(data: Transactions, items: np.ndarray, settings: TermCount, threads: int) -> Terms:
    return from_corners(data, items, partition(uniform_peaks(data, items, settings.n_terms)))


def quantile(data: Transactions, items: np.ndarray, settings: TermCount, threads: int) -> Terms:
    return from_corners(data, items, partition(quantile_peaks(data, items, settings.n_terms)))


def fixed(data: Transactions, items: np.ndarray, settings: FixedPeaks, threads: int) -> Terms:
    peaks = np.tile(np.array(settings.peaks, float), (len(items), 1))
    return from_corners(data, items, partition(peaks))


def saved(data: Transactions, items: np.ndarray, settings: SavedTerms, threads: int) -> Terms:
    """The terms in a file. They include its categories, so this method is never run in shards."""
    return read_terms(settings.terms, data)


def crisp(data: Transactions, items: np.ndarray, settings: TermCount, threads: int) -> Terms:
    """Bins of about equal size. Equal values share a bin, so there may be fewer than asked."""
    count = settings.n_terms
    corners = np.full((len(items), count, 3), np.nan)
    for bins, item in zip(corners, items, strict=True):
        values = data.values_of(item)
        # Each cut is the change of value that lies nearest to an equal share of the rows.
        shares = np.arange(1, count) * len(values) / count
        changes = np.flatnonzero(values[1:] != values[:-1]) + 1
        cuts = changes
        if len(changes):
            cuts = np.unique(changes[np.abs(changes - shares[:, None]).argmin(axis=1)])
        edges = np.concatenate([[-np.inf], values[cuts], [np.inf]])
        middles = (np.append(0, cuts) + np.append(cuts, len(values)) - 1) // 2
        bins[: len(middles)] = np.column_stack([edges[:-1], values[middles], edges[1:]])
    return from_corners(data, items, corners, BIN)
