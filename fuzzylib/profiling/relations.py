"""Linear relations that hold all but exactly among some columns: w₁ x₁ + w₂ x₂ + ... = c.

The share of a column's variance that all the others leave unexplained, 1 - R², is one over its
entry on the diagonal of the inverse correlation matrix. Where that is tiny, stepwise regression
finds the few columns that matter.
"""

from collections.abc import Iterator

import numpy as np

UNEXPLAINED = 0.003
"""The greatest 1 - R² of a formula."""
FAR_BETTER = 10
"""Any one column must leave so many times as much unexplained."""
TYPOS = 0.03
"""The share of rows that may break a formula."""
_ROWS_PER_COLUMN, _FEWEST_ROWS = 2, 12
_MOST_INPUTS, _MOST_STEPS = 40, 300
"""The search ends after so many steps in all, as in a spectrum, where all columns are related."""
MATTERS = 2
"""Without an input that matters, so many times as much is unexplained."""
RIDGE = 1e-10
"""It keeps the matrices invertible where a relation is exact."""
_NOTHING_LEFT = 100 * RIDGE
_COPY = 0.99999
"""A column that correlates so with an earlier one would only take its place in a formula."""


def find_relations(columns: np.ndarray) -> list[list[int]]:
    """The places of the three or more columns of each. `columns` has NaN for gaps."""
    found = set()
    for places, rows in _complete_blocks(columns):
        block = without_typos(columns[places][:, rows])
        scaled = standardised(block)
        gram = scaled @ scaled.T
        is_used = (np.ptp(block, axis=1) > 0) & (abs(np.tril(gram, -1)) < _COPY).all(axis=1)
        for members in _relations(gram[np.ix_(is_used, is_used)]):
            found.add(tuple(sorted(places[is_used][members])))
    return [list(places) for places in sorted(found) if len(places) > 2]


def _complete_blocks(columns: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Ever more columns, with the rows that have them all. A block ends where the next column
    would cost over half of its rows, and a column that would leave too few is passed over."""
    known = ~np.isnan(columns)
    places: list[int] = []
    rows, is_new = np.ones(columns.shape[1], bool), False
    for place in np.argsort(-known.sum(axis=1), kind="stable").tolist():
        left = np.count_nonzero(rows & known[place])
        if left >= max(_FEWEST_ROWS, _ROWS_PER_COLUMN * (len(places) + 1)):
            if is_new and left < np.count_nonzero(rows) / 2:
                yield np.array(places), rows
            places.append(place)
            rows, is_new = rows & known[place], len(places) > 1
    if is_new:
        yield np.array(places), rows


def standardised(block: np.ndarray) -> np.ndarray:
    """Columns of mean 0 and length 1."""
    block = block / np.maximum(abs(block).max(axis=1, keepdims=True), np.finfo(float).tiny)
    centred = block - block.mean(axis=1, keepdims=True)
    lengths = np.sqrt(np.einsum("ij,ij->i", centred, centred))
    return centred / np.where(lengths > 0, lengths, 1)[:, None]


def _inverse(gram: np.ndarray) -> np.ndarray:
    return np.linalg.inv(gram + RIDGE * np.eye(len(gram)))


def without_typos(block: np.ndarray) -> np.ndarray:
    """Without the rows of greatest leverage, which any row has that breaks a close relation.

    A gross typo hides the lesser ones, so they go in two rounds.
    """
    for _ in range(2):
        scaled = standardised(block)
        leverage = np.einsum("ij,ij->j", scaled, _inverse(scaled @ scaled.T) @ scaled)
        count = block.shape[1] - round(TYPOS * block.shape[1])
        block = block[:, np.sort(leverage.argsort(kind="stable")[:count])]
    return block


def _relations(gram: np.ndarray) -> Iterator[list[int]]:
    unexplained, steps = 1 / np.diag(_inverse(gram)), 0
    for target in np.argsort(unexplained, kind="stable").tolist():
        if unexplained[target] > UNEXPLAINED or steps > _MOST_STEPS:
            return
        members = _forward(gram, target, MATTERS * max(unexplained[target], _NOTHING_LEFT))
        steps += len(members)
        yield _backward(gram, members)


def _forward(gram: np.ndarray, target: int, enough: float) -> list[int]:
    """The target, and the columns that in turn explain most of what is left of it."""
    members, left = [target], gram.copy()
    while left[target, target] > enough and len(members) <= _MOST_INPUTS:
        variances = np.diag(left)
        gains = left[target] ** 2 / np.where(variances > RIDGE, variances, np.inf)
        gains[members] = 0
        if not gains.any():
            break
        members.append(best := int(gains.argmax()))
        left -= np.outer(left[best], left[best] / left[best, best])
    return members


def _backward(gram: np.ndarray, members: list[int]) -> list[int]:
    """Without the inputs that do not matter to the first member."""
    while True:
        inverse = _inverse(gram[np.ix_(members, members)])
        # Without an input, 1 - R² grows by 1 / (1 - its squared partial correlation).
        partial = inverse[0] ** 2 / (inverse[0, 0] * np.diag(inverse))
        weakest = int(partial.argmin())
        if weakest == 0 or partial[weakest] >= 1 - 1 / MATTERS:
            return members
        members = members[:weakest] + members[weakest + 1 :]


def unexplained_share(column: np.ndarray, fitted: np.ndarray) -> float:
    """1 - R², for the best constant added to `fitted`, and without the worst few rows."""
    errors = column - fitted
    errors = abs(errors - np.median(errors))
    kept = errors.argsort(kind="stable")[: len(errors) - round(TYPOS * len(errors))]
    variance = column[kept].var()
    return float(np.mean(errors[kept] ** 2) / variance) if variance > 0 else 1.0
