"""An antecedent's *gain*: the fall in squared error when its degree joins those of a goal's earlier
findings, in the fit that `explained` makes."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from fuzzylib.common.compiled import kernel, kernel_step
from fuzzylib.findings.explained import RIDGE
from fuzzylib.findings.space import Antecedent, Goal, Space
from fuzzylib.findings.sums import Sums

_NOTHING = np.empty((0, 0))


class _Model(NamedTuple):
    """Attributes
    ----------
    known : the products of the raw columns, the goal's and the earlier degrees, with the basis.
    mixing : makes the earlier degrees orthonormal, ridge included.
    fitted : the products of the goal's columns with those.
    only_rises : whether an antecedent that lowers the goal is of no use.
    least_surprise : for a rare item, what `_could_be_sure` asks of crisp degrees. Otherwise 0.
    """

    known: np.ndarray
    mixing: np.ndarray
    fitted: np.ndarray
    only_rises: bool
    least_surprise: float


class Fit:
    """A goal, with the antecedents that already explain part of it.

    An antecedent of a rare item is passed over if its plain surprise is under `least_surprise`.
    """

    def __init__(
        self, space: Space, goal: Goal, earlier: tuple[Antecedent, ...], least_surprise: float = 0
    ) -> None:
        self.space, self.goal, self.earlier = space, goal, earlier
        columns = space.columns(goal)
        self.width, (on_raw, known) = len(columns.firsts), space.products(goal)
        mixing, fitted = _NOTHING, np.empty((self.width, 0))
        if earlier:
            products = zip((on_raw, known), *map(space.products_of, earlier), strict=True)
            on_raw, known = map(np.vstack, products)
            raw, past = self.raw(), slice(self.width, None)
            gram = raw[past] @ raw.T - known[past] @ known.T
            mixing = np.linalg.inv(np.linalg.cholesky(gram[:, past] + RIDGE * np.eye(len(earlier))))
            fitted = np.ascontiguousarray((mixing @ gram[:, : self.width]).T)
        # A basket's size alone makes its items seem to avoid each other, so only a rise counts,
        # unless the item is usually there and a fall is one in its amount.
        frequency, is_named = space.data.frequencies[goal.item], goal.condition is not None
        is_rare = bool(space.goods[goal.item] and 2 * frequency < len(space.data)) and not is_named
        bought = columns.values[columns.firsts[0] : columns.stops[0]].sum() / frequency
        self._model = _Model(
            known, mixing, fitted, is_rare or is_named, is_rare * least_surprise * bought
        )
        self.single_gains = self.gains(on_raw, space.singles)

    def raw(self) -> np.ndarray:
        """The goal's columns and then the earlier degrees, by rows. They are too large to keep."""
        values = self.space.values(self.goal)
        if not self.earlier:
            return values
        return np.vstack([values, *map(self.space.database.joint, self.earlier)])

    @cached_property
    def explained(self) -> float:
        return float((self._model.fitted**2).sum())

    @cached_property
    def error(self) -> float:
        """The sum of squares that is left to explain."""
        values, known = self.space.values(self.goal), self._model.known[: self.width]
        return float((values**2).sum() - (known**2).sum()) - self.explained

    def effects(self, raw: np.ndarray, degrees: np.ndarray) -> np.ndarray:
        """An antecedent's product with what is left to explain of each of the goal's columns."""
        products = (raw @ degrees)[:, None], (degrees @ self.space.basis)[:, None]
        return _parts(*map(np.ascontiguousarray, products), self._model)[1][:, 0]

    def gains(self, on_raw: np.ndarray, sums: Sums) -> np.ndarray:
        """From antecedents' products with the raw columns. A gain is negative for one that cannot
        make a finding, such as one whose sentence would point against what it adds."""
        return _gains(on_raw, sums, self._model)


@kernel
def _parts(
    on_raw: np.ndarray, on_basis: np.ndarray, model: _Model
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Antecedents' products with the goal beyond what is known, with what is left of the goal, and
    with the orthonormal earlier degrees."""
    width, beyond = len(model.fitted), on_raw.copy()
    _add_product(beyond, -1.0, model.known, on_basis)
    shared = np.zeros((len(model.mixing), on_raw.shape[1]))
    _add_product(shared, 1.0, model.mixing, beyond[width:])
    added = beyond[:width].copy()
    _add_product(added, -1.0, model.fitted, shared)
    return beyond[:width], added, shared


@kernel_step
def _add_product(total: np.ndarray, sign: float, left: np.ndarray, right: np.ndarray) -> None:
    for row in range(len(left)):
        for inner in range(len(right)):
            factor = sign * left[row, inner]
            for column in range(right.shape[1]):
                total[row, column] += factor * right[inner, column]


@kernel
def _gains(on_raw: np.ndarray, sums: Sums, model: _Model) -> np.ndarray:
    alone, added, shared = _parts(on_raw, sums.on_basis, model)
    length, count = sums.beyond.copy(), on_raw.shape[1]
    gains, agreement = np.zeros(count), np.zeros(count)
    for earlier in range(len(shared)):
        for at in range(count):
            length[at] -= shared[earlier, at] ** 2
    for column in range(len(added)):
        for at in range(count):
            gains[at] += added[column, at] ** 2
            agreement[at] += alone[column, at] * added[column, at]
    for at in range(count):
        agrees = (agreement[at] > 0) & ((added[0, at] > 0) | (not model.only_rises))
        gains[at] *= (1.0 if agrees else -1.0) / (max(length[at], 0.0) + RIDGE)
    for at in range(count if model.least_surprise else 0):
        needed = model.least_surprise * sums.typical[at]
        if not _could_be_sure(on_raw[0, at], on_raw[0, at] - alone[0, at], needed):
            gains[at] = -abs(gains[at])
    return gains


@kernel_step
def _could_be_sure(seen: float, expected: float, needed: float) -> bool:
    """A few baskets give a rare item a large gain by chance. Taken as counts of a Poisson
    variable, the sums show at little cost which antecedents no test would pass."""
    seen, expected = max(seen, 1e-300), max(expected, 1e-3)
    if (seen - expected) ** 2 < needed * expected:  # This bounds the surprise, with no logarithm.
        return False
    return seen * np.log(seen / expected) - seen + expected >= needed
