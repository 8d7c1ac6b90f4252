"""One goal's regression on its earlier findings, and what one more regressor would gain.

Let Y be the goal's responses, E the degrees of its earlier findings and x a candidate's degrees,
all with the covariates taken out. Let L L' = E'E + RIDGE I, so that U = E inv(L') acts as an
orthonormal basis of the earlier findings. Adding x to the ridge regression then lowers its error by

    gain = |Y'x - (Y'U) (U'x)|^2 / (x'x - |U'x|^2 + RIDGE)

This is the update of orthogonal least squares (Chen, Billings and Luo 1989). It needs only
products of columns, so no residual is ever formed.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from fuzzylib.common.compiled import kernel, kernel_step
from fuzzylib.core.projection import residual_products, residual_squares
from fuzzylib.findings.design import Antecedent, Design, Goal, Products
from fuzzylib.findings.products import RegressorSums

RIDGE = 1.0
"""The penalty on the squared coefficients. It is worth one row of degree 1."""
AVOIDED = 0.6
"""An item is avoided where it is at most this share as common as elsewhere."""


class _Solution(NamedTuple):
    """The fit so far, with w responses, e earlier findings and q covariates.

    Attributes
    ----------
    on_covariates : [Y E]' Q, of shape (w + e, q).
    to_orthonormal : inv(L), of shape (e, e).
    on_earlier : Y'U, of shape (w, e).
    only_rises : whether a regressor that lowers the response is of no use.
    total, rows : the sum of the first response, and the number of rows.
    least_surprise : what `_could_be_sure` asks of crisp degrees, or 0 if it is not asked.
    """

    on_covariates: np.ndarray
    to_orthonormal: np.ndarray
    on_earlier: np.ndarray
    only_rises: bool
    total: float
    rows: int
    least_surprise: float


class Regression:
    """A goal, with the antecedents that already explain part of it.

    For a rare item, an antecedent is of no use if its surprise is under `least_surprise`.

    Attributes
    ----------
    width : the number of the goal's responses.
    is_rare : whether the goal is goods that most baskets lack.
    single_gains : the gain of each of the design's regressors on its own.
    """

    def __init__(
        self, design: Design, goal: Goal, earlier: tuple[Antecedent, ...], least_surprise: float = 0
    ) -> None:
        self.design, self.goal, self.earlier = design, goal, earlier
        responses, products = design.responses(goal), design.response_products(goal)
        self.width = responses.width
        to_orthonormal, on_earlier = np.empty((0, 0)), np.empty((self.width, 0))
        if earlier:
            parts = zip(products, *map(design.antecedent_products, earlier), strict=True)
            products = Products._make(map(np.vstack, parts))
            to_orthonormal, on_earlier = self._fit_earlier(products.on_covariates)

        # A basket's size alone makes its items seem to avoid each other, so only a rise counts,
        # unless the item is usually there and a fall is one in its amount. One other item that
        # makes it far rarer is the exception.
        frequency, is_named = design.data.frequencies[goal.item], goal.condition is not None
        self.is_rare = is_rare = (
            bool(design.goods[goal.item] and 2 * frequency < len(design.data)) and not is_named
        )
        # A purchase adds this much to the response, where `_could_be_sure` would count it as 1.
        total = float(responses.column(0)[1].sum()) if is_rare else 0.0
        mean_response = total / frequency
        self._solution = _Solution(
            products.on_covariates,
            to_orthonormal,
            on_earlier,
            only_rises=is_rare or is_named,
            total=total,
            rows=len(design.data),
            least_surprise=float(least_surprise * mean_response),
        )
        self.single_gains = _gains(
            products.on_regressors, design.regressor_sums, self._solution, design.purchases
        )

    def _fit_earlier(self, on_covariates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        columns, of_earlier = self.columns(), slice(self.width, None)
        plain = columns[of_earlier] @ columns.T
        gram = residual_products(plain, on_covariates[of_earlier], on_covariates.T.copy())
        ridged = gram[:, of_earlier] + RIDGE * np.eye(len(self.earlier))
        to_orthonormal = np.linalg.inv(np.linalg.cholesky(ridged))
        return to_orthonormal, np.ascontiguousarray((to_orthonormal @ gram[:, : self.width]).T)

    def columns(self) -> np.ndarray:
        """[Y E]' with the covariates still in, of shape (w + e, n). It is too large to keep."""
        responses = self.design.responses(self.goal).dense_columns()
        if not self.earlier:
            return responses
        return np.vstack([responses, *map(self.design.database.joint, self.earlier)])

    @cached_property
    def explained_squares(self) -> float:
        return float((self._solution.on_earlier**2).sum())

    @cached_property
    def unexplained_squares(self) -> float:
        squares = (self.design.responses(self.goal).dense_columns() ** 2).sum(axis=1)
        total = residual_squares(squares, self._solution.on_covariates[: self.width]).sum()
        return float(total) - self.explained_squares

    def effects(self, columns: np.ndarray, degrees: np.ndarray) -> np.ndarray:
        """A regressor's product with the residual of each response. Its sign is the direction."""
        products = (columns @ degrees)[:, None], (degrees @ self.design.covariates)[:, None]
        return _partial_products(*map(np.ascontiguousarray, products), self._solution)[1][:, 0]

    def gains(self, on_columns: np.ndarray, sums: RegressorSums) -> np.ndarray:
        """From some regressors' products with `columns()`, and their sums.

        A gain is given a minus if the regressor cannot make a finding, for instance because its
        sentence would point against what it adds. It may still be part of a longer antecedent.
        """
        return _gains(on_columns, sums, self._solution, np.zeros(on_columns.shape[1]))


