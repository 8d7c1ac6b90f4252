"""A rule's whole counts by its ranges as they are printed, which a filter on the file repeats.

They are of the rows that have a value in each of the rule's columns; see `RowFilter.known`.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from fuzzylib.core.covariates import basket_sizes, size_classes
from fuzzylib.core.membership import is_absence, is_inverted, is_numeric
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
    chance : the consequent's share among all transactions of the same sizes as the matches.
    elsewhere : the same among those that are no matches.
    consequent_rows : all transactions in which the consequent holds.
    rows : all transactions that are counted.
    """

    matches: int
    hits: int
    chance: float
    elsewhere: float
    consequent_rows: int
    rows: int

    @property
    def confidence(self) -> float:
        return self.hits / max(self.matches, 1)

    @property
    def log_likelihood_ratio(self) -> float:
        """The log-likelihood ratio of the four cells against chance, or 0 with no more hits."""
        if not self.confidence > self.chance:
            return 0.0
        cells = zip(self._cells(self.hits), self._cells(self.matches * self.chance), strict=True)
        return sum(seen * math.log(seen / max(usual, 1e-9)) for seen, usual in cells if seen)

    def _cells(self, both: float) -> tuple[float, ...]:
        """Both sides, the antecedent alone, the consequent alone, and neither."""
        neither = self.rows - self.matches - self.consequent_rows + both
        return both, self.matches - both, self.consequent_rows - both, neither


class Tally(RowFilter):
    """Counts as well as picks.

    Attributes
    ----------
    size_classes : a number for each transaction's size; see `core.covariates`.
    one_class : the same number for every transaction.
    """

    def __init__(self, data: Transactions, conditions: Terms) -> None:
        super().__init__(data, conditions)
        self._sizes = basket_sizes(data)
        self.size_classes, self.one_class = size_classes(self._sizes), np.zeros(len(data), np.int64)

    def classes_besides(self, matching: np.ndarray) -> np.ndarray:
        """The size classes with one item taken out of each matching basket.

        A basket with tea has one place less for anything else, so tea seems to avoid every item.
        It is fairly compared with baskets that have as many *other* items.
        """
        return size_classes(np.maximum(self._sizes - matching, 0))

    def tables(
        self,
        matching: np.ndarray,
        consequents: Iterable[int],
        counted: np.ndarray,
        classes: np.ndarray,
    ) -> list[Contingency]:
        """For the mask `matching`, with each of the consequents, among the `counted` rows.

        Shares are standardised: each size class counts by its number of matches.
        """
        # Each class has three cells: the rows that are not counted, the others, and the matches.
        cells, width = 3 * classes + counted + (counted & matching), 3 * (classes.max() + 1)
        _, others, matches = np.bincount(cells, minlength=width).reshape(-1, 3).T
        rows = others + matches
        tables = []
        with np.errstate(divide="ignore", invalid="ignore"):
            for holding in map(self.rows, consequents):
                _, besides, hits = np.bincount(cells[holding], minlength=width).reshape(-1, 3).T
                chance = matches @ ((besides + hits) / np.maximum(rows, 1)) / matches.sum()
                # A size that only matches have shows no difference, so it counts at their share.
                shares = np.where(others > 0, besides / others, hits / np.maximum(matches, 1))
                elsewhere = matches @ shares / matches.sum() if others.any() else np.nan
                counts = (
                    matches.sum(),
                    hits.sum(),
                    chance,
                    elsewhere,
                    (besides + hits).sum(),
                    rows.sum(),
                )
                tables.append(Contingency._make(np.asarray(count).item() for count in counts))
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


def printed_measures(rules: Rules, data: Transactions) -> dict[str, np.ndarray]:
    """The figures of findings.csv that can be counted. One that would divide by 0 is NaN."""
    figures, tally = [], Tally(data, rules.terms)
    for antecedent, consequent in zip(rules.antecedents, rules.consequents, strict=True):
        matching, counted = tally.mask(antecedent), tally.counted([*antecedent, consequent])
        classes = (
            tally.one_class if is_absence(rules.terms.table[consequent]) else tally.size_classes
        )
        (table,) = tally.tables(matching, [consequent], counted, classes)
        figures.append([*table, tally.typical(matching, consequent)])
    matches, hits, chance, elsewhere, consequent_rows, rows, typical = np.reshape(
        figures, (-1, 7)
    ).T
    with np.errstate(divide="ignore", invalid="ignore"):
        return {
            "matches": matches.astype(np.int64),
            "hits": hits.astype(np.int64),
            "confidence": hits / matches,
            "elsewhere": elsewhere,
            "chance": chance,
            "lift": hits / matches / chance,
            "typical": typical,
            "left_out": len(data) - rows.astype(np.int64),
            "support": hits / rows,
            "antecedent_support": matches / rows,
            "consequent_support": consequent_rows / rows,
        }
