"""Rows that are copies of one record, and series that share one timeline.

A file need not name its subjects to have them. If orders were joined to customers, each customer's
columns are copied to all of their orders, and an export that ran twice holds every row twice.
Tests that took such rows for independent would be far too sure.

The evidence is the same in any order of the rows.
"""

from dataclasses import replace
from itertools import chain, combinations, starmap

import numpy as np

from fuzzylib.core.dependence import Repeats
from fuzzylib.core.transactions import Transactions

_FEWEST_RECORDS = 20
"""Fewer are the levels of an experiment or the kinds of something, and not copies."""
_MANY_RECORDS, _SMALL_SHARE = 50, 0.05
"""So many records, none with more than this share of the rows, are taken for unnamed subjects."""
_MOST_OF_ONE_VALUE = 0.15
"""A column cannot tell records apart if one value has more than this share of its rows."""
_LEAST_REPEATED = 0.1
"""At least this share of the rows must repeat another's value."""
_LIKELY, _NEARLY_SURE = 0.25, 0.9
"""Two columns that agree so far beyond chance show a record, and so does one that nearly always
does."""
_MOST_STARTS, _MOST_EXAMINED = 6, 5_000
_BEYOND_DOUBT = 8.0
"""Agreement must pass that of chance by so many standard errors."""
_SHORTEST_SERIES = 10


def with_repeats(data: Transactions) -> Transactions:
    """The data, with any repeats and series in its `dependence`."""
    repeats = _copied_rows(data)
    if not data.quantities:
        repeats += _joined_records(data)
    return replace(data, dependence=replace(data.dependence, repeats=repeats, series=_series(data)))


def _copied_rows(data: Transactions) -> list[Repeats]:
    """If every different row comes a multiple of g times, the whole file is there g times."""
    # Each value's count must be such a multiple too, which is far quicker to see.
    if np.gcd.reduce(data.frequencies, initial=len(data)) < 2:
        return []
    fingerprints = data.fingerprints()
    order = np.argsort(fingerprints, kind="stable")
    counts = np.unique(fingerprints, return_counts=True)[1]
    if len(counts) < _FEWEST_RECORDS or (copies := np.gcd.reduce(counts)) < 2:
        return []
    codes = np.empty(len(data), np.int64)
    codes[order] = np.arange(len(data)) // copies
    return [Repeats(data.items, codes)]


def _joined_records(data: Transactions) -> list[Repeats]:
    """Columns in which rows agree together, far more often than by chance.

    The search starts from a column with many values that repeat, such as an income. Among the pairs
    of rows that agree there, it looks for another column in which they agree beyond chance. That
    column joins the record, which leaves fewer pairs, and the search goes on.
    """
    found: list[Repeats] = []
    starts = _starts(data)
    columns = _ranks(data) if starts else np.empty((0, 0))
    for start in starts:
        if any(data.items[start] in repeats.items for repeats in found):
            continue
        if not (members := _record_from(start, _examined(data, start), columns)):
            continue
        codes = columns[start]
        for item in members[1:]:
            codes = _joined(codes, columns[item])
        # A row with a gap in the first column is no copy of another.
        codes = np.where(columns[start] > 0, codes, codes.max() + 1 + np.arange(len(data)))
        sizes = np.bincount(codes)
        are_many = (sizes > 0).sum() >= _MANY_RECORDS and sizes.max() <= _SMALL_SHARE * len(data)
        # A category has a name, and a finding about it may well rest on it alone.
        are_subjects = are_many and start not in data.categories
        items = data.items if are_subjects else [data.items[item] for item in members]
        found.append(Repeats(items, codes))
    return found


def _starts(data: Transactions) -> list[int]:
    """The columns that might tell records apart, from the one with the most values."""
    distinct = {}
    for item in range(len(data.items)):
        values = data.values_of(item)
        changes = np.flatnonzero(values[1:] != values[:-1])
        if _FEWEST_RECORDS <= len(changes) + 1 <= (1 - _LEAST_REPEATED) * len(values):
            commonest = np.diff(changes, prepend=-1, append=len(values) - 1).max()
            if commonest <= _MOST_OF_ONE_VALUE * len(values):
                distinct[item] = len(changes) + 1
    return sorted(distinct, key=lambda item: -distinct[item])[:_MOST_STARTS]


def _ranks(data: Transactions) -> np.ndarray:
    """For each item and row, the place of the value among the item's, from 1. A gap is 0."""
    ranks = np.zeros((len(data.items), len(data)), np.int32)
    for item, of_item in enumerate(ranks):
        of_item[data.rows_of(item)] = np.cumsum(np.diff(data.values_of(item), prepend=-np.inf) > 0)
    return ranks


