"""`explained`: the share of held-out data that a list of rules predicts.

Methods define their own terms, so their confidences and lifts do not compare. This asks the same
question of any list, about the raw values:

    explained = the fall in held-out squared error / the held-out squared error of the covariates

The responses Y and the covariates are those that the package's docstring describes, but a rule may
move its item only towards its consequent. With the covariates taken out of everything, let x be a
rule's antecedent, and t its *target*: the mean of Y in the rows of its consequent. The fit is

    Y = the sum over the item's rules of  b x t',    with  0 <= b <= 1 / (x's mean in its own rows)

So a rule takes its rows some of the way to the target, and never past it. b is 0 for a rule that
does not make its consequent more common. All of this is fitted on the training rows.
"""

from itertools import pairwise

import numpy as np

from fuzzylib.core.covariates import Basis, Covariates, goods
from fuzzylib.core.database import FuzzyDatabase, fuzzify
from fuzzylib.core.matrices import SparseMatrix, run_sums
from fuzzylib.core.projection import residual_products, residual_squares
from fuzzylib.core.responses import Responses
from fuzzylib.core.transactions import Transactions
from fuzzylib.findings import conditions
from fuzzylib.findings.arrows import Arrows
from fuzzylib.findings.regression import RIDGE
from fuzzylib.profiling.structure import find_structure
from fuzzylib.rules.ruleset import Rules

READ = 20
"""How many of a list's first rules count."""
_ENTRIES_AT_ONCE = 1 << 22
_MOST_SWEEPS, _SETTLED = 10_000, 1e-9
"""The fit ends once no weight moves by more than this, or else after so many sweeps."""
_NO_RISE = 1e-6
"""A rise of the consequent by less than this many rows is rounding noise."""
_NO_ERROR = 1e-12
"""With a squared error below this, the held-out rows leave nothing to explain."""

Fitted = tuple[SparseMatrix, np.ndarray]
"""Some columns, and their coefficients on the covariates as fitted on the training rows."""


class Yardstick:
    """What is the same for every list of rules on one split of the data.

    Whatever comes as a pair here is of the training rows, and then of the held-out rows.
    """

    def __init__(self, training: Transactions, held_out: Transactions) -> None:
        self._parts = training, held_out.like(training)
        self._structure = find_structure(training)
        self._values = [part.without(self._structure.apart) for part in self._parts]
        self._responses = Responses.fit(self._values[0])
        self._bases = list(map(Covariates.fit(training).basis, self._parts))
        # A basket's own columns, such as its country, are not there to be explained.
        self._is_goal = (
            goods(training) if training.quantities else np.full(len(training.items), True)
        )
        self._is_goal[list(self._structure.set_aside | self._structure.determined)] = False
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
        training, held_out = (self._responses.matrix(part, items) for part in self._values)
        coefficients, basis = self._bases[0].products(training), self._bases[1]
        return residual_squares(
            held_out.squares(), basis.products(held_out), coefficients, basis.gram
        )

    def explained(self, rules: Rules, *, as_printed: bool = True, product: bool = False) -> float:
        """By the rules' printed ranges, or else by their degrees."""
        rules = rules[:READ].compact()
        terms = conditions.as_printed(rules.terms) if as_printed else rules.terms
        databases = [fuzzify(part, terms) for part in self._parts]
        fall = sum(
            self._fall(
                item,
                [_degrees(db, rules.antecedents[chosen], product) for db in databases],
                _degrees(databases[0], rules.consequents[chosen, None], product),
            )
            for item, chosen in self._by_goal(rules).items()
        )
        return float(fall / self._total_error) if self._total_error > _NO_ERROR else 0.0

    def _by_goal(self, rules: Rules) -> dict[int, list[int]]:
        """The rules that count, by the data's number for their consequent's item.

        A rule counts for nothing if it restates how the file is built, or closes a cycle.
        """
        places = self._parts[0].places_of(rules.terms.items, rules.terms.labels)
        items, arrows = places[rules.terms.table["item"]], Arrows()
        found: dict[int, list[int]] = {}
        for rule, antecedent in enumerate(rules.antecedents):
            goal, given = int(items[rules.consequents[rule]]), items[antecedent[antecedent >= 0]]
            if goal < 0 or not self._is_goal[goal]:
                continue
            if self._structure.linked_to(goal).isdisjoint(given) and arrows.add(given, goal):
                found.setdefault(goal, []).append(rule)
        return found

    def _fall(self, item: int, antecedents: list[SparseMatrix], consequents: SparseMatrix) -> float:
        """In one item's held-out squared error: 2 B'X'Y - B'X'X B, where B has the rows b t'."""
        responses = [self._responses.matrix(part, range(item, item + 1)) for part in self._values]
        basis = self._bases[0]
        of_x, of_y = basis.products(antecedents[0]), basis.products(responses[0])
        (x_x, x_y), (held_out_x_x, held_out_x_y) = (
            [_both_residuals(of_part, (x, of_x), other) for other in ((x, of_x), (y, of_y))]
            for of_part, x, y in zip(self._bases, antecedents, responses, strict=True)
        )
        then = consequents, basis.products(consequents)
        targets = _both_residuals(basis, then, (responses[0], of_y)) / _counts(consequents)[:, None]
        rises = _both_residuals(basis, (antecedents[0], of_x), then).diagonal() > _NO_RISE
        own_means = x_x.diagonal() / _counts(antecedents[0])
        most = np.divide(1, own_means, out=np.zeros(len(rises)), where=rises)
        gram = (x_x + RIDGE * np.eye(len(x_x))) * (targets @ targets.T)
        slopes = _bounded_fit(gram, (x_y * targets).sum(axis=1), most)[:, None] * targets
        return (slopes * (2 * held_out_x_y - held_out_x_x @ slopes)).sum()


def _bounded_fit(gram: np.ndarray, products: np.ndarray, most: np.ndarray) -> np.ndarray:
    """The b from 0 to `most` that minimises b' gram b - 2 b' products, by coordinate descent."""
    weights = np.zeros(len(most))
    for _ in range(_MOST_SWEEPS):
        before = weights.copy()
        for at in np.flatnonzero(gram.diagonal() > 0):
            step = (products[at] - gram[at] @ weights) / gram[at, at]
            weights[at] = min(max(weights[at] + step, 0.0), most[at])
        if np.abs(weights - before).max() <= _SETTLED:
            break
    return weights


def _counts(degrees: SparseMatrix) -> np.ndarray:
    """Each column's sum, or 1 for one that is empty, since it serves as a divisor."""
    sums = run_sums(degrees.values, degrees.starts)
    return np.where(sums > 0, sums, 1.0)


def _degrees(database: FuzzyDatabase, antecedents: np.ndarray, product: bool) -> SparseMatrix:
    columns = (database.holding(antecedent, product=product) for antecedent in antecedents)
    return SparseMatrix.of(columns, len(database))


def _both_residuals(basis: Basis, left: Fitted, right: Fitted) -> np.ndarray:
    """The products of the residuals of one matrix with the residuals of another."""
    (x, of_x), (y, of_y) = left, right
    residual_on_y = residual_products(x.products(y), of_x, basis.products(y).T.copy())
    residual_on_q = residual_products(basis.products(x), of_x, basis.gram)
    return residual_products(residual_on_y.T.copy(), of_y, residual_on_q.T.copy()).T
