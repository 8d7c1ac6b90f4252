"""The rows that meet conditions as they are printed, as a filter in a spreadsheet would pick
them."""

from collections.abc import Iterable
from functools import reduce

import numpy as np

from fuzzylib.common.compiled import kernel
from fuzzylib.core.categories import codes_of
from fuzzylib.core.database import aligned, scope
from fuzzylib.core.membership import BLANK, CATEGORY, is_inverted
from fuzzylib.core.terms import Terms
from fuzzylib.core.transactions import Transactions


class RowFilter:
    def __init__(self, data: Transactions, conditions: Terms) -> None:
        self.data, self.conditions = data, conditions
        self._aligned = aligned(data, conditions)
        self._rows: dict[int, np.ndarray] = {}
        self._everywhere, self._known = np.ones(len(data), bool), dict[int, np.ndarray]()

    def item_of(self, condition: int) -> int:
        """The data's number for a condition's item, or -1."""
        return self._aligned["item"][condition]

    def rows(self, condition: int) -> np.ndarray:
        """Those that meet one condition. They are in rising order of value, unless it is
        inverted."""
        if condition not in self._rows:
            term, item = self.conditions.table[condition], self.item_of(condition)
            rows = self._within_range(condition, item)
            if is_inverted(term):
                meeting = scope(self.data, term, item)
                meeting[rows] = False
                rows = np.flatnonzero(meeting).astype(np.uint32)
            self._rows[condition] = rows
        return self._rows[condition]

    def mask(self, antecedent: Iterable[int]) -> np.ndarray:
        """Which rows meet all of the conditions. Padding of -1 is passed over."""
        matching = np.ones(len(self.data), bool)
        for condition in antecedent:
            if condition >= 0:
                matching = _narrowed(matching, self.rows(condition))
        return matching

    def known(self, condition: int) -> np.ndarray:
        """The rows of which it can be told whether they meet the condition. A blank tells nothing,
        and nor does a value that the `Notation` sets apart, unless the condition is about that."""
        term, item = self.conditions.table[condition], self.item_of(condition)
        if term["shape"] == BLANK or (self.data.quantities and term["shape"] != CATEGORY):
            return self._everywhere
        if condition not in self._known:
            known, label = self.data.has_value(item), self.conditions.label_of(condition)
            if (apart := self.conditions.notation.apart.get(label)) and known.any():
                is_apart = np.isin(self.data.values_of(item), codes_of(self.data, item, apart))
                known[self.data.rows_of(item)[is_apart]] = False
                if not is_inverted(term):
                    known[self.rows(condition)] = True
            self._known[condition] = self._everywhere if known.all() else known
        return self._known[condition]

    def counted(self, conditions: Iterable[int]) -> np.ndarray:
        """The rows that are known for all of the conditions. Padding of -1 is passed over."""
        masks = (self.known(condition) for condition in conditions if condition >= 0)
        return reduce(np.logical_and, masks, self._everywhere)

    def _within_range(self, condition: int, item: int) -> np.ndarray:
        term = self._aligned[condition]
        if term["shape"] == BLANK:
            return self.data.rows[:0]
        is_category = term["shape"] == CATEGORY
        least, most = (term["peak"], term["peak"]) if is_category else (term["least"], term["most"])
        values = self.data.values_of(item)  # There are none for -1.
        first, stop = values.searchsorted(least), values.searchsorted(most, "right")
        return self.data.rows_of(item)[first:stop]


@kernel
def _narrowed(matching: np.ndarray, rows: np.ndarray) -> np.ndarray:
    narrowed = np.zeros(len(matching), np.bool_)
    for row in rows:
        narrowed[row] = matching[row]
    return narrowed
