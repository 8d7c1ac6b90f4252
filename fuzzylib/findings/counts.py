"""Whole counts of the ranges as they are printed, which a filter on the user's file repeats."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from fuzzylib.common.compiled import kernel
from fuzzylib.common.names import fold, positions
from fuzzylib.core.terms import CATEGORY, Terms
from fuzzylib.core.transactions import Transactions
from fuzzylib.errors import FuzzyRulesError


class Counts(NamedTuple):
    """An antecedent holds in `matches` of all `rows`, and the consequent in `hits` of those. It
    holds in the share `chance` of the transactions of their size, and `total` times in all."""

    matches: int
    hits: int
    chance: float
    rows: int
    total: int

    @property
    def confidence(self) -> float:
        return self.hits / max(self.matches, 1)

    @property
    def surprise(self) -> float:
        """The log-likelihood ratio of the four cells against chance, or 0 with no more hits."""
        if self.confidence <= self.chance:
            return 0.0
        margins = 0, self.matches, self.total, self.rows - self.matches - self.total
        cells = (
            (margin + sign * self.hits, max(margin + sign * self.matches * self.chance, 1e-9))
            for margin, sign in zip(margins, (1, -1, -1, 1), strict=True)
        )
        return sum(seen * math.log(seen / usual) for seen, usual in cells if seen)


class Filter:
    """Selects transactions by conditions. `classes` numbers the transactions' sizes."""

    def __init__(self, data: Transactions, conditions: Terms, classes: np.ndarray) -> None:
        self.data, self.conditions, self.classes = data, conditions, classes
        self.places, self._sizes = (
            data.places_of(conditions.items, conditions.labels),
            np.bincount(classes),
        )
        self._rows: dict[int, np.ndarray] = {}

    def entries(self, condition: int) -> slice:
        """Where the data has the values that meet a condition."""
        term = self.conditions.table[condition]
        if (item := self.places[term["item"]]) < 0:
            return slice(0, 0)
        least, most, values = term["least"], term["most"], self.data.values_of(item)
        if term["shape"] == CATEGORY:
            least = most = self._code(item, condition)
        elif item in self.data.categories:
            raise FuzzyRulesError(
                f"'{self.data.labels[item]}' holds text where numbers are expected"
            )
        first, stop = np.searchsorted(values, least), np.searchsorted(values, most, "right")
        return slice(self.data.starts[item] + first, self.data.starts[item] + stop)

    def _code(self, item: int, condition: int) -> float:
        """Categories such as 1, 2 and 3 may be stored as numbers in new data."""
        category, items = self.conditions.names[condition], self.conditions.table["item"]
        if item in self.data.categories:
            # pandas writes 2 as 2.0 in a column that has a gap.
            codes = positions(names := self.data.categories[item], list(map(_whole, names)))
            return codes.get(fold(category), codes.get(fold(_whole(category)), np.nan))
        if not self.data.frequencies[item]:
            return np.nan
        siblings = {self.conditions.names[at] for at in np.flatnonzero(items == items[condition])}
        numbers = [_as_number(name) for name in siblings]
        number = _as_number(category)
        if numbers.count(number) > 1 or np.isnan(numbers).all():
            raise FuzzyRulesError(
                f"'{self.data.labels[item]}' holds numbers where categories such as '{category}' "
                "are expected; give it as text, and list it in `nominal`"
            )
        return number

    def rows(self, condition: int) -> np.ndarray:
        if condition not in self._rows:
            self._rows[condition] = self.data.rows[self.entries(condition)]
        return self._rows[condition]

    def mask(self, antecedent: Iterable[int]) -> np.ndarray:
        matching = np.ones(len(self.data), bool)
        for condition in antecedent:
            matching = _narrowed(matching, self.rows(condition))
        return matching

    def counts(self, matching: np.ndarray, consequents: Iterable[int]) -> list[Counts]:
        """For the transactions in the mask `matching`, with each of the consequents."""
        matches, shares = _by_size(matching, self.classes, self._sizes)
        found = []
        for rows in map(self.rows, consequents):
            hits, chance = _hits(rows, matching, self.classes, shares)
            found.append(Counts(matches, hits, chance, len(matching), len(rows)))
        return found


def _whole(category: str) -> str:
    return re.sub(r"^(-?\d+)\.0+$", r"\1", category)


def _as_number(category: str) -> float:
    try:
        return float(category)
    except ValueError:
        return float("nan")


@kernel
def _narrowed(matching: np.ndarray, rows: np.ndarray) -> np.ndarray:
    narrowed = np.zeros(len(matching), np.bool_)
    for row in rows:
        narrowed[row] = matching[row]
    return narrowed


@kernel
def _by_size(
    matching: np.ndarray, classes: np.ndarray, sizes: np.ndarray
) -> tuple[int, np.ndarray]:
    """The number of matches, and what one transaction of each class adds to their chance."""
    matches = np.zeros(len(sizes), np.int64)
    for row, own in enumerate(classes):
        matches[own] += matching[row]
    return matches.sum(), matches / np.maximum(sizes * matches.sum(), 1)


@kernel
def _hits(
    rows: np.ndarray, matching: np.ndarray, classes: np.ndarray, shares: np.ndarray
) -> tuple[int, float]:
    """How many of a consequent's rows match, and the share of the matches that chance gives."""
    hits, holding = 0, np.zeros(len(shares), np.int64)
    for row in rows:
        hits += matching[row]
        holding[classes[row]] += 1
    return hits, (holding * shares).sum()
