"""The counts behind the report's small pictures, which need the transactions."""

from dataclasses import dataclass

import numpy as np

from fuzzylib.core.disclosure import shown_ranges
from fuzzylib.core.printed import RowFilter
from fuzzylib.core.transactions import Transactions
from fuzzylib.profiling.spikes import spikes
from fuzzylib.rules.ruleset import Rules

BINS = 24


@dataclass(frozen=True)
class Histograms:
    """A row for each item. Its first and last bins also count the values beyond them.

    Attributes
    ----------
    frequencies : the number of transactions that hold the item.
    start, step, bins : where its bins begin, their width and their number. There are none for a
        nominal item, or for one with too few values to show.
    has_lower, has_higher : whether it has values beyond the bins.
    counts : the transactions in each bin.
    """

    frequencies: np.ndarray
    start: np.ndarray
    step: np.ndarray
    bins: np.ndarray
    has_lower: np.ndarray
    has_higher: np.ndarray
    counts: np.ndarray

    def count(self, item: int, values: np.ndarray) -> np.ndarray:
        """How many of some sorted values fall in each of an item's bins."""
        inner = self.start[item] + self.step[item] * np.arange(1, self.bins[item])
        below = np.full(BINS + 1, len(values))
        below[0], below[1 : self.bins[item]] = 0, values.searchsorted(inner)
        return below[1:] - below[:-1]


def histograms(data: Transactions, *, public: bool = False) -> Histograms:
    """The bins stop before outliers squash the picture, and never split a whole number.

    Unless the data is `public`, those of a table also stop short of its extremes. Spikes, such
    as -200, are not counted.
    """
    frequencies, data = data.frequencies, data.without(spikes(data))
    items = data.numeric_items()
    shown = shown_ranges(data, items, public=public)
    items, shown = items[~np.isnan(shown[:, 0])], shown[~np.isnan(shown[:, 0])]
    marks = data.quantiles(items, np.linspace(0, 1, 51), observed=True)
    least, most = marks[:, 0], marks[:, -1]
    marks = np.clip(marks, shown[:, :1], shown[:, 1:])
    low, high = (marks[:, 0], marks[:, -3]) if data.quantities else (marks[:, 1], marks[:, -2])
    # The whole range is shown wherever it costs little room.
    near = (marks[:, -1] - marks[:, 0] <= 2 * (high - low)) | (low == high)
    low, high = np.where(near, marks[:, 0], low), np.where(near, marks[:, -1], high)
    whole = (marks % 1 == 0).all(axis=1) | (low == high)
    step = np.where(whole, np.ceil((high - low + 1) / BINS), (high - low) / BINS)
    bins = np.where(whole, np.ceil((high - low + 1) / step), BINS).astype(int)
    start = low - 0.5 * whole

    def of_all(values: np.ndarray) -> np.ndarray:
        spread = np.zeros(len(data.items), values.dtype)
        spread[items] = values
        return spread

    made = Histograms(
        frequencies,
        start=of_all(start),
        step=of_all(step),
        bins=of_all(bins),
        has_lower=of_all(least < start),
        has_higher=of_all(most > start + step * (bins + 1e-9)),
        counts=np.zeros((len(data.items), BINS), np.uint32),
    )
    for item in items.tolist():
        made.counts[item] = made.count(item, data.values_of(item))
    return made


def where_findings_apply(data: Transactions, findings: Rules, usual: Histograms) -> np.ndarray:
    """For each finding, the histogram of its consequent's item where its antecedent holds."""
    selecting = RowFilter(data, findings.terms)
    ordinary = data.without(spikes(data))
    counts = np.zeros((len(findings), BINS), np.uint32)
    for histogram, before, after in zip(
        counts, findings.antecedents, findings.consequents, strict=True
    ):
        if usual.bins[item := selecting.item_of(after)]:
            matching = selecting.mask(before)[ordinary.rows_of(item)]
            histogram[:] = usual.count(item, ordinary.values_of(item)[matching])
    return counts
