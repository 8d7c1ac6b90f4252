"""Whether a link vanishes or reverses within the groups of another column (Simpson's paradox).

Each other column sorts the rows into groups: its categories, or ranges of its values. With x for a
condition and y for the consequent, the slope of y on x is then fitted twice, over all the rows and
with a mean for each group, as in an analysis of covariance. The link *reverses* if the second slope
is 0 or less, and *vanishes* if it is a small part of the first.

Two near-copies each make the other's links vanish. So a link is said to vanish only if it is the
weakest side of its triangle: the groups tell more of x, and of y, than those tell of each other.
"""

from functools import cached_property

import numpy as np

from fuzzylib.common.compiled import kernel
from fuzzylib.findings.claims import Claim
from fuzzylib.findings.design import Design
from fuzzylib.profiling import roles

_MOST_RANGES, _ROWS_IN_A_RANGE = 12, 20
_VANISHED, _HALVED = 1 / 3, 0.6
"""A slope vanishes below the first share, or below the second if it could then be chance."""
_STANDARD_ERRORS = 2
_FEWEST_FREE_ROWS = 10
"""With fewer rows beyond one for each group, nothing can be told within the groups."""
_RANKS_WILL_DO = 0.5
"""Ranks stand for the ranges if they keep this share of the correlation, which a U does not."""
_TINY = 1e-9


class Confounders:
    def __init__(self, design: Design) -> None:
        self._design, data = design, design.data
        self._outcomes, self._givens = roles.outcomes(data), roles.givens(data)
        items = sorted(data.categories) if data.quantities else range(len(data.items))
        self._items = [item for item in items if item not in design.structure.set_aside]
        self._names = [data.labels[item] for item in self._items]
        self._subjects = None if data.quantities else data.dependence.subjects
        if self._subjects:
            self._names.append(self._subjects.column)

    @cached_property
    def _groups(self) -> np.ndarray:
        """For each of the `_names` and each row, the number of its group. The gaps are one
        group."""
        data = self._design.data
        groups = np.zeros((len(self._names), len(data)), np.uint32)
        ranges = np.clip(len(data) // _ROWS_IN_A_RANGE, 2, _MOST_RANGES)
        for of_item, item in zip(groups, self._items, strict=False):
            values = data.values_of(item)
            if item not in data.categories and len(values):
                # Equal values share a range, and a common one has a range to itself.
                cuts = np.unique(values[np.arange(1, ranges) * len(values) // ranges])
                is_common = (
                    values.searchsorted(cuts, "right") - values.searchsorted(cuts)
                    >= len(values) / ranges
                )
                values = cuts.searchsorted(values, "right") + cuts[is_common].searchsorted(values)
            of_item[data.rows_of(item)] = values + 1
        if self._subjects:
            groups[-1] = self._subjects.numbers()
        return groups

    def explaining(self, claim: Claim, consequent: int) -> str | None:
        """The name of a column within whose groups one of the claim's links is gone."""
        design = self._design
        for condition in claim.antecedent:
            if not (others := self._suspects(claim, design.items[condition])):
                continue
            rows = claim.rows_to_judge(design, condition)
            x, y = self._sides(condition, consequent, rows)
            y = -y if claim.avoids else y
            sums = _between_groups(self._groups, np.array(others), rows, x, y)
            if (gone := _is_gone(x, y, *sums)).any():
                return self._names[others[gone.argmax()]]
        return None

    def _suspects(self, claim: Claim, item: int) -> list[int]:
        """The places in `_names` of the columns that could confound the link from one item."""
        design = self._design
        cleared = {claim.item, *design.items[list(claim.antecedent)].tolist()}
        cleared = cleared.union(*map(design.structure.linked_to, cleared))
        if claim.item in self._outcomes:  # What raises Sales raises Profit, and truly so.
            cleared |= self._outcomes
        if (
            item in self._givens
        ):  # A species is truly heavy, even if its long flippers tell as much.
            cleared |= set(design.data.numeric_items().tolist()) - self._givens
        places = [at for at, other in enumerate(self._items) if other not in cleared]
        return [*places, len(self._items)] if self._subjects else places

    def _sides(self, condition: int, consequent: int, rows: np.ndarray) -> np.ndarray:
        """x and y at the rows, centred and of length 1."""
        crisp, graded = (
            _standardised(np.array([column(condition)[rows], column(consequent)[rows]]))
            for column in (self._design.database.column, self._design.graded)
        )
        if not (self._design.side(condition) and self._design.side(consequent)):
            graded[0] *= np.sign(graded.prod(axis=0).sum())  # A middle range has no direction.
        keeps = graded.prod(axis=0).sum() >= _RANKS_WILL_DO * crisp.prod(axis=0).sum()
        return graded if keeps and not self._design.data.quantities else crisp


def _standardised(columns: np.ndarray) -> np.ndarray:
    centred = columns - columns.mean(axis=1, keepdims=True)
    return centred / np.maximum(np.sqrt((centred**2).sum(axis=1, keepdims=True)), _TINY)


def _is_gone(
    x: np.ndarray, y: np.ndarray, groups: np.ndarray, xx: np.ndarray, xy: np.ndarray, yy: np.ndarray
) -> np.ndarray:
    """For each column, from its number of groups and the sums of squares between them.

    x and y have length 1, so the plain slope is their correlation. Taking the groups' means out
    leaves 1 - xx of x's squares, and slope - xy of the products. Their ratio is the slope within.
    """
    slope, free = (x * y).sum(), np.maximum(len(x) - groups - 1, 1)
    within_xx = np.maximum(1 - xx, _TINY)
    within = (slope - xy) / within_xx
    error = np.sqrt(np.maximum(1 - yy - within**2 * within_xx, 0) / free / within_xx)
    can_tell = (free >= _FEWEST_FREE_ROWS) & (1 - xx > _TINY) & (within + error < slope)
    # Many groups explain something by chance, which the adjusted R squared takes off. That fit has
    # no slope, and so one more free row.
    is_weakest = slope**2 <= 1 - (1 - np.minimum(xx, yy)) * (len(x) - 1) / (free + 1)
    could_be_chance = (within < _HALVED * slope) & (within < _STANDARD_ERRORS * error)
    vanishes = is_weakest & ((within < _VANISHED * slope) | could_be_chance)
    return can_tell & ((within <= _TINY) | vanishes)


@kernel
def _between_groups(
    groups: np.ndarray, columns: np.ndarray, rows: np.ndarray, x: np.ndarray, y: np.ndarray
) -> np.ndarray:
    """For each of some columns: its number of groups, and the sums of x x, x y and y y between
    them."""
    found = np.zeros((4, len(columns)))
    for place, column in enumerate(columns):
        sums = np.zeros((groups[column].max() + 1, 3))
        for at, row in enumerate(rows):
            group = groups[column, row]
            sums[group, 0] += 1
            sums[group, 1] += x[at]
            sums[group, 2] += y[at]
        for group in range(len(sums)):
            size, of_x, of_y = sums[group, 0], sums[group, 1], sums[group, 2]
            if size:
                found[0, place] += 1
                found[1, place] += of_x * of_x / size
                found[2, place] += of_x * of_y / size
                found[3, place] += of_y * of_y / size
    return found
