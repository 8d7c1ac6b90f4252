"""A rule's whole counts by its ranges as they are printed, which a filter on the file repeats."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from fuzzylib.common.compiled import kernel
from fuzzylib.core.membership import is_inverted, is_numeric
from fuzzylib.core.printed import RowFilter
from fuzzylib.core.terms import Terms
from fuzzylib.core.transactions import Transactions
from fuzzylib.rules.ruleset import Rules


class Contingency(NamedTuple):
    """A rule's two-by-two table.

    Attributes
    ----------
    matches : the transactions in which the antecedent holds.
    hits : those of the matches in which the consequent holds too.
    chance : the consequent's share among transactions of the same sizes as the matches.
    consequent_rows : all transactions in which the consequent holds.
    rows : all transactions.
    """

    matches: int
    hits: int
    chance: float
    consequent_rows: int
    rows: int

    @property
    def confidence(self) -> float:
        return self.hits / max(self.matches, 1)

    @property
    def log_likelihood_ratio(self) -> float:
        """The log-likelihood ratio of the four cells against chance, or 0 with no more hits."""
        if self.confidence <= self.chance:
            return 0.0
        cells = zip(self._cells(self.hits), self._cells(self.matches * self.chance), strict=True)
        return sum(seen * math.log(seen / max(usual, 1e-9)) for seen, usual in cells if seen)

    def _cells(self, both: float) -> tuple[float, ...]:
        """Both sides, the antecedent alone, the consequent alone, and neither."""
        neither = self.rows - self.matches - self.consequent_rows + both
        return both, self.matches - both, self.consequent_rows - both, neither


class Tally(RowFilter):
    """Counts as well as picks. `size_classes` has a number for each transaction's size."""

    def __init__(self, data: Transactions, conditions: Terms, size_classes: np.ndarray) -> None:
        super().__init__(data, conditions)
        self._classes, self._class_sizes = size_classes, np.bincount(size_classes)

    def tables(self, matching: np.ndarray, consequents: Iterable[int]) -> list[Contingency]:
        """For the transactions in the mask `matching`, with each of the consequents."""
        matches, weights = _class_weights(matching, self._classes, self._class_sizes)
        tables = []
        for rows in map(self.rows, consequents):
            hits, chance = _hits_and_chance(rows, matching, self._classes, weights)
            tables.append(Contingency(matches, hits, chance, len(rows), len(matching)))
        return tables

    def typical(self, matching: np.ndarray, consequent: int) -> float:
        """The median value of the consequent's item among the hits, if it is a range and has
        any."""
        term, item = self.conditions.table[consequent], self.item_of(consequent)
        if not is_numeric(term) or is_inverted(term) or item < 0:
            return np.nan
        values = self.data.values_of(item)
        in_range = (term["least"] <= values) & (values <= term["most"])
        values = values[in_range & matching[self.data.rows_of(item)]]
        return values[(len(values) - 1) // 2] if len(values) else np.nan


def printed_measures(rules: Rules, tally: Tally) -> dict[str, np.ndarray]:
    """The figures of findings.csv that can be counted. One that would divide by 0 is NaN."""
    figures = []
    for antecedent, consequent in zip(rules.antecedents, rules.consequents, strict=True):
        matching = tally.mask(antecedent)
        (table,) = tally.tables(matching, [consequent])
        figures.append([*table[:4], tally.typical(matching, consequent)])
    matches, hits, chance, consequent_rows, typical = np.reshape(figures, (-1, 5)).T
    with np.errstate(divide="ignore", invalid="ignore"):
        return {
            "matches": matches.astype(np.int64),
            "hits": hits.astype(np.int64),
            "confidence": hits / matches,
            "chance": np.where(matches > 0, chance, np.nan),
            "lift": hits / matches / chance,
            "typical": typical,
            "support": hits / len(tally.data),
            "antecedent_support": matches / len(tally.data),
            "consequent_support": consequent_rows / len(tally.data),
        }


@kernel
def _class_weights(
    matching: np.ndarray, classes: np.ndarray, class_sizes: np.ndarray
) -> tuple[int, np.ndarray]:
    """The number of matches, and what one transaction of each class adds to their chance."""
    matches = np.zeros(len(class_sizes), np.int64)
    for row, size_class in enumerate(classes):
        matches[size_class] += matching[row]
    return matches.sum(), matches / np.maximum(class_sizes * matches.sum(), 1)


@kernel
def _hits_and_chance(
    rows: np.ndarray, matching: np.ndarray, classes: np.ndarray, weights: np.ndarray
) -> tuple[int, float]:
    """From the rows in which a consequent holds."""
    hits, consequent_rows = 0, np.zeros(len(weights), np.int64)
    for row in rows:
        hits += matching[row]
        consequent_rows[classes[row]] += 1
    return hits, (consequent_rows * weights).sum()
