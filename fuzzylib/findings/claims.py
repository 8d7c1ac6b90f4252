"""What a candidate says of its goal: first a `Claim`, and then, with a consequent, a `Finding`."""

from typing import NamedTuple

import numpy as np

from fuzzylib.findings.design import Antecedent, Design, Goal
from fuzzylib.findings.regression import Regression

_SAME_SIDE = 0.4
"""A consequent must go with the outcome by this share of what the closest one does."""


class Claim(NamedTuple):
    """The antecedent raises the `outcome`.

    Attributes
    ----------
    item : the goal's.
    outcome : a number's response or its minus, or the response of the category that gains most.
    consequents : the conditions that could say so.
    avoids : whether it is that the item is not bought. The one consequent is then "is bought".
    matching : the rows that meet the antecedent.
    counted : the rows that have a value in all of the claim's columns.
    size_classes : baskets with the same number are compared with each other.
    """

    antecedent: Antecedent
    item: int
    outcome: np.ndarray
    consequents: list[int]
    avoids: bool
    matching: np.ndarray
    counted: np.ndarray
    size_classes: np.ndarray

    def rows_to_judge(self, design: Design, condition: int) -> np.ndarray:
        """The rows that show what one condition adds: those that meet the others. An amount is
        judged only among the baskets that have its item."""
        rows = self.counted & design.tally.mask(c for c in self.antecedent if c != condition)
        if design.is_amount[condition] and not design.is_inverted[condition]:
            rows &= design.data.has_value(design.items[condition])
        return np.flatnonzero(rows)


class Finding(NamedTuple):
    """`log_p` is the logarithm of the largest of its corrected p-values. If it `avoids`, it says
    the opposite of its consequent."""

    goal: Goal
    antecedent: Antecedent
    consequent: int
    merit: float
    gain: float
    log_p: float
    avoids: bool = False


def claims(regression: Regression, antecedent: Antecedent, columns: np.ndarray) -> list[Claim]:
    """There is at most one, except that a fall in some goods may be one in their amount, or their
    being avoided. `columns` are the regression's."""
    design, goal, tally = regression.design, regression.goal, regression.design.tally
    matching = tally.mask(antecedent)
    effects = regression.effects(columns, matching.astype(float))
    if len(effects) > 1 and effects.max() <= 0:  # The budget has no share for a category's fall.
        return []
    outcome = np.sign(effects.max()) * columns[effects.argmax()]
    consequents = _consequents(regression, outcome)
    if not consequents:
        return []
    counted = tally.counted([*antecedent, consequents[0]])
    claim = Claim(
        antecedent, goal.item, outcome, consequents, False, matching, counted, tally.size_classes
    )
    is_fall_in_goods = design.goods[goal.item] and goal.condition is None and effects.max() < 0
    if not is_fall_in_goods:
        return [claim]
    found = [] if regression.is_rare else [claim]
    bought = [consequent for consequent in consequents if design.is_purchase[consequent]]
    if bought and len(antecedent) == 1 and design.is_purchase[antecedent[0]]:
        classes = tally.classes_besides(matching)
        found.append(claim._replace(consequents=bought, avoids=True, size_classes=classes))
    return found


def _consequents(regression: Regression, outcome: np.ndarray) -> list[int]:
    """The goal's conditions. Of a table's, only those on the side to which the outcome moves."""
    design, goal = regression.design, regression.goal
    if goal.condition is not None:
        return [goal.condition]
    of_goal = (design.items == goal.item) & design.is_telling & ~design.is_inverted
    consequents = np.flatnonzero(of_goal & ~design.is_apart).tolist()
    if design.goods[goal.item]:
        return consequents
    centred = outcome - outcome.mean()
    closeness = [_correlation(centred, design.tally.rows(c)) for c in consequents]
    least = _SAME_SIDE * max(closeness, default=0)
    return [c for c, close in zip(consequents, closeness, strict=True) if close > max(least, 0)]


def _correlation(centred: np.ndarray, rows: np.ndarray) -> float:
    """Of a centred outcome with being one of the rows, up to a factor that is the same for all."""
    return centred.take(rows).sum() / np.sqrt(len(rows) * (len(centred) - len(rows)) or 1)
