"""`Space`: the conditions, the goals, and the sums from which any antecedent's gain follows."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from fuzzylib.core.database import fuzzify
from fuzzylib.core.targets import Background, Targets, column_sums, goods, size_classes, squares
from fuzzylib.core.terms import CATEGORY, Terms
from fuzzylib.core.transactions import Transactions
from fuzzylib.findings import sums
from fuzzylib.findings.conditions import is_any
from fuzzylib.findings.sums import ABREAST, POOL, Columns, Sums
from fuzzylib.mining.sparse import transpose

Antecedent = tuple[int, ...]
"""Indexes of conditions, in rising order."""
LEAST_ROWS = 5
"""A finding is about at least so many transactions."""
_MOST_CATEGORIES = 32
"""Of a nominal item, only the commonest categories are predicted."""
_MOST_KEPT = 1 << 25
"""No more products of measurements with conditions are held in memory."""


class Goal(NamedTuple):
    """Something to explain: an item or, if the user named one of its conditions, that alone."""

    item: int
    condition: int | None = None


class Space:
    """`allowed` marks the conditions that may stand in an antecedent."""

    def __init__(self, data: Transactions, conditions: Terms, allowed: np.ndarray) -> None:
        self.data, self.database = data, fuzzify(data, conditions)
        db, table = self.database, conditions.table
        self.items = data.places_of(conditions.items, conditions.labels)[table["item"]]
        self.goods, self.classes = goods(data), size_classes(data)
        self.is_plain = is_any(conditions)
        self.is_amount = self.goods[self.items] & ~self.is_plain & (table["shape"] != CATEGORY)
        self.kinds = 2 * self.items + self.is_plain  # The amounts of one item are of a kind.
        self.can_hold = (np.diff(db.starts) >= LEAST_ROWS) & ~db.tautologies
        self.usable = np.flatnonzero(allowed & self.can_hold)
        self._entries, self._paths = transpose(db.starts, db.rows, db.degrees, self.usable, len(db))
        background = Background.fit(data)
        self._basis, self.hats = background.basis(data), background.hats(data)
        self.basis = self._basis.dense()
        self.mixing = background.mixing
        self._targets = Targets.fit(data)
        self._matrix = self._targets.matrix(data)
        self._lower_to_zero()
        self._abreast: dict[int, tuple[np.ndarray, np.ndarray]] = {}
        self._of_antecedents: dict[Antecedent, tuple[np.ndarray, np.ndarray]] = {}

    def _lower_to_zero(self) -> None:
        """The mean is known, so a measurement without gaps may as well start from 0. Then the
        rows at its least value, which are often most, need no counting."""
        data, values = self.data, self._matrix.data
        for item in () if data.quantities else data.numeric_items():
            if data.frequencies[item] == len(data):
                values[data.starts[item] : data.starts[item + 1]] -= values[data.starts[item]]

    @cached_property
    def singles(self) -> Sums:
        """Of each usable condition on its own."""
        db = self.database
        given = db.starts, db.rows, db.degrees, self.usable, self.hats, len(self.mixing)
        return Sums.of(sums.condition_sums(*given), self.mixing)

    @cached_property
    def variances(self) -> np.ndarray:
        """Each item's sum of squares beyond what is known, which no gain can pass."""
        left = squares(self._matrix) - (self._basis.products(self._matrix) ** 2).sum(axis=1)
        return column_sums(left, self._targets.firsts)

    def variance(self, goal: Goal) -> float:
        return self.variances[goal.item] if goal.condition is None else len(self.data)

    def columns(self, goal: Goal) -> Columns:
        """What a goal's findings predict."""
        if goal.condition is not None:
            rows, degrees = self.database.holding([goal.condition])
            return Columns.of(rows, degrees / (self.database.column(goal.condition).std() or 1))
        own = self._targets.columns(goal.item)
        starts = self._matrix.indptr[own.start : own.stop + 1]
        firsts, stops = starts[:-1], starts[1:]
        if len(firsts) > _MOST_CATEGORIES:
            commonest = np.sort(np.argsort(firsts - stops, kind="stable")[:_MOST_CATEGORIES])
            firsts, stops = firsts[commonest], stops[commonest]
        return self._columns(firsts, stops)

    def _columns(self, firsts: np.ndarray, stops: np.ndarray) -> Columns:
        return Columns(firsts.astype(int), stops.astype(int), self.data.rows, self._matrix.data)

    def values(self, goal: Goal) -> np.ndarray:
        """The same as columns by rows."""
        return sums.scattered(self.columns(goal), len(self.data))

    def presence(self, item: int) -> np.ndarray:
        present = np.zeros(len(self.data), bool)
        present[self.data.rows_of(item)] = True
        return present

    def products(self, goal: Goal) -> tuple[np.ndarray, np.ndarray]:
        """Each of its columns' products with each usable condition, and with the basis.

        A measurement is in nearly every row, so the pass for one also serves its neighbours.
        """
        is_measurement = not self.data.quantities and goal.item not in self.data.categories
        can_keep = self._matrix.shape[1] * len(self.usable) <= _MOST_KEPT
        if not is_measurement or not can_keep or goal.condition is not None:
            return self._products(self.columns(goal))
        column = self._targets.firsts[goal.item]
        place = column % ABREAST
        if (first := column - place) not in self._abreast:
            ends = self._matrix.indptr.take(range(first, first + ABREAST + 1), mode="clip")
            values = sums.scattered(self._columns(ends[:-1], ends[1:]), len(self.data))
            on_conditions = sums.products_abreast(
                values, self._entries, self._paths, len(self.usable)
            )
            self._abreast[first] = on_conditions, values @ self.basis
        on_conditions, on_basis = self._abreast[first]
        return on_conditions[place : place + 1], on_basis[place : place + 1]

    def products_of(self, antecedent: Antecedent) -> tuple[np.ndarray, np.ndarray]:
        """The same for an antecedent's degrees."""
        if antecedent not in self._of_antecedents:
            degrees = Columns.of(*self.database.holding(antecedent))
            self._of_antecedents[antecedent] = self._products(degrees)
        return self._of_antecedents[antecedent]

    def _products(self, columns: Columns) -> tuple[np.ndarray, np.ndarray]:
        given = self._entries, self._paths, len(self.usable), self.basis
        return sums.column_products(columns, *given)

    def pair_sums(self, beam: np.ndarray, pool: np.ndarray, raw: np.ndarray) -> np.ndarray:
        """As `sums.pair_sums`, for antecedents and a pool that are given as conditions."""
        laid = self.usable if len(self.usable) <= POOL else pool
        cells = self._all_cells if laid is self.usable else self._cells(pool, beam[:, 0].copy())
        found = sums.pair_sums(*cells, laid.searchsorted(beam), raw, self.hats, len(self.mixing))
        return found[:, :, laid.searchsorted(pool)]

    @cached_property
    def _all_cells(self) -> tuple[np.ndarray, np.ndarray]:
        """Few conditions are laid out once, for every goal."""
        return self._cells(self.usable, self.usable)

    def _cells(self, pool: np.ndarray, leaders: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        db = self.database
        return sums.pool_cells(db.starts, db.rows, db.degrees, pool, leaders, len(db))
