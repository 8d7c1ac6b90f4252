"""`Design`: the regressors, the responses and the covariates, and their products."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from fuzzylib.core.covariates import Covariates, goods
from fuzzylib.core.database import fuzzify
from fuzzylib.core.disclosure import FEWEST_ROWS
from fuzzylib.core.matrices import SparseMatrix, run_sums
from fuzzylib.core.membership import BLANK, is_any, is_inverted, is_numeric
from fuzzylib.core.projection import residual_squares
from fuzzylib.core.responses import Responses
from fuzzylib.core.terms import Terms
from fuzzylib.core.transactions import Transactions
from fuzzylib.findings import products
from fuzzylib.findings.conditions import as_printed
from fuzzylib.findings.counts import Tally
from fuzzylib.findings.products import POOL, VECTOR_WIDTH, RegressorSums
from fuzzylib.mining.sparse import transpose
from fuzzylib.profiling.structure import Structure

Antecedent = tuple[int, ...]
"""Indexes of conditions, in rising order."""
_MOST_CATEGORIES = 32
"""Of a nominal item, only the commonest categories are predicted."""
_MOST_KEPT = 1 << 25
"""No more products of measurements with conditions are held in memory."""


class Goal(NamedTuple):
    """Something to explain: an item or, if the user named one of its conditions, that alone.

    Attributes
    ----------
    barred : the items that may not explain it.
    weight : what its gains are multiplied by, when they are compared with those of other goals.
    is_asked : whether the user named it.
    is_outcome : whether its name says that the table's owner would have; see `profiling.roles`.
    is_background : whether other goals are outcomes, and this one is not.
    """

    item: int
    condition: int | None = None
    barred: frozenset[int] = frozenset()
    weight: float = 1.0
    is_asked: bool = False
    is_outcome: bool = False
    is_background: bool = False


class Products(NamedTuple):
    """Some columns' products with each regressor of one condition, and with the covariates.

    Both have a row for each of those columns.
    """

    on_regressors: np.ndarray
    on_covariates: np.ndarray


class Design:
    """Some transactions as a regression problem. `allowed` marks the conditions that may stand in
    an antecedent.

    Attributes
    ----------
    ordinary : the data without the values that the structure sets apart, such as -200.
    database : the degrees of all conditions, which are taken as they are printed.
    items : each condition's item.
    is_presence : which conditions say only whether their item is there.
    is_purchase : those of them that say that some goods are bought.
    is_amount : which conditions say how much of some goods is in a basket.
    is_apart : which conditions say that a table's column has no ordinary value.
    is_telling : which conditions hold in enough rows, and not fully in all.
    tally : counts the conditions.
    regressors : the conditions that are allowed and telling.
    purchases : for each of those that says that some goods are bought, its baskets. Others have 0.
    goods : see `core.covariates`.
    """

    def __init__(
        self, data: Transactions, conditions: Terms, allowed: np.ndarray, structure: Structure
    ) -> None:
        self.data, self.ordinary, self.structure = data, data.without(structure.apart), structure
        self.conditions, self.database = conditions, fuzzify(data, as_printed(conditions))
        database, table = self.database, conditions.table
        self.goods = goods(data)

        self.items = data.places_of(conditions.items, conditions.labels)[table["item"]]
        self.is_presence = is_any(table) | (table["shape"] == BLANK)
        self.is_purchase = self.goods[self.items] & is_any(table) & ~table["negated"]
        self.is_amount = self.goods[self.items] & is_numeric(table) & ~self.is_presence
        self.is_inverted = is_inverted(table)
        self.is_telling = (np.diff(database.starts) >= FEWEST_ROWS) & ~database.tautologies
        self.tally = Tally(data, conditions)
        self.is_apart = self._are_apart()
        is_repeat = self.is_apart & np.isin(self.items, list(structure.repeated_gaps))
        self.regressors = np.flatnonzero(allowed & self.is_telling & ~is_repeat)
        self.purchases = (np.diff(database.starts) * self.is_purchase)[self.regressors].astype(
            float
        )
        self._degrees = database.starts, database.rows, database.degrees
        self._by_row = transpose(*self._degrees, self.regressors, len(data))

        self._covariates = Covariates.fit(data)
        self._basis, self._splines = self._covariates.basis(data), self._covariates.b_splines(data)
        self.covariates = self._basis.dense()

        self._responses = Responses.fit(self.ordinary)
        self._all_responses = self._responses.matrix(self.ordinary)
        self._start_responses_at_zero()

        self._ranks: dict[int, np.ndarray] = {}
        self._of_blocks: dict[int, Products] = {}
        self._of_antecedents: dict[Antecedent, Products] = {}

    def _are_apart(self) -> np.ndarray:
        is_apart = (self.conditions.table["shape"] == BLANK) & ~self.goods[self.items]
        for item in self.structure.apart:
            is_ordinary = self.ordinary.has_value(item)
            for condition in np.flatnonzero((self.items == item) & self.is_telling).tolist():
                is_apart[condition] = not is_ordinary[self.tally.rows(condition)].any()
        return is_apart

    def _start_responses_at_zero(self) -> None:
        """The mean is a covariate, so shifting a measurement without gaps changes no fit. Once it
        starts at 0, the rows at its least value, which are often most, drop out of its products."""
        data = self.ordinary
        for item in () if data.quantities else data.numeric_items():
            if data.frequencies[item] == len(data):
                _, values = self._all_responses.column(self._responses.first_columns[item])
                values -= values[0]

    def responses(self, goal: Goal) -> SparseMatrix:
        """The goal's Y. For a named condition that is its degrees, with gaps at their mean, scaled
        to a variance of 1."""
        if goal.condition is not None:
            degrees, known = self.database.column(goal.condition), self.tally.known(goal.condition)
            degrees[~known] = degrees[known].mean()
            rows = np.flatnonzero(degrees).astype(np.uint32)
            return SparseMatrix.of([(rows, degrees[rows] / (degrees.std() or 1))], len(self.data))
        columns = self._responses.columns(goal.item)
        responses = self._all_responses.between(columns.start, columns.stop)
        if responses.width <= _MOST_CATEGORIES:
            return responses
        commonest = np.argsort(-np.diff(responses.starts), kind="stable")[:_MOST_CATEGORIES]
        return SparseMatrix.of(map(responses.column, np.sort(commonest)), len(self.data))

    def has_kinds(self, item: int) -> bool:
        """Whether the item has three or more categories, which are in no order."""
        apart = self.structure.apart.get(item, ())
        return len(self.data.categories.get(item, ())) - len(apart) > 2

    def side(self, condition: int) -> int:
        """1 if the condition takes in the top of its item's values and not the bottom, -1 for the
        reverse, and otherwise 0. The first of two categories is the bottom, as is "not bought"."""
        item = self.items[condition]
        rows = self.ordinary.rows_of(item)
        if not len(rows) or self.has_kinds(item):
            return 0
        bottom, top = self.tally.mask([condition])[rows[[0, -1]]].tolist()
        return int(top) if self.goods[item] else int(top) - int(bottom)

    def graded(self, condition: int) -> np.ndarray:
        """For a range of a measurement, each row's rank from 0 to 1, counted towards the range's
        `side`. That shows a link among rows that lie on one side of a cut, too. For any other
        condition it is the degrees."""
        item = self.items[condition]
        if self.data.quantities or item in self.data.categories or self.is_apart[condition]:
            return self.database.column(condition)
        return self.ranks(item) if self.side(condition) >= 0 else 1 - self.ranks(item)

    def ranks(self, item: int) -> np.ndarray:
        """Each row's rank among a measurement's ordinary values, up to 1. A gap is 0."""
        if item not in self._ranks:
            values, self._ranks[item] = self.ordinary.values_of(item), np.zeros(len(self.data))
            middles = (values.searchsorted(values) + values.searchsorted(values, "right")) / 2
            self._ranks[item][self.ordinary.rows_of(item)] = middles / len(values)
        return self._ranks[item]

    @cached_property
    def item_squares(self) -> np.ndarray:
        """|M Y|^2 of each item."""
        matrix = self._all_responses
        of_columns = residual_squares(matrix.squares(), self._basis.products(matrix))
        return run_sums(of_columns, self._responses.first_columns)

    def total_squares(self, goal: Goal) -> float:
        """All that there is to explain of a goal, which no gain can pass."""
        return self.item_squares[goal.item] if goal.condition is None else len(self.data)

    @cached_property
    def regressor_sums(self) -> RegressorSums:
        """Of each of the `regressors` on its own."""
        to_basis = self._covariates.to_basis
        given = self.regressors, self._splines, len(to_basis)
        return RegressorSums.of(products.condition_sums(*self._degrees, *given), to_basis)

    def response_products(self, goal: Goal) -> Products:
        """A measurement is in nearly every row, so a block of them shares one pass over the
        rows."""
        is_measurement = not self.data.quantities and goal.item not in self.data.categories
        can_keep = self._all_responses.width * len(self.regressors) <= _MOST_KEPT
        if not is_measurement or not can_keep or goal.condition is not None:
            return self._products(self.responses(goal))
        block, place = divmod(self._responses.first_columns[goal.item], VECTOR_WIDTH)
        if block not in self._of_blocks:
            first = block * VECTOR_WIDTH
            columns = self._all_responses.between(first, first + VECTOR_WIDTH).dense_columns()
            found = products.dense_on_conditions(columns, *self._by_row, len(self.regressors))
            self._of_blocks[block] = Products(found, columns @ self.covariates)
        return Products._make(rows[place : place + 1] for rows in self._of_blocks[block])

    def antecedent_products(self, antecedent: Antecedent) -> Products:
        if antecedent not in self._of_antecedents:
            degrees = SparseMatrix.of([self.database.holding(antecedent)], len(self.data))
            self._of_antecedents[antecedent] = self._products(degrees)
        return self._of_antecedents[antecedent]

    def _products(self, matrix: SparseMatrix) -> Products:
        found = products.sparse_on_conditions(matrix, *self._by_row, len(self.regressors))
        return Products(found, self._basis.products(matrix))

    def extension_products(
        self,
        beam: np.ndarray,
        pool: np.ndarray,
        columns: np.ndarray,
        wanted: tuple[np.ndarray, np.ndarray],
    ) -> tuple[np.ndarray, RegressorSums]:
        """Of some longer antecedents: their products with the dense `columns`, and their sums.

        Each is a row of the beam and one more condition. `wanted` has their places in the beam,
        and in the pool.
        """
        if len(self.regressors) <= POOL:
            tabled, degrees = self.regressors, self._all_degrees
        else:
            tabled, degrees = pool, self._pool_degrees(pool, required=beam[:, 0].copy())
        to_basis = self._covariates.to_basis
        given = tabled.searchsorted(beam), columns, self._splines, len(to_basis)
        sums = products.extension_sums(*degrees, *given)
        sums = sums[wanted[0], :, tabled.searchsorted(pool)[wanted[1]]].T.copy()
        return sums[: len(columns)], RegressorSums.of(sums[len(columns) :], to_basis)

    @cached_property
    def _all_degrees(self) -> tuple[np.ndarray, np.ndarray]:
        """If the regressors are few, one table of their degrees serves every goal."""
        return self._pool_degrees(self.regressors, required=self.regressors)

    def _pool_degrees(
        self, pool: np.ndarray, required: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        return products.pool_degrees(*self._degrees, pool, required, len(self.data))
