"""`explained`: the share of held-out data that a list of rules predicts.

Methods define their own terms, so their confidences and lifts do not compare. This asks the same
question of any list, about the raw values.
"""

from itertools import pairwise

import numpy as np
from scipy import sparse

from fuzzylib.common.compiled import kernel
from fuzzylib.core.database import FuzzyDatabase, fuzzify
from fuzzylib.core.targets import Background, Basis, Targets, by_columns, goods, squares
from fuzzylib.core.transactions import Transactions
from fuzzylib.findings.arrows import Arrows
from fuzzylib.rules.ruleset import Rules

READ = 20
"""How many of a list's first rules count."""
RIDGE = 1.0
_ENTRIES_AT_ONCE = 1 << 22


class Yardstick:
    """What is the same for every list of rules on one split of the data."""

    def __init__(self, training: Transactions, held_out: Transactions) -> None:
        self._parts, self._targets = (training, held_out.like(training)), Targets.fit(training)
        self._bases = list(map(Background.fit(training).basis, self._parts))
        self._counted = goods(training) | (not training.quantities)
        entries = training.starts + self._parts[1].starts
        cuts = [*np.flatnonzero(np.diff(entries // _ENTRIES_AT_ONCE, prepend=-1)), len(entries) - 1]
        errors = np.concatenate([self._errors(range(*ends)) for ends in pairwise(cuts)])
        self._variance = errors[np.repeat(self._counted, np.diff(self._targets.firsts))].sum()

    def _errors(self, items: range) -> np.ndarray:
        """Of each of the items' columns on the held-out rows, from what is known without rules."""
        past, future = (self._targets.matrix(part, items) for part in self._parts)
        known, later = self._bases[0].products(past), self._bases[1]
        left = known @ later.gram - 2 * later.products(future)
        return squares(future) + (known * left).sum(axis=1)

    def explained(self, rules: Rules, *, product: bool = False) -> float:
        """The fall in held-out squared error, over the held-out variance of all items.

        Each consequent's item is fitted to its rules' antecedent degrees on the training rows.
        What is known without rules is first taken out of both. A rule that closes a cycle counts
        for nothing.
        """
        rules = rules[:READ].compact()
        databases = [fuzzify(part, rules.terms) for part in self._parts]
        places = self._parts[0].places_of(rules.terms.items, rules.terms.labels)
        fall = sum(
            self._fall(item, [_degrees(db, rules.antecedents[own], product) for db in databases])
            for item, own in _by_consequent(rules, places).items()
            if self._counted[item]
        )
        return float(fall / self._variance) if self._variance > 1e-12 else 0.0

    def _fall(self, item: int, degrees: list[sparse.csc_array]) -> float:
        """From its antecedents' `degrees` on the training and the held-out rows."""
        targets = [self._targets.matrix(part, range(item, item + 1)) for part in self._parts]
        known_of_x, known_of_y = (self._bases[0].products(own[0]) for own in (degrees, targets))
        past, future = (
            [
                _product_beyond(basis, x, known_of_x, *other)
                for other in ((x, known_of_x), (y, known_of_y))
            ]
            for basis, x, y in zip(self._bases, degrees, targets, strict=True)
        )
        weights = np.linalg.solve(past[0] + RIDGE * np.eye(len(past[0])), past[1])
        return (weights * (2 * future[1] - future[0] @ weights)).sum()


def _degrees(database: FuzzyDatabase, antecedents: np.ndarray, product: bool) -> sparse.csc_array:
    rows, degrees = zip(
        *(database.holding(own, product=product) for own in antecedents), strict=True
    )
    starts = np.cumsum([0, *map(len, rows)])
    return by_columns(np.concatenate(degrees), np.concatenate(rows), starts, len(database))


def _product_beyond(
    basis: Basis,
    a: sparse.csc_array,
    known_of_a: np.ndarray,
    b: sparse.csc_array,
    known_of_b: np.ndarray,
) -> np.ndarray:
    """The products of two sets of columns, each less the basis times what is known of it."""
    plain = _products((a.indptr, a.indices, a.data), (b.indptr, b.indices, b.data), a.shape[0])
    left_of_b = basis.products(b) - known_of_b @ basis.gram
    return plain - basis.products(a) @ known_of_b.T - known_of_a @ left_of_b.T


@kernel
def _products(a: tuple[np.ndarray, ...], b: tuple[np.ndarray, ...], size: int) -> np.ndarray:
    """`a.T @ b`, of columns that are given by their starts, rows and values."""
    (starts, rows, values), (other_starts, other_rows, other_values) = a, b
    products, column = np.zeros((len(starts) - 1, len(other_starts) - 1)), np.zeros(size)
    for own in range(len(products)):
        for entry in range(starts[own], starts[own + 1]):
            column[rows[entry]] = values[entry]
        for other in range(products.shape[1]):
            for entry in range(other_starts[other], other_starts[other + 1]):
                products[own, other] += column[other_rows[entry]] * other_values[entry]
        for entry in range(starts[own], starts[own + 1]):
            column[rows[entry]] = 0
    return products


def _by_consequent(rules: Rules, places: np.ndarray) -> dict[int, list[int]]:
    """The rules that close no cycle, by the data's number for their consequent's item."""
    arrows, items, found = Arrows(), rules.terms.table["item"], dict[int, list[int]]()
    for rule, (before, after) in enumerate(zip(rules.antecedents, rules.consequents, strict=True)):
        if arrows.add(items[before[before >= 0]], items[after]) and places[items[after]] >= 0:
            found.setdefault(places[items[after]], []).append(rule)
    return found
