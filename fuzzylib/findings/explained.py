"""`explained`: the share of held-out data that a list of rules predicts.

Methods define their own terms, so their confidences and lifts do not compare. This asks the same
question of any list, about the raw values. The regressions that the package's docstring describes
are fitted on the training rows, and

    explained = the fall in held-out squared error / the held-out squared error of the covariates
"""

from itertools import pairwise

import numpy as np

from fuzzylib.core.covariates import Basis, Covariates, goods
from fuzzylib.core.database import FuzzyDatabase, fuzzify
from fuzzylib.core.matrices import SparseMatrix
from fuzzylib.core.projection import residual_products, residual_squares
from fuzzylib.core.responses import Responses
from fuzzylib.core.transactions import Transactions
from fuzzylib.findings.arrows import Arrows
from fuzzylib.findings.regression import RIDGE
from fuzzylib.rules.ruleset import Rules

READ = 20
"""How many of a list's first rules count."""
_ENTRIES_AT_ONCE = 1 << 22

Fitted = tuple[SparseMatrix, np.ndarray]
"""Some columns, and their coefficients on the covariates as fitted on the training rows."""


class Yardstick:
    """What is the same for every list of rules on one split of the data.

    Whatever comes as a pair here is of the training rows, and then of the held-out rows.
    """

    def __init__(self, training: Transactions, held_out: Transactions) -> None:
        self._parts = training, held_out.like(training)
        self._responses = Responses.fit(training)
        self._bases = list(map(Covariates.fit(training).basis, self._parts))
        # A basket's own columns, such as its country, are not there to be explained.
        self._is_goal = (
            goods(training) if training.quantities else np.full(len(training.items), True)
        )
        errors = np.concatenate([self._errors_without_rules(run) for run in self._runs_of_items()])
        widths = np.diff(self._responses.first_columns)
        self._total_error = errors[np.repeat(self._is_goal, widths)].sum()

    def _runs_of_items(self) -> list[range]:
        """The responses of large data are made a few items at a time, to spare memory."""
        entries = self._parts[0].starts + self._parts[1].starts
        cuts = [*np.flatnonzero(np.diff(entries // _ENTRIES_AT_ONCE, prepend=-1)), len(entries) - 1]
        return [range(*ends) for ends in pairwise(cuts)]

    def _errors_without_rules(self, items: range) -> np.ndarray:
        """The held-out squared error of each of these items' responses."""
        training, held_out = (self._responses.matrix(part, items) for part in self._parts)
        coefficients, basis = self._bases[0].products(training), self._bases[1]
        return residual_squares(
            held_out.squares(), basis.products(held_out), coefficients, basis.gram
        )

    def explained(self, rules: Rules, *, product: bool = False) -> float:
        """A rule that closes a cycle counts for nothing."""
        rules = rules[:READ].compact()
        databases = [fuzzify(part, rules.terms) for part in self._parts]
        places = self._parts[0].places_of(rules.terms.items, rules.terms.labels)
        fall = sum(
            self._fall(item, [_degrees(db, rules.antecedents[chosen], product) for db in databases])
            for item, chosen in _by_consequent(rules, places).items()
            if self._is_goal[item]
        )
        return float(fall / self._total_error) if self._total_error > 1e-12 else 0.0

    def _fall(self, item: int, regressors: list[SparseMatrix]) -> float:
        """In one item's held-out squared error: 2 B'X'Y - B'X'X B, with B from the training
        rows."""
        responses = [self._responses.matrix(part, range(item, item + 1)) for part in self._parts]
        of_x, of_y = self._bases[0].products(regressors[0]), self._bases[0].products(responses[0])
        (x_x, x_y), (held_out_x_x, held_out_x_y) = (
            [_both_residuals(basis, (x, of_x), other) for other in ((x, of_x), (y, of_y))]
            for basis, x, y in zip(self._bases, regressors, responses, strict=True)
        )
        slopes = np.linalg.solve(x_x + RIDGE * np.eye(len(x_x)), x_y)
        return (slopes * (2 * held_out_x_y - held_out_x_x @ slopes)).sum()


def _degrees(database: FuzzyDatabase, antecedents: np.ndarray, product: bool) -> SparseMatrix:
    columns = (database.holding(antecedent, product=product) for antecedent in antecedents)
    return SparseMatrix.of(columns, len(database))


def _both_residuals(basis: Basis, left: Fitted, right: Fitted) -> np.ndarray:
    """The products of the residuals of one matrix with the residuals of another."""
    (x, of_x), (y, of_y) = left, right
    residual_on_y = residual_products(x.products(y), of_x, basis.products(y).T.copy())
    residual_on_q = residual_products(basis.products(x), of_x, basis.gram)
    return residual_products(residual_on_y.T.copy(), of_y, residual_on_q.T.copy()).T


def _by_consequent(rules: Rules, places: np.ndarray) -> dict[int, list[int]]:
    """The rules that close no cycle, by the data's number for their consequent's item."""
    arrows, items, found = Arrows(), rules.terms.table["item"], dict[int, list[int]]()
    for rule, (before, after) in enumerate(zip(rules.antecedents, rules.consequents, strict=True)):
        if arrows.add(items[before[before >= 0]], items[after]) and places[items[after]] >= 0:
            found.setdefault(places[items[after]], []).append(rule)
    return found