def _examined(data: Transactions, start: int) -> np.ndarray:
    """The rows of an even choice of the start's values, which keeps copies together."""
    ranks = np.cumsum(np.diff(data.values_of(start), prepend=-np.inf) > 0)
    step = min(len(ranks) // _MOST_EXAMINED + 1, ranks[-1] // _FEWEST_RECORDS)
    return data.rows_of(start)[ranks % step == 0]


def _record_from(start: int, rows: np.ndarray, columns: np.ndarray) -> list[int]:
    """The items of the record that the `start` belongs to, or none."""
    columns = columns[:, rows].astype(np.int64)
    members, codes, agreements = [start], columns[start], list[float]()
    by_chance = _usual_agreement(start, columns)
    others = np.flatnonzero(by_chance < _NEARLY_SURE)  # Agreeing in the rest shows nothing.
    while len(others):
        # Cohen's kappa estimates the share of the pairs so far that are copies.
        pairs, chance = _equal_pairs(codes[None])[0], by_chance[others]
        agreeing = _equal_pairs(codes * (columns.max() + 1) + columns[others]) / pairs
        kappas = (agreeing - chance) / (1 - chance)
        repeating = len(codes) - len(np.unique(codes))
        is_sure = kappas >= _BEYOND_DOUBT * np.sqrt(chance / (1 - chance) / pairs)
        is_likely = is_sure & (kappas >= _LIKELY) & (repeating >= _LEAST_REPEATED * len(codes))
        if not is_likely.any():
            break
        # All that nearly always agree join at once, or else the one that agrees most.
        joining = is_likely & (kappas >= min(_NEARLY_SURE, kappas[is_likely].max()))
        for item in others[joining].tolist():
            members, codes = [*members, item], _joined(codes, columns[item])
        agreements += kappas[joining].tolist()
        others = others[~joining & (kappas > _LIKELY / 2)]
    return members if len(agreements) > 1 or max(agreements, default=0) >= _NEARLY_SURE else []


def _usual_agreement(start: int, columns: np.ndarray) -> np.ndarray:
    """For each column, how often two rows agree in it if they are not copies.

    Birds with the same flipper length are mostly of one species, but so are those with nearly the
    same. So pairs with neighbouring values of the start set the mark, as well as all pairs. A
    column that rises with the start, as the same thing in another unit does, has a mark of 1.
    """
    ranks, width = np.unique(columns[start], return_inverse=True)[1], columns.max() + 1
    of_all = _equal_pairs(columns) / (len(ranks) * (len(ranks) - 1) / 2)
    near, same = (_equal_pairs(codes * width + columns) for codes in (ranks // 2, ranks))
    # The start itself tells how many pairs are neighbours.
    neighbours = _equal_pairs(ranks[None] // 2)[0] - same[start]
    centred = columns - columns.mean(axis=1, keepdims=True)
    squares = (centred**2).sum(axis=1)
    follows = (centred @ centred[start]) ** 2 >= _NEARLY_SURE**2 * squares * squares[start]
    return np.where(follows, 1, np.maximum(of_all, (near - same) / neighbours))


def _equal_pairs(columns: np.ndarray) -> np.ndarray:
    """For each column, the number of pairs of rows that are equal in it."""
    ordered, places = np.sort(columns, axis=1), np.arange(columns.shape[1])
    run_starts = np.where(np.diff(ordered, axis=1, prepend=-1) > 0, places, 0)
    return (places - np.maximum.accumulate(run_starts, axis=1)).sum(axis=1)


def _joined(codes: np.ndarray, more: np.ndarray) -> np.ndarray:
    """A number for each different pair of codes."""
    return np.unique(codes.astype(np.int64) * (more.max() + 1) + more, return_inverse=True)[1]


def _series(data: Transactions) -> np.ndarray | None:
    """The subjects, or the fewest columns of categories, that have each moment only once."""
    time, subjects = data.dependence.time, data.dependence.subjects
    if time is None or data.quantities:
        return None
    distinct, moments = np.unique(time.moments, return_inverse=True)
    if len(distinct) > _NEARLY_SURE * len(data):
        return None
    keys = [] if subjects is None else [subjects.codes + 1]
    for item in sorted(data.categories, key=lambda item: len(data.categories[item])):
        if len(data.categories[item]) * _SHORTEST_SERIES <= len(data):
            keys.append(np.zeros(len(data), np.int64))
            keys[-1][data.rows_of(item)] = data.values_of(item) + 1
    keys = keys[:_MOST_STARTS]
    for series in chain(keys, starmap(_joined, combinations(keys, 2))):
        if (count := len(np.unique(series))) * _SHORTEST_SERIES > len(data):
            continue
        is_filled = count * len(distinct) <= 2 * len(data)
        if is_filled and _joined(series, moments).max() + 1 > _NEARLY_SURE * len(data):
            return series
    return None