@kernel
def _partial_products(
    on_columns: np.ndarray, on_covariates: np.ndarray, solution: _Solution
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Y'x, then Y'x - (Y'U) (U'x), then U'x. Each has a column for each regressor x."""
    width = len(solution.on_earlier)
    partial = residual_products(on_columns, solution.on_covariates, on_covariates)
    overlap = np.zeros((len(solution.to_orthonormal), partial.shape[1]))
    for row in range(len(overlap)):
        for earlier in range(len(overlap)):
            for at in range(partial.shape[1]):
                overlap[row, at] += (
                    solution.to_orthonormal[row, earlier] * partial[width + earlier, at]
                )
    marginal = partial[:width]
    return marginal, residual_products(marginal, solution.on_earlier, overlap), overlap


@kernel
def _gains(
    on_columns: np.ndarray, sums: RegressorSums, solution: _Solution, purchases: np.ndarray
) -> np.ndarray:
    """Only a regressor that has some `purchases` may repel the goal."""
    marginal, added, overlap = _partial_products(on_columns, sums.on_covariates, solution)
    squares, count = sums.residual_squares.copy(), on_columns.shape[1]
    gains, agreement = np.zeros(count), np.zeros(count)
    for earlier in range(len(overlap)):
        for at in range(count):
            squares[at] -= overlap[earlier, at] ** 2
    for response in range(len(added)):
        for at in range(count):
            gains[at] += added[response, at] ** 2
            agreement[at] += marginal[response, at] * added[response, at]
    for at in range(count):
        seen, expected = on_columns[0, at], on_columns[0, at] - marginal[0, at]
        as_elsewhere = (
            (solution.total - seen) * purchases[at] / max(solution.rows - purchases[at], 1)
        )
        repels = seen < AVOIDED * min(expected, as_elsewhere)
        is_of_use = (agreement[at] > 0) & ((added[0, at] > 0) | repels | (not solution.only_rises))
        gains[at] *= (1.0 if is_of_use else -1.0) / (max(squares[at], 0.0) + RIDGE)
    if solution.least_surprise:
        for at in range(count):
            seen, needed = on_columns[0, at], solution.least_surprise * sums.mean_degree[at]
            if not _could_be_sure(seen, seen - marginal[0, at], needed):
                gains[at] = -abs(gains[at])
    return gains


@kernel_step
def _could_be_sure(seen: float, expected: float, needed: float) -> bool:
    """A few baskets can give a rare item a large gain by chance. Taking the product as a Poisson
    count shows, at little cost, which regressors no test would pass. The *surprise* of a count is
    its log-likelihood ratio against the count that was expected."""
    seen, expected = max(seen, 1e-300), max(expected, 1e-3)
    if (seen - expected) ** 2 < needed * expected:  # This bounds the surprise, with no logarithm.
        return False
    return seen * np.log(seen / expected) - seen + expected >= needed
